"""Reads typed text back from the pixels. A reading contradicts the text only in ways that OCR does not err."""

from __future__ import annotations

import re

import cv2
import numpy as np

from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.core.sameness import same_value
from gui_harness.engine.run_context import RunContext

_CONFUSED = str.maketrans("I1|O0", "llloo")
_INK = 60
_BORDER = _CARET = 2
# In rows: the height of an accent, and its distance from its letter.
_ACCENT, _ACCENT_GAP = 4, 2
_LEAST_CONFIDENCE, _CERTAIN = 0.85, 0.98


def in_area(run: RunContext, area: Box, text: str) -> bool:
    seen = " ".join(each.name for each in run.text.read(run.desktop.capture(), area.grow(4)))
    return f" {_blurred(text)} " in f" {_blurred(seen)} "


def in_field(run: RunContext, field: Box, text: str) -> str | None:
    """The text itself if the field shows it, what it surely shows in its place, or None when that cannot be said."""
    inside = run.desktop.capture().crop(field.grow(-_BORDER))
    if (line := _line_in(inside)) is None:
        return None
    # A text that fills its field may have scrolled.
    whole = line.shape[1] < inside.shape[1] - inside.shape[0]
    if dots := _dots_in(line):
        return text if dots == len(text) else "•" * dots if whole and text.isascii() else None
    if run.secrets.names_in(text):
        return None
    readings = []
    for scale in (1, 2):
        frame = Frame(cv2.resize(line, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
        (reading,) = run.text.read_lines(frame, [frame.box.grow(-scale * (4 - scale))])
        if same_value(text, reading.name) or _blurred(text) == _blurred(reading.name):
            return text
        readings.append(reading)
    seen, confidence = readings[0].name, min(each.confidence for each in readings)
    if not (whole and text.isascii() and _letters(seen) == _letters(readings[1].name)):
        return None
    is_plain = seen == readings[1].name and confidence >= _CERTAIN and _numbers(seen) != _numbers(text)
    return seen if is_plain or (confidence >= _LEAST_CONFIDENCE and _is_mistyped(text, seen)) else None


def line_in(run: RunContext, field: Box) -> str:
    """What a field seems to show."""
    if (line := _line_in(run.desktop.capture().crop(field.grow(-_BORDER)))) is None:
        return ""
    frame = Frame(line)
    return run.text.read_lines(frame, [frame.box.grow(-3)])[0].name


def _numbers(text: str) -> list[str]:
    """In a word, a digit may be a misread letter."""
    return [word for word in text.split() if re.fullmatch(r"[\d.,:/+-]*\d[\d.,:/+-]*", word)]


def _dots_in(line: Pixels) -> int:
    """How many characters a password field shows, which are all one round, solid mark."""
    ink = cv2.absdiff(line, np.full_like(line, line[0, 0])).max(axis=2) > _INK
    count, _, stats, middles = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    sizes, (across, down) = stats[1:, 2:4], middles[1:].round().astype(int).T
    alike = count > 2 and sizes.min() >= 3 and np.ptp(sizes) <= 1 + sizes.min() // 6
    return count - 1 if alike and ink[down, across].all() and (stats[1:, 4] > 0.6 * sizes.prod(axis=1)).all() else 0


def _blurred(text: str) -> str:
    return " ".join(text.translate(_CONFUSED).casefold().split())


def _letters(text: str) -> str:
    """OCR loses spaces, marks and one of two like letters."""
    return re.sub(r"([a-z])\1+", r"\1", re.sub(r"[\W_]", "", text.casefold()).replace("rn", "m"))


def _is_mistyped(text: str, seen: str) -> bool:
    """OCR takes one character for another. A program drops, adds or reorders them."""
    from rapidfuzz import fuzz

    wanted, shown = _letters(text), _letters(seen)
    reordered = wanted != shown and sorted(wanted) == sorted(shown)
    thin = re.sub("[li1]", "", wanted) == re.sub("[li1]", "", shown) and not text[-1:].isdigit()
    # It also skips a letter inside a word, as in "Edger" for "Edsger".
    skipped = any(wanted[at].isalpha() and wanted[:at] + wanted[at + 1 :] == shown for at in range(1, len(wanted) - 1))
    differs = reordered or (len(wanted) != len(shown) and not (thin or skipped))
    return differs and len(shown) > 1 and fuzz.partial_ratio(wanted, shown) >= 60


def _line_in(inside: Pixels) -> Pixels | None:
    """The field's text alone, without its border, its buttons and the caret."""
    if min(inside.shape[:2]) < 6:
        return None
    paper = np.median(inside, axis=(0, 1)).astype(np.uint8)
    ink = cv2.absdiff(inside, np.full_like(inside, paper)).max(axis=2) > _INK
    rules = ink.mean(axis=1) > 0.9
    ink[rules] = False
    # A label may float over the text.
    rows = np.flatnonzero(ink[:, : -len(inside)].sum(axis=1) > _CARET)
    bands = [band for band in np.split(rows, np.flatnonzero(np.diff(rows) > _ACCENT_GAP) + 1) if len(band) > _ACCENT]
    if len(bands) == 2:
        rules[: bands[0][-1] + 2] = True
        ink[rules] = False
    heights = ink.sum(axis=0)
    columns = np.flatnonzero(heights)
    if len(columns) < 3:
        return None
    run = max(np.split(columns, np.flatnonzero(np.diff(columns) > 1.5 * len(inside)) + 1), key=len)
    # A caret or a border is a bar at one end, taller than any letter.
    tallest = max(1.15 * heights[run[2:-2]].max(initial=0), ink[:, run[2:-2]].any(axis=1).sum())
    bars = run[heights[run] > tallest] if len(run) > 6 else run[:0]
    ink[:, bars] = False
    run = np.setdiff1d(run, bars)
    rows = np.flatnonzero(ink[:, run].any(axis=1))
    clean = inside.copy()
    clean[rules], clean[:, bars] = paper, paper
    line = clean[max(0, rows[0] - 1) : rows[-1] + 2, max(0, run[0] - 1) : run[-1] + 2]
    padded: Pixels = cv2.copyMakeBorder(line, 5, 5, 8, 8, cv2.BORDER_CONSTANT, value=paper.tolist())
    return padded
