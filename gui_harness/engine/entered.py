"""The values that a run has set and not yet submitted. A program may change one later, or when it loses focus."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gui_harness.core.element import TICKED_ROLES, Element, node_of
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box
from gui_harness.core.sameness import same_value
from gui_harness.engine.screen import Screen

# How long a program is given to have second thoughts, and a value that differs to come right again.
_SETTLING_SECONDS = 0.25
_WATCHED_ROLES = TICKED_ROLES | {"field", "textarea", "combobox", "slider"}


def tick_of(element: Element) -> str:
    return next((state for state in ("mixed", "checked") if state in element.states), "unchecked")


def value_of(element: Element) -> str:
    return tick_of(element) if element.role in TICKED_ROLES else element.value or ""


@dataclass(frozen=True)
class Entry:
    element: Element
    value: str
    # None when it is no longer in view.
    read: Callable[[], str | None]
    at: float = field(default_factory=time.monotonic)

    def change(self) -> str | None:
        """What it holds now, if that is something else."""
        now = self.read()
        return None if now is None or same_value(self.value, now, self.value) else now

    def gives_way_to(self, other: Element) -> bool:
        own = self.element
        # A list that grows by a tag may change both its name and its place.
        if (node := node_of(own)) and node == node_of(other):
            return True
        if own.role in TICKED_ROLES and other.role in TICKED_ROLES and self.change() is not None:
            return True
        # It may have been scrolled since.
        now = own.live.refresh() if own.live and own.name == other.name else own
        return now is None or (now.box.share_in(other.box) > 0.5 and (own.name == other.name or not own.live))

    def require_kept(self) -> None:
        if (now := self.change()) is not None:
            # Part of a secret would not be recognised, and so not hidden.
            has_secret = self.value != value_of(self.element)
            said = "has changed" if has_secret else f'now holds "{now[-80:]}"'
            raise ActionFailed(f'The {self.element} was set to "{self.value[-80:]}", and {said}.', reason="no_effect")


@dataclass
class Entered:
    screen: Screen
    redact: Callable[[str], str]
    entries: list[Entry] = field(default_factory=list)

    def add(self, element: Element, read: Callable[[], str | None] | None = None) -> None:
        """`element` is as it was read back. One that the program does not describe needs its own way to be read."""
        live = element.live

        def refreshed() -> str | None:
            now = read() if read else value_of(fresh) if live and (fresh := live.refresh()) else None
            return now and self.redact(now)

        if element.role in _WATCHED_ROLES and (read or live):
            self.forget_related(element)
            self.entries.append(Entry(element, self.redact(value_of(element)), refreshed))

    def forget_related(self, element: Element | None) -> None:
        """This control was set, perhaps again, and one tick often rules another. None is whichever has the caret."""
        if element is None:
            replaced = [each for each in self.entries[-1:] if each.change() is not None]
        else:
            replaced = [each for each in self.entries if each.gives_way_to(element)]
        self.entries = [each for each in self.entries if each not in replaced]

    def require_unchanged(self) -> None:
        if not self.entries:
            return
        if (remaining := self.entries[-1].at + _SETTLING_SECONDS - time.monotonic()) > 0:
            self.screen.rest(remaining)
        for entry in self.entries:
            if all(entry.change() is not None for _ in self.screen.tries(_SETTLING_SECONDS)):
                entry.require_kept()

    def accept(self, checked: Sequence[Box]) -> None:
        """After a check has passed: what it looked at is as the flow wants it, and an emptied field was taken in."""
        self.entries = [
            each for each in self.entries if not any(map(each.element.box.overlaps, checked)) and each.read() != ""
        ]
