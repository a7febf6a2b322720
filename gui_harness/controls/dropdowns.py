"""Chooses from a list that a web page draws itself, and confirms that the list then shows the choice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gui_harness.controls import pointing
from gui_harness.core.desktop import Page
from gui_harness.core.effect import Effect
from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Element, Window
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext, focused_element
from gui_harness.grounding.element.labels import Likeness, plain
from gui_harness.grounding.element.matching import Match, best_match
from gui_harness.grounding.element.query import readings
from gui_harness.language.steps import Items

_SECONDS = 2.0
_CLOSING_SECONDS = 0.4


class Dropdown:
    """Its options are what opening it showed, so that the same words elsewhere on the page are never clicked."""

    def __init__(self, turn: StepContext, page: Page, source: Found, holder: Element) -> None:
        self._turn, self._page, self._source, self._holder = turn, page, source, holder
        self._screen, self._desktop = turn.run.screen, turn.run.desktop
        # What was there before it was opened.
        self._known: set[tuple[str, str]] | None = None
        self._other_popups = {holder.window}
        self._filter = ""

    def choose(self, items: Items) -> Effect | str:
        self._turn.commit(self._source, activates=False)
        if not items.parts:
            return "nothing to do"
        if not (self._popup() and self._holder.states & {"expanded", "focused"}):
            self._open(self._source.location.point)
        is_one = len(items.parts) == 1 or _is_sure(self._match(items.whole))
        wanted = [items.whole] if is_one else items.parts
        names = [self._choose(description, again=index > 0) for index, description in enumerate(wanted)]
        # A list that takes several stays open, over whatever the next step needs.
        if all(self._popup() for _ in self._screen.tries(_CLOSING_SECONDS)):
            self._turn.act(partial(self._desktop.press, Chord("escape")))
        return self._confirm(names)

    def _now(self) -> Element | None:
        return self._holder.live.refresh() if self._holder.live else None

    def _popup(self) -> Window | None:
        opened = (each for each in reversed(self._screen.windows()) if each.kind == "popup")
        return next((each for each in opened if each.id not in self._other_popups), None)

    def _open(self, point: Point) -> None:
        if self._known is None:
            self._other_popups |= {each.id for each in self._screen.windows()}
            self._known = {(each.role, each.name) for each in self._page.page_elements(whole=True)}
        self._turn.act(partial(self._desktop.click, point))

    def _options(self, *, whole: bool = False) -> list[Element]:
        popup, elements = self._popup(), self._page.page_elements(whole=whole)
        if popup:
            shown = [each for each in elements if each.window == popup.id]
        else:
            # Not by their places, since opening a list may move the rest of the page.
            fresh = (each for each in elements if self._known and (each.role, each.name) not in self._known)
            holder = self._now() or self._holder
            shown = [each for each in fresh if not holder.box.contains(each.box.center)]
        return [each for each in shown if each.role not in CONTAINER_ROLES | INPUT_ROLES | {"combobox"}]

    def _match(self, description: str, *, whole: bool = True) -> Match | None:
        options = (replace(each, id=number) for number, each in enumerate(self._options(whole=whole), 1))
        scene = self._turn.run.secrets.scrub(Scene(self._screen.latest.frame, tuple(options)))
        return best_match(self._turn.target(description, "select"), scene)

    def _choose(self, description: str, *, again: bool) -> str:
        now = self._now()
        if again and now and not self._popup():
            self._open(now.box.center)
        held = _choices(now or self._holder)
        label = self._label(description)
        # A list of several may leave out what it holds already, and otherwise a second click takes it off again.
        if label in held and self._options() and not _is_sure(self._match(description)):
            return label
        option = self._find(description)
        if not (option.name in held and option.states & {"selected", "checked"}):
            self._click(description, option)
        return option.name

    def _label(self, description: str) -> str:
        return readings(self._turn.target(description, "select"))[0].label

    def _find(self, description: str) -> Element:
        if not _is_sure(self._match(description)):
            self._type_filter(description)
            for _ in self._screen.tries(self._turn.seconds if self._filter or not self._options() else 0):
                if self._match(description):
                    break
        if not _is_sure(self._match(description)):
            self._scroll_to(description)
        match = self._match(description)
        if match is None:
            names = list(dict.fromkeys(each.name for each in self._options() if each.name))
            some = ", ".join(f'"{name}"' for name in names[:12])
            said = self._turn.run.secrets.redact(f"It shows {some or 'no options'}.")
            raise TargetNotFound(f"The list has no {self._turn.shown(description)}. {said}")
        return only_option(match)

    def _type_filter(self, description: str) -> None:
        """A list with a search field may hold an option only once it has been asked for."""
        field = focused_element(self._screen.observe(Depth.STRUCTURE))
        popup, label = self._popup(), self._label(description)
        if field is None or "editable" not in field.states or not label.isprintable():
            return
        if field.box.overlaps((self._now() or self._holder).box) or (popup and field.box.gap(popup.box) < 20):
            if field.value and field.role != "combobox":
                self._turn.act(partial(self._desktop.press, Chord("a", ("ctrl",))), reaction=0.05)
            self._filter = label
            self._turn.act(partial(self._desktop.type_text, label))

    def _scroll_to(self, description: str) -> None:
        """A long list may hold only the options that are in view."""
        for way in (1, -1):
            for _ in range(pointing.MOST_SCROLLS):
                before = self._options()
                if not before or _is_sure(self._match(description)):
                    return
                area = Box.around(each.box for each in before)
                self._turn.act(
                    partial(self._desktop.scroll, area.center, 0, way * max(1, area.height // 150)), reaction=0.1
                )
                if [each.name for each in self._options()] == [each.name for each in before]:
                    break

    def _click(self, description: str, option: Element) -> None:
        def in_view() -> Element | None:
            same = [each for each in self._options() if (each.role, each.name) == (option.role, option.name)]
            now = option.live.refresh() if option.live else None
            return next((each for each in same if now and each.box.overlaps(now.box)), None)

        if (shown := in_view()) is None:
            self._turn.act(partial(self._page.reveal, option))
            shown = in_view()
        if shown is None:
            raise ActionFailed(f'The option "{option.name}" could not be brought into view.', reason="moved")
        doubt = "" if _is_sure(self._match(description)) else "it is only a part of the option's name"
        location = Location(*shown.box.center, shown.box, "element", f"{shown}, in the open list", shown, doubt=doubt)
        found = Found(self._turn.target(description, "select"), location, self._screen.observe(Depth.STRUCTURE))
        pointing.click_at(self._turn, self._turn.commit(found))

    def _confirm(self, names: Sequence[str]) -> Effect:
        listed, before = ", ".join(f'"{name}"' for name in names), self._holder.value or ""
        for _ in self._screen.tries(_SECONDS):
            now = self._now()
            if now is None or now.role not in ("combobox", "field"):
                return Effect.unconfirmed(f"{listed} was clicked")
            shown = now.value or ""
            missing = [name for name in names if f", {plain(name)}, " not in f", {plain(shown)}, "]
            if not missing:
                return Effect.confirmed(f"the list shows {listed}")
            # It may show a choice in other words than its option had, such as a code.
            reworded = len(missing) == len(names) and not any(name in before for name in names)
            if reworded and shown not in ("", before, self._filter):
                return Effect.unconfirmed(f"{listed} was clicked, and the list shows something new")
        shown = self._turn.run.secrets.redact(shown)
        raise ActionFailed(f'The {self._holder} shows "{shown}", and not {listed}.', reason="no_effect")


def only_option(match: Match) -> Element:
    if len(match.elements) > 1:
        same = ", ".join(f'"{each.name}"' for each in match.elements[:6])
        raise AmbiguousTarget(f"{len(match.elements)} options match: {same}. Give the whole name, or an ordinal.")
    return match.elements[0]


def _is_sure(match: Match | None) -> bool:
    return match is not None and match.candidates[0].likeness < Likeness.PARTIAL


def _choices(holder: Element) -> list[str]:
    """A field's text was only typed, and chooses nothing."""
    return (holder.value or "").split(", ") if holder.role == "combobox" else []
