"""Words for a place on the screen that will mean the same place another time, each proved on the scene."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Element
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box, Point
from gui_harness.core.memory import Component
from gui_harness.core.protocols import Context, Look
from gui_harness.core.quoting import escape, quote
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.core.text import TextReader
from gui_harness.grounding.element import ElementGrounder
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.naming import name_element
from gui_harness.grounding.element.query import readings
from gui_harness.perception.fusion import Layer, fuse
from gui_harness.perception.templates.source import TemplateSource

# The grounder of a point that a model gave, where no words say what lies there.
BARE_POINT = "position"
# Any point on one of these does the same.
_ALL_ONE = frozenset({"menu", "menuitem", "link", "checkbox", "radio", "switch", "icon"})
# On these, the very point matters.
_SURFACES = CONTAINER_ROLES | {"textarea", "terminal", "image", "slider", "scrollbar"}
_TALLEST_CONTROL = 80
_LABEL_WORDS = 4
_SAME_POINT = 3
# OCR makes letters and signs of icons, and other ones the next time.
_WORDS = re.compile(r"(?=.*(?:\w{3}|\d|[^\x00-\u2e7f])|[A-Z]\w$)[\w\s.,:;!?'’\"()/&%+…-]+")


@dataclass(frozen=True)
class Describer:
    """`window` is the one that the task is working in."""

    scene: Scene
    window: int | None = None

    def control_at(self, point: Point) -> Element | None:
        """The control that a point lies on. A canvas, a page or a document is none."""
        under = [each for each in self._under(point) if each.role not in _SURFACES]
        under = [each for each in under if each.box.height <= _TALLEST_CONTROL or (each.name and each.live)]
        # A control's own words, and the words in a field, are part of it.
        holders = (each for each in under if each.role in INPUT_ROLES or (each.live and each.role != "text"))
        return next(holders, None) or next(iter(under), None)

    def name(self, element: Element) -> str | None:
        """By what the program itself says, then with words that were read, and last by counting."""
        if from_pixels(element) and element.name and not _WORDS.fullmatch(element.name):
            return None
        found = []
        for reads_pixels in (False, True)[from_pixels(element) :]:
            steady = (each for each in self.scene.elements if each is element or self._is_steady(each, reads_pixels))
            words = name_element(element, replace(self.scene, elements=tuple(steady)), window=self.window)
            if words and self.finds_control(words, element.box):
                found.append(words)
        return min(found, key=lambda words: any(query.ordinal for query in readings(Target(words))), default=None)

    def name_at(self, point: Point, element: Element, *, exactly: bool = False) -> str | None:
        """With an offset where the control may have parts, such as the arrow of a split button."""
        words = self.name(element)
        whole = is_same_point(point, element.box.center) if exactly else self.stands_for(element, point)
        return words if words is None or whole else self._offset(point, element.box, words)

    def stands_for(self, element: Element, point: Point) -> bool:
        """Whether a click at this point does what one in the control's middle does."""
        box = element.box
        if element.role == "text":
            # In a text that can be edited, the click places the caret or picks a word.
            editors = (each for each in self._under(point) if each.role in INPUT_ROLES or "editable" in each.states)
            return is_same_point(point, box.center) or not (any(editors) or len(element.name.split()) > _LABEL_WORDS)
        if element.role in _SURFACES or (element.role == "field" and element.value):
            return is_same_point(point, box.center)
        # Arrows, crosses and expanders sit at the ends.
        end = min(box.width / 3, 1.5 * box.height)
        return element.role in _ALL_ONE or box.width < 1.1 * box.height or box.x0 + end <= point.x <= box.x1 - end

    def by_offset(self, point: Point) -> str:
        """Within the smallest thing around it that has a name, or else its window."""
        offsets = (self._offset(point, box, words) for box, words in self._holders(point))
        return next(filter(None, offsets), f"at {point.x}, {point.y}")

    def finds_control(self, words: str, box: Box) -> bool:
        found = self.locate(Target(words, window=self.window))
        return found is not None and box.contains(found.point) and found.box.iou(box) > 0.5

    def locate(
        self, target: Target, pictures: Sequence[Component] = (), text: TextReader | None = None
    ) -> Location | None:
        """Where a replay would find it in this scene, with no model and nothing in memory but these pictures."""
        replay = _Replay(self.scene, tuple(pictures), text)
        try:
            location = ElementGrounder(cast("Context", replay)).ground(target, replay.observe(Depth.STRUCTURE))
        except (TargetNotFound, AmbiguousTarget):
            return None
        return location

    def _under(self, point: Point) -> list[Element]:
        window = self.scene.window_at(point)
        return [each for each in self.scene.at(point) if each.window in (None, window and window.id)]

    def _is_steady(self, element: Element, reads_pixels: bool) -> bool:
        if not from_pixels(element):
            return True
        if any(each.role == "button" and not from_pixels(each) for each in self.scene.overlapping(element.box)):
            return False
        return reads_pixels and (not element.name or bool(_WORDS.fullmatch(element.name)))

    def _holders(self, point: Point) -> Iterator[tuple[Box, str]]:
        for element in self._under(point):
            if not from_pixels(element) and (words := self.name(element)):
                yield element.box, words
        if window := self.scene.window_at(point):
            if window.focused:
                yield window.box, "the window"
            yield window.box, f"the window {quote(escape(window.title))}"

    def _offset(self, point: Point, box: Box, words: str) -> str | None:
        shares = ((point.x - box.x0 + 0.5) / box.width, (point.y - box.y0 + 0.5) / box.height)
        across, down = (round(100 * share, 1 if max(box.width, box.height) > 100 else 0) for share in shares)
        place = f"{across:g}%, {down:g}% of {words}"
        found = self.locate(Target(place, window=self.window))
        return place if found and is_same_point(found.point, point) else None


def is_same_point(one: Point, other: Point) -> bool:
    return math.dist(one, other) <= _SAME_POINT


class _Replay:
    """As much of a `Context` as the element grounder and the picture source use, over one scene."""

    def __init__(self, scene: Scene, pictures: tuple[Component, ...], text: TextReader | None) -> None:
        self.memory, self.text, self._pictures = self, text or self, pictures
        elements = (each for each in scene.elements if each.depths != {Depth.MEMORY})
        plain = (replace(each, aliases=()) if Depth.MEMORY in each.depths else each for each in elements)
        self._scene = replace(scene, elements=tuple(plain))

    def components(self) -> tuple[Component, ...]:
        return self._pictures

    def read_lines(self, *_: object) -> list[Element]:
        """With no reader, the scene's first reading stands."""
        return []

    def observe(self, depth: Depth = Depth.SHAPES, wanted: Sequence[str] = ()) -> Scene:
        scene = self._scene
        structure = tuple(each for each in scene.elements if not from_pixels(each))
        if depth == Depth.STRUCTURE:
            return replace(scene, elements=structure)
        if not (wanted and self._pictures):
            return scene
        look = Look(scene.frame, scene.frame.box, (scene.frame.box,), scene.windows, structure, tuple(wanted))
        sighted = TemplateSource(cast("Context", self)).perceive(look)
        layers = [Layer(Depth.STRUCTURE, structure), Layer(Depth.MEMORY, sighted)]
        return replace(scene, elements=fuse(layers, scene.windows))
