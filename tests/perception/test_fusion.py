from gui_harness.core.element import Character, Element, Word
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth
from gui_harness.perception.fusion import Layer, fuse
from tests.support.scenes import window

DEPTHS = {"tree": Depth.STRUCTURE, "templates": Depth.MEMORY, "ocr": Depth.TEXT, "regions": Depth.SHAPES}
FACE, INK = Box(100, 100, 180, 130), Box(120, 108, 160, 122)


def seen(source, role, name, box, states="", **details):
    return Element(role, name, box, (source,), states=frozenset(states.split()), **details)


def text(name, box=INK):
    return seen("ocr", "text", name, box, words=(Word(name, box),))


def fused(*elements, windows=()):
    layers = [Layer(depth, [e for e in elements if e.sources == (name,)]) for name, depth in DEPTHS.items()]
    return fuse([layer for layer in layers if layer.elements], windows)


def summary(elements):
    return [(element.role, element.name) for element in elements]


def test_a_sign_that_was_read_off_a_nameless_button_is_no_name_for_it():
    (arrow,), (word,) = (fused(seen("tree", "button", "", FACE), text(read)) for read in (".", "OK"))
    assert (arrow.name, arrow.aliases, word.name) == ("", (".",), "OK")


def test_four_sightings_of_a_button_are_one_element():
    (button,) = fused(
        seen("tree", "button", "Save document", FACE),
        seen("templates", "button", "the save thing", FACE.grow(2), "disabled drifted"),
        text("Save"),
        seen("regions", "control", "", FACE.grow(-1)),
    )
    assert (button.role, button.name, button.box) == ("button", "Save document", FACE)
    assert button.sources == ("tree", "templates", "ocr", "regions")
    assert button.aliases == ("the save thing", "Save")
    assert button.words == (Word("Save", INK),)
    assert button.states == {"drifted"}


def test_a_template_keeps_its_state_where_there_is_no_tree():
    (button,) = fused(seen("templates", "button", "Save", FACE, "disabled"), text("Save"))
    assert (button.states, button.sources) == ({"disabled"}, ("templates", "ocr"))


def test_what_a_field_holds_is_not_its_name():
    (field,) = fused(seen("tree", "field", "Name", FACE, value="Save"), text("Save"))
    assert (field.name, field.aliases, len(field.words)) == ("Name", (), 1)


def test_text_in_an_editor_or_on_a_picture_stays_text():
    for role in ("textarea", "terminal", "document", "image"):
        elements = fused(seen("tree", role, "Big", Box(0, 0, 600, 400)), text("hello"))
        assert summary(elements) == [(role, "Big"), ("text", "hello")]


def test_a_rectangle_with_one_label_is_a_control_or_a_field():
    (control,) = fused(text("OK"), seen("regions", "control", "", FACE), seen("regions", "control", "", FACE.grow(40)))
    assert (control.role, control.name, control.box) == ("control", "OK", FACE)
    (field,) = fused(text("Ada"), seen("regions", "field", "", FACE))
    assert (field.role, field.name, field.value) == ("field", "", "Ada")


def test_a_label_that_was_learned_still_joins_its_rectangle():
    (key,) = fused(seen("templates", "text", "7", INK), text("7"), seen("regions", "control", "", FACE))
    assert (key.role, key.box, key.sources) == ("control", FACE, ("templates", "ocr", "regions"))


def test_a_large_key_with_a_thin_sign_is_a_control():
    key, dash = Box(0, 0, 120, 52), Box(57, 26, 63, 27)
    assert summary(fused(text("-", dash), seen("regions", "control", "", key))) == [("control", "-")]


def test_a_large_panel_does_not_become_its_only_label():
    assert [element.box for element in fused(text("Hi"), seen("regions", "control", "", Box(90, 90, 700, 500)))] == [
        INK
    ]


def test_a_proposal_that_is_just_text_is_dropped_and_an_icon_is_kept():
    elements = fused(text("OK"), seen("regions", "icon", "", INK.grow(1)), seen("regions", "icon", "", Box(0, 0, 9, 9)))
    assert summary(elements) == [("icon", ""), ("text", "OK")]


def test_a_toggle_that_was_read_as_a_letter_is_a_toggle():
    mark, word = Box(10, 10, 24, 24), Box(30, 10, 70, 24)
    radio = seen("regions", "radio", "", mark, "checked")
    label = seen("ocr", "text", "O Red", Box.around([mark, word]), words=(Word("O", mark), Word("Red", word)))
    for elements in (fused(text("O", mark), text("Red", word), radio), fused(label, radio)):
        assert summary(elements) == [("radio", ""), ("text", "Red")]
        assert (elements[0].states, elements[1].box) == ({"checked"}, word)


def test_elements_get_their_window_and_title_bar():
    back, front = window(1, Box(0, 20, 400, 300), bar=20), window(2, Box(90, 90, 300, 200))
    hidden = window(3, Box(0, 0, 400, 300), minimized=True)
    title, under, over = fused(
        seen("tree", "button", "Under", FACE, window=1),
        text("Over"),
        text("Notes", Box(150, 3, 190, 16)),
        windows=[back, front, hidden],
    )
    assert (title.within, title.window) == ((("titlebar", ""),), 1)
    assert (under.sources, over.window, over.within) == (("tree",), 2, ())


def test_ids_follow_the_reading_order_of_uneven_rows():
    places = {"c": Box(0, 40, 30, 54), "b": Box(50, 2, 90, 32), "a": Box(0, 12, 30, 26), "d": Box(50, 38, 90, 52)}
    elements = fused(*(text(name, box) for name, box in places.items()))
    assert [(element.id, element.name) for element in elements] == list(enumerate("abcd", 1))


def test_a_tick_box_that_is_drawn_in_a_cell_is_a_thing_of_its_own():
    elements = fused(seen("tree", "cell", "", FACE), seen("regions", "checkbox", "", Box(104, 108, 118, 122)))
    assert sorted(summary(elements)) == [("cell", ""), ("checkbox", "")]


def test_a_label_that_floats_in_a_field_names_it():
    field = seen("regions", "field", "", Box(100, 100, 400, 156))
    for top in (95, 108):
        found = fused(text("Quantity", Box(114, top, 160, top + 10)), text("42", Box(114, 130, 130, 142)), field)
        assert [(each.name, each.value) for each in found if each.role == "field"] == [("Quantity", "42")]
    assert summary(fused(text("Quantity", Box(100, 86, 160, 98)), field)) == [("text", "Quantity"), ("field", "")]


def test_a_word_that_was_read_through_a_switch_is_parted():
    lefts = (100, 108, 116, 124, 180, 188)
    letters = tuple(Character(each, Box(x, 100, x + 8, 112)) for each, x in zip("wrapOn", lefts, strict=True))
    line = Box(100, 100, 196, 112)
    joined = seen("ocr", "text", "wrapOn", line, words=(Word("wrapOn", line, letters),))
    switch = seen("regions", "switch", "", Box(138, 97, 174, 115))
    assert summary(fused(joined, switch)) == [("text", "wrap"), ("switch", ""), ("text", "On")]
