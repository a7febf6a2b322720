"""The cells in view of a spreadsheet, which has billions. Only those that show something are asked for."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import Node
from gui_harness.desktops.trees.vocabulary import EDITABLE, ENABLED, FOCUSED, SHOWING, Role
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.calls import Steps, accessible, get, method, path_of, together
from gui_harness.perception.accessibility.freshness import Moment
from gui_harness.perception.accessibility.node import state_bits
from gui_harness.perception.accessibility.tables import PROBE_STEP

_ADDRESS = re.compile(r"\b([A-Z]{1,3})([1-9]\d*)\b")
_ROW, _COLUMN = 0, 1
# A longer run between two corners has hidden rows in it.
_LONGEST_RUN = 250
_MOST_CELLS = 8000
_EMPTY_CELL = SHOWING | ENABLED | EDITABLE


class _Band(NamedTuple):
    """A row or a column."""

    number: int
    start: int
    end: int


def cell_name(row: int, column: int) -> str:
    letters, column = "", column + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def read_sheet(table: Node, old: Node | None, moment: Moment) -> Steps[list[Node]]:
    if table.box is None or (area := table.box.clip(moment.frame.box)).height < 2 or not area.width:
        return []
    corners = yield from _addresses_at(table, [(area.x0 + 1, area.y0 + 1), (area.x1 - 2, area.y1 - 2)])
    if len(corners) < 2:
        return []
    rows, columns = yield from together([_bands(table, area, corners, axis) for axis in (_ROW, _COLUMN)])
    if not fits_grid([row.start for row in rows], moment.frame, area):
        return []
    before = {cell.cell: cell for cell in old.children} if old else {}
    cells, new = [], []
    for row in rows[: _MOST_CELLS // max(1, len(columns))]:
        for column in columns:
            box = Box(column.start, row.start, column.end, row.end)
            if moment.covers and any(cover.encloses(box) for cover in moment.covers):
                continue
            was = before.get((row.number, column.number))
            still = was is not None and was.box == box and not moment.touches(box)
            if was is not None and still and not was.holds_focus and moment.trusts(was.expires):
                cells.append(was)
                continue
            cell = _empty_cell(table, row.number, column.number, box)
            cell.still_since = was.still_since if was is not None and still else moment.now
            cells.append(cell)
            new.append(cell)
    marked = _marked(new, moment.frame, area)
    for cell in marked:
        cell.expires = moment.expiry(cell.still_since)
    yield from together([read_cell(cell) for cell in marked])
    if any(cell.holds_focus for cell in cells):
        table.state &= ~FOCUSED
    return cells


def fits_grid(row_starts: Sequence[int], frame: Frame, area: Box) -> bool:
    """False when lines are drawn across the sheet, but not where the tree says that its rows start."""
    samples = frame.crop(area)[:, :: max(1, area.width // 40)]
    differs = (samples[1:] != samples[:-1]).reshape(len(samples) - 1, samples.shape[1], -1).any(axis=2)
    edges = np.flatnonzero(differs.mean(axis=1) > 0.7) + area.y0 + 1
    if not row_starts or len(edges) < len(row_starts):
        return True
    return 2 * sum(int(np.abs(edges - start).min() <= 2) for start in row_starts) >= len(row_starts)


def read_cell(cell: Node) -> Steps[bool]:
    """Fill in its value and state. False when the sheet is gone."""
    path = yield from cell_path(cell)
    if path is None:
        return False
    state, text = yield [accessible(path, "GetState"), method(path, "Text", "GetText", 0, -1)]
    if text == "":
        # A formula that ends in an error has no text, though the cell shows one.
        (attributes,) = yield [accessible(path, "GetAttributes")]
        text = None if attributes and attributes.get("Formula") else text
    cell.state, cell.value = state_bits(state), text
    cell.holds_focus = bool(cell.state & FOCUSED)
    return True


def cell_path(cell: Node) -> Steps[str | None]:
    (found,) = yield [method(cell.path, "Table", "GetAccessibleAt", *(cell.cell or ()))]
    return path_of(found)


def _empty_cell(table: Node, row: int, column: int, box: Box) -> Node:
    name = cell_name(row, column)
    return Node(
        table.path, Role.TABLE_CELL, _EMPTY_CELL, "cell", name, box, table.placement,
        value="", cell=(row, column), reach=box, expires=math.inf,
    )  # fmt: skip


def _addresses_at(table: Node, points: list[tuple[int, int]]) -> Steps[list[tuple[int, int]]]:
    """Cells are told by their names, because their indexes overflow."""
    found = yield [calls.at_point(table.path, *table.placement.point(*point)) for point in points]
    names = yield [get(path, "Accessible", "Name") for reference in found if (path := path_of(reference))]
    addresses = []
    for match in filter(None, (_ADDRESS.search(name or "") for name in names)):
        column = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(match[1])))
        addresses.append((int(match[2]) - 1, column - 1))
    return addresses


def _bands(table: Node, area: Box, corners: list[tuple[int, int]], axis: int) -> Steps[list[_Band]]:
    first, last = sorted(corner[axis] for corner in corners)
    numbers = list(range(first, min(last, first + _LONGEST_RUN) + 1))
    if len(numbers) > _LONGEST_RUN:
        down = [(area.x0 + 1, y) for y in range(area.y0 + 1, area.y1, PROBE_STEP)]
        across = [(x, area.y0 + 1) for x in range(area.x0 + 1, area.x1, PROBE_STEP)]
        numbers = sorted({address[axis] for address in (yield from _addresses_at(table, (down, across)[axis]))})
    row, column = corners[0]
    addresses = [(number, column) if axis == _ROW else (row, number) for number in numbers]
    found = yield [method(table.path, "Table", "GetAccessibleAt", *address) for address in addresses]
    boxes = map(table.placement.box, (yield [calls.extents(path_of(cell) or calls.NULL) for cell in found]))
    spans = [
        _Band(number, *((box.y0, box.y1) if axis == _ROW else (box.x0, box.x1)))
        for number, box in zip(numbers, boxes, strict=True)
        if box and box.overlaps(area) and min(box.width, box.height) > 2
    ]
    # A merged cell spans several bands, so each ends where the next starts.
    ends = [band.start for band in spans[1:]] + [band.end for band in spans[-1:]]
    return [band._replace(end=end) for band, end in zip(spans, ends, strict=True) if end > band.start]


def _marked(cells: list[Node], frame: Frame, area: Box) -> list[Node]:
    """The cells with anything but the sheet's background in them: text, the cursor or the tint of a selection."""
    if not cells:
        return []
    pixels = frame.crop(area)
    background = np.median(pixels[::37, ::41].reshape(-1, *pixels.shape[2:]), axis=0).astype(np.uint8)
    span = Box.around(cell.box for cell in cells if cell.box).clip(area)
    if not span.area:
        return []
    plain = cv2.inRange(frame.crop(span), background, background)
    # The grid's lines lie along each cell's right and bottom edge.
    margin = round(2 * cells[0].placement.scale)
    edges = np.array([cell.box for cell in cells]) - (span.x0, span.y0, span.x0 + margin, span.y0 + margin)
    marked = []
    for cell, (x0, y0, x1, y1) in zip(cells, edges.clip(0).tolist(), strict=True):
        inside = plain[y0:y1, x0:x1]
        if not inside.size or cv2.countNonZero(inside) < inside.size:
            marked.append(cell)
    return marked
