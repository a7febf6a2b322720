"""Settles which icon is meant by resting the pointer on the likeliest, and reading their tooltips."""

from __future__ import annotations

import re
import time

from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth
from gui_harness.core.target import Location
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference
from gui_harness.grounding.element.labels import is_part, likeness
from gui_harness.grounding.icon import PLAUSIBLE, IconSearch, says_icon
from gui_harness.perception.icons.finder import Icon
from gui_harness.perception.icons.model import LETTERS, words_for_pictures
from gui_harness.perception.icons.patches import patch

# Toolkits wait between half a second and a second before they show one.
_APPEARS_SECONDS, _STAYS_SECONDS = 1.5, 0.25
# The odds from which an icon is worth a look, and from which its picture bears out a tooltip's synonym.
_POSSIBLE, _BORNE_OUT = 0.01, 0.1
_MOST_LIKELY, _MOST_ICONS, _MOST_SILENT = 5, 60, 5
# In pixels: how far the icon's own highlight reaches, and how far from it a tooltip lies.
_HIGHLIGHT, _ACROSS, _DOWN = 8, 400, 90
_SAME_LOOK = 0.02
# What follows the name: a shortcut, or a longer account.
_TAIL = re.compile(r"\s*(?:[(\[]|\b(?:Ctrl|Alt|Shift)\s?\+|\.\.\.|…).*")
_OTHER_COMMAND = re.compile(r"\b(?:as|preview|directly)\b", re.IGNORECASE)


def worth_hovering(search: IconSearch) -> list[Icon]:
    """Only a target that says "icon" is sought beyond the likeliest few."""
    likely = [icon for icon in search.icons if search.odds(icon) >= _POSSIBLE][:_MOST_LIKELY]
    others = [icon for icon in search.icons if icon not in likely and icon.odds[LETTERS] < 0.5]
    # Those that the model cannot place come first, and the smallest, which are often arrows, last.
    others.sort(key=lambda icon: (icon.box.area < 100, icon.certainty > 0.9))
    return (likely + others)[:_MOST_ICONS] if says_icon(search.target) else likely


def settle_by_tooltips(run: RunContext, search: IconSearch) -> Location | None:
    named: dict[str, list[Icon]] = {}
    alike: dict[str, list[Icon]] = {}
    seen: list[Icon] = []
    last, silent = "", 0
    for icon in worth_hovering(search):
        odds = search.odds(icon)
        if silent == _MOST_SILENT or (named and odds < PLAUSIBLE) or (alike and odds < _POSSIBLE):
            break
        if icon in seen:
            continue
        twins = [other for other in search.icons if _look_the_same(icon, other, search)]
        seen += twins
        tip = _tooltip(run, search, icon.box, last)
        last, silent = tip or last, 0 if tip else silent + 1
        name = _TAIL.sub("", tip)
        if likeness(search.label, name, read_from_pixels=True) is not None:
            named.setdefault(tip, []).extend(twins)
        elif _speaks_of(name, icon, search):
            alike.setdefault(tip, []).extend(twins)
    tips = named or alike
    return search.among((icon for icons in tips.values() for icon in icons), f'its tooltip "{next(iter(tips), "")}"')


def _look_the_same(one: Icon, other: Icon, search: IconSearch) -> bool:
    """Each row of a list has the same icons, and one tooltip tells of them all."""
    if abs(one.box.width - other.box.width) + abs(one.box.height - other.box.height) > 2:
        return False
    first, second = (patch(search.scene.frame.crop(each.box.grow(1)))[0] for each in (one, other))
    return bool(abs(first - second).mean() < _SAME_LOOK)


def _speaks_of(name: str, icon: Icon, search: IconSearch) -> bool:
    """Whether a tooltip has the label among its words, as "Print the page" has, or another word for the picture."""
    shown = [words for picture, words in words_for_pictures().items() if icon.odds[picture] >= _BORNE_OUT]
    synonyms = [word for words in shown if search.label.casefold() in words for word in words]
    if _OTHER_COMMAND.search(name):
        return False
    if any(is_part(word, name) for word in synonyms):
        return True
    return search.odds(icon) >= _POSSIBLE and is_part(search.label, name)


def _tooltip(run: RunContext, search: IconSearch, icon: Box, last: str) -> str:
    """The words that come up near an icon and stay. The last icon's may linger."""
    before, near = search.scene, icon.grow(_ACROSS, _DOWN).clip(search.scene.frame.box)
    sides = near._replace(y1=max(near.y0, icon.y0 - _HIGHLIGHT)), near._replace(y0=min(near.y1, icon.y1 + _HIGHLIGHT))
    run.sent_at["hover"] = time.monotonic()
    run.desktop.hover(icon.center)
    for _ in run.screen.tries(_APPEARS_SECONDS):
        frame = run.desktop.capture()
        if not any(difference(before.frame, frame, side) for side in sides):
            continue
        state = run.screen.rest(_STAYS_SECONDS)
        windows = [each.outer for each in state.windows if each.kind == "tooltip" and each.outer.overlaps(near)]
        places = windows or [box for side in sides if (box := difference(before.frame, state.frame, side))]
        if not places:
            continue
        area = Box.around(places)
        old = {each.name for each in before.overlapping(area)} if not windows else set()
        now = run.screen.observe(Depth.TEXT, region=area, frame=state.frame)
        lines = [each for each in now.elements if each.name and each.name not in old and each.box.share_in(area) > 0.7]
        if windows:
            lines = [each for each in lines if (window := now.window(each.window)) and window.kind == "tooltip"]
        if lines and lines[0].name != last:
            return lines[0].name
    return ""
