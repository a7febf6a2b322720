"""Scores samples on threads, within a rate and a cost limit."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any

from gui_harness.core.control import Control
from gui_harness.core.errors import BudgetExceeded, ModelError, Stopped
from gui_harness.core.events import Listener, Notice
from gui_harness.core.model import Model, Prompt, Reply
from gui_harness.evaluation.backlog import Backlog
from gui_harness.evaluation.catalog import SUITES
from gui_harness.evaluation.job import Job
from gui_harness.evaluation.log import Log
from gui_harness.evaluation.suite import Record, Sample
from gui_harness.harness import Harness

# A look-up with a model mostly waits. Without one it computes, and OCR already uses every core.
_WORKERS_WITH_MODEL = 4
_MOST_MODEL_ERRORS = 10


@dataclass(frozen=True)
class Limits:
    """`rate` is in model calls a minute. `max_cost` is in US dollars, over all of the log's sittings."""

    workers: int | None = None
    rate: float | None = None
    max_cost: float | None = None


def score_samples(job: Job, log: Log, samples: Sequence[Sample], limits: Limits, listener: Listener) -> None:
    """Raises the `HarnessError` that ended the sitting early. What was scored until then is in the log."""
    with closing(Harness(**job.arguments, on_event=listener)) as gui:
        session = gui.session
        pace = _Pace(limits.rate, session.control)
        named = {role: session.named_model(getattr(session.settings, role)) for role in ("model", "grounding_model")}
        models = {role: _PacedModel(model, pace.wait) for role, model in named.items() if model}
        workers = limits.workers or (_WORKERS_WITH_MODEL if models and not SUITES[job.name].acts else 1)
        scoring = _Scoring(log, samples, limits.max_cost, session.control, listener)
        arguments = {**job.arguments, **models, "on_event": listener}
        scoring.run(min(workers, len(samples)), job, arguments)


def notices_once(notify: Callable[[str], None]) -> Listener:
    """Every sample may give the same notice."""
    once = cache(notify)
    return lambda event: once(event.message) if isinstance(event, Notice) else None


class _Pace:
    """Spaces calls evenly, over all threads."""

    def __init__(self, per_minute: float | None, control: Control) -> None:
        self._gap = 60 / per_minute if per_minute else 0.0
        self._control = control
        self._lock = threading.Lock()
        self._next = 0.0

    def wait(self) -> None:
        with self._lock:
            turn = max(self._next, time.monotonic())
            self._next = turn + self._gap
        self._control.sleep(turn - time.monotonic())


class _PacedModel:
    def __init__(self, model: Model, wait: Callable[[], None]) -> None:
        self.name, self._model, self._wait = model.name, model, wait

    def complete(self, prompt: Prompt) -> Reply:
        self._wait()
        return self._model.complete(prompt)


class Watch:
    """Ends a sitting that has spent its money, or whose model no longer answers. One thread at a time calls it."""

    def __init__(self, log: Log, max_cost: float | None, listener: Listener) -> None:
        self._log, self._max_cost, self._listener = log, max_cost, listener
        self._model_errors = 0

    def before_sample(self) -> None:
        spent = self._log.scores.known_cost
        if self._max_cost is not None and spent >= self._max_cost:
            raise BudgetExceeded(
                f"The evaluation has spent ${spent:.4f}, and its limit is ${self._max_cost:g}. "
                "Raise it with --max-cost."
            )

    def after_sample(self, record: Record) -> None:
        if self._max_cost is not None and record.usage.cost is None:
            self._listener(Notice("The model's price is unknown, so --max-cost does not limit it. Use --limit."))
        self._model_errors = self._model_errors + 1 if record.kind == "model_error" else 0
        if self._model_errors >= _MOST_MODEL_ERRORS:
            raise ModelError(
                f"{_MOST_MODEL_ERRORS} samples in a row got no answer. {record.detail} "
                "Add --retry-errors to score them again."
            )


class _Scoring:
    def __init__(
        self, log: Log, samples: Sequence[Sample], max_cost: float | None, control: Control, listener: Listener
    ) -> None:
        self._log, self._watch, self._control = log, Watch(log, max_cost, listener), control
        self._backlog = Backlog(samples, lambda sample: sample.batch)
        self._lock = threading.Lock()
        self._ending: BaseException | None = None

    def run(self, workers: int, job: Job, arguments: Mapping[str, Any]) -> None:
        # The first worker is this thread, so that Ctrl-C reaches a lone one at once.
        others = [threading.Thread(target=self._work, args=(job, arguments), daemon=True) for _ in range(workers - 1)]
        try:
            for thread in others:
                thread.start()
            if workers:
                self._work(job, arguments)
            _join(others)
        except KeyboardInterrupt as interrupt:
            self._end(interrupt)
            _join(others)
        if self._ending:
            raise self._ending

    def _work(self, job: Job, arguments: Mapping[str, Any]) -> None:
        try:
            with job.suite().open(arguments) as worker:
                sample = None
                while sample := self._backlog.take(after=sample):
                    with self._lock:
                        self._watch.before_sample()
                    self._finish(sample, worker(sample))
        except BaseException as error:  # noqa: BLE001 - carried to the thread that waits
            self._end(error)

    def _end(self, cause: BaseException) -> None:
        """No more samples are begun. Those under way are finished, having been paid for, unless the user stopped."""
        if isinstance(cause, KeyboardInterrupt | Stopped):
            self._ending = cause if isinstance(cause, Stopped) else Stopped("Stopped by the user.")
            self._control.stop()
        self._ending = self._ending or cause
        self._backlog.close()

    def _finish(self, sample: Sample, record: Record) -> None:
        # Ctrl-C also reaches the programs under test, so what ends after it says nothing.
        if isinstance(self._ending, Stopped):
            return
        self._log.add(sample, record)
        with self._lock:
            self._watch.after_sample(record)


def _join(threads: Sequence[threading.Thread]) -> None:
    for thread in threads:
        # Windows delivers no Ctrl-C to a wait without a limit.
        while thread.is_alive():
            thread.join(0.2)
