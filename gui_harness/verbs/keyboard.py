"""Verbs that use the keyboard and the clipboard."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from gui_harness.controls import drivers, text
from gui_harness.controls.keys import guard_keys, in_terminal, keyboard_scene
from gui_harness.core.effect import Effect
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord, key_name, parse_chord
from gui_harness.core.quoting import QUOTED, VARIABLE
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.step_context import CALM_AFTER_TYPING, StepContext, focused_element
from gui_harness.language.patterns import TEXT
from gui_harness.verbs.pointer import Click

_ARRIVAL_SECONDS = 2.0
_CTRL = ("ctrl",)
_CHORD = re.compile(r"(?:ctrl|control|alt|option|shift|super|win|meta|cmd|command)(?: ?\+ ?|-)\S", re.IGNORECASE)
_MOST_REPEATS = 200


@dataclass(frozen=True)
class Type(Verb):
    text: str = ""
    target: str = ""

    forms = (
        Form(
            "type",
            "type {text}[ into {target}]",
            "replaces the text of a field or cell, or with no target inserts at the caret. A one-line field takes no "
            "line break or tab: press those keys instead. In a spreadsheet's grid they move to the next row and cell",
        ),
    )
    starts, sends = "type|enter|write|input|fill|clear", "text"
    hint = 'Put the text in quotes: type "hello" into the Name field.'
    wordings = (
        rf"(?:type|enter|write|input)(?: in)? (?:the text )?(?P<text>{TEXT})(?: (?:into|in) (?P<target>.+))?",
        rf"fill(?: in| out)? (?P<target>.+) with (?P<text>{TEXT})",
        r"clear (?P<target>.+ (?:field|box|input|area))",
    )

    def as_route(self, written: str) -> str:
        return self.forms[0].write({"text": '"…"'} | ({"target": self.target} if self.target else {}))

    def perform(self, turn: StepContext) -> Effect | str:
        if self.target:
            return drivers.enter(turn, turn.find(self.target, "type"), turn.fill(self.text))
        return text.set_value(turn, None, turn.fill(self.text))


@dataclass(frozen=True)
class Press(Verb):
    chords: tuple[Chord, ...]

    forms = (Form("press", "press {keys:keys}", "a key or a chord such as ctrl+s, or a list of them"),)
    starts = "press|hit|push"
    wordings = (
        rf"(?:{starts}) (?:the (?=.+ key\b))?(?P<keys>.+?)(?: key)?"
        r"(?: (?:(?P<twice>twice)|(?P<count>\d{1,3}) times))?",
        rf"(?:{starts})(?: on)? (?P<target>.+)",
    )

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        if parts.raw("target"):
            return Click(parts.target())
        chords = None if re.search(f"{QUOTED}|{VARIABLE}", parts.raw("keys")) else _chords(parts.raw("keys"))
        count = 2 if parts.raw("twice") else int(parts.raw("count") or 1)
        return cls(chords * count) if chords and 0 < count <= _MOST_REPEATS else None

    def perform(self, turn: StepContext) -> str:
        run = turn.run
        turn.keeps_values = all(chord.key == "tab" and set(chord.modifiers) <= {"shift"} for chord in self.chords)
        for chord in self.chords:
            if chord.key == "enter":
                run.calm("text", CALM_AFTER_TYPING)
            if _may_submit(chord):
                run.entered.require_unchanged()
            scene = keyboard_scene(turn, calm=turn.step.by_model or not turn.touched)
            guard_keys(turn, scene, [chord])
            # Tab accepts a suggestion.
            if not turn.keeps_values or any(window.kind == "popup" for window in scene.windows):
                run.entered.entries.clear()
            turn.act(partial(run.desktop.press, chord), reaction=0.4 if len(self.chords) == 1 else 0.1)
        return turn.change.describe() if turn.change else ""


def _may_submit(chord: Chord) -> bool:
    return bool(re.fullmatch(r"enter|space|f\d+", chord.key) or set(chord.modifiers) - {"shift"})


def _chords(written: str) -> tuple[Chord, ...] | None:
    """None when these are not keys. A chord with a misspelt key is an error, and never a label."""
    names = [written] if len(written) == 1 else re.split(r"(?<![+-]), (?:and |then )?| and | then ", written)
    if not all(key_name(name) or _CHORD.match(name) or re.fullmatch(r"\w+(?:\+\w+)+", name) for name in names):
        return None
    return tuple(parse_chord(name) for name in names)


@dataclass(frozen=True)
class Copy(Verb):
    """Copies the selection, or puts `text` on the clipboard."""

    text: str | None = None

    forms = (Form("copy", "copy[ {text} to the clipboard]", "with no text, copies the selection"),)
    needs = ("clipboard",)
    wordings = (rf"copy(?: it| that| the selection| the selected text| (?P<text>{TEXT}) to the clipboard)?",)

    def perform(self, turn: StepContext) -> str:
        run = turn.run
        desktop = run.desktop
        if self.text is not None:
            text = turn.fill(self.text)
            run.secrets.require_home(text, None)
            turn.begin_input()
            desktop.write_clipboard(text)
            return "the text is on the clipboard"
        scene = keyboard_scene(turn, calm=False)
        chord = Chord("insert" if in_terminal(scene, focused_element(scene)) else "c", _CTRL)
        turn.begin_input()
        # Emptied first, since what it held before proves nothing.
        old = desktop.read_clipboard()
        desktop.write_clipboard("")
        change = turn.act(lambda: desktop.press(chord), reaction=0.05)
        for _ in run.screen.tries(_ARRIVAL_SECONDS):
            if copied := desktop.read_clipboard():
                return f"{len(copied)} characters were copied"
        if change.changed:
            return "no text was copied"
        desktop.write_clipboard(old)
        raise ActionFailed(
            "No text was copied. Select some first, or press ctrl+c to copy other things.", reason="no_effect"
        )


@dataclass(frozen=True)
class Paste(Verb):
    target: str = ""

    forms = (Form("paste", "paste[ into {target}]"),)
    sends = "text"
    wordings = (r"paste(?: it| that| the clipboard)?(?: (?:into|in) (?P<target>.+))?",)

    def perform(self, turn: StepContext) -> str:
        desktop = turn.run.desktop
        if self.target:
            location = turn.commit(turn.find(self.target, "type"), activates=False)
            turn.act(lambda: desktop.click(location.point), reaction=0.05)
        scene = keyboard_scene(turn, calm=not self.target)
        guard_keys(turn, scene, [])
        chord = Chord("insert", ("shift",)) if in_terminal(scene, focused_element(scene)) else Chord("v", _CTRL)
        change = turn.act(lambda: desktop.press(chord), reaction=_ARRIVAL_SECONDS)
        if not change.changed:
            raise ActionFailed("Nothing arrived: the screen did not change.", reason="no_effect")
        return change.describe()
