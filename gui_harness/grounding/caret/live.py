"""The text of an input whose program gives the extent of each character."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gui_harness.core.element import Element, Live
from gui_harness.core.errors import TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.grounding.caret.page import Line, out_of_view


@dataclass(frozen=True)
class _LiveLine:
    text: str
    number: int
    start: int
    value: str
    live: Live
    view: Box
    start_hidden = end_hidden = False

    def caret(self, offset: int, *, trailing: bool = False) -> Box:
        if not self.text:
            gap = self._empty_row()
        elif offset > 0 and (trailing or offset == len(self.text)):
            box = self._extent(self.start + offset - 1)
            gap = box and box._replace(x0=box.x1)
        else:
            box = self._extent(self.start + offset)
            gap = box and box._replace(x1=box.x0)
        if gap is None or not self.view.grow(1, 0).contains(gap.center):
            raise out_of_view(self)
        return gap

    def _extent(self, offset: int) -> Box | None:
        if not 0 <= offset < len(self.value):
            return None
        return next((found.box for found in self.live.characters(offset, offset + 1) if found.box.height), None)

    def _empty_row(self) -> Box | None:
        """Some programs give no place to the end of an empty line, or that of the line above. Its neighbours tell."""
        own, previous = self._extent(self.start), self._extent(self.start - 1)
        if own and (previous is None or own.y0 > previous.y0):
            return own._replace(x1=own.x0)
        before, after = self.value[: self.start], self.value[self.start :]
        up, down = len(before) - len(before.rstrip("\n")), len(after) - len(after.lstrip("\n"))
        above, below = self._extent(self.start - up - 1), self._extent(self.start + down)
        if above and below:
            row = above.shift(0, (below.y0 - above.y0) * up // (up + down))
        elif above and not after:
            # Anywhere under the text is its end, so it is safe to allow for wide line spacing.
            row = above.shift(0, max(above.height, min(2 * up * above.height, self.view.y1 - above.y1)))
        elif above and up == 1:
            row = above.shift(0, above.height)
        elif below and (down == 1 or not before):
            row = below.shift(0, -below.height) if down == 1 else below.shift(0, self.view.y0 + 2 - below.y0)
        else:
            return None if self.value else self.view._replace(x0=self.view.center.x, x1=self.view.center.x)
        x = self.view.x0 + row.height // 4
        return row._replace(x0=x, x1=x)


def _has_true_extents(live: Live, value: str) -> bool:
    """Qt counts an emoji as two characters, and puts every line of a plain text editor in the first one's place."""
    if not value.strip("\n"):
        return True
    first, last = len(value) - len(value.lstrip("\n")), len(value.rstrip("\n")) - 1
    tops = [(offset, found) for offset in {0, first} for found in live.characters(offset, offset + 1)]
    if first not in dict(tops):
        return False
    return all(
        end.text == value[last] and all(top.box.y0 < end.box.y0 for offset, top in tops if "\n" in value[offset:last])
        for end in live.characters(last, last + 1)
    )


class LivePage:
    evidence = "the program's character extents"
    blank_below = 0

    def __init__(self, element: Element, live: Live, value: str) -> None:
        self.element = element
        self._lines: list[_LiveLine] = []
        start = 0
        for number, text in enumerate(value.split("\n"), 1):
            self._lines.append(_LiveLine(text.removesuffix("\r"), number, start, value, live, element.box))
            start += len(text) + 1

    @classmethod
    def of(cls, element: Element) -> LivePage | None:
        """None when the program gives no extents, or wrong ones."""
        now = element.live.refresh() if element.live else None
        if element.live is None or now is None or now.value is None:
            return None
        return cls(now, element.live, now.value) if _has_true_extents(element.live, now.value) else None

    def line(self, number: int) -> _LiveLine:
        lines = self._lines
        if number < 0:
            lines = lines[: max((line.number for line in lines if line.text.strip()), default=1)]
        if not 0 < abs(number) <= len(lines):
            raise TargetNotFound(f"there is no such line: the text ends with line {len(lines)}")
        return lines[number - 1 if number > 0 else number]

    def offset(self, line: Line, column: int) -> int:
        return next(each.start for each in self._lines if each is line) + column

    def last_line(self) -> _LiveLine:
        return self._lines[-1]

    def lines(self) -> Sequence[_LiveLine]:
        return self._lines
