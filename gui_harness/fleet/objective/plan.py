"""A plan of tasks with dependencies: its checks, and its file."""

from __future__ import annotations

import graphlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from gui_harness.core.errors import UsageError
from gui_harness.core.files import write_whole
from gui_harness.core.textfile import read_text
from gui_harness.flows.rows import Row, Table
from gui_harness.language.checking import WORK_FOLDER, needed_variables, variables_in
from gui_harness.language.steps import NotSteps, Step, flatten
from gui_harness.session.session import Session

VERSION = 1
MOST_TASKS = 200
_MOST_BYTES = 5_000_000
_Name = Annotated[str, Field(pattern=r"^[\w-]{1,60}$")]


class Task(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    id: _Name
    task: str = Field(min_length=1, max_length=10_000)
    # Its variables: as they stand, and from `ID.OUTPUT` of other tasks.
    values: dict[_Name, str] = {}
    inputs: dict[_Name, str] = {}
    after: list[str] = []
    # What it reads, and the files that it makes in the work folder.
    outputs: list[_Name] = []
    files: list[str] = []

    @property
    def needs(self) -> list[str]:
        return list(dict.fromkeys([*self.after, *(source.partition(".")[0] for source in self.inputs.values())]))

    @property
    def kind(self) -> str:
        """The same for tasks that differ only in their values."""
        return json.dumps([self.task, self.outputs, len(self.files)])


class Plan(BaseModel, frozen=True, extra="forbid"):
    version: int = VERSION
    objective: str
    tasks: list[Task] = Field(min_length=1, max_length=MOST_TASKS)

    def table(self, path: Path) -> Table:
        """A row for each task, so that the journal of rows serves for it."""

        def row(number: int, task: Task) -> Row:
            given = json.dumps(task.values | task.inputs, ensure_ascii=False)
            return Row(number, number, (task.id, task.task, given), {"id": task.id, **task.values})

        columns = ("id", "task", "values")
        rows = tuple(row(number, task) for number, task in enumerate(self.tasks, 1))
        return Table(path, ",", columns, {name: index for index, name in enumerate(columns)}, rows)


def parse_plan(data: object) -> Plan:
    try:
        return Plan.model_validate(data)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        place = " ".join(f"number {part + 1}," if isinstance(part, int) else part for part in fault["loc"])
        raise UsageError(f"{place or 'The plan'}: {fault['msg']}.") from None


def read_plan(path: Path) -> Plan:
    text = read_text(path, limit_bytes=_MOST_BYTES, what="the plan")
    try:
        data = json.loads(text)
        if isinstance(data, dict) and data.get("version", VERSION) != VERSION:
            raise UsageError(f"It is not of version {VERSION}. Upgrade gui-harness.")
        return parse_plan(data)
    except (UsageError, ValueError, RecursionError) as fault:
        raise UsageError(f'Cannot read the plan "{path}". {fault}\nMend it, or delete it to plan again.') from None


def write_plan(path: Path, plan: Plan) -> None:
    data = {"version": VERSION, **plan.model_dump(exclude_defaults=True)}
    try:
        write_whole(path, json.dumps(data, ensure_ascii=False, indent=2).encode(errors="replace") + b"\n")
    except OSError as error:
        raise UsageError(f'Cannot write the plan "{path}": {error.strerror}. Name another file with --plan.') from None


def check_plan(plan: Plan, session: Session, given: Iterable[str], *, passes_files: bool) -> None:
    """`given` are the variables that every task has."""
    _require_distinct((task.id for task in plan.tasks), "have the id")
    _require_distinct((name.casefold() for task in plan.tasks for name in task.files), "make the file")
    tasks, shared = {task.id: task for task in plan.tasks}, list(given)
    for task in plan.tasks:
        try:
            _check_links(task, tasks, passes_files)
            check_wording(task, session, shared)
        except UsageError as fault:
            raise UsageError(f'In the task "{task.id}": {fault}') from None
    try:
        graphlib.TopologicalSorter({task.id: task.needs for task in plan.tasks}).prepare()
    except graphlib.CycleError as cycle:
        raise UsageError(f"These tasks wait for each other: {', '.join(cycle.args[1])}. Remove one link.") from None


def _require_distinct(names: Iterable[str], verb: str) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f'Two tasks {verb} "{twice[0]}". Give each its own.')


def _check_links(task: Task, tasks: dict[str, Task], passes_files: bool) -> None:
    for name in task.needs:
        if name not in tasks:
            raise UsageError(f'There is no task "{name}". The ids are: {", ".join(tasks)}.')
        if tasks[name].files and not passes_files:
            raise UsageError(f'The files of "{name}" cannot be put on these desktops. Make one task of the two.')
    for source in task.inputs.values():
        name, _, output = source.partition(".")
        if output not in tasks[name].outputs:
            raise UsageError(f'"{name}" has no output "{output}". Add it to its "outputs", and write {name}.OUTPUT.')
    for file in task.files:
        # Windows' rules are the stricter, and know both slashes.
        path = PureWindowsPath(file)
        if path.anchor or not path.parts or ".." in path.parts or file.startswith("~") or not file.isprintable():
            raise UsageError(f'The file "{file}" is not inside the work folder. Give a name such as "report.xlsx".')


def check_wording(task: Task, session: Session, given: Iterable[str]) -> None:
    steps = steps_of(task.task, session)
    if steps is None and session.planning_model is None:
        raise UsageError("It is not written as steps. Name a model with --model.")
    known = {*given, *task.values, *task.inputs, *session.secret_names, WORK_FOLDER}
    for name in variables_in(task.task) if steps is None else needed_variables(steps):
        if name not in known:
            raise UsageError(f'${{{name}}} has no value. Add it to "values" or "inputs".')
    read = {name for step in flatten(steps or ()) for name in step.action.sets}
    if steps and (unread := [name for name in task.outputs if name not in read]):
        raise UsageError(f'No step gives the output "{unread[0]}". Add: read TARGET as {unread[0]}')


def steps_of(text: str, session: Session) -> list[Step] | None:
    """None for a task that a model has to plan."""
    try:
        return session.parse(text)
    except NotSteps:
        return None
