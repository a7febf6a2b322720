"""Takes screenshots of an editor, and writes a row for each position that it confirms."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.frame import Pixels
from gui_harness.evaluation.collector import vscode
from gui_harness.evaluation.collector.editor import Editor, Rectangle, Shown, fonts_of, in_grey, open_browser
from gui_harness.evaluation.collector.instructions import Target, choose_target, word_at
from gui_harness.evaluation.collector.monaco import Monaco, find_monaco
from gui_harness.evaluation.collector.sources import Source, read_sources
from gui_harness.evaluation.collector.styles import SCALES, THEMES, choose_style
from gui_harness.evaluation.sets.precisioncua import IMAGES, ROWS_FILE, SCALE, VERSION

if TYPE_CHECKING:
    from playwright.sync_api import Browser

MAX_COUNT = 1_000_000
_ROWS_A_SCREENSHOT = 25
_TRIES_A_ROW = 6
_EMPTY_SCREENSHOTS = 10
_LABEL_TYPES = {"character": "monaco", "word": "monaco_word", "line": "monaco_line"}


@dataclass
class Collection:
    """`dropped` counts the positions that failed a check and were left out."""

    rows: int = 0
    screenshots: int = 0
    dropped: int = 0


def collect(
    out_dir: Path,
    *,
    sources: Sequence[Path],
    editor: str = "monaco",
    monaco_dir: Path | None = None,
    code_server: str = "",
    count: int = 1000,
    seed: int = 0,
    chromium: str = "",
    progress: Callable[[int], None] = lambda rows: None,
) -> Collection:
    """Write rows under `out_dir` until it has `count`. `progress` hears how many there are so far."""
    if not 1 <= count <= MAX_COUNT:
        raise UsageError(f"Cannot collect {count:,} positions. Ask for 1 to {MAX_COUNT:,}.")
    try:
        texts = read_sources(sources)
        starting = _editor(editor, monaco_dir, code_server, texts)
        collector = _Collector(out_dir, editor, texts, seed)
        progress(collector.totals.rows)
        with starting as open_editor, open_browser(chromium) as browser:
            for done, scale in enumerate(SCALES, 1):
                if collector.totals.rows < (goal := math.ceil(count * done / len(SCALES))):
                    window = open_editor(browser, scale)
                    with closing(window.page):
                        collector.fill(window, scale, goal, progress)
    except OSError as error:
        raise UsageError(f'Cannot use "{error.filename or out_dir}": {error.strerror}. Name another folder.') from None
    return collector.totals


def _editor(
    name: str, monaco_dir: Path | None, code_server: str, sources: Sequence[Source]
) -> AbstractContextManager[Callable[[Browser, float], Editor]]:
    if name == "vscode":
        return vscode.serve(vscode.find_code_server(code_server), sources)
    if name != "monaco" or monaco_dir is None:
        raise UsageError("Give --editor vscode, or --monaco DIR with the folder where npm installed monaco-editor.")
    return nullcontext(partial(Monaco, find_monaco(monaco_dir)))


class _Collector:
    def __init__(self, out_dir: Path, editor: str, sources: Sequence[Source], seed: int) -> None:
        self._out_dir, self._editor, self._sources = out_dir, editor, sources
        self.totals = self._earlier()
        self._random = Random(f"{seed}/{self.totals.screenshots}" if self.totals.rows else seed)

    def _earlier(self) -> Collection:
        """What a run that was cut short has left. Its last line may be torn."""
        present = set(self._out_dir.iterdir()) if self._out_dir.exists() else set()
        splits = present & {self._out_dir / f"{self._editor}_{theme}" for theme in THEMES.values()}
        if present - splits - ({self._out_dir / IMAGES} if splits else set()):
            raise UsageError(f'"{self._out_dir}" is not empty. Name a new folder, so that nothing is overwritten.')
        rows = 0
        for file in filter(Path.exists, (split / ROWS_FILE for split in splits)):
            data = file.read_bytes()
            rows += data.count(b"\n")
            with file.open("r+b") as stream:
                stream.truncate(data.rfind(b"\n") + 1)
        numbers = (int(each.stem) for each in (self._out_dir / IMAGES).glob("*.png") if each.stem.isdecimal())
        return Collection(rows, max(numbers, default=-1) + 1)

    def fill(self, editor: Editor, scale: float, goal: int, progress: Callable[[int], None]) -> None:
        fonts, empty = fonts_of(editor.page), 0
        while self.totals.rows < goal:
            source = self._random.choice(self._sources) if self._sources[1:] else self._sources[0]
            style = choose_style(self._random, fonts, source.text.count("\n") + 1)
            shown = editor.show(source, style)
            rows = list(self._rows(editor, scale, source, shown, min(_ROWS_A_SCREENSHOT, goal - self.totals.rows)))
            empty = 0 if rows else empty + 1
            if empty == _EMPTY_SCREENSHOTS:
                raise HarnessError(f"The editor confirmed no position in {empty} screenshots. Try other source files.")
            if rows:
                self._write(shown, rows, source, THEMES[style.theme])
                progress(self.totals.rows)

    def _rows(self, editor: Editor, scale: float, source: Source, shown: Shown, count: int) -> Iterator[dict[str, Any]]:
        said: set[str] = set()
        pixels, lines = in_grey(shown.picture), source.text.split("\n")
        for _ in range(count * _TRIES_A_ROW):
            number = self._random.choice(shown.lines)
            text = lines[number - 1]
            target = choose_target(self._random, number, text)
            if target is None or target.instruction in said:
                continue
            box = _confirmed_box(editor, scale, pixels, number, text, target)
            if box is None:
                self.totals.dropped += 1
                continue
            said.add(target.instruction)
            yield _row(target, number, text, box, scale, pixels)
            if len(said) == count:
                return

    def _write(self, shown: Shown, rows: list[dict[str, Any]], source: Source, theme: str) -> None:
        image = f"{self.totals.screenshots:05}.png"
        split = self._out_dir / f"{self._editor}_{theme}"
        for folder in (split, self._out_dir / IMAGES):
            folder.mkdir(parents=True, exist_ok=True)
        (self._out_dir / IMAGES / image).write_bytes(shown.picture)
        shared = {"version": VERSION, "image": image, "file": source.name, "style": shown.look}
        with (split / ROWS_FILE).open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(shared | row) + "\n" for row in rows))
        self.totals.screenshots += 1
        self.totals.rows += len(rows)


def _confirmed_box(
    editor: Editor, scale: float, pixels: Pixels, number: int, text: str, target: Target
) -> Rectangle | None:
    """From the target's first caret to its last, if they share a row and the screenshot has ink there."""
    first = editor.caret(number, text, target.first)
    last = first if target.last == target.first else editor.caret(number, text, target.last)
    if first is None or last is None or first[1] != last[1] or last[2] < first[2]:
        return None
    box = (first[0], first[1], last[2], last[3])
    reach = (box[3] - box[1]) / 2
    x0, y0, x1, y1 = (round(edge * scale) for edge in (box[0] - reach, box[1], box[2] + reach, box[3]))
    return box if np.ptp(pixels[y0:y1, max(0, x0) : x1]) > 30 else None


def _row(target: Target, number: int, text: str, box: Rectangle, scale: float, pixels: Pixels) -> dict[str, Any]:
    height, width = pixels.shape
    screen_box = [edge * scale for edge in box]
    x0, y0, x1, y1 = bbox = [edge * SCALE / size for edge, size in zip(screen_box, (width, height) * 2, strict=True)]
    word = word_at(text, target.first)
    return {
        "conversations": [
            {"from": "human", "value": target.instruction},
            {"from": "gpt", "value": f"({round((x0 + x1) / 2)},{round((y0 + y1) / 2)})"},
        ],
        "bbox": bbox,
        "image_size": [width, height],
        "label_type": _LABEL_TYPES[target.granularity],
        "line": number,
        "column": target.first + 1,
        "word": word[0] if word else "",
        "character": text[target.first : target.first + 1],
        "window_box": box,
        "screen_box": screen_box,
        "device_pixel_ratio": scale,
    }
