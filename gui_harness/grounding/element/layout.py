"""How elements lie with respect to each other."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from gui_harness.core.element import CONTROL_ROLES, Element, Window
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene

CELL_ROLES = frozenset({"cell", "header"})
SLACK = 3


def in_row(one: Box, other: Box) -> bool:
    return min(one.y1, other.y1) - max(one.y0, other.y0) >= min(one.height, other.height) / 2


def _in_column(one: Box, other: Box) -> bool:
    return min(one.x1, other.x1) > max(one.x0, other.x0)


def distance(relation: str, box: Box, anchor: Box) -> float | None:
    """How far a box lies from its anchor, or None when it does not lie that way."""
    row, column = in_row(box, anchor), _in_column(box, anchor)
    holds = {
        "right": row and box.x0 >= anchor.x1 - SLACK,
        "left": row and box.x1 <= anchor.x0 + SLACK,
        "below": column and box.y0 >= anchor.y1 - SLACK,
        "above": column and box.y1 <= anchor.y0 + SLACK,
        "row": row,
        "near": row or box.gap(anchor) <= 2 * min(box.height, anchor.height),
    }[relation]
    if not holds:
        return None
    # A neighbour in the row comes before one in the next row, however wide the row is.
    return 0 if relation == "row" else box.gap(anchor) + (10_000 if relation == "near" and not row else 0)


def blocking_dialog(window_id: int | None, windows: Sequence[Window]) -> Window | None:
    """The modal dialog that keeps a window from taking input."""
    showing = [window for window in windows if not window.minimized]
    index = next((index for index, window in enumerate(showing) if window.id == window_id), None)
    if index is None or showing[index].kind in ("popup", "tooltip"):
        return None
    blocked = showing[index]
    for dialog in reversed(showing[index + 1 :]):
        # Of two dialogs with one owner, the upper came later.
        stacked = blocked.kind == "dialog" and dialog.owner == blocked.owner and dialog.outer.overlaps(blocked.outer)
        unowned = (dialog.owner is None or stacked) and same_program(dialog, blocked)
        if dialog.modal and (dialog.owner == blocked.id or unowned):
            return dialog
    return None


def same_program(one: Window, other: Window) -> bool:
    if one.id == other.id or one.owner == other.id or other.owner == one.id:
        return True
    if one.owner is not None and one.owner == other.owner:
        return True
    return one.pid == other.pid if one.pid and other.pid else bool(one.app) and one.app == other.app


def free_point(element: Element, scene: Scene) -> Point | None:
    """Where a click reaches the element: its centre, unless a window or another control lies there."""
    box = element.box
    if element.role in CELL_ROLES and element.words:
        # What reacts may be the words, and not the blank beside them.
        box = Box.around(word.box for word in element.words).clip(box)
    rivals = (other for other in scene.overlapping(box) if other.role in CONTROL_ROLES - {"icon", "control"})
    controls = [other.box for other in rivals if other.window == element.window and box.share_in(other.box) < 0.9]
    stack = [window for window in scene.windows if not window.minimized and window.kind != "tooltip"]
    above = next((stack[index + 1 :] for index, window in enumerate(stack) if window.id == element.window), [])
    covers = [window.outer for window in above]
    tenths = product(range(1, 10), repeat=2)
    grid = (Point(box.x0 + box.width * across // 10, box.y0 + box.height * down // 10) for across, down in tenths)
    points = sorted(grid, key=lambda point: abs(point.x - box.center.x) + abs(point.y - box.center.y))
    tries = product(([obstacle.grow(2) for obstacle in covers + controls], covers), (box.center, *points))
    return next((point for obstacles, point in tries if not any(each.contains(point) for each in obstacles)), None)
