"""Tells which rows of a file are those that a journal knows, though the file was edited or sorted meanwhile."""

from __future__ import annotations

import hashlib
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence

from gui_harness.core.table import column_key
from gui_harness.flows.rows import Table

# A row's cells as digests, by their column. The journal thus holds none of the file's values.
Fingerprint = Mapping[str, str]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def column_names(table: Table) -> list[str]:
    """One name for each column, even where the header repeats one."""
    keys = [column_key(column) for column in table.columns]
    return [key if key not in keys[:index] else f"{key} {keys[:index].count(key)}" for index, key in enumerate(keys)]


def fingerprints(table: Table) -> list[Fingerprint]:
    names = column_names(table)
    return [dict(zip(names, map(digest, row.cells), strict=True)) for row in table.rows]


def pair_up(
    rows: Mapping[int, Fingerprint], known: Mapping[int, Fingerprint], columns: Collection[str]
) -> dict[int, int]:
    """Give each row a known one that agrees with it in those of `columns` that both have. Twins pair in order."""
    groups: dict[Sequence[str], dict[Sequence[str], deque[int]]] = defaultdict(lambda: defaultdict(deque))
    for index, fingerprint in known.items():
        if shared := tuple(name for name in columns if name in fingerprint):
            groups[shared][tuple(fingerprint[name] for name in shared)].append(index)
    pairs = {}
    for number, fingerprint in rows.items():
        twins = (group.get(tuple(fingerprint[name] for name in shared)) for shared, group in groups.items())
        if waiting := next(filter(None, twins), None):
            pairs[number] = waiting.popleft()
    return pairs
