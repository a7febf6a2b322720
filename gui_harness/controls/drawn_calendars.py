"""A calendar's parts, from pixels. OCR loses some of its numbers, and the grid of the rest says where those are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from gui_harness.core.element import Element
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene

_WEEK, _LONGEST_MONTH, _FEWEST_READ = 7, 31, 18
# In pixels: from one day to the next, and how far off its place a number may be.
_PITCHES, _SLACK = range(14, 100), 5

_Numbers = list[tuple[int, Point]]


def parts(scene: Scene) -> list[Element]:
    """The scene's elements, with one for each day of its calendar. Nothing, if it has none."""
    words = (word for each in scene.elements for word in each.words)
    numbers = [(int(word.text), word.box.center) for word in words if re.fullmatch(r"[1-3]?[0-9]", word.text)]
    if (days := next(_grids(numbers), None)) is None:
        return []
    grid = Box.around(days)
    window = next(each.window for each in scene.overlapping(grid) if each.words)
    others = (each for each in scene.elements if not grid.contains(each.box.center))
    numbered = (Element("text", str(day), box, window=window) for day, box in enumerate(days, 1))
    return [*numbered, *map(_mended, others)]


def _mended(element: Element) -> Element:
    """OCR takes an arrow for a sign, and may part a month's letters."""
    if element.role == "text" and len(element.name) < 2:
        return replace(element, role="icon", name="")
    return replace(element, aliases=(*element.aliases, re.sub(r"(?<=[^\W\d]) (?=[a-z])", "", element.name)))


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
            cells = (divmod(other - day - left[1], _WEEK) for other in range(1, _LONGEST_MONTH + 1))
            middles = ((round(left[0].x + column * pitch), at.y + row * height) for row, column in cells)
            yield [Box(x, y, x, y).grow(side) for x, y in middles]
