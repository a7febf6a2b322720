"""Turns the host's calls into those of a `Harness`. The host's page shows no exception, so a fault is a result."""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Callable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gui_harness.agentics.phases import nested_phase
from gui_harness.agentics.runtime_model import RuntimeModel, is_the_hosts_stop
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.events import Event, ModelCalled
from gui_harness.core.model import Usage
from gui_harness.core.result import Result

if TYPE_CHECKING:
    from gui_harness.harness import Harness

_NEEDED = "cv2 filelock imagehash mss numpy onnxruntime platformdirs pluggy pydantic rapidfuzz rapidocr".split()
_NEEDED_ON_LINUX = ("Xlib", "dbus_fast")
# The host cuts a result at 30,000 characters, which would leave it unreadable.
_MOST_RESULT_CHARACTERS = 25_000


def run(task: str, max_steps: Any, app: str, runtime: Any, allow_general: Any) -> dict[str, Any]:
    # The host's command line passes every argument as a string. The settings read those, "false" included.
    general = None if str(allow_general).lower() in ("false", "none", "") else allow_general
    return _call(task, app, runtime, lambda gui: _fitted(gui.run(task, max_steps=max_steps)), allow_general=general)


def locate(target: str, app: str, runtime: Any) -> dict[str, Any]:
    return _call(target, app, runtime, lambda gui: {"success": True, **gui.locate(target).to_dict()})


def replay(flow: str, variables: Any, app: str) -> dict[str, Any]:
    return _call(f"replay {flow}", app, None, lambda gui: _fitted(gui.replay(flow, variables=_variables(variables))))


def _call(task: str, app: str, runtime: Any, work: Callable[[Harness], dict[str, Any]], **more: Any) -> dict[str, Any]:
    spent: list[Usage] = []

    def count(event: Event) -> None:
        if isinstance(event, ModelCalled):
            spent.append(event.usage)

    try:
        _require_dependencies()
        from gui_harness.harness import Harness
        from gui_harness.session.settings import load_settings

        settings = load_settings()
        model = None if settings.model or runtime is None else RuntimeModel(runtime, settings.model_timeout)
        with closing(Harness(model=model, app=app or None, on_event=count, **more)) as gui:
            gui.session.supply(phase=nested_phase)
            return work(gui)
    except HarnessError as error:
        return _failed(task, error.reason, str(error), spent)
    except Exception as error:
        if is_the_hosts_stop(error):
            raise
        return _failed(task, "error", f"{type(error).__name__}: {error}", spent)


def _require_dependencies() -> None:
    needed = (*_NEEDED, *(_NEEDED_ON_LINUX if sys.platform == "linux" else ()))
    if missing := [name for name in needed if find_spec(name) is None]:
        command = shlex.join((sys.executable, "-m", "pip", "install", "-e", str(Path(__file__).parents[2])))
        raise UsageError(f"gui-harness needs packages that are not installed ({', '.join(missing)}). Run: {command}")


def _variables(given: Any) -> dict[str, str]:
    from gui_harness.session.settings import pairs

    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given)
        except ValueError as error:
            raise UsageError(f"The variables are not valid JSON ({error}). Write NAME=VALUE on each line.") from None
    return dict(given) if isinstance(given, dict) else pairs(filter(str.strip, (given or "").splitlines()), "variables")


def _failed(task: str, reason: str, summary: str, spent: list[Usage]) -> dict[str, Any]:
    return _fitted(Result(str(task), "failed", reason, summary, 0.0, (), sum(spent, Usage()), ""))


def _fitted(result: Result) -> dict[str, Any]:
    """The earliest steps give way first. The trace has them all."""
    document = {**result.to_dict(), "task": result.task[:2000], "summary": result.summary[:4000]}
    while document["history"] and len(json.dumps(document)) > _MOST_RESULT_CHARACTERS:
        del document["history"][: len(document["history"]) // 10 + 1]
    return document
