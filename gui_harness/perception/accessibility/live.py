"""The way back from an element to the program's object."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from gui_harness.core.element import Character, Element
from gui_harness.core.geometry import Box
from gui_harness.core.tabular import Rows, Tries
from gui_harness.desktops.trees.node import Node
from gui_harness.desktops.trees.vocabulary import Role, states_of
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.calls import Steps, Unresponsive, get, method
from gui_harness.perception.accessibility.node import read_details, read_node
from gui_harness.perception.accessibility.program import Program
from gui_harness.perception.accessibility.sheets import cell_path, read_cell
from gui_harness.perception.accessibility.whole_table import read_parts, read_whole_table

T = TypeVar("T")

_MOST_CHARACTERS = 20_000


class LiveNode:
    """A program that does not answer is taken to be gone."""

    __slots__ = ("_node", "_program")

    def __init__(self, program: Program, node: Node) -> None:
        self._program = program
        self._node = node

    @property
    def in_sheet(self) -> bool:
        return self._node.cell is not None

    def refresh(self) -> Element | None:
        return self._run(self._refresh(), None)

    def characters(self, start: int, end: int) -> Sequence[Character]:
        if self._node.number == Role.PASSWORD_TEXT:
            return []
        return self._run(self._characters(max(0, start), end), [])

    def selection(self) -> tuple[int, int] | None:
        return self._run(self._selection(), None)

    def rows(self, tries: Tries) -> Rows | None:
        return read_whole_table(self._program, self._node.path, tries)

    def parts(self) -> Mapping[object, str] | None:
        return self._run(read_parts(self._node.path), None)

    def _run(self, steps: Steps[T], otherwise: T) -> T:
        try:
            return self._program.run(steps)
        except Unresponsive:
            return otherwise

    def _path(self) -> Steps[str]:
        return ((yield from cell_path(self._node)) or calls.NULL) if self._node.cell else self._node.path

    def _refresh(self) -> Steps[Element | None]:
        was, element = self._node, self._node.element
        path = yield from self._path()
        node = yield from read_node(path, was.placement, web=was.web)
        if node is None or node.box is None or element is None:
            return None
        if was.cell:
            node.path, node.cell, node.name = was.path, was.cell, was.name
            yield from read_cell(node)
        else:
            yield from read_details(node, whole=True)
        moved = was.box is None or max(abs(new - old) for new, old in zip(node.box, was.box, strict=True)) > 1
        return replace(
            element,
            name=element.name if node.name == was.name else node.name or element.name,
            box=node.first_line or node.box if moved else element.box,
            value=node.value,
            states=states_of(node.number, node.state, element.role),
        )

    def _characters(self, start: int, end: int) -> Steps[list[Character]]:
        path = yield from self._path()
        (count,) = yield [get(path, "Text", "CharacterCount")]
        end = min(end, count or 0)
        if not 0 < end - start <= _MOST_CHARACTERS:
            return []
        text, *extents = yield [
            method(path, "Text", "GetText", start, end),
            *(calls.character_extents(path, offset) for offset in range(start, end)),
        ]
        boxes = [self._node.placement.box(found) or Box(0, 0, 0, 0) for found in extents]
        if text is None or len(text) != len(boxes) or not any(box.height for box in boxes):
            return []
        return [Character(*pair) for pair in zip(text, boxes, strict=True)]

    def _selection(self) -> Steps[tuple[int, int] | None]:
        path = yield from self._path()
        count, caret = yield [method(path, "Text", "GetNSelections"), get(path, "Text", "CaretOffset")]
        if count and count > 0:
            (span,) = yield [method(path, "Text", "GetSelection", 0)]
            if span and span[0] != span[1]:
                return min(span), max(span)
        return None if caret is None or caret < 0 else (caret, caret)
