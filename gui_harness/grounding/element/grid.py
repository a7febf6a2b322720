"""The rows and columns of a table, from where its parts lie. It serves trees and pixels alike."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gui_harness.core.element import CONTAINER_ROLES, CONTROL_ROLES, Depth, Element
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.grounding.element.layout import CELL_ROLES, in_row

_OPERATED = CONTROL_ROLES - CELL_ROLES - {"icon"}
# In heights of a line: the blank that ends a table.
_WIDEST_GAP = 2.5
_TOUCHING = 4
_NUMBER = re.compile(r"\W*\d[\d\s.,]*\W*")

Span = tuple[int, int]


@dataclass(frozen=True)
class Grid:
    """`rows` has one element for each column: the cell, the one control in it, or a nameless cell."""

    headers: list[Element]
    spans: list[Span]
    rows: list[list[Element]]
    bands: list[Span]

    def column_box(self, header: Element) -> Box | None:
        """All that lies under a header."""
        x = header.box.center.x
        span = next((span for span in self.spans if span[0] <= x < span[1]), None)
        return Box(span[0], self.bands[0][0], span[1], self.bands[-1][1]) if span else None

    @property
    def is_headed_by_data(self) -> bool:
        """Whether what was taken for a header is a number over numbers, or stands again under itself."""
        pairs = ((head.name, cell.name) for row in self.rows for head, cell in zip(self.headers, row, strict=True))
        return any(head and (head == cell or all(map(_NUMBER.fullmatch, (head, cell)))) for head, cell in pairs)

    def continues_in(self, other: Grid) -> bool:
        """Whether the other's headers are its first row, and each of its own headers has a column there."""
        heads = [(head.box.x0, head.box.x1) for head in self.headers]
        columns = [span for span in other.spans if any(_overlap(span, head) for head in heads)]
        is_first = self.bands[0][0] <= other.headers[0].box.center.y < self.bands[0][1]
        return is_first and len(columns) >= max(2, len(self.headers) - 1)

    def row_boxes(self) -> list[Box]:
        return [Box(self.spans[0][0], top, self.spans[-1][1], bottom) for top, bottom in self.bands]


def _around(element: Element, scene: Scene) -> list[Element]:
    return [each for each in scene.at(element.box.center) if each.window == element.window]


def cell_box(element: Element, scene: Scene) -> Box | None:
    """The whole of the cell that an element is, or lies in."""
    cells = (each.box for each in _around(element, scene) if each.role in CELL_ROLES)
    return max(cells, key=lambda box: box.area, default=None)


def is_whole_cell(element: Element, scene: Scene) -> bool:
    """Whether it speaks for its row. One of several cards in a cell does not."""
    cell = cell_box(element, scene)
    return cell is not None and cell.height <= 4 * element.box.height


def table_of(element: Element, scene: Scene) -> Element | None:
    tables = (each for each in _around(element, scene) if each.role == "table")
    return min(tables, key=lambda each: each.box.area, default=None)


def has_column_headers(table: Element, scene: Scene) -> bool:
    parts = (each for each in scene.overlapping(table.box) if each.window == table.window)
    return any(len(line) > 1 for line in _lines(each for each in parts if each.role == "header"))


def content(cell: Element, others: Iterable[Element]) -> Element:
    """A cell that has no words of its own stands for the one thing in it, or for all their words."""
    if cell.name or cell.value:
        return cell
    near = (each for each in others if each.window == cell.window and cell.box.contains(each.box.center))
    parts = [each for each in near if each.role not in CONTAINER_ROLES and (each.name or each.role in _OPERATED)]
    if len(parts) == 1:
        return parts[0]
    inputs = [each for each in parts if each.role in ("field", "textarea", "combobox")]
    worded = [each for each in parts if each.role in ("text", "link", *CELL_ROLES)] or parts
    if len(inputs) == 1 or len(worded) == 1:
        return (inputs or worded)[0]
    return replace(cell, name=" ".join(each.name for each in worded).strip(), live=None) if worded else cell


def grid_in(box: Box, scene: Scene) -> Grid | None:
    """The largest grid whose headers lie in a box: a table's, or a window's."""
    inside = [each for each in scene.overlapping(box) if each.name and each.role not in CONTAINER_ROLES]
    inside = [each for each in inside if box.contains(each.box.center) and ("titlebar", "") not in each.within]
    lines = _lines([each for each in inside if each.role == "header"] or inside)
    grids = [grid for line in lines if len(line) > 1 and (grid := grid_under(line[0], scene, box))]
    best = max(grids, key=lambda grid: sum(bool(cell.name) for row in grid.rows for cell in row), default=None)
    # A column with no header, as of buttons, makes the first row seem to head a larger table than the headers do.
    above = grids[grids.index(best) - 1] if best and best is not grids[0] and best.is_headed_by_data else None
    return above if best and above and above.continues_in(best) else best


def grid_under(header: Element, scene: Scene, bounds: Box | None = None) -> Grid | None:
    """The table that has this element among its column headers, if it looks like one."""
    own, table = cell_box(header, scene), table_of(header, scene)
    if table and table.box.height > 2 * (own or header.box).height:
        # Its box ends with the view, and its rows need not.
        bounds = table.box._replace(y1=10**9) if table.box.y1 >= scene.frame.box.y1 else table.box
    pool = [each for each in scene.elements if each.window == header.window and _may_be_in_a_cell(each, bounds)]
    starts = {each.box.x0 for each in pool}
    pool = [part for each in pool for part in _parted_words(each, starts)]
    top = own or header.box
    things = [each for each in pool if each.role in CELL_ROLES] if own else []
    level = [each for each in things or pool if in_row(each.box, top) and each.box.height <= 3 * top.height]
    heads = _outermost(level if own else [each for each in level if each.name])
    under = [each for each in pool if each.box.center.y > top.y1 and (each.name or each.role in CONTROL_ROLES)]
    body = _body(_lines([each for each in things if each.box.center.y > top.y1] or under), top)
    if not body or len(heads) < (1 if own else 2):
        return None
    spans = _spans(heads, [each for line in body for each in line], scene)
    # Words that stand between the rows, as those of a side bar do, are no row.
    body = [line for line in body if own or _filled(line, spans) >= max(2, len(spans) / 3)]
    if not body:
        return None
    bands = [(min(each.box.y0 for each in line), max(each.box.y1 for each in line)) for line in body]
    rows = []
    for line, (y0, y1) in zip(body, bands, strict=True):
        members = [each for each in under if y0 <= each.box.center.y < y1] if things else line
        rows.append([_cell(Box(x0, y0, x1, y1), members, line[0]) for x0, x1 in spans])
    return Grid([content(head, pool) for head in heads], spans, rows, bands)


def stated_rows(table: Element, scene: Scene) -> list[list[Element]]:
    """The cells that a program lists for a table, row by row. Its own box may be only the part that is in view."""
    parts = (each for each in scene.of_role(*CELL_ROLES) if each.window == table.window)
    # Columns that stay in place may be a table of their own.
    level = (each.box for each in scene.of_role("table") if abs(each.box.y0 - table.box.y0) <= _TOUCHING)
    halves = [box for box in level if box.gap(table.box) <= _TOUCHING]
    across = Box.around([table.box, *halves])
    runs: list[list[list[Element]]] = [[]]
    last = None
    for line in _lines(each for each in parts if across.x0 <= each.box.center.x < across.x1):
        box = Box.around(each.box for each in line)
        are_headers = all(each.role == "header" for each in line)
        is_far = last is not None and box.y0 - last.y1 > max(box.height, last.height)
        if is_far or (are_headers and len(line) > 1):
            runs.append([])
        runs[-1] += [] if are_headers else [_outermost(line)]
        last = box
    return next((run for run in runs if any(table.box.contains(line[0].box.center) for line in run)), [])


def _may_be_in_a_cell(element: Element, bounds: Box | None) -> bool:
    is_part = element.role not in CONTAINER_ROLES | {"scrollbar"}
    if element.role == "textarea" and Depth.STRUCTURE not in element.depths:
        return False
    return is_part and (bounds is None or bounds.contains(element.box.center))


def _parted_words(text: Element, starts: Collection[int]) -> list[Element]:
    """OCR joins a number at the right of its column to the words at the left of the next."""
    if text.role != "text" or Depth.STRUCTURE in text.depths:
        return [text]
    for index, (before, word) in enumerate(pairwise(text.words), 1):
        is_wide = word.box.x0 - before.box.x1 >= 0.7 * text.box.height
        if is_wide and any(word.box.x0 + shift in starts for shift in range(-2, 3)):
            first, rest = (
                replace(text, name=" ".join(w.text for w in words), box=Box.around(w.box for w in words), words=words)
                for words in (text.words[:index], text.words[index:])
            )
            return [first, *_parted_words(rest, starts)]
    return [text]


def _outermost(level: Sequence[Element]) -> list[Element]:
    kept: list[Element] = []
    for element in sorted(level, key=lambda each: -each.box.area):
        if not any(other.box.contains(element.box.center) for other in kept):
            kept.append(element)
    return sorted(kept, key=lambda each: each.box.x0)


def _lines(elements: Iterable[Element]) -> list[list[Element]]:
    lines: list[list[Element]] = []
    for element in sorted(elements, key=lambda each: (each.box.y0, -each.box.height)):
        if lines and in_row(lines[-1][0].box, element.box):
            lines[-1].append(element)
        else:
            lines.append([element])
    return lines


def _body(lines: Sequence[list[Element]], top: Box) -> list[list[Element]]:
    """The lines down to a wide blank, or to the headers of another table."""
    body: list[list[Element]] = []
    bottom = top.y1
    # Where only the words of padded rows are seen, their even pitch shows that they belong together.
    gaps = [after.y0 - before.y1 for before, after in pairwise([top, *(line[0].box for line in lines[:2])])]
    is_even = len(gaps) == 2 and max(gaps) <= min(2 * _WIDEST_GAP * top.height, 1.25 * min(gaps))
    padding = 1.25 * gaps[1] if is_even and Depth.STRUCTURE not in lines[0][0].depths else 0
    for line in lines:
        box = Box.around(each.box for each in line)
        are_headers = len(line) > 1 and all(each.role == "header" for each in line)
        if box.y0 - bottom > max(padding, _WIDEST_GAP * max(top.height, box.height)) or (body and are_headers):
            break
        bottom = box.y1
        if not are_headers:
            body.append(line)
    return body


def _filled(line: Sequence[Element], spans: Sequence[Span]) -> int:
    return sum(any(x0 <= each.box.center.x < x1 for each in line) for x0, x1 in spans)


def _cell(box: Box, line: Sequence[Element], like: Element) -> Element:
    inside = [each for each in line if box.contains(each.box.center)]
    blank = Element("cell", "", box, like.sources, window=like.window, id=like.id, depths=like.depths)
    whole = [each for each in _outermost(inside) if each.role in CELL_ROLES]
    return content(whole[0] if len(whole) == 1 else blank, inside)


def _spans(heads: Sequence[Element], body: Sequence[Element], scene: Scene) -> list[Span]:
    """Each column's extent. Where only a header's words are seen, it is that of the stack of cells that go with it."""
    spans = [(head.box.x0, head.box.x1) for head in heads]
    if all(after[0] - before[1] <= _TOUCHING for before, after in pairwise(spans)):
        return spans
    own = [each for each in body if sum(_overlap((each.box.x0, each.box.x1), span) for span in spans) < 2]
    stacks = _merged((each.box.x0, each.box.x1) for each in own)
    has = [[stack for stack in stacks if _overlap(stack, span)] for span in spans]
    rules = _rules(Box.around(head.box for head in heads), heads, scene)
    for stack in (each for each in stacks if not any(each in mine for mine in has)):
        after = sum(span[1] <= stack[0] for span in spans)
        sides = [index for index in (after - 1, after) if 0 <= index < len(spans)]
        sides = [index for index in sides if not _parted(spans[index], stack, rules) and not has[index]]
        # Numbers stand at the right of their column, and words at its left.
        numbers = all(_NUMBER.fullmatch(each.name) for each in own if stack[0] <= each.box.x0 < stack[1])
        if sides:
            has[sides[0 if numbers else -1]].append(stack)
    spans = [_hull([span, *mine]) for span, mine in zip(spans, has, strict=True)]
    # Two columns whose cells run into each other end where the second's header begins.
    for index, head in enumerate(heads[1:], 1):
        if spans[index - 1][1] > spans[index][0]:
            spans[index - 1 : index + 1] = (spans[index - 1][0], head.box.x0), (head.box.x0, spans[index][1])
    return spans


def _rules(band: Box, heads: Sequence[Element], scene: Scene) -> list[int]:
    """Where upright lines are drawn between the headers."""
    band = band.clip(scene.frame.box)
    if not band.area or Depth.STRUCTURE in heads[0].depths:
        return []
    grey = scene.frame.crop(band).mean(axis=2)
    upright = np.flatnonzero((np.abs(np.diff(grey, axis=1)) > 8).all(axis=0)) + band.x0
    return [x for x in upright.tolist() if not any(head.box.x0 - 2 <= x < head.box.x1 + 2 for head in heads)]


def _parted(one: Span, other: Span, rules: Sequence[int]) -> bool:
    return any(min(one[1], other[1]) <= x < max(one[0], other[0]) for x in rules)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _hull(spans: Sequence[Span]) -> Span:
    return min(span[0] for span in spans), max(span[1] for span in spans)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        merged[-1:] = [_hull([merged[-1], span])] if merged and _overlap(merged[-1], span) else [*merged[-1:], span]
    return merged
