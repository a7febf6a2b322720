"""The driver of dates and times. It writes one as its field does, and picks it where the field takes no text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from functools import cached_property, partial

from gui_harness.controls import calendars, text
from gui_harness.controls.options import found_at
from gui_harness.core.dates import Dated, date_readings, is_date_pattern
from gui_harness.core.effect import Effect
from gui_harness.core.element import Choices, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_SECONDS = 1.0
_ISO = "YYYY-MM-DD"
_TIME = re.compile(r"(?:^|,? (?:at )?|T)(\d\d?):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m\.?)?$", re.IGNORECASE)
_TIME_PATTERN = re.compile(r"(?:^|,? )hh?:mm(:ss)?( a+| \(?am?\|p\)?m| am/pm)?$", re.IGNORECASE)
_PATTERNS = (
    _ISO, "YYYY/MM/DD", "YYYY.MM.DD", "DD.MM.YYYY", "D.M.YYYY", "DD/MM/YYYY", "MM/DD/YYYY", "D/M/YYYY", "M/D/YYYY",
    "DD-MM-YYYY", "MM-DD-YYYY", "D MMMM YYYY", "D MMM YYYY", "DD MMM YYYY", "DD-MMM-YYYY", "MMMM D, YYYY",
    "MMM D, YYYY",
)  # fmt: skip
_SHORT = re.compile(r"(\d\d?([./-])\d\d?\2)(\d\d)")


@dataclass(frozen=True)
class Moment:
    """A date, a time or both. `days` has two readings of a date like 03/04/2031."""

    days: tuple[date, ...]
    clock: time | None

    @classmethod
    def read(cls, words: str) -> Moment | None:
        # A `Dated` knows its own reading, and must stay what it is.
        if not isinstance(words, Dated):
            words = " ".join(re.sub("[\u200e\u2066-\u2069]", "", words).split())
        clock = None
        if found := _TIME.search(words):
            hour, half = int(found[1]), (found[4] or "").lower()
            with suppress(ValueError):
                clock = time(hour % 12 + 12 * (half == "p") if half else hour, int(found[2]), int(found[3] or 0))
            words = words[: found.start()] if clock else words
        days = tuple(date_readings(words))
        return cls(days, clock) if days or (clock and not words) else None

    def agrees(self, held: Moment | None) -> bool:
        if held is None or (self.clock is not None and held.clock != self.clock):
            return False
        return not self.days or bool(set(self.days) & set(held.days))

    def written(self, pattern: str, like: str) -> str:
        """`like` is the field's prompt or old value, which shows how it writes a time."""
        parts = [str(Dated.of(self.days[0], pattern))] if self.days else []
        if clock := self.clock:
            model = _TIME.search(like) or _TIME_PATTERN.search(like)
            twelve, seconds = (model.groups()[-1], model.groups()[-2]) if model else (None, clock.second)
            hour = (clock.hour % 12 or 12) if twelve else clock.hour
            half = f" {'AP'[clock.hour >= 12]}M" if twelve else ""
            parts.append(f"{hour:02}:{clock.minute:02}{f':{clock.second:02}' if seconds else ''}{half}")
        return " ".join(parts)


def recognises(found: Found, value: str) -> bool:
    element = found.location.element
    if element is None or element.live is None or isinstance(element.live, Choices):
        return False
    return element.role in ("field", "combobox") and Moment.read(value) is not None


def set_value(turn: StepContext, found: Found, value: str) -> Effect | str:
    element, wanted = found.location.element, Moment.read(value)
    assert element is not None and wanted is not None
    return _DateField(turn, found, element, wanted, value).set()


def patterns_of(shown: str) -> list[str]:
    """The ways of writing a date that would give this text. One that reads either way round has two."""
    shown = _TIME.sub("", shown)
    if short := _SHORT.fullmatch(shown):
        return [pattern.replace("YYYY", "YY") for pattern in patterns_of(f"{short[1]}20{short[3]}")]
    fitting = (each for each in _PATTERNS for day in date_readings(shown) if Dated.of(day, each) == shown)
    return list({re.sub(r"(\w)\1+", r"\1", each): each for each in reversed(list(fitting))}.values())[::-1]


class _DateField:
    def __init__(self, turn: StepContext, found: Found, element: Element, wanted: Moment, value: str) -> None:
        self._turn, self._found, self._element, self._wanted, self._value = turn, found, element, wanted, value
        self._old = element.value or ""
        prompts = (
            each.strip("()")
            for each in (self._old, *element.aliases, *re.findall(r"\(.*\)", element.name), element.name)
        )
        self._prompt = next((each for each in prompts if is_prompt(each)), "")
        self._patterns = [_TIME_PATTERN.sub("", self._prompt)] if self._prompt else patterns_of(self._old)
        if "date" in element.states:
            self._patterns, self._prompt = [_ISO], ""
        self._is_sure = len(wanted.days) <= 1

    def set(self) -> Effect | str:
        try:
            return self._enter()
        except ActionFailed as failure:
            # The calendar that a click opens may take the keyboard.
            if failure.reason != "blocked" or not self._calendar():
                raise
        return self._pick() or self._fail()

    def _enter(self) -> Effect | str:
        element = self._element
        if "editable" not in element.states or "readonly" in element.states:
            return self._pick() or text.set_value(self._turn, self._found, self._value)
        typed = None
        if not (self._prompt or "date" in element.states or self._is_in_parts):
            outcome = self._type(typed := self._value)
            # A field that shows no calendar, and takes the text as it is, is one for text.
            if not self._calendar():
                if not isinstance(outcome, ActionFailed) and not self._objects():
                    return outcome
                if isinstance(outcome, ActionFailed) and Moment.read(self._old) is None:
                    raise outcome
        if len(self._patterns) > 1 and self._is_sure and self._wanted.days:
            self._settle_order()
            typed = None
        if (written := self._as_it_writes()) != typed:
            self._type(written)
        if "date" not in element.states and not self._leave():
            return self._pick() or self._fail()
        return self._confirm() or self._pick() or self._fail()

    def _objects(self) -> bool:
        """Whether a field that held a date changes the text when it is left, or marks it as wrong."""
        if Moment.read(self._old) is None:
            return False
        self._leave()
        self._turn.run.screen.rest(_SECONDS / 4)
        now = self._now()
        return now is not None and ("invalid" in now.states or now.value != self._value)

    def _calendar(self) -> calendars.Sheet | None:
        """The field's own. One that was there before is a part of the page."""
        return None if calendars.sheet_in(self._found.scene.elements) else calendars.look(self._turn)

    def _as_it_writes(self) -> str:
        if not self._is_sure or (self._wanted.days and len(self._patterns) != 1):
            return self._value
        return self._wanted.written(next(iter(self._patterns), _ISO), self._prompt or self._old)

    def _settle_order(self) -> None:
        """A field that shows 01/06/2030 does not say which is the day. A calendar does, and so does what it refuses."""
        kept = []
        for pattern in self._patterns:
            probe = Dated.of(self._wanted.days[0].replace(day=28), pattern)
            self._type(str(probe))
            self._leave()
            if patterns_of(self._shown()) == patterns_of(probe):
                kept.append(pattern)
        self._patterns = kept if len(kept) == 1 else self._patterns

    def _type(self, written: str) -> Effect | str | ActionFailed:
        """A field may write the date in its own way as it is typed, which only the end will show."""
        if self._is_in_parts and self._has_keyboard():
            if len(re.findall(r"\w+", written)) > len(re.findall(r"\w+", self._old)):
                raise ActionFailed(f'The {self._element} has no place for all of "{written}". It shows "{self._old}".')
            # The 31st is refused until the month has one.
            for _ in range(2):
                if self._shown() != written:
                    self._turn.act(partial(self._type_parts, written), quiet=0.1)
            return Effect.unconfirmed("its parts were typed")
        try:
            return text.set_value(self._turn, self._again(), written)
        except ActionFailed as failure:
            if failure.reason != "no_effect":
                raise
            return failure

    def _type_parts(self, written: str) -> None:
        """A full part may move the caret on, and a separator would then move it past the next."""
        desktop, tab = self._turn.desktop, Chord("tab")
        for index, part in enumerate(re.findall(r"\w+", written)):
            for chord in (Chord("home"), *([tab] * index or [tab, Chord("tab", ("shift",))])):
                desktop.press(chord)
            desktop.type_text(part)

    @cached_property
    def _is_in_parts(self) -> bool:
        """Whether its day, month and year are edited one at a time, so that Tab goes from one to the next."""
        turn = self._turn
        if turn.run.screen.page or Moment.read(self._old) is None:
            return False
        turn.act(partial(turn.desktop.click, turn.commit(self._found, activates=False).point), reaction=0.05)
        return any(self._has_keyboard() for _ in turn.run.screen.tries(_SECONDS)) and self._keeps_tab()

    def _keeps_tab(self) -> bool:
        self._press(Chord("home"), Chord("tab"))
        stayed = self._has_keyboard()
        self._press(Chord("tab", ("shift",)))
        return stayed

    def _has_keyboard(self) -> bool:
        return bool((now := self._now()) and "focused" in now.states)

    def _press(self, *chords: Chord) -> None:
        for chord in chords:
            self._turn.act(partial(self._turn.desktop.press, chord), reaction=0.15)

    def _again(self) -> Found:
        now = self._now() if self._turn.touched else None
        return found_at(self._turn, now, self._found.target) if now else self._found

    def _now(self) -> Element | None:
        return self._element.live.refresh() if self._element.live else None

    def _leave(self) -> bool:
        """A date is taken in when its field is left. The keyboard comes back, for the key that may follow.

        False when the keyboard was lost in a calendar that did not turn to the date, so that the text proves nothing.
        """
        self._press(Chord("tab"))
        sheet = self._calendar()
        if not self._has_keyboard():
            self._press(Chord("tab", ("shift",)))
        ignored = sheet is not None and all(calendars.month_of(day) != sheet.month for day in self._wanted.days)
        taken_in = not ignored or self._has_keyboard()
        self._close_calendar()
        return taken_in

    def _close_calendar(self) -> None:
        if all(self._calendar() for _ in self._turn.run.screen.tries(_SECONDS / 2)):
            self._press(Chord("escape"))

    def _pick(self) -> Effect | None:
        """None when there is no calendar."""
        turn, wanted = self._turn, self._wanted
        if not wanted.days or wanted.clock:
            return None
        days = wanted.days
        if len(self._patterns) == 1 and not self._is_sure:
            days = tuple(day for day in days if Dated.of(day, self._patterns[0]) == self._value) or days
        if len(days) > 1:
            raise ActionFailed(
                f'"{self._value}" may be {days[0]} or {days[1]}. Write one of those.', reason="ambiguous"
            )
        sheet = next(filter(None, self._openings()), None)
        if sheet is None:
            return None
        calendars.pick(turn, sheet, days[0])
        calendars.accept(turn, self._found.scene.elements)
        self._close_calendar()
        self._patterns = []
        if effect := self._confirm():
            return effect
        shown = self._shown()
        if shown != self._old and Moment.read(shown) is None and re.search(rf"(?<!\d)0?{days[0].day}(?!\d)", shown):
            return Effect.unconfirmed(f'{days[0]} was picked, and the field shows "{shown}"')
        return self._fail()

    def _openings(self) -> Iterator[calendars.Sheet | None]:
        """One that is open, then a click in the field, and then on the small button at either end of it."""
        turn = self._turn
        yield self._calendar()
        location = turn.commit(self._again(), activates=False)
        turn.act(partial(turn.desktop.click, location.point))
        yield calendars.wait_for(turn, _SECONDS)
        box, scene = location.box, turn.run.screen.observe(Depth.STRUCTURE)
        for button in scene.overlapping(box.grow(box.height, 0)):
            says = re.search(r"date|calendar|event|pick", " ".join((button.name, *button.aliases)), re.IGNORECASE)
            if button.role in ("button", "icon", "image") and says and button.box.width <= 2 * box.height:
                turn.act(partial(turn.desktop.click, button.box.center))
                yield calendars.wait_for(turn, _SECONDS)
                return

    def _shown(self) -> str:
        now = self._now()
        return (now.value or "") if now else ""

    def _confirm(self) -> Effect | None:
        for _ in self._turn.run.screen.tries(_SECONDS):
            shown = self._shown()
            held = Moment.read(_SHORT.sub(r"\g<1>20\3", shown) if _SHORT.match(shown) and len(shown) <= 8 else shown)
            # A field that writes dates in two possible orders has understood one only if it wrote that itself.
            if self._wanted.agrees(held) and not self._is_swapped(shown):
                if len(self._patterns) > 1 and self._is_sure and shown == self._value:
                    return Effect.unconfirmed(f'the field holds "{shown}", and showed dates like "{self._old}"')
                self._turn.run.entered.add(self._now() or self._element)
                return Effect.confirmed(f'the field shows "{shown}"')
        return None

    def _is_swapped(self, shown: str) -> bool:
        if not (self._is_sure and self._wanted.days and len(self._patterns) == 1):
            return False
        own = Dated.of(self._wanted.days[0], self._patterns[0])
        return len(date_readings(_TIME.sub("", shown))) > 1 and numbers_in(shown)[:3] != numbers_in(own)

    def _fail(self) -> Effect:
        raise ActionFailed(f'The {self._element} holds "{self._shown()}", and not "{self._value}".', reason="no_effect")


def is_prompt(words: str) -> bool:
    day = _TIME_PATTERN.sub("", words)
    return (is_date_pattern(day) and {"y", "m", "d"} <= set(day.lower())) or (bool(words) and not day)


def numbers_in(words: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", words)]
