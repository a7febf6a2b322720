"""Asks before an irreversible action, and keeps the shell shut unless it was allowed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from gui_harness.core.errors import HarnessError
from gui_harness.core.events import ApprovalRequest

Approver = Callable[[ApprovalRequest], bool]


class Denied(HarnessError):
    """With `final`, nobody is there to approve anything, so going on is pointless."""

    reason = "denied"

    def __init__(self, message: str, *, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


@dataclass
class Guard:
    approver: Approver | None = None
    yes: bool = False
    allow_general: bool = False
    denied: set[str] = field(default_factory=set)

    def require_approval(self, request: ApprovalRequest) -> None:
        if self.yes:
            return
        if self.approver is None:
            self.denied.add(request.why)
            raise Denied(
                f"It needs approval, since {request.why}, and nobody is there to ask. "
                "To allow such actions, pass --yes or set GUI_AGENT_YES=1.",
                final=True,
            )
        if self.approver(request) is not True:
            self.denied.add(request.why)
            raise Denied(f"The user refused it: {request.why}.")

    def require_general(self, what: str) -> None:
        if not self.allow_general:
            raise Denied(f"{what} is not allowed. To allow it, pass --allow-general (allow_general=True).")
