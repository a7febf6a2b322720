import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui_harness.core.element import Element
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.perception.compact import describe_element, describe_scene, estimate_tokens, quote
from tests.support.scenes import Screen, window

BOX = Box(10, 10, 30, 20)


def scene(elements, windows=()):
    numbered = tuple(replace(element, id=number) for number, element in enumerate(elements, 1))
    return Scene(Screen().capture(), numbered, tuple(windows))


def test_an_element_is_one_line_with_its_place_in_the_models_terms():
    field = Element("field", "Name", BOX, value="Ada", states=frozenset({"focused", "editable"}), id=4)
    assert describe_element(field) == '[4] field "Name" = "Ada" focused (20,15)'
    assert describe_element(field, lambda box: f"<{box.x0}>").endswith("focused <10>")


def test_a_password_is_not_shown():
    field = Element("field", "", BOX, value="hunter2", aliases=("hunter2",), states=frozenset({"password"}))
    assert "hunter2" not in describe_element(field)


@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from('"\\\n\u2028\x85\u202e'), max_size=100))
def test_screen_text_stays_one_quoted_string(text):
    assert json.loads(quote(text)) == text
    assert len(quote(text).splitlines()) == 1


def test_the_menu_and_the_window_in_use_come_first():
    windows = [window(1, BOX, "Editor", focused=True), window(2, BOX, "Other"), window(3, BOX, "", kind="popup")]
    elements = [Element("button", name, BOX, window=number) for number, name in enumerate("ABC", 1)]
    elements.append(Element("text", "Edltor", BOX, within=(("titlebar", ""),), window=1))
    assert describe_scene(scene(elements, windows)).splitlines() == [
        'popup of "app":',
        '[3] button "C" (20,15)',
        'window "Editor" of "app" focused:',
        '[1] button "A" (20,15)',
        'window "Other" of "app":',
        '[2] button "B" (20,15)',
    ]


def test_a_sheet_is_condensed_to_its_filled_cells():
    values = {"A1": "Item", "B1": "Price"}
    cells = [
        Element("cell", name := f"{letter}{row}", BOX.shift(20 * column, 10 * row), value=values.get(name, ""))
        for row in range(1, 51)
        for column, letter in enumerate("ABC")
    ]
    assert describe_scene(scene(cells)).splitlines() == [
        'cells from (20,25): [1] A1="Item" [2] B1="Price"',
        "148 empty cells, between C1 and C50",
    ]


@pytest.mark.parametrize("tokens", [100, 500, 2000])
def test_the_budget_holds_and_what_was_cut_is_said(tokens):
    elements = [Element("link", f"Link number {number}", BOX, window=1) for number in range(900)]
    elements.append(Element("field", "Search", BOX, states=frozenset({"focused"}), window=1))
    text = describe_scene(scene(elements, [window(1, BOX, focused=True)]), tokens=tokens)
    assert tokens / 2 < estimate_tokens(text) <= tokens
    assert '[901] field "Search"' in text
    cut = 900 - text.count("] link")
    assert text.endswith(f"Left out for length: {cut} elements (mostly {cut} link).")


def test_a_blank_screen_is_said_to_be_so():
    assert "no window" in describe_scene(scene([]))
