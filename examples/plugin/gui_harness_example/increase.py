"""A verb. With it, `increase the Guests field by 2` works in a task and a flow, for a model and through MCP."""

from dataclasses import dataclass

from gui_harness.plugins import ActionFailed, Chord, Effect, Form, Location, StepContext, Verb


@dataclass(frozen=True)
class Increase(Verb):
    target: str
    steps: str

    forms = (Form("increase", "increase {target} by {steps:number}", "steps a number field up"),)

    def perform(self, step: StepContext) -> Effect:
        steps = step.fill(self.steps)
        if not steps.isdecimal() or not 0 < int(steps) <= 100:
            raise ActionFailed("Give a whole number of steps, from 1 to 100.")
        field = step.aim(self.target, "type")
        before = _value(field)
        step.act(lambda: step.desktop.click(field.point))
        for _ in range(int(steps)):
            step.act(lambda: step.desktop.press(Chord("up")))
        if (after := _value(field)) is None:
            return Effect.unconfirmed("the field cannot be read back")
        if after == before:
            raise ActionFailed(f"The field still holds {after}.", reason="no_effect")
        return Effect.confirmed(f"the field went from {before} to {after}")


def _value(field: Location) -> str | None:
    now = field.element.live.refresh() if field.element and field.element.live else None
    return now.value if now else None
