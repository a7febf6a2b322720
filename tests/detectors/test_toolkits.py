"""The controls of toolkits that have no accessibility tree."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.perception.regions import proposals
from gui_harness.perception.regions.model import ControlModel
from tests.support.desktop import open_sandbox, start, wait_until

FORM = Path(__file__).with_name("tk_form.py")
CLAIMS = ("field", "textarea", "checkbox", "radio")


MODEL = ControlModel()


def propose(pixels):
    return proposals.propose(Frame(pixels.copy()), MODEL)


def claims(pixels):
    return sorted((shape.role, "checked" in shape.states) for shape in propose(pixels) if shape.role in CLAIMS)


def window():
    pixels = np.zeros((300, 400, 3), np.uint8)
    pixels[10:290, 10:390] = 238
    return pixels


def grey(tone):
    return (tone,) * 3


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with open_sandbox(tmp_path_factory.mktemp("tk")) as desktop:
        desktop.hover(Point(0, 0))
        yield desktop


@pytest.mark.parametrize("theme", ["tk", "default", "clam", "alt"])
def test_the_controls_of_a_tk_form(desktop, tmp_path, theme):
    truth = tmp_path / "truth.json"
    shown = start(desktop, "/usr/bin/python3", FORM, theme, truth)
    widgets = json.loads(wait_until(lambda: truth.exists() and truth.read_text()))
    wanted = sorted((role, checked) for role, checked, _ in widgets if role in CLAIMS)
    wait_until(lambda: claims(desktop.capture(shown.outer.grow(8)).pixels) == wanted)
    shapes = propose(desktop.capture().pixels)
    desktop.command_window(shown.id, "close")
    wait_until(lambda: not desktop.windows())
    for role, checked, place in widgets:
        inside = [
            (shape.role, "checked" in shape.states) for shape in shapes if shape.box.share_in(Box.of_size(*place)) > 0.8
        ]
        assert (role, checked) in inside, place


def test_a_tk_form_is_filled_and_a_remembered_box_keeps_its_state(tmp_path):
    with Harness("sandbox", work_dir=tmp_path, disable=("accessibility",), timeout=30) as gui:
        result = gui.run(
            f'open "/usr/bin/python3" "{FORM}" "clam" "{tmp_path / "truth"}"\n'
            'type "Ada" into the Customer field; type "Ring twice" into the Notes field; select Green from Colour\n'
            'uncheck "Gift wrap"; hover Submit; check "Gift wrap"; hover Submit\n'
            'uncheck "Gift wrap"; check "Express delivery"; expect the "Gift wrap" checkbox to be unchecked\n'
            'check Large; click Submit; expect the file "order.txt" to be "Ada|Main Road|1|Green|1|0|Large|Ring twice"'
        )
    assert result.status == "verified", result.summary


@pytest.mark.parametrize("selected", [False, True])
def test_a_field_that_touches_the_side_of_its_window(selected):
    pixels = window()
    cv2.rectangle(pixels, (80, 12), (389, 44), grey(255), -1)
    cv2.rectangle(pixels, (80, 12), (389, 44), (228, 132, 53))
    if selected:
        pixels[20:37, 88:150] = 245, 218, 194
    cv2.putText(pixels, "Notes.txt", (90, 33), cv2.FONT_HERSHEY_SIMPLEX, 0.45, grey(0))
    assert [shape.role for shape in propose(pixels) if shape.role != "icon"] == ["field"]


def test_the_rows_of_a_list_are_not_fields():
    ruled, selected = window(), window()
    for pixels in (ruled, selected):
        pixels[40:240, 60:300] = 255
        cv2.rectangle(pixels, (60, 40), (300, 240), grey(160))
        cv2.putText(pixels, "Inbox", (66, 58), cv2.FONT_HERSHEY_SIMPLEX, 0.45, grey(0))
    ruled[40:240:25, 60:300] = 160
    selected[65:90, 61:300] = 198, 140, 48
    assert ("field", False) not in claims(ruled) + claims(selected)


def test_a_number_at_the_right_end_of_a_field():
    pixels = window()
    cv2.rectangle(pixels, (80, 40), (220, 64), grey(255), -1)
    cv2.rectangle(pixels, (80, 40), (220, 64), grey(135))
    cv2.putText(pixels, "12", (198, 57), cv2.FONT_HERSHEY_SIMPLEX, 0.45, grey(0))
    assert claims(pixels) == [("field", False)]


@pytest.mark.parametrize("placeholder", ["", "Password"])
def test_the_eye_of_a_password_field_is_no_arrow(placeholder):
    pixels = window()
    cv2.rectangle(pixels, (40, 40), (340, 68), grey(255 if placeholder else 249), -1)
    cv2.rectangle(pixels, (40, 40), (340, 68), grey(135))
    cv2.ellipse(pixels, (323, 54), (8, 5), 0, 0, 360, grey(0), -1)
    cv2.putText(pixels, placeholder, (48, 59), cv2.FONT_HERSHEY_SIMPLEX, 0.45, grey(120))
    assert claims(pixels) == [("field", False)]


@pytest.mark.parametrize("checked", [False, True])
def test_swings_shaded_check_box_with_its_upright_tick(checked):
    pixels = window()
    pixels[40:53, 40:53] = np.linspace(255, 205, 13)[:, None, None]
    cv2.rectangle(pixels, (40, 40), (52, 52), grey(135))
    if checked:
        pixels[45:50, 43:45] = 51
        for top in (43, 44):
            cv2.line(pixels, (49, top), (45, top + 4), grey(51))
    assert claims(pixels) == [("checkbox", checked)]
