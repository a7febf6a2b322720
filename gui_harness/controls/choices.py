"""The drivers of lists that are chosen from: directly, or by opening them and clicking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gui_harness.controls import pointing, toggles
from gui_harness.controls.dropdowns import Dropdown, only_option
from gui_harness.core.effect import Effect
from gui_harness.core.element import Choices, Element
from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.quoting import escape, quote
from gui_harness.core.scene import Scene
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.matching import best_match
from gui_harness.grounding.element.roles import TICKED_ROLES
from gui_harness.language.steps import Items

_FLIP_SECONDS = 2.0


def descriptions(turn: StepContext, items: Items, purpose: str) -> Sequence[str]:
    """The whole list when it is one label on the screen, and else its parts."""
    if len(items.parts) > 1:
        try:
            return items.parts if turn.find(items.whole, purpose, 0, use_model=False).location.doubt else [items.whole]
        except TargetNotFound:
            return items.parts
    return items.parts


def pick(turn: StepContext, found: Found, *, adding: bool) -> Effect | str:
    element = found.location.element
    if element and element.role in TICKED_ROLES:
        return toggles.set_value(turn, found, True)
    location = turn.commit(found)
    if adding:
        return turn.act(lambda: turn.run.desktop.click(location.point, modifiers=("ctrl",))).describe()
    return pointing.click_at(turn, location)


def set_value(turn: StepContext, source: Found, items: Items) -> Effect | str:
    holder = source.location.element
    if holder and isinstance(holder.live, Choices):
        return _choose_directly(turn, source, holder.live, items)
    is_open = holder is not None and holder.role in ("list", "table")
    if (page := turn.run.screen.page) and holder and holder.live and not is_open:
        return Dropdown(turn, page, source, holder).choose(items)
    location = turn.commit(source, activates=False)
    if not items.parts:
        return "nothing to do"
    area = location.box
    if not is_open:
        change = turn.act(lambda: turn.run.desktop.click(location.point), reaction=_FLIP_SECONDS, quiet=0.1)
        area = next((window.box for window in change.opened), change.changed or area)
    # Only a list that stays open can give several.
    wanted = descriptions(turn, items, "select") if is_open else [items.whole]
    # The same words may stand in another list of the page.
    place = f" in {quote(escape(holder.name))}" if holder and holder.name and turn.run.screen.page else ""
    for index, description in enumerate(wanted):
        found = pointing.scroll_until(turn, area.center, description + place, "select", [(0, 2), (0, -2)])
        evidence = pick(turn, found, adding=index > 0)
    return _shown_choice(turn, holder, found) if holder and holder.role == "combobox" and holder.live else evidence


def _shown_choice(turn: StepContext, holder: Element, chosen: Found) -> Effect:
    name = chosen.location.element.name if chosen.location.element else ""
    for _ in turn.run.screen.tries(_FLIP_SECONDS):
        now = holder.live.refresh() if holder.live else None
        if now is None or name in (now.value, now.name):
            return Effect.confirmed(f'the list shows "{name}"')
    if now and holder.value and now.value == holder.value and chosen.location.element.live:  # type: ignore[union-attr]
        raise ActionFailed(f'The {holder} still shows "{now.value}".', reason="no_effect")
    return Effect.unconfirmed(f'"{name}" was clicked')


def _choose_directly(turn: StepContext, source: Found, choices: Choices, items: Items) -> Effect:
    options = choices.options()
    listed = tuple(Element("listitem", name, Box(0, n, 1, n + 1), ("dom",), id=n) for n, name in enumerate(options))

    def index_of(description: str) -> int:
        match = best_match(turn.target(description, "select"), Scene(source.scene.frame, listed))
        if match is None:
            some = ", ".join(f'"{name}"' for name in options[:12])
            label = turn.shown(description)
            raise TargetNotFound(f"The list has no {label}. It has {len(options)} options: {some}.")
        return only_option(match).id

    try:
        indexes = [index_of(items.whole)] if items.parts else []
    except TargetNotFound:
        indexes = [index_of(part) for part in items.parts]
    names = ", ".join(f'"{options[index]}"' for index in indexes)
    turn.commit(replace(source, target=turn.target(names, "choose")))
    turn.act(lambda: choices.choose(indexes), reaction=0.05)
    return Effect.confirmed(f"the list shows {names or 'nothing'}")
