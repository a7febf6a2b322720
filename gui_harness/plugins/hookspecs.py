"""The hooks that a plugin may implement."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, Protocol

import pluggy

from gui_harness.core.events import Event

API_VERSION = 2
GROUP = "gui_harness"

hookspec = pluggy.HookspecMarker(GROUP)
hookimpl = pluggy.HookimplMarker(GROUP)


class Register(Protocol):
    def __call__(
        self,
        name: str,
        factory: Callable[[Any], object] | str,
        *,
        summary: str = "",
        check: Callable[[], str | None] | None = None,
        traits: Collection[str] = (),
    ) -> None:
        """Register something under a name.

        A factory written as `"module:attribute"` is imported at first use. `check` is a cheap test that returns
        what is missing on this machine and how to fix it, or None. A grounder that asks a model has the trait `model`.
        """


@hookspec
def register_sources(register: Register) -> None:
    """Register perception sources. A factory takes a `Context` and returns a `Source`."""


@hookspec
def register_ocr_engines(register: Register) -> None:
    """Register OCR engines. A factory takes a `Context` and returns an `OcrEngine`."""


@hookspec
def register_grounders(register: Register) -> None:
    """Register grounders. A factory takes a `Context` and returns a `Grounder`."""


@hookspec
def register_desktops(register: Register) -> None:
    """Register desktops. A factory takes `DesktopOptions` and returns a `Desktop`."""


@hookspec
def register_actions(register: Register) -> None:
    """Register actions. A factory takes a `Context` and returns an `Action`."""


@hookspec
def register_verbs(register: Register) -> None:
    """Register verbs. In place of a factory, give a subclass of `Verb`."""


@hookspec
def register_drivers(register: Register) -> None:
    """Register control drivers. A factory takes a `Context` and returns a `Driver`."""


@hookspec
def register_planners(register: Register) -> None:
    """Register planners. A factory takes a `Context` and returns a `Planner`."""


@hookspec
def on_event(event: Event) -> None:
    """Listen to a run."""
