"""What a provider's error means for the user, and whether to try again."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from gui_harness.core.errors import ModelError

_CREDENTIAL_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
# Providers quote a refused key in part, and an address may carry one.
_CREDENTIAL = re.compile(r"\b(?:sk-|AIza)[\w*.-]{6,}|(?<=key=)[^\s&'\"]+|(?<=Bearer )\S+|(?<=://)[^\s/@]+(?=@)")
_LITELLM_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception|Timeout)\b[\s:-]*)+")
# Gemini says "exceeded your current quota" of a passing limit too, so those words tell nothing.
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low|insufficient credits", re.IGNORECASE)
_MODERATED = re.compile(r"moderation|flagged|content[_ ](?:management )?(?:policy|filter)", re.IGNORECASE)
_LONGEST_DETAIL = 300


class RequestRefused(ModelError):
    """The provider works, but will not take this request."""


class Fault(NamedTuple):
    cause: str
    fix: str
    retries: int = 0
    # The wait that the provider asked for, in seconds.
    wait: float | None = None
    error: type[ModelError] = ModelError


def hide_keys(text: str) -> str:
    keys = (value.strip() for name, value in os.environ.items() if _CREDENTIAL_NAME.search(name))
    for key in sorted((key for key in keys if len(key) >= 8), key=len, reverse=True):
        text = text.replace(key, "[hidden]")
    return _CREDENTIAL.sub("[hidden]", text)


def diagnose(error: BaseException, *, key_name: str, timeout: float) -> Fault:
    """litellm's classes share no base and differ by provider, so this goes by the status and the chain of causes."""
    kinds = " ".join(type(cause).__name__ for cause in _causes(error))
    # The innermost status is the server's own.
    statuses = (getattr(cause, "status_code", None) for cause in reversed(list(_causes(error))))
    status = next((status for status in statuses if isinstance(status, int)), 0)
    everything = " ".join(f"{getattr(cause, 'code', '')} {cause}" for cause in _causes(error))
    said = _detail(error)
    if "Timeout" in kinds and status != 504:
        return Fault(f"gave no answer in {timeout:g} s", "Try again, or raise GUI_AGENT_MODEL_TIMEOUT.", 2)
    if "ConnectError" in kinds:
        return Fault("could not be reached", "Check the network and --api-base, and that the server is running.", 2)
    if status == 402 or (status in (400, 403, 429) and _NO_CREDIT.search(everything)):
        return Fault(f"has no credit left ({said})", "Check the account's billing.")
    if status in (400, 403) and _MODERATED.search(everything):
        return Fault(f"refused the request for its content ({said})", "Reword the task, or name another model.")
    if status in (401, 403) or "AuthenticationError" in kinds:
        return Fault(f"refused the key ({said})", f"Set {key_name} to a key that may use this model.")
    if status == 404:
        return Fault(f"was not found ({said})", "Check the name after --model, and --api-base if you gave one.")
    if status == 429:
        return Fault("is limiting the rate of requests (429)", "Try again later.", 5, _asked_wait(error))
    if status in (408, 409) or status >= 500:
        return Fault(f"failed ({status}: {said})", "Try again later.", 4, _asked_wait(error))
    fix = "Check the model's name and profile: gui-agent doctor --model NAME."
    return Fault(f"refused the request ({said})", fix, error=RequestRefused)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _detail(error: BaseException) -> str:
    text = hide_keys(str(error)).partition("Traceback (most recent")[0]
    quoted = re.search(r'"message":\s*"((?:[^"\\]|\\.)+)"', text)
    words = " ".join((quoted[1] if quoted else _LITELLM_PREFIX.sub("", text)).split())
    return "".join(filter(str.isprintable, words))[:_LONGEST_DETAIL].rstrip(".")


def _asked_wait(error: BaseException) -> float | None:
    for cause in _causes(error):
        headers = getattr(getattr(cause, "response", None), "headers", None) or {}
        if re.fullmatch(r"\d+(\.\d+)?", value := str(headers.get("retry-after-ms", "")).strip()):
            return float(value) / 1000
        value = str(headers.get("retry-after", "")).strip()
        if re.fullmatch(r"\d+(\.\d+)?", value):
            return float(value)
        if date := parsedate_tz(value):
            return max(0.0, mktime_tz(date) - time.time())
    # Gemini gives the wait in the body.
    in_body = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', str(error))
    return float(in_body[1]) if in_body else None
