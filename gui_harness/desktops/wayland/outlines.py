"""Finding a window in the pixels by its size, since Wayland tells no program where its windows are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box

# A shadow fades by less than this from one pixel to the next.
_STEP = 12
# Corners are round, and a scaled size is rounded.
_CORNER, _SLACK = 14, 1
_WHOLE = 0.9
_SAME_PLACE = 6


class Outlines:
    """The straight edges of one frame. A monitor's rim counts as one."""

    def __init__(self, frame: Frame, monitors: Sequence[Box]) -> None:
        self._frame, self._monitors = frame, monitors

    @cached_property
    def _runs(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """How many edge pixels lie before each place: down each column, and along each row."""
        grey = cv2.cvtColor(self._frame.pixels, cv2.COLOR_BGR2GRAY).astype(np.int16)
        grey = np.pad(grey, ((1, 1), (1, 1)), mode="edge")
        upright, level = (np.abs(grey[1:, 1:] - before) >= _STEP for before in (grey[1:, :-1], grey[:-1, 1:]))
        for x0, y0, x1, y1 in self._monitors:
            upright[y0:y1, [x0, x1]] = level[[y0, y1], x0:x1] = True
        wide = cv2.dilate(upright.astype(np.uint8), np.ones((1, 2 * _SLACK + 1), np.uint8))
        tall = cv2.dilate(level.astype(np.uint8), np.ones((2 * _SLACK + 1, 1), np.uint8))
        return np.cumsum(wide, axis=0, dtype=np.int32), np.cumsum(tall, axis=1, dtype=np.int32)

    def _sides(self, width: int, height: int, places: Box) -> list[NDArray[np.float32]]:
        """For each place of the top left corner, the share of each of the four sides that is an edge."""
        (down, along), (x0, y0, x1, y1) = self._runs, places
        skip = min(_CORNER, width // 4, height // 4)

        def at(runs: NDArray[np.int32], right: int, below: int) -> NDArray[np.float32]:
            return runs[y0 + below : y1 + below, x0 + right : x1 + right].astype(np.float32)

        return [
            *((at(down, x, height - skip) - at(down, x, skip)) / (height - 2 * skip) for x in (0, width)),
            *((at(along, width - skip, y) - at(along, skip, y)) / (width - 2 * skip) for y in (0, height)),
        ]

    def sides_of(self, box: Box) -> list[float]:
        if not self._frame.box.encloses(box):
            return [0.0] * 4
        return [float(side[0, 0]) for side in self._sides(box.width, box.height, Box.of_size(*box[:2], 1, 1))]

    def find(self, width: int, height: int) -> Box | None:
        """The one place where a rectangle of this size is outlined all round. None for no place, and for two."""
        places = Box(0, 0, self._frame.box.width - width + 1, self._frame.box.height - height + 1)
        if min(width, height) < _CORNER or min(places.x1, places.y1) < 1:
            return None
        rows, columns = np.nonzero(np.minimum.reduce(self._sides(width, height, places)) >= _WHOLE)
        if not len(rows) or max(np.ptp(rows), np.ptp(columns)) > _SAME_PLACE:
            return None
        return Box.of_size(round(float(columns.mean())), round(float(rows.mean())), width, height)
