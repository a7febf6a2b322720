"""Waits for a target to appear, and makes sure that it is still there."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from gui_harness.core.element import Element, node_of
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.engine import tooltips
from gui_harness.engine.icon_tooltips import settle_by_tooltips, worth_hovering
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference
from gui_harness.grounding.element.grounder import location_of
from gui_harness.grounding.element.layout import same_program
from gui_harness.grounding.element.matching import best_match
from gui_harness.grounding.element.query import readings
from gui_harness.grounding.element.relations import names_window
from gui_harness.grounding.icon import says_icon
from gui_harness.language.steps import Pin

# How long a tie or a weak match may be a screen in mid-change, and how long to wait before paying for a model.
_PATIENCE = 1.0
_TOOLTIP_FADES = 0.3
_PASSIVE_PURPOSES = ("read", "hover")


@dataclass(frozen=True)
class Found:
    target: Target
    location: Location
    scene: Scene
    by_model: bool = False
    # Whether it was picked out of a scene, and its description made afterwards.
    picked: bool = False
    # Whether it is an icon that its description alone stands for, so that its look is worth remembering.
    memorable: bool = False
    # What finds it, when the target names an option that it does not show yet.
    holder: Target | None = None


def find(run: RunContext, target: Target, seconds: float, *, use_model: bool = True) -> Found:
    """Raises the last refusal once the time is up."""
    use_look, use_model = use_model, use_model and run.cascade.has_model
    hovered = False
    started, calls = time.monotonic(), run.meter.usage.model_calls
    doubted_since: float | None = None
    by_tooltip = tooltips.search(run, target)
    for last in run.screen.tries(seconds):
        now = time.monotonic()
        try:
            location = _doubting_strangers(run, target, _in_view_or_scrolled_to(run, target))
            _require_as_exact_as_before(run, target, location)
        except AmbiguousTarget:
            doubted_since = doubted_since or now
            if last or now - doubted_since > _PATIENCE or run.meter.usage.model_calls > calls:
                if use_look and (pictured := _namesake_by_look(run, target)):
                    return pictured
                raise
        except TargetNotFound as refusal:
            doubted_since = None
            tooltips.clear(run, now - started)
            waited = last or now - started > 2 * _PATIENCE
            # Any other wording may be meant for a button that is still to come, and is given all its time.
            if use_look and refusal.reason == "not_found" and (last or (use_model and waited) or says_icon(target)):
                hover = waited and not hovered
                hovered = hovered or waited
                if pictured := _by_look(run, target, hover=hover, last=last and not use_model):
                    return pictured
            if use_model and waited and refusal.reason == "not_found" and target.purpose != "caret":
                return Found(target, run.cascade.with_model(target), run.screen.latest, by_model=True)
            if last or run.meter.usage.model_calls > calls:
                raise
            if waited and refusal.reason == "not_found" and (icon := next(by_tooltip, None)):
                return Found(target, icon, run.screen.latest)
        else:
            doubted_since = doubted_since or now
            by_model = run.meter.usage.model_calls > calls
            ready = _is_enabled(location, target) and (not location.doubt or now - doubted_since > _PATIENCE)
            if (ready or last) and use_model and location.doubt and not by_model:
                return Found(target, run.cascade.with_model(target), run.screen.latest, by_model=True)
            if ready or last or by_model:
                return Found(target, location, run.screen.latest, by_model)
    raise AssertionError("the last try returns or raises")


def _by_look(run: RunContext, target: Target, *, hover: bool, last: bool) -> Found | None:
    if not (search := run.cascade.icon_search(target)):
        return None
    tie = None
    try:
        # "Close" is written as a label is, and a cross is no proof of it.
        if (not search.query.plain or target.text.islower()) and (location := search.by_look()):
            return Found(target, location, search.scene, memorable=search.is_whole and says_icon(target))
    except AmbiguousTarget as refusal:
        tie = refusal
    # The pointer would open another of its entries, or close it.
    menu_is_open = any(window.kind == "popup" for window in search.scene.windows)
    if hover and worth_hovering(search) and run.desktop.live and not (run.dry_run or menu_is_open):
        try:
            location = settle_by_tooltips(run, search)
        finally:
            tooltips.park_pointer(run)
            run.screen.rest(_TOOLTIP_FADES)
        if location:
            found = Found(target, location, search.scene, memorable=search.is_whole)
            if not still_there(run, found):
                raise TargetNotFound(f"The screen changed around the {location.element}.", reason="moved")
            return found
    if tie and last:
        raise tie
    return None


def _namesake_by_look(run: RunContext, target: Target) -> Found | None:
    """Of buttons that share a name and show no words, "the menu button" is the one that looks it."""
    if not target.text.islower() or not (search := run.cascade.icon_search(target)):
        return None
    match = best_match(target, search.scene)
    tied = match.elements if match and not any(each.words for each in match.elements) else []
    location = search.by_look() if tied and not run.screen.page else None
    is_one_of_them = location and any(each.box.contains(location.point) for each in tied)
    return Found(target, location, search.scene) if location and is_one_of_them else None


def _doubting_strangers(run: RunContext, target: Target, location: Location) -> Location:
    """A program in the background may show the very label that the one at work has yet to draw."""
    scene = run.screen.latest
    working, window = scene.window(target.window), scene.window_at(location.point)
    if not working or not window or window.kind == "popup" or same_program(window, working):
        return location
    strict = run.strict and target.purpose != "read"
    if (window.focused and not strict) or names_window(target, window):
        return location
    if location.doubt or strict:
        raise TargetNotFound(
            f'Nothing in "{working.title}" matches {target.description}. Another program has the {location.element}. '
            f'If you mean that, add: in "{window.title}".'
        )
    if target.purpose == "read":
        return location
    return replace(location, doubt="it is in another program", evidence=f'{location.evidence}, in "{window.title}"')


def _require_as_exact_as_before(run: RunContext, target: Target, location: Location) -> None:
    """After a login has expired, "Name" is part of "User name"."""
    if run.matched_exactly is None or target.purpose == "read":
        return
    if not location.doubt:
        run.matched_exactly.add(f"{target.purpose} {target.text}")
    elif f"{target.purpose} {target.text}" in run.matched_exactly:
        raise TargetNotFound(
            f"Only the {location.element} is like {target.description}, which this flow matched exactly before. "
            "This may be another page, such as a login.",
            reason="moved",
        )


def _is_enabled(location: Location, target: Target) -> bool:
    return target.purpose in _PASSIVE_PURPOSES or not (location.element and "disabled" in location.element.states)


def require_enabled(found: Found) -> None:
    if not _is_enabled(found.location, found.target):
        raise ActionFailed(f"The {found.location.element} is disabled.", reason="disabled")


def _in_view_or_scrolled_to(run: RunContext, target: Target) -> Location:
    # The third row of a page's table is not the third of those in view.
    counts_rows = any(part.counts_rows for query in readings(target) for part in query.family())
    if counts_rows and (counted := _on_whole_page(run, target)):
        return counted
    try:
        location = run.cascade.without_model(target)
    except TargetNotFound as refusal:
        if refusal.reason == "not_found" and (elsewhere := _on_whole_page(run, target)):
            return elsewhere
        raise
    # Only a label that fitted in part may have a better match out of view.
    weak = location.doubt and best_match(target, run.screen.latest)
    return (_on_whole_page(run, target) if weak and run.screen.page else None) or location


def _on_whole_page(run: RunContext, target: Target, *, may_scroll: bool = True) -> Location | None:
    """The target, or the header or heading that names it, may be out of view."""
    page, whole = run.screen.page, run.screen.whole_page()
    match = best_match(target, whole) if whole else None
    if not (page and whole and match):
        return None
    in_view = {(each.role, each.name, each.box) for each in run.screen.observe(Depth.STRUCTURE).elements}
    # A row, or a cell of several parts, has the id of one part.
    parts = (whole.elements[each.id - 1] for each in match.elements if each.id)
    away = [each for each in parts if (each.role, each.name, each.box) not in in_view]
    if len(match.elements) > 1:
        if len(away) < len(match.elements):
            return None
        raise AmbiguousTarget(f"{len(away)} elements out of view match. Scroll to the one that you mean, or say more.")
    if not away:
        return None if target.purpose == "caret" else location_of(match, target, whole)
    if run.dry_run or not may_scroll:
        return None
    page.reveal(away[0])
    page.settle(_PATIENCE)
    if target.purpose == "caret":
        return run.cascade.without_model(target)
    # A large page is slow to read again, and what is now in view may be enough to find the same node.
    scene = run.screen.observe(Depth.STRUCTURE)
    near = best_match(target, scene)
    if near and near.query == match.query and list(map(_node, near.elements)) == [_node(away[0])] != [None]:
        return location_of(near, target, scene)
    return _on_whole_page(run, target, may_scroll=False)


def _node(element: Element) -> object:
    """None for text, since one node may hold many lines."""
    return None if element.role == "text" else node_of(element)


def pinned(target: Target, pin: Pin) -> Found:
    return Found(target, pin.location, pin.scene, by_model=True, picked=True)


def still_there(run: RunContext, found: Found) -> bool:
    """Whether the target is as it was found, after time has passed."""
    location, element = found.location, found.location.element
    now = run.screen.observe(Depth.STRUCTURE)
    was_on, is_on = found.scene.window_at(location.point), now.window_at(location.point)
    if (was_on and was_on.id) != (is_on and is_on.id):
        return False
    # The same pixels may be another row's button, so its neighbours count too.
    across = is_on.box if is_on else now.frame.box
    row = Box(across.x0, location.box.y0 - 4, across.x1, location.box.y1 + 4)
    # One icon is like another, and only the caption under it says which file it is.
    around = location.box.grow(3 * location.box.height, location.box.height)
    if not run.screen.page and not any(difference(found.scene.frame, now.frame, area) for area in (row, around)):
        return True
    if element is not None and element.live is not None:
        area = Box(row.x0, location.y, row.x1, location.y + 1) if element.name else around
        return _names(area, element, found.scene) == _names(area, element, now) and any(
            (each.role, each.name, each.box, "disabled" in each.states)
            == (element.role, element.name, element.box, "disabled" in element.states)
            for each in now.at(location.point)
        )
    # What has a name is cheap to find again. An icon would cost a model call for each change around it.
    return not (element and element.name) and difference(found.scene.frame, now.frame, around) is None


def find_again(run: RunContext, found: Found) -> Found:
    target = found.holder or found.target
    if found.picked and any(query.ordinal for query in readings(target)):
        raise ActionFailed("The screen changed, and its place in a list may now be another's.", reason="moved")
    again = find(run, target, 0)
    return replace(again, target=found.target, holder=found.holder, by_model=again.by_model or found.by_model)


def _names(area: Box, target: Element, scene: Scene) -> set[str]:
    return {each.name for each in scene.overlapping(area) if each.live and each.window == target.window}
