"""Verbs that focus and arrange windows."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.step_context import Change, StepContext
from gui_harness.grounding.element.labels import is_part, likeness

_WINDOW = r"(?: (?P<title>.+?))?"
_PAIR = r"\(?(?P<x>-?\d{1,5})(?: ?[,x×] ?| by | )(?P<y>-?\d{1,5})\)?(?: ?px| pixels)?"


@dataclass(frozen=True)
class Focus(Verb):
    """Gives the keyboard to a window, or else to a control."""

    target: str

    forms = (Form("focus_window", "focus the window {title}"), Form("focus", "focus {target}"))
    starts = "focus|switch to"
    wordings = (
        r"focus(?: on)? (?P<title>.*\b(?:window|dialog)\b.*)",
        r"switch to (?P<title>.+)",
        r"focus(?: on| into| in)? (?P<target>.+)",
    )

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        if parts.raw("target"):
            return cls(parts.target())
        return None if " in " in parts.raw("title") else Manage("focus", _title(parts))

    def perform(self, turn: StepContext) -> str:
        run, name = turn.run, re.sub(r'^(?:the )?"?|"$', "", self.target)
        if windows_named(turn.shown(name), run.screen.windows(masked=False)):
            return Manage("focus", name).perform(turn)
        found = turn.find(self.target, "type")
        location = turn.commit(found, activates=False)
        change = turn.act(lambda: run.desktop.click(location.point), reaction=0.1)
        now = location.element.live.refresh() if location.element and location.element.live else None
        return f"{location.element} has the keyboard" if now and "focused" in now.states else change.describe(location)


@dataclass(frozen=True)
class Manage(Verb):
    """An empty `window` is the one that the task is working in."""

    command: Literal["focus", "maximize", "minimize", "close"]
    window: str

    forms = tuple(
        Form(f"{command}_window", f"{command} the window {{title}}", fixed={"command": command})
        for command in ("maximize", "minimize", "close")
    )
    needs = ("arranging",)
    starts, alone = "maximi[sz]e|minimi[sz]e|close", True
    wordings = (rf"(?P<command>{starts}){_WINDOW}",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(cast("Any", parts.word("command").replace("ise", "ize")), _title(parts))

    def perform(self, turn: StepContext) -> str:
        run, window = turn.run, _window(turn, self.window)
        change = turn.act(lambda: run.desktop.command_window(window.id, self.command), reaction=0.1)

        def obeyed(now: Window | None) -> bool:
            if self.command == "close":
                # A program may ask first, in a dialog.
                return now is None or len(run.screen.windows()) > len(change.before.windows)
            states = now and {"focus": now.focused, "maximize": now.maximized, "minimize": now.minimized}
            return bool(states and states[self.command])

        if self.command == "focus":
            run.window = window.id
            run.interruptions.accept([window.id])
            if not turn.step.by_model:
                run.screen.unmask(window)
        return _once(turn, window, obeyed, self.command).describe()


@dataclass(frozen=True)
class Place(Verb):
    window: str
    corner: tuple[int, int] | None = None
    size: tuple[int, int] | None = None

    forms = tuple(
        Form(
            f"{command}_window", f"{command} the window {{title}} to {{x:number}}, {{y:number}}", fixed={"do": command}
        )
        for command in ("move", "resize")
    )
    needs = ("arranging",)
    starts = "move|resize"
    wordings = (rf"(?P<do>{starts}){_WINDOW} to {_PAIR}",)

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        pair = int(float(parts.raw("x"))), int(float(parts.raw("y")))
        if parts.word("do") == "move":
            return cls(_title(parts), corner=pair)
        return cls(_title(parts), size=pair) if min(pair) > 0 else None

    def perform(self, turn: StepContext) -> str:
        window = _window(turn, self.window)
        outer = window.outer
        wanted = Box.of_size(*(self.corner or outer[:2]), *(self.size or (outer.width, outer.height)))
        turn.act(lambda: turn.run.desktop.place_window(window.id, wanted), reaction=0.1)
        # A program may round its size, or have a smallest one.
        change = _once(turn, window, lambda now: bool(now and (now.outer != outer or outer == wanted)), "change")
        now = next((each.outer for each in change.after.windows if each.id == window.id), wanted)
        return f"it is at ({now.x0}, {now.y0}), and {now.width}×{now.height}"


def _title(parts: Parts) -> str:
    """The title or program in "the Notes window", or nothing for "the window"."""
    name = re.sub(r"^(?:the|this) ", "", parts.raw("title"), flags=re.IGNORECASE)
    name = re.sub(r"^(?:it$|window\b ?(?:titled |named )?|dialog (?=.))| (?:window|dialog)$", "", name)
    return parts.masked.literal(name)


def windows_named(name: str, windows: Sequence[Window]) -> list[Window]:
    """By whole title, else by program, else by part of the title."""
    tests: list[Callable[[Window], object]] = [
        lambda each: likeness(name, each.title, read_from_pixels=False) is not None,
        lambda each: name.casefold() in (each.app.casefold(), each.app.casefold().rpartition(".")[2]),
        lambda each: name == "dialog" and each.kind == "dialog",
        lambda each: re.search(rf"(?<!\w){re.escape(name)}(?!\w)", each.title, re.I) or is_part(name, each.app),
    ]
    real = [each for each in windows if each.kind in ("normal", "dialog")]
    return next((found for test in tests if (found := [each for each in real if test(each)])), [])


def one_window(name: str, windows: Sequence[Window]) -> Window:
    found = windows_named(name, windows)
    if len(found) == 1:
        return found[0]
    if found:
        raise AmbiguousTarget(f"{len(found)} windows match: {titles(found)}. Give more of the title.")
    raise TargetNotFound(f'There is no window "{name}". Open windows: {titles(windows)}.')


def titles(windows: Sequence[Window]) -> str:
    return ", ".join(f'"{each.title}"' for each in windows if each.kind in ("normal", "dialog")) or "none"


def _window(turn: StepContext, description: str) -> Window:
    name, screen = turn.shown(description), turn.run.screen
    if name:
        for _ in screen.tries(turn.seconds):
            if windows_named(name, screen.windows(masked=False)):
                break
        return one_window(name, screen.windows(masked=False))
    by_claim = sorted(screen.windows(), key=lambda each: (each.id == turn.run.window, each.focused))
    if not by_claim or not (by_claim[-1].focused or by_claim[-1].id == turn.run.window):
        raise TargetNotFound("No window has the keyboard. Name one by its title.")
    return by_claim[-1]


def _once(turn: StepContext, window: Window, obeyed: Callable[[Window | None], bool], verb: str) -> Change:
    screen = turn.run.screen
    for _ in screen.tries(turn.run.timeout):
        if obeyed(next((each for each in screen.windows() if each.id == window.id), None)):
            return turn.extend_change(screen.rest(0.05))
    raise ActionFailed(f'The window "{window.title}" did not {verb}.', reason="no_effect")
