"""Takes a model's dead ends out of a run. In doubt a step stays: one too many costs time, one too few loses work."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gui_harness import verbs
from gui_harness.core.element import CONTAINER_ROLES, Window
from gui_harness.core.keys import Chord
from gui_harness.core.verb import Verb
from gui_harness.engine.executor import Performed
from gui_harness.verbs.paths import ClickPath

_ESCAPE = Chord("escape")
_UNDO_KEYS = frozenset({Chord("z", ("ctrl",)), Chord("z", ("super",))})
_MOVES_IN_A_MENU = frozenset(Chord(key) for key in ("up", "down", "left", "right", "home", "end", "escape"))
# These only ask for a file or a printer.
_ASKING_KEYS = frozenset({Chord("o", ("ctrl",)), Chord("p", ("ctrl",)), Chord("s", ("ctrl", "shift"))})
_CANCEL = re.compile(r"cancel|abbrechen|annuler|cancelar|annulla|отмена|取消|キャンセル", re.IGNORECASE)
_INERT_ROLES = CONTAINER_ROLES | {"text", "image"}
_LONG_WAIT = 5.0


@dataclass(frozen=True)
class ObservedStep:
    """A performed step, with what was seen of it."""

    performed: Performed
    # Of its first target. The role is empty unless the program itself gave it.
    name: str = ""
    role: str = ""
    # Whether the screen differed after it, and whether it looked as it did before the step ahead of it.
    screen_changed: bool = True
    screen_restored: bool = False
    # How many of the steps before it an undo was seen to take back.
    undid: int = 0
    # The words of the targets that it reached.
    reached: tuple[str, ...] = ()

    @property
    def action(self) -> Verb:
        return self.performed.step.action

    @property
    def failed(self) -> bool:
        return self.performed.record.outcome == "failed"


def prune(run: Sequence[ObservedStep]) -> list[ObservedStep]:
    """A person's own steps stay as they were written, even an optional one that was skipped."""
    kept: list[ObservedStep] = []
    for index, seen in enumerate(run):
        following = next((each for each in run[index + 1 :] if each.performed.touched), None)
        survivor = _part_that_worked(seen, run[index + 1 :]) if seen.failed else seen
        if survivor and not (survivor.performed.step.by_model and _did_nothing(survivor, following)):
            kept.append(survivor)
            start = _start_of_mistake(kept, following)
            if (start := _start_of_detour(kept) if start is None else start) is not None:
                del kept[start:]
    return kept


def is_undo(seen: ObservedStep) -> bool:
    if isinstance(seen.action, verbs.Press):
        return set(seen.action.chords) <= _UNDO_KEYS
    return isinstance(seen.action, verbs.Click) and seen.name.partition(":")[0].strip() == "Undo"


def _start_of_mistake(kept: Sequence[ObservedStep], following: ObservedStep | None) -> int | None:
    """Where the steps begin that the last one has taken back, by an undo or by ticking a box back."""
    last = kept[-1]
    ticked_back = len(kept) > 1 and last.screen_restored and isinstance(last.action, verbs.Check)
    count = last.undid or int(ticked_back and last.action.targets == kept[-2].action.targets)
    first = last.performed.record.number - count
    start = next(index for index, each in enumerate(kept) if each.performed.record.number >= first)
    steps = [each.performed for each in kept[start:]]
    if not count or not all(each.step.by_model and not each.guarded for each in steps):
        return None
    if len({frozenset(w.id for w in each.windows_after if w.kind != "tooltip") for each in steps}) > 1:
        return None
    # No picture shows where a click left the caret, or that a program will now ask to save.
    moved_caret = any(each.step.action.targets for each in steps)
    if following and (isinstance(following.action, verbs.Manage) or (moved_caret and not following.action.targets)):
        return None
    return start


def _part_that_worked(seen: ObservedStep, later: Sequence[ObservedStep]) -> ObservedStep | None:
    """A list or a menu that was opened, though the wanted item was not in it, is still open."""
    performed, action = seen.performed, seen.action
    if isinstance(action, verbs.Select) and action.source and _opened(performed.windows_before, performed):
        return _as_done(seen, f"click {action.source}", verbs.Click(action.source))
    if isinstance(action, ClickPath) and performed.changed and 0 < len(seen.reached) < len(action.clicks):
        first, *rest = clicks = action.clicks[: len(seen.reached)]
        how = "right-click" if getattr(first, "button", "") == "right" else "click"
        return _as_done(seen, f"{how} {' > '.join(seen.reached)}", replace(action, clicks=clicks) if rest else first)
    if isinstance(action, verbs.Open) and performed.touched:
        # The program was only slow, if the work went on without another start.
        following = next((each for each in later if each.performed.touched), None)
        went_on = following is not None and not isinstance(following.action, verbs.Open)
        return _as_done(seen, performed.step.text, action) if went_on else None
    if performed.record.effect != "contradicted" or not seen.screen_changed:
        return None
    # Its input did something, and the work went on from there, unless the same control was set again.
    redone = (each for each in later if not each.failed and type(each.action) is type(action))
    return None if action.targets and any(each.action.targets == action.targets for each in redone) else seen


def _as_done(seen: ObservedStep, text: str, action: Verb) -> ObservedStep:
    step, record = (
        replace(seen.performed.step, text=text, action=action),
        replace(seen.performed.record, outcome="done"),
    )
    return replace(seen, performed=replace(seen.performed, step=step, record=record))


def _did_nothing(seen: ObservedStep, following: ObservedStep | None) -> bool:
    action = seen.action
    if isinstance(action, verbs.Pause):
        # A later step with a target does its own waiting, up to its timeout.
        return not (seen.screen_changed and following and (action.seconds > _LONG_WAIT or not _waits(following.action)))
    if seen.performed.changed or seen.performed.guarded or not seen.performed.touched:
        return False
    # Copying, saving, moving the caret and many a button work unseen.
    if isinstance(action, verbs.Click):
        return seen.role in _INERT_ROLES
    return isinstance(action, verbs.Hover | verbs.Scroll) or _is_escape(action)


def _waits(action: Verb) -> bool:
    return bool(action.targets) or isinstance(action, verbs.Select | verbs.Check)


def _is_escape(action: Verb) -> bool:
    return isinstance(action, verbs.Press) and set(action.chords) == {_ESCAPE}


def _layout(windows: Sequence[Window]) -> set[object]:
    return {(each.id, each.title, each.outer, each.minimized) for each in windows if each.kind != "tooltip"}


def _opened(base: Sequence[Window], performed: Performed) -> set[str]:
    """The kinds of window that are open after a step, and are not among `base`."""
    known = {each.id for each in base}
    return {each.kind for each in performed.windows_after if each.id not in known} - {"tooltip"}


def _start_of_detour(kept: Sequence[ObservedStep]) -> int | None:
    """Where the steps begin that the last one has undone, by leaving the menu or dialog that they opened."""
    last = kept[-1]
    cancelled = isinstance(last.action, verbs.Click) and bool(_CANCEL.fullmatch(last.name.strip()))
    for start in reversed(range(len(kept))):
        first = kept[start].performed
        if not first.step.by_model or first.guarded:
            return None
        if first.touched and _layout(first.windows_before) == _layout(last.performed.windows_after):
            *inside, _ = kept[start:]
            closes = cancelled or _is_escape(last.action) or (len(inside) == 1 and inside[0].action == last.action)
            if not inside or not closes or _selected_something(inside, last):
                return None
            return start if all(_leaves_no_trace(each, first.windows_before, cancelled) for each in inside) else None
    return None


def _selected_something(inside: Sequence[ObservedStep], last: ObservedStep) -> bool:
    """A right click may select what it opens a menu on."""
    action = inside[0].action
    right = isinstance(action, verbs.Click) and action.button != "left"
    return right and not (len(inside) == 1 and last.screen_restored)


def _leaves_no_trace(seen: ObservedStep, base: Sequence[Window], cancelled: bool) -> bool:
    performed, action = seen.performed, seen.action
    if not performed.touched:
        return isinstance(action, verbs.Expect | verbs.Pause)
    was_open = {each.kind for each in performed.windows_before if all(each.id != other.id for other in base)}
    opened, is_open = _opened(performed.windows_before, performed), _opened(base, performed)
    if not is_open or not is_open <= {"popup", "dialog"}:
        return False
    if isinstance(action, verbs.Hover | verbs.Scroll):
        return True
    if "dialog" in was_open:
        # Only a Cancel button promises to discard what was entered.
        typed = isinstance(action, verbs.Type) and not re.search("[\n\r]", action.text)
        return cancelled and not opened and (typed or isinstance(action, verbs.Check | verbs.Select))
    if isinstance(action, ClickPath):
        # Its last item may have done anything, unless that was to open a menu or a dialog that asks first.
        return opened == {"popup"} or (opened == {"dialog"} and cancelled)
    if isinstance(action, verbs.Click):
        # A dialog that only reports comes after the work. One that was announced, or can be cancelled, comes before.
        asks = cancelled or seen.name.rstrip().endswith(("...", "…"))
        return opened == {"popup"} or (opened == {"dialog"} and asks)
    if isinstance(action, verbs.Press):
        browses = "popup" in was_open and _MOVES_IN_A_MENU.issuperset(action.chords)
        asks = opened == {"dialog"} and (cancelled or action.chords[0] in _ASKING_KEYS)
        return browses or (len(action.chords) == 1 and (opened == {"popup"} or asks))
    return False
