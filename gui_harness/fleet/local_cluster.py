"""Starts a private Ray cluster on this machine."""

from __future__ import annotations

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NamedTuple

from gui_harness.core.errors import HarnessError, UsageError

NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0"}
# Despite its name, this holds on every system: Ray binds to loopback, and asks no outside address for its own.
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Ray gives a node 30 seconds to start, which a loaded machine can miss.
_MOST_STARTS = 3
_LONGEST_SOCKET_PARENT = 16
# Ray keeps the first token that a process gives it.
_TOKEN = secrets.token_hex(32)


class LocalCluster(NamedTuple):
    address: str
    # What a driver needs in its environment before it imports Ray.
    environment: dict[str, str]


def require_ray() -> None:
    if find_spec("ray") is None:
        raise UsageError(
            'The fleet needs Ray. Install it with: pip install "gui-harness[fleet]", '
            "or in a clone with: scripts/install.sh --extras fleet"
        )


@contextmanager
def local_cluster(nodes: int = 1) -> Iterator[LocalCluster]:
    """It has a session of its own, which Ctrl-C does not reach, and it ends when this process does, in any way."""
    ours = {**NO_REPORTS, **LOOPBACK, "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": _TOKEN}
    short = sys.platform == "win32" or len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SOCKET_PARENT
    for _ in range(_MOST_STARTS):
        folder = tempfile.mkdtemp(prefix="gui-ray-", dir=None if short else "/tmp")
        command = [sys.executable, "-P", "-m", f"{__package__}.node", folder, str(nodes)]
        environment = {**os.environ, **ours, "TMPDIR": folder, "RAY_gcs_server_port_wait_time_s": "300"}
        pipe = subprocess.PIPE
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=log, env=environment, start_new_session=True, text=True
            )
            assert process.stdin and process.stdout
            try:
                if address := process.stdout.readline().strip():
                    yield LocalCluster(address, ours)
                    return
            finally:
                process.stdin.close()
                process.wait()
                process.stdout.close()
                shutil.rmtree(folder, ignore_errors=True)
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    raise HarnessError(f"Ray did not start: {cause}\nFree some memory or processor time, or install the extra again.")
