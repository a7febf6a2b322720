"""Steps that use the pointer."""

from __future__ import annotations

from functools import partial

from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.geometry import Point
from gui_harness.core.target import Location
from gui_harness.desktops.programs import is_terminal
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import CALM_AFTER_TYPING, Change, StepContext
from gui_harness.language.steps import Click, Drag, Hover, PlaceCaret, Scroll

_DIALOG_SECONDS = 2.0
MOST_SCROLLS = 100


def click(turn: StepContext, action: Click) -> str:
    location = turn.commit(turn.find(action.target, "click"), activates=action.button != "right")
    desktop, window = turn.run.desktop, turn.found[-1].scene.window_at(location.point)
    if turn.step.by_model and action.button == "middle" and window and is_terminal(window.app):
        turn.run.guard.require_general("A model's pasting into a terminal")
    if not (location.element and location.element.live):
        turn.run.calm(turn.run.typed_at, CALM_AFTER_TYPING)
    effect = turn.act(lambda: desktop.click(location.point, action.button, action.count, action.modifiers))
    if location.doubt and location.element and location.element.role == "text" and not turn.found[-1].by_model:
        effect = effect if effect.changed else turn.extend_effect(turn.run.screen.settle(effect.after, reaction=1))
        if not effect.changed:
            raise ActionFailed(f"Only the {location.element} matches, and clicking it did nothing.", reason="no_effect")
    return _with_promised_dialog(turn, location, effect).describe(location)


def click_at(turn: StepContext, location: Location) -> str:
    effect = turn.act(lambda: turn.run.desktop.click(location.point))
    return _with_promised_dialog(turn, location, effect).describe(location)


def _with_promised_dialog(turn: StepContext, location: Location, effect: Change) -> Change:
    """A label that ends in an ellipsis opens a dialog, which may come well after its menu has gone."""
    screen, element = turn.run.screen, location.element
    if effect.opened or screen.page or not (element and element.name.rstrip().endswith(("...", "…"))):
        return effect
    known = {window.id for window in effect.after.windows}
    for _ in screen.tries(_DIALOG_SECONDS):
        if any(window.id not in known for window in screen.windows()):
            return turn.extend_effect(screen.settle(effect.after))
    return effect


def hover(turn: StepContext, action: Hover) -> str:
    location = turn.aim(action.target, "hover")
    return turn.act(lambda: turn.run.desktop.hover(location.point)).describe(location)


def drag(turn: StepContext, action: Drag) -> str:
    source, destination = turn.find(action.source, "hover"), turn.find(action.destination, "click")
    start, end = turn.commit(source), turn.commit(destination)
    return turn.act(lambda: turn.run.desktop.drag(start.point, end.point)).describe()


def place_caret(turn: StepContext, action: PlaceCaret) -> str:
    location = turn.commit(turn.find(action.target, "caret"), activates=False)
    turn.act(lambda: turn.run.desktop.click(location.point), reaction=0.05)
    return location.evidence


def select_text(turn: StepContext, found: Found) -> str:
    location = turn.commit(found, activates=False)
    if location.span is None:
        raise ActionFailed("That is a place between characters. Name a word, a line or a range to select.")
    desktop, (start, end) = turn.run.desktop, location.span
    turn.act(lambda: desktop.click(start), reaction=0.05)
    turn.act(lambda: desktop.click(end, modifiers=("shift",)))
    return location.evidence


def scroll(turn: StepContext, action: Scroll) -> str:
    point = turn.aim(action.over, "hover").point if action.over else _middle_of_the_work(turn)
    if action.until:
        found = scroll_until(turn, point, action.until, "hover", [(action.right, action.down)])
        return f"{turn.commit(found).evidence}, is in view"
    desktop = turn.run.desktop
    if not action.to_the_end:
        return turn.act(lambda: desktop.scroll(point, action.right, action.down)).describe()
    for _ in range(MOST_SCROLLS):
        if not turn.act(lambda: desktop.scroll(point, 0, 4 * action.down)).changed:
            return "it scrolls no further"
    raise ActionFailed(f"It had no end after {MOST_SCROLLS} turns of the wheel.")


def scroll_until(turn: StepContext, point: Point, description: str, purpose: str, ways: list[tuple[int, int]]) -> Found:
    """StepContext the wheel each way in turn, for as long as that moves anything, until the target shows."""
    weak: TargetNotFound | Found
    for _ in range(MOST_SCROLLS):
        try:
            weak = turn.find(description, purpose, 0, use_model=False)
            if not weak.location.doubt:
                return weak
        except TargetNotFound as refusal:
            weak = refusal
        while ways and not turn.act(partial(turn.run.desktop.scroll, point, *ways[0])).changed:
            ways = ways[1:]
        if not ways:
            break
    if isinstance(weak, TargetNotFound):
        raise weak
    return turn.find(description, purpose, 0, use_model=False)


def _middle_of_the_work(turn: StepContext) -> Point:
    glance = turn.run.screen.glance()
    menu = next((window for window in reversed(glance.windows) if window.kind == "popup"), None)
    window = menu or next((window for window in glance.windows if window.focused), None)
    return (window.box.clip(glance.frame.box) if window else glance.frame.box).center
