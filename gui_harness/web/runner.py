"""One `Harness` that many requests share: its run in progress, that run's question, and who holds the desktop."""

from __future__ import annotations

import secrets
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from gui_harness.core.desktop import Desktop
from gui_harness.core.errors import HarnessError
from gui_harness.core.events import ApprovalRequest, Event, Notice, RowFinished, RowsStarted, RunFinished, RunStarted
from gui_harness.core.model import Usage
from gui_harness.core.paths import data_dir
from gui_harness.core.result import Result, RowsResult
from gui_harness.harness import Harness
from gui_harness.session.inspector import Inspector
from gui_harness.web.feed import Feed
from gui_harness.web.library import FlowLibrary
from gui_harness.web.live import LiveView
from gui_harness.web.messages import not_found

Opener = Callable[..., AbstractContextManager[Harness]]
# A desktop that we started, so that nobody else is sitting at it.
_OURS = ("sandbox", "browser")
_POLL_SECONDS = 0.03
_WIND_DOWN_SECONDS = 5
_MOST_RESULTS = 100
Work = Callable[[Harness], Result | RowsResult]


@dataclass
class _Question:
    kind: Literal["approval", "question"]
    shown: dict[str, Any]
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    answer: Future[Any] = field(default_factory=Future)


@dataclass
class _Job:
    """One run, or the runs of a sheet's rows."""

    sheet: tuple[str, str] | None = None
    # Whether it is a part of a task or a flow.
    goes_on: bool = False
    # The first run's id, or why it could not start.
    begun: Future[str] = field(default_factory=Future)
    start: RunStarted | None = None
    ended: bool = False
    rows: dict[str, int] | None = None
    question: _Question | None = None


class Runner:
    """`open_harness` takes `on_event`, `approve` and `ask`. `warn` tells the terminal of what belongs to no run."""

    def __init__(self, open_harness: Opener, warn: Callable[[str], None]) -> None:
        self.feed = Feed()
        self.library = FlowLibrary(data_dir() / "flows")
        # Of the last whole run and the parts since, whose values the next part goes on with.
        self.results: deque[Result] = deque(maxlen=_MOST_RESULTS)
        self._open_harness, self._warn = open_harness, warn
        self._lock = threading.RLock()
        self._desktop_lock = threading.Lock()
        self._job: _Job | None = None
        self._closing = False
        # Why the desktop does not answer.
        self._lost: str | None = None
        self._open()
        self._announce()

    def _open(self) -> None:
        with ExitStack() as held:
            gui = held.enter_context(self._open_harness(on_event=self._hear, approve=self._approve, ask=self._ask))
            gui.session.windows()
            self.live, self.inspector = LiveView(gui.session, self.between_runs), Inspector(gui.session)
            self._harness, self.session, self._held = gui, gui.session, held.pop_all()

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
                "strict": settings.strict,
                "can_take_over": self.can_take_over,
                "run": Path(job.start.run_dir).name if job and job.start else None,
                "rows": job and job.rows and dict(job.rows),
                "lost": self._lost,
                "approval": None,
                "question": None,
                **({asked.kind: {"id": asked.id, **asked.shown}} if job and (asked := job.question) else {}),
            }

    @property
    def sheet(self) -> tuple[str, str] | None:
        """The flow and the sheet whose rows are being run."""
        return job.sheet if (job := self._job) else None

    def require_idle(self, sheet: tuple[str, str]) -> None:
        if self.sheet == sheet:
            self._require_free()

    def start(self, work: Work, sheet: tuple[str, str] | None = None, goes_on: bool = False) -> str:
        """Returns once it has begun, with the id if it is one run, or raises what kept it from that."""
        with self._lock:
            self._require_free()
            self._job = job = _Job(sheet, goes_on)
        threading.Thread(target=self._perform, args=(job, work), name="gui-harness run", daemon=True).start()
        return job.begun.result()

    def stop(self) -> None:
        with self._lock:
            if self._job:
                self.session.stop()

    def answer(self, kind: str, question_id: str, answer: object) -> None:
        with self._lock:
            asked = self._job.question if self._job else None
            if asked is None or (asked.kind, asked.id) != (kind, question_id) or asked.answer.done():
                raise not_found("That question is no longer waiting for an answer.")
            asked.answer.set_result(answer)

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

    @contextmanager
    def taken_over(self) -> Iterator[Desktop]:
        self._require_ours("taken over")
        # The claim keeps other processes' runs out, and leaves no key down. There is no run for it to stop.
        with self.between_runs(), (desktop := self.session.desktop).claim(lambda _cause: None):
            yield desktop

    def probe(self) -> None:
        """See whether the desktop still answers."""
        with self.between_runs():
            try:
                self.session.windows()
                self._set_lost(None)
            except HarnessError as error:
                self._set_lost(self.session.redact(str(error)))

    def reset(self) -> None:
        """Close the desktop with all its programs, and start another. The old one stays if that cannot start."""
        self._require_ours("reset")
        with self.between_runs():
            old = self._held
            self._open()
            old.close()
            self._set_lost(None)

    def _set_lost(self, cause: str | None) -> None:
        if cause != self._lost:
            self._lost = cause
            self._announce()

    def _require_ours(self, what: str) -> None:
        if not self.can_take_over:
            message = f"Only a desktop that this server started can be {what}. Start it with --sandbox."
            raise HarnessError(message, reason="forbidden")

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

    def _perform(self, job: _Job, work: Work) -> None:
        while not self._desktop_lock.acquire(timeout=_POLL_SECONDS):
            if self._closing:
                job.begun.set_exception(HarnessError("The server is closing.", reason="busy"))
                return
        try:
            outcome: Result | RowsResult | HarnessError = work(self._harness)
        except HarnessError as error:
            outcome = HarnessError(self.session.redact(str(error)), reason=error.reason)
        except (Exception, SystemExit):  # noqa: BLE001 - the thread's boundary; the server outlives a run's fault
            self._warn(self.session.redact(traceback.format_exc()))
            outcome = HarnessError("The run ended in an unexpected error. The server's terminal has the details.")
        with self._lock:
            self._job = None
            self.session.control.reset()
            self.inspector.forget()
            self._finish(job, outcome)
            self._desktop_lock.release()

    def _finish(self, job: _Job, outcome: Result | RowsResult | HarnessError) -> None:
        if isinstance(outcome, HarnessError):
            if not job.begun.done():
                job.begun.set_exception(outcome)
            elif job.start and not job.ended:
                task, run_dir = job.start.task, job.start.run_dir
                outcome = Result(task, "failed", outcome.reason, str(outcome), 0, (), Usage(), run_dir)
        if job.start and not job.goes_on:
            self.results.clear()
        if isinstance(outcome, Result):
            self.results.append(outcome)
            self.feed.publish(RunFinished(outcome).to_dict())
            self._lost = outcome.summary if outcome.reason == "desktop_lost" else self._lost
        if job.start or job.rows:
            self._announce()

    def _hear(self, event: Event) -> None:
        job = self._job
        if frame := getattr(event, "frame", None):
            self.live.show(frame)
        match event:
            case RunStarted() if job:
                job.start, job.ended, run_id = event, False, Path(event.run_dir).name
                self.feed.publish({**event.to_dict(), "id": run_id, "flow": self.library.replayed_by(event.task)})
                self._begun(job, run_id)
            case RunFinished() if job:
                # A lone run's end is told once the desktop is free, so that whoever hears it can start the next.
                if job.rows:
                    job.ended = True
                    self.feed.publish(event.to_dict())
            case RowsStarted(waiting=waiting) if job:
                job.rows = {"done": 0, "total": waiting}
                self._begun(job, "")
            case RowFinished() if job and job.rows:
                job.rows["done"] += 1
                self._announce()
            case Notice(message) if not (job and job.start):
                self._warn(message)
                self.feed.publish(event.to_dict(), keep=False)
            case _:
                self.feed.publish(event.to_dict())

    def _begun(self, job: _Job, run_id: str) -> None:
        self._announce()
        if not job.begun.done():
            job.begun.set_result(run_id)

    def _approve(self, request: ApprovalRequest) -> bool:
        place = request.location and request.location.to_dict()
        shown = {"step": request.step, "why": request.why, "location": place, "values": dict(request.values)}
        return self._wait_for(_Question("approval", shown)) is True

    def _ask(self, text: str) -> str | None:
        answer: str | None = self._wait_for(_Question("question", {"text": text}))
        return answer

    def _wait_for(self, question: _Question) -> Any:
        job = self._job
        assert job is not None
        # The person decides on the screen as it is now. If that is gone, the step itself will say so.
        with suppress(HarnessError):
            self.live.look()
        job.question = question
        self._announce()
        try:
            while not question.answer.done():
                self.session.control.sleep(_POLL_SECONDS)
            return question.answer.result()
        finally:
            job.question = None
            self._announce()
