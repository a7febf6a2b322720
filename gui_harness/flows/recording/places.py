"""Writes a drag on a slider or a canvas by its places in something that has a name, so that its window may move."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from gui_harness.core.element import Element, is_canvas
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene
from gui_harness.flows.recording.arranging import window_words
from gui_harness.grounding.element.naming import name_element

_SURFACES = ("slider", "scrollbar", "image")
_MOST_POINTS = 14
# A hand's wobble, in pixels.
_WOBBLE = 4.0


def is_about_places(source: Element | None, end: Point, lands_on_words: bool) -> bool:
    """Whether it matters where the drag began and ended, and not what was dropped on what."""
    if source is None or source.role in ("slider", "scrollbar"):
        return True
    if source.role == "image" and source.box.contains(end):
        return True
    return not (source.live or source.name or source.value or lands_on_words)


def drag_step(path: Sequence[Point], scene: Scene) -> str | None:
    window = scene.window_at(path[0])
    surfaces = [each for each in scene.at(path[0]) if each.role in _SURFACES and each.live]
    named = [(each.box, name_element(each, scene, window=each.window)) for each in surfaces]
    anchors = [*named, *([(window.box, window_words(window, scene.windows))] if window else [])]
    box, words = next(((box, words) for box, words in anchors if words), (None, None))
    if box is None:
        return None
    if surfaces and surfaces[0].role != "image":
        # A slider follows the pointer wherever that strays to.
        path = [path[0], Point(min(max(path[-1].x, box.x0), box.x1 - 1), min(max(path[-1].y, box.y0), box.y1 - 1))]
    if not all(map(box.contains, path)):
        return f"drag {_shares(path[0], box)} of {words} by {path[-1].x - path[0].x}, {path[-1].y - path[0].y}"
    first, *way, last = (f"{_shares(point, box)} of {words}" for point in _corners(path))
    return f"drag {first}{' through ' if way else ''}{' and '.join(way)} to {last}"


def on_a_canvas(point: Point, scene: Scene) -> str | None:
    canvas = next(filter(is_canvas, scene.at(point)), None)
    words = canvas and name_element(canvas, scene, window=canvas.window)
    return f"at {_shares(point, canvas.box)} of {words}" if canvas and words else None


def _corners(path: Sequence[Point]) -> list[Point]:
    wobble = _WOBBLE
    while True:
        kept = [Point(int(x), int(y)) for [[x, y]] in cv2.approxPolyDP(np.array(path, np.int32), wobble, False)]
        if len(kept) <= _MOST_POINTS:
            return [path[0], *kept[1:-1], path[-1]]
        wobble *= 1.5


def _shares(point: Point, box: Box) -> str:
    """Of the pixel's middle, and fine enough to come back to that pixel."""
    across, down = (point.x + 0.5 - box.x0) / box.width, (point.y + 0.5 - box.y0) / box.height
    places = 1 if max(box.width, box.height) < 1000 else 2
    return f"{round(100 * across, places):g}%, {round(100 * down, places):g}%"
