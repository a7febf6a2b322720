"""`fleet replay` and `fleet run`: all is checked here first, and then the rows go out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gui_harness.cli.each import Each, report_rows
from gui_harness.cli.options import Common
from gui_harness.cli.row_progress import RowProgress
from gui_harness.core.errors import HarnessError, Stopped, UsageError
from gui_harness.core.events import Notice
from gui_harness.core.result import Result
from gui_harness.core.textfile import read_text
from gui_harness.fleet.ledgers import RowLedger
from gui_harness.fleet.running import Fleet, travelling
from gui_harness.fleet.sharing import SharedMemory
from gui_harness.fleet.task_file import read_tasks
from gui_harness.fleet.work import Rows, Tasks
from gui_harness.flows.journal import Journal, job_of, open_journal
from gui_harness.flows.reading import MOST_BYTES, read_flow
from gui_harness.flows.results import Results, journal_path, results_path
from gui_harness.flows.rows import Row, Table
from gui_harness.harness import Harness
from gui_harness.language.parser import require_variables
from gui_harness.language.steps import NotSteps, Step


@dataclass(frozen=True)
class FleetRows:
    """The command's flags. The `Harness` of this process only reads settings and steps, and opens no desktop."""

    fleet: Fleet
    common: Common
    each: Each
    setup: str | None
    limits: Mapping[str, Any]
    as_json: bool

    def run_flow(self, path: Path) -> int:
        with self.common.open() as gui:
            text, flow = read_text(path, limit_bytes=MOST_BYTES, what="the flow"), read_flow(path, gui.session.parser)
            steps = self.each.steps(gui, flow)
            work = Rows(flow_name=path.name, flow_text=text, **self._shared(gui))
            job = job_of(flow.steps, self.each.variables)
            return self._run(gui, work, self.each.table(gui, steps), job, steps, [path])

    def run_tasks(self) -> int:
        with self.common.open() as gui:
            table = read_tasks(self.each.rows)
            steps = [step for row in table.rows for step in self._steps_of(gui, row)]
            for check in self.each.expect:
                gui.session.parser.parse_check(check)
            return self._run(gui, Tasks(**self._shared(gui)), table, job_of((), self.each.variables), steps, [])

    def _steps_of(self, gui: Harness, task: Row) -> list[Step]:
        """Empty for a task that the model plans."""
        try:
            return self._parsed(gui, task.cells[0])
        except UsageError as fault:
            if isinstance(fault, NotSteps) and gui.session.planning_model:
                return []
            fix = " Write it as steps, or name a model with --model." if isinstance(fault, NotSteps) else ""
            said = gui.session.secrets.redact(f"{self.each.rows}, line {task.line}: {fault}")
            raise UsageError(f"{said}\nNo task was run.{fix}") from None

    def _parsed(self, gui: Harness, text: str) -> list[Step]:
        steps = gui.session.parser.parse(text)
        require_variables(steps, {*self.each.variables, *gui.session.secrets.values})
        return steps

    def _shared(self, gui: Harness) -> dict[str, Any]:
        try:
            self._parsed(gui, self.setup or "")
        except UsageError as fault:
            raise UsageError(f"--setup: {fault}") from None
        arguments = {**self.common.arguments(), **travelling(gui.session.settings)}
        return {
            "arguments": arguments,
            "variables": self.each.variables,
            "expect": self.each.expect,
            "setup": self.setup,
        }

    def _run(
        self, gui: Harness, work: Rows | Tasks, table: Table, job: str, steps: Sequence[Step], inputs: Sequence[Path]
    ) -> int:
        settings = gui.session.settings.with_values(**self.limits)
        memory, bar = SharedMemory(settings.app), RowProgress()
        path = results_path(self.each.rows, self.each.results, inputs)
        with open_journal(journal_path(path), table, job, accept_changes=self.each.resume) as journal:
            captures = [name for step in steps for name in step.action.sets]
            results = Results(path, journal, captures, gui.session.secrets.redact)
            rows, error = self._waiting(journal), None
            alike, keep_going = isinstance(work, Rows), self.each.keep_going
            ledger = RowLedger(journal, _showing(bar, results), alike=alike, keep_going=keep_going)
            try:
                with bar.showing(len(table.rows), len(rows)):
                    self.fleet.run(work, rows, ledger, settings, memory, lambda message: bar(Notice(message)))
            except HarnessError as ending:
                error = ending
            except KeyboardInterrupt:
                error = Stopped("Stopped by the user.")
        return report_rows(journal, results, "", error, self.as_json)

    def _waiting(self, journal: Journal) -> list[Row]:
        cut_short = (row.number for row in journal.table.rows if journal.outcome(row).status == "interrupted")
        return journal.waiting({*self.each.retry, *(cut_short if self.fleet.policy.repeatable else ())})


def _showing(bar: RowProgress, results: Results) -> Callable[[int, Result], None]:
    def finished(number: int, result: Result) -> None:
        bar.finished(number, result)
        # It may be open in a spreadsheet. The journal has everything, and the last write reports.
        with suppress(OSError):
            results.refresh()

    return finished
