"""Chooses how a flow names a target that a model found, and proves it on the screen as it then was."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gui_harness.core.geometry import Box
from gui_harness.core.memory import Component
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location
from gui_harness.core.text import TextReader
from gui_harness.engine import lessons
from gui_harness.engine.describing import BARE_POINT, Describer, is_same_point
from gui_harness.engine.finding import Found
from gui_harness.engine.screen import difference
from gui_harness.flows.writing import literal
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.memory.store import Store
from gui_harness.perception.templates import cutting
from gui_harness.perception.templates.screen import Screen

# How far a picture of a place reaches around it. The smallest that finds the place again is kept.
_REACHES = (24, 48, 78)
_LEAST_CONTRAST = 8
_LONGEST_DESCRIPTION = 80


@dataclass(frozen=True)
class Anchor:
    """`pictures` are the names of those in memory that the flow must carry. `remark` says why it is weak."""

    words: str
    pictures: tuple[str, ...] = ()
    remark: str = ""
    # Pictures that stand in for words which were read from pixels, should those be misread.
    spares: tuple[str, ...] = ()


def as_acted_on(found: Found, latest: Scene) -> Found:
    """A target that was picked ahead of other steps is replayed on the screen that those left."""
    old = found.scene
    if not found.picked or not (old.frame.captured and latest.frame.captured):
        return found if not found.picked else replace(found, scene=latest)
    read = (each for each in old.elements if from_pixels(each) and not difference(old.frame, latest.frame, each.box))
    told = (each for each in latest.elements if not from_pixels(each))
    return replace(found, scene=replace(latest, elements=(*told, *read)))


@dataclass(frozen=True)
class Anchoring:
    store: Store
    text: TextReader

    def anchor(self, found: Found, remembered: Sequence[str]) -> Anchor:
        """The first that a replay would follow to the same place: words, a picture, then an offset."""
        location, words, element = found.location, found.target.text, found.location.element
        if location.wording and "${" not in words:
            return Anchor(location.wording)
        if location.span or found.target.purpose == "caret":
            return Anchor(words, remark="A replay may need --model to read this place." * found.by_model)
        from_memory = element is not None and Depth.MEMORY in element.depths
        if not (found.by_model or from_memory) or self._leads_there(words, found):
            read = element.name if element and from_pixels(element) else None
            return Anchor(words, spares=tuple(name for name in remembered if name == read))
        describer = Describer(found.scene, found.target.window)
        control = describer.control_at(location.point)
        named = control and describer.name_at(location.point, control)
        if named and self._leads_there(named, found):
            return Anchor(named)
        known = self.store.named([*remembered, found.target.description.strip('"')])
        if known and self._leads_there(words, found, known):
            return Anchor(words, tuple(each.name for each in known))
        for picture in _pictures(found):
            if self._leads_there(literal(picture.name), found, [picture]):
                self.store.remember(picture)
                return Anchor(literal(picture.name), (picture.name,))
        remark = f"{_description(found).capitalize()} is known only by its position, so keep the window as it was."
        return Anchor(describer.by_offset(location.point), remark=remark)

    def _leads_there(self, words: str, found: Found, pictures: Sequence[Component] = ()) -> bool:
        describer, meant = Describer(found.scene, found.target.window), found.location
        again = describer.locate(replace(found.target, text=words), pictures, self.text)
        if again is None or again.doubt:
            return False
        if found.target.purpose == "read":
            return again.box.iou(meant.box) > 0.5
        return is_same_point(again.point, meant.point) or _same_control(describer, again, meant)


def _same_control(describer: Describer, again: Location, meant: Location) -> bool:
    control = meant.element or describer.control_at(meant.point)
    if control is None:
        # A model's box for a small icon that nothing else has seen.
        return (
            meant.grounder != BARE_POINT
            and again.box.contains(meant.point)
            and max(again.box.width, again.box.height) < 48
        )
    return all(control.box.contains(at) and describer.stands_for(control, at) for at in (again.point, meant.point))


def _description(found: Found) -> str:
    given = found.location.evidence if found.location.grounder == BARE_POINT else found.target.description
    return " ".join(given.replace('"', "").split())[:_LONGEST_DESCRIPTION] or "the place"


def _pictures(found: Found) -> Iterator[Component]:
    scene, location = found.scene, found.location
    screen = Screen(scene.frame, scene.windows)
    spot = screen.local(Box.of_size(*location.point, 1, 1))
    # Memory joins the pictures of one name, and a model may call any number of places "the corner".
    digest = hashlib.sha256(screen.crop(spot.grow(_REACHES[-1])).tobytes()).hexdigest()[:6]
    name = f"{_description(found)} ({digest})"
    if location.element and (whole := lessons.from_target(screen, scene, name, replace(location, grounder=BARE_POINT))):
        yield whole
    window = screen.window_at(spot.center)
    for reach in _REACHES:
        patch = spot.grow(reach).clip(window.box.grow(-4).clip(screen.box.grow(-4)))
        if patch.encloses(spot.grow(4)) and screen.grey(patch).std() >= _LEAST_CONTRAST:
            seen = cutting.cut(screen, patch, spot.grow(4), role="control", label="", described=True)
            if seen and lessons.fit_to_keep(name):
                yield Component(name, window.app, (seen,))
