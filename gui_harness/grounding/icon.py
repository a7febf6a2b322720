"""Finds an icon by a word for what it shows, where nothing on the screen bears that name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gui_harness.core.element import CONTROL_ROLES, TICKED_ROLES, Depth, Element
from gui_harness.core.geometry import Box
from gui_harness.core.protocols import Context
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.element import refusals
from gui_harness.grounding.element.grounder import location_of
from gui_harness.grounding.element.layout import in_row, same_program
from gui_harness.grounding.element.matching import Match, best_match
from gui_harness.grounding.element.query import Query, readings
from gui_harness.grounding.element.roles import BUTTON, KINDS
from gui_harness.perception.icons.finder import Icon, find_icons
from gui_harness.perception.icons.model import IconModel, pictures_for
from gui_harness.perception.reading_order import reading_order

# An icon is taken when the model is this sure of it, and of no rival even this sure.
SURE, PLAUSIBLE = 0.75, 0.3
_ICON = KINDS["icon"]
_PURPOSES = "click", "hover"
_SHAPES = frozenset({Depth.SHAPES})


def says_icon(target: Target) -> bool:
    return any(query.kind is _ICON and query.label for query in readings(target))


def sought(target: Target) -> Query | None:
    """The reading of a target that may mean an icon. A quoted label is a name, unless it is said to be an icon's."""
    queries = [
        query
        for query in readings(target)
        if query.label and (query.kind is _ICON or (query.kind in (None, BUTTON) and not query.quoted))
    ]
    known = [query for query in queries if pictures_for(query.label)]
    fitting = known or [query for query in queries if query.kind is _ICON]
    return min(fitting, key=lambda query: len(query.label), default=None) if target.purpose in _PURPOSES else None


@dataclass(frozen=True)
class IconSearch:
    """The icons of a scene that a target may mean, the likeliest first."""

    target: Target
    query: Query
    scene: Scene
    icons: Sequence[Icon]

    @property
    def label(self) -> str:
        return self.query.label

    @property
    def is_whole(self) -> bool:
        """Whether the description says nothing of a place."""
        return not (self.query.ordinal or self.query.relations or self.query.offset)

    def odds(self, icon: Icon) -> float:
        return sum(icon.odds[picture] for picture in pictures_for(self.label))

    def by_look(self) -> Location | None:
        sure, plausible = ([icon for icon in self.icons if self.odds(icon) >= least] for least in (SURE, PLAUSIBLE))
        # One with words beside it is known by those words, so one without comes first.
        if any(not _is_labelled(icon.box, self.scene) for icon in plausible):
            sure, plausible = ([i for i in each if not _is_labelled(i.box, self.scene)] for each in (sure, plausible))
        matches = [self._match(each)[0] for each in (sure, plausible)]
        best, wider = ([each.box for each in match.elements] if match else [] for match in matches)
        return self.among(sure, "the picture that it shows") if len(best) > 1 or best == wider else None

    def among(self, icons: Iterable[Icon], evidence: str) -> Location | None:
        """Where the target is, given that its label is the name of these icons."""
        match, scene = self._match(icons)
        if match is None:
            return None
        if len(match.elements) > 1:
            raise refusals.tie(match.elements, scene)
        found = location_of(match, self.target, scene)
        element = replace(match.elements[0], name="")
        return replace(found, grounder="icon", evidence=f"{element}, by {evidence}", element=found.element and element)

    def _match(self, icons: Iterable[Icon]) -> tuple[Match | None, Scene]:
        named = [self._element(icon) for icon in icons]
        others = [each for each in self.scene.elements if not any(each.box.iou(one.box) > 0.5 for one in named)]
        both = [*others, *named]
        order = reading_order([each.box for each in both])
        scene = replace(self.scene, elements=tuple(replace(both[i], id=number) for number, i in enumerate(order, 1)))
        match = best_match(self.target, scene) if named else None
        return (match if match and all(each.sources == ("icon",) for each in match.elements) else None), scene

    def _element(self, icon: Icon) -> Element:
        window = self.scene.window_at(icon.box.center)
        around = next(iter(self.scene.at(icon.box.center)), None)
        seen = Element("icon", self.label, icon.box, ("icon",), window=window.id if window else None, depths=_SHAPES)
        return replace(seen, states=around.states & {"disabled"}, within=around.within) if around else seen


class IconGrounder:
    # Most targets are no icon's, and cost no look.
    depth = Depth.STRUCTURE

    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def _model(self) -> IconModel:
        return IconModel()

    def ground(self, target: Target, scene: Scene) -> Location | None:
        search = self.search(target)
        return search.by_look() if search else None

    def search(self, target: Target) -> IconSearch | None:
        if not (query := sought(target)):
            return None
        scene = self._context.observe(Depth.SHAPES)
        # GTK calls every button that opens something "Menu".
        others = tuple(each for each in scene.elements if each.words or each.name.casefold() != query.label)
        named = replace(scene, elements=others)
        icons = [
            icon
            for icon in find_icons(scene.frame, _words(scene), self._model)
            if _is_in_reach(icon.box, target, scene) and (query.kind is _ICON or not _is_labelled(icon.box, named))
        ]
        search = IconSearch(target, query, scene, icons)
        return replace(search, icons=sorted(icons, key=search.odds, reverse=True))


def _words(scene: Scene) -> list[Box]:
    """One character may have been read from an icon, unless it stands inside a line that has longer words."""
    boxes = [each.box for each in scene.elements if each.role == "text" and len(each.name) > 1 and not each.words]
    for words in (each.words for each in scene.elements):
        if long := [word for word in words if sum(map(str.isalnum, word.text)) > 1]:
            boxes += [word.box for word in words if word in long or word in words[1:-1]]
    return boxes


def _is_in_reach(box: Box, target: Target, scene: Scene) -> bool:
    """Not in a title bar, whose cross would close the program, nor in another program, nor a tick box's mark."""
    window, working = scene.window_at(box.center), scene.window(target.window)
    if window and (not window.box.contains(box.center) or window.kind == "tooltip"):
        return False
    if window and working and window.kind != "popup" and not same_program(window, working):
        return False
    ticks = (each for each in scene.at(box.center) if each.role in TICKED_ROLES)
    return not any(Depth.STRUCTURE in each.depths or _is_labelled(box, scene) for each in ticks)


def _is_labelled(box: Box, scene: Scene) -> bool:
    """Whether it is in a control that has a name, or has words just after or under it."""
    size = max(box.width, box.height)
    for each in scene.overlapping(box.grow(size)):
        is_misread_icon = not each.live and each.box.iou(box) > 0.5
        if sum(map(str.isalnum, each.name)) < 2 or is_misread_icon:
            continue
        if each.role in CONTROL_ROLES - {"cell", "listitem", "tab", "field"} and each.box.contains(box.center):
            return True
        after = in_row(each.box, box) and 0 <= each.box.x0 - box.x1 <= 0.8 * size
        under = abs(each.box.center.x - box.center.x) <= 3 and 0 <= each.box.y0 - box.y1 <= 0.6 * size
        if each.role == "text" and (after or under):
            return True
    return False
