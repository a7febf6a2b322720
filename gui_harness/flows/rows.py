"""Reads the rows of a CSV file as people really save it, and matches its columns to a flow's variables."""

from __future__ import annotations

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gui_harness.core.errors import UsageError
from gui_harness.flows.encodings import read_encoded

MOST_BYTES = 20_000_000
MOST_ROWS = 100_000
MOST_COLUMNS = 1000
_DELIMITERS = ",;\t|"
# No text has it, so with this delimiter a line is one cell.
_NO_DELIMITER = "\0"
_MOST_TITLE_ROWS = 30
_SEP_LINE = re.compile(r'\A"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_FENCED = re.compile(r"\A\s*```\w*(\n.*\n)```\s*\Z", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale?|итого|合计|合計):?", re.IGNORECASE)
_FOOTER = re.compile(r"\(?\d+ (?:rows?|records?)\b.*|(?:generated|exported|printed|source|note)\b.*[ :].*", re.I)
_UNIT = re.compile(r"[\[(].{1,12}[\])]|[$€£¥%]|°[CF]|[kmc]?[gml]|pcs|min|[hs]|EUR|USD|GBP")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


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


def column_key(name: str) -> str:
    """The same for "First name", "first_name" and "${FirstName}"."""
    return re.sub(r"[\s_\-${}\ufeff\u200b]", "", unicodedata.normalize("NFKC", name).casefold())


def read_rows(
    path: Path, needed: Collection[str], optional: Collection[str] = (), *, encoding: str | None = None
) -> Table:
    """Every `needed` variable must have a column. An `optional` one has a value already, which a column replaces."""
    if path.suffix.lower() in _WORKBOOKS:
        raise UsageError(f'Cannot read the rows "{path}": it is a workbook. Save its sheet as CSV.')
    text = read_encoded(path, encoding, limit_bytes=MOST_BYTES, what="the rows")
    text = _FENCED.sub(r"\1", text)
    if stated := _SEP_LINE.match(text):
        text = text[stated.end() - 1 :]
    header = _find_header(text, stated[1] if stated else _DELIMITERS, needed, optional, path)
    used = _match_columns(header, needed, optional, path)
    width = max(index for index, cell in enumerate(header.cells) if cell.strip()) + 1
    rows = tuple(islice(_data_rows(text, header, width, used, path), MOST_ROWS + 1))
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


def _records(text: str, dialect: _Dialect, path: Path, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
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


def _find_header(text: str, delimiters: str, needed: Collection[str], optional: Collection[str], path: Path) -> _Header:
    """The row near the top, under any delimiter, that names the most variables. A title names fewer, or is narrower."""
    found = []
    for delimiter in delimiters:
        top = islice(_records(text[:100_000], _Dialect(delimiter, True), path, strict=False), _MOST_TITLE_ROWS)
        found += [_Header(_Dialect(delimiter), line, cells[: MOST_COLUMNS + 1]) for line, cells in top]
    if not found:
        raise UsageError(f'"{path}" is empty. Give it a header that names the variables, and a line for each run.')

    def rank(header: _Header) -> tuple[int, int, int]:
        named = sum(bool(_indexes(name, header.cells)) for name in needed or optional)
        return named, min(2, sum(bool(cell.strip()) for cell in header.cells)), -header.line

    best = max(found, key=lambda header: (*rank(header), len(header.cells)))
    if len(best.cells) > MOST_COLUMNS:
        raise UsageError(f'"{path}" is over the limit of {MOST_COLUMNS:,} columns. Keep those that the flow uses.')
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


def _data_rows(text: str, header: _Header, width: int, used: Mapping[str, int], path: Path) -> Iterator[Row]:
    number, heading = 0, [column_key(cell) for cell in header.cells[:width]]
    # What stands above the header need not be CSV at all.
    body = "\n" * (header.line - 1) + text.split("\n", header.line - 1)[-1]
    for line, cells in islice(_records(body, header.dialect, path, strict=True), 1, None):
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
