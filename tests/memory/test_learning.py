import json
from dataclasses import replace

import pytest

from gui_harness.core.element import Element, Window
from gui_harness.core.frame import Frame
from gui_harness.core.scene import Scene
from gui_harness.engine import labelling
from gui_harness.memory.packs import export_pack
from gui_harness.memory.store import FORGET_AFTER
from gui_harness.verbs import Type
from tests.support.drawn_screens import Drawing, by_label, pointed
from tests.support.model_context import model_context

TOOLS = ("house", "flag", "zoom in", "cross", "bin")


def with_tools(*tools, **style):
    drawing = Drawing(**style)
    drawing.boxes = drawing.toolbar(*tools)
    return drawing


@pytest.fixture
def taught(mind):
    drawing = with_tools(*TOOLS)
    for name, box in drawing.boxes.items():
        mind.step(drawing, name, pointed(box))
    assert len(mind.names()) == len(TOOLS)
    return mind


def test_nothing_is_learned_from_an_unverified_step_or_an_uncaptured_frame(mind):
    drawing = with_tools(*TOOLS)
    mind.step(drawing, "flag", pointed(drawing.boxes["flag"]), verified=False)
    frame = Frame.on_demand(drawing.scene.frame.box, pytest.fail)
    mind.learner.after_step("click flag", Scene(frame), frame, [("flag", pointed(drawing.boxes["flag"]))], True)
    assert mind.learner.routes(Scene(frame)) == [] and not mind.store.path.exists()


def test_a_known_control_is_not_learned_twice(taught):
    before, drawing = taught.store.components(), with_tools(*TOOLS, at=(60, 40))
    taught.step(drawing, "flag", by_label(taught.see(drawing, "flag")[0]))
    assert taught.store.components() is before


def test_a_partial_match_is_learned_under_the_controls_own_name(mind):
    drawing = Drawing()
    mind.step(drawing, "Save", by_label(Element("menuitem", "Save As", drawing.text("Save As", 20, 20))))
    assert mind.names() == ["Save As"]


@pytest.mark.parametrize("role", ["field", "cell", "combobox"])
def test_the_content_of_a_labelled_control_is_not_taken_for_its_look(mind, role):
    drawing = Drawing()
    mind.step(drawing, "Total", by_label(Element(role, "Total", drawing.field("1234", 60, 60), ("accessibility",))))
    assert mind.names() == []


@pytest.mark.parametrize("shift", [0, 20])
def test_a_tooltip_over_a_control_is_not_learned_as_its_look(mind, shift):
    drawing = with_tools("flag")
    tip = drawing.fill(drawing.boxes["flag"].grow(8).shift(shift, 0), 250)
    drawing.text("tip", 20 + shift, 16)
    drawing.windows += (Window(2, "", "notes", tip, tip, "tooltip"),)
    mind.step(drawing, "Flag", by_label(Element("button", "Flag", drawing.boxes["flag"])))
    assert mind.names() == []


def test_one_of_many_copies_that_nothing_tells_apart_is_not_learned(mind):
    drawing = Drawing(size=(520, 370))
    boxes = [drawing.icon("bin", 200, 10 + 30 * number) for number in range(12)]
    mind.step(drawing, "the sixth bin", pointed(boxes[5]))
    assert mind.names() == []


def test_a_removed_control_is_forgotten_at_the_fifteenth_step(taught):
    drawing = with_tools(*TOOLS[:-1])
    for _ in range(FORGET_AFTER - 1):
        taught.see(drawing, "bin")
        taught.step(drawing)
    assert "bin" in taught.names()
    taught.step(drawing)
    assert taught.names() == sorted(TOOLS[:-1])


def test_one_sighting_clears_the_misses(taught):
    for drawing in [with_tools(*TOOLS[:-1])] * 10 + [with_tools(*TOOLS)] + [with_tools(*TOOLS[:-1])] * 10:
        taught.step(drawing)
    assert list(taught.store.misses().values()) == [10]


def elsewhere():
    drawing = with_tools("bars", "minus")
    drawing.rows("Row 1")
    return drawing


def covered():
    drawing = with_tools(*TOOLS)
    box = drawing.fill(drawing.boxes["bin"], 200)
    drawing.windows += (Window(2, "Clock", "clock", box, box),)
    return drawing


def greyed():
    drawing = Drawing()
    drawing.toolbar(*TOOLS, greyed=["bin"])
    return drawing


@pytest.mark.parametrize("screen", [elsewhere, covered, greyed, lambda: with_tools(*TOOLS, dark=True)])
def test_memory_does_not_erase_itself(taught, screen):
    drawing = screen()
    for _ in range(2 * FORGET_AFTER + 1):
        taught.step(drawing)
    assert taught.names() == sorted(TOOLS)


def test_verified_steps_become_routes_without_what_was_typed(mind):
    home, settings = with_tools("house", "flag"), with_tools("bars", "cross")
    mind.step(home, "the flag", pointed(home.boxes["flag"]), after=settings)
    mind.step(settings, "the bars", pointed(settings.boxes["bars"]), after=settings)
    mind.step(settings, step=Type('my "private" note', "Name").as_route('fill Name with "my ""private"" note"'))
    mind.step(home, step="press f9", verified=False)
    assert mind.learner.routes(home.scene) == ["click the flag; click the bars", 'click the flag; type "…" into Name']
    assert mind.learner.routes(with_tools("minus").scene) == []
    assert b"private" not in export_pack(mind.store)


def screen_to_label():
    drawing = with_tools(*TOOLS)
    elements = [Element("icon", "", box, ("regions",)) for box in drawing.boxes.values()]
    field = drawing.field("my diary", 20, 120)
    elements += [
        Element("text", "Print", drawing.text("Print", 20, 80), ("ocr",)),
        Element("button", "Undo", drawing.text("Undo", 120, 80, greyed=True), states=frozenset({"disabled"})),
        Element("field", "", field),
        Element("text", "my diary", field.grow(-3), ("ocr",)),
    ]
    drawing.elements = [replace(element, id=number) for number, element in enumerate(elements, 1)]
    return drawing


def test_a_screen_is_learned_from_its_names_alone_without_a_model(mind):
    mind.learner.learn_screen(screen_to_label().scene, None)
    assert mind.names() == ["Print"] and len(mind.store.states.all()) == 1


def test_a_model_names_the_icons_in_batches(mind, monkeypatch):
    monkeypatch.setattr(labelling, "BATCH", 3)
    replies = [
        "I see five icons.",
        json.dumps({"names": {"1": "Home", "2": None, "3": "Zoom\nin", "6": "Not asked"}}),
        json.dumps({"names": {"4": "x" * 500, "5": "Delete"}}),
    ]
    drawing = screen_to_label()
    with model_context(replies) as context:
        mind.learner.learn_screen(drawing.scene, context.model)
        assert "4, 5" in context.requests[2].text and context.requests[2].images
    assert mind.names() == ["Delete", "Home", "Print", "Zoom in"]
    drawing.elements = []
    assert [drawing.boxes["bin"].contains(one.box.center) for one in mind.see(drawing, "Delete")] == [True]
