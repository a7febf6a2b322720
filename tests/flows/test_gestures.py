"""The recorder's reasoning, with no display."""

from dataclasses import replace

import numpy as np
import pytest

from gui_harness.core.element import Element, Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene
from gui_harness.flows.recording.arranging import arrangements
from gui_harness.flows.recording.film import Moment, Reading, Shot
from gui_harness.flows.recording.gestures import Gatherer
from gui_harness.flows.recording.inputs import Input
from gui_harness.flows.recording.places import drag_step
from gui_harness.flows.recording.secrecy import newly_shown
from gui_harness.language.parser import Parser
from gui_harness.verbs import BUILT_IN

FRAME = Frame(np.zeros((4, 4, 3), np.uint8))
MOMENT = Moment((Shot(0, FRAME, (), None),), Reading(0, 0, Scene(FRAME)))
NOTES = Window(1, "a.txt", "notes", Box(0, 20, 90, 90), Box(0, 0, 90, 90))


def gathered(inputs):
    gatherer = Gatherer()
    return [*(gesture for each in inputs for gesture in gatherer.feed(each, MOMENT)), *gatherer.finish(MOMENT)]


def button(*events):
    return gathered(Input(kind, time, "left", point=Point(x, 0)) for kind, time, x in events)


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("a x backspace b", ["ab"]),
        ("a c left b right d", ["abcd"]),
        ("a x b left left delete", ["ab"]),
        ("a backspace backspace backspace", ["", "backspace×2"]),
        ("a tab tab b enter enter", ["a", "tab×2", "b", "enter×1", "enter×1"]),
    ],
)
def test_typing_is_one_text_with_its_corrections(keys, wanted):
    gestures = gathered(Input("text" if len(key) == 1 else "key", 0, key) for key in keys.split())
    assert [each.text if hasattr(each, "text") else f"{each.chord}×{each.count}" for each in gestures] == wanted


def test_clicks_double_clicks_and_drags_are_told_apart():
    assert [each.count for each in button(("press", 0, 0), ("release", 0.1, 2), ("press", 0.2, 1))] == [2]
    assert [each.count for each in button(("press", 0, 0), ("release", 0.1, 0), ("press", 0.6, 0))] == [1, 1]
    assert button(("press", 0, 0), ("release", 1, 50))[0].dropped[0] == (50, 0)


def test_a_shape_that_ends_where_it_began_is_a_drag():
    way = (Point(60, 0), Point(60, 60))
    [drawn] = gathered([Input("press", 0, "left"), Input("release", 1, "left", way=way)])
    assert (drawn.dropped[0], drawn.way) == ((0, 0), way)


@pytest.mark.parametrize(
    ("role", "name", "path", "step"),
    [
        ("slider", "Volume", [(10, 45), (30, 48), (59, 70)], "drag 1%, 51% of {0} to 99%, 99% of {0}"),
        (
            "image",
            "(canvas)",
            [(10, 45), (35, 46), (59, 45), (59, 69)],
            "drag 1%, 51% of {0} through 99%, 51% of {0} to 99%, 99% of {0}",
        ),
        ("image", "(canvas)", [(10, 45), (80, 50)], "drag 1%, 51% of {0} by 70, 5"),
    ],
)
def test_a_drag_on_a_surface_is_measured_in_it(role, name, path, step):
    surface = Element(role, name, Box(10, 20, 60, 70), ("accessibility",), window=1, id=1, live=object())
    written = drag_step([Point(*each) for each in path], Scene(FRAME, (surface,), (NOTES,)))
    assert written == step.format("the canvas" if role == "image" else 'the "Volume" slider')
    assert Parser(BUILT_IN).parse_one(written).action.targets[0].startswith("1%, 51% of the ")


def test_a_scroll_lasts_until_it_turns():
    gestures = gathered(Input("scroll", 0, notches=(0, down)) for down in (1, 1, 1, -1))
    assert [each.down for each in gestures] == [3, -1]


@pytest.mark.parametrize(
    ("typed", "before", "after", "shown"),
    [
        ("Ada Lovelace", ["Name"], ["Name", "Ada Love1ace"], True),
        ("a rather long line of text", [], ["ng line of text"], True),
        ("Name", ["Name"], ["Name", "Name"], True),
        ("hunter22", [], ["••••••••"], False),
        ("password", ["Password:"], ["Password: |"], False),
        ("ada.lovelace@example.org4711", [], ["ada.lovelace@example.org"], False),
        ("correct horse", [], ["or"], False),
    ],
)
def test_text_counts_as_shown_only_when_all_of_it_came(typed, before, after, shown):
    assert newly_shown(typed, before, after) == shown


@pytest.mark.parametrize(
    ("after", "steps"),
    [
        ([], ['close the window "notes"']),
        ([replace(NOTES, maximized=True)], ['maximize the window "notes"']),
        ([replace(NOTES, focused=True)], ['focus the window "notes"']),
        ([replace(NOTES, outer=NOTES.outer.shift(5, 5))], []),
    ],
)
def test_work_on_a_title_bar_is_written_as_its_result(after, steps):
    assert list(arrangements([NOTES], after)) == steps
