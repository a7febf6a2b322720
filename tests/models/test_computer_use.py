"""The providers' computer-use protocols, through litellm, against servers that hold to the providers' SDK types."""

import numpy as np
import pytest

from gui_harness.core.errors import UsageError
from gui_harness.core.frame import encode_png
from gui_harness.models.computer_use import conversation_for
from gui_harness.models.computer_use.conversation import Action, CallResult
from gui_harness.models.litellm_model import LiteLLMModel
from tests.support.computer_server import MODELS, ComputerServer, Raw, conform

PICTURE = encode_png(np.zeros((50, 100, 3), np.uint8))
CLAUDE = [
    {"action": "double_click", "coordinate": [10, 20]},
    {"action": "left_click_drag", "start_coordinate": [10, 20], "coordinate": [30, 40]},
    {"action": "scroll", "coordinate": [10, 20], "scroll_direction": "up", "scroll_amount": 3},
    {"action": "type", "text": "Zoë"},
    {"action": "key", "text": "ctrl+s"},
    {"action": "left_click", "coordinate": "middle"},
]
CALLS = {
    "anthropic": CLAUDE,
    "anthropic-older": CLAUDE,
    "openai": [
        {"type": "double_click", "x": 10, "y": 20, "warn": "Sure?"},
        {"type": "drag", "path": [{"x": 10, "y": 20}, {"x": 30, "y": 40}]},
        {"type": "scroll", "x": 10, "y": 20, "scroll_x": 0, "scroll_y": -300},
        {"type": "type", "text": "Zoë"},
        {"type": "keypress", "keys": ["ctrl", "s"]},
        {"type": "levitate"},
    ],
    "gemini": [
        {
            "name": "double_click",
            "x": 100,
            "y": 400,
            "safety_decision": {"decision": "require_confirmation", "explanation": "Sure?"},
        },
        {"name": "drag_and_drop", "start_x": 100, "start_y": 400, "end_x": 300, "end_y": 800},
        {"name": "scroll", "x": 100, "y": 400, "direction": "up", "magnitude_in_pixels": 300},
        {"name": "type", "text": "Zoë"},
        {"name": "hotkey", "keys": ["ctrl", "s"]},
        {"name": "levitate"},
    ],
}


def begin(server):
    talk = conversation_for(LiteLLMModel(server.model, api_base=server.url), "rules")
    return talk, talk.begin("task", PICTURE, (100, 50))


@pytest.mark.parametrize("provider", MODELS)
def test_each_providers_calls_become_the_same_actions_and_are_answered_in_its_form(provider):
    with ComputerServer(provider, [CALLS[provider], CALLS[provider][:1], "All done."]) as server:
        talk, turn = begin(server)
        results = [CallResult(call, "No good.", call is turn.calls[-1]) for call in turn.calls]
        second = talk.answer(results, PICTURE)
        last = talk.answer([CallResult(second.calls[0], "Done.")], PICTURE)
    *actions, invalid = (action for call in turn.calls for action in call.actions)
    assert actions == [
        Action("click", ((10, 20),), "left", 2),
        Action("drag", ((10, 20), (30, 40))),
        Action("scroll", ((10, 20),), "up", 3),
        Action("type", text="Zoë"),
        Action("press", text="ctrl+s"),
    ]
    assert (invalid.kind, turn.calls[0].warning) == ("invalid", "" if "anthropic" in provider else "Sure?")
    assert "No good." in str(server.requests[1])
    assert (last.text, last.calls) == ("All done.", ())
    assert (last.usage.input_tokens, last.usage.cached_tokens, last.usage.output_tokens) == (1000, 400, 50)
    assert 0 < last.usage.cost < 0.1


@pytest.mark.parametrize(
    ("provider", "fields", "refusal"),
    [
        ("anthropic", {"stop_reason": "max_tokens"}, ""),
        ("anthropic", {"stop_reason": "refusal"}, "refusal"),
        ("openai", {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}, ""),
        ("openai", {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "content_filter"),
        ("gemini", {"finishReason": "MAX_TOKENS"}, ""),
        ("gemini", {"finishReason": "SAFETY"}, "SAFETY"),
    ],
)
def test_calls_in_a_cut_off_or_refused_reply_are_not_made(provider, fields, refusal):
    with ComputerServer(provider, [Raw(CALLS[provider][:1], fields)]) as server:
        _, turn = begin(server)
    assert (turn.calls, turn.refusal) == ((), refusal)


def test_the_server_rejects_what_the_types_reject():
    from anthropic.types import ToolResultBlockParam

    sound = {"type": "tool_result", "tool_use_id": "a", "content": [{"type": "text", "text": "b"}]}
    conform(sound, ToolResultBlockParam)
    for flaw in ({"name": "computer"}, {"is_error": "no"}, {"content": [{"type": "text"}]}):
        with pytest.raises(AssertionError):
            conform(sound | flaw, ToolResultBlockParam)


def test_a_model_with_no_such_tool_is_refused():
    with pytest.raises(UsageError, match="--planner model"):
        conversation_for(LiteLLMModel("ollama/qwen3-vl"), "rules")
