"""Listens to a run for what its history does not hold: how the screen looked, and what its targets should be called."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2

from gui_harness.core.events import Event, RunFinished, StepFinished, StepStarted, TargetLocated
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.engine.executor import Performed
from gui_harness.engine.finding import Found
from gui_harness.engine.run_context import RunContext
from gui_harness.flows.anchoring import Anchor, Anchoring, as_acted_on
from gui_harness.flows.pruning import ObservedStep, is_undo
from gui_harness.grounding.element.candidates import from_pixels, is_content

_CARET_WIDTH = 3
# How many steps back an undo is followed.
_KEPT_SCREENS = 7


@dataclass
class Watcher:
    """`history` is the run's own list. Only the last few screens are kept, so that a long run stays small."""

    run: RunContext
    anchoring: Anchoring
    history: Sequence[Performed]
    steps: list[ObservedStep] = field(default_factory=list)
    # For each step's number, by the words of its targets.
    anchors: dict[int, dict[str, Anchor]] = field(default_factory=dict)
    _found: list[Found] = field(default_factory=list)
    _looked: Scene | None = None
    # The screen after each of the last steps.
    _screens: deque[Pixels | None] = field(default_factory=lambda: deque([None, None], maxlen=_KEPT_SCREENS))

    def __call__(self, event: Event) -> None:
        match event:
            case TargetLocated() if self.run.found:
                found = as_acted_on(*self.run.found)
                # Words from the screen may be a part of a secret.
                blind = replace(found, location=replace(found.location, wording=""))
                self._found.append(blind if self.run.secrets else found)
            case StepFinished(record, frame):
                self._screens.append(_grey(frame) if frame else self._screens[-1])
                self._looked = self.run.screen.latest if record.touched else None
            case StepStarted() | RunFinished() if len(self.history) > len(self.steps):
                self._take(self.history[-1])

    def _take(self, performed: Performed) -> None:
        found, self._found = self._found, []
        element = found[0].location.element if found else None
        told = element and not from_pixels(element) and not is_content(element, found[0].scene)
        # A program may react after its step has ended, and the look since then shows that.
        if self._looked is not None and self._looked is not self.run.screen.latest:
            self._screens[-1] = _grey(self.run.screen.latest.frame)
        *_, earlier, last, now = self._screens
        name, role = element.name if element else "", element.role if element and told else ""
        seen = ObservedStep(performed, name, role, not _alike(last, now), _alike(earlier, now))
        reached = tuple(each.target.text for each in found)
        seen = replace(seen, undid=self._undone() if is_undo(seen) else 0, reached=reached)
        self.steps.append(seen)
        own = (each for each in found if each.target.text in performed.step.action.targets)
        self.anchors[performed.record.number] = {
            each.target.text: self.anchoring.anchor(each, performed.remembered)
            for each in own
            if performed.step.by_model or each.by_model
        }

    def _undone(self) -> int:
        """How many steps before this one it has taken back, each of which had changed the work."""
        screens, ignored = list(self._screens), _controls(self.run.screen.latest)
        for count in range(1, len(screens) - 1):
            before, after = screens[-count - 2], screens[-count - 1]
            if before is None or _alike(before, after, ignored):
                break
            if _alike(before, screens[-1], ignored):
                return count
        return 0


def _grey(frame: Frame) -> Pixels | None:
    return cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY) if frame.captured else None


def _controls(scene: Scene) -> list[Box]:
    """An undo leaves its traces in these: Redo is enabled, and the title may say that there are changes."""
    titles = (window.outer._replace(y1=window.box.y0) for window in scene.windows)
    buttons = (each.box for each in scene.elements if each.live and each.role in ("button", "toolbar"))
    return [box.clip(scene.frame.box) for box in (*titles, *buttons)]


def _alike(one: Pixels | None, other: Pixels | None, ignored: Sequence[Box] = ()) -> bool:
    """Alike but for a caret."""
    if one is None or other is None or one.shape != other.shape:
        return False
    changes = cv2.absdiff(one, other)
    for x0, y0, x1, y1 in ignored:
        changes[y0:y1, x0:x1] = 0
    return cv2.boundingRect(changes)[2] <= _CARET_WIDTH
