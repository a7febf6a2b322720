"""One `Harness` that many requests share: its run in progress, that run's question, and who holds the desktop."""

from __future__ import annotations

import secrets
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError
from gui_harness.core.events import ApprovalRequest, Event, Notice, RunFinished, RunStarted
from gui_harness.core.model import Usage
from gui_harness.core.result import Result
from gui_harness.harness import Harness
from gui_harness.web.feed import Feed
from gui_harness.web.live import LiveView
from gui_harness.web.messages import not_found

Opener = Callable[..., AbstractContextManager[Harness]]
# A desktop that we started, so that nobody else is sitting at it.
_OURS = ("sandbox", "browser")
_POLL_SECONDS = 0.03
_WIND_DOWN_SECONDS = 5


@dataclass
class _Question:
    request: ApprovalRequest
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    answer: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        place = self.request.location
        return {
            "id": self.id,
            "step": self.request.step,
            "why": self.request.why,
            "location": place and place.to_dict(),
        }


@dataclass
class _Job:
    # The run's id, or why it could not start.
    begun: Future[str] = field(default_factory=Future)
    start: RunStarted | None = None
    question: _Question | None = None


class Runner:
    """`open_harness` takes `on_event` and `approve`. `warn` tells the terminal of what belongs to no run."""

    def __init__(self, open_harness: Opener, warn: Callable[[str], None]) -> None:
        self.feed = Feed()
        self._warn = warn
        self._lock = threading.RLock()
        self._desktop_lock = threading.Lock()
        self._job: _Job | None = None
        self._closing = False
        with ExitStack() as self._held:
            self._harness = self._held.enter_context(open_harness(on_event=self._hear, approve=self._ask))
            self.session = self._harness.session
            _ = self.session.screen
            self.live = LiveView(self.session, self.between_runs)
            self._held = self._held.pop_all()
        self._announce()

    @property
    def can_take_over(self) -> bool:
        return self.session.settings.desktop in _OURS

    def state(self) -> dict[str, Any]:
        settings = self.session.settings
        with self._lock:
            job = self._job
            return {
                "desktop": self.session.desktop_name,
                "model": self.session.model_name,
                "secrets": self.session.secret_names,
                "yes": settings.yes,
                "can_take_over": self.can_take_over,
                "run": Path(job.start.run_dir).name if job and job.start else None,
                "approval": job.question.to_dict() if job and job.question else None,
            }

    def start(self, work: Callable[[Harness], Result]) -> str:
        """Returns the run's id once it has begun, or raises what kept it from that."""
        with self._lock:
            self._require_free()
            self._job = job = _Job()
        threading.Thread(target=self._perform, args=(job, work), name="gui-harness run", daemon=True).start()
        return job.begun.result()

    def stop(self) -> None:
        with self._lock:
            if self._job:
                self.session.stop()

    def answer(self, question_id: str, approved: bool) -> None:
        with self._lock:
            question = self._job.question if self._job else None
            if question is None or question.id != question_id or question.answer is not None:
                raise not_found("That question is no longer waiting for an answer.")
            question.answer = approved

    @contextmanager
    def between_runs(self) -> Iterator[None]:
        """Hold the desktop for a moment."""
        while not self._desktop_lock.acquire(timeout=_POLL_SECONDS):
            self._require_free()
        try:
            self._require_free()
            yield
        finally:
            self._desktop_lock.release()

    def wind_down(self) -> None:
        """Stop the run, let the streams hear of its end, and end them."""
        with self._lock:
            if self._closing:
                return
            self._closing = True
            self.session.stop()
        self._desktop_lock.acquire(timeout=_WIND_DOWN_SECONDS)
        self.feed.close()

    def close(self) -> None:
        with self._held:
            self.wind_down()

    def _require_free(self) -> None:
        if self._closing:
            raise HarnessError("The server is closing.", reason="busy")
        if self._job:
            raise HarnessError("A run is in progress. Wait for it, or stop it.", reason="busy")

    def _announce(self) -> None:
        with self._lock:
            self.feed.publish({"kind": "state", **self.state()})

    def _perform(self, job: _Job, work: Callable[[Harness], Result]) -> None:
        while not self._desktop_lock.acquire(timeout=_POLL_SECONDS):
            if self._closing:
                job.begun.set_exception(HarnessError("The server is closing.", reason="busy"))
                return
        try:
            outcome: Result | HarnessError = work(self._harness)
        except HarnessError as error:
            outcome = HarnessError(self.session.redact(str(error)), reason=error.reason)
        except (Exception, SystemExit):  # noqa: BLE001 - the thread's boundary; the server outlives a run's fault
            self._warn(self.session.redact(traceback.format_exc()))
            outcome = HarnessError("The run ended in an unexpected error. The server's terminal has the details.")
        with self._lock:
            self._job = None
            self.session.control.reset()
            self._finish(job, outcome)
            self._desktop_lock.release()

    def _finish(self, job: _Job, outcome: Result | HarnessError) -> None:
        if isinstance(outcome, HarnessError):
            if job.start is None:
                job.begun.set_exception(outcome)
                return
            outcome = Result(job.start.task, "failed", outcome.reason, str(outcome), 0, (), Usage(), job.start.run_dir)
        self.feed.publish(RunFinished(outcome).to_dict())
        self._announce()

    def _hear(self, event: Event) -> None:
        job = self._job
        if frame := getattr(event, "frame", None):
            self.live.show(frame)
        match event:
            case RunStarted() if job:
                job.start, run_id = event, Path(event.run_dir).name
                self.feed.publish({**event.to_dict(), "id": run_id})
                self._announce()
                job.begun.set_result(run_id)
            case RunFinished():
                pass  # It is told once the desktop is free, so that whoever hears it can start the next run.
            case Notice(message) if not (job and job.start):
                self._warn(message)
                self.feed.publish(event.to_dict(), keep=False)
            case _:
                self.feed.publish(event.to_dict())

    def _ask(self, request: ApprovalRequest) -> bool:
        job = self._job
        assert job is not None
        # The person decides on the screen as it is now. If that is gone, the step itself will say so.
        with suppress(HarnessError):
            self.live.look()
        job.question = question = _Question(request)
        self._announce()
        try:
            while question.answer is None:
                self.session.control.sleep(_POLL_SECONDS)
            return question.answer
        finally:
            job.question = None
            self._announce()
