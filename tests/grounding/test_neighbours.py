"""On pixels alone, a control that was not seen must not be replaced by its neighbour."""

from dataclasses import replace

import pytest

from gui_harness.core.element import Character, Word
from gui_harness.core.errors import TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth
from gui_harness.perception.fusion import Layer, fuse
from tests.grounding.test_element import at, ground, scene_of

CHECKED = frozenset({"checked"})


def words(name, x, y, width=80):
    return at("text", name, x, y, source="ocr", width=width)


def shape(role, x, y, width=20, **more):
    return at(role, "", x, y, source="regions", width=width, **more)


def remembered(role, x, y, name):
    return at(role, "", x, y, source="templates", width=20, aliases=(name,))


@pytest.mark.parametrize(
    ("purpose", "others"),
    [
        ("check", [shape("checkbox", 150, 0), words("Gift wrap", 176, 0)]),
        ("check", [shape("checkbox", 30, 25), words("Gift wrap", 56, 25)]),
        ("type", [words("Street", 30, 25, 40), shape("field", 100, 25, 200)]),
    ],
    ids=["next in the row", "next in the column", "the field below"],
)
def test_a_control_with_its_own_label_is_not_taken(purpose, others):
    with pytest.raises(TargetNotFound):
        ground(scene_of(words("Express", 30, 0), *others), "Express", purpose=purpose)


def test_a_label_with_a_colon_names_the_box_after_it():
    scene = scene_of(
        words("Bold:", 0, 0), shape("checkbox", 90, 0), words("Italic:", 120, 0), shape("checkbox", 210, 0)
    )
    assert [ground(scene, label, purpose="check").x for label in ("Bold", "Italic")] == [100, 220]


@pytest.mark.parametrize("label", ["Hex #", "X"])
def test_a_colon_is_no_part_of_a_label_whatever_it_ends_in(label):
    scene = scene_of(words(f"{label}:", 0, 0), shape("field", 90, 0, 100))
    assert ground(scene, f'the "{label}" field', purpose="type").x == 140


def test_a_box_that_is_followed_by_the_rest_of_its_label():
    scene = scene_of(words("Foreign keys", 0, 0), shape("checkbox", 150, 0), words("enabled", 176, 0))
    assert ground(scene, "Foreign keys", purpose="check").x == 160


def test_a_row_of_choices_that_was_read_as_one_line():
    row = tuple(Word(text, Box.of_size(26 + 70 * n, 0, 36, 20)) for n, text in enumerate(("Deg", "Rad", "Grad")))
    line = replace(words("Deg Rad Grad", 26, 0, 176), words=row)
    elements = fuse([Layer(Depth.TEXT, [line]), Layer(Depth.SHAPES, [shape("radio", 70 * n, 0) for n in range(3)])])
    assert [ground(scene_of(*elements), word.text, purpose="check").x for word in row] == [10, 80, 150]


def test_a_label_that_was_read_on_into_its_list():
    spans = {"Colour": (0, 55), "|": (60, 62), "Red": (67, 92)}
    row = tuple(Word(text, Box(x0, 0, x1, 20)) for text, (x0, x1) in spans.items())
    line = replace(words("Colour | Red", 0, 0, 92), words=row)
    elements = fuse([Layer(Depth.TEXT, [line]), Layer(Depth.SHAPES, [shape("control", 60, 0, 70)])])
    assert ground(scene_of(*elements), "Colour", purpose="choose").element.name == "Red"


def test_a_number_that_fills_its_spin_box_is_a_field():
    label, number = words("Margin", 0, 0), at("control", "80", 100, 0, source="ocr", width=28)
    assert ground(scene_of(label, number, shape("control", 128, 0)), "the Margin field").x == 114
    with pytest.raises(TargetNotFound):
        ground(scene_of(label, number), "the Margin field")


def test_a_key_two_columns_wide_is_not_the_display():
    keys = [at("control", "1", 0, 100, source="ocr", width=40), shape("control", 88, 124, 40)]
    scene = scene_of(words("0", 100, 0, 10), *keys, at("control", "0", 0, 124, source="ocr", width=84))
    assert ground(scene, "0").y == 134


def test_a_field_whose_text_is_selected_is_found_by_its_label():
    scene = scene_of(words("Street", 0, 0), words("Main Road", 100, 0), shape("field", 181, 0, 100))
    assert ground(scene, "the Street field").element.role == "field"


def test_an_empty_pane_is_a_text_area_only_by_its_label():
    scene = scene_of(words("Notes", 0, 0), shape("textarea", 100, 0, 200))
    assert ground(scene, "the Notes field").element.role == "textarea"
    with pytest.raises(TargetNotFound):
        ground(scene, "the editor")


def test_a_remembered_picture_does_not_name_a_box_with_another_label():
    scene = scene_of(remembered("checkbox", 0, 0, "Gift wrap"), words("Express", 26, 0))
    with pytest.raises(TargetNotFound):
        ground(scene, "Gift wrap", purpose="check")


def test_a_remembered_box_whose_state_is_not_seen_is_no_check_box():
    box = remembered("checkbox", 0, 0, "Gift wrap")
    assert ground(scene_of(box), "Gift wrap", purpose="check").element.role == "control"
    (fused,) = fuse([Layer(Depth.MEMORY, [box]), Layer(Depth.SHAPES, [shape("icon", 0, 0)])])
    assert fused.role == "control"


def test_a_remembered_shape_takes_the_state_that_is_seen():
    layers = [remembered("control", 0, 0, "Gift wrap")], [shape("checkbox", 0, 0, states=CHECKED)]
    (fused,) = fuse([Layer(Depth.MEMORY, layers[0]), Layer(Depth.SHAPES, layers[1])])
    assert (fused.role, fused.states) == ("checkbox", CHECKED)


@pytest.mark.parametrize(
    ("read", "columns"), [("厂On", [(0, 20), (26, 40), (42, 54)]), ("On", [(0, 40), (42, 54)])], ids=["read", "unread"]
)
def test_a_check_box_is_taken_off_the_first_word_of_its_label(read, columns):
    letters = tuple(Character(text, Box(x0, 0, x1, 20)) for text, (x0, x1) in zip(read, columns, strict=True))
    label = words(read, 0, 0, 54)
    label = replace(label, words=(Word(read, label.box, letters),))
    elements = fuse([Layer(Depth.TEXT, [label]), Layer(Depth.SHAPES, [shape("checkbox", 0, 0)])])
    assert ground(scene_of(*elements), "On", purpose="check").element.role == "checkbox"


def test_the_placeholder_of_a_field_that_was_not_seen_is_no_label_for_the_next():
    below = shape("field", 0, 50, 300)
    assert ground(scene_of(words("Name", 0, 0), below), "Name", purpose="type").box == below.box
    with pytest.raises(TargetNotFound):
        ground(scene_of(words("Name", 40, 0), below), "Name", purpose="type")


def test_a_column_of_lines_after_a_label_is_a_list_unless_they_have_labels_of_their_own():
    lines = [words(name, 120, 24 * row) for row, name in enumerate(("Basil", "Cheese", "Ham", "Olives"))]
    label = words("Toppings", 0, 36)
    assert ground(scene_of(label, *lines), "Toppings", purpose="choose").box == Box.around(each.box for each in lines)
    assert ground(scene_of(label, words("Herb", 0, 0), *lines), "Toppings", purpose="choose").box == label.box
