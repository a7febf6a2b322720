"""A scripted model on loopback that speaks the OpenAI, Anthropic and Gemini protocols.

    with ModelServer(["first reply", Failure(429, retry_after=0), {"a": "JSON reply"}]) as server:
        LiteLLMModel("openai/test", api_base=server.url).complete(prompt)
        server.requests[0].text

The script is a list of answers, or a function from a `Request` to an answer. An answer is a text, a dict (sent as
JSON), a `Failure`, `STALL`, `EMPTY`, `NO_CHOICES`, `Refused` or `CutOff`. In a list it may also be such a function.
"""

import base64
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

STALL, EMPTY, NO_CHOICES = object(), object(), object()
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 400, 50


@dataclass(frozen=True)
class Failure:
    status: int
    retry_after: object = None
    message: str = "The scripted server failed"
    code: object = None
    retry_after_header: str = "Retry-After"


class Refused(str):
    """The start of a reply that the provider's filter ended."""


class CutOff(str):
    """A reply that ran into the limit on tokens."""


@dataclass
class Request:
    provider: str
    body: dict = field(repr=False)
    headers: dict = field(repr=False)
    # The system prompt.
    rules: str
    # What follows it, in order: a str for each text and bytes for each image.
    parts: list = field(repr=False)
    path: str = ""
    received: float = field(default_factory=time.monotonic)

    @property
    def text(self):
        """All of the request's text, the rules included."""
        return "\n\n".join([self.rules, *(part for part in self.parts if isinstance(part, str))])

    @property
    def images(self):
        return [part for part in self.parts if isinstance(part, bytes)]

    @property
    def image(self):
        """The pixels of the last image, or None."""
        return cv2.imdecode(np.frombuffer(self.images[-1], np.uint8), cv2.IMREAD_COLOR) if self.images else None

    @property
    def markers(self):
        return json.dumps(self.body).count('"cache_control":')


def _parts(content):
    for block in [{"text": content}] if isinstance(content, str) else content or ():
        inline = block.get("source") or block.get("inline_data") or block.get("inlineData")
        if "image_url" in block:
            yield base64.b64decode(block["image_url"]["url"].split(",", 1)[1])
        else:
            yield base64.b64decode(inline["data"]) if inline else block["text"]


def _read(path, body, headers):
    if "contents" in body:
        provider = "gemini"
        rules = (body.get("system_instruction") or body.get("systemInstruction") or {}).get("parts")
        contents = [turn["parts"] for turn in body["contents"]]
    elif "input" in body:
        provider, rules, contents = "openai", body.get("instructions"), []
    else:
        provider = "anthropic" if path.endswith("/messages") else "openai"
        system = [turn["content"] for turn in body["messages"] if turn["role"] in ("system", "developer")]
        rules = system[0] if system else body.get("system")
        contents = [turn["content"] for turn in body["messages"] if turn["role"] in ("user", "assistant")]
    parts = [part for content in contents for part in _parts(content)]
    return Request(provider, body, headers, "\n\n".join(_parts(rules)), parts, path)


def _openai(model, texts, cut):
    message = {"role": "assistant", "content": texts[0] if texts else None}
    return {
        "id": "scripted",
        "object": "chat.completion",
        "model": model,
        "choices": [{"index": 0, "finish_reason": "length" if cut else "stop", "message": message}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        },
    }


def _anthropic(model, texts, cut):
    return {
        "id": "scripted",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text", "text": text} for text in texts],
        "stop_reason": "max_tokens" if cut else "end_turn",
        "usage": {
            "input_tokens": INPUT_TOKENS - CACHED_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
        },
    }


def _gemini(model, texts, cut):
    content = {"role": "model", "parts": [{"text": text} for text in texts]}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _success(request, answer):
    text = json.dumps(answer) if isinstance(answer, dict | list) else answer
    shape = {"openai": _openai, "anthropic": _anthropic, "gemini": _gemini}[request.provider]
    body = shape(request.body.get("model"), [text] if isinstance(text, str) else [], isinstance(text, CutOff))
    if request.path == "/api/chat":
        return {"message": {"content": text}, "done": True, "done_reason": body["choices"][0]["finish_reason"]}
    if isinstance(text, Refused):
        ending = (body.get("choices") or body.get("candidates") or [body])[0]
        reasons = {"finish_reason": "content_filter", "stop_reason": "refusal", "finishReason": "SAFETY"}
        ending.update({key: reason for key, reason in reasons.items() if key in ending})
    return {**body, "choices": [], "candidates": []} if answer is NO_CHOICES else body


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self._send(200, {})
            return
        request = _read(self.path, body, {name.lower(): value for name, value in self.headers.items()})
        answer = self.server.owner.answer(request)
        if answer is STALL:
            return
        if isinstance(answer, Failure):
            error = {
                "type": "error",
                "error": {"type": "scripted", "code": answer.code or answer.status, "message": answer.message},
            }
            self._send(answer.status, error, answer.retry_after, answer.retry_after_header)
        else:
            self._send(200, _success(request, answer))

    def _send(self, status, body, retry_after=None, header=""):
        data = json.dumps(body).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            if retry_after is not None:
                self.send_header(header, str(retry_after))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The client was stopped, or gave up.

    def log_message(self, *arguments):
        pass


class ModelServer:
    """A script that runs out or raises is answered with 400, which is not retried."""

    def __init__(self, script=(), *, latency=0.0, max_images=1, max_markers=4):
        self.script = script if callable(script) else list(script)
        self.latency, self.max_images, self.max_markers = latency, max_images, max_markers
        self.requests = []
        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def api_base(self, provider):
        return self.url.removesuffix("/v1") if provider == "anthropic" else self.url

    def answer(self, request):
        self.requests.append(request)
        self._closed.wait(self.latency)
        if len(request.images) > self.max_images or request.markers > self.max_markers:
            return Failure(400, message="Too many images or cache markers")
        try:
            answer = self.script if callable(self.script) else self.script.pop(0)
            answer = answer(request) if callable(answer) else answer
        except Exception as error:  # noqa: BLE001 - reported to the client, whose test then fails with it
            return Failure(400, message=f"The script ran out or failed: {error!r}")
        if answer is STALL:
            self._closed.wait()
        return answer

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
