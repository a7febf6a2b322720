"""The things that are on a screen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, Protocol, runtime_checkable

from gui_harness.core.geometry import Box, Point

# `field` is a one-line input and `textarea` a longer one. `text` is a label, or any words known from pixels alone.
# `icon` and `control` are shapes whose purpose is unknown. `menu` opens a list of `menuitem`s.
CONTROL_ROLES = frozenset(
    "button checkbox radio switch combobox field textarea terminal link menu menuitem tab listitem cell header "
    "slider scrollbar icon control".split()
)
CONTAINER_ROLES = frozenset("list table toolbar group document".split())
ROLES = CONTROL_ROLES | CONTAINER_ROLES | {"text", "image"}
# An image that a program draws on has this among its names.
CANVAS_NAME = "(canvas)"
INPUT_ROLES = frozenset({"field", "textarea", "terminal"})
TICKED_ROLES = frozenset({"checkbox", "radio", "switch"})
# `mixed` is half-ticked, and `checkable` marks a button that stays pressed. A `date` field takes ISO 8601.
STATES = frozenset(
    "focused disabled checked mixed checkable selected expanded collapsed editable readonly password invalid "
    "default date".split()
)


class Depth(IntEnum):
    """How hard to look. Each depth includes the cheaper ones."""

    STRUCTURE = 0
    MEMORY = 1
    TEXT = 2
    SHAPES = 3


class Character(NamedTuple):
    text: str
    box: Box


class Word(NamedTuple):
    text: str
    box: Box
    characters: tuple[Character, ...] = ()


class Live(Protocol):
    """A way back to the program's own object, for questions that a whole scan would answer too slowly."""

    def refresh(self) -> Element | None:
        """The element as it is now, with its whole value, or None when it is gone or hidden."""

    def characters(self, start: int, end: int) -> Sequence[Character]:
        """One entry for each offset of the value in that range. Empty when the program gives no extents."""

    def selection(self) -> tuple[int, int] | None:
        """The selected range of offsets. Both are the caret's when nothing is selected."""


@runtime_checkable
class Choices(Protocol):
    """The `live` of a list that is chosen from directly, since its options are never drawn in the frame."""

    def options(self) -> Sequence[str]: ...

    def choose(self, indexes: Sequence[int]) -> None:
        """Leave exactly these options chosen."""


@runtime_checkable
class Nested(Protocol):
    """The `live` of an element whose program knows what belongs together, though it has no name for it."""

    def surroundings(self) -> Sequence[Box]:
        """The boxes around the element, from the innermost out to its card, its item of a list or its section."""


def node_of(element: Element) -> object:
    """Which node of a web page it is, whatever its name and place become. None on any other desktop."""
    return getattr(element.live, "identity", None)


@dataclass(frozen=True, slots=True)
class Element:
    """One thing on the screen. `box` is the part of it that is in view."""

    role: str
    name: str
    box: Box
    sources: tuple[str, ...] = ()
    value: str | None = None
    states: frozenset[str] = frozenset()
    # Other names: the text that it shows, a tooltip, a placeholder, what it was called when it was learned.
    aliases: tuple[str, ...] = ()
    # The (role, name) of each container that it lies in, outermost first.
    within: tuple[tuple[str, str], ...] = ()
    window: int | None = None
    words: tuple[Word, ...] = field(default=(), repr=False)
    confidence: float = 1.0
    # Its number in one scene, from 1 in reading order.
    id: int = 0
    live: Live | None = field(default=None, compare=False, repr=False)
    # The kinds of evidence for it, which are the depths of its sources.
    depths: frozenset[Depth] = field(default=frozenset({Depth.STRUCTURE}), repr=False)

    def __str__(self) -> str:
        name = f' "{self.name}"' if self.name else ""
        return f"{self.role}{name} at ({self.box.center.x}, {self.box.center.y})"

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "role": self.role,
            "name": self.name,
            "box": list(self.box),
            "value": self.value,
            "states": sorted(self.states),
            "sources": list(self.sources),
            "window": self.window,
        }


@dataclass(frozen=True, slots=True)
class Window:
    """A top-level window. `box` is its content, and `outer` includes the title bar and borders."""

    id: int
    title: str
    app: str
    box: Box
    outer: Box
    # `normal`, `dialog`, `popup` (an open menu or drop-down list), `tooltip`, `splash`, `dock` or `desktop`.
    kind: str = "normal"
    focused: bool = False
    modal: bool = False
    minimized: bool = False
    maximized: bool = False
    pid: int | None = None
    # The window that this dialog or popup belongs to.
    owner: int | None = None
    # Where its program counts from, on a system that tells no program where its windows are.
    origin: Point | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "app": self.app,
            "box": list(self.box),
            "kind": self.kind,
            "focused": self.focused,
        }


def is_paragraph(element: Element) -> bool:
    """A word processor describes each paragraph as a text area of its own."""
    is_nameless = element.role == "textarea" and not (element.name or element.aliases)
    return is_nameless and any(role == "document" for role, _ in element.within)


def is_canvas(element: Element) -> bool:
    return element.role == "image" and CANVAS_NAME in (element.name, *element.aliases)
