"""Windows's windows, in physical pixels, through user32."""

from __future__ import annotations

import contextlib
import ctypes
import ntpath
from ctypes import byref, wintypes
from typing import Any

_CLASSES = {
    "#32768": "popup",
    "ComboLBox": "popup",
    "Xaml_WindowedPopupClass": "popup",
    "#32770": "dialog",
    "tooltips_class32": "tooltip",
    "SysShadow": "tooltip",
    "Shell_TrayWnd": "dock",
    "Shell_SecondaryTrayWnd": "dock",
    "Progman": "desktop",
    "WorkerW": "desktop",
}
_STYLE, _MORE_STYLE, _OWNER = -16, -20, 4
_POPUP, _CAPTION, _CLICK_THROUGH = 0x80000000, 0xC00000, 0x20
_VISIBLE_FRAME, _CLOAKED = 9, 14
_MAXIMIZE, _MINIMIZE, _RESTORE = 3, 6, 9
_WM_CLOSE, _PASSWORD = 0x10, 0x20
_IN_PLACE_WITHOUT_WAITING = 0x4003


def _dll(name: str) -> Any:
    return getattr(vars(ctypes)["windll"], name)


def see_physical_pixels() -> None:
    """It must come before pyautogui is imported, which settles for the first monitor's scale on them all."""
    with contextlib.suppress(OSError, AttributeError):
        _dll("shcore").SetProcessDpiAwareness(2)


def windows() -> list[dict[str, Any]]:
    see_physical_pixels()
    numbers: list[int] = []

    def note(number: int, _given: int) -> bool:
        numbers.append(number)
        return True

    # A walk from each window to the next would miss some while their order changes.
    callback = vars(ctypes)["WINFUNCTYPE"](wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(note)
    _dll("user32").EnumWindows(callback, 0)
    return [_describe(number) for number in reversed(numbers) if _is_drawn(wintypes.HWND(number))]


def _is_drawn(handle: Any) -> bool:
    """A cloaked window is on another virtual desktop, or belongs to a suspended app."""
    user32, cloaked = _dll("user32"), ctypes.c_int(0)
    if not user32.IsWindowVisible(handle) or user32.GetWindowLongW(handle, _MORE_STYLE) & _CLICK_THROUGH:
        return False
    _dll("dwmapi").DwmGetWindowAttribute(handle, _CLOAKED, byref(cloaked), ctypes.sizeof(cloaked))
    return not cloaked.value


def _edges(handle: Any, *, visible: bool) -> list[int]:
    """A window's own rectangle takes in borders that cannot be seen."""
    box = wintypes.RECT()
    if not visible or _dll("dwmapi").DwmGetWindowAttribute(handle, _VISIBLE_FRAME, byref(box), ctypes.sizeof(box)):
        _dll("user32").GetWindowRect(handle, byref(box))
    return [box.left, box.top, box.right, box.bottom]


def _text(read: Any, handle: Any) -> str:
    buffer = ctypes.create_unicode_buffer(1024)
    read(handle, buffer, len(buffer))
    return buffer.value


def _program(pid: int) -> str:
    kernel32, buffer = _dll("kernel32"), ctypes.create_unicode_buffer(1024)
    process = wintypes.HANDLE(kernel32.OpenProcess(0x1000, False, pid))
    kernel32.QueryFullProcessImageNameW(process, 0, buffer, byref(wintypes.DWORD(len(buffer))))
    kernel32.CloseHandle(process)
    return ntpath.splitext(ntpath.basename(buffer.value))[0]


def _describe(number: int) -> dict[str, Any]:
    user32, handle, pid = _dll("user32"), wintypes.HWND(number), wintypes.DWORD()
    user32.GetWindowThreadProcessId(handle, byref(pid))
    style, owner = user32.GetWindowLongW(handle, _STYLE), user32.GetWindow(handle, _OWNER) or None
    focused, box = number == user32.GetForegroundWindow(), _edges(handle, visible=True)
    bare = style & _POPUP and not style & _CAPTION and not focused
    kind = _CLASSES.get(_text(user32.GetClassNameW, handle), "popup" if bare else "dialog" if owner else "normal")
    return {
        "id": number,
        "title": _text(user32.GetWindowTextW, handle),
        "app": _program(pid.value),
        "box": box,
        "outer": box,
        "kind": kind,
        "focused": focused,
        "modal": bool(owner and not user32.IsWindowEnabled(wintypes.HWND(owner))),
        "minimized": bool(user32.IsIconic(handle)),
        "maximized": bool(user32.IsZoomed(handle)),
        "pid": pid.value,
        "owner": owner,
    }


def is_password_field(x: int, y: int) -> bool:
    user32 = _dll("user32")
    handle = wintypes.HWND(user32.WindowFromPoint(wintypes.POINT(x, y)))
    is_field = "edit" in _text(user32.GetClassNameW, handle).lower()
    return is_field and bool(user32.GetWindowLongW(handle, _STYLE) & _PASSWORD)


def command(number: int, what: str) -> None:
    user32, handle = _dll("user32"), wintypes.HWND(number)
    if what == "close":
        user32.PostMessageW(handle, _WM_CLOSE, 0, 0)
    elif what == "focus":
        if user32.IsIconic(handle):
            user32.ShowWindowAsync(handle, _RESTORE)
        # Only the process that gave the last input may bring a window forward, so move the pointer by nothing.
        user32.mouse_event(1, 0, 0, 0, 0)
        user32.SetForegroundWindow(handle)
        user32.SetWindowPos(handle, None, 0, 0, 0, 0, _IN_PLACE_WITHOUT_WAITING)
    else:
        user32.ShowWindowAsync(handle, _MAXIMIZE if what == "maximize" else _MINIMIZE)


def place(number: int, outer: list[int]) -> None:
    see_physical_pixels()
    user32, handle = _dll("user32"), wintypes.HWND(number)
    if user32.IsZoomed(handle) or user32.IsIconic(handle):
        user32.ShowWindow(handle, _RESTORE)
    own, seen = _edges(handle, visible=False), _edges(handle, visible=True)
    x0, y0, x1, y1 = (edge + own[index] - seen[index] for index, edge in enumerate(outer))
    user32.MoveWindow(handle, x0, y0, x1 - x0, y1 - y0, True)
