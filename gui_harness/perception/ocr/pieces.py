"""Finds the marks on a screen that may be letters, and keeps them up to date as the screen changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from gui_harness.core.frame import Pixels
from gui_harness.core.geometry import Box
from gui_harness.perception.ocr.borders import ACROSS, DOWN, low_text, tall_text
from gui_harness.perception.ocr.grey import bounds, cut

_FAINTEST_EDGE = 14
# A straight edge of this length is a border, a grid line or an underline.
_RULE = 65
TALLEST = 160
# How far a changed pixel can alter the masks.
_REACH = _RULE + 15
# No outline of a control is lower than this.
_LOW = 15
_WIDEST_SPACE = 6


def _kernel(width: int, height: int) -> Pixels:
    return np.ones((height, width), np.uint8)


def _rules(steps: Pixels, edges: Pixels, kernel: Callable[[int], Pixels]) -> Pixels:
    """The long straight runs of steps. A line that crosses one, or a descender, makes a short break in it."""
    steps = cv2.threshold(steps, 9, 255, cv2.THRESH_BINARY)[1]
    stretches = cv2.morphologyEx(steps, cv2.MORPH_OPEN, kernel(9), borderValue=0)
    bridges = cv2.morphologyEx(stretches, cv2.MORPH_CLOSE, kernel(5))
    return cv2.morphologyEx(steps | (edges & bridges), cv2.MORPH_OPEN, kernel(_RULE), borderValue=0)


def _masks(grey: Pixels) -> tuple[Pixels, Pixels]:
    """The edges that are not rules, and the rules. Ink from a to b has edges from a to b + 1, on both axes."""
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _kernel(2, 2))
    # Beside a strong edge, a weak one is JPEG ringing or the fringe of antialiasing.
    floor = cv2.convertScaleAbs(cv2.dilate(steps, _kernel(7, 7)), alpha=0.2, beta=_FAINTEST_EDGE - 3)
    edges = cv2.compare(steps, floor, cv2.CMP_GT)
    padded = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    across = _rules(cv2.absdiff(grey, padded[:-1, 1:]), edges, lambda length: _kernel(length, 1))
    down = _rules(cv2.absdiff(grey, padded[1:, :-1]), edges, lambda length: _kernel(1, length))
    return cv2.subtract(edges, cv2.bitwise_or(across, down)), (across & ACROSS) | (down & DOWN)


class PieceFinder:
    """The connected edges of the last picture that it was shown. Only what changed is traced again."""

    def __init__(self) -> None:
        self.grey: Pixels = np.zeros((0, 0), np.uint8)
        self._edges = self._rules = self.grey
        # One row for each piece: the corners of its edges, then those of the part that may be text (or zeros),
        # then its count of pixels.
        self._pieces: Pixels = np.zeros((0, 9), np.int32)

    def update(self, grey: Pixels, changed: Sequence[Box]) -> list[Box]:
        """The boxes of the ink that may be text, from left to right."""
        whole = bounds(grey)
        if grey.shape != self.grey.shape or sum(box.grow(2 * _REACH).area for box in changed) > whole.area:
            self.grey = grey
            self._edges, self._rules = _masks(grey)
            self._pieces = self._trace(whole, whole)
        else:
            self.grey = grey
            for box in changed:
                self._fix(box.grow(_REACH).clip(whole))
        text = self._pieces[self._pieces[:, 7] > 0, 4:8]
        text = text[np.lexsort(text.T[::-1])]
        # At the right and bottom of the picture, ink has no closing edge.
        text[:, 2:] -= text[:, 2:] < (whole.x1, whole.y1)
        return [Box(*row) for row in text.tolist() if row[0] < row[2] and row[1] < row[3]]

    def is_walled(self, y: int, x0: int, x1: int) -> bool:
        """Whether an upright rule crosses a gap that is wider than a space."""
        return x1 - x0 > _WIDEST_SPACE and DOWN in self._rules[y, x0:x1].tobytes()

    def tangles(self) -> list[Box]:
        """The pieces that are too tall for text and too dense for an outline: the texture of a photograph."""
        x0, y0, x1, y1, *_, pixels = self._pieces.T
        return sorted(
            Box(*row) for row in self._pieces[(y1 - y0 > TALLEST) & (pixels > 10 * (x1 - x0 + y1 - y0)), :4].tolist()
        )

    def _fix(self, dirty: Box) -> None:
        whole = bounds(self.grey)
        context = dirty.grow(_REACH).clip(whole)
        inner = dirty.shift(-context.x0, -context.y0)
        for kept, fresh in zip((self._edges, self._rules), _masks(cut(self.grey, context)), strict=True):
            cut(kept, dirty)[:] = cut(fresh, inner)
        dirty = dirty.grow(3)
        stale = _overlapping(self._pieces, dirty)
        window = Box.around([dirty, *(Box(*row) for row in self._pieces[stale, :4].tolist())]).grow(1).clip(whole)
        self._pieces = np.concatenate([self._pieces[~stale], self._trace(window, dirty)])

    def _trace(self, window: Box, dirty: Box) -> Pixels:
        """The pieces that reach into `dirty` and lie wholly in `window`."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cut(self._edges, window), connectivity=4)
        corners: Pixels = stats[1:, :4].copy()
        corners[:, :2] += window[:2]
        corners[:, 2:] += corners[:, :2]
        open_sides = np.array(window) != np.array(bounds(self.grey))
        keep = _overlapping(corners, dirty) & ~((corners == window) & open_sides).any(axis=1)
        pieces = []
        for index, row, pixels in zip(
            np.flatnonzero(keep).tolist(), corners[keep].tolist(), stats[1:, 4][keep].tolist(), strict=True
        ):
            box = Box(*row)
            text: Box | None = None
            if box.height < _LOW:
                text = low_text(self.grey, self._rules, box, pixels)
            elif box.height <= TALLEST:
                own = cut(labels, box.shift(-window.x0, -window.y0)) == index + 1
                text = tall_text(self.grey, self._edges, self._rules, box, own)
            pieces.append((*box, *(text or (0, 0, 0, 0)), pixels))
        return np.array(pieces, np.int32).reshape(-1, 9)


def _overlapping(pieces: Pixels, box: Box) -> Pixels:
    x0, y0, x1, y1 = pieces.T[:4]
    return np.asarray((x0 < box.x1) & (box.x0 < x1) & (y0 < box.y1) & (box.y0 < y1))
