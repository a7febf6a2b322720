"""Tesseract and EasyOCR run for real. The stand-ins for the others prove only how their answers are converted."""

import contextlib
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from gui_harness.core.errors import PluginUnavailable, UsageError
from gui_harness.perception.engines.apple_vision import AppleVisionEngine
from gui_harness.perception.engines.paddle import PaddleEngine
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.plugins import Box, Frame, TextLine
from gui_harness.plugins.registry import Registry

LABELS = {"Open recent": (20, 40), "Cancel": (320, 40), "Invoice 1048": (20, 140), "Preferences": (320, 140)}


def context(**settings):
    return SimpleNamespace(settings=settings)


def engine(name, **settings):
    return Registry().named("ocr_engine", name).build(context(**settings))


def screen():
    """Light above and dark below."""
    pixels = np.full((200, 520, 3), 245, np.uint8)
    pixels[100:] = 35
    for text, (x, y) in LABELS.items():
        cv2.putText(pixels, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (20 if y < 100 else 230,) * 3, 1, cv2.LINE_AA)
    return pixels


def test_the_order_of_fallback():
    names = [offer.name for offer in Registry().enabled("ocr_engine")]
    assert names[:5] == ["rapidocr", "apple-vision", "easyocr", "paddleocr", "tesseract"]


@pytest.mark.parametrize("name", ["tesseract", pytest.param("easyocr", marks=pytest.mark.heavy)])
def test_labels_are_read_in_place_on_light_and_dark(name):
    if name == "easyocr":
        pytest.importorskip("easyocr")
        try:
            engine(name).read(screen())
        except PluginUnavailable as fault:
            if "could not fetch its weights" not in str(fault):
                raise
            pytest.skip(str(fault))
    reader = CachingReader([(name, lambda: engine(name))], notify=pytest.fail)
    found = {element.name: element.box for element in reader.read(Frame(screen(), (1000, 500)))}
    assert found.keys() == LABELS.keys()
    for text, (x, y) in LABELS.items():
        assert abs(found[text].x0 - 1000 - x) <= 5
        assert found[text].contains((1010 + x, 495 + y))


def test_tesseract_takes_over_from_a_broken_engine():
    told = []
    reader = CachingReader([("broken", lambda: 1 / 0), ("tesseract", lambda: engine("tesseract"))], notify=told.append)
    assert reader.read_lines(Frame(screen()), [Box(15, 122, 160, 146)])[0].name == "Invoice 1048"
    assert '"tesseract" takes over' in told[0]


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 400, 3), (60, 60)])
def test_tesseract_finds_nothing_on_a_blank(shape):
    assert engine("tesseract").read(np.zeros(shape, np.uint8)) == []


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [({"languages": "eng,klingon"}, 'no data for "klingon".*eng'), ({"lang": "eng"}, "no setting tesseract.lang")],
)
def test_a_wrong_setting_is_named(settings, complaint):
    with pytest.raises(UsageError, match=complaint):
        engine("tesseract", **settings)


@pytest.mark.parametrize(
    ("name", "fix"),
    [("tesseract", "apt install"), ("easyocr", r"\[easyocr]"), ("paddleocr", r"\[paddleocr]"), ("apple-vision", "")],
)
def test_an_engine_that_is_not_installed_says_how_to_get_it(name, fix, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    for module in ("easyocr", "paddleocr", "Vision"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(PluginUnavailable, match=fix or "macOS only|apple-vision extra"):
        engine(name)


def test_vision_boxes_are_turned_upright(monkeypatch):
    vision, seen = MagicMock(), MagicMock()
    seen.topCandidates_.return_value = [SimpleNamespace(string=lambda: "Cancel", confidence=lambda: 0.5)]
    seen.boundingBox.return_value = SimpleNamespace(
        origin=SimpleNamespace(x=0.5, y=0.8), size=SimpleNamespace(width=0.25, height=0.1)
    )
    vision.VNRecognizeTextRequest.alloc().init().results.return_value = [seen]
    perform = vision.VNImageRequestHandler.alloc().initWithData_options_().performRequests_error_
    perform.side_effect = [(True, None), (False, SimpleNamespace(localizedDescription=lambda: "too small"))]
    monkeypatch.setitem(sys.modules, "Vision", vision)
    monkeypatch.setitem(sys.modules, "objc", SimpleNamespace(autorelease_pool=contextlib.nullcontext))
    assert AppleVisionEngine(context()).read(screen()) == [TextLine("Cancel", Box(260, 20, 390, 40), 0.5)]
    with pytest.raises(PluginUnavailable, match="too small"):
        AppleVisionEngine(context()).read(screen())


def test_paddle_leaves_the_picture_as_it_is(monkeypatch):
    paddleocr = MagicMock()
    page = {"rec_texts": ["확인"], "rec_boxes": np.array([[3, 4, 50, 20]], np.int16), "rec_scores": [0.75]}
    paddleocr.PaddleOCR.return_value.predict.return_value = [page]
    monkeypatch.setitem(sys.modules, "paddleocr", paddleocr)
    assert PaddleEngine(context(languages="korean")).read(screen()) == [TextLine("확인", Box(3, 4, 50, 20), 0.75)]
    asked = paddleocr.PaddleOCR.call_args.kwargs
    assert (asked["lang"], asked["use_doc_unwarping"], asked["use_doc_orientation_classify"]) == (
        "korean",
        False,
        False,
    )
    with pytest.raises(UsageError, match="one code"):
        PaddleEngine(context(languages="korean,en"))
