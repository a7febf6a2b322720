"""The elements of a scene that a label and a kind may mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import permutations

from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Depth, Element, is_canvas
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.grounding.element.beside import beside_label, is_push_button, label_of_box
from gui_harness.grounding.element.grid import content
from gui_harness.grounding.element.icons import depicts, depicts_variant, is_hint
from gui_harness.grounding.element.labels import Likeness, is_part, likeness, plain
from gui_harness.grounding.element.layout import CELL_ROLES
from gui_harness.grounding.element.query import Query
from gui_harness.grounding.element.roles import BUTTON, CANVAS, CELL, COLUMN, FIELD, LINK, TEXT, TICKED_ROLES, Kind

_UNKNOWN_ROLES = frozenset({"text", "control", "icon"})
_SENTENCE_WORDS = 4
_NUMBERED = re.compile(r"[(\[{]\d{1,3}[)\]}] (.+)")


class Fit(IntEnum):
    """How well an element's role suits the description."""

    GOOD = 0
    POSSIBLE = 1
    POOR = 2


@dataclass(frozen=True)
class Candidate:
    element: Element
    likeness: Likeness
    fit: Fit

    @property
    def rank(self) -> tuple[bool, bool, Likeness, Fit]:
        """Lower is better. A button "Save…" beats a heading "Save"."""
        return self.likeness == Likeness.PARTIAL, self.fit == Fit.POOR, self.likeness, self.fit


def from_pixels(element: Element) -> bool:
    return Depth.STRUCTURE not in element.depths


def is_content(element: Element, scene: Scene) -> bool:
    """Whether this is text inside an editor or a field."""
    around = scene.at(element.box.center)
    return element.role == "text" and any(other.role in INPUT_ROLES and not from_pixels(other) for other in around)


def candidates(query: Query, scene: Scene, implied: Kind | None = None) -> list[Candidate]:
    """`implied` is the kind that the step needs, for a query that names none."""
    kind = query.kind or implied
    if not query.label:
        beside = any(relation.way not in ("in", "row") for relation in query.relations)
        fits = ((element, _fit_by_role(element, kind, beside)) for element in scene.elements)
        found = [Candidate(element, Likeness.CASE, fit) for element, fit in fits if fit is not None]
        return _without_frames(found, scene) if kind in (CELL, TEXT) else found
    found = []
    named = list(_named(query, scene))
    # Words that an input bears as its name are no label for the next one.
    bearers = (each for each, _ in named if each.role in ("field", "combobox") and not from_pixels(each))
    taken = [_own_label(bearer, [each for each, level in named if _may_be_a_label(each, level)]) for bearer in bearers]
    for element, level in named:
        if _is_another_box(element, query.label, kind, scene):
            continue
        if kind is FIELD and element.role == "combobox":
            inner = (each for each in scene.of_role("field") if each.box.share_in(element.box) > 0.9)
            element = next(inner, element)
        fit = _fit(element, kind, scene)
        if (
            kind
            and kind.labelled
            and _may_be_a_label(element, level)
            and (control := beside_label(element, kind, scene))
            and not (element in taken and control.name not in ("", element.name, control.value))
        ):
            found.append(Candidate(control, level, Fit.GOOD if from_pixels(control) else Fit.POSSIBLE))
        elif fit is not None:
            found.append(Candidate(element, level, fit))
    return _one_for_each_thing(found)


def _own_label(field: Element, labels: list[Element]) -> Element | None:
    alike = (each for each in labels if likeness(each.name, field.name, read_from_pixels=False) is not None)
    return min(alike, key=lambda each: each.box.gap(field.box), default=None)


def _may_be_a_label(element: Element, level: Likeness) -> bool:
    """Words in a frame of their own are a button's, or a list's choice."""
    if element.role == "control" and element.words and Depth.SHAPES in element.depths:
        return False
    if element.role == "link":
        return level not in (Likeness.PICTURED, Likeness.PARTIAL)
    return level != Likeness.PICTURED and element.role in _UNKNOWN_ROLES | CELL_ROLES | TICKED_ROLES | {"listitem"}


def _without_frames(found: list[Candidate], scene: Scene) -> list[Candidate]:
    """A cell that holds other things is one candidate, and they are none of their own."""
    frames = [each.element.box for each in found if each.element.role == "cell" and not each.element.name]
    kept = []
    for each in found:
        if each.element.role == "cell" and not each.element.name:
            kept.append(replace(each, element=content(each.element, scene.overlapping(each.element.box))))
        elif not any(frame.encloses(each.element.box) for frame in frames):
            kept.append(each)
    return kept


def _is_another_box(element: Element, label: str, kind: Kind | None, scene: Scene) -> bool:
    """Tick boxes all look alike, so the words beside one count over the name that memory has for its picture."""
    if Depth.MEMORY not in element.depths or element.name or not from_pixels(element):
        return False
    if element.role not in TICKED_ROLES and not (kind and kind.roles <= TICKED_ROLES):
        return False
    words = label_of_box(element, scene)
    return words is not None and not any(is_part(one, other) for one, other in permutations((words.name, label)))


def _named(query: Query, scene: Scene) -> Iterator[tuple[Element, Likeness]]:
    for element in scene.elements:
        if (level := _best_likeness(query, element)) is not None:
            yield element, level
        elif whole := _with_next_words(query, element, scene):
            yield whole, Likeness.MISREAD
        elif depicts(element, query.label):
            yield element, Likeness.PICTURED
        elif part := _part(query, element, scene):
            yield part, Likeness.PARTIAL
        elif query.kind and not query.quoted and depicts_variant(element, query.label):
            yield element, Likeness.PARTIAL


def _best_likeness(query: Query, element: Element) -> Likeness | None:
    pixels, others = from_pixels(element), [alias for alias in element.aliases if not is_hint(alias)]
    # What a cell or a list shows names it too. In a field seen as pixels, it may be the placeholder.
    if element.value and (element.role in ("cell", "combobox", "listitem") or (pixels and element.role == "field")):
        others.append(element.value)
    # A number in brackets after a name may tell a copy from its original. One before it only counts the entries.
    if element.role in ("link", "tab", "button") and (numbered := _NUMBERED.fullmatch(element.name)):
        others.append(numbered[1])
    own, *more = (
        likeness(query.label, name, read_from_pixels=pixels, exact=query.quoted) for name in (element.name, *others)
    )
    levels = [level for level in more if level is not None]
    if element.role == "text" and not pixels:
        # The box of wrapped text covers other words too, which OCR and memory then give it as other names.
        levels = [Likeness.MISREAD] if levels and Depth.MEMORY in element.depths else []
    return min(levels if own is None else [own, *levels], default=None)


def _with_next_words(query: Query, element: Element, scene: Scene) -> Element | None:
    """A label that OCR took for two neighbours."""
    label = query.label
    if element.role != "text" or not from_pixels(element) or not label.casefold().startswith(element.name.casefold()):
        return None
    for other in scene.near(element, element.box.height):
        name = f"{element.name} {other.name}"
        if other.role == "text" and likeness(label, name, read_from_pixels=True, exact=query.quoted) is not None:
            return replace(element, name=name, box=Box.around([element.box, other.box]), words=())
    return None


def _part(query: Query, element: Element, scene: Scene) -> Element | None:
    if element.role in CONTAINER_ROLES or query.label.casefold()[:3] not in element.name.casefold():
        return None
    extra_words = len(element.name.split()) - len(query.label.split())
    if element.role == "text" and (extra_words >= _SENTENCE_WORDS or is_content(element, scene)):
        in_prose = query.kind in (None, LINK, TEXT) and (from_pixels(element) or query.kind is TEXT)
        return _words_in(query.label, element) if in_prose else None
    return element if not query.quoted and is_part(query.label, element.name) else None


def _words_in(label: str, element: Element) -> Element | None:
    """The label's own words in a line of text, when they stand there once."""
    wanted = plain(label).split()
    runs = (element.words[start : start + len(wanted)] for start in range(len(element.words) - len(wanted) + 1))
    same = [run for run in runs if plain(" ".join(word.text for word in run)).strip(".,;:!?()") == " ".join(wanted)]
    if len(same) != 1:
        return None
    return replace(element, name=label, box=Box.around(word.box for word in same[0]), words=same[0])


def _fit_by_role(element: Element, kind: Kind | None, beside: bool) -> Fit | None:
    if kind is None or (kind is CANVAS and not is_canvas(element)):
        return None
    if element.role == "textarea" and element.depths == {Depth.SHAPES} and not beside:
        # It may be an empty list, so only a label or a place makes it the one that is meant.
        return None
    if element.role in kind.roles or (kind is TEXT and element.role in kind.also):
        return Fit.GOOD
    if beside and not kind.labelled and element.role in ("text", "control") and from_pixels(element):
        # Bare words may be a flat button or a tab.
        return Fit.POSSIBLE
    return Fit.POOR if kind.labelled and element.role in kind.also & {"combobox", "field", "terminal"} else None


def _fit(element: Element, kind: Kind | None, scene: Scene) -> Fit | None:
    pixels = from_pixels(element)
    inert = ("titlebar", "") in element.within or is_content(element, scene)
    if kind is None:
        passive = element.role in CONTAINER_ROLES or (element.role in ("text", "image") and not pixels)
        return Fit.POOR if inert or passive else Fit.GOOD
    if inert:
        return Fit.POOR if kind is TEXT else None
    if element.role in kind.roles:
        return Fit.GOOD
    if kind.word == "tab" and "(tab)" in element.aliases:
        return Fit.POSSIBLE
    # A header that sorts its column has a button for its words.
    if kind is COLUMN and any(each.role == "header" for each in scene.at(element.box.center)):
        return Fit.POSSIBLE
    if pixels and element.role in _UNKNOWN_ROLES:
        if kind.labelled:
            # Something that was learned under this name was used as this kind before. A button's words were not.
            unworded = element.role != "text" and not ("textarea" in kind.roles and is_push_button(element))
            return Fit.POSSIBLE if unworded or kind.word in ("list", "box") else None
        return Fit.POSSIBLE if kind is BUTTON else Fit.GOOD
    return Fit.POOR if element.role in kind.also or (pixels and not kind.labelled) else None


def _one_for_each_thing(found: list[Candidate]) -> list[Candidate]:
    """A link and the text in it are one thing, and so are a field and the same field found by its label."""
    kept: list[Candidate] = []
    for candidate in sorted(found, key=lambda each: (each.rank, each.element.box.area)):
        if not any(_same_thing(candidate.element, other.element) for other in kept):
            kept.append(candidate)
    return sorted(kept, key=lambda each: each.element.id)


def _same_thing(one: Element, other: Element) -> bool:
    nested = max(one.box.share_in(other.box), other.box.share_in(one.box)) > 0.8
    return nested and one.window == other.window
