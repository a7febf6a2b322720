"""A table of which only the part in view is known, as on pixels. It is scrolled, and the views are joined."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from gui_harness.controls.pointing import wheel_to_end
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.table import MOST_ROWS
from gui_harness.core.tabular import Cells, Rows
from gui_harness.core.target import Location
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.grid import Grid, grid_in
from gui_harness.grounding.element.labels import plain
from gui_harness.grounding.element.query import readings

# OCR may read the same cell differently in two views.
_LEAST_AGREEMENT = 0.7
_CALM_SECONDS = 0.15


class _View(NamedTuple):
    header: Cells
    rows: list[Cells]
    grid: Grid


def on_pixels(turn: StepContext, description: str) -> Found | None:
    """The grid in the window at work, or under the heading that the description gives."""
    target = turn.target(description, "read")
    query = next((each for each in readings(target) if each.kind and each.kind.word == "table"), None)
    if query is None or query.relations or query.ordinal:
        return None
    # A program that is still loading may give its table only while the text is being read.
    for depth in (Depth.STRUCTURE, Depth.TEXT):
        scene = turn.run.screen.observe(depth)
        window = scene.window(turn.run.window) or scene.focused_window
        box = window.box if window else scene.frame.box
        if any(each.box.overlaps(box) and (not window or each.window == window.id) for each in scene.of_role("table")):
            return None
    if query.label:
        titles = [each for each in scene.overlapping(box) if plain(each.name).casefold() == query.label.casefold()]
        if len(titles) != 1:
            return None
        box = box._replace(y0=titles[0].box.y1)
    grid = grid_in(box, scene)
    if grid is None or len(grid.rows) < 2:
        return None
    area = Box(grid.spans[0][0], min(each.box.y0 for each in grid.headers), grid.spans[-1][1], box.y1)
    element = Element("table", query.label, box._replace(y0=area.y0 - 2), window=window.id if window else None)
    return Found(target, Location(*area.center, area, "element", element=element), scene)


def read(turn: StepContext, table: Element) -> Rows:
    view = _look(turn, table)
    point = view.grid.row_boxes()[len(view.rows) // 2].center
    if not turn.run.desktop.live or _ends_in_view(view, table):
        return Rows(view.header, view.rows, from_pixels=from_pixels(view.grid.headers[0]))
    wheel_to_end(turn, point, -100)
    first = view = _look(turn, table)
    _require_all_columns(turn, table, point, first)
    rows, per_notch, turned = list(view.rows), 0.0, 0
    while len(rows) <= MOST_ROWS:
        # Among identical rows only a short way is sure.
        varied = len(set(view.rows[len(view.rows) // 2 :])) == len(view.rows) - len(view.rows) // 2
        notches = max(1, int(len(view.rows) / 2 / per_notch)) if per_notch and varied else 1
        if not _turn(turn, point, 0, notches):
            break
        turned += notches
        before, view = view, _look(turn, table)
        if _top(view) != _top(first) and abs(_top(view) - _top(first)) > 3:
            raise ActionFailed("The table's header scrolls out of view with its rows, so they cannot be read on.")
        most = int(per_notch * notches) + 2 if per_notch else len(before.rows) - 3
        shift = _shift(before.rows, view.rows, most, len(rows))
        per_notch = max(per_notch, shift / notches)
        # A row at either edge may be cut off, so it is taken from the view that has it whole.
        rows[-1:] = view.rows[len(before.rows) - 1 - shift :] or rows[-1:]
    if turned:
        wheel_to_end(turn, point, -3 * turned)
    return Rows(first.header, rows, from_pixels=from_pixels(first.grid.headers[0]))


def _top(view: _View) -> int:
    return min(each.box.y0 for each in view.grid.headers)


def _ends_in_view(view: _View, table: Element) -> bool:
    """Whether there is room for more rows below the last. A table that scrolls by itself fills its box."""
    tops = [top for top, _ in view.grid.bands]
    pitch = median(b - a for a, b in pairwise(tops)) if len(tops) > 1 else view.grid.headers[0].box.height
    return table.live is not None and table.box.y1 - view.grid.bands[-1][1] > 3 * pitch


def _turn(turn: StepContext, point: Point, right: int, down: int) -> bool:
    change = turn.act(partial(turn.run.desktop.scroll, point, right, down), quiet=_CALM_SECONDS, reaction=1.0)
    return change.changed is not None


def _require_all_columns(turn: StepContext, table: Element, point: Point, view: _View) -> None:
    if _turn(turn, point, 10, 0):
        moved = _look(turn, table)
        _turn(turn, point, -10, 0)
        if len(moved.header) != len(view.header) or abs(moved.grid.headers[0].box.x0 - view.grid.headers[0].box.x0) > 8:
            raise ActionFailed("The table is wider than its window, so columns would be lost. Maximize the window.")


def _look(turn: StepContext, table: Element) -> _View:
    for depth in (Depth.STRUCTURE, Depth.TEXT)[table.live is None :]:
        scene: Scene = turn.run.screen.observe(depth)
        if grid := grid_in(table.box, scene):
            rows = [tuple(_text(cell) for cell in row) for row in grid.rows]
            return _View(tuple(map(_text, grid.headers)), rows, grid)
    raise ActionFailed("No rows and columns can be made out in that table.")


def _text(cell: Element) -> str:
    if cell.role in ("checkbox", "switch", "radio") and not cell.name:
        return str("checked" in cell.states).lower()
    return cell.value or cell.name


def _shift(before: list[Cells], after: list[Cells], most: int, count: int) -> int:
    """By how many rows the view has moved. The first and last row of a view are not gone by."""
    scores = {}
    for shift in range(min(most, len(before) - 3) + 1):
        pairs = zip(before[shift + 1 : -1], after[1:], strict=False)
        same = [one == other for rows in pairs for one, other in zip(*rows, strict=False)]
        if same and {len(before[0])} == {len(after[0])}:
            scores[shift] = sum(same) / len(same)
    best, *others = sorted(scores, key=lambda shift: -scores[shift]) or [0]
    why = None
    if scores.get(best, 0) < _LEAST_AGREEMENT:
        why = "what came into view does not go on from them"
    elif others and 1 - scores[others[0]] <= 2 * (1 - scores[best]):
        why = "the rows in view are too much alike to tell how far it scrolled"
    if why:
        raise ActionFailed(f"The table could not be read to its end. After {count} rows, {why}.")
    return best
