"""Reads a screen with an engine that offers only `read`, and shows it no more than what is new."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gui_harness.core.element import Element, Word
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.text import OcrEngine, TextLine
from gui_harness.perception.changes import changed_boxes
from gui_harness.perception.ocr.cache import Cache, fingerprint
from gui_harness.perception.ocr.labels import join_two_lines
from gui_harness.perception.ocr.layout import Layout, Placed
from gui_harness.perception.ocr.spacing import Glyph
from gui_harness.perception.ocr.strips import Strip, line_strip
from gui_harness.perception.ocr.words import join_words, shift_line, spell

_CHARACTERS_KEPT = 60_000
# Each call may start a process, so changes that are scattered are read in one.
_MOST_CALLS = 4
_MARGIN = 12


class EngineScanner:
    def __init__(self, engine: OcrEngine) -> None:
        self._engine = engine
        self._layout = Layout()
        self._by_strip: Cache[list[TextLine]] = Cache(_CHARACTERS_KEPT)
        self._by_picture: Cache[list[TextLine]] = Cache(_CHARACTERS_KEPT)
        self._last: tuple[Frame, list[TextLine]] | None = None

    def scan(
        self, frame: Frame, region: Box | None = None, known: Sequence[Element] = (), wanted: Sequence[str] = ()
    ) -> list[TextLine]:
        if region and region != frame.box:
            frame = Frame(frame.crop(region), region[:2])
        strips = self._layout.strips(frame)
        if self._last and self._last[0].box == frame.box:
            lines = self._fix(frame, strips, *self._last)
        else:
            lines = self._read(frame, frame.box, strips)
        self._last = frame, lines
        return join_two_lines(sorted(lines, key=lambda line: line.box), [box for box, _ in strips])

    def scan_lines(self, frame: Frame, boxes: Sequence[Box]) -> list[TextLine | None]:
        found: list[TextLine | None] = []
        for box in boxes:
            lines = sorted(self._read(frame, box, []), key=lambda line: line.box) if line_strip(frame, box) else []
            words = [word for line in lines for word in line.words]
            found.append(join_words(words, min(line.confidence for line in lines)) if words else None)
        return found

    def _fix(self, frame: Frame, strips: list[Placed], before: Frame, lines: list[TextLine]) -> list[TextLine]:
        changed = [box.grow(2) for box in changed_boxes(before, frame)]
        stale = [line.box for line in lines if any(map(line.box.overlaps, changed))]
        touched = [item for item in strips if any(map(item.box.overlaps, changed + stale))]
        gone = stale + [box for box, _ in touched]
        lines = [line for line in lines if not any(map(line.box.overlaps, gone))]
        # A change in which no ink was found is shown to the engine too: it may see what we do not.
        unread = [box for box in changed if not any(box.overlaps(item.box) for item in touched)]
        unread = [box for box in unread if np.ptp(frame.crop(box), axis=(0, 1)).any()]
        for box, strip in touched:
            if (seen := self._by_strip.get(strip.key)) is None:
                unread.append(box)
            else:
                lines += [shift_line(line, box.x0, box.y0) for line in seen]
        for window in _windows(unread, [line.box for line in lines] + [box for box, _ in strips], frame.box):
            lines = [line for line in lines if not window.encloses(line.box)]
            fresh = self._read(frame, window, strips)
            lines += [line for line in fresh if not any(line.box.share_in(kept.box) > 0.5 for kept in lines)]
        return lines

    def _read(self, frame: Frame, window: Box, strips: Sequence[Placed]) -> list[TextLine]:
        picture = Frame(np.ascontiguousarray(frame.crop(window)))
        key = fingerprint(picture.pixels)
        labels = self._by_picture.get(key)
        if labels is None:
            answer = _vetted(self._engine.read(picture.pixels.copy()), picture.box)
            labels = [label for line in answer for label in _labels(picture, line)]
            self._by_picture.put(key, labels, _weight(labels))
        labels = [shift_line(label, window.x0, window.y0) for label in labels]
        for box, strip in strips:
            if window.encloses(box):
                own = [label for label in labels if label.box.overlaps(box)]
                if all(box.grow(4).encloses(label.box) and box.contains(label.box.center) for label in own):
                    self._by_strip.put(strip.key, [shift_line(label, -box.x0, -box.y0) for label in own], _weight(own))
        return labels


def _weight(lines: Sequence[TextLine]) -> int:
    return 3 + sum(len(line.text) for line in lines)


def _windows(unread: Sequence[Box], ink: Sequence[Box], screen: Box) -> list[Box]:
    """Few boxes that cover what is unread, widened so that they cut through no line near it."""
    windows: list[Box] = []
    for box in unread:
        box = box.grow(_MARGIN)
        meeting = [other for other in windows if other.overlaps(box)]
        windows = [other for other in windows if other not in meeting] + [Box.around([box, *meeting])]
    if len(windows) > _MOST_CALLS:
        windows = [Box.around(windows)]
    return [Box.around([box, *(line.grow(3) for line in ink if line.overlaps(box))]).clip(screen) for box in windows]


def _vetted(answer: object, picture: Box) -> list[TextLine]:
    """Raises `ValueError` for an answer that breaks the engine's contract."""
    if not isinstance(answer, list | tuple):
        raise ValueError(f"it returned {type(answer).__name__}, not a list of TextLine")
    lines = []
    for line in answer:
        if not isinstance(line, TextLine) or not isinstance(line.text, str) or not math.isfinite(line.confidence):
            raise ValueError(f"it returned {line!r:.80}, not a TextLine with text and a confidence")
        if line.text.strip():
            box = _whole_box(line.box).clip(picture)
            if not box.area:
                raise ValueError(f"it placed {line.text!r:.40} at {tuple(line.box)}, outside the picture")
            words = tuple(Word(word.text.strip(), _whole_box(word.box)) for word in line.words if word.text.strip())
            lines.append(TextLine(line.text, box, min(1.0, max(0.0, float(line.confidence))), words))
    return lines


def _whole_box(box: Sequence[float]) -> Box:
    return Box(*(round(edge) for edge in box))


def _labels(picture: Frame, line: TextLine) -> list[TextLine]:
    """Lay the engine's text over the ink, which parts the neighbours that it joined and boxes each character."""
    texts = [word.text for word in line.words] or line.text.split()
    box, strip = line_strip(picture, line.box) or (line.box, None)
    if strip is None or box.width < len("".join(texts)):
        box, strip = line.box, Strip(np.full((line.box.height, line.box.width), 255, np.uint8))
    extents = [(word.box.x0 - box.x0, word.box.x1 - box.x0) for word in line.words] or _word_extents(strip, texts)
    glyphs = [
        Glyph(character, x0 + (index + 0.5) * (x1 - x0) / len(text), line.confidence, float(index == 0))
        for text, (x0, x1) in zip(texts, extents, strict=True)
        for index, character in enumerate(text)
    ]
    return [shift_line(label, box.x0, box.y0) for label in spell(strip, glyphs, spaced=True)]


def _word_extents(strip: Strip, texts: Sequence[str]) -> list[tuple[int, int]]:
    """Words part at the widest blanks. Without enough of those, they share the width by their lengths."""
    width = strip.ink.shape[1]
    blanks = sorted(((left[1], right[0]) for left, right in pairwise(strip.columns)), key=lambda gap: gap[0] - gap[1])
    if len(blanks) >= len(texts) - 1:
        edges = [0, *(x for blank in sorted(blanks[: len(texts) - 1]) for x in blank), width]
        return list(zip(edges[::2], edges[1::2], strict=True))
    ends = np.cumsum([0, *map(len, texts)])
    return list(pairwise((ends * width // ends[-1]).tolist()))
