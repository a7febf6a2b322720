"""How one object of a program's tree is read."""

from __future__ import annotations

from typing import Any

from gui_harness.core.element import INPUT_ROLES
from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import EMBEDDED_OBJECT, Node, Placement, tidy
from gui_harness.desktops.trees.vocabulary import DEFUNCT, EDITABLE, EXPANDABLE, LABELLED_BY, SHOWING, Role, role_of
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.calls import Call, Steps, accessible, get, method, path_of

# Of a longer text, a scan takes only the part in view.
_LONGEST_VALUE = 4000
_HEADING_HEIGHT, _LETTER_WIDTH = 18, 6
_LABELLED = INPUT_ROLES | {"combobox", "slider", "switch", "table", "list"}


def state_bits(reply: Any) -> int:
    return int(reply[0] | reply[1] << 32) if reply else 0


def node_calls(path: str) -> list[Call]:
    return [accessible(path, "GetState"), accessible(path, "GetRole"), calls.properties(path), calls.extents(path)]


def read_node(path: str, placement: Placement, *, web: bool) -> Steps[Node | None]:
    """What every object has. None when it is gone or not showing."""
    state, number, about, extents = yield node_calls(path)
    state = state_bits(state)
    if not state & SHOWING or state & DEFUNCT or number is None or about is None:
        return None
    web = web or number == Role.DOCUMENT_WEB
    role, name = role_of(number, state, web=web), tidy(about.get("Name"))
    description, count = about.get("Description", ""), about.get("ChildCount", 0)
    return Node(path, number, state, role, name, placement.box(extents), placement, web, description, count)


def read_details(node: Node, *, whole: bool = False) -> Steps[None]:
    """What only some roles have. With `whole`, a long value is not cut."""
    role, tasks = node.role, []
    if role == "combobox" and not node.web:
        # Qt says what is chosen by the name alone, which the label is about to replace.
        node.value = node.name or None
    if role in _LABELLED or (not node.name and role in ("checkbox", "radio", "button")):
        tasks.append(_read_label(node))
    if role in INPUT_ROLES or (role == "combobox" and node.state & EDITABLE):
        tasks.append(_read_text(node, whole))
    elif role == "combobox":
        tasks.append(_read_choice(node))
    elif role == "slider" or node.number == Role.PROGRESS_BAR:
        tasks.append(_read_number(node))
    elif role in ("text", "cell") and not node.name and not node.child_count:
        tasks.append(_read_caption(node))
    elif role == "link" and node.web and node.box and node.box.height >= 24:
        tasks.append(_read_first_line(node))
    if node.number == Role.TOGGLE_BUTTON and node.state & EXPANDABLE and node.box and not node.web:
        # A heading that folds has the box of all that is under it, and takes a click only on its arrow and words.
        x, y = node.box.x0, node.box.y0
        words = Box(x, y, x + _HEADING_HEIGHT + _LETTER_WIDTH * len(node.name), y + _HEADING_HEIGHT)
        node.first_line = words.clip(node.box) if node.name and node.box.width > 2 * words.width else None
    yield from calls.together(tasks)


def _read_label(node: Node) -> Steps[None]:
    relations, attributes = yield [accessible(node.path, "GetRelationSet"), accessible(node.path, "GetAttributes")]
    if placeholder := tidy(attributes and (attributes.get("placeholder-text") or attributes.get("placeholder"))):
        node.aliases += (placeholder,)
    labels = [path_of(target) for kind, targets in relations or () if kind == LABELLED_BY for target in targets[:4]]
    # A browser has worked out the name already. GTK names a combo box after its value.
    if not (node.web and node.name):
        names = yield [get(label, "Accessible", "Name") for label in labels if label]
        if label := tidy(" ".join(filter(None, names))):
            if node.name and node.role != "combobox":
                node.aliases += (label,)
            else:
                node.name = label


def _read_text(node: Node, whole: bool) -> Steps[None]:
    (count,) = yield [get(node.path, "Text", "CharacterCount")]
    if count is None:
        return
    if node.number == Role.PASSWORD_TEXT:
        node.value = "•" * min(count, _LONGEST_VALUE)
        return
    start, end = 0, count
    if count > _LONGEST_VALUE and not whole:
        start, end = yield from _range_in_view(node, count)
    (text,) = (yield [method(node.path, "Text", "GetText", start, end)]) if count else ("",)
    # The text of a rich editor lies in its children, so this is not its value.
    node.value = None if text is None or EMBEDDED_OBJECT in text else text


def _range_in_view(node: Node, count: int) -> Steps[tuple[int, int]]:
    box = node.box or Box(0, 0, 0, 0)
    corners = (node.placement.point(box.x0 + 2, box.y0 + 2), node.placement.point(box.x1 - 3, box.y1 - 3))
    first, last = yield [calls.offset_at(node.path, *corner) for corner in corners]
    start = max(0, first or 0)
    end = last + 1 if last and last > start else count
    return start, min(end, count, start + 5 * _LONGEST_VALUE)


def _read_choice(node: Node) -> Steps[None]:
    chosen, child = yield [
        method(node.path, "Selection", "GetSelectedChild", 0),
        method(node.path, "Accessible", "GetChildAtIndex", 0),
    ]
    if not path_of(chosen) and (options := path_of(child)):
        (chosen,) = yield [method(options, "Selection", "GetSelectedChild", 0)]
    if option := path_of(chosen):
        (name,) = yield [get(option, "Accessible", "Name")]
        node.value = tidy(name)


def _read_number(node: Node) -> Steps[None]:
    (number,) = yield [get(node.path, "Value", "CurrentValue")]
    node.value = None if number is None else f"{number:.10g}"


def _read_caption(node: Node) -> Steps[None]:
    (text,) = yield [method(node.path, "Text", "GetText", 0, -1)]
    node.name = tidy(text)[:_LONGEST_VALUE]


def _read_first_line(node: Node) -> Steps[None]:
    count, start = yield [get(node.path, "Text", "CharacterCount"), calls.character_extents(node.path, 0)]
    if count and count > 1 and node.box:
        (end,) = yield [calls.character_extents(node.path, count - 1)]
        first, last = node.placement.box(start), node.placement.box(end)
        if first and last and first.area and last.center.y >= first.y1 and first.x0 > node.box.x0:
            node.first_line = Box(first.x0, first.y0, node.box.x1, first.y1)
