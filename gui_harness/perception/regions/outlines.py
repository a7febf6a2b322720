"""The connected edges of a picture, and the rectangles that they enclose."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from gui_harness.core.frame import Pixels
from gui_harness.core.geometry import Box

# Grey levels between neighbours. A flat field differs from its page by a dozen, in two steps where it is rounded.
_EDGE_CONTRAST = 5
# Nothing taller is an icon or a one-line control, even at twice the usual scale.
TALLEST = 110
THICKEST_BORDER = 6
_SMALLEST_FACE, _SMALLEST_SQUARE = 12, 8
# In heights of its face. Taller outlines are those of tables, panels and stacks of inputs.
_TALLEST_FRAME = 2.5
# Pixels of edge. Only a large photograph or noise has more.
_TANGLED = 1_000_000


class Outline(NamedTuple):
    """One connected run of edges. `faces` are the rectangles that it encloses, without their borders."""

    box: Box
    contour: Pixels
    faces: list[Outline]

    @property
    def is_frame(self) -> bool:
        """Whether one face fills it."""
        return any(face.box.grow(THICKEST_BORDER).encloses(self.box) for face in self.faces)


class Picture:
    """Pixels with their edges. An edge lies on the pixel right of or below a change."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
        self.box = Box(0, 0, pixels.shape[1], pixels.shape[0])
        grey = cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)
        self.edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        cv2.threshold(self.edges, _EDGE_CONTRAST, 255, cv2.THRESH_BINARY, dst=self.edges)

    def has_edges(self, box: Box) -> bool:
        return cv2.countNonZero(cut(self.edges, box)) > 0


def cut(plane: Pixels, box: Box) -> Pixels:
    return plane[max(0, box.y0) : max(0, box.y1), max(0, box.x0) : max(0, box.x1)]


def _without_tall(edges: Pixels) -> Pixels:
    """Tracing takes time by the square of one component's holes, and a tall one would be dropped afterwards."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(edges, connectivity=8)
    kept = (stats[:, cv2.CC_STAT_HEIGHT] <= TALLEST).astype(np.uint8)
    return np.asarray(edges * kept[np.asarray(labels, np.int32)])


# The corner, width, height and points of a contour. A spreadsheet has thousands, so it is a plain tuple.
Hole = tuple[int, int, int, int, Pixels]


class Tracing(NamedTuple):
    """`panes` are outlines that are too tall for one line, and `holes` lie in those. `squares` are small holes."""

    outlines: list[Outline]
    panes: list[Box]
    holes: list[Hole]
    squares: list[Box]


def trace(picture: Picture) -> Tracing:
    edges = _without_tall(picture.edges) if cv2.countNonZero(picture.edges) > _TANGLED else picture.edges
    # Tracing contours costs a tenth of labelling components, and gives their holes too.
    contours, hierarchy = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return Tracing([], [], [], [])
    parents = hierarchy[0, :, 3].tolist()
    outlines, panes = {}, []
    for index, contour in enumerate(contours):
        if parents[index] < 0:
            x, y, width, height = cv2.boundingRect(contour)
            if height <= TALLEST:
                outlines[index] = Outline(Box(x, y, x + width - 1, y + height - 1), contour, [])
            elif width > TALLEST:
                panes.append(Box(x, y, x + width - 1, y + height - 1))
    holes, squares = [], []
    for contour, parent in zip(contours, parents, strict=True):
        if parent < 0:
            continue
        x, y, width, height = cv2.boundingRect(contour)
        if width < _SMALLEST_SQUARE or height < _SMALLEST_SQUARE:
            continue
        outline = outlines.get(parent)
        if abs(width - height) <= 1 and (outline is None or outline.box.width > 2 * width):
            squares.append(Box(x, y, x + width - 1, y + height - 1))
        if width < _SMALLEST_FACE or height < _SMALLEST_FACE:
            continue
        hole = x, y, width, height, contour
        if outline is None or outline.box.height > _TALLEST_FRAME * (height - 1):
            holes.append(hole)
        elif face := as_face(hole):
            outline.faces.append(face)
    return Tracing(list(outlines.values()), panes, holes, squares)


def as_face(hole: Hole) -> Outline | None:
    """A hole with its convex hull, if it is a rectangle."""
    x, y, width, height, contour = hole
    hull = cv2.convexHull(contour)
    is_face = _is_rectangle(contour, hull, width, height)
    return Outline(Box(x, y, x + width - 1, y + height - 1), hull, []) if is_face else None


def _is_rectangle(contour: Pixels, hull: Pixels, width: int, height: int) -> bool:
    """Its ends may be round. Text that touches the border may bite into it, but not as deep as into a bold letter."""
    full = (width - 1) * (height - 1)
    is_wide = width > 1.25 * height
    round_ends = 0.23 * height**2 if is_wide else 0.08 * full
    solid = cv2.contourArea(contour) > (0.55 if width > 2 * height else 0.82) * cv2.contourArea(hull)
    return solid and cv2.contourArea(hull) > 0.98 * full - round_ends
