"""Typing by way of a clipboard that lies across a link, with proof that the text arrived unspoiled."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable

import numpy as np

from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop
from gui_harness.core.errors import ActionFailed, HarnessError
from gui_harness.core.keys import parse_chord

# A clipboard travels apart from the keys, and must not be overtaken by them.
HANDOVER_SECONDS = 0.3
_PATIENCE_SECONDS = 5.0
_CARET_WIDTH = 3


def paste_exactly(text: str, desktop: Desktop, fetches: Callable[[], int], control: Control) -> None:
    """A program that comes for the text once Ctrl+V is pressed has it from us. Any other paste is read back."""
    old, pasted = desktop.read_clipboard(), False
    try:
        desktop.write_clipboard(text)
        control.sleep(HANDOVER_SECONDS)
        if not _fetched_on_paste(desktop, fetches, control):
            _read_back(text, desktop, control)
        pasted = True
    finally:
        # After a failure the paste may yet happen, and must not bring in the old text.
        with contextlib.suppress(HarnessError):
            desktop.write_clipboard(old if pasted else "")


def _fetched_on_paste(desktop: Desktop, fetches: Callable[[], int], control: Control) -> bool:
    before, count = desktop.capture().pixels, fetches()
    desktop.press(parse_chord("ctrl+v"))
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        now = desktop.capture().pixels
        changed = now.shape != before.shape or np.count_nonzero((now != before).any(axis=(0, 2))) > _CARET_WIDTH
        if fetches() > count or (changed and count):
            control.sleep(HANDOVER_SECONDS)
            return fetches() > count
        control.sleep(0.02)
    raise ActionFailed(
        "The text was not typed: beyond ASCII it has to be pasted, and Ctrl+V brought nothing in. "
        "Click a field that takes a paste, and let the server share its clipboard.",
        reason="no_effect",
    )


def _read_back(text: str, desktop: Desktop, control: Control) -> None:
    desktop.write_clipboard("")
    control.sleep(HANDOVER_SECONDS)
    # Ctrl+C would interrupt whatever runs in a terminal.
    for chord in ("ctrl+shift+home", "ctrl+insert"):
        desktop.press(parse_chord(chord))
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (copied := desktop.read_clipboard()) and time.monotonic() < deadline:
        control.sleep(0.05)
    desktop.press(parse_chord("right"))
    if not copied:
        raise ActionFailed("The text was pasted, but could not be copied back to see that it arrived whole.")
    if not copied.rstrip("\n").endswith(text.rstrip("\n")):
        raise ActionFailed(
            "What arrived differs from the text that was pasted: the field changed it, or the server's clipboard "
            "lacks some of its characters. Correct the field, and use a server with a Unicode clipboard."
        )
