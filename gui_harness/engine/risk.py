"""Whether an action looks irreversible, judged by the words on the screen."""

from __future__ import annotations

import re
from collections.abc import Collection

from gui_harness.core.element import INPUT_ROLES, Element
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Scene

_COMMITS = (
    r"send|pay|buy|purchase|check ?out|(?:place|confirm|submit|complete) (?:\w+ )?(?:order|payment)|order now"
    r"|transfer|donate|publish|post|senden|bezahlen|kaufen|envoyer|payer|acheter|enviar|pagar|comprar"
    r"|отправить|оплатить"
)
_DESTROYS = (
    r"delete|remove|erase|wipe|destroy|discard|purge|shred|trash|overwrite|uninstall|revert|reset|clear all"
    r"|empty (?:the )?(?:recycle )?bin|format (?:the )?(?:disk|drive)|drop (?:table|database)|don['’]t save"
    r"|without saving|shut ?down|(?:close|cancel) (?:my )?(?:account|subscription)"
    r"|löschen|entfernen|überschreiben|supprimer|écraser|eliminar|borrar|excluir|удалить"
)
_RISKY = re.compile(rf"\b(?:{_COMMITS}|{_DESTROYS})\b|删除|发送|支付|覆盖|削除|送信|上書き|삭제", re.IGNORECASE)
_COMMIT = re.compile(rf"\b(?:{_COMMITS})\b", re.IGNORECASE)
_WARNING = re.compile(
    r"\b(?:deleted|removed|erased|overwritten|permanently|irreversibl[ey]|(?:cannot|can['’]t) be undone"
    r"|will be lost|already exists)\b",
    re.IGNORECASE,
)
_BACKS_OUT = re.compile(r"(?:cancel|no|close|back|keep\b.*|help|save(?: as)?|abbrechen|annuler|cancelar)\W*", re.I)
_AGREES = re.compile(r"(?:yes\b.*|ok|okay|confirm|continue|proceed|replace(?: all)?|accept|ja|oui|sí)\W*", re.I)
_COMMAND = re.compile(
    r"\b(?:rm|rmdir|unlink|shred|dd|mkfs\S*|truncate|del|shutdown|reboot|sendmail|mail|Remove-Item)\b|-delete\b"
    r"|\bgit (?:push|clean|reset)\b",
    re.IGNORECASE,
)
_ACTIVATED_ROLES = frozenset({"button", "menuitem", "link", "control", "icon", "text"})
_LABEL_WORDS = 6


def _risky_name(element: Element) -> str | None:
    if element.role in INPUT_ROLES:
        return None
    return next((name for name in (element.name, *element.aliases) if _RISKY.search(name)), None)


def _question(window_id: int | None, scene: Scene) -> str | None:
    """The words of a dialog that asks before something irreversible."""
    window = scene.window(window_id)
    texts = [each.name for each in scene.elements if each.window == window_id and each.role == "text"]
    if window and window.kind == "dialog":
        texts.append(window.title)
    elif not any(role == "group" for each in scene.elements for role, _ in each.within) and len(texts) > 30:
        texts = [text for text in texts if "?" in text]
    asking = (text for text in texts if "?" in text or (window and window.kind == "dialog" and " " in text))
    return next((text for text in asking if _RISKY.search(text) or _WARNING.search(text)), None)


def of_click(element: Element | None, description: str, scene: Scene) -> str | None:
    """Why a click looks irreversible, or None. What it is called counts where the screen gives it no name."""
    if element and (name := _risky_name(element)):
        return f'"{name}" looks irreversible'
    if element and element.role in INPUT_ROLES:
        return None
    name = element.name if element else ""
    if len(name) <= 2 and (word := _RISKY.search(description)):
        return f'"{word[0]}" looks irreversible'
    window = element.window if element else scene.focused_window.id if scene.focused_window else None
    if _AGREES.fullmatch(name or description.strip('"')) and (question := _question(window, scene)):
        return f'it agrees to "{question}"'
    return None


def of_key(chord: Chord, scene: Scene, denied: Collection[str]) -> str | None:
    """`denied` are the reasons for which approval was refused before."""
    window = scene.focused_window
    menus: set[int | None] = {each.id for each in scene.windows if each.kind == "popup"}
    here = [each for each in scene.elements if each.window in (menus or {window.id if window else None})]
    focus = next((each for each in here if "focused" in each.states or (menus and "selected" in each.states)), None)
    writing = focus is not None and focus.role in INPUT_ROLES
    if chord.key == "delete" and not writing:
        return "the Delete key, outside a text field, may delete what is selected"
    if chord.key == "enter" and "ctrl" in chord.modifiers and any(_COMMIT.search(each.name) for each in here):
        return "Ctrl+Enter may send"
    mnemonic = len(chord.key) == 1 and (chord.modifiers == ("alt",) or (not chord.modifiers and not writing))
    if (chord.key not in ("enter", "space") and not mnemonic) or (focus and focus.role in ("textarea", "terminal")):
        return None
    if focus and focus.role in _ACTIVATED_ROLES and not mnemonic:
        return None if _BACKS_OUT.fullmatch(focus.name) else of_click(focus, "", scene)
    if writing and chord.key == "space":
        return None
    for control in here:
        short = control.role in _ACTIVATED_ROLES and len(control.name.split()) <= _LABEL_WORDS
        why = of_click(control, "", scene) if short and "disabled" not in control.states else None
        if why and _may_activate(chord, control, scene, focus, why in denied):
            return f"{why}, and {chord} may press it"
    return None


def _may_activate(chord: Chord, control: Element, scene: Scene, focus: Element | None, was_denied: bool) -> bool:
    window = scene.window(control.window)
    in_front = window is not None and window.kind in ("dialog", "popup")
    if len(chord.key) == 1:
        return chord.key in control.name.casefold() and (in_front or (was_denied and bool(chord.modifiers)))
    if focus and focus.role == "field":
        # Enter in a form presses its main button.
        return was_denied or in_front or "default" in control.states or bool(_COMMIT.match(control.name))
    return was_denied or in_front or "default" in control.states


def of_command(command: str) -> str | None:
    found = _COMMAND.search(command)
    return f'"{found[0]}" looks irreversible' if found else None
