"""The ways in which a description can be read. The screen decides between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gui_harness.core.geometry import Box, Point
from gui_harness.core.quoting import Masked
from gui_harness.core.target import Target
from gui_harness.grounding.element.roles import COLUMN, KINDS, ROW, Kind

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_ORDINAL = re.compile(rf"({'|'.join(ORDINALS)}|last|[1-9]\d{{0,2}}(?=st|nd|rd|th))(?:st|nd|rd|th)? (.+)", re.I)
_KIND = "|".join(sorted(map(re.escape, KINDS), key=len, reverse=True))
_KIND_FIRST = re.compile(rf"({_KIND}) (?:(?:named|called|labell?ed|titled|that says|with the text) )?(.+)", re.I)
_ROW_HAS = "of|with|for|as|where|whose|containing|showing|(?:that|which) (?:contains|has|says|shows)"
_RELATIONS = {
    "right": "(?:(?:to|on) the )?right of|after",
    "left": "(?:(?:to|on) the )?left of|before",
    "above": "above|over",
    "below": "below|under|beneath|underneath",
    "row": f"(?:in|on) the (?:same )?row (?:{_ROW_HAS})|(?:in|on) (?:the )?row",
    "near": "next to|beside|near|for",
    "in": "in|inside|within|on|of",
}
_RELATION = re.compile(" (?:" + "|".join(f"(?P<{name}>{words})" for name, words in _RELATIONS.items()) + ") ", re.I)
_COLUMN_IS = re.compile(r"(?:the )?(.+?)(?: column)? (?:is|=|equals) (.+)", re.I)
_POSSESSIVE = re.compile(r"(.+?)['’]s (.+)")
_MOST_RELATIONS = 4
_NUMBER = r"(\d{1,5}(?:\.\d+)?)"
_SHARE = re.compile(rf"(?:at )?{_NUMBER} ?%, ?{_NUMBER} ?% of (.+)", re.I)
_AWAY = re.compile(rf"(?:at )?{_NUMBER} ?(?:px|pixels?) (?:to the )?(right of|left of|above|below) (.+)", re.I)
_WAYS = {"right of": (1, 0), "left of": (-1, 0), "above": (0, -1), "below": (0, 1)}
_POINT = re.compile(r"(?:at )?(\d{1,5}), (\d{1,5})|at (\d{1,5}),(\d{1,5})", re.I)


class Relation(NamedTuple):
    way: str
    # The readings of the other target.
    anchor: tuple[Query, ...]


class Offset(NamedTuple):
    """A point of a box, as shares of its width and height, and then so many pixels on."""

    across: float = 0.0
    down: float = 0.0
    dx: int = 0
    dy: int = 0

    def point(self, box: Box) -> Point:
        x, y = min(int(box.width * self.across), box.width - 1), min(int(box.height * self.down), box.height - 1)
        return Point(box.x0 + x + self.dx, box.y0 + y + self.dy)


@dataclass(frozen=True)
class Query:
    """One reading of a target. All of its relations must hold."""

    label: str = ""
    # A quoted label is the whole name.
    quoted: bool = False
    kind: Kind | None = None
    # From 1, or -1 for the last.
    ordinal: int | None = None
    relations: tuple[Relation, ...] = ()
    offset: Offset | None = None

    @property
    def plain(self) -> bool:
        return self.kind is None and self.ordinal is None and not self.relations

    @property
    def counts_rows(self) -> bool:
        return self.kind is ROW and self.ordinal is not None and not self.label

    def family(self) -> Iterator[Query]:
        """Itself, and every reading of the targets that it is related to."""
        yield self
        for relation in self.relations:
            for anchor in relation.anchor:
                yield from anchor.family()


def readings(target: Target) -> tuple[Query, ...]:
    """The most literal comes first, since "First name" and "Sign in with Google" are labels."""
    masked = Masked(target.text)
    reader, text = _Reader(masked, target), " ".join(masked.text.split())
    return (*reader.related(text, depth=3), *reader.placed(text))


def written_point(target: Target) -> Point | None:
    """The pixel of the frame that `at 300, 200` names."""
    found = _POINT.fullmatch(target.text.strip())
    return Point(*map(int, filter(None, found.groups()))) if found else None


@dataclass(frozen=True)
class _Reader:
    masked: Masked
    target: Target

    def related(self, text: str, depth: int, specific: bool = False) -> tuple[Query, ...]:
        found = list(self._counted(text, specific))
        for joint in list(_RELATION.finditer(text))[: _MOST_RELATIONS if depth else 0]:
            anchor = self.related(text[joint.end() :], depth - 1)
            anchor += self._row_told(joint[0], text[joint.end() :]) if joint.lastgroup == "row" else ()
            # In "A below B in C", C may hold B, or it may hold A.
            for head in self.related(text[: joint.start()], depth - 1, specific=True):
                found.append(replace(head, relations=(*head.relations, Relation(joint.lastgroup or "", anchor))))
        if depth and (owned := _POSSESSIVE.fullmatch(text)):
            owner = Relation("in", self.related(owned[1], 0))
            found += [replace(head, relations=(owner,)) for head in self._counted(owned[2], True)]
        return tuple(dict.fromkeys(found))

    def _row_told(self, joint: str, text: str) -> tuple[Query, ...]:
        """By its number, or by one of its cells: "row 2", "the row where Limit is 500"."""
        if joint.lower().endswith(" row ") and re.fullmatch(r"[1-9]\d{0,4}", text):
            return (Query(kind=ROW, ordinal=int(text)),)
        if not (found := _COLUMN_IS.fullmatch(text)):
            return ()
        column = Relation("in", (replace(self._label(found[1]), kind=COLUMN),))
        return (replace(self._label(found[2]), quoted=True, relations=(column,)),)

    def placed(self, text: str) -> Iterator[Query]:
        if (found := _SHARE.fullmatch(text)) and max(float(found[1]), float(found[2])) <= 100:
            offset = Offset(float(found[1]) / 100, float(found[2]) / 100)
        elif found := _AWAY.fullmatch(text):
            (x, y), far = _WAYS[found[2].lower()], round(float(found[1]))
            offset = Offset((1 + x) / 2, (1 + y) / 2, x * far, y * far)
        else:
            return
        yield from (replace(query, offset=offset) for query in self.related(found[3], depth=3))

    def _counted(self, text: str, specific: bool) -> Iterator[Query]:
        bare = re.sub(r"^(?:the|an?) ", "", text, flags=re.IGNORECASE)
        yield self._label(text)
        yield from self._kinds(bare, specific or bare != text)
        if counted := _ORDINAL.fullmatch(bare):
            word = counted[1].lower()
            ordinal = -1 if word == "last" else int(word) if word.isdigit() else ORDINALS.index(word) + 1
            yield from (replace(query, ordinal=ordinal) for query in self._kinds(counted[2], True))

    def _kinds(self, text: str, specific: bool) -> Iterator[Query]:
        yield self._label(text)
        # `click Tab` names a label, where `click the tab` names a kind.
        if text.lower() in KINDS and (specific or text.islower()):
            yield Query(kind=KINDS[text.lower()])
            return
        words = text.split(" ")
        for count in (2, 1):
            if len(words) > count and (kind := KINDS.get(" ".join(words[-count:]).lower())):
                label = self._label(" ".join(words[:-count]))
                if _is_kind_word(words[-1], label):
                    yield replace(label, kind=kind)
        if (found := _KIND_FIRST.fullmatch(text)) and _is_kind_word(found[1], label := self._label(found[2])):
            yield replace(label, kind=KINDS[found[1].lower()])

    def _label(self, piece: str) -> Query:
        # A variable's value is data, and as exact as a quotation.
        exact = self.masked.is_quoted(piece) or "${" in self.masked.written(piece)
        return Query(self.target.fill(self.masked.literal(piece)), exact)


def _is_kind_word(word: str, label: Query) -> bool:
    """A capital makes it part of the label: a missing "Delete Row" is not the row "Delete"."""
    return word.islower() or label.quoted or word.lower() in ("button", "field", "checkbox", "cell", "menu")
