"""A table as a flow holds it: named columns, and cells that stay text."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from gui_harness.core.errors import HarnessError

MOST_ROWS = 100_000
MOST_COLUMNS = 1_000


def column_key(name: str) -> str:
    """The same for "First name", "first_name" and "${FirstName}"."""
    return re.sub(r"[\s_\-${}\ufeff\u200b]", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class TextTable:
    """Make one with `of`. Every row has a cell for each column, and no two columns have one key."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, header: Sequence[str], rows: Iterable[Sequence[str]]) -> TextTable:
        """A column with no name becomes "Column 3", and a second "Total" becomes "Total 2"."""
        kept: list[Sequence[str]] = []
        for row in rows:
            if len(kept) == MOST_ROWS:
                raise HarnessError(f"The table has over {MOST_ROWS:,} rows. Filter it, and read it in parts.")
            kept.append(row)
        width = max(map(len, (header, *kept)))
        if width > MOST_COLUMNS:
            raise HarnessError(f"The table has over {MOST_COLUMNS:,} columns. Read a part of it.")
        return cls(_distinct(_padded(header, width)), tuple(_padded(row, width) for row in kept))

    @classmethod
    def from_records(cls, records: Sequence[Mapping[str, str]]) -> TextTable:
        return cls.of([*records[0]] if records else [], ([*each.values()] for each in records))

    def column(self, name: str) -> int:
        keys = [column_key(column) for column in self.columns]
        if column_key(name) in keys:
            return keys.index(column_key(name))
        close = difflib.get_close_matches(name, self.columns, n=1)
        fix = f'Did you mean "{close[0]}"?' if close else "It has " + ", ".join(f'"{c}"' for c in self.columns) + "."
        raise HarnessError(f'The table has no column "{name}". {fix}', reason="usage")

    def redacted(self, redact: Callable[[str], str]) -> TextTable:
        return self.of([*map(redact, self.columns)], ([*map(redact, row)] for row in self.rows))

    def records(self) -> list[dict[str, str]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def _padded(cells: Sequence[str], width: int) -> tuple[str, ...]:
    return (*cells, *[""] * (width - len(cells)))


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for place, written in enumerate(header, 1):
        base = " ".join(written.split()) if column_key(written) else f"Column {place}"
        name, count = base, 1
        while column_key(name) in names:
            count += 1
            name = f"{base} {count}"
        names[column_key(name)] = name
    return tuple(names.values())
