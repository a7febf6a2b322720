"""What a task is parsed into."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.core.verb import Verb


class NotSteps(UsageError):
    """The text is not in the step language. A model may still make sense of it."""


class Condition(Verb):
    """A verb that only tests something, and so may prove that a task was done."""

    acts = False

    def is_met(self, step: Any, /) -> bool:
        """Look once, with no model."""
        raise NotImplementedError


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

    @property
    def acts(self) -> bool:
        return self.action.acts
