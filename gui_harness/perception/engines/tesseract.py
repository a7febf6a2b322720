"""The Tesseract program."""

from __future__ import annotations

import io
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from gui_harness.core.errors import UsageError
from gui_harness.core.frame import Pixels
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.perception.engines.optional import languages
from gui_harness.plugins import Box, Context, PluginUnavailable, TextLine, Word

_SECONDS = 120
# It was trained on scans, and misreads the text of a screen at its own size unless that screen is dense.
_ENLARGED_UP_TO_PIXELS = 2560 * 1600
_MARGIN = 10
_LEAST_CONFIDENCE = 0.2
_STRIP_HEIGHT = 32
_TABLE = "-c", "tessedit_create_tsv=1"


class TesseractEngine:
    def __init__(self, context: Context) -> None:
        wanted = languages(context, "tesseract") or ["eng"]
        installed = installed_languages()
        if absent := [language for language in wanted if language not in installed]:
            raise UsageError(
                f'Tesseract has no data for "{absent[0]}". Install it, or choose tesseract.languages from: '
                f"{', '.join(installed)}."
            )
        self._languages = "+".join(wanted)

    def read(self, pixels: Pixels) -> list[TextLine]:
        scale = 2 if pixels.shape[0] * pixels.shape[1] <= _ENLARGED_UP_TO_PIXELS else 1
        picture = cv2.imencode(".pgm", _as_print(pixels, scale))[1].tobytes()
        sparse_text = "--psm", "11"
        return _lines(_run("stdin", "stdout", "-l", self._languages, *sparse_text, *_TABLE, picture=picture), scale)


def installed_languages() -> list[str]:
    return _run("--list-langs").splitlines()[1:] if shutil.which("tesseract") else []


def read_strips(inks: Sequence[Pixels], languages: str) -> list[list[TextLine]]:
    """The words of each line of ink, in reading order. One process reads them all, as the pages of one file."""
    if not inks:
        return []
    from PIL import Image

    scales = [min(3.0, _STRIP_HEIGHT / len(ink)) for ink in inks]
    enlarged = (
        cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        for ink, scale in zip(inks, scales, strict=True)
    )
    first, *others = (Image.fromarray(cv2.bitwise_not(np.pad(ink, _MARGIN))) for ink in enlarged)
    first.save(pages := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    # English is for the Latin words and the digits among the others.
    one_line = "-l", f"{languages}+eng", "--psm", "7", "-c", "tessedit_do_invert=0"
    found: list[list[TextLine]] = [[] for _ in inks]
    for (page, *_), word in _words(_run("stdin", "stdout", *one_line, *_TABLE, picture=pages.getvalue())):
        box = Box(*(round(edge / scales[page - 1]) for edge in word.box.shift(-_MARGIN, -_MARGIN)))
        found[page - 1].append(word._replace(box=box.clip(Box(0, 0, *inks[page - 1].shape[::-1]))))
    return found


def _as_print(pixels: Pixels, scale: int) -> Pixels:
    """Dark on white whatever the theme, since Tesseract takes one threshold for a whole page."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) if pixels.ndim == 3 else pixels
    paper = cv2.medianBlur(np.pad(grey, _MARGIN, "symmetric"), 61 // scale | 1)
    ink = cv2.absdiff(grey, paper[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN])
    ink = np.pad(ink, _MARGIN)
    return cv2.bitwise_not(cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))


def _run(*arguments: str, picture: bytes = b"") -> str:
    # Its threads spin against each other, which is slower than one alone.
    variables = {**inheritable_environment(), "OMP_THREAD_LIMIT": "1"}
    try:
        ended = subprocess.run(
            ["tesseract", *arguments], input=picture, capture_output=True, env=variables, timeout=_SECONDS, check=True
        )
    except subprocess.CalledProcessError as error:
        raise PluginUnavailable(f"tesseract said: {error.stderr.decode(errors='replace').strip()}") from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PluginUnavailable(f"tesseract could not be run: {error}") from error
    return ended.stdout.decode(errors="replace")


def _words(table: str) -> Iterator[tuple[tuple[int, ...], TextLine]]:
    """The table has a row for each word, which says what page, block, paragraph and line it is in."""
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        # It sets marks of direction around a word that runs the other way.
        if len(cells) == 12 and (text := cells[11].strip(" \u200e\u200f")):
            box = Box.of_size(*map(int, cells[6:10]))
            yield tuple(map(int, cells[1:5])), TextLine(text, box, float(cells[10]) / 100)


def _lines(table: str, scale: int) -> list[TextLine]:
    lines: dict[tuple[int, ...], list[tuple[Word, float]]] = defaultdict(list)
    for place, word in _words(table):
        box = Box(*(round(edge / scale) - _MARGIN for edge in word.box))
        if box.area and word.confidence >= _LEAST_CONFIDENCE:
            lines[place].append((Word(word.text, box), word.confidence))
    return [_line(*zip(*words, strict=True)) for words in lines.values()]


def _line(words: tuple[Word, ...], confidences: tuple[float, ...]) -> TextLine:
    text = " ".join(word.text for word in words)
    return TextLine(text, Box.around(word.box for word in words), sum(confidences) / len(words), words)
