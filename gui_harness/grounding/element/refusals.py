"""Says why a description was refused, and what to write in its place."""

from __future__ import annotations

from collections.abc import Sequence

from gui_harness.core.element import Element, Window
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.naming import name_element
from gui_harness.grounding.element.query import readings
from gui_harness.perception.ocr.scripts import advice

_MOST_LISTED = 6


def _place(element: Element, scene: Scene) -> str:
    window = scene.window(element.window)
    holders = [f'the {role} "{name}"' if name else f"the {role}" for role, name in element.within[-1:]]
    if window and window.title:
        holders.append(f'the {"dialog" if window.kind == "dialog" else "window"} "{window.title}"')
    return "".join(f", in {holder}" for holder in holders)


def tie(elements: Sequence[Element], scene: Scene) -> AmbiguousTarget:
    lines = [f"{len(elements)} elements match, and nothing tells them apart."]
    lines += [f"  {number}. {each}{_place(each, scene)}" for number, each in enumerate(elements[:_MOST_LISTED], 1)]
    example = name_element(elements[-1], scene)
    lines.append(f"Say which, for example: {example}." if example else "Say which, by an ordinal or a neighbour.")
    return AmbiguousTarget("\n".join(lines))


def describe_dialog(dialog: Window, scene: Scene) -> str:
    inside = (each for each in scene.elements if each.window == dialog.id and ("titlebar", "") not in each.within)
    words = " | ".join(dict.fromkeys(each.name for each in inside if each.name))
    title = f'The dialog "{dialog.title}"' if dialog.title else "A dialog"
    return f"{title} is open: {words[:200]}" if words else f"{title} is open."


def blocked(element: Element, dialog: Window, scene: Scene) -> TargetNotFound:
    return TargetNotFound(f"The {element} is behind a dialog. {describe_dialog(dialog, scene)}", reason="blocked")


def absent(target: Target, scene: Scene) -> TargetNotFound:
    from rapidfuzz import fuzz

    labels = [query.label.casefold() for query in readings(target) if query.label and not query.relations]
    named = (each for each in scene.elements if each.name and labels)
    scored = [(max(fuzz.ratio(label, each.name.casefold()) for label in labels), each) for each in named]
    near = [str(element) for score, element in sorted(scored, key=lambda pair: -pair[0])[:3] if score >= 60]
    message = f"Nothing on the screen matches {target.description.rstrip('.')}."
    if near:
        message += f" The nearest: {'; '.join(near)}."
    if any(from_pixels(each) for each in scene.elements) and (install := advice([target.description])):
        message += f" {install}"
    dialog = next((window for window in reversed(scene.windows) if window.kind == "dialog"), None)
    return TargetNotFound(f"{message} {describe_dialog(dialog, scene)}" if dialog else message)
