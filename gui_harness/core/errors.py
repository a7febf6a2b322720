"""Errors whose message is meant for the user: it names the cause and the fix."""


class HarnessError(Exception):
    """A task or look-up did not succeed. `reason` is the word that a result gives as its cause."""

    exit_code = 1
    reason = "error"

    def __init__(self, message: str, *, reason: str | None = None) -> None:
        super().__init__(message)
        if reason is not None:
            self.reason = reason


class UsageError(HarnessError):
    """Wrong input or set-up. Nothing was done."""

    exit_code = 2
    reason = "usage"


class PluginUnavailable(UsageError):
    """A plugin cannot work on this machine. The others carry on, unless the user asked for this one."""


class TargetNotFound(HarnessError):
    """Nothing on the screen fits the description."""

    reason = "not_found"


class AmbiguousTarget(HarnessError):
    """Several things fit the description equally well."""

    reason = "ambiguous"


class ActionFailed(HarnessError):
    """An action could not be carried out, or did not have its effect."""

    reason = "action_failed"


class ModelError(HarnessError):
    """The provider gave no answer, even after any retries."""

    reason = "model_error"


class UnusableReply(ModelError):
    """The model answered, but not in a form that can be acted on. The message is shown to the model."""


class BudgetExceeded(HarnessError):
    """The run reached its limit on steps, seconds or money."""

    reason = "budget"


class Stopped(HarnessError):
    """The user stopped the run."""

    exit_code = 130
    reason = "stopped"
