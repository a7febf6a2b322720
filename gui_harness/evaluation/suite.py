"""What every evaluation is made of. All but a `Worker` is plain data, which can be sent to another process."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from gui_harness.core.errors import UsageError
from gui_harness.core.model import Usage

Outcome = Literal["hit", "wrong", "refused", "error"]


@dataclass(frozen=True)
class Choices:
    """What the user chose about a suite. Each suite reads only those that its entry in `catalog` names."""

    data: Path | None = None
    grounder: str | None = None
    # Whether the crosshair is told of each miss, and stopped at its first hit.
    label_feedback: bool = False
    # `steps` or `open`.
    wording: str = "steps"
    # Empty for the suite's usual tasks.
    tasks: tuple[str, ...] = ()
    episodes: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.label_feedback and self.grounder not in (None, "crosshair"):
            raise UsageError("--label-feedback works with the crosshair grounder alone. Leave out --grounder.")
        if self.label_feedback:
            object.__setattr__(self, "grounder", "crosshair")


@dataclass(frozen=True, kw_only=True)
class Sample:
    """One question. A suite adds what its worker needs in a subclass."""

    # The same in every run, so that runs can be resumed and compared.
    id: str
    instruction: str = ""
    # The value for each breakdown of the report, such as `{"platform": "web"}`. A tuple counts under each value.
    groups: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    # Samples that share this are cheaper for one worker to score in a row.
    batch: str = ""
    # Why the label is plainly invalid. Such a sample is scored like any other, and counted beside the score.
    flaw: str = ""

    @property
    def fingerprint(self) -> str:
        """Changes when the question or its answer does, wherever the files lie."""
        return f"{self.id} {self.instruction}"


@dataclass(frozen=True)
class Record:
    """How one sample went."""

    outcome: Outcome
    detail: str = ""
    # A word for a cause that the report counts apart, such as `tie` or `parse_failure`. It stays in the denominator.
    kind: str = ""
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    # Replaces the sample's instruction, where only doing the task reveals it.
    instruction: str = ""
    point: tuple[int, int] | None = None
    # Which grounder gave the point.
    grounder: str = ""
    # Numbers that the report averages, by name.
    measures: Mapping[str, float] = field(default_factory=dict)
    # Whether the answer stood on the label after each turn, for a protocol that has turns.
    turns: tuple[bool, ...] = ()
    # Replies that could not be parsed, whether or not asking again fixed that.
    unusable_replies: int = 0
    # A JPEG file that shows a miss, from `pictures.picture_of`.
    picture: bytes | None = field(default=None, repr=False)


# Scores one sample. A sample's own failure is a `Record`. A `HarnessError` that is raised ends the evaluation and
# leaves the sample to a later sitting.
Worker = Callable[[Any], Record]


class Suite(Protocol):
    """A class that is called with the `Choices`. Making one is cheap."""

    def samples(self) -> Sequence[Sample]: ...

    def open(self, arguments: Mapping[str, Any]) -> AbstractContextManager[Worker]:
        """`arguments` are the keyword arguments of `Harness`. One thread opens, calls and closes a worker."""
