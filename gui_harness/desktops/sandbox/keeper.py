"""Our end of the line to `keeper_process`."""

from __future__ import annotations

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gui_harness.core.errors import ActionFailed
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.sandbox import keeper_process

# A socket's path may have 107 bytes, and programs add up to 70 of them to the temporary folder's.
_MAX_PARENT_LENGTH = 16


class Keeper:
    """Owns a temporary folder and the processes started through it."""

    def __init__(self, work_dir: Path) -> None:
        short = len(os.fsencode(tempfile.gettempdir())) <= _MAX_PARENT_LENGTH
        self.folder = Path(tempfile.mkdtemp(prefix="gui-sandbox-", dir=None if short else "/tmp"))
        for name in ("run", "tmp"):
            (self.folder / name).mkdir(mode=0o700)
        self._lock = threading.Lock()
        self._requests = 0
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        script = [keeper_process.__file__, str(self.folder), str(os.getpid()), str(work_dir.absolute())]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-X", "utf8", *script],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env={name: value for name, value in inheritable_environment().items() if name.startswith("LD_")},
                start_new_session=True,
            )

    def ask(self, request: Mapping[str, object], descriptors: Sequence[int] = ()) -> dict[str, Any]:
        with self._lock:
            self._requests += 1
            if self._process.poll() is None:
                with contextlib.suppress(ConnectionError):
                    socket.send_fds(
                        self._channel, [json.dumps({**request, "id": self._requests}).encode()], descriptors
                    )
                    # An interrupted request leaves its reply behind.
                    while packet := self._channel.recv(keeper_process.MAX_PACKET):
                        if (reply := json.loads(packet))["id"] == self._requests:
                            return dict(reply)
        raise ActionFailed("The sandbox has closed.", reason="desktop_lost")

    def spawn(self, command: Sequence[str], variables: Mapping[str, str], folder: Path, output: int) -> Kept:
        reply = self.ask({"command": list(command), "variables": dict(variables), "folder": str(folder)}, [output])
        if "error" in reply:
            raise OSError(reply["error"])
        return Kept(reply["pid"], self)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._channel.close()


class Kept(NamedTuple):
    pid: int
    keeper: Keeper

    def poll(self) -> int | None:
        code: int | None = self.keeper.ask({"poll": self.pid})["code"]
        return code
