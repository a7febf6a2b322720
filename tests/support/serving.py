"""`gui-agent serve` in a process of its own, and a browser for its page."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import httpx
import pytest
import uvicorn

from gui_harness.desktops.browser.chromium import COMMANDS, FLAGS
from gui_harness.web.app import make_api
from gui_harness.web.gate import Gate
from gui_harness.web.runner import Runner
from tests.support.command import COMMAND
from tests.support.desktop import wait_until

PATIENCE = 90


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    home: Path
    errors: IO

    def __post_init__(self):
        self.url, _, self.token = self.address.partition("/?token=")
        self.work = self.home / "work"
        headers = {"Authorization": f"Bearer {self.token}"}
        self.api = httpx.Client(base_url=f"{self.url}/api/", headers=headers, timeout=PATIENCE, trust_env=False)

    def get(self, path, **query):
        return self.api.get(path, params=query).raise_for_status().json()

    def start(self, task, **more):
        reply = self.api.post("runs", json={"task": task, **more})
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def finished(self, run_id):
        wait_until(lambda: self.get("state")["run"] != run_id, PATIENCE)
        return self.get(f"runs/{run_id}")

    def run(self, task, **more):
        return self.finished(self.start(task, **more))

    def question(self):
        return wait_until(lambda: self.get("state")["approval"], PATIENCE)

    def come_to_rest(self):
        self.api.post("stop")
        wait_until(lambda: not self.get("state")["run"], PATIENCE)

    @contextlib.contextmanager
    def events(self):
        with self.api.stream("GET", "events") as reply:
            yield (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))

    def log(self):
        return Path(self.errors.name).read_text()


@contextlib.contextmanager
def serving(home, *arguments, **variables):
    command = [*COMMAND, "serve", "--port", "0", "--work-dir", str(home / "work"), *map(str, arguments)]
    variables = {**os.environ, "GUI_AGENT_HOME": str(home), **variables}
    with (
        tempfile.NamedTemporaryFile() as errors,
        subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            server = Server(process, process.stdout.readline().strip(), home, errors)
            assert server.token, server.log()
            with server.api:
                yield server
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()


@contextlib.contextmanager
def serving_here(home, make_harness):
    """In a thread of this process, so that a test can hold the desktop."""
    (home / "work").mkdir()
    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as listener:
        patch.setenv("GUI_AGENT_HOME", str(home))
        runner = Runner(partial(make_harness, work_dir=home / "work"), print)
        config = uvicorn.Config(Gate(make_api(runner), "token", "127.0.0.1"), lifespan="off", log_config=None)
        web = uvicorn.Server(config)
        thread = threading.Thread(target=web.run, args=([listener],))
        thread.start()
        server = Server(None, f"http://127.0.0.1:{listener.getsockname()[1]}/?token=token", home, None)
        try:
            with server.api:
                yield server
        finally:
            runner.close()
            web.should_exit = True
            thread.join()


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    executable = next(filter(None, map(shutil.which, COMMANDS)))
    with (
        sync_playwright() as driver,
        contextlib.closing(driver.chromium.launch(executable_path=executable, args=[*FLAGS, "--disable-gpu"])) as app,
    ):
        yield app
