"""The OSWorld server's accessibility XML, from Ubuntu, Windows or macOS."""

from __future__ import annotations

import re
from collections import Counter
from xml.parsers import expat

from gui_harness.desktops.trees.outline import Outline, role_number, state_bits
from gui_harness.desktops.trees.vocabulary import EDITABLE, ENABLED, MULTI_LINE, SHOWING, Role
from gui_harness.desktops.vm.server import BadReply

MOST_CHARACTERS = 32 * 2**20
_MOST_NODES = 200_000
_DEEPEST = 200
_NAME = re.compile(r"https://accessibility\.(ubuntu|windows|macos)\.example\.org/ns/(\w+) (.*)")
_UNORDERED = re.compile(r"https://accessibility\.(windows|macos)\.")
_NUMBER = re.compile(r"-?\d{1,10}(?=\D|$)(?:\.\d+)?")
_FARTHEST = 100_000
_INPUTS = (Role.ENTRY, Role.TEXT, Role.PASSWORD_TEXT, Role.SPIN_BUTTON)


def read_xml(xml: str) -> list[Outline]:
    """The outermost objects that are showing, which are windows."""
    if len(xml) > MOST_CHARACTERS:
        raise BadReply(f"The accessibility XML is over the limit of {MOST_CHARACTERS >> 20} MB.")
    builder, parser = _Builder(), expat.ParserCreate("utf-8", " ")
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.text
    try:
        parser.Parse(xml.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise BadReply(f"The accessibility XML is malformed ({error}).") from None
    return builder.tops


def _refuse_doctype(*_: object) -> None:
    raise BadReply("The accessibility XML has a document type, whose entities are not expanded.")


class _Builder:
    """Hidden objects are dropped as they end, so a large tree of them costs no memory."""

    def __init__(self) -> None:
        self.tops: list[Outline] = []
        # Each open object, how many children it has had, and its text so far.
        self._open: list[tuple[Outline, list[int], list[str]]] = []
        self._count = 0
        self._in_order = True

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > _MOST_NODES or len(self._open) >= _DEEPEST:
            raise BadReply(f"The accessibility XML is over the limit of {_MOST_NODES:,} nodes, {_DEEPEST} deep.")
        self._in_order = self._in_order and not any(_UNORDERED.match(name) for name in attributes)
        outline = _outline(tag.rpartition(" ")[2], attributes)
        if self._open:
            counter = self._open[-1][1]
            outline.index, counter[0] = counter[0], counter[0] + 1
        self._open.append((outline, [0], []))

    def text(self, piece: str) -> None:
        self._open[-1][2].append(piece)

    def end(self, tag: str) -> None:
        outline, (children,), pieces = self._open.pop()
        text = "".join(pieces).strip() if children else "".join(pieces)
        if text or (outline.value is None and outline.number in _INPUTS and not children):
            outline.value = text
        if not self._in_order:
            _number_by_place(outline.children)
        is_window = outline.extents and self._open and tag.lower() not in ("application", "axapplication")
        if is_window or (outline.children and any(above.extents for above, _, _ in self._open[1:])):
            self._open[-1][0].children.append(outline)
        else:
            self.tops += outline.children


def _number_by_place(siblings: list[Outline]) -> None:
    """The server lists them as its threads finish, so each is known by its place on the screen among its own kind."""
    siblings.sort(key=lambda each: ((each.extents or ())[1::-1], each.extents or (), each.name))
    seen = Counter[int]()
    for each in siblings:
        seen[each.number] += 1
        each.index = each.number * _MOST_NODES + seen[each.number]


def _outline(tag: str, attributes: dict[str, str]) -> Outline:
    system, states, others = "", {}, {}
    for key, value in attributes.items():
        if named := _NAME.fullmatch(key):
            system, group, key = named.groups()
            if group == "state":
                states[key] = value.lower() in ("true", "1")
        others[key.lower().removeprefix("ax")] = value
    # On Windows the tag is the window's class, which for most controls says nothing.
    called = others.get("role" if system == "macos" else "friendly_class_name", tag)
    number = role_number(called) or role_number(tag)
    state = state_bits(name for name, on in states.items() if on)
    showing = state & SHOWING if "showing" in states else states.get("visible", True)
    if system != "ubuntu":
        # These systems leave out what AT-SPI spells out, and Windows calls a label "text".
        number = Role.LABEL if (system, called.lower()) == ("windows", "text") else number
        state |= 0 if others.get("enabled", "true").lower() in ("false", "0") else ENABLED
        state |= EDITABLE if number in _INPUTS else 0
        state |= MULTI_LINE if number == Role.TEXT else 0
    corner, size = others.get("screencoord") or others.get("position", ""), others.get("size", "")
    extents = tuple(round(float(each)) for each in (*_NUMBER.findall(corner)[-2:], *_NUMBER.findall(size)[-2:]))
    placed = showing and len(extents) == 4 and max(map(abs, extents)) < _FARTHEST and not states.get("minimized")
    return Outline(
        number,
        state,
        others.get("name") or others.get("title", ""),
        extents if placed else None,
        value=others.get("value"),
        description=others.get("description", ""),
        placeholder=others.get("placeholder-text") or others.get("placeholder", ""),
    )
