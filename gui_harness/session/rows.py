"""A job over the rows of a file: its table, journal and results, on one desktop or on many."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError, Stopped, UsageError
from gui_harness.core.events import RowFinished, RowsStarted
from gui_harness.core.files import full_disk
from gui_harness.core.result import Result, RowsResult
from gui_harness.flows.journal import Journal, job_of, open_journal
from gui_harness.flows.reading import Flow
from gui_harness.flows.results import Results, journal_path, results_path
from gui_harness.flows.rows import Row, Table, read_rows
from gui_harness.language.blocks import AFTER, BEFORE, of_each_row, once
from gui_harness.language.checking import WORK_FOLDER, needed_variables, require_variables
from gui_harness.language.steps import Step, flatten
from gui_harness.session.session import Session

_MOST_LISTED = 10
# Runs the rows, and tells the callback of each. It returns why it ended early, if it did.
RowRunner = Callable[[Journal, Sequence[Row], Callable[[int, Result], None]], str | None]


@dataclass(frozen=True)
class RowsJob:
    session: Session
    rows: Path
    results: Path | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    expect: Sequence[str] = ()
    retry: Collection[int] = ()
    resume: bool = False
    # Whether a row that was cut short is run again unasked.
    repeatable: bool = False
    encoding: str | None = None
    sheet: str | None = None
    # Whether the rows of `retry` are run alone.
    only: bool = False

    def steps(self, flow: Flow) -> list[Step]:
        return [*flow.steps, *map(self.session.parse_check, self.expect)]

    def table(self, flow: Flow) -> Table:
        opening, closing = once(flow.steps, BEFORE), once(flow.steps, AFTER)
        try:
            require_variables([*opening, *closing], {*self.variables, *self.session.secret_names})
        except UsageError as fault:
            raise UsageError(f"{fault} A block that runs once has no row to take it from.") from None
        names = [name for name in needed_variables(self.steps(flow)) if name not in self.session.secret_names]
        given = [name for name in names if name in (*self.variables, WORK_FOLDER)]
        table = read_rows(
            self.rows, [name for name in names if name not in given], given, encoding=self.encoding, sheet=self.sheet
        )
        for name in table.used.keys() & given:
            self.session.notify(f"${{{name}}} comes from its column, and not from --var.")
        return table

    def run(
        self, table: Table, flow: Flow | None, steps: Sequence[Step], runner: RowRunner, outputs: Sequence[str] = ()
    ) -> RowsResult:
        """With no `flow`, each row is a task of its own. `steps` may run, and others may read `outputs`."""
        path = results_path(self.rows, self.results, [flow.path] if flow else [])
        job = job_of(flow.steps if flow else (), self.variables)
        with open_journal(journal_path(path), table, job, accept_changes=self.resume) as journal:
            captures = [name for step in flatten(of_each_row(steps)) for name in step.action.sets]
            results = Results(path, journal, [*captures, *outputs], self.session.redact)
            cut_short = (row.number for row in table.rows if journal.outcome(row).status == "interrupted")
            rows = journal.waiting({*self.retry, *(cut_short if self.repeatable else ())})
            rows = [row for row in rows if row.number in self.retry or not self.only]

            def finished(number: int, result: Result) -> None:
                # It may be open in a spreadsheet. The journal has everything, and the last write reports.
                with suppress(OSError):
                    results.refresh()
                self.session.emit(RowFinished(number, result))

            halt, error = None, None
            try:
                self.session.emit(RowsStarted(len(table.rows), len(rows)))
                halt = runner(journal, rows, finished)
            except HarnessError as ending:
                error = ending
            except KeyboardInterrupt:
                error = Stopped("Stopped by the user.")
            return _conclude(journal, results, halt, error)


def _conclude(journal: Journal, results: Results, halt: str | None, error: HarnessError | None) -> RowsResult:
    try:
        results.write()
    except OSError as fault:
        cause = full_disk(fault, results.path) or f"{fault.strerror}. Close it"
        said = f'Cannot write the results "{results.path}": {cause}, and run the command again: no row is repeated.'
        halt, error = ("\n".join(filter(None, (halt, said))), error) if error else (halt, HarnessError(said))
    counts = results.counts()
    success = error is None and counts.keys() <= {"verified", "done"}
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    summary = "\n".join(filter(None, (f"Rows: {tally}.", halt, str(error or ""), *_advice(journal))))
    status: Any = "done" if success else "stopped" if isinstance(error, Stopped) else "failed"
    reason = None if success else error.reason if error else "rows"
    return RowsResult(status, reason, summary, str(results.path), dict(counts), results.rows())


def _advice(journal: Journal) -> list[str]:
    outcomes = [(row.number, journal.outcome(row)) for row in journal.table.rows]
    lines = []
    for status, what in (("interrupted", "Cut short"), ("failed", "Failed after input was sent")):
        if numbers := [number for number, outcome in outcomes if outcome.status == status and outcome.touched]:
            listed = ", ".join(map(str, numbers[:_MOST_LISTED])) + ("…" if len(numbers) > _MOST_LISTED else "")
            lines.append(f"{what}: row {listed}. See what was done. To run one again, pass --retry {numbers[0]}.")
    if rejected := [number for number, outcome in outcomes if outcome.status == "rejected"]:
        lines.append(f"The results say why each was rejected. Mend such a row, or pass --retry {rejected[0]}.")
    if any(outcome.status == "pending" for _, outcome in outcomes):
        lines.append("To go on, put the desktop as the flow expects it, and run the command again.")
    return lines
