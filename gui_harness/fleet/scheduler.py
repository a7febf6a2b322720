"""Hands items to workers, one at a time each, and decides what follows a death. It knows nothing of Ray."""

from __future__ import annotations

import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

from gui_harness.core.errors import HarnessError, Stopped, UsageError
from gui_harness.evaluation.backlog import Backlog
from gui_harness.fleet.sharing import SharedMemory
from gui_harness.fleet.work import Done, Work
from gui_harness.fleet.worker import Answer

# For an item that is safe to repeat, and for a desktop that fails again and again with nothing done between.
MOST_TRIES = 3
_GRACE_SECONDS = 60
HUNG_SECONDS = 120.0


class WorkerLost(HarnessError):
    """A worker died, or cannot be reached."""

    reason = "worker_lost"


def unless_hung(call: Future[Answer], ask_silence: Callable[[], Future[float]], limit: float = HUNG_SECONDS) -> Answer:
    """A call may take any time, as long as the worker answers that its run is still looking or waiting on purpose."""
    while not wait([call], limit / 12).done:
        silence = ask_silence()
        if (not wait([silence], limit).done or silence.result() > limit) and not call.done():
            raise WorkerLost(f"Its worker hung for {limit:g} s, and was ended.")
    return call.result()


class WorkerHandle(Protocol):
    """Our end of a `Worker`."""

    def call(self, method: str, *arguments: Any) -> Answer:
        """Sends the call once, and never again. Raises `WorkerLost`."""

    def stop(self) -> None:
        """Asks the worker to stop, and does not wait."""

    def kill(self) -> None: ...


class Ledger(Protocol):
    """The log. One thread at a time calls it, and an error that it raises ends the fleet."""

    def batch_of(self, item: Any) -> str: ...

    def begin(self, item: Any) -> None: ...

    def finish(self, item: Any, value: Any) -> None: ...

    def undo(self, item: Any) -> None:
        """Nothing was done for the item after all."""

    def lose(self, item: Any, cause: str) -> None:
        """Nobody knows how far the item got."""


class Director(Protocol):
    """For items that depend on each other, and whose workers are heard while they work."""

    def ready(self) -> Sequence[Any]:
        """The items that may begin now, and were not given before. It is called as the ledger is."""

    def hear(self, item: Any, message: object) -> object:
        """The reply to a worker's message. It is called on the thread that runs the fleet, and may ask the user."""


class Place(NamedTuple):
    """A desktop. One that is `disposable` is new at each opening, as a sandbox is, and a VM is not."""

    name: str
    desktop: str | None
    disposable: bool = True


@dataclass(frozen=True)
class Policy:
    # An item that was under way when its worker died may be run again.
    repeatable: bool = False
    # A desktop that is not disposable goes on, whatever an item left on it.
    keep_going: bool = False


class Scheduler:
    def __init__(
        self,
        work: Work,
        ledger: Ledger,
        spawn: Callable[[], WorkerHandle],
        *,
        policy: Policy,
        memory: SharedMemory,
        notify: Callable[[str], None],
        director: Director | None = None,
    ) -> None:
        self._work, self._ledger, self._spawn, self._policy, self._memory = work, ledger, spawn, policy, memory
        self._notify, self._director = notify, director
        self._messages: SimpleQueue[tuple[Any, object, Future[object]]] = SimpleQueue()
        self._lock = threading.RLock()
        self._said: set[str] = set()
        self._workers: set[WorkerHandle] = set()
        self._starting: set[WorkerHandle] = set()
        self._used: set[WorkerHandle] = set()
        self._tries: Counter[int] = Counter()
        self._ending: BaseException | None = None
        self._last_fault = HarnessError("")

    def run(self, items: Sequence[Any], places: Sequence[Place]) -> None:
        """Raises what ended the fleet early. The ledger has all that happened until then."""
        self._backlog = Backlog(items, self._ledger.batch_of)
        threads = [threading.Thread(target=self._serve, args=(place,), daemon=True) for place in places]
        try:
            for thread in threads:
                thread.start()
            self._join(threads)
        except (KeyboardInterrupt, Stopped):
            self._end(Stopped("Stopped by the user."))
            self._notify("Stopping every desktop. Press Ctrl-C again to end them at once.")
            with suppress(KeyboardInterrupt):
                self._tell(self._workers, lambda worker: worker.stop())
                self._join(threads, _GRACE_SECONDS)
            self._tell(self._workers, lambda worker: worker.kill())
            self._join(threads, _GRACE_SECONDS)
        if self._ending:
            raise self._ending
        if self._backlog:
            kind = UsageError if isinstance(self._last_fault, UsageError) else HarnessError
            raise kind(f"No desktop is left. {self._last_fault}", reason=self._last_fault.reason)

    def _join(self, threads: Sequence[threading.Thread], seconds: float = float("inf")) -> None:
        deadline, stopped = time.monotonic() + seconds, False
        while any(thread.is_alive() for thread in threads) and time.monotonic() < deadline:
            # Nothing waits for a desktop that is still opening when no item is left for it.
            if self._backlog.settled:
                with self._lock:
                    self._tell(self._starting, lambda worker: worker.kill())
                    self._tell(set() if stopped else self._workers - self._used, lambda worker: worker.stop())
                stopped = True
            # An interrupted `Thread.join` can leave a running thread marked as ended.
            with suppress(Empty):
                self._hear(*self._messages.get(timeout=0.05))

    def _hear(self, item: Any, message: object, reply: Future[object]) -> None:
        assert self._director is not None
        said = None
        try:
            said = None if isinstance(self._ending, Stopped) else self._director.hear(item, message)
        except Exception as error:
            if isinstance(error, Stopped):
                raise
            self._end(error)
        finally:
            reply.set_result(said)

    def _tell(self, workers: set[WorkerHandle], message: Callable[[WorkerHandle], None]) -> None:
        with self._lock:
            for worker in workers:
                message(worker)

    def _end(self, cause: BaseException) -> None:
        """No more items are begun."""
        with self._lock:
            self._ending = cause if isinstance(cause, Stopped) else self._ending or cause
            self._backlog.close()

    def _serve(self, place: Place) -> None:
        """Keep a worker on this desktop until no item is left."""
        faults: list[HarnessError] = []
        try:
            while self._backlog.wait():
                try:
                    self._use_worker(place, faults.clear)
                except HarnessError as fault:
                    faults.append(fault)
                    if not self._may_replace(place, faults):
                        return
        except BaseException as error:  # noqa: BLE001 - carried to the thread that waits
            self._end(error)

    def _may_replace(self, place: Place, faults: Sequence[HarnessError]) -> bool:
        fault = faults[-1]
        if self._ending or self._backlog.settled:
            return False
        curable = isinstance(fault, WorkerLost) or (place.disposable and not isinstance(fault, UsageError))
        replace = curable and len(faults) < MOST_TRIES
        self._last_fault = fault
        self._notify(f"{place.name} {'gets a new worker' if replace else 'takes no more work'}: {fault}")
        return replace

    def _use_worker(self, place: Place, succeeded: Callable[[], None]) -> None:
        worker = self._spawn()
        with self._lock:
            self._workers.add(worker)
            self._starting.add(worker)
        try:
            try:
                self._call(worker, "assign", self._work, place.desktop, socket.gethostname())
            finally:
                with self._lock:
                    self._starting.discard(worker)
            self._keep_busy(worker, place, succeeded)
        finally:
            try:
                self._call(worker, "close")
            except HarnessError as fault:
                if fault.reason == "closing":
                    self._end(HarnessError(f"{place.name}: {fault}", reason=fault.reason))
            worker.kill()
            with self._lock:
                self._workers.discard(worker)

    def _keep_busy(self, worker: WorkerHandle, place: Place, succeeded: Callable[[], None]) -> None:
        last, packs_sent, afresh, ready = None, 0, False, False
        while self._backlog.wait():
            if not ready:
                packs = self._memory.packs[packs_sent:]
                self._call(worker, "prepare", packs, afresh)
                packs_sent, ready = packs_sent + len(packs), True
            if (item := self._backlog.take(last)) is None:
                continue
            with self._lock:
                self._used.add(worker)
            done = self._attempt(worker, place, item)
            if done.doubt and (done.lost or not (place.disposable or self._policy.keep_going)):
                raise HarnessError(done.doubt, reason="desktop_lost" if done.lost else "in_doubt")
            succeeded()
            last, afresh, ready = item, bool(done.doubt) and place.disposable, False

    def _attempt(self, worker: WorkerHandle, place: Place, item: Any) -> Done:
        again = False
        try:
            self._record(self._ledger.begin, item)
            try:
                done = self._see_through(worker, item)
            except HarnessError as fault:
                again = self._after_fault(item, fault)
                if place.disposable or self._policy.keep_going:
                    raise
                raise HarnessError(f"{fault} Its work may be half done.", reason=fault.reason) from None
            if again := done.lost and not done.touched:
                self._record(self._ledger.undo, item)
            elif not (again := done.lost and self._may_repeat(item)):
                self._record(self._ledger.finish, item, done.value)
            return done
        finally:
            try:
                if (director := self._director) and not self._ending:
                    self._record(lambda: self._backlog.add(director.ready()))
            finally:
                self._backlog.release(item, again=again)

    def _see_through(self, worker: WorkerHandle, item: Any) -> Done:
        answer = self._call(worker, "do", item)
        while answer.done is None:
            reply: Future[object] = Future()
            self._messages.put((item, answer.message, reply))
            answer = self._call(worker, "reply", reply.result())
        return answer.done

    def _after_fault(self, item: Any, fault: HarnessError) -> bool:
        """Whether the item waits again."""
        if isinstance(fault, UsageError) or fault.reason == "unstarted":
            self._end(fault)
            self._record(self._ledger.undo, item)
            return True
        if isinstance(fault, Stopped):
            self._end(fault)
        # Unless the ledger hears more, an item that was begun stays as a crash would leave it.
        if isinstance(self._ending, Stopped) or self._may_repeat(item):
            return True
        self._record(self._ledger.lose, item, str(fault))
        return False

    def _may_repeat(self, item: Any) -> bool:
        self._tries[id(item)] += 1
        return self._policy.repeatable and self._tries[id(item)] < MOST_TRIES

    def _record(self, entry: Callable[..., None], *arguments: Any) -> None:
        with self._lock:
            try:
                entry(*arguments)
            except HarnessError as error:
                self._end(error)
                raise

    def _call(self, worker: WorkerHandle, method: str, *arguments: Any) -> Answer:
        answer = worker.call(method, *arguments)
        notices = list(answer.notices)
        try:
            if answer.pack:
                self._memory.take(answer.pack, pass_on=method != "close")
        except HarnessError as error:
            notices.append(f"What a desktop learned is not kept. {error}")
        with self._lock:
            for notice in notices:
                if notice not in self._said:
                    self._said.add(notice)
                    self._notify(notice)
        if answer.error:
            raise answer.error
        return answer
