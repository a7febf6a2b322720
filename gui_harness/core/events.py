"""What the loop tells its listeners. Secrets are already hidden in an event's text and frame."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar

from gui_harness.core.frame import Frame
from gui_harness.core.model import Usage
from gui_harness.core.result import Nesting, Result, StepRecord
from gui_harness.core.target import Location


@dataclass(frozen=True)
class Event:
    kind: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """The event as JSON data, without its frame."""
        names = (entry.name for entry in fields(self) if entry.name != "frame")
        return {"kind": self.kind, **{name: _plain(getattr(self, name)) for name in names}}


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return dict(vars(value)) if is_dataclass(value) else value


@dataclass(frozen=True)
class RunStarted(Event):
    kind = "run_started"
    task: str
    # `steps`, `flow` or `model`.
    planner: str
    desktop: str
    model: str | None
    run_dir: str


@dataclass(frozen=True)
class StepStarted(Event):
    kind = "step_started"
    number: int
    step: str
    # Why a model chose this step.
    thought: str = ""
    within: tuple[Nesting, ...] = ()
    # In the task or the flow that it is written in.
    line: int = 1


@dataclass(frozen=True)
class TargetLocated(Event):
    """The frame is the screen just before the action."""

    kind = "target_located"
    number: int
    location: Location
    frame: Frame = field(repr=False)


@dataclass(frozen=True)
class StepFinished(Event):
    """The frame is the settled screen after the action."""

    kind = "step_finished"
    record: StepRecord
    frame: Frame | None = field(repr=False)


@dataclass(frozen=True)
class ModelCalled(Event):
    kind = "model_called"
    purpose: str
    reply: str
    seconds: float
    usage: Usage


@dataclass(frozen=True)
class Notice(Event):
    """Something to know that does not end the run: a retry, a failed plugin, a veto."""

    kind = "notice"
    message: str


@dataclass(frozen=True)
class RunFinished(Event):
    kind = "run_finished"
    result: Result


@dataclass(frozen=True)
class RowsStarted(Event):
    kind = "rows_started"
    total: int
    waiting: int


@dataclass(frozen=True)
class RowFinished(Event):
    kind = "row_finished"
    number: int
    result: Result


@dataclass(frozen=True)
class Planned(Event):
    """An objective's tasks, as the file at `path` has them."""

    kind = "planned"
    path: str
    tasks: list[dict[str, Any]]


@dataclass(frozen=True)
class TaskEvent(Event):
    """An event of one of those tasks, as JSON data."""

    kind = "task_event"
    task: str
    event: dict[str, Any]


Listener = Callable[[Event], None]


@dataclass(frozen=True)
class ApprovalRequest:
    """What the guard asks the approval callback about."""

    step: str
    why: str
    location: Location | None = None
    # Of the variables that the step names, but for secrets.
    values: Mapping[str, str] = field(default_factory=dict, hash=False)
