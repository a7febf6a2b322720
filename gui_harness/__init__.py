"""A GUI agent that uses the cheapest evidence, stops rather than guesses, and repeats a task with no model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gui_harness.core.errors import AmbiguousTarget, HarnessError, ModelError, TargetNotFound
    from gui_harness.core.model import Model, Prompt, Reply, Usage
    from gui_harness.core.result import ObjectiveResult, Result, RowsResult
    from gui_harness.core.scene import Scene
    from gui_harness.core.target import Location
    from gui_harness.fleet.objective.running import run_objective
    from gui_harness.harness import Harness

__all__ = [
    "AmbiguousTarget",
    "Harness",
    "HarnessError",
    "Location",
    "Model",
    "ModelError",
    "ObjectiveResult",
    "Prompt",
    "Reply",
    "Result",
    "RowsResult",
    "Scene",
    "TargetNotFound",
    "Usage",
    "run_objective",
]
_LIGHT_MODULES = ("core.errors", "core.model", "core.result", "core.scene", "core.target")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in (*_LIGHT_MODULES, "harness", "fleet.objective.running"):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
