"""Rows from workbooks. The files in `saved` were written by LibreOffice 7.4."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from gui_harness.core.errors import UsageError
from gui_harness.documents import archives
from gui_harness.flows.rows import read_rows

SAVED = Path(__file__).with_name("saved")
kinds = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])


@kinds
def test_cells_come_as_the_sheet_shows_them(kind):
    """Under a merged title, on the second sheet, with a blank row, a note at the side and a hidden twin."""
    table = read_rows(SAVED / f"orders.{kind}", ["region", "code", "day", "amount", "account", "note"])
    assert [(row.line, *row.cells) for row in table.rows] == [
        (4, "North", "00007", "05/03/2024", "$1,234.50", "123456789012345", "a  b"),
        (5, "North", "010", "31/12/2024", "($1,234.50)", "42", ""),
        (7, "Süd", "12345", "02/01/2025", "$0.50", "0.3", "one\ntwo"),
    ]


@kinds
def test_a_sheet_is_chosen_by_name(kind):
    file = SAVED / f"orders.{kind}"
    assert read_rows(file, ["code"], sheet="old").rows[0].variables == {"code": "x"}
    with pytest.raises(UsageError, match='no sheet "New", only "Read me", "Orders"'):
        read_rows(file, ["code"], sheet="New")


@kinds
def test_errors_and_hidden_rows_are_refused(kind):
    with pytest.raises(UsageError, match='sheet "Faults", line 2: A2 shows the error #DIV/0!'):
        read_rows(SAVED / f"orders.{kind}", ["share"])
    with pytest.raises(UsageError, match="line 3: The row is hidden"):
        read_rows(SAVED / f"orders.{kind}", ["town"])


@pytest.fixture
def read(tmp_path):
    def read(*rows, merged=(), code=None, twice=False, needed=("name",)):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        if code:
            book.active["A2"].number_format = code
        if twice:
            book.copy_worksheet(book.active)
        book.save(tmp_path / "rows.xlsx")
        return [tuple(row.variables.values()) for row in read_rows(tmp_path / "rows.xlsx", needed).rows]

    return read


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (datetime.date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (datetime.date(2024, 3, 5), "d mmm yyyy", "5 Mar 2024"),
        (datetime.time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00"),
        (0.125, "0.0%", "12.5%"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (12.5, '_("$"* #,##0.00_)', "$12.50"),
        (1e-7, "General", "0.0000001"),
        (True, "General", "TRUE"),
    ],
)
def test_formats(read, value, code, shown):
    assert read(["Name"], [value], code=code) == [(shown,)]


def test_a_header_on_two_levels(read):
    rows = ["Name", "Address"], [None, "Street", "Town"], ["Ada", "High St", "Oslo"]
    assert read(*rows, merged=["A1:A2", "B1:C1"]) == [("Ada",)]
    assert read(*rows, merged=["A1:A2", "B1:C1"], needed=["name", "town"]) == [("Ada", "Oslo")]


def test_merges_that_only_make_room(read):
    assert read(["Name", "Town"], ["Ada", "Oslo"], [], ["Bo", "Bonn"], merged=["A2:A3", "B2:B3"]) == [("Ada",), ("Bo",)]
    assert read(["Name", None, "Town"], ["Ada", None, "Oslo"], merged=["A1:B1", "A2:B2"]) == [("Ada",)]


@pytest.mark.parametrize(
    ("rows", "how", "message"),
    [
        ([], {}, "is empty"),
        ([["Name"]], {}, "no rows"),
        ([["names"], ["Ada"]], {}, 'Rename "names"'),
        ([["Name"], ["Ada"]], {"twice": True}, "same columns. Choose one with --sheet"),
        ([["Name"], ["=1+1"]], {}, "A2 is a formula whose result was never saved"),
        ([["Name"], [45356]], {"code": "[$-407]d. mmmm"}, "A2 names its month"),
        ([["Name", "Town"], ["North"], ["Ada", "Oslo"]], {"merged": ["A2:B2"]}, "A2:B2 is merged across columns"),
        ([["Name", None, "Town"], ["Ada", "King", "Oslo"]], {"merged": ["A1:B1"]}, "A1:B1 names several columns"),
        ([["Name", "Sum"], ["Ada", 1], ["Total", 1]], {}, "looks like a total"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_cause(read, rows, how, message):
    with pytest.raises(UsageError, match=message):
        read(*rows, **how)


def test_files_that_are_no_workbook(tmp_path, monkeypatch):
    (tmp_path / "cut.xlsx").write_bytes((SAVED / "orders.xlsx").read_bytes()[:2000])
    (tmp_path / "rows.csv").write_text("name\nAda\n")
    with zipfile.ZipFile(tmp_path / "huge.ods", "w") as archive:
        archive.writestr("content.xml", " " * 2000)
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", 1000)
    for name, message in {"cut.xlsx": "damaged", "absent.ods": "No such file", "huge.ods": "the limit"}.items():
        with pytest.raises(UsageError, match=message):
            read_rows(tmp_path / name, ["name"])
    with pytest.raises(UsageError, match="no workbook, so it has no sheet"):
        read_rows(tmp_path / "rows.csv", ["name"], sheet="Orders")
