"""Steps that only look: `read`, `expect` and `wait`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from gui_harness.core.element import CONTAINER_ROLES, INPUT_ROLES, Element, Window
from gui_harness.core.errors import AmbiguousTarget, HarnessError, TargetNotFound
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.textfile import decode
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.labels import plain
from gui_harness.grounding.element.layout import in_row
from gui_harness.grounding.element.refusals import describe_dialog
from gui_harness.language import steps
from gui_harness.language.steps import Expect, Fact, Pause, Read
from gui_harness.verbs.programs import titles, windows_named

# Letters whose capitals differ in size alone, which OCR cannot always tell apart.
_LOOKALIKES = str.maketrans("COSUVWXZKPI", "cosuvwxzkpl")
_VALUE_ROLES = INPUT_ROLES | {"cell", "combobox", "slider"}


@dataclass(frozen=True)
class Finding:
    """`holds` is None when the fact can be neither confirmed nor denied."""

    holds: bool | None
    seen: str


def read(turn: StepContext, action: Read) -> str:
    run = turn.run
    if action.target:
        value = _text_of(turn.commit(turn.find(action.target, "read"), activates=False).element)
    else:
        value = run.desktop.read_clipboard()
    if value is None:
        raise HarnessError("There is no text to read there.", reason="not_found")
    run.captured[action.name] = value
    return f'{action.name} is "{_short(run.secrets.redact(value))}"'


def _text_of(element: Element | None) -> str | None:
    if element is None:
        return None
    now = (element.live.refresh() if element.live else None) or element
    # A web page's cell has its text as its name, and no value.
    has_value = now.role in _VALUE_ROLES and (now.role != "cell" or now.value is not None)
    return (now.value or "") if has_value else now.value or now.name


def pause(turn: StepContext, action: Pause) -> str:
    turn.run.control.sleep(action.seconds)
    return f"waited {action.seconds:g} s"


def expect(turn: StepContext, action: Expect) -> str:
    default = turn.seconds if turn.step.optional else turn.run.timeout
    if not action.holds:
        # What should be absent may only be late.
        turn.run.calm(turn.run.pressed_at, 0.3)
    for _ in turn.run.screen.tries(default if action.seconds is None else action.seconds):
        finding = examine(turn, action.fact)
        if finding.holds == action.holds:
            return finding.seen
    scene = turn.run.screen.observe(Depth.TEXT)
    dialog = next((each for each in reversed(scene.windows) if each.kind == "dialog"), None)
    seen = f"{finding.seen[0].upper()}{finding.seen[1:]}."
    if isinstance(action.fact, steps.FileHolds) and action.holds and (other := _namesake(turn, action.fact)):
        seen += f' There is a "{other}", in the home folder. Give the program the whole path to save it at.'
    raise HarnessError(f"{seen} {describe_dialog(dialog, scene)}" if dialog else seen, reason="expectation")


def examine(turn: StepContext, fact: Fact) -> Finding:
    """Look once, with no model."""
    match fact:
        case steps.TextShown():
            return _text_shown(turn, turn.shown(fact.text))
        case steps.WindowOpen():
            title, screen = turn.shown(fact.title), turn.run.screen
            windows = [each for each in screen.windows() if each.id != screen.own_terminal]
            if found := windows_named(title, windows):
                return Finding(True, f'the window "{found[0].title}" is open')
            return Finding(False, f'no window is "{title}" (open: {titles(windows)})')
        case steps.FileHolds():
            return _file_holds(turn, fact)
    try:
        location = turn.find(fact.target, "read", 0, use_model=False).location
        if isinstance(fact, steps.HasState) and fact.state == "checked" and _is_bare_label(location.element):
            location = turn.find(fact.target, "check", 0, use_model=False).location
    except (TargetNotFound, AmbiguousTarget) as refusal:
        known = isinstance(refusal, AmbiguousTarget) if isinstance(fact, steps.TargetShown) else None
        return Finding(known, str(refusal).rstrip("."))
    element = location.element
    if isinstance(fact, steps.TargetShown):
        return Finding(True, location.evidence)
    if element is None:
        return Finding(None, "nothing can be read there")
    if isinstance(fact, steps.HasState):
        if from_pixels(element) and not (fact.state == "checked" and element.role in ("checkbox", "radio")):
            return Finding(None, f"the pixels do not show whether the {element} is {fact.state}")
        holds = fact.state in element.states
        return Finding(holds, f"the {element} is {'' if holds else 'not '}{fact.state}")
    value, wanted = turn.run.secrets.redact(_text_of(element) or ""), turn.shown(fact.text)
    holds = plain(value) == plain(wanted) if fact.whole else plain(wanted) in plain(value)
    return Finding(holds, f'the {element} holds "{_short(value)}"')


def _is_bare_label(element: Element | None) -> bool:
    return element is not None and element.role == "text"


def _short(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:200]}…"


def _file_holds(turn: StepContext, fact: steps.FileHolds) -> Finding:
    path = turn.fill(fact.path)
    data = turn.run.desktop.read_file(path)
    if data is None:
        return Finding(False if fact.text is None else None, f'the file "{path}" does not exist')
    if fact.text is None:
        return Finding(True, f'the file "{path}" exists')
    try:
        content = decode(data)
    except UnicodeDecodeError:
        content = data.decode(errors="replace")
    content, wanted = (unicodedata.normalize("NFC", text) for text in (content, turn.fill(fact.text)))
    holds = wanted in (content, content.removesuffix("\n")) if fact.whole else wanted in content
    verb = ("is" if holds else "is not") if fact.whole else ("contains" if holds else "does not contain")
    return Finding(holds, f'the file "{path}" {verb} "{_short(turn.run.secrets.redact(wanted))}"')


def _namesake(turn: StepContext, fact: steps.FileHolds) -> str | None:
    """A program may offer to save in the home folder, wherever it was started."""
    path, read_file = turn.fill(fact.path), turn.run.desktop.read_file
    with suppress(HarnessError):
        if read_file(path) is None and read_file(f"~/{path}") is not None:
            return f"~/{path}"
    return None


def _text_shown(turn: StepContext, text: str) -> Finding:
    scenes = (turn.run.screen.observe(depth) for depth in (Depth.STRUCTURE, Depth.TEXT))
    found = any(shows(scene, text) and shows(_without_echoes(turn, scene), text) for scene in scenes)
    return Finding(found, f'"{text}" is {"" if found else "not "}on the screen')


def _without_echoes(turn: StepContext, scene: Scene) -> Scene:
    """A terminal, an editor or our own web page may be showing this very check, which proves nothing."""
    step, run = _letters(turn.step.text), turn.run

    def echoes(window: Window) -> bool:
        if window.id == run.screen.own_terminal:
            return True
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
        if element.name and element.role not in CONTAINER_ROLES | _VALUE_ROLES:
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
