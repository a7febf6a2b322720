"""Tables and documents of desktop programs. Their own data is the judge."""

import json
import os
import signal
import threading
import time
from pathlib import Path

import openpyxl
import pytest

from gui_harness import Harness

HEADER = ["Number", "Customer", "Total"]
ROWS = [["1001", "Same", "5.00"] if 20 <= n < 26 else [f"{2000 + n}", f"Shop {n}", f"{n}.50"] for n in range(90)]
QT = f'open /usr/bin/python3 "{Path(__file__).with_name("qt_table.py")}"'


def rows_of(result, name="t"):
    assert result.success, result.summary
    return [list(result.tables[name][0]), *(list(row.values()) for row in result.tables[name])]


def test_the_example_copies_300_rows(tmp_path):
    (tmp_path / "in").mkdir()
    files = [(f"{n:03} Zoë.txt", f"{n + 2} bytes") for n in range(300)]
    for n, (name, _) in enumerate(files):
        (tmp_path / "in" / name).write_text("x" * (n + 2))
    flow = Path(__file__).parents[2] / "examples/flows/copy-desktop-table.flow"
    with Harness("sandbox", work_dir=tmp_path, timeout=60) as gui:
        result = gui.replay(flow, variables={"folder": str(tmp_path / "in")})
    assert result.status == "verified", result.summary
    sheet = openpyxl.load_workbook(tmp_path / "files.xlsx").active
    assert [row[:2] for row in sheet.values] == [("Name", "Size"), *files]


@pytest.mark.heavy
def test_a_qt_view_that_fetches_rows_as_it_is_scrolled(tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps([HEADER, *ROWS]))
    with Harness("sandbox", work_dir=tmp_path) as gui:
        assert rows_of(gui.run(f"{QT} --numbered; read the table as t")) == [HEADER, *ROWS]


@pytest.mark.heavy
def test_pixels_alone(tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps([HEADER, *ROWS[:40]]))
    with Harness("sandbox", work_dir=tmp_path, disable=["accessibility"]) as gui:
        result = gui.run(f"{QT}; read the table as t")
    assert rows_of(result) == [HEADER, *ROWS[:40]]
    assert result.history[-1].effect == "unconfirmed"


@pytest.mark.heavy
def test_a_spreadsheet_gives_what_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Code", "Price"], [7, 75], ["bad", "=1/0"], ["blank", '=""'], *([n, n] for n in range(60))]:
        book.active.append(row)
    book.active["A2"].number_format, book.active["B2"].number_format = "000", '"$"0.00'
    book.save(tmp_path / "a.xlsx")
    with Harness("sandbox", work_dir=tmp_path, timeout=30) as gui:
        result = gui.run(
            """open a.xlsx in localc
            expect the B2 cell to be "$75.00"; expect the B2 cell to be 75
            expect the B3 cell not to be empty; expect the B4 cell to be empty
            read the B3 cell as error
            copy "mine" to the clipboard
            read cells A1:B3 as t; read cells A3:B4 as part; read the table as all
            read the clipboard as after"""
        )
    assert rows_of(result) == [["Code", "Price"], ["007", "$75.00"], ["bad", "#DIV/0!"]]
    assert rows_of(result, "part") == [["A", "B"], ["bad", "#DIV/0!"], ["blank", ""]]
    assert rows_of(result, "all")[4:] == [[str(n), str(n)] for n in range(60)]
    assert (result.values["error"], result.values["after"]) == ("#DIV/0!", "mine")


def test_a_busy_program_is_waited_for_and_not_read_from_its_pixels(tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps([HEADER, *ROWS[:3]]))
    with Harness("sandbox", work_dir=tmp_path, timeout=30) as gui:
        assert gui.run(f'{QT}; expect "Shop 2"').success
        pid = gui.observe().focused_window.pid
        os.kill(pid, signal.SIGSTOP)
        threading.Timer(3, os.kill, (pid, signal.SIGCONT)).start()
        time.sleep(0.5)
        result = gui.run("read the table as t")
    assert rows_of(result) == [HEADER, *ROWS[:3]]
    assert result.history[-1].effect != "unconfirmed"
