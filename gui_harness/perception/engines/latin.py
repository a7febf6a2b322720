"""Our own small recogniser of ASCII text. It answers only when it is sure. training/README.md is its model card."""

from __future__ import annotations

import re
import string
from importlib.resources import files
from itertools import pairwise

import cv2

from gui_harness.core.frame import Pixels
from gui_harness.perception.engines.ctc import decode, likelihood
from gui_harness.perception.network import open_network
from gui_harness.perception.ocr.spacing import Glyph

# Whatever is no ASCII character: an accented letter, another script, an icon.
OTHER = "\ufffd"
ALPHABET = ("", *string.ascii_letters, *string.digits, *string.punctuation, OTHER, " ")
# The network's rows, the columns that a square of ink gets, the margin, and the columns of one answer.
HEIGHT, _SQUARE, MARGIN, STEP = 24, 17, 4, 2
_SURE = 0.97
# In a face that it never saw, it can be sure of the wrong one of two look-alikes, or miss the space before a dash.
_DOUBTFUL = re.compile(rf"{OTHER}|[a-z][01ICOSVWXZ]|[01][a-z]|\d[lIOo]|[lIOo]\d|\||^l$|\w-$")


def picture_of(ink: Pixels) -> Pixels:
    """What the network is shown of a strip, without its margins. Training uses the same function."""
    height, width = ink.shape
    method = cv2.INTER_AREA if height > HEIGHT else cv2.INTER_LINEAR
    return cv2.resize(ink, (max(1, round(width * _SQUARE / height)), HEIGHT), interpolation=method)


class LatinRecogniser:
    def __init__(self) -> None:
        self._network = open_network(files(__package__).joinpath("latin.onnx").read_bytes(), gpu=False)

    def read(self, ink: Pixels) -> list[Glyph]:
        """Nothing, unless it is sure of every word."""
        picture = picture_of(ink)
        shown = cv2.copyMakeBorder(picture, 0, 0, MARGIN, MARGIN, cv2.BORDER_CONSTANT)
        odds = self._network.run(None, {"patches": shown[None]})[0][0]
        glyphs, scale = decode(odds, ALPHABET), ink.shape[1] / picture.shape[1]
        starts = [index for index, each in enumerate(glyphs) if index and each.space > 0.5]
        steps = (round((glyphs[index - 1].x + glyphs[index].x) / 2) for index in starts)
        words = zip(pairwise((0, *starts, None)), pairwise((0, *steps, None)), strict=True)
        if glyphs and all(_is_sure(glyphs[slice(*word)], odds[slice(*span)]) for word, span in words):
            return [each._replace(x=((each.x + 0.2) * STEP - MARGIN) * scale) for each in glyphs]
        return []


def _is_sure(word: list[Glyph], odds: Pixels) -> bool:
    text = "".join(glyph.text for glyph in word)
    return not _DOUBTFUL.search(text) and likelihood(odds, list(map(ALPHABET.index, text))) >= _SURE
