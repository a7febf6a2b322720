"""A program's tree through xa11y, in a helper of its own."""

from __future__ import annotations

import re
import sys
import time
from typing import Any

from gui_harness.desktops.native.win32_windows import is_password_field

_MOST_NODES = 4000
_DEEPEST = 60
# Listing a sheet's cells can freeze the program itself.
_SPREADSHEETS = re.compile(r"soffice|libreoffice|excel|numbers|gnumeric", re.IGNORECASE)
_FLAGS = ("enabled", "focused", "active", "selected", "expanded", "editable", "focusable", "modal")
_SECRET = re.compile(r"password|secure", re.IGNORECASE)


def scan(pid: int, seconds: float, with_menu_bar: bool) -> list[dict[str, Any]]:
    """Its windows, as far as they can be read in that time. Pixels stand in for the rest."""
    import xa11y

    try:
        app = xa11y.App.by_pid(pid, timeout=0)
        tops: list[Any] = app.children()
        if with_menu_bar and sys.platform == "darwin":
            tops += [each.as_element() for each in xa11y.ShellSurface.list() if each.kind == "menu_bar"]
    except xa11y.PermissionDeniedError as error:
        raise SystemExit(f"Accessibility is not allowed ({error}). Check with: gui-agent doctor") from None
    except xa11y.XA11yError:
        return []
    deadline, skips_tables = time.monotonic() + seconds, bool(_SPREADSHEETS.search(app.name))
    found: list[dict[str, Any]] = []
    # Level by level, so that a window's own controls come before the depths of a long page.
    waiting: list[tuple[Any, int, list[dict[str, Any]], int]] = [
        (top, index, found, 0) for index, top in enumerate(tops)
    ]
    for element, index, siblings, depth in waiting:
        if not element.visible:
            continue
        siblings.append(described := _describe(element, index))
        spent = time.monotonic() > deadline or len(waiting) > _MOST_NODES or depth > _DEEPEST
        described["cut_short"] = spent
        if not spent and not (skips_tables and element.role == "table"):
            waiting += [(each, at, described["children"], depth + 1) for at, each in enumerate(_children(element))]
    return found


def _children(element: Any) -> list[Any]:
    import xa11y

    try:
        return list(element.children()[:_MOST_NODES])
    except xa11y.XA11yError:
        return []


def _describe(element: Any, index: int) -> dict[str, Any]:
    role, box = element.role, element.bounds
    states = [flag for flag in _FLAGS if getattr(element, flag)]
    states += ["checked"] * (element.checked == "on") + ["multi_line"] * (role == "text_area")
    if role in ("text_field", "text_area"):
        kinds = (value for key, value in element.raw.items() if "role" in key or "class" in key)
        secret = any(_SECRET.search(key) and value is True for key, value in element.raw.items())
        secret = secret or (sys.platform == "win32" and _is_masked(element.value, box))
        role = "password_text" if secret or any(_SECRET.search(str(kind)) for kind in kinds) else role
    return {
        "role": role,
        "states": states,
        "name": element.name or "",
        "extents": box and [box.x, box.y, box.width, box.height],
        "index": index,
        "value": element.value,
        "description": element.description or "",
        "children": [],
    }


def _is_masked(value: str | None, box: Any) -> bool:
    """xa11y does not pass on UI Automation's password flag. A page shows dots, and a Win32 field has a style for it."""
    dots = bool(value) and set(value or "") <= set("•●*")
    return dots or bool(box and is_password_field(box.x + box.width // 2, box.y + box.height // 2))
