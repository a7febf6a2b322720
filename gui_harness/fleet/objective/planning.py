"""The model's three jobs for an objective: to split it, to word a failed task anew, and to report."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from gui_harness.core.errors import HarnessError, UnusableReply, UsageError
from gui_harness.core.model import Prompt
from gui_harness.fleet.objective.plan import Plan, Task, check_plan, check_wording, parse_plan
from gui_harness.models.prompts import load_prompt
from gui_harness.models.replies import parse_object
from gui_harness.session.session import Session

T = TypeVar("T")
_LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Planning:
    session: Session
    objective: str
    variables: Mapping[str, str]

    def split(self, desktop: str, setup: str | None, *, passes_files: bool) -> Plan:
        def read(reply: dict[str, object]) -> Plan:
            if reply.get("tasks") == [] and reply.get("why"):
                raise HarnessError(f"The model made no plan: {reply['why']!s:.1000}", reason="infeasible")
            plan = parse_plan({"objective": self.session.redact(self.objective), "tasks": reply.get("tasks")})
            check_plan(plan, self.session, self.variables, passes_files=passes_files)
            return plan

        variables = {**dict(self.variables), **dict.fromkeys(self.session.secret_names, "(a secret)")}
        about = "a web browser, with no other program" if desktop == "browser" else "a desktop with programs"
        sections = {"EACH DESKTOP IS": about, "STEPS THAT EACH HAS RUN BEFORE ITS TASK": setup, "VARIABLES": variables}
        return self._ask("split", sections, read)

    def mend(self, task: Task, failure: str) -> str | None:
        def read(reply: dict[str, object]) -> str | None:
            if not (text := str(reply.get("task") or "").strip()):
                return None
            check_wording(task.model_copy(update={"task": text}), self.session, self.variables)
            return text

        return self._ask("mend", {"TASK": task.model_dump(exclude_defaults=True), "WHAT HAPPENED": failure}, read)

    def combine(self, results: Sequence[tuple[Task, str, str, Mapping[str, str]]]) -> str:
        """Each result is a task with its status, its summary and what it read."""

        def read(reply: dict[str, object]) -> str:
            if not isinstance(answer := reply.get("answer"), str) or not answer.strip():
                raise UnusableReply('Give the "answer" as text.')
            return answer.strip()

        told = [
            {
                **task.model_dump(include={"id", "task", "values", "inputs", "files"}, exclude_defaults=True),
                "status": "never ran" if status == "pending" else status,
                "summary": summary[:_LONGEST_TEXT],
                "outputs": {name: values[name][:_LONGEST_TEXT] for name in task.outputs if name in values},
            }
            for task, status, summary, values in results
        ]
        return self._ask("combine", {"RESULTS": told}, read)

    def _ask(self, purpose: str, sections: Mapping[str, object], read: Callable[[dict[str, object]], T]) -> T:
        def parse(text: str) -> T:
            try:
                return read(parse_object(text))
            except UsageError as fault:
                raise UnusableReply(str(fault)) from None

        details = (f"{title}\n{json.dumps(data, ensure_ascii=False)}" for title, data in sections.items() if data)
        rules, task = load_prompt(__package__, purpose), f"OBJECTIVE\n{self.objective}"
        assert self.session.planning_model is not None
        return self.session.planning_model.ask(Prompt(rules, task, "\n\n".join(details), purpose=purpose), parse)
