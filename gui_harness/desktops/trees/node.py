"""One object of a program's tree."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gui_harness.core.element import Element, Window
from gui_harness.core.geometry import Box

EMBEDDED_OBJECT = "\ufffc"
_SHORTCUT = re.compile(r"\s{3,}.*|\s*\((?:Ctrl|Alt|Shift|F\d)[^)]*\)$", re.DOTALL)


class Placement(NamedTuple):
    """How a program's coordinates map to the frame's."""

    scale: float = 1
    dx: int = 0
    dy: int = 0

    def box(self, extents: Sequence[int] | None) -> Box | None:
        """None where the program gives no place."""
        if not extents or extents[2] < 0 or extents[3] < 0:
            return None
        x, y, width, height = extents
        scale, dx, dy = self
        left, top, right, bottom = (round(edge * scale) for edge in (x, y, x + width, y + height))
        return Box(left + dx, top + dy, right + dx, bottom + dy)

    def point(self, x: int, y: int) -> tuple[int, int]:
        return round((x - self.dx) / self.scale), round((y - self.dy) / self.scale)

    def moved(self, source: Box, target: Box) -> Placement:
        return Placement(self.scale, self.dx + target.x0 - source.x0, self.dy + target.y0 - source.y0)


@dataclass(slots=True, eq=False)
class Node:
    path: str
    number: int
    state: int
    role: str
    name: str
    box: Box | None
    placement: Placement
    web: bool = False
    description: str = ""
    child_count: int = 0
    value: str | None = None
    aliases: tuple[str, ...] = ()
    # The first line of a link that wraps, since the middle of its whole box may lie on other words.
    first_line: Box | None = None
    # The row and column of a spreadsheet's cell. Its `path` is then the table's.
    cell: tuple[int, int] | None = None
    # The window that it is drawn in, where that is not the window of its tree.
    popup: Window | None = None
    children: list[Node] = field(default_factory=list)
    # For this node and all below it: the area, whether the focus is there, and until when they may be reused.
    reach: Box | None = None
    holds_focus: bool = False
    expires: float = 0.0
    # When its pixels were last seen to change.
    still_since: float = 0.0
    element: Element | None = None


def tidy(text: Any) -> str:
    return " ".join(text.replace(EMBEDDED_OBJECT, " ").split()) if isinstance(text, str) else ""


def tooltip(description: str) -> str:
    """A description without the keyboard shortcut that programs append to it."""
    return tidy(_SHORTCUT.sub("", description[:300].strip()))
