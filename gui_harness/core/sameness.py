"""Whether a control holds what was typed, as a person would judge it."""

from __future__ import annotations

import re
import unicodedata

from gui_harness.core.dates import date_readings
from gui_harness.core.numbers import Numeral, readings

_TYPOGRAPHY = str.maketrans("’‘“”„–—−\u00a0\u202f", '\'\'"""---  ', "\u200b\u200e\u200f\ufeff")
_SEPARATORS = re.compile(r"[\s\-()/.:,_]")
_LONGEST_UNIT = 4


def tidy(text: str) -> str:
    """Without what no one would call a difference: case, the shape of quotes, and blanks at the ends of lines."""
    lines = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).replace("…", "...").casefold().splitlines()
    return "\n".join(filter(None, map(str.rstrip, lines)))


def same_value(typed: str, held: str, before: str = "") -> bool:
    """Grouping, a unit or a mask's separators may differ. A sign, a decimal place, a character or indentation may not.

    `before` is what the control held earlier, which shows the words that it keeps around any number.
    """
    if tidy(typed) == tidy(held):
        return True
    typed, held = typed.strip(), held.strip()
    if "\n" in typed or "\n" in held:
        return False
    if set(date_readings(typed)) & set(date_readings(held)):
        return True
    if around := re.fullmatch(r"([^\d-]*)-?\d[\d.,]*(\D*)", before.strip()):
        held = held.removeprefix(around[1]).removesuffix(around[2])
    # Zeros at the start belong to an identifier, but for a day's or a minute's one.
    if readings(typed) and not re.match(r"0\d\d|\+\d{7}", typed):
        if readings(held):
            return _same_number(typed, held)
        if not typed.replace(" ", "").isdecimal():
            return False
    return _same_under_a_mask(tidy(typed), tidy(held))


def _same_number(typed: str, held: str) -> bool:
    # With nothing to settle it, the point in 1.250 is a decimal point, and must not go missing.
    meant = readings(typed if re.search("[.,]", held) or len(readings(typed)) == 1 else Numeral.of(typed))
    return any(
        one.value == other.value
        and (one.unit.casefold() == other.unit.casefold() or not (one.unit and other.unit))
        and (one.unit or len(other.unit) <= _LONGEST_UNIT)
        for one in meant
        for other in readings(held)
    )


def _same_under_a_mask(typed: str, held: str) -> bool:
    bare, shown = _SEPARATORS.sub("", typed), _SEPARATORS.sub("", held)
    if not bare or typed.startswith("-") != held.startswith("-"):
        return False
    # In words, a space or a point is a character like any other.
    if bare != typed and 3 * sum(map(str.isdecimal, bare)) < 2 * len(bare):
        return False
    if len(bare) >= 7 and bare.lstrip("+").isdecimal() and re.fullmatch(rf"\+\d{{0,3}}{re.escape(bare)}", shown):
        return True
    groups, shown_groups = ([each.lstrip("0") for each in _SEPARATORS.split(text)] for text in (typed, held))
    # A mask sets separators between characters, and may pad the parts of a time.
    is_split = len(re.findall(r"\w+", f"{typed} {held}")) > 2
    return is_split and (bare == shown or groups == shown_groups)
