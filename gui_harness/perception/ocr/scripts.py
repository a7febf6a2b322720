"""Reads the scripts that the recogniser does not know, with Tesseract's data for the label that is sought."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from gui_harness.core.element import Character, Word
from gui_harness.core.errors import PluginUnavailable
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.text import TextLine
from gui_harness.perception.engines.tesseract import installed_languages, read_strips
from gui_harness.perception.ocr.cache import Cache
from gui_harness.perception.ocr.cleaning import ink_and_paper
from gui_harness.perception.ocr.grey import to_grey
from gui_harness.perception.ocr.layout import Placed
from gui_harness.perception.ocr.strips import Strip
from gui_harness.perception.ocr.symbols import SMALLEST_LETTER
from gui_harness.perception.ocr.words import join_words, shift_line


class Language(NamedTuple):
    code: str
    name: str
    # The letters that call for it.
    letters: str
    # Whether its letters are joined by strokes that look like underlines, and hang below the line by turns.
    cursive: bool = False


# A word takes the first that has one of its letters.
_LANGUAGES = (
    Language("ukr", "Ukrainian", "[ЄІЇҐєіїґ]"),
    Language("rus", "Cyrillic", "[\u0400-\u04ff]"),
    Language("kor", "Korean", "[\uac00-\ud7a3]"),
    Language("ara", "Arabic", "[\u0620-\u064a]", cursive=True),
    # A lone letter is a unit or a sign, as in "µm" or "π", which the recogniser reads.
    Language("ell", "Greek", "[\u0386-\u03ce]{2}"),
)
_STRIPS_KEPT = 5000
# In heights of the ink: a wider blank parts two labels.
_LABEL_GAP = 0.85
_LEAST_CONFIDENCE = 0.3
# Tesseract gives capitals the breathings of ancient Greek.
_BREATHINGS = dict.fromkeys((0x313, 0x314))
# A first reading that is this sure is of a script that the recogniser knows, unless the second is sure too.
_SURE_FIRST, _SURE_SECOND = 0.98, 0.85


def languages_of(labels: Iterable[str]) -> set[Language]:
    words = (word for label in labels if not label.isascii() for word in label.split())
    found = (next((each for each in _LANGUAGES if re.search(each.letters, word)), None) for word in words)
    return {language for language in found if language}


def advice(labels: Iterable[str]) -> str:
    """The command that makes these labels readable from pixels. Nothing when they are."""
    needed = languages_of(labels)
    missing = sorted(needed - {each for each in needed if each.code in installed_languages()})
    if not missing:
        return ""
    command = {
        "darwin": "brew install tesseract tesseract-lang",
        "win32": "winget install --interactive UB-Mannheim.TesseractOCR, and tick the language",
    }.get(sys.platform, f"sudo apt install {' '.join(f'tesseract-ocr-{each.code}' for each in missing)} tesseract-ocr")
    return f"To read {' and '.join(each.name for each in missing)} from pixels, run: {command}"


class OtherScripts:
    """Once a label in a script was sought, every later reading looks for that script too."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._sought: set[Language] = set()
        self._usable: list[Language] = []
        self._read: Cache[list[TextLine]] = Cache(_STRIPS_KEPT)

    def seek(self, labels: Sequence[str]) -> None:
        if new := languages_of(labels) - self._sought:
            self._sought |= new
            installed = installed_languages()
            self._usable = sorted(each for each in self._sought if each.code in installed)
            if not new.issubset(self._usable):
                self._notify(advice(labels))

    def revise(
        self, frame: Frame, placed: Sequence[Placed], lines: list[TextLine], *, split: bool = True
    ) -> list[TextLine]:
        """The lines, with a reading in a sought script in place of what the recogniser made of the same ink."""
        if any(each.cursive for each in self._usable):
            placed = _whole_lines(frame, [box for box, _ in placed])
        try:
            others = self._lines(placed, split) if self._usable else []
        except PluginUnavailable as fault:
            self._notify(f"{self._usable[0].name} is not read from pixels, since {fault}")
            others, self._usable = [], []
        for line in others:
            same = [other for other in lines if max(other.box.share_in(line.box), line.box.share_in(other.box)) > 0.5]
            if not same or any(_gives_way(other, line) for other in same):
                lines = [other for other in lines if other not in same] + [line]
        return lines

    def _lines(self, placed: Sequence[Placed], split: bool) -> list[TextLine]:
        codes = "+".join(each.code for each in self._usable)
        strips = {strip.key: strip for box, strip in placed if box.height >= SMALLEST_LETTER}
        found = {key: self._read.get((codes, key)) for key in strips}
        unread = [key for key, words in found.items() if words is None]
        for key, words in zip(unread, read_strips([strips[key].ink for key in unread], codes), strict=True):
            found[key] = self._read.put((codes, key), words, 1)
        return [
            shift_line(line, *box[:2])
            for box, strip in placed
            for line in _labels(found.get(strip.key) or [], _LABEL_GAP * box.height if split else box.width)
            if line.confidence >= _LEAST_CONFIDENCE and languages_of([line.text])
        ]


def _gives_way(first: TextLine, second: TextLine) -> bool:
    """Cyrillic that is read as Latin has capitals in odd places: "OTKpbITb"."""
    is_latin = re.fullmatch(r"[A-Z]?[a-z]{3,}(?: [A-Z]?[a-z]{2,}| [\d.,]+)*", first.text)
    return first.confidence < _SURE_FIRST or (second.confidence >= _SURE_SECOND and not is_latin)


def _whole_lines(frame: Frame, boxes: Sequence[Box]) -> list[Placed]:
    """The strips that lie close joined again, with all of their ink."""
    lines: list[Box] = []
    for box in sorted(boxes):
        near = [line for line in lines if line.grow(max(line.height, box.height) * 2 // 3, 1).overlaps(box)]
        lines = [line for line in lines if line not in near] + [Box.around([box, *near])]
    whole = (line.grow(1, 3).clip(frame.box.grow(-1)) for line in lines)
    inks = ((box, ink_and_paper(to_grey(frame.crop(box.grow(1))))[0]) for box in whole if box.area)
    return [Placed(box, Strip((ink * (255 / max(1, int(ink.max())))).astype("uint8"))) for box, ink in inks]


def _labels(words: Sequence[TextLine], gap: float) -> list[TextLine]:
    labels: list[list[TextLine]] = []
    for word in words:
        if labels and min(word.box.gap(other.box) for other in labels[-1]) <= gap:
            labels[-1].append(word)
        else:
            labels.append([word])
    return [
        join_words([_spelled(word) for word in label], sum(word.confidence for word in label) / len(label))
        for label in labels
    ]


def _spelled(word: TextLine) -> Word:
    """Tesseract boxes words, so their characters get equal shares."""
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", word.text).translate(_BREATHINGS)) or word.text
    box, count = word.box, len(text)
    edges = [box.x0 + box.width * index // count for index in range(count + 1)]
    boxes = [Box(edges[index], box.y0, edges[index + 1], box.y1) for index in range(count)]
    if unicodedata.bidirectional(text[0]) in ("R", "AL"):
        boxes.reverse()
    return Word(text, box, tuple(map(Character, text, boxes)))
