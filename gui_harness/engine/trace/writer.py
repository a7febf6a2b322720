"""Listens to a run and writes its folder."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from gui_harness.core.events import Event, RunFinished, StepFinished
from gui_harness.core.frame import Frame
from gui_harness.engine.trace import folders
from gui_harness.engine.trace.abridging import abridge
from gui_harness.engine.trace.report import write_report
from gui_harness.engine.trace.screenshots import Screenshots
from gui_harness.engine.trace.thinning import Numbered, Thinning

# When this many frames wait to be encoded, the run waits too, so that memory stays flat and none is lost.
_WAITING_FRAMES = 4


class TraceWriter:
    """The listener of one run. A disk that fails never ends the run: `notify` hears of it, once.

    A `brief` trace keeps only its last picture if the run is verified.
    """

    def __init__(self, runs_dir: Path, *, notify: Callable[[str], None] | None = None, brief: bool = False) -> None:
        now = datetime.now(UTC)
        self.run_dir = runs_dir / folders.new_name(now)
        self._notify = notify
        self._brief = brief
        self._fault: Exception | None = None
        self._began = time.monotonic()
        self._events = 0
        self._thinning = Thinning()
        self._steps_kept: set[int] = set()
        self._file: BinaryIO | None = None
        self._torn = False
        self._writing = threading.Lock()
        self._held = ExitStack()
        self._screenshots = Screenshots(self.run_dir)
        self._room = threading.Semaphore(_WAITING_FRAMES)
        self._background = ThreadPoolExecutor(1, "trace")
        with self._surviving():
            self.run_dir.mkdir(mode=0o700, parents=True)
            self._held.enter_context(folders.live_lock(self.run_dir))
            self._file = self._held.enter_context((self.run_dir / folders.TRACE).open("xb", buffering=0))
            (self.run_dir / folders.TRACE).chmod(0o600)
            self._append({"kind": "trace", "version": folders.VERSION, "started": now.isoformat("T", "seconds")})
        self._background.submit(folders.prune, runs_dir, now)

    def __call__(self, event: Event) -> None:
        if self._file is not None:
            self._record(event)
        if isinstance(event, RunFinished):
            self.close(abridged=self._brief and event.result.status == "verified")
        self._tell_fault()

    def close(self, *, abridged: bool = False) -> None:
        """Store the waiting screenshots and write the report. Later events are ignored."""
        self._background.shutdown()
        with self._writing:
            file, self._file = self._file, None
        with self._surviving(), self._held:
            if file:
                file.close()
                if abridged and not self._fault:
                    abridge(self.run_dir)
                write_report(self.run_dir)
        self._tell_fault()

    def _record(self, event: Event) -> None:
        with self._writing:
            self._events += 1
            due = list(self._thinning.feed(Numbered(event, self._events, round(time.monotonic() - self._began, 3))))
        for entry in due:
            with self._surviving():
                self._write(entry)

    def _write(self, entry: Numbered) -> None:
        event = entry.event
        if isinstance(event, StepFinished):
            self._steps_kept.add(event.record.number)
        elif isinstance(event, RunFinished):
            history = tuple(record for record in event.result.history if record.number in self._steps_kept)
            result = {**replace(event.result, history=history).to_dict(), "steps_taken": event.result.steps_taken}
            self._append({"kind": event.kind, "result": result, "event": entry.number, "at": entry.at})
            return
        if entry.words:
            self._append({**event.to_dict(), "event": entry.number, "at": entry.at})
        frame: Frame | None = getattr(event, "frame", None)
        if entry.picture and frame is not None and frame.captured and frame.box.area:
            self._room.acquire()
            self._background.submit(self._store, entry.number, frame)

    def _store(self, index: int, frame: Frame) -> None:
        # The line follows the file, so that a crash leaves no line that names a missing picture.
        with self._surviving():
            name = self._screenshots.store(frame.pixels)
            self._append({"kind": "screenshot", "event": index, "file": name, "box": list(frame.box)})
        self._room.release()

    def _append(self, entry: dict[str, Any]) -> None:
        line = json.dumps(entry, ensure_ascii=False, default=_number).encode(errors="backslashreplace") + b"\n"
        with self._writing:
            if self._file is None:
                return
            rest = b"\n" + line if self._torn else line
            while rest:
                written = self._file.write(rest)
                rest = rest[written:]
                self._torn = bool(rest)

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - a listener's boundary; `_tell_fault` reports it
            self._fault = self._fault or error

    def _tell_fault(self) -> None:
        if self._fault and self._notify:
            notify, self._notify = self._notify, None
            notify(
                f"The trace in {self.run_dir} is incomplete ({self._fault}). "
                "Free some disk space, or set GUI_AGENT_HOME to a folder that can be written to."
            )


def _number(value: Any) -> Any:
    """A plugin's coordinates may be numpy's numbers."""
    return value.item()
