"""Reads a slider from its pixels: where its thumb is, and the number that is shown on it or over it."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from gui_harness.core.element import Element
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.engine.run_context import RunContext

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?%?")
# In pixels: how far over the thumb its number may be, how far off its middle, and the lowest digit.
_ABOVE, _ASIDE, _LOWEST = 56, 12, 7
_EDGE_CONTRAST = 8
_TOOLTIP_SECONDS = 1.0


def read(run: RunContext, slider: Element) -> Element | None:
    """The slider as its thumb. Many show their number only while the pointer is on that."""
    thumb = _thumb(run.desktop.capture(), slider.box)
    # A tooltip that a drag has closed opens again only for a pointer that comes anew.
    for point in (Point(thumb.center.x, max(0, thumb.y0 - 4)), thumb.center):
        run.desktop.hover(point)
    run.screen.rest(0.15)
    for _ in run.screen.tries(_TOOLTIP_SECONDS):
        if (number := _number_at(run, thumb, slider.box)) is not None:
            return replace(slider, box=thumb, value=number)
    return None


def _thumb(frame: Frame, track: Box) -> Box:
    """A track is the same from one column to the next, and a thumb is not."""
    inside, side = track.grow(-2, 0).clip(frame.box), track.height
    steps = np.abs(np.diff(frame.crop(inside).astype(np.int16), axis=1)).max(axis=2)
    changing = (steps > _EDGE_CONTRAST).sum(axis=0)
    window = np.ones(min(2 * side, len(changing)))
    start = int(np.convolve(changing, window, "valid").argmax())
    columns = np.flatnonzero(changing[start : start + len(window)] > changing.max() / 4)
    middle = inside.x0 + start + (int(columns[0] + columns[-1]) // 2 + 1 if len(columns) else side)
    return Box.of_size(middle - side // 2, track.y0, side, side)


def _number_at(run: RunContext, thumb: Box, track: Box) -> str | None:
    """One that has others beside it is a mark on a scale."""
    area = Box(track.x0 - _ABOVE, track.y0 - _ABOVE, track.x1 + _ABOVE, track.y1)
    lines = run.text.read(run.desktop.capture(), area)
    words = (word for line in lines for word in line.words if _NUMBER.fullmatch(word.text))
    # OCR takes a round thumb for a 0, and a piece of its side for a 1.
    numbers = [each for each in words if each.box.y1 <= track.y0 + 2 or _LOWEST <= each.box.height < 0.7 * track.height]
    over = (each for each in numbers if abs(each.box.center.x - thumb.center.x) <= _ASIDE + each.box.width // 2)
    own = max(over, key=lambda each: each.box.y1, default=None)
    is_alone = own and sum(abs(each.box.center.y - own.box.center.y) < own.box.height for each in numbers) == 1
    return own.text if own and is_alone else None
