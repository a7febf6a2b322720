"""The one way to a model: it hides secrets, counts, keeps to the budget and asks again."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from gui_harness.core.control import Control
from gui_harness.core.errors import BudgetExceeded, ModelError, UnusableReply
from gui_harness.core.events import Listener, ModelCalled, Notice
from gui_harness.core.model import Model, Profile, Prompt, Reply, Usage
from gui_harness.models.litellm_model import ASSUMED_PRICE, ProviderReply
from gui_harness.models.profiles import profile_for

T = TypeVar("T")
R = TypeVar("R", bound=Reply)
_REASKS = 2
ASKING_AGAIN = "Asking the model again."


class Meter:
    """What one run has spent, over all of its models."""

    def __init__(self) -> None:
        self.reset()

    def reset(self, max_cost: float | None = None) -> None:
        self.usage = Usage()
        self.max_cost = max_cost
        # In dollars, with an estimate for calls of unknown price.
        self.spent = 0.0

    def add(self, usage: Usage, assumed_cost: float = 0.0) -> bool:
        """Count a call. True for the first one of unknown price in a run that has a limit on cost."""
        escapes_limit = self.max_cost is not None and usage.cost is None and self.usage.cost is not None
        self.usage += usage
        self.spent += usage.cost or assumed_cost
        return escapes_limit

    def check(self) -> None:
        if self.max_cost is not None and self.spent >= self.max_cost:
            about = "an estimated " if self.usage.cost is None else ""
            raise BudgetExceeded(
                f"The run has spent {about}${self.spent:.4f}, and its limit is ${self.max_cost:g}. "
                "Raise it with --max-cost."
            )


class ModelClient:
    """The `Asker` over any `Model`."""

    def __init__(
        self, model: Model, *, meter: Meter, control: Control, listener: Listener, redact: Callable[[str], str]
    ) -> None:
        self.model = model
        self._meter = meter
        self._control = control
        self._listener = listener
        self._redact = redact
        self.profile: Profile = profile_for(model.name)

    def ask(self, prompt: Prompt, parse: Callable[[str], T]) -> T:
        asked = prompt
        for _ in range(_REASKS):
            try:
                return parse(self._complete(asked))
            except UnusableReply as fault:
                self._listener(Notice(self._redact(f"{ASKING_AGAIN} {fault}")))
                complaint = f"Your last reply could not be used. {fault}"
                asked = replace(prompt, details=f"{prompt.details}\n\n{complaint}".lstrip())
        try:
            return parse(self._complete(asked))
        except UnusableReply as fault:
            message = f"The model gave {_REASKS + 1} unusable replies in a row. The last fault: {fault}"
            raise UnusableReply(self._redact(message)) from None

    def counted(self, purpose: str, call: Callable[[], R]) -> R:
        """Make one call to the model within the run's limits, and tell the listeners of it."""
        self._control.check()
        self._meter.check()
        started = time.monotonic()
        reply = call()
        refusal, assumed = (reply.refusal, reply.assumed_cost) if isinstance(reply, ProviderReply) else ("", 0.0)
        if self._meter.add(reply.usage, assumed):
            rate = "counts it at ${} a million tokens in and ${} out".format(*ASSUMED_PRICE)
            limit = rate if assumed else "does not limit it"
            self._listener(Notice(f"The price of {self.model.name} is unknown, so --max-cost {limit}."))
        self._listener(ModelCalled(purpose, self._redact(reply.text), time.monotonic() - started, reply.usage))
        self._control.check()
        if refusal:
            why = self._redact(refusal).rstrip(".")
            raise ModelError(f"The model {self.model.name} refused ({why}). Reword the task, or name another model.")
        return reply

    def _complete(self, prompt: Prompt) -> str:
        reply = self.counted(prompt.purpose, lambda: self._call(self._outgoing(prompt)))
        if not reply.text.strip():
            raise UnusableReply("The reply was empty.")
        return reply.text

    def _outgoing(self, prompt: Prompt) -> Prompt:
        rules, task, details = map(self._redact, (prompt.rules, prompt.task, prompt.details))
        return Prompt(rules, task, details, prompt.image if self.profile.sees_images else None, prompt.purpose)

    def _call(self, prompt: Prompt) -> Reply:
        """An exception of the model's own passes through, since that is how a host stops a run."""
        reply: object = self.model.complete(prompt)
        if isinstance(reply, str):
            return Reply(reply)
        if not isinstance(reply, Reply):
            raise ModelError(f"{self.model.name} returned {type(reply).__name__}. Its complete() must return text.")
        return reply
