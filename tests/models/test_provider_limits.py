"""Prices, limits on tokens, refusals and the providers' own faults."""

import numpy as np
import pytest

from gui_harness.core.errors import BudgetExceeded, ModelError
from gui_harness.core.frame import Frame
from gui_harness.core.model import Prompt
from gui_harness.models.images import fit
from gui_harness.models.profiles import profile_for
from tests.models.test_client import wrap
from tests.models.test_providers import MODELS, PROMPT, Unhurried, connect
from tests.support.model_server import CutOff, Failure, ModelServer, Refused


@pytest.mark.parametrize("name", ["openai/gpt-5.9-unlisted", "anthropic/claude-opus-9", "gemini/gemini-9-pro"])
def test_an_unlisted_model_of_a_known_family_is_limited_at_an_assumed_price_and_may_reason(name):
    with ModelServer(lambda request: "yes") as server:
        client, meter, events = wrap(connect(server, name), max_cost=0.03)
        with pytest.raises(BudgetExceeded, match="an estimated"):
            for _ in range(10):
                client.ask(PROMPT, str)
    assert (meter.usage.model_calls, meter.usage.cost) == (2, None)
    assert ["counts it at $15" in event.message for event in events if event.kind == "notice"] == [True]
    assert "16000" in str(server.requests[0].body)


def test_a_cut_off_reply_is_asked_for_again_with_more_room(home):
    (home / "models.toml").write_text('[models."house"]\nmax_tokens = 5000')
    with ModelServer([CutOff("no"), CutOff("no"), "yes"]) as server:
        assert wrap(connect(server, "openai/house"))[0].ask(PROMPT, str) == "yes"
    assert [request.body["max_tokens"] for request in server.requests] == [5000, 10_000, 20_000]


@pytest.mark.parametrize(("name", "why"), list(zip(MODELS, ["content_filter", "refusal", "SAFETY"], strict=True)))
def test_a_refused_reply_is_counted_and_not_acted_on(name, why):
    with ModelServer([Refused("(5, 5)")]) as server, pytest.raises(ModelError, match=f"refused.*{why}"):
        client, meter, _ = wrap(connect(server, name))
        client.ask(PROMPT, str)
    assert meter.usage.model_calls == 1


def test_ollama_gets_room_for_the_request_and_its_cut_off_reply_is_dropped(monkeypatch):
    with ModelServer([CutOff("(5, 5)"), "yes"]) as server:
        address = server.url.removesuffix("/v1")
        monkeypatch.setenv("OLLAMA_API_BASE", address)
        monkeypatch.setattr(server, "url", address)
        client, meter, _ = wrap(connect(server, "ollama/qwen3-vl"))
        assert client.ask(Prompt("rules", "task", "details"), str) == "yes"
    first = server.requests[0]
    assert (first.parts, meter.usage.model_calls) == (["task\n\ndetails"], 2)
    assert first.body["options"]["num_ctx"] > 16_000


def test_an_azure_deployment_gets_the_limit_that_reasoning_models_take():
    with ModelServer(["yes"]) as server:
        connect(server, "azure/our-deployment").complete(PROMPT)
    assert {"max_tokens", "max_completion_tokens"} & server.requests[0].body.keys() == {"max_completion_tokens"}


@pytest.mark.parametrize(
    ("name", "failure", "message"),
    [
        (MODELS[1], Failure(400, message="Your credit balance is too low to access the API."), "no credit"),
        ("openrouter/a/b", Failure(403, message="b requires moderation. Your input was flagged."), "for its content"),
        ("openai/responses/gpt-5.5", Failure(429, code="insufficient_quota"), "no credit"),
    ],
)
def test_a_fault_is_blamed_on_its_cause_and_not_retried(name, failure, message):
    with ModelServer(lambda request: failure) as server, pytest.raises(ModelError, match=message):
        connect(server, name).complete(PROMPT)
    assert len(server.requests) == 1


def test_a_wait_in_milliseconds_is_kept():
    control = Unhurried()
    with ModelServer([Failure(429, 250, retry_after_header="retry-after-ms"), "yes"]) as server:
        connect(server, control=control).complete(PROMPT)
    assert control.waits == [0.25]


@pytest.mark.parametrize("name", ["gpt-4o", "openai:gpt-4o", "azure/gpt-4.1", "gpt-5", "gpt-5.1", "openai/o3"])
@pytest.mark.parametrize("size", [(800, 1280), (1000, 1000)])
def test_a_picture_is_no_larger_than_openai_leaves_it(name, size):
    view = fit(Frame(np.zeros(size, np.uint8)), profile_for(name))
    assert min(view.width, view.height) == 768


def test_claude_5_gets_large_pictures_and_4_5_does_not():
    sides = [profile_for(name).max_side for name in ("claude-opus-5", "claude-sonnet-5-5", "claude-haiku-4-5")]
    assert sides == [2576, 2576, 1568]
