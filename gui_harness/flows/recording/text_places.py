"""Describes where in a text a person clicked, or what stretch of it they selected."""

from __future__ import annotations

from collections.abc import Sequence

from gui_harness.core.element import Element, Word
from gui_harness.core.geometry import Point
from gui_harness.flows.writing import literal


class TextPlaces:
    """`lines` were read from one field or editor. A place is named only by words that stand there once."""

    def __init__(self, lines: Sequence[Element]) -> None:
        self._words = [word for line in lines for word in line.words]

    @property
    def empty(self) -> bool:
        return not self._words

    def is_past_the_end(self, point: Point) -> bool:
        last = self._words[-1].box
        return point.y >= last.y1 + last.height // 2 or (self._on_row(last.center, point) and point.x >= last.x1)

    def caret(self, point: Point) -> str | None:
        word = self._nearest(point)
        if word is None or not self._is_unique(word.text):
            return None
        near = word.box.height // 3
        if point.x <= word.box.x0 + near or point.x >= word.box.x1 - near:
            return f"place the caret {'before' if point.x < word.box.center.x else 'after'} {literal(word.text)}"
        start = "".join(each.text for each in word.characters if each.box.center.x < point.x)
        return f"place the caret between {literal(start)} and {literal(word.text[len(start) :])}" if start else None

    def selection(self, start: Point, end: Point) -> str | None:
        """Whole words, from the one at `start` to the one at `end`."""
        ends = [self._words.index(word) for word in map(self._nearest, (start, end)) if word]
        if len(ends) < 2:
            return None
        first, last = self._words[min(ends)].text, self._words[max(ends)].text
        if not self._is_unique(first) or not self._is_unique(last):
            return None
        if ends[0] == ends[1]:
            return f"select the word {literal(first.strip('.,;:!?()') or first)}"
        return f"select from {literal(first)} to {literal(last)}"

    def _nearest(self, point: Point) -> Word | None:
        row = (word for word in self._words if self._on_row(word.box.center, point))
        return min(row, key=lambda word: max(word.box.x0 - point.x, point.x - word.box.x1), default=None)

    def _on_row(self, middle: Point, point: Point) -> bool:
        return abs(middle.y - point.y) <= 0.6 * max(word.box.height for word in self._words)

    def _is_unique(self, text: str) -> bool:
        return sum(word.text == text for word in self._words) == 1
