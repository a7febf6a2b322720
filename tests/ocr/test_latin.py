"""Our own recogniser reads plain text, and leaves the rest to PP-OCR."""

import itertools
import math
from importlib.resources import files

import numpy as np
import pytest

from gui_harness.perception.engines.ctc import likelihood
from gui_harness.perception.engines.latin import LatinRecogniser
from gui_harness.perception.ocr.strips import line_strip
from tests.support.pictures import Picture, names

FACES = list(itertools.product(("DejaVu Sans", "Liberation Serif", "Open Sans", "Fira Code"), (12, 13, 15, 20)))


@pytest.fixture(scope="module")
def read():
    recogniser = LatinRecogniser()

    def read(text, family, size):
        picture = Picture(family=family, size=size)
        box = picture.text(10, 10, text)
        glyphs = recogniser.read(line_strip(picture.frame, box.grow(2))[1].ink)
        return "".join(each.text for each in glyphs)

    return read


@pytest.mark.parametrize("text", ["Startup", "Save draft", "1,250.75", "-38.20", "2031-02-03", "Address book"])
def test_plain_text_is_mostly_read_and_never_misread(read, text):
    readings = [read(text, *face) for face in FACES]
    assert set(readings) <= {text.replace(" ", ""), ""}
    assert readings.count("") <= len(FACES) // 4


@pytest.mark.parametrize("text", ["Zoë Adams", "Müller", "café", "€ 12", "Настройки", "Straße", "a1b", "l0ad"])
def test_other_characters_and_look_alikes_are_left(read, text):
    assert {read(text, *face) for face in FACES} == {""}


def test_a_screen_may_hold_both_kinds(reader):
    labels = ["Customer", "Müller", "1,250.00", "设置"]
    assert names(reader.read(Picture(family="Noto Sans CJK SC", size=15).column(20, 10, labels, 40).frame)) == labels


@pytest.mark.parametrize("classes", [[1], [1, 1], [1, 2], [2, 1, 2]])
def test_a_readings_likelihood_is_that_of_all_its_paths(classes):
    odds = np.random.default_rng(1).dirichlet(np.ones(4), 5)
    total = sum(
        math.prod(odds[step, each] for step, each in enumerate(path))
        for path in itertools.product(range(4), repeat=len(odds))
        if [each for each, _ in itertools.groupby(path) if each in (1, 2)] == classes
    )
    assert likelihood(odds, classes) == pytest.approx(total)


def test_the_shipped_weights_stay_small():
    sizes = [each.stat().st_size for each in files("gui_harness").rglob("*.onnx")]
    assert len(sizes) == 3 and sum(sizes) < 8_000_000
