"""Steps that use the keyboard and the clipboard, and the evidence that text arrived."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial

from gui_harness.controls.sliders import set_slider
from gui_harness.core.element import INPUT_ROLES, Choices, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.desktops.programs import is_terminal
from gui_harness.engine import risk
from gui_harness.engine.step_context import CALM_AFTER_TYPING, Change, StepContext, focused_element
from gui_harness.grounding.element.refusals import describe_dialog
from gui_harness.language.steps import Copy, Paste, Press, Type

_ARRIVAL_SECONDS = 2.0
# Keys go wherever the keyboard is, so they wait for a longer calm than a click, which finds its target first.
_CALM_BEFORE_KEYS = 0.1
_ONE_LINE_ROLES = ("field", "combobox", "cell")
_CTRL = ("ctrl",)


def type_text(turn: StepContext, action: Type) -> str:
    run, text = turn.run, turn.fill(action.text)
    if action.target:
        found = turn.find(action.target, "type")
        if (slider := found.location.element) and slider.role == "slider" and not run.secrets.names_in(text):
            return set_slider(turn, found, slider, text)
        _require_writable(found.location.element)
        _require_fit(text, found.location.element)
        location = turn.commit(found, activates=False)
        turn.act(lambda: run.desktop.click(location.point), reaction=0.05)
    scene = _keyboard_scene(turn, calm=not action.target)
    field = _receiver(turn, scene) if action.target else focused_element(scene)
    _require_fit(text, field)
    if not action.target:
        _refuse_stray_dialog(scene, field)
    run.secrets.require_home(text, run.desktop)
    _guard_keys(turn, scene, _keys_of(text, field))
    replacing = bool(action.target) and not _in_terminal(scene, field) and not (field and field.role == "cell")
    old = _value(field)
    if replacing and old != "":
        turn.act(partial(_select_all, turn, field), reaction=0.1)
    if text:
        effect = turn.act(lambda: run.desktop.type_text(text))
    elif replacing and old != "":
        effect = turn.act(lambda: run.desktop.press(Chord("backspace")))
    else:
        return "there was nothing to type"
    if field is not None and old is not None and _takes_text(field) and field.role != "terminal":
        return _arrival_in_field(turn, field, text, old, replacing)
    return _arrival_in_pixels(turn, effect, text)


def _select_all(turn: StepContext, field: Element | None) -> None:
    turn.run.desktop.press(Chord("a", _CTRL))
    if field and field.role == "field" and field.live is None:
        # In Tk and Motif, Ctrl+A only goes to the start of the line.
        turn.run.desktop.press(Chord("end"))
        turn.run.desktop.press(Chord("home", ("shift",)))


def _keyboard_scene(turn: StepContext, *, calm: bool) -> Scene:
    run = turn.run
    if calm:
        run.calm(run.pressed_at, _CALM_BEFORE_KEYS)
    scene = run.screen.observe(Depth.TEXT if turn.step.by_model else Depth.STRUCTURE)
    turn.scene = turn.scene or scene
    if scene.focused_window and scene.focused_window.id == run.screen.own_terminal:
        raise ActionFailed(
            "The keyboard is in the terminal that started this task, whose shell would get the keys. "
            "Open or focus a program first.",
            reason="blocked",
        )
    return scene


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


def _in_terminal(scene: Scene, field: Element | None) -> bool:
    window = scene.focused_window
    return bool(field and field.role == "terminal") or (window is not None and is_terminal(window.app))


def _keys_of(text: str, field: Element | None) -> list[Chord]:
    """The keys in a text that could press something."""
    letters = set() if field and field.role in INPUT_ROLES else set(text.lower()) - set("\n\r\t")
    return [
        *([Chord("enter")] if re.search(r"[\n\r]", text) else []),
        *(Chord(key.strip() or "space") for key in letters),
    ]


def _guard_keys(turn: StepContext, scene: Scene, chords: Iterable[Chord]) -> None:
    if not turn.step.by_model and not any(found.by_model for found in turn.found):
        return
    if _in_terminal(scene, focused_element(scene)):
        turn.run.guard.require_general("A model's typing into a terminal")
    reasons = (risk.of_key(chord, scene, turn.run.guard.denied) for chord in chords)
    if turn.approve(next(filter(None, reasons), None)):
        window, now = scene.focused_window, turn.run.screen.observe(Depth.STRUCTURE).focused_window
        if (window and window.id) != (now and now.id):
            raise ActionFailed("The keyboard moved to another window meanwhile, so no key was pressed.", reason="moved")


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


def _arrival_in_pixels(turn: StepContext, effect: Change, text: str) -> str:
    screen, secret = turn.run.screen, bool(turn.run.secrets.names_in(text))
    if not effect.changed and not secret:
        effect = turn.extend_effect(screen.settle(effect.after, reaction=_ARRIVAL_SECONDS / 2))
    if effect.changed and secret and not screen.page:
        turn.run.secrets.note_typed(effect.changed, effect.after.frame)
    # A prompt for a password shows nothing.
    if effect.changed or secret or not text.strip():
        return effect.describe()
    scene = screen.observe(Depth.TEXT)
    window = scene.focused_window
    why = describe_dialog(window, scene) if window and window.kind == "dialog" else "The field may be read-only."
    raise ActionFailed(f"Nothing arrived: the screen did not change. {why}", reason="no_effect")


def press(turn: StepContext, action: Press) -> str:
    run = turn.run
    for chord in action.chords:
        if chord.key == "enter":
            run.calm(run.typed_at, CALM_AFTER_TYPING)
        if turn.step.by_model or not turn.touched:
            _guard_keys(turn, _keyboard_scene(turn, calm=True), [chord])
        turn.act(partial(run.desktop.press, chord), reaction=0.4 if len(action.chords) == 1 else 0.1)
    return turn.effect.describe() if turn.effect else ""


def copy(turn: StepContext, action: Copy) -> str:
    run = turn.run
    desktop = run.desktop
    if action.text is not None:
        text = turn.fill(action.text)
        run.secrets.require_home(text, None)
        turn.begin_input()
        desktop.write_clipboard(text)
        return "the text is on the clipboard"
    scene = _keyboard_scene(turn, calm=False)
    chord = Chord("insert" if _in_terminal(scene, focused_element(scene)) else "c", _CTRL)
    turn.begin_input()
    # Emptied first, since what it held before proves nothing.
    old = desktop.read_clipboard()
    desktop.write_clipboard("")
    effect = turn.act(lambda: desktop.press(chord), reaction=0.05)
    for _ in run.screen.tries(_ARRIVAL_SECONDS):
        if copied := desktop.read_clipboard():
            return f"{len(copied)} characters were copied"
    if effect.changed:
        return "no text was copied"
    desktop.write_clipboard(old)
    raise ActionFailed(
        "No text was copied. Select some first, or press ctrl+c to copy other things.", reason="no_effect"
    )


def paste(turn: StepContext, action: Paste) -> str:
    desktop = turn.run.desktop
    if action.target:
        location = turn.commit(turn.find(action.target, "type"), activates=False)
        turn.act(lambda: desktop.click(location.point), reaction=0.05)
    scene = _keyboard_scene(turn, calm=not action.target)
    _guard_keys(turn, scene, [])
    chord = Chord("insert", ("shift",)) if _in_terminal(scene, focused_element(scene)) else Chord("v", _CTRL)
    effect = turn.act(lambda: desktop.press(chord), reaction=_ARRIVAL_SECONDS)
    if not effect.changed:
        raise ActionFailed("Nothing arrived: the screen did not change.", reason="no_effect")
    return effect.describe()
