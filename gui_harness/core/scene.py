"""Everything that was seen in one frame."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gui_harness.core.element import Depth as Depth
from gui_harness.core.element import Element, Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box

_CELL = 128


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for row in range(box.y0 // _CELL, box.y1 // _CELL + 1):
        for column in range(box.x0 // _CELL, box.x1 // _CELL + 1):
            yield column, row


@dataclass(frozen=True, eq=False)
class Scene:
    """The elements of a frame in reading order, and its windows from the bottom of the stack to the top."""

    frame: Frame
    elements: tuple[Element, ...] = ()
    windows: tuple[Window, ...] = ()

    @cached_property
    def _grid(self) -> dict[tuple[int, int], list[int]]:
        grid = defaultdict(list)
        for index, element in enumerate(self.elements):
            for cell in _cells(element.box):
                grid[cell].append(index)
        return grid

    @cached_property
    def _extent(self) -> Box:
        """A scene of a whole page reaches beyond its frame."""
        return Box.around([self.frame.box, *(element.box for element in self.elements)])

    def overlapping(self, area: Box) -> list[Element]:
        indexes = {index for cell in _cells(area.clip(self._extent)) for index in self._grid.get(cell, ())}
        return [self.elements[index] for index in sorted(indexes) if self.elements[index].box.overlaps(area)]

    def at(self, point: tuple[int, int]) -> list[Element]:
        """What lies under a point, smallest first."""
        return sorted(self.overlapping(Box.of_size(*point, 1, 1)), key=lambda element: element.box.area)

    def near(self, element: Element, distance: int) -> list[Element]:
        """The other elements within a distance, nearest first."""
        others = (other for other in self.overlapping(element.box.grow(distance + 1)) if other is not element)
        close = (other for other in others if other.box.gap(element.box) <= distance)
        return sorted(close, key=lambda other: other.box.gap(element.box))

    def of_role(self, *roles: str) -> list[Element]:
        return [element for element in self.elements if element.role in roles]

    def window(self, window_id: int | None) -> Window | None:
        return next((window for window in self.windows if window.id == window_id), None)

    def window_at(self, point: tuple[int, int]) -> Window | None:
        showing = (window for window in reversed(self.windows) if not window.minimized)
        return next((window for window in showing if window.outer.contains(point)), None)

    @property
    def focused_window(self) -> Window | None:
        return next((window for window in self.windows if window.focused), None)

    def to_dict(self) -> dict[str, Any]:
        return {
            "width": self.frame.box.width,
            "height": self.frame.box.height,
            "windows": [window.to_dict() for window in self.windows],
            "elements": [element.to_dict() for element in self.elements],
        }
