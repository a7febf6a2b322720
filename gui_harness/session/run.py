"""Checks a task or a flow whole, chooses its planner, and takes it through the loop."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from gui_harness.core import paths
from gui_harness.core.desktop import lacking
from gui_harness.core.errors import UsageError
from gui_harness.core.events import Listener, RunStarted
from gui_harness.core.files import require_place
from gui_harness.core.result import Result
from gui_harness.core.table import TextTable
from gui_harness.engine.checks import Checks
from gui_harness.engine.executor import Performed
from gui_harness.engine.guard import Approver, Guard
from gui_harness.engine.loop import Ending, Loop, Planner
from gui_harness.engine.run_context import START_SECONDS, RunContext, plain_phase
from gui_harness.engine.trace import TraceWriter
from gui_harness.flows.anchoring import Anchoring
from gui_harness.flows.reading import Flow, link_task
from gui_harness.flows.saving import Composer, FlowSaver
from gui_harness.flows.updating import FlowUpdater
from gui_harness.flows.watching import Watcher
from gui_harness.language.blocks import of_each_row
from gui_harness.language.checking import names_used, require_variables
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Condition, NotSteps, Step, flatten
from gui_harness.planners.by_model import ModelPlanner
from gui_harness.planners.by_plugin import PluginPlanner
from gui_harness.planners.by_tool import ToolPlanner, open_conversation
from gui_harness.planners.replanning import Replanner, Stretch
from gui_harness.planners.written import WrittenSteps
from gui_harness.session.session import Session
from gui_harness.session.settings import Settings
from gui_harness.verbs import Open, Read
from gui_harness.verbs.values import Set

MOST_TASK_CHARACTERS = 100_000
# A short timeout is for targets. No program starts in no time.
_LEAST_START = 5.0


@dataclass(frozen=True)
class Run:
    """One run's limits and inputs. Afterwards `history` holds what was performed."""

    session: Session
    settings: Settings
    approver: Approver | None
    variables: Mapping[str, str] = field(default_factory=dict)
    expect: Sequence[str] = ()
    dry_run: bool = False
    history: list[Performed] = field(default_factory=list)
    # A task is saved as a flow, and a copy goes to `flow_file`.
    saves: bool = False
    flow_file: Path | None = None
    # For a replay: whether a model may take over where the path has changed, and whether repairs are written back.
    replan: bool = False
    update_flow: bool = False
    # The caller is a model, so the guard applies to explicit steps too. `denied` is what it was refused before.
    delegated: bool = False
    denied: set[str] = field(default_factory=set)
    # What an earlier part of the same flow has set and read.
    carried: Mapping[str, str] = field(default_factory=dict)
    tables: Mapping[str, TextTable] = field(default_factory=dict)
    # Whether an earlier run's trace shows what these steps look like.
    repeats: bool = False

    @property
    def parser(self) -> Parser:
        return self.session.parser

    def task(self, task: str, planner: str | None) -> Result:
        _require_sound(task)
        session = self.session
        if planner not in (None, *(names := ["steps", "model", "computer-use", *session.builders("planner")])):
            raise UsageError(f'There is no planner "{planner}". Choose {" or ".join(names)}.')
        if planner in ("model", "computer-use") and session.planning_model is None:
            raise UsageError(f"The {planner} planner needs a model. Name one with --model.")
        if self.flow_file:
            require_place(self.flow_file, "the flow")
        model = None if planner == "steps" else session.planning_model
        steps = self._steps_of(task, model is not None) if planner in (None, "steps") else None
        checks, limit = self._user_checks(steps or ()), self.settings.max_steps

        def by_model(loop: Loop) -> Ending:
            assert model is not None
            return ModelPlanner(task, model, self.parser, limit, checks, loop)()

        if steps is not None:
            written = WrittenSteps([*self._attributed(steps), *checks], by_model if model else None)
            return self._loop(task, "steps", written)
        if planner in (None, "model"):
            return self._loop(task, "model", by_model)
        if planner == "computer-use":
            assert model is not None
            talk = open_conversation(model)
            return self._loop(
                task, planner, lambda loop: ToolPlanner(task, model, talk, self.parser, limit, checks, loop)()
            )
        plugin = session.builders("planner")[planner]()
        return self._loop(task, planner, PluginPlanner(plugin, task, self.parser, limit, checks))

    def flow(self, flow: Flow, part: WrittenSteps | None = None, *, title: str = "", whole: bool = True) -> Result:
        planner = part or self.planner(flow.steps)
        self._load_pictures(flow)
        run = self.context
        run.matched_exactly = self.session.matched_exactly.setdefault(flow.path, set())
        run.left_open = self.session.left_open.setdefault(flow.path, [])
        whole = whole and bool(of_each_row(planner.steps))
        stretches: list[Stretch] = []
        if self.replan:
            if self.session.planning_model is None:
                raise UsageError("--replan needs a model. Name one with --model.")
            planner.replan = Replanner(self.session.planning_model, self.parser, self.settings.max_steps, stretches)
        if self.update_flow:
            require_place(flow.path, "the flow")
        updater = FlowUpdater(self._composer(), flow, stretches) if self.update_flow else None
        result = self._loop(title or f"replay {flow.path}", "flow", planner, whole=whole, writer=updater)
        run.left_open += [replace(each, finished=result.success) for each in run.opened]
        return result

    def planner(self, steps: Sequence[Step]) -> WrittenSteps:
        self._require_ready(steps)
        return WrittenSteps([*self._attributed(steps), *self._user_checks(steps)])

    def _load_pictures(self, flow: Flow) -> None:
        for pictures in flow.pictures:
            pictures.load_into(self.session.store)

    def one_step(self, text: str, pin: Callable[[Step], Step] = lambda step: step) -> Result:
        """A step that a caller's own model chose, so the guard applies to it. `pin` may pick out its targets."""
        _require_sound(text)
        step = replace(pin(self.parser.parse_one(text)), by_model=True)
        self._require_ready([step])
        return self._loop(text, "steps", WrittenSteps([step]), whole=False)

    def _attributed(self, steps: Sequence[Step]) -> Sequence[Step]:
        return tuple(map(_by_model, steps)) if self.delegated else steps

    def _steps_of(self, task: str, open_ended: bool) -> Sequence[Step] | None:
        """None when the task is for the model."""
        try:
            steps = self.parser.parse(task)
        except NotSteps as fault:
            if open_ended:
                return None
            raise NotSteps(
                f"{fault}\nNothing was done. Write the task as explicit steps (docs/reference/steps.md lists them), "
                "or name a model with --model to plan it."
            ) from None
        if not steps:
            raise UsageError("The task has only comments. Give a step, such as: open mousepad")
        if open_ended and _sets_a_control(steps):
            return None
        flow = link_task(steps, self.session.work_dir, self.parser)
        require_variables(flow.steps, self._known_names)
        try:
            self.require_able(flow.steps[:1])
        except UsageError:
            # "Open the report" names no program, and a model may know what it means.
            if open_ended and isinstance(steps[0].action, Open):
                return None
            raise
        self.require_able(flow.steps)
        self._load_pictures(flow)
        return flow.steps

    @property
    def _known_names(self) -> set[str]:
        return {*self.variables, *self.carried, *self.session.secrets.values}

    def _user_checks(self, steps: Sequence[Step]) -> list[Step]:
        checks = [self.parser.parse_check(text) for text in self.expect]
        require_variables([*steps, *checks] if checks else (), self._known_names, self.tables)
        return checks

    def _require_ready(self, steps: Sequence[Step]) -> None:
        require_variables(steps, self._known_names, self.tables)
        self.require_able(steps)

    def require_able(self, steps: Sequence[Step]) -> None:
        for step in flatten(steps):
            try:
                # A picture refuses each step by itself, and a dry run on it may have any.
                desktop = self.session.desktop
                if desktop.live and (missing := [n for n in step.action.needs if n not in desktop.capabilities]):
                    raise UsageError(f"{step.text}: {lacking(missing[0])} Nothing was done.")
                step.action.require_ready(self.context)
            except UsageError as error:
                raise UsageError(f"{step.place}{error}") from None

    def _loop(
        self, task: str, kind: str, planner: Planner, *, whole: bool = True, writer: Listener | None = None
    ) -> Result:
        """One step of a caller's own plan, or a once-only block, is no `whole` task that a check must verify."""
        session, settings = self.session, self.settings
        session.control.limit(settings.max_seconds)
        session.meter.reset(settings.max_cost)
        with ExitStack() as held:
            held.callback(session.meter.reset)
            run = self.context
            held.enter_context(session.desktop.claim(session.control.stop))
            trace = TraceWriter(paths.data_dir() / "runs", notify=session.notify, brief=self.repeats)
            held.enter_context(closing(trace))
            session.listeners.insert(0, trace)
            held.callback(session.listeners.remove, trace)
            if self.saves:
                written = planner.steps if isinstance(planner, WrittenSteps) else ()
                writer = FlowSaver(self._composer(), self.flow_file, written)
            if writer:
                # Ahead of the other listeners, so that the flow is there when they hear of the end.
                session.listeners.insert(0, writer)
                held.callback(session.listeners.remove, writer)
            shown_task, shown_desktop = map(session.secrets.redact, (task, settings.desktop))
            started = RunStarted(shown_task, kind, shown_desktop, session.model_name, str(trace.run_dir))
            return Loop(run, Checks(run), self.history, settings.strict and whole).start(started, planner)

    def _composer(self) -> Composer:
        anchoring = Anchoring(self.session.store, self.session.text)
        return Composer(Watcher(self.context, anchoring, self.history), self.parser)

    @cached_property
    def context(self) -> RunContext:
        session, settings = self.session, self.settings
        chosen_timeout = "timeout" in settings.model_fields_set
        return RunContext(
            desktop=session.desktop,
            screen=session.screen,
            text=session.text,
            cascade=session.cascade,
            learner=session.learner,
            guard=Guard(self.approver, settings.yes, settings.allow_general, self.denied),
            secrets=session.secrets,
            control=session.control,
            meter=session.meter,
            emit=session.emit,
            plugin_actions=session.builders("action"),
            drivers=session.builders("driver"),
            timeout=settings.timeout,
            start_timeout=max(settings.timeout, _LEAST_START if chosen_timeout else START_SECONDS),
            phase=session.phase or plain_phase,
            dry_run=self.dry_run,
            strict=settings.strict,
            ask=session.ask,
            work_dir=session.work_dir,
            variables={name: str(value) for name, value in self.variables.items()} | dict(self.carried),
            tables=dict(self.tables),
        )


def _by_model(step: Step) -> Step:
    body, otherwise = (tuple(map(_by_model, steps)) for steps in (step.body, step.otherwise))
    # Saving a file is no input, and still passes the guard.
    guarded = not isinstance(step.action, Condition | Read)
    return replace(step, by_model=guarded, ahead=guarded, body=body, otherwise=otherwise)


def _sets_a_control(steps: Sequence[Step]) -> bool:
    """`set volume to 50`, where nothing uses ${volume}, is about the screen."""
    actions = [step.action for step in flatten(steps)]
    used = set(names_used(tuple(actions)))
    return any(isinstance(each, Set) and each.name not in used and not any(names_used(each)) for each in actions)


def _require_sound(task: str) -> None:
    if not isinstance(task, str) or not task.strip():
        raise UsageError('The task is empty. Say what to do, for example: open mousepad; type "hello"')
    if len(task) > MOST_TASK_CHARACTERS:
        raise UsageError(f"The task is over the limit of {MOST_TASK_CHARACTERS:,} characters. Put it in a flow file.")
    if "\0" in task or any("\ud800" <= character <= "\udfff" for character in task):
        raise UsageError("The task holds bytes that are not text. Give it as UTF-8.")
