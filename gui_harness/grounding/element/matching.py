"""Narrows the candidates for a description down to those that nothing tells apart."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from gui_harness.core.element import INPUT_ROLES, TICKED_ROLES, Element
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.desktops.trees.occlusion import is_painted
from gui_harness.grounding.element.beside import beside_label
from gui_harness.grounding.element.candidates import Candidate, Fit, candidates, from_pixels
from gui_harness.grounding.element.columns import in_column, rows
from gui_harness.grounding.element.grid import has_column_headers
from gui_harness.grounding.element.labels import Likeness
from gui_harness.grounding.element.layout import blocking_dialog, same_program
from gui_harness.grounding.element.query import Query, readings
from gui_harness.grounding.element.relations import SAME_DISTANCE, Relations, is_in
from gui_harness.grounding.element.roles import CELL, COLUMN, FIELD, KIND_FOR_PURPOSE, KINDS, ROW, Kind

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
    matcher, queries = _Matcher(scene, target.window, target.purpose), readings(target)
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
    purpose: str
    # The readings of a description share most of their parts.
    _anchors: dict[tuple[Query, ...], Sequence[Candidate]] = field(default_factory=dict)
    _labelled: dict[tuple[object, ...], list[Candidate]] = field(default_factory=dict)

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
        if query.counts_rows and (found := self._rows(query)):
            return _counted(found, query.ordinal or 1)
        key = query.label, query.quoted, query.kind, implied, tuple(relation.way for relation in query.relations)
        if key not in self._labelled:
            self._labelled[key] = candidates(query, self.scene, implied)
        found = self._labelled[key]
        if anchor and query.kind is None:
            found = [replace(candidate, fit=Fit.GOOD) for candidate in found]
        found = self._narrowed(found, query)
        if not found or found[0].rank[:2] != (False, False):
            found = min(found, self._otherwise(query, implied), key=lambda some: some[0].rank[:2] if some else (2, 2))
        if query.ordinal is not None:
            return _counted(found, query.ordinal)
        if query.kind is KINDS["table"] and not query.label:
            # Side bars and palettes are built as tables too.
            found = _prefer(found, lambda table: has_column_headers(table, self.scene))
        found = _best_by(found, lambda candidate: candidate.rank)
        if len(found) > 1 and not query.label:
            found = _prefer(found, self._is_drawn)
        return self._by_purpose(self._keys_first(found), anchor)

    def _is_drawn(self, element: Element) -> bool:
        """A tick box may show only while the pointer is on its row."""
        frame, box = self.scene.frame, element.box
        is_tick = element.role in TICKED_ROLES and frame.box.encloses(box)
        return not (is_tick and box.area) or is_painted(frame, box)

    def _narrowed(self, found: list[Candidate], query: Query) -> list[Candidate]:
        # A label that is whole anywhere is no part of a longer one, even in the right place.
        found = _best_by(found, lambda candidate: candidate.rank[:1])
        # The nearest is chosen among those that are in the right place.
        for relation in sorted(query.relations, key=lambda relation: relation.way not in ("in", "row")):
            found = Relations(self.scene, self._anchored).keep(found, relation, query)
        found = self._in_reach(_best_by(found, lambda candidate: candidate.rank[:2]))
        if not query.label:
            # "The text field" of a browser's window is the page's, and not the address bar.
            found = _prefer(found, lambda element: any(role == "document" for role, _ in element.within))
        return found

    def _otherwise(self, query: Query, implied: Kind | None) -> list[Candidate]:
        """What is no element by that label: a column's cell, a table's row, or a window to measure from."""
        kind, scene = query.kind or implied, self.scene
        if query.offset and not query.relations and (windows := self._windows(query)):
            return self._in_reach(windows)
        if not query.label:
            return self._level_with(query) if kind is ROW else []
        in_a_row = any(way == "row" or any(each.kind is ROW for each in places) for way, places in query.relations)
        if kind is COLUMN and in_a_row:
            query, kind = replace(query, kind=CELL), CELL
        # In `the Limit of "Ada"`, only a header that the program states is one.
        is_owned = kind is None and any(way in ("in", "near") for way, _ in query.relations)
        if not (in_a_row or is_owned or kind is CELL or (kind and kind.labelled)):
            return []
        return self._narrowed(in_column(query, scene, implied, in_a_row=in_a_row), query)

    def _rows(self, query: Query) -> list[Candidate]:
        """All the rows of the table that is meant. With several tables, it is a tie that no count settles."""
        tables = ([Candidate(row, Likeness.CASE, Fit.GOOD) for row in table] for table in rows(self.scene))
        fitting = [found for table in tables if (found := self._narrowed(table, query))]
        firsts = self._in_reach([found[0] for found in fitting])
        return next(found for found in fitting if found[0] is firsts[0]) if len(firsts) == 1 else []

    def _level_with(self, query: Query) -> list[Candidate]:
        """`the row of "X"` is reached through the cell that says X."""
        if not query.relations or query.ordinal or query.relations[0].way not in ("in", "near"):
            return []
        named = list(self._anchored(query.relations[0].anchor))
        return self._narrowed(named, replace(query, relations=query.relations[1:]))

    def _windows(self, query: Query) -> list[Candidate]:
        if query.quoted or query.kind or not re.search(r"^(dialog|window)\b|\b(dialog|window)$", query.label):
            return []
        showing = (each for each in self.scene.windows if not each.minimized and each.kind in ("normal", "dialog"))
        whole = (Element("group", each.title, each.box, ("windows",), window=each.id) for each in showing)
        found = [Candidate(each, Likeness.CASE, Fit.GOOD) for each in whole if is_in(each, query, self.scene, True)]
        focused = self.scene.focused_window
        return _prefer(found, lambda element: self.working_window is None and focused and element.window == focused.id)

    def _by_purpose(self, found: list[Candidate], anchor: bool) -> list[Candidate]:
        """`click Search` means the button, and neither the field of that name nor the field's label."""
        if len(found) < 2 or anchor or self.purpose != "click":
            return found
        # A toolbar repeats the commands of the menus, and a menu that is open is the one in use.
        commands = [each for each in found if all(role != "toolbar" for role, _ in each.element.within)]
        if commands and all(each.element.role == "menuitem" for each in commands):
            return commands
        others = [each for each in found if not self._is_for_typing(each.element)]
        return others if others and all(each.element.role in ("button", "control") for each in others) else found

    def _is_for_typing(self, element: Element) -> bool:
        if element.role == "text":
            return beside_label(element, FIELD, self.scene) is not None
        return element.role in INPUT_ROLES

    def _in_reach(self, found: list[Candidate]) -> list[Candidate]:
        """What a person would mean: in an open menu, in the program at work, and not behind a dialog."""
        scene, working = self.scene, self.scene.window(self.working_window)
        found = _prefer(found, lambda element: (window := scene.window(element.window)) and window.kind == "popup")
        found = _prefer(found, lambda element: not blocking_dialog(element.window, scene.windows))
        shown = {candidate.element.window for candidate in found}
        dialogs = combinations((each for each in scene.windows if each.kind == "dialog" and each.id in shown), 2)
        under = {low.id for low, high in dialogs if high.outer.overlaps(low.outer) and same_program(low, high)}
        found = [candidate for candidate in found if candidate.element.window not in under]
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
        in_a_row = any(abs(key.y - y) <= SAME_DISTANCE for key in keys)
        return in_a_row and any(_in_column(key, element) for key in keys)

    def _anchored(self, places: tuple[Query, ...]) -> Sequence[Candidate]:
        if places not in self._anchors:
            match = self.best(places, anchor=True)
            self._anchors[places] = match.candidates if match else ()
        return self._anchors[places]


def _counted(found: list[Candidate], ordinal: int) -> list[Candidate]:
    return found[-1:] if ordinal < 0 else found[ordinal - 1 : ordinal]


def _in_column(key: Point, element: Element) -> bool:
    """A key may be two columns wide."""
    box = element.box
    reach = box.width / 2 if element.role == "control" else SAME_DISTANCE
    return abs(key.x - box.center.x) <= reach


def _is_mention(match: Match) -> bool:
    return all(each.likeness == Likeness.PARTIAL and each.element.role == "text" for each in match.candidates)
