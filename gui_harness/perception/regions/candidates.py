"""The boxes that may be controls: every outline and hole that is not plainly a word or a table's cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from gui_harness.core.geometry import Box
from gui_harness.perception.regions.outlines import THICKEST_BORDER, Hole, Outline, Picture, Tracing, as_face

# All in pixels, at scales from 1 to 2.
_TICK_SIDES = range(9, 81)
_NARROWEST, _SHORTEST_LINE = 18, 60
_THICKEST_LINE = 4
# How far above its line an underlined field reaches, at least and at most.
_OVER_LINE = 24, 56
# A diamond fills half of its box.
_LEAST_FULL = 0.45
_SHORTEST_RUN = 4
_MOST = 1500


def candidates(picture: Picture, tracing: Tracing) -> list[Box]:
    boxes = [box for outline in tracing.outlines for box in _of_outline(picture, outline)]
    boxes += [face.box.grow(1) for hole in _without_cells(tracing.holes) if (face := as_face(hole))]
    boxes += [*tracing.panes, *(square.grow(1) for square in tracing.squares)]
    return list(dict.fromkeys(box.clip(picture.box) for box in boxes))[:_MOST]


def _of_outline(picture: Picture, outline: Outline) -> Iterator[Box]:
    box = outline.box
    width, height = box.x1 - box.x0, box.y1 - box.y0
    if height <= _THICKEST_LINE:
        if width >= _SHORTEST_LINE:
            yield _over_line(picture, box)
    elif abs(width - height) <= max(2, height // 4):
        if width in _TICK_SIDES and cv2.contourArea(outline.contour) >= _LEAST_FULL * width * height:
            yield box
    # A word's contour turns at nearly every pixel, and a control's only at its ends and its thumb.
    elif width >= _NARROWEST and (outline.faces or (width > height and len(outline.contour) < 4 * height + width / 5)):
        yield box
    yield from (face.box.grow(1) for face in outline.faces if not face.box.grow(THICKEST_BORDER).encloses(box))


def _over_line(picture: Picture, line: Box) -> Box:
    """Up to a blank row, so that no word is cut."""
    tops = range(max(0, line.y0 - _OVER_LINE[0]), max(0, line.y0 - _OVER_LINE[1]) - 1, -1)
    blank = (y for y in tops if not picture.has_edges(Box(line.x0, y, line.x1, y + 2)))
    return line._replace(y0=next(blank, tops[0]))


def _without_cells(holes: Sequence[Hole]) -> list[Hole]:
    """The wide holes that are not in a run of like ones, each parted from the next by one line.

    A spreadsheet has thousands that are, and the model takes a ruled list's rows for fields.
    """
    wide = [hole for hole in holes if hole[2] >= hole[3]]
    x, y, width, height = np.array([hole[:4] for hole in wide], np.int32).reshape(-1, 4).T
    kept = np.ones(len(wide), bool)
    for start, length, level, thickness in ((x, width, y, height), (y, height, x, width)):
        order = np.lexsort((start, level))
        one, other = order[:-1], order[1:]
        joined = (level[one] == level[other]) & (thickness[one] == thickness[other])
        joined &= start[other] - start[one] - length[one] <= 0
        runs = np.cumsum(np.r_[True, ~joined])[: len(wide)]
        kept[order[np.bincount(runs)[runs] >= _SHORTEST_RUN]] = False
    return [wide[index] for index in np.flatnonzero(kept).tolist()]
