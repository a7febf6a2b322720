"""Words that the rules understand, for a place whose description only a model could read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gui_harness.core.errors import TargetNotFound
from gui_harness.core.quoting import escape, quote
from gui_harness.grounding.caret.language import parse
from gui_harness.grounding.caret.page import Page
from gui_harness.grounding.caret.query import Unsure
from gui_harness.grounding.caret.resolve import Place, Position, resolve

_CONTEXT_WORDS = 4


def plain_words(place: Place, pages: Sequence[Page]) -> str:
    """The first that means this place and no other, or nothing. Text outlasts an edit better than numbers do."""
    for words in _wordings(place):
        with suppress(Unsure):
            if [_ends(each) for each in _places(words, pages)] == [_ends(place)]:
                return words
    return ""


def _wordings(place: Place) -> Iterator[str]:
    start, end = place.start, place.end
    text = start.line.text
    in_its_line = f" in the line that starts with {_quoted(text.split()[:_CONTEXT_WORDS])}"
    if end is None:
        sides = ("before", text[start.offset :].split()[:_CONTEXT_WORDS]), ("after", text[: start.offset].split())
        own = [f"{side} {_quoted(words[-_CONTEXT_WORDS:])}" for side, words in sides if words]
    else:
        own = [f"the phrase {_quoted([text[start.offset : end.offset]])}"] * (end.line is start.line)
    yield from own
    yield from (words + in_its_line for words in own)
    yield _numbered(start) if end is None else f"from {_numbered(start)} to {_numbered(end)}"


def _quoted(words: Sequence[str]) -> str:
    return quote(escape(" ".join(words)))


def _numbered(position: Position) -> str:
    return f"line {position.line.number} column {position.offset + 1}"


def _places(words: str, pages: Sequence[Page]) -> Iterator[Place]:
    query = parse(words, lambda text: text.replace("$${", "${"))
    for page in pages:
        with suppress(TargetNotFound):
            yield from resolve(query, page)


def _ends(place: Place) -> tuple[object, ...]:
    return place.page, *((each.line.number, each.line.text, each.offset) for each in (place.start, place.end) if each)
