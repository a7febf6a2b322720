"""The reverse of matching: a description that means one element and no other."""

from __future__ import annotations

from collections.abc import Iterator

from gui_harness.core.element import CANVAS_NAME, Element
from gui_harness.core.quoting import escape, quote
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.layout import distance
from gui_harness.grounding.element.matching import best_match
from gui_harness.grounding.element.query import ORDINALS
from gui_harness.grounding.element.roles import KINDS, WORD_FOR_ROLE

_LONGEST_NAME = 100
_NEIGHBOURS = 3


def name_element(element: Element, scene: Scene, *, window: int | None = None) -> str | None:
    """The plainest description, in the step language. None for a nameless icon, which only its look tells apart."""
    for description in _descriptions(element, scene):
        match = best_match(Target(description, window=window), scene)
        if match and match.elements == [element]:
            return description
    return None


def name_by_place(element: Element, scene: Scene, *, window: int | None = None) -> str | None:
    """For something to be read, whose own words will be others next time: by the label beside or above it."""
    # A web page's cell is named by its words, and a spreadsheet's by its address.
    if element.role not in ("text", "link", "listitem") and (element.role, element.value) != ("cell", None):
        return None
    word = WORD_FOR_ROLE.get(element.role) or element.role
    for description in (
        *_by_column_and_row(element, scene),
        *(f"the {word} {at}" for at in _relations(element, scene)),
    ):
        match = best_match(Target(description, purpose="read", window=window), scene)
        if match and match.elements == [element]:
            return description
    return None


def _by_column_and_row(cell: Element, scene: Scene) -> Iterator[str]:
    x, y = cell.box.center
    named = [each for each in scene.elements if each.window == cell.window and 0 < len(each.name) <= _LONGEST_NAME]
    above = [each for each in named if each.role == "header" and each.box.x0 <= x < each.box.x1 and each.box.y1 <= y]
    left = [each for each in named if each.role == "cell" and each.box.y0 <= y < each.box.y1 and each.box.x1 <= x]
    if cell.role == "cell" and above and left:
        header, key = max(above, key=lambda each: each.box.y0), min(left, key=lambda each: each.box.x0)
        yield f"the {_quoted(header.name)} cell in the row of {_quoted(key.name)}"


def may_be_an_icon(element: Element) -> bool:
    """OCR takes many an icon for a letter or a sign. Digits are left to be a keypad's."""
    return from_pixels(element) and len(element.name) == 1 and element.name not in "123456789"


def _quoted(name: str) -> str:
    return quote(escape(" ".join(name.split())))


def _descriptions(element: Element, scene: Scene) -> Iterator[str]:
    if element.name == CANVAS_NAME:
        yield "the canvas"
    word = WORD_FOR_ROLE.get(element.role, element.role)
    label = _quoted(element.name) if 0 < len(element.name.strip()) <= _LONGEST_NAME else ""
    if not label and (word not in KINDS or not KINDS[word].labelled) and element.role != "terminal":
        return
    bare = f"{label} {word}".strip()
    head = f"the {bare}" if word else label
    neighbours = [f"{head} {relation}" for relation in _relations(element, scene)]
    # A neighbour's name outlasts "the only field", unless the element is the window's main area.
    yield from [head, *neighbours] if label or element.role in ("textarea", "terminal") else [*neighbours, head]
    window = scene.window(element.window)
    for holder in (*(name for _, name in reversed(element.within)), window.title if window else ""):
        if 0 < len(holder) <= _LONGEST_NAME:
            yield f"{head} in {_quoted(holder)}"
    if label or not from_pixels(element):
        yield from (f"the {ordinal} {bare}" for ordinal in ORDINALS)


def _relations(element: Element, scene: Scene) -> Iterator[str]:
    named = [each for each in scene.elements if each.window == element.window and each.name != element.name]
    named = [each for each in named if 0 < len(each.name.strip()) <= _LONGEST_NAME]
    for relation, words in (("right", "right of"), ("left", "left of"), ("below", "below")):
        lying = [(gap, each) for each in named if (gap := distance(relation, element.box, each.box)) is not None]
        # Text names a row better than the button beside this one does.
        lying.sort(key=lambda pair: (pair[1].role not in ("text", "cell"), pair[0]))
        for gap, anchor in lying[:_NEIGHBOURS]:
            if relation != "below" or gap <= 2 * anchor.box.height:
                yield f"{words} {_quoted(anchor.name)}"
