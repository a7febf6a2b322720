"""What a check can ask, and how each is looked at: once, and with no model."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

from gui_harness.controls import drivers, sheets
from gui_harness.core.element import Element
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.scene import Scene
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.labels import plain
from gui_harness.verbs.screen_text import on_screen, showings
from gui_harness.verbs.windows import titles, windows_named


@dataclass(frozen=True)
class Finding:
    """`holds` is None when the fact can be neither confirmed nor denied."""

    holds: bool | None
    seen: str
    # Where it looked, and for a text, each showing of it.
    elements: tuple[Element, ...] = ()
    windows: tuple[int, ...] = ()
    signs: frozenset[Hashable] = frozenset()


class Fact(Protocol):
    def examine(self, turn: StepContext) -> Finding:
        """A refusal of its target, when raised, leaves it neither confirmed nor denied."""


@dataclass(frozen=True)
class TextShown:
    text: str

    def examine(self, turn: StepContext) -> Finding:
        text = turn.shown(self.text)
        found = on_screen(turn, text)
        elements = tuple(filter(None, found.values()))
        return Finding(
            bool(found), f'"{text}" is {"" if found else "not "}on the screen', elements, (), frozenset(found)
        )

    def out_of_view(self, turn: StepContext) -> Finding | None:
        text, page = turn.shown(self.text), turn.run.screen.page
        whole = Scene(turn.run.screen.latest.frame, tuple(page.page_elements(whole=True))) if page else None
        found = showings(turn.run.secrets.scrub(whole), text) if whole else {}
        return Finding(True, f'"{text}" is on the page, out of view', signs=frozenset(found)) if found else None


@dataclass(frozen=True)
class TargetShown:
    target: str

    def examine(self, turn: StepContext) -> Finding:
        try:
            location = turn.find(self.target, "read", 0, use_model=False).location
            return Finding(True, location.evidence, (location.element,) if location.element else ())
        except (TargetNotFound, AmbiguousTarget) as refusal:
            return Finding(isinstance(refusal, AmbiguousTarget), str(refusal).rstrip("."))


@dataclass(frozen=True)
class HasValue:
    target: str
    text: str
    whole: bool

    def examine(self, turn: StepContext) -> Finding:
        element = turn.find(self.target, "read", 0, use_model=False).location.element
        if element is None or (held := drivers.read(turn, element)) is None:
            return Finding(None, "nothing can be read there")
        value, wanted = turn.run.secrets.redact(held), turn.shown(self.text)
        if value and wanted and not self._fits(value, wanted) and sheets.is_cell(element):
            shown = turn.run.secrets.redact(sheets.shown(turn, element))
            if shown != value and sheets.could_show(value, shown):
                seen = f'the {element} holds "{short(value)}" and shows "{short(shown)}"'
                # OCR confuses a point with a comma, and the value has settled which it is.
                fits = self._fits(shown.replace(",", "."), wanted.replace(",", "."))
                return Finding(fits and (not self.whole or sheets.could_show(value, wanted)), seen, (element,))
        return Finding(self._fits(value, wanted), f'the {element} holds "{short(value)}"', (element,))

    def _fits(self, value: str, wanted: str) -> bool:
        return plain(value) == plain(wanted) if self.whole else plain(wanted) in plain(value)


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
        if self.state == "checked" and "mixed" in element.states:
            return Finding(None, f"the {element} is half-ticked")
        holds = self.state in element.states
        return Finding(holds, f"the {element} is {'' if holds else 'not '}{self.state}", (element,))


@dataclass(frozen=True)
class WindowOpen:
    title: str
    needs = ("windows",)

    def examine(self, turn: StepContext) -> Finding:
        title, windows = turn.shown(self.title), turn.run.screen.windows()
        if found := windows_named(title, windows):
            return Finding(True, f'the window "{found[0].title}" is open', windows=tuple(each.id for each in found))
        return Finding(False, f'no window is "{title}" (open: {titles(windows)})')


def short(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:200]}…"
