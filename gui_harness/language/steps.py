"""What a task is parsed into."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Box
from gui_harness.core.result import Nesting
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.core.verb import Verb


class NotSteps(UsageError):
    """The text is not in the step language. A model may still make sense of it."""


@dataclass(frozen=True)
class Observation:
    """How a check stands."""

    met: bool
    # The text that it wants on the screen, and each showing of that. One that was not there before is news.
    text: str = ""
    signs: frozenset[Hashable] = frozenset()
    # What it looked at.
    places: tuple[Box, ...] = ()
    windows: tuple[int | None, ...] = ()
    # Whether it asks for nothing, as `to contain ""` does.
    empty: bool = False


class Condition(Verb):
    """A verb that only tests something, and so may prove that a task was done."""

    acts = False

    def observe(self, step: Any, /, *, everywhere: bool = False) -> Observation:
        """Look once, with no model. `everywhere` takes in what is scrolled out of view."""
        return Observation(bool(self.judge(step)[0]))

    def judge(self, step: Any, /) -> tuple[bool | None, str]:
        """Whether it holds, and what was seen. None when that cannot be told."""
        raise NotImplementedError


class Offscreen(Verb):
    """A verb that neither looks at the screen nor acts on it."""

    acts = False


class Block(Verb):
    """The first line of a block. It is not performed: the planner walks the steps under it."""

    acts = False


class TableName(str):
    """An argument that names a table."""


@dataclass(frozen=True)
class Items:
    """A comma list. Since one label may hold a comma or an "and", `whole` is tried before the `parts`."""

    whole: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Pin:
    """A target that was already picked out in a scene."""

    location: Location
    scene: Scene
    # Whether its description is sure enough to find it again by, should it move.
    follows: bool = True


@dataclass(frozen=True)
class Step:
    """`text` is the step as written, with its `if present` and `irreversibly`."""

    text: str
    action: Verb
    optional: bool = False
    irreversible: bool = False
    line: int = 1
    by_model: bool = False
    # A model wrote it before its screen could be seen, so it waits for its target as a person's step does.
    ahead: bool = False
    thought: str = ""
    pins: Mapping[str, Pin] = field(default_factory=dict, repr=False)

    # The steps of a block, and its `otherwise` or `if that fails`.
    body: tuple[Step, ...] = ()
    otherwise: tuple[Step, ...] = ()
    file: str = field(default="", compare=False)
    # While it runs: the blocks around it.
    within: tuple[Nesting, ...] = ()

    @property
    def acts(self) -> bool:
        return self.action.acts or any(step.acts for step in (*self.body, *self.otherwise))

    @property
    def place(self) -> str:
        """How an error about it begins."""
        return f"{self.file}, line {self.line}: " if self.file else f"Line {self.line}: " if self.line > 1 else ""


def flatten(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from flatten((*step.body, *step.otherwise))
