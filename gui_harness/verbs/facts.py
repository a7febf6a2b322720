"""What a check can ask, and how each is looked at: once, and with no model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from gui_harness.controls import drivers
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.labels import plain
from gui_harness.verbs.screen_text import is_shown
from gui_harness.verbs.windows import titles, windows_named


@dataclass(frozen=True)
class Finding:
    """`holds` is None when the fact can be neither confirmed nor denied."""

    holds: bool | None
    seen: str


class Fact(Protocol):
    def examine(self, turn: StepContext) -> Finding:
        """A refusal of its target, when raised, leaves it neither confirmed nor denied."""


@dataclass(frozen=True)
class TextShown:
    text: str

    def examine(self, turn: StepContext) -> Finding:
        text = turn.shown(self.text)
        found = is_shown(turn, text)
        return Finding(found, f'"{text}" is {"" if found else "not "}on the screen')


@dataclass(frozen=True)
class TargetShown:
    target: str

    def examine(self, turn: StepContext) -> Finding:
        try:
            return Finding(True, turn.find(self.target, "read", 0, use_model=False).location.evidence)
        except (TargetNotFound, AmbiguousTarget) as refusal:
            return Finding(isinstance(refusal, AmbiguousTarget), str(refusal).rstrip("."))


@dataclass(frozen=True)
class HasValue:
    target: str
    text: str
    whole: bool

    def examine(self, turn: StepContext) -> Finding:
        element = turn.find(self.target, "read", 0, use_model=False).location.element
        if element is None:
            return Finding(None, "nothing can be read there")
        value, wanted = turn.run.secrets.redact(drivers.read(turn, element) or ""), turn.shown(self.text)
        holds = plain(value) == plain(wanted) if self.whole else plain(wanted) in plain(value)
        return Finding(holds, f'the {element} holds "{short(value)}"')


@dataclass(frozen=True)
class HasState:
    target: str
    state: str

    def examine(self, turn: StepContext) -> Finding:
        element = turn.find(self.target, "read", 0, use_model=False).location.element
        if self.state == "checked" and element and element.role == "text":
            element = turn.find(self.target, "check", 0, use_model=False).location.element
        if element is None:
            return Finding(None, "nothing can be read there")
        if from_pixels(element) and not (self.state == "checked" and element.role in ("checkbox", "radio")):
            return Finding(None, f"the pixels do not show whether the {element} is {self.state}")
        holds = self.state in element.states
        return Finding(holds, f"the {element} is {'' if holds else 'not '}{self.state}")


@dataclass(frozen=True)
class WindowOpen:
    title: str
    needs = ("windows",)

    def examine(self, turn: StepContext) -> Finding:
        title, windows = turn.shown(self.title), turn.run.screen.windows()
        if found := windows_named(title, windows):
            return Finding(True, f'the window "{found[0].title}" is open')
        return Finding(False, f'no window is "{title}" (open: {titles(windows)})')


def short(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:200]}…"
