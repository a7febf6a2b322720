"""Where and when the pointer goes: a system's input coordinates, the points of a drag, and the gap between clicks."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point

# Programs join presses that are this near into a double click.
_JOINING_SECONDS, _JOINING_PIXELS = 0.51, 12
_DRAG_SECONDS = 1.0


class ClickSpacer:
    """Two clicks that follow each other at one place must not become a double click."""

    def __init__(self, control: Control) -> None:
        self._control = control
        self._place, self._moment = Point(0, 0), -math.inf

    def note(self, point: Point) -> None:
        self._place, self._moment = point, time.monotonic()

    def keep_apart(self, point: Point) -> None:
        if math.dist(point, self._place) <= _JOINING_PIXELS:
            self._control.sleep(self._moment + _JOINING_SECONDS - time.monotonic())


class Space(NamedTuple):
    """`frame` starts at (0, 0), and shows `inputs`, which may start elsewhere and have another scale."""

    frame: Box
    inputs: Box

    def to_input(self, point: Point) -> Point:
        frame, inputs = self
        if not frame.contains(point):
            raise ActionFailed(f"({point[0]}, {point[1]}) is outside the screen of {frame.width}x{frame.height}.")
        return Point(
            inputs.x0 + int((point[0] + 0.5) * inputs.width / frame.width),
            inputs.y0 + int((point[1] + 0.5) * inputs.height / frame.height),
        )

    def box_to_frame(self, box: Box) -> Box:
        return _mapped(box, self.inputs, self.frame)

    def box_to_input(self, box: Box) -> Box:
        return _mapped(box, self.frame, self.inputs)


def waypoints(path: Sequence[Point]) -> list[Point]:
    """The points of a drag, with more between them: programs follow only a pointer that moves a little at a time."""
    if len(path) < 2:
        raise ActionFailed("A drag needs two points or more.")
    steps = max(2, 12 // (len(path) - 1))
    legs = ((*a, *b, step / steps) for a, b in pairwise(path) for step in range(1, steps + 1))
    return [path[0], *(Point(round(x + (to_x - x) * at), round(y + (to_y - y) * at)) for x, y, to_x, to_y, at in legs)]


@contextmanager
def awaiting_reaction(capture: Callable[[], Frame], control: Control) -> Iterator[None]:
    """Around the moves of a drag. A busy program that meets the release before it has begun the drag drops nothing."""
    before = capture().pixels.copy()
    yield
    deadline = time.monotonic() + _DRAG_SECONDS
    while time.monotonic() < deadline and np.array_equal(before, capture().pixels):
        control.sleep(0.05)


def _mapped(box: Box, source: Box, target: Box) -> Box:
    x0, y0, x1, y1 = box.shift(-source.x0, -source.y0)
    across, down = target.width / source.width, target.height / source.height
    return Box(round(x0 * across), round(y0 * down), round(x1 * across), round(y1 * down)).shift(target.x0, target.y0)
