"""What a computer-use model asks for and is told, whoever its provider."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from gui_harness.models.litellm_model import LiteLLMModel, ProviderReply

Kind = Literal[
    "click", "move", "drag", "mouse_down", "mouse_up", "scroll", "type", "press", "key_down", "key_up",
    "wait", "screenshot", "zoom", "cursor_position", "invalid",
]  # fmt: skip
# How far one notch of the wheel is taken to scroll.
_NOTCH_PIXELS = 100


@dataclass(frozen=True)
class Action:
    kind: Kind
    # In pixels of the screenshot. None of them means where the pointer is. A zoom has two corners.
    points: tuple[tuple[float, float], ...] = ()
    # What to type, a chord, a button, a direction, or why the action is invalid.
    text: str = ""
    # Clicks, notches, presses or seconds.
    amount: float = 1
    # Keys that are held meanwhile, as in `ctrl+shift`.
    holding: str = ""


@dataclass(frozen=True)
class Call:
    """One use of the tool. `warning` is the provider's own question, which the user must answer first."""

    id: str
    name: str
    actions: tuple[Action, ...]
    intent: str = ""
    warning: str = ""


@dataclass(frozen=True)
class Turn(ProviderReply):
    """A reply with no call ends the task."""

    calls: tuple[Call, ...] = ()

    @classmethod
    def of(cls, reply: ProviderReply, calls: Sequence[Call]) -> Turn:
        return cls(reply.text, reply.usage, reply.refusal, reply.assumed_cost, () if reply.refusal else tuple(calls))


@dataclass(frozen=True)
class CallResult:
    """A call that was answered at all had its warning accepted. `image` is an enlarged region."""

    call: Call
    text: str
    failed: bool = False
    image: bytes | None = field(default=None, repr=False)


class Conversation(ABC):
    """It only grows, so that a provider can cache it. `begin` starts it afresh."""

    def __init__(self, model: LiteLLMModel, rules: str) -> None:
        self._model, self._rules = model, rules
        self._size = (0, 0)
        self._messages: list[Any] = []

    def begin(self, text: str, screenshot: bytes, size: tuple[int, int]) -> Turn:
        self._size, self._messages = size, []
        return self._begin(text, screenshot)

    @abstractmethod
    def _begin(self, text: str, screenshot: bytes) -> Turn: ...

    @abstractmethod
    def answer(self, results: Sequence[CallResult], screenshot: bytes) -> Turn:
        """Give a result for each call of the last turn, and the screen after them all."""


def read_actions(name: str, read: Callable[[], Sequence[Action]]) -> tuple[Action, ...]:
    """A model's malformed arguments are its own to correct, so they end no run."""
    try:
        return tuple(read())
    except (LookupError, TypeError, ValueError, AttributeError) as fault:
        return (Action("invalid", text=f"{name[:40]} is not known, or its arguments are wrong ({fault!r:.80})."),)


def notches(pixels: float) -> int:
    return max(1, round(abs(pixels) / _NOTCH_PIXELS))
