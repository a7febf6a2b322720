"""A table of sentence patterns, each with the function that builds its meaning."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from gui_harness.core.quoting import QUOTED, VARIABLE, Masked

T = TypeVar("T")
# Text to type or look for is quoted, so that "type a letter to Ada" is left to a model.
TEXT = rf"(?:{QUOTED}|{VARIABLE}|-?\d+(?:[.,]\d+)*)"
THE = r"(?:(?:the|an?) )?"
SECONDS = r"(?P<seconds>\d{1,5}(?:\.\d+)?) ?(?:s|secs?|seconds?)"


@dataclass(frozen=True)
class Parts:
    """The named groups of a pattern that matched. One that took no part is empty."""

    groups: dict[str, str | None]
    masked: Masked

    def raw(self, name: str) -> str:
        return self.groups.get(name) or ""

    def word(self, name: str) -> str:
        return self.raw(name).lower()

    def target(self, name: str = "target") -> str:
        return self.masked.written(self.raw(name))

    def text(self, name: str = "text") -> str:
        return self.masked.literal(self.raw(name))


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
