"""Takes calls from any thread, and does them one at a time in the thread that owns the desktop."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from gui_harness.core.control import Control

T = TypeVar("T")
# On Windows, an endless wait would not notice Ctrl-C.
_WAKE_SECONDS = 0.5


class CallQueue(Generic[T]):
    """The work that is submitted must raise nothing but `KeyboardInterrupt`."""

    def __init__(self, control: Control) -> None:
        self._control = control
        self._queue: SimpleQueue[tuple[Future[T], Callable[[], T]] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._current: Future[T] | None = None
        self.closed = False

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._queue.put((future, work))
        return future

    def cancel(self, future: Future[T]) -> None:
        """Stop it if it has begun, and never begin it otherwise. One that has ended is left alone."""
        with self._lock:
            if not future.cancel() and future is self._current:
                self._control.stop("Cancelled by the client.")

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self._control.stop("The server is ending.")
        self._queue.put(None)

    def work_until_closed(self) -> None:
        while not self.closed:
            try:
                call = self._queue.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            if call and self._begin(call[0]):
                call[0].set_result(call[1]())

    def _begin(self, future: Future[T]) -> bool:
        with self._lock:
            if self.closed or not future.set_running_or_notify_cancel():
                return False
            # A stop that came just too late for the last call must not end this one.
            self._control.reset()
            self._current = future
            return True
