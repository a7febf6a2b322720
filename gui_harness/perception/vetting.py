"""Checks what a source returned before anything relies on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from numbers import Real
from typing import Any

from gui_harness.core.element import ROLES, Element, Word
from gui_harness.core.errors import HarnessError
from gui_harness.core.geometry import Box

MOST_ELEMENTS = 20_000
_FARTHEST = 1_000_000


def vet(name: str, found: object, frame: Box, region: Box, vetted: Iterable[Element] = ()) -> tuple[Element, ...]:
    """The elements in the region, clipped to the frame and stamped with the source's name.

    Those that are among the `vetted` objects of the look before are not checked again.
    """
    if isinstance(found, str | bytes) or not isinstance(found, Iterable):
        raise HarnessError(f"it returned {type(found).__name__} and not a list of elements")
    elements = list(islice(found, MOST_ELEMENTS + 1))
    if len(elements) > MOST_ELEMENTS:
        raise HarnessError(f"it returned more than {MOST_ELEMENTS:,} elements")
    stamp, kept, sound = (name,), [], set(map(id, vetted))
    for element in elements:
        if id(element) in sound and region.encloses(element.box):
            kept.append(element)
            continue
        if flaw := _flaw(element):
            raise HarnessError(f"it returned {flaw}")
        box = _whole_pixels(element.box)
        if not frame.encloses(box):
            box = box.clip(frame)
        if box.x0 < box.x1 and box.y0 < box.y1 and box.overlaps(region):
            as_given = box is element.box and element.sources == stamp
            kept.append(element if as_given else replace(element, box=box, sources=stamp))
    return tuple(kept)


def _flaw(element: object) -> str | None:
    if not isinstance(element, Element):
        return f"{type(element).__name__} where an Element belongs"
    if not isinstance(element.role, str) or element.role not in ROLES:
        return f"the unknown role {element.role!r:.40}"
    if not isinstance(element.name, str) or not (element.value is None or isinstance(element.value, str)):
        return "a name or value that is not text"
    if not isinstance(element.states, frozenset) or not all(map(_is_text, element.states)):
        return "states that are not a frozenset of words"
    if not _all(element.aliases, _is_text):
        return "aliases that are not a tuple of text"
    if not _all(element.within, lambda pair: _all(pair, _is_text) and len(pair) == 2):
        return "containers that are not a tuple of (role, name)"
    if not _all(element.words, lambda word: isinstance(word, Word) and isinstance(word.box, Box)):
        return "words that are not a tuple of Word"
    if not (element.window is None or isinstance(element.window, int)):
        return "a window that is not a window's id"
    if type(element.confidence) is not float and not isinstance(element.confidence, Real):
        return "a confidence that is not a number"
    return None


def _is_text(item: object) -> bool:
    return isinstance(item, str)


def _all(items: object, test: Callable[[Any], bool]) -> bool:
    return isinstance(items, tuple) and all(map(test, items))


def _whole_pixels(box: object) -> Box:
    """The box itself when it is in order. Detectors often give floats or numpy's numbers, which are rounded."""
    if isinstance(box, tuple) and len(box) == 4:
        x0, y0, x1, y1 = box
        exact = type(box) is Box and type(x0) is type(y0) is type(x1) is type(y1) is int
        numbers = exact or all(isinstance(edge, Real) for edge in box)
        if numbers and -_FARTHEST < x0 <= x1 < _FARTHEST and -_FARTHEST < y0 <= y1 < _FARTHEST:
            return box if exact and isinstance(box, Box) else Box(*(round(float(edge)) for edge in box))
    raise HarnessError(f"it returned the impossible box {box!r:.80}")
