"""A scene as the short text that a model reads. All that comes from the screen is quoted, so that it stays data."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, TICKED_ROLES, Depth, Element, Window
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene

Place = Callable[[Box], str]

_LONGEST_NAME = 120
_LONGEST_VALUE = 400
_MOST_WINDOWS = 20
_SAME_TEXT = 85
_LABEL_REACH = 24
# Kept for the line that says what was cut.
_NOTE_TOKENS = 40
# Line separators, invisible marks, direction overrides and lone surrogates, which JSON would leave as they are.
_UNSEEN = re.compile("[\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\U000e0000-\U000e007f]")
_PIECE = re.compile(r"[A-Za-z]{1,6}|\d{1,3}| (?=\d)|[!-/:-@\[-`{-~]{1,2}|[^ ]")
_SHEET_CELL = re.compile(r"[A-Z]{1,3}[1-9]\d*")


class _Line(NamedTuple):
    """Text about some elements of one window. Lines of lower rank are cut last."""

    rank: int
    text: str
    elements: Sequence[Element]


def quote(text: str, longest: int = _LONGEST_NAME) -> str:
    """Screen text as a JSON string. A long one keeps its start and its end."""
    if len(text) > longest:
        text = f"{text[: longest * 2 // 3]}…{text[-(longest // 3) :]}"
    return _UNSEEN.sub(lambda found: json.dumps(found[0])[1:-1], json.dumps(text, ensure_ascii=False))


def estimate_tokens(text: str) -> int:
    """A little more than common tokenizers count."""
    return len(_PIECE.findall(text)) + 1


def describe_element(element: Element, place: Place | None = None) -> str:
    parts = [f"[{element.id}] {element.role}"]
    if element.name:
        parts.append(quote(element.name, _LONGEST_VALUE if element.role == "text" else _LONGEST_NAME))
    if alias := _telling_alias(element):
        parts.append(f"aka {quote(alias, 60)}")
    if element.value is not None and (element.value or element.role in INPUT_ROLES):
        parts.append("= (hidden)" if "password" in element.states else f"= {quote(element.value, _LONGEST_VALUE)}")
    implied = {"editable"} if element.role in INPUT_ROLES or element.role == "cell" else set()
    parts += sorted(state for state in element.states - implied if state.isidentifier())
    # Memory knows where a tick box is, and not how it stands.
    if element.role in TICKED_ROLES and not element.states & {"checked", "mixed"} and element.depths != {Depth.MEMORY}:
        parts.append("unchecked")
    parts.append((place or _middle)(element.box))
    return " ".join(filter(None, parts))


def describe_scene(scene: Scene, *, tokens: int = 2000, place: Place | None = None) -> str:
    """The windows, the one in use first, each with its elements. What matters least is cut to fit the budget."""
    windows = list(reversed(scene.windows))
    windows.sort(key=_precedence)
    headings = _headings(windows, tokens // 3)
    groups: dict[int | None, list[Element]] = defaultdict(list)
    for element in scene.elements:
        groups[element.window if element.window in headings else None].append(element)
    behind = {window.id for window in windows if _precedence(window) > 2} if scene.focused_window else set()
    lines = [
        (window_id, line._replace(rank=line.rank + 3 * (window_id in behind)))
        for window_id in (*headings, None)
        for line in _lines(groups[window_id], place)
    ]
    room = tokens - _NOTE_TOKENS - sum(map(estimate_tokens, headings.values()))
    kept = _within_budget([line for _, line in lines], room)
    text = []
    for window_id in (*headings, None):
        body = [line.text for index, (owner, line) in enumerate(lines) if owner == window_id and index in kept]
        heading = headings[window_id] if window_id is not None else "elsewhere:" if body and headings else ""
        text += [heading, *body] if heading else body
    cut = [element for index, (_, line) in enumerate(lines) if index not in kept for element in line.elements]
    if note := _note(cut, len(windows) - len(headings)):
        text.append(note)
    return "\n".join(text) or "The screen shows no window, and no text."


def _middle(box: Box) -> str:
    return f"({box.center.x},{box.center.y})"


def _telling_alias(element: Element) -> str | None:
    """Another name, where the element's own says little."""
    if sum(map(str.isalpha, element.name)) > 2 or element.name.isdigit():
        return None
    return next((alias for alias in element.aliases if alias not in (element.name, element.value)), None)


def _precedence(window: Window) -> int:
    if window.minimized:
        return 5
    if window.kind == "popup":
        return 0
    if window.focused:
        return 1
    return 2 if window.modal else 3 if window.kind == "dialog" else 4


def _headings(windows: Sequence[Window], room: int) -> dict[int, str]:
    headings = {}
    for window in windows[:_MOST_WINDOWS]:
        parts = ["window" if window.kind == "normal" else window.kind]
        parts += [quote(window.title)] if window.title else []
        parts += [f"of {quote(window.app, 40)}"] if window.app else []
        parts += [flag for flag in ("focused", "modal", "minimized", "maximized") if getattr(window, flag)]
        heading = " ".join(parts) + ":"
        room -= estimate_tokens(heading)
        if room < 0:
            break
        headings[window.id] = heading
    return headings


def _lines(elements: Sequence[Element], place: Place | None) -> list[_Line]:
    lines: list[_Line] = []
    blank: list[Element] = []
    row: list[Element] = []
    editors = [element for element in elements if element.role in INPUT_ROLES and element.value]
    buttons = [each.box for each in elements if each.role == "button" and each.name and each.live]
    sheet = [each.box for each in elements if each.role == "cell" and _SHEET_CELL.fullmatch(each.name)]
    grid = Box.around(sheet) if sheet else None
    for element in elements:
        if _repeats(element, editors) or _is_icons(element, buttons) or (grid and _labels_a_sheet(element, grid)):
            continue
        if element.role == "toolbar" and any(each.name == element.name and each.role == "button" for each in elements):
            continue
        plain_cell = element.role == "cell" and not element.states & {"focused", "checked", "expanded"}
        if plain_cell and _is_blank(element):
            blank.append(element)
            continue
        if row and not (plain_cell and element.box.y0 == row[0].box.y0):
            lines.append(_row_line(row, place))
            row = []
        if plain_cell:
            row.append(element)
        elif _is_worth_a_line(element):
            in_editor = element.role == "text" and any(editor.box.contains(element.box.center) for editor in editors)
            lines.append(_Line(6 if in_editor else _rank(element), describe_element(element, place), (element,)))
    if row:
        lines.append(_row_line(row, place))
    if names := [cell.name for cell in blank if cell.name]:
        lines.append(_Line(1, f"{len(names)} empty cells, between {names[0]} and {names[-1]}", ()))
    return lines


def _repeats(element: Element, editors: Sequence[Element]) -> bool:
    """A line that was read from an editor, whose whole text is listed."""
    listed = (each for each in editors if len(each.value or "") <= _LONGEST_VALUE)
    holders = (each for each in listed if element.role == "text" and each.box.contains(element.box.center))
    return any(fuzz.partial_ratio(element.name, each.value or "") >= _SAME_TEXT for each in holders)


def _is_icons(element: Element, buttons: Sequence[Box]) -> bool:
    """Letters that OCR made of the pictures on buttons, which have names of their own."""
    return element.role == "text" and element.live is None and sum(map(element.box.share_in, buttons)) > 0.8


def _labels_a_sheet(element: Element, grid: Box) -> bool:
    """The letters above a spreadsheet and the numbers beside it, which its cells' names already give."""
    if element.role not in ("text", "header", "icon", "control") or element.box.gap(grid) > _LABEL_REACH:
        return False
    x, y = element.box.center
    return (x < grid.x0) != (y < grid.y0) and bool(re.fullmatch(r"[A-Za-z\d ]{0,7}", element.name)) and y < grid.y1


def describe_selection(scene: Scene, *, numbered: bool = True) -> str:
    """What is selected where the keyboard is, or where its caret stands. Empty when the program does not say."""
    for element in scene.elements:
        asked = "focused" in element.states and "password" not in element.states and element.role != "cell"
        live = element.live if asked and element.window in (None, getattr(scene.focused_window, "id", None)) else None
        if live and (span := live.selection()) and (now := live.refresh()) and (text := now.value or ""):
            (start, end), holder = span, f"[{element.id}]" if numbered else f"the focused {element.role}"
            if start != end:
                return f"Selected in {holder}: {quote(text[start:end], _LONGEST_VALUE)}"
            return f"The caret in {holder} follows {quote(text[max(0, start - 40) : start])}"
    return ""


def _is_worth_a_line(element: Element) -> bool:
    if element.role == "text" and element.window is not None and element.within == (("titlebar", ""),):
        return False
    return bool(element.name) or element.role not in CONTAINER_ROLES | {"header"}


def _is_blank(cell: Element) -> bool:
    return (cell.value == "" and bool(_SHEET_CELL.fullmatch(cell.name))) or not (cell.name or cell.value)


def _row_line(cells: Sequence[Element], place: Place | None) -> _Line:
    if len(cells) == 1:
        return _Line(2, describe_element(cells[0], place), cells)
    parts = []
    for cell in cells:
        value = f"={quote(cell.value, 60)}" if cell.value and cell.value != cell.name else ""
        name = cell.name if value and _SHEET_CELL.fullmatch(cell.name) else quote(cell.name, 60)
        parts.append(f"[{cell.id}] {name}{value}{' selected' if 'selected' in cell.states else ''}")
    return _Line(2, f"cells from {(place or _middle)(cells[0].box)}: {' '.join(parts)}", cells)


def _rank(element: Element) -> int:
    if "focused" in element.states:
        return 0
    if element.role in INPUT_ROLES or element.role in ("menu", "menuitem", "tab"):
        return 1
    if element.role in CONTAINER_ROLES or element.role == "scrollbar" or not (element.name or element.aliases):
        return 6
    if "disabled" in element.states:
        return 4
    return 3 if any(role == "toolbar" for role, _ in element.within) else 2


def _within_budget(lines: Sequence[_Line], room: int) -> set[int]:
    kept = set()
    for index in sorted(range(len(lines)), key=lambda index: lines[index].rank):
        cost = estimate_tokens(lines[index].text)
        if cost <= room:
            kept.add(index)
            room -= cost
    return kept


def _note(cut: Sequence[Element], windows: int) -> str:
    parts = []
    if cut:
        roles = ", ".join(f"{count} {role}" for role, count in Counter(e.role for e in cut).most_common(3))
        parts.append(f"{len(cut)} elements (mostly {roles})")
    if windows:
        parts.append(f"{windows} windows")
    return f"Left out for length: {' and '.join(parts)}." if parts else ""
