"""Listens to a task's run, and saves it as a flow once it has succeeded."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2

from gui_harness.core.element import Depth
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.events import Event, Notice, RunFinished, StepFinished, TargetLocated
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.result import Result
from gui_harness.core.target import Location
from gui_harness.engine.executor import Performed
from gui_harness.engine.run_context import RunContext
from gui_harness.flows import generalising
from gui_harness.flows.files import write_whole
from gui_harness.flows.pictures import picture_lines
from gui_harness.flows.pruning import ObservedStep, prune
from gui_harness.flows.writing import Entry, flow_text, outline_text
from gui_harness.grounding.element.candidates import from_pixels, is_content
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.memory.store import Store
from gui_harness.verbs import Expect, Type

RUN_FLOW = "run.flow"
_SHRINK = 4


@dataclass
class FlowSaver:
    """`history` is the run's own list, which grows as it goes. `copy_to` is where the user wants the flow."""

    run: RunContext
    store: Store
    parser: Parser
    history: Sequence[Performed]
    copy_to: Path | None = None
    # The task's own steps. With a block among them, what ran is only one way through, so these are saved.
    written: Sequence[Step] = ()
    _targets: dict[int, list[Location]] = field(default_factory=dict)
    # The steps whose target the program itself described, other than as the content of a field.
    _described: set[int] = field(default_factory=set)
    _screens: deque[Pixels | None] = field(default_factory=lambda: deque([None, None], maxlen=2))
    _likeness: dict[int, tuple[bool, bool]] = field(default_factory=dict)

    def __call__(self, event: Event) -> None:
        match event:
            case TargetLocated(number, location):
                self._targets.setdefault(number, []).append(location)
                element = location.element
                if element and not from_pixels(element) and not is_content(element, self.run.screen.latest):
                    self._described.add(number)
            case StepFinished(record, frame):
                screen = _shrunk(frame) if frame and frame.captured else None
                earlier, last = self._screens
                self._likeness[record.number] = not _alike(last, screen), _alike(earlier, screen)
                self._screens.append(screen)
            case RunFinished(result) if result.success:
                self._save(result)

    def _save(self, result: Result) -> None:
        try:
            data = self._text(result.task).encode(errors="replace")
        except HarnessError as error:
            self._tell(f"No flow was saved. {error}")
            return
        for path, private in ((Path(result.run_dir, RUN_FLOW), True), (self.copy_to, False)):
            try:
                if path:
                    write_whole(path, data, private=private)
            except OSError as error:
                self._tell(f'The flow could not be written to "{path}": {error.strerror}.')

    def _text(self, task: str) -> str:
        if any(step.body for step in self.written) and all(
            each.step.ahead or not each.step.by_model for each in self.history
        ):
            guarded = {(each.step.line, each.step.text) for each in self.history if each.guarded}
            pictures = picture_lines(self.store, (name for each in self.history for name in each.remembered))
            return self.run.secrets.redact(outline_text(self.written, guarded, self.run.work_dir, pictures))
        kept = prune([self._witnessed(performed) for performed in self.history])
        entries = list(self._entries(kept, task))
        if not entries:
            raise HarnessError("The task took no step.")
        self._warn(entries)
        typed = [each.step.action.text for each in entries if isinstance(each.step.action, Type)]
        changing = [*self.run.values.values(), *(text for text in typed if len(text.split()) <= 3)]
        names = (name for each in kept for name in each.performed.remembered)
        return flow_text(f"Task: {task}", entries, changing, picture_lines(self.store, names))

    def _witnessed(self, performed: Performed) -> ObservedStep:
        number = performed.record.number
        element = self._targets[number][0].element if number in self._targets else None
        role = element.role if element and number in self._described else ""
        return ObservedStep(performed, element.name if element else "", role, *self._likeness[number])

    def _entries(self, kept: Sequence[ObservedStep], task: str) -> Iterator[Entry]:
        values = dict(self.run.variables)
        checked: set[str] = set()
        for seen in kept:
            performed = seen.performed
            step = self._as_saved(performed, values)
            values |= {name: self.run.captured[name] for name in step.action.sets if name in self.run.captured}
            if not isinstance(step.action, Expect):
                checked.clear()
            elif performed.step.by_model:
                if step.text in checked or not generalising.will_hold_again(step, task, values):
                    continue
                checked.add(step.text)
            yield Entry(step, performed.windows_before, performed.windows_after, self._remark(performed))

    def _as_saved(self, performed: Performed, values: dict[str, str]) -> Step:
        step = performed.step
        text = self.run.secrets.redact(step.text)
        if step.by_model:
            # A picture is remembered under the very words that named it.
            fixed = performed.remembered if self._needs_a_picture(performed) else ()
            text = generalising.with_variables(text, values, fixed)
        if performed.guarded and not step.irreversible:
            text = f"irreversibly {text}"
        try:
            return self.parser.parse_one(text)
        except UsageError:
            raise HarnessError(f"Step {performed.record.number} cannot be written without its secret.") from None

    def _needs_a_picture(self, performed: Performed) -> list[Location]:
        return [each for each in self._targets.get(performed.record.number, ()) if _is_wordless(each, performed.step)]

    def _remark(self, performed: Performed) -> str:
        wordless = self._needs_a_picture(performed)
        if wordless and len(wordless) > sum(bool(self.store.named([name])) for name in performed.remembered):
            return "No picture of this step's target could be kept, so a replay may need --model to find it."
        return ""

    def _warn(self, entries: Sequence[Entry]) -> None:
        """Only someone who asked for the flow is told of its weak points."""
        if self.copy_to is None:
            return
        for entry in entries:
            if entry.remark:
                self._tell(f"In the flow, `{entry.step.text}`: {entry.remark}")
        for performed in self.history:
            if performed.record.outcome == "failed" and performed.changed:
                step = performed.record.step
                self._tell(f"The flow leaves out `{step}`, which failed but changed the screen. Try the flow once.")
        for name in generalising.unused([entry.step.text for entry in entries], self.run.variables):
            self._tell(f"No step of the flow uses ${{{name}}}. If one has its value, put the variable there.")

    def _tell(self, message: str) -> None:
        self.run.emit(Notice(self.run.secrets.redact(message)))


def _is_wordless(location: Location, step: Step) -> bool:
    if location.by_model:
        return True
    element = location.element
    if element is None or element.name or element.role not in ("icon", "control", "button", "image"):
        return False
    return step.by_model or Depth.MEMORY in element.depths


def _shrunk(frame: Frame) -> Pixels:
    return frame.pixels[::_SHRINK, ::_SHRINK, 1].copy()


def _alike(one: Pixels | None, other: Pixels | None) -> bool:
    """Alike but for a caret."""
    if one is None or other is None or one.shape != other.shape:
        return False
    return cv2.boundingRect(cv2.absdiff(one, other))[2] <= 1
