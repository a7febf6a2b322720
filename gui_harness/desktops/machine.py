"""Programs, files and the shell of a desktop that is on this machine."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Protocol

from gui_harness.core.desktop import Desktop, DesktopOptions, FileInfo, Launched, Program, ShellResult
from gui_harness.core.errors import ActionFailed
from gui_harness.desktops import programs
from gui_harness.desktops.native import applications, files

MAX_FILE_BYTES = 256 * 2**20
MAX_OUTPUT_BYTES = 64 * 2**10
TIMED_OUT = 124


class Process(Protocol):
    @property
    def pid(self) -> int: ...

    def poll(self) -> int | None: ...


# Starts a command as the leader of a process group, given its variables, its folder and the descriptor for its output.
Spawn = Callable[[Sequence[str], Mapping[str, str], Path, int], Process]


def spawn_child(command: Sequence[str], variables: Mapping[str, str], folder: Path, output: int) -> Process:
    child = subprocess.Popen(
        command,
        env=variables,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    threading.Thread(target=child.wait, name="gui-harness reaper", daemon=True).start()
    return child


class Started:
    """A program with its output in a nameless file, which unlike a pipe lets it outlive us."""

    def __init__(self, name: str, process: Process, log: IO[bytes], *, private: bool = False) -> None:
        self._name, self._process, self._log, self._private = name, process, log, private

    def is_running(self) -> bool:
        return self._process.poll() is None

    def end(self) -> bool:
        if ends := self._private and self.is_running():
            _kill_group(self._process)
        return ends

    def failure(self) -> str | None:
        code = self._process.poll()
        if not code:
            return None
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 600))
        said = " ".join(self._log.read().decode(errors="replace").strip().splitlines()[-3:])
        ending = f"exit code {code}" if code > 0 else f"signal {-code}"
        return f"{self._name} ended with {ending}" + (f": {said}" if said else ".")

    def __del__(self) -> None:
        self._log.close()


class _Output(threading.Thread):
    """Empties a pipe, and keeps the start and the end of what came through it."""

    def __init__(self, pipe: int) -> None:
        super().__init__(name="gui-harness shell output", daemon=True)
        self._pipe = pipe
        self._kept = b""
        self._dropped = 0
        self.start()

    def run(self) -> None:
        half = MAX_OUTPUT_BYTES // 2
        while chunk := os.read(self._pipe, 2**16):
            kept = self._kept + chunk
            self._dropped += max(0, len(kept) - MAX_OUTPUT_BYTES)
            self._kept = kept[:half] + kept[half:][-half:]
        os.close(self._pipe)

    def text(self) -> str:
        # A program left in the background holds the pipe open, so its end may never come.
        self.join(0.5)
        kept, half = self._kept, MAX_OUTPUT_BYTES // 2
        gap = f"\n[{self._dropped} bytes left out]\n".encode() if self._dropped else b""
        return (kept[:half] + gap + kept[half:]).decode(errors="replace")


def _kill_group(process: Process) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _file(path: str, work_dir: Path, home: Path) -> Path:
    return home / path[2:] if path.startswith("~/") else work_dir / path


def read_file(path: str, work_dir: Path, home: Path) -> bytes | None:
    file = _file(path, work_dir, home)
    try:
        if not file.is_file():
            return None
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ActionFailed(f"{file} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ActionFailed(f"Could not read {file}: {error.strerror}.") from error


class Machine(Desktop):
    """The base of a desktop whose programs and files are this machine's. `variables` is all that a program inherits."""

    def __init__(self, options: DesktopOptions, variables: Mapping[str, str], spawn: Spawn = spawn_child) -> None:
        self._work_dir = options.work_dir.absolute()
        self._variables = {**variables, "PWD": str(self._work_dir)}
        self._home = Path(variables.get("HOME") or Path.home())
        self._control = options.control
        self._spawn = spawn

    def _installed(self) -> list[programs.Application]:
        if sys.platform == "linux":
            return programs.desktop_entries(self._variables)
        return programs.named_commands(applications.commands())

    def find_program(self, name: str) -> Program:
        return programs.find_program(name, self._installed(), self._variables.get("PATH"))

    def applications(self) -> Sequence[Program]:
        return [application.program for application in self._installed()]

    def _start(self, command: Sequence[str], output: int) -> Process:
        try:
            return self._spawn(command, self._variables, self._work_dir, output)
        except (OSError, ValueError) as error:
            raise ActionFailed(f"Could not start {command[0]} in {self._work_dir}: {error}") from error

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        with contextlib.ExitStack() as on_failure:
            log = on_failure.enter_context(tempfile.TemporaryFile("a+b", buffering=0))
            process = self._start([*program.command, *arguments], log.fileno())
            on_failure.pop_all()
        return Started(program.name, process, log, private=self._spawn is not spawn_child)

    def read_file(self, path: str) -> bytes | None:
        return read_file(path, self._work_dir, self._home)

    def file_info(self, path: str) -> FileInfo | None:
        try:
            found = files.about(str(_file(path, self._work_dir, self._home)))
        except (OSError, ValueError) as error:
            raise ActionFailed(f'Could not look at "{path}": {error}.') from error
        return found and FileInfo(*found)

    def run_shell(self, command: str, seconds: float) -> ShellResult:
        shell = ["powershell", "-NoProfile", "-Command"] if sys.platform == "win32" else ["/bin/sh", "-c"]
        reading, writing = os.pipe()
        output = _Output(reading)
        try:
            process = self._start([*shell, command], writing)
        finally:
            os.close(writing)
        deadline = time.monotonic() + seconds
        code = None
        try:
            while (code := process.poll()) is None and time.monotonic() < deadline:
                self._control.sleep(0.01)
        finally:
            if code is None:
                _kill_group(process)
        if code is None:
            return ShellResult(TIMED_OUT, f"{output.text()}\n[ended at the time limit of {seconds:g} s]".lstrip())
        return ShellResult(code, output.text())
