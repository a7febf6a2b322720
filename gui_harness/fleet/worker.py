"""The one worker of a desktop. It answers with data and never raises, so no message reaches Ray's logs."""

from __future__ import annotations

import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from gui_harness.core.errors import HarnessError, Stopped, UsageError
from gui_harness.core.events import Event, ModelCalled, Notice, StepStarted
from gui_harness.engine.secrets import Secrets
from gui_harness.fleet.work import Done, Ran, Work
from gui_harness.harness import Harness
from gui_harness.memory.packs import export_pack, import_pack
from gui_harness.memory.store import Store
from gui_harness.models.provider_faults import hide_keys


@dataclass(frozen=True)
class Answer:
    done: Done | None = None
    error: HarnessError | None = None
    notices: tuple[str, ...] = ()
    # What was learned since the last answer.
    pack: bytes | None = field(default=None, repr=False)
    # For the director. The item is still under way, and waits for `reply`.
    message: object = field(default=None, repr=False)


class Worker:
    """Gets `assign`, then `prepare` and `do` in turn, and last `close`. `stop` and `silence` come at any time."""

    def __init__(self) -> None:
        # A desktop and its memory belong to the thread that opened them.
        self._thread = ThreadPoolExecutor(1, initializer=_allow_interrupts)
        self._stopping = threading.Event()
        self._workspace: _Workspace | None = None
        self._called_at = time.monotonic()
        self._answers: SimpleQueue[Answer] = SimpleQueue()
        self._replies: SimpleQueue[object] = SimpleQueue()

    def assign(self, work: Work, desktop: str | None, driver_host: str) -> Answer:
        """Apart from the constructor, since Ray stores a constructor's arguments, and these hold the secrets."""

        def settle() -> None:
            self._workspace = _Workspace(work, desktop, driver_host, self._stopping, self._tell)

        return self._answer(settle)

    def prepare(self, packs: Sequence[bytes], afresh: bool) -> Answer:
        """Have the desktop ready. No item is touched, so a death here loses none."""
        return self._answer(lambda: self._assigned.prepare(packs, afresh))

    def do(self, item: Any) -> Answer:
        return self._answer(lambda: self._assigned.do(item))

    def reply(self, reply: object) -> Answer:
        """To the message of the last answer."""
        self._replies.put(reply)
        return self._next_answer()

    def stop(self) -> None:
        self._stopping.set()
        if self._workspace and (gui := self._workspace.gui):
            gui.session.stop()

    def silence(self) -> float:
        """For how long the present call has shown no sign of life. A suite's runs cannot be seen from here."""
        gui = self._workspace.gui if self._workspace else None
        return min(time.monotonic() - self._called_at, gui.session.silence()) if gui else 0.0

    def close(self) -> Answer:
        return self._answer(lambda: self._workspace.close() if self._workspace else None)

    @property
    def _assigned(self) -> _Workspace:
        assert self._workspace is not None
        if self._stopping.is_set():
            raise Stopped("Stopped by the user.", reason="unstarted")
        return self._workspace

    def _answer(self, call: Callable[[], Done | None]) -> Answer:
        def ended(future: Future[Done | None]) -> None:
            error = future.exception()
            self._answers.put(Answer(error=self._portable(error)) if error else Answer(future.result()))

        self._thread.submit(call).add_done_callback(ended)
        return self._next_answer()

    def _next_answer(self) -> Answer:
        self._called_at = time.monotonic()
        answer = self._answers.get()
        return self._workspace.with_news(answer) if self._workspace else answer

    def _tell(self, message: object) -> Any:
        self._answers.put(Answer(message=message))
        return self._replies.get()

    def _portable(self, error: BaseException) -> HarnessError:
        said = str(error) if isinstance(error, HarnessError) else f"{type(error).__name__}: {error}"
        kind = next((kind for kind in (UsageError, Stopped) if isinstance(error, kind)), HarnessError)
        reason = error.reason if isinstance(error, HarnessError) else "crash"
        return kind(hide_keys(self._workspace.secrets.redact(said) if self._workspace else said), reason=reason)


class _Workspace:
    """Its memory is a copy, so that a fleet neither reads nor changes that of the machine it runs on."""

    def __init__(
        self,
        work: Work,
        desktop: str | None,
        driver_host: str,
        stopping: threading.Event,
        tell: Callable[[object], Any],
    ) -> None:
        self.desktop, self.tell = desktop, tell
        self.gui: Harness | None = None
        self.listener: Callable[[Event], None] = self._hear
        self.secrets = Secrets(work.arguments.get("secrets") or {})
        self._work, self._stopping = work, stopping
        self._host = "" if socket.gethostname() == driver_host else f"{socket.gethostname()}:"
        self._lasting, self._opening = ExitStack(), ExitStack()
        self.folder = Path(self._lasting.enter_context(tempfile.TemporaryDirectory(prefix="gui-worker-")))
        self._store = self._lasting.enter_context(closing(Store(self.folder, work.arguments.get("app") or "desktop")))
        self._run: Callable[[Any], Done] | None = None
        self._notices: list[str] = []
        self._pack: bytes | None = None
        self._known: dict[str, float] = {}
        self._asked_model = False

    @contextmanager
    def harness(self, arguments: Mapping[str, Any]) -> Iterator[Harness]:
        gui = Harness(**{**arguments, "desktop": self.desktop, "on_event": self._hear})
        gui.session.supply(store=self._store)
        self.gui = gui
        try:
            with gui:
                yield gui
        finally:
            self.gui = None

    def prepare(self, packs: Sequence[bytes], afresh: bool) -> None:
        for pack in packs:
            import_pack(self._store, pack)
        if packs:
            self._known = self._learned()
        if afresh or not self._work.shares_desktop:
            self._run = None
            self._opening.close()
        self._run = self._run or self._opening.enter_context(self._work.open(self))

    def do(self, item: Any) -> Done:
        assert self._run is not None
        self._asked_model = False
        done = self._run(item)
        # What took a model to find is worth telling the other desktops at once.
        if self._asked_model:
            earlier, self._known = self._known, self._learned()
            self._export([name for name, when in self._known.items() if earlier.get(name) != when])
        if self._host and isinstance(ran := done.value, Ran) and ran.outcome.run_dir:
            outcome = ran.outcome.model_copy(update={"run_dir": self._host + ran.outcome.run_dir})
            return replace(done, value=ran._replace(outcome=outcome))
        return done

    def close(self) -> None:
        with self._lasting, self._opening:
            if self._store.path.exists():
                self._export(None)

    def with_news(self, answer: Answer) -> Answer:
        answer = replace(answer, notices=tuple(self._notices), pack=self._pack)
        self._notices, self._pack = [], None
        return answer

    def _learned(self) -> dict[str, float]:
        """When each name was last learned."""
        learned: dict[str, float] = {}
        for component in self._store.components():
            times = (appearance.learned for appearance in component.appearances)
            learned[component.name] = max((learned.get(component.name, 0.0), *times))
        return learned

    def _export(self, names: Sequence[str] | None) -> None:
        try:
            self._pack = export_pack(self._store, names) if names is None or names else None
        except HarnessError as error:
            self._notices.append(f"What a desktop learned is not kept. {error}")

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._notices.append(hide_keys(event.message))
        self._asked_model |= isinstance(event, ModelCalled)
        # A stop may come between two runs, or to a suite, whose harness is out of reach.
        if isinstance(event, StepStarted) and self._stopping.is_set():
            if self.gui is None:
                raise Stopped("Stopped by the user.")
            self.gui.stop()


def _allow_interrupts() -> None:
    """Ray blocks SIGINT, and the desktop's programs would inherit that."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
