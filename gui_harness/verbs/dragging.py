"""`drag`: to a target, by a distance, or through other places on the way, with or without keys held."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gui_harness.core.desktop import Capability
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Point
from gui_harness.core.quoting import VARIABLE
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.arrival import arrive
from gui_harness.engine.step_context import StepContext
from gui_harness.language import values
from gui_harness.verbs.paths import HOLDING, chosen_reading, held_keys, with_holding

_MOST_LAYOUTS = 3
_PIXELS = rf"([-+]?\d{{1,5}}|{VARIABLE})(?: ?px| pixels)?"
_BY = re.compile(rf"(.+) by \(?{_PIXELS} ?, ?{_PIXELS}\)?", re.IGNORECASE)
_TO = re.compile(r"(.+?) (?<!next )(?:to|onto|into) (.+)", re.IGNORECASE)
# The comma in "30%, 40% of the canvas" joins.
_BETWEEN_PLACES = re.compile(r",? (?:and|then|through)(?: through)? |(?<![\d%]), |, (?![-\d])", re.IGNORECASE)


@dataclass(frozen=True)
class Drag(Verb):
    target: str
    to: str = ""
    through: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    # The same words as a plain drag between two labels, one of which has a "through", a "by" or a "while" in it.
    as_labels: Drag | None = None

    forms = (
        Form("drag", "drag {target} to {to:target}" + HOLDING),
        Form("drag_through", "drag {target} through {through:targets} to {to:target}" + HOLDING),
    )
    hint = "Say where to: drag A to B, or drag A by 100, 0."
    wordings = (r"drag (?:from )?(?P<words>.+)",)

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        start = " through ".join(filter(None, (parts.raw("target"), parts.raw("through"))))
        words, written = (
            parts.raw("words") or with_holding(f"{start} to {parts.raw('to')}", parts),
            parts.masked.written,
        )
        plain = cls(written(found[1]), written(found[2])) if (found := _TO.fullmatch(words)) else None
        words, keys = held_keys(words)
        if found := _BY.fullmatch(words):
            return cls(written(found[1]), by=(written(found[2]), written(found[3])), modifiers=keys, as_labels=plain)
        if not (found := _TO.fullmatch(words)):
            return None
        start, *way = re.split(r",? through ", found[1], maxsplit=1, flags=re.IGNORECASE)
        through = tuple(written(place) for each in way for place in _BETWEEN_PLACES.split(each.rstrip(",")))
        return cls(written(start), written(found[2]), through, (), keys, plain) if through or keys else plain

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.target, *self.through, self.to)))

    @property
    def needs(self) -> tuple[Capability, ...]:
        return ("paths",) if self.modifiers or len(self.through) > 1 else ()

    def perform(self, turn: StepContext) -> str:
        if self.as_labels and chosen_reading(turn, self.as_labels, self.target):
            return self.as_labels.perform(turn)
        path = self._path(turn)
        if self.by:
            right, down = (round(values.number(turn.fill(distance)).value) for distance in self.by)
            path.append(Point(path[0].x + right, path[0].y + down))
            if not turn.found[-1].scene.frame.box.contains(path[-1]):
                raise ActionFailed(f"The drag would end off the screen, at ({path[-1].x}, {path[-1].y}).")
        desktop = turn.run.desktop
        if len(path) == 2 and not self.modifiers:
            return turn.act(lambda: desktop.drag(*path)).describe()
        return turn.act(lambda: desktop.drag_along(path, "left", self.modifiers)).describe()

    def _path(self, turn: StepContext) -> list[Point]:
        """Its start is checked last, since an earlier drag may only now be closing the gap that it left."""
        run = turn.run
        for _ in range(_MOST_LAYOUTS):
            found = [turn.find(place, "hover") for place in (self.target, *self.through)]
            found += [turn.find(self.to, "click")] if self.to else []
            path = [turn.commit(each).point for each in found]
            if run.dry_run or not run.desktop.live or arrive(run, turn.found[-len(found)]).location.point == path[0]:
                return path
            del turn.found[-len(found) :]
        raise ActionFailed("What was to be dragged kept moving.", reason="moved")
