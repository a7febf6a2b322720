"""Key names, and chords of them."""

from __future__ import annotations

import difflib
import re
from typing import NamedTuple

from gui_harness.core.errors import UsageError

MODIFIERS = ("ctrl", "alt", "shift", "super")
NAMED_KEYS = frozenset(
    "enter tab escape space backspace delete insert home end pageup pagedown up down left right menu "
    "capslock numlock printscreen pause".split()
) | {f"f{number}" for number in range(1, 25)}
_SYNONYMS = {
    "control": "ctrl", "option": "alt", "win": "super", "windows": "super", "meta": "super",
    "cmd": "super", "command": "super", "return": "enter", "esc": "escape", "del": "delete", "ins": "insert",
    "pgup": "pageup", "pgdn": "pagedown", "spacebar": "space", "plus": "+", "minus": "-", "comma": ",",
    "period": ".", "semicolon": ";", "slash": "/", "backslash": "\\", "equals": "=",
    **{f"{way}arrow": way for way in ("up", "down", "left", "right")},
    **{f"arrow{way}": way for way in ("up", "down", "left", "right")},
}  # fmt: skip


class Chord(NamedTuple):
    """A key (a name, a modifier or one character) pressed while modifiers are held."""

    key: str
    modifiers: tuple[str, ...] = ()

    def __str__(self) -> str:
        spelled = {"+": "plus", ",": "comma", ".": "period", ";": "semicolon"}
        return "+".join((*self.modifiers, spelled.get(self.key, self.key)))


def key_name(word: str) -> str | None:
    """The standard name of a key, or None when there is no such key."""
    word = word.strip().lower()
    if len(word) == 1:
        return word if word.isprintable() else None
    word = re.sub(r"[\s_]", "", word)
    word = _SYNONYMS.get(word, word)
    return word if len(word) == 1 or word in NAMED_KEYS or word in MODIFIERS else None


def parse_chord(text: str) -> Chord:
    """Read `ctrl+shift+s`, `Ctrl-S` or `Page Down`."""
    *held, last = re.split(r"(?<=\w)\s*[+-]\s*(?=\S)", text.strip())
    modifiers = {key_name(word) for word in held}
    for word in held:
        if key_name(word) not in MODIFIERS:
            raise UsageError(f'"{word}" in "{text}" is not a modifier key. Use {", ".join(MODIFIERS)}.')
    key = key_name(last)
    if key is None:
        close = difflib.get_close_matches(last.lower(), sorted(NAMED_KEYS), n=1)
        fix = f'Did you mean "{close[0]}"?' if close else "Use one character, or a name such as enter, tab or f5."
        raise UsageError(f'There is no key "{last}" in "{text}". {fix}')
    return Chord(key, tuple(name for name in MODIFIERS if name in modifiers))
