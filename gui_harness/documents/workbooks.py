"""The cells of XLSX, XLS and ODS workbooks, as their sheets show them."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element, iterparse

from gui_harness.core.cells import Range, parse_range
from gui_harness.documents.archives import Unreadable, attributes, local_name, open_archive, paragraphs, reading

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_CELLS = 2_000_000
# Excel shows these two in the order of each reader's own country, so the file does not say which is meant.
_LOCAL_DATES = {
    **dict.fromkeys(("mm-dd-yy", "m/d/yy"), "yyyy-mm-dd"),
    "m/d/yy h:mm": "yyyy-mm-dd hh:mm",
}
# A language other than English or the system's, and the name of a month or a day.
_FOREIGN_NAMES = re.compile(r"\[\$-(?!\w*09]|F[48]00]|en-|x-sys)[\w-]+].*(?:mmm|ddd)", re.IGNORECASE)
_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?E[+-]\d+")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Cell(NamedTuple):
    """`value` is a number or a date without its format. `fault` says why the cell has no value to go by."""

    shown: str = ""
    value: str = ""
    fault: str = ""


@dataclass
class Sheet:
    """Rows and columns count from 0. Empty cells are left out."""

    name: str
    hidden: bool = False
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    merged: list[Range] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)

    def put(self, row: int, column: int, cell: Cell) -> None:
        if len(self.cells) >= MOST_CELLS:
            raise Unreadable(f'the sheet "{self.name}" is over the limit of {MOST_CELLS:,} cells')
        if cell.shown or cell.fault:
            self.cells[row, column] = cell


def read_workbook(data: bytes) -> list[Sheet]:
    """The kind is told by the content. Raises `Unreadable`."""
    with reading("XLSX, XLS or ODS workbook"), warnings.catch_warnings(action="ignore"):
        if data.startswith(_OLD_OFFICE):
            return list(_xls(data))
        archive = open_archive(data)
        return list(_ods(archive.open("content.xml")) if "content.xml" in archive.namelist() else _xlsx(data))


def sheets_meant(name: str | None, sheets: list[Sheet]) -> list[Sheet]:
    """The sheet of this name, or with none, those that a person would see something on."""
    if not name:
        return [each for each in sheets if each.cells and not each.hidden]
    if found := [each for each in sheets if each.name.strip().casefold() == name.strip().casefold()]:
        return found[:1]
    raise Unreadable(f'it has no sheet "{name}", only {names_of(sheets)}')


def names_of(sheets: list[Sheet]) -> str:
    return ", ".join(f'"{each.name}"' for each in sheets[:20])


def _digits(number: float) -> str:
    """A sheet works to 15 digits. No exponent stands in for them."""
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number + 0.0:.15g}'):f}"


def _formatted(value: object, code: str, *, from_1904: bool) -> Cell:
    from xlfmt import format_value

    if isinstance(value, str):
        return Cell(value, value)
    if isinstance(value, bool):
        return Cell(str(value).upper(), str(value).upper())
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    plain = _digits(value) if isinstance(value, int | float) else _iso(value)
    if code.casefold() in ("general", "@", "") and isinstance(value, int | float):
        return Cell(plain, plain)
    if _FOREIGN_NAMES.search(code):
        return Cell(plain, plain, "names its month or day in a language that is not known here")
    # Accounting formats pad with spaces.
    return Cell(re.sub(" +", " ", format_value(value, _LOCAL_DATES.get(code, code), from_1904)).strip(), plain)


def _iso(value: object) -> str:
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, date | time) else str(value)


def _error(shown: str) -> Cell:
    return Cell(shown, shown, f"shows the error {shown}")


def _xlsx(data: bytes) -> Iterator[Sheet]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for page in book.worksheets:
        sheet = Sheet(page.title, page.sheet_state != "visible")
        # Some programs write a wrong size, by which rows would be lost.
        page.reset_dimensions()
        for cell in (cell for row in page.iter_rows() for cell in row if cell.value is not None):
            read = _formatted(cell.value, cell.number_format or "", from_1904=book.epoch.year == 1904)
            sheet.put(cell.row - 1, cell.column - 1, _error(cell.value) if cell.data_type == "e" else _unescaped(read))
        _xlsx_layout(page._get_source(), sheet)
        yield sheet


def _unescaped(cell: Cell) -> Cell:
    """Excel writes the carriage return of a pasted line break as `_x000D_`."""
    text = cell.shown.replace("_x000D_", "")
    return cell if text == cell.shown else Cell(text, text)


def _xlsx_layout(source: IO[bytes], sheet: Sheet) -> None:
    """What openpyxl leaves out when it streams. Its other mode makes an object for every cell of a merged range."""
    for _, element in iterparse(source):
        if element.tag.endswith("}mergeCell") and (merged := parse_range(element.get("ref", ""))):
            sheet.merged.append(merged)
        elif element.tag.endswith("}row"):
            if element.get("hidden") in ("1", "true") and (number := int(element.get("r", 0))):
                sheet.hidden_rows.append(range(number - 1, number))
            space = element.tag.removesuffix("row")
            for cell in element:
                unworked = cell.find(f"{space}f") is not None and not cell.findtext(f"{space}v")
                if unworked and cell.get("t") != "str" and (place := parse_range(cell.get("r", ""))):
                    sheet.put(place.top, place.left, Cell(fault="is a formula whose result was never saved"))
            element.clear()


def _xls(data: bytes) -> Iterator[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    for page in book.sheets():
        sheet = Sheet(page.name, bool(page.visibility))
        sheet.merged = [Range(top, left, bottom - 1, right - 1) for top, bottom, left, right in page.merged_cells]
        sheet.hidden_rows = [range(row, row + 1) for row, about in page.rowinfo_map.items() if about.hidden]
        for row in range(page.nrows):
            for column, cell in enumerate(page.row(row)):
                sheet.put(row, column, _xls_cell(book, cell))
        yield sheet


def _xls_cell(book: Any, cell: Any) -> Cell:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return _error(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    read = _formatted(value, code, from_1904=bool(book.datemode))
    if cell.ctype == xlrd.XL_CELL_DATE and 1 <= value < (datetime.max - datetime(1904, 1, 1)) / timedelta(days=1):
        return read._replace(value=_iso(xlrd.xldate_as_datetime(value, book.datemode)))
    return read


def _ods(source: IO[bytes]) -> Iterator[Sheet]:
    """OpenDocument stores what each cell shows."""
    hiding: set[str] = set()
    scientific, row, sheet = False, 0, Sheet("")
    for _, element in iterparse(source):
        name = local_name(element.tag)
        if name == "scientific-number":
            scientific = True
        elif name == "style" and any(attributes(child).get("display") == "false" for child in element):
            hiding.add(attributes(element)["name"])
        elif name == "table-row":
            about = attributes(element)
            rows = range(row, row := row + int(about.get("number-rows-repeated", 1)))
            if about.get("visibility", "visible") != "visible":
                sheet.hidden_rows.append(rows)
            _ods_row(element, rows, sheet, scientific=scientific)
            element.clear()
        elif name == "table":
            about = attributes(element)
            sheet.name, sheet.hidden = about.get("name", ""), about.get("style-name") in hiding
            yield sheet
            row, sheet = 0, Sheet("")


def _ods_row(element: Element, rows: range, sheet: Sheet, *, scientific: bool) -> None:
    column = 0
    for child in element:
        about = attributes(child)
        columns = range(column, column := column + int(about.get("number-columns-repeated", 1)))
        down, across = (int(about.get(f"number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
        if down or across:
            sheet.merged.append(Range(rows[0], columns[0], rows[0] + down, columns[0] + across))
        shown = "\n".join(paragraphs(each for each in child if local_name(each.tag) == "p"))
        value = about.get("value") or about.get("date-value", "").removesuffix("T00:00:00") or shown
        shown = shown.strip() if "value" in about else shown
        if "value" in about and (not shown.strip("#") or (_EXPONENT.fullmatch(shown) and not scientific)):
            shown = value = _digits(float(value))
        cell = _error(shown) if "error" in child.attrib.values() else Cell(shown or value, value)
        if local_name(child.tag) == "table-cell" and cell.shown:
            for place in ((row, each) for row in rows for each in columns):
                sheet.put(*place, cell)
