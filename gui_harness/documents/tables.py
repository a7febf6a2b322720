"""A table as the bytes of a CSV, XLSX or JSON file. Every cell stays text."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable
from pathlib import PurePath

from gui_harness.core.cells import cell_name, column_name
from gui_harness.core.errors import UsageError
from gui_harness.core.table import TextTable

# A spreadsheet may also split a cell at a semicolon or a tab, whichever delimiter the file has.
_FORMULA = re.compile(r"\A(?=\s*[=+\-@＝＋－＠])|(?<=[,;\t])(?= ?=)")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)*")
# What XML cannot hold, and text that a reader would take for the escape of such a character.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL = 32_767
_WIDEST_COLUMN = 60


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return cell if _NUMBER.fullmatch(cell) else _FORMULA.sub("'", cell)


def _csv(table: TextTable) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in (table.columns, *table.rows))
    # Without the mark, Excel takes UTF-8 for the local code page.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _json(table: TextTable) -> bytes:
    return f"{json.dumps(table.records(), ensure_ascii=False, indent=1)}\n".encode()


def _xlsx(table: TextTable) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = [[_NEEDS_ESCAPE.sub(_escape, cell) for cell in row] for row in (table.columns, *table.rows)]
    for number, row in enumerate(rows):
        if long := [cell_name(number, column) for column, cell in enumerate(row) if len(cell) > _LONGEST_CELL]:
            raise UsageError(
                f"Cell {long[0]} is over XLSX's limit of {_LONGEST_CELL:,} characters. Save as CSV or JSON."
            )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    for column, texts in enumerate(zip(*rows, strict=True)):
        sheet.column_dimensions[column_name(column)].width = min(max(map(len, texts)) + 2, _WIDEST_COLUMN)
    for row in rows:
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            # The format keeps it text when somebody edits it.
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _escape(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


_WRITERS = {".csv": _csv, ".xlsx": _xlsx, ".json": _json}


def writer_for(name: str) -> Callable[[TextTable], bytes]:
    if writer := _WRITERS.get(PurePath(name).suffix.lower()):
        return writer
    raise UsageError(f'A table cannot be saved as "{name}". End the name with .csv, .xlsx or .json.')
