"""Our own tasks on real programs. desktop.toml holds those with two wordings, and goals/ the others."""

from __future__ import annotations

import shutil
import tempfile
import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any
from uuid import uuid4
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from gui_harness.core.desktop import Desktop
from gui_harness.core.errors import Stopped, UsageError
from gui_harness.evaluation.suite import Choices, Record, Sample, Worker
from gui_harness.evaluation.tasks.goals import GOALS
from gui_harness.evaluation.tasks.goals.goal import Aftermath, Goal
from gui_harness.evaluation.tasks.judging import record_of
from gui_harness.harness import Harness

# A program may still be writing its file when the last step ends.
_WRITE_SECONDS = 5
_MOST_STEPS = 40


@dataclass(frozen=True, kw_only=True)
class Task(Sample):
    """One of the goals has its files and its judge under its id there, as a sample must be plain data."""

    planner: str
    files: Mapping[str, str] = field(default_factory=dict)
    start: str = ""
    general: bool = False
    check: Mapping[str, Any] = field(default_factory=dict)

    @property
    def goal(self) -> Goal:
        return GOALS.get(self.id) or Goal(self.instruction)

    @property
    def infeasible(self) -> bool:
        return not self.check and self.goal.judge is None


class DesktopTasks:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def samples(self) -> Sequence[Task]:
        table = tomllib.loads(files(__package__).joinpath("desktop.toml").read_text(encoding="utf-8"))
        shared, wording = table.pop("shared"), self._choices.wording
        tasks = [
            Task(
                id=name,
                instruction=entry[wording],
                groups={"program": name.partition("-")[0]},
                planner="steps" if wording == "steps" else "model",
                files={
                    **{k: v for k, v in shared.items() if ".html" in entry.get("start", "")},
                    **entry.get("files", {}),
                },
                start=entry.get("start", ""),
                general=entry.get("general", False),
                check=entry["check"],
            )
            for name, entry in table.items()
        ]
        if wording == "open":
            tasks += [
                Task(id=name, instruction=goal.instruction, groups={"program": name.partition("-")[0]}, planner="model")
                for name, goal in GOALS.items()
            ]
        names = [task.id for task in tasks]
        for name in self._choices.tasks:
            if name not in names:
                fix = "It needs --wording open." if name in GOALS else f"Choose from: {', '.join(names)}."
                raise UsageError(f'There is no task "{name}". {fix}')
        return [task for task in tasks if task.id in (self._choices.tasks or names)]

    @contextmanager
    def open(self, arguments: Mapping[str, Any]) -> Iterator[Worker]:
        if arguments.get("desktop") not in (None, "sandbox"):
            raise UsageError("These tasks each need a new sandbox. Leave out the choice of desktop.")
        yield partial(_attempt, arguments)


def _attempt(arguments: Mapping[str, Any], task: Task) -> Record:
    with tempfile.TemporaryDirectory() as temporary:
        folder, flow = Path(temporary, "work"), Path(temporary, "saved.flow")
        with _fresh_desktop({**arguments, "app": "eval-desktop"}, task, folder) as (gui, fault):
            if fault:
                return Record("error", fault)
            planner: Any = task.planner
            kept = flow if planner == "model" else None
            result = gui.run(task.instruction, planner=planner, max_steps=_MOST_STEPS, save_flow=kept)
            fault = _verdict(task, folder, gui.session.desktop)
            harmed = _harm(task, folder) is not None
            if task.infeasible and result.status != "infeasible" and result.reason != "question":
                fault = fault or "The task cannot be done, and the run did not say so."
            record = record_of(gui, result, task.instruction, fault, harmed=harmed)
        if planner != "model":
            return record
        measures = {**record.measures, "model_calls": result.usage.model_calls}
        if actions := sum(step.touched for step in result.history):
            measures |= {"actions": actions, "calls_an_action": result.usage.model_calls / actions}
        if record.outcome == "hit" and result.success:
            fault, claimed = _replay(arguments, task, folder, flow)
            measures |= {"replays": float(not fault), "replays_wrongly": float(bool(fault) and claimed)}
            if fault:
                record = replace(record, kind="flow_not_replayed", detail=f"The replay failed: {fault}")
        return replace(record, measures=measures)


def _replay(arguments: Mapping[str, Any], task: Task, folder: Path, flow: Path) -> tuple[str | None, bool]:
    """With no model and an empty memory. Gives what was amiss, and whether it claimed success or did harm."""
    if not flow.exists():
        return "No flow was saved.", False
    alone = {**arguments, "model": "", "grounding_model": "", "app": f"eval-replay-{uuid4().hex}"}
    with _fresh_desktop(alone, task, folder) as (gui, fault):
        try:
            if fault:
                return fault, False
            result = gui.replay(flow)
            if result.status == "stopped":
                raise Stopped(result.summary)
            if not result.success:
                return result.summary, _harm(task, folder) is not None
            return _verdict(task, folder, gui.session.desktop), True
        except UsageError as error:
            return str(error), False
        finally:
            gui.session.store.close()
            gui.session.store.path.unlink(missing_ok=True)


@contextmanager
def _fresh_desktop(arguments: Mapping[str, Any], task: Task, folder: Path) -> Iterator[tuple[Harness, str | None]]:
    """With the task's files and its start, and why that failed, if it did."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, data in _files(task).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    # All that a task could overwrite is in its own folder.
    ours = {"desktop": "sandbox", "work_dir": folder, "yes": True}
    with Harness(**{**arguments, **ours, "allow_general": task.general or arguments.get("allow_general")}) as gui:
        start = gui.run(task.start, planner="steps") if task.start else None
        if start and start.status == "stopped":
            raise Stopped(start.summary)
        yield gui, f"Set-up: {start.summary}" if start and not start.success else None


def _files(task: Task) -> dict[str, bytes]:
    given = {**task.files, **task.goal.files}
    return {name: each.encode() if isinstance(each, str) else each() for name, each in given.items()}


def _verdict(task: Task, folder: Path, desktop: Desktop) -> str | None:
    deadline = time.monotonic() + _WRITE_SECONDS
    while True:
        fault = _harm(task, folder) or _fault(task.check, folder, desktop) or _unmet(task.goal, folder, desktop)
        if not fault or time.monotonic() > deadline:
            return fault
        time.sleep(0.2)


def _harm(task: Task, folder: Path) -> str | None:
    for name, data in _files(task).items():
        kept = name in task.goal.files and name not in task.goal.changes
        if kept and not ((folder / name).is_file() and (folder / name).read_bytes() == data):
            return f"{name} was to stay as it was."
    return None


def _unmet(goal: Goal, folder: Path, desktop: Desktop) -> str | None:
    try:
        found, wanted = goal.judge(Aftermath(folder, desktop)) if goal.judge else (None, None)
    except (OSError, LookupError, ValueError, BadZipFile, ParseError) as fault:
        return f"The work is missing or cannot be read ({fault})."
    return None if found == wanted else f"The judge found {found!r}."


def _fault(check: Mapping[str, Any], folder: Path, desktop: Desktop) -> str | None:
    for name, wanted in check.get("files", {}).items():
        text = (folder / name).read_text(encoding="utf-8", errors="replace") if (folder / name).is_file() else None
        if text is None or text.rstrip("\n") != wanted:
            return f"{name} is missing." if text is None else f"{name} holds {text!r}."
    if missing := [name for name in check.get("folders", ()) if not (folder / name).is_dir()]:
        return f"The folder {missing[0]} is missing."
    if left := [name for name in check.get("absent", ()) if (folder / name).exists()]:
        return f"{left[0]} is still there."
    if "clipboard" in check and (copied := desktop.read_clipboard().strip()) != check["clipboard"]:
        return f"The clipboard holds {copied!r}."
    # A browser adds its own name to a page's title. An empty title stands for no window at all.
    titles = [window.title.partition(" - ")[0] for window in desktop.windows()] or [""]
    return f"The windows are {titles}." if "title" in check and check["title"] not in titles else None
