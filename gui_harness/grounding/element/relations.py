"""Keeps the candidates that stand in a relation to another target."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from gui_harness.core.element import CONTAINER_ROLES, Element, Nested, Window
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.grounding.element.beside import beside_label
from gui_harness.grounding.element.candidates import Candidate, Fit
from gui_harness.grounding.element.columns import columns
from gui_harness.grounding.element.grid import cell_box, is_whole_cell, table_of
from gui_harness.grounding.element.labels import Likeness, is_part, likeness
from gui_harness.grounding.element.layout import distance, in_row
from gui_harness.grounding.element.query import Query, Relation, readings
from gui_harness.grounding.element.roles import CELL, COLUMN, FIELD, LIST, ROW

SAME_DISTANCE = 4
_KNOWN_BY_WORDS = ("group", "tag", "tab", "item", "list", "table")
_WINDOW = re.compile(r"(?:(?:dialog|window) )?(.*?) ?(?:dialog|window)?")

Gaps = list[tuple[float, Candidate]]


@dataclass(frozen=True)
class Relations:
    scene: Scene
    # What the readings of another target mean.
    anchors: Callable[[tuple[Query, ...]], Sequence[Candidate]]

    def keep(self, found: list[Candidate], relation: Relation, query: Query) -> list[Candidate]:
        if not found:
            return found
        if relation.way == "in":
            return self._inside(found, relation.anchor)
        if relation.way == "row":
            # A side bar may list the same names as the table does.
            level = self._lying(found, relation, query)
            return [each for each in level if len(level) > 1 and cell_box(each.element, self.scene)] or level
        # What is named "under" a heading is in its section, though it may stand further right.
        is_headed = relation.way == "below" and query.label
        headings = [each for each in self._elements(relation.anchor) if each.role == "text"] if is_headed else []
        if len(headings) != 1:
            return self._lying(found, relation, query)
        lower = self._under_heading(found, headings[0])
        if isinstance(headings[0].live, Nested) and (own := _belonging(lower, headings[0])):
            return self._lying(own, relation, query) or own
        nearest = [] if isinstance(headings[0].live, Nested) else _nearest([(e.element.box.y0, e) for e in lower])
        return self._lying(found, relation, query) or nearest

    def _under_heading(self, found: list[Candidate], heading: Element) -> list[Candidate]:
        """Words further along its line head a column of their own."""
        box, texts = heading.box, (each for each in self.scene.of_role("text") if each.window == heading.window)
        ends = (each.box.x0 for each in texts if distance("right", each.box, box) is not None)
        area = Box(box.x0 - box.height, box.y1, min(ends, default=10**9), 10**9)
        return [each for each in _within(found, [area]) if each.element.window == heading.window]

    def _lying(self, found: list[Candidate], relation: Relation, query: Query) -> list[Candidate]:
        """The nearest that way from each thing that the anchor may mean."""
        chosen: list[Candidate] = []
        anchors = self._row_anchors(relation.anchor) if relation.way == "row" else self._elements(relation.anchor)
        for anchor in anchors or self._fields_holding(relation.anchor, query):
            # The cell that names a row is in that row.
            itself = relation.way == "row" and query.label and anchor.role != "text"
            others = [each for each in found if each.element.window == anchor.window]
            lying = self._gaps([each for each in others if itself or each.element is not anchor], relation.way, anchor)
            chosen += [each for _, each in lying] if query.ordinal else _nearest(lying)
            if not query.label:
                # Words before a sure control may or may not be the one that is meant, which is a tie.
                chosen += _nearest([(gap, each) for gap, each in lying if each.fit == Fit.GOOD])
        levelled = (each for each in found if each in chosen)
        return [replace(each, fit=Fit.GOOD) if each.fit == Fit.POSSIBLE else each for each in levelled]

    def _elements(self, places: Iterable[Query]) -> list[Element]:
        return [each.element for each in self.anchors(tuple(places))]

    def _row_anchors(self, places: tuple[Query, ...]) -> list[Element]:
        """`row 2` is the row that begins with a 2, or else the second. A 2 further along is a value."""
        named = self._elements(place for place in places if not place.counts_rows)
        if not (counted := [place for place in places if place.counts_rows]):
            return named
        return [each for each in named if _begins_row(each, self.scene)] or self._elements(counted) or named

    def _fields_holding(self, places: tuple[Query, ...], query: Query) -> list[Element]:
        """A row may have its name in a field. So may a search box, which must not lead to the buttons beside it."""
        labels, fields = [place.label for place in places if place.plain], self.scene.of_role("field")
        same = [each for each in fields if any(_names(label, each.value or "", False) for label in labels)]
        if query.kind is FIELD:
            return same
        return [each for each in same if any(other.role == "cell" for other in self.scene.at(each.box.center))]

    def _gaps(self, found: list[Candidate], way: str, anchor: Element) -> Gaps:
        if way in ("row", "near") and (own := self._of_its_row(found, anchor)) is not None:
            return [(0 if way == "row" else each.element.box.gap(anchor.box), each) for each in own]
        gaps = ((distance(way, each.element.box, anchor.box), each) for each in found)
        return [(gap, each) for gap, each in gaps if gap is not None]

    def _of_its_row(self, found: list[Candidate], anchor: Element) -> list[Candidate] | None:
        """Those in the anchor's row of a table, or on its card. None where only its own line can tell."""
        cell = cell_box(anchor, self.scene)
        level = [each for each in found if in_row(each.element.box, cell or anchor.box)]
        if cell:
            # A row is as high as its cells, whatever line of them the words are on. It ends with its table.
            table = table_of(anchor, self.scene)
            return [each for each in level if table and table.box.x0 <= each.element.box.x0 < table.box.x1] or level
        own = _belonging(found, anchor) if len(level) != 1 else []
        if level:
            return [each for each in own if each in level] or None
        return [each for each in own if not self._has_another_row(each.element, anchor)] or None

    def _has_another_row(self, element: Element, anchor: Element) -> bool:
        """Whether words like the anchor's, and in its column, are level with an element."""
        shape = anchor.role, anchor.box.x0, anchor.box.height
        alike = (each for each in self.scene.elements if (each.role, each.box.x0, each.box.height) == shape)
        return any(each is not element and in_row(each.box, element.box) for each in alike)

    def _inside(self, found: list[Candidate], places: tuple[Query, ...]) -> list[Candidate]:
        def held(partial: bool) -> list[Candidate]:
            return [each for each in found if any(is_in(each.element, at, self.scene, partial) for at in places)]

        return held(False) or self._in_table(found, places) or held(True) or self._under_words(found, places)

    def _in_table(self, found: list[Candidate], places: tuple[Query, ...]) -> list[Candidate]:
        """In a column, in a row that is counted or named, or in one cell."""
        boxes: list[Box] = []
        for place in places:
            if place.kind is COLUMN and place.label and not place.relations:
                named = list(columns(place, self.scene, bare_words=True))
                best = min((level for _, _, level in named), default=None)
                boxes += [box for box, _, level in named if level == best]
            elif place.kind is CELL:
                boxes += [cell_box(each.element, self.scene) or each.element.box for each in self.anchors((place,))]
            elif place.counts_rows:
                boxes += [each.element.box for each in self.anchors((place,))]
        rows = tuple(replace(place, kind=None) for place in places if place.kind is ROW and place.label)
        return _within(found, boxes) or (self._lying(found, Relation("row", rows), Query()) if rows else [])

    def _under_words(self, found: list[Candidate], places: tuple[Query, ...]) -> list[Candidate]:
        """In what has no name of its own, and is known by its words: a card, a section, a tag, some radio buttons."""
        vague = (each for each in places if each.label and (each.kind is None or each.kind.word in _KNOWN_BY_WORDS))
        anchors = self.anchors(tuple(replace(each, kind=None) for each in vague))
        inside: list[Candidate] = []
        for anchor in (each.element for each in anchors if each.likeness < Likeness.PICTURED):
            others = [each for each in found if each.element.window == anchor.window and each.element is not anchor]
            group = beside_label(anchor, LIST, self.scene) if anchor.role in ("text", "header", "cell") else None
            own = _within(others, [anchor.box, *([group.box] if group and group.role in CONTAINER_ROLES else [])])
            # A tab may not be the one in front, and a tick box heads nothing.
            if not own and is_whole_cell(anchor, self.scene):
                own = self._of_its_row(others, anchor) or []
            elif not own and anchor.role in ("text", "link", "header", "cell"):
                own = _belonging(others, anchor)
            inside += own or [each for each in others if _is_mark_after(each.element.box, anchor.box)]
        return [each for each in found if each in inside]


def is_in(element: Element, place: Query, scene: Scene, partial: bool) -> bool:
    """Whether a window or a container of that name or kind holds an element."""
    if place.relations or place.ordinal:
        return False
    window = scene.window(element.window)
    if window and _is_window(place, window, partial):
        return True
    label = _title(place)
    if not (label or place.kind):
        return False
    around = (other for other in scene.at(element.box.center) if other.role in CONTAINER_ROLES)
    holders = [*element.within, *((other.role, other.name) for other in around)]
    names = (name for role, name in holders if not place.kind or role in place.kind.roles)
    return any(not label or _names(label, name, partial) for name in names)


def names_window(target: Target, window: Window) -> bool:
    """Whether a description says that it means this window. "Sign in now" and "in the row of Ada" do not."""
    parts = (part for query in readings(target) for part in query.family())
    places = (place for part in parts for way, anchor in part.relations if way == "in" for place in anchor)
    return any(_is_window(place, window, partial) for place in places for partial in (False, True))


def _is_window(place: Query, window: Window, partial: bool) -> bool:
    if not place.plain:
        return False
    if label := _title(place):
        return _names(label, window.title, partial) or _names(label, window.app, partial)
    return (window.kind == "dialog") == ("dialog" in place.label)


def _title(place: Query) -> str:
    named = _WINDOW.fullmatch(place.label)
    return named[1].strip("\"“”'") if named and not place.quoted else place.label


def _names(label: str, name: str, partial: bool) -> bool:
    return is_part(label, name) if partial else likeness(label, name, read_from_pixels=False) is not None


def _within(found: Iterable[Candidate], boxes: Sequence[Box]) -> list[Candidate]:
    return [each for each in found if any(box.contains(each.element.box.center) for box in boxes)]


def _belonging(found: list[Candidate], anchor: Element) -> list[Candidate]:
    """Those in the smallest of the anchor's surroundings that holds any."""
    boxes: Sequence[Box] = anchor.live.surroundings() if found and isinstance(anchor.live, Nested) else ()
    return next(filter(None, (_within(found, [box]) for box in boxes)), [])


def _begins_row(element: Element, scene: Scene) -> bool:
    table = table_of(element, scene)
    before = element.box._replace(x0=table.box.x0 if table else 0, x1=element.box.x0)
    worded = (each for each in scene.overlapping(before) if each.name and each.role in ("text", "cell", "link"))
    return not any(each.window == element.window and each.box.x1 <= element.box.x0 for each in worded)


def _is_mark_after(box: Box, words: Box) -> bool:
    gap = distance("right", box, words)
    return gap is not None and gap < words.height and box.width < 2 * words.height


def _nearest(lying: Gaps) -> list[Candidate]:
    reach = min((gap for gap, _ in lying), default=0) + SAME_DISTANCE
    return [each for gap, each in lying if gap <= reach]
