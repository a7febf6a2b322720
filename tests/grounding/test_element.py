from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from gui_harness.core.element import Element, Window, Word
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Target
from gui_harness.grounding.element import ElementGrounder
from gui_harness.grounding.element.naming import name_element

DEPTHS = {"templates": Depth.MEMORY, "ocr": Depth.TEXT, "regions": Depth.SHAPES}
MAIN = Window(1, "Orders", "shop", Box(0, 0, 800, 600), Box(0, 0, 800, 600), focused=True, pid=7)
DIALOG = Window(
    2, "Unsaved changes", "shop", Box(400, 400, 700, 580), Box(400, 400, 700, 580), "dialog", pid=7, owner=1
)


def at(role, name, x, y, *, source="accessibility", window=1, width=80, **more):
    depths = frozenset({DEPTHS.get(source, Depth.STRUCTURE)})
    return Element(role, name, Box.of_size(x, y, width, 20), (source,), window=window, depths=depths, **more)


def scene_of(*elements, windows=(MAIN,)):
    numbered = (replace(element, id=number) for number, element in enumerate(elements, 1))
    return Scene(Frame(np.zeros((600, 800, 3), np.uint8)), tuple(numbered), windows)


def ground(scene, text, remembered=(), text_reader=None, **more):
    memory = SimpleNamespace(components=lambda: [SimpleNamespace(names=remembered)])
    context = SimpleNamespace(observe=lambda *_: scene, memory=memory, text=text_reader)
    return ElementGrounder(context).ground(Target(text, **more), scene)


FORM = scene_of(
    at("menu", "File", 0, 0),
    at("button", "New Tab", 100, 0),
    at("tab", "New", 200, 0),
    at("text", "Name:", 0, 40),
    at("field", "", 100, 40),
    at("text", "First name", 0, 70),
    at("field", "First name", 100, 70),
    at("text", "Ada", 0, 100),
    at("button", "Delete", 100, 100),
    at("text", "Bob", 0, 130),
    at("button", "Delete", 100, 130),
    at("button", "ok", 0, 160),
    at("button", "Ok", 100, 160),
    at("button", "Row 12", 0, 190),
    at("button", "Don't Save", 100, 190),
    at("menuitem", "Print…", 200, 190),
    at("button", "Wrap Text", 300, 190),
    at("text", 'Click on the "Yes" button.', 0, 220, width=300),
)


@pytest.mark.parametrize(
    ("text", "corner"),
    [
        ("the File menu", (0, 0)),
        ("file", (0, 0)),
        ("New Tab", (100, 0)),
        ("the New tab", (200, 0)),
        ("the Name field", (100, 40)),
        ("the field right of Name", (100, 40)),
        ("the First name field", (100, 70)),
        ("the second field", (100, 70)),
        ("the second Delete button", (100, 130)),
        ("the last Delete", (100, 130)),
        ("Delete next to Ada", (100, 100)),
        ("the Delete button in the row of Bob", (100, 130)),
        ("Delete in the Bob row", (100, 130)),
        ('the "Ok" button', (100, 160)),
        ("button ok", (0, 160)),
        ('"Print..."', (200, 190)),
        ("Print", (200, 190)),
        ("Wrap", (300, 190)),
    ],
)
def test_a_description_finds(text, corner):
    assert ground(FORM, text).box[:2] == corner


@pytest.mark.parametrize(
    "text", ["Row 1", "Row 13", "Save", '"Wrap"', 'the "Yes" button', "the third Delete button", "the File checkbox"]
)
def test_a_near_miss_is_refused(text):
    with pytest.raises(TargetNotFound):
        ground(FORM, text)


def test_a_label_that_memory_knows_is_never_matched_in_part():
    with pytest.raises(TargetNotFound):
        ground(FORM, "Wrap", remembered=("Wrap",))


def test_a_tie_lists_both_and_offers_a_way_to_say_which():
    with pytest.raises(AmbiguousTarget) as caught:
        ground(FORM, "Delete")
    assert 'button "Delete" at (140, 110)' in str(caught.value)
    assert 'for example: the "Delete" button right of "Bob"' in str(caught.value)
    with pytest.raises(AmbiguousTarget):
        ground(FORM, "OK")


def test_a_value_is_a_label_and_never_grammar():
    with pytest.raises(TargetNotFound):
        ground(FORM, "${who}", values={"who": "the second Delete button"})
    assert ground(FORM, "Delete right of ${who}", values={"who": "Bob"}).y == 140


def test_every_element_can_be_named_back():
    for element in FORM.elements:
        assert ground(FORM, name_element(element, FORM)).box == element.box


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("at 25%, 50% of New Tab", (120, 10)),
        ("100%, 0% of the Name field", (179, 40)),
        ("20 px right of Delete next to Ada", (199, 110)),
        ("5 pixels below the File menu", (40, 24)),
        ("at 50%, 12.5% of the window", (400, 75)),
        ('at 10%, 10% of the window "Orders"', (80, 60)),
        ("at 300, 200", (300, 200)),
    ],
)
def test_an_offset_is_measured_from_its_target(text, point):
    assert ground(FORM, text).point == point


@pytest.mark.parametrize(
    "text", ["at 900, 10", "50 px above the File menu", "at 150%, 10% of New Tab", "9 px below Nope"]
)
def test_an_offset_that_leads_nowhere_is_refused(text):
    with pytest.raises(TargetNotFound):
        ground(FORM, text)


def test_a_label_wins_over_an_offset():
    scene = scene_of(at("text", "Size", 0, 0), at("button", "20 px", 300, 0), at("cell", "300, 200", 0, 50))
    assert [ground(scene, text).point for text in ("20 px right of Size", "300, 200")] == [(340, 10), (40, 60)]


def test_every_relation_of_a_chain_must_hold():
    rows = [("text", "Ada", 0, 30), ("text", "Bob", 0, 60), ("text", "Home", 100, 0), ("text", "Work", 200, 0)]
    scene = scene_of(*(at(*each) for each in rows), *(at("field", "", x, y) for y in (30, 60) for x in (100, 200)))
    assert ground(scene, 'the field below Work in the row of Bob in "Orders"').point == (240, 70)
    with pytest.raises(TargetNotFound):
        ground(scene, 'the field below Work in the row of Bob in "Invoices"')


@pytest.mark.parametrize("modal", [True, False])
def test_the_upper_of_two_stacked_dialogs_wins(modal):
    upper = replace(DIALOG, id=3, title="Sure?", modal=modal, outer=Box(380, 380, 600, 470))
    buttons = at("button", "OK", 610, 550, window=2), at("button", "OK", 500, 440, window=3)
    scene = scene_of(*buttons, windows=(MAIN, replace(DIALOG, modal=modal), upper))
    assert ground(scene, "OK", window=2).element.window == 3


def test_a_modal_dialog_wins_and_blocks():
    elements = at("button", "Save", 0, 0), at("button", "Help", 100, 0), at("button", "Save", 500, 500, window=2)
    with pytest.raises(AmbiguousTarget):
        ground(scene_of(*elements, windows=(MAIN, DIALOG)), "Save")
    assert ground(scene_of(*elements, windows=(MAIN, DIALOG)), 'the Save button in "Unsaved changes"').x == 540
    modal = scene_of(*elements, windows=(MAIN, replace(DIALOG, modal=True)))
    assert ground(modal, "Save").x == 540
    with pytest.raises(TargetNotFound, match=r'behind a dialog\. The dialog "Unsaved changes" is open'):
        ground(modal, "Help")


def test_the_click_avoids_a_control_that_overlaps():
    scene = scene_of(at("button", "ONE", 0, 0), at("button", "TWO", 30, 5))
    assert not scene.elements[1].box.contains(ground(scene, "button ONE").point)


def test_pixels_allow_for_misread_letters_but_not_digits():
    scene = scene_of(at("text", "lnsert Row", 0, 0, source="ocr"), at("text", "Sheet1", 0, 50, source="ocr"))
    assert ground(scene, "Insert Row").y == 10
    assert ground(scene, "the Sheet 1 tab").y == 60
    with pytest.raises(TargetNotFound):
        ground(scene, "Sheet7")


def test_on_pixels_bare_words_beside_an_anchor_are_never_passed_over():
    words = [at("text", name, 0, y, source="ocr") for name, y in (("Cut", 0), ("Copy", 30))]
    assert ground(scene_of(*words), "the button below Cut").y == 40
    with pytest.raises(AmbiguousTarget):
        ground(scene_of(*words, at("control", "A1", 0, 90, source="regions")), "the button below Cut")


def test_words_that_only_lie_in_a_wrapped_texts_box_do_not_name_it():
    wrapped = Element(
        "text", "before and after", Box(0, 0, 200, 40), ("accessibility", "ocr"), aliases=("sed",), window=1
    )
    assert ground(scene_of(wrapped, at("text", "sed", 300, 0)), 'the link "sed"').x == 340


def test_the_program_at_work_wins_however_the_words_are_read():
    other = Window(3, "Notes", "editor", Box(0, 300, 800, 600), Box(0, 300, 800, 600), pid=8)
    theirs = at("menu", "File", 0, 300, window=3, aliases=("File menu",))
    scene = scene_of(at("menu", "File", 0, 0), theirs, windows=(MAIN, other))
    assert ground(scene, "the File menu", window=1).element.window == 1


def test_a_page_s_input_keeps_its_own_label():
    page = [("text", "Country", 0, 40), ("field", "Country", 0, 62), ("combobox", "Tags", 90, 40)]
    scene = scene_of(*(at(*each, source="dom") for each in page))
    assert ground(scene, "Country", purpose="choose").element.name == "Country"


def test_a_number_that_ocr_joined_to_the_next_column_is_a_cell_of_its_own():
    def text(*words, y):
        read = tuple(Word(word, Box(x, y, x + 30, y + 12)) for word, x in words)
        box, name = Box.around(word.box for word in read), " ".join(word.text for word in read)
        return Element("text", name, box, ("ocr",), window=1, words=read, depths=frozenset({Depth.TEXT}))

    rows = [("Name", "Limit", "Note"), ("Bob", "20", "new")]
    cells = [
        text((word, x), y=20 * n) for n, row in enumerate(rows) for word, x in zip(row, (0, 100, 140), strict=True)
    ]
    scene = scene_of(*cells, text(("Ada", 0), y=40), text(("10", 100), ("late", 140), y=40))
    assert ground(scene, "the Limit cell in the row of Ada", purpose="read").element.name == "10"


def test_an_icon_is_known_by_its_name_in_the_theme():
    scene = scene_of(at("button", "open-menu-symbolic", 0, 0), at("button", "user-trash-symbolic", 100, 0))
    assert ground(scene, "the delete button").element.name == "user-trash-symbolic"


def test_a_square_button_is_known_by_the_picture_for_its_name():
    add, create = (
        replace(at("button", name, 0, 0), box=Box(x, 0, x + 40, 30)) for name, x in (("Add", 0), ("Edit it", 50))
    )
    scene = scene_of(add, create)
    assert [ground(scene, f"the {word} button").element.name for word in ("plus", "pencil")] == ["Add", "Edit it"]


def test_below_a_heading_is_as_wide_as_its_section():
    fields = at("field", "User", 100, 30), at("field", "User", 400, 30), at("field", "User", 100, 130)
    scene = scene_of(at("text", "Add", 0, 0), at("text", "Find", 300, 0), at("text", "Edit", 0, 100), *fields)
    boxes = [ground(scene, f"the User field below {heading}").box for heading in ("Add", "Find", "Edit")]
    assert boxes == [each.box for each in fields]


def test_a_number_before_a_link_is_no_part_of_its_name_and_one_after_it_is():
    scene = scene_of(at("link", "{1} Open orders", 0, 0), at("link", "report (1)", 0, 30))
    assert ground(scene, '"Open orders"').element.name == "{1} Open orders"
    with pytest.raises(TargetNotFound):
        ground(scene, '"report"')


def test_what_a_field_holds_places_another_field_and_no_button():
    fields = at("field", "Account", 0, 0, value="Food"), at("field", "Account", 0, 30), at("field", "Account", 0, 60)
    scene = scene_of(*fields, at("button", "Delete", 100, 0))
    assert ground(scene, 'the Account field below "Food"').box == fields[1].box
    with pytest.raises(TargetNotFound):
        ground(scene, 'Delete in the row of "Food"')
