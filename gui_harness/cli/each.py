"""`replay --each`: a flow for each row of a CSV file."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from gui_harness.cli.output import as_text, console, print_json
from gui_harness.cli.row_progress import RowProgress
from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.core.result import Result
from gui_harness.flows.batch import Batch
from gui_harness.flows.journal import Journal, job_of, open_journal
from gui_harness.flows.reading import Flow
from gui_harness.flows.results import Results, journal_path, results_path
from gui_harness.flows.rows import Row, Table, read_rows
from gui_harness.harness import Harness
from gui_harness.language.parser import needed_variables
from gui_harness.language.steps import Step

_MOST_LISTED = 10


@dataclass(frozen=True)
class Each:
    """The command's flags."""

    rows: Path
    results: Path | None
    variables: Mapping[str, str]
    expect: Sequence[str]
    retry: Sequence[int]
    resume: bool
    keep_going: bool

    def try_first(self, gui: Harness, flow_file: Path, limits: Mapping[str, Any]) -> Result:
        """Check both files, and show the first action of the first row. Nothing is written."""
        with gui.replaying(flow_file, expect=self.expect, dry_run=True, **limits) as (flow, replay):
            table = self.table(gui, self.steps(gui, flow))
            console(stderr=True).print(as_text(f"{len(table.rows)} rows were read. This is the first:"))
            return replay({**self.variables, **table.rows[0].variables})

    def run(self, gui: Harness, flow_file: Path, limits: Mapping[str, Any], bar: RowProgress, as_json: bool) -> int:
        with gui.replaying(flow_file, expect=self.expect, **limits) as (flow, replay):
            steps = self.steps(gui, flow)
            table = self.table(gui, steps)
            path = results_path(self.rows, self.results, [flow_file])
            job = job_of(flow.steps, self.variables)
            with open_journal(journal_path(path), table, job, accept_changes=self.resume) as journal:
                captures = [name for step in steps for name in step.action.sets]
                results = Results(path, journal, captures, gui.session.secrets.redact)
                rows = journal.waiting(self.retry)
                with_constants = partial(_with_constants, replay, self.variables)
                batch = Batch(steps, journal, with_constants, lambda: gui.session.screen.windows(), self.keep_going)
                error = _run_rows(batch, rows, results, bar)
        return report_rows(journal, results, batch.halt, error, as_json)

    def steps(self, gui: Harness, flow: Flow) -> list[Step]:
        return [*flow.steps, *map(gui.session.parser.parse_check, self.expect)]

    def table(self, gui: Harness, steps: Sequence[Step]) -> Table:
        names = [name for name in needed_variables(steps) if name not in gui.session.secrets.values]
        given = [name for name in names if name in self.variables]
        table = read_rows(self.rows, [name for name in names if name not in given], given)
        for name in table.used.keys() & given:
            gui.session.notify(f"${{{name}}} comes from its column, and not from --var.")
        return table


def _with_constants(
    replay: Callable[[Mapping[str, str]], Result], constants: Mapping[str, str], variables: Mapping[str, str]
) -> Result:
    return replay({**constants, **variables})


def _run_rows(batch: Batch, rows: Sequence[Row], results: Results, bar: RowProgress) -> HarnessError | None:
    try:
        with bar.showing(len(batch.journal.table.rows), len(rows)):
            for row, result in batch.run(rows):
                bar.finished(row.number, result)
                # It may be open in a spreadsheet. The journal has everything, and the last write reports.
                with suppress(OSError):
                    results.refresh()
    except HarnessError as error:
        return error
    except KeyboardInterrupt:
        return Stopped("Stopped by the user.")
    return None


def report_rows(journal: Journal, results: Results, halt: str, error: HarnessError | None, as_json: bool) -> int:
    try:
        results.write()
    except OSError as fault:
        fix = "Close it, and run the command again: no row is repeated"
        error = error or HarnessError(f'Cannot write the results "{results.path}": {fault.strerror}. {fix}.')
    counts = results.counts()
    success = error is None and counts.keys() <= {"verified", "done"}
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    summary = "\n".join(filter(None, (f"Rows: {tally}.", halt, str(error or ""), *_advice(journal))))
    status = "done" if success else "stopped" if isinstance(error, Stopped) else "failed"
    if as_json:
        reason = None if success else error.reason if error else "rows"
        ending = {"status": status, "reason": reason, "success": success, "summary": summary}
        print_json({**ending, "results": str(results.path), "counts": counts, "rows": results.rows()})
    else:
        console().print(as_text(f"{status}: {summary}", "green" if success else "yellow"))
        console().print(as_text(f"results: {results.path}", "dim"))
    return error.exit_code if error else int(not success)


def _advice(journal: Journal) -> list[str]:
    outcomes = [(row.number, journal.outcome(row)) for row in journal.table.rows]
    lines = []
    for status, what in (("interrupted", "Cut short"), ("failed", "Failed after input was sent")):
        if numbers := [number for number, outcome in outcomes if outcome.status == status and outcome.touched]:
            listed = ", ".join(map(str, numbers[:_MOST_LISTED])) + ("…" if len(numbers) > _MOST_LISTED else "")
            lines.append(f"{what}: row {listed}. See what was done. To run one again, pass --retry {numbers[0]}.")
    if any(outcome.status == "pending" for _, outcome in outcomes):
        lines.append("To go on, put the desktop as the flow expects it, and run the command again.")
    return lines
