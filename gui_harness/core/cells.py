"""The addresses of a spreadsheet's cells, as in B2 and A1:C5."""

from __future__ import annotations

import re
from typing import NamedTuple

ADDRESS = r"\$?[A-Za-z]{1,3}\$?[1-9]\d{0,6}"


class Range(NamedTuple):
    """Counted from 0, with both ends in it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def __str__(self) -> str:
        return ":".join(dict.fromkeys((cell_name(self.top, self.left), cell_name(self.bottom, self.right))))


def column_name(column: int) -> str:
    letters, column = "", column + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"


def parse_range(text: str) -> Range | None:
    """One cell is a range too."""
    if not re.fullmatch(rf"{ADDRESS}(?::{ADDRESS})?", text):
        return None
    corners = re.findall(r"([A-Z]+)\$?(\d+)", text.upper())
    rows = [int(digits) - 1 for _, digits in corners]
    columns = [
        sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
        for letters, _ in corners
    ]
    return Range(min(rows), min(columns), max(rows), max(columns))
