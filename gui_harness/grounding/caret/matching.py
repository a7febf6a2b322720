"""Finds where a `Piece` stands in a text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gui_harness.grounding.caret.query import Link, Piece, Role

Span = tuple[int, int]

_UNITS = {
    "character": r"[^\n]",
    "nonblank": r"\S",
    "letter": r"[^\W\d_]",
    "digit": r"\d",
    "word": r"\w+(?:['’]\w+)*",
    "sentence": r"\S.*?(?:[.!?]+[\"”’)]*(?=\s|$)|$)",
    "indent": r"^[ \t]+",
    "content": r"\S(?:.*\S)?",
    "line": r"^.*$",
    "text": r"(?s)\A.*\Z",
}
_STAND_INS = {"'": "['‘’]", '"': '["“”]', "’": "['’]", "...": ".*?", "…": ".*?"}


class Found(NamedTuple):
    """Where a piece could be on some reading of the words, and which of those places the plain reading gives."""

    possible: list[Span]
    likely: list[Span]


def narrow(spans: list[Span], keep: Callable[[Span], bool]) -> list[Span]:
    """Apply a preference, which never rules out everything."""
    return [span for span in spans if keep(span)] or spans


def within(spans: Sequence[Span]) -> Callable[[Span], bool]:
    """A test for lying in one of some spans, which are in order and do not nest."""
    ends = [end for _, end in spans]
    return lambda span: (at := bisect_left(ends, span[1])) < len(spans) and spans[at][0] <= span[0]


class Matcher:
    def __init__(self, text: str, mentioned: Iterable[Piece] = ()) -> None:
        self.text = text
        self._mentioned = [piece.texts[0] for piece in mentioned if piece.texts and len(piece.texts[0]) > 1]

    def find(self, piece: Piece) -> Found:
        possible = self._occurrences(piece)
        likely = possible
        if piece.texts and (piece.whole or len(piece.texts[0]) > 1):
            likely = narrow(possible, self._is_whole)
        frames: list[Span] = []
        for link in piece.links:
            if link.other.definite:
                other = self.find(link.other)
                # A quoted name can do without a guess at its surroundings. A letter or a count cannot.
                if link.other.guessed and not other.possible and piece.texts and len(piece.texts[0]) > 1:
                    continue
                if link.relation == "inside" and not any(map(within(other.possible), possible)):
                    other = Found(*map(self.with_arguments, other))
                possible, likely = self._follow(piece, link, other, Found(possible, likely))
                frames = other.possible if link.relation == "inside" else frames
        if piece.nth is not None:
            counted = self._count(piece, Found(possible, likely), frames)
            return counted if counted.likely else self._recount(piece, counted, possible)
        return Found(possible, likely)

    def _recount(self, piece: Piece, counted: Found, allowed: list[Span]) -> Found:
        """Other ways to count: "the third letter, 'm'", and "the second 'x', in 'f(x)'"."""
        if not piece.texts or not (piece.unit or (piece.whole and piece.scoped)):
            return counted
        other = replace(piece, texts=()) if piece.unit else replace(piece, links=())
        spans = sorted(set(self.find(other).likely).intersection(allowed))
        return Found(sorted({*spans, *counted.possible}), spans)

    def with_arguments(self, spans: list[Span]) -> list[Span]:
        """Each span that is the name of a call, extended to the end of its brackets."""
        extended = []
        for start, end in spans:
            depth = 0
            for at in range(end, len(self.text) if self.text[end : end + 1] in ("(", "[") else end):
                depth += (self.text[at] in "([") - (self.text[at] in ")]")
                if not depth or self.text[at] == "\n":
                    extended.append((start, at + 1))
                    break
        return extended

    def _occurrences(self, piece: Piece) -> list[Span]:
        if piece.unit and not piece.texts:
            return [found.span() for found in re.finditer(_UNITS[piece.unit], self.text, re.MULTILINE)]
        exact = "|".join(re.escape(text) for text in piece.texts if text)
        # A description may differ from the text in its spacing and its kind of quotes, and after that in case.
        loose = "|".join(_loosely(text) for text in piece.texts if text.strip(" \t.…"))
        for pattern, flags in ((exact, 0), (loose, 0), (loose, re.IGNORECASE)):
            if pattern and (spans := [found.span() for found in re.finditer(pattern, self.text, flags)]):
                return spans
        return []

    def _is_whole(self, span: Span) -> bool:
        return not any(at > 0 and re.fullmatch(r"\w\w", self.text[at - 1 : at + 1]) for at in span)

    def _follow(self, piece: Piece, link: Link, other: Found, found: Found) -> Found:
        if link.relation in ("starts", "ends"):
            return self._at_edge(link, other, found)
        if link.relation in ("opens", "closes"):
            edge = link._replace(relation="starts" if link.relation == "opens" else "ends")
            held = ((line, span) for line in found.possible for span in filter(within([line]), other.possible))
            lines = sorted({line for line, span in held if self._touches(edge, span, [line])})
            return Found(lines, lines)
        if link.relation == "holds":
            holding = [span for span in found.possible if any(map(within([span]), other.possible))]
            return Found(holding, narrow(holding, lambda span: any(map(within([span]), other.likely))))
        if link.relation == "inside":
            possible = list(filter(within(other.possible), found.possible))
            return Found(possible, narrow(narrow(possible, within(other.likely)), set(found.likely).__contains__))
        return self._beside(link.relation, other, found, counted=piece.nth is not None)

    def _beside(self, side: str, other: Found, found: Found, *, counted: bool) -> Found:
        if not other.possible:
            return Found([], [])
        if side == "after":
            possible = [span for span in found.possible if span[0] >= other.possible[0][1]]
        else:
            possible = [span for span in found.possible if span[1] <= other.possible[-1][0]]
        likely = narrow(possible, set(found.likely).__contains__)
        if counted:
            return Found(possible, likely)
        nearest: dict[Span, bool] = {}
        for start, end in other.likely:
            at = bisect_left(likely, (end, end)) if side == "after" else bisect_left(likely, (start, start)) - 1
            if 0 <= at < len(likely):
                span = likely[at]
                gap = self.text[end : span[0]] if side == "after" else self.text[span[1] : start]
                nearest[span] = nearest.get(span, False) or not gap.strip()
        likely = narrow(narrow(likely, nearest.__contains__), lambda span: nearest.get(span, False))
        return Found(possible, likely)

    def _at_edge(self, link: Link, other: Found, found: Found) -> Found:
        """People say "at the end of" loosely, so it prefers a place and does not demand one."""
        chosen = set()
        for frame in other.likely:
            inside = list(filter(within([frame]), found.likely))
            chosen.update(inside[:1] if link.relation == "starts" else inside[-1:])
        touching = {span for span in chosen if self._touches(link, span, other.likely)}
        return Found(found.possible, sorted(touching or chosen) or found.likely)

    def _touches(self, link: Link, span: Span, frames: list[Span]) -> bool:
        start, end = next(frame for frame in frames if within([frame])(span))
        return not re.search(
            r"\w", self.text[start : span[0]] if link.relation == "starts" else self.text[span[1] : end]
        )

    def _count(self, piece: Piece, found: Found, frames: list[Span]) -> Found:
        if frames:
            possible = _nth_of_each(piece, found.possible, frames) + _nth_of_each(piece, found.likely, frames)
            likely = _nth_of_each(piece, found.likely, frames)
        else:
            likely = _nth(piece, found.likely)
            possible = likely + _nth(piece, found.possible)
            if piece.texts and len(piece.texts[0]) == 1:
                # "The final 's'" may count within a word that another clause names.
                frames = [span for text in self._mentioned for span in self._occurrences(Piece((text,)))]
                frames += self._occurrences(Piece(unit="word"))
                possible += _nth_of_each(piece, found.possible, frames)
        return Found(sorted(set(possible)), sorted(likely))

    def plays(self, role: Role, span: Span) -> bool:
        """Whether the name around a span has a role in its line of code."""
        before = self.text[self.text.rfind("\n", 0, span[0]) + 1 : span[0]]
        after = self.text[span[1] :].partition("\n")[0]
        assignment = r"(?<![=!<>])=(?!=)"
        return bool(
            {
                "called": re.match(r"\w*\(", after),
                "attribute": re.search(r"\.\w*$", before),
                "argument": before.count("(") > before.count(")"),
                "assigned": re.search(assignment, after) and not re.search(assignment, before),
                "value": re.search(assignment, before),
                "alias": re.search(r"\bas\s+\w*$", before),
            }[role]
        )


def _loosely(text: str) -> str:
    parts = re.findall(r"\w+|\.\.\.|\S", text)
    pattern = ""
    for before, part in zip(["", *parts], parts, strict=False):
        if before:
            pattern += r"\s+" if re.fullmatch(r"\w\w", before[-1] + part[0]) else r"[ \t]*"
        pattern += _STAND_INS.get(part, re.escape(part))
    return pattern


def _nth(piece: Piece, spans: list[Span]) -> list[Span]:
    nth = piece.nth or 0
    first = nth - 1 if nth > 0 else len(spans) + nth - piece.count + 1
    if not nth or first < 0 or first + piece.count > len(spans):
        return []
    return [(spans[first][0], spans[first + piece.count - 1][1])]


def _nth_of_each(piece: Piece, spans: list[Span], frames: list[Span]) -> list[Span]:
    chosen = []
    for start, end in frames:
        inside = spans[bisect_left(spans, (start, start)) : bisect_left(spans, (end, end))]
        chosen += _nth(piece, [span for span in inside if span[1] <= end])
    return chosen
