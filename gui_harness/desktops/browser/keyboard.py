"""Keys and text."""

from __future__ import annotations

import re
import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.desktops.browser.tab import Tab

CTRL = "Meta" if sys.platform == "darwin" else "Control"
_NAMES = {
    "ctrl": CTRL, "super": "Meta", "pageup": "PageUp", "pagedown": "PageDown", "menu": "ContextMenu",
    "capslock": "CapsLock", "numlock": "NumLock", "printscreen": "PrintScreen",
    **{way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right")},
}  # fmt: skip
_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))
_MODIFIER_BITS = {"alt": 1, "ctrl": 2, "super": 4, "shift": 8}
# Short runs of keys that Playwright's layout has, or one other character. A stop is noticed between two,
# and so is a dialog, before a space could answer it.
_STROKES = re.compile(r"[ -~][!-~]{0,39}|\r\n|.", re.DOTALL)
_TYPED_KEYS = {"\n": "Enter", "\r": "Enter", "\r\n": "Enter", "\t": "Tab"}


def strokes_of(text: str) -> list[str]:
    if odd := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]", text):
        raise ActionFailed(f"The text holds U+{ord(odd[0]):04X}, which no key types. Nothing was typed.")
    return _STROKES.findall(text)


def _name(key: str) -> str:
    return _NAMES.get(key, key.title() if len(key) > 1 else key)


async def type_stroke(tab: Tab, stroke: str) -> bool:
    if stroke in _TYPED_KEYS:
        await tab.page.keyboard.press(_TYPED_KEYS[stroke])
    elif stroke.isascii():
        await tab.page.keyboard.type(stroke)
    elif ord(stroke) > 0xFFFF:
        # No keyboard has a key for an emoji: it comes from an input method.
        await tab.page.keyboard.insert_text(stroke)
    else:
        await _strike(tab, stroke, stroke)
    return True


async def _strike(tab: Tab, key: str, text: str, modifiers: Iterable[str] = ()) -> None:
    """Press a key that Playwright's layout lacks."""
    code = 111 + int(key[1:]) if len(key) > 1 else 0
    event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": sum(_MODIFIER_BITS[name] for name in modifiers)}
    await tab.send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
    await tab.send("Input.dispatchKeyEvent", type="keyUp", **event)


async def press(tab: Tab, chord: Chord) -> None:
    key = _name(chord.key)
    if "shift" in chord.modifiers and len(key) == 1:
        key = _SHIFTED.get(key, key.upper())[0]
    if not key.isascii() or re.fullmatch(r"F(1[3-9]|2\d)", key):
        typed = len(key) == 1 and set(chord.modifiers) <= {"shift"}
        await _strike(tab, key, key if typed else "", chord.modifiers)
    else:
        await tab.page.keyboard.press("+".join([*map(_name, chord.modifiers), key]))


@asynccontextmanager
async def holding(tab: Tab, modifiers: Iterable[str]) -> AsyncIterator[None]:
    names = [_name(name) for name in modifiers]
    try:
        for name in names:
            await tab.page.keyboard.down(name)
        yield
    finally:
        for name in names:
            await tab.page.keyboard.up(name)
