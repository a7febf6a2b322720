"""A table of sentence patterns, each with the function that builds its meaning."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Generic, TypeVar

from gui_harness.core.quoting import QUOTED, VARIABLE, Masked
from gui_harness.core.verb import OPTIONAL, SLOT, Form, Parts

T = TypeVar("T")
# Text to type or look for is quoted, so that "type a letter to Ada" is left to a model.
TEXT = rf"(?:{QUOTED}|{VARIABLE}|-?\d+(?:[.,]\d+)*)"
THE = r"(?:(?:the|an?) )?"
SECONDS = r"(?P<seconds>\d{1,5}(?:\.\d+)?) ?(?:s|secs?|seconds?)"
_KINDS = {"text": TEXT, "number": rf"-?\d+(?:\.\d+)?|{VARIABLE}", "target": ".+?", "words": ".+?", "keys": ".+?"}


def pattern_of(form: Form) -> str:
    def piece(found: re.Match[str]) -> str:
        if name := found[1]:
            kind = form.arguments[name].kind
            return f"(?P<{name}>{_KINDS.get(kind, kind)})"
        return {"[": "(?:", "]": ")?"}.get(found[0]) or re.escape(found[0])

    return re.sub(f"{SLOT.pattern}|.", piece, form.template)


def first_words(form: Form) -> tuple[str, bool]:
    """A pattern for the word that a form starts with, and whether that may be all of it."""
    word, _, rest = OPTIONAL.sub("", form.template).partition(" ")
    return re.escape(word), not rest


class Patterns(Generic[T]):
    """The first pattern that matches the whole clause, and whose function gives a meaning, wins."""

    def __init__(self) -> None:
        self._rules: list[tuple[re.Pattern[str], Callable[[Parts], T | None]]] = []

    def rule(self, *patterns: str) -> Callable[[Callable[[Parts], T | None]], Callable[[Parts], T | None]]:
        def add(build: Callable[[Parts], T | None]) -> Callable[[Parts], T | None]:
            self._rules += [(re.compile(pattern, re.IGNORECASE), build) for pattern in patterns]
            return build

        return add

    def read(self, clause: str, masked: Masked) -> T | None:
        for pattern, build in self._rules:
            found = pattern.fullmatch(clause)
            if found and (meaning := build(Parts(found.groupdict(), masked))) is not None:
                return meaning
        return None
