"""Makes verbs of what plugins register, so that a fault in one fails its step and no more."""

from __future__ import annotations

from dataclasses import dataclass

from gui_harness.core.effect import Effect
from gui_harness.core.errors import PluginUnavailable
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.step_context import StepContext
from gui_harness.language.parser import Parser
from gui_harness.plugins.registry import Registration, contained


@dataclass(frozen=True)
class PluginAction(Verb):
    """A plugin's action, which takes one text and no target."""

    name: str
    text: str

    def perform(self, turn: StepContext) -> str:
        text, plugin = turn.fill(self.text), turn.run.plugin_actions[self.name]()
        turn.run.secrets.require_home(text, None)
        risky = turn.step.by_model and getattr(plugin, "irreversible", False)
        turn.approve(f'"{self.name}" is irreversible' if risky else None)
        said: list[object] = []
        send = contained(f'The plugin\'s action "{self.name}"')(lambda: said.append(plugin.perform(text)))
        change = turn.act(send, reaction=0.05)
        return said[0] if isinstance(said[0], str) and said[0] else change.describe()


def of_action(name: str, summary: str = "") -> type[Verb]:
    class Named(PluginAction):
        forms = (Form(name.replace("-", "_"), f"{name}[ {{text}}]", summary),)

        @classmethod
        def read(cls, parts: Parts) -> Verb:
            return PluginAction(name, parts.text())

    return Named


def of_verb(registration: Registration) -> type[Verb]:
    declared, what = registration.build(), f'The plugin\'s verb "{registration.name}"'
    if not (isinstance(declared, type) and issubclass(declared, Verb) and declared.forms):
        raise PluginUnavailable(f"{what} is no subclass of Verb with forms. Update its package.")

    def perform(self: Verb, turn: StepContext) -> Effect | str:
        turn.run.secrets.require_home(turn.fill(turn.step.text), None)
        with contained(what):
            said = declared.perform(self, turn)
        return said if isinstance(said, Effect) else str(said or "")

    with contained(what):
        Parser([declared])
    return type(declared.__name__, (declared,), {"perform": perform})
