"""Work on title bars, panels and launchers differs between desktops, so it is written as what came of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gui_harness.core.element import Window
from gui_harness.flows.writing import literal


def ordinary(windows: Sequence[Window]) -> list[Window]:
    return [window for window in windows if window.kind in ("normal", "dialog")]


def window_words(window: Window, windows: Sequence[Window]) -> str:
    """A program's name outlasts its window's title."""
    alone = window.app and sum(other.app == window.app for other in ordinary(windows)) == 1
    return f"the window {literal(window.app if alone else window.title)}"


def new_programs(before: Sequence[Window], after: Sequence[Window]) -> list[Window]:
    running = {window.app for window in ordinary(before)}
    first = {window.app: window for window in after if window.kind == "normal" and window.app not in running}
    return [window for app, window in first.items() if app]


def arrangements(before: Sequence[Window], after: Sequence[Window]) -> Iterator[str]:
    now = {window.id: window for window in after}
    # The keyboard moves by itself when a window comes or goes.
    same = {each.id for each in ordinary(before) if not each.minimized} >= {each.id for each in ordinary(after)}
    for old in ordinary(before):
        words, new = window_words(old, before), now.get(old.id)
        if new is None:
            yield f"close {words}"
        elif new.minimized and not old.minimized:
            yield f"minimize {words}"
        elif new.maximized and not old.maximized:
            yield f"maximize {words}"
        elif (new.outer.width, new.outer.height) != (old.outer.width, old.outer.height):
            yield f"resize {words} to {new.outer.width}x{new.outer.height}"
        elif new.focused and not old.focused and (same or old.minimized):
            yield f"focus {words}"
