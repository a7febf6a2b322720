"""Dates as screens show them, and as a pattern such as DD/MM/YYYY writes them."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date
from typing import Self

from gui_harness.core.errors import HarnessError, UsageError

# Not the locale's names: a flow must mean the same on every machine.
MONTHS = "January February March April May June July August September October November December".split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DAY, _MONTH, _NAME, _YEAR = r"(?P<d>\d\d?)", r"(?P<m>\d\d?)", r"(?P<m>[a-z]{3,9})\.?", r"(?P<y>\d{4})"
_LEAD, _TH = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?", "(?:st|nd|rd|th)?"
_FORMS = (
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}(?:[-/]|\. ?){_MONTH}(?:[-/]|\. ?){_YEAR}",
    rf"{_MONTH}[-/]{_DAY}[-/]{_YEAR}",
    rf"{_DAY}{_TH}\.?[- ]{_NAME},?[- ]{_YEAR}",
    rf"{_NAME} {_DAY}{_TH},? {_YEAR}",
)
_FIELDS = {
    "YYYY": _YEAR, "YY": r"(?P<y>\d\d)", "MMMM": _NAME, "MMM": _NAME, "MM": r"(?P<m>\d\d)", "M": _MONTH,
    "DDDD": "[a-z]+", "DDD": "[a-z]+", "DD": r"(?P<d>\d\d)", "D": _DAY,
}  # fmt: skip
_FIELD = re.compile(f"({'|'.join(_FIELDS)})", re.IGNORECASE)


class Dated(str):
    """Text whose date is known, so that 03/04/2031 is not in doubt."""

    day: date

    @classmethod
    def of(cls, day: date, pattern: str = "YYYY-MM-DD") -> Self:
        month, weekday = MONTHS[day.month - 1], _WEEKDAYS[day.weekday()]
        fields = {
            "YYYY": f"{day.year:04}", "YY": f"{day.year % 100:02}", "MMMM": month, "MMM": month[:3],
            "MM": f"{day.month:02}", "M": str(day.month), "DDDD": weekday, "DDD": weekday[:3],
            "DD": f"{day.day:02}", "D": str(day.day),
        }  # fmt: skip
        dated = cls(_FIELD.sub(lambda field: fields[field[0].upper()], pattern))
        dated.day = day
        return dated


def is_date_pattern(text: str) -> bool:
    return bool(_FIELD.search(text) and re.fullmatch(r"[ ,./_年月日-]*", _FIELD.sub("", text)))


def date_readings(text: str) -> list[date]:
    """Every date that the text may mean: none when it is no date, and two when it is like 03/04/2031."""
    if isinstance(text, Dated):
        return [text.day]
    return list(dict.fromkeys(day for form in _FORMS if (day := _match(_LEAD + form, text))))


def read_date(text: str, pattern: str = "") -> date:
    days = list(filter(None, [_match(_form_of(pattern), text)])) if pattern else date_readings(text)
    if not days:
        raise HarnessError(f'"{text[:80]}" is not a date{f" like {pattern}" if pattern else ""}.', reason="value")
    if len(days) > 1:
        raise HarnessError(f'"{text}" is ambiguous: it may be {days[0]} or {days[1]}.', reason="ambiguous")
    return days[0]


def _form_of(pattern: str) -> str:
    form = "".join(_FIELDS.get(piece.upper()) or re.escape(piece) for piece in _FIELD.split(pattern))
    if any(form.count(f"<{group}>") != 1 for group in "ymd"):
        raise UsageError(f'The pattern "{pattern}" needs one day, one month and one year, as in "DD/MM/YYYY".')
    return form


def _match(form: str, text: str) -> date | None:
    if found := re.fullmatch(form, " ".join(text.split()), re.IGNORECASE):
        named = [number for number, name in enumerate(MONTHS, 1) if name.lower().startswith(found["m"].lower())]
        year = int(found["y"])
        # Two digits are read as C's strptime reads them.
        year += 0 if len(found["y"]) == 4 else 2000 if year < 69 else 1900
        with suppress(ValueError):
            return date(year, named[0] if named else int(found["m"]), int(found["d"]))
    return None
