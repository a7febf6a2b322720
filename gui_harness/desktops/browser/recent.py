"""What the page said a moment ago. Finding a target, acting on it and settling each begin with the same questions."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gui_harness.desktops.browser.connection import Connection

T = TypeVar("T")

# Less than two frames of the screen, and than a look at a small page takes on a busy machine.
_FRESH_SECONDS = 0.025


class Recent:
    """Answers are kept until anything is done in the browser, or for a moment after the last of them came."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._answers: dict[Hashable, Any] = {}
        self._state: object = None
        self._at = -math.inf

    def get(self, question: Hashable, ask: Callable[[], T]) -> T:
        connection = self._connection
        connection.require_alive()
        state = connection.deeds, connection.tabs, connection.questions
        if state != self._state or time.monotonic() - self._at > _FRESH_SECONDS:
            self._answers, self._state = {}, state
        answers = self._answers
        if question not in answers:
            with connection.only_looking():
                answers[question] = ask()
            self._at = time.monotonic()
        answer: T = answers[question]
        return answer
