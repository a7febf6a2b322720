"""Our own tasks on real programs. desktop.toml holds them."""

from __future__ import annotations

import tempfile
import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from gui_harness.core.desktop import Desktop
from gui_harness.core.errors import UsageError
from gui_harness.evaluation.suite import Choices, Record, Sample, Worker
from gui_harness.evaluation.tasks.judging import record_of
from gui_harness.harness import Harness

# A program may still be writing its file when the last step ends.
_WRITE_SECONDS = 5
_MOST_STEPS = 30


@dataclass(frozen=True, kw_only=True)
class Task(Sample):
    planner: str
    files: Mapping[str, str]
    start: str
    general: bool
    check: Mapping[str, Any]


class DesktopTasks:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def samples(self) -> Sequence[Task]:
        table = tomllib.loads(files(__package__).joinpath("desktop.toml").read_text(encoding="utf-8"))
        shared, wording = table.pop("shared"), self._choices.wording
        if unknown := [name for name in self._choices.tasks if name not in table]:
            raise UsageError(f'There is no task "{unknown[0]}". Choose from: {", ".join(table)}.')
        return [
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
            if name in (self._choices.tasks or table)
        ]

    @contextmanager
    def open(self, arguments: Mapping[str, Any]) -> Iterator[Worker]:
        if arguments.get("desktop") not in (None, "sandbox"):
            raise UsageError("These tasks each need a new sandbox. Leave out the choice of desktop.")
        yield partial(_attempt, arguments)


def _attempt(arguments: Mapping[str, Any], task: Task) -> Record:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "work"
        for name, text in task.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        # All that a task could overwrite is in its own folder.
        ours = {"desktop": "sandbox", "work_dir": folder, "app": "eval-desktop", "yes": True}
        general = task.general or arguments.get("allow_general")
        with Harness(**{**arguments, **ours, "allow_general": general}) as gui:
            if task.start and not (start := gui.run(task.start, planner="steps")).success:
                stopped = start.status == "stopped"
                return record_of(gui, start, "", None) if stopped else Record("error", f"Set-up: {start.summary}")
            planner: Any = task.planner
            result = gui.run(task.instruction, planner=planner, max_steps=_MOST_STEPS)
            deadline = time.monotonic() + _WRITE_SECONDS
            while (fault := _fault(task.check, folder, gui.session.desktop)) and time.monotonic() < deadline:
                time.sleep(0.1)
            return record_of(gui, result, task.instruction, fault)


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
