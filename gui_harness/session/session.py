"""Asks the plugins for their parts, and joins them around one desktop. Each is loaded at its first use."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from gui_harness.core import paths
from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop, DesktopOptions, completed
from gui_harness.core.element import Window
from gui_harness.core.errors import HarnessError, PluginUnavailable, Stopped
from gui_harness.core.events import Event, Listener, Notice
from gui_harness.core.frame import Frame
from gui_harness.core.memory import Memory
from gui_harness.core.model import Asker, Model, Usage
from gui_harness.core.protocols import Context, Source
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.text import OcrEngine, TextReader
from gui_harness.engine.secrets import Secrets
from gui_harness.memory.store import Store
from gui_harness.models.client import Meter, ModelClient
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.plugins.registry import Kind, Registration, Registry, describe_fault
from gui_harness.session.settings import Settings

if TYPE_CHECKING:
    from gui_harness.core.verb import Form
    from gui_harness.engine.learning import Learner
    from gui_harness.engine.run_context import Answerer, Opened, Phase
    from gui_harness.engine.screen import Screen
    from gui_harness.flows.reading import Flow
    from gui_harness.grounding.cascade import Cascade
    from gui_harness.language.parser import Parser
    from gui_harness.language.steps import Step


class Parts(TypedDict, total=False):
    desktop: Desktop
    store: Store
    ocr_engines: list[tuple[str, Callable[[], OcrEngine]]]
    phase: Phase


class Session:
    """`model` and `grounding_model` are objects that stand in for the names in the settings."""

    def __init__(
        self, settings: Settings, secrets: Secrets, model: Model | None = None, grounding_model: Model | None = None
    ) -> None:
        self.settings = settings
        self.secrets = secrets
        self.control = Control()
        self.meter = Meter()
        # For each flow, the targets that its earlier runs matched exactly.
        self.matched_exactly: dict[Path, set[str]] = {}
        self.listeners: list[Listener] = []
        self.phase: Phase | None = None
        # What each flow's runs opened, for its next run to close.
        self.left_open: dict[Path, list[Opened]] = {}
        self.ask: Answerer | None = None
        self.registry = Registry(settings.disable)
        for name in settings.plugins:
            self.registry.require_known(name, "--set")
        self._closing = ExitStack()
        self._built = cache(self.build)
        model = model or self.named_model(settings.model)
        self.model_name = model.name if model else None
        self.planning_model = self._client(model)
        self.model = self._client(grounding_model or self.named_model(settings.grounding_model)) or self.planning_model
        self.store = Store(paths.data_dir(), settings.app)
        self._closing.callback(self.store.close)

    def close(self) -> None:
        self._closing.close()

    def discard(self) -> None:
        """Close, and free the parts at once. They refer to the session, and would wait for a full collection."""
        self.close()
        vars(self).clear()

    def supply(self, **parts: Unpack[Parts]) -> None:
        """Use parts that the caller owns, in place of those that the settings describe."""
        assert "screen" not in vars(self), "Parts are supplied before the first look."
        vars(self).update(parts)

    def start_early(self) -> None:
        """Start a desktop that nobody sees before the task is checked, and import meanwhile what a run needs."""
        name = self.settings.desktop
        entries = (each for each in self.registry.enabled("desktop") if each.name == name not in self.settings.plugins)
        if any("unseen" in each.traits for each in entries):
            threading.Thread(target=import_module, args=("gui_harness.session.run",)).start()
            _ = self.desktop

    def start_afresh(self) -> None:
        """Forget the usage so far, and which grounders were dropped for failing."""
        self.meter.reset()
        vars(self).pop("cascade", None)

    def stop(self, cause: str = "Stopped by the user.") -> None:
        """Unlike `Harness.stop`, it also ends a run that is yet to begin."""
        self.control.stop(cause)

    def silence(self) -> float:
        """The seconds since a run last looked, acted or waited on purpose."""
        return time.monotonic() - self.control.checked_at

    def listen(self, listener: Listener) -> None:
        """A listener that raises goes on listening, and its first fault is reported. Only `Stopped` ends the run."""
        reported = False

        def guarded(event: Event) -> None:
            nonlocal reported
            try:
                listener(event)
            except Stopped:
                raise
            except Exception as error:
                if not reported:
                    reported = True
                    logging.getLogger("gui_harness").exception("on_event raised. The run goes on.")
                    self.notify(f"on_event raised at {event.kind} ({describe_fault(error)}). The run goes on.")

        self.listeners.append(guarded)

    def emit(self, event: Event) -> None:
        faults = self.registry.tell(event)
        for listener in list(self.listeners):
            listener(event)
        for fault in faults:
            self.notify(fault)

    def notify(self, message: str) -> None:
        self.emit(Notice(self.redact(message)))

    def redact(self, text: str) -> str:
        return self.secrets.redact(text)

    @property
    def secret_names(self) -> list[str]:
        return list(self.secrets.values)

    @property
    def usage(self) -> Usage:
        return self.meter.usage

    @property
    def desktop_name(self) -> str:
        """Without what follows the colon, which may hold a password."""
        return self.settings.desktop.partition(":")[0]

    @property
    def forms(self) -> list[Form]:
        return [form for verb in self.parser.verbs for form in verb.forms]

    def parse(self, text: str) -> list[Step]:
        from gui_harness.flows.reading import link_task

        return list(link_task(self.parser.parse(text), self.work_dir, self.parser).steps)

    def parse_check(self, text: str) -> Step:
        return self.parser.parse_check(text)

    def read_flow(self, path: Path, sources: Mapping[str, str] | None = None) -> Flow:
        from gui_harness.flows.reading import read_flow

        return read_flow(path, self.parser, sources)

    def capture(self) -> Frame:
        """With any secret in plain view."""
        return self.desktop.capture()

    def masked_capture(self) -> Frame:
        return self.screen.for_listeners(self.capture())

    def windows(self) -> Sequence[Window]:
        return self.screen.windows()

    def observe(self, depth: Depth = Depth.SHAPES, wanted: Sequence[str] = ()) -> Scene:
        return self.screen.observe(depth, wanted)

    def context(self, plugin: str) -> Context:
        return _Context(self, self.settings.plugins.get(plugin, {}), paths.cache_dir() / plugin)

    def builders(self, kind: Kind) -> dict[str, Callable[[], Any]]:
        return {entry.name: partial(self._built, entry) for entry in self.registry.enabled(kind)}

    @cached_property
    def work_dir(self) -> Path:
        return self.settings.work_dir.expanduser().absolute() if self.settings.work_dir else Path.cwd()

    @cached_property
    def desktop(self) -> Desktop:
        name, _, argument = self.settings.desktop.partition(":")
        entry = self.registry.named("desktop", name)
        own, hidden = self.settings.plugins.get(name, {}), frozenset(self.secrets.values)
        if self.settings.work_dir:
            paths.require_writable(self.work_dir, "the work folder", "--work-dir")
        given = argument, self.work_dir, own, hidden, self.control, self.secrets.values.get, self.notify
        desktop = completed(entry.build(DesktopOptions(*given)))
        self._closing.callback(desktop.close)
        return desktop

    @cached_property
    def text(self) -> TextReader:
        return CachingReader(self.ocr_engines, notify=self.notify)

    @cached_property
    def ocr_engines(self) -> list[tuple[str, Callable[[], OcrEngine]]]:
        """In their order of fallback. An evaluation lends them to the session of each screenshot."""
        chosen = self.settings.plugins.get("ocr", {}).get("engine")
        entries = [self.registry.named("ocr_engine", chosen)] if chosen else self.registry.enabled("ocr_engine")
        if chosen:
            self._built(entries[0])
        return [(entry.name, partial(self._built, entry)) for entry in entries if chosen or not entry.problem()]

    @cached_property
    def screen(self) -> Screen:
        from gui_harness.engine.screen import Screen
        from gui_harness.perception.perceiver import Perceiver

        desktop = self.desktop
        perceiver = Perceiver(desktop, self.sources, notify=self.notify, required=self.settings.plugins.keys())
        return Screen(desktop, perceiver, self.secrets, self.control)

    @cached_property
    def sources(self) -> dict[str, Source]:
        asked_for = self.settings.plugins.keys()
        for failure in self.registry.failures.values():
            self.notify(failure)
        sources: dict[str, Source] = {}
        for entry in self.registry.enabled("source"):
            try:
                if entry.name in asked_for or not entry.problem():
                    sources[entry.name] = self._built(entry)
            except PluginUnavailable as fault:
                if entry.name in asked_for:
                    raise
                if fault.__cause__:
                    self.notify(str(fault))
        return sources

    @cached_property
    def parser(self) -> Parser:
        from gui_harness.language.parser import Parser
        from gui_harness.verbs import BUILT_IN
        from gui_harness.verbs.from_plugins import of_action, of_verb

        verbs = [*BUILT_IN, *(of_action(each.name, each.summary) for each in self.registry.enabled("action"))]
        for registration in self.registry.enabled("verb"):
            try:
                verbs.append(of_verb(registration))
            except HarnessError as fault:
                self.notify(str(fault))
        return Parser(verbs)

    @cached_property
    def cascade(self) -> Cascade:
        from gui_harness.grounding.cascade import Cascade

        return Cascade(self.registry.enabled("grounder"), self._built, self.context(""), self.notify)

    @cached_property
    def learner(self) -> Learner:
        from gui_harness.engine.learning import Learner

        return Learner(self.store)

    def build(self, entry: Registration) -> Any:
        # A check cannot see the user's settings, which may supply what it misses.
        unchecked = entry.kind == "source" and entry.name in self.settings.plugins
        part = (replace(entry, check=None) if unchecked else entry).build(self.context(entry.name))
        if callable(close := getattr(part, "close", None)):
            self._closing.callback(close)
        return part

    def named_model(self, name: str | None) -> Model | None:
        if not name:
            return None
        from gui_harness.models import local_model
        from gui_harness.models.litellm_model import LiteLLMModel

        if name.startswith(local_model.PREFIX):
            return local_model.LocalModel(name.removeprefix(local_model.PREFIX))
        base, timeout = self.settings.api_base, self.settings.model_timeout
        return LiteLLMModel(name, api_base=base, timeout=timeout, control=self.control, notify=self.notify)

    def _client(self, model: Model | None) -> ModelClient | None:
        if model is None:
            return None
        return ModelClient(
            model, meter=self.meter, control=self.control, listener=self.emit, redact=self.secrets.redact
        )


@dataclass(frozen=True)
class _Context:
    _session: Session
    settings: Mapping[str, str]
    cache_dir: Path

    @property
    def desktop(self) -> Desktop:
        return self._session.desktop

    @property
    def text(self) -> TextReader:
        return self._session.text

    @property
    def memory(self) -> Memory:
        return self._session.store

    @property
    def model(self) -> Asker | None:
        return self._session.model

    def observe(self, depth: Depth = Depth.SHAPES, wanted: Sequence[str] = ()) -> Scene:
        return self._session.observe(depth, wanted)
