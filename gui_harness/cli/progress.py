"""Shows a run on the terminal as it goes, and asks its questions there."""

from __future__ import annotations

import sys

from rich.status import Status
from rich.text import Text

from gui_harness.cli.output import as_text, console
from gui_harness.core import events
from gui_harness.core.result import Result, StepRecord

_MARKS = {"done": ("✓", "green"), "skipped": ("–", "dim"), "failed": ("✗", "red"), "planned": ("→", "cyan")}
# Past these, a loop's steps that send no input are too many to read.
_ROUNDS_SHOWN = 100
_MOST_LINES = 21
_COLOURS = {
    "verified": "bold green",
    "done": "green",
    "failed": "bold red",
    "infeasible": "yellow",
    "stopped": "yellow",
}


class Progress:
    """A listener for a run's events."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._status: Status | None = None
        self._thought = ""

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.RunStarted() if self._console.is_terminal:
                self._status = self._console.status("Looking at the screen")
                self._status.start()
            case events.StepStarted():
                if event.thought and event.thought != self._thought:
                    self._console.print(as_text(event.thought, "italic dim"))
                self._thought = event.thought
                self._spin(_one_line(event.step))
            case events.StepFinished(record):
                rounds = [block.round for block in record.within if block.round]
                if max(rounds, default=0) <= _ROUNDS_SHOWN or record.outcome == "failed" or record.touched:
                    self._console.print(_line(record))
                self._spin("Planning" if self._thought else "")
            case events.Notice():
                self._console.print(as_text(event.message, "yellow"))
            case events.RunFinished():
                self.close()

    def _spin(self, words: str) -> None:
        if self._status:
            self._status.update(as_text(words))

    def close(self) -> None:
        if self._status:
            self._status.stop()
        self._status = None

    def ask(self, question: str, prompt: str) -> str | None:
        """None at the end of the input."""
        if self._status:
            self._status.stop()
        self._console.print(as_text(question, "bold yellow"))
        self._console.print(as_text(prompt), end="")
        answer = sys.stdin.readline()
        if self._status:
            self._status.start()
        return answer.rstrip("\r\n") if answer else None


def _one_line(words: str, limit: int = 160) -> str:
    words = " ".join(words.split())
    return words if len(words) <= limit else f"{words[:limit]}…"


def _line(record: StepRecord) -> Text:
    mark, colour = _MARKS[record.outcome]
    # A failure is told in full at the end.
    notes = [
        _one_line(record.evidence),
        f"repaired: {record.repair}" if record.repair else "",
        f"{record.seconds:.2f} s",
    ]
    detail = as_text("  " + " · ".join(filter(None, notes)), "dim")
    return Text.assemble(
        (f"{'  ' * len(record.within)}{mark} ", colour), as_text(f"{record.number}. {_one_line(record.step)}"), detail
    )


def print_result(result: Result) -> None:
    out, usage = console(), result.usage
    cause = f" ({result.reason})" if result.reason and result.reason != result.status else ""
    out.print(as_text(f"{result.status}{cause}", _COLOURS[result.status]), as_text(result.summary), sep=": ")
    for name, value in result.values.items():
        lines = value.split("\n") if name in result.tables else [value]
        more = f"\n… {len(result.tables[name])} rows in all, which --json gives" if len(lines) > _MOST_LINES else ""
        out.print(as_text(f"{name} = " + "\n".join(lines[:_MOST_LINES]) + more))
    cost = f", ${usage.cost:.4f}" if usage.model_calls and usage.cost is not None else ""
    counts = f"steps: {result.steps_taken}, model calls: {usage.model_calls}{cost}, time: {result.total_time:.1f} s"
    out.print(as_text(f"{counts}\ntrace: {result.run_dir}", "dim"))
