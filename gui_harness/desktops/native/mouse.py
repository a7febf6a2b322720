"""The pointer, through pyautogui. Where that falls short of a system, the system is called directly."""

from __future__ import annotations

import contextlib
import ctypes
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

_WHEEL_NOTCH, _SIDEWAYS_WHEEL = 120, 0x1000
_LINES_IN_A_NOTCH = 3


def gui() -> Any:
    import pyautogui

    pyautogui.FAILSAFE, pyautogui.PAUSE = False, 0
    return pyautogui


def key_of(name: str) -> str:
    """pyautogui's name for one of our keys."""
    renamed = {"menu": "apps", "super": "command" if sys.platform == "darwin" else "winleft"}
    return renamed.get(name, name)


@contextlib.contextmanager
def holding(modifiers: list[str]) -> Iterator[None]:
    with contextlib.ExitStack() as held:
        for key in map(key_of, modifiers):
            held.callback(gui().keyUp, key)
            gui().keyDown(key)
        yield


def screen_size() -> list[int]:
    return [int(side) for side in gui().size()]


def _button(name: str) -> str:
    """Windows swaps the buttons that programs send as it swaps a left-handed user's, and these names allow for it."""
    return {"left": "primary", "right": "secondary"}.get(name, name) if sys.platform == "win32" else name


def hover(x: int, y: int) -> None:
    gui().moveTo(x, y)


def click(x: int, y: int, button: str, count: int, modifiers: list[str]) -> None:
    with holding(modifiers):
        if sys.platform == "darwin":
            _click_on_macos(x, y, button, count, modifiers)
        else:
            gui().click(x, y, clicks=count, interval=0.02 if count > 1 else 0, button=_button(button))


def _click_on_macos(x: int, y: int, button: str, count: int, modifiers: list[str]) -> None:
    """A click must carry its own count and modifiers there, and pyautogui's carry neither."""
    import Quartz

    masks = {"ctrl": "Control", "alt": "Alternate", "shift": "Shift", "super": "Command"}
    flags = sum(getattr(Quartz, f"kCGEventFlagMask{masks[name]}") for name in modifiers if name in masks)
    side, number = {"left": ("Left", 0), "right": ("Right", 1), "middle": ("Other", 2)}[button]
    hover(x, y)
    for state in range(1, count + 1):
        for way in ("Down", "Up"):
            event = Quartz.CGEventCreateMouseEvent(None, getattr(Quartz, f"kCGEvent{side}Mouse{way}"), (x, y), number)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, state)
            Quartz.CGEventSetFlags(event, flags)
            Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
            time.sleep(0.01)


def drag(points: Sequence[Sequence[int]], button: str, modifiers: list[str]) -> None:
    """Toolkits begin a drag only after some motion, and drop only once the target has answered a later one."""
    with holding(modifiers):
        gui().moveTo(*points[0])
        gui().mouseDown(*points[0], button=_button(button))
        try:
            for index, point in enumerate([*points[1:], points[-1]], 2):
                gui().dragTo(*point, button=_button(button), mouseDownUp=False)
                time.sleep(0.1 if index >= len(points) else 0.02)
        finally:
            gui().mouseUp(*points[-1], button=_button(button))


def scroll(x: int, y: int, right: int, down: int) -> None:
    pyautogui = gui()
    pyautogui.moveTo(x, y)
    if sys.platform == "win32":
        # pyautogui passes on 120ths of a notch, and its `hscroll` turns the upright wheel.
        if down:
            pyautogui.scroll(-down * _WHEEL_NOTCH, x, y)
        if right:
            ctypes.windll.user32.mouse_event(_SIDEWAYS_WHEEL, 0, 0, right * _WHEEL_NOTCH, 0)
    elif sys.platform == "darwin":
        # pyautogui's `hscroll` loses its sign there.
        import Quartz

        lines = -down * _LINES_IN_A_NOTCH, -right * _LINES_IN_A_NOTCH
        event = Quartz.CGEventCreateScrollWheelEvent(None, Quartz.kCGScrollEventUnitLine, 2, *lines)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
    else:
        if down:
            pyautogui.scroll(-down, x, y)
        if right:
            pyautogui.hscroll(right, x, y)
