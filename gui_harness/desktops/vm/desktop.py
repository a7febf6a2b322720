"""The `vm` desktop."""

from __future__ import annotations

import contextlib
import json
import math
import ntpath
import posixpath
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gui_harness.core.desktop import DesktopOptions, FileInfo, Launched, Program, ShellResult
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops import programs
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.machine import MAX_FILE_BYTES, TIMED_OUT
from gui_harness.desktops.native import applications, beneath, clipboard, files, mouse, processes
from gui_harness.desktops.relayed import RelayedDesktop, windows_from
from gui_harness.desktops.space import Space
from gui_harness.desktops.trees.outline import Outline
from gui_harness.desktops.vm import screenshots, wire
from gui_harness.desktops.vm.server import Absent, BadReply, Request, Server, json_fields
from gui_harness.desktops.vm.xml_tree import read_xml

_TIMEOUT = 30.0
# The server ends any command after 120 s.
_LONGEST_SHELL = 110.0
# The windows of a screen that has not changed are listed again after this long.
_WINDOWS_LIFE = 0.5
_REST_AFTER_A_BAD_TREE = 60.0


@dataclass(frozen=True)
class _Started:
    name: str
    note: Callable[[], bytes | None]

    def failure(self) -> str | None:
        cause = self.note()
        return f"{self.name} {cause.decode(errors='replace')}" if cause else None


class VmDesktop(RelayedDesktop):
    def __init__(self, options: DesktopOptions) -> None:
        self._server = Server(options.argument, _timeout(options.settings), options.control)
        self._system = "linux"
        try:
            self._inputs = self._screen_size()
        except ActionFailed as error:
            raise UsageError(str(error)) from None
        # A server that runs no Python can still be looked at.
        system, self._home, self._temporary = self._ask_or((processes.about, ()), ["linux", "~", "/tmp"])
        super().__init__(system, options.control)
        self._paths = ntpath if system == "win32" else posixpath
        self._folder = self._home
        self._folder = self._absolute(options.settings.get("folder", self._home))
        self._png = b""
        self._eraser = screenshots.PointerEraser()
        self._windows: list[Window] = []
        self._windows_expire = self._tree_rests_until = -math.inf

    def _screen_size(self) -> Box:
        def parse(body: bytes) -> Box:
            if not (box := Box(0, 0, *json_fields(body, width=int, height=int))).area:
                raise BadReply("The screen has no size.")
            return box

        try:
            return self._server.read(Request("POST", "/screen_size"), parse)
        except BadReply:
            # The server has no answer on macOS.
            if size := self._ask_or((mouse.screen_size, ()), None):
                return Box(0, 0, *size)
            raise

    def _ask_each(self, *calls: wire.Call) -> list[Any]:
        """For each call, its result or an `ActionFailed`."""
        request = Request.running("/execute", wire.command_for(calls, self._system))
        try:
            results = self._server.read(request, wire.results_in)
        except BadReply as fault:
            return [fault] * len(calls)
        return results if len(results) == len(calls) else [BadReply("The VM's Python gave no output.")] * len(calls)

    def _ask_or(self, call: wire.Call, otherwise: Any) -> Any:
        (result,) = self._ask_each(call)
        return otherwise if isinstance(result, ActionFailed) else result

    def _ask(self, function: Callable[..., object], *arguments: object) -> Any:
        return _only(self._ask_each((function, arguments)))

    def _send(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        self._act((function, arguments))

    def _act(self, call: wire.Call, more_seconds: float = 0) -> Any:
        request = Request.running("/execute", wire.command_for([call], self._system))
        self._windows_expire = -math.inf
        body = self._server.act(request, more_seconds)
        try:
            return _only(wire.results_in(body) or [None])
        except BadReply as fault:
            raise self._server.unknown_outcome(fault) from None

    def _grab(self) -> tuple[Frame, Space]:
        """An unchanged screen costs one request and no decoding. A changed one costs one more, with its windows."""

        def parse(png: bytes) -> tuple[bytes, Frame | None]:
            return png, None if self._latest and png == self._png else screenshots.decode(png)

        png, shot = self._server.read(Request("GET", "/screenshot"), parse)
        if shot is None:
            return self._seen()
        if self._latest and self._latest[0].box != shot.box:
            self._inputs = self._screen_size()
        space = Space(shot.box, self._inputs)
        listed, patch = self._ask_each((self._manager.windows, ()), (beneath.pointer, ()))
        self._note_windows(listed)
        patched = screenshots.with_patch(shot, patch) if space.frame == space.inputs else None
        frame = patched or self._eraser.erase(shot, self._pointer_box(space))
        self._png = png
        return frame, space

    def _pointer_box(self, space: Space) -> Box | None:
        with contextlib.suppress(BadReply, ValueError, TypeError):
            at = Point(*map(int, self._server.read(Request("GET", "/cursor_position"), json.loads)))
            return space.box_to_frame(screenshots.pointer_box(at))
        return None

    def _note_windows(self, listed: Any) -> None:
        self._windows = [] if isinstance(listed, ActionFailed) else windows_from(listed)
        self._windows_expire = time.monotonic() + _WINDOWS_LIFE

    def _native_windows(self) -> Sequence[Window]:
        if time.monotonic() >= self._windows_expire:
            self._note_windows(self._ask_or((self._manager.windows, ()), []))
        return self._windows

    def _read_trees(self, windows: Sequence[Window]) -> Sequence[Outline]:
        """After a failure the pixels carry on alone for a while, since each try could take the whole timeout."""
        if time.monotonic() < self._tree_rests_until:
            return ()
        try:
            request, seconds = Request("GET", "/accessibility"), 2 * self._server.seconds
            return read_xml(*self._server.read(request, lambda body: json_fields(body, AT=str), seconds))
        except ActionFailed:
            self._tree_rests_until = time.monotonic() + _REST_AFTER_A_BAD_TREE
            raise

    def read_clipboard(self) -> str:
        return str(self._ask(clipboard.read))

    @cached_property
    def _installed(self) -> list[programs.Application]:
        if self._system != "linux":
            return programs.named_commands(self._ask_or((applications.commands, ()), {}))
        entries, present = self._ask_or((applications.menu_entries, ()), ({}, []))
        found = (programs.parse_entry(stem, text, "", present.__contains__) for stem, text in entries.items())
        return [application for each in found for application in each]

    def find_program(self, name: str) -> Program:
        return programs.choose_program(name, self._installed, lambda command: self._ask(applications.which, command))

    def applications(self) -> Sequence[Program]:
        return [application.program for application in self._installed]

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        note = self._paths.join(self._temporary, f"gui-harness-{uuid.uuid4().hex}.txt")
        call = processes.attend, ([*program.command, *arguments], self._folder, note)
        self._server.act(Request.running("/setup/launch", wire.command_for([call], self._system)))
        return _Started(program.name, lambda: self.read_file(note))

    def _absolute(self, path: str) -> str:
        at_home = path == "~" or path.startswith("~/")
        return str(self._paths.join(self._home, path[2:]) if at_home else self._paths.join(self._folder, path))

    def read_file(self, path: str) -> bytes | None:
        try:
            return self._server.read(Request.for_file(self._absolute(path), MAX_FILE_BYTES), bytes)
        except Absent:
            return None

    def file_info(self, path: str) -> FileInfo | None:
        found = self._ask(files.about, self._absolute(path))
        return FileInfo(*found) if found else None

    def run_shell(self, command: str, seconds: float) -> ShellResult:
        seconds = min(seconds, _LONGEST_SHELL)
        code, output = self._act((processes.shell, (command, self._folder, seconds)), seconds) or (0, "")
        if code is None:
            return ShellResult(TIMED_OUT, f"{output}\n[ended at the time limit of {seconds:g} s]".lstrip())
        return ShellResult(code, output)

    def claim(self, stop: Callable[[str], None]) -> contextlib.AbstractContextManager[Any]:
        """Each input releases its own keys in the VM, whatever becomes of us."""
        vars(self).pop("_installed", None)
        return exclusive(self._server.name)


def _only(results: list[Any]) -> Any:
    if isinstance(results[0], ActionFailed):
        raise results[0]
    return results[0]


def _timeout(settings: Mapping[str, str]) -> float:
    if unknown := settings.keys() - {"timeout", "folder"}:
        raise UsageError(f'A VM has no setting "{min(unknown)}". It has: folder, timeout.')
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(settings.get("timeout", _TIMEOUT))) <= 3600:
            return seconds
    raise UsageError(f'vm.timeout cannot be "{settings["timeout"]}". Give seconds, up to 3600.')
