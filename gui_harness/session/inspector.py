"""Names the controls on the screen for a person who writes steps, and says which steps fit each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rapidfuzz import fuzz

from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Element
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.engine.screen import difference
from gui_harness.flows.recording.targets import meant_at
from gui_harness.flows.writing import literal
from gui_harness.grounding.element.matching import best_match
from gui_harness.grounding.element.naming import may_be_an_icon, name_by_place, name_element
from gui_harness.session.session import Session

_MOST_NEAR = 5
_LEAST_LIKENESS = 45
# A match that is this far behind the best is not near.
_MOST_BEHIND = 20
_LONGEST_LABEL = 100
_REACTION_SECONDS = 0.2
Control = dict[str, Any]


class Inspector:
    """The caller holds the desktop. The screen is read again only when it has changed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._seen: tuple[Any, Scene] | None = None
        self._clicked_password = False

    def forget(self) -> None:
        """After input, which may change what the pixels do not show, such as where the keyboard is."""
        self._seen = None

    @contextmanager
    def moving_keyboard(self, clicked: Point | None) -> Iterator[None]:
        """Around a click or a key. A program takes a moment to say where the keyboard has gone."""
        under = self.scene().at(clicked) if clicked else ()
        self._clicked_password = any("password" in each.states for each in under)
        before = self._session.screen.glance()
        yield
        self._session.screen.settle(before, reaction=_REACTION_SECONDS)
        self.forget()

    def scene(self) -> Scene:
        frame = self._session.capture()
        if self._seen is None or difference(self._seen[0], frame):
            self._seen = frame, self._session.observe()
        return self._seen[1]

    def controls(self) -> list[Control]:
        """All of them in reading order, with no `words`, which are slow to prove unique."""
        return [
            {**_place(each), "role": each.role, "label": literal(each.name) if _has_label(each) else None}
            for each in self._usable()
        ]

    def at(self, point: Point) -> Control | None:
        scene = self.scene()
        element = meant_at(scene, point, scene.window_at(point))
        if element is None:
            return None
        words = self._words(element)
        table = next((each for each in scene.at(point) if each.role == "table"), None)
        steps = [*(_steps_for(element, words, scene) if words else ())]
        steps += [f"read {name} as NAME" for name in [table and name_element(table, scene)] if name]
        return {**_place(element), "role": element.role, "words": words, "steps": steps}

    def near(self, target: str, variables: Mapping[str, str]) -> list[Control]:
        """What a target that was not found, or not told apart, may have meant."""
        wanted = Target(target, variables)
        match = best_match(wanted, self.scene())
        label = wanted.description.casefold().removeprefix("the ").replace('"', "")

        def likeness(element: Element) -> float:
            name = element.name.casefold()
            tied = match is not None and element in match.elements
            return 100 * tied + max(fuzz.ratio(label, name), fuzz.ratio(label, f"{name} {element.role}") * bool(name))

        ranked = sorted(self._usable(), key=likeness, reverse=True)[:_MOST_NEAR]
        least = max([_LEAST_LIKENESS, *(min(likeness(each), 100) - _MOST_BEHIND for each in ranked)])
        named = ((each, self._words(each)) for each in ranked if likeness(each) >= least)
        return [{**_place(each), "words": words} for each, words in named if words]

    def types_a_password(self) -> bool:
        """Where nothing says which field has the keyboard, any password field in view may have it."""
        elements = self.scene().elements
        focused = [each for each in elements if "focused" in each.states and each.role in INPUT_ROLES]
        return self._clicked_password or any("password" in each.states for each in focused or elements)

    def _usable(self) -> list[Element]:
        return [each for each in self.scene().elements if each.role not in CONTAINER_ROLES]

    def _words(self, element: Element) -> str | None:
        # With no window to prefer, so that they hold wherever the keyboard is.
        return None if may_be_an_icon(element) else name_element(element, self.scene())


def _has_label(element: Element) -> bool:
    return 0 < len(element.name) <= _LONGEST_LABEL and element.name.isprintable()


def _place(element: Element) -> Control:
    return {"x": element.box.center.x, "y": element.box.center.y, "box": list(element.box)}


def _steps_for(element: Element, words: str, scene: Scene) -> Iterator[str]:
    role, has_value = element.role, element.role in (*INPUT_ROLES, "combobox", "slider")
    if role in (*INPUT_ROLES, "slider") or "editable" in element.states:
        yield f'type "TEXT" into {words}'
    if role == "combobox":
        yield f'select "TEXT" from {words}'
    if role in ("checkbox", "radio", "switch"):
        yield from (f"check {words}", *[f"uncheck {words}"] * (role != "radio"), f"expect {words} to be checked")
    yield f"click {words}"
    if "password" not in element.states:
        if has_value or role in ("text", "cell", "link", "listitem"):
            yield f"read {name_by_place(element, scene) or words} as NAME"
        yield f'expect {words} to be "TEXT"' if has_value else f"expect {words}"
