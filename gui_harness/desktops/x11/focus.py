"""Notices that another window is taking the keyboard while text is being typed."""

import time

from Xlib import X
from Xlib.protocol import request

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed
from gui_harness.desktops.x11.connection import Connection, answer

# How long a window manager may take to hand the keyboard to a new window.
_HANDOVER_SECONDS = 0.4


class FocusWatch:
    def __init__(self, x: Connection, control: Control) -> None:
        self._x, self._control = x, control
        self._active, self._focus, self._windows = self._active_window(), self._focused(), self._top_levels()

    def _active_window(self) -> list[int]:
        return self._x.numbers(self._x.root.id, "_NET_ACTIVE_WINDOW")[:1]

    def _focused(self) -> object:
        focus = self._x.display.get_input_focus().focus
        return getattr(focus, "id", focus)

    def _top_levels(self) -> set[int]:
        return {window.id for window in self._x.root.query_tree().children}

    def require_same(self, *, closely: bool) -> None:
        """`closely` also looks for a window that is still on its way. GTK hands such a dialog the keys at once."""
        focus, windows = self._focused(), self._top_levels() if closely else self._windows
        if focus != self._focus or any(map(self._may_take_keys, windows - self._windows)):
            deadline = time.monotonic() + _HANDOVER_SECONDS
            while self._active_window() == self._active and time.monotonic() < deadline:
                self._control.sleep(0.01)
            # A window that has only just been given the keyboard was the one meant.
            if any(self._active) and self._active_window() != self._active:
                raise ActionFailed(
                    "Only a part of the text was typed: another window took the keyboard.", reason="moved"
                )
        self._focus, self._windows = focus, windows

    def _may_take_keys(self, window: int) -> bool:
        attributes = answer(self._x.ask(request.GetWindowAttributes, window=window))
        return attributes is not None and not attributes.override_redirect and attributes.win_class == X.InputOutput
