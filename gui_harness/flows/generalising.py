"""Makes a model's steps hold for other values of the variables."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

from gui_harness.core.quoting import QUOTED, Masked, escape, quote
from gui_harness.core.target import VARIABLE
from gui_harness.flows.writing import shares_a_word
from gui_harness.language.steps import Step, flatten
from gui_harness.verbs import Expect

# A shorter value is too likely to be part of a text by chance.
_SHORTEST_PART = 3
# The labels of these belong to the program, whatever a variable happens to hold.
_FIXED_LABEL = re.compile(r" (?:button|menu|field|text area|tab|dropdown)\b")
_IN_A_PLACE = re.compile(r"(?:click|\b(?:of|below|above|in|containing)) $")
_CLOCK = re.compile(r"\d[:/-]\d\d|\d\.\d\d?\.\d")


def with_variables(text: str, values: Mapping[str, str], fixed: Collection[str] = ()) -> str:
    """A step's text, with `${name}` where the model wrote a variable's value out, except within `fixed` names."""
    masked = Masked(text)

    def rewritten(found: re.Match[str]) -> str:
        content = masked.literal(found[0])
        stays = _FIXED_LABEL.match(masked.text, found.end()) or any(content in name for name in fixed)
        named = content if stays else _named(content, values)
        # A label matches in any case, so the row of "Pen" is the row of the value "pen". Typed text must stay as it is.
        same = [name for name, value in values.items() if escape(value).casefold() == content.casefold()]
        if named == content and len(same) == 1 and not stays and _IN_A_PLACE.search(masked.text, 0, found.start()):
            named = f"${{{same[0]}}}"
        return masked.written(found[0]) if named == content else quote(named)

    pieces = re.compile(f"{QUOTED}|.", re.DOTALL)
    return pieces.sub(lambda at: rewritten(at) if masked.is_quoted(at[0]) else masked.written(at[0]), masked.text)


def _named(content: str, values: Mapping[str, str]) -> str:
    names: dict[str, list[str]] = {}
    for name, value in values.items():
        if value.strip() and (len(value) >= _SHORTEST_PART or escape(value) == content):
            names.setdefault(escape(value), []).append(name)
    # When two variables agree, nothing says which was meant.
    sure = {value: found[0] for value, found in names.items() if len(found) == 1}
    if not sure:
        return content
    spelled = "|".join(map(re.escape, sorted(sure, key=len, reverse=True)))
    pattern = rf"(?<![^\W_])(?<!\d[.,])(?<!\$)(?P<value>{spelled})(?![^\W_]|[.,]\d)|{VARIABLE.pattern}"
    return re.sub(pattern, lambda at: f"${{{sure[at['value']]}}}" if at["value"] else at[0], content)


def unused(texts: list[str], values: Mapping[str, str]) -> list[str]:
    """The variables that no step names."""
    return [name for name in values if all(f"${{{name}}}" not in text for text in texts)]


def spelled_out(steps: Iterable[Step], values: Mapping[str, str]) -> list[str]:
    """The variables whose present value is a part of a target's label, which another value would not change."""
    targets = (Masked(target) for step in flatten(steps) for target in step.action.targets)
    quoted = ((each, at) for each in targets for at in re.finditer(QUOTED, each.text))
    labels = " ".join(each.literal(at[0]) for each, at in quoted if not _FIXED_LABEL.match(each.text, at.end()))
    words = VARIABLE.sub(" ", labels).casefold()
    return [name for name, value in values.items() if len(value) >= _SHORTEST_PART and _is_in(value, words)]


def will_hold_again(check: Step, task: str, values: Mapping[str, str]) -> bool:
    """False for a model's check on a time, or on something that was worked out from a variable."""
    assert isinstance(check.action, Expect)
    fact = check.action.fact
    written = getattr(fact, "text", None) or getattr(fact, "title", "")
    fixed = VARIABLE.sub(" ", task).casefold()
    words = " ".join(word for word in VARIABLE.sub(" ", written).split() if not _is_in(word, fixed))
    if _CLOCK.search(words):
        return False
    return not values or not (re.search(r"\d", words) or shares_a_word(words, values.values()))


def _is_in(word: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word.casefold())}(?!\w)", text))
