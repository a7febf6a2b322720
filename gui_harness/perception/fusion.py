"""Makes one element of all that the sources saw of one thing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gui_harness.core.element import CONTAINER_ROLES, STATES, TICKED_ROLES, Depth, Element, Window
from gui_harness.core.geometry import Box
from gui_harness.perception.reading_order import reading_order
from gui_harness.perception.text_repair import free_toggle, part_at_shapes
from gui_harness.perception.thing import Thing

# What is seen inside these is a thing of its own.
_HOLDERS = CONTAINER_ROLES | {"textarea", "terminal"}
_ONE_LINE = frozenset({"field", "combobox"})
_SHOW_VALUES = frozenset({"field", "combobox", "cell", "slider"})
# The ink of a dash or a full stop is far lower than its line.
_LOWEST_LINE = 12
_CHUNK = 512


class Layer(NamedTuple):
    """What one source saw. Its depth says what kind of evidence that is."""

    depth: Depth
    elements: Sequence[Element]


def fuse(layers: Sequence[Layer], windows: Sequence[Window] = ()) -> tuple[Element, ...]:
    """Join layers, given cheapest first. The result is numbered window by window, in reading order."""
    from_top = [window for window in reversed(windows) if not window.minimized]
    things: list[Thing] = []
    for depth, elements in layers:
        seen = [Thing(element, depth, from_top) for element in elements]
        if not things:
            things = seen
            continue
        pairs = list(zip(seen, _neighbours(seen, things), strict=True))
        if depth == Depth.SHAPES:
            if parts := part_at_shapes(pairs):
                things += parts
                pairs = list(zip(seen, _neighbours(seen, things), strict=True))
            pairs.sort(key=lambda pair: pair[0].box.area)
            things += [shape for shape, near in pairs if _place_shape(shape, near)]
        elif depth == Depth.TEXT:
            things += _place_labels(pairs)
        else:
            things += [thing for thing, near in pairs if not _join_twin(thing, near)]
    return _number(things, from_top)


def _neighbours(seen: list[Thing], things: list[Thing]) -> list[list[Thing]]:
    """For each that was seen, the things of the same window that it overlaps."""
    near: list[list[Thing]] = [[] for _ in seen]
    x0, y0, x1, y1 = np.array([thing.box for thing in things], np.int32).T.copy()
    for start in range(0, len(seen), _CHUNK):
        left, top, right, bottom = np.array([each.box for each in seen[start : start + _CHUNK]], np.int32).T[:, :, None]
        hits = np.flatnonzero((left < x1) & (x0 < right) & (top < y1) & (y0 < bottom))
        for hit in hits.tolist():
            row, column = divmod(hit, len(things))
            if seen[start + row].window == things[column].window:
                near[start + row].append(things[column])
    return near


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _join_twin(thing: Thing, near: list[Thing]) -> bool:
    """Join a template, or a second tree's element, to the same thing as it is already known."""
    twins = [other for other in near if _are_twins(thing, other)]
    if not twins:
        return False
    twin = max(twins, key=lambda other: (other.role == thing.role, other.box.iou(thing.box)))
    twin.name = twin.name or thing.name
    twin.credit(thing, (thing.name, *thing.aliases))
    # A tree has the last word on the states that trees know of.
    twin.states |= thing.states - STATES if twin.depth < thing.depth else thing.states
    if twin.value is None:
        twin.value = thing.value
    return True


def _are_twins(thing: Thing, other: Thing) -> bool:
    if other.role != thing.role and other.role in CONTAINER_ROLES:
        return False
    if thing.box.iou(other.box) >= 0.6:
        return True
    nested = max(thing.box.share_in(other.box), other.box.share_in(thing.box)) >= 0.8
    return nested and bool(thing.name) and thing.name.casefold() == other.name.casefold()


def _place_labels(pairs: list[tuple[Thing, list[Thing]]]) -> list[Thing]:
    """Give each label to the control that shows it, and return those that stand alone."""
    hosts = [_host_of(label, near) for label, near in pairs]
    counts = Counter(hosts)
    alone = []
    for (label, _), host in zip(pairs, hosts, strict=True):
        if host is not None and _shows(host, label, only=counts[host] == 1):
            _take_label(host, label)
        else:
            alone.append(label)
    return alone


def _host_of(label: Thing, near: list[Thing]) -> Thing | None:
    hosts = [other for other in near if other.role not in _HOLDERS and label.box.share_in(other.box) >= 0.55]
    return min(hosts, key=lambda other: other.box.area, default=None)


def _shows(host: Thing, label: Thing, *, only: bool) -> bool:
    """Whether the label is the host's own, and not some of the writing on a picture or a card."""
    if label.name == host.name or host.role == "field":
        return True
    text = _plain(label.name)
    if text and text in _plain(f"{host.name}{host.value or ''}"):
        return True
    return only and host.role != "image" and _fits(label.box, host.box)


def _fits(label: Box, around: Box) -> bool:
    """Whether a box is about one line high, or has the label at its middle as a large key does."""
    line = max(label.height, _LOWEST_LINE)
    if around.height <= 4 * line:
        return True
    return around.height <= 12 * line and label.grow(line // 2).contains(around.center)


def _take_label(host: Thing, label: Thing) -> None:
    host.words += label.words
    shows_value = host.role in _SHOW_VALUES
    if shows_value and host.depth == Depth.STRUCTURE and (host.value or "password" in host.states):
        # What was typed into a field is not a name for it.
        host.credit(label)
        return
    if host.role in _ONE_LINE and host.depth > Depth.STRUCTURE:
        host.value = f"{host.value} {label.name}" if host.value else label.name
    elif not shows_value and (host.depth > Depth.STRUCTURE or _is_word(label.name)):
        host.name = host.name or label.name
    host.credit(label, (label.name,))


def _is_word(text: str) -> bool:
    """OCR makes a sign or a letter of an icon. As the name of a tree's control, it would pass for the program's own."""
    plain = _plain(text)
    return len(plain) > 1 or plain.isdigit() or not plain.isascii()


def _place_shape(shape: Thing, near: list[Thing]) -> bool:
    """Join a proposal to what is known there. True when it is a new thing."""
    box = shape.box
    if shape.role == "textarea" and any(other.depth == Depth.STRUCTURE and box.iou(other.box) >= 0.5 for other in near):
        # An empty list looks like an empty text area, and a tree knows which it is.
        return False
    near = [other for other in near if other.role not in CONTAINER_ROLES]
    controls = [other for other in near if other.role != "text"]
    same = [other for other in controls if box.iou(other.box) >= 0.5 or _is_part(box, other)]
    if shape.role == "checkbox" and same and all(_draws_its_tick(box, other) for other in same):
        return True
    if same:
        twin = max(same, key=lambda other: box.iou(other.box))
        twin.name = twin.name or shape.name
        twin.value = shape.value if twin.value is None else twin.value
        if twin.depth == Depth.MEMORY:
            twin.role = _remembered_role(twin, shape)
        twin.credit(shape, (shape.name,))
        if twin.depth > Depth.STRUCTURE and twin.role == shape.role:
            twin.states |= shape.states
        return False
    # A detector that can name a thing has done more than propose it.
    if shape.name:
        return True
    texts = [other for other in near if other.role == "text"]
    if shape.role in TICKED_ROLES:
        return free_toggle(shape, [text for text in texts if text.depth == Depth.TEXT])
    if shape.role == "slider":
        return True
    if shape.role in _ONE_LINE and (floating := next((text for text in texts if _floats(text, box)), None)):
        _frame_label(floating, shape)
        values = [text for text in texts if text is not floating and text.box.share_in(box) >= 0.7]
        floating.name, floating.value = floating.value or "", values[0].name if len(values) == 1 else None
        return False
    if sum(box.share_in(text.box.grow(2)) for text in texts) >= 0.7:
        return False
    if any(other.box.share_in(box) >= 0.7 and other.role != "icon" for other in controls):
        return False
    labels = [text for text in texts if text.box.share_in(box) >= 0.7]
    if len(labels) == 1 and (shape.role in _ONE_LINE or (shape.role != "textarea" and _fits(labels[0].box, box))):
        _frame_label(labels[0], shape)
        return False
    # A table's row has words in its middle, well apart from its first.
    is_row = any(
        after.box.x0 - before.box.x1 > 3 * box.height and after.box.x0 < box.x1 - box.width / 4
        for before, after in pairwise(labels)
    )
    return not labels or shape.role in _HOLDERS or (shape.role in _ONE_LINE and not is_row)


def _floats(text: Thing, field: Box) -> bool:
    """Whether it is a label on a field's top edge, or in its top corner over the value."""
    box = text.box
    is_high = field.y0 - 2 <= box.center.y and box.y1 <= field.y0 + 0.45 * field.height
    return is_high and text.depth == Depth.TEXT and 0 <= box.x0 - field.x0 + 2 <= field.height and len(text.name) > 1


def _remembered_role(thing: Thing, shape: Thing) -> str:
    """What is seen of a tick box counts over what was remembered, since its role vouches for its state."""
    if shape.role in TICKED_ROLES:
        is_whole = thing.role in ("icon", "control") and shape.box.iou(thing.box) >= 0.5
        return shape.role if is_whole or thing.role in TICKED_ROLES else thing.role
    return "control" if thing.role in TICKED_ROLES and Depth.SHAPES not in thing.depths else thing.role


def _is_part(box: Box, control: Thing) -> bool:
    """A button's icon is part of it. Inside a shape of unknown purpose, or a large one, may lie another control."""
    if control.role in _HOLDERS or control.role == "image" or control.depth >= Depth.TEXT:
        return False
    return box.share_in(control.box) >= 0.8 and control.box.height <= max(64, 4 * box.height)


def _draws_its_tick(box: Box, holder: Thing) -> bool:
    """A tree has no object for a box that is drawn in a cell, or in an item of a list."""
    is_clear = not any(word.box.overlaps(box) and len(word.text) > 1 for word in holder.words)
    return holder.role in ("cell", "listitem") and holder.depth == Depth.STRUCTURE and is_clear


def _frame_label(label: Thing, shape: Thing) -> None:
    """A label and the rectangle around it are one control, unless a tree says that it is only a label."""
    if label.depth > Depth.STRUCTURE:
        label.box = shape.box
        label.role = "control" if shape.role == "icon" else shape.role
        if shape.role in _ONE_LINE:
            label.name, label.value, label.aliases = "", label.name, (label.name, *label.aliases)
    label.credit(shape)


def _number(things: list[Thing], windows: list[Window]) -> tuple[Element, ...]:
    showing = {window.id for window in windows}
    groups: dict[int | None, list[Thing]] = defaultdict(list)
    for thing in things:
        groups[thing.window if thing.window in showing else None].append(thing)
    elements: list[Element] = []
    for window in (None, *sorted(windows, key=lambda window: (window.outer.y0, window.outer.x0))):
        group = groups.pop(window.id if window else None, [])
        order = reading_order([thing.box for thing in group])
        elements += [group[index].finish(number, window) for number, index in enumerate(order, len(elements) + 1)]
    return tuple(elements)
