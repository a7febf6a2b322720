import socket
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from pathlib import Path

import numpy as np
import pytest

from gui_harness.core.control import Control
from gui_harness.core.errors import ModelError, Stopped, UsageError
from gui_harness.core.frame import encode_png
from gui_harness.core.model import Prompt
from gui_harness.models.litellm_model import LiteLLMModel
from tests.support.model_server import EMPTY, NO_CHOICES, STALL, CutOff, Failure, ModelServer

MODELS = ["openai/gpt-4o", "anthropic/claude-opus-4-7", "gemini/gemini-2.5-pro"]
PROMPT = Prompt("rules", "task")


class Unhurried(Control):
    """Notes each wait and skips it."""

    def __init__(self):
        super().__init__()
        self.waits = []

    def sleep(self, seconds):
        self.waits.append(seconds)


def connect(server, name=MODELS[0], **options):
    options.setdefault("control", Unhurried())
    return LiteLLMModel(name, api_base=server.api_base(name.partition("/")[0]), **options)


def picture(shade):
    return encode_png(np.full((20, 30, 3), shade, np.uint8))


@pytest.mark.parametrize("name", MODELS)
def test_thirty_requests_keep_their_prefix_and_end_with_their_image(name):
    with ModelServer(lambda request: "yes", max_images=1, max_markers=4) as server:
        model = connect(server, name)
        replies = [model.complete(Prompt("rules", "task", f"step {n:02}", picture(n))) for n in range(30)]
    for n, request in enumerate(server.requests):
        assert (request.provider, request.rules) == (name.partition("/")[0], "rules")
        assert request.parts == ["task", f"step {n:02}", picture(n)]
        assert request.markers == (2 if request.provider == "anthropic" else 0)
    usage = replies[-1].usage
    assert (len(server.requests), usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (30, 1000, 400, 50)
    assert 0 < usage.cost < 0.1


@pytest.mark.parametrize("name", ["openai/claude-behind-a-proxy", "Qwen/Qwen3-VL-8B", "house-model"])
def test_a_local_server_needs_no_key_and_gets_no_markers(name):
    with ModelServer(["yes"]) as server:
        reply = connect(server, name).complete(PROMPT)
    assert (reply.text, reply.usage.cost, server.requests[0].markers) == ("yes", None, 0)
    assert server.requests[0].body["model"] == name.removeprefix("openai/")


@pytest.mark.parametrize("name", MODELS)
def test_passing_faults_are_retried_and_told(name):
    control, told = Unhurried(), []
    in_a_minute = formatdate(time.time() + 100, usegmt=True)
    with ModelServer([Failure(429, 7), Failure(500), Failure(529), Failure(503, in_a_minute), "yes"]) as server:
        assert connect(server, name, control=control, notify=told.append).complete(PROMPT).text == "yes"
    asked, second, third, dated = control.waits
    assert (asked, len(told)) == (7, 4)
    assert 1 < second < third < dated <= 100


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("failure", "message", "requests"),
    [
        (Failure(401), "refused the key.*_API_KEY", 1),
        (Failure(403), "refused the key", 1),
        (Failure(404), "not found.*--model", 1),
        (Failure(400, message="No pictures here"), "No pictures here", 1),
        (Failure(429, 3600), "wait of 3600 s", 1),
        (Failure(500), "500.*in 5 tries", 5),
    ],
)
def test_lasting_faults_name_the_fix(name, failure, message, requests):
    with ModelServer(lambda request: failure) as server, pytest.raises(ModelError, match=message):
        connect(server, name).complete(PROMPT)
    assert len(server.requests) == requests


@pytest.mark.parametrize("name", MODELS)
def test_a_key_is_sent_and_never_shown(name, monkeypatch):
    key, told = "quite-private-0123", []
    monkeypatch.setenv(f"{name.partition('/')[0].upper()}_API_KEY", key)
    script = [Failure(500, message=f"Lost {key}"), Failure(401, message=f"Wrong key {key} (sk-abc***123)")]
    with ModelServer(script) as server, pytest.raises(ModelError) as raised:
        connect(server, name, notify=told.append).complete(PROMPT)
    assert key in str(server.requests[0].headers)
    shown = f"{told} {raised.value} {raised.value.__context__}"
    assert "Wrong key [hidden]" in shown
    assert key not in shown
    assert "sk-abc" not in shown


@pytest.mark.parametrize(
    ("name", "message"),
    [("anthropic/claude-opus-4-7", "Set ANTHROPIC_API_KEY"), ("gpt-4o", "Set OPENAI_API_KEY"), ("no/such", "PROVIDER")],
)
def test_a_missing_key_or_provider_fails_before_any_request(name, message, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    with ModelServer() as server:
        for variable in ("OPENAI_BASE_URL", "ANTHROPIC_API_BASE"):
            monkeypatch.setenv(variable, server.url)
        with pytest.raises(UsageError, match=message):
            LiteLLMModel(name).complete(PROMPT)
    assert not server.requests


@pytest.mark.parametrize("address", ["localhost:8000", "ftp://host", "http://", "http://host:port"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(UsageError, match="--api-base"):
        LiteLLMModel("openai/test", api_base=address)


@pytest.mark.parametrize("name", MODELS)
def test_a_server_that_is_down_is_named(name):
    with socket.socket() as unheard, pytest.raises(ModelError, match=r"could not be reached.*--api-base"):
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        LiteLLMModel(name, api_base=address, control=Unhurried()).complete(PROMPT)


def test_a_stalled_server_times_out():
    with ModelServer(lambda request: STALL) as server, pytest.raises(ModelError, match=r"no answer in 0\.2 s, in 3"):
        connect(server, timeout=0.2).complete(PROMPT)


@pytest.mark.parametrize("answer", [STALL, Failure(429, 110)], ids=["in flight", "between tries"])
def test_a_stop_ends_the_wait(answer):
    control = Control()

    def stop_soon(request):
        threading.Timer(0.1, control.stop).start()
        return answer

    with ModelServer([stop_soon]) as server, pytest.raises(Stopped):
        connect(server, control=control, timeout=3600).complete(PROMPT)
    assert time.monotonic() - server.requests[0].received < 60


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("answer", [EMPTY, NO_CHOICES, CutOff("Perhaps (5, 5), or")], ids=["none", "no choice", "cut"])
def test_no_whole_answer_is_an_empty_reply(name, answer):
    with ModelServer([answer]) as server:
        reply = connect(server, name).complete(PROMPT)
    assert (reply.text, reply.usage.model_calls) == ("", 1)


QUIET_RUN = """
import os, sys
from gui_harness.core.errors import HarnessError
from gui_harness.core.model import Prompt
from gui_harness.models.litellm_model import LiteLLMModel
from tests.support.model_server import Failure, ModelServer

def watch(event, arguments):
    host = {"socket.getaddrinfo": lambda: arguments[0], "socket.connect": lambda: arguments[1][0]}.get(event)
    if host and host() != "127.0.0.1":
        os._exit(3)

sys.addaudithook(watch)
assert "litellm" not in sys.modules
for name in ("openai/llama-3-vision", "anthropic/claude-opus-4-7", "gemini/gemini-2.5-pro", "unknown"):
    with ModelServer(["yes", Failure(401)]) as server:
        model = LiteLLMModel(name, api_base=server.api_base(name.split("/")[0]))
        assert model.complete(Prompt("rules", "task")).text == "yes"
        try:
            model.complete(Prompt("rules", "task"))
        except HarnessError:
            pass
assert "STRAY" not in os.environ
"""


def test_a_fresh_process_prints_nothing_and_reaches_only_the_server(tmp_path):
    (tmp_path / ".env").write_text("STRAY=1\n")
    environment = {"PYTHONPATH": str(Path(__file__).parents[2]), "HOME": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", QUIET_RUN], cwd=tmp_path, env=environment, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
