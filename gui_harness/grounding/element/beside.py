"""The control that a label stands for, where nothing ties the two together but their places."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from gui_harness.core.element import CONTROL_ROLES, TICKED_ROLES, Depth, Element
from gui_harness.core.geometry import Box, Point
from gui_harness.core.scene import Scene
from gui_harness.grounding.element.layout import CELL_ROLES, SLACK, distance, in_row
from gui_harness.grounding.element.roles import LIST, Kind

# In heights of a label: how far its tick box may stand before it.
_TICK_REACH = 2.5
_HELP_WORDS = 4
_FEWEST_ROWS = 3
_PREFIX = re.compile(r"\S*[/@$€£]|\+\d{1,3}")


def beside_label(label: Element, kind: Kind, scene: Scene) -> Element | None:
    """The control that a label stands for: a tick box just before it, or else an input after or under it."""
    ticked = bool(kind.roles & TICKED_ROLES)
    roles = kind.roles | (kind.also & {"combobox", "radio", "field", "control"})
    others = _neighbours(label, scene)
    if label.role in TICKED_ROLES:
        return None if ticked else _completing(label, kind, others)
    drawn = [other for other in others if other.role == "checkbox" and label.box.encloses(other.box)]
    if ticked and len(drawn) == 1:
        return drawn[0]
    if label.role == "listitem":
        return None
    # A box before "Restore tabs:" belongs to an earlier label.
    ways = [("left", _TICK_REACH)] if ticked and not label.name.endswith(":") else []
    # What lies under a table's cell is another row's.
    for way, reach in (*ways, ("right", 40), *([] if label.role in CELL_ROLES else [("below", 2)])):
        line = label.box.height
        start = _foot(label, others) if way == "below" else label.box
        if way == "below" and (pane := _pane_below(start, kind, others)):
            return pane
        lying = [(gap, other) for other in others if (gap := distance(way, other.box, start)) is not None]
        in_the_way = [pair for pair in lying if _is_in_the_way(pair[1], others)]
        gap, nearest = min(in_the_way, key=lambda pair: (pair[0], -pair[1].box.area), default=(0, None))
        if nearest and nearest.role == "text" and way == "right":
            nearest = _rest_of_input(nearest, others) or nearest
        if nearest and way != "left" and "field" in kind.roles:
            nearest = _field_after_list(nearest, others) or nearest
        if nearest and nearest.role in ("listitem", "cell") and kind is LIST:
            holders = (other for other in others if other.role == "list" and not other.box.overlaps(label.box))
            nearest = next((other for other in holders if other.box.encloses(nearest.box)), nearest)
        suits = nearest and nearest.role in roles and (way != "left" or nearest.role in TICKED_ROLES)
        suits = suits or (nearest and "field" in kind.roles and _is_spin_box(nearest, others))
        suits = suits or (nearest and kind is LIST and _may_be_a_list(nearest, way))
        if "list" in kind.roles and (group := _radio_group(label, start, way, others)):
            return group
        if not (nearest and suits and gap <= reach * line) or _named_otherwise(nearest, label, scene):
            continue
        if way == "below" and nearest.role == "control" and is_push_button(nearest):
            continue
        if Depth.STRUCTURE not in nearest.depths and _is_next_input(nearest, way, label):
            continue
        if not _labelled_otherwise(nearest, way, label, others):
            return nearest
    if label.role == "header" and (held := _in_next_cell(label, roles - {"control"}, scene)):
        return held
    if kind is LIST and Depth.STRUCTURE not in label.depths:
        return _bare_list(label, others)
    return _thumb_below(label, others) if "slider" in kind.roles else None


def _is_next_input(control: Element, way: str, label: Element) -> bool:
    """On pixels, whether the words may lie in a field that was not seen, or the control has a label inside itself."""
    if control.role not in ("field", "combobox"):
        return False
    is_set_in = min(label.box.x0 - control.box.x0, control.box.y0 - label.box.y1) > label.box.height
    return way == "below" and (is_set_in or (Depth.TEXT in control.depths and bool(control.name)))


def _completing(tick: Element, kind: Kind, others: Sequence[Element]) -> Element | None:
    """The input just after a choice such as "Pages:", which has no words of its own."""
    lying = (other for other in others if distance("right", other.box, tick.box) is not None)
    after = min(lying, key=lambda other: tick.box.gap(other.box), default=None)
    suits = after and after.role in kind.roles & {"field", "combobox"} and not after.name
    # On a web page its box is only the mark, and its words lie between.
    reach = (_TICK_REACH + len(tick.name) / 2) * tick.box.height
    return after if after and suits and tick.box.gap(after.box) <= reach else None


def _in_next_cell(header: Element, roles: frozenset[str], scene: Scene) -> Element | None:
    """The one such control in the cell that a header leads, whatever stands before it there, such as its tags."""
    start = Point(header.box.x1 + SLACK, header.box.center.y)
    cells = (each for each in scene.at(start) if each.role == "cell" and each.window == header.window)
    held = [each for cell in cells for each in scene.of_role(*roles) if cell.box.contains(each.box.center)]
    return held[0] if len(held) == 1 else None


def _bare_list(label: Element, others: Sequence[Element]) -> Element | None:
    """On pixels, a list with no frame is a column of lines after a label, which alone stands before them."""
    box, line = label.box, label.box.height
    texts = [other for other in others if other.role == "text"]
    level = (each for each in texts if distance("right", each.box, box.grow(0, line)) is not None)
    if (first := min(level, key=lambda each: box.gap(each.box), default=None)) is None:
        return None
    column = first.box
    aligned = (each.box for each in texts if abs(each.box.x0 - first.box.x0) <= SLACK)
    rows = 0
    for row in sorted(aligned, key=first.box.gap):
        if row.gap(column) <= 1.5 * line:
            column, rows = Box.around([column, row]), rows + 1
    before = column._replace(x0=box.x0, x1=column.x0 - SLACK)
    is_its_own = rows >= _FEWEST_ROWS and not any(before.overlaps(each.box) for each in texts)
    return replace(label, role="list", box=column, words=()) if is_its_own else None


def _thumb_below(label: Element, others: Sequence[Element]) -> Element | None:
    """A slider may be known only by its thumb, which stands anywhere along the line under its label."""
    box, line = label.box, label.box.height
    strip = Box(box.x0 - line, box.y1, box.x0 + 60 * line, box.y1 + (2 if label.live else 3) * line)
    thumbs = [other for other in others if other.role == "slider" and strip.overlaps(other.box)]
    return thumbs[0] if len(thumbs) == 1 and not re.search(r"[^\W\d]", thumbs[0].name) else None


def _neighbours(element: Element, scene: Scene) -> list[Element]:
    """A cell that only holds other things is no thing itself."""
    others = (other for other in scene.elements if other.window == element.window and other is not element)
    return [other for other in others if other.name or other.value or other.role not in CELL_ROLES]


def _is_in_the_way(element: Element, others: Sequence[Element]) -> bool:
    """A sign is not, and nor is what stands at the start of a field, such as "https://" or "+44"."""
    if element.role == "text" and _PREFIX.fullmatch(element.name):
        gaps = (distance("right", other.box, element.box) for other in others if other.role == "field")
        return not any(gap is not None and gap <= element.box.height for gap in gaps)
    return element.role in CONTROL_ROLES - {"icon"} or len(element.name) > 1


def _foot(label: Element, others: Sequence[Element]) -> Box:
    """The line from which to look down: past a sentence of help, and wide enough for a control that is set in."""
    box, line = label.box, label.box.height
    wide = box._replace(x1=max(box.x1, box.x0 + 3 * line))
    beside = any(other.box.overlaps(wide._replace(x0=box.x1)) and other.role == "text" for other in others)
    box = box if beside else wide
    for other in others:
        is_help = other.role == "text" and other.name.endswith(".") and len(other.name.split()) >= _HELP_WORDS
        if is_help and abs(other.box.x0 - box.x0) <= SLACK and -SLACK <= other.box.y0 - box.y1 <= 1.5 * line:
            return box.shift(0, other.box.y1 - box.y1)
    return box


def _pane_below(label: Box, kind: Kind, others: Sequence[Element]) -> Element | None:
    """An editor or a list, which may have its toolbar or its filter between itself and its label."""
    panes = kind.roles & {"textarea", "list", "table"}
    under = (other for other in others if distance("below", other.box, label) is not None)
    bottom, passed = label.y1, False
    for other in sorted(under, key=lambda other: (other.box.y0, -other.box.area)):
        is_input = other.role == "field" and (passed or "textarea" in panes)
        if other.box.y0 - bottom > 2 * label.height or (other.role == "text" and len(other.name) > 1) or is_input:
            return None
        if other.role in panes:
            return other if bottom > label.y1 or other.role == "table" else None
        bottom, passed = max(bottom, other.box.y1), passed or other.role == "field"
    return None


def _radio_group(label: Element, start: Box, way: str, others: Sequence[Element]) -> Element | None:
    """The radio buttons or tick boxes that start beside or under a heading, as one list."""
    # The buttons may be set in from a heading above them.
    strip = start.grow(2 * start.height, 0) if way == "below" else start
    things = (other for other in others if other.role in CONTROL_ROLES - {"icon"} or other.role == "text")
    lying = (other for other in things if distance(way, other.box, strip) is not None)
    first = min(lying, key=lambda other: start.gap(other.box), default=None)
    reach = (2 if way == "below" else 40) * label.box.height
    if not first or first.role not in ("radio", "checkbox") or start.gap(first.box) > reach:
        return None
    texts = [other for other in others if other.role in ("text", "header", "cell")]
    members = [first]
    for radio in (other for other in others if other.role == first.role and other is not first):
        if any(_follows(radio, member, texts) for member in members):
            members.append(radio)
    own = [_words_after(each.box, others) for each in members if not each.name]
    box = Box.around(each.box for each in (*members, *filter(None, own)))
    return replace(label, role="list", box=box, words=(), live=None) if len(members) > 1 else None


def _follows(radio: Element, last: Element, texts: Sequence[Element]) -> bool:
    """Whether a radio button is the next of the same group, with no other heading before it."""
    line = max(radio.box.height, last.box.height)
    if in_row(radio.box, last.box):
        between = [text for text in texts if in_row(text.box, last.box) and last.box.x1 <= text.box.x0 < radio.box.x0]
        reach = max([last.box.x1, *(text.box.x1 for text in between)])
        return 0 <= radio.box.x0 - reach + SLACK <= 12 * line and len(between) <= (not last.name)
    if abs(radio.box.x0 - last.box.x0) > SLACK or not -SLACK <= radio.box.y0 - last.box.y1 <= 2 * line:
        return False
    before = Box(radio.box.x0 - 20 * line, last.box.y1, radio.box.x0 + line, radio.box.y1)
    return not any(text.box.y0 >= last.box.y1 and text.box.overlaps(before) for text in texts)


def _may_be_a_list(control: Element, way: str) -> bool:
    """A toolkit may call a dropdown a button, and on pixels an open list looks like a text area."""
    if control.role == "button":
        return way == "right"
    return control.role == "textarea" and Depth.STRUCTURE not in control.depths


def is_push_button(control: Element) -> bool:
    """A button has its words in the middle. A list has them at its start, and an arrow at its end."""
    if not control.words:
        return False
    words = Box.around(word.box for word in control.words)
    return abs((words.x0 - control.box.x0) - (control.box.x1 - words.x1)) < max(6, words.height / 2)


def _is_spin_box(control: Element, others: Sequence[Element]) -> bool:
    """A short field that its number fills looks like a button, but has another joined to its end."""
    box = control.box
    if control.role != "control" or not re.fullmatch(r"-?[\d.,]+", control.name):
        return False
    buttons = (other for other in others if other.role == "control" and not other.name.isalnum())
    return any(in_row(other.box, box) and abs(other.box.x0 - box.x1) <= 2 for other in buttons)


def _rest_of_input(text: Element, others: Sequence[Element]) -> Element | None:
    """Selected text may merge with its field's border, so that the field is seen to begin where the text ends."""
    for other in others:
        is_blank = other.depths == {Depth.SHAPES} and other.role in ("field", "control")
        wide = other.box.width > 2 * other.box.height
        if is_blank and wide and in_row(other.box, text.box) and abs(other.box.x0 - text.box.x1) <= SLACK:
            return other
    return None


def _field_after_list(control: Element, others: Sequence[Element]) -> Element | None:
    """A list that takes no text may lead its field, as one of dialling codes does."""
    if control.role != "combobox" or "editable" in control.states:
        return None
    lying = (other for other in others if distance("right", other.box, control.box) is not None)
    after = min(lying, key=lambda other: control.box.gap(other.box), default=None)
    is_near = after and control.box.gap(after.box) <= 3 * control.box.height
    return after if after and is_near and after.role in ("field", "textarea") else None


def _labelled_otherwise(control: Element, way: str, label: Element, others: Sequence[Element]) -> bool:
    """Whether a control has words of its own beside it. It is then only the neighbour of one that was not seen."""
    if control.name and control.role != "control":
        return False
    box = control.box
    if control.role in TICKED_ROLES and way != "left" and (after := _words_after(box, others)):
        # In "Foreign keys [x] enabled", the words after the box go on from the label.
        goes_on = label.name.endswith(":") or (label.name[:1].isupper() and after.name[0].islower())
        return way == "below" or not goes_on
    if way == "right" or not (before := _nearest_words("left", box, others)):
        return False
    if way == "left":
        return before.name.endswith(":") and box.gap(before.box) < box.gap(label.box)
    aligned = min(abs(before.box.x0 - label.box.x0), abs(before.box.x1 - label.box.x1)) <= SLACK
    return aligned or before.name.endswith(":") or box.gap(before.box) <= 2 * before.box.height


def label_of_box(box: Element, scene: Scene) -> Element | None:
    """The words just after a tick box, or else before it."""
    others = _neighbours(box, scene)
    return _words_after(box.box, others) or _nearest_words("left", box.box, others)


def _words_after(box: Box, others: Sequence[Element]) -> Element | None:
    after = _nearest_words("right", box, others)
    is_near = after and box.gap(after.box) <= _TICK_REACH * after.box.height
    return after if after and is_near and not after.name.endswith(":") else None


def _nearest_words(way: str, box: Box, others: Sequence[Element]) -> Element | None:
    """The next thing that way, if it is a text."""
    lying = (other for other in others if other.role != "icon" and distance(way, other.box, box) is not None)
    nearest = min(lying, key=lambda other: box.gap(other.box), default=None)
    return nearest if nearest and nearest.role == "text" and len(nearest.name) > 1 else None


def _named_otherwise(control: Element, label: Element, scene: Scene) -> bool:
    """Whether another label on the screen is the control's name. A placeholder or a tooltip is not."""
    texts = (other for other in scene.of_role("text") if other is not label and not other.box.overlaps(control.box))
    return bool(control.name) and control.name != label.name and any(text.name == control.name for text in texts)
