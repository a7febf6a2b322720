"""Takes one choice off a list that holds several."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from gui_harness.controls.dropdowns import Dropdown, lists
from gui_harness.controls.options import found_at, label_of
from gui_harness.core.effect import Effect, joined
from gui_harness.core.element import Choices, Element
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.quoting import escape, quote
from gui_harness.core.scene import Depth
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.labels import plain
from gui_harness.grounding.element.layout import in_row

_SECONDS = 2.0


def holder_of(turn: StepContext, description: str) -> Found | None:
    """The one list in view that holds this choice."""
    label, scene = label_of(turn, description), turn.run.screen.observe(Depth.STRUCTURE)
    holders = [each for each in scene.of_role("combobox", "list") if lists(each.value or "", label)]
    if len(holders) > 1:
        raise AmbiguousTarget(f'{len(holders)} lists hold "{label}". Say which: deselect "{label}" from LIST.')
    return found_at(turn, holders[0], turn.target(description, "choose")) if holders else None


def remove(turn: StepContext, source: Found, description: str) -> Effect:
    holder, label = source.location.element, label_of(turn, description)
    before = _held(holder)
    if holder is None or before is None:
        raise ActionFailed(f"What {source.target.description} holds cannot be seen. Click the choice's × instead.")
    kept = [each for each in before if plain(each) != plain(label)]
    if kept == before:
        turn.commit(source, activates=False)
        return Effect.confirmed(f'the list does not hold "{label}"')
    if isinstance(choices := holder.live, Choices):
        turn.commit(source)
        indexes = [index for index, name in enumerate(choices.options()) if lists(", ".join(kept), name)]
        turn.act(partial(choices.choose, indexes), reaction=0.05)
    elif cross := _cross(turn, holder, label):
        turn.act(partial(turn.desktop.click, turn.commit(cross).point))
        Dropdown(turn, source).close()
    else:
        dropdown = Dropdown(turn, source)
        dropdown.open()
        if dropdown.options.has(description) or not dropdown.options.all():
            dropdown.click(description, dropdown.options.find(description))
        dropdown.close()
    for _ in turn.run.screen.tries(_SECONDS):
        # A list that holds nothing may show a prompt.
        if (now := _held(holder)) == kept or (not kept and now is not None and not set(now) & set(before)):
            turn.run.entered.add(_again(turn, source).location.element or holder)
            return Effect.confirmed(f'the list no longer holds "{label}"')
    shown = turn.run.secrets.redact(", ".join(now or ()))
    raise ActionFailed(f'"{label}" could not be taken off the {holder}, which shows "{shown}".', reason="no_effect")


def clear(turn: StepContext, source: Found) -> Effect | str:
    held = _held(source.location.element)
    if held is None:
        raise ActionFailed(f"What {source.target.description} holds cannot be seen, so nothing was cleared.")
    turn.commit(source, activates=False)
    removals = [remove(turn, _again(turn, source), quote(escape(name))) for name in held]
    return joined(list(removals)) or Effect.confirmed("the list holds nothing")


def _again(turn: StepContext, source: Found) -> Found:
    holder = source.location.element
    now = holder.live.refresh() if holder and holder.live else None
    turn.run.screen.observe(Depth.STRUCTURE)
    return found_at(turn, now, source.target) if now else source


def _held(holder: Element | None) -> list[str] | None:
    now = holder.live.refresh() if holder and holder.live else None
    return None if now is None or now.value is None else [each for each in now.value.split(", ") if each]


def _cross(turn: StepContext, holder: Element, label: str) -> Found | None:
    for sign in ("×", "delete icon"):
        with suppress(TargetNotFound, AmbiguousTarget):
            found = turn.find(f"the {sign} in {quote(escape(label))}", "click", 0, use_model=False)
            box = found.location.box
            return found if in_row(box, holder.box) or box.gap(holder.box) < 3 * box.height else None
    return None
