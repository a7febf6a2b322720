"""Finds an option among those of one list, so that the same words elsewhere on the screen are never clicked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gui_harness.controls.pointing import MOST_SCROLLS
from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Element
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth
from gui_harness.core.target import Location, Target
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.labels import Likeness
from gui_harness.grounding.element.matching import Match, best_match
from gui_harness.grounding.element.query import readings
from gui_harness.language.steps import Items

_NO_OPTIONS = CONTAINER_ROLES | INPUT_ROLES | {"combobox", "scrollbar"}
# How long a part of a name is doubted, in case the whole name is still on its way.
_PATIENCE = 1.0
_FEWEST_ROWS = 3


def label_of(turn: StepContext, description: str) -> str:
    return readings(turn.target(description, "select"))[0].label


def match_among(turn: StepContext, description: str, options: Sequence[Element]) -> Match | None:
    """Each element of the match has its option's index as its id."""
    numbered = tuple(replace(each, id=number) for number, each in enumerate(options))
    scene = turn.run.secrets.scrub(replace(turn.run.screen.latest, elements=numbered, windows=()))
    return best_match(turn.target(description, "select"), scene)


def is_sure(match: Match | None) -> bool:
    return match is not None and match.candidates[0].likeness < Likeness.PARTIAL


def only_option(turn: StepContext, description: str, options: Sequence[Element]) -> Element:
    match = match_among(turn, description, options)
    if match is None:
        names = list(dict.fromkeys(each.name for each in options if each.name))
        some = turn.run.secrets.redact(", ".join(f'"{name}"' for name in names[:12]))
        said = f"It has {len(names)} options: {some}" if names else "It shows no options"
        raise TargetNotFound(f"The list has no {turn.shown(description)}. {said}.")
    if len(match.elements) > 1:
        same = ", ".join(f'"{each.name}"' for each in match.elements[:6])
        raise AmbiguousTarget(f"{len(match.elements)} options match: {same}. Give the whole name, or an ordinal.")
    return replace(options[match.elements[0].id], name=match.elements[0].name)


def parts_of(turn: StepContext, items: Items, options: Sequence[Element]) -> Sequence[str]:
    """The whole text when it is one option's name, commas and all."""
    is_one = len(items.parts) > 1 and is_sure(match_among(turn, items.whole, options))
    return [items.whole] if is_one else items.parts


def found_at(turn: StepContext, element: Element, target: Target) -> Found:
    """A part of a control, as something that can be committed to."""
    location = Location(*element.box.center, element.box, "element", str(element), element)
    return Found(target, location, turn.run.screen.latest)


class Options:
    """`pick` gives those elements of the screen that belong to the list. One look serves until the next input."""

    def __init__(self, turn: StepContext, pick: Callable[[Sequence[Element]], list[Element]]) -> None:
        self._turn, self._pick, self._screen = turn, pick, turn.run.screen
        self._looks: dict[bool, list[Element]] = {}
        self._inputs = 0

    def all(self, *, in_view: bool = False, anew: bool = False) -> list[Element]:
        page = self._screen.page
        whole = page is not None and not in_view
        if anew or self._inputs != len(self._turn.changes):
            self._looks, self._inputs = {}, len(self._turn.changes)
        if whole not in self._looks:
            options = self._among(
                page.page_elements(whole=whole) if page else self._screen.observe(Depth.STRUCTURE).elements
            )
            if not page and not any(each.name for each in options):
                options = self._among(self._screen.observe(Depth.TEXT).elements)
            self._looks[whole] = options
        return self._looks[whole]

    def _among(self, elements: Sequence[Element]) -> list[Element]:
        return [each for each in self._pick(elements) if each.role not in _NO_OPTIONS]

    def has(self, description: str, *, anew: bool = False) -> bool:
        return is_sure(match_among(self._turn, description, self.all(anew=anew)))

    def find(self, description: str, *, arriving: bool = False) -> Element:
        """It may be out of view, or not there yet. With `arriving`, it has just been asked for."""
        if not self.has(description):
            late = arriving or not self.all()
            if not (late and self._await(description)) and not self._scroll_to(description) and not late:
                self._await(description)
        return only_option(self._turn, description, self.all())

    def _await(self, description: str) -> bool:
        for _ in self._screen.tries(self._turn.seconds):
            if match_among(self._turn, description, self.all(anew=True)):
                patience = self._screen.tries(min(_PATIENCE, self._turn.seconds))
                return self.has(description) or any(self.has(description, anew=True) for _ in patience)
        return False

    def _scroll_to(self, description: str) -> bool:
        """A long list may hold only the options that are in view."""
        for way in (1, -1):
            for _ in range(MOST_SCROLLS):
                # With fewer rows it may be no list, and the wheel would change whatever is there.
                before = self.all(in_view=True)
                if len({each.box.y0 for each in before}) < _FEWEST_ROWS:
                    return False
                area = Box.around(each.box for each in before)
                # A stray word must not draw the pointer off the list.
                middle = sorted((each.box.center for each in before), key=lambda point: point.y)[len(before) // 2]
                notches = max(1, area.height // 150 if self._screen.page else len(before) // 5)
                self._turn.act(partial(self._turn.desktop.scroll, middle, 0, way * notches), reaction=0.15)
                if self.has(description):
                    return True
                if [each.name for each in self.all(in_view=True)] == [each.name for each in before]:
                    break
        return False

    def aim(self, description: str, option: Element) -> Found:
        """The option, brought into view."""
        if (page := self._screen.page) and option not in self.all(in_view=True):
            self._turn.act(partial(page.reveal, option), reaction=0.1)
            now = option.live.refresh() if option.live else None
            same = (each for each in self.all(in_view=True) if (each.role, each.name) == (option.role, option.name))
            if (shown := next((each for each in same if now and each.box.overlaps(now.box)), None)) is None:
                raise ActionFailed(f'The option "{option.name}" could not be brought into view.', reason="moved")
            option = shown
        doubt = "" if self.has(description) else "it is only a part of the option's name"
        location = Location(*option.box.center, option.box, "element", f"{option}, in the list", option, doubt=doubt)
        scene = self._screen.observe(Depth.STRUCTURE) if page else self._screen.latest
        return Found(self._turn.target(description, "select"), location, scene)
