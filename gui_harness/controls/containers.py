"""The text of a document, a list or a group, which lies in its parts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial

from gui_harness.controls.pointing import wheel_to_end
from gui_harness.core.element import CONTAINER_ROLES, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.scene import Depth
from gui_harness.core.tabular import HasParts
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.layout import in_row

_MOST_VIEWS = 2000
_NOTCHES = 4
_BUSY_SECONDS = 5.0


def recognises(element: Element) -> bool:
    return element.role in CONTAINER_ROLES and not element.value


def read(turn: StepContext, element: Element) -> str | None:
    """What its program holds now, with no input. None when it does not say."""
    parts = element.live.parts() if isinstance(element.live, HasParts) else None
    return None if parts is None else "\n".join(parts.values()).strip("\n")


def read_whole(turn: StepContext, element: Element) -> str | None:
    """A desktop program may hold only the parts in view, so it is scrolled from top to bottom, and back."""
    live, point = element.live, element.box.center
    if turn.run.screen.page or not isinstance(live, HasParts) or element.role not in ("document", "list"):
        return read(turn, element)
    wheel_to_end(turn, point, -100)
    parts: dict[object, str] = {}
    for views in range(_MOST_VIEWS):
        if (now := live.parts()) is None:
            return None
        if parts and now and not parts.keys() & now.keys() and list(parts.values())[-1] == next(iter(now.values())):
            raise ActionFailed(f"The {element.role} could not be read to its end: it made its parts anew.")
        parts |= now
        if not turn.act(partial(turn.run.desktop.scroll, point, 0, _NOTCHES), reaction=1.0).changed:
            if views:
                wheel_to_end(turn, point, -_NOTCHES * views)
            return "\n".join(parts.values()).strip("\n")
    raise ActionFailed(f"The {element.role} is over the limit of {_MOST_VIEWS:,} screens. Save it, and check the file.")


def is_whole_document(description: str) -> bool:
    return bool(re.fullmatch(r"the (?:whole )?(?:document|page)", description, re.IGNORECASE))


def read_document(turn: StepContext) -> str | None:
    """The page, or the document of the window at work. None when the window has no such part."""
    screen = turn.run.screen
    if screen.page:
        screen.page.settle(_BUSY_SECONDS)
        if text := _as_lines(screen.page.page_elements(whole=True)):
            return text
        raise ActionFailed("The page has no text.", reason="not_found")
    scene = screen.observe(Depth.STRUCTURE)
    window = scene.window(turn.run.window) or scene.focused_window
    documents = [each for each in scene.of_role("document") if window is None or each.window == window.id]
    return read_whole(turn, max(documents, key=lambda each: each.box.area)) if documents else None


def _as_lines(elements: Iterable[Element]) -> str:
    text, last = "", None
    for each in elements:
        if each.role not in CONTAINER_ROLES and (words := each.name if each.value is None else each.value):
            text += ("" if last is None else " " if in_row(last.box, each.box) else "\n") + words
            last = each
    return text
