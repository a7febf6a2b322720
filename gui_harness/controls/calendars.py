"""Picks a day from a calendar, which is known by its run of numbers and the month written over them."""

from __future__ import annotations

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from gui_harness.controls import drawn_calendars
from gui_harness.core.dates import MONTHS, date_readings
from gui_harness.core.element import CONTAINER_ROLES, Choices, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth
from gui_harness.engine.step_context import StepContext

_SECONDS = 2.0
_MOST_TURNS = 600
_MONTH = re.compile(rf"\b({'|'.join(name[:3] for name in MONTHS)})[a-z]*\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_NUMBERED = re.compile(r"(?<!\d)([12]\d{3}) ?[-/.年] ?(\d\d?)(?!\d)")
_TURNS = re.compile(r"prev|next|left|right|back|forward|[‹›«»<>◀▶←→]", re.IGNORECASE)
_ACCEPTS = re.compile("ok|apply|done", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """One month, counted from the year 0."""

    month: int
    days: list[Element]
    # What names the month and the year, and the controls that may turn the page, from left to right.
    titles: list[Element]
    arrows: list[Element]


def month_of(day: date) -> int:
    return 12 * day.year + day.month - 1


def sheet_in(elements: Sequence[Element]) -> Sheet | None:
    numbered: dict[int, list[Element]] = {}
    for element in elements:
        if number := _day_of(element):
            numbered.setdefault(number, []).append(element)
    runs = (_run_from(first, numbered) for first in numbered.get(1, ()))
    if (days := next((run for run in runs if len(run) >= 28), None)) is None:
        return None
    grid, pitch = Box.around(day.box for day in days), days[7].box.center.y - days[0].box.center.y
    head = Box(grid.x0 - pitch, grid.y0 - drawn_calendars.HEAD_ROWS * pitch, grid.x1 + pitch, grid.y0)
    above = [
        each
        for each in elements
        if head.contains(each.box.center) and each.window == days[0].window and each.role not in CONTAINER_ROLES
    ]
    above.sort(key=lambda each: -each.box.center.y)
    months = [(each, month) for each in above if not _day_of(each) and (month := _month_in(_words(each)))]
    years = [(each, int(said[0])) for each in above if not _day_of(each) and (said := _YEAR.search(_words(each)))]
    if not (months and years):
        return None
    (title, month), (subtitle, year) = months[0], years[0]
    level = (each for each in above if abs(each.box.center.y - title.box.center.y) < pitch / 2)
    arrows = sorted((each for each in level if _is_arrow(each)), key=lambda each: each.box.x0)
    return Sheet(12 * year + month - 1, days, [title, subtitle], arrows)


def _words(element: Element) -> str:
    return element.value or " ".join((element.name, *element.aliases))


def _month_in(words: str) -> int | None:
    if named := _MONTH.search(words):
        return next((n for n, name in enumerate(MONTHS, 1) if name.lower().startswith(named[0].lower())), None)
    return int(numbered[2]) if (numbered := _NUMBERED.search(words)) else None


def _day_of(element: Element) -> int | None:
    if element.role in ("field", "combobox", "slider"):
        return None
    for name in (element.name, *element.aliases):
        if re.fullmatch(r"[0-3]?\d", name):
            return int(name)
    days = date_readings(element.name) if element.box.width < 2 * element.box.height else []
    return days[0].day if len(days) == 1 else None


def _run_from(first: Element, numbered: dict[int, list[Element]]) -> list[Element]:
    """Each day stands next to the one before, or starts the next row."""
    run = [first]
    while True:
        last = run[-1].box
        reach = 4 * max(last.height, 16)
        others = [each for each in numbered.get(len(run) + 1, ()) if each.window == first.window]
        beside = [
            e for e in others if abs(e.box.center.y - last.center.y) < 6 and 0 < e.box.center.x - last.center.x < reach
        ]
        below = [
            e
            for e in others
            if 6 <= e.box.center.y - last.center.y < reach and 0 < last.center.x - e.box.center.x < 7 * reach
        ]
        if not (beside or below):
            return run
        run.append(min(beside or below, key=lambda each: (each.box.center.y // 6, each.box.gap(last))))


def _is_arrow(element: Element) -> bool:
    if element.role not in ("button", "icon", "link", "control") or "disabled" in element.states:
        return False
    return bool(_TURNS.search(_words(element))) or not re.search(r"[^\W_]", element.name)


def look(turn: StepContext) -> Sheet | None:
    page = turn.run.screen.page
    return sheet_in(page.page_elements(whole=True) if page and not _is_drawn(turn) else _in_view(turn))


def _is_drawn(turn: StepContext) -> bool:
    return any(found.location.element and not found.location.element.live for found in turn.found[:1])


def _in_view(turn: StepContext) -> Sequence[Element]:
    screen = turn.run.screen
    return drawn_calendars.parts(screen.observe()) if _is_drawn(turn) else screen.observe(Depth.STRUCTURE).elements


def wait_for(turn: StepContext, seconds: float = _SECONDS, *, unlike: int | None = None) -> Sheet | None:
    for _ in turn.run.screen.tries(seconds):
        if (sheet := look(turn)) and sheet.month != unlike:
            break
    return sheet


def pick(turn: StepContext, sheet: Sheet, day: date) -> None:
    wanted, now = month_of(day), _set_titles(turn, sheet, day)
    # How many months each arrow turns, by its place in the row. That is learned by pressing it.
    learned: dict[int, int] = {}
    for _ in range(_MOST_TURNS):
        if now is None or now.month == wanted or (index := _best_arrow(now, wanted - now.month, learned)) is None:
            break
        _click(turn, now.arrows[index])
        old, now = now, wait_for(turn, unlike=now.month)
        if now and len(now.arrows) != len(old.arrows):
            learned.clear()
        elif now:
            learned[index] = now.month - old.month
    if now is None or now.month != wanted or len(now.days) < min(day.day, calendar.monthrange(day.year, day.month)[1]):
        raise ActionFailed(
            f"The calendar could not be turned to {MONTHS[day.month - 1]} {day.year}.", reason="no_effect"
        )
    if "disabled" in now.days[day.day - 1].states:
        raise ActionFailed(f"The calendar does not offer {day}.", reason="disabled")
    _click(turn, now.days[day.day - 1])


def accept(turn: StepContext, before: Sequence[Element]) -> None:
    """Press the button under a calendar that waits for it. One that was there `before` is the form's own."""
    elements = _in_view(turn)
    if (sheet := sheet_in(elements)) is None or sheet_in(before):
        return
    grid, known = Box.around(day.box for day in sheet.days), {each.name for each in before}
    foot = Box(grid.x0, grid.y1, grid.x1 + grid.width // 4, grid.y1 + grid.height)
    buttons = (each for each in elements if (each.role == "button" or not each.live) and foot.contains(each.box.center))
    if button := next((each for each in buttons if _ACCEPTS.fullmatch(each.name) and each.name not in known), None):
        _click(turn, button)


def _set_titles(turn: StepContext, sheet: Sheet, day: date) -> Sheet | None:
    """A year that is a list or a field spares a click for each month on the way."""
    year = sheet.titles[1]
    if abs(sheet.month // 12 - day.year) < 2:
        return sheet
    if isinstance(choices := year.live, Choices) and str(day.year) in choices.options():
        turn.act(partial(choices.choose, [choices.options().index(str(day.year))]))
    elif year.role == "field" and "editable" in year.states and _YEAR.fullmatch(year.value or ""):
        _click(turn, year)
        turn.act(partial(turn.desktop.press, Chord("a", ("ctrl",))), reaction=0.05)
        turn.act(partial(turn.desktop.type_text, str(day.year)))
    else:
        return sheet
    return wait_for(turn, unlike=sheet.month)


def _best_arrow(sheet: Sheet, way: int, learned: dict[int, int]) -> int | None:
    def expected(index: int) -> int:
        words = _words(sheet.arrows[index])
        said = re.search(r"(next|right|forward|[›»>▶→])|prev|left|back|[‹«<◀←]", words, re.IGNORECASE)
        forward = bool(said[1]) if said else index == len(sheet.arrows) - 1 or index >= len(sheet.arrows) / 2
        is_outer = len(sheet.arrows) == 4 and index in (0, 3)
        return learned.get(index, (12 if is_outer or "year" in words.lower() else 1) * (1 if forward else -1))

    count = len(sheet.arrows)
    # Of two that promise the same, the one at the end of the row is the likelier arrow.
    order = sorted(
        range(count),
        key=lambda index: (not _TURNS.search(_words(sheet.arrows[index])), -index if way > 0 or count % 2 else index),
    )
    best = min(order, key=lambda index: abs(way - expected(index)), default=None)
    return best if best is not None and abs(way - expected(best)) < abs(way) else None


def _click(turn: StepContext, element: Element) -> None:
    page = turn.run.screen.page
    if page and not turn.run.screen.latest.frame.box.encloses(element.box):
        turn.act(partial(page.reveal, element), reaction=0.1)
        element = (element.live and element.live.refresh()) or element
    # On pixels, a page in mid-turn could be read as either month.
    turn.act(partial(turn.desktop.click, element.box.center), **({} if element.live else {"quiet": 0.1}))
