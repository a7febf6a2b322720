"""The real pixel sources, on drawn screens."""

import random
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth
from gui_harness.perception.engines.rapid import RapidEngine
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.perception.ocr.source import OcrSource
from gui_harness.perception.perceiver import Perceiver
from gui_harness.perception.regions import RegionSource
from tests.support.scenes import Screen, window

LABELS = ["Open", "Save As", "Total 108", "Total 103", "Cancel", "Print", "7"]


@pytest.fixture(scope="module")
def perceiver_of(ocr_cache):
    engine = RapidEngine(SimpleNamespace(settings={}, cache_dir=ocr_cache))

    def build(screen):
        context = SimpleNamespace(text=CachingReader([("rapidocr", lambda: engine)], notify=pytest.fail), settings={})
        return Perceiver(screen, {"ocr": OcrSource(context), "regions": RegionSource(context)}, notify=pytest.fail)

    return build


def write(screen, text, x, y, *, framed=False, paper=255):
    image = Image.fromarray(screen.pixels)
    pen = ImageDraw.Draw(image)
    pen.rectangle((x, y, x + 100, y + 28), (paper,) * 3, (120, 120, 120) if framed else None)
    pen.text((x + 50, y + 14), text, (0 if paper > 128 else 240,) * 3, ImageFont.load_default(15), anchor="mm")
    screen.pixels = np.array(image)


def change(screen, rng):
    x, y = rng.randrange(300), rng.randrange(270)
    kind = rng.choice(["label", "label", "button", "dark", "wipe", "scroll", "caret", "window", "nothing"])
    if kind in ("label", "button", "dark"):
        write(screen, rng.choice(LABELS), x, y, framed=kind == "button", paper=40 if kind == "dark" else 255)
    elif kind == "wipe":
        screen.pixels[y : y + 40, x : x + 60] = 255
    elif kind == "scroll":
        screen.pixels = np.roll(screen.pixels, rng.randint(-30, 30), axis=rng.randrange(2))
    elif kind == "caret":
        screen.pixels[y : y + 16, x] ^= 255
    elif kind == "window":
        screen.stack = [window(1, Box.of_size(x, y, 200, 150), bar=20)]


@pytest.mark.parametrize("seed", range(6))
def test_the_incremental_scene_equals_a_fresh_one_after_any_changes(perceiver_of, seed):
    rng, screen = random.Random(seed), Screen()
    perceiver = perceiver_of(screen)
    other_looks = [
        partial(perceiver.observe, Depth.STRUCTURE),
        partial(perceiver.observe, Depth.TEXT, wanted=["Save As"]),
        partial(perceiver.observe, region=Box(50, 40, 260, 200)),
    ]
    seen = 0
    for _ in range(8):
        for _ in range(rng.randint(1, 3)):
            change(screen, rng)
            if rng.random() < 0.5:
                rng.choice(other_looks)()
        elements = perceiver.observe().elements
        assert elements == perceiver_of(screen).observe().elements
        seen += len(elements)
    assert seen


def test_one_changed_digit_is_seen(perceiver_of):
    screen = Screen()
    perceiver = perceiver_of(screen)
    for total in ("Total 108", "Total 103", "Total 108"):
        write(screen, total, 40, 40)
        assert " ".join(element.name for element in perceiver.observe().elements) == total


def test_a_drawn_button_is_one_element(perceiver_of):
    screen = Screen()
    write(screen, "Cancel", 40, 40, framed=True, paper=225)
    (button,) = perceiver_of(screen).observe().elements
    assert (button.role, button.name, button.sources) == ("control", "Cancel", ("ocr", "regions"))


@pytest.mark.parametrize("shade", [0, 128, 255])
def test_a_blank_screen_is_an_empty_scene(perceiver_of, shade):
    screen = Screen(1920, 1080)
    screen.pixels[:] = shade
    assert perceiver_of(screen).observe().elements == ()
