from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui_harness.core.element import Element
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.perception.changes import changed_boxes
from gui_harness.perception.scene_changes import scene_changes
from gui_harness.perception.window_changes import window_changes
from tests.support.scenes import Screen, window

PLACE = Box(0, 0, 100, 100)


@pytest.mark.parametrize("shape", [(60, 80, 3), (61, 83, 3), (60, 80)])
def test_the_least_change_of_one_pixel_is_found(shape):
    before = np.zeros(shape, np.uint8)
    after = before.copy()
    assert changed_boxes(Frame(before), Frame(after)) == []
    after.reshape(shape[0], -1)[-1, -1] = 1
    corner = Box.of_size(shape[1] + 9, shape[0] + 19, 1, 1)
    assert changed_boxes(Frame(before, (10, 20)), Frame(after, (10, 20))) == [corner]


def test_changes_far_apart_have_their_own_boxes():
    before = np.zeros((300, 400, 4), np.uint8)
    after = before.copy()
    after[10:20, 10:30] = after[12:18, 300:310] = after[200:210, 50:60] = 9
    found = changed_boxes(Frame(before[:, :, :3]), Frame(after[:, :, :3]))
    assert found == [Box(10, 10, 30, 20), Box(300, 12, 310, 18), Box(50, 200, 60, 210)]


def test_a_frame_of_another_size_is_all_new():
    after = Frame(np.zeros((20, 30, 3), np.uint8))
    assert changed_boxes(Frame(np.zeros((10, 30, 3), np.uint8)), after) == [after.box]


@given(st.lists(st.tuples(st.integers(0, 599), st.integers(0, 399), st.integers(1, 30)), max_size=200))
def test_the_boxes_cover_every_change_and_do_not_overlap(marks):
    before = np.zeros((400, 600, 3), np.uint8)
    after = before.copy()
    for x, y, size in marks:
        after[y : y + size, x : x + size, size % 3] = size
    boxes = changed_boxes(Frame(before), Frame(after))
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    for box in boxes:
        after[box.y0 : box.y1, box.x0 : box.x1] = 0
    assert not after.any()


def test_window_changes_are_told_in_words():
    before = [window(1, PLACE, "Untitled"), window(2, PLACE, "Save As", kind="dialog", focused=True)]
    after = [
        window(1, PLACE, 'a "b"\nc', focused=True),
        window(3, PLACE, kind="popup"),
        window(4, PLACE, kind="tooltip"),
    ]
    assert window_changes(before, after) == [
        'the dialog "Save As" closed',
        r'the window "Untitled" is now titled "a \"b\"\nc"',
        r'the window "a \"b\"\nc" took the focus',
        "a menu opened",
    ]
    assert window_changes(after, after) == []


def test_values_states_and_newcomers_are_told_and_a_password_is_not():
    def scene(value, states, *more):
        elements = (
            Element("field", "Total", PLACE, value=value),
            Element("field", "PIN", PLACE, value=value, states=frozenset({"password"})),
            Element("button", "Bold", PLACE, states=frozenset(states)),
        )
        return Scene(Screen().capture(), (*elements, *more))

    assert scene_changes(scene("1", ()), scene("2", {"checked"}, Element("text", "Saved", PLACE))) == [
        'field "Total" holds "2"',
        'field "PIN" changed',
        'button "Bold" is now checked',
        'new: text "Saved"',
    ]
