"""The shipped icon model, on pictures drawn here, and tooltips on a pretend toolbar."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gui_harness import Harness
from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Window
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.engine import icon_tooltips
from gui_harness.perception.icons.model import LETTERS, NONE, IconModel, words_for_pictures
from tests.support.pictures import Picture, names
from tests.support.plugins import plant

INK = "#333"


def draw(picture, name, x, y):
    """An icon of 20 pixels, from its top left corner, with smooth edges as a toolkit draws it."""
    mask = Image.new("L", (96, 96))
    pen = ImageDraw.Draw(mask)

    def large(*points):
        return [4 * (each + 2) for each in points]

    def line(*points):
        pen.line(large(*points), 255, 8)

    if name == "search":
        pen.ellipse(large(0, 0, 14, 14), outline=255, width=8)
        line(12, 12, 19, 19)
    elif name == "close":
        line(2, 2, 17, 17)
        line(2, 17, 17, 2)
    elif name == "menu":
        for top in (3, 9, 15):
            line(0, top, 19, top)
    elif name == "trash":
        line(1, 4, 18, 4)
        line(7, 4, 7, 0, 12, 0, 12, 4)
        line(3, 4, 4, 18, 15, 18, 16, 4)
        line(7, 8, 7, 14)
        line(11, 8, 11, 14)
    elif name == "home":
        line(2, 8, 10, 1, 18, 8, 18, 18, 13, 18, 13, 12, 7, 12, 7, 18, 2, 18, 2, 8)
    else:
        pen.polygon(large(0, 19, 6, 0, 11, 12, 19, 3, 15, 19), 255)
    picture.image.paste(INK, (x - 2, y - 2), mask.reduce(4))
    return Box.of_size(x, y, 20, 20)


def still(tmp_path, picture, **options):
    picture.image.save(tmp_path / "shot.png")
    return Harness(f"image:{tmp_path / 'shot.png'}", **options)


def test_the_model_and_the_words_know_the_same_pictures():
    assert IconModel().classes == [NONE, LETTERS, *words_for_pictures()]
    assert len(words_for_pictures()) >= 100


def test_icons_are_found_by_what_they_do_and_by_what_they_show(tmp_path):
    picture = Picture(paper="#eee")
    boxes = {name: draw(picture, name, 20 + 32 * i, 12) for i, name in enumerate(("search", "menu", "home", "close"))}
    picture.text(20, 80, "A box of x and o, B + I")
    with still(tmp_path, picture) as gui:
        for target, name in {
            "the search icon": "search",
            "the magnifying glass": "search",
            "the hamburger menu": "menu",
            "the Home button": "home",
            'the "Close" icon': "close",
        }.items():
            found = gui.locate(target)
            assert (found.grounder, boxes[name].contains(found.point)) == ("icon", True), target
        for absent in ("the print icon", "the bold icon", "the add icon", '"Close"', "the search field"):
            with pytest.raises(TargetNotFound):
                gui.locate(absent)


def test_icons_that_repeat_are_told_apart_by_their_row(tmp_path):
    picture = Picture(size=15).column(20, 22, ["Ada Byron", "Grace Hopper"], pitch=40)
    _, second = (draw(picture, "trash", 300, top) for top in (20, 60))
    with still(tmp_path, picture) as gui:
        assert second.contains(gui.locate('the delete icon in the row of "Grace Hopper"').point)
        assert second.contains(gui.locate("the second trash icon").point)
        with pytest.raises(AmbiguousTarget):
            gui.locate("the delete icon")


def test_a_button_with_other_words_is_not_taken_for_its_icon(tmp_path):
    picture = Picture(size=14)
    draw(picture, "trash", 20, 20)
    picture.text(44, 22, "Purge everything")
    with still(tmp_path, picture) as gui:
        assert "Purge everything" in names(gui.observe().elements)
        with pytest.raises(TargetNotFound):
            gui.locate("the Delete button")


class Toolbar(Desktop):
    """Each icon shows its tooltip in a frame that no window list knows of, as on a remote desktop."""

    def __init__(self, *icons):
        self.icons, self.pointer, self.hovered, self.clicked = icons, (0, 0), [], []

    def _under(self, point):
        boxes = (Box.of_size(20 + 40 * index, 30, 20, 20) for index in range(len(self.icons)))
        return next((tip for box, (_, tip) in zip(boxes, self.icons, strict=True) if box.contains(point)), None)

    def windows(self):
        return [Window(1, "Paint", "paint", Box(0, 20, 480, 200), Box(0, 0, 480, 200), focused=True)]

    def capture(self, region=None):
        picture = Picture(paper="#eee", size=14)
        for index, (name, _) in enumerate(self.icons):
            draw(picture, name, 20 + 40 * index, 30)
        picture.text(20, 170, f"{len(self.clicked)} strokes")
        if tip := self._under(self.pointer):
            picture.draw.rectangle((self.pointer[0], 66, self.pointer[0] + 170, 90), "#ffffdc", "black")
            picture.text(self.pointer[0] + 8, 70, tip)
        return Frame(np.array(picture.frame.pixels)).part(region)

    def hover(self, point):
        self.pointer = point
        self.hovered += filter(None, [self._under(point)])

    def click(self, point, button="left", count=1, modifiers=()):
        self.clicked.append(self._under(point))

    def drag_along(self, path, button="left", modifiers=()):
        raise NotImplementedError

    def press(self, chord):
        raise NotImplementedError

    def type_text(self, text):
        raise NotImplementedError

    def run(self, task):
        self.pointer, self.hovered = (0, 0), []
        gui = Harness(timeout=0.05)
        gui.session.supply(desktop=self)
        with gui:
            return gui.run(task).success


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(icon_tooltips, "_STAYS_SECONDS", 0.01)
    monkeypatch.setattr(icon_tooltips, "_APPEARS_SECONDS", 0.05)


def test_an_unknown_icon_is_found_by_its_tooltip_and_then_remembered(quick):
    desktop = Toolbar(("search", "Find"), ("strange", "Smudge (Ctrl+M)"))
    assert desktop.run("click the smudge icon")
    assert desktop.clicked == ["Smudge (Ctrl+M)"]
    desktop.icons = ("search", "Find"), ("strange", "Not shown in time")
    assert desktop.run("click the smudge icon")
    assert desktop.clicked[1:] == ["Not shown in time"]


def test_a_label_needs_a_tooltip_to_be_taken_for_an_icon(quick):
    desktop = Toolbar(("close", "Remove the layer"))
    assert not desktop.run("click Close")
    assert desktop.run("click the close icon if present")
    desktop.icons = (("close", "Close"),)
    assert desktop.run("click Close")
    assert desktop.clicked == ["Close"]


NAMESAKES = """from gui_harness.plugins import *
class Tree:
    depth = Depth.STRUCTURE
    def __init__(self, context): pass
    def perceive(self, look):
        return [Element("button", "Search", Box(x, 24, x + 32, 56), window=1) for x in (14, 54)]

@hookimpl
def register_sources(register):
    register("tree", Tree)
"""


def test_of_two_buttons_with_one_name_the_one_that_looks_it_is_meant(quick, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(plant(tmp_path, namesakes=NAMESAKES))
    desktop = Toolbar(("home", "Start page"), ("search", "Find"))
    assert not desktop.run("click Search")
    assert desktop.run("click the search button")
    assert desktop.clicked == ["Find"]


def test_an_icon_comes_before_a_word_that_names_it(tmp_path):
    picture = Picture(paper="#eee").row(20, 8, ["File", "Search", "Help"], 24)
    icon = draw(picture, "search", 200, 60)
    with still(tmp_path, picture) as gui:
        assert icon.contains(gui.locate("the search icon").point)
        assert gui.locate("Search").y < 30
        assert gui.locate("the help icon").y < 30
