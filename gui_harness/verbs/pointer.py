"""Verbs that use the pointer."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, cast

from gui_harness.controls import carets
from gui_harness.controls.pointing import MOST_SCROLLS, press_button, scroll_until, with_promised_dialog
from gui_harness.core.desktop import Button
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Point
from gui_harness.core.keys import MODIFIERS
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.desktops.programs import is_terminal
from gui_harness.engine.step_context import CALM_AFTER_TYPING, StepContext
from gui_harness.verbs.paths import HOLDING, ClickPath, held_keys, with_holding

_NOTCHES = 5
_NOTCH_PIXELS = 140


@dataclass(frozen=True)
class Click(Verb):
    target: str
    button: Button = "left"
    count: int = 1
    modifiers: tuple[str, ...] = ()

    forms = (
        Form("click", "click {target}" + HOLDING, "a path through menus is one target: File > Save"),
        Form("double_click", "double-click {target}" + HOLDING, fixed={"how": "double"}),
        Form("right_click", "right-click {target}" + HOLDING, fixed={"how": "right"}),
        Form("triple_click", "triple-click {target}" + HOLDING, fixed={"how": "triple"}),
        Form("middle_click", "middle-click {target}" + HOLDING, fixed={"how": "middle"}),
    )
    starts = r"(?:(?:double|triple|right|middle|left|ctrl|shift|alt)[- +]?)?(?:click|tap)"
    wordings = (rf"{starts.replace('?:double', '?P<how>double')}(?: on)? (?P<target>.+?)(?P<twice> twice)?",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        how = parts.word("how")
        count = 2 if parts.raw("twice") else {"double": 2, "triple": 3}.get(how, 1)
        button = cast("Any", how if how in ("right", "middle") else "left")
        words = with_holding(parts.raw("target"), parts)
        whole = cls(parts.masked.written(words), button, count, (how,) if how in MODIFIERS else ())
        words, keys = held_keys(words)
        clicks = [cls(parts.masked.written(label)) for label in re.split(r"(?<=\S) [>→] (?=\S)", words)]
        if len(clicks) == 1 and not keys:
            return whole
        # The right button opens the first menu. Any other way of clicking is for the last item.
        index = 0 if button == "right" else -1
        clicks[index] = cls(clicks[index].target, button, count, tuple(dict.fromkeys((*whole.modifiers, *keys))))
        return ClickPath(whole, tuple(clicks))

    def perform(self, turn: StepContext) -> str:
        location = turn.commit(turn.find(self.target, "click"), activates=self.button != "right")
        desktop, window = turn.run.desktop, turn.found[-1].scene.window_at(location.point)
        if turn.step.by_model and self.button == "middle" and window and is_terminal(window.app):
            turn.run.guard.require_general("A model's pasting into a terminal")
        if not (location.element and location.element.live):
            turn.run.calm("text", CALM_AFTER_TYPING)
        if (self.button, self.count, self.modifiers) == ("left", 1, ()):
            change = press_button(turn, location)
        else:
            change = turn.act(lambda: desktop.click(location.point, self.button, self.count, self.modifiers))
        if location.doubt and location.element and location.element.role == "text" and not turn.found[-1].by_model:
            change = change if change.changed else turn.extend_change(turn.run.screen.settle(change.after, reaction=1))
            if not change.changed:
                raise ActionFailed(
                    f"Only the {location.element} matches, and clicking it did nothing.", reason="no_effect"
                )
        return with_promised_dialog(turn, location, change).describe(location)


@dataclass(frozen=True)
class Hover(Verb):
    target: str

    forms = (Form("hover", "hover over {target}"),)
    starts, sends = "hover", "hover"
    wordings = (r"(?:hover(?: over| on)?|move the (?:mouse|pointer) (?:to|over)) (?P<target>.+)",)

    def perform(self, turn: StepContext) -> str:
        location = turn.aim(self.target, "hover")
        return turn.act(lambda: turn.run.desktop.hover(location.point)).describe(location)


@dataclass(frozen=True)
class Scroll(Verb):
    """Turns the wheel by `right` and `down` notches, again and again when there is an `until` to bring into view."""

    right: int
    down: int
    target: str = ""
    until: str = ""
    to_the_end: bool = False

    forms = (
        Form("scroll", "scroll {direction:up|down|left|right}[ {notches:number}][ in {target}]"),
        Form("scroll_to", "scroll[ in {target}] to {until:words}", "scrolls down until that is in view"),
    )
    hint = "Say which way: scroll down."
    wordings = (
        r"scroll(?: (?P<direction>up|down))? to the (?P<end>top|bottom|end)(?: (?:of|in) (?P<target>.+))?",
        r"scroll(?: (?P<direction>up|down|left|right))?(?: in (?P<target>.+?))? to (?P<until>.+)",
        r"scroll (?P<direction>up|down|left|right)(?: (?:by )?(?P<notches>\d{1,3})(?: (?:times?|notch(?:es)?))?)?"
        r"(?: (?:in|on|over) (?P<target>.+))?",
        r"scroll (?P<target>.+) (?P<direction>up|down|left|right)",
    )

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        way = parts.word("direction") or ("up" if parts.word("end") == "top" else "down")
        notches = int(float(parts.raw("notches") or _NOTCHES)) * (-1 if way in ("up", "left") else 1)
        right, down = (notches, 0) if way in ("left", "right") else (0, notches)
        over = "" if parts.word("target") in ("the page", "the window") else parts.target()
        return cls(right, down, over, parts.target("until"), bool(parts.raw("end")))

    def perform(self, turn: StepContext) -> str:
        turn.keeps_values = True
        over = turn.aim(self.target, "hover") if self.target else None
        point = over.point if over else _middle_of_the_work(turn)
        if self.until:
            # A turn that is longer than the list would pass rows by, unseen.
            most = max(1, over.box.height // _NOTCH_PIXELS) if over and turn.run.screen.page else _NOTCHES
            found = scroll_until(turn, point, self.until, "hover", [(self.right, max(-most, min(most, self.down)))])
            return f"{turn.commit(found).evidence}, is in view"
        desktop = turn.run.desktop
        if not self.to_the_end:
            return turn.act(lambda: desktop.scroll(point, self.right, self.down)).describe()
        for _ in range(MOST_SCROLLS):
            if not turn.act(lambda: desktop.scroll(point, 0, 4 * self.down)).changed:
                return "it scrolls no further"
        raise ActionFailed(f"It had no end after {MOST_SCROLLS} turns of the wheel.")


@dataclass(frozen=True)
class PlaceCaret(Verb):
    where: str

    forms = (Form("place_caret", "place the caret {where:words}", 'as in "at the end of line 3"'),)
    starts = r"(?:place|put|move|set) (?:the )?(?:text )?(?:caret|cursor)"
    wordings = (rf"{starts} (?P<where>.+)",)

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.where,)

    def perform(self, turn: StepContext) -> str:
        return carets.place(turn, turn.find(self.where, "caret"))


def _middle_of_the_work(turn: StepContext) -> Point:
    glance = turn.run.screen.glance()
    menu = next((window for window in reversed(glance.windows) if window.kind == "popup"), None)
    window = menu or next((window for window in glance.windows if window.focused), None)
    return (window.box.clip(glance.frame.box) if window else glance.frame.box).center
