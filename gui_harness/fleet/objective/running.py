"""Takes an objective from its plan to its answer."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.events import Listener, Planned
from gui_harness.core.files import require_place
from gui_harness.core.result import ObjectiveResult, Result, RowsResult
from gui_harness.engine.guard import Approver
from gui_harness.engine.run_context import Answerer
from gui_harness.fleet.objective.coordinator import Coordinator
from gui_harness.fleet.objective.plan import Plan, check_plan, read_plan, write_plan
from gui_harness.fleet.objective.planning import Planning
from gui_harness.fleet.objective.work import Assignments
from gui_harness.fleet.rows import shared_by_workers
from gui_harness.fleet.running import Fleet, choose_places
from gui_harness.fleet.scheduler import Policy
from gui_harness.fleet.sharing import SharedMemory
from gui_harness.flows.journal import Journal
from gui_harness.flows.recognising import digest
from gui_harness.flows.rows import Row
from gui_harness.harness import Harness
from gui_harness.session.rows import RowsJob
from gui_harness.session.run import MOST_TASK_CHARACTERS
from gui_harness.session.settings import Settings

_Path = str | os.PathLike[str]


def run_objective(
    objective: str | None = None,
    *,
    plan: _Path | None = None,
    results: _Path | None = None,
    desktop: str | Sequence[str] = "sandbox",
    desktops: int | None = None,
    address: str | None = None,
    setup: str | None = None,
    variables: Mapping[str, str] | None = None,
    retry: Sequence[int] = (),
    resume: bool = False,
    safe_to_repeat: bool = False,
    dry_run: bool = False,
    max_steps: int | None = None,
    max_seconds: float | None = None,
    max_cost: float | None = None,
    approve: Approver | None = None,
    ask: Answerer | None = None,
    on_event: Listener | None = None,
    **harness_arguments: Any,
) -> ObjectiveResult:
    """Split an objective into tasks, and run them on many desktops. A `plan` file that exists is run as it stands.

    `desktop` is the kind to start `desktops` of, or a list of those that exist. The limits on time and cost are
    for the whole. Call it from the main thread.
    """
    if not all(isinstance(harness_arguments.get(name) or "", str) for name in ("model", "grounding_model")):
        raise UsageError("The workers are other processes, so give a model by its litellm name.")
    specs = [desktop] if isinstance(desktop, str) else list(desktop) or ["sandbox"]
    fleet = Fleet(choose_places(desktops, specs), address, Policy(safe_to_repeat))
    with closing(Harness(**harness_arguments, ask=ask, on_event=on_event)) as gui:
        session = gui.session
        settings = session.settings.with_values(max_steps=max_steps, max_seconds=max_seconds, max_cost=max_cost)
        session.meter.reset(settings.max_cost)
        deadline = settings.max_seconds and time.monotonic() + settings.max_seconds
        path = Path(plan).expanduser() if plan else session.work_dir / f"objective-{digest(objective or '')[:8]}.json"
        given = {name: str(value) for name, value in (variables or {}).items()}
        job = RowsJob(session, path, Path(results) if results else None, given, (), retry, resume, safe_to_repeat)
        shared = shared_by_workers(job, harness_arguments, setup)
        work = Assignments(**shared, approves=approve is not None, answers=ask is not None)
        running = _Objective(fleet, job, work, settings, approve, deadline)
        return running.run(running.plan_for(objective), dry_run)


@dataclass(frozen=True)
class _Objective:
    fleet: Fleet
    # Its `rows` are the plan's file.
    job: RowsJob
    work: Assignments
    settings: Settings
    approve: Approver | None
    deadline: float | None

    def plan_for(self, objective: str | None) -> Plan:
        session, path, place = self.job.session, self.job.rows, self.fleet.places[0]
        if path.exists():
            plan = read_plan(path)
            if objective and session.redact(objective) != plan.objective:
                raise UsageError(f'"{path}" is the plan of another objective. Name another file with --plan.')
            check_plan(plan, session, self.job.variables, passes_files=place.disposable)
            return plan
        if not (objective and objective.strip()):
            raise UsageError("Give an objective with --objective, or a saved plan with --plan FILE.")
        if len(objective) > MOST_TASK_CHARACTERS:
            raise UsageError(f"The objective is over the limit of {MOST_TASK_CHARACTERS:,} characters. Shorten it.")
        if session.planning_model is None:
            raise UsageError("An objective needs a model to split it. Name one with --model.")
        require_place(path, "the plan")
        planning, kind = Planning(session, objective, self.job.variables), str(place.desktop).partition(":")[0]
        plan = planning.split(kind, self.work.setup, passes_files=place.disposable)
        write_plan(path, plan)
        return plan

    def run(self, plan: Plan, dry_run: bool) -> ObjectiveResult:
        session, path = self.job.session, self.job.rows
        planning = Planning(session, plan.objective, self.job.variables)
        session.emit(Planned(str(path), [task.model_dump() for task in plan.tasks]))
        if dry_run:
            said = "Nothing was run. Edit the plan if you like, and give the same command with no --dry-run."
            return ObjectiveResult("stopped", "dry_run", said, "", {}, [], "", str(path), session.usage)

        def run_tasks(journal: Journal, rows: Sequence[Row], finished: Callable[[int, Result], None]) -> str | None:
            coordinator = Coordinator(plan, planning, journal, rows, finished, self.approve, self.deadline)
            fleet, memory = replace(self.fleet, director=coordinator), SharedMemory(self.settings.app)
            fleet.run(self.work, coordinator.ready(), coordinator, self.settings, memory, session.notify)
            return "The time is up. Raise --max-seconds." if coordinator.allowance().seconds == 0 else None

        outputs = [name for task in plan.tasks for name in task.outputs]
        ended = self.job.run(plan.table(path), None, (), run_tasks, outputs)
        answer = self._answer(plan, planning, ended)
        facts = {**vars(ended), "summary": "\n".join([ended.summary, *_shortfalls(plan, ended)])}
        return ObjectiveResult(**facts, answer=answer, plan=str(path), usage=session.usage)

    def _answer(self, plan: Plan, planning: Planning, ended: RowsResult) -> str:
        session = self.job.session
        if session.planning_model is None or ended.status == "stopped":
            return ""
        rows = zip(plan.tasks, ended.rows, strict=True)
        try:
            return planning.combine([(task, row["status"], row["summary"], row["values"]) for task, row in rows])
        except HarnessError as fault:
            session.notify(f"The results were not put together. {fault}")
            return ""


def _shortfalls(plan: Plan, ended: RowsResult) -> list[str]:
    """Said by us, whatever the model makes of them."""
    rows = list(zip(plan.tasks, ended.rows, strict=True))
    failed = ((task, row) for task, row in rows if row["status"] not in ("verified", "done", "pending"))
    lines = [f"{row['row']}. {task.id}, {row['status']}: {row['summary']}" for task, row in failed]
    never = [task.id for task, row in rows if row["status"] == "pending"]
    return [*lines, f"Never ran: {', '.join(never)}."] if never else lines
