"""What is looked for, and where it was found."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gui_harness.core.element import Element
from gui_harness.core.geometry import Box, Point

VARIABLE = re.compile(r"\$\$\{|\$\{([^{}]*)\}")


def fill(text: str, values: Mapping[str, str]) -> str:
    """Replace each `${name}` by its value, in one pass so that a value is never read as a template."""
    return VARIABLE.sub(lambda found: "${" if found[1] is None else values.get(found[1], found[0]), text)


@dataclass(frozen=True)
class Target:
    """A description of something on the screen.

    `text` still holds its `${name}` placeholders. A grounder that parses it calls `fill` on the pieces afterwards,
    so that a value is never taken for grammar. Any other grounder reads `description`.
    """

    text: str
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    # What will be done there: `click`, `type`, `check`, `select`, `read` or `caret`.
    purpose: str = "click"
    # The window that the task is working in. It settles a tie between programs.
    window: int | None = None
    # Where an earlier grounder believed the target to be, without being sure.
    hint: Box | None = None

    def fill(self, piece: str) -> str:
        return fill(piece, self.values)

    @property
    def description(self) -> str:
        return self.fill(self.text)


@dataclass(frozen=True)
class Location:
    """Where a target is, which grounder decided, and on what evidence."""

    x: int
    y: int
    box: Box
    grounder: str
    evidence: str = ""
    element: Element | None = field(default=None, repr=False)
    # For a stretch of text: the caret places before its first character and after its last.
    span: tuple[Point, Point] | None = field(default=None, repr=False)
    # Why a closer look is advisable. Empty when the grounder is sure.
    doubt: str = field(default="", repr=False)
    # Whether the place is a model's answer.
    by_model: bool = field(default=False, repr=False)
    # Where a model had to read the description: other words that find the same place without one.
    wording: str = field(default="", repr=False)
    # For a place in a text that its program describes: the offsets of its one or two ends.
    offsets: tuple[int, ...] = field(default=(), repr=False)

    @property
    def point(self) -> Point:
        return Point(self.x, self.y)

    def to_dict(self) -> dict[str, Any]:
        return {"x": self.x, "y": self.y, "box": list(self.box), "grounder": self.grounder, "evidence": self.evidence}
