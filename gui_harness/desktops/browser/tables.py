"""A page's table from its first row to its last. A virtual grid draws only some, so it is scrolled through.

Rows are joined by their number or their place, never by their text alone, so identical rows all count.
"""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gui_harness.core.errors import ActionFailed
from gui_harness.core.table import MOST_ROWS
from gui_harness.core.tabular import Cells, Rows, Tries

# How long a table that has been scrolled to its end has to show that more is coming.
_GRACE_SECONDS = 0.4
_SORT_MARK = re.compile(r"\s*[▲▼△▽▴▾↑↓↕⇅⬆⬇]+\s*")


@dataclass
class _Row:
    node: int
    # By column, whose number is a string.
    cells: dict[str, str]
    top: float
    height: float
    index: int | None


class TableWalk:
    """`ask` calls the page's reader about this table."""

    def __init__(self, ask: Callable[..., Any], tries: Tries) -> None:
        self._ask, self._tries = ask, tries
        self._rows: list[_Row] = []
        self._header: list[dict[str, str]] = []

    def read(self) -> Rows | None:
        if (first := self._ask("tableView")) is None:
            return None
        moved = self._scroll(0)
        while len(self._rows) <= MOST_ROWS:
            before = len(self._rows)
            view = self._gather(moved)
            moved = self._scroll("down")
            if not moved and len(self._rows) == before:
                break
        self._scroll(first["scrolled"])
        return self._result(view)

    def _scroll(self, way: str | float) -> bool:
        if moved := bool(self._ask("scrollTable", way)):
            next(self._tries())
        return moved

    def _gather(self, moved: bool) -> dict[str, Any]:
        """Wait until the table has drawn more rows, or has none to come."""
        before, began = len(self._rows), time.monotonic()
        for _ in self._tries():
            view = self._look()
            if view["loading"] or not self._join(view):
                continue
            last = self._rows[-1] if self._rows else None
            room_is_kept = last is not None and view["end"] - last.top > 4 * last.height + 20
            if len(self._rows) > before:
                return view
            if not room_is_kept and (time.monotonic() - began > _GRACE_SECONDS or (self._rows and not moved)):
                return view
        raise ActionFailed(
            f"The table could not be read to its end: the rows after row {len(self._rows)} did not come, or kept "
            "changing. If it is slow, raise --timeout."
        )

    def _look(self) -> dict[str, Any]:
        """With the columns that are only drawn when they are scrolled to."""
        view = self._view()
        rows = {row["index"]: row for row in view["rows"]}
        if view["rows"] and None not in rows and len(view["rows"][0]["cells"]) < view["columnCount"]:
            way = "left"
            while self._scroll(way) or way == "left":
                for row in self._view()["rows"]:
                    rows.get(row["index"], row)["cells"] |= row["cells"]
                way = "right"
            self._scroll("left")
        return view

    def _view(self) -> dict[str, Any]:
        view: dict[str, Any] | None = self._ask("tableView")
        if view is None:
            raise ActionFailed("The table went away while it was being read.", reason="moved")
        # Pinned columns are rows of their own, level with the rest.
        view["rows"] = _merged(view["rows"])
        self._header += [level for level in view["header"] if level not in self._header]
        return view

    def _join(self, view: dict[str, Any]) -> bool:
        """False when these rows cannot be told to follow the known ones."""
        drawn, known = [_Row(**row) for row in view["rows"]], self._rows
        if not known:
            self._rows = drawn
            return True
        if not drawn:
            return False
        if _is_the_whole(known, drawn, view["scrolled"]):
            self._rows = drawn
            return True
        last = known[-1]
        if last.index is not None:
            # A row that was still blank when it was first seen is filled in now.
            numbered = {row.index or 0: row for row in (*known, *drawn)}
            joined = [numbered[number] for number in sorted(numbered)]
            if max(numbered) - min(numbered) >= len(joined) or not any(drawn[-1].cells.values()):
                return False
            self._rows = joined
            return True
        alike = [place for place, row in enumerate(drawn) if row.cells == last.cells]
        level = [place for place in alike if abs(drawn[place].top - last.top) < last.height / 2]
        # Rows shift when their real heights replace an estimate.
        if not level and sum(row.cells == last.cells for row in known) == 1:
            level = alike
        if len(level) != 1 or not any(drawn[-1].cells.values()):
            return False
        self._rows = known[:-1] + drawn[level[0] :]
        return True

    def _result(self, view: dict[str, Any]) -> Rows:
        columns = sorted({key for each in (*self._header, *(row.cells for row in self._rows)) for key in each}, key=int)
        names = _names(self._header, columns)
        rows = [tuple(row.cells.get(key, "") for key in columns) for row in self._rows]
        # Grids differ on whether they count their header.
        total = view["rowCount"] - len(view["header"]) if view["rowCount"] else None
        return Rows(names, rows, total)


def _merged(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    whole: dict[object, dict[str, Any]] = {}
    for place, row in enumerate(rows):
        whole.setdefault(row["index"] or -1 - place, row)["cells"] |= row["cells"]
    return list(whole.values())


def _is_the_whole(known: list[_Row], drawn: list[_Row], scrolled: float) -> bool:
    """Whether the known rows are all still drawn, and are not other rows in the same nodes."""
    pairs = list(zip(known, drawn, strict=False))
    if len(drawn) < len(known) or any(old.index != new.index for old, new in pairs):
        return False
    shift = abs(drawn[0].top - known[0].top)
    if shift < known[0].height / 2:
        return True
    # Something above the table has grown.
    return shift < scrolled / 2 and all((old.node, old.cells) == (new.node, new.cells) for old, new in pairs)


def _names(levels: list[dict[str, str]], columns: list[str]) -> Cells:
    """A column's lowest heading, with those above it where that alone is not distinct."""
    paths = [
        list(dict.fromkeys(text for level in levels if (text := _SORT_MARK.sub("", level.get(key, ""))))) or [""]
        for key in columns
    ]
    uses = Counter(path[-1] for path in paths)
    return tuple(" ".join(path) if uses[path[-1]] > 1 else path[-1] for path in paths)
