"""What verbs and drivers share of the pointer's work."""

from __future__ import annotations

from collections import Counter
from functools import partial

from gui_harness.core.desktop import HoldsButton
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import Change, StepContext

_DIALOG_SECONDS = 2.0
_BLUR_SECONDS = 0.15
MOST_SCROLLS = 100


def press_button(turn: StepContext, location: Location) -> Change:
    """A field may change its value as the press takes the keyboard from it. Then the click is called off."""
    run, element = turn.run, location.element
    last = run.entered.entries[-1] if run.entered.entries else None
    window = turn.found[-1].scene.window(element.window) if element else None
    if (
        not (last and element and isinstance(run.desktop, HoldsButton) and last.element.role in ("field", "textarea"))
        or element.role not in (("button", "link") if element.live else ("button", "control", "text"))
        or (window is not None and window.kind == "popup")
        # A sign inside or beside a field clears it, or steps it.
        or len(element.name) < 2
        or element.box.overlaps(last.element.box)
    ):
        return turn.act(lambda: run.desktop.click(location.point))
    pressing = run.desktop.pressing(location.point, away=last.element.box.center)

    def send() -> None:
        with pressing:
            now = last.change() if _has_lost_keyboard(turn, last.element) else None
            # A suggestion may put itself into the field at the press.
            if now is not None and not (now and now in element.name):
                last.require_kept()

    return turn.act(send)


def _has_lost_keyboard(turn: StepContext, field: Element) -> bool:
    screen = turn.run.screen
    if field.live is None:
        screen.rest(_BLUR_SECONDS / 3)
        return True
    states = (field.live.refresh() for _ in screen.tries(0 if screen.page else _BLUR_SECONDS))
    return any(now is None or "focused" not in now.states for now in states)


def click_at(turn: StepContext, location: Location) -> str:
    change = turn.act(lambda: turn.run.desktop.click(location.point))
    return with_promised_dialog(turn, location, change).describe(location)


def with_promised_dialog(turn: StepContext, location: Location, change: Change) -> Change:
    """A label that ends in an ellipsis opens a dialog, which may come well after its menu has gone."""
    screen, element = turn.run.screen, location.element
    if change.opened or screen.page or not (element and element.name.rstrip().endswith(("...", "…"))):
        return change
    known = {window.id for window in change.after.windows}
    for _ in screen.tries(_DIALOG_SECONDS):
        if any(window.id not in known for window in screen.windows()):
            return turn.extend_change(screen.settle(change.after))
    return change


def wheel_to_end(turn: StepContext, point: Point, rows: int) -> bool:
    """Scroll down past about so many rows, or up, and on until nothing moves. Says whether anything did."""
    notches = max(10, min(abs(rows), 300)) * (1 if rows > 0 else -1)
    for turns in range(MOST_SCROLLS):
        if not turn.act(partial(turn.run.desktop.scroll, point, 0, notches), quiet=0.15).changed:
            return turns > 0
    raise ActionFailed("It does not stop scrolling, or keeps changing, so its end cannot be found.")


def scroll_until(turn: StepContext, point: Point, description: str, purpose: str, ways: list[tuple[int, int]]) -> Found:
    """Turn the wheel each way in turn, for as long as that moves anything, until the target shows."""
    weak: TargetNotFound | Found
    before: Scene | None = None
    for _ in range(MOST_SCROLLS):
        try:
            weak = turn.find(description, purpose, 0, use_model=False)
            if not weak.location.doubt:
                return weak
        except TargetNotFound as refusal:
            weak = refusal
        if before and max(map(abs, ways[0])) > 1 and _skipped(before, turn.run.screen.latest):
            turn.act(partial(turn.run.desktop.scroll, point, -ways[0][0], -ways[0][1]), quiet=0.1)
            before, ways = None, [(int(right / 2), int(down / 2)) for right, down in ways]
            continue
        before = turn.run.screen.latest
        while ways and not turn.act(partial(turn.run.desktop.scroll, point, *ways[0])).changed:
            ways = ways[1:]
        if not ways:
            break
    if isinstance(weak, TargetNotFound):
        raise weak
    return turn.find(description, purpose, 0, use_model=False)


def _skipped(before: Scene, after: Scene) -> bool:
    """Whether a turn of the wheel replaced all the rows of a list, and so may have passed some unseen."""
    old, new = (
        [(each.name, each.box) for each in scene.elements if each.live and each.name] for scene in (before, after)
    )
    # A name that stands in every row does not show how far they moved.
    gone, come = (
        {n for n, count in Counter(name for name, _ in set(a) - set(b)).items() if count == 1}
        for a, b in ((old, new), (new, old))
    )
    return bool(gone and come) and gone.isdisjoint(come)
