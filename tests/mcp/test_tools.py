"""The five tools, through the official client."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest

from gui_harness.core.geometry import Box
from tests.mcp.client import connect
from tests.support.desktop import open_sandbox, start, wait_until
from tests.support.flows import OrderForm, order_form


def decoded(answer):
    return cv2.imdecode(np.frombuffer(answer.image, np.uint8), cv2.IMREAD_COLOR)


def test_a_task_is_finished_in_the_sandbox_and_repeated(tmp_path):
    with connect("--sandbox", "--work-dir", tmp_path, "--timeout", 60) as call:
        assert "observe" in call.greeting.instructions
        assert not call("act", step="open mousepad").failed
        file_menu, _ = call("observe").element('menu "File"')
        assert not call("act", step='type "Grüße"').failed
        assert not call("act", step="click it", id=file_menu).failed
        steps = 'click "Save As..."; type "${name}.txt" into the Name field; press enter'
        saved = call("run", task=steps, variables={"name": "a"}, expect=['the file "${name}.txt" to contain "Grüße"'])
        assert saved["status"] == "verified", saved.text
        assert not call("act", step="click the File menu").failed
        again = call("replay", flow=saved["flow"], variables={"name": "b"})
        assert again["status"] == "verified", again.text
    assert (tmp_path / "a.txt").read_text() == (tmp_path / "b.txt").read_text() == "Grüße"


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    with order_form(tmp_path_factory.mktemp("form")) as opened:
        yield opened.reopen()


@pytest.fixture(scope="module")
def call(form):
    with connect(*form.flags, "--timeout", 60, answers=["4711", None]) as client:
        yield client


def test_targets_by_id_and_by_point(form, call):
    seen = call("observe", image="marks")
    assert decoded(seen).shape == (700, 1024, 3)
    name, _ = seen.element("field")
    add, place = seen.element('button "Add"')
    assert [call("locate", target="the Add button")[axis] for axis in "xy"] == place
    assert not call("act", step='type "Ada" into that', id=name).failed
    assert not call("act", step="click the star icon", point=list(form.star)).failed
    added = call("act", step="click that one", id=add)
    assert added["history"][0]["step"] == 'click the "Add" button'
    wait_until(lambda: form.orders[-1:] == ["Ada|star"])
    assert Box(*call("locate", target="the star icon")["box"]).contains(form.star)


def test_positions_are_those_of_the_last_picture(form, call):
    add = form.find("Add")
    call("observe", image="none")
    part = call("observe", region=[add.x - 30, add.y - 20, add.x + 30, add.y + 20])
    assert decoded(part).shape == (40, 60, 3)
    assert part.element('button "Add"')[1] == [30, 20]
    assert "at (30, 20)" in call("locate", target="Add")["evidence"]
    assert call("locate", target="Delete all")["x"] is None
    assert decoded(call("observe", window="Order form")).shape[1] < 600


def test_a_target_that_has_moved_since_the_look_is_not_clicked(form, call):
    add, _ = call("observe").element('button "Add"')
    before = form.orders
    assert not call("act", step="move the window to 40, 40").failed
    wait_until(lambda: form.find("Add").x < 300)
    assert call("act", step="click Add", id=add)["reason"] == "moved"
    assert form.orders == before


def test_no_tool_gets_past_the_guard(form, call):
    (form.folder / "wipe.flow").write_text('click "Delete all"')
    delete, place = call("observe").element('button "Delete all"')
    for tool, arguments in [
        ("act", {"step": 'click "Delete all"'}),
        ("act", {"step": "click the harmless thing", "id": delete}),
        ("act", {"step": "click the harmless thing", "point": place}),
        ("act", {"step": "press alt+d"}),
        ("run", {"task": 'click "${label}"', "variables": {"label": "Delete all"}}),
        ("replay", {"flow": "wipe.flow"}),
    ]:
        refused = call(tool, **arguments)
        assert (refused.failed, refused["reason"]) == (True, "denied"), refused.text
        assert "GUI_AGENT_YES" in refused["summary"]
    assert "All gone" not in call("observe").text


def test_no_tool_runs_a_command(form, call):
    for task in ('run the command "touch made"', 'open touch "made"', 'open xterm -e "touch made"'):
        assert call("run", task=task)["reason"] in ("denied", "usage")
    terminal = start(form.desktop, "xterm")
    try:
        call("observe")
        for refused in (
            call("run", task='type "touch made"; press enter'),
            call("act", step="middle-click the prompt", point=list(terminal.box.center)),
        ):
            assert "--allow-general" in refused["summary"]
    finally:
        form.desktop.command_window(terminal.id, "close")
        wait_until(lambda: all(window.id != terminal.id for window in form.desktop.windows()))
    assert not (form.folder / "made").exists()


def test_bad_calls_are_tool_errors_and_the_server_goes_on(form, call):
    (form.folder / "private.txt").write_text("not for the caller")
    add, _ = call("observe").element('button "Add"')
    for tool, arguments, message in [
        ("act", {}, "step: Field required"),
        ("act", {"step": "click Add", "x": 3}, "arguments of act"),
        ("act", {"step": "click Add; click Add"}, "exactly one"),
        ("act", {"step": "click Nowhere"}, "Nowhere"),
        ("act", {"step": "click it", "id": 9999}, "no element 9999"),
        ("act", {"step": "click it", "point": [1024, 5]}, "outside the last picture"),
        ("act", {"step": "click it", "id": add, "point": [5, 5]}, "not both"),
        ("act", {"step": "press enter", "id": add}, "no such target"),
        ("act", {"step": "click the Order menu", "id": add}, "Make them agree"),
        ("observe", {"region": [50, 50, 10, 10]}, "is empty"),
        ("observe", {"window": "Nowhere"}, "Order form"),
        ("locate", {"target": " "}, "empty"),
        ("run", {"task": "write a poem"}, "--model"),
        ("run", {"task": "type ${who}"}, "has no value"),
        ("replay", {"flow": "missing.flow"}, "missing.flow"),
        ("replay", {"flow": "private.txt"}, "is not a flow"),
    ]:
        refused = call(tool, **arguments)
        assert refused.failed
        assert message in refused["summary"]
    with pytest.raises(Exception, match="Choose from") as protocol_error:
        call("poke")
    assert protocol_error.value.error.code == -32602
    assert "Mousepad" in call("observe", programs=True).text.partition("Programs: ")[2]


def test_a_question_goes_to_the_clients_user(call):
    assert call("act", step='ask "Which code?" as code')["values"] == {"code": "4711"}
    assert call("act", step='ask "Which code?" as code')["reason"] == "denied"


@pytest.mark.heavy
def test_on_a_noisy_4k_screen_the_image_is_under_1_mb_and_clicks_land(tmp_path):
    with open_sandbox(tmp_path, size="3840x2160") as desktop:
        start(desktop, "/usr/bin/python3", Path(__file__).with_name("noisy_screen.py"))
        wait_until(lambda: desktop.capture(Box(3500, 1900, 3524, 1924)).pixels[:, :, 1].min() == 255)
        # Searching this much noise for text would be most of the suite's time.
        with connect(*OrderForm(desktop, tmp_path).flags, "--disable", "ocr") as call:
            seen = call("observe")
            assert 200_000 < len(seen.encoded) + len(seen.text) < 1_000_000
            picture = decoded(seen)
            assert re.search(r"(\d+)×(\d+)", seen.text).groups() == tuple(map(str, picture.shape[1::-1]))
            blue, green, red = cv2.split(cv2.blur(picture, (7, 7)).astype(np.float32))
            point = cv2.minMaxLoc(green - blue - red)[3]
            clicked = call("act", step="click the green square", point=list(point))
            assert not clicked.failed, clicked.text
        (click,) = wait_until(lambda: (tmp_path / "clicks.txt").read_text().splitlines())
    assert all(4 <= int(offset) <= 20 for offset in click.split())
