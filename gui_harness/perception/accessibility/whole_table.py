"""Every row of a table, in view or not, through AT-SPI's Table interface. And the parts of other containers."""

from __future__ import annotations

import re

from gui_harness.core.errors import ActionFailed
from gui_harness.core.table import MOST_COLUMNS, MOST_ROWS
from gui_harness.core.tabular import Cells, Rows, Tries
from gui_harness.desktops.trees.node import EMBEDDED_OBJECT, tidy
from gui_harness.desktops.trees.vocabulary import CHECKED, Role
from gui_harness.perception.accessibility.calls import Steps, Unresponsive, accessible, get, method, path_of, together
from gui_harness.perception.accessibility.node import state_bits
from gui_harness.perception.accessibility.program import Program

# More at once would hold the program up, and a stop would have to wait.
_CELLS_AT_ONCE = 600
_DEEPEST = 4
_MOST_PARTS = 20_000
_CHECKABLE = 1 << 41
_HEADERS = (Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER)


def read_whole_table(program: Program, path: str, tries: Tries) -> Rows | None:
    try:
        height, width = size = program.run(_size(path))
        if not width or height is None:
            return None
        if height > MOST_ROWS or width > MOST_COLUMNS:
            raise ActionFailed(
                f"The table is over the limit of {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns. Filter it first."
            )
        header, first, columns = program.run(_header(path, width))
        rows: list[Cells] = []
        step = max(1, _CELLS_AT_ONCE // width)
        for start in range(first, height, step):
            next(tries())
            rows += program.run(together([_row(path, row, columns) for row in range(start, min(start + step, height))]))
        if program.run(_size(path)) != size:
            raise ActionFailed("Rows came or went while the table was being read.", reason="moved")
    except Unresponsive:
        raise ActionFailed("The table could not be read to its end: its program stopped answering.") from None
    return Rows(header, rows, may_grow=True)


def _size(path: str) -> Steps[tuple[int | None, int | None]]:
    height, width = yield [get(path, "Table", "NRows"), get(path, "Table", "NColumns")]
    return height, width


def _header(path: str, width: int) -> Steps[tuple[Cells, int, list[int]]]:
    """The names, the first row of data, and the columns that are not hidden."""
    found = yield [method(path, "Table", "GetColumnHeader", column) for column in range(width)]
    corner = yield [method(path, "Table", "GetAccessibleAt", 0, width - 1)]
    (role,) = (yield [accessible(cell, "GetRole")]) if (cell := path_of(corner[0])) else (None,)
    # A web page's header is a row of the table.
    if role in _HEADERS:
        return (yield from _row(path, 0, list(range(width)))), 1, list(range(width))
    headers = [path_of(each) for each in found]
    boxes = yield from together([_breadth(header) for header in headers])
    columns = [column for column, breadth in enumerate(boxes) if breadth != 0 or not any(boxes)]
    return tuple((yield from together([_text(headers[column]) for column in columns]))), 0, columns


def _breadth(header: str | None) -> Steps[int | None]:
    (size,) = (yield [method(header, "Component", "GetSize")]) if header else (None,)
    return size[0] if size else None


def _row(path: str, row: int, columns: list[int]) -> Steps[Cells]:
    cells = yield [method(path, "Table", "GetAccessibleAt", row, column) for column in columns]
    if not any(map(path_of, cells)):
        raise ActionFailed(f"The table could not be read to its end: its program does not give row {row + 1}.")
    return tuple((yield from together([_text(path_of(cell)) for cell in cells])))


def _text(path: str | None, depth: int = 0) -> Steps[str]:
    if path is None:
        return ""
    name, children, text, state, action = yield [
        get(path, "Accessible", "Name"),
        get(path, "Accessible", "ChildCount"),
        method(path, "Text", "GetText", 0, -1),
        accessible(path, "GetState"),
        method(path, "Action", "GetName", 0),
    ]
    if own := (text if text and EMBEDDED_OBJECT not in text else name or "").strip():
        return str(own)
    if children and depth < _DEEPEST:
        (inside,) = yield [accessible(path, "GetChildren")]
        parts = yield from together([_text(path_of(each), depth + 1) for each in inside or ()])
        words = [part for part in parts if part not in ("true", "false")]
        return tidy(" ".join(words if any(words) else parts))
    bits = state_bits(state)
    return "true" if bits & CHECKED else "false" if bits & _CHECKABLE or (action == "toggle" and text is None) else ""


def read_parts(path: str, depth: int = 0) -> Steps[dict[object, str] | None]:
    """The texts below an object. One whose text has others embedded in it is read with theirs in their places."""
    name, count, text, role = yield [
        get(path, "Accessible", "Name"),
        get(path, "Accessible", "ChildCount"),
        method(path, "Text", "GetText", 0, -1),
        accessible(path, "GetRole"),
    ]
    if count is None or not 0 <= count <= _MOST_PARTS or depth > 10 * _DEEPEST:
        return None
    if not count or (text and EMBEDDED_OBJECT not in text):
        own = text if text is not None else name if depth else ""
        return {(path, own): own} if (own or role == Role.PARAGRAPH) and role != Role.PASSWORD_TEXT else {}
    (inside,) = yield [accessible(path, "GetChildren")]
    children = yield from together([read_parts(child, depth + 1) for each in inside or () if (child := path_of(each))])
    if any(each is None for each in children):
        return None
    if text and text.strip(EMBEDDED_OBJECT + " \n"):
        fills = (" ".join((each or {}).values()) for each in children)
        return {path: re.sub(EMBEDDED_OBJECT, lambda _: next(fills, ""), text)}
    return {key: words for each in children for key, words in (each or {}).items()}
