"""How well a label fits a name."""

from __future__ import annotations

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache


class Likeness(IntEnum):
    EXACT = 0
    # The same but for an ellipsis, a colon, a shortcut or an article.
    TRIMMED = 1
    CASE = 2
    # The same but for what OCR confuses.
    MISREAD = 3
    # A word for the picture that it shows.
    PICTURED = 4
    PARTIAL = 5


_LEVELS = Likeness.EXACT, Likeness.TRIMMED, Likeness.CASE, Likeness.MISREAD, Likeness.MISREAD
_SAME_MARKS = str.maketrans("’‘“”–—−\u00a0", "''\"\"--- ")
# Cyrillic and Greek letters that are drawn as Latin ones are, as in "ОК".
_AS_LATIN = str.maketrans("АВЕКМНОРСТХаеорсухіΑΒΕΖΗΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXaeopcyxiABEZHKMNOPTYXo")
_KEY_FACES = {"×": "*", "÷": "/"}
# A shortcut, an access key such as "[e]" or "[alt-shift-e]", or the mnemonic of a script that has no Latin letters.
_KEYS = r"[(\[](?i:Ctrl|Alt|Shift|F\d)[^)\]]*[)\]]|\[[a-z]\]|(?<=[^\x00-\u2e7f])\([A-Z]\)"
_DECORATION = re.compile(
    rf"^[^\w\s]\s+(?=\w\w)|^[_&](?=[A-Z][a-z])|(?<=\w\w)(?:\s?(?:[.!:*▾▼▴▲↑↓˅⌄›»]|{_KEYS}))+$|(?<=\S):$"
)
# Words that turn a label into another command, so that "Save" is no part of "Don't Save".
_TURNING = frozenset(
    "not don't dont no never without all cancel undo stop discard delete remove permanently forever and".split()
)


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_SAME_MARKS).replace("…", "...").split())
    return _KEY_FACES.get(text, text)


@lru_cache(maxsize=8192)
def _forms(text: str) -> tuple[str, str, str, str, str]:
    exact = plain(text)
    trimmed = _DECORATION.sub("", exact).removeprefix("the ")
    latin = trimmed.translate(_AS_LATIN)
    # Digits stay apart from letters and from each other: a different number is never a match.
    # Many fonts draw "I" and "l" alike. They only draw "i" and "l", or "rn" and "m", nearly so.
    drawn = re.sub(r"(?<!\d) | (?!\d)", "", latin.replace("I", "l").casefold())
    drawn = drawn if len(drawn) > 2 else latin.casefold()
    blurred = drawn.replace("i", "l").replace("rn", "m") if len(drawn) > 2 else drawn
    return exact, trimmed, trimmed.casefold(), drawn, blurred


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:['.,:/@-]\w+)*|[^\w\s]", plain(text).casefold())


def likeness(label: str, name: str, *, read_from_pixels: bool, exact: bool = False) -> Likeness | None:
    """How the whole of a name fits a label. An `exact` label is data, and a name that only resembles it is another."""
    levels = _LEVELS[: 3 if not read_from_pixels else 4 if exact else 5]
    for level, wanted, seen in zip(levels, _forms(label), _forms(name), strict=False):
        if wanted == seen and wanted:
            return level
    return None


def is_part(label: str, name: str) -> bool:
    """Whether the label is a run of whole words in a name that means no other thing."""
    wanted, seen = words_of(_forms(label)[1]), words_of(_forms(name)[1])
    if sum(map(len, wanted)) < 3:
        return False
    for start in range(len(seen) - len(wanted) + 1):
        if seen[start : start + len(wanted)] == wanted:
            return _TURNING.isdisjoint(seen[:start] + seen[start + len(wanted) :])
    return False
