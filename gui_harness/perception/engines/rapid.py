"""The PP-OCR recogniser of the rapidocr wheel, run directly on onnxruntime, for what our own is not sure of."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

import cv2
import numpy as np

from gui_harness.core.errors import PluginUnavailable
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.protocols import Context
from gui_harness.core.text import TextLine
from gui_harness.perception.engines.ctc import decode
from gui_harness.perception.engines.latin import LatinRecogniser
from gui_harness.perception.network import gpu_of, gpu_providers, open_network
from gui_harness.perception.ocr.spacing import Glyph
from gui_harness.perception.ocr.strip_scanner import StripScanner

# The network takes pictures of this height, and answers once for each step of columns.
_HEIGHT = 48
_STEP = 8
_INK_HEIGHT = 32
# Text with a character less certain than this is read again, wider.
_SURE, _SURE_OF_SHORT = 0.8, 0.93
# Attention costs the square of the width, so a long line is read in parts.
_WIDEST = 640
_MOST_THREADS = 8


class RapidEngine:
    """Each strip is run by itself, so that its reading never depends on what else is on the screen."""

    def __init__(self, context: Context) -> None:
        self._session = _open_session(_model_file(), context.cache_dir)
        self._latin = LatinRecogniser()
        self.gpu = gpu_of(self._session)
        self._input = self._session.get_inputs()[0].name
        self._alphabet = ["", *self._session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def read(self, pixels: Pixels) -> Sequence[TextLine]:
        return StripScanner(self).scan(Frame(pixels))

    def recognise(self, inks: Sequence[Pixels]) -> list[list[Glyph]]:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if self.gpu or min(cores, len(inks)) < 2:
            return [self._read_strip(ink) for ink in inks]
        with ThreadPoolExecutor(min(cores, _MOST_THREADS)) as pool:
            return list(pool.map(self._read_strip, inks))

    def _read_strip(self, ink: Pixels) -> list[Glyph]:
        return self._latin.read(ink) or self._read_closed_up(ink)

    def _read_closed_up(self, ink: Pixels) -> list[Glyph]:
        """Wide blanks cost time, and the network loses letters beside them."""
        inked = (ink.max(axis=0, keepdims=True) > 40).view(np.uint8)
        kept = np.flatnonzero(cv2.dilate(inked, np.ones((1, len(ink) // 3 * 2 + 3), np.uint8)))
        if len(kept) in (0, ink.shape[1]):
            return self._recognise(ink)
        glyphs = self._recognise(ink[:, kept])
        places = np.interp([glyph.x for glyph in glyphs], np.arange(len(kept)), kept).tolist()
        return [glyph._replace(x=x) for glyph, x in zip(glyphs, places, strict=True)]

    def _recognise(self, ink: Pixels) -> list[Glyph]:
        height, width = ink.shape
        natural = width * _INK_HEIGHT / max(height, min(width, 6))
        if width < 1.6 * height:
            return self._run(ink, natural, margin=12)
        # Time goes with width, and narrowed text reads as well while each character still gets about two steps.
        narrowed = min(1.15 * natural, max(0.5 * natural, 5 * _strokes(ink) + 0.38 * natural))
        if narrowed > _WIDEST and width > 8 * height:
            middle, blank = _widest_blank(ink)
            after = [glyph._replace(x=glyph.x + middle) for glyph in self._recognise(ink[:, middle:])]
            if after and blank >= 0.22 * height:
                after[0] = after[0]._replace(space=0.9)
            return self._recognise(ink[:, :middle]) + after
        glyphs = self._run(ink, narrowed, margin=4)
        if _certainty(glyphs) < (_SURE if len(glyphs) > 12 else _SURE_OF_SHORT) and sum(
            glyph.confidence for glyph in glyphs
        ) > 0.75 * len(glyphs):
            return max(self._run(ink, 1.3 * narrowed, margin=8), glyphs, key=_certainty)
        return glyphs

    def _run(self, ink: Pixels, columns: float, margin: int) -> list[Glyph]:
        height, width = ink.shape
        size = max(1, round(columns)), _INK_HEIGHT * height // max(height, min(width, 6))
        scaled = cv2.resize(ink, size, interpolation=cv2.INTER_LINEAR if size[1] > height else cv2.INTER_AREA)
        picture = np.ones((1, 3, _HEIGHT, math.ceil((size[0] + 2 * margin) / _STEP) * _STEP), np.float32)
        top, left = (_HEIGHT - size[1]) // 2, (picture.shape[3] - size[0]) // 2
        picture[0, :, top : top + size[1], left : left + size[0]] -= scaled * np.float32(2 / 255)
        odds = self._session.run(None, {self._input: picture})[0][0]
        glyphs = decode(odds, self._alphabet)
        return [glyph._replace(x=(glyph.x * _STEP - left) * width / size[0]) for glyph in glyphs]


def _certainty(glyphs: Sequence[Glyph]) -> float:
    return min((glyph.confidence for glyph in glyphs), default=0.0)


def _strokes(ink: Pixels) -> float:
    """How many strokes the busiest rows cross."""
    inked = ink > 110
    return float(np.sort((inked[:, 1:] > inked[:, :-1]).sum(axis=1) + inked[:, 0])[-3:].mean())


def _widest_blank(ink: Pixels) -> tuple[int, int]:
    """The middle and the width of the best place to part a line, in its middle third."""
    third = ink.shape[1] // 3
    peaks = ink[:, third : 2 * third].max(axis=0)
    inked = np.flatnonzero(np.r_[True, peaks > max(80, peaks.min()), True])
    widest = int(np.diff(inked).argmax())
    return third + int(inked[widest] + inked[widest + 1]) // 2 - 1, int(inked[widest + 1] - inked[widest]) - 1


def _model_file() -> Path:
    # Importing rapidocr would take a second, and set up logging.
    spec = find_spec("rapidocr")
    found = sorted(Path(spec.origin).parent.glob("models/*_rec_*.onnx")) if spec and spec.origin else []
    if not found:
        raise PluginUnavailable("RapidOCR's model is missing. Run: pip install --force-reinstall rapidocr")
    return found[-1]


def _open_session(source: Path, cache_dir: Path) -> Any:
    """The quantised network, for the processor, is made at first use. A kept copy that is damaged is made again."""
    if gpu_providers() and gpu_of(whole := open_network(source.read_bytes())):
        return whole
    from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph, InvalidProtobuf

    kept = cache_dir / f"{source.stem}-{source.stat().st_size}-int8-1.onnx"
    with suppress(OSError, Fail, InvalidArgument, InvalidGraph, InvalidProtobuf):
        return open_network(kept.read_bytes(), gpu=False)

    from gui_harness.perception.engines.quantise import quantised

    network = quantised(source)
    # Where nothing can be written, it is made again at each start.
    with suppress(OSError):
        cache_dir.mkdir(parents=True, exist_ok=True)
        partial = kept.with_suffix(f".{uuid4().hex}")
        partial.write_bytes(network)
        partial.replace(kept)
    return open_network(network, gpu=False)
