"""Keys through pynput, in the helper. It is exact for plain letters only, so all other text is pasted."""

from __future__ import annotations

import contextlib
import ctypes
import re
import sys
from functools import cache
from typing import Any

from gui_harness.desktops.native.clipboard import type_pasting
from gui_harness.desktops.native.x11_display import connect
from gui_harness.desktops.x11.keysyms import keysym_of

_NAMES = {
    "super": "cmd", "escape": "esc", "pageup": "page_up", "pagedown": "page_down", "capslock": "caps_lock",
    "numlock": "num_lock", "printscreen": "print_screen", " ": "space",
}  # fmt: skip
# As keys, these also reach what takes no paste: a list that jumps to a letter, or a dialog's answer.
_PLAIN = re.compile(r"[a-z0-9 ]{1,8}")
# The keys of a US keyboard, in the order of macOS's codes.
_MAC_KEYS = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\nlj'k;\\,/nm.\t `"


@cache
def _controller() -> Any:
    from pynput.keyboard import Controller

    return Controller()


def _key(name: str, *, in_shortcut: bool) -> Any:
    from pynput.keyboard import Key, KeyCode

    name = _NAMES.get(name, name)
    if len(name) > 1:
        if name not in Key.__members__:
            raise SystemExit(f'This system has no key "{name}".')
        return Key[name]
    if sys.platform == "linux":
        # A character would go as a synthetic event, which many programs ignore.
        return KeyCode.from_vk(keysym_of(name))
    if sys.platform == "win32" and name.isascii() and name.isalnum():
        # A shortcut goes by its virtual key, which is the same on a layout with no Latin letters.
        return KeyCode.from_vk(ord(name.upper()))
    if sys.platform == "darwin" and in_shortcut and name not in _controller()._mapping:
        # pynput would send the code 0, which is A. With Cmd down, a layout with no Latin letters has the US ones.
        if name not in _MAC_KEYS:
            raise SystemExit(f'The keyboard layout has no key "{name}".')
        return KeyCode.from_vk(_MAC_KEYS.index(name))
    return KeyCode.from_char(name)


def press(key: str, modifiers: list[str]) -> None:
    with contextlib.ExitStack() as held:
        for each in [_key(name, in_shortcut=bool(modifiers)) for name in (*modifiers, key)]:
            _controller().press(each)
            held.callback(_controller().release, each)


def _keys_are_plain(text: str) -> bool:
    """Whether CapsLock is off, and the layout has each character on an unshifted key."""
    if sys.platform == "win32":
        user32 = ctypes.windll.user32
        layout = ctypes.c_void_p(
            user32.GetKeyboardLayout(user32.GetWindowThreadProcessId(user32.GetForegroundWindow(), None))
        )
        plain = all(user32.VkKeyScanExW(ord(each), layout) & 0xFFFF == ord(each.upper()) for each in text)
        return plain and not user32.GetKeyState(0x14) & 1
    elif sys.platform == "darwin":  # noqa: RET505 - mypy skips another system's branch
        # pynput sets each event's modifiers itself, and sends what the layout lacks as Unicode.
        return True
    else:
        with connect() as display:
            places = (next(iter(display.keysym_to_keycodes(ord(each))), (0, 1)) for each in text)
            return not display.screen().root.query_pointer().mask & 0x6002 and not any(level for _, level in places)


def _typed_by_keys(text: str) -> bool:
    if plain := bool(_PLAIN.fullmatch(text)) and _keys_are_plain(text):
        for character in text:
            press(character, [])
    return plain


def type_text(text: str) -> None:
    type_pasting(text, press, _typed_by_keys)
