"""A calendar's parts, from pixels. OCR loses some of its numbers, and the grid of the rest says where those are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from gui_harness.core.element import Element
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene
from gui_harness.perception.regions.outlines import Picture, trace

# In rows of days: how far above them the month may be written.
HEAD_ROWS = 4
_WEEK, _SHORTEST_MONTH, _FEWEST_READ = 7, 28, 18
# In pixels: from one day to the next, how far off its place a number may be, and an arrow's size.
_PITCHES, _SLACK, _ARROW_SIDES = range(14, 100), 5, range(4, 44)

_Numbers = list[tuple[int, Point]]


def parts(scene: Scene) -> list[Element]:
    """The days and arrows of the scene's calendar, and the words around. Nothing, if it has none."""
    words = (word for each in scene.elements for word in each.words)
    numbers = [(int(word.text), word.box.center) for word in words if re.fullmatch(r"[1-3]?[0-9]", word.text)]
    if (days := next(_grids(numbers), None)) is None:
        return []
    grid = Box.around(days)
    window = next(each.window for each in scene.overlapping(grid) if each.words)
    numbered = (Element("text", str(day), box, window=window) for day, box in enumerate(days, 1))
    outside = (each for each in scene.elements if not grid.contains(each.box.center))
    worded = [each for each in outside if len(each.name or each.value or "") > 1]
    pitch = days[_WEEK].y0 - days[0].y0
    # Further out lie the form's own controls.
    head = Box(grid.x0, grid.y0 - HEAD_ROWS * pitch, grid.x1, grid.y0).grow(grid.width // 28, 0).clip(scene.frame.box)
    marks = _marks(scene.frame, head, [word.box for each in worded for word in each.words if len(word.text) > 1])
    return [*numbered, *map(_mended, worded), *(Element("icon", "", box, window=window) for box in marks)]


def _marks(frame: Frame, area: Box, words: list[Box]) -> list[Box]:
    """What may be the arrows. A scene takes them for letters, or for part of the bar that they are on."""
    outlines = (each.box.shift(area.x0, area.y0) for each in trace(Picture(frame.crop(area))).outlines)
    small = [box for box in outlines if box.width in _ARROW_SIDES and box.height in _ARROW_SIDES]
    free = [
        box
        for box in small
        if area.grow(0, -1).encloses(box) and area.grow(-3).contains(box.center) and not any(map(box.overlaps, words))
    ]
    return [box for box in free if not any(other != box and other.encloses(box) for other in free)]


def _mended(element: Element) -> Element:
    """OCR may part a month's letters, and add the arrow of its menu."""
    return replace(element, aliases=(*element.aliases, re.sub(r"(?<=[^\W\d]) (?=[a-z])|_", "", element.name)))


def _grids(numbers: _Numbers) -> Iterator[list[Box]]:
    for day, at in numbers:
        across = (to.x - at.x for other, to in numbers if other == day + 1 and abs(to.y - at.y) < _SLACK)
        down = (to.y - at.y for other, to in numbers if other == day + _WEEK and abs(to.x - at.x) < _SLACK)
        width, height = (next((step for step in steps if step in _PITCHES), 0) for steps in (across, down))
        if not (width and height):
            continue
        places = ((other, to, round((to.x - at.x) / width), round((to.y - at.y) / height)) for other, to in numbers)
        fitting = [(to, column, row) for other, to, column, row in places if other == day + column + _WEEK * row]
        left, right = (pick(fitting, key=lambda each: each[1]) for pick in (min, max))
        if len(fitting) >= _FEWEST_READ and right[1] - left[1] == _WEEK - 1:
            pitch, side = (right[0].x - left[0].x) / (_WEEK - 1), min(width, height) // 3
            last = max(day + column + _WEEK * row for _, column, row in fitting)
            cells = (divmod(other - day - left[1], _WEEK) for other in range(1, max(_SHORTEST_MONTH, last) + 1))
            middles = ((round(left[0].x + column * pitch), at.y + row * height) for row, column in cells)
            yield [Box(x, y, x, y).grow(side) for x, y in middles]
