"""What is read from stored files, and what is written to them."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from gui_harness.core.errors import UsageError
from gui_harness.core.table import TextTable
from gui_harness.documents.archives import Unreadable
from gui_harness.documents.contents import document_text, picture_size
from gui_harness.documents.tables import writer_for

SAVED = Path(__file__).with_name("saved")


@pytest.mark.parametrize("kind", ["docx", "odt", "pptx", "odp", "pdf"])
def test_text_is_what_a_reader_sees(kind):
    """A name is half in bold. The text documents also have a comment and a tracked deletion."""
    data = (SAVED / f"letter.{kind}").read_bytes()
    assert document_text(f"a.{kind.upper()}", data) == "Dear Zoë & Ada,\nTotal: 75.00"
    with pytest.raises(Unreadable):
        document_text(f"a.{kind}", data[: len(data) // 2])


def test_a_picture_has_the_size_that_a_viewer_shows():
    exif, file = Image.Exif(), io.BytesIO()
    exif[274] = 6
    Image.effect_noise((80, 60), 50).save(file, "JPEG", exif=exif)
    assert picture_size(file.getvalue()) == (60, 80)
    with pytest.raises(Unreadable):
        picture_size(file.getvalue()[:-500])


TABLE = TextTable.of(["=Code", "Note"], [["007", "=1+1"], ["1e5", "#N/A"], ["-5", " é\nb "], ["@a", ""]])


def test_cells_saved_in_a_workbook_stay_text():
    sheet = openpyxl.load_workbook(io.BytesIO(writer_for("a.xlsx")(TABLE))).active
    assert [tuple(cell.value or "" for cell in row) for row in sheet] == [TABLE.columns, *TABLE.rows]
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_csv_and_json():
    rows = list(csv.reader(io.StringIO(writer_for("a.csv")(TABLE).decode("utf-8-sig"))))
    assert rows == [["'=Code", "Note"], ["007", "'=1+1"], ["1e5", "#N/A"], ["-5", " é\nb "], ["'@a", ""]]
    assert json.loads(writer_for("a.JSON")(TABLE))[0] == {"=Code": "007", "Note": "=1+1"}


def test_what_a_workbook_cannot_hold_is_escaped_or_refused():
    saved = writer_for("a.xlsx")(TextTable.of(["A"], [["a\x1bb"]]))
    assert openpyxl.load_workbook(io.BytesIO(saved)).active["A2"].value == "a_x001B_b"
    with pytest.raises(UsageError, match="A2 is over XLSX's limit"):
        writer_for("a.xlsx")(TextTable.of(["A"], [["x" * 40_000]]))
    with pytest.raises(UsageError, match=r"End the name with \.csv"):
        writer_for("a.txt")
