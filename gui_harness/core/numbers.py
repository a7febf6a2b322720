"""Numbers as screens show them: 1,234.50, 1.234,50, $75.00, (12), 12 kg."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, Self

from gui_harness.core.errors import HarnessError

_MOST_CHARACTERS = 200
_PLAIN = str.maketrans("−–‒－＋．，％’ʼ", "----+.,%''", "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_UNIT = r"[^\d\s()+\-.,'][^\d\s()+\-,']{0,11}"
_SHOWN = re.compile(
    rf"(?P<outer>[-+(]?) ?(?P<before>{_UNIT})? ?(?P<inner>[-+(]?) ?"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?P<power>[eE][-+]\d{1,3})?"
    rf" ?(?P<first>[-)]?) ?(?P<after>{_UNIT})? ?(?P<last>[-)]?)"
)
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
# Each of these changes the size or the sign, so the digits alone would mislead.
_SCALES = re.compile(r"[kK]|[MB]|(?i:bn|mn|mio|mrd|tsd|thousands?|[mb]illions?|lakhs?|crores?|cr|dr)\.?|[万億亿千]")
_CURRENCY_WORDS = re.compile(r"[A-Z]{3}|(?:kr|Kr|Rs|Rp|Fr|zł|R|RM)\.?")
# Where these signs come first, three digits after a comma are thousands.
_POINT_CURRENCIES = "$£¥₹₩"


class Number(NamedTuple):
    value: Decimal
    # A currency, a percent sign or a unit of measure, as it was shown.
    unit: str = ""


class Numeral(str):
    """Text whose decimal mark is known, so that 1.250 is not in doubt."""

    mark = "."

    @classmethod
    def of(cls, text: str, mark: str = ".") -> Self:
        numeral = cls(text)
        numeral.mark = mark
        return numeral


def readings(text: str) -> list[Number]:
    """Every number that the text may mean: none when it is no number, and two when it is like 1,234."""
    marks = text.mark if isinstance(text, Numeral) else ".,"
    return list(dict.fromkeys(number for mark in marks if (number := _reading(text, mark))))


def read_number(text: str) -> Number:
    found = readings(text)
    if not found:
        raise HarnessError(f'"{text[:80]}" is not a number.', reason="value")
    if len(found) > 1:
        raise HarnessError(
            f'"{text}" is ambiguous: it may be {found[0].value:f} or {found[1].value:f}.', reason="ambiguous"
        )
    return found[0]


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that a column of numbers uses, when some of them settle it and none says otherwise."""
    settled = {marks[0] for text in texts if len(marks := [mark for mark in ".," if _reading(text, mark)]) == 1}
    return settled.pop() if len(settled) == 1 else None


def _reading(text: str, mark: str) -> Number | None:
    shown = len(text) <= _MOST_CHARACTERS and _SHOWN.fullmatch(" ".join(text.translate(_PLAIN).split()))
    if not shown:
        return None
    before, after = shown["before"] or "", shown["after"] or ""
    sign = _SIGNS.get(shown["outer"] + shown["inner"] + shown["first"] + shown["last"])
    if sign is None or (before and (after or not _is_currency(before))) or (after and not _is_unit(after)):
        return None
    whole, _, fraction = shown["digits"].partition(mark)
    groups = "[ ',]" if mark == "." else "[ '.]"
    grouped = rf"\d*|(?!0)\d{{1,3}}({groups})\d{{3}}(?:\1\d{{3}})*|(?!0)\d{{1,2}}(?:,\d\d)+,\d{{3}}"
    if not re.fullmatch(grouped, whole) or not re.fullmatch(r"\d*", fraction):
        return None
    could_be_thousands = mark == "," and len(fraction) == 3 and re.fullmatch(r"[1-9]\d{0,2}", whole)
    if could_be_thousands and before and before in _POINT_CURRENCIES and not isinstance(text, Numeral):
        return None
    value = Decimal(f"{re.sub(groups, '', whole) or 0}.{fraction}{shown['power'] or ''}")
    return Number(value.copy_negate() if sign < 0 and value else value, before or after)


def _is_currency(word: str) -> bool:
    signed = len(word) <= 4 and any(unicodedata.category(character) == "Sc" for character in word)
    return signed or bool(_CURRENCY_WORDS.fullmatch(word))


def _is_unit(word: str) -> bool:
    return not _SCALES.fullmatch(word) and (_is_currency(word) or word[0].isalpha() or word[0] in "%°")
