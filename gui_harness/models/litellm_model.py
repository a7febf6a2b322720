"""Any hosted or local model that litellm can reach."""

from __future__ import annotations

import itertools
import os
import random
import re
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from gui_harness.core.control import Control
from gui_harness.core.errors import HarnessError, ModelError, UsageError
from gui_harness.core.model import Prompt, Reply, Usage
from gui_harness.models.images import data_url
from gui_harness.models.profiles import profile_for
from gui_harness.models.provider_faults import Fault, diagnose, hide_keys

_MAX_TOKENS = 4096
# A reasoning model's thoughts count against the limit.
_MAX_TOKENS_WITH_REASONING = 16_000
# How far the limit is raised after replies were cut off, where the model's own is not known.
_MOST_TOKENS = 32_000
# Ollama's default context is smaller than a plan's request, and it drops what does not fit.
_OLLAMA_REQUEST_TOKENS = 16_000
# Dollars for a million tokens in and out. A limit on cost counts a hosted model with no listed price at this rate.
ASSUMED_PRICE = (15, 75)
_FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120.0
_POLL_SECONDS = 0.05
_CLAUDE_RESELLERS = ("bedrock", "vertex_ai", "openrouter", "azure_ai")
Request = Callable[[Any, dict[str, Any]], Any]


def _litellm() -> Any:
    # Without these it fetches files from GitHub on import, and loads any .env that it finds.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    warnings.filterwarnings("ignore", ".* the `ReadOnly` qualifier", module="pydantic")
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    return litellm


@dataclass(frozen=True)
class ProviderReply(Reply):
    """`refusal` is the provider's reason for not answering. `assumed_cost` stands in for an unknown price."""

    refusal: str = ""
    assumed_cost: float = 0.0


@dataclass
class Route:
    model: str
    provider: str
    key_name: str
    # Stands in for a key at a server of the user's own, which may need none.
    placeholder_key: str | None
    # It grows towards `most_tokens` when a reply is cut off.
    max_tokens: int
    most_tokens: int
    priced: bool
    hosted: bool

    @property
    def is_claude(self) -> bool:
        return self.provider == "anthropic" or (self.provider in _CLAUDE_RESELLERS and "claude" in self.model.lower())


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
        def request(litellm: Any, common: dict[str, Any]) -> Any:
            route = self.route
            # Azure's reasoning models refuse the older name, and a deployment's name does not say what it runs.
            limits = {"max_completion_tokens" if route.provider == "azure" else "max_tokens": route.max_tokens}
            if route.provider == "ollama_chat":
                limits["num_ctx"] = _OLLAMA_REQUEST_TOKENS + route.max_tokens
            return litellm.completion(messages=_messages(prompt, route), drop_params=True, **limits, **common)

        return self.read_completion(self.send(request))

    def send(self, request: Request) -> Any:
        """The response to a request, which gets litellm and the arguments that all of its calls share."""
        attempts = itertools.count()
        while isinstance(outcome := self._attempt(request), Fault):
            self._wait_to_retry(outcome, next(attempts))
        return outcome

    def read_completion(self, response: Any) -> ProviderReply:
        usage = _usage(response)
        if not response.choices:
            return self.reply("", usage)
        choice = response.choices[0]
        return self.reply(choice.message.content or "", usage, cut_off=is_cut_off(choice), refusal=_refusal(choice))

    def reply(self, text: str, usage: Usage, *, cut_off: bool = False, refusal: str = "") -> ProviderReply:
        """Text that was cut off or refused is dropped: it may end in an answer that was about to be taken back."""
        route, assumed = self.route, 0.0
        if cut_off:
            self._notify(f"The reply of {self.name} was cut off at {route.max_tokens:,} tokens, and is not used.")
            route.max_tokens = min(2 * route.max_tokens, route.most_tokens)
        if not usage.cost and not route.priced:
            usage = replace(usage, cost=None)
        if usage.cost is None and route.hosted:
            assumed = (usage.input_tokens * ASSUMED_PRICE[0] + usage.output_tokens * ASSUMED_PRICE[1]) / 1e6
        return ProviderReply("" if cut_off or refusal else text, usage, hide_keys(refusal), assumed)

    def _attempt(self, request: Request) -> Any:
        """The response or the fault. The call has a thread of its own, which a stop leaves behind."""
        self._control.check()
        outcome: Future[Any] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._request(request))
            except Exception as error:  # noqa: BLE001 - carried to the waiting thread
                outcome.set_exception(error)

        threading.Thread(target=call, name="model call", daemon=True).start()
        while not wait([outcome], _POLL_SECONDS).done:
            self._control.check()
        error = outcome.exception()
        if error is None or isinstance(error, HarnessError):
            return outcome.result()
        raise ModelError(hide_keys(f"litellm could not start ({type(error).__name__}: {error}). Reinstall it."))

    def _request(self, request: Request) -> Any:
        route = self.route
        common = {"model": route.model, "api_base": self._api_base, "api_key": route.placeholder_key}
        try:
            return request(_litellm(), {**common, "timeout": self._timeout, "max_retries": 0})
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

    @cached_property
    def route(self) -> Route:
        litellm = _litellm()
        model, provider = self._resolve(litellm)
        needs = litellm.validate_environment(model)
        missing = [
            key for key in needs["missing_keys"] if key.endswith("_API_KEY") and not needs["keys_in_environment"]
        ]
        if missing and not self._api_base:
            raise UsageError(f"The model {self.name} needs a key. Set {' or '.join(missing)} in the environment.")
        facts: dict[str, Any] = {}
        local = provider == "ollama_chat"
        # For Ollama, litellm would ask a server that may not be the user's. For an unknown name it raises.
        if not local:
            with suppress(Exception):
                facts = litellm.get_model_info(model)
        most = facts.get("max_output_tokens") or _MOST_TOKENS
        usual = min(most, _MAX_TOKENS_WITH_REASONING if facts.get("supports_reasoning") else _MAX_TOKENS)
        chosen = profile_for(self.name).max_tokens
        return Route(
            model,
            provider,
            key_name=" or ".join(missing) if missing else _key_name(provider),
            placeholder_key="none" if missing else None,
            max_tokens=chosen or usual,
            most_tokens=max(chosen, most),
            # litellm makes up an entry, with a price of 0, for any name of a family that it knows.
            priced=local or facts.get("key") in litellm.model_cost,
            hosted=not local and (bool(facts) or not self._api_base or provider in ("azure", "openrouter")),
        )

    def _resolve(self, litellm: Any) -> tuple[str, str]:
        # Only Ollama's chat endpoint tells litellm that a reply was cut off.
        name = re.sub("^ollama/", "ollama_chat/", self.name)
        try:
            return name, litellm.get_llm_provider(name)[1]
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


def _messages(prompt: Prompt, route: Route) -> list[dict[str, Any]]:
    cache_markers = route.is_claude
    marker: dict[str, Any] = {"cache_control": {"type": "ephemeral"}} if cache_markers else {}
    texts = [(prompt.task, marker), (prompt.details, {})]
    if route.provider == "ollama_chat":
        # litellm would join the parts with nothing between them.
        texts = [(f"{prompt.task}\n\n{prompt.details}".strip(), {})]
    content: list[dict[str, Any]] = [{"type": "text", "text": text, **extra} for text, extra in texts if text.strip()]
    if prompt.image is not None:
        content.append({"type": "image_url", "image_url": {"url": data_url(prompt.image)}})
    if not content:
        return [{"role": "user", "content": prompt.rules}]
    rules = [{"type": "text", "text": prompt.rules, **marker}] if cache_markers else prompt.rules
    system = [{"role": "system", "content": rules}] if prompt.rules else []
    return [*system, {"role": "user", "content": content}]


def is_cut_off(choice: Any) -> bool:
    return bool(choice.finish_reason == "length" or _native_reason(choice) == "MAX_TOKENS")


def _native_reason(choice: Any) -> str:
    return str((getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason") or "")


def _refusal(choice: Any) -> str:
    own = getattr(choice.message, "provider_specific_fields", None) or {}
    if said := getattr(choice.message, "refusal", None) or own.get("refusal"):
        return str(said)[:300]
    return (
        (_native_reason(choice) or "a refusal by its content_filter")
        if choice.finish_reason == "content_filter"
        else ""
    )


def _usage(response: Any) -> Usage:
    counts = getattr(response, "usage", None)
    if not counts or not counts.total_tokens:
        return Usage(model_calls=1, cost=None)
    cached = getattr(counts.prompt_tokens_details, "cached_tokens", 0) or 0
    cost = response._hidden_params.get("response_cost")
    return Usage(1, counts.prompt_tokens or 0, counts.completion_tokens or 0, cached, cost)
