"""All that the steps of one run work with."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop, Launched
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.events import Listener
from gui_harness.core.protocols import Action, Driver
from gui_harness.core.scene import Scene
from gui_harness.core.table import TextTable
from gui_harness.core.text import TextReader
from gui_harness.engine.entered import Entered
from gui_harness.engine.guard import Guard
from gui_harness.engine.interruptions import Interruptions
from gui_harness.engine.learning import Learner
from gui_harness.engine.screen import Screen
from gui_harness.engine.secrets import Secrets
from gui_harness.grounding.cascade import Cascade
from gui_harness.language.checking import WORK_FOLDER
from gui_harness.models.client import Meter

if TYPE_CHECKING:
    from gui_harness.engine.finding import Found

# How long a program has to show its window, unless the user set a timeout.
START_SECONDS = 60.0
_REFOCUS_SECONDS = 3.0
# Runs one phase of the loop, given its name and a short note, so that a host can show the phases as a tree.
Phase = Callable[[str, str, Callable[[], Any]], Any]
# Puts a question to the user. None is a refusal to answer.
Answerer = Callable[[str], str | None]


def plain_phase(name: str, note: str, work: Callable[[], Any]) -> Any:
    return work()


@dataclass
class Opened:
    """What an `open` step brought up: its windows by id and process, and the processes that it began."""

    step: tuple[int, str]
    program: Launched
    windows: set[tuple[int, int | None]]
    pids: set[int]
    # Whether its run succeeded.
    finished: bool = False


@dataclass
class RunContext:
    desktop: Desktop
    screen: Screen
    text: TextReader
    cascade: Cascade
    learner: Learner
    guard: Guard
    secrets: Secrets
    control: Control
    meter: Meter
    emit: Listener
    plugin_actions: Mapping[str, Callable[[], Action]]
    drivers: Mapping[str, Callable[[], Driver]]
    # How long a step waits for its target or its expectation, in seconds.
    timeout: float
    phase: Phase = plain_phase
    dry_run: bool = False
    ask: Answerer | None = None
    work_dir: Path = field(default_factory=Path.cwd)
    # Whether a value that cannot be read back fails its step, and a match in another program is refused.
    strict: bool = False
    # The targets that matched exactly in an earlier run of this flow. A partial match is then on the wrong page.
    matched_exactly: set[str] | None = None
    interruptions: Interruptions = field(default_factory=Interruptions)
    variables: dict[str, str] = field(default_factory=dict)
    # What `read` steps captured.
    captured: dict[str, str] = field(default_factory=dict)
    tables: dict[str, TextTable] = field(default_factory=dict)
    launched: list[Launched] = field(default_factory=list)
    start_timeout: float = START_SECONDS
    opened: list[Opened] = field(default_factory=list)
    # What earlier runs of the same flow opened.
    left_open: list[Opened] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)
    # The window that the task is working in.
    window: int | None = None
    # The target that was located last, and the screen before the pointer came to it, as a replay will see it.
    found: tuple[Found, Scene] | None = None
    # When each kind of input was last sent, by the monotonic clock.
    sent_at: dict[str, float] = field(default_factory=lambda: dict.fromkeys(("press", "text", "hover"), -math.inf))

    @cached_property
    def entered(self) -> Entered:
        return Entered(self.screen, self.secrets.redact)

    @property
    def values(self) -> dict[str, str]:
        return {WORK_FOLDER: str(self.work_dir), **self.variables, **self.captured, **self.secrets.values}

    def assign(self, name: str, value: str) -> None:
        self.tables.pop(name, None)
        self.captured[name] = value

    def require_assignable(self, name: str, value: str) -> None:
        if self.secrets.values.get(name, value) != value:
            raise UsageError(f"{name} is the name of a secret. Give the variable another.")

    def calm(self, after: str, seconds: float) -> None:
        """For a step with no target to wait for: let the screen be still for this long after an earlier input."""
        if (remaining := self.sent_at[after] + seconds - time.monotonic()) > 0:
            self.screen.rest(remaining)

    def take_back_keyboard(self, before: Sequence[Window]) -> None:
        """Whoever answers at this desktop does so in another program's window, which would get the keys."""
        was, now = (next((w for w in windows if w.focused), None) for windows in (before, self.screen.windows()))
        if was is None or now is None or (now.app, now.pid) == (was.app, was.pid):
            return
        self.desktop.command_window(was.id, "focus")
        for _ in self.screen.tries(_REFOCUS_SECONDS):
            if any(window.focused and window.id == was.id for window in self.screen.windows()):
                return
        raise ActionFailed("The keyboard moved to another window meanwhile, so nothing was done.", reason="moved")
