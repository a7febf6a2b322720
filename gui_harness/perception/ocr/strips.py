"""Turns the pixels of a run into clean strips of ink, each one line high and free of theme, caret and icon."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.perception.ocr.cache import fingerprint
from gui_harness.perception.ocr.cleaning import (
    FAINTEST_TEXT,
    baseline,
    commonest,
    erase_bars,
    erase_underline,
    ink_and_paper,
    marked,
    spans,
)
from gui_harness.perception.ocr.grey import bounds, cut, to_grey
from gui_harness.perception.ocr.mnemonics import erase_mnemonics

# On the scale of a strip, where the strongest ink is 255.
INKED = 80


@dataclass(frozen=True, eq=False)
class Strip:
    """The ink of one line, cut tight: 0 is the background and 255 the strongest ink, whatever the colours were."""

    ink: Pixels

    @cached_property
    def key(self) -> bytes:
        return fingerprint(self.ink)

    @cached_property
    def columns(self) -> list[tuple[int, int]]:
        """The stretches of columns that hold ink."""
        return spans(self.ink.max(axis=0) > INKED)


def surroundings(grey: Pixels, box: Box) -> Pixels:
    """A box with one more pixel on each side, repeated where the picture ends."""
    wider = box.grow(1)
    seen = wider.clip(bounds(grey))
    if seen == wider:
        return cut(grey, wider)
    sides = seen.y0 - wider.y0, wider.y1 - seen.y1, seen.x0 - wider.x0, wider.x1 - seen.x1
    patch = cut(grey, seen)
    return cv2.copyMakeBorder(patch, *sides, cv2.BORDER_CONSTANT, value=commonest(patch))


def find_strips(patch: Pixels) -> list[tuple[Box, Strip]]:
    """The strips in the `surroundings` of a run, boxed from the run's corner."""
    ink, paper = ink_and_paper(patch)
    if (abs(patch[[0, -1], 1:-1] - paper) > max(FAINTEST_TEXT, int(ink.max()) // 4)).mean() > 0.55:
        # Text has an even background, and a photograph has none.
        return []
    edges = [0, *_borders(ink, paper), ink.shape[1]]
    boxes = [box for x0, x1 in pairwise(edges) for box in _divide(ink, Box(x0, 0, x1, len(ink)))]
    return [(box, Strip(stretch(cut(ink, box)))) for box in boxes if not _is_blot(cut(ink, box))]


def line_strip(frame: Frame, line: Box) -> tuple[Box, Strip] | None:
    """All the ink in a box that is known to hold one line, and where it lies."""
    if not line.area:
        return None
    around = line.grow(1).clip(frame.box)
    ink, _ = ink_and_paper(surroundings(to_grey(frame.crop(around)), line.shift(-around.x0, -around.y0)))
    box = _tight(ink, bounds(ink))
    for erase in (erase_bars, erase_underline):
        if box and erase(cut(ink, box)):
            box = _tight(ink, box)
    return (box.shift(line.x0, line.y0), Strip(stretch(cut(ink, box)))) if box else None


def stretch(ink: Pixels) -> Pixels:
    """Each word is brought to full strength by itself, so that a dim comment reads as well as the code before it."""
    peaks = ink.max(axis=0, keepdims=True)
    nearby = cv2.dilate(peaks, np.ones((1, ink.shape[0] // 2 * 2 + 1), np.uint8))
    gain = np.float32(255) / np.maximum(nearby, max(1, int(peaks.max()) // 2))
    return np.asarray((ink * gain + 0.5).astype(np.uint8))


def _tight(ink: Pixels, box: Box) -> Box | None:
    part = cut(ink, box)
    if not part.size or part.max() < FAINTEST_TEXT:
        return None
    return Box.of_size(*cv2.boundingRect(marked(part).view(np.uint8))).shift(box.x0, box.y0)


def _divide(ink: Pixels, within: Box, depth: int = 0) -> Iterator[Box]:
    box = _tight(ink, within)
    if box is None or _is_menu_icon(cut(ink, box)):
        return
    parts = _parts(cut(ink, box)) if depth < 12 else []
    if not parts:
        yield box
    for part in parts:
        yield from _divide(ink, part.shift(box.x0, box.y0), depth + 1)


def _is_menu_icon(ink: Pixels) -> bool:
    """Three bars of one length. Without the last, which looks like an underline, they would be an equals sign."""
    height, width = ink.shape
    if not 7 <= height <= width <= 2 * height:
        return False
    inked = marked(ink)
    rows = inked.any(axis=1)
    return len(spans(rows)) == 3 and bool(inked[rows].mean() > 0.9)


def _is_blot(ink: Pixels) -> bool:
    """A filled shape, too large for a dot or a dash. Even bold letters leave more of their box bare."""
    return min(ink.shape) >= 8 and bool((ink > ink.max() // 3).mean() > 0.82)


def _borders(ink: Pixels, paper: Pixels) -> list[int]:
    """The columns where the run crosses from one cell or button to the next."""
    turns = (abs(np.diff(paper)) > FAINTEST_TEXT // 2).nonzero()[0].tolist()
    if not turns:
        return []
    # A clean line that is paler than the text is an edge, and not a caret.
    borders = [
        end
        for x, end in pairwise(turns)
        if end - x <= 2 and 20 <= abs(paper[end] - paper[x]) < ink.max() // 2 and ink[:, x + 1 : end + 1].max() < 4
    ]
    for (_, x0), (x1, _) in pairwise(spans(marked(ink).any(axis=0))):
        inside = sum(x0 < x < x1 - 2 for x in turns)
        if inside and x1 - x0 >= (0.4 if inside > 1 else 0.9) * len(ink):
            borders.append((x0 + x1) // 2)
    return sorted(borders)


def _parts(ink: Pixels) -> list[Box]:
    """Where to cut ink that is more than one line of text. Nothing when it is one."""
    height, width = ink.shape
    if height < 8:
        return []
    if erase_bars(ink):
        return [bounds(ink)]
    inked = marked(ink)
    if row := _between_lines(inked):
        return [Box(0, 0, width, row), Box(0, row, width, height)]
    if erase_underline(ink) or erase_mnemonics(ink):
        return [bounds(ink)]
    if column := _between_kinds(inked) or _after_picture(ink, inked) or _beside_lines(inked):
        return [Box(0, 0, column, height), Box(column, 0, width, height)]
    return []


def _between_kinds(inked: Pixels) -> int | None:
    """The column that parts text from an icon, or from text on another baseline."""
    height, width = inked.shape
    columns = spans(inked.any(axis=0))
    starts = [0] + [right[0] for left, right in pairwise(columns) if right[0] - left[1] >= max(3, height // 5)]
    if len(starts) < 2:
        return None
    counts = np.add.reduceat(inked, starts, axis=1, dtype=np.int32)
    tops, ends = (counts > 0).argmax(axis=0).tolist(), (height - (counts[::-1] > 0).argmax(axis=0)).tolist()
    words = list(map(Box, starts, tops, [*starts[1:], width], ends))
    weighty = (counts.sum(axis=0) > 3 * height).tolist()
    for index, word in enumerate(words):
        last = words[index - 1]
        offset = min(last.y1, word.y1) - max(last.y0, word.y0) < 0.3 * height
        if index and offset and min(last.height, word.height) >= 7 and weighty[index - 1] and weighty[index]:
            return word.x0
        if word.height < max(10, 0.7 * height) or word.width > min(3.2 * height, width - height):
            continue
        for side, column in (
            (counts[:, index + 1 : index + 4], word.x1),
            (counts[:, max(0, index - 3) : index], word.x0),
        ):
            if side.sum() >= 2 * height and _is_icon(cut(inked, word), word, side.sum(axis=1)):
                return column
    return None


def _after_picture(ink: Pixels, inked: Pixels) -> int | None:
    """The column after a shaded picture that stands as near to its label as a letter would."""
    height = len(ink)
    columns = spans(inked.any(axis=0))
    end = columns[0][1]
    if height < 14 or len(columns) < 2 or not 0.8 * height <= end <= 1.5 * height:
        return None
    rows = inked[:, end : end + 2 * height].sum(axis=1)
    if rows[0] or not rows.any() or baseline(rows) > height - 3:
        return None
    # A Q or an @ passes its neighbours too, but has half tones only at the rims of its strokes.
    half_tones = (ink[:, :end] > FAINTEST_TEXT) & (ink[:, :end] < 0.65 * ink.max())
    return end if cv2.erode(half_tones.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=0).any() else None


def _beside_lines(inked: Pixels) -> int | None:
    """The column that parts several lines from something as tall as all of them."""
    height = len(inked)
    if height < 20:
        return None
    blanks = [(right[0] - left[1], right[0]) for left, right in pairwise(spans(inked.any(axis=0)))]
    for width, column in sorted(blanks, reverse=True)[:3]:
        if width >= 0.2 * height and (_between_lines(inked[:, :column]) or _between_lines(inked[:, column:])):
            return column
    return None


def _is_icon(inked: Pixels, box: Box, beside: Pixels) -> bool:
    """Whether it is one wide shape that passes the text beside it, which is given by its ink in each row."""
    size, widths = box.height, [end - start for start, end in spans(inked.any(axis=0))]
    over, under = int(beside.nonzero()[0][0]) - box.y0, box.y1 - baseline(beside)
    if max(widths) < 0.65 * size or sum(widths) > 2.2 * size or over < 0 or under < max(2, 0.1 * size):
        return False
    if max(widths) >= 0.8 * size and (size >= 1.3 * np.count_nonzero(beside) or inked.mean() > 0.55):
        return True
    # A word such as "by" is as tall as an icon, but its head and its foot are narrow.
    band = max(2, size // 5)
    head, foot = inked[:band].any(axis=0).sum(), inked[-band:].any(axis=0).sum()
    return bool(over and max(head, foot) >= 0.45 * size and head + foot >= 0.7 * size)


def _between_lines(inked: Pixels) -> int | None:
    height, width = inked.shape
    if height < 16 or width < 1.2 * height:
        return None
    rows = inked.sum(axis=1)
    for share in (0.12, 0.03):
        bodies = [
            (top, end) for top, end in spans(rows > share * rows.max()) if end - top >= max(5, min(8, height // 4))
        ]
        bodies = [(top, end) for top, end in bodies if end - top >= 0.4 * max(b - a for a, b in bodies)]
        for (_, top), (end, _) in pairwise(bodies):
            if rows[top:end].min() <= 0.06 * rows.max():
                return top + int(rows[top:end].argmin())
    return None
