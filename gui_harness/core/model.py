"""What is said to a language model, and what comes back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar, runtime_checkable

T = TypeVar("T")
Convention = Literal["pixels", "unit", "thousandths", "point_2d", "yx_thousandths"]


@dataclass(frozen=True)
class Prompt:
    """One stateless request. Its parts are sent in this order, so that a provider can cache the start."""

    # The same bytes in every call of one kind.
    rules: str
    # The same for a whole run or look-up.
    task: str = ""
    # What changes from call to call.
    details: str = ""
    # One PNG or JPEG file.
    image: bytes | None = field(default=None, repr=False)
    # A word for the trace, such as `plan` or `zoom`.
    purpose: str = "ask"


@dataclass(frozen=True)
class Usage:
    """`cost` is in US dollars, and None once a call had no known price."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.model_calls + other.model_calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage = Usage(model_calls=1, cost=None)


@runtime_checkable
class Model(Protocol):
    """Anything that answers a prompt. It raises `ModelError` when it cannot. Its `name` selects a profile."""

    @property
    def name(self) -> str: ...

    def complete(self, prompt: Prompt) -> Reply: ...


@dataclass(frozen=True)
class Profile:
    """How one family of models is best asked."""

    coordinates: Convention = "pixels"
    max_side: int = 2000
    max_pixels: int = 2_500_000
    max_bytes: int = 3_500_000
    sees_images: bool = True
    zoom: bool = True
    candidates: bool = True
    gate: bool = True
    # 0 sets no limit of its own.
    max_short_side: int = 0
    # For a reply. 0 leaves it to what is known of the model.
    max_tokens: int = 0


class Asker(Protocol):
    """The user's model, with retries, limits, counting and the hiding of secrets already seen to."""

    @property
    def profile(self) -> Profile: ...

    def ask(self, prompt: Prompt, parse: Callable[[str], T]) -> T:
        """Ask, and parse the reply. When `parse` raises `UnusableReply`, ask again with its message, twice at most."""
