"""A pretend program on a pretend desktop, for tests of a flow's logic. The rest of the harness is the real one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gui_harness import Harness
from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Depth, Element, Window
from gui_harness.core.errors import UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.table import TextTable
from gui_harness.core.verb import Form, Verb
from gui_harness.language.parser import Parser

SCREEN = Box(0, 0, 400, 400)


class Pretend(Desktop):
    """It shows `labels`, one below the other, as buttons. A click calls `reactions[label]`. All input is in `log`."""

    depth = Depth.STRUCTURE

    def __init__(self, *labels):
        self.labels, self.reactions, self.log, self.dialogs, self.tables = list(labels), {}, [], [], {}
        # Other roles, by a label's place.
        self.roles = {}

    def perceive(self, look):
        boxes = (Box(10, 30 * index + 10, 200, 30 * index + 30) for index in range(len(self.labels)))
        return [
            Element(self.roles.get(index, "button"), label, box, ("pretend",), window=1)
            for index, (label, box) in enumerate(zip(self.labels, boxes, strict=True))
        ]

    def windows(self):
        dialogs = (Window(2, title, "pretend", *[Box(300, 300, 399, 399)] * 2, "dialog") for title in self.dialogs)
        return [Window(1, "Pretend", "chromium", SCREEN, SCREEN, "normal", focused=True), *dialogs]

    def capture(self, region=None):
        return Frame(np.full((400, 400, 3), 40 * len(self.log) % 256, np.uint8))

    def click(self, point, button="left", count=1, modifiers=()):
        label = self.labels[(point.y - 10) // 30]
        self.log.append("+".join((*modifiers, label)))
        self.reactions.get(label, lambda: None)()

    def drag_along(self, path, button="left", modifiers=()):
        self.log.append((*modifiers, *map(tuple, path)))

    def hover(self, point):
        pass

    def press(self, chord):
        self.log.append(str(chord))

    def type_text(self, text):
        self.log.append(text)

    def find_program(self, name):
        raise UsageError(f"There is no {name}.")

    def write(self, text):
        self.log.append(text)

    def harness(self, **options):
        """Two verbs stand in for the rest: `write "TEXT"` sends it as input, and `load NAME` reads a table."""
        gui = Harness(**{"timeout": 0.05, **options})
        gui.session.supply(desktop=self)
        gui.session.sources = {"pretend": self}
        gui.session.parser = Parser([_Write, _Load, *gui.session.parser.verbs])
        return gui


@dataclass(frozen=True)
class _Write(Verb):
    text: str
    forms = (Form("write", "write {text}"),)

    def perform(self, turn: Any):
        turn.begin_input()
        turn.run.desktop.write(turn.fill(self.text))
        return "written"


@dataclass(frozen=True)
class _Load(Verb):
    name: str
    forms, acts = (Form("load", "load {name:words}"),), False

    @property
    def sets(self):
        return (self.name,)

    def perform(self, turn: Any):
        header, *rows = turn.run.desktop.tables[self.name]
        turn.run.tables[self.name] = TextTable.of(header, rows)
        return "loaded"
