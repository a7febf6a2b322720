"""Any hosted or local model that litellm can reach."""

from __future__ import annotations

import base64
import itertools
import os
import random
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from gui_harness.core.control import Control
from gui_harness.core.errors import HarnessError, ModelError, UsageError
from gui_harness.core.model import Prompt, Reply, Usage
from gui_harness.models.images import media_type
from gui_harness.models.provider_faults import Fault, diagnose, hide_keys

_MAX_TOKENS = 4096
# A reasoning model's thoughts count against the limit.
_MAX_TOKENS_WITH_REASONING = 16_000
_FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120.0
_POLL_SECONDS = 0.05
_CLAUDE_RESELLERS = ("bedrock", "vertex_ai", "openrouter", "azure_ai")


def _litellm() -> Any:
    # Without these it fetches files from GitHub on import, and loads any .env that it finds.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    return litellm


@dataclass(frozen=True)
class _Route:
    model: str
    key_name: str
    # Stands in for a key at a server of the user's own, which may need none.
    placeholder_key: str | None
    cache_markers: bool
    max_tokens: int


class LiteLLMModel:
    """A `Model` by its litellm name. Passing faults are retried here, so they use up none of a run's steps."""

    def __init__(
        self,
        name: str,
        *,
        api_base: str | None = None,
        timeout: float = 120.0,
        control: Control | None = None,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        if api_base and not _is_web_address(api_base):
            raise UsageError(
                f'--api-base "{hide_keys(api_base)}" is not a web address. Write it like http://127.0.0.1:8000/v1.'
            )
        self.name = name
        self._api_base = api_base or None
        self._timeout = timeout
        self._control = control or Control()
        self._notify = notify

    def complete(self, prompt: Prompt) -> Reply:
        attempts = itertools.count()
        while isinstance(outcome := self._attempt(prompt), Fault):
            self._wait_to_retry(outcome, next(attempts))
        return self._reply(outcome)

    def _attempt(self, prompt: Prompt) -> Any:
        """The response or the fault. The call has a thread of its own, which a stop leaves behind."""
        self._control.check()
        outcome: Future[Any] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._request(prompt))
            except Exception as error:  # noqa: BLE001 - carried to the waiting thread
                outcome.set_exception(error)

        threading.Thread(target=call, name="model call", daemon=True).start()
        while not wait([outcome], _POLL_SECONDS).done:
            self._control.check()
        error = outcome.exception()
        if error is None or isinstance(error, HarnessError):
            return outcome.result()
        raise ModelError(hide_keys(f"litellm could not start ({type(error).__name__}: {error}). Reinstall it."))

    def _request(self, prompt: Prompt) -> Any:
        route = self._route
        try:
            return _litellm().completion(
                model=route.model,
                messages=_messages(prompt, route.cache_markers),
                api_base=self._api_base,
                api_key=route.placeholder_key,
                max_tokens=route.max_tokens,
                timeout=self._timeout,
                max_retries=0,
                drop_params=True,
            )
        except Exception as error:  # noqa: BLE001 - litellm's errors have no common base
            return diagnose(error, key_name=route.key_name, timeout=self._timeout)

    def _wait_to_retry(self, fault: Fault, retries_made: int) -> None:
        what = f"The model {self.name} {fault.cause}"
        if retries_made >= fault.retries:
            tries = f", in {retries_made + 1} tries" if retries_made else ""
            raise fault.error(f"{what}{tries}. {fault.fix}")
        # The spread keeps many desktops that share a key from coming back together.
        backoff = _FIRST_WAIT_SECONDS * 2**retries_made * random.uniform(0.75, 1.0)
        seconds = backoff if fault.wait is None else fault.wait
        if seconds > _LONGEST_WAIT_SECONDS:
            raise ModelError(f"{what}, and asks for a wait of {seconds:.0f} s. {fault.fix}")
        self._notify(f"{what}. Trying again in {seconds:.1f} s.")
        self._control.sleep(seconds)

    def _reply(self, response: Any) -> Reply:
        choice = response.choices[0] if response.choices else None
        if choice is not None and choice.finish_reason == "length":
            # What was written so far may end in an answer that the model was about to take back.
            self._notify(f"The reply of {self.name} was cut off at its limit on tokens, and is not used.")
            choice = None
        return Reply((choice and choice.message.content) or "", _usage(response))

    @cached_property
    def _route(self) -> _Route:
        litellm = _litellm()
        model, provider = self._resolve(litellm)
        needs = litellm.validate_environment(model)
        missing = [
            key for key in needs["missing_keys"] if key.endswith("_API_KEY") and not needs["keys_in_environment"]
        ]
        if missing and not self._api_base:
            raise UsageError(f"The model {self.name} needs a key. Set {' or '.join(missing)} in the environment.")
        facts = litellm.model_cost.get(model) or litellm.model_cost.get(model.partition("/")[2], {})
        wanted = _MAX_TOKENS_WITH_REASONING if facts.get("supports_reasoning") else _MAX_TOKENS
        return _Route(
            model,
            key_name=" or ".join(missing) if missing else _key_name(provider),
            placeholder_key="none" if missing else None,
            cache_markers=provider == "anthropic" or (provider in _CLAUDE_RESELLERS and "claude" in model.lower()),
            max_tokens=min(wanted, facts.get("max_output_tokens") or wanted),
        )

    def _resolve(self, litellm: Any) -> tuple[str, str]:
        try:
            return self.name, litellm.get_llm_provider(self.name)[1]
        except litellm.BadRequestError:
            if self._api_base:
                return f"openai/{self.name}", "openai"
            raise UsageError(
                f'No provider is known for the model "{self.name}". Write it as PROVIDER/MODEL, such as '
                "anthropic/claude-opus-4-7 or ollama_chat/qwen3-vl, or give your own server with --api-base."
            ) from None


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _key_name(provider: str) -> str:
    name = f"{provider.upper()}_API_KEY"
    return name if name in os.environ else f"the key for {provider}"


def _messages(prompt: Prompt, cache_markers: bool) -> list[dict[str, Any]]:
    marker: dict[str, Any] = {"cache_control": {"type": "ephemeral"}} if cache_markers else {}
    texts = [(prompt.task, marker), (prompt.details, {})]
    content: list[dict[str, Any]] = [{"type": "text", "text": text, **extra} for text, extra in texts if text.strip()]
    if prompt.image is not None:
        url = f"data:{media_type(prompt.image)};base64,{base64.b64encode(prompt.image).decode()}"
        content.append({"type": "image_url", "image_url": {"url": url}})
    if not content:
        return [{"role": "user", "content": prompt.rules}]
    rules = [{"type": "text", "text": prompt.rules, **marker}] if cache_markers else prompt.rules
    system = [{"role": "system", "content": rules}] if prompt.rules else []
    return [*system, {"role": "user", "content": content}]


def _usage(response: Any) -> Usage:
    counts = getattr(response, "usage", None)
    if not counts or not counts.total_tokens:
        return Usage(model_calls=1, cost=None)
    cached = getattr(counts.prompt_tokens_details, "cached_tokens", 0) or 0
    cost = response._hidden_params.get("response_cost")
    return Usage(1, counts.prompt_tokens or 0, counts.completion_tokens or 0, cached, cost)
