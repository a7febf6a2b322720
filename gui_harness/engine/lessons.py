"""Decides which pixels stand for a target or a control, and under what name."""

from __future__ import annotations

from gui_harness.core.element import CONTAINER_ROLES, Element
from gui_harness.core.geometry import Box, Point
from gui_harness.core.memory import Component, name_key
from gui_harness.core.model import Asker
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.engine.labelling import name_icons
from gui_harness.memory.store import MAX_NAME, is_one_line
from gui_harness.perception.templates import cutting
from gui_harness.perception.templates.reading import telling_words
from gui_harness.perception.templates.screen import Screen
from gui_harness.perception.templates.sighting import Sighting

# What these show is their content, which says nothing of which one they are.
_CHANGING_ROLES = CONTAINER_ROLES | {"field", "textarea", "terminal", "combobox", "cell", "slider", "scrollbar"}
_CAPTION_REACH = 80
_LONGEST_LABEL_WORDS = 4


def fit_to_keep(text: str) -> bool:
    return bool(name_key(text)) and len(text) <= MAX_NAME and is_one_line(text)


def key_of(screen: Screen, name: str, location: Location) -> str:
    return Component(_name(name, location), screen.window_at(screen.local(location.box).center).app, ()).key


def _name(name: str, location: Location) -> str:
    """A label that matched only in part must not become an exact name: "Save" for "Save As"."""
    element = location.element
    if location.grounder != "element" or element is None:
        return name
    known = (element.name, *element.aliases)
    return next((one for one in known if name_key(one) == name_key(name)), _own_label(element, name) or name)


def is_known(screen: Screen, name: str, location: Location, seen: list[Sighting], pointer: Point | None) -> bool:
    if location.grounder != "element" or location.element is None:
        return False
    key, box = key_of(screen, name, location), screen.local(location.box)
    here = [one for one in seen if one.component.key == key and one.place(one.appearance.layout.target).overlaps(box)]
    if "drifted" in location.element.states:
        return False
    # Under the pointer it may be highlighted, and the plain look that memory has is the better one.
    hovered = pointer is not None and location.box.contains(pointer) and "templates" in location.element.sources
    return hovered or any(not one.moved for one in here)


def from_target(screen: Screen, scene: Scene, name: str, location: Location) -> Component | None:
    element, box = location.element, screen.local(location.box)
    point = screen.local(Box.of_size(*location.point, 1, 1)).center
    role, label = (element.role, _own_label(element, name)) if element else ("icon", "")
    name = _name(name, location)
    if location.span or (element and "disabled" in element.states):
        return None
    # One that was found by the label beside it will be found that way again.
    by_label = location.grounder == "element" and element is not None and "templates" not in element.sources
    if role in _CHANGING_ROLES or (role == "control" and by_label and not label):
        if by_label or role not in ("field", "textarea", "combobox"):
            return None
        ink, target, label = cutting.ink_beside(screen, box), box, ""
    elif element and box.center == point and (ink := cutting.ink_within(screen, box)):
        target = box
    elif ink := cutting.ink_at(screen, point):
        # The point may mean one part of an element, whose name is then not the part's.
        whole = element is not None and cutting.ink_within(screen, box) == ink
        in_a_line = ink.width > 6 * ink.height
        part = Box.of_size(*point, 1, 1).grow(ink.height // 2) if in_a_line else ink.grow(2)
        target, role, label = (box, role, label) if whole else (part, "icon", "")
    else:
        target, role, label = Box.of_size(*point, 1, 1).grow(8), "control", ""
        ink = cutting.ink_beside(screen, target)
    if ink is None:
        return None
    caption = _caption(screen, scene, name, Box.around((ink, target))) if name_key(name) != name_key(label) else None
    return _cut(screen, name, ink, target, role, label, caption)


def _caption(screen: Screen, scene: Scene, name: str, box: Box) -> Box | None:
    """Text above or below that the name quotes, when its own row has none: "Report" for "the Report file"."""
    level = scene.overlapping(Box(screen.box.x0, box.y0, screen.box.x1, box.y1).shift(*screen.origin))
    if any(telling_words(one.name) & telling_words(name) for one in level if one.role == "text"):
        return None
    near = scene.overlapping(box.grow(_CAPTION_REACH).shift(*screen.origin))
    texts = (one for one in near if one.role == "text" and len(one.name.split()) <= _LONGEST_LABEL_WORDS)
    quoted = (screen.local(one.box) for one in texts if telling_words(one.name) & telling_words(name))
    stacked = (text for text in quoted if text.y0 >= box.y1 or text.y1 <= box.y0)
    return min(stacked, key=box.gap, default=None)


def from_screen(screen: Screen, scene: Scene, asker: Asker | None) -> list[Component]:
    controls = [element for element in scene.elements if _worth_learning(element, scene)]
    # Where a program names its controls, any other words in its window are content.
    described = {element.window for element in scene.elements if element.live}
    named = [(one.name, one) for one in controls if one.name and (one.live or one.window not in described)]
    icons = [one for one in controls if not one.name and not one.aliases and one.role in ("icon", "button", "control")]
    components = []
    for name, element in named + (name_icons(scene, icons, asker) if asker else []):
        box = screen.local(element.box)
        if ink := cutting.ink_within(screen, box):
            components.append(_cut(screen, name, ink, box, element.role, element.name))
    return [component for component in components if component]


def _own_label(element: Element, name: str) -> str:
    """OCR takes many an icon for a letter."""
    misread = len(element.name) == 1 and element.live is None and name_key(element.name) != name_key(name)
    return "" if misread else element.name


def _cut(
    screen: Screen, name: str, ink: Box, target: Box, role: str, label: str, caption: Box | None = None
) -> Component | None:
    name, label = " ".join(name.split()), " ".join(label.split())
    if not fit_to_keep(name):
        return None
    label = label if fit_to_keep(label) else ""
    appearance = cutting.cut(
        screen, ink, target, role=role, label=label, described=name_key(name) != name_key(label), caption=caption
    )
    return Component(name, screen.window_at(ink.center).app, (appearance,)) if appearance else None


def _worth_learning(element: Element, scene: Scene) -> bool:
    if element.role in _CHANGING_ROLES | {"image", "header", "listitem"} or element.states & {"disabled", "password"}:
        return False
    if element.role == "text" and (element.live or len(element.name.split()) > _LONGEST_LABEL_WORDS):
        return False
    holders = (other for other in scene.at(element.box.center) if other is not element)
    in_content = any(other.role in ("field", "textarea", "terminal", "cell") for other in holders)
    return not in_content and all(role != "titlebar" for role, _ in element.within)
