"""What plugins provide, and what they are handed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Element, Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.memory import Memory
from gui_harness.core.model import Asker
from gui_harness.core.result import StepRecord
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.core.text import TextReader


class Context(Protocol):
    """What the factory of any part but a desktop is given."""

    @property
    def settings(self) -> Mapping[str, str]:
        """This plugin's own, from `--set NAME.KEY=VALUE` or the settings file."""

    @property
    def cache_dir(self) -> Path:
        """This plugin's folder for files that can be made again. It may not exist yet."""

    @property
    def desktop(self) -> Desktop: ...

    @property
    def text(self) -> TextReader: ...

    @property
    def memory(self) -> Memory: ...

    @property
    def model(self) -> Asker | None:
        """The grounding model, when the user named one."""

    def observe(self, depth: Depth = Depth.SHAPES, wanted: Sequence[str] = ()) -> Scene:
        """The screen as it is now. A source must not call this."""


@dataclass(frozen=True)
class Look:
    """One request to a perception source."""

    frame: Frame
    # The part of the frame that was asked about.
    region: Box
    # Where the frame differs from the one that this source saw last. The whole frame at first.
    changed: tuple[Box, ...]
    windows: tuple[Window, ...] = ()
    # What the cheaper sources found in this frame.
    known: tuple[Element, ...] = ()
    # When only these labels are looked for, a source may leave out what cannot be one of them.
    wanted: tuple[str, ...] = ()


class Source(Protocol):
    """Sees elements. With an attribute `depth`, it runs only in looks of that `Depth` or more; without, in all."""

    def perceive(self, look: Look) -> Sequence[Element]:
        """All that it sees in the region now, and not only in what changed."""


class Grounder(Protocol):
    """Finds targets. Its scene is a full one, unless an attribute `depth` asks for less."""

    def ground(self, target: Target, scene: Scene) -> Location | None:
        """None leaves the target to the next grounder. `TargetNotFound` and `AmbiguousTarget` refuse, with a reason."""


class Action(Protocol):
    """A new verb, written `NAME "text"` in a step. With a true attribute `irreversible`, the guard asks first."""

    def perform(self, text: str) -> str:
        """Do it, and say what happened. Raise `ActionFailed` when it cannot be done."""


class StepContext(Protocol):
    """What a verb or a driver works with during one step."""

    @property
    def desktop(self) -> Desktop:
        """Send it input only from within `act`."""

    def fill(self, text: str) -> str:
        """An argument with the values of its variables."""

    def aim(self, description: str, purpose: str = "click") -> Location:
        """Wait for a target, and take it through the guard."""

    def act(self, send: Callable[[], object]) -> object:
        """Call `send`, unless this is a dry run or approval is refused, and wait for the screen to come to rest."""


class Driver(Protocol):
    """Knows one kind of control, for `type`, `select`, `check`, `read` and `expect`."""

    def recognises(self, element: Element) -> bool: ...

    def read(self, element: Element) -> str | None:
        """What it holds now, or None when that cannot be seen."""

    def set_value(self, step: StepContext, location: Location, value: str) -> None:
        """The value is then read back. A tick's is `checked` or `unchecked`."""


class Planner(Protocol):
    def next_step(self, task: str, history: Sequence[StepRecord]) -> str | None:
        """One step in the step language, or None when the task is done."""
