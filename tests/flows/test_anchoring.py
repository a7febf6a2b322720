"""The words and pictures that a flow keeps for a place which a model picked out."""

from dataclasses import replace

import cv2
import pytest

from gui_harness.core.element import Depth, Element, Word
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.engine.describing import Describer
from gui_harness.engine.finding import pinned
from gui_harness.flows.anchoring import Anchoring
from gui_harness.memory.store import Store
from gui_harness.planners.picking import Picker
from tests.support.scenes import Screen, window

TOOLBAR = (
    Element("field", "", Box(10, 10, 90, 30), window=1),
    Element("text", "fx ∑", Box(94, 12, 118, 28), window=1, depths=frozenset({Depth.TEXT})),
    Element("button", "Font Color", Box(120, 10, 164, 30), window=1, live=object()),
    Element("field", "Size", Box(200, 10, 290, 30), window=1),
)


def scene(shift=0):
    screen = Screen()
    cv2.rectangle(screen.pixels, (100 + shift, 100), (220 + shift, 180), (30, 30, 220), -1)
    elements = tuple(replace(each, id=number) for number, each in enumerate(TOOLBAR, 1))
    return Scene(screen.capture(), elements, (window(1, Box(0, 0, 400, 300), focused=True),))


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path, "test")
    yield store
    store.close()


def anchor(store, x, y):
    picker = Picker(scene())
    words = picker.by_point(Point(x, y), "the corner")
    return Anchoring(store, None).anchor(pinned(Target(words), picker.pins[words]), ())


@pytest.mark.parametrize(
    ("point", "words"),
    [
        ((50, 20), 'the field left of "Font Color"'),
        ((140, 22), 'the "Font Color" button'),
        ((159, 20), '90%, 52% of the "Font Color" button'),
    ],
)
def test_a_control_is_named_by_what_the_program_says_and_a_part_of_it_by_an_offset(store, point, words):
    assert anchor(store, *point).words == words


def test_words_that_were_read_name_a_place_though_they_could_be_misread():
    box = Box(20, 200, 90, 216)
    read = Element(
        "text", "Documents", box, window=1, depths=frozenset({Depth.TEXT}), words=(Word("Documents", box),), id=9
    )
    shown = replace(scene(), elements=(read,))
    assert Picker(shown).by_id(9, "the folder") == '"Documents"'


def test_a_point_on_a_canvas_is_found_by_its_picture_after_the_drawing_has_moved(store):
    kept = anchor(store, 100, 100)
    found = Describer(scene(shift=40)).locate(Target(kept.words), store.named(kept.pictures))
    assert max(abs(found.x - 140), abs(found.y - 100)) <= 1


def test_a_cell_that_is_read_is_named_by_its_column_and_row_and_not_by_its_value(store):
    rows = (("header", "Room", "Price"), ("cell", "Ash", "45"), ("cell", "Elm", "90"))
    cells = tuple(
        Element(role, name, Box.of_size(10 + 80 * x, 10 + 30 * y, 80, 30), window=1, id=2 * y + x, live=object())
        for y, (role, *names) in enumerate(rows)
        for x, name in enumerate(names)
    )
    picker = Picker(replace(scene(), elements=cells))
    words = picker.by_id(5, "", reading=True)
    pin = picker.pins[words]
    found = pinned(Target(words, purpose="read"), replace(pin, location=replace(pin.location, x=95)))
    assert Anchoring(store, None).anchor(found, ()).words == 'the "Price" cell in the row of "Elm"'


def test_a_blank_place_is_kept_by_its_position_with_a_warning(store):
    kept = anchor(store, 340, 280)
    assert kept.words.endswith("% of the window")
    assert "only by its position" in kept.remark
