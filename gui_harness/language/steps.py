"""What a step says. Text and targets still hold their `${name}` placeholders."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gui_harness.core.desktop import Button
from gui_harness.core.errors import UsageError
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location


class NotSteps(UsageError):
    """The text is not in the step language. A model may still make sense of it."""


@dataclass(frozen=True)
class TextShown:
    text: str


@dataclass(frozen=True)
class TargetShown:
    target: str


@dataclass(frozen=True)
class HasValue:
    target: str
    text: str
    whole: bool


@dataclass(frozen=True)
class HasState:
    target: str
    state: str


@dataclass(frozen=True)
class WindowOpen:
    title: str


@dataclass(frozen=True)
class FileHolds:
    """With no `text`, the file only has to exist."""

    path: str
    text: str | None = None
    whole: bool = False


Fact = TextShown | TargetShown | HasValue | HasState | WindowOpen | FileHolds


@dataclass(frozen=True)
class Expect:
    fact: Fact
    holds: bool = True
    seconds: float | None = None


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Open:
    program: str
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class GoTo:
    url: str


@dataclass(frozen=True)
class Click:
    target: str
    button: Button = "left"
    count: int = 1
    modifiers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hover:
    target: str


@dataclass(frozen=True)
class Drag:
    source: str
    destination: str


@dataclass(frozen=True)
class Scroll:
    """Turns the wheel by `right` and `down` notches, again and again when there is an `until` to bring into view."""

    right: int
    down: int
    over: str = ""
    until: str = ""
    to_the_end: bool = False


@dataclass(frozen=True)
class Type:
    text: str
    target: str = ""


@dataclass(frozen=True)
class Press:
    chords: tuple[Chord, ...]


@dataclass(frozen=True)
class Copy:
    """Copies the selection, or puts `text` on the clipboard."""

    text: str | None = None


@dataclass(frozen=True)
class Paste:
    target: str = ""


@dataclass(frozen=True)
class Items:
    """A comma list. Since one label may hold a comma or an "and", `whole` is tried before the `parts`."""

    whole: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Select:
    items: Items
    source: str = ""


@dataclass(frozen=True)
class Check:
    items: Items
    on: bool


@dataclass(frozen=True)
class PlaceCaret:
    target: str


@dataclass(frozen=True)
class Read:
    """With no target, it reads the clipboard."""

    target: str
    name: str


@dataclass(frozen=True)
class Focus:
    """Gives the keyboard to a window, or else to a control."""

    target: str


@dataclass(frozen=True)
class Manage:
    """An empty `window` is the one that the task is working in."""

    command: Literal["focus", "maximize", "minimize", "close"]
    window: str


@dataclass(frozen=True)
class Place:
    window: str
    corner: tuple[int, int] | None = None
    size: tuple[int, int] | None = None


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class PluginAction:
    name: str
    text: str


Action = (
    Open | GoTo | Click | Hover | Drag | Scroll | Type | Press | Copy | Paste | Select | Check | PlaceCaret
    | Read | Expect | Pause | Focus | Manage | Place | Shell | PluginAction
)  # fmt: skip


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
    action: Action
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
        return not isinstance(self.action, Expect | Pause | Read)
