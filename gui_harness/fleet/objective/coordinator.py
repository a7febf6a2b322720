"""Decides which tasks of a plan may begin, passes their results on, and hears the workers."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from gui_harness.core.errors import BudgetExceeded, HarnessError, ModelError
from gui_harness.core.events import ApprovalRequest, TaskEvent
from gui_harness.core.files import write_whole
from gui_harness.core.result import Result
from gui_harness.core.textfile import read_text
from gui_harness.engine.guard import Approver
from gui_harness.fleet.ledgers import RowLedger
from gui_harness.fleet.objective.plan import Plan, Task, steps_of
from gui_harness.fleet.objective.planning import Planning
from gui_harness.fleet.objective.work import Allowance, Assignment, Delivery, Question, Report, Stuck, put_files
from gui_harness.flows.journal import Journal
from gui_harness.flows.reading import MOST_BYTES
from gui_harness.flows.recognising import digest
from gui_harness.flows.rows import Row


class Coordinator:
    """The scheduler's ledger and director. The flows that tasks share are kept in a folder beside the plan."""

    def __init__(
        self,
        plan: Plan,
        planning: Planning,
        journal: Journal,
        waiting: Sequence[Row],
        finished: Callable[[int, Result], None],
        approve: Approver | None,
        deadline: float | None,
    ) -> None:
        self._planning, self._session, self._journal = planning, planning.session, journal
        self._flows, self._approve, self._deadline = journal.table.path.with_suffix(".flows"), approve, deadline
        self._rows = RowLedger(journal, finished, alike=False, keep_going=False)
        self._tasks = {task.id: (row, task) for row, task in zip(journal.table.rows, plan.tasks, strict=True)}
        self._waiting = {plan.tasks[row.number - 1].id: None for row in waiting}
        self._under_way: dict[str, Task] = {}
        kinds = Counter(task.kind for task in plan.tasks if steps_of(task.task, self._session) is None)
        self._shared = {kind for kind, count in kinds.items() if count > 1}
        # Kinds whose first success left no flow, so that nothing is gained by waiting.
        self._unrepeatable: set[str] = set()
        # Events reach the listeners one at a time.
        self._telling = threading.Lock()

    def ready(self) -> list[Assignment]:
        """The tasks that may begin now, and were not given out before."""
        given = []
        for name in list(self._waiting) if self.allowance().seconds != 0 else ():
            row, task = self._tasks[name]
            if not all(map(self._has_succeeded, task.needs)):
                continue
            flow = self._flow_for(task)
            awaits_flow = task.kind in self._shared - self._unrepeatable and flow is None
            if not (awaits_flow and any(other.kind == task.kind for other in self._under_way.values())):
                del self._waiting[name]
                self._under_way[name] = task
                given.append(self._assignment(row, task, flow))
        return given

    def _has_succeeded(self, name: str) -> bool:
        is_settled = name not in self._waiting and name not in self._under_way
        return is_settled and self._journal.outcome(self._tasks[name][0]).success

    def _assignment(self, row: Row, task: Task, flow: str | None) -> Assignment:
        variables = {**self._planning.variables, **task.values}
        try:
            for variable, source in task.inputs.items():
                name, _, output = source.partition(".")
                variables[variable] = self._journal.outcome(self._tasks[name][0]).values[output]
            made = (file for name in task.needs for file in self._tasks[name][1].files)
            files = {file: (self._session.work_dir / file).read_bytes() for file in made}
        except (KeyError, OSError) as lack:
            what = f'the file "{lack.filename}"' if isinstance(lack, OSError) else f"the output {lack}"
            fix = "Put it back, or name another file with --results to run the whole plan anew."
            raise HarnessError(f'"{task.id}" needs {what} of a task that has ended, and it is gone. {fix}') from None
        return Assignment(row.number, row.line, row.cells, variables, task, files, flow)

    def _flow_file(self, task: Task) -> Path:
        return self._flows / f"{digest(task.kind)}.flow"

    def _flow_for(self, task: Task) -> str | None:
        file = self._flow_file(task)
        return read_text(file, limit_bytes=MOST_BYTES, what="the flow") if file.exists() else None

    def batch_of(self, item: Assignment) -> str:
        return ""

    def begin(self, item: Assignment) -> None:
        self._rows.begin(item)

    def undo(self, item: Assignment) -> None:
        self._rows.undo(item)

    def lose(self, item: Assignment, cause: str) -> None:
        del self._under_way[item.task.id]
        with self._telling:
            self._rows.lose(item, cause)

    def finish(self, item: Assignment, value: Delivery) -> None:
        task = self._under_way.pop(item.task.id)
        put_files(self._session.work_dir, value.files)
        with self._telling:
            if task.kind in self._shared and value.ran.result.success and not self._flow_file(task).exists():
                self._keep_flow(task, value.flow)
            self._rows.finish(item, value.ran)

    def _keep_flow(self, task: Task, flow: str | None) -> None:
        why = "its steps do not use all of its values"
        try:
            if flow:
                self._flows.mkdir(exist_ok=True)
                write_whole(self._flow_file(task), flow.encode())
                return
        except OSError as error:
            why = f'"{self._flows}" cannot be written ({error.strerror})'
        self._unrepeatable.add(task.kind)
        self._session.notify(f'The tasks that are like "{task.id}" need the model too, since {why}.')

    def hear(self, item: Assignment, message: object) -> object:
        name, session = item.task.id, self._session
        with self._telling:
            match message:
                case Report(event, usage, dollars):
                    session.meter.add(usage, dollars)
                    if event:
                        session.emit(TaskEvent(name, event))
                    return self.allowance()
                case ApprovalRequest() if self._approve:
                    return self._approve(replace(message, step=f"{name}: {message.step}"))
                case Question(text) if session.ask:
                    return session.ask(f"{name}: {text}")
                case Stuck(summary) if session.planning_model:
                    return self._mended(item.task, summary)
        return None

    def _mended(self, task: Task, failure: str) -> str | None:
        try:
            wording = self._planning.mend(task, failure)
        except (ModelError, BudgetExceeded) as fault:
            self._session.notify(f'"{task.id}" could not be planned again. {fault}')
            return None
        if wording:
            self._session.notify(f'"{task.id}" failed before it did anything, and is tried once more as: {wording}')
        return wording

    def allowance(self) -> Allowance:
        meter = self._session.meter
        dollars = None if meter.max_cost is None else meter.max_cost - meter.spent
        return Allowance(dollars, None if self._deadline is None else max(0.0, self._deadline - time.monotonic()))
