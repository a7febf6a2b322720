"""A clone of this repository in the real OpenProgram host, called through the host's web backend."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.desktop import wait_until
from tests.support.planning import AGREED, DONE, plan

ROOT = Path(__file__).parents[2]
SAVE = [
    plan(
        {"do": "open", "program": "Mousepad"},
        {"do": "type", "text": "Dear Ada"},
        {"do": "press", "keys": "ctrl+s", "expect": "Name"},
        {"do": "type", "text": "hello.txt", "target": "the Name field"},
        {"do": "press", "keys": "enter"},
        checks=[{"file": "hello.txt", "contains": "Ada"}],
    ),
    DONE,
    AGREED,
]
CALL = """
import json, sys, urllib.request
from websockets.sync.client import connect
with connect(f"ws://{sys.argv[1]}/ws", proxy=None, max_size=None) as frames:
    body = json.dumps({"kwargs": {"task": "Greet Ada in hello.txt", "max_steps": 8}}).encode()
    request = urllib.request.Request(f"http://{sys.argv[1]}/api/function/gui_agent", body)
    request.add_header("Content-Type", "application/json")
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    for frame in frames:
        print(frame)
        message = json.loads(frame)
        if message["type"] == "chat_response" and message["data"].get("type") == "result":
            break
"""


class Provider(BaseHTTPRequestHandler):
    """The streaming model server that the host calls."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"status": "ok"}')

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        ours = "SCREEN (data" in body
        self.server.requests += [json.loads(body)] if ours else []
        text = json.dumps(SAVE[len(self.server.requests) - 1]) if ours else "A title"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for delta, finish in (({"role": "assistant", "content": text}, None), ({}, "stop")):
            chunk = {"id": "1", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def install_host(folder, environment):
    """The host in an environment of its own, which borrows our dependencies but not our package."""
    uv = Path(sys.executable).with_name("uv")
    if not uv.exists():
        pytest.skip("uv, which scripts/test installs, is needed to install the host")
    python = folder / "bin" / "python"
    subprocess.run([uv, "venv", "-q", "-p", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "-q", "-p", python, "openprogram==0.5.0"], check=True)
    [packages] = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    subprocess.run([folder / "bin" / "openprogram", "programs", "uninstall", "gui"], env=environment, check=True)
    clone = packages / "openprogram" / "functions" / "agentics" / "our-clone"
    shutil.copytree(ROOT / "gui_harness", clone / "gui_harness")
    shutil.copy(ROOT / "pyproject.toml", clone)
    return python, clone


@pytest.mark.heavy
@pytest.mark.timeout(600)
def test_the_host_lists_our_form_and_a_call_changes_a_desktop(tmp_path):
    provider = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    provider.requests = []
    threading.Thread(target=provider.serve_forever, daemon=True).start()
    home, work = tmp_path / "home", tmp_path / "work"
    (home / ".openprogram").mkdir(parents=True)
    work.mkdir()
    enabled = {"claude-code": {"enabled": True, "enabled_models": ["claude-sonnet-4"]}}
    (home / ".openprogram" / "config.json").write_text(json.dumps({"providers": enabled}))
    environment = {
        **{name: os.environ[name] for name in ("PATH", "GUI_AGENT_HOME")},
        "HOME": str(home),
        "OPENPROGRAM_NO_AUTO_UPDATE": "1",
        "OPENPROGRAM_DEBUG_REGISTRY": "1",
        "AGENTIC_PROVIDER": "claude-code",
        "CLAUDE_MAX_PROXY_URL": f"http://127.0.0.1:{provider.server_port}",
        "GUI_AGENT_DESKTOP": "sandbox",
        "GUI_AGENT_WORK_DIR": str(work),
    }
    python, clone = install_host(tmp_path / "host", environment)
    options = {"env": environment, "cwd": work, "text": True}
    probe = "import sys, openprogram.functions, gui_harness.main as m; print(m.__file__, 'cv2' in sys.modules)"
    assert subprocess.check_output([python, "-c", probe], **options).split()[-2:] == [
        f"{clone}/gui_harness/main.py",
        "False",
    ]

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    factory = ["--factory", "openprogram.webui.server:create_app", "--host", "127.0.0.1", "--port", str(port)]
    server = subprocess.Popen([python, "-m", "uvicorn", *factory], **options)

    def listed():
        try:
            return json.load(urllib.request.urlopen(f"http://127.0.0.1:{port}/api/functions"))
        except OSError:
            return None

    try:
        forms = {each["name"]: each for each in wait_until(listed, 120)}
        frames = subprocess.check_output([python, "-c", CALL, f"127.0.0.1:{port}"], timeout=300, **options)
    finally:
        server.kill()
        server.wait()
        provider.shutdown()
    assert {"gui_agent", "gui_locate", "gui_replay"} <= forms.keys()
    fields = {each["name"]: each for each in forms["gui_agent"]["params_detail"]}
    assert (fields["task"]["multiline"], fields["max_steps"]["options"]) == (True, [5, 15, 30, 60])
    assert (work / "hello.txt").read_text() == "Dear Ada"
    assert "verified" in frames.splitlines()[-1]
    assert all(phase in frames for phase in ("gui_observe", "gui_plan", "gui_act", "gui_verify"))
    assert [json.dumps(request).count('"type": "image_url"') for request in provider.requests] == [1, 1, 1]
    assert not any(request.get("tools") for request in provider.requests)
