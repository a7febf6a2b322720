"""The form of requests, replies and refusals."""

from __future__ import annotations

import json
from typing import Any

from pydantic import BaseModel, ConfigDict
from starlette.responses import JSONResponse

from gui_harness.core.errors import HarnessError

_STATUSES = {
    "usage": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "busy": 409,
    "exists": 409,
    "changed": 409,
    "too_large": 413,
}
_DESKTOP_FAILED = 503


class Body(BaseModel):
    """A misspelt field is refused, since it may be a limit or `dry_run`."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return encode(content).encode()


def encode(content: Any) -> str:
    """As ASCII, since text from a screen may hold half a character. A plugin's numbers may be numpy's."""
    return json.dumps(content, default=lambda number: number.item())


def refusal(error: HarnessError, status: int | None = None) -> Json:
    return Json({"reason": error.reason, "error": str(error)}, status or _STATUSES.get(error.reason, _DESKTOP_FAILED))


def not_found(message: str) -> HarnessError:
    return HarnessError(message, reason="not_found")
