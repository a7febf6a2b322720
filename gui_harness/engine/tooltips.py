"""A tooltip may hide a target, or be the only name that an icon has."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from gui_harness.core.element import Element
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.engine.run_context import RunContext
from gui_harness.grounding.element.grounder import location_of
from gui_harness.grounding.element.labels import Likeness
from gui_harness.grounding.element.matching import best_match

_TOOLTIP_SECONDS = 0.9
_RESTING_SECONDS = 0.5
_REACH = 40
_ICON_SIDES = range(10, 65)


def clear(run: RunContext, waited: float) -> None:
    """The pointer, resting where the last click left it, may have raised a tooltip over the target.

    A page's tooltip is no window, so there the pointer leaves after a while, unless that might close a menu.
    """
    kinds = {each.kind for each in run.screen.latest.windows}
    unseen = run.screen.page and waited > _RESTING_SECONDS and "popup" not in kinds
    if run.sent_at["press"] > run.sent_at["hover"] and ("tooltip" in kinds or unseen):
        park_pointer(run)


def park_pointer(run: RunContext) -> None:
    if window := run.screen.latest.focused_window:
        run.sent_at["hover"] = time.monotonic()
        run.desktop.hover(Point(window.outer.center.x, max(1, window.outer.y0 + 2)))


def search(run: RunContext, target: Target) -> Iterator[Location | None]:
    """Rests the pointer on a page's nameless icons, one kind at a time so that a late target is not kept waiting."""
    scene = run.screen.observe(Depth.STRUCTURE)
    if not run.screen.page or run.dry_run or target.purpose not in ("click", "hover"):
        return
    if any(window.kind == "popup" for window in scene.windows):
        return
    alike: dict[object, list[Element]] = {}
    for each in scene.of_role("button", "icon", "link"):
        if not each.name and each.box.width in _ICON_SIDES and each.box.height in _ICON_SIDES:
            alike.setdefault((each.role, each.aliases or each.box.x0, each.box.width), []).append(each)
    for icons in alike.values():
        yield _among(run, target, scene, icons)


def _among(run: RunContext, target: Target, scene: Scene, icons: list[Element]) -> Location | None:
    """One speaks for the like icons of the other rows, but the one that is meant must say so itself."""
    if not (tip := _tooltip(run, icons[0])):
        return None
    ids = {each.id for each in icons}
    named = replace(scene, elements=tuple(replace(e, aliases=(tip,)) if e.id in ids else e for e in scene.elements))
    match = best_match(target, named)
    if not match or match.candidates[0].likeness > Likeness.CASE:
        return None
    meant = [each for each in match.elements if each.id == icons[0].id or _tooltip(run, each) == tip]
    if len(meant) != 1 or meant[0].id not in ids:
        return None
    candidates = tuple(each for each in match.candidates if each.element is meant[0])
    location = location_of(replace(match, candidates=candidates), target, named)
    return replace(location, evidence=f'{meant[0]}, by its tooltip "{tip}"')


def _tooltip(run: RunContext, icon: Element) -> str:
    def words() -> list[str]:
        near = run.screen.observe(Depth.STRUCTURE).overlapping(icon.box.grow(_REACH))
        return [each.name for each in near if each.role == "text"]

    # An earlier tooltip may be the very same words, and must have gone.
    park_pointer(run)
    run.screen.rest(_TOOLTIP_SECONDS / 3)
    before = words()
    run.desktop.hover(icon.box.center)
    shown = ([name for name in words() if name not in before] for _ in run.screen.tries(_TOOLTIP_SECONDS))
    tip = next(filter(None, shown), [""])[0]
    park_pointer(run)
    return tip
