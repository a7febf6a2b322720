"""Rewords the condition of an `if` or a `repeat until` as a check: `X is checked` becomes `X to be checked`."""

from __future__ import annotations

import re

from gui_harness.core.dates import date_readings
from gui_harness.core.numbers import readings
from gui_harness.core.quoting import QUOTED, Masked
from gui_harness.language.expressions import read_comparison
from gui_harness.language.patterns import SECONDS, TEXT
from gui_harness.language.steps import NotSteps

_STATE = (
    "shown|visible|present|there|open|on (?:the )?screen|gone|absent|closed|hidden|missing"
    "|(?:un)?checked|(?:un)?ticked|enabled|disabled|selected|focused"
)
_IS, _DOES_NOT = r"(?:is|are)(?P<not> not|n['’]t)?", r"(?P<not>does not |doesn['’]t )?"
_OF_PRESENCE = (
    rf"(?P<subject>.+?) {_IS} (?P<rest>{_STATE})",
    rf"(?P<subject>.+?) {_DOES_NOT}(?P<verb>exist|appear|disappear|show|open|close)s?(?P<rest>)(?<=s)",
    r"(?P<subject>.+?) (?P<not>does not|doesn['’]t) (?P<verb>exist|appear|show|open)(?P<rest>)",
)
_OF_CONTENT = (
    rf"(?P<subject>.+?) {_IS} (?P<rest>{TEXT}|empty)",
    rf"(?P<subject>.+?)(?<! to) {_DOES_NOT}(?P<verb>contain|show|include|equal)s? (?P<rest>{TEXT})",
)
# Left in a target, these would make a label that is never there, and a condition that is always false.
_STRAY = re.compile(r"(?<!\S)(?:is|are|was|has|contains|equals|and|or|[<>=!]=?)(?!\S)", re.IGNORECASE)


def as_check(condition: str, masked: Masked) -> str:
    """What follows `expect` to say the same. Both are parts of `masked.text`."""
    timed = re.fullmatch(rf"(?:there (?:is|are) )?(.+?)( within {SECONDS})?", condition, re.IGNORECASE)
    assert timed is not None
    words, check = timed[1], _reworded(timed[1], _OF_PRESENCE)
    if check is None and not _asks_of_a_label(words, masked) and read_comparison(condition, masked):
        return condition
    check = check or _reworded(words, _OF_CONTENT) or words
    if stray := _STRAY.search(check):
        raise NotSteps(f"`{masked.written(condition)[:100]}` is not a condition. {_fix(stray[0].lower(), check)}")
    return check + (timed[2] or "")


def _reworded(words: str, patterns: tuple[str, ...]) -> str | None:
    for pattern in patterns:
        if found := re.fullmatch(pattern, words, re.IGNORECASE):
            verb = found.groupdict().get("verb") or "be"
            return f"{found['subject']} {'not ' if found['not'] else ''}to {verb} {found['rest']}".rstrip()
    return None


def _asks_of_a_label(words: str, masked: Masked) -> bool:
    """Nobody compares fixed words with something: in `"Status" is "Paid"`, the first is a field's label."""
    if not re.match(f"{QUOTED} ", words) or not _reworded(words, _OF_CONTENT):
        return False
    text = masked.literal(words[0])
    return not ("${" in text or readings(text) or date_readings(text))


def _fix(stray: str, check: str) -> str:
    if stray in ("and", "or"):
        return "Give each condition an `if` of its own, and put a label with that word in quotes."
    if not stray.isalpha():
        return "Compare in words: is, is not, contains, is greater than, is less than."
    if re.search(r" (?:than|at least|at most) ", check, re.IGNORECASE):
        return "Read the value first, and compare the variable: if ${total} is greater than 100:"
    return 'Put text in quotes, as in: if "Saved" is shown:, or: if the Status field is "Paid":'
