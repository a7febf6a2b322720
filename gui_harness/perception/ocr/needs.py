"""Which strips need not be read: those that a tree accounts for, and those too short to hold what is looked for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from gui_harness.core.element import Element
from gui_harness.core.frame import Pixels
from gui_harness.perception.ocr.cache import Cache
from gui_harness.perception.ocr.labels import side_by_side, stacks
from gui_harness.perception.ocr.layout import Placed
from gui_harness.perception.ocr.spacing import is_wide
from gui_harness.perception.ocr.strips import Strip

_FIXED_LABELS = frozenset("button checkbox radio link menu menuitem tab listitem header text".split())
# In heights of the ink: the average letter of "illicit" in a condensed face.
_NARROWEST_LETTER = 0.3
_LIKENESS = 0.74


def may_hold(placed: Sequence[Placed], wanted: Sequence[str]) -> list[Placed]:
    """The strips with room for one of the labels, alone or with what they may be joined to."""
    # A fifth is taken off, for a label that is matched in spite of a misread letter.
    least = min(0.8 * sum(1 + is_wide(character) for character in label if character.isalnum()) for label in wanted)
    room = [1 + box.width / box.height / _NARROWEST_LETTER for box, _ in placed]
    kept = {index for index, letters in enumerate(room) if letters >= least}
    boxes = [box for box, _ in placed]
    parts = {index for pair in side_by_side(boxes) for index in pair}
    kept |= parts
    for pair in stacks(boxes):
        if room[pair[0]] + room[pair[1]] >= least or parts.intersection(pair):
            kept.update(pair)
    return [placed[index] for index in sorted(kept)]


class Confirmer:
    """Checks a tree's name against the ink, by drawing the name and comparing the two shapes."""

    def __init__(self) -> None:
        self._verdicts: Cache[bool] = Cache(5000)

    def unconfirmed(self, placed: Sequence[Placed], known: Sequence[Element]) -> list[Placed]:
        # A changed digit hardly alters the shape, so names with digits are always read.
        named = [
            element
            for element in known
            if element.role in _FIXED_LABELS and element.name.isascii() and not any(map(str.isdigit, element.name))
            and 2 < len(element.name) <= 60 and "\n" not in element.name
        ]  # fmt: skip
        if not named:
            return list(placed)
        x0, y0, x1, y1 = np.array([element.box.grow(2) for element in named]).T

        def confirmed(item: Placed) -> bool:
            box = item.box
            around = np.flatnonzero((x0 <= box.x0) & (y0 <= box.y0) & (box.x1 <= x1) & (box.y1 <= y1))
            return any(self._shows(item.strip, named[index].name) for index in around.tolist())

        return [item for item in placed if item.box.width < item.box.height or not confirmed(item)]

    def _shows(self, strip: Strip, name: str) -> bool:
        verdict = self._verdicts.get((strip.key, name))
        if verdict is None:
            verdict = self._verdicts.put((strip.key, name), self._likeness(strip.ink, name) >= _LIKENESS, 1)
        return verdict

    def _likeness(self, ink: Pixels, name: str) -> float:
        from PIL import Image, ImageDraw

        picture = Image.new("L", (18 * len(name), 28))
        ImageDraw.Draw(picture).text((2, 2), name, fill=255, font=self._font)
        drawn = np.asarray(picture.crop(picture.getbbox()))
        if not 0.7 <= ink.shape[1] / ink.shape[0] / (drawn.shape[1] / drawn.shape[0]) <= 1.4:
            return 0.0
        size = 4 * len(name), 10
        first, second = (
            cv2.blur(cv2.resize(shape, size, interpolation=cv2.INTER_AREA), (2, 2)) for shape in (ink, drawn)
        )
        return float(cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)[0, 0])

    @cached_property
    def _font(self) -> Any:
        from PIL import ImageFont

        return ImageFont.load_default(16)
