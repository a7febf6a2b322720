"""A closer look at the pixels of a match: whether it is greyed out, and whether its words were read rightly."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from gui_harness.core.element import Element
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.core.text import TextReader
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.labels import likeness

# Each pair stretches a line otherwise, so that letters which ran together come apart in another way.
_STRETCHES = ((2.0, 2.0), (3.0, 2.0), (4.0, 3.0))
# Greyed words have less than this contrast, on WCAG's scale, and less than this share of their neighbours'.
_FAINT = 3.3
_SHARE_OF_OTHERS = 0.5
_GREY = 40
_MOST_COMPARED = 12


def read_again(scene: Scene, labels: Collection[str], reader: TextReader) -> Scene:
    """The scene with a second reading of each text that looks like a quoted label.

    Where the readings disagree, the text keeps a name that is not the label's.
    """
    doubtful = [(each, label) for each in scene.elements for label in labels if _is_doubtful(each, label)]
    names = {element.id: _settled(element, label, scene.frame, reader) for element, label in doubtful}
    elements = (replace(each, name=names[each.id]) if each.id in names else each for each in scene.elements)
    return replace(scene, elements=tuple(elements)) if names else scene


def _is_doubtful(element: Element, label: str) -> bool:
    if not (from_pixels(element) and element.words) or likeness(label, element.name, read_from_pixels=True) is None:
        return False
    # "rn" is often read as "m". The reverse is rare.
    return not _is(label, element.name) or "m" in element.name


def _is(label: str, name: str) -> bool:
    return likeness(label, name, read_from_pixels=True, exact=True) is not None


def _settled(element: Element, label: str, frame: Frame, reader: TextReader) -> str:
    pixels = frame.crop(_ink_box(element).grow(3, 2).clip(frame.box))
    readings = []
    for across, down in _STRETCHES:
        large = Frame(cv2.resize(pixels, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC))
        readings += [line.name for line in reader.read_lines(large, [large.box])]
    alike = [name for name in readings if likeness(label, name, read_from_pixels=True) is not None]
    others = [name for name in alike if not _is(label, name)]
    if _is(label, element.name):
        return others[0] if len(others) > len(_STRETCHES) // 2 else element.name
    return alike[0] if len(alike) - len(others) > len(_STRETCHES) // 2 and _is(label, alike[0]) else element.name


def _ink_box(element: Element) -> Box:
    return Box.around(word.box for word in element.words)


def is_faint(element: Element, scene: Scene) -> bool:
    """Whether its words are grey, and hard to read. Such words in a field are only a placeholder."""
    if not (from_pixels(element) and element.words) or element.role in ("field", "combobox", "textarea"):
        return False
    contrast, is_grey = _contrast(element, scene.frame)
    return contrast < _FAINT and is_grey


def is_greyed(element: Element, scene: Scene) -> bool:
    """Whether its words are faint, where those around it are not."""
    if not is_faint(element, scene):
        return False
    others = [each for each in scene.elements if each.window == element.window and each.words and each is not element]
    nearest = sorted(others, key=lambda each: each.box.gap(element.box))[:_MOST_COMPARED]
    strong = sorted(_contrast(each, scene.frame)[0] for each in nearest)[len(nearest) // 2 :]
    return bool(strong) and _contrast(element, scene.frame)[0] < _SHARE_OF_OTHERS * median(strong)


def _contrast(element: Element, frame: Frame) -> tuple[float, bool]:
    """Between the ground and the ink that differs most from it, and whether neither has a colour."""
    pixels = frame.crop(_ink_box(element).grow(1).clip(frame.box)).reshape(-1, 3)
    light = (pixels / 255.0) ** 2.2 @ (0.0722, 0.7152, 0.2126) + 0.05
    ground = float(np.median(light))
    ratios = np.maximum(light / ground, ground / light)
    strongest = np.argsort(ratios)[-max(1, len(ratios) // 50) :]
    # Smoothed letters have coloured fringes, which cancel out in the mean.
    tints = np.ptp(pixels[ratios > (1 + ratios.max()) / 2].mean(axis=0)) if ratios.max() > 1 else 0
    return float(ratios[strongest].mean()), bool(max(tints, np.ptp(np.median(pixels, axis=0))) < _GREY)
