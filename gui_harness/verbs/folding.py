"""The verbs that open and close a tree's branches."""

from __future__ import annotations

from dataclasses import dataclass

from gui_harness.controls import trees
from gui_harness.core.effect import Effect
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.step_context import StepContext


@dataclass(frozen=True)
class Expand(Verb):
    target: str
    on: bool = True

    forms = (
        Form("expand", "expand {target}", "a tree's row or a folded section"),
        Form("collapse", "collapse {target}", fixed={"off": "collapse"}),
    )
    starts = "expand|collapse"
    wordings = (r"(?:(?P<off>collapse)|expand) (?P<target>.+)",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(parts.target(), not parts.raw("off"))

    def perform(self, turn: StepContext) -> Effect:
        return trees.set_value(turn, turn.find(self.target, "click"), self.on)
