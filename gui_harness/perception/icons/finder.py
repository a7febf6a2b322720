"""Finds the groups of marks that may each be one icon, and asks the model about them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.perception.icons.model import LETTERS, NONE, IconModel
from gui_harness.perception.regions.outlines import Outline, Picture, trace

# All in pixels. Marks are joined across the widest of these gaps that leaves them in the shape of one icon.
_GAPS = 10, 6, 4, 2
_SMALLEST, _LARGEST = 8, 72
# A mark this large could be an icon by itself, one this thin is a bar or a dot, and a frame this high holds an icon.
_WHOLE, _THIN, _FRAME = 12, 7, 20
# The long side over the short one: of most icons, and of the widest, such as a keyboard.
_SQUARE, _OBLONG = 1.3, 2.3
_MOST_ICONS = 1500


class Icon(NamedTuple):
    box: Box
    odds: Mapping[str, float]

    @property
    def certainty(self) -> float:
        """How likely its likeliest picture is."""
        return max(odds for picture, odds in self.odds.items() if picture not in (NONE, LETTERS))


def find_icons(frame: Frame, words: Sequence[Box], model: IconModel) -> list[Icon]:
    """`words` are where text is known to be."""
    written = Frame(np.zeros(frame.pixels.shape[:2], bool), frame.origin)
    for word in words:
        written.crop(word.grow(1))[:] = True
    frames, marks = [], []
    for outline in trace(Picture(frame.pixels)).outlines:
        box = outline.box.shift(*frame.origin)
        if _is_frame(outline):
            frames += [box] if _oblong(box) <= _SQUARE and box.width <= _LARGEST else []
        elif _is_mark(box) and written.crop(box).mean() < 0.7:
            marks.append(box)
    boxes = [*frames, *_groups(marks, _GAPS)][:_MOST_ICONS]
    icons = list(map(Icon, boxes, model.odds([frame.crop(box.grow(1)) for box in boxes])))
    # A square around marks is a button around an icon, or else a part of the icon.
    dropped = set()
    for outer in icons[: len(frames)]:
        inner = [each for each in icons if each is not outer and outer.box.encloses(each.box)]
        dropped |= {outer.box} if len(inner) == 1 and _is_button(outer, inner[0]) else {each.box for each in inner}
    return [icon for icon in icons if icon.box not in dropped]


def _is_button(outer: Icon, inner: Icon) -> bool:
    size = max(inner.box.width, inner.box.height)
    is_roomy = outer.box.height >= max(2 * size, 1.5 * _FRAME)
    return is_roomy or (inner.certainty >= outer.certainty and inner.box.area >= _WHOLE**2 / 2)


def _oblong(box: Box) -> float:
    return max(box.width, box.height) / max(1, min(box.width, box.height))


def _is_frame(outline: Outline) -> bool:
    box = outline.box
    return box.height >= _FRAME and (outline.is_frame or (bool(outline.faces) and box.width > 1.5 * box.height))


def _is_mark(box: Box) -> bool:
    """A separator is none, and must not join its neighbours."""
    return box.area > 0 and max(box.width, box.height) <= _LARGEST and (box.width > 2 or box.height <= 16)


def _groups(marks: Sequence[Box], gaps: Sequence[int]) -> Iterator[Box]:
    for group in _joined(marks, gaps[0]):
        box = Box.around(group)
        size, thickness = max(box.width, box.height), min(box.width, box.height)
        shaped = _SMALLEST <= size <= _LARGEST and (_oblong(box) <= _OBLONG or (thickness <= _THIN and size <= 36))
        if len(gaps) > 1 and len(group) > 1 and not (shaped and _is_one(group, box, gaps[0])):
            yield from _groups(group, gaps[1:])
        elif shaped:
            yield box


def _is_one(marks: Sequence[Box], box: Box, gap: int) -> bool:
    """Whether it is not two icons, nor an icon with a drop-down arrow or a letter beside it."""
    wholes = [each for each in marks if min(each.width, each.height) >= _WHOLE]
    if gap > 0.45 * max(box.width, box.height) or any(one.gap(other) > 3 for one in wholes for other in wholes):
        return False
    return _oblong(box) <= _SQUARE or not wholes


def _joined(marks: Sequence[Box], gap: int) -> list[list[Box]]:
    if not marks:
        return []
    area = Box.around(marks).grow(gap)
    canvas = np.zeros((area.height, area.width), np.uint8)
    corners = [mark.shift(-area.x0, -area.y0) for mark in marks]
    for x0, y0, x1, y1 in corners:
        canvas[y0 : y1 + gap, x0 : x1 + gap] = 1
    count, labels = cv2.connectedComponents(canvas)
    groups: list[list[Box]] = [[] for _ in range(count - 1)]
    for mark, corner in zip(marks, corners, strict=True):
        groups[int(labels[corner.y0, corner.x0]) - 1].append(mark)
    return groups
