"""Whether typed text showed on the screen. What cannot be seen to have shown is a secret."""

from __future__ import annotations

import re
import time
from collections.abc import Callable

from rapidfuzz import fuzz

from gui_harness.core.element import Element
from gui_harness.core.geometry import Box
from gui_harness.core.text import TextReader
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import focused_element
from gui_harness.flows.recording.film import Moment
from gui_harness.flows.recording.gestures import Typed

_LIKE = 85
# The end must show too, or a PIN that follows a long name with no Tab between would pass for part of it.
_TAIL, _TAIL_LIKE = 4, 75
# A narrow field shows only the end of a long text.
_ENOUGH = 12
_LAG_SECONDS = 1.5
_LOOKALIKES = str.maketrans("0|1i", "olll")


def field_of(typed: Typed) -> Element | None:
    """What had the keyboard, if the program said so after the typing began."""
    reading = typed.end.reading
    return focused_element(reading.scene) if reading.began > typed.moment.shots[-1].time else None


def is_secret(typed: Typed, reader: TextReader, now: Callable[[], Moment]) -> bool:
    field = field_of(typed)
    if field and "password" in field.states:
        return True
    if not typed.text.strip() or _showed(typed, typed.end, reader):
        return False
    # A busy program draws its letters late. What comes after the next input counts only in the same window.
    window, deadline, last = typed.moment.focused, time.monotonic() + _LAG_SECONDS, typed.end
    while time.monotonic() < deadline:
        later = now()
        if (later.focused and later.focused.id) != (window and window.id):
            break
        if later.frame is not last.frame and _showed(typed, later, reader, only_if_added=True):
            return False
        last = later
        time.sleep(0.1)
    return True


def _showed(typed: Typed, then: Moment, reader: TextReader, *, only_if_added: bool = False) -> bool:
    field, old = focused_element(then.reading.scene), focused_element(typed.moment.reading.scene)
    if field and field.role in ("field", "textarea", "cell", "combobox") and "password" not in field.states:
        same_field = old is not None and old.box.overlaps(field.box)
        had = (old.value or "").count(typed.text) if old and same_field else 0
        if (field.value or "").count(typed.text) > had and (same_field or not only_if_added):
            return True
    window = typed.moment.focused
    area = window.box if window else then.frame.box
    changed = difference(typed.moment.frame, then.frame, area)
    # A new page may hold any word by chance.
    if changed is None or (only_if_added and changed.height > area.height // 2):
        return False
    lines = Box(area.x0, changed.y0 - 12, area.x1, changed.y1 + 12).clip(area)
    before, after = ([each.name for each in reader.read(moment.frame, lines)] for moment in (typed.moment, then))
    return newly_shown(typed.text, before, after)


def newly_shown(text: str, before: list[str], after: list[str]) -> bool:
    wanted, old = _squeezed(text), _squeezed("".join(before))
    if _holds(old, wanted):
        # "Password:" is on the screen whatever is typed.
        return _squeezed("".join(after)).count(wanted) > old.count(wanted)
    new = [_squeezed(line) for line in after if line not in before]
    return any(_holds(line, wanted) for line in (*new, "".join(new)))


def _squeezed(text: str) -> str:
    return re.sub(r"\s", "", text).casefold().translate(_LOOKALIKES)


def _holds(seen: str, wanted: str) -> bool:
    if len(wanted) <= _TAIL or len(seen) < min(_ENOUGH, len(wanted) - 1):
        return wanted in seen
    return fuzz.partial_ratio(wanted, seen) >= _LIKE and fuzz.partial_ratio(wanted[-_TAIL:], seen) >= _TAIL_LIKE
