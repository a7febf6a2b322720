"""Which rows were begun and how they ended, on disk before and after each, so that none is run twice."""

from __future__ import annotations

import os
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter, ValidationError

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.files import full_disk, write_whole
from gui_harness.core.result import Result
from gui_harness.flows.recognising import column_names, digest, fingerprints, pair_up
from gui_harness.flows.rows import Row, Table
from gui_harness.language.steps import Step

# Version 2 added the status `rejected`, and reads version 1 as it stands.
VERSION = 2


class Outcome(BaseModel, frozen=True):
    """How a row stands. `touched` says whether any input may have been sent for it."""

    status: Literal["pending", "interrupted", "verified", "done", "failed", "rejected"] = "pending"
    reason: str | None = None
    summary: str = ""
    values: dict[str, str] = {}
    run_dir: str = ""
    touched: bool = False

    @classmethod
    def of(cls, result: Result) -> Outcome:
        touched = any(record.touched for record in result.history)
        if result.status == "stopped" and not touched:
            return cls()
        cut_short = result.status == "stopped" or result.reason in ("unknown_outcome", "desktop_lost", "crashed")
        status = result.status if result.success else "interrupted" if cut_short and touched else "failed"
        facts = {name: getattr(result, name) for name in ("reason", "summary", "values", "run_dir")}
        verdict = {"status": "rejected", "reason": result.summary} if result.reason == "rejected" else {}
        return cls.model_validate({"status": status, "touched": touched, **facts, **verdict})

    @property
    def success(self) -> bool:
        return self.status in ("verified", "done")

    @property
    def may_run(self) -> bool:
        """Whether running the row can repeat nothing, and may end otherwise."""
        return not self.success and not self.touched and self.status != "rejected"


CUT_SHORT = Outcome(
    status="interrupted",
    reason="unknown_outcome",
    summary="It was cut short, and may be done in part or in full.",
    touched=True,
)


class JobChanged(UsageError):
    """Going on needs the user's word."""


class _Version(BaseModel):
    journal_version: int


class _Head(_Version):
    job: str
    used: list[str]


class _Known(BaseModel):
    cells: dict[str, str]
    outcome: Outcome = Outcome()
    # False for a row that has left the file. It is kept in case it comes back.
    present: bool = True


class _Change(BaseModel):
    entry: int
    outcome: Outcome


def job_of(steps: Sequence[Step], variables: Mapping[str, str]) -> str:
    """What is done for each row. Comments and pictures are no part of it."""
    return digest(repr((_outline(steps), sorted(variables.items()))))


def _outline(steps: Sequence[Step]) -> list[object]:
    return [(step.text, _outline(step.body), _outline(step.otherwise)) if step.body else step.text for step in steps]


class Journal:
    """Open it with `open_journal`. Any thread may call it."""

    def __init__(self, path: Path, table: Table, job: str, *, accept_changes: bool = False) -> None:
        self.path, self.table = path, table
        names = column_names(table)
        self._head = _Head(journal_version=VERSION, job=job, used=[names[index] for index in table.used.values()])
        self._lock = threading.Lock()
        self._known = self._carried_over(*_read(path), accept_changes) if path.exists() else self._fresh()

    def outcome(self, row: Row) -> Outcome:
        return self._known[row.number - 1].outcome

    def waiting(self, retry: Collection[int] = ()) -> list[Row]:
        """The rows to run: those for which nothing was done yet, and the unverified ones that `retry` numbers."""
        for number in retry:
            if not 1 <= number <= len(self.table.rows):
                raise UsageError(f"--retry {number}: the rows are numbered from 1 to {len(self.table.rows)}.")
            if self._known[number - 1].outcome.status == "verified":
                raise UsageError(f"--retry {number}: that row succeeded and was verified, and is not run twice.")
        return [row for row in self.table.rows if self.outcome(row).may_run or row.number in retry]

    def begin(self, row: Row) -> None:
        """Until `finish`, the row counts as cut short."""
        self.finish(row, CUT_SHORT)

    def finish(self, row: Row, outcome: Outcome) -> None:
        line = _line(_Change(entry=row.number - 1, outcome=outcome))
        with self._lock, self._writing(), self.path.open("ab", buffering=0) as file:
            end = file.tell()
            try:
                while line:
                    line = line[file.write(line) :]
                os.fsync(file.fileno())
            except OSError:
                # Half a line would spoil the next one.
                file.truncate(end)
                raise
            self._known[row.number - 1].outcome = outcome

    def rewrite(self) -> None:
        with self._writing():
            write_whole(self.path, b"".join(map(_line, (self._head, *self._known))), private=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = full_disk(error, self.path) or f"{error.strerror}. Fix that"
            raise HarnessError(f'Cannot write the journal "{self.path}": {cause}, and run the command again.') from None

    def _fresh(self) -> list[_Known]:
        return [_Known(cells=dict(cells)) for cells in fingerprints(self.table)]

    def _carried_over(self, head: _Head, old: list[_Known], accept_changes: bool) -> list[_Known]:
        new = self._fresh()
        rows, known = ({index: each.cells for index, each in enumerate(side)} for side in (new, old))
        pairs: dict[int, int] = {}
        # A row is the same when all its cells are, and else when those that get typed are.
        for columns in (column_names(self.table), self._head.used):
            for index, match in pair_up(rows, known, columns).items():
                pairs[index] = match
                del rows[index], known[match]
        gone = [old[index] for index in known if not old[index].outcome.may_run]
        if not accept_changes:
            self._refuse_doubt(head.job != self._head.job and not all(one.outcome.may_run for one in old), gone, rows)
        for index, match in pairs.items():
            new[index].outcome = old[match].outcome
        return [*new, *(each.model_copy(update={"present": False}) for each in gone)]

    def _refuse_doubt(self, other_job: bool, gone: Sequence[_Known], added: Collection[int]) -> None:
        doubts = ["The flow or a --var has changed since some rows were run."] if other_job else []
        # A failed or rejected row is expected to be mended.
        if added and (lost := sum(each.present and each.outcome.status not in ("failed", "rejected") for each in gone)):
            lines = ", ".join(str(self.table.rows[index].line) for index in list(added)[:10])
            doubts.append(
                f'"{self.table.path}" has lost rows that were run ({lost}) and has new ones ({len(added)}, on line '
                f"{lines}). A row that was only edited would be run a second time."
            )
        if doubts:
            raise JobChanged(
                f"{' '.join(doubts)} Nothing was done.\nTo go on with the rows that have not been run, pass --resume. "
                "To run every row as a new job, name another file with --results."
            )


def _line(record: BaseModel) -> bytes:
    return record.model_dump_json(exclude_defaults=True).encode() + b"\n"


def _read(path: Path) -> tuple[_Head, list[_Known]]:
    entries: TypeAdapter[_Known | _Change] = TypeAdapter(_Known | _Change)
    known: list[_Known] = []
    try:
        # What follows the last line end was being written in a crash, and so never took effect.
        first, *lines, _ = path.read_bytes().split(b"\n")
        if not 1 <= _Version.model_validate_json(first).journal_version <= VERSION:
            raise UsageError(f'The journal "{path}" is not of version 1 or {VERSION}. Upgrade gui-harness.')
        for entry in map(entries.validate_json, lines):
            if isinstance(entry, _Known):
                known.append(entry)
            else:
                known[entry.entry].outcome = entry.outcome
        return _Head.model_validate_json(first), known
    except OSError as error:
        raise UsageError(f'Cannot read the journal "{path}": {error.strerror}. Check its permissions.') from None
    except (ValidationError, ValueError, IndexError):
        raise UsageError(
            f'The journal "{path}" is damaged, so nothing says which rows were run. Nothing was done. '
            "Take the finished rows out of the CSV file, and name another file with --results."
        ) from None


@contextmanager
def open_journal(path: Path, table: Table, job: str, *, accept_changes: bool = False) -> Iterator[Journal]:
    """Take up the journal at `path`, or begin it. One process has it at a time."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path.with_name(f".{path.name}.lock"), timeout=0, thread_local=False))
        except Timeout:
            raise UsageError(f'Another command is running the rows of "{table.path}". Wait for it to end.') from None
        journal = Journal(path, table, job, accept_changes=accept_changes)
        journal.rewrite()
        yield journal
