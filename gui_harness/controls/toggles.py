"""The driver of checkboxes, radio buttons and switches."""

from __future__ import annotations

import time

from gui_harness.controls.pointing import click_at
from gui_harness.core.effect import Effect
from gui_harness.core.element import TICKED_ROLES, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.scene import Depth
from gui_harness.core.target import Location
from gui_harness.engine import tooltips
from gui_harness.engine.entered import tick_of
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_FLIP_SECONDS = 2.0
_TICKABLE_ROLES = TICKED_ROLES | {"menuitem", "listitem", "cell"}


def set_value(turn: StepContext, found: Found, on: bool) -> Effect:
    element, word = found.location.element, "checked" if on else "unchecked"
    if element is None or element.role in ("text", "icon", "control", "image"):
        raise ActionFailed("Whether it is ticked cannot be seen. Write a click in place of this step.")
    if element.role not in _TICKABLE_ROLES and not element.states & {"checkable", "checked"}:
        raise ActionFailed(f"The {element} has no tick. Write a click in place of this step.")
    now: Element | None = element
    if tick_of(element) == word:
        turn.commit(found, activates=False)
        evidence = f"{element} was already {word}"
    else:
        location, evidence = turn.commit(found), f"{element} is now {word}"
        # A half-ticked box may go by way of the other state.
        for _ in range(1 + (tick_of(element) == "mixed")):
            if now and tick_of(now) != word:
                now = _flip(turn, location, now)
    if now is None:
        return Effect.unconfirmed(f"{element} was clicked, and is no longer in view")
    if tick_of(now) != word:
        raise ActionFailed(f"The {element} was clicked, and did not become {word}.", reason="no_effect")

    def read() -> str | None:
        seen = _again(turn, element)
        return tick_of(seen) if seen else None

    turn.run.entered.add(now, read)
    return Effect.confirmed(evidence)


def _flip(turn: StepContext, location: Location, element: Element) -> Element | None:
    """The box once a click has changed it, or has had its time to."""
    click_at(turn, location)
    clicked_at, now = time.monotonic(), None
    for _ in turn.run.screen.tries(_FLIP_SECONDS):
        now = _again(turn, element)
        if now is None and not element.live and turn.run.sent_at["hover"] < clicked_at:
            # Its look under the pointer may be one that is not known.
            tooltips.park_pointer(turn.run)
        # A box in a menu goes with its menu. On pixels, one in mid-animation is only unrecognised.
        if (now is None and element.live) or (now and tick_of(now) != tick_of(element)):
            break
    return now


def _again(turn: StepContext, element: Element) -> Element | None:
    if element.live:
        return element.live.refresh()
    scene = turn.run.screen.observe(Depth.SHAPES)
    return next((each for each in scene.at(element.box.center) if each.role == element.role), None)
