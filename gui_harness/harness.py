"""The Python entry point: one desktop, with the settings and plugins around it."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from gui_harness.core.errors import UsageError
from gui_harness.core.events import Listener
from gui_harness.core.geometry import Box
from gui_harness.core.model import Model
from gui_harness.core.quoting import escape
from gui_harness.core.result import Result, RowsResult
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location, Target
from gui_harness.engine.secrets import Secrets
from gui_harness.session.session import Session
from gui_harness.session.settings import load_settings, plugin_settings

# What only a run needs is imported when one begins, so that a mere look starts quickly.
if TYPE_CHECKING:
    from gui_harness.engine.guard import Approver
    from gui_harness.engine.run_context import Answerer
    from gui_harness.flows.reading import Flow
    from gui_harness.session.replay import Replay
    from gui_harness.session.rows import RowsJob
    from gui_harness.session.run import Run


class Harness:
    """Drives one desktop. An argument that is None comes from the environment or the settings file.

    `session`, `run_job`, `running`, `replaying` and `delegating` are for this package's own front ends: not public.
    """

    def __init__(
        self,
        desktop: str | None = None,
        *,
        model: str | Model | None = None,
        grounding_model: str | Model | None = None,
        api_base: str | None = None,
        app: str | None = None,
        work_dir: str | os.PathLike[str] | None = None,
        disable: Iterable[str] = (),
        settings: Mapping[str, object] | None = None,
        secrets: Mapping[str, str] | None = None,
        timeout: float | None = None,
        yes: bool | None = None,
        allow_general: bool | None = None,
        strict: bool | None = None,
        approve: Approver | None = None,
        on_event: Listener | None = None,
        ask: Answerer | None = None,
    ) -> None:
        chosen = load_settings(
            desktop=desktop,
            model=model if isinstance(model, str) else None,
            grounding_model=grounding_model if isinstance(grounding_model, str) else None,
            api_base=api_base,
            app=app,
            work_dir=work_dir and Path(work_dir),
            disable=(disable if isinstance(disable, str) else tuple(disable)) or None,
            plugins=plugin_settings(settings or {}),
            timeout=timeout,
            yes=yes,
            allow_general=allow_general,
            strict=strict,
        )
        self.session = Session(chosen, Secrets(secrets or {}), _as_object(model), _as_object(grounding_model))
        if on_event:
            self.session.listen(on_event)
        self.session.ask = ask
        self._approve = approve
        self._lock = threading.RLock()
        # A listener may observe in the middle of a run.
        self._depth = 0
        self._closed = False
        self._denied_to_caller: set[str] = set()

    def __enter__(self) -> Self:
        try:
            _ = self.session.screen
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self.session.close()

    def stop(self) -> None:
        """End the run in progress, from any thread."""
        if self._depth:
            self.session.stop()

    def run(
        self,
        task: str,
        *,
        max_steps: int | None = None,
        max_seconds: float | None = None,
        max_cost: float | None = None,
        variables: Mapping[str, str] | None = None,
        expect: Sequence[str] = (),
        planner: str | None = None,
        dry_run: bool = False,
        save_flow: str | os.PathLike[str] | None = None,
        strict: bool | None = None,
    ) -> Result:
        """Carry out a task. One that cannot even start raises `HarnessError`, and any other gives a result."""
        with self._in_use():
            limits = {"max_steps": max_steps, "max_seconds": max_seconds, "max_cost": max_cost, "strict": strict}
            run = self._new_run(variables, expect, dry_run, limits)
            flow_file = None if save_flow is None else Path(save_flow).expanduser()
            return replace(run, saves=True, flow_file=flow_file).task(task, planner)

    def replay(
        self,
        flow: str | os.PathLike[str],
        *,
        variables: Mapping[str, str] | None = None,
        expect: Sequence[str] = (),
        max_seconds: float | None = None,
        max_cost: float | None = None,
        dry_run: bool = False,
        strict: bool | None = None,
        replan: bool = False,
        update_flow: bool = False,
    ) -> Result:
        """Run a flow file. `replan` lets the model take a changed path, and `update_flow` writes repairs back."""
        with self.running(variables, expect, dry_run, max_seconds=max_seconds, max_cost=max_cost, strict=strict) as run:
            return replace(run, replan=replan, update_flow=update_flow).flow(self.session.read_flow(Path(flow)))

    def replay_rows(
        self,
        flow: str | os.PathLike[str],
        rows: str | os.PathLike[str],
        *,
        sheet: str | None = None,
        results: str | os.PathLike[str] | None = None,
        variables: Mapping[str, str] | None = None,
        expect: Sequence[str] = (),
        retry: Sequence[int] = (),
        resume: bool = False,
        keep_going: bool = False,
        encoding: str | None = None,
        max_seconds: float | None = None,
        max_cost: float | None = None,
    ) -> RowsResult:
        """Run a flow for each row of a file that was not run before. The limits hold for each row."""
        from gui_harness.session.rows import RowsJob

        given, checks = dict(variables or {}), [expect] if isinstance(expect, str) else expect
        job = RowsJob(
            self.session,
            Path(rows),
            Path(results) if results else None,
            given,
            checks,
            retry,
            resume,
            encoding=encoding,
            sheet=sheet,
        )
        return self.run_job(Path(flow), job, keep_going, max_seconds=max_seconds, max_cost=max_cost)

    def run_job(self, flow: Path, job: RowsJob, keep_going: bool = False, **limits: float | None) -> RowsResult:
        from gui_harness.flows.batch import Batch

        with self._in_use():
            read = self.session.read_flow(flow)
            with self.replaying(read, job.variables, job.expect, **limits) as replay:
                return job.run(job.table(read), read, job.steps(read), Batch(replay, keep_going).run)

    @contextmanager
    def running(
        self, variables: Mapping[str, str] | None, expect: Sequence[str], dry_run: bool, **limits: float | None
    ) -> Iterator[Run]:
        with self._in_use():
            yield self._new_run(variables, expect, dry_run, limits)

    @contextmanager
    def replaying(
        self, flow: Flow, variables: Mapping[str, str], expect: Sequence[str], **limits: float | None
    ) -> Iterator[Replay]:
        """A flow to run for many rows. A stop between two of them counts."""
        from gui_harness.session.replay import Replay

        with self._in_use():
            yield Replay(self.session, flow, lambda values: self._new_run(values, expect, False, limits), variables)

    def act(self, step: str) -> Result:
        """Do one step that a model of your own chose. Unlike a step in `run`, it passes the guard."""
        with self.delegating() as run:
            return run.one_step(step)

    @contextmanager
    def delegating(
        self, variables: Mapping[str, str] | None = None, expect: Sequence[str] = (), strict: bool | None = None
    ) -> Iterator[Run]:
        """A run for a caller that is a model. All its steps pass the guard, which remembers earlier refusals."""
        with self._in_use():
            run = self._new_run(variables, expect, False, {"strict": strict or None})
            yield replace(run, delegated=True, denied=self._denied_to_caller)

    def observe(self, *, region: tuple[int, int, int, int] | None = None, window: str | None = None) -> Scene:
        """What is on the screen, or in a box (x0, y0, x1, y1) of it, or in a window named by title or program."""
        with self._in_use():
            screen = self.session.screen
            area = Box(*region) if region else None
            if window is None:
                return screen.observe(region=area)
            from gui_harness.verbs.windows import one_window

            named = one_window(window, screen.windows())
            scene = screen.observe(region=named.outer.clip(area or named.outer))
            return Scene(scene.frame, tuple(each for each in scene.elements if each.window == named.id), scene.windows)

    def locate(self, target: str, *, grounder: str | None = None) -> Location:
        """Where a target is now. Raises `TargetNotFound` or `AmbiguousTarget`."""
        with self._in_use():
            session = self.session
            if grounder is not None:
                session.registry.named("grounder", grounder)
            return session.cascade.locate(Target(escape(target)), grounder)

    def _new_run(
        self, variables: Mapping[str, str] | None, expect: Sequence[str], dry_run: bool, limits: Mapping[str, object]
    ) -> Run:
        from gui_harness.session.run import Run

        settings = self.session.settings.with_values(**limits)
        checks = [expect] if isinstance(expect, str) else expect
        return Run(self.session, settings, self._approve, variables or {}, checks, dry_run)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if self._closed:
            raise UsageError("This Harness is closed. Make another.")
        if not self._lock.acquire(blocking=False):
            raise UsageError("This Harness is busy in another thread. Wait for it, or call stop().")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                self.session.control.reset()
            self._lock.release()


def _as_object(model: str | Model | None) -> Model | None:
    if model is None or isinstance(model, str):
        return None
    if not isinstance(model, Model):
        raise UsageError("A model is a litellm name, or an object with a `name` and a method `complete(prompt)`.")
    return model
