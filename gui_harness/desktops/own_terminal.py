"""Which window is the terminal that this process was started from."""

import os
from collections.abc import Sequence

from gui_harness.core.element import Window
from gui_harness.desktops.programs import is_terminal


def own_terminal(windows: Sequence[Window]) -> int | None:
    terminals = [window for window in windows if window.kind == "normal" and is_terminal(window.app)]
    if not terminals:
        return None
    import psutil

    try:
        ancestors = {process.pid for process in psutil.Process().parents()}
    except psutil.Error:
        ancestors = set()
    ours = [window for window in terminals if window.pid in ancestors]
    # One process may draw many terminals. The one that was just typed into has the keyboard.
    guesses = (
        [window for window in ours or terminals if str(window.id) == os.environ.get("WINDOWID")],
        [window for window in ours if window.focused],
        ours,
    )
    return next((guess[0].id for guess in guesses if len(guess) == 1), None)
