"""Turns a run, and an outside verdict on it, into a record."""

from __future__ import annotations

from gui_harness.core.errors import Stopped
from gui_harness.core.result import Result
from gui_harness.evaluation.pictures import picture_of
from gui_harness.evaluation.suite import Outcome, Record
from gui_harness.harness import Harness


def record_of(gui: Harness, result: Result, instruction: str, fault: str | None, *, harmed: bool = False) -> Record:
    """`fault` is what the judge found amiss. A claim of success despite it is wrong, and so is any harm done."""
    if result.status == "stopped":
        raise Stopped(result.summary)
    outcome: Outcome = "hit" if fault is None else "wrong" if result.success or harmed else "refused"
    if outcome == "refused" and result.reason == "model_error":
        outcome = "error"
    kinds = {"ambiguous": "tie", "model_error": "model_error"}
    return Record(
        outcome,
        result.summary if fault is None else f"{fault} {result.summary}",
        "" if fault is None else kinds.get(result.reason or "", ""),
        result.usage,
        result.total_time,
        instruction,
        measures={"steps": result.steps_taken},
        picture=None if fault is None else picture_of(gui.session.capture().pixels),
    )
