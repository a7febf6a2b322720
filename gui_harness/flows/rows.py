"""Reads the rows of a CSV file or a workbook as people save them, and matches the columns to a flow's variables."""

from __future__ import annotations

import csv
import difflib
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gui_harness.core.errors import UsageError
from gui_harness.core.table import MOST_COLUMNS, MOST_ROWS, column_key
from gui_harness.documents import workbooks
from gui_harness.flows.encodings import read_encoded
from gui_harness.flows.sheet_rows import Line, lines_of, open_sheets, possible_headers, require_plain

MOST_BYTES = 20_000_000
_DELIMITERS = ",;\t|"
# No text has it, so with this delimiter a line is one cell.
_NO_DELIMITER = "\0"
_MOST_TITLE_ROWS = 30
_SEP_LINE = re.compile(r'\A"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_FENCED = re.compile(r"\A\s*```\w*(\n.*\n)```\s*\Z", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale?|итого|合计|合計):?", re.IGNORECASE)
_FOOTER = re.compile(r"\(?\d+ (?:rows?|records?)\b.*|(?:generated|exported|printed|source|note)\b.*[ :].*", re.I)
_EMPTY = '"{}" is empty. Give it a header that names the variables, and a line for each run.'
_UNIT = re.compile(r"[\[(].{1,12}[\])]|[$€£¥%]|°[CF]|[kmc]?[gml]|pcs|min|[hs]|EUR|USD|GBP")


@dataclass(frozen=True)
class Row:
    """`number` counts the rows of data from 1, and `line` the lines of the file."""

    number: int
    line: int
    cells: tuple[str, ...]
    variables: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    path: Path
    delimiter: str
    columns: tuple[str, ...]
    # The index of the column that each variable comes from.
    used: Mapping[str, int]
    rows: tuple[Row, ...]


class _Dialect(NamedTuple):
    delimiter: str
    padded: bool = False


class _Header(NamedTuple):
    dialect: _Dialect
    line: int
    cells: list[str]


def read_rows(
    path: Path,
    needed: Collection[str],
    optional: Collection[str] = (),
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Every `needed` variable must have a column. An `optional` one has a value already, which a column replaces."""
    if path.suffix.lower() in workbooks.SUFFIXES:
        return _read_sheet(path, needed, optional, sheet)
    if path.suffix.lower() in (".numbers", ".xlsb"):
        raise UsageError(f'Cannot read the rows "{path}": that kind of workbook is not known. Save it as XLSX or CSV.')
    if sheet is not None:
        raise UsageError(f'"{path}" is no workbook, so it has no sheet "{sheet}". Leave out --sheet.')
    text = read_encoded(path, encoding, limit_bytes=MOST_BYTES, what="the rows")
    text = _FENCED.sub(r"\1", text)
    if stated := _SEP_LINE.match(text):
        text = text[stated.end() - 1 :]
    header = _find_header(text, stated[1] if stated else _DELIMITERS, needed, optional, path)
    # What stands above the header need not be CSV at all.
    body = "\n" * (header.line - 1) + text.split("\n", header.line - 1)[-1]
    lines = islice(_records(body, header.dialect, path, strict=True), 1, None)
    return _table(path, header, _match_columns(header, needed, optional, path), lines)


def _read_sheet(path: Path, needed: Collection[str], optional: Collection[str], name: str | None) -> Table:
    """With no name, it is the one sheet that has the flow's columns."""
    found = []
    for sheet in open_sheets(path, name, MOST_BYTES):
        lines = lines_of(sheet)
        if top := [_Header(_Dialect(","), *line) for line in possible_headers(sheet, lines[:_MOST_TITLE_ROWS])]:
            found.append((sheet, lines, _best_header(top, needed or optional, path)))
    if not found:
        raise UsageError(_EMPTY.format(path))
    most = max(_named(header, needed or optional) for *_, header in found)
    (sheet, lines, header), *others = [each for each in found if _named(each[2], needed or optional) == most]
    if others and most:
        names = workbooks.names_of([sheet, *(each[0] for each in others)])
        raise UsageError(f'The sheets {names} of "{path}" have the same columns. Choose one with --sheet NAME.')
    used = _match_columns(header, needed, optional, path)
    # A note beside the table is no row of it.
    named = [index for index, cell in enumerate(header.cells) if cell.strip()]
    below = (line for line in lines if line[0] > header.line)
    data = [(n, cells[: len(header.cells)]) for n, cells in below if any((n - 1, i) in sheet.cells for i in named)]
    require_plain(sheet, (header.line, header.cells), used.values(), dict(data).keys(), f'{path}, sheet "{sheet.name}"')
    return _table(path, header, used, data)


def _table(path: Path, header: _Header, used: Mapping[str, int], lines: Iterable[Line]) -> Table:
    width = max(index for index, cell in enumerate(header.cells) if cell.strip()) + 1
    rows = tuple(islice(_data_rows(lines, header, width, used, path), MOST_ROWS + 1))
    if not rows:
        raise UsageError(f'"{path}" has a header and no rows. Add a line for each run.')
    if len(rows) > MOST_ROWS:
        raise UsageError(f'"{path}" is over the limit of {MOST_ROWS:,} rows. Split it.')
    _require_data(rows, path)
    delimiter = header.dialect.delimiter.replace(_NO_DELIMITER, ",")
    return Table(path, delimiter, tuple(cell.strip() for cell in header.cells[:width]), used, rows)


def _require_data(rows: Sequence[Row], path: Path) -> None:
    """A row of units under the header, or of totals at the foot, would be typed in like any other."""
    first, last = ([cell.strip() for cell in row.cells if cell.strip()] or [""] for row in (rows[0], rows[-1]))
    if len(rows) > 1 and len(rows[0].cells) > 1:
        if all(map(_UNIT.fullmatch, first)):
            raise UsageError(
                f"{path}, line {rows[0].line}: It looks like units. Delete it, or move it down if it is data."
            )
        if _TOTAL.fullmatch(last[0]) or (len(last) == 1 and _FOOTER.fullmatch(last[0])):
            raise UsageError(
                f'{path}, line {rows[-1].line}: "{last[0][:40]}" looks like a total or a note. '
                "Delete the line, or move it up if it is data."
            )
    for row in rows:
        if found := _CONTROL.search("".join(row.variables.values())):
            raise UsageError(f"{path}, line {row.line}: U+{ord(found[0]):04X} cannot be typed. Take it out.")


def _records(text: str, dialect: _Dialect, path: Path, *, strict: bool) -> Iterator[Line]:
    """Each record that is not blank, with the line that it starts on."""
    stream = io.StringIO(text.rstrip("\x1a"))
    reader = csv.reader(stream, delimiter=dialect.delimiter, skipinitialspace=dialect.padded, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            cause = f"A cell is over the limit of {csv.field_size_limit():,} characters, or its quote is not closed"
        else:
            cause = "A quote is not closed, or stands in the middle of a quoted cell"
        raise UsageError(f'{path}, line {line}: {cause}. Inside quotes, write "" for a quote.') from None


def _indexes(name: str, cells: Sequence[str]) -> list[int]:
    """Punctuation, as in "Name:" or "Name *", counts only when it tells columns apart."""
    keys, wanted = [column_key(cell) for cell in cells], column_key(name)
    same = [index for index, key in enumerate(keys) if key == wanted]
    return same or [index for index, key in enumerate(keys) if key and re.sub(r"\W", "", key) == wanted]


def _named(header: _Header, names: Collection[str]) -> int:
    return sum(bool(_indexes(name, header.cells)) for name in names)


def _best_header(found: Sequence[_Header], names: Collection[str], path: Path) -> _Header:
    """The row that names the most variables. A title names fewer, or is narrower."""

    def rank(header: _Header) -> tuple[int, int, int, int]:
        filled = sum(bool(cell.strip()) for cell in header.cells)
        return _named(header, names), min(2, filled), -header.line, len(header.cells)

    if not found:
        raise UsageError(_EMPTY.format(path))
    best = max(found, key=rank)
    if len(best.cells) > MOST_COLUMNS:
        raise UsageError(f'"{path}" is over the limit of {MOST_COLUMNS:,} columns. Keep those that the flow uses.')
    return best


def _find_header(text: str, delimiters: str, needed: Collection[str], optional: Collection[str], path: Path) -> _Header:
    """Near the top, under any delimiter."""
    found = []
    for delimiter in delimiters:
        top = islice(_records(text[:100_000], _Dialect(delimiter, True), path, strict=False), _MOST_TITLE_ROWS)
        found += [_Header(_Dialect(delimiter), line, cells[: MOST_COLUMNS + 1]) for line, cells in top]
    best = _best_header(found, needed or optional, path)
    delimiter, written = best.dialect.delimiter, text.split("\n", best.line)[best.line - 1]
    if len(best.cells) == 1:
        return best._replace(dialect=_Dialect(_NO_DELIMITER))
    # In "name, town" the space belongs to the delimiter.
    return best._replace(dialect=_Dialect(delimiter, written.count(f"{delimiter} ") >= len(best.cells) - 1))


def _match_columns(header: _Header, needed: Collection[str], optional: Collection[str], path: Path) -> dict[str, int]:
    used, where = {}, f"{path}, line {header.line}"
    names = [cell.strip() for cell in header.cells if cell.strip()]
    listed = ", ".join(f'"{name[:40]}"' for name in names[:20])
    for name in (*needed, *optional):
        indexes = _indexes(name, header.cells)
        if len(indexes) > 1:
            numbers = " and ".join(str(index + 1) for index in indexes)
            raise UsageError(f"{where}: Columns {numbers} are all named for ${{{name}}}. Rename all but one.")
        if indexes:
            used[name] = indexes[0]
        elif name in needed:
            close = difflib.get_close_matches(name, names, n=1)
            fix = f'Rename "{close[0]}"' if close else "Add one"
            raise UsageError(
                f"{where}: No column is named for ${{{name}}}. The header has {listed}. "
                f"{fix}, or give every row one value with --var {name}=VALUE."
            )
    if not used:
        raise UsageError(
            f"{where}: The flow uses none of the columns {listed}, so every row would do the same. "
            "Write ${name} in the flow where a column's value belongs."
        )
    return used


def _data_rows(
    lines: Iterable[Line], header: _Header, width: int, used: Mapping[str, int], path: Path
) -> Iterator[Row]:
    number, heading = 0, [column_key(cell) for cell in header.cells[:width]]
    for line, cells in lines:
        if any(map(str.strip, cells[len(header.cells) :])):
            raise UsageError(
                f"{path}, line {line}: It has {len(cells)} cells, and the header has {len(header.cells)}. "
                f"Put quotes around a value that holds {header.dialect.delimiter!r}."
            )
        cells = [*cells, *[""] * width][:width]
        # Files that were joined have the header again.
        if width > 1 and column_key(cells[0]) == heading[0] and list(map(column_key, cells)) == heading:
            continue
        number += 1
        yield Row(number, line, tuple(cells), {name: cells[index] for name, index in used.items()})
