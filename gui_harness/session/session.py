"""Asks the plugins for their parts, and joins them around one desktop. Each part is built at its first use."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from gui_harness.core import paths
from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop, DesktopOptions, completed
from gui_harness.core.errors import HarnessError, PluginUnavailable
from gui_harness.core.events import Event, Listener, Notice
from gui_harness.core.memory import Memory
from gui_harness.core.model import Asker, Model
from gui_harness.core.protocols import Context, Source
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.text import OcrEngine, TextReader
from gui_harness.desktops.own_terminal import own_terminal
from gui_harness.engine.learning import Learner
from gui_harness.engine.run_context import Phase, plain_phase
from gui_harness.engine.screen import Screen
from gui_harness.engine.secrets import Secrets
from gui_harness.grounding.cascade import Cascade
from gui_harness.language.parser import Parser
from gui_harness.memory.store import Store
from gui_harness.models.client import Meter, ModelClient
from gui_harness.models.litellm_model import LiteLLMModel
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.perception.perceiver import Perceiver
from gui_harness.plugins.registry import Kind, Registration, Registry
from gui_harness.session.settings import Settings
from gui_harness.verbs import BUILT_IN
from gui_harness.verbs.from_plugins import of_action, of_verb


class Session:
    """`model` and `grounding_model` are objects that stand in for the names in the settings."""

    def __init__(
        self, settings: Settings, secrets: Secrets, model: Model | None = None, grounding_model: Model | None = None
    ) -> None:
        self.settings = settings
        self.secrets = secrets
        self.control = Control()
        self.meter = Meter()
        self.listeners: list[Listener] = []
        self.phase: Phase = plain_phase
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

    def emit(self, event: Event) -> None:
        faults = self.registry.tell(event)
        for listener in list(self.listeners):
            listener(event)
        for fault in faults:
            self.notify(fault)

    def notify(self, message: str) -> None:
        self.emit(Notice(self.secrets.redact(message)))

    def observe(self, depth: Depth = Depth.SHAPES, wanted: Sequence[str] = ()) -> Scene:
        return self.screen.observe(depth, wanted)

    def context(self, plugin: str) -> Context:
        return _Context(self, self.settings.plugins.get(plugin, {}), paths.cache_dir() / plugin)

    def builders(self, kind: Kind) -> dict[str, Callable[[], Any]]:
        return {offer.name: partial(self._built, offer) for offer in self.registry.enabled(kind)}

    @cached_property
    def desktop(self) -> Desktop:
        name, _, argument = self.settings.desktop.partition(":")
        offer = self.registry.named("desktop", name)
        own, hidden = self.settings.plugins.get(name, {}), frozenset(self.secrets.values)
        work_dir = self.settings.work_dir.expanduser().absolute() if self.settings.work_dir else Path.cwd()
        if self.settings.work_dir:
            paths.require_writable(work_dir, "the work folder", "--work-dir")
        desktop = completed(offer.build(DesktopOptions(argument, work_dir, own, hidden, self.control)))
        self._closing.callback(desktop.close)
        return desktop

    @cached_property
    def text(self) -> TextReader:
        return CachingReader(self.ocr_engines, notify=self.notify)

    @cached_property
    def ocr_engines(self) -> list[tuple[str, Callable[[], OcrEngine]]]:
        """In their order of fallback. An evaluation lends them to the session of each screenshot."""
        chosen = self.settings.plugins.get("ocr", {}).get("engine")
        offers = [self.registry.named("ocr_engine", chosen)] if chosen else self.registry.enabled("ocr_engine")
        if chosen:
            self._built(offers[0])
        return [(offer.name, partial(self._built, offer)) for offer in offers if chosen or not offer.problem()]

    @cached_property
    def screen(self) -> Screen:
        desktop = self.desktop
        perceiver = Perceiver(desktop, self.sources, notify=self.notify, required=self.settings.plugins.keys())
        terminal = own_terminal(desktop.windows()) if desktop.shows_own_terminal else None
        return Screen(desktop, perceiver, self.secrets, self.control, terminal)

    @cached_property
    def sources(self) -> dict[str, Source]:
        asked_for = self.settings.plugins.keys()
        for failure in self.registry.failures.values():
            self.notify(failure)
        sources: dict[str, Source] = {}
        for offer in self.registry.enabled("source"):
            try:
                if offer.name in asked_for or not offer.problem():
                    sources[offer.name] = self._built(offer)
            except PluginUnavailable as fault:
                if offer.name in asked_for:
                    raise
                if fault.__cause__:
                    self.notify(str(fault))
        if "ocr" in asked_for:
            _ = self.text
        return sources

    @cached_property
    def parser(self) -> Parser:
        verbs = [*BUILT_IN, *(of_action(each.name, each.summary) for each in self.registry.enabled("action"))]
        for registration in self.registry.enabled("verb"):
            try:
                verbs.append(of_verb(registration))
            except HarnessError as fault:
                self.notify(str(fault))
        return Parser(verbs)

    @cached_property
    def cascade(self) -> Cascade:
        return Cascade(self.builders("grounder"), self.context(""), self.notify)

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.store)

    def build(self, offer: Registration) -> Any:
        # A check cannot see the user's settings, which may supply what it misses.
        unchecked = offer.kind == "source" and offer.name in self.settings.plugins
        part = (replace(offer, check=None) if unchecked else offer).build(self.context(offer.name))
        if callable(close := getattr(part, "close", None)):
            self._closing.callback(close)
        return part

    def named_model(self, name: str | None) -> Model | None:
        if name is None:
            return None
        base, timeout = self.settings.api_base, self.settings.model_timeout
        return LiteLLMModel(name, api_base=base, timeout=timeout, control=self.control, notify=self.notify)

    def _client(self, model: Model | None) -> Asker | None:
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
