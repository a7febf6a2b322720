"""What differs between two scenes, in words: values, states, and what came and went."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from gui_harness.core.element import CONTAINER_ROLES, Element
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.perception.compact import quote

_MOST_CHANGES = 8
_MOST_NAMES = 5
_LONGEST = 80
_UNTOLD_ROLES = CONTAINER_ROLES | {"scrollbar"}
_TOLD_STATES = ("checked", "expanded")
_Key = tuple[int | None, str, str, Box | None]


def scene_changes(before: Scene, after: Scene) -> list[str]:
    """Within the windows that both have. Both must have been observed at one depth."""
    kept = {None, *({each.id for each in before.windows} & {each.id for each in after.windows})}
    old, new = (_by_key([each for each in scene.elements if each.window in kept]) for scene in (before, after))
    changes = [text for key, now in new.items() if key in old for text in _of_one(old[key], now)]
    selected = [now for key, now in new.items() if key in old and "selected" in now.states - old[key].states]
    if len(selected) > 2:
        changes.insert(0, f"{len(selected)} are now selected, from {_called(selected[0])} to {_called(selected[-1])}")
    else:
        changes[:0] = [f"{_called(each)} is now selected" for each in selected]
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = [f"{len(changes) - _MOST_CHANGES} more values or states changed"]
    # What a menu or a dialog covers is not gone.
    covered = {each.id for each in before.windows} != {each.id for each in after.windows}
    for word, one, other in () if covered else (("new", new, old), ("gone", old, new)):
        known = {(each.window, each.name) for each in other.values()}
        if names := [each for each in one.values() if each.name and (each.window, each.name) not in known]:
            more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
            changes.append(f"{word}: {', '.join(map(_called, names[:_MOST_NAMES]))}{more}")
    return changes


def region_of(changed: Box, screen: Box) -> str:
    """In words, which hold in any convention of coordinates."""
    share = changed.area / screen.area
    if share > 0.5:
        return "over most of it"
    x, y = changed.center
    row = ("top", "middle", "bottom")[min(2, 3 * (y - screen.y0) // screen.height)]
    column = (" left", "", " right")[min(2, 3 * (x - screen.x0) // screen.width)]
    return f"at the {row}{column}, within {changed.width}×{changed.height} pixels"


def _by_key(elements: Sequence[Element]) -> dict[_Key, Element]:
    """Namesakes are told apart by their place."""
    counts = Counter((each.window, each.role, each.name) for each in elements)
    return {
        (each.window, each.role, each.name, each.box if counts[each.window, each.role, each.name] > 1 else None): each
        for each in elements
        if each.role not in _UNTOLD_ROLES
    }


def _of_one(was: Element, now: Element) -> Iterator[str]:
    if was.value != now.value and now.value is not None:
        yield f"{_called(now)} " + ("changed" if "password" in now.states else f"holds {_new_part(was, now)}")
    for state in _TOLD_STATES:
        if (state in was.states) != (state in now.states):
            yield f"{_called(now)} is {'now' if state in now.states else 'no longer'} {state}"
    if "focused" in now.states - was.states and now.role != "button":
        yield f"{_called(now)} has the keyboard"


def _new_part(was: Element, now: Element) -> str:
    """Of a long value, the stretch where it begins to differ."""
    old, new = was.value or "", now.value or ""
    if len(new) <= _LONGEST:
        return quote(new)
    same = next((index for index, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), len(old))
    start = max(0, min(same, len(new)) - _LONGEST // 4)
    return quote(f"{'…' * bool(start)}{new[start : start + _LONGEST]}{'…' * (start + _LONGEST < len(new))}")


def _called(element: Element) -> str:
    return f"{element.role} {quote(element.name, _LONGEST)}" if element.name else f"a {element.role}"
