"""Makes sure that what lies under the pointer, once it has arrived, is still the target."""

from __future__ import annotations

from dataclasses import replace

from gui_harness.core.desktop import CountsActions, MayDrawPointer
from gui_harness.core.element import CONTROL_ROLES, Element
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine import finding
from gui_harness.engine.finding import Found
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference
from gui_harness.grounding.element.labels import likeness

_HOVER_SECONDS = 0.05
_MOST_MOVES = 3


def arrive(run: RunContext, found: Found) -> Found:
    """Rows shift, and controls appear on hover. The pointer follows the target until it stays under it."""
    if isinstance(run.desktop, CountsActions):
        return found
    if isinstance(run.desktop, MayDrawPointer) and run.desktop.draws_pointer:
        return found if finding.still_there(run, found) else _follow(run, found)
    for _ in range(_MOST_MOVES):
        before = None if run.screen.page else run.screen.glance()
        run.desktop.hover(found.location.point)
        if before:
            after = run.screen.settle(before, reaction=_HOVER_SECONDS)
            if after.windows == before.windows and not difference(found.scene.frame, after.frame):
                return found
        if _is_under_pointer(run, found):
            return found
        again = _follow(run, found)
        if again.location.point == found.location.point and not _intruder(found, again.scene):
            return again
        found = again
    raise ActionFailed("The target moves away, or is covered, whenever the pointer comes to it.", reason="moved")


def _follow(run: RunContext, found: Found) -> Found:
    try:
        again = finding.find_again(run, found)
    except (TargetNotFound, AmbiguousTarget) as refusal:
        raise ActionFailed(f"When the pointer came to it, the target changed. {refusal}", reason="moved") from None
    finding.require_enabled(again)
    return replace(again, picked=found.picked)


def _is_under_pointer(run: RunContext, found: Found) -> bool:
    element, point = found.location.element, found.location.point
    named = element is not None and bool(element.name or element.live)
    now = run.screen.observe(Depth.TEXT if named and element and not element.live else Depth.STRUCTURE)
    was_on, is_on = (_window_under(scene, found) for scene in (found.scene, now))
    if element is None or not named or was_on != is_on:
        return was_on == is_on
    if _intruder(found, now):
        return False
    if element.live and not any((each.role, each.name) == (element.role, element.name) for each in now.at(point)):
        # Some controls are named only by their tooltip, or drawn anew for the pointer.
        fresh = element.live.refresh()
        return fresh is not None and fresh.name == element.name and fresh.box == element.box
    was, is_now = (_beside(found, scene) for scene in (found.scene, now))
    return was <= is_now or not is_now - was


def _window_under(scene: Scene, found: Found) -> int | None:
    windows = tuple(each for each in scene.windows if each.kind not in ("tooltip", "popup"))
    window = Scene(scene.frame, (), windows).window_at(found.location.point)
    return window.id if window else None


def _intruder(found: Found, now: Scene) -> bool:
    """Whether another control, or on pixels another label, has come to lie at the point."""
    element, point = found.location.element, found.location.point
    if element is None:
        return False
    known = {(each.role, each.name) for each in (element, *found.scene.at(point))}
    others = (each for each in now.at(point) if (each.role, each.name) not in known and each.window == element.window)
    if element.live:
        return any(each.role in CONTROL_ROLES and each.box.area <= element.box.area for each in others)
    return any(_is_another_label(each, element) for each in others)


def _is_another_label(seen: Element, target: Element) -> bool:
    from rapidfuzz import fuzz

    if (
        len(seen.name) < 3
        or len(target.name) < 2
        or likeness(target.name, seen.name, read_from_pixels=True) is not None
    ):
        return False
    return fuzz.partial_ratio(seen.name.casefold(), target.name.casefold()) < 75


def _beside(found: Found, scene: Scene) -> set[str]:
    """The words in its row, which tell one row's button from another's."""
    location, element = found.location, found.location.element
    level = (each for each in scene.elements if each.box.y0 <= location.y < each.box.y1 and element)
    same = (
        each for each in level if element and each.window == element.window and bool(each.live) == bool(element.live)
    )
    return {each.name for each in same if each.name and each.role in ("text", "cell", "link", "listitem")}
