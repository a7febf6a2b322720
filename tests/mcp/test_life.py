"""Cancelling, leaving, and what is on standard output. These speak the protocol by hand, to see every byte."""

import contextlib
import json
import subprocess
import sys

from gui_harness.engine.trace import list_runs
from tests.support.command import COMMAND
from tests.support.desktop import wait_until
from tests.support.plugins import plant
from tests.support.processes import below, living

CHATTY = """
import os
from gui_harness.plugins import hookimpl
print("printed at import")

@hookimpl
def on_event(event):
    os.write(1, b"written in a run\\n")
"""


class Wire:
    def __init__(self, process):
        self.process = process

    def send(self, method, number=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": number} if number else {})
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def run(self, number, task):
        self.send("tools/call", number, name="run", arguments={"task": task})

    def reply(self, number):
        return next(reply for reply in map(json.loads, self.process.stdout) if reply.get("id") == number)


@contextlib.contextmanager
def server(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "mcp", "--sandbox"], cwd=folder, **pipes) as process:
        try:
            wire = Wire(process)
            client = {"name": "test", "version": "1"}
            wire.send("initialize", 1, protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            wire.reply(1)
            wire.send("notifications/initialized")
            yield wire
        finally:
            process.kill()


def statuses(home):
    return sorted(run["status"] for run in list_runs(home / "runs"))


def leave_in_a_run(wire, home, leave):
    """Returns the exit code, once the run has been stopped in good order and the desktop has closed."""
    before = statuses(home)
    wire.run(9, "wait 999 seconds")
    wait_until(lambda: "running" in statuses(home), 120)
    desktop = below(wire.process.pid)
    assert desktop
    leave()
    code = wire.process.wait(60)
    assert statuses(home) == [*before, "stopped"]
    wait_until(lambda: not living(desktop))
    return code


def test_cancelling_and_leaving_with_only_the_protocol_on_stdout(tmp_path, home, monkeypatch, capfd):
    monkeypatch.setenv("PYTHONPATH", str(plant(tmp_path / "site", chatty=CHATTY)), prepend=":")
    with server(tmp_path) as wire:
        wire.run(2, "wait 999 seconds")
        wire.run(3, "wait 999 seconds")
        wait_until(lambda: statuses(home) == ["running"], 120)
        wire.send("notifications/cancelled", requestId=3)
        wire.send("ping", 4)
        wire.reply(4)
        wire.send("notifications/cancelled", requestId=2)
        print("this is no message", file=wire.process.stdin)
        wire.run(5, "wait 0 seconds")
        assert not wire.reply(5)["result"]["isError"]
        assert statuses(home) == ["done", "stopped"]
        assert leave_in_a_run(wire, home, wire.process.stdin.close) == 0
        assert all(json.loads(line) for line in wire.process.stdout)
    log = capfd.readouterr().err
    assert "printed at import" in log
    assert "written in a run" in log


def test_a_signal_ends_the_run_and_the_desktop(tmp_path, home):
    with server(tmp_path) as wire:
        assert leave_in_a_run(wire, home, wire.process.terminate) == 130


def test_a_missing_extra_names_the_install_command():
    code = "import sys; sys.modules['mcp'] = None; from gui_harness.cli import main; main()"
    ran = subprocess.run([sys.executable, "-c", code, "mcp"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert 'pip install "gui-harness[mcp]"' in ran.stderr
