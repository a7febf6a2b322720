"""What the caller has been told of the screen. An id stays with its element until the next `observe`."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from gui_harness.core.element import CONTAINER_ROLES, Element
from gui_harness.core.errors import UsageError
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.element.layout import free_point
from gui_harness.grounding.element.query import readings
from gui_harness.language.steps import Pin
from gui_harness.perception.compact import describe_element, describe_scene, describe_selection

_TOKENS = 1500
_MOST_NEAR = 5
_LEAST_LIKENESS = 50
# Each holds a frame.
_MOST_SCENES = 12


class Listing:
    def __init__(self, scene: Scene | None = None, shown: Iterable[Element] = ()) -> None:
        self._known = scene.elements if scene else ()
        self._numbers = itertools.count(max((each.id for each in self._known), default=0) + 1)
        # Each scene, with its elements by the ids that the caller has for them. The first is that of `observe`.
        self._told = [(scene, {each.id: each for each in shown})] if scene else []

    def changes(self, scene: Scene) -> str:
        """The windows, with the elements that are new or not as they were."""
        known, self._known = set(map(_state, self._known)), scene.elements
        changed = self._numbered(scene, [each for each in scene.elements if _state(each) not in known])
        listed = describe_scene(replace(scene, elements=changed), tokens=_TOKENS, place=lambda _: "")
        return f"{listed}\n{describe_selection(scene, numbered=False)}".strip()

    def near(self, description: str, scene: Scene) -> list[str]:
        labels = [query.label.casefold() for query in readings(Target(description)) if query.label]

        def likeness(element: Element) -> float:
            names = (element.name, *element.aliases)
            return max((fuzz.WRatio(label, name.casefold()) for label in labels for name in names), default=0)

        named = (each for each in scene.elements if len(each.name) > 1 and each.role not in CONTAINER_ROLES)
        best = [each for each in sorted(named, key=likeness, reverse=True) if likeness(each) >= _LEAST_LIKENESS]
        return [describe_element(each, lambda _: "") for each in self._numbered(scene, best[:_MOST_NEAR])]

    def pin(self, number: int) -> Pin:
        scene, element = next(((scene, ids[number]) for scene, ids in self._told if number in ids), (None, None))
        if scene is None or element is None:
            raise UsageError(f"The last observe has no element {number}. Give one of its ids, or one from a result.")
        point = free_point(element, scene)
        if point is None:
            raise UsageError(f"The {element} is behind another window. Focus its own first.")
        return Pin(Location(*point, element.box, "element", f"{element}, by its id", element), scene, follows=False)

    def _numbered(self, scene: Scene, elements: Sequence[Element]) -> tuple[Element, ...]:
        ids = {next(self._numbers): each for each in elements}
        if ids:
            self._told.append((scene, ids))
            del self._told[1:-_MOST_SCENES]
        return tuple(replace(each, id=number) for number, each in ids.items())


def _state(element: Element) -> object:
    return element.window, element.role, element.name, element.value, element.states, element.box
