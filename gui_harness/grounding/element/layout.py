"""How elements lie with respect to each other."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product

from gui_harness.core.element import CONTROL_ROLES, Depth, Element, Window
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene
from gui_harness.grounding.element.roles import TICKED_ROLES, Kind

_SLACK = 3
# In heights of a label: how far its tick box may stand before it.
_TICK_REACH = 2.5


def in_row(one: Box, other: Box) -> bool:
    return min(one.y1, other.y1) - max(one.y0, other.y0) >= min(one.height, other.height) / 2


def _in_column(one: Box, other: Box) -> bool:
    return min(one.x1, other.x1) > max(one.x0, other.x0)


def distance(relation: str, box: Box, anchor: Box) -> float | None:
    """How far a box lies from its anchor, or None when it does not lie that way."""
    row, column = in_row(box, anchor), _in_column(box, anchor)
    holds = {
        "right": row and box.x0 >= anchor.x1 - _SLACK,
        "left": row and box.x1 <= anchor.x0 + _SLACK,
        "below": column and box.y0 >= anchor.y1 - _SLACK,
        "above": column and box.y1 <= anchor.y0 + _SLACK,
        "row": row,
        "near": row or box.gap(anchor) <= 2 * min(box.height, anchor.height),
    }[relation]
    if not holds:
        return None
    # A neighbour in the row comes before one in the next row, however wide the row is.
    return 0 if relation == "row" else box.gap(anchor) + (10_000 if relation == "near" and not row else 0)


def beside_label(label: Element, kind: Kind, scene: Scene) -> Element | None:
    """The control that a label stands for: a tick box just before it, or else an input after or under it."""
    ticked = bool(kind.roles & TICKED_ROLES)
    roles = kind.roles | (kind.also & {"combobox", "radio", "field", "control"})
    others = [other for other in scene.elements if other.window == label.window and other is not label]
    # A box before "Restore tabs:" belongs to an earlier label.
    ways = [("left", _TICK_REACH)] if ticked and not label.name.endswith(":") else []
    for way, reach in (*ways, ("right", 40), ("below", 2)):
        lying = [(gap, other) for other in others if (gap := distance(way, other.box, label.box)) is not None]
        in_the_way = [pair for pair in lying if pair[1].role in CONTROL_ROLES - {"icon"} or len(pair[1].name) > 1]
        gap, nearest = min(in_the_way, key=lambda pair: (pair[0], -pair[1].box.area), default=(0, None))
        if nearest and nearest.role == "text" and way == "right":
            nearest = _rest_of_input(nearest, others) or nearest
        suits = nearest and nearest.role in roles and (way != "left" or nearest.role in TICKED_ROLES)
        suits = suits or (nearest and "field" in kind.roles and _is_spin_box(nearest, others))
        if not (nearest and suits and gap <= reach * label.box.height) or _named_otherwise(nearest, label, scene):
            continue
        if not _labelled_otherwise(nearest, way, label, others):
            return nearest
    return None


def _is_spin_box(control: Element, others: Sequence[Element]) -> bool:
    """A short field that its number fills looks like a button, but has another joined to its end."""
    box = control.box
    if control.role != "control" or not re.fullmatch(r"-?[\d.,]+", control.name):
        return False
    buttons = (other for other in others if other.role == "control" and not other.name.isalnum())
    return any(in_row(other.box, box) and abs(other.box.x0 - box.x1) <= 2 for other in buttons)


def _rest_of_input(text: Element, others: Sequence[Element]) -> Element | None:
    """Selected text may merge with its field's border, so that the field is seen to begin where the text ends."""
    for other in others:
        is_blank = other.depths == {Depth.SHAPES} and other.role in ("field", "control")
        wide = other.box.width > 2 * other.box.height
        if is_blank and wide and in_row(other.box, text.box) and abs(other.box.x0 - text.box.x1) <= _SLACK:
            return other
    return None


def _labelled_otherwise(control: Element, way: str, label: Element, others: Sequence[Element]) -> bool:
    """Whether a control has words of its own beside it. It is then only the neighbour of one that was not seen."""
    if control.name and control.role != "control":
        return False
    box = control.box
    if control.role in TICKED_ROLES and way != "left" and (after := _words_after(box, others)):
        # In "Foreign keys [x] enabled", the words after the box go on from the label.
        goes_on = label.name.endswith(":") or (label.name[:1].isupper() and after.name[0].islower())
        return way == "below" or not goes_on
    if way == "right" or not (before := _nearest_words("left", box, others)):
        return False
    if way == "left":
        return before.name.endswith(":") and box.gap(before.box) < box.gap(label.box)
    aligned = min(abs(before.box.x0 - label.box.x0), abs(before.box.x1 - label.box.x1)) <= _SLACK
    return aligned or before.name.endswith(":") or box.gap(before.box) <= 2 * before.box.height


def label_of_box(box: Element, scene: Scene) -> Element | None:
    """The words just after a tick box, or else before it."""
    others = [other for other in scene.elements if other.window == box.window and other is not box]
    return _words_after(box.box, others) or _nearest_words("left", box.box, others)


def _words_after(box: Box, others: Sequence[Element]) -> Element | None:
    after = _nearest_words("right", box, others)
    is_near = after and box.gap(after.box) <= _TICK_REACH * after.box.height
    return after if after and is_near and not after.name.endswith(":") else None


def _nearest_words(way: str, box: Box, others: Sequence[Element]) -> Element | None:
    """The next thing that way, if it is a text."""
    lying = (other for other in others if other.role != "icon" and distance(way, other.box, box) is not None)
    nearest = min(lying, key=lambda other: box.gap(other.box), default=None)
    return nearest if nearest and nearest.role == "text" and len(nearest.name) > 1 else None


def _named_otherwise(control: Element, label: Element, scene: Scene) -> bool:
    """Whether another label on the screen is the control's name. A placeholder or a tooltip is not."""
    texts = (other for other in scene.of_role("text") if other is not label and not other.box.overlaps(control.box))
    return bool(control.name) and control.name != label.name and any(text.name == control.name for text in texts)


def blocking_dialog(window_id: int | None, windows: Sequence[Window]) -> Window | None:
    """The modal dialog that keeps a window from taking input."""
    showing = [window for window in windows if not window.minimized]
    index = next((index for index, window in enumerate(showing) if window.id == window_id), None)
    if index is None or showing[index].kind in ("popup", "tooltip"):
        return None
    blocked = showing[index]
    for dialog in reversed(showing[index + 1 :]):
        if dialog.modal and (dialog.owner == blocked.id or (dialog.owner is None and same_program(dialog, blocked))):
            return dialog
    return None


def same_program(one: Window, other: Window) -> bool:
    if one.id == other.id or one.owner == other.id or other.owner == one.id:
        return True
    return one.pid == other.pid if one.pid and other.pid else bool(one.app) and one.app == other.app


def free_point(element: Element, scene: Scene) -> Point | None:
    """Where a click reaches the element: its centre, unless a window or another control lies there."""
    box = element.box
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
