"""Narrows the candidates for a description down to those that nothing tells apart."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gui_harness.core.element import CONTAINER_ROLES, Element
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.grounding.element.candidates import Candidate, Fit, candidates, from_pixels
from gui_harness.grounding.element.labels import Likeness, is_part, likeness
from gui_harness.grounding.element.layout import blocking_dialog, distance, same_program
from gui_harness.grounding.element.query import Query, Relation, readings
from gui_harness.grounding.element.roles import KIND_FOR_PURPOSE, Kind

_SAME_DISTANCE = 4
_KEY_REACH = 80


@dataclass(frozen=True)
class Match:
    """The reading that fits the screen best, and what it means there. More than one candidate is a tie."""

    query: Query
    candidates: tuple[Candidate, ...]

    @property
    def elements(self) -> list[Element]:
        return [candidate.element for candidate in self.candidates]


def best_match(target: Target, scene: Scene) -> Match | None:
    matcher, queries = _Matcher(scene, target.window), readings(target)
    match = matcher.best([each for each in queries if not each.offset], KIND_FOR_PURPOSE.get(target.purpose))
    # "20 px right of Size" may be a label beside another, and is then no offset.
    return match or matcher.best([each for each in queries if each.offset])


def _prefer(found: list[Candidate], test: Callable[[Element], object]) -> list[Candidate]:
    return [candidate for candidate in found if test(candidate.element)] or found


def _best_by(found: list[Candidate], key: Callable[[Candidate], tuple[int, ...]]) -> list[Candidate]:
    best = min(map(key, found), default=None)
    return [candidate for candidate in found if key(candidate) == best]


@dataclass(frozen=True)
class _Matcher:
    scene: Scene
    working_window: int | None

    def best(self, queries: Sequence[Query], implied: Kind | None = None, *, anchor: bool = False) -> Match | None:
        matches = [Match(query, tuple(found)) for query in queries if (found := self._resolve(query, implied, anchor))]
        if not all(query.plain for query in queries):
            # "the Save button" as words in a sentence only speaks of the target.
            matches = [match for match in matches if not (match.query.plain and _is_mention(match))]
        # Where it lies counts for more than how the words are read, as it does within one reading.
        reachable = self._in_reach(_best_by([match.candidates[0] for match in matches], lambda each: each.rank[:2]))
        near = (match for match in matches if match.candidates[0] in reachable)
        return min(near, key=lambda match: match.candidates[0].rank, default=None)

    def _resolve(self, query: Query, implied: Kind | None, anchor: bool) -> list[Candidate]:
        found = candidates(query, self.scene, implied)
        if anchor and query.kind is None:
            found = [replace(candidate, fit=Fit.GOOD) for candidate in found]
        found = _best_by(found, lambda candidate: candidate.rank[:1])
        # The nearest is chosen among those that are in the right place.
        for relation in sorted(query.relations, key=lambda relation: relation.way not in ("in", "row")):
            if found:
                way, anchor_of = relation
                found = self._inside(found, anchor_of) if way == "in" else self._lying(found, relation, query)
        found = self._in_reach(_best_by(found, lambda candidate: candidate.rank[:2]))
        if not query.label:
            # "The text field" of a browser's window is the page's, and not the address bar.
            found = _prefer(found, lambda element: any(role == "document" for role, _ in element.within))
        if query.ordinal is not None:
            return found[-1:] if query.ordinal < 0 else found[query.ordinal - 1 : query.ordinal]
        return self._keys_first(_best_by(found, lambda candidate: candidate.rank))

    def _in_reach(self, found: list[Candidate]) -> list[Candidate]:
        """What a person would mean: in an open menu, in the program at work, and not behind a dialog."""
        scene, working = self.scene, self.scene.window(self.working_window)
        found = _prefer(found, lambda element: (window := scene.window(element.window)) and window.kind == "popup")
        found = _prefer(found, lambda element: not blocking_dialog(element.window, scene.windows))
        if working:
            found = _prefer(found, lambda each: (window := scene.window(each.window)) and same_program(window, working))
            found = _prefer(found, lambda element: element.window == working.id)
        return found

    def _keys_first(self, found: list[Candidate]) -> list[Candidate]:
        """On pixels alone, a key in a grid of others is a control, where a display's digit is not."""
        if len(found) < 2 or not all(from_pixels(candidate.element) for candidate in found):
            return found
        keys = [candidate for candidate in found if self._is_key(candidate.element)]
        return keys if keys and all(len(candidate.element.name) <= 3 for candidate in keys) else found

    def _is_key(self, element: Element) -> bool:
        y = element.box.center.y
        keys = [other.box.center for other in self.scene.near(element, _KEY_REACH) if other.role == "control"]
        in_a_row = any(abs(key.y - y) <= _SAME_DISTANCE for key in keys)
        return in_a_row and any(_in_column(key, element) for key in keys)

    def _lying(self, found: list[Candidate], relation: Relation, query: Query) -> list[Candidate]:
        """The nearest that way from each thing that the anchor may mean."""
        anchors = self.best(relation.anchor, anchor=True)
        chosen: list[Candidate] = []
        for anchor in anchors.elements if anchors else ():
            others = (each for each in found if each.element.window == anchor.window and each.element is not anchor)
            gaps = [(distance(relation.way, each.element.box, anchor.box), each) for each in others]
            lying = [(gap, each) for gap, each in gaps if gap is not None]
            chosen += [each for _, each in lying] if query.ordinal else _nearest(lying)
            if not query.label:
                # Words before a sure control may or may not be the one that is meant, which is a tie.
                chosen += _nearest([(gap, each) for gap, each in lying if each.fit == Fit.GOOD])
        levelled = (each for each in found if each in chosen)
        return [replace(each, fit=Fit.GOOD) if each.fit == Fit.POSSIBLE else each for each in levelled]

    def _inside(self, found: list[Candidate], places: Sequence[Query]) -> list[Candidate]:
        for partial in (False, True):
            if inside := [each for each in found if any(self._is_in(each.element, at, partial) for at in places)]:
                return inside
        rows = tuple(replace(place, kind=None) for place in places if place.kind and place.kind.word == "row")
        return self._lying(found, Relation("row", rows), Query()) if rows else []

    def _is_in(self, element: Element, place: Query, partial: bool) -> bool:
        if place.relations or place.ordinal:
            return False
        window = self.scene.window(element.window)
        named = re.fullmatch(r"(?:(?:dialog|window) )?(.*?) ?(?:dialog|window)?", place.label)
        label = named[1].strip("\"“”'") if named and not place.quoted else place.label
        if not label and place.kind is None:
            return window is not None and (window.kind == "dialog") == ("dialog" in place.label)
        around = (other for other in self.scene.at(element.box.center) if other.role in CONTAINER_ROLES)
        holders = [*element.within, *((other.role, other.name) for other in around)]
        if place.kind:
            holders = [(role, name) for role, name in holders if role in place.kind.roles]
        elif window:
            holders += [("", window.title), ("", window.app)]
        return any(not label or _names(label, name, partial) for _, name in holders)


def _in_column(key: Point, element: Element) -> bool:
    """A key may be two columns wide."""
    box = element.box
    reach = box.width / 2 if element.role == "control" else _SAME_DISTANCE
    return abs(key.x - box.center.x) <= reach


def _nearest(lying: list[tuple[float, Candidate]]) -> list[Candidate]:
    reach = min((gap for gap, _ in lying), default=0) + _SAME_DISTANCE
    return [each for gap, each in lying if gap <= reach]


def _names(label: str, name: str, partial: bool) -> bool:
    return is_part(label, name) if partial else likeness(label, name, read_from_pixels=False) is not None


def _is_mention(match: Match) -> bool:
    return all(each.likeness == Likeness.PARTIAL and each.element.role == "text" for each in match.candidates)
