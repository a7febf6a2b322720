"""OCR behind a cache, with engines in an order of fallback."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

from gui_harness.core.element import Depth, Element
from gui_harness.core.errors import BudgetExceeded, HarnessError, PluginUnavailable, Stopped, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.text import OcrEngine, TextLine
from gui_harness.plugins.registry import describe_fault

if TYPE_CHECKING:
    from gui_harness.perception.ocr.engine_scanner import EngineScanner
    from gui_harness.perception.ocr.strip_scanner import StripScanner

T = TypeVar("T")
_READ = frozenset({Depth.TEXT})


class CachingReader:
    """The `TextReader`. An engine starts at its first use; one that fails is named, and the next takes over."""

    def __init__(
        self, engines: Sequence[tuple[str, Callable[[], OcrEngine]]], *, notify: Callable[[str], None]
    ) -> None:
        self._engines = list(engines)
        self._notify = notify
        self._scanner: StripScanner | EngineScanner | None = None
        self._lock = Lock()

    def read(
        self, frame: Frame, region: Box | None = None, *, known: Sequence[Element] = (), wanted: Sequence[str] = ()
    ) -> Sequence[Element]:
        from gui_harness.perception.reading_order import reading_order

        area = frame.box if region is None else region.clip(frame.box)
        if not area.area:
            return []
        labels = self._attempt(frame, lambda scanner: scanner.scan(frame, area, known, wanted))
        return [_element(labels[index]) for index in reading_order([label.box for label in labels])]

    def read_lines(self, frame: Frame, lines: Sequence[Box]) -> Sequence[Element]:
        boxes = [box.clip(frame.box) for box in lines]
        found = self._attempt(frame, lambda scanner: scanner.scan_lines(frame, boxes)) if boxes else []
        return [_element(line or TextLine("", box)) for line, box in zip(found, lines, strict=True)]

    def _attempt(self, frame: Frame, work: Callable[[StripScanner | EngineScanner], T]) -> T:
        # Captured here, so that a desktop's failure is not blamed on an engine.
        _ = frame.pixels
        with self._lock:
            while self._engines:
                name, start = self._engines[0]
                try:
                    self._scanner = self._scanner or _scanner_for(start(), self._notify)
                    return work(self._scanner)
                except (Stopped, BudgetExceeded):
                    raise
                except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin's code
                    self._give_up(name, error)
        raise PluginUnavailable("No OCR engine is enabled. Leave rapidocr out of --disable.")

    def _give_up(self, name: str, error: BaseException) -> None:
        what = f'The OCR engine "{name}" failed ({describe_fault(error)})'
        if len(self._engines) == 1:
            kind = type(error) if isinstance(error, UsageError) else HarnessError
            raise kind(f"{what}. Fix it, or choose another with --set ocr.engine=NAME.") from error
        del self._engines[0]
        self._scanner = None
        self._notify(f'{what}. "{self._engines[0][0]}" takes over.')


def _scanner_for(engine: OcrEngine, notify: Callable[[str], None]) -> StripScanner | EngineScanner:
    from gui_harness.perception.ocr.engine_scanner import EngineScanner
    from gui_harness.perception.ocr.strip_scanner import Recogniser, StripScanner

    return StripScanner(engine, notify) if isinstance(engine, Recogniser) else EngineScanner(engine)


def _element(line: TextLine) -> Element:
    return Element("text", line.text, line.box, ("ocr",), words=line.words, confidence=line.confidence, depths=_READ)
