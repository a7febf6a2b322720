"""`ask`: a value that only the person can give, such as a code sent to their phone."""

from __future__ import annotations

from dataclasses import dataclass

from gui_harness.core.errors import UsageError
from gui_harness.core.quoting import QUOTED
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.guard import Denied
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import Planned, StepContext
from gui_harness.language.blocks import NAME
from gui_harness.language.expressions import variable_name
from gui_harness.language.steps import Offscreen
from gui_harness.verbs.facts import short


@dataclass(frozen=True)
class Ask(Offscreen):
    """A variable or a secret of that name answers it, so that the same flow runs with nobody there."""

    question: str
    name: str

    forms = (Form("ask", "ask {question} as {name}", "asks the user, and keeps the answer as ${NAME}"),)
    starts = rf"ask {QUOTED} as"
    wordings = (rf"ask (?P<question>{QUOTED}) as (?P<name>{NAME}|{QUOTED})",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(parts.text("question"), variable_name(parts.text("name")))

    @property
    def sets(self) -> tuple[str, ...]:
        return (self.name,)

    def require_ready(self, run: RunContext) -> None:
        if run.ask is None and self.name not in {*run.variables, *run.secrets.values}:
            raise UsageError(
                f"A step asks a question, and nobody is there to answer. Give it with --var {self.name}=VALUE, "
                "or run this in a terminal."
            )

    def perform(self, turn: StepContext) -> str:
        run = turn.run
        if self.name in run.secrets.values:
            return f"the secret {self.name} answers it"
        self.require_ready(run)
        answer = run.variables.get(self.name)
        if answer is None and run.ask:
            if run.dry_run:
                raise Planned
            windows = run.screen.windows()
            answer = run.ask(turn.shown(self.question))
            run.control.check()
            run.take_back_keyboard(windows)
        if answer is None:
            raise Denied("The question was not answered.")
        run.assign(self.name, str(answer))
        return f'{self.name} is "{short(run.secrets.redact(str(answer)))}"'
