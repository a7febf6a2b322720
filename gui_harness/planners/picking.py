"""Makes steps of what a model picked out on the screen, by an element's number or by a point."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from gui_harness.core.errors import UnusableReply, UsageError
from gui_harness.core.geometry import Box, Point
from gui_harness.core.quoting import escape, quote
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.core.verb import Parts
from gui_harness.engine.describing import BARE_POINT, Describer
from gui_harness.grounding.element.layout import free_point
from gui_harness.grounding.element.naming import name_by_place
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Pin, Step

# How far around a point that lies on no control the screen must have stayed as it was.
_POINT_REACH = 6


@dataclass
class Picker:
    """Each method gives a target's words for one step, and ties them to the place in `pins`."""

    scene: Scene
    window: int | None = None
    # For the points of a drag, which may all lie on one control.
    exactly: bool = False
    pins: dict[str, Pin] = field(default_factory=dict)

    def by_id(self, number: object, description: str, *, reading: bool = False) -> str:
        element = next((each for each in self.scene.elements if str(each.id) == str(number).lstrip("#")), None)
        point = free_point(element, self.scene) if element else None
        if element is None or point is None:
            raise UnusableReply(f"There is no element {number!r:.20} in reach. Use a listed id, or a description.")
        placed = name_by_place(element, self.scene, window=self.window) if reading else None
        words = placed or Describer(self.scene, self.window).name(element) or description
        if not words:
            raise UnusableReply(f'Element {element.id} has no name, so describe it in "target" as well.')
        return self._pin(words, Location(*point, element.box, "element", f"{element}, by its id", element))

    def by_point(self, point: Point, description: str = "") -> str:
        """A point on a known control is that control. The words for any other hold only for this screen."""
        describer = Describer(self.scene, self.window)
        element = describer.control_at(point)
        if element and (words := describer.name_at(point, element, exactly=self.exactly)):
            whole = not self.exactly and describer.stands_for(element, point) and free_point(element, self.scene)
            return self._pin(
                words, Location(*(whole or point), element.box, "element", f"{element}, by a point", element)
            )
        box = element.box if element else Box.of_size(*point, 1, 1).grow(_POINT_REACH)
        words = quote(escape(f"{description or 'the point'} at ({point.x}, {point.y})"))
        return self._pin(words, Location(*point, box, BARE_POINT, description, element), follows=False)

    def _pin(self, words: str, location: Location, *, follows: bool = True) -> str:
        if words in self.pins and self.pins[words].location.point != location.point:
            raise UnusableReply(f"Two places are both called {words}. Describe them in different words.")
        self.pins[words] = Pin(location, self.scene, follows)
        return words


def with_known_variables(text: str, variables: Collection[str]) -> str:
    """Only the names of known variables, and of their columns, stay placeholders."""
    return re.sub(r"\$\{(?=([^{}.]*)[^{}]*\})?", lambda at: "${" if at[1] in variables else "$${", text)


def literal_text(text: str, variables: Collection[str]) -> str:
    return quote(with_known_variables(re.sub(r"\r\n?", "\n", text), variables))


def make_step(parser: Parser, name: str, written: Mapping[str, str], pins: Mapping[str, Pin]) -> Step:
    """A model's step in the form of that name, given each argument as it is written."""
    verb, form = next((verb, form) for verb in parser.verbs for form in verb.forms if form.name == name)
    text, action = form.write(written), verb.read(Parts.of({**written, **form.fixed}))
    # What is done must be what the trace and a saved flow say.
    if action is None or written.keys() - form.arguments.keys() or parser.parse(text) != [Step(text, action)]:
        raise UnusableReply(f"`{text}` is not what was meant. Word the action differently.")
    return Step(text, action, by_model=True, pins=pins)


def reworded(step: Step, targets: Mapping[str, str], parser: Parser) -> Step:
    """The step with other words for its targets. Words that would change what it does are not taken."""
    for old, new in targets.items():
        wanted = [new if each == old else each for each in step.action.targets]
        for found in reversed(list(re.finditer(re.escape(old), step.text))):
            text = step.text[: found.start()] + new + step.text[found.end() :]
            try:
                action = parser.parse_one(text).action
            except UsageError:
                continue
            if type(action) is type(step.action) and list(action.targets) == wanted:
                step = replace(step, text=text, action=action)
                break
    return step
