"""What an expression can do with values. Every value is text, and is read as a number or a date only when needed."""

from __future__ import annotations

import calendar
import decimal
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal

from gui_harness.core import dates, numbers
from gui_harness.core.dates import Dated, date_readings, is_date_pattern
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.numbers import Number, Numeral, readings

MOST_DIGITS = 60
_EXACT = decimal.Context(MOST_DIGITS, Emax=MOST_DIGITS, Emin=-MOST_DIGITS, traps=[decimal.Inexact])
# A third has no end, so a quotient is the one result that may be cut.
_QUOTIENT = decimal.Context(28, Emax=MOST_DIGITS, Emin=-MOST_DIGITS)
_NUMBER_PATTERN = re.compile(r"1(?P<group>[ ,.']?)234(?:(?!(?P=group)\d)(?P<mark>[.,])(?P<places>\d+))?")


class BadValue(HarnessError):
    """A value does not fit what is done with it."""

    reason = "value"


def number(text: str) -> Number:
    with _saying_how("Say which: add `with a decimal point` or `with a decimal comma` after it."):
        return numbers.read_number(text)


def day(text: str) -> date:
    with _saying_how('Say which: add `read as "DD/MM/YYYY"` or `read as "MM/DD/YYYY"` after it.'):
        return dates.read_date(text)


@contextmanager
def _saying_how(fix: str) -> Iterator[None]:
    try:
        yield
    except HarnessError as error:
        raise BadValue(f"{error} {fix}" if error.reason == "ambiguous" else str(error)) from None


@contextmanager
def _in_range() -> Iterator[None]:
    try:
        yield
    except decimal.DecimalException:
        raise BadValue(f"The result has over {MOST_DIGITS} digits. Round the numbers first.") from None
    except (OverflowError, ValueError):
        raise BadValue("The date would be outside the years 1 to 9999.") from None


def numeral(value: Decimal) -> Numeral:
    return Numeral.of(f"{value if value else value.copy_abs():f}")


def _alike(left: str, right: str) -> tuple[Number, Number]:
    first, second = number(left), number(right)
    if first.unit and second.unit and first.unit != second.unit:
        raise BadValue(f'"{left}" and "{right}" have different units.')
    return first, second


def add(left: str, right: str, sign: int = 1) -> str:
    if date_readings(left) and date_readings(right) and sign < 0:
        return numeral(Decimal((day(left) - day(right)).days))
    if date_readings(left):
        raise BadValue(f'"{left}" is a date. Say what to add to it, as in: + 30 days.')
    first, second = _alike(left, right)
    if (first.unit == "%") != (second.unit == "%") and first.value and second.value:
        raise BadValue(f'Only one of "{left}" and "{right}" is a percentage. Multiply by it instead.')
    with _in_range():
        return numeral((_EXACT.add if sign > 0 else _EXACT.subtract)(first.value, second.value))


def multiply(left: str, right: str, divide: bool = False) -> str:
    with _in_range():
        first, second = (_EXACT.scaleb(n.value, -2) if n.unit == "%" else n.value for n in map(number, (left, right)))
        if divide and not second:
            raise BadValue(f'"{left}" cannot be divided by zero.')
        result = (_QUOTIENT.divide if divide else _EXACT.multiply)(first, second)
        # 75.00 * 0.02 is 1.50, as one would type it, and not 1.5000.
        places = max(map(_places, (first, second, _EXACT.normalize(result))))
        return numeral(Decimal(f"{result:.{places}f}"))


def _places(value: Decimal) -> int:
    return max(0, -int(value.as_tuple().exponent))


def rounded(text: str, places: int, way: str = "") -> str:
    """As a spreadsheet rounds: a half, and `up`, go away from zero."""
    mode = {"up": decimal.ROUND_UP, "down": decimal.ROUND_DOWN}.get(way, decimal.ROUND_HALF_UP)
    value = number(text).value
    with _in_range():
        return numeral(value.quantize(Decimal(1).scaleb(-places), mode, decimal.Context(MOST_DIGITS)))


def shifted(start: str, amount: str, unit: str, sign: int) -> str:
    first, count = day(start), number(amount).value
    if count != int(count):
        raise BadValue(f'"{amount}" is not a whole number of {unit}s.')
    with _in_range():
        if unit in ("day", "week"):
            return Dated.of(first + timedelta(sign * int(count) * (7 if unit == "week" else 1)))
        year, month = divmod(first.year * 12 + first.month - 1 + sign * int(count) * (12 if unit == "year" else 1), 12)
        return Dated.of(date(year, month + 1, min(first.day, calendar.monthrange(year, month + 1)[1])))


def require_format(pattern: str) -> None:
    if not (is_date_pattern(pattern) or _NUMBER_PATTERN.fullmatch(pattern)):
        raise UsageError(f'"{pattern}" is not a format. Write one like "DD/MM/YYYY", "D MMMM YYYY" or "1,234.50".')


def formatted(text: str, pattern: str) -> str:
    require_format(pattern)
    sample = _NUMBER_PATTERN.fullmatch(pattern)
    if sample is None:
        return Dated.of(day(text), pattern)
    mark = sample["mark"] or ("," if sample["group"] == "." else ".")
    plain = f"{Decimal(rounded(text, len(sample['places'] or ''))):,f}"
    return Numeral.of(plain.translate({ord(","): sample["group"], ord("."): mark}), mark)


def marked(text: str, mark: str) -> str:
    shown = Numeral.of(text, mark)
    number(shown)
    return shown


def piece(text: str, after: str | None, before: str | None) -> str:
    """The text after one marker and before the next. With no second marker, it ends with its line."""
    rest = text
    for marker, side in ((after, 2), (before, 0)):
        if marker is not None and (not marker or marker not in rest):
            raise BadValue(f'"{rest[:200]}" does not contain "{marker}".')
        rest = rest if marker is None else rest.partition(marker)[side]
    return rest.strip() if before is not None else rest.strip().partition("\n")[0].strip()


def _spaced(text: str) -> str:
    return " ".join(text.split())


def equal(left: str, right: str) -> bool:
    """Numbers and dates are equal by what they mean. Digits with a zero in front are a code, unless against a sum."""
    both_known = all(isinstance(side, Numeral | Dated) for side in (left, right))
    if _spaced(left) == _spaced(right) and not both_known:
        return True
    if set(date_readings(left)) & set(date_readings(right)):
        return day(left) == day(right)
    is_code = any(re.match(r"\s*0\d", side) for side in (left, right))
    if is_code and not any(isinstance(side, Numeral) for side in (left, right)):
        return False
    if {each.value for each in readings(left)} & {each.value for each in readings(right)}:
        first, second = number(left), number(right)
        return first.unit == second.unit or not (first.unit and second.unit)
    return False


def order(left: str, right: str) -> int:
    """Below zero when `left` is the smaller or the earlier."""
    if date_readings(left) or date_readings(right):
        return (day(left) - day(right)).days
    first, second = _alike(left, right)
    return int(first.value.compare(second.value))


COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "is": equal,
    "contains": lambda left, right: _spaced(right) in _spaced(left),
    "is greater than": lambda left, right: order(left, right) > 0,
    "is less than": lambda left, right: order(left, right) < 0,
    "is at least": lambda left, right: order(left, right) >= 0,
    "is at most": lambda left, right: order(left, right) <= 0,
}
