"""A scripted computer-use model on loopback. It rejects what its provider's SDK types reject, and unknown keys.

A turn of the script is a text, which ends the task, or a list of calls in the provider's own form, or a function that
gives either. `Raw` replaces fields of the response.
"""

import collections.abc
import json
import threading
import types
import typing
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import typing_extensions

MODELS = {
    "anthropic": "anthropic/claude-opus-5",
    "anthropic-older": "anthropic/claude-opus-4-7",
    "openai": "openai/gpt-5.5",
    "gemini": "gemini/gemini-3.5-flash",
}


class Raw(typing.NamedTuple):
    turn: object
    fields: dict


@cache
def _hints(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)


def conform(value, kind, where="request"):
    """pydantic lets a TypedDict's unknown keys pass, and checks an Iterable only when it is read."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Annotated, typing_extensions.Required, typing_extensions.NotRequired):
        conform(value, arguments[0], where)
    elif origin in (typing.Union, types.UnionType):
        faults = []
        for option in arguments:
            try:
                return conform(value, option, where)
            except AssertionError as fault:
                faults.append(str(fault))
        raise AssertionError(max(faults, key=lambda fault: fault.split()[0].count(".")))
    elif origin is typing.Literal:
        assert value in arguments, f"{where} cannot be {value!r:.40}"
    elif typing_extensions.is_typeddict(kind):
        assert isinstance(value, dict), f"{where} is no object"
        hints = _hints(kind)
        for key, hint in hints.items():
            assert key in value or typing.get_origin(hint) is not typing_extensions.Required, f"{where} needs {key}"
        for key, item in value.items():
            assert key in hints, f"{where}.{key} is not permitted"
            conform(item, hints[key], f"{where}.{key}")
    elif origin is dict:
        assert isinstance(value, dict), f"{where} is no object"
    elif origin is not None and issubclass(origin, collections.abc.Iterable):
        assert isinstance(value, list), f"{where} is no list"
        for item in value:
            conform(item, arguments[0], where)
    else:
        assert isinstance(value, int | float if kind is float else kind), f"{where} is no {kind}"
    return None


class _Anthropic:
    def check(self, body, headers):
        from anthropic.types import message_create_params as current
        from anthropic.types.beta import message_create_params as beta

        self.older = body["tools"][0]["type"] != "computer_toolset_20260801"
        conform(body, (beta if self.older else current).MessageCreateParamsNonStreaming)
        assert not self.older or "computer-use-2025" in headers.get("anthropic-beta", ""), "the beta is missing"
        assert json.dumps(body).count('"cache_control"') <= 4, "too many cache markers"
        for asked, answered in zip(body["messages"][1::2], body["messages"][2::2], strict=True):
            uses = [(each["id"], each.get("toolset_name")) for each in asked["content"] if each["type"] == "tool_use"]
            results = answered["content"][: len(uses)]
            assert [(each.get("tool_use_id"), each.get("toolset_name")) for each in results] == uses, "unpaired results"
            assert all(part["type"] == "text" for each in results if each["is_error"] for part in each["content"])

    def respond(self, turn, number, body):
        content = [{"type": "text", "text": turn}] if isinstance(turn, str) else []
        for index, call in enumerate(() if content else turn):
            given = {key: value for key, value in call.items() if key != "action"}
            member = {"name": call["action"], "toolset_name": "computer", "input": given}
            use = {"name": "computer", "input": call} if self.older else member
            content.append({"type": "tool_use", "id": f"toolu_{number}_{index}", **use})
        return {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": "end_turn" if isinstance(turn, str) else "tool_use",
            "usage": {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 50},
        }


class _OpenAI:
    last = None

    def check(self, body, headers):
        from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

        conform(body, ResponseCreateParamsNonStreaming)
        outputs = [each for each in body["input"] if each.get("type") == "computer_call_output"]
        if not body.get("previous_response_id"):
            assert not outputs, "an output with no call"
            return
        assert body["previous_response_id"] == self.last["id"], "an unknown response"
        asked = [(each["call_id"], each["pending_safety_checks"]) for each in self.last["output"]]
        assert [(each["call_id"], each.get("acknowledged_safety_checks", [])) for each in outputs] == asked

    def respond(self, turn, number, body):
        if isinstance(turn, str):
            content = [{"type": "output_text", "text": turn, "annotations": []}]
            item = {"type": "message", "role": "assistant", "content": content}
        else:
            checks = [{"id": "sc_1", "code": "sensitive_domain", "message": c["warn"]} for c in turn if "warn" in c]
            actions = [{key: value for key, value in call.items() if key != "warn"} for call in turn]
            item = {"type": "computer_call", "call_id": f"call_{number}", "actions": actions}
            item["pending_safety_checks"] = checks
        self.last = {
            "id": f"resp_{number}",
            "object": "response",
            "created_at": 1,
            "status": "completed",
            "model": body["model"],
            "output": [{"id": f"item_{number}", "status": "completed", **item}],
            "usage": {
                "input_tokens": 1000,
                "input_tokens_details": {"cached_tokens": 400},
                "output_tokens": 50,
                "total_tokens": 1050,
            },
        }
        return self.last


class _Gemini:
    def check(self, body, headers):
        from google.genai import types as genai

        assert body["tools"] == [{"computerUse": {"environment": "ENVIRONMENT_DESKTOP"}}], "the wrong tool"
        genai.Tool.model_validate(body["tools"][0])
        genai.GenerationConfig.model_validate(body["generationConfig"])
        turns = [genai.Content.model_validate_json(json.dumps(each)).parts for each in body["contents"]]
        for asked, answered in zip(turns[1::2], turns[2::2], strict=True):
            assert asked[0].thought_signature == b"signed", "the thought signature is missing"
            for call, result in zip(asked, answered, strict=True):
                assert call.function_call.name == result.function_response.name, "unpaired results"
                if "safety_decision" in call.function_call.args:
                    assert result.function_response.response["safety_acknowledgement"] == "true"
            assert answered[-1].function_response.parts[0].inline_data.data, "no screenshot"

    def respond(self, turn, number, body):
        parts = [{"text": turn}] if isinstance(turn, str) else []
        for call in () if parts else turn:
            given = {key: value for key, value in call.items() if key != "name"}
            parts.append({"functionCall": {"name": call["name"], "args": given}})
        parts[0]["thoughtSignature"] = "c2lnbmVk"
        counts = {"promptTokenCount": 1000, "cachedContentTokenCount": 400, "candidatesTokenCount": 50}
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {**counts, "totalTokenCount": 1050},
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, reply = 200, self.server.owner.answer(body, {k.lower(): v for k, v in self.headers.items()})
        except Exception as fault:  # noqa: BLE001 - reported to the client, whose test then fails with it
            status, reply = 400, {"type": "error", "error": {"type": "invalid_request_error", "message": repr(fault)}}
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class ComputerServer:
    def __init__(self, provider, script):
        self.model, self.script, self.requests = MODELS[provider], list(script), []
        self._provider = {"openai": _OpenAI, "gemini": _Gemini}.get(provider, _Anthropic)()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}" + ("" if "anthropic" in provider else "/v1")

    def answer(self, body, headers):
        self.requests.append(body)
        self._provider.check(body, headers)
        turn = self.script.pop(0)
        turn = turn() if callable(turn) else turn
        turn, fields = turn if isinstance(turn, Raw) else (turn, {})
        response = self._provider.respond(turn, len(self.requests), body)
        (response["candidates"][0] if "candidates" in response else response).update(fields)
        return response

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
