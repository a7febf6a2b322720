"""Small interfaces drawn at any scale and in two themes, and a memory to learn them into."""

from types import SimpleNamespace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gui_harness.core.element import Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.protocols import Look
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location

_FINE = 4
# Lines on a 16 by 16 grid.
_LENS = [(1, 4), (4, 1), (9, 1), (12, 4), (12, 9), (9, 12), (4, 12), (1, 9), (1, 4)]
ICONS = {
    "bin": [[(1, 3), (15, 3)], [(3, 3), (4, 15), (12, 15), (13, 3)], [(6, 1), (10, 1)], [(8, 6), (8, 12)]],
    "flag": [[(2, 16), (2, 1), (14, 5), (2, 9)]],
    "house": [[(1, 8), (8, 1), (15, 8)], [(3, 7), (3, 15), (13, 15), (13, 7)]],
    "zoom in": [_LENS, [(11, 11), (15, 15)], [(3.5, 6.5), (9.5, 6.5)], [(6.5, 3.5), (6.5, 9.5)]],
    "zoom out": [_LENS, [(11, 11), (15, 15)], [(3.5, 6.5), (9.5, 6.5)]],
    "minus": [[(2, 8), (14, 8)]],
    "bars": [[(2, 4), (14, 4)], [(2, 8), (14, 8)], [(2, 12), (14, 12)]],
    "cross": [[(2, 2), (14, 14)], [(14, 2), (2, 14)]],
}


class Drawing:
    """Places are given at scale 1 from the window's corner. Each call returns the box drawn, in frame pixels."""

    def __init__(self, *, scale=1, dark=False, at=(20, 20), size=(520, 300), program="notes", font=14):
        self.scale, self.at, self.font, self.elements = scale, at, font, []
        self.paper, self.ink = (52, 235) if dark else (245, 48)
        self.image = Image.new("RGB", (round(640 * scale), round(400 * scale)), (90, 110, 130))
        self.pen = ImageDraw.Draw(self.image)
        box = self.box(0, 0, *size)
        self.windows = (Window(1, "Notes", program, box, box, focused=True),)
        self.fill(box, self.paper)

    def box(self, x, y, width, height):
        return Box.of_size(*(round(value * self.scale) for value in (x + self.at[0], y + self.at[1], width, height)))

    def fill(self, box, shade, outline=None):
        self.pen.rectangle((box.x0, box.y0, box.x1 - 1, box.y1 - 1), (shade,) * 3, outline, round(self.scale))
        return box

    def _colour(self, greyed):
        return ((self.ink + self.paper) // 2 if greyed else self.ink,) * 3

    def icon(self, name, x, y, *, greyed=False, hovered=False, colour=None):
        face = self.box(x - 7, y - 7, 30, 30)
        if hovered:
            self.fill(face, self.paper - 22, (150, 150, 150))
        box, unit = self.box(x, y, 16, 16), self.scale * _FINE
        mask = Image.new("L", (box.width * _FINE, box.height * _FINE))
        for line in ICONS[name]:
            ImageDraw.Draw(mask).line([(a * unit, b * unit) for a, b in line], 255, round(2 * unit), "curve")
        self.image.paste(colour or self._colour(greyed), box[:2], mask.reduce(_FINE))
        return face

    def text(self, words, x, y, *, greyed=False):
        font, corner = ImageFont.load_default(self.font * self.scale), self.box(x, y, 0, 0)[:2]
        self.pen.text(corner, words, self._colour(greyed), font)
        return Box(*map(round, self.pen.textbbox(corner, words, font))).grow(2)

    def field(self, content, x, y):
        box = self.fill(self.box(x, y, 180, 26), self.paper + 10, (150, 150, 150))
        self.text(content, x + 6, y + 4)
        return box

    def toolbar(self, *names, greyed=()):
        return {name: self.icon(name, 20 + 36 * n, 16, greyed=name in greyed) for n, name in enumerate(names)}

    def rows(self, *labels):
        for number, label in enumerate(labels):
            self.text(label, 20, 80 + 34 * number)
        return {label: self.icon("bin", 400, 80 + 34 * number) for number, label in enumerate(labels)}

    @property
    def scene(self):
        return Scene(Frame(np.array(self.image)[:, :, ::-1].copy()), tuple(self.elements), self.windows)


def pointed(box):
    """As a model gives it: near the middle, with no element."""
    x, y = box.center.x + 2, box.center.y - 1
    return Location(x, y, Box(x, y, x, y).grow(12), "point")


def by_label(element):
    return Location(*element.box.center, element.box, "element", element=element)


class Mind:
    """A store with its learner and its source."""

    def __init__(self, store, reader=None):
        from gui_harness.engine.learning import Learner
        from gui_harness.perception.templates import TemplateSource

        self.store, self.learner = store, Learner(store)
        self.source = TemplateSource(SimpleNamespace(memory=store, text=reader))

    def step(self, drawing, name=None, location=None, *, step=None, after=None, verified=True):
        grounded = [(name, location)] if name else []
        step = step or (f"click {name}" if name else "press enter")
        self.learner.after_step(step, drawing.scene, (after or drawing).scene.frame, grounded, verified)

    def see(self, drawing, *wanted):
        scene = drawing.scene
        box = scene.frame.box
        return list(self.source.perceive(Look(scene.frame, box, (box,), scene.windows, scene.elements, wanted)))

    def names(self):
        return sorted(component.name for component in self.store.components())
