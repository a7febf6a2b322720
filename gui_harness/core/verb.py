"""How a verb is declared. Its grammar, a model's actions, MCP's help and a saved flow's wording come from this."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from gui_harness.core.desktop import Capability
from gui_harness.core.effect import Effect
from gui_harness.core.quoting import Masked

SLOT = re.compile(r"\{(\w+)(?::([\w|]+))?\}")
OPTIONAL = re.compile(r"\[([^][]*)\]")


class Argument(NamedTuple):
    """`kind` is `text`, `target`, `number`, `keys`, `words` (as they stand) or a choice such as `up|down`."""

    name: str
    kind: str
    required: bool


@dataclass(frozen=True)
class Form:
    """One way to write a verb, such as `type {text}[ into {target}]`. A model asks for it by `name`."""

    name: str
    template: str
    help: str = ""
    # Arguments that the wording itself settles.
    fixed: Mapping[str, str] = field(default_factory=dict)

    @property
    def arguments(self) -> dict[str, Argument]:
        required = OPTIONAL.sub("", self.template)
        return {
            slot[1]: Argument(slot[1], slot[2] or ("target" if slot[1] == "target" else "text"), slot[0] in required)
            for slot in SLOT.finditer(self.template)
        }

    def write(self, written: Mapping[str, str]) -> str:
        """The step, given each argument as it is written. A part in brackets goes with its argument."""
        kept = OPTIONAL.sub(lambda part: part[1] * all(n in written for n, _ in SLOT.findall(part[1])), self.template)
        return SLOT.sub(lambda slot: written[slot[1]], kept)

    @property
    def usage(self) -> str:
        """As a manual shows it: `type "TEXT" [into TARGET]`."""

        def shown(slot: re.Match[str]) -> str:
            name, kind, _ = self.arguments[slot[1]]
            return f'"{name.upper()}"' if kind == "text" else kind.replace("|", "/") if "|" in kind else name.upper()

        return SLOT.sub(shown, self.template).replace("[ ", " [")


@dataclass(frozen=True)
class Parts:
    """The arguments of a step, from a pattern's named groups or from a model. One that was not given is empty."""

    groups: Mapping[str, str | None]
    masked: Masked

    @classmethod
    def of(cls, written: Mapping[str, str]) -> Parts:
        masked = Masked("")
        return cls({name: masked.mask(text) for name, text in written.items()}, masked)

    def raw(self, name: str) -> str:
        return self.groups.get(name) or ""

    def word(self, name: str) -> str:
        return self.raw(name).lower()

    def target(self, name: str = "target") -> str:
        return self.masked.written(self.raw(name))

    def text(self, name: str = "text") -> str:
        return self.masked.literal(self.raw(name))


@dataclass(frozen=True)
class Verb:
    """A subclass is a frozen dataclass of a step's arguments, which still hold their `${name}` placeholders."""

    forms: ClassVar[tuple[Form, ...]] = ()
    # Whether it may send input, and whether the guard asks before a model uses it.
    acts: ClassVar[bool] = True
    irreversible: ClassVar[bool] = False
    # Patterns for a grammar wider than the forms, and for its first words. `alone` says that those may be all of it.
    wordings: ClassVar[tuple[str, ...]] = ()
    starts: ClassVar[str] = ""
    alone: ClassVar[bool] = False
    # Said of a step that starts as this verb and fits none of its wordings.
    hint: ClassVar[str] = ""
    sends: ClassVar[Literal["press", "text", "hover"]] = "press"
    # Whether it leaves the page behind, and so can be done when that has crashed or is stuck.
    leaves_page: ClassVar[bool] = False

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        """The step that these arguments mean. None leaves them to the next wording."""
        kinds = {each.name: each.kind for form in cls.forms for each in form.arguments.values()}
        given = (name for name in parts.groups if parts.raw(name))
        return cls(**{name: parts.text(name) if kinds.get(name) == "text" else parts.target(name) for name in given})

    @property
    def targets(self) -> tuple[str, ...]:
        """The descriptions of what it acts on that are on the screen when it starts."""
        names = {each.name: None for form in self.forms for each in form.arguments.values() if each.kind == "target"}
        return tuple(filter(None, (getattr(self, name, "") for name in names)))

    @property
    def sets(self) -> tuple[str, ...]:
        """The variables that it gives a value."""
        return ()

    @property
    def needs(self) -> tuple[Capability, ...]:
        """What the desktop must be able to do. Where that is the same for every step, a class attribute says it."""
        return ()

    def as_route(self, written: str) -> str:
        """The step as memory may keep it, without the user's data."""
        return written

    def require_ready(self, run: Any) -> None:
        """Raise `UsageError` before the run starts, if the step cannot work there."""

    def perform(self, step: Any, /) -> Effect | str:
        """Do it. One that sets a value gives an `Effect`, and any other says what was seen."""
        raise NotImplementedError
