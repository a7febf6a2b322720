"""Shows an objective's plan, and then its tasks as they go."""

from __future__ import annotations

from typing import Any

from gui_harness.cli.output import as_text
from gui_harness.cli.row_progress import RowProgress
from gui_harness.core import events


class ObjectiveProgress(RowProgress):
    def __init__(self) -> None:
        super().__init__()
        self._ids: list[str] = []

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Planned(path, tasks):
                self._ids = [task["id"] for task in tasks]
                self._console.print(as_text(f'The plan, in "{path}":', "bold"))
                for number, task in enumerate(tasks, 1):
                    self._console.print(
                        as_text(f"{number}. {task['id']}: {task['task']}"), as_text(_links(task), "dim")
                    )
            case events.TaskEvent(task, {"kind": "run_started", "planner": planner}):
                self._console.print(as_text(f"→ {task}{', by its flow' if planner == 'flow' else ''}", "cyan"))
            case events.TaskEvent(task, {"kind": "step_started", "step": step}):
                self._describe(f"{task}: {step}")
            case _:
                super().__call__(event)

    def _name(self, number: int) -> str:
        return self._ids[number - 1]


def _links(task: dict[str, Any]) -> str:
    parts = {
        "with": [f"{name} = {value}" for name, value in (task["values"] | task["inputs"]).items()],
        "after": task["after"],
        "gives": [*task["outputs"], *task["files"]],
    }
    return "; ".join(f"{word} {', '.join(names)}" for word, names in parts.items() if names)
