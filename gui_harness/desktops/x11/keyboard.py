"""Exact typing on any layout.

A character that the layout has, plain or shifted, is typed with its own key. Any other is lent to a keycode that the
layout leaves unused. Programs look a key up when they read it, not when it is sent, so a loan is changed or ended
only once the program has caught up.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from Xlib import X

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.desktops.x11.connection import Connection
from gui_harness.desktops.x11.focus import FocusWatch
from gui_harness.desktops.x11.keysyms import keysym_of, modern
from gui_harness.desktops.x11.receipt import await_receipt, pingable
from gui_harness.desktops.x11.xkb import Locks, Xkb

_KEYS_PER_CHECK = 200
_BUSY_SECONDS = 30
_ACTIVATING = (keysym_of(" "), keysym_of("\n"))
_UNUSED = (X.NoSymbol, X.NoSymbol)
_LETTER_KEYS = {
    letter: code
    for first, row in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for code, letter in enumerate(row, first)
}

# Is told what a rescue would have to put back: the keysyms of each keycode that was changed, and the locks.
Note = Callable[[Mapping[int, Sequence[int]], Locks | None], None]


class Key(NamedTuple):
    code: int
    shifted: bool


class Keyboard:
    def __init__(self, x: Connection, control: Control, note: Note) -> None:
        self._x = x
        self._control = control
        self._note = note
        with x:
            self._xkb = Xkb(x)
        self._rows: dict[int, Sequence[int]] = {}
        self._own: dict[int, Key] = {}
        self._spare: list[int] = []
        self._loans: dict[int, Sequence[int]] = {}
        self._set_aside: Locks | None = None

    def type_text(self, text: str) -> None:
        keysyms = [keysym_of(character) for character in text.replace("\r\n", "\n").replace("\r", "\n")]
        with self._ready():
            watch, answers_pings = FocusWatch(self._x, self._control), pingable(self._x)
            for batch in self._batches(keysyms):
                keys = self._keys_for(batch)
                for index, keysym in enumerate(batch):
                    self._control.check()
                    # These would answer a dialog that an earlier key has raised.
                    activates = index > 0 and keysym in _ACTIVATING and answers_pings
                    if activates or (index and not index % _KEYS_PER_CHECK):
                        self._catch_up()
                    watch.require_same(closely=activates)
                    self._tap(keys[keysym])
                self._x.display.sync()

    def press(self, chord: Chord) -> None:
        keysym = keysym_of(chord.key)
        with self._ready(keep_locks=chord.key in ("capslock", "numlock")):
            if chord.key in _LETTER_KEYS and keysym not in self._own and set(chord.modifiers) - {"shift"}:
                self._press_by_place(chord)
                return
            key = self._keys_for([keysym])[keysym]
            with self._down(chord.modifiers):
                self._tap(key._replace(shifted=key.shifted and "shift" not in chord.modifiers))

    def _press_by_place(self, chord: Chord) -> None:
        """A shortcut on a layout with no Latin letters. Chromium goes by the key's place, and GTK by its letter."""
        keysym, display = keysym_of(chord.key), self._x.display
        in_second = [code for code, row in self._rows.items() if keysym in row[2:3] and code not in self._loans]
        code = in_second[0] if in_second else _LETTER_KEYS[chord.key]
        with contextlib.ExitStack() as undo:
            if in_second:
                locks = self._xkb.locks()
                undo.callback(self._xkb.set_locks, locks)
                self._xkb.set_locks(locks._replace(group=1))
            else:
                self._report({code: list(self._rows[code])})
                undo.callback(self._report)
                undo.callback(display.sync)
                undo.callback(display.change_keyboard_mapping, code, [self._rows[code]])
                undo.callback(self._catch_up)
                display.change_keyboard_mapping(code, [(keysym, keysym_of(chord.key.upper()))])
            with self._down(chord.modifiers):
                self._tap(Key(code, shifted=False))

    def _report(self, borrowed: Mapping[int, Sequence[int]] | None = None) -> None:
        self._note({**dict.fromkeys(self._loans, _UNUSED), **(borrowed or {})}, self._set_aside)

    @contextlib.contextmanager
    def holding(self, modifiers: Sequence[str]) -> Iterator[None]:
        with self._ready(keep_locks=True) if modifiers else contextlib.nullcontext(), self._down(modifiers):
            yield

    def end_loans(self) -> None:
        if not self._loans:
            return
        with self._x as display:
            await_receipt(self._x, 2)
            self._read_layout()
            for code in self._loans:
                display.change_keyboard_mapping(code, [_UNUSED])
            display.sync()
            self._loans.clear()
            self._report()

    @contextlib.contextmanager
    def _ready(self, *, keep_locks: bool = False) -> Iterator[None]:
        """Have the first layout active and CapsLock off, and put both back afterwards."""
        with self._x as display:
            locks = self._xkb.locks()
            self._read_layout()
            plain = locks if keep_locks else Locks(locks.modifiers & X.Mod2Mask, 0)
            if plain != locks:
                self._set_aside = locks
                self._report()
                self._xkb.set_locks(plain)
            try:
                yield
            finally:
                if plain != locks:
                    self._xkb.set_locks(locks)
                display.sync()
                if plain != locks:
                    self._set_aside = None
                    self._report()

    def _read_layout(self) -> None:
        display = self._x.display
        first, last = display.display.info.min_keycode, display.display.info.max_keycode
        # The core keyboard takes on the layout of the device that was used last, so use ours, to no other effect.
        display.xtest_fake_input(X.KeyRelease, first)
        self._rows = rows = dict(enumerate(display.get_keyboard_mapping(first, last - first + 1), first))
        self._x.events()
        # A change of layout ends the loans.
        self._loans = {code: pair for code, pair in self._loans.items() if rows[code][0] == pair[0]}
        modifiers = {code for codes in display.get_modifier_mapping() for code in codes}
        self._spare = [
            code
            for code, row in rows.items()
            if code in self._loans or (not any(row) and code != first and code not in modifiers)
        ]
        self._own = {}
        # The main block goes first: programs treat the keys beyond it, such as the keypad's brackets, as special.
        for beyond, level in ((False, 0), (False, 1), (True, 0)):
            for code, row in rows.items():
                if (code > 104) == beyond and row[level] and code not in self._loans:
                    self._own.setdefault(modern(row[level]), Key(code, bool(level)))

    def _batches(self, keysyms: list[int]) -> Iterator[list[int]]:
        """Split where the characters that the layout lacks would outnumber the spare places."""
        if not self._spare and not self._own.keys() >= set(keysyms):
            raise ActionFailed("The keyboard layout lacks some of these characters and has no unused key. Paste them.")
        start, lacking = 0, set[int]()
        for index, keysym in enumerate(keysyms):
            if keysym not in self._own and keysym not in lacking:
                if len(lacking) == 2 * len(self._spare):
                    yield keysyms[start:index]
                    start, lacking = index, set()
                lacking.add(keysym)
        yield keysyms[start:]

    def _lent(self) -> dict[int, Key]:
        return {pair[level]: Key(code, bool(level)) for level in (1, 0) for code, pair in self._loans.items()}

    def _keys_for(self, keysyms: Sequence[int]) -> dict[int, Key]:
        lacking = [keysym for keysym in dict.fromkeys(keysyms) if keysym not in self._own]
        if new := [keysym for keysym in lacking if keysym not in self._lent()]:
            free = [code for code in self._spare if code not in self._loans]
            if len(new) > 2 * len(free):
                self._catch_up()
                self._lend(lacking, self._spare)
            else:
                self._lend(new, free)
        return self._lent() | self._own

    def _lend(self, keysyms: list[int], codes: list[int]) -> None:
        if not codes:
            raise ActionFailed("The keyboard layout lacks this key, and has no unused one to stand in for it.")
        pairs = [(keysyms[index], keysyms[index : index + 2][-1]) for index in range(0, len(keysyms), 2)]
        loans = dict(zip(codes, pairs, strict=False))
        self._loans.update(loans)
        self._report()
        for code, pair in loans.items():
            self._x.display.change_keyboard_mapping(code, [pair])
        self._catch_up()

    def _catch_up(self) -> None:
        if not await_receipt(self._x, _BUSY_SECONDS, self._control.check):
            raise ActionFailed(f"The program read no key for {_BUSY_SECONDS} s, so the rest was not typed.")

    def _tap(self, key: Key) -> None:
        with self._down(["shift"] if key.shifted else []):
            self._x.display.xtest_fake_input(X.KeyPress, key.code)
            self._x.display.xtest_fake_input(X.KeyRelease, key.code)

    @contextlib.contextmanager
    def _down(self, modifiers: Sequence[str]) -> Iterator[None]:
        keys = [self._own.get(keysym_of(name)) for name in modifiers]
        codes = [key.code for key in keys if key]
        if len(codes) < len(keys):
            raise ActionFailed(f"The keyboard layout has no {modifiers[keys.index(None)]} key.")
        for code in codes:
            self._x.display.xtest_fake_input(X.KeyPress, code)
        try:
            yield
        finally:
            for code in reversed(codes):
                self._x.display.xtest_fake_input(X.KeyRelease, code)
