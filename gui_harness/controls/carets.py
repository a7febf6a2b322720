"""Places the caret and selects text, and reads back where they came to be."""

from __future__ import annotations

from functools import partial

from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.target import Location
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_SECONDS = 1.0
_MOST_CHARACTERS_OFF = 2


def place(turn: StepContext, found: Found) -> str:
    location = turn.commit(found, activates=False)
    turn.act(partial(turn.desktop.click, location.point), reaction=0.05)
    _correct(turn, location, 0)
    return location.evidence


def select(turn: StepContext, found: Found) -> str:
    location = turn.commit(found, activates=False)
    if location.span is None:
        raise ActionFailed("That is a place between characters. Name a word, a line or a range to select.")
    start, end = location.span
    turn.act(partial(turn.desktop.click, start), reaction=0.05)
    _correct(turn, location, 0)
    turn.act(partial(turn.desktop.click, end, modifiers=("shift",)))
    _correct(turn, location, 1)
    if start != end and (live := location.element and location.element.live):
        spans = (live.selection() for _ in turn.run.screen.tries(2 * _SECONDS))
        if all(span and span[0] == span[1] for span in spans):
            raise ActionFailed("Both of its ends were clicked, and nothing is selected.", reason="no_effect")
    return location.evidence


def _correct(turn: StepContext, location: Location, end: int) -> None:
    """A program may give its characters' places a few pixels amiss, as GTK 4.18 does. The arrow keys are exact."""
    live = location.element and location.element.live
    if not (live and location.offsets) or turn.run.screen.page:
        return

    def lacking() -> int:
        for _ in turn.run.screen.tries(_SECONDS):
            span = live.selection()
            if not (off := location.offsets[end] - span[end] if span else 0):
                break
        # Further off, the program counts in some other way.
        return off if abs(off) <= _MOST_CHARACTERS_OFF else 0

    if off := lacking():
        for _ in range(abs(off)):
            turn.act(partial(turn.desktop.press, Chord("right" if off > 0 else "left", ("shift",) * end)), reaction=0.1)
        if lacking():
            raise ActionFailed("The caret came to rest beside that place, and did not move to it.", reason="no_effect")
