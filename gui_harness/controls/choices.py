"""The drivers of lists that are chosen from. One that has to be opened is a `Dropdown`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gui_harness.controls import pointing, tags, toggles
from gui_harness.controls.dropdowns import Dropdown, lists
from gui_harness.controls.options import Options, match_among, only_option, parts_of
from gui_harness.core.effect import Effect, joined
from gui_harness.core.element import TICKED_ROLES, Choices, Element
from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.language.steps import Items

_SECONDS = 2.0
_ROWS = ("listitem", "cell")
_OPEN = ("list", "table", "group")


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
    if element and adding and "selected" in element.states:
        return Effect.confirmed(f"{element} was already selected")
    if adding:
        evidence = turn.act(partial(turn.desktop.click, location.point, modifiers=("ctrl",))).describe()
    else:
        evidence = pointing.click_at(turn, location)
    if element and element.live:
        return _read_row(turn, element) if element.role in _ROWS else evidence
    window = found.scene.window_at(location.point)
    is_command = (window and window.kind == "popup") or (element and element.role in ("button", "link", "tab"))
    return evidence if is_command else Effect.unconfirmed(f"{found.target.description} was clicked")


def _read_row(turn: StepContext, row: Element) -> Effect:
    """Some lists say of no row that it is selected, and others go away at a click."""
    for _ in turn.run.screen.tries(_SECONDS):
        rows = [
            each for each in turn.run.screen.observe(Depth.STRUCTURE).elements if each.within[:-1] == row.within[:-1]
        ]
        selected = [each for each in rows if each.role == row.role and each.states & {"selected", "checked"}]
        if any(each.name == row.name for each in selected):
            return Effect.confirmed(f"{row} is selected")
        rivals = [each for each in selected if each.within == row.within and each.box.x0 == row.box.x0]
        if not rivals or not any(each.name == row.name for each in rows):
            return Effect.unconfirmed(f"{row} was clicked")
    raise ActionFailed(f'The {row} was clicked, and "{rivals[0].name}" is still selected.', reason="no_effect")


def set_value(turn: StepContext, source: Found, items: Items) -> Effect | str:
    holder = source.location.element
    if holder and isinstance(holder.live, Choices):
        return _choose_directly(turn, source, holder, holder.live, items)
    if holder and _is_open(holder, source.scene):
        return _choose_in_open(turn, source, holder, items)
    return Dropdown(turn, source).choose(items) if items.parts else tags.clear(turn, source)


def _is_open(holder: Element, scene: Scene) -> bool:
    """On pixels, a list that is always open looks like a text area, or like a field with several lines."""
    if holder.live or holder.role in _OPEN:
        return holder.role in _OPEN
    inside = (each for each in scene.overlapping(holder.box) if each.role == "text" and each.window == holder.window)
    return holder.role == "textarea" or len({each.box.y0 // 8 for each in inside}) > 2


def _choose_in_open(turn: StepContext, source: Found, holder: Element, items: Items) -> Effect | str:
    def inside(elements: Sequence[Element]) -> list[Element]:
        box = ((holder.live and holder.live.refresh()) or holder).box if turn.run.screen.page else holder.box
        own = (each for each in elements if each.window == holder.window)
        return [
            each
            for each in own
            if box.contains(each.box.center) or (holder.name and any(name == holder.name for _, name in each.within))
        ]

    turn.commit(source, activates=False)
    options = Options(turn, inside)
    outcomes: list[Effect | str] = []
    if not items.parts:
        return _clear_open(turn, source, options)
    for description in parts_of(turn, items, options.all()):
        option = options.find(description)
        if option.role in _ROWS or option.role in TICKED_ROLES or (option.live and option.role != "text"):
            found = options.aim(description, option)
        else:
            found = _with_its_tick(turn, options.aim(description, option), holder.box)
        outcome = pick(turn, found, adding=bool(outcomes))
        outcomes.append(Effect.unconfirmed(outcome) if isinstance(outcome, str) else outcome)
    return joined(outcomes)


def _with_its_tick(turn: StepContext, words: Found, area: Box) -> Found:
    """Bare words in a group may be the label of a radio button."""
    try:
        ticked = turn.find(words.target.text, "check", 0, use_model=False)
    except TargetNotFound:
        return words
    element = ticked.location.element
    return ticked if element and element.role in TICKED_ROLES and area.grow(4).contains(element.box.center) else words


def _clear_open(turn: StepContext, source: Found, options: Options) -> Effect:
    def chosen() -> list[Element]:
        return [each for each in options.all(anew=True) if each.states & {"selected", "checked"}]

    if not any(each.live or each.role in TICKED_ROLES for each in options.all()):
        raise ActionFailed(f"What is selected in the {source.location.element} cannot be seen, so nothing was cleared.")
    for option in chosen():
        if any(each.name == option.name for each in chosen()):
            point = turn.commit(options.aim(source.target.text, option), activates=False).point
            turn.act(partial(turn.desktop.click, point, modifiers=() if option.role in TICKED_ROLES else ("ctrl",)))
    for _ in turn.run.screen.tries(_SECONDS):
        if not (left := chosen()):
            return Effect.confirmed("nothing is selected")
    raise ActionFailed(f"The {left[0]} is still selected. This list may need a choice.", reason="no_effect")


def require_nothing_chosen(turn: StepContext) -> Effect:
    """`select nothing` with no list clears nothing, and so is right only where nothing is chosen."""
    scene = turn.run.screen.observe()
    window = scene.focused_window
    here = [each for each in scene.elements if window is None or each.window == window.id]
    choosable = [each for each in here if each.role in ("checkbox", "radio", "listitem")]
    chosen = next((each for each in choosable if each.states & {"selected", "checked", "mixed"}), None)
    if chosen or not choosable:
        why = f"The {chosen} is selected" if chosen else "No list or tick box is in view"
        raise ActionFailed(f"{why}, and nothing was cleared. Write: select nothing from LIST.", reason="no_effect")
    return Effect.confirmed("nothing is selected")


def _choose_directly(turn: StepContext, source: Found, holder: Element, choices: Choices, items: Items) -> Effect:
    # The options may arrive after the list does.
    for _ in turn.run.screen.tries(turn.seconds):
        listed = [
            Element("listitem", name, Box(0, n, 1, n + 1), holder.sources) for n, name in enumerate(choices.options())
        ]
        wanted = parts_of(turn, items, listed)
        if all(match_among(turn, each, listed) for each in wanted):
            break
        if items.parts and match_among(turn, items.whole, listed):
            wanted = [items.whole]
            break
    chosen = [only_option(turn, each, listed) for each in wanted]
    names = ", ".join(f'"{each.name}"' for each in chosen)
    turn.commit(replace(source, target=turn.target(names, "choose"), holder=source.target))
    turn.act(lambda: choices.choose([each.box.y0 for each in chosen]), reaction=0.05)
    for _ in turn.run.screen.tries(_SECONDS):
        if (now := holder.live.refresh() if holder.live else None) is None:
            return Effect.unconfirmed(f"{names or 'nothing'} was chosen, and the list is no longer in view")
        shown = now.value or ""
        if all(lists(shown, each.name) for each in chosen) and len(shown) == len(", ".join(c.name for c in chosen)):
            turn.run.entered.add(now)
            return Effect.confirmed(f"the list shows {names or 'nothing'}")
    shown = turn.run.secrets.redact(shown)
    raise ActionFailed(f'The {holder} shows "{shown}", and not {names or "nothing"}.', reason="no_effect")
