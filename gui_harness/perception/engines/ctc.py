"""A recogniser's answer: odds for each step of columns, where the first class is a blank and the last a space."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gui_harness.core.frame import Pixels
from gui_harness.perception.ocr.spacing import Glyph


def decode(odds: Pixels, alphabet: Sequence[str]) -> list[Glyph]:
    """Greedy CTC: steps in a row with one answer are one character. Places are in steps."""
    glyphs: list[Glyph] = []
    space, previous, bests = 0.0, 0, odds.argmax(axis=1)
    confidences, spaces = odds[np.arange(len(odds)), bests].tolist(), odds[:, -1].tolist()
    for step, best in enumerate(bests.tolist()):
        space, confidence = max(space, spaces[step]), confidences[step]
        if alphabet[best].strip():
            if best == previous:
                last = glyphs[-1]
                glyphs[-1] = last._replace(x=last.x + 0.5, confidence=max(confidence, last.confidence))
            else:
                glyphs.append(Glyph(alphabet[best], step + 0.3, confidence, space))
            space = 0.0
        previous = best
    return glyphs


def likelihood(odds: Pixels, classes: Sequence[int]) -> float:
    """Of all the ways to read just these characters, by CTC's forward pass. A space counts as a blank."""
    states = np.zeros(2 * len(classes) + 1, int)
    states[1::2] = classes
    emitted = odds[:, states].astype(float)
    emitted[:, ::2] += odds[:, -1:]
    may_skip = states != np.r_[0, 0, states[:-2]]
    reached = np.zeros(len(states) + 2)
    reached[2] = 1
    for row in emitted:
        reached[2:] = (reached[2:] + reached[1:-1] + may_skip * reached[:-2]) * row
    return float(reached[-2:].sum())
