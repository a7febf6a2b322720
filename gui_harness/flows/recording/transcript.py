"""Writes gestures down as steps."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Window
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Depth
from gui_harness.core.text import TextReader
from gui_harness.flows.recording import arranging, places, secrecy
from gui_harness.flows.recording.film import Moment
from gui_harness.flows.recording.gestures import Clicked, Gesture, Pressed, Scrolled, Typed
from gui_harness.flows.recording.targets import Named, Namer
from gui_harness.flows.recording.text_places import TextPlaces
from gui_harness.flows.writing import Entry, literal
from gui_harness.grounding.element.naming import name_element
from gui_harness.language.parser import Parser

# For this long after a double click, Enter or a menu's command, a new program is taken for its result.
_RESULT_SECONDS = 8.0
_MOST_NOTCHES = 999


@dataclass
class Transcript:
    """`announce` hears of each step as it is written, and `notify` of what could not be."""

    desktop: Desktop
    namer: Namer
    reader: TextReader
    parser: Parser
    now: Callable[[], Moment]
    announce: Callable[[str], None]
    notify: Callable[[str], None]
    windows: tuple[Window, ...]
    entries: list[Entry] = field(default_factory=list)
    # The name of the variable for each text that did not show. It is never stored.
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    # What is still to be said above the next step.
    remark: str = ""
    _outside: bool = False
    _may_launch_until: float = 0.0
    _empty_field: str | None = None

    def add(self, gesture: Gesture) -> None:
        self.arrive(gesture.moment)
        empty_field, self._empty_field, self._may_launch_until = self._empty_field, None, 0.0
        self._outside = self._is_outside(gesture)
        match gesture:
            case _ if self._outside:
                pass
            case Clicked():
                self._pointed(gesture)
            case Scrolled():
                self._scrolled(gesture)
            case Typed():
                self._typed(gesture, empty_field)
            case Pressed(chord=chord, count=count):
                self._write(f"press {chord}" + (f" {count} times" if count > 1 else ""))
                self._may_launch_until = gesture.time + _RESULT_SECONDS if chord.key == "enter" else 0.0

    def arrive(self, moment: Moment) -> None:
        """Write down what became of the windows since the last gesture."""
        before, after = self.windows, moment.windows
        if self._outside:
            for step in arranging.arrangements(before, after):
                self._write(step)
        for window in arranging.new_programs(before, after):
            appeared = next(shot.time for shot in moment.shots if any(each.id == window.id for each in shot.windows))
            self._opened(window, by_last_step=appeared < self._may_launch_until)
        if self.entries:
            self.entries[-1] = replace(self.entries[-1], after=after)
        self.windows = after

    def _opened(self, window: Window, *, by_last_step: bool) -> None:
        self._empty_field = None
        if not by_last_step:
            for name in (window.app.casefold(), window.app.casefold().rpartition(".")[2]):
                try:
                    self.desktop.find_program(name)
                except UsageError:
                    continue
                self._write(f"open {literal(name)}")
                return
            self._leave_out(f'"{window.app}" was opened here, and its command is unknown. Add an `open` step.')
        self._write(f"wait up to 60 seconds for the window {literal(window.app)}")

    def _is_outside(self, gesture: Gesture) -> bool:
        if isinstance(gesture, Clicked | Scrolled):
            window = gesture.moment.window_at(gesture.point)
            if window is None or window.kind == "dock":
                return True
            return self._outside if window.kind == "popup" else not window.box.contains(gesture.point)
        if (
            isinstance(gesture, Pressed)
            and gesture.chord.key == "tab"
            and {"alt", "super"} & {*gesture.chord.modifiers}
        ):
            return True
        focused, in_menu = gesture.moment.focused, any(each.kind == "popup" for each in gesture.moment.windows)
        return self._outside if in_menu or focused is None else focused.kind == "dock"

    def _pointed(self, click: Clicked) -> None:
        if click.dropped and click.button == "left" and self._dragged_on_a_surface(click, *click.dropped):
            return
        named = self._named(click.moment, click.point)
        if named is None:
            window = click.moment.window_at(click.point)
            if window and not window.focused and window.kind == "normal":
                self._write(f"focus {arranging.window_words(window, self.windows)}")
            return
        element, plain = named.element, click.button == "left" and not click.modifiers
        if element and element.role in ("field", "textarea") and plain and self._in_text(click, named):
            return
        if click.dropped:
            self._dragged(click, named, *click.dropped)
        elif element and element.live and element.role in ("checkbox", "switch") and plain and click.count == 1:
            self._write(f"{'uncheck' if 'checked' in element.states else 'check'} {named.words}")
        elif len(click.modifiers) + (click.button != "left") > 1 or "super" in click.modifiers:
            self._write(f"{'' if click.button == 'left' else f'{click.button}-'}click {named.words}{_holding(click)}")
        else:
            how = {2: "double", 3: "triple"}.get(click.count, click.modifiers[0] if click.modifiers else click.button)
            self._write(f"{'' if how == 'left' else f'{how}-'}click {named.words}")
            if click.count > 1 or any(each.kind == "popup" for each in click.moment.windows):
                self._may_launch_until = click.time + _RESULT_SECONDS

    def _in_text(self, click: Clicked, named: Named) -> bool:
        """Write a click or a drag inside a field by the words that it was on. False leaves it a plain click."""
        assert named.element is not None
        element, point = named.element, click.point
        if click.count == 3 or (click.dropped and not element.box.contains(click.dropped[0])):
            return False
        blank = (element.live and not element.value) or "password" in element.states
        text = TextPlaces(() if blank else self.reader.read(click.moment.frame, element.box))
        if text.empty:
            self._write(f"click {named.words}")
            self._empty_field = named.words if element.role == "field" and not element.value else None
        elif click.dropped or click.count == 2:
            step = text.selection(point, click.dropped[0] if click.dropped else point)
            self._write_or_remark(step, f"click {named.words}", "Text was selected here. Add a `select` step.")
        elif text.is_past_the_end(point):
            self._write(f"click {named.words}")
            self._write("press ctrl+end" if element.role == "textarea" else "press end")
        else:
            remark = "This click may put the caret elsewhere. Add a `place the caret` step."
            self._write_or_remark(text.caret(point), f"click {named.words}", remark)
        return True

    def _write_or_remark(self, step: str | None, fallback: str, remark: str) -> None:
        if step is None:
            self._leave_out(remark)
        self._write(step or fallback)

    def _dragged_on_a_surface(self, click: Clicked, end: Point, then: Moment) -> bool:
        _, source, scene = self.namer.look(click.moment, click.point)
        window = then.window_at(end)
        if window and window.kind == "popup" and window.box.width > 100:
            return False
        words, destination, _ = self.namer.look(click.moment, end)
        # Blank paper looks like a text area.
        lands_on_words = bool(words and destination and (destination.live or destination.name or destination.value))
        step = places.is_about_places(source, end, lands_on_words) and places.drag_step(
            [click.point, *click.way, end], scene
        )
        if step:
            self._write(step + _holding(click))
        return bool(step)

    def _dragged(self, click: Clicked, source: Named, end: Point, then: Moment) -> None:
        window = then.window_at(end)
        in_menu = window is not None and window.kind == "popup" and window.box.width > 100
        if not in_menu and source.element and source.element.role != "slider" and source.element.box.contains(end):
            self._pointed(replace(click, dropped=None))
        elif in_menu and source.element and (source.element.role in ("menu", "combobox") or click.button == "right"):
            # A menu can be opened and chosen from with one press.
            self._pointed(replace(click, dropped=None))
            self.arrive(then)
            self._pointed(Clicked(then, click.time, end, "left", ()))
        elif click.button != "left":
            self._leave_out(f"A drag with the {click.button} button has no step, and is left out.")
        elif (destination := self.namer.name(click.moment, end)) and destination.words != source.words:
            self._write(f"drag {source.words} to {destination.words}{_holding(click)}")
        else:
            self._write(f"drag {source.words} by {end.x - click.point.x}, {end.y - click.point.y}{_holding(click)}")

    def _named(self, moment: Moment, point: Point) -> Named | None:
        named = self.namer.name(moment, point)
        if named is None and (place := places.on_a_canvas(point, self.namer.scene(moment, point, Depth.STRUCTURE))):
            return Named(place, None)
        if named is None:
            self._leave_out("A click on a place with nothing to name it by is left out.")
        return named

    def _scrolled(self, scroll: Scrolled) -> None:
        turned = scroll.down or scroll.right
        way = ("down" if turned > 0 else "up") if scroll.down else ("right" if turned > 0 else "left")
        self._write(f"scroll {way} {min(max(1, round(abs(turned))), _MOST_NOTCHES)}{self._scrolled_area(scroll)}")

    def _scrolled_area(self, scroll: Scrolled) -> str:
        """Nothing for the area in the middle of the window at work, where a plain `scroll` turns the wheel."""
        scene, window = self.namer.scene(scroll.moment, scroll.point, Depth.STRUCTURE), scroll.moment.focused
        areas = [each for each in scene.at(scroll.point) if each.role in ("list", "table", "textarea", "document")]
        if not areas or (window and areas[0].window == window.id and areas[0].box.contains(window.box.center)):
            return ""
        words = name_element(areas[0], scene, window=areas[0].window)
        return f" in {words}" if words else ""

    def _typed(self, typed: Typed, empty_field: str | None) -> None:
        if not typed.text:
            self._empty_field = empty_field
            return
        if typed.text in self.secrets or secrecy.is_secret(typed, self.reader, self.now):
            text = f"${{{self._variable(typed)}}}"
        elif typed.text == " " and not empty_field:
            self._write("press space")
            return
        else:
            text = literal(typed.text)
        # With `into`, the step checks that the text arrived. It would replace what a field held.
        if empty_field:
            self.remark = self.entries.pop().remark
        self._write(f"type {text}" + (f" into {empty_field}" if empty_field else ""))
        if typed.behind:
            self._write(f"press left {min(typed.behind, 200)} times")

    def _variable(self, typed: Typed) -> str:
        element = secrecy.field_of(typed)
        label = (
            re.sub(r"[^A-Z0-9]+", "_", element.name.upper()).strip("_") if element and element.role == "field" else ""
        )
        hidden = "PASSWORD" if element and "password" in element.states else "SECRET"
        stem = label if re.fullmatch(r"[A-Z]\w{1,24}", label) and typed.text.upper() not in label else hidden
        names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(self.secrets) + 2))
        return self.secrets.setdefault(typed.text, next(name for name in names if name not in self.secrets.values()))

    def _leave_out(self, remark: str) -> None:
        self.remark = f"{self.remark}\n{remark}".strip()
        self.notify(remark)

    def _write(self, text: str) -> None:
        try:
            step = self.parser.parse_one(text)
        except UsageError:
            self._leave_out("An action that the step language cannot say is left out.")
            return
        self.entries.append(Entry(step, self.windows, self.windows, self.remark))
        self.remark = ""
        self.announce(step.text)


def _holding(click: Clicked) -> str:
    return f" while holding {'+'.join(click.modifiers)}" if click.modifiers else ""
