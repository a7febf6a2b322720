"""A worker's side of an objective: it runs one task, in touch with the coordinator all the while."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.events import ApprovalRequest, Event, RunFinished
from gui_harness.core.files import write_whole
from gui_harness.core.model import Usage
from gui_harness.core.result import Result
from gui_harness.fleet.objective.plan import Task, steps_of
from gui_harness.fleet.work import Done, Ran, Runs, Workspace, refusal
from gui_harness.flows.generalising import spelled_out
from gui_harness.flows.reading import Flow
from gui_harness.flows.rows import Row
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.harness import Harness
from gui_harness.language.checking import needed_variables, variables_in

# Another wording would end in the same way.
_BEYOND_MENDING = ("budget", "denied", "question", "model_error", "desktop_lost", "unknown_outcome")


@dataclass(frozen=True)
class Assignment(Row):
    task: Task
    # The files of the tasks that it depends on.
    files: Mapping[str, bytes] = field(repr=False)
    # The flow of a task that differed only in its values.
    flow: str | None = field(repr=False)


class Delivery(NamedTuple):
    ran: Ran
    files: Mapping[str, bytes] = {}
    # The run as a flow, if it would follow other values.
    flow: str | None = None


class Report(NamedTuple):
    """What has happened, and what was spent, since the last one. It is answered with an `Allowance`."""

    event: dict[str, Any] | None
    usage: Usage
    dollars: float


class Allowance(NamedTuple):
    """What is left of the whole objective's limits."""

    dollars: float | None
    seconds: float | None


class Question(NamedTuple):
    text: str


class Stuck(NamedTuple):
    """The task failed with no input sent. It is answered with another wording, or None."""

    summary: str


@dataclass(frozen=True, kw_only=True)
class Assignments(Runs):
    """`approves` and `answers` say whether the user can be asked."""

    approves: bool
    answers: bool
    shares_desktop = False

    @contextmanager
    def open(self, workspace: Workspace) -> Iterator[Callable[[Assignment], Done]]:
        active: list[_Attempts] = []

        def approve(request: ApprovalRequest) -> bool:
            return bool(active) and workspace.tell(replace(request, location=None)) is True

        def ask(text: str) -> str | None:
            return workspace.tell(Question(text)) if active else None

        def do(item: Assignment) -> Done:
            active.append(_Attempts(gui, workspace.tell, item))
            gui.session.listen(active[0].report)
            return active[0].run()

        user = {"approve": approve if self.approves else None, "ask": ask if self.answers else None}
        with self.prepared(workspace, **user) as gui:
            yield do


class _Attempts:
    def __init__(self, gui: Harness, tell: Callable[[object], Any], item: Assignment) -> None:
        self._gui, self._session, self._tell, self._item, self._task = gui, gui.session, tell, item, item.task
        self._file_names = {f"file_{number}": name for number, name in enumerate(item.task.files, 1)}
        self._reported = 0.0
        self._is_spent = False

    def run(self) -> Done:
        wording, flow = self._task.task, self._item.flow
        result = self._attempt(wording, flow)
        if _may_be_mended(result):
            # What a flow cannot do, the model may.
            wording, flow = wording if flow else self._tell(Stuck(result.summary)), None
            result = self._attempt(wording, None) if wording else result
        if result.reason == "budget" and self._is_spent:
            result = replace(result, summary="The objective has reached its limit on cost. Raise --max-cost.")
        try:
            delivery = self._delivery(result, keeps_flow=flow is None) if result.success else Delivery(Ran.of(result))
        except HarnessError as lack:
            delivery = Delivery(Ran.of(replace(result, status="failed", reason=lack.reason, summary=str(lack))))
        lost = result.reason in ("desktop_lost", "unknown_outcome")
        return Done(delivery, result.summary if lost else "", lost, delivery.ran.outcome.touched)

    def report(self, event: Event) -> None:
        meter = self._session.meter
        told = {"kind": event.kind} if isinstance(event, RunFinished) else event.to_dict()
        usage = getattr(event, "usage", Usage())
        left: Allowance | None = self._tell(Report(told, usage, meter.spent - self._reported))
        self._reported = meter.spent
        if left and left.dollars is not None:
            meter.max_cost, self._is_spent = meter.spent + left.dollars, left.dollars <= 0

    def _attempt(self, wording: str, flow: str | None) -> Result:
        """A model wrote the task, so even its explicit steps pass the guard."""
        left: Allowance | None = self._tell(Report(None, Usage(), 0.0))
        checks = [f'the file "${{{name}}}" to have changed' for name in self._file_names]
        self._reported = 0.0
        try:
            put_files(self._session.work_dir, self._item.files)
            with self._gui.delegating({**self._item.variables, **self._file_names}, checks) as run:
                seconds = left and left.seconds is not None and max(left.seconds, 0.001)
                run = replace(run, settings=run.settings.with_values(max_seconds=seconds or None))
                if flow:
                    return run.flow(self._read(flow))
                return replace(run, saves=True).task(self._with_outputs(wording), None)
        except UsageError as error:
            return refusal(self._gui, error)

    def _with_outputs(self, wording: str) -> str:
        if not self._task.outputs or steps_of(wording, self._session):
            return wording
        asked = f'Read these with the "read" action, under these names: {", ".join(self._task.outputs)}.'
        return f"{wording}\n{asked} Describe each target by its place or its label, since its text will change."

    def _delivery(self, result: Result, *, keeps_flow: bool) -> Delivery:
        if lacking := [name for name in self._task.outputs if name not in result.values]:
            raise HarnessError(f'The task ended without reading its output "{lacking[0]}".', reason="expectation")
        files = {name: self._session.desktop.read_file(name) or b"" for name in self._task.files}
        saved = Path(result.run_dir, RUN_FLOW)
        flow = saved.read_text(encoding="utf-8") if keeps_flow and saved.exists() else None
        return Delivery(Ran.of(result), files, flow if flow and self._follows_its_values(flow) else None)

    def _follows_its_values(self, flow: str) -> bool:
        """A flow that leaves out a variable would do this task's work again, and call it another's."""
        own = {*self._task.values, *self._task.inputs}.intersection(variables_in(self._task.task))
        steps = self._read(flow).steps
        values = {name: value for name, value in self._item.variables.items() if name in own}
        return own <= needed_variables(steps).keys() and not spelled_out(steps, values)

    def _read(self, flow: str) -> Flow:
        path = self._session.work_dir / f"{self._task.id}.flow"
        return self._session.read_flow(path, {str(path): flow})


def _may_be_mended(result: Result) -> bool:
    touched = any(record.touched for record in result.history)
    return result.status in ("failed", "infeasible") and not touched and result.reason not in _BEYOND_MENDING


def put_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """On one machine they are there already."""
    for name, data in files.items():
        path = folder / name
        try:
            if not path.is_file() or path.read_bytes() != data:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, data)
        except OSError as error:
            raise UsageError(f'Cannot write "{path}": {error.strerror}. Choose another --work-dir.') from None
