"""Targets on drawn screens, with the real OCR and shapes."""

import pytest
from PIL import Image, ImageDraw

from gui_harness import Harness, TargetNotFound
from tests.support.text_pages import _font

ROWS = [("Mamie Smith", "Leeds", "1,200"), ("Marnie Jones", "", "75"), ("Grace Okafor", "Lagos", "5,600")]


def draw(path):
    picture = Image.new("RGB", (640, 400), "#d9d9d9")
    pen, font = ImageDraw.Draw(picture), _font("DejaVu Sans", 13)

    def button(x, y, label, ink="#000"):
        pen.rectangle((x, y, x + 110, y + 28), outline="#555")
        pen.text((x + 55, y + 14), label, ink, font, "mm")

    for row, (name, town, limit) in enumerate([("Name", "Town", "Limit"), *ROWS]):
        y = 20 + 26 * row
        pen.text((20, y), name, "#000", font)
        pen.text((180, y), town, "#000", font)
        # Its numbers stand at the right of the column, clear of their header.
        pen.text((400, y) if row else (300, y), limit, "#000", font, "ra" if row else "la")
    button(20, 240, "All")
    button(150, 240, "Search")
    button(280, 240, "Calculate", "#a3a3a3")
    pen.rectangle((450, 240, 600, 266), fill="#fff", outline="#555")
    pen.text((458, 245), "None", "#000", font)
    pen.polygon([(582, 250), (592, 250), (587, 257)], "#000")
    button(450, 276, "OK")
    picture.save(path)
    return path


@pytest.fixture(scope="module")
def gui(tmp_path_factory):
    with Harness(f"image:{draw(tmp_path_factory.mktemp('screen') / 'screen.png')}") as gui:
        yield gui


@pytest.mark.parametrize(
    ("target", "point"),
    [
        ('"Mamie Smith"', (60, 54)),
        ('"Marnie Jones"', (60, 80)),
        ('the Limit cell in the row of "Grace Okafor"', (385, 106)),
        ('the Town cell in the row of "Marnie Jones"', (195, 80)),
        ("the Town cell in the first row", (195, 54)),
        ('the "None" dropdown', (470, 253)),
    ],
)
def test_it_finds(gui, target, point):
    assert gui.locate(target).box.contains(point)


@pytest.mark.parametrize(
    "target",
    ['"Marnie Smith"', '"Mamie Jones"', '"Ali"', "the Search field", 'the Limit cell in the row of "Marnie Smith"'],
)
def test_it_refuses(gui, target):
    with pytest.raises(TargetNotFound):
        gui.locate(target)


def test_a_greyed_button_is_disabled(gui):
    assert ["disabled" in gui.locate(label).element.states for label in ("Calculate", "Search")] == [True, False]
