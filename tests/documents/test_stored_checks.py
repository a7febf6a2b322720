"""Checks on files, as a flow writes them."""

import os
import shutil
import time
from pathlib import Path

import pytest
from PIL import Image

from gui_harness import Harness


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    shutil.copytree(Path(__file__).with_name("saved"), folder, dirs_exist_ok=True)
    Image.new("RGB", (80, 60)).save(folder / "a.png")
    (folder / "inbox/empty").mkdir(parents=True)
    (folder / "inbox/a.txt").write_text("old")
    (folder / "rows.csv").write_text("Name;Sum\nAda;1,5\n")
    (folder / "cut.docx").write_bytes((folder / "letter.docx").read_bytes()[:900])
    return folder


@pytest.fixture(scope="module")
def gui(folder):
    with Harness("sandbox", work_dir=folder, timeout=0, allow_general=True) as gui:
        yield gui


def test_checks_that_hold(gui):
    result = gui.run(
        """expect the file "letter.docx" to contain "Dear Zoë"
        expect the file letter.pdf to contain "Ada, Total: 75.00"
        expect the file letter.pdf to contain "%PDF"
        expect the file "letter.odt" not to contain "struck"
        expect the file "orders.xls" to contain "$1,234.50"
        expect the cell D4 of the sheet "Orders" in the file "orders.xlsx" to be "$1,234.50"
        expect cell D4 of sheet Orders in the file orders.ods to be 1234.5
        expect the C${row} cell of the sheet "Orders" in the file "orders.xls" to be "2024-03-05"
        expect the cell F5 of the sheet "Orders" in the file "orders.ods" to be empty
        expect the cell A2 of the sheet "Faults" in the file "orders.xlsx" not to be empty
        expect the cell B2 in the file "rows.csv" to be "1,5"
        expect the picture "a.png" to be 80x60
        expect the file "a.png" not to be 60 by 80 pixels
        expect the folder "inbox" to contain "a.txt"
        expect the folder "inbox" not to contain "a"
        expect the folder "inbox/empty" to be empty
        expect the folder "a.png" not to exist
        expect no folder "outbox"
        expect the file "inbox/a.txt" to be unchanged""",
        variables={"row": "4"},
    )
    assert result.status == "done", result.summary


@pytest.mark.parametrize(
    ("check", "seen"),
    [
        ('the file "letter.pdf" to contain "Font"', "does not contain"),
        ('the file "cut.docx" not to contain "x"', "cannot be read: it is damaged"),
        ('the cell A1 in the file "orders.ods" to be "x"', "Say which"),
        ('the cell A1 of the sheet "No" in the file "orders.ods" to be empty', 'no sheet "No"'),
        ('the cell D4 of the sheet "Orders" in the file "orders.ods" to be "1234"', 'holds "$1,234.50"'),
        ('the picture "a.png" to be 80x61', "is 80x60"),
        ('the picture "rows.csv" not to be 1x1', "is no picture"),
        ('the folder "outbox" not to contain "a.txt"', "does not exist"),
        ('the folder "inbox" to be empty', 'holds "a.txt", "empty"'),
    ],
)
def test_checks_that_fail_say_what_is_there(gui, check, seen):
    result = gui.run(f"expect {check}")
    assert (result.reason, seen in result.summary) == ("expectation", True), result.summary


def test_a_change_counts_only_in_the_run_that_made_it(gui, folder):
    check = 'expect the file "again.txt" to have changed'
    for _ in range(2):
        assert gui.run(f'run the command "sleep 0.05; echo same > again.txt"; {check}').status == "verified"
    os.utime(folder / "again.txt", (time.time() + 999,) * 2)
    assert gui.run(check).reason == "expectation"
