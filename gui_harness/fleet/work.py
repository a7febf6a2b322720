"""What is done on each desktop. A `Work` is plain data, which travels to every worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from gui_harness.core.errors import HarnessError, Stopped, UsageError
from gui_harness.core.events import Listener
from gui_harness.core.model import Usage
from gui_harness.core.result import Result
from gui_harness.evaluation.job import Job
from gui_harness.evaluation.suite import Sample
from gui_harness.flows.journal import Outcome
from gui_harness.flows.rows import Row
from gui_harness.harness import Harness
from gui_harness.session.replay import Replay


@dataclass(frozen=True)
class Done:
    """How one item went."""

    value: Any
    # Why the desktop may not be fit for another item.
    doubt: str = ""
    # Whether the desktop was lost under the item, and whether any input had been sent by then.
    lost: bool = False
    touched: bool = False


class Ran(NamedTuple):
    """The value of a row or a task. The result has no history, which holds parts of the live desktop."""

    outcome: Outcome
    result: Result

    @classmethod
    def of(cls, result: Result) -> Ran:
        return cls(Outcome.of(result), replace(result, history=()))


class Workspace(Protocol):
    """What a worker offers the work."""

    desktop: str | None
    folder: Path
    listener: Listener
    # In the middle of an item: sends the director a message, and waits for the reply.
    tell: Callable[[object], Any]

    def harness(self, arguments: Mapping[str, Any]) -> AbstractContextManager[Harness]:
        """On the worker's desktop, with the fleet's memory."""


class Work(Protocol):
    @property
    def arguments(self) -> Mapping[str, Any]:
        """The keyword arguments of `Harness`."""

    @property
    def shares_desktop(self) -> bool:
        """Whether one opening serves item after item."""

    def open(self, workspace: Workspace) -> AbstractContextManager[Callable[[Any], Done]]: ...


@dataclass(frozen=True, kw_only=True)
class Runs:
    arguments: Mapping[str, Any] = field(repr=False)
    variables: Mapping[str, str] = field(default_factory=dict)
    expect: Sequence[str] = ()
    # Steps for each desktop as it opens.
    setup: str | None = None

    @contextmanager
    def prepared(self, workspace: Workspace, **more: Any) -> Iterator[Harness]:
        with workspace.harness({**self.arguments, **more}) as gui:
            if self.setup:
                result = gui.run(self.setup, planner="steps", variables=self.variables)
                if not result.success:
                    kind = Stopped if result.status == "stopped" else HarnessError
                    raise kind(f"--setup failed: {result.summary}", reason=result.reason)
            yield gui


@dataclass(frozen=True, kw_only=True)
class Rows(Runs):
    """The flow goes as its text, with those that it calls, so that no other machine needs the files."""

    path: Path
    sources: Mapping[str, str] = field(repr=False)
    shares_desktop = True

    @contextmanager
    def open(self, workspace: Workspace) -> Iterator[Callable[[Row], Done]]:
        last = Done(None)

        def run(row: Row) -> Done:
            nonlocal last
            last = Done(None, doubt=f"row {row.number} was cut short")
            last = _run_row(gui, replay, row)
            return last

        with self.prepared(workspace) as gui:
            flow = gui.session.read_flow(self.path, self.sources)
            with gui.replaying(flow, self.variables, self.expect) as replay:
                replay.begin()
                yield run
                replay.end(last.doubt.rstrip("."))


def _run_row(gui: Harness, replay: Replay, row: Row) -> Done:
    try:
        gui.session.windows()
    except HarnessError as error:
        return Done(Ran.of(refusal(gui, error)), doubt=str(error), lost=True)
    result = replay.row(row.variables)
    ran = Ran.of(result)
    if result.success or result.status == "stopped":
        return Done(ran)
    try:
        doubt = replay.doubt(result)
    except HarnessError as error:
        return Done(ran, doubt=str(error), lost=True, touched=ran.outcome.touched)
    return Done(ran, doubt=f"Row {row.number} failed, and {doubt}." if doubt else "")


@dataclass(frozen=True, kw_only=True)
class Tasks(Runs):
    """Each has a desktop of its own, so that none depends on which ran before it."""

    shares_desktop = False

    @contextmanager
    def open(self, workspace: Workspace) -> Iterator[Callable[[Row], Done]]:
        with self.prepared(workspace) as gui:
            yield partial(self._run, gui)

    def _run(self, gui: Harness, row: Row) -> Done:
        try:
            result = gui.run(row.cells[0], variables=self.variables, expect=self.expect)
        except UsageError as error:
            result = refusal(gui, error)
        ran = Ran.of(result)
        if result.reason in ("desktop_lost", "unknown_outcome"):
            return Done(ran, doubt=result.summary, lost=True, touched=ran.outcome.touched)
        return Done(ran)


@dataclass(frozen=True)
class Samples:
    """A suite opens its own desktops, and chooses their memory."""

    job: Job = field(repr=False)
    shares_desktop = True

    @property
    def arguments(self) -> Mapping[str, Any]:
        return self.job.arguments

    @contextmanager
    def open(self, workspace: Workspace) -> Iterator[Callable[[Sample], Done]]:
        with self.job.suite().open(
            {**self.arguments, "desktop": workspace.desktop, "on_event": workspace.listener}
        ) as score:
            yield lambda sample: Done(score(sample))


def refusal(gui: Harness, error: HarnessError) -> Result:
    return Result("", "failed", error.reason, gui.session.redact(str(error)), 0.0, (), Usage(), "")
