"""A sheet that was uploaded for a flow. Its folder holds it, its results and journal, and the values for every row."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.files import write_whole
from gui_harness.flows.journal import Journal, Outcome
from gui_harness.flows.results import Results, journal_path
from gui_harness.flows.rows import Row, Table, read_rows
from gui_harness.session.session import Session
from gui_harness.web.library import require_name
from gui_harness.web.messages import not_found

_MOST_LISTED = 50


class _Values(BaseModel):
    version: Literal[1] = 1
    variables: dict[str, str] = {}


def sheet_names(folder: Path) -> list[str]:
    return sorted((each.parent.parent.name for each in folder.glob("*/upload/*")), key=str.casefold)


@dataclass(frozen=True)
class Sheet:
    """`parent` is the folder of one flow's sheets, and `variables` are those that the flow asks for."""

    parent: Path
    name: str
    variables: Sequence[str]
    session: Session

    @property
    def _folder(self) -> Path:
        return self.parent / require_name(self.name, "A sheet")

    @property
    def path(self) -> Path:
        path = self._folder / "upload" / self.name
        if not path.is_file():
            raise not_found(f'There is no sheet "{self.name}".')
        return path

    @property
    def results(self) -> Path:
        return self._folder / "results.csv"

    def store(self, data: bytes, *, replace: bool) -> None:
        path = self._folder / "upload" / self.name
        if path.exists() and not replace:
            raise HarnessError(f'There is a sheet "{self.name}" already.', reason="exists")
        with _writing(path):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(exist_ok=True)
            write_whole(path, data, private=True)

    def remove(self) -> None:
        with _writing(self.path):
            shutil.rmtree(self._folder)

    def keep_values(self, variables: Mapping[str, str]) -> None:
        with _writing(path := self._folder / "values.json"):
            write_whole(path, _Values(variables=dict(variables)).model_dump_json().encode(), private=True)

    def describe(self, running: bool) -> dict[str, Any]:
        """A sheet that cannot be read has an `error`. While it is `running`, the row at work is not in trouble."""
        entry: dict[str, Any] = {"variables": self.variables, "values": {}, "counts": {}, "trouble": [], "error": None}
        try:
            table, journal = self._read()
            entry["values"] = self._values()
        except UsageError as error:
            said = self.session.redact(str(error).replace(str(self.path), self.name))
            return {**entry, "error": said, "total": 0, "waiting": 0, "trouble_count": 0}
        outcomes = [(row, journal.outcome(row)) for row in table.rows]
        ended = [(row, one) for row, one in outcomes if one.status != "pending" and (one.run_dir or not running)]
        trouble = [(row, one) for row, one in ended if not one.success]
        return {
            **entry,
            "columns": table.columns,
            "matched": {name: table.columns[index] for name, index in table.used.items()},
            "first_row": [self.session.redact(cell) for cell in table.rows[0].cells],
            "total": len(table.rows),
            "waiting": len(journal.waiting()),
            "counts": Counter(one.status for _, one in ended),
            "trouble": [self._trouble(*pair) for pair in trouble[:_MOST_LISTED]],
            "trouble_count": len(trouble),
        }

    def results_now(self) -> bytes:
        """From the journal, since a server that was killed leaves the results file behind it."""
        table, journal = self._read()
        names = [name for row in table.rows for name in journal.outcome(row).values]
        copy = self._folder / "download.csv"
        with _writing(copy):
            Results(copy, journal, names, self.session.redact).write()
            return copy.read_bytes()

    def _read(self) -> tuple[Table, Journal]:
        table = read_rows(self.path, (), self.variables)
        # It is only read, so whose job it was does not matter.
        return table, Journal(journal_path(self.results), table, "", accept_changes=True)

    def _values(self) -> dict[str, str]:
        path = self._folder / "values.json"
        try:
            return _Values.model_validate_json(path.read_bytes()).variables if path.exists() else {}
        except (OSError, ValidationError):
            raise UsageError(f'Cannot read "{path}". It is damaged, or of a later release. Delete it.') from None

    def _trouble(self, row: Row, outcome: Outcome) -> dict[str, Any]:
        variables = {name: self.session.redact(value) for name, value in row.variables.items()}
        facts = outcome.model_dump(include={"status", "reason", "summary", "touched"})
        return {"number": row.number, "variables": variables, "run": Path(outcome.run_dir).name, **facts}


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HarnessError(f'Cannot write "{path}": {error.strerror}.') from None
