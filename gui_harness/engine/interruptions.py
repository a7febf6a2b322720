"""Tells the windows that a run brought up or has dealt with from those that came by themselves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gui_harness.core.element import Window
from gui_harness.grounding.element.layout import same_program


@dataclass
class Interruptions:
    # Whether the last input could have asked for a window. Typing cannot. None before the first.
    invited: bool | None = None
    _unasked: dict[int, bool] = field(default_factory=dict)
    # The window that the last input went to.
    _at_work: Window | None = None

    def note_input(self, windows: Sequence[Window], *, invites: bool) -> None:
        self._sort(windows)
        self.invited, self._at_work = invites, _focused(windows)

    def note_focus(self, windows: Sequence[Window]) -> None:
        """The keyboard moved in answer to the last input."""
        if self.invited and (window := _focused(windows)):
            self._at_work = window
            self.accept([window.id])

    def accept(self, ids: Iterable[int | None]) -> None:
        """The run has seen these, or named something in them."""
        self._unasked |= {each: False for each in ids if each is not None}

    def with_keyboard(self, windows: Sequence[Window]) -> Window | None:
        self._sort(windows)
        return next((each for each in windows if each.focused and self._unasked.get(each.id)), None)

    def _sort(self, windows: Sequence[Window]) -> None:
        # A window's id may be used again.
        self._unasked = {each.id: self._unasked.get(each.id, self._is_unasked(each)) for each in windows}

    def _is_unasked(self, window: Window) -> bool:
        if self.invited is None or window.kind not in ("normal", "dialog"):
            return False
        foreign = self._at_work is not None and not same_program(window, self._at_work)
        return not self.invited or (foreign and window.kind == "dialog")


def _focused(windows: Sequence[Window]) -> Window | None:
    return next((each for each in windows if each.focused), None)
