"""What came of a step's input."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

EffectKind = Literal["confirmed", "unconfirmed", "contradicted", "unknown"]


@dataclass(frozen=True)
class Effect:
    """What became of a value that a step set. One that reads back wrongly raises `ActionFailed` instead."""

    kind: EffectKind
    evidence: str

    @classmethod
    def confirmed(cls, evidence: str) -> Effect:
        """The control was read back, and holds what was asked."""
        return cls("confirmed", evidence)

    @classmethod
    def unconfirmed(cls, evidence: str) -> Effect:
        """Input was sent, and nothing can be read back."""
        return cls("unconfirmed", evidence)


def joined(outcomes: list[Effect | str]) -> Effect | str:
    """Several as one, which is as sure as the least sure of them."""
    evidence = "; ".join(each if isinstance(each, str) else each.evidence for each in outcomes)
    kinds = {each.kind for each in outcomes if isinstance(each, Effect)}
    return Effect("unconfirmed" if "unconfirmed" in kinds else "confirmed", evidence) if kinds else evidence
