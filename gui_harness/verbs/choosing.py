"""Steps that tick boxes and choose from lists, and the evidence that the state flipped."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from gui_harness.controls.dropdowns import Dropdown, only_option
from gui_harness.core.element import Choices, Element
from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.quoting import escape, quote
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine import finding
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.caret import is_text_position
from gui_harness.grounding.element.candidates import is_content
from gui_harness.grounding.element.matching import best_match
from gui_harness.grounding.element.roles import TICKED_ROLES
from gui_harness.language.steps import Check, Items, Select
from gui_harness.verbs import pointer

_FLIP_SECONDS = 2.0


def _descriptions(turn: StepContext, items: Items, purpose: str) -> Sequence[str]:
    """The whole list when it is one label on the screen, and else its parts."""
    if len(items.parts) > 1:
        try:
            return items.parts if turn.find(items.whole, purpose, 0, use_model=False).location.doubt else [items.whole]
        except TargetNotFound:
            return items.parts
    return items.parts


def check(turn: StepContext, action: Check) -> str:
    wanted = _descriptions(turn, action.items, "check")
    return "; ".join(_set_ticked(turn, turn.find(each, "check"), action.on) for each in wanted) or "nothing to do"


def _set_ticked(turn: StepContext, found: Found, on: bool) -> str:
    element, word = found.location.element, "checked" if on else "unchecked"
    if element is None or element.role in ("text", "icon", "control", "image"):
        raise ActionFailed("Whether it is ticked cannot be seen. Write a click in place of this step.")
    if ("checked" in element.states) == on:
        turn.commit(found, activates=False)
        return f"{element} was already {word}"
    pointer.click_at(turn, turn.commit(found))
    clicked_at = time.monotonic()
    for last in turn.run.screen.tries(_FLIP_SECONDS):
        now = _again(turn, element)
        if now is None and not element.live and turn.run.hovered_at < clicked_at:
            # Its look under the pointer may be one that is not known.
            finding.park_pointer(turn.run)
        # A box in a menu goes with its menu. On pixels, one in mid-animation is only unrecognised.
        if now is None and (last or element.live):
            return f"{element} was clicked, and is no longer in view"
        if now and ("checked" in now.states) == on:
            return f"{element} is now {word}"
    raise ActionFailed(f"The {element} was clicked, and did not become {word}.", reason="no_effect")


def _again(turn: StepContext, element: Element) -> Element | None:
    if element.live:
        return element.live.refresh()
    scene = turn.run.screen.observe(Depth.SHAPES)
    return next((each for each in scene.at(element.box.center) if each.role == element.role), None)


def select(turn: StepContext, action: Select) -> str:
    if action.source:
        return _select_from(turn, action)
    if is_text_position(action.items.whole):
        return pointer.select_text(turn, turn.find(action.items.whole, "caret"))
    wanted = _descriptions(turn, action.items, "select")
    return "; ".join(_select_one(turn, each, adding=index > 0) for index, each in enumerate(wanted)) or "nothing to do"


def _select_one(turn: StepContext, description: str, *, adding: bool) -> str:
    try:
        found = turn.find(description, "select")
    except TargetNotFound as refusal:
        try:
            return pointer.select_text(turn, turn.find(description, "caret", 0))
        except TargetNotFound:
            raise refusal from None
    element = found.location.element
    if element and is_content(element, found.scene):
        return pointer.select_text(turn, turn.find(description, "caret"))
    return _pick(turn, found, adding=adding)


def _pick(turn: StepContext, found: Found, *, adding: bool) -> str:
    element = found.location.element
    if element and element.role in TICKED_ROLES:
        return _set_ticked(turn, found, True)
    location = turn.commit(found)
    if adding:
        return turn.act(lambda: turn.run.desktop.click(location.point, modifiers=("ctrl",))).describe()
    return pointer.click_at(turn, location)


def _select_from(turn: StepContext, action: Select) -> str:
    source = turn.find(action.source, "choose")
    holder = source.location.element
    if holder and isinstance(holder.live, Choices):
        return _choose_directly(turn, source, holder.live, action.items)
    is_open = holder is not None and holder.role in ("list", "table")
    if (page := turn.run.screen.page) and holder and holder.live and not is_open:
        return Dropdown(turn, page, source, holder).choose(action.items)
    location = turn.commit(source, activates=False)
    if not action.items.parts:
        return "nothing to do"
    area = location.box
    if not is_open:
        effect = turn.act(lambda: turn.run.desktop.click(location.point), reaction=_FLIP_SECONDS, quiet=0.1)
        area = next((window.box for window in effect.opened), effect.changed or area)
    # Only a list that stays open can give several.
    wanted = _descriptions(turn, action.items, "select") if is_open else [action.items.whole]
    # The same words may stand in another list of the page.
    place = f" in {quote(escape(holder.name))}" if holder and holder.name and turn.run.screen.page else ""
    for index, description in enumerate(wanted):
        found = pointer.scroll_until(turn, area.center, description + place, "select", [(0, 2), (0, -2)])
        evidence = _pick(turn, found, adding=index > 0)
    return _shown_choice(turn, holder, found) if holder and holder.role == "combobox" and holder.live else evidence


def _shown_choice(turn: StepContext, holder: Element, chosen: Found) -> str:
    name = chosen.location.element.name if chosen.location.element else ""
    for _ in turn.run.screen.tries(_FLIP_SECONDS):
        now = _again(turn, holder)
        if now is None or name in (now.value, now.name):
            return f'the list shows "{name}"'
    if now and holder.value and now.value == holder.value and chosen.location.element.live:  # type: ignore[union-attr]
        raise ActionFailed(f'The {holder} still shows "{now.value}".', reason="no_effect")
    return f'"{name}" was clicked'


def _choose_directly(turn: StepContext, source: Found, choices: Choices, items: Items) -> str:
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
    return f"the list shows {names or 'nothing'}"
