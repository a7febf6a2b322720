"""Takes the background, underlines and carets out of a line's pixels, and leaves its ink."""

from __future__ import annotations

import cv2
import numpy as np

from gui_harness.core.frame import Pixels

FAINTEST_TEXT = 18
# Tones that differ by less are one colour, under a gradient or JPEG noise.
_SAME_TONE = 12


def spans(flags: Pixels | np.bool) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values."""
    padded = np.zeros(flags.size + 2, bool)
    padded[1:-1] = flags
    turns = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(turns[::2], turns[1::2], strict=True))


def marked(ink: Pixels) -> Pixels:
    return np.asarray(ink > max(_SAME_TONE, int(ink.max()) // 5))


def baseline(rows: Pixels) -> int:
    """The row below the bodies of the letters, from the count of inked pixels in each row."""
    return int((rows >= 0.35 * rows.max()).nonzero()[0][-1]) + 1


def commonest(patch: Pixels) -> int:
    """The tone of the background, which is most of the rim even where the ink is bold."""
    rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    counts = np.bincount(patch.ravel(), minlength=256) + 4 * np.bincount(rim, minlength=256)
    return int((np.convolve(counts, np.ones(7), "same") + counts).argmax())


def ink_and_paper(patch: Pixels) -> tuple[Pixels, Pixels]:
    """Inside a rim of one pixel: how far each pixel is from its background, and the background of each column."""
    tones = patch.astype(np.int16)
    inner, above = tones[1:-1, 1:-1], tones[0, 1:-1]
    main = commonest(patch)
    paper = np.full(inner.shape[1], main, np.int16)
    if patch[0].min() == patch[0].max() == patch[-1].min() == patch[-1].max() == main:
        return _one_sided(inner - paper, inner, paper), paper
    np.copyto(paper, above, where=(abs(above - tones[-1, 1:-1]) < _SAME_TONE) & (abs(above - paper) >= _SAME_TONE))
    _find_selections(tones, paper, main)
    # A title bar or a button may shade from top to bottom.
    left, right = tones[1:-1, 0] - main, tones[1:-1, -1] - main
    shade = np.where((abs(left - right) < 4) & (abs(left) < 2 * _SAME_TONE), left, 0)
    return _one_sided(inner - paper - shade[:, None], inner, paper), paper


def _find_selections(tones: Pixels, paper: Pixels, main: int) -> None:
    """Where letters reach the edge of a selection, only a part of the rim shows its colour."""
    height = len(tones) - 2
    for rim in (tones[0, 1:-1], tones[-1, 1:-1]):
        other = abs(rim - main) >= 2 * _SAME_TONE
        if np.count_nonzero(other) < height:
            continue
        for x0, x1 in spans(other):
            if x1 - x0 >= height:
                tone = int(np.median(rim[x0:x1]))
                if (abs(tones[1:-1, x0 + 1 : x1 + 1] - tone) < _SAME_TONE).mean() > 0.45:
                    paper[x0:x1] = tone


def _one_sided(signed: Pixels, tones: Pixels, paper: Pixels) -> Pixels:
    """The ink without its shadow or ringing, which lie beside it on the other side of the background."""
    ink: Pixels = np.minimum(abs(signed), 255).astype(np.uint8)
    if len(ink) >= 10 and _clear_plates(tones, ink, paper):
        return ink
    lighter, darker = int(signed.max()), -int(signed.min())
    if min(lighter, darker) > _SAME_TONE:
        if (signed.astype(np.float32) ** 3).sum() < 0:
            signed = -signed
        strong = (signed.max(axis=0, keepdims=True) > signed.max() // 3).view(np.uint8)
        ink[(signed < 0) & cv2.dilate(strong, np.ones((1, 5), np.uint8)).view(bool)] = 0
    return ink


def _clear_plates(tones: Pixels, ink: Pixels, paper: Pixels) -> bool:
    """Selected words and a terminal's block cursor lie on a plate of another colour, as high as the line."""
    height = len(tones)
    ends = (ink[1] >= 2 * _SAME_TONE) & (ink[-2] >= 2 * _SAME_TONE) & (np.maximum(ink[0], ink[-1]) >= _SAME_TONE)
    if np.count_nonzero(ends) < 0.4 * height:
        return False
    found = False
    for x0, x1 in spans(ends):
        if x1 - x0 < 0.4 * height:
            continue
        tone = int(np.median(tones[1, x0:x1]))
        own = abs(tones[:, x0:x1] - tone).astype(np.uint8)
        plain = own[1:-1] < 2 * _SAME_TONE
        sides = min(plain[:, :2].mean(axis=0).max(), plain[:, -2:].mean(axis=0).max())
        cursor = x1 - x0 < 0.75 * height and sides > 0.8 and plain[:2].all()
        if plain.mean() > 0.5 and (cursor or (x1 - x0 >= 1.2 * height and plain.mean() < 0.92)):
            ink[:, x0:x1], paper[x0:x1], found = own, tone, True
            # Its own rim may be half a pixel of each colour.
            ink[[0, -1], x0:x1] = 0
            for x in {max(0, x0 - 1), x0, x1 - 1, min(x1, ink.shape[1] - 1)}:
                ink[1:-1, x] -= ink[1:-1, x].min()
                ink[[0, -1], x] = 0
    return found


def erase_bars(ink: Pixels) -> bool:
    """Rub out a caret or a divider: a thin upright that passes both the top of the text and its baseline."""
    height = len(ink)
    solid = ink[1:-1].min(axis=0) > max(_SAME_TONE, int(ink.max()) // 6) if height >= 10 else np.zeros(0, bool)
    if not solid.any():
        return False
    bars = [(x0, x1) for x0, x1 in spans(solid) if x1 - x0 <= max(2, height // 8)]
    rest = marked(ink)
    for x0, x1 in bars:
        rest[:, x0:x1] = False
    rows = rest.sum(axis=1)
    tall = [(x0, x1) for x0, x1 in bars if min(ink[0, x0:x1].max(), ink[-1, x0:x1].max()) > _SAME_TONE]
    tall = [bar for bar in tall if not _is_hooked(ink, *bar)]
    if not tall or not rows.any():
        return False
    top, base = int(rows.nonzero()[0][0]), baseline(rows)
    # The stem of a 4 passes its bar, but it rises only a little above the rest.
    least = 1 if ink.shape[1] > 1.5 * height else 3
    if top < least or height - base < max(2, 0.12 * height) or base - top < 0.35 * height:
        return False
    for x0, x1 in tall:
        ink[:, x0:x1] = 0
    return True


def _is_hooked(ink: Pixels, x0: int, x1: int) -> bool:
    """The stem of a J may hang below the line as a caret does, but it thins at its foot, where it turns left."""
    left = ink[:, max(0, x0 - 2) : x0] > _SAME_TONE
    thins = ink[-1, x0:x1].sum() < 0.7 * ink[len(ink) // 2, x0:x1].sum()
    return bool(thins and left[-1].any() and not left[: len(ink) * 2 // 3].any())


def erase_underline(ink: Pixels) -> bool:
    """Rub out a line that lies just below letters. An underscore has no letter above it, and stays."""
    height, width = ink.shape
    if height < 8 or width < height:
        return False
    inked, low = marked(ink), height * 2 // 3
    kernel = np.ones((1, max(4, round(0.4 * height)) | 1), np.uint8)
    # The feet of bold letters run together too, but only a line keeps one tone.
    weakest, strongest = cv2.erode(ink[low:], kernel, borderValue=0), cv2.dilate(ink[low:], kernel)
    even = (weakest > max(_SAME_TONE, int(ink.max()) // 5)) & (strongest - weakest <= strongest // 8)
    flat = cv2.dilate(even.view(np.uint8), kernel).view(bool)
    for top, end in reversed(spans(flat.any(axis=1))):
        line = np.asarray(flat[top:end].any(axis=0))
        top, end = top + low, end + low
        if end - top <= max(2, height // 6) and _is_underline(inked, line, top, end):
            hanging = cv2.dilate(inked[top - 1 : top].view(np.uint8), np.ones((1, 3), np.uint8))[0].view(bool)
            crossing = inked[top - 1] & inked[end] if end < height else np.zeros(width, bool)
            for x0, x1 in spans(inked[top] & ~line):
                line[x0:x1] = not hanging[x0:x1].any()
            ink[top:end, line & ~crossing] = 0
            return True
    return False


def _is_underline(inked: Pixels, line: Pixels, top: int, end: int) -> bool:
    height, width = inked.shape
    if inked[: top - 1, line].any(axis=0).mean() < 0.5 or not inked[top - max(3, height // 3) : top, line].any():
        return False
    touching, beside = inked[top - 1, line].mean(), inked[top, ~line].sum() / width
    if max(x1 - x0 for x0, x1 in spans(line)) >= 1.5 * height:
        return bool(touching < 0.7 and end >= height - max(3, height // 4))
    on_baseline = touching < 0.5 and not beside and baseline(inked[:top].sum(axis=1)) == top and width > 1.6 * height
    return bool(on_baseline or (touching == 0 and beside < 0.12))
