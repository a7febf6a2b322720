"""From a picture to the shapes in it that may be worth a click."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from gui_harness.core.element import TICKED_ROLES
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.perception.regions.candidates import candidates
from gui_harness.perception.regions.model import IS_CONTROL, ControlModel, Shape
from gui_harness.perception.regions.outlines import TALLEST, THICKEST_BORDER, Outline, Picture, trace

_FRAME_HEIGHTS = range(18, 80)
_SMALLEST_ICON = 9
_LARGER_THAN_LETTERS = 18
# Marks this near are one thing: the letters of a line of text, or the strokes of an icon.
_JOIN_ACROSS, _JOIN_DOWN = 5, 2
# The share of the smaller box that lies in the larger, when it is a part of it.
_INSIDE = 0.8


def propose(frame: Frame, model: ControlModel) -> list[Shape]:
    """The boxes count from the frame's corner."""
    picture = Picture(frame.pixels)
    tracing = trace(picture)
    shapes = model.controls(Frame(picture.pixels, frame.origin), candidates(picture, tracing))
    # The model doubts buttons that stand close together, so a frame of its own around something counts too.
    framed = {each.box for each in tracing.outlines if each.faces and _frames_something(picture, each)}
    controls = _one_for_each(each for each in shapes if each.confidence >= IS_CONTROL or each.box in framed)
    taken = {each.box for each in controls}
    marks = [each.box for each in tracing.outlines if each.box not in taken and _is_mark(each.box)]
    return _without_parts([*controls, *(Shape("icon", box) for box in _icons(marks, picture.box))])


def _frames_something(picture: Picture, outline: Outline) -> bool:
    box = outline.box
    # A document's icon is a frame too, but stands upright.
    is_level = box.height in _FRAME_HEIGHTS and box.width >= 0.9 * box.height
    return outline.is_frame and is_level and picture.has_edges(box.grow(-box.height // 4))


def _one_for_each(shapes: Iterable[Shape]) -> list[Shape]:
    """A control may be seen as its outline, its focus ring and its face. A field's face leaves out its buttons."""
    kept: list[Shape] = []
    for shape in sorted(shapes, key=lambda each: -each.box.area):
        same = next(
            (n for n, each in enumerate(kept) if each.box.overlaps(shape.box) and each.box.iou(shape.box) > 0.5), None
        )
        if same is None:
            kept.append(shape)
        elif shape.role == kept[same].role == "field":
            kept[same] = shape
    return kept


def _is_mark(box: Box) -> bool:
    """Whether it may be part of an icon or a word. A separator is not, and must not join its neighbours."""
    width, height = box.x1 - box.x0, box.y1 - box.y0
    return width <= (48 if height <= 2 else 2 * TALLEST) and (width > 2 or height <= 18)


def _icons(marks: Sequence[Box], whole: Box) -> Iterator[Box]:
    large = [mark for mark in marks if min(mark.x1 - mark.x0, mark.y1 - mark.y0) >= _LARGER_THAN_LETTERS]
    for group in _joined(marks, whole):
        if _has_icon_proportions(group):
            yield group
        elif group.height >= _LARGER_THAN_LETTERS:
            # A tight toolbar, or an icon with its label.
            yield from (mark for mark in large if group.encloses(mark) and mark.width <= 1.3 * mark.height)


def _joined(marks: Sequence[Box], whole: Box) -> list[Box]:
    canvas = np.zeros((whole.height + _JOIN_DOWN, whole.width + _JOIN_ACROSS), np.uint8)
    for x0, y0, x1, y1 in marks:
        # The bars of a "menu" or "align" icon lie further apart than other strokes.
        top = max(0, y0 - 3) if y1 - y0 <= 3 and x1 - x0 >= _SMALLEST_ICON else y0
        canvas[top : y1 + _JOIN_DOWN, x0 : x1 + _JOIN_ACROSS] = 1
    groups = map(cv2.boundingRect, cv2.findContours(canvas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    return [Box.of_size(x, y, width - _JOIN_ACROSS, height - _JOIN_DOWN) for x, y, width, height in groups]


def _has_icon_proportions(box: Box) -> bool:
    width, height = box.width, box.height
    return _SMALLEST_ICON <= max(width, height) <= TALLEST and width <= 2 * height and height <= 6 * width


def _without_parts(shapes: list[Shape]) -> list[Shape]:
    """Drop what is part of a control, such as its label, and frames that only group controls."""
    x0, y0, x1, y1 = np.array([shape.box for shape in shapes]).reshape(-1, 4).T
    dropped = set()
    for index, outer in ((n, each) for n, each in enumerate(shapes) if each.role != "icon"):
        near = np.flatnonzero((x0 < outer.box.x1) & (x1 > outer.box.x0) & (y0 < outer.box.y1) & (y1 > outer.box.y0))
        inside = [n for n in near.tolist() if n != index and shapes[n].box.share_in(outer.box) >= _INSIDE]
        if outer.role not in TICKED_ROLES and any(_stands_alone(shapes[n], outer) for n in inside):
            dropped.add(index)
        else:
            dropped.update(n for n in inside if _is_part(shapes[n], outer))
    return [shape for index, shape in enumerate(shapes) if index not in dropped]


def _stands_alone(inner: Shape, frame: Shape) -> bool:
    """Whether a shape in a frame is a control itself, and not a button's picture, a field's tag or a list's row."""
    if inner.role == "icon" or frame.role == "slider":
        return False
    if inner.role == "control" and (frame.role in ("field", "combobox") or inner.box.width < 1.5 * inner.box.height):
        return False
    if frame.role == "textarea":
        return inner.box.width < frame.box.width - 4 * THICKEST_BORDER
    return frame.box.width > 2 * frame.box.height and (inner.role == "control" or inner.confidence > frame.confidence)


def _is_part(inner: Shape, outer: Shape) -> bool:
    """What is at the end of a field, which clears it or shows a password, is a target of its own."""
    if outer.role == "textarea":
        return inner.role != "icon"
    return outer.role != "field" or inner.box.x0 < outer.box.x1 - 1.5 * outer.box.height
