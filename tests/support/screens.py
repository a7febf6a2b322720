"""Real VNC and RDP servers on loopback, and a link to them that can be slowed and cut."""

import contextlib
import json
import os
import queue
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest

from gui_harness import Harness
from gui_harness.core.desktop import Program
from tests.support.command import gui_agent
from tests.support.desktop import open_sandbox, wait_until

PASSWORD = "s3same-7"
NAME = "Zoë Иванова 山田 Ωμέγα"
SCREENS = Path(__file__).parents[1] / "screens"
FORM = ("/usr/bin/python3", str(SCREENS / "form.py"))
_XRDP = """[Globals]
port=tcp://127.0.0.1:{port}
fork=false
tcp_nodelay=true
security_layer=tls
certificate={folder}/cert.pem
key_file={folder}/key.pem
autorun=screen
allow_channels=true
bitmap_compression=true
max_bpp=32
new_cursors=true
[Logging]
LogFile={folder}/xrdp.log
EnableSyslog=false
[Channels]
cliprdr=true
[screen]
name=screen
lib=libvnc.so
ip=127.0.0.1
port={vnc_port}
username=ask
password=ask
{channels}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


def await_listener(port):
    """Without connecting, which a server would count as a failed login."""
    wait_until(lambda: f"0100007F:{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text())


def doctor(spec, *flags, **variables):
    """What `gui-agent doctor` finds of one desktop."""
    ran = gui_agent("doctor", "--json", "--desktop", spec, *flags, env=os.environ | variables)
    [found] = [check for check in json.loads(ran.stdout)["checks"] if check["name"] == "chosen desktop"]
    assert (ran.returncode == 0) == found["ok"]
    return found["ok"], " ".join(str(value) for value in found.values())


def run_in(sandbox, *command):
    return sandbox.launch(Program(command[0], tuple(map(str, command)), False))


@contextlib.contextmanager
def tigervnc(folder, *flags):
    """A sandbox whose X server is TigerVNC's, at its attribute `port`."""
    port, stand_in = free_port(), folder / "bin" / "Xvfb"
    secret = subprocess.run(["tigervncpasswd", "-f"], input=PASSWORD.encode(), capture_output=True, check=True).stdout
    (folder / "passwd").write_bytes(secret)
    stand_in.parent.mkdir()
    stand_in.write_text(
        '#!/bin/sh\nfor cookie; do :; done\nexec Xtigervnc -displayfd 1 -auth "$cookie" -nolisten tcp -dpi 96 '
        f"-geometry 1000x700 -depth 24 -rfbport {port} -interface 127.0.0.1 -localhost -UseBlacklist=0 "
        f"-SecurityTypes VncAuth -PasswordFile {folder}/passwd {' '.join(flags)}\n"
    )
    stand_in.chmod(0o755)
    with contextlib.ExitStack() as running:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PATH", str(stand_in.parent), prepend=os.pathsep)
            sandbox = running.enter_context(open_sandbox(folder))
        sandbox.port = port
        yield sandbox


def xrdp(sandbox, folder, *, unicode_clipboard=True):
    """Serve a `tigervnc` sandbox by RDP until it ends. Gives the port and the certificate's fingerprint."""
    port, number = free_port(), sandbox.environment["DISPLAY"][1:]
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    subprocess.run(make.split(), cwd=folder, capture_output=True, check=True)
    shown = subprocess.check_output("openssl x509 -in cert.pem -noout -sha256 -fingerprint".split(), cwd=folder)
    channels = ""
    if unicode_clipboard:
        # Where its sockets go is compiled in.
        sockets = Path("/run/xrdp/sockdir")
        (sockets / str(os.getuid())).mkdir(parents=True, exist_ok=True)
        run_in(sandbox, "/usr/sbin/xrdp-chansrv")
        found = wait_until(lambda: next(sockets.rglob(f"xrdp_chansrv_socket_{number}"), None))
        channels = f"chansrvport={found}"
    (folder / "xrdp.ini").write_text(_XRDP.format(port=port, folder=folder, vnc_port=sandbox.port, channels=channels))
    run_in(sandbox, "/usr/sbin/xrdp", "--nodaemon", "--config", folder / "xrdp.ini")
    await_listener(port)
    return port, shown.decode().partition("=")[2].strip()


class Link:
    """Passes connections on to a port, `delay` seconds late each way. `sent` is all that clients have sent."""

    def __init__(self, port, delay=0.0):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.delay, self.sent = self._listener.getsockname()[1], delay, bytearray()
        # The link breaks once it has passed on bytes from the client of which this is true.
        self.breaks_at = lambda data: False
        self._ends = []
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def _accept(self, port):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                self._ends += [near, far]
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    waiting = queue.SimpleQueue()
                    threading.Thread(target=self._take, args=(source, waiting), daemon=True).start()
                    threading.Thread(target=self._give, args=(sink, waiting, sink is far), daemon=True).start()

    def _take(self, source, waiting):
        with contextlib.suppress(OSError):
            while data := source.recv(2**20):
                waiting.put((time.monotonic() + self.delay, data))
        waiting.put((0, b""))

    def _give(self, sink, waiting, from_client):
        with contextlib.suppress(OSError):
            for due, data in iter(waiting.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
                if from_client:
                    self.sent += data
                    if self.breaks_at(data):
                        self.cut()
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        for end in self._ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._ends.append(self._listener)
        self.cut()
        for end in self._ends:
            end.close()


@contextlib.contextmanager
def visitor_form(sandbox, file, *arguments):
    run_in(sandbox, *FORM, file, *arguments)
    window = wait_until(lambda: next((w for w in sandbox.windows() if w.title == "Visitor" and w.focused), None), 120)
    try:
        yield window
    finally:
        os.kill(window.pid, signal.SIGTERM)
        wait_until(lambda: all(each.id != window.id for each in sandbox.windows()))


def record_a_visit(spec, file, **arguments):
    """Replay the one flow that every kind of screen must pass, and judge it by the form's own file."""
    with Harness(spec, work_dir=file.parent, timeout=60, **arguments) as gui:
        result = gui.replay(SCREENS / "visit.flow", variables={"name": NAME})
    assert result.status == "verified", result.summary
    assert json.loads(file.read_text()) == {"name": NAME, "country": "Japan", "parking": True}
    return result


def fill_the_awkward_form(gui, file, line_breaks=("\n",)):
    """Lines reach the notes whole, and a name that the form cuts short is not saved."""
    notes = "Двор 3\n  side door"
    result = gui.run('type "${notes}" into the Notes field; click the Save button', variables={"notes": notes})
    assert result.success, result.summary
    saved = wait_until(lambda: file.exists() and json.loads(file.read_text()))
    assert saved["notes"] in [notes.replace("\n", each) for each in line_breaks]
    result = gui.run('type "Bartholomew Jones" into the Name field; click the Save button')
    assert result.status == "failed", result.summary
    assert json.loads(file.read_text())["name"] == "Nobody"
