"""Prints the keyboard's and the pointer's events as lines of JSON, until its standard input closes.

It is a process of its own because pynput binds to one display when it is imported, and because an event's time must
not wait on the recorder's work.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
import time
from typing import Any

from pynput import keyboard, mouse

from gui_harness.core.keys import MODIFIERS, key_name

_SHIFT, _CAPS_LOCK, _ALT_GR, _GROUP_SHIFT = 1, 2, 128, 13
_UNICODE = 0x1000000
_KEYPAD_POINT = 0xFFAE


class _X11Listener(keyboard.Listener):  # type: ignore[misc]
    """pynput's own look-up knows nothing of Caps Lock, AltGr, a second layout or a layout that changes."""

    def _event_to_key(self, display: Any, event: Any) -> Any:
        from pynput._util.xorg_keysyms import DEAD_KEYS, KEYSYMS, SYMBOLS

        row = [*display.get_keyboard_mapping(event.detail, 1)[0], *[0] * 8]
        if row[0] in self._SPECIAL_KEYS:
            return self._SPECIAL_KEYS[row[0]]
        if row[0] in self._KEYPAD_KEYS:
            key = super()._event_to_key(display, event)
            return keyboard.KeyCode.from_char(".") if row[1] == _KEYPAD_POINT and key != keyboard.Key.delete else key
        first = (4 if event.state & _ALT_GR else 0) + (2 if event.state >> _GROUP_SHIFT & 3 else 0)
        keysym = row[first + (event.state & _SHIFT)] or row[first] or row[0]
        character = chr(keysym - _UNICODE) if keysym > _UNICODE else SYMBOLS.get(KEYSYMS.get(keysym), (0, None))[1]
        if character in DEAD_KEYS:
            return keyboard.KeyCode.from_dead(DEAD_KEYS[character])
        if character and event.state & _CAPS_LOCK and len(character.swapcase()) == 1:
            character = character.swapcase()
        return keyboard.KeyCode.from_char(character) if character else None


class _Reporter:
    def __init__(self) -> None:
        self.keys = (_X11Listener if sys.platform == "linux" else keyboard.Listener)(self._pressed, self._released)
        self.pointer = mouse.Listener(self._moved, self._clicked, self._scrolled)
        self._printing = threading.Lock()
        self._held: set[str] = set()
        self._accent: Any = None

    def report(self, kind: str, **facts: object) -> None:
        with self._printing:
            modifiers = [name for name in MODIFIERS if name in self._held]
            print(json.dumps({"kind": kind, "time": time.time(), "modifiers": modifiers, **facts}), flush=True)

    def _moved(self, x: float, y: float) -> None:
        self.report("move", point=(x, y))

    def _clicked(self, x: float, y: float, button: Any, pressed: bool) -> None:
        if button.name in ("left", "middle", "right"):
            self.report("press" if pressed else "release", point=(x, y), name=button.name)

    def _scrolled(self, x: float, y: float, right: int, up: int) -> None:
        self.report("scroll", point=(x, y), notches=(right, -up))

    def _released(self, key: Any) -> None:
        self._held.discard(_name(key))

    def _pressed(self, key: Any) -> None:
        name, chorded = _name(key), bool(self._held - {"shift"})
        if name in MODIFIERS:
            self._held.add(name)
        elif getattr(key, "is_dead", False):
            self._accent = key
        elif not chorded and (text := " " if name == "space" else getattr(key, "char", None)):
            self.report("text", name=self._accented(text))
        else:
            name = name or key_name(getattr(self.keys.canonical(key), "char", None) or "")
            if name not in (None, "capslock", "numlock"):
                self.report("key", name=name)

    def _accented(self, text: str) -> str:
        accent, self._accent = self._accent, None
        try:
            return str(accent.join(keyboard.KeyCode.from_char(text)).char) if accent else text
        except ValueError:
            return f"{accent.char}{text}"


def _name(key: Any) -> Any:
    """The standard name of a key that is no character, or None."""
    return key_name(key.name.removesuffix("_l").removesuffix("_r")) if isinstance(key, keyboard.Key) else None


def main() -> None:
    # On Windows, Ctrl-C reaches the whole console.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reporter = _Reporter()
    for listener in (reporter.keys, reporter.pointer):
        listener.start()
        listener.wait()
        if not getattr(listener, "IS_TRUSTED", True):
            sys.exit("allow this terminal under Privacy & Security, in Accessibility and in Input Monitoring")
    reporter.report("ready")
    sys.stdin.read()
    # pynput's X11 listeners can hang when they are stopped.
    os._exit(0)


if __name__ == "__main__":
    main()
