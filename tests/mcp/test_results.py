"""What a result tells the caller, so that it need not look again."""

import json
import re

import pytest

from gui_harness.mcp.tools import Tools
from tests.support.pretend import Pretend


@pytest.fixture
def desk():
    desk = Pretend("Next", "Print preview")
    desk.reactions["Next"] = lambda: desk.labels.append("Finish")
    with desk.harness() as gui:
        tools = Tools(gui)
        desk.seen = tools.call("observe", {}).text
        desk.act = lambda step, **more: json.loads(tools.call("act", {"step": step, **more}).text)
        yield desk


def id_in(text, name):
    return int(re.search(rf'\[(\d+)\] button "{name}"', text)[1])


def test_only_what_changed_is_listed_and_its_id_can_be_used_beside_the_older_ones(desk):
    screen = desk.act("click Next")["screen"]
    assert "Print preview" not in screen
    assert desk.act("click it", id=id_in(screen, "Finish"))["success"]
    assert desk.log == ["Next", "Finish"]
    assert id_in(screen, "Finish") > id_in(desk.seen, "Print preview")


def test_a_point_in_the_step_is_clicked_with_its_keys_and_is_the_control_there(desk):
    result = desk.act("click at 100, 50 while holding shift")
    assert result["history"][0]["step"] == 'click the "Print preview" button while holding shift'
    assert desk.log == ["shift+Print preview"]


def test_a_missing_target_gives_its_near_matches_and_a_dialog_is_named(desk):
    desk.dialogs.append("Cookies")
    result = desk.act('click "Preview printing"')
    assert (result["reason"], desk.log) == ("not_found", [])
    assert [line.partition("] ")[2] for line in result["near"]] == ['button "Print preview"']
    assert result["dialog"] == 'The dialog "Cookies" is open.'
