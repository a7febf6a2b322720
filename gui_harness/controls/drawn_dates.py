"""Dates in a field that is known only from its pixels. One that shows is not taken in until the field is left."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from gui_harness.controls import calendars, pixel_text, text
from gui_harness.controls.dates import Moment, is_prompt, numbers_in, patterns_of
from gui_harness.controls.drawn_calendars import parts
from gui_harness.controls.keys import guard_keys, keyboard_scene
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Point
from gui_harness.core.keys import Chord
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_SECONDS = 0.3


def recognises(found: Found, value: str) -> bool:
    field, wanted = found.location.element, Moment.read(value)
    is_drawn = field is not None and field.live is None and field.role in ("field", "combobox")
    return is_drawn and wanted is not None and len(wanted.days) == 1 and wanted.clock is None


def set_value(turn: StepContext, found: Found, value: str) -> Effect | str:
    field, wanted = found.location.element, Moment.read(value)
    assert field is not None and wanted is not None
    return _DrawnField(turn, found, field, wanted).set(value)


class _DrawnField:
    def __init__(self, turn: StepContext, found: Found, field: Element, wanted: Moment) -> None:
        self._turn, self._found, self._field, self._wanted = turn, found, field, wanted
        # A calendar that was there before is a part of the page.
        self._has_other_calendar = calendars.sheet_in(parts(found.scene)) is not None

    def set(self, value: str) -> Effect | str:
        turn, box, old = self._turn, self._field.box, self._field.value or ""
        turn.run.secrets.require_home(value, turn.desktop)
        self._click(turn.commit(self._found, activates=False).point)
        # A prompt such as MM/DD/YYYY may show only now.
        prompt = next(filter(is_prompt, (old, self._shown())), "")
        patterns = [prompt.upper()] if prompt else patterns_of(old)
        if not (patterns or self._calendar()):
            # A second click at the same place would have to wait, so as not to be a double click.
            outcome = text.set_value(turn, self._found, value, clicked=True)
            if not (self._calendar() or self._has_rewritten(value)):
                return outcome
        # A field that shows 01/06/2030 does not say which is the day.
        ways = {self._wanted.written(pattern, old) for pattern in patterns} or {value}
        if len(ways) == 1 and (effect := self._type(ways.pop(), in_parts=bool(prompt))):
            return effect
        buttons = (each.box for each in self._found.scene.overlapping(box.grow(4, 0)) if not each.name)
        end = max([box.x1, *(each.x1 for each in buttons if each.x1 - box.x1 < 2 * box.height)])
        for point in (box.center, Point(end - box.height // 2, box.center.y)):
            if not self._calendar():
                self._click(point)
            if sheet := self._calendar():
                # What was typed may still stand there, and is no sign that the day was taken.
                typed = self._shown()
                calendars.pick(turn, sheet, self._wanted.days[0])
                calendars.accept(turn, self._found.scene.elements)
                self._close_calendar()
                for shown in (self._shown() for _ in turn.run.screen.tries(3 * _SECONDS)):
                    if self._wanted.agrees(Moment.read(shown)) and (shown != typed or shown == old):
                        return self._confirmed(shown)
                break
        raise ActionFailed(f'The {self._field} shows "{self._shown()}", and not "{value}".', reason="no_effect")

    def _has_rewritten(self, typed: str) -> bool:
        """Whether a mask has made three other numbers of it."""
        shown = self._shown()
        shapes = {re.sub(r"\d", "0", each) for each in (shown, typed)}
        return len(numbers_in(shown)) == 3 and len(shapes) > 1 and not self._wanted.agrees(Moment.read(shown))

    def _type(self, written: str, *, in_parts: bool) -> Effect | None:
        turn, box = self._turn, self._field.box
        if in_parts:
            # The keys go into the part that is clicked.
            self._click(Point(box.x0 + min(box.height // 2, box.width // 8), box.center.y))
        guard_keys(turn, keyboard_scene(turn, calm=False), [])
        if not in_parts:
            self._select_all()
        if turn.act(partial(turn.desktop.type_text, written), quiet=0.1).changed is None:
            return None
        # A calendar that does not turn to the date takes no notice of the text.
        sheets = (self._calendar() for _ in turn.run.screen.tries(3 * _SECONDS))
        if all(sheet and sheet.month != calendars.month_of(self._wanted.days[0]) for sheet in sheets):
            self._select_all()
            turn.act(partial(turn.desktop.press, Chord("backspace")), quiet=0.1)
            return None
        # The keyboard comes back, for the key that may follow.
        for chord in (Chord("tab"), Chord("tab", ("shift",))):
            turn.act(partial(turn.desktop.press, chord), quiet=_SECONDS)
        self._close_calendar()
        shown = written if pixel_text.in_field(turn.run, box, written) == written else self._shown()
        held = Moment.read(shown)
        is_swapped = held is not None and len(held.days) > 1 and numbers_in(shown) != numbers_in(written)
        return self._confirmed(shown) if self._wanted.agrees(held) and not is_swapped else None

    def _select_all(self) -> None:
        self._turn.act(partial(text.select_all, self._turn.desktop, drawn_line=True), reaction=0.1)

    def _confirmed(self, shown: str) -> Effect:
        run, box = self._turn.run, self._field.box
        run.entered.add(replace(self._field, value=shown), lambda: pixel_text.in_field(run, box, shown))
        return Effect.confirmed(f'the field shows "{shown}"')

    def _shown(self) -> str:
        """OCR loses the space after a comma, and sees one between two digits."""
        run, box = self._turn.run, self._field.box
        readings = (pixel_text.line_in(run, box), *(each.name for each in run.text.read(run.desktop.capture(), box)))
        mended = [re.sub(r"^(\d) (?=\d)", r"\1", each).replace(",", ", ").replace("  ", " ") for each in readings]
        return next((each for each in mended if Moment.read(each) or is_prompt(each)), mended[0])

    def _click(self, point: Point) -> None:
        self._turn.act(partial(self._turn.desktop.click, point), quiet=_SECONDS / 2, reaction=_SECONDS)

    def _calendar(self) -> calendars.Sheet | None:
        return None if self._has_other_calendar else calendars.look(self._turn)

    def _close_calendar(self) -> None:
        self._turn.run.screen.rest(_SECONDS / 2)
        if self._calendar():
            self._turn.act(partial(self._turn.desktop.press, Chord("escape")), quiet=_SECONDS)
