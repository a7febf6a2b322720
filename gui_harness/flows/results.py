"""The results of a flow's rows: a CSV file for people, made from the journal, and the same as JSON data."""

from __future__ import annotations

import csv
import io
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.core.files import full_disk, require_place, write_whole
from gui_harness.core.table import column_key
from gui_harness.documents.tables import as_text
from gui_harness.flows.journal import Journal

# Writing the file again takes no more than about a twentieth of the time.
_REST_PER_WRITE = 20


def results_path(rows: Path, chosen: Path | None, inputs: Sequence[Path] = ()) -> Path:
    """Where the results go. Refuses a place where they would replace anything but earlier results."""
    path = chosen or rows.with_name(f"{rows.stem}.results.csv")
    require_place(path, "the results")
    has_content = path.exists() and path.stat().st_size > 0
    if has_content and (any(map(path.samefile, (rows, *inputs))) or not journal_path(path).exists()):
        raise UsageError(
            f'"{path}" exists, and no journal says that it holds results to go on from. Nothing was done. '
            "Name another file with --results."
        )
    return path


def journal_path(results: Path) -> Path:
    return results.with_name(f"{results.name}.journal")


class Results:
    """`captures` are the names of the flow's `read` steps."""

    def __init__(self, path: Path, journal: Journal, captures: Sequence[str], redact: Callable[[str], str]) -> None:
        self.path = path
        self._journal, self._captures, self._redact = journal, list(dict.fromkeys(captures)), redact
        self._due = 0.0

    def refresh(self) -> None:
        """Write the file, unless it is long and was written a moment ago. Raises `OSError`."""
        if time.monotonic() >= self._due:
            self.write()

    def write(self) -> None:
        began, table = time.process_time(), self._journal.table
        text = io.StringIO()
        writer = csv.writer(text, delimiter=table.delimiter)
        writer.writerow(map(as_text, self._header()))
        for row in table.rows:
            outcome = self._journal.outcome(row)
            captured = (outcome.values.get(name, "") for name in self._captures)
            summary = "" if outcome.success else " ".join(outcome.summary.split())
            cells = (*map(self._redact, row.cells), *captured, outcome.status, outcome.reason or "", summary)
            writer.writerow(map(as_text, (str(row.number), *cells, outcome.run_dir)))
        # Without the mark, Excel takes UTF-8 for the local code page.
        data = text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
        try:
            write_whole(self.path, data)
        except OSError as error:
            if not full_disk(error, self.path):
                raise
            # The old file calls submitted rows pending. The journal has all that it says, and its room may be enough.
            self.path.resolve().unlink(missing_ok=True)
            write_whole(self.path, data)
        self._due = time.monotonic() + _REST_PER_WRITE * (time.process_time() - began)

    def _header(self) -> list[str]:
        columns = self._journal.table.columns
        taken, added = set(map(column_key, columns)), []
        for name in ("row", *self._captures, "status", "reason", "summary", "run_dir"):
            while column_key(name) in taken:
                name = f"result_{name}"
            taken.add(column_key(name))
            added.append(name)
        return [added[0], *columns, *added[1:]]

    def counts(self) -> Counter[str]:
        return Counter(self._journal.outcome(row).status for row in self._journal.table.rows)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "row": row.number,
                "variables": {name: self._redact(value) for name, value in row.variables.items()},
                **self._journal.outcome(row).model_dump(exclude={"touched"}),
            }
            for row in self._journal.table.rows
        ]
