"""Reads a screen strip by strip, with an engine that recognises single lines."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, runtime_checkable

from gui_harness.core.element import Element
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.core.text import TextLine
from gui_harness.perception.ocr.cache import Cache
from gui_harness.perception.ocr.icons import drop_icons
from gui_harness.perception.ocr.labels import join_neighbours, join_two_lines
from gui_harness.perception.ocr.layout import Layout, Placed
from gui_harness.perception.ocr.leading_icons import IconCutter
from gui_harness.perception.ocr.needs import Confirmer, may_hold
from gui_harness.perception.ocr.scripts import OtherScripts
from gui_harness.perception.ocr.spacing import Glyph
from gui_harness.perception.ocr.strips import Strip, line_strip
from gui_harness.perception.ocr.symbols import SMALLEST_LETTER, lone_symbol, mend_marks, trailing_dots, with_dots
from gui_harness.perception.ocr.words import shift_line, spell

# Some five busy screens.
_GLYPHS_KEPT = 20_000
# Read around a region, so that a label on its edge is not cut into another one.
_MARGIN = 64, 24


@runtime_checkable
class Recogniser(Protocol):
    def recognise(self, inks: Sequence[Pixels]) -> Sequence[Sequence[Glyph]]:
        """The characters of each strip's ink, from left to right."""


class StripScanner:
    def __init__(self, recogniser: Recogniser, notify: Callable[[str], None] = lambda _: None) -> None:
        self._scripts = OtherScripts(notify)
        self._recogniser = recogniser
        self._layout = Layout()
        self._icons = IconCutter()
        self._confirmer = Confirmer()
        self._glyphs: Cache[Sequence[Glyph]] = Cache(_GLYPHS_KEPT)
        self._spelled: dict[bytes, list[TextLine]] = {}
        self._placed: dict[Placed, list[TextLine]] = {}

    def scan(
        self, frame: Frame, region: Box | None = None, known: Sequence[Element] = (), wanted: Sequence[str] = ()
    ) -> list[TextLine]:
        region = region or frame.box
        area = region.grow(*_MARGIN).clip(frame.box)
        everything = self._layout.strips(frame if area == frame.box else Frame(frame.crop(area), area[:2]))
        reach = region.grow(0, _MARGIN[1])
        needed = [item for item in everything if item.box.overlaps(reach)]
        needed = self._confirmer.unconfirmed(may_hold(needed, wanted) if wanted else needed, known)
        needed = self._icons.without_icons(needed)
        self._scripts.seek(wanted)
        lines = self._scripts.revise(frame, needed, drop_icons(self._lines(needed)))
        labels = join_two_lines(join_neighbours(lines), [item.box for item in everything])
        return [label for label in labels if _belongs(label.box, region)]

    def scan_lines(self, frame: Frame, boxes: Sequence[Box]) -> list[TextLine | None]:
        found = [line_strip(frame, box) for box in boxes]
        glyphs = self._recognise(item[1] for item in found if item)
        lines: list[TextLine | None] = []
        for item in found:
            whole = spell(item[1], glyphs[item[1].key], split=False) if item else []
            read = [shift_line(line, *item[0][:2]) for line in whole if item]
            read = self._scripts.revise(frame, [Placed(*item)] if item else [], read, split=False)
            lines.append(read[-1] if read else None)
        return lines

    def _lines(self, needed: Sequence[Placed]) -> list[TextLine]:
        """What was spelled and placed for the last frame is used again, since most of a screen stays where it is."""
        spelled = {strip.key: self._spelled[strip.key] for _, strip in needed if strip.key in self._spelled}
        new = {strip.key: strip for _, strip in needed if strip.key not in spelled}
        spelled |= {key: spell(new[key], glyphs) for key, glyphs in self._recognise(new.values()).items()}
        self._spelled = spelled
        self._placed = {
            item: self._placed.get(item) or [shift_line(line, *item.box[:2]) for line in spelled[item.strip.key]]
            for item in needed
        }
        return [line for lines in self._placed.values() for line in lines]

    def _recognise(self, strips: Iterable[Strip]) -> dict[bytes, Sequence[Glyph]]:
        found: dict[bytes, Sequence[Glyph]] = {}
        unread = {}
        for strip in strips:
            if (glyphs := self._glyphs.get(strip.key)) is not None:
                found[strip.key] = glyphs
            elif symbol := lone_symbol(strip):
                found[strip.key] = [Glyph(symbol, strip.ink.shape[1] / 2, 0.95, 0.0)]
            elif strip.ink.shape[0] < SMALLEST_LETTER:
                found[strip.key] = []
            else:
                unread[strip.key] = strip
        endings = [trailing_dots(strip) for strip in unread.values()]
        inks = [
            strip.ink[:, : dots[0][0] if dots else None] for strip, dots in zip(unread.values(), endings, strict=True)
        ]
        for strip, dots, read in zip(unread.values(), endings, self._recogniser.recognise(inks), strict=True):
            glyphs = with_dots(mend_marks(strip, read), dots)
            found[strip.key] = self._glyphs.put(strip.key, glyphs, len(glyphs) + 3)
        return found


def _belongs(label: Box, region: Box) -> bool:
    inside = label.clip(region)
    return 2 * inside.height >= label.height and 2 * inside.width >= min(label.width, region.width)
