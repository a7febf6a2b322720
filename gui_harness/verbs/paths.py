"""`click File > Export > PDF`, and a click with keys held. A label that reads the same wins over either."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from gui_harness.core.effect import Effect
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound, UsageError
from gui_harness.core.keys import MODIFIERS, key_name
from gui_harness.core.verb import Parts, Verb
from gui_harness.engine.finding import Found
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import StepContext

HOLDING = "[ while holding {holding:keys}]"
# How long what was there before a click may stand in for what the click is about to show.
_STALE_SECONDS = 1.0


def with_holding(words: str, parts: Parts) -> str:
    """A model gives the keys apart."""
    return f"{words} while holding {parts.raw('holding')}" if parts.raw("holding") else words


def held_keys(words: str) -> tuple[str, tuple[str, ...]]:
    """The words without their `while holding shift`, and those keys."""
    found = re.fullmatch(r"(.+?),? while holding (?:down )?(?:the )?(.+?)(?: keys?)?(?: down)?", words, re.IGNORECASE)
    if found is None:
        return words, ()
    keys = {key_name(name) for name in re.split(r" ?\+ ?|,? and |, ", found[2])}
    if None in keys:
        return words, ()
    if not keys <= {*MODIFIERS}:
        raise UsageError(f"Only {', '.join(MODIFIERS)} can be held. Put a label in quotes.")
    return found[1], tuple(key for key in MODIFIERS if key in keys)


def is_there(turn: StepContext, description: str) -> bool:
    """Whether just these words are on the screen now."""
    try:
        return not turn.find(description, "hover", 0, use_model=False).location.doubt
    except (TargetNotFound, AmbiguousTarget) as refusal:
        return isinstance(refusal, AmbiguousTarget)


def chosen_reading(turn: StepContext, as_labels: Verb, first: str) -> Verb | None:
    """`as_labels` if the screen has its labels. None once the `first` target of the other reading shows."""
    for _ in turn.run.screen.tries(turn.seconds):
        if all(target in turn.step.pins or is_there(turn, target) for target in as_labels.targets):
            return as_labels
        with suppress(TargetNotFound):
            with suppress(AmbiguousTarget):
                turn.find(first, "hover", 0, use_model=False)
            break
    return None


@dataclass(frozen=True)
class ClickPath(Verb):
    as_label: Verb
    clicks: tuple[Verb, ...]

    @property
    def targets(self) -> tuple[str, ...]:
        return self.clicks[0].targets

    def perform(self, turn: StepContext) -> Effect | str:
        first, *rest = self.clicks
        whole = chosen_reading(turn, self.as_label, first.targets[0])
        first = first if whole else _menu_among_namesakes(turn, first)
        said = (whole or first).perform(turn)
        for click in rest if turn.found[-1].target.text == first.targets[0] else ():
            _await_inside(turn, turn.found[-1], click.targets[0])
            said = click.perform(turn)
        return said


def _menu_among_namesakes(turn: StepContext, click: Any) -> Verb:
    """A path begins at the menu "Slide", and not at a button of that name."""
    try:
        turn.find(click.target, "click", 0, use_model=False)
    except TargetNotFound:
        pass
    except AmbiguousTarget:
        if is_there(turn, menu := f"the {click.target} menu"):
            click = replace(click, target=menu)
    return cast("Verb", click)


def _await_inside(turn: StepContext, opener: Found, description: str) -> None:
    """`Edit > Delete` is never the Delete button that the window had all along."""
    element = opener.location.element
    is_menu = (element and element.role in ("menu", "menuitem")) or any(
        window.kind == "popup" for window in turn.changes[-1].opened
    )
    for _ in turn.run.screen.tries(turn.seconds if is_menu else _STALE_SECONDS):
        if not _was_there(turn.find(description, "click", use_model=False), opener):
            return
    if is_menu:
        raise TargetNotFound(f"{opener.target.description} opened nothing with {turn.shown(description)} in it.")


def _was_there(found: Found, opener: Found) -> bool:
    element, before = found.location.element, opener.scene
    if element and element.live:
        return any((each.name, each.box) == (element.name, element.box) for each in before.elements)
    return before.frame.captured and difference(before.frame, found.scene.frame, found.location.box) is None
