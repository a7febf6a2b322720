"""A workbook's sheet as lines of cells, read as a person would read it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from gui_harness.core.cells import cell_name
from gui_harness.core.errors import UsageError
from gui_harness.core.table import MOST_COLUMNS
from gui_harness.documents.archives import Unreadable
from gui_harness.documents.workbooks import Cell, Sheet, read_workbook, sheets_meant

Line = tuple[int, list[str]]


def open_sheets(path: Path, name: str | None, most_bytes: int) -> list[Sheet]:
    try:
        if path.stat().st_size > most_bytes:
            raise Unreadable(f"it is over the limit of {most_bytes:,} bytes")
        return sheets_meant(name, read_workbook(path.read_bytes()))
    except OSError as error:
        raise UsageError(f'Cannot read the rows "{path}": {error.strerror}. Check the path.') from None
    except Unreadable as error:
        raise UsageError(f'Cannot read the rows "{path}": {error}. Check it, or save the rows as CSV.') from None


def lines_of(sheet: Sheet) -> list[Line]:
    """Each row that is not blank, with its number. A cell that is merged downwards stands in all its rows."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), cell in sheet.cells.items():
        if cell.shown.strip() or cell.fault:
            rows[row][min(column, MOST_COLUMNS)] = cell.shown
    last = max(rows, default=0)
    for merged in sheet.merged:
        for row in range(merged.top + 1, min(merged.bottom, last) + 1):
            # A row with nothing of its own is only the lower part of the row above.
            if row in rows and merged.left in rows.get(merged.top, ()):
                rows[row][merged.left] = rows[merged.top][merged.left]
    return [(row + 1, [cells.get(n, "") for n in range(max(cells) + 1)]) for row, cells in sorted(rows.items())]


def possible_headers(sheet: Sheet, lines: Sequence[Line]) -> Iterator[Line]:
    """Of a header on two levels, only the lower one."""
    numbers = {number for number, _ in lines}
    for number, cells in lines:
        if not (number + 1 in numbers and any(each.top < number <= each.bottom for each in sheet.merged)):
            yield number, cells


def require_plain(sheet: Sheet, header: Line, used: Collection[int], lines: Collection[int], where: str) -> None:
    """Refuse what cannot be told to be one row's own values. `lines` are the numbers of the rows of data."""
    top, names = header
    for merged in (each for each in sheet.merged if each.right > each.left):
        covered = [n for n in range(merged.left, min(merged.right + 1, len(names))) if names[n].strip()]
        if not any(column in merged.columns for column in used):
            continue
        if merged.top + 1 in lines and len(covered) > 1 and (merged.top, merged.left) in sheet.cells:
            raise UsageError(
                f"{where}, line {merged.top + 1}: {merged} is merged across columns, as a heading or a note is. "
                "Delete the line, or unmerge it if it is data."
            )
        beside = (row >= top and merged.left < column <= merged.right for row, column in sheet.cells)
        if top - 1 in merged.rows and any(beside):
            raise UsageError(f"{where}, line {top}: {merged} names several columns. Give each a name of its own.")
    for line in lines:
        for column in used:
            if fault := sheet.cells.get((line - 1, column), Cell()).fault:
                raise UsageError(
                    f"{where}, line {line}: {cell_name(line - 1, column)} {fault}. "
                    "Open the workbook in a spreadsheet program, make it show a plain value, and save it."
                )
    if hidden := [each.start + 1 for each in sheet.hidden_rows if each.start + 1 in lines]:
        raise UsageError(
            f"{where}, line {hidden[0]}: The row is hidden or filtered out. Show such rows if they are to be run, "
            "or copy the others to a sheet of their own."
        )
