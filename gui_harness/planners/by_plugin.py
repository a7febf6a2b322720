"""Runs a plugin's planner. Its steps pass the guard, and count against the limit, as a model's do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gui_harness.core.errors import BudgetExceeded
from gui_harness.core.protocols import Planner
from gui_harness.engine.loop import Ending, Loop
from gui_harness.language.checking import require_variables
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.planners.by_model import is_final
from gui_harness.planners.written import WrittenSteps
from gui_harness.plugins.registry import contained


@dataclass
class PluginPlanner:
    planner: Planner
    task: str
    parser: Parser
    max_steps: int
    user_checks: Sequence[Step]

    def __call__(self, loop: Loop) -> Ending:
        loop.checks.add(self.user_checks)
        while True:
            with contained("The plugin's planner"):
                text = self.planner.next_step(self.task, [each.record for each in loop.history])
            if text is None:
                break
            if len(loop.history) >= self.max_steps:
                raise BudgetExceeded(f"The limit of {self.max_steps} steps was reached. Raise --max-steps.")
            step = replace(self.parser.parse_one(str(text)), by_model=True, ahead=True)
            require_variables([step], loop.run.values)
            loop.checks.add([step])
            if is_final((last := loop.perform(step)).error):
                return Ending.of_failure(last)
        if loop.history and loop.history[-1].error:
            return Ending.of_failure(loop.history[-1])
        return WrittenSteps(self.user_checks)(loop)
