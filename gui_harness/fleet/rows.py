"""Rows and tasks on many desktops: all is checked here first, and then they go out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.core.result import Result, RowsResult
from gui_harness.fleet.ledgers import RowLedger
from gui_harness.fleet.running import Fleet, travelling
from gui_harness.fleet.sharing import SharedMemory
from gui_harness.fleet.task_file import read_tasks
from gui_harness.fleet.work import Rows, Tasks
from gui_harness.flows.journal import Journal
from gui_harness.flows.rows import Row
from gui_harness.language.checking import require_variables
from gui_harness.language.steps import NotSteps, Step
from gui_harness.session.rows import RowRunner, RowsJob


@dataclass(frozen=True)
class FleetRows:
    """The job's session only reads settings and steps, and opens no desktop. `arguments` are each worker's."""

    fleet: Fleet
    arguments: Mapping[str, Any]
    job: RowsJob
    setup: str | None

    def run_flow(self, path: Path, **limits: float | None) -> RowsResult:
        flow = self.job.session.read_flow(path)
        runner = self._runner(Rows(path=path, sources=flow.sources, **self._shared()), limits)
        return self.job.run(self.job.table(flow), flow, self.job.steps(flow), runner)

    def run_tasks(self, **limits: float | None) -> RowsResult:
        table = read_tasks(self.job.rows, self.job.encoding)
        steps = [step for row in table.rows for step in self._steps_of(row)]
        for check in self.job.expect:
            self.job.session.parse_check(check)
        return self.job.run(table, None, steps, self._runner(Tasks(**self._shared()), limits))

    def _steps_of(self, task: Row) -> list[Step]:
        """Empty for a task that the model plans."""
        try:
            return _parsed(self.job, task.cells[0])
        except UsageError as fault:
            if isinstance(fault, NotSteps) and self.job.session.planning_model:
                return []
            fix = " Write it as steps, or name a model with --model." if isinstance(fault, NotSteps) else ""
            said = self.job.session.redact(f"{self.job.rows}, line {task.line}: {fault}")
            raise UsageError(f"{said}\nNo task was run.{fix}") from None

    def _shared(self) -> dict[str, Any]:
        return shared_by_workers(self.job, self.arguments, self.setup)

    def _runner(self, work: Rows | Tasks, limits: Mapping[str, Any]) -> RowRunner:
        settings = self.job.session.settings.with_values(**limits)
        memory = SharedMemory(settings.app)

        def run(journal: Journal, rows: Sequence[Row], finished: Callable[[int, Result], None]) -> None:
            ledger = RowLedger(journal, finished, alike=isinstance(work, Rows), keep_going=self.fleet.policy.keep_going)
            self.fleet.run(work, rows, ledger, settings, memory, self.job.session.notify)

        return run


def shared_by_workers(job: RowsJob, arguments: Mapping[str, Any], setup: str | None) -> dict[str, Any]:
    """The fields of `Runs`."""
    try:
        _parsed(job, setup or "")
    except UsageError as fault:
        raise UsageError(f"--setup: {fault}") from None
    arguments = {**arguments, **travelling(job.session.settings)}
    return {"arguments": arguments, "variables": job.variables, "expect": job.expect, "setup": setup}


def _parsed(job: RowsJob, text: str) -> list[Step]:
    steps = job.session.parse(text)
    require_variables(steps, {*job.variables, *job.session.secret_names})
    return steps
