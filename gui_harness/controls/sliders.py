"""Brings a slider to a number with the arrow keys, since it takes no text."""

from __future__ import annotations

import math
import re

from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_NUMBER = re.compile(r"\s*(-?\d+(?:\.\d+)?)\D*")
_MOST_PRESSES = 1000
_ROUNDS = 4


def recognises(element: Element) -> bool:
    return element.role == "slider"


def set_value(turn: StepContext, found: Found, text: str) -> Effect:
    slider, wanted = found.location.element, _number(text)
    assert slider is not None
    if wanted is None:
        raise ActionFailed(f"The {slider} takes only a number.")
    value = _value(slider)
    location = turn.commit(found, activates=False)
    if not math.isclose(value, wanted):
        # This gives it the keyboard, and may move it too.
        turn.act(lambda: turn.run.desktop.click(location.point), reaction=0.05)
        value = _value(slider)
        now = slider.live.refresh() if slider.live else None
        if now is None or "focused" not in now.states:
            raise ActionFailed(f"The {slider} did not take the keyboard. It stands at {value:g}.", reason="no_effect")
    step = 0.0
    for _ in range(_ROUNDS):
        presses = round(abs(wanted - value) / step) if step else 1
        if math.isclose(value, wanted) or not 0 < presses <= _MOST_PRESSES:
            break
        _press(turn, Chord("up" if wanted > value else "down"), presses)
        old, value = value, _value(slider)
        if value == old:
            break
        step = step or abs(value - old)
    if not math.isclose(value, wanted):
        raise ActionFailed(f"The {slider} stands at {value:g}, and its keys bring it no nearer.", reason="no_effect")
    return Effect.confirmed(f"the slider stands at {value:g}")


def _press(turn: StepContext, chord: Chord, times: int) -> None:
    def send() -> None:
        for _ in range(times):
            turn.run.control.check()
            turn.run.desktop.press(chord)

    turn.act(send, quiet=0.1)


def _number(text: str) -> float | None:
    found = _NUMBER.fullmatch(text)
    return float(found[1]) if found else None


def _value(slider: Element) -> float:
    now = slider.live.refresh() if slider.live else None
    value = _number(now.value or "") if now else None
    if value is None:
        raise ActionFailed(f"The number that the {slider} stands at cannot be read. Click it, and press an arrow key.")
    return value
