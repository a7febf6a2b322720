"""Ties the targets of a step to places that the caller picked out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gui_harness.core.errors import UsageError
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.element.matching import best_match
from gui_harness.grounding.element.naming import may_be_an_icon, name_element
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Pin, Step


def pin(step: Step, places: Sequence[Pin | None], parser: Parser) -> Step:
    """`places` are those of the step's targets, in their order. None leaves one to its words."""
    chosen = {index: place for index, place in enumerate(places) if place}
    if max(chosen) >= len(step.action.targets):
        raise UsageError(
            f"`{step.text}` has no such target. Give id or point with a step that names one, as in: "
            "click the gear icon. Give to_id or to_point with a drag."
        )
    for index, place in chosen.items():
        step = _with_own_name(step, index, place.location, place.scene, parser)
    targets = step.action.targets
    if len(set(targets)) < len(targets):
        raise UsageError("Describe the two ends of the drag in different words.")
    return replace(step, pins={targets[index]: place for index, place in chosen.items()})


def _with_own_name(step: Step, index: int, place: Location, scene: Scene, parser: Parser) -> Step:
    """Memory keeps a target under the step's words. Where the screen has words for it, those are the ones to keep."""
    element, targets = place.element, list(step.action.targets)
    if element is None or not element.name or may_be_an_icon(element):
        return step
    match = best_match(Target(targets[index]), scene)
    if match and place.grounder == "element" and not any(each.box.overlaps(element.box) for each in match.elements):
        raise UsageError(
            f"The step names the {match.elements[0]}, and its id is that of the {element}. Nothing was done. "
            "Make them agree, or observe again."
        )
    name = name_element(element, scene)
    if name is None:
        return step
    first_of_two = index < len(targets) - 1
    before, _, after = (step.text.partition if first_of_two else step.text.rpartition)(targets[index])
    targets[index] = name
    try:
        renamed = parser.parse_one(f"{before}{name}{after}")
    except UsageError:
        return step
    return renamed if type(renamed.action) is type(step.action) and list(renamed.action.targets) == targets else step
