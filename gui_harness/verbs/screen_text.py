"""Whether a text is on the screen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from gui_harness.controls.drivers import VALUE_ROLES
from gui_harness.core.element import CONTAINER_ROLES, Element, Window
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.labels import plain
from gui_harness.grounding.element.layout import in_row

# Letters whose capitals differ in size alone, which OCR cannot always tell apart.
_LOOKALIKES = str.maketrans("COSUVWXZKPI", "cosuvwxzkpl")


def is_shown(turn: StepContext, text: str) -> bool:
    scenes = (turn.run.screen.observe(depth) for depth in (Depth.STRUCTURE, Depth.TEXT))
    return any(shows(scene, text) and shows(_without_echoes(turn, scene), text) for scene in scenes)


def _without_echoes(turn: StepContext, scene: Scene) -> Scene:
    """A terminal, an editor or our own web page may be showing this very check, which proves nothing."""
    step, run = _letters(turn.step.text), turn.run

    def echoes(window: Window) -> bool:
        if window.id == run.window or run.screen.page:
            return False
        texts = (f"{each.name}{each.value or ''}" for each in scene.elements if each.window == window.id)
        return step in _letters("".join(texts))

    ignored = {window.id for window in scene.windows if echoes(window)}
    elements = tuple(each for each in scene.elements if each.window not in ignored)
    return Scene(scene.frame, elements, tuple(each for each in scene.windows if each.id not in ignored))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).translate(_LOOKALIKES).casefold()


def shows(scene: Scene, text: str) -> bool:
    """As whole words and numbers: "Saved" is not in "Unsaved", nor "4" in "4.5" or "-4"."""
    exact, loose = _whole(plain(text)), _whole(plain(text).translate(_LOOKALIKES))
    return any(
        loose.search(plain(line).translate(_LOOKALIKES)) if pixels else exact.search(plain(line))
        for line, pixels in _lines(scene)
    )


def _whole(text: str) -> re.Pattern[str]:
    # Scripts from here on are written with no spaces between words.
    letter = r"[^\W\u2e80-\U0010ffff]"
    before = rf"(?<!{letter})" if re.match(letter, text) else ""
    after = rf"(?!{letter})" if re.match(letter, text[-1:]) else ""
    before += r"(?<!\d[.,])(?<!^-)(?<!\s-)" if text[:1].isdigit() else ""
    after += r"(?![.,]\d)" if text[-1:].isdigit() else ""
    return re.compile(before + re.escape(text) + after)


def _lines(scene: Scene) -> Iterator[tuple[str, bool]]:
    """Each text that is in view, and then the runs of them that read on from each other."""
    for window in scene.windows:
        if not window.minimized:
            yield window.title, False
    run: list[Element] = []
    for element in scene.elements:
        yield element.value or "", from_pixels(element)
        yield " ".join(word.text for word in element.words), True
        if element.name and element.role not in CONTAINER_ROLES | VALUE_ROLES:
            yield element.name, from_pixels(element)
        if element.role in ("text", "link"):
            run.append(element)
    for window_id in {element.window for element in run}:
        texts = [element for element in run if element.window == window_id]
        joints = (_joint(one, other) for one, other in pairwise(texts))
        joined = texts[0].name + "".join(joint + each.name for joint, each in zip(joints, texts[1:], strict=True))
        yield joined, any(map(from_pixels, texts))


def _joint(one: Element, other: Element) -> str:
    touching = in_row(one.box, other.box) and one.box.gap(other.box) <= 1 and not other.name[:1].isalnum()
    return "" if touching else " " if one.box.gap(other.box) <= 3 * one.box.height else " ¦ "
