"""One step in progress. Every target and every input of a step passes through here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from gui_harness.core.desktop import Desktop
from gui_harness.core.element import INPUT_ROLES, Element, Window
from gui_harness.core.errors import ActionFailed
from gui_harness.core.events import ApprovalRequest, TargetLocated
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location, Target, fill
from gui_harness.engine import finding, risk
from gui_harness.engine.arrival import arrive
from gui_harness.engine.finding import Found
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import ScreenState
from gui_harness.grounding.element.layout import same_program
from gui_harness.language.checking import variables_in
from gui_harness.language.steps import Observation, Step
from gui_harness.perception.scene_changes import region_of
from gui_harness.perception.window_changes import window_changes

# How long an `if present` step waits.
_OPTIONAL_SECONDS = 1.0
_MOST_RELOCATIONS = 2
# A form often enables its button on a timer after the last key, and ignores a press until then.
CALM_AFTER_TYPING = 0.25


class Planned(BaseException):
    """A dry run has come to its first input. No verb or plugin catches this by mistake."""


class Skipped(Exception):
    """The step has nothing to do, for the reason given."""


@dataclass(frozen=True)
class Change:
    before: ScreenState
    after: ScreenState
    changed: Box | None

    @property
    def opened(self) -> list[Window]:
        known = {window.id for window in self.before.windows}
        return [window for window in self.after.windows if window.id not in known and window.kind != "tooltip"]

    def describe(self, location: Location | None = None) -> str:
        if news := window_changes(self.before.windows, self.after.windows):
            return "; ".join(news)
        if self.changed is None:
            return "nothing changed on the screen"
        if location is not None and location.box.grow(6).encloses(self.changed):
            return "only the target's own look changed"
        if self.after.revision is not None:
            return "the page changed"
        return f"the screen changed {region_of(self.changed, self.after.frame.box)}"


@dataclass
class StepContext:
    run: RunContext
    step: Step
    number: int
    found: list[Found] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # The screen before a step that has no target.
    scene: Scene | None = None
    # Whether the guard had cause to ask.
    guarded: bool = False
    touched: bool = False
    # Called once, when the step is about to send its first input.
    before_input: Callable[[StepContext], None] | None = None
    # The control that it is about to press, and the screen before the pointer came to it.
    clicking: Box | None = None
    _unhovered: ScreenState | None = None
    # Whether its input leaves the values that the run has set as they are.
    keeps_values: bool = False
    # For a check: how it stood when it passed, and whether it was false for a time before that.
    observed: Observation | None = None
    lapsed: bool = False

    @property
    def desktop(self) -> Desktop:
        return self.run.desktop

    @property
    def seconds(self) -> float:
        """How long to wait for something to appear. A model has just seen the screen, and can wait by itself."""
        if self.step.optional:
            return _OPTIONAL_SECONDS
        return 0.0 if self.step.by_model and not (self.touched or self.step.ahead) else self.run.timeout

    @property
    def change(self) -> Change | None:
        """From before the first input to after the last."""
        if len(self.changes) <= 1:
            return next(iter(self.changes), None)
        changes = [change.changed for change in self.changes if change.changed]
        return Change(self.changes[0].before, self.changes[-1].after, Box.around(changes) if changes else None)

    def fill(self, text: str) -> str:
        return fill(text, self.run.values)

    def shown(self, text: str) -> str:
        """Filled in as a scene would show it, with secrets by name."""
        return self.run.secrets.redact(self.fill(text))

    def target(self, description: str, purpose: str) -> Target:
        values = {name: self.run.secrets.redact(value) for name, value in self.run.values.items()}
        return Target(description, values, purpose, self.run.window)

    def find(self, description: str, purpose: str, seconds: float | None = None, *, use_model: bool = True) -> Found:
        self._follow_late_dialog()
        target = self.target(description, purpose)
        pin = self.step.pins.get(description)
        # An earlier step of the batch may have enabled it since.
        if pin and not (pin.location.element and "disabled" in pin.location.element.states):
            return finding.pinned(target, pin)
        seconds = self.seconds if seconds is None else seconds
        # A model would be asked in vain each time that an optional target is absent.
        return finding.find(self.run, target, seconds, use_model=use_model and not self.step.optional)

    def aim(self, description: str, purpose: str = "click") -> Location:
        return self.commit(self.find(description, purpose))

    def commit(self, found: Found, *, activates: bool = True) -> Location:
        """Guard a target, and check it again if a model, a person or a reading took time over it."""
        for _ in range(_MOST_RELOCATIONS + 1):
            finding.require_enabled(found)
            asked = self.approve(self._risk(found) if activates else None, found.location)
            # Reading a page of text takes seconds, in which a program that is still starting lays it out anew.
            was_read = found.target.purpose == "caret" and found.location.element is None
            if not (found.by_model or asked or was_read) or finding.still_there(self.run, found):
                unhovered = self.run.screen.latest
                arrived = self._arrive(found) if activates and found.target.purpose != "hover" else found
                stayed = arrived.location.point == found.location.point and unhovered.frame.captured
                self.run.found = (found, unhovered) if stayed else (arrived, self.run.screen.latest)
                self._announce(arrived)
                return arrived.location
            if (pin := self.step.pins.get(found.target.text)) and not pin.follows:
                raise ActionFailed("The screen has changed there since it was observed. Look again.", reason="moved")
            moved = finding.find_again(self.run, found)
            self.guarded = self.guarded and _name(moved.location.element) == _name(found.location.element)
            found = moved
        raise ActionFailed("The target kept moving.", reason="moved")

    def _arrive(self, found: Found) -> Found:
        """Before a press, which may submit: the values must be as they were set, and the target under the pointer."""
        run, element = self.run, found.location.element
        if run.dry_run or not run.desktop.live:
            return found
        if found.target.purpose == "click":
            self.keeps_values = element is not None and element.role in INPUT_ROLES
            self.clicking = None if self.keeps_values else found.location.box
            if self.clicking:
                run.entered.require_unchanged()
        self._prepare()
        self._unhovered = self._unhovered or (None if run.screen.page else run.screen.glance())
        arrived = arrive(run, found)
        if _name(arrived.location.element) != _name(element):
            self.guarded = False
            self.approve(self._risk(arrived), arrived.location)
        return arrived

    def _prepare(self) -> None:
        before_input, self.before_input = self.before_input, None
        if before_input:
            before_input(self)

    def _risk(self, found: Found) -> str | None:
        if not (self.step.by_model or found.by_model or found.location.doubt) or found.target.purpose == "hover":
            return None
        under = [found.location.element, *found.scene.at(found.location.point)[:1]]
        reasons = (risk.of_click(element, found.target.description, found.scene) for element in under)
        return next(filter(None, reasons), None)

    def _announce(self, found: Found) -> None:
        run = self.run
        self.found.append(found)
        run.interruptions.accept([found.location.element.window if found.location.element else None])
        if found.target.purpose != "read" and (window := found.scene.window_at(found.location.point)):
            run.window = window.id if window.kind in ("normal", "dialog") else run.window
        frame = run.screen.for_listeners(run.screen.latest.frame, untouched=not self.touched)
        run.emit(TargetLocated(self.number, found.location, frame))

    def approve(self, why: str | None, location: Location | None = None) -> bool:
        """Ask once for a step. True when that may have taken time."""
        marked = self.step.irreversible or (self.step.by_model and self.step.action.irreversible)
        why = why or ("the step is marked irreversible" if marked else None)
        if why is None or self.guarded or self.run.dry_run:
            return False
        self.guarded = True
        redact, windows = self.run.secrets.redact, self.run.screen.windows()
        named = (self.run.values.keys() & variables_in(self.step.text)) - self.run.secrets.values.keys()
        values = {name: redact(self.run.values[name]) for name in named}
        self.run.guard.require_approval(ApprovalRequest(redact(self.step.text), redact(why), location, values))
        if not self.run.guard.yes:
            self.run.take_back_keyboard(windows)
        return not self.run.guard.yes

    def begin_input(self) -> None:
        self.approve(None)
        if self.run.dry_run:
            raise Planned
        self.run.control.check()
        self._prepare()
        self.touched = True

    def act(self, send: Callable[[], object], **settling: float) -> Change:
        """Send input, and wait for the screen to come to rest."""
        self.begin_input()
        screen = self.run.screen
        before = screen.glance()
        self.run.interruptions.note_input(before.windows, invites=self.step.action.sends != "text")
        send()
        after = screen.settle(before, **settling)
        before, self._unhovered = self._unhovered or before, None
        self.changes.append(Change(before, after, after.change_since(before)))
        self._follow(before, after)
        return self.changes[-1]

    def extend_change(self, after: ScreenState) -> Change:
        """Count what showed late as part of the last input's effect."""
        before = self.changes.pop().before
        self.changes.append(Change(before, after, after.change_since(before)))
        self._follow(before, after)
        return self.changes[-1]

    def _follow_late_dialog(self) -> None:
        """A dialog that came after its step had ended is where the task goes on, too."""
        windows = self.run.screen.windows() if self.run.window is not None else ()
        working = next((each for each in windows if each.id == self.run.window), None)
        front = next((each for each in windows if each.focused and each.kind == "dialog"), None)
        if front and (working is None or same_program(front, working)):
            self.run.window = front.id

    def _follow(self, before: ScreenState, after: ScreenState) -> None:
        """The task goes on in whichever window its own input gave the keyboard to."""
        was, now = (next((w.id for w in glance.windows if w.focused), None) for glance in (before, after))
        if now is not None and (now != was or all(window.id != self.run.window for window in after.windows)):
            self.run.window = now
            self.run.interruptions.note_focus(after.windows)


def _name(element: Element | None) -> str | None:
    return element.name if element else None


def focused_element(scene: Scene) -> Element | None:
    window = scene.focused_window
    focused = [each for each in scene.elements if "focused" in each.states and (not window or each.window == window.id)]
    return min(focused, key=lambda each: each.box.area, default=None)
