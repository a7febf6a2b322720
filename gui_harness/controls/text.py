"""The driver of text fields and editors."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

from gui_harness.controls import read_back
from gui_harness.controls.keys import guard_keys, in_terminal, keyboard_scene
from gui_harness.controls.read_back import ARRIVAL_SECONDS, Typing
from gui_harness.core.desktop import Desktop, Pastes
from gui_harness.core.effect import Effect
from gui_harness.core.element import INPUT_ROLES, Choices, Element, is_paragraph
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext, focused_element
from gui_harness.grounding.element.refusals import describe_dialog

_ONE_LINE_ROLES = ("field", "combobox", "cell")
_CTRL = ("ctrl",)


def set_value(turn: StepContext, found: Found | None, text: str, *, clicked: bool = False) -> Effect | str:
    """Replaces a field's text. With no field, it inserts at the caret."""
    run = turn.run
    if found and not clicked:
        found = _as_text_area(found) or found
        _require_writable(found.location.element)
        _require_fit(text, found.location.element)
        location = turn.commit(found, activates=False)
        # A field that tells when it has the keyboard is asked, and need not come to rest first.
        rest = {"quiet": 0.0} if location.element and location.element.live and location.element.role == "field" else {}
        turn.act(lambda: run.desktop.click(location.point), reaction=0.05, **rest)
    scene = keyboard_scene(turn, calm=not found)
    field = _receiver(turn, scene) if found else focused_element(scene)
    _require_fit(text, field)
    if not found:
        _require_somewhere_to_type(turn, scene, field, text)
    run.secrets.require_home(text, run.desktop)
    pastes = _is_pasted(turn, scene, field, text, aimed=bool(found))
    guard_keys(turn, scene, [] if pastes else _keys_of(text, field))
    replacing = bool(found) and not in_terminal(scene, field) and not (field and field.role == "cell")
    old = _value(field)
    if not text and not (replacing and old != ""):
        return "there was nothing to type"
    if replacing and old != "":
        is_drawn = field is not None and field.role in ("field", "combobox") and field.live is None
        turn.act(partial(select_all, run.desktop, drawn_line=is_drawn), reaction=0.1)
    enters = not pastes and bool(re.search(r"[\n\r]", text))
    if enters:
        run.entered.require_unchanged()
        run.entered.entries.clear()
    typing = None
    if field and field.live and old is not None and _takes_text(field) and field.role != "terminal":
        start, end = (0, len(old)) if replacing else field.live.selection() or (0, 0)
        typing = Typing(field, text, old, max(0, len(old) - (end - start)), enters or (not pastes and "\t" in text))
    turn.begin_input()
    with _pasting(run.desktop, text) if pastes else nullcontext(partial(_send, run.desktop, field, text)) as send:
        change = turn.act(send)
        run.interruptions.invited = enters
        turn.keeps_values = True
        return read_back.from_field(turn, typing) if typing else read_back.from_pixels(turn, found, change, text)


def _as_text_area(found: Found) -> Found | None:
    """On pixels, a field that is as tall as three lines of the words beside it takes several."""
    field = found.location.element
    if field is None or field.live or field.role != "field":
        return None
    words = [each for each in found.scene.near(field, 200) if each.role == "text"]
    if not words or field.box.height < 3 * max(14, words[0].box.height):
        return None
    return replace(found, location=replace(found.location, element=replace(field, role="textarea")))


def _send(desktop: Desktop, field: Element | None, text: str) -> None:
    if not text:
        desktop.press(Chord("backspace"))
    elif field and field.role == "cell" and "editable" in field.states:
        for piece in filter(None, re.split(r"([\n\r\t]+)", text)):
            desktop.type_text(piece)
            # A spreadsheet completes a word from the rest of its column.
            if re.search(r"[^\W\d]", piece):
                desktop.press(Chord("delete"))
    else:
        desktop.type_text(text)


def _is_pasted(turn: StepContext, scene: Scene, field: Element | None, text: str, *, aimed: bool) -> bool:
    """Lines go in whole, since Enter may send half a message, and an editor indents what is typed."""
    if not (field and field.role == "textarea" and re.search(r"[\n\r]", text)) or in_terminal(scene, field):
        return False
    # In a word processor, Enter also gives the next paragraph its style.
    if is_paragraph(field) and not aimed:
        return False
    return "clipboard" in turn.run.desktop.capabilities and not turn.run.secrets.names_in(text)


@contextmanager
def _pasting(desktop: Desktop, text: str) -> Iterator[Callable[[], None]]:
    """Gives what pastes the text."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(desktop, Pastes):
        yield partial(desktop.paste_exactly, text)
        return
    old = desktop.read_clipboard()
    desktop.write_clipboard(text)
    try:
        yield partial(desktop.press, Chord("v", _CTRL))
    finally:
        desktop.write_clipboard(old)


def select_all(desktop: Desktop, *, drawn_line: bool) -> None:
    desktop.press(Chord("a", _CTRL))
    if drawn_line:
        # In Tk and Motif, Ctrl+A only goes to the start of the line.
        desktop.press(Chord("end"))
        desktop.press(Chord("home", ("shift",)))


def _receiver(turn: StepContext, scene: Scene) -> Element | None:
    """The field that was clicked, once it has the keyboard."""
    clicked = turn.found[-1].location
    if clicked.element is None or clicked.element.live is None:
        return clicked.element
    # A spreadsheet's cell is waited for, since keys can overtake a click there. Other cells never get the keyboard.
    if clicked.element.role == "cell" and "editable" not in clicked.element.states:
        return clicked.element
    for last in turn.run.screen.tries(ARRIVAL_SECONDS):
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


def _require_somewhere_to_type(turn: StepContext, scene: Scene, field: Element | None, text: str) -> None:
    window = scene.focused_window
    if window and window.kind == "dialog" and field and field.role == "button":
        raise ActionFailed(f"The keyboard is on a button. {describe_dialog(window, scene)}", reason="blocked")
    popups = {each.id for each in scene.windows if each.kind == "popup"}
    inside = [each for each in scene.elements if each.window in popups]
    # A list goes to the option that is typed, and a menu to the item of one letter.
    commands = (each for each in inside if each.role == "menuitem" and all(r != "combobox" for r, _ in each.within))
    searches = any(each.role in INPUT_ROLES for each in inside) or (
        turn.run.screen.page and field and _takes_text(field)
    )
    if len(text) > 1 and any(commands) and not searches:
        raise ActionFailed("A menu is open, and would take the keys. Press escape first.", reason="blocked")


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
