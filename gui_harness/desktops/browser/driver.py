"""A thread with an event loop of its own, on which all of Playwright runs."""

from __future__ import annotations

import asyncio
import concurrent.futures
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_GLANCE = 0.1


class Driver:
    """Callers may be on any thread, and may have a running loop of their own."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        # Work that was given up on may fail later, when nobody is waiting to hear of it.
        self._loop.set_exception_handler(lambda _loop, _context: None)
        self._processes: list[asyncio.SubprocessTransport] = []
        self._start_process = self._loop.subprocess_exec
        self._loop.subprocess_exec = self._note_process  # type: ignore[method-assign]
        self._thread = threading.Thread(target=self._loop.run_forever, name="gui-harness browser", daemon=True)
        self._thread.start()

    async def _note_process(self, *arguments: Any, **options: Any) -> Any:
        started = await self._start_process(*arguments, **options)
        self._processes.append(started[0])
        return started

    @property
    def died(self) -> bool:
        """Whether Playwright's own process has ended. It has no event for that, and its calls then never return."""
        return any(process.get_returncode() is not None for process in self._processes)

    @property
    def running(self) -> bool:
        return not self._loop.is_closed()

    def run(self, work: Coroutine[Any, Any, T], seconds: float, check: Callable[[], None] = lambda: None) -> T:
        """Raises `TimeoutError` when the time is up. `check` is called while waiting, and may raise to give up."""
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        deadline = time.monotonic() + seconds
        try:
            while not concurrent.futures.wait([future], _GLANCE).done:
                check()
                if time.monotonic() >= deadline:
                    raise TimeoutError
            return future.result()
        finally:
            future.cancel()

    def stop(self) -> None:
        self.run(_cancel_the_rest(), 10)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


async def _cancel_the_rest() -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks, timeout=2)
