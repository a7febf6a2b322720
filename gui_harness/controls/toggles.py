"""The driver of checkboxes, radio buttons and switches."""

from __future__ import annotations

import time

from gui_harness.controls.pointing import click_at
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.scene import Depth
from gui_harness.engine import finding
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_FLIP_SECONDS = 2.0


def set_value(turn: StepContext, found: Found, on: bool) -> Effect:
    element, word = found.location.element, "checked" if on else "unchecked"
    if element is None or element.role in ("text", "icon", "control", "image"):
        raise ActionFailed("Whether it is ticked cannot be seen. Write a click in place of this step.")
    if ("checked" in element.states) == on:
        turn.commit(found, activates=False)
        return Effect.confirmed(f"{element} was already {word}")
    click_at(turn, turn.commit(found))
    clicked_at = time.monotonic()
    for last in turn.run.screen.tries(_FLIP_SECONDS):
        now = _again(turn, element)
        if now is None and not element.live and turn.run.sent_at["hover"] < clicked_at:
            # Its look under the pointer may be one that is not known.
            finding.park_pointer(turn.run)
        # A box in a menu goes with its menu. On pixels, one in mid-animation is only unrecognised.
        if now is None and (last or element.live):
            return Effect.unconfirmed(f"{element} was clicked, and is no longer in view")
        if now and ("checked" in now.states) == on:
            return Effect.confirmed(f"{element} is now {word}")
    raise ActionFailed(f"The {element} was clicked, and did not become {word}.", reason="no_effect")


def _again(turn: StepContext, element: Element) -> Element | None:
    if element.live:
        return element.live.refresh()
    scene = turn.run.screen.observe(Depth.SHAPES)
    return next((each for each in scene.at(element.box.center) if each.role == element.role), None)
