"""What became of typed text: read from the program where it describes the field, and otherwise from the pixels."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import partial

from gui_harness.controls import pixel_text
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.keys import Chord
from gui_harness.core.sameness import same_value, tidy
from gui_harness.core.scene import Depth
from gui_harness.engine import finding
from gui_harness.engine.finding import Found
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import Change, StepContext
from gui_harness.grounding.element.refusals import describe_dialog

ARRIVAL_SECONDS = 2.0
# An editor may describe only the part of a longer text that is in view.
_WHOLE_UP_TO = 2000
_WIDEST_LETTER = 12
_DRAWN_ROLES = ("field", "combobox", "textarea")
_OTHER = "something else"


@dataclass(frozen=True)
class Typing:
    """`kept` is how many characters of the `old` value should still be there, at most."""

    field: Element
    text: str
    old: str
    kept: int
    # Whether a tab or a line break in it was pressed as a key, after which the rest may rightly be elsewhere.
    moves_on: bool = False

    def arrived(self, value: str) -> bool:
        if "password" in self.field.states:
            # Qt counts an emoji twice.
            lengths = len(self.text), len(self.text.encode("utf-16-le", "replace")) // 2
            return len(value) - self.kept in lengths
        if not self.kept and (not self.old or self.field.role != "textarea" or not self.moves_on):
            return same_value(self.text, value, self.old) or self._is_inserted(value)
        return self._is_inserted(value)

    def _is_inserted(self, value: str) -> bool:
        changed = value != self.old or self.kept < len(self.old)
        fits = len(self.old) > _WHOLE_UP_TO or self.surplus(value) <= 0
        return bool(self.kept) and changed and fits and tidy(self.text) in tidy(value)

    def surplus(self, value: str) -> int:
        """How many characters it has that were neither there nor typed."""
        old, new, typed = (len(re.sub(r"\s", "", each)) for each in (self.old, value, self.text))
        return new - typed - min(old, self.kept)


def from_field(turn: StepContext, typing: Typing) -> Effect:
    field, run, trimmed = typing.field, turn.run, False
    assert field.live is not None
    value = typing.old
    for _ in run.screen.tries(ARRIVAL_SECONDS):
        if (now := field.live.refresh()) is None or now.value is None:
            return Effect.unconfirmed("the field is gone")
        value = now.value
        if "readonly" in field.states:
            # A calculator's display takes no text, and yet its keys change it.
            if value != typing.old:
                return Effect.unconfirmed(f"the {field} changed")
        elif typing.arrived(value):
            run.entered.add(now)
            return Effect.confirmed(_arrival(typing, value))
        elif (doubt := _beyond_reading(typing, value)) is not None:
            return Effect.unconfirmed(doubt)
        elif not trimmed and "focused" in now.states:
            trimmed = _remove_completion(turn, typing, value)
    if value == typing.old:
        raise ActionFailed(f"Nothing arrived in the {field}. It may be read-only.", reason="no_effect")
    if "password" in field.states:
        raise ActionFailed(f"The {field} has more or fewer characters than were typed.", reason="no_effect")
    raise _contradiction(run, field, typing.text, value)


def _arrival(typing: Typing, value: str) -> str:
    if "password" in typing.field.states:
        return "the password field has the text"
    return "the text arrived" if tidy(typing.text) in tidy(value) else f'the text arrived, shown as "{value[-80:]}"'


def _beyond_reading(typing: Typing, value: str) -> str | None:
    """Why a value that differs is no sign of a fault."""
    typed, held = tidy(typing.text), tidy(value)
    if typing.moves_on and (value != typing.old or not typed.partition("\t")[0]):
        return "the text went on in other places"
    if value == typing.old:
        return None
    if typed.count("\n") > 20 and held.count("\n") > 5 and typed.endswith(held.partition("\n")[2]):
        return "the editor shows the end of the text"
    in_document = any(role == "document" for role, _ in typing.field.within) and typing.field.role == "textarea"
    if in_document and "\n" not in typed and (words := re.sub(r"\W", "", typed)) and words in re.sub(r"\W", "", held):
        return "the program corrected the text's punctuation" if typed not in held else "the document has the text"
    return None


def _remove_completion(turn: StepContext, typing: Typing, value: str) -> bool:
    """What a field suggests stands selected after the text. What an editor closes stands after the caret."""
    live, surplus = typing.field.live, typing.surplus(value)
    if live is None or surplus <= 0 or not (selection := live.selection()):
        return False
    start, end = selection
    if not tidy(value[:start]).endswith(tidy(typing.text)):
        return False
    presses = 1 if end > start else surplus if re.fullmatch(r"""[)\]}>"'`]+""", value[end : end + surplus]) else 0
    for _ in range(presses):
        turn.act(partial(turn.run.desktop.press, Chord("delete")), reaction=0.1)
    return bool(presses)


def _contradiction(run: RunContext, field: Element, text: str, value: str) -> ActionFailed:
    if run.secrets.names_in(text):
        return ActionFailed(f"The {field} holds something other than what was typed.", reason="no_effect")
    held = run.secrets.redact(value)
    return ActionFailed(f'The {field} holds "{held[-80:]}", and "{text[-80:]}" was typed.', reason="no_effect")


def from_pixels(turn: StepContext, found: Found | None, change: Change, text: str) -> Effect:
    run, screen, secret = turn.run, turn.run.screen, bool(turn.run.secrets.names_in(text))
    if not change.changed and not secret:
        change = turn.extend_change(screen.settle(change.after, reaction=ARRIVAL_SECONDS / 2))
    if not change.changed and not secret and text.strip():
        # A busy program answers for its tree only once it has taken all the keys, and paints after that.
        screen.observe(Depth.STRUCTURE)
        change = turn.extend_change(screen.settle(change.after, reaction=ARRIVAL_SECONDS))
    if change.changed and secret and not screen.page:
        run.secrets.note_typed(change.changed, change.after.frame)
    # A prompt for a password shows nothing.
    if (secret and not change.changed) or not text.strip():
        return Effect.unconfirmed(change.describe())
    if not change.changed:
        scene = screen.observe(Depth.TEXT)
        window = scene.focused_window
        why = describe_dialog(window, scene) if window and window.kind == "dialog" else "The field may be read-only."
        raise ActionFailed(f"Nothing arrived: the screen did not change. {why}", reason="no_effect")
    field = found.location.element if found else None
    if found and field and field.role in _DRAWN_ROLES and field.live is None and _is_one_line(field, text):
        return _from_drawn_field(turn, found, field, text)
    # Elsewhere a reading can only confirm, which is worth its time when nothing less will do.
    if run.strict and not secret and pixel_text.in_area(run, field.box if field else change.changed, text):
        if field and field.live is None:
            shown = partial(pixel_text.in_area, run, field.box, text)
            run.entered.add(replace(field, value=text), lambda: text if shown() else _OTHER)
        return Effect.confirmed("the text is on the screen")
    return Effect.unconfirmed(change.describe())


def _is_one_line(field: Element, text: str) -> bool:
    """Whether it is too short to have wrapped in a text area."""
    return field.role != "textarea" or ("\n" not in text and len(text) * _WIDEST_LETTER < field.box.width)


def _from_drawn_field(turn: StepContext, found: Found, field: Element, text: str) -> Effect:
    run, seen = turn.run, pixel_text.in_field(turn.run, field.box, text)
    if seen != text:
        if seen and tidy(seen).startswith(tidy(text)):
            turn.act(partial(run.desktop.press, Chord("delete")), reaction=0.1)
        run.screen.rest(0.3)
        seen = pixel_text.in_field(run, _place_now(run, found) or field.box, text)
    if seen is None:
        return Effect.unconfirmed("the field's text cannot be read")
    if seen != text:
        raise _contradiction(run, field, text, seen)

    def read() -> str | None:
        if (now := pixel_text.in_field(run, field.box, text)) == text:
            return text
        # Under --strict, a field that can no longer be read has changed.
        box = _place_now(run, found)
        return (pixel_text.in_field(run, box, text) if box else None) or (now or _OTHER if run.strict else None)

    run.entered.add(replace(field, value=text), read)
    return Effect.confirmed("the field shows the text")


def _place_now(run: RunContext, found: Found) -> Box | None:
    """It has not moved if its label has not."""
    box = found.location.box
    beside = Box(box.x0 - 8 * box.height, box.y0, box.x0 - 4, box.y1)
    if difference(found.scene.frame, run.desktop.capture(), beside) is None:
        return box
    try:
        return finding.find(run, found.target, 0, use_model=False).location.box
    except (TargetNotFound, AmbiguousTarget):
        return None
