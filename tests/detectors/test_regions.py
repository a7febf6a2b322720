import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.regions import labelled_forms
from gui_harness.perception.regions import RegionSource
from gui_harness.perception.regions.outlines import Picture, trace
from gui_harness.plugins import Box, Element, Frame, Look
from tests.support.desktop import open_sandbox, start, wait_until

CLAIMS = ("field", "checkbox", "radio")


def perceive(frame, region=None, known=()):
    return RegionSource(None).perceive(Look(frame, region or frame.box, (frame.box,), known=known))


def ticked(shapes):
    return sum("checked" in shape.states for shape in shapes)


def page():
    return np.full((200, 400, 3), 250, np.uint8)


def roles(pixels):
    return [shape.role for shape in perceive(Frame(pixels))]


@pytest.mark.parametrize("settings", [{}, {"theme": "dark"}, {"scale": 2, "size": "1400x1300"}], ids=str)
def test_the_controls_of_a_gtk_form(tmp_path, settings):
    truth = tmp_path / "truth.json"
    with open_sandbox(tmp_path, **settings) as desktop:
        window = start(desktop, "/usr/bin/python3", Path(__file__).with_name("gtk_form.py"), truth)
        widgets = json.loads(wait_until(lambda: truth.exists() and truth.read_text()))
        shapes = wait_until(lambda: perceive(desktop.capture(window.box)))
        # Keys leave a focus ring around the box that they tick.
        desktop.type_text("\t" * 5 + " ")
        wait_until(lambda: ticked(perceive(desktop.capture(window.box))) == ticked(shapes) + 1)
    for widget in widgets:
        inside = [shape for shape in shapes if shape.box.share_in(Box(*widget["box"])) > 0.9]
        seen = [(shape.role, "checked" in shape.states) for shape in inside]
        assert (widget["role"], widget["checked"]) in seen, widget
    assert sum(shape.role in CLAIMS for shape in shapes) == sum(widget["role"] in CLAIMS for widget in widgets)


def test_web_forms_give_most_inputs_and_no_false_one():
    wanted = found = 0
    for frame, controls in labelled_forms(range(6)):
        wanted += sum(role in CLAIMS for role, _, _ in controls)
        for shape in perceive(frame):
            if shape.role in CLAIMS:
                there = [(role, checked) for role, checked, box in controls if box.iou(shape.box) > 0.5]
                assert there == [(shape.role, "checked" in shape.states)]
                found += 1
    assert found >= 0.95 * wanted


@pytest.mark.parametrize("checked", [False, True])
def test_a_check_box_inside_a_browsers_focus_ring(checked):
    pixels = page()
    pixels[20:39, 20:39], pixels[22:37, 22:37], pixels[23:36, 23:36] = 16, 250, 118
    if checked:
        cv2.polylines(pixels, [np.array([(26, 30), (28, 32), (33, 26)])], False, (255, 255, 255), 1, cv2.LINE_AA)
    else:
        pixels[24:35, 24:35] = 255
    assert [(shape.role, "checked" in shape.states) for shape in perceive(Frame(pixels))] == [("checkbox", checked)]


def test_a_half_checked_box_is_mixed_and_a_swatch_is_no_check_box():
    pixels = page()
    cv2.rectangle(pixels, (20, 20), (35, 35), (120, 120, 120))
    assert roles(pixels) == ["checkbox"]
    cv2.rectangle(pixels, (24, 27), (31, 28), (0, 0, 0), -1)
    cv2.rectangle(pixels, (80, 20), (95, 35), (30, 30, 220), -1)
    cv2.rectangle(pixels, (140, 20), (155, 35), (60, 60, 60), -1)
    assert [(each.box.x0, each.states) for each in perceive(Frame(pixels)) if each.role == "checkbox"] == [
        (20, {"mixed"})
    ]


@pytest.mark.parametrize("line", [1, 2])
def test_the_cells_of_a_table_are_not_fields(line):
    pixels = page()
    for step in range(3):
        pixels[20 + 30 * step : 20 + 30 * step + line, 20 : 260 + line] = 130
        pixels[20 : 80 + line, 20 + 120 * step : 20 + 120 * step + line] = 130
    assert "field" not in roles(pixels)


def test_the_bars_of_a_menu_icon_are_one_icon():
    pixels = page()
    for y in (20, 26, 32):
        pixels[y : y + 2, 20:40] = 0
    (icon,) = perceive(Frame(pixels))
    assert icon.role == "icon"
    assert icon.box.iou(Box(20, 20, 40, 34)) > 0.75


def test_a_word_that_was_read_is_not_an_icon():
    pixels = page()
    cv2.putText(pixels, "Go", (20, 40), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))
    (icon,) = perceive(Frame(pixels))
    assert perceive(Frame(pixels), known=(Element("text", "Go", icon.box),)) == []


def test_a_region_gives_whole_shapes_in_frame_pixels():
    pixels = page()
    cv2.rectangle(pixels, (20, 20), (139, 49), (120, 120, 120))
    cv2.rectangle(pixels, (20, 60), (139, 89), (120, 120, 120))
    (field,) = perceive(Frame(pixels, (500, 300)), Box(500, 300, 620, 340))
    assert (field.role, field.box) == ("field", Box(520, 320, 640, 350))


def test_a_blank_screen_has_no_shapes():
    assert roles(page()) == roles(np.zeros((1, 1), np.uint8)) == []


@given(st.integers(0, 10**6), st.integers(1, 160), st.integers(1, 160))
def test_any_picture_gives_boxes_inside_it(seed, width, height):
    rng = np.random.default_rng(seed)
    pixels = np.full((height, width, 3), 240, np.uint8)
    for _ in range(rng.integers(1, 14)):
        x, y, size, stretch, thickness = rng.integers((-9, -9, 1, 1, -1), (width, height, 40, 5, 3)).tolist()
        colour = rng.integers(0, 256, 3).tolist()
        if rng.random() < 0.3:
            cv2.circle(pixels, (x, y), size // 2, colour, thickness, cv2.LINE_AA)
        else:
            cv2.rectangle(pixels, (x, y), (x + size * stretch, y + size), colour, thickness)
    frame = Frame(pixels, (7, 9))
    assert all(shape.box.area and frame.box.encloses(shape.box) for shape in perceive(frame))


def test_a_control_amid_much_noise_is_still_outlined():
    pixels = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
    pixels[500:600, 900:1100] = 255
    cv2.rectangle(pixels, (950, 535), (1050, 565), (0, 0, 0))
    assert [outline.box for outline in trace(Picture(pixels)).outlines if outline.faces] == [(950, 535, 1051, 566)]
