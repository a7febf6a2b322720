"""The driver of lists that open: it chooses from what opening showed, and reads back what the list then shows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gui_harness.controls.options import Options, label_of, parts_of
from gui_harness.controls.pointing import click_at
from gui_harness.core.effect import Effect
from gui_harness.core.element import CONTAINER_ROLES, Element, Window
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine import finding
from gui_harness.engine.finding import Found
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import StepContext, focused_element
from gui_harness.grounding.element.labels import likeness, plain
from gui_harness.grounding.element.query import readings
from gui_harness.language.steps import Items

_SECONDS = 2.0
_CLOSING_SECONDS = 0.4
_SHOW_A_VALUE = ("combobox", "field")
_ARROW = 10
# How far to either side of its holder a list may open, in pixels.
_REACH = 150
_ARROW_READ = re.compile(r"\s+[vV\W]$")


def lists(shown: str, name: str) -> bool:
    """Whether a list of choices, parted by commas, has this one."""
    return f", {plain(name)}, " in f", {plain(shown)}, "


class Dropdown:
    def __init__(self, turn: StepContext, source: Found) -> None:
        self._turn, self._source, self._screen = turn, source, turn.run.screen
        location = source.location
        self._holder = location.element or Element("control", "", location.box)
        self.options = Options(turn, self._in_list)
        # What was there before it was opened.
        self._known: set[object] | None = None
        self._other_popups = {self._holder.window}
        self._filter = ""
        self._offered: set[str] = set()
        self._chosen: set[str] = set()

    def choose(self, items: Items) -> Effect | str:
        self.open()
        wanted = parts_of(self._turn, items, self.options.all())
        if not (self._screen.page or self.options.has(wanted[0])):
            # "Trinidad and Tobago" may be further down.
            wanted = [items.whole]
        chosen = [self._choose(description, again=index > 0) for index, description in enumerate(wanted)]
        if self._is_command(chosen[-1]):
            return f'"{chosen[-1].name}" was clicked'
        ticked = all(self._is_ticked(option) for option in chosen)
        self.close()
        return self._confirm([option.name for option in chosen], ticked=ticked)

    def now(self) -> Element | None:
        return self._holder.live.refresh() if self._holder.live else None

    def open(self) -> None:
        point = self._turn.commit(self._source, activates=False).point
        if self._popup() and self._holder.states & {"expanded", "focused"}:
            return
        page, scene = self._screen.page, self._source.scene
        self._other_popups |= {each.id for each in self._screen.windows()}
        self._known = set(map(self._identity, page.page_elements(whole=True) if page else scene.elements))
        self._press(point if page else self._arrow() or point)
        if not self.options.all() and self._focused_field():
            # A list that is typed in may open only for a key.
            self._turn.act(partial(self._turn.desktop.press, Chord("down", ("alt",) if not page else ())), quiet=0.1)

    def _press(self, point: Point) -> None:
        settling = {} if self._screen.page else {"reaction": _SECONDS, "quiet": 0.1}
        self._turn.act(partial(self._turn.desktop.click, point), **settling)

    def _arrow(self) -> Point | None:
        """A click in the text of a list that can be typed in only puts the caret there."""
        box, scene = self._holder.box, self._source.scene
        near = [each for each in scene.overlapping(box.grow(4, 0)) if each.window == self._holder.window]
        may_be_typed_in = any(each.role == "field" or (each.role == "combobox" and not each.live) for each in near)
        if self._holder.role == "textarea" or not may_be_typed_in:
            return None
        ends = (each.box for each in near if each.role in ("button", "icon", "control", "combobox"))
        right = max([box.x1, *(end.x1 for end in ends if end.x1 - box.x1 <= 2 * box.height)])
        return Point(right - min(_ARROW, box.height // 2), box.center.y)

    def close(self) -> None:
        """A list that takes several stays open, over whatever the next step needs."""
        if all(self._is_open() for _ in self._screen.tries(_CLOSING_SECONDS)):
            self._turn.act(partial(self._turn.desktop.press, Chord("escape")))

    def _is_open(self) -> bool:
        if self._popup():
            return True
        # Where the list is no window, some of its options must still be there.
        still = {each.name for each in self.options.all(in_view=True, anew=True)} if self._offered else set()
        return len(still & self._offered) > 1 and bool(still & self._offered - self._chosen)

    def _popup(self) -> Window | None:
        opened = (each for each in reversed(self._screen.windows()) if each.kind == "popup")
        return next((each for each in opened if each.id not in self._other_popups), None)

    def _identity(self, element: Element) -> object:
        """Opening a list may move the rest of a page."""
        if self._screen.page:
            return element.role, element.name
        # On pixels, the same words may be a field's value in one look and a text in the next.
        drawn = element.words and not element.live
        return (
            (element.name or element.value, element.words[0].box.y0 // 4)
            if drawn
            else (element.name, element.box.y0 // 4)
        )

    def _in_list(self, elements: Sequence[Element]) -> list[Element]:
        if popup := self._popup():
            return [each for each in elements if each.window == popup.id]
        if self._known is None:
            return []
        box = (self.now() or self._holder).box
        fresh = (each for each in elements if self._identity(each) not in self._known)
        if self._screen.page:
            return [each for each in fresh if not box.contains(each.box.center)]
        beside = (each for each in fresh if each.role == "listitem" or not box.contains(each.box.center))
        frames = self._source.scene.frame, self._screen.latest.frame
        near = (
            each for each in beside if each.live or (each.box.x0 < box.x1 + _REACH and box.x0 - _REACH < each.box.x1)
        )
        return [each for each in near if each.live or difference(*frames, each.box)]

    def _choose(self, description: str, *, again: bool) -> Element:
        now = self.now() or self._holder
        if again and not self._is_open():
            self._press(now.box.center)
        self._offered |= {each.name for each in self.options.all() if each.name}
        label = label_of(self._turn, description)
        # A page's list of several may leave out what it holds, and otherwise a second click takes it off again.
        held = (now.value or "") if now.role == "combobox" and self._screen.page else ""
        if lists(held, label) and self.options.all() and not self.options.has(description):
            return Element("listitem", label, now.box)
        asked = not self.options.has(description) and self._type_filter(label)
        option = self.options.find(description, arriving=asked)
        self._chosen.add(option.name)
        if not (lists(held, option.name) and (option.states & {"selected", "checked"} or ", " in held)):
            self.click(description, option)
        return option

    def click(self, description: str, option: Element) -> None:
        click_at(self._turn, self._turn.commit(self.options.aim(description, option)))

    def _is_ticked(self, option: Element) -> bool:
        now = option.live.refresh() if option.live and self._screen.page else None
        return bool(now and now.name == option.name and now.states & {"selected", "checked"})

    def _focused_field(self) -> Element | None:
        field, popup = focused_element(self._screen.observe(Depth.STRUCTURE)), self._popup()
        if field is None:
            return self._holder if self._holder.role in _SHOW_A_VALUE and not self._holder.live else None
        near = field.box.overlaps((self.now() or self._holder).box) or (popup and field.box.gap(popup.box) < 20)
        return field if near and "editable" in field.states else None

    def _type_filter(self, label: str) -> bool:
        """A list with a search field may hold an option only once it has been asked for."""
        field, popup = self._focused_field(), self._popup()
        if field is None or not label.isprintable():
            return False
        # What is typed into a desktop's combo box becomes its value, whether or not it is an option.
        if not self._screen.page and self.options.all() and not (popup and field.window == popup.id):
            return False
        if field.value and field.role != "combobox":
            self._turn.act(partial(self._turn.desktop.press, Chord("a", ("ctrl",))), reaction=0.05)
        self._filter = label
        self._turn.act(partial(self._turn.desktop.type_text, label))
        return True

    def _is_command(self, option: Element) -> bool:
        """A menu's item sets no value. A button that showed one of its own options is really a list."""
        holder = self._holder
        if holder.role in _SHOW_A_VALUE or self._offered & {holder.name, holder.value, *holder.aliases}:
            return False
        is_called_menu = any(query.kind and query.kind.word == "menu" for query in readings(self._source.target))
        return option.role in ("menu", "menuitem") or (is_called_menu and not option.live)

    def _drawn(self, box: Box) -> list[str]:
        """The words in its place, since a list may be made anew for each choice."""
        holder = self._holder
        scene = self._screen.observe(Depth.STRUCTURE if holder.live else Depth.SHAPES)
        inside = (each for each in scene.overlapping(box) if each.window == holder.window)
        parts = (each for each in inside if each.role not in CONTAINER_ROLES | {"listitem", "menuitem"})
        level = (each for each in parts if box.y0 <= each.box.center.y < box.y1)
        texts = [text for each in level for text in (each.value, each.name, *each.aliases) if text]
        # OCR may read the arrow as a last word.
        return [*texts, *(self._beside(box, scene) if holder.live else (_ARROW_READ.sub("", text) for text in texts))]

    def _beside(self, box: Box, scene: Scene) -> list[str]:
        """Some lists keep their heading, and show what was chosen next to it. What stood there before is no sign."""

        def words(among: Scene, around: Box) -> set[str]:
            near = among.overlapping(around.grow(2 * around.height))
            own = (each for each in near if each.window == self._holder.window)
            return {each.name for each in own if each.role in ("text", "link", "button")}

        fresh = (words(scene, box) - words(self._source.scene, self._holder.box)) & self._chosen
        return [] if not fresh or self._is_open() else sorted(fresh)

    def _shows(self, texts: Sequence[str], name: str) -> bool:
        """What is exactly another of its options is no misreading of this one."""
        pixels = not self._holder.live and self._offered.isdisjoint(texts)
        return any(lists(text, name) or likeness(name, text, read_from_pixels=pixels) is not None for text in texts)

    def _watch_drawn(self, names: Sequence[str]) -> None:
        """For the check before a submit, where the list tells no value of its own."""
        run, value = self._turn.run, ", ".join(names)

        def read_at(box: Box) -> str | None:
            texts = self._drawn(box)
            if all(self._shows(texts, name) for name in names):
                return value
            return next((each for each in sorted(self._offered) if self._shows(texts, each)), None)

        def read() -> str | None:
            if (seen := read_at((self.now() or self._holder).box)) is not None:
                return seen
            try:
                box = finding.find(run, self._source.target, 0, use_model=False).location.box
            except (TargetNotFound, AmbiguousTarget):
                return None
            # It was read without a doubt before, so now a doubt means a change.
            return read_at(box) or ("something else" if run.strict else None)

        run.entered.add(replace(self._holder, role="combobox", value=value), read)

    def _confirm(self, names: Sequence[str], *, ticked: bool) -> Effect:
        listed, before = ", ".join(f'"{name}"' for name in names), self._holder.value or ""
        for _ in self._screen.tries(_SECONDS):
            now = self.now()
            own = now.value if now and now.role in _SHOW_A_VALUE else None
            texts = [own] if own and own != before else [own or "", *self._drawn((now or self._holder).box)]
            missing = [name for name in names if not self._shows(texts, name)]
            if not missing:
                if now and own and self._shows([own], names[0]):
                    self._turn.run.entered.add(now)
                else:
                    self._watch_drawn(names)
                return Effect.confirmed(f"the list shows {listed}")
            # It may show a choice in other words than its option had, such as a code or a count.
            is_new = own not in (None, "", before, self._filter) and own not in self._offered
            if is_new and (re.search(r"\d", own or "") or not any(name in before for name in missing)):
                if ticked:
                    return Effect.confirmed(f"{listed} is ticked in the list")
                if len(missing) == len(names) or re.search(r"\+ ?\d", own or ""):
                    return Effect.unconfirmed(f"{listed} was clicked, and the list shows something new")
            other = own if own is not None else next((text for text in texts if text in self._offered), None)
            if other is None or (other in names and own is None):
                return Effect.unconfirmed(f"{listed} was clicked")
        shown = self._turn.run.secrets.redact(other or "")
        raise ActionFailed(f'The {self._holder} shows "{shown}", and not {listed}.', reason="no_effect")
