"""Whole tasks on real programs, judged by their files."""

import re

import pytest

from gui_harness import Harness, TargetNotFound
from tests.support.model_server import ModelServer
from tests.support.planning import AGREED, DONE, click, plan

EITHER_WAY = pytest.mark.parametrize("disable", [(), ("accessibility",)], ids=["structure", "pixels"])
TEXT = "Grüße <b>1<2</b> Привет 你好 🙂"


def run(task, folder, **settings):
    with Harness("sandbox", work_dir=folder, timeout=30, **settings) as gui:
        result = gui.run(task)
    assert result.status == "verified", result.summary
    assert result.usage.model_calls == 0
    return result


@EITHER_WAY
def test_the_editor_saves_over_a_file(tmp_path, disable):
    (tmp_path / "note.txt").write_text("old")
    run(
        f'open mousepad; type "{TEXT}"; click the File menu, then click "Save As..."; '
        'type "note.txt" into the Name field and press enter; click Replace; '
        'expect the file "note.txt" to contain "你好"',
        tmp_path,
        disable=disable,
    )
    assert (tmp_path / "note.txt").read_text() == TEXT


@EITHER_WAY
def test_the_calculator_multiplies(tmp_path, disable):
    result = run(
        'open galculator; click 7; click 7; click "*"; click 6; click 0; click "="; '
        'choose Copy from the Edit menu; read the clipboard as product; expect "4620"; '
        'click "+"; click 1; click "="; expect "4621"',
        tmp_path,
        disable=disable,
    )
    assert result.values == {"product": "4620"}


def test_the_spreadsheet_sums(tmp_path):
    run(
        'open LibreOffice Calc; type "12" into cell A1; type "30" into cell B1; '
        'type "=A1+B1" into the C1 cell and press enter; expect cell C1 to be "42"; press ctrl+s; '
        'type "sum.csv" into the Name field, press enter; click "Use Text CSV Format!"; click OK; '
        'expect the file "sum.csv" to contain "42"',
        tmp_path,
    )
    assert (tmp_path / "sum.csv").read_text().strip() == "12,30,42"


def test_the_browser_fills_in_a_form(tmp_path):
    (tmp_path / "form.html").write_text(
        """<!doctype html><meta charset="utf-8"><title>Order</title><form action="sent.html">
        <p><label>Name <input name="name" value="someone"></label>
        <p>Size <select name="size"><option>Small<option>Large<option>Extra large</select>
        <p><label><input type="checkbox" name="gift"> Gift wrap</label><p><button>Submit</button></form>"""
    )
    (tmp_path / "sent.html").write_text(
        '<!doctype html><meta charset="utf-8"><p><script>document.write([...new URLSearchParams(location.search)'
        '.values()].join(" / "))</script>'
    )
    run(
        'open chromium "form.html"; type "Zoë" into the Name field; select Large from the Size list; '
        'check Gift wrap and press Submit; expect "Zoë / Large / on"',
        tmp_path,
    )


def test_the_terminal_runs_what_the_user_types(tmp_path):
    run(
        f'open xterm; type "echo \'{TEXT}\' > out.txt" and press enter; expect the file "out.txt" to contain "🙂"',
        tmp_path,
    )
    assert (tmp_path / "out.txt").read_text() == f"{TEXT}\n"


def test_two_harnesses_drive_two_displays(tmp_path):
    with Harness("sandbox", work_dir=tmp_path) as one, Harness("sandbox", work_dir=tmp_path) as other:
        assert one.run("open galculator").success
        assert other.run('open mousepad; type "second"').success
        assert {window.app.lower() for window in one.observe().windows} == {"galculator"}
        assert one.run('click 5; expect no "second"').success


def test_a_files_icon_is_remembered_with_its_caption(tmp_path):
    def by_id(request):
        listing = re.findall(r'\[(\d+)\] (icon|text "memo.txt") \[(\d+), (\d+)\]', request.text)
        [(x, y)] = [(int(x), int(y)) for _, kind, x, y in listing if kind != "icon"]
        number = min(listing, key=lambda each: (each[1] != "icon", abs(int(each[2]) - x) + abs(int(each[3]) - y)))[0]
        return plan(click("the memo.txt file icon", id=int(number)))

    (tmp_path / "memo.txt").write_text("memo\n")
    with (
        ModelServer([by_id, DONE, AGREED]) as server,
        Harness("sandbox", work_dir=tmp_path, model="openai/test", api_base=server.url) as gui,
    ):
        assert gui.run('open thunar "."; wait for "memo.txt"').success
        clicked = gui.run("Mark the memo").history[0].location
    with Harness("sandbox", work_dir=tmp_path) as gui:
        assert gui.run('open thunar "."; wait for "memo.txt"').success
        assert clicked.box.contains(gui.locate("the memo.txt file icon").point)
        (tmp_path / "memo.txt").rename(tmp_path / "other.txt")
        assert gui.run('press f5; wait for "other.txt"').success
        with pytest.raises(TargetNotFound):
            gui.locate("the memo.txt file icon")


def test_the_last_click_has_its_effect_before_the_sandbox_closes(tmp_path):
    (tmp_path / "note.txt").write_text("old")
    with Harness("sandbox", work_dir=tmp_path, timeout=30) as gui:
        gui.run('open mousepad; type "new"; press ctrl+s; type "note.txt" into Name; press enter; click Replace')
    assert (tmp_path / "note.txt").read_text() == "new"
