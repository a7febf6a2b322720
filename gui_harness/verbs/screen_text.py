"""Whether a text is on the screen."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise

from gui_harness.controls.drivers import VALUE_ROLES
from gui_harness.core.element import CONTAINER_ROLES, Element, Window, node_of
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.labels import plain
from gui_harness.grounding.element.layout import in_row

# Letters whose capitals differ in size alone, which OCR cannot always tell apart.
_LOOKALIKES = str.maketrans("COSUVWXZKPI", "cosuvwxzkpl")
# OCR may read a border, a caret or an icon as this many.
_STRAY_LETTERS = 2

# Each showing of a text, with its element. A showing that comes anew has another key.
Showings = dict[Hashable, Element | None]
_DENIED = re.compile(r"(?:\b(?:not|never|nothing|cannot)|n't)(?: (?:be|been|yet|was|get|is))* $", re.IGNORECASE)


def on_screen(turn: StepContext, text: str) -> Showings:
    for depth in (Depth.STRUCTURE, Depth.TEXT):
        scene = turn.run.screen.observe(depth)
        if showings(scene, text) and (found := showings(_without_echoes(turn, scene), text)):
            return found
    return {}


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


def showings(scene: Scene, text: str) -> Showings:
    """As whole words and numbers: "Saved" is not in "Unsaved" or "Not Saved", nor "4" in "4.5" or "-4"."""
    wanted = {False: plain(text), True: plain(text).translate(_LOOKALIKES)}
    # "Not a valid name" does say "a valid name".
    deniable = not re.match(r"(?:an?|the|be|been)\b", text, re.IGNORECASE)
    counts: Counter[Hashable] = Counter()
    found: Showings = {}
    for line, pixels, key, element in _lines(scene):
        if key == "run" and found:
            break
        line = plain(line)
        read = line.translate(_LOOKALIKES) if pixels else line
        # A pattern takes longer to make than a screen to search.
        for match in _whole(wanted[pixels]).finditer(read) if wanted[pixels] in read else ():
            if not (deniable and key != "value" and _DENIED.search(line[max(0, match.start() - 40) : match.start()])):
                # On pixels, "Added Ada" is another showing than the field's "Ada".
                kind = (key, len(_letters(line)) > len(_letters(text)) + _STRAY_LETTERS) if key == "pixels" else key
                counts[kind] += 1
                found[kind, counts[kind]] = element
        # A message that is written again with the same words is a new node of its page.
        if element and element.role == "text" and line.strip(".! ") == plain(text) and (node := node_of(element)):
            found[node] = element
    return found


def _whole(text: str) -> re.Pattern[str]:
    # Scripts from here on are written with no spaces between words.
    letter = r"[^\W\u2e80-\U0010ffff]"
    before = rf"(?<!{letter})" if re.match(letter, text) else ""
    after = rf"(?!{letter})" if re.match(letter, text[-1:]) else ""
    before += r"(?<!\d[.,])(?<!^-)(?<!\s-)" if text[:1].isdigit() else ""
    after += r"(?![.,]\d)" if text[-1:].isdigit() else ""
    return re.compile(before + re.escape(text) + after)


def _lines(scene: Scene) -> Iterator[tuple[str, bool, Hashable, Element | None]]:
    """Each text in view, then the runs that read on from each other: whether it is from pixels, and what it is."""
    for window in scene.windows:
        if not window.minimized:
            yield window.title, False, "title", None
    run: list[Element] = []
    for element in scene.elements:
        pixels = from_pixels(element)
        yield element.value or "", pixels, "value", element
        if element.name and element.role not in CONTAINER_ROLES | VALUE_ROLES:
            # OCR may read the same line differently next time.
            yield element.name, pixels, "pixels" if pixels else (element.role, element.name), element
        yield " ".join(word.text for word in element.words), True, "words", element
        if element.role in ("text", "link"):
            run.append(element)
    for window_id in {element.window for element in run}:
        texts = [element for element in run if element.window == window_id]
        joints = (_joint(one, other) for one, other in pairwise(texts))
        joined = texts[0].name + "".join(joint + each.name for joint, each in zip(joints, texts[1:], strict=True))
        yield joined, any(map(from_pixels, texts)), "run", None


def _joint(one: Element, other: Element) -> str:
    touching = in_row(one.box, other.box) and one.box.gap(other.box) <= 1 and not other.name[:1].isalnum()
    return "" if touching else " " if one.box.gap(other.box) <= 3 * one.box.height else " ¦ "
