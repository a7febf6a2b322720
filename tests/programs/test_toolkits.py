"""One task on the same form in other toolkits than GTK 3, judged by what the program wrote."""

import json
from pathlib import Path

import pytest

from gui_harness import Harness

FORMS = Path(__file__).with_name("forms")
TASK = """open "/usr/bin/python3" "${form}" "${binding}"
type "Zoë" into the Customer field; check "Gift wrap"; select Blue from Colour; expect the Colour list to be "Blue"
type "4711" into the PIN field; place the caret before "sat"; type "X"
click the Extras tab; scroll to "Part 40"; click "Part 40"; click Reserve
click the File menu; click Export; click "As JSON"; click Yes; expect the file "order.json" to contain "]]"
"""


@pytest.mark.parametrize(("form", "binding"), [("qt.py", "PyQt5"), ("qt.py", "PyQt6"), ("gtk4.py", "")])
def test_an_order_is_filled_in_and_exported(tmp_path, form, binding):
    with Harness("sandbox", work_dir=tmp_path, timeout=30) as gui:
        result = gui.run(TASK, variables={"form": str(FORMS / form), "binding": binding})
        sources = {source for element in gui.observe().elements for source in element.sources}
    assert result.status == "verified", result.summary
    order = json.loads((tmp_path / "order.json").read_text())
    assert order == ["Zoë", True, "Blue", "first line\nthe cat Xsat down", 40, ["Reserve"]]
    assert "accessibility" in sources


def test_a_failed_step_says_that_its_program_crashed(tmp_path):
    (tmp_path / "frail.py").write_text(
        "import os, tkinter as tk\ntk.Button(text='Calculate', command=os.abort).pack(padx=40, pady=40)\ntk.mainloop()"
    )
    with Harness("sandbox", work_dir=tmp_path, timeout=30) as gui:
        result = gui.run('open "/usr/bin/python3" "frail.py"; click Calculate; expect "42" within 2 seconds')
    assert result.status == "failed"
    assert "python3 ended with signal 6" in result.summary


def test_a_file_saved_in_the_home_folder_is_named_and_kept(tmp_path):
    (tmp_path / "sandbox-home").mkdir()
    (tmp_path / "sandbox-home/a.txt").write_text("older")
    with Harness("sandbox", work_dir=tmp_path, allow_general=True, timeout=0.2) as gui:
        result = gui.run('run the command "cd; printf new > a.txt; touch .rc"; expect the file "a.txt" to exist')
    assert result.status == "failed"
    assert 'There is a "~/a.txt"' in result.summary
    kept = {file.name: file.read_text() for file in (tmp_path / "sandbox-home").iterdir()}
    assert kept == {"a.txt": "older", "a (2).txt": "new"}


def test_a_target_off_the_screen_is_explained(tmp_path):
    with Harness("sandbox", work_dir=tmp_path, timeout=0.5) as gui:
        assert gui.run("open mousepad; move the window to 1220, 100").success
        result = gui.run("click the Help menu")
    assert result.reason == "not_found"
    assert "is off the screen" in result.summary


def test_typing_into_a_tk_field_replaces_its_text(tmp_path):
    (tmp_path / "street.py").write_text(
        "import pathlib, tkinter as tk\n"
        "tk.Label(text='Street').pack(side='left', padx=9, pady=30)\n"
        "field = tk.Entry()\n"
        "field.insert(0, 'Main Road 4')\n"
        "field.pack(side='left', padx=9)\n"
        "field.bind('<Return>', lambda _: pathlib.Path('a.txt').write_text(field.get()))\n"
        "tk.mainloop()"
    )
    task = 'open "/usr/bin/python3" "street.py"; type "Elm" into Street; press enter'
    with Harness("sandbox", work_dir=tmp_path) as gui:
        assert gui.run(task, expect=['the file "a.txt" to be "Elm"']).status == "verified"
