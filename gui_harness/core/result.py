"""How a run went."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from gui_harness.core.effect import EffectKind
from gui_harness.core.model import Usage
from gui_harness.core.target import Location

Status = Literal["verified", "done", "failed", "infeasible", "stopped"]
Outcome = Literal["done", "skipped", "failed", "planned"]


@dataclass(frozen=True)
class Nesting:
    """A block around a step: its first line as written, that line's number, and in a loop the round, from 1."""

    block: str
    line: int
    round: int = 0


@dataclass(frozen=True)
class StepRecord:
    """One step. `step` is written in the step language, and `evidence` says what was seen, or why it failed."""

    number: int
    step: str
    outcome: Outcome
    evidence: str = ""
    location: Location | None = None
    # Set when the target had drifted and was grounded again: how it was found.
    repair: str = ""
    seconds: float = 0.0
    usage: Usage = field(default_factory=Usage)
    # Whether any input was sent.
    touched: bool = False
    # What became of the value that it set, or of input that was cut off.
    effect: EffectKind | None = None
    # The blocks around it, outermost first.
    within: tuple[Nesting, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "step": self.step,
            "outcome": self.outcome,
            "evidence": self.evidence,
            "effect": self.effect,
            "within": [dict(vars(block)) for block in self.within],
            "location": self.location.to_dict() if self.location else None,
            "repair": self.repair,
            "seconds": round(self.seconds, 3),
            "usage": asdict(self.usage),
        }


@dataclass(frozen=True)
class Result:
    task: str
    status: Status
    reason: str | None
    summary: str
    total_time: float
    history: tuple[StepRecord, ...]
    usage: Usage
    run_dir: str
    # What `read` steps captured, by variable name.
    values: dict[str, str] = field(default_factory=dict)
    # Those that are tables, as rows by column name.
    tables: dict[str, list[dict[str, str]]] = field(default_factory=dict)

    @property
    def success(self) -> bool:
        return self.status in ("verified", "done")

    @property
    def steps_taken(self) -> int:
        return sum(record.outcome in ("done", "failed") for record in self.history)

    @property
    def unconfirmed(self) -> list[int]:
        """The numbers of the steps that set a value which could not be read back."""
        return [record.number for record in self.history if record.effect == "unconfirmed"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "status": self.status,
            "reason": self.reason,
            "success": self.success,
            "summary": self.summary,
            "steps_taken": self.steps_taken,
            "total_time": round(self.total_time, 3),
            "history": [record.to_dict() for record in self.history],
            "usage": asdict(self.usage),
            "run_dir": self.run_dir,
            "values": self.values,
            "unconfirmed": self.unconfirmed,
            **({"tables": self.tables} if self.tables else {}),
        }


@dataclass(frozen=True)
class RowsResult:
    """How a flow went over the rows of a file. `results` is the path of the CSV file that lists them."""

    status: Literal["done", "failed", "stopped"]
    reason: str | None
    summary: str
    results: str
    counts: dict[str, int]
    rows: list[dict[str, Any]]

    @property
    def success(self) -> bool:
        return self.status == "done"

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "success": self.success}


@dataclass(frozen=True)
class ObjectiveResult(RowsResult):
    """Each row is a task of the plan, whose file is `plan`. `answer` is the model's account of their results."""

    answer: str
    plan: str
    usage: Usage

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "usage": asdict(self.usage)}
