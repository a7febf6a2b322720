"""Looks no harder than the description needs: structure, then text, then shapes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from gui_harness.core.errors import TargetNotFound
from gui_harness.core.geometry import Box, Point
from gui_harness.core.protocols import Context
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.element import refusals
from gui_harness.grounding.element.candidates import Fit, from_pixels
from gui_harness.grounding.element.closer import is_faint, is_greyed, read_again
from gui_harness.grounding.element.labels import Likeness, likeness
from gui_harness.grounding.element.layout import blocking_dialog, free_point
from gui_harness.grounding.element.matching import Match, best_match
from gui_harness.grounding.element.query import readings, written_point
from gui_harness.grounding.element.roles import BUTTON, CELL, KIND_FOR_PURPOSE, TICKED_ROLES

_EVIDENCE = {
    Likeness.EXACT: "its exact name",
    Likeness.TRIMMED: "its name",
    Likeness.CASE: "its name in another case",
    Likeness.MISREAD: "its name, allowing for misread letters",
    Likeness.PICTURED: "the picture that it shows",
    Likeness.PARTIAL: "part of its name",
}


class ElementGrounder:
    depth = Depth.STRUCTURE

    def __init__(self, context: Context) -> None:
        self._context = context

    def ground(self, target: Target, scene: Scene) -> Location:
        if target.purpose == "caret":
            raise refusals.absent(target, scene)
        match = best_match(target, scene)
        if not (match and _structure_settles(match, target, scene)):
            match, scene = self._look_at_pixels(target)
        if match is None and (point := written_point(target)):
            return _bare_point(point, "the point that was written", scene)
        if match is None:
            raise refusals.absent(target, scene)
        if len(match.candidates) > 1:
            raise refusals.tie(match.elements, scene)
        if match.candidates[0].likeness == Likeness.PARTIAL and self._is_remembered(match.query.label):
            # There is a control of exactly this name, so a longer name belongs to another.
            raise refusals.absent(target, scene)
        return location_of(match, target, scene)

    def _look_at_pixels(self, target: Target) -> tuple[Match | None, Scene]:
        queries = readings(target)
        # Memory searches the whole screen only for the names that are asked for, so this look is never left out.
        named = [each for query in queries for each in query.family() if each.label]
        quoted = {each.label for each in named if each.quoted}
        scene = self._observe(Depth.TEXT, tuple(dict.fromkeys(each.label for each in named)), quoted)
        match = best_match(target, scene)
        remembered = match is not None and any(Depth.MEMORY in element.depths for element in match.elements)
        needs_shapes = target.purpose in KIND_FOR_PURPOSE or any(
            query.relations or (query.kind and (query.kind.labelled or query.kind is CELL or not query.label))
            for query in queries
        )
        sure = match is not None and len(match.candidates) == 1 and match.candidates[0].likeness < Likeness.PICTURED
        # Words are greyed only beside others that are not, and so far only the wanted ones were read.
        if match and (_needs_state(match, target) or any(is_faint(each, scene) for each in match.elements)):
            sure = remembered = False
        if match and ((sure and not needs_shapes) or (remembered and _is_whole_description(match))):
            return match, scene
        full = self._observe(Depth.SHAPES, (), quoted)
        found = best_match(target, full)
        return (match, scene) if found is None and remembered else (found, full)

    def _observe(self, depth: Depth, wanted: Sequence[str], quoted: Collection[str]) -> Scene:
        scene = self._context.observe(depth, wanted)
        return read_again(scene, quoted, self._context.text) if any(each.words for each in scene.elements) else scene

    def _is_remembered(self, label: str) -> bool:
        names = (name for component in self._context.memory.components() for name in component.names)
        return any(likeness(label, name, read_from_pixels=False) is not None for name in names)


def _needs_state(match: Match, target: Target) -> bool:
    """Memory knows where a tick box is, and only its shape tells whether it is ticked."""
    kind = match.query.kind or KIND_FOR_PURPOSE.get(target.purpose)
    wanted = kind is not None and kind.roles <= TICKED_ROLES
    return any(from_pixels(element) and (wanted or element.role in TICKED_ROLES) for element in match.elements)


def _is_whole_description(match: Match) -> bool:
    """Whether memory knows the target by a name that the screen does not show, as for an icon."""
    return all(element.name != match.query.label or Depth.TEXT not in element.depths for element in match.elements)


def _structure_settles(match: Match, target: Target, scene: Scene) -> bool:
    """Whether reading the pixels could show neither a better match nor a rival."""
    best = match.candidates[0]
    if from_pixels(best.element):
        # With a secret to hide, even the cheapest look reads the text.
        return False
    if best.likeness > Likeness.CASE or (best.fit == Fit.POOR and target.purpose != "read"):
        return False
    window = scene.window(best.element.window)
    if window and (window.kind == "popup" or window.id == target.window):
        return True
    described = {element.window for element in scene.elements}
    showing = (each for each in scene.windows if not each.minimized and each.kind in ("normal", "dialog", "popup"))
    return all(each.id in described for each in showing)


def location_of(match: Match, target: Target, scene: Scene) -> Location:
    candidate = match.candidates[0]
    element = candidate.element
    if element.role in TICKED_ROLES and element.depths == {Depth.MEMORY}:
        # Its state was not seen, and must not pass for "unchecked".
        element = replace(element, role="control")
    # Elsewhere, faint words may be a hint, or a tab that is not in front.
    window = scene.window(element.window)
    is_command = element.role != "text" or match.query.kind is BUTTON or (window and window.kind == "popup")
    if is_command and is_greyed(element, scene):
        element = replace(element, states=element.states | {"disabled"})
    if target.purpose != "read" and (dialog := blocking_dialog(element.window, scene.windows)):
        raise refusals.blocked(element, dialog, scene)
    point = free_point(element, scene)
    if point is None:
        raise TargetNotFound(f"The {element} is covered by another window. Bring its window forward.", reason="blocked")
    how = _EVIDENCE[candidate.likeness] if match.query.label else "its role"
    if match.query.ordinal or match.query.relations:
        how += " and its place"
    evidence = f"{element}, by {how}, from {' and '.join(element.sources)}"
    weak = candidate.likeness == Likeness.PARTIAL or (candidate.fit == Fit.POOR and target.purpose != "read")
    # A bare word may be meant for a button that is still to come, and only happen to suit an icon.
    weak = weak or (candidate.likeness == Likeness.PICTURED and match.query.plain and match.query.label.isalpha())
    if match.query.offset:
        point, evidence = match.query.offset.point(element.box), f"a point measured from the {evidence}"
        if not element.box.contains(point):
            return _bare_point(point, evidence, scene)
    return Location(*point, element.box, "element", evidence, element, doubt="a better match may come" if weak else "")


def _bare_point(point: Point, evidence: str, scene: Scene) -> Location:
    if not scene.frame.box.contains(point):
        size = f"{scene.frame.box.width}×{scene.frame.box.height}"
        raise TargetNotFound(f"({point.x}, {point.y}) lies outside the screen, which is {size}.", reason="blocked")
    return Location(*point, Box.of_size(*point, 1, 1), "element", evidence)
