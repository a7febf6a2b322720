"""A progress bar over the rows of `replay --each`."""

from __future__ import annotations

from datetime import timedelta

from rich import progress

from gui_harness.cli.output import as_text
from gui_harness.cli.progress import Progress
from gui_harness.core import events
from gui_harness.core.result import Result

# The time left is judged from the rows of this long a stretch. One row may take minutes.
_ESTIMATE_SECONDS = 3600


class RowProgress(Progress):
    """Gives a line to each row, and to a step only when it needed a repair."""

    def __init__(self) -> None:
        super().__init__()
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
        step = progress.TextColumn("{task.description}", style="dim", markup=False)
        self._bar = progress.Progress(
            *columns, step, console=self._console, redirect_stdout=False, speed_estimate_period=_ESTIMATE_SECONDS
        )
        self._task = self._bar.add_task("")

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.StepStarted():
                self._describe(event.step)
            case events.StepFinished(record) if record.repair:
                self._console.print(as_text(f"repaired: {record.repair}", "yellow"))
            case events.RowsStarted(total, waiting):
                if done := total - waiting:
                    self._console.print(as_text(f"{done} of {total} rows were run before, and are left alone."))
                self._bar.reset(self._task, total=total, completed=done)
                self._bar.start()
            case events.RowFinished(number, result):
                self._bar.advance(self._task)
                words, colour = _verdict(self._name(number), result)
                self._console.print(as_text(words, colour), as_text(self._outlook(), "dim"))
            case events.Notice():
                super().__call__(event)

    def _describe(self, step: str) -> None:
        self._bar.update(self._task, description=as_text(" ".join(step.split())[:50]).plain)

    def _name(self, number: int) -> str:
        return f"row {number}"

    def _outlook(self) -> str:
        """On each row's line too, since a log has no bar."""
        [task] = self._bar.tasks
        left = f", about {timedelta(seconds=task.time_remaining)} left" if task.time_remaining else ""
        return f"({task.completed:.0f} of {task.total:.0f}{left})"

    def close(self) -> None:
        self._bar.update(self._task, description="")
        self._bar.stop()

    def ask(self, question: str, prompt: str) -> str | None:
        self._bar.stop()
        try:
            return super().ask(question, prompt)
        finally:
            self._bar.start()


def _verdict(name: str, result: Result) -> tuple[str, str]:
    if result.success:
        return f"✓ {name}: {result.status}, {result.total_time:.1f} s", "green"
    if result.reason == "rejected":
        return f"– {name}: rejected: {result.summary}", "yellow"
    return f"✗ {name}: {result.summary}", "red"
