"""Names what lay under the pointer at a moment that has passed."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import cv2

from gui_harness.core.desktop import Desktop
from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Element, Window, is_canvas
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.protocols import Look, Source
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location
from gui_harness.engine.learning import Learner
from gui_harness.flows.recording.film import Moment
from gui_harness.flows.writing import literal
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.naming import may_be_an_icon, name_element
from gui_harness.memory.store import Store
from gui_harness.perception.perceiver import Perceiver

# A highlight changes a control's colours, and leaves its shapes.
_SAME_SHAPES = 0.8
_NEAR_LABEL = 8


@dataclass(frozen=True)
class Named:
    words: str
    element: Element | None


class _Past:
    """Stands in for the desktop and for its structure, as they were."""

    depth = Depth.STRUCTURE
    shown: tuple[Window, ...] = ()
    elements: tuple[Element, ...] = ()

    def windows(self) -> Sequence[Window]:
        return self.shown

    def perceive(self, look: Look) -> Sequence[Element]:
        return self.elements


class Namer:
    """`pictured` collects the names under which targets with no words were remembered."""

    def __init__(self, sources: Mapping[str, Source], store: Store, notify: Callable[[str], None]) -> None:
        self._past, self._store = _Past(), store
        # Memory is left out, so that no name depends on what only this machine knows.
        of_pixels = {name: each for name, each in sources.items() if getattr(each, "depth", 0) >= Depth.TEXT}
        self._perceiver = Perceiver(cast(Desktop, self._past), {"structure": self._past, **of_pixels}, notify=notify)
        self.pictured: list[str] = []

    def scene(self, moment: Moment, point: Point, depth: Depth = Depth.SHAPES) -> Scene:
        told = moment.reading.scene
        under, window = told.at(point)[:1], moment.window_at(point)
        place = under[0].box.clip(Box.of_size(*point, 1, 1).grow(150, 40)) if under else None
        # The programs may not have been asked since the screen last changed.
        current = window in told.windows and (place is None or _same_shapes(told.frame, moment.frame, place))
        ids = {each.id for each in moment.windows}
        self._past.elements = tuple(each for each in told.elements if current and each.window in ids)
        self._past.shown = moment.windows
        return self._perceiver.observe(depth, frame=moment.frame)

    def name(self, moment: Moment, point: Point) -> Named | None:
        words, element, _ = self.look(moment, point)
        return Named(words, element) if words else self._by_picture(moment, point, element)

    def look(self, moment: Moment, point: Point) -> tuple[str | None, Element | None, Scene]:
        """What is there, and its words if it has any."""
        window = moment.window_at(point)
        for depth in (Depth.STRUCTURE, Depth.SHAPES):
            scene = self.scene(moment, point, depth)
            element = meant_at(scene, point, window)
            worded = element is not None and not may_be_an_icon(element)
            if element and worded and (words := name_element(element, scene, window=element.window)):
                return words, element, scene
        return None, element, scene

    def _by_picture(self, moment: Moment, point: Point, element: Element | None) -> Named | None:
        box = element.box if element else Box.of_size(*point, 1, 1).grow(12)
        frame = _before_the_pointer_came(moment, box)
        name = f"icon {hashlib.sha256(frame.crop(box).tobytes()).hexdigest()[:6]}"
        # All of a small control means the same, and its middle is what shows.
        small = element is not None and max(box.width, box.height) <= 3 * min(box.width, box.height, 40)
        location = Location(
            *(box.center if small else point), box, "record", element=element and replace(element, name="")
        )
        scene = Scene(frame, (), moment.windows)
        Learner(self._store).after_step(f"click {literal(name)}", scene, frame, [(name, location)], verified=True)
        if not self._store.named([name]):
            return None
        self.pictured.append(name)
        return Named(literal(name), element)


def meant_at(scene: Scene, point: Point, window: Window | None) -> Element | None:
    def usable(elements: Sequence[Element]) -> list[Element]:
        things = (each for each in elements if each.role not in CONTAINER_ROLES and not is_canvas(each))
        return [each for each in things if each.window == (window and window.id)]

    under = usable(scene.at(point))
    if any(map(is_canvas, scene.at(point))):
        # Its shapes are what was drawn, and no controls.
        under = [each for each in under if each.name or each.role == "icon"]
    # The words in a field are its content, and a control's own words are part of it.
    holder = next((each for each in under if each.role in INPUT_ROLES or (each.name and each.role != "text")), None)
    if under:
        return holder or next((each for each in under if each.name), under[0])
    # A label's control reaches a little beyond it, and in a menu across the whole row.
    in_menu = window is not None and window.kind == "popup"
    around = Box.of_size(*point, 1, 1).grow(window.box.width if window and in_menu else _NEAR_LABEL, _NEAR_LABEL)
    near = [each for each in usable(scene.overlapping(around)) if each.name and from_pixels(each)]
    if in_menu:
        near = [each for each in near if len(each.name) > 1]
        nearest = min(near, key=lambda each: abs(each.box.center.y - point.y), default=None)
        row = [each for each in near if nearest and each.box.y0 <= nearest.box.center.y < each.box.y1]
        return min(row, key=lambda each: each.box.x0, default=None)
    return near[0] if len(near) == 1 else None


def _before_the_pointer_came(moment: Moment, box: Box) -> Frame:
    """At a replay the control will not be highlighted."""
    for shot in reversed(moment.shots):
        if not _same_shapes(shot.frame, moment.frame, box):
            break
        if shot.pointer is None or not box.grow(4).contains(shot.pointer):
            return shot.frame
    return moment.frame


def _same_shapes(one: Frame, other: Frame, box: Box) -> bool:
    inner = box.grow(-3) if min(box.width, box.height) > 12 else box
    old, new = one.crop(inner), other.crop(inner)
    if one.box != other.box or not old.size:
        return False
    if (old == new).all():
        return True
    old, new = (cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) for pixels in (old, new))
    return abs(float(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED)[0, 0])) >= _SAME_SHAPES
