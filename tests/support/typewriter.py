"""A text input with known character extents, for the caret grounder."""

from types import SimpleNamespace

import pytest

from gui_harness.core.element import Character, Element, Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.grounding.caret import CaretGrounder

SCREEN = Box(0, 0, 2000, 400)


class Typewriter:
    """An input whose characters are 10 by 20 pixels, from the top left of its box."""

    def __init__(self, text, box=SCREEN, role="textarea", states=("focused",), window=None, **more):
        self.text, self.asked = text, 0
        self.element = Element(role, "", box, value=text, states=frozenset(states), window=window, live=self, **more)

    def refresh(self):
        return self.element

    def characters(self, start, end):
        found = []
        for at in range(start, min(end, len(self.text))):
            self.asked += 1
            row, column = self.text.count("\n", 0, at), at - self.text.rfind("\n", 0, at) - 1
            found.append(
                Character(self.text[at], Box.of_size(column * 10, row * 20, 10, 20).shift(*self.element.box[:2]))
            )
        return found

    def offset(self, point):
        lines = self.text.split("\n")[: point.y // 20]
        return min(len(self.text), sum(len(line) + 1 for line in lines) + point.x // 10)

    def marked(self, location):
        """The line or lines around a location, with ‸ at a gap or ⟦⟧ around a stretch."""
        start, end = map(self.offset, location.span or (location.point,) * 2)
        inner = f"⟦{self.text[start:end]}⟧" if location.span else "‸"
        return self.text[:start].rpartition("\n")[2] + inner + self.text[end:].partition("\n")[0]


def ground(description, *inputs, model=None, **target):
    """Ground a description among inputs that give their extents. No pixels can be read."""
    windows = tuple(Window(number, "", "", SCREEN, SCREEN, focused=number == 1) for number in (1, 2))
    frame = Frame.on_demand(SCREEN, lambda: pytest.fail("the pixels were read"))
    scene = Scene(frame, tuple(each.element for each in inputs), windows)
    return CaretGrounder(SimpleNamespace(model=model)).ground(Target(description, **target), scene)
