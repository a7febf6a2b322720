"""The driver of text fields: it types, and reads the text back."""

from __future__ import annotations

import re
from functools import partial

from gui_harness.controls.keys import guard_keys, in_terminal, keyboard_scene
from gui_harness.core.effect import Effect
from gui_harness.core.element import INPUT_ROLES, Choices, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import Change, StepContext, focused_element
from gui_harness.grounding.element.refusals import describe_dialog

_ARRIVAL_SECONDS = 2.0
_ONE_LINE_ROLES = ("field", "combobox", "cell")
_CTRL = ("ctrl",)


def set_value(turn: StepContext, found: Found | None, text: str) -> Effect | str:
    """Replaces a field's text. With no field, it inserts at the caret."""
    run = turn.run
    if found:
        _require_writable(found.location.element)
        _require_fit(text, found.location.element)
        location = turn.commit(found, activates=False)
        turn.act(lambda: run.desktop.click(location.point), reaction=0.05)
    scene = keyboard_scene(turn, calm=not found)
    field = _receiver(turn, scene) if found else focused_element(scene)
    _require_fit(text, field)
    if not found:
        _refuse_stray_dialog(scene, field)
    run.secrets.require_home(text, run.desktop)
    guard_keys(turn, scene, _keys_of(text, field))
    replacing = bool(found) and not in_terminal(scene, field) and not (field and field.role == "cell")
    old = _value(field)
    if replacing and old != "":
        turn.act(partial(_select_all, turn, field), reaction=0.1)
    if text:
        change = turn.act(lambda: run.desktop.type_text(text))
    elif replacing and old != "":
        change = turn.act(lambda: run.desktop.press(Chord("backspace")))
    else:
        return "there was nothing to type"
    if field is not None and old is not None and _takes_text(field) and field.role != "terminal":
        return Effect.confirmed(_arrival_in_field(turn, field, text, old, replacing))
    return Effect.unconfirmed(_arrival_in_pixels(turn, change, text))


def _select_all(turn: StepContext, field: Element | None) -> None:
    turn.run.desktop.press(Chord("a", _CTRL))
    if field and field.role == "field" and field.live is None:
        # In Tk and Motif, Ctrl+A only goes to the start of the line.
        turn.run.desktop.press(Chord("end"))
        turn.run.desktop.press(Chord("home", ("shift",)))


def _receiver(turn: StepContext, scene: Scene) -> Element | None:
    """The field that was clicked, once it has the keyboard."""
    clicked = turn.found[-1].location
    if clicked.element is None or clicked.element.live is None:
        return clicked.element
    # A spreadsheet's cell is waited for, since keys can overtake a click there. Other cells never get the keyboard.
    if clicked.element.role == "cell" and "editable" not in clicked.element.states:
        return clicked.element
    for last in turn.run.screen.tries(_ARRIVAL_SECONDS):
        now, focus = clicked.element.live.refresh(), focused_element(scene)
        if now and "focused" in now.states:
            return clicked.element
        if focus and focus.role in INPUT_ROLES and (now is None or focus.box.overlaps(clicked.box)):
            return focus
        if last and focus:
            raise ActionFailed(f"The keyboard went to the {focus}, so nothing was typed.")
        scene = turn.run.screen.observe(Depth.STRUCTURE)
    return clicked.element


def _takes_text(element: Element) -> bool:
    is_search = element.role == "combobox" and "editable" in element.states and "dom" in element.sources
    return element.role in INPUT_ROLES or is_search


def _require_writable(field: Element | None) -> None:
    if field and "readonly" in field.states and field.role in INPUT_ROLES:
        raise ActionFailed(f"The {field} is read-only, so nothing arrived.", reason="no_effect")
    # Keys would only move the highlight in a list that a page draws, which looks like text arriving.
    is_drawn_list = field and field.role == "combobox" and "dom" in field.sources
    if field and is_drawn_list and not (_takes_text(field) or isinstance(field.live, Choices)):
        raise ActionFailed(f"The {field} takes no text. Write: select X from it.", reason="no_effect")


def _require_fit(text: str, field: Element | None) -> None:
    if field and field.role in _ONE_LINE_ROLES and field.role != "cell" and re.search(r"[\n\r\t]", text):
        raise ActionFailed(
            f"The text has a line break or a tab, and the {field} takes one line. Press the key in a step instead."
        )


def _refuse_stray_dialog(scene: Scene, field: Element | None) -> None:
    window = scene.focused_window
    if window and window.kind == "dialog" and field and field.role == "button":
        raise ActionFailed(f"The keyboard is on a button. {describe_dialog(window, scene)}", reason="blocked")


def _keys_of(text: str, field: Element | None) -> list[Chord]:
    """The keys in a text that could press something."""
    letters = set() if field and field.role in INPUT_ROLES else set(text.lower()) - set("\n\r\t")
    return [
        *([Chord("enter")] if re.search(r"[\n\r]", text) else []),
        *(Chord(key.strip() or "space") for key in letters),
    ]


def _value(field: Element | None) -> str | None:
    now = field.live.refresh() if field and field.live else None
    return now.value if now else None


def _letters(text: str) -> str:
    """What is left of a text after a field has formatted it."""
    return re.sub(r"\W", "", text).casefold()


def _arrival_in_field(turn: StepContext, field: Element, text: str, old: str, replacing: bool) -> str:
    # After a tab or a line break, the rest may rightly be in another field.
    wanted = text if field.role == "textarea" and "\t" not in text else re.split(r"[\n\r\t]", text)[0]
    value: str | None = old
    for last in turn.run.screen.tries(_ARRIVAL_SECONDS):
        value = _value(field)
        if value is None:
            return "the field is gone"
        if "password" in field.states:
            if value != old or (replacing and len(value) == len(text)):
                return "the password field has the text"
        elif "readonly" in field.states:
            # A calculator's display takes no text, and yet its keys change it.
            if value != old:
                return f"the {field} changed"
        elif value == text or (wanted and wanted in value and value != old) or (not wanted and text):
            return "the text arrived"
        elif last and value != old and _letters(wanted) in _letters(value):
            return "the text arrived, and the program reformatted it"
    if value == old:
        raise ActionFailed(f"Nothing arrived in the {field}. It may be read-only.", reason="no_effect")
    if turn.run.secrets.names_in(text):
        raise ActionFailed(f"The {field} holds something other than what was typed.", reason="no_effect")
    held = turn.run.secrets.redact(value or "")
    raise ActionFailed(f'The {field} holds "{held[-80:]}", which is not what was typed.', reason="no_effect")


def _arrival_in_pixels(turn: StepContext, change: Change, text: str) -> str:
    screen, secret = turn.run.screen, bool(turn.run.secrets.names_in(text))
    if not change.changed and not secret:
        change = turn.extend_change(screen.settle(change.after, reaction=_ARRIVAL_SECONDS / 2))
    if change.changed and secret and not screen.page:
        turn.run.secrets.note_typed(change.changed, change.after.frame)
    # A prompt for a password shows nothing.
    if change.changed or secret or not text.strip():
        return change.describe()
    scene = screen.observe(Depth.TEXT)
    window = scene.focused_window
    why = describe_dialog(window, scene) if window and window.kind == "dialog" else "The field may be read-only."
    raise ActionFailed(f"Nothing arrived: the screen did not change. {why}", reason="no_effect")
