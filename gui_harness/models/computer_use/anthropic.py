"""Claude's computer toolset, and the single tool that older models take."""

from __future__ import annotations

import asyncio
import base64
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from gui_harness.core.model import Usage
from gui_harness.models.computer_use.conversation import Action, Call, CallResult, Conversation, Turn, read_actions
from gui_harness.models.images import media_type

# The models before the toolset, with their tool and its beta.
_OLDER = (
    (r"opus-4[.-][5-7]\b|sonnet-4[.-]6\b", "computer_20251124", "computer-use-2025-11-24"),
    (r"claude-3|-4(?![.-][89]\b)\b", "computer_20250124", "computer-use-2025-01-24"),
)
_CLICKS = {
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
_CACHED = {"cache_control": {"type": "ephemeral"}}


class AnthropicConversation(Conversation):
    def _begin(self, text: str, screenshot: bytes) -> Turn:
        return self._send([{"type": "text", "text": text}, _image(screenshot)])

    def answer(self, results: Sequence[CallResult], screenshot: bytes) -> Turn:
        asked = {block.get("id"): block for block in self._messages[-1]["content"]}
        blocks: list[dict[str, Any]] = []
        for result in results:
            block = {"type": "tool_result", "tool_use_id": result.call.id, "is_error": result.failed}
            if toolset := asked[result.call.id].get("toolset_name"):
                block["toolset_name"] = toolset
            pictures = [_image(result.image)] if result.image else []
            blocks.append({**block, "content": [{"type": "text", "text": result.text}, *pictures]})
        # An error's result may hold only text.
        last = results[-1]
        (blocks if last.failed or last.image else blocks[-1]["content"]).append(_image(screenshot))
        return self._send(blocks)

    def _send(self, content: list[dict[str, Any]]) -> Turn:
        marked = {"role": "user", "content": [*content[:-1], content[-1] | _CACHED]}
        tool, headers = self._tool()

        def request(litellm: Any, common: dict[str, Any]) -> Any:
            response = asyncio.run(
                litellm.anthropic.messages.acreate(
                    system=[{"type": "text", "text": self._rules, **_CACHED}],
                    messages=[*self._messages, marked],
                    tools=[tool],
                    max_tokens=self._model.route.max_tokens,
                    extra_headers=headers,
                    **common,
                )
            )
            return response, self._usage(litellm, response.get("usage") or {})

        response, usage = self._model.send(request)
        blocks, stop = response.get("content") or [], response.get("stop_reason")
        self._messages += [{"role": "user", "content": content}, {"role": "assistant", "content": blocks}]
        text = "\n".join(block["text"] for block in blocks if block["type"] == "text")
        refusal = ((response.get("stop_details") or {}).get("explanation") or stop) if stop == "refusal" else ""
        cut_off = stop in ("max_tokens", "model_context_window_exceeded")
        calls = [] if cut_off else [_call(block) for block in blocks if block["type"] == "tool_use"]
        return Turn.of(self._model.reply(text, usage, cut_off=cut_off, refusal=refusal), calls)

    def _tool(self) -> tuple[dict[str, Any], dict[str, str]]:
        for pattern, kind, beta in _OLDER:
            if re.search(pattern, self._model.name):
                size = {"display_width_px": self._size[0], "display_height_px": self._size[1]}
                zoom = {"enable_zoom": True} if kind == "computer_20251124" else {}
                return {"type": kind, "name": "computer", **size, **zoom}, {"anthropic-beta": beta}
        return {"type": "computer_toolset_20260801", "configs": {"hold_key": {"enabled": False}}}, {}

    def _usage(self, litellm: Any, counts: dict[str, Any]) -> Usage:
        cache = {name: counts.get(name) or 0 for name in ("cache_read_input_tokens", "cache_creation_input_tokens")}
        given, written = (counts.get("input_tokens") or 0) + sum(cache.values()), counts.get("output_tokens") or 0
        route = self._model.route
        cost = sum(litellm.cost_per_token(route.model, given, written, **cache)) if route.priced else None
        return Usage(1, given, written, cache["cache_read_input_tokens"], cost)


def _image(data: bytes) -> dict[str, Any]:
    source = {"type": "base64", "media_type": media_type(data), "data": base64.b64encode(data).decode()}
    return {"type": "image", "source": source}


def _call(block: dict[str, Any]) -> Call:
    given = block.get("input") or {}
    name = str(given.get("action") if block["name"] == "computer" else block["name"])
    return Call(block["id"], name, read_actions(name, partial(_actions, name, given)))


def _actions(name: str, given: dict[str, Any]) -> list[Action]:
    points = tuple((float(x), float(y)) for x, y in filter(None, map(given.get, ("start_coordinate", "coordinate"))))
    holding = str(given.get("text") or "")
    match name:
        case "left_click_drag" if given["coordinate"]:
            return [Action("drag", points, holding=holding)]
        case "mouse_move" if points:
            return [Action("move", points)]
        case "left_mouse_down" | "left_mouse_up":
            return [Action("mouse_down" if name.endswith("down") else "mouse_up", points)]
        case "scroll":
            return [Action("scroll", points, given["scroll_direction"], int(given["scroll_amount"]), holding)]
        case "type":
            return [Action("type", text=str(given["text"]))]
        case "key":
            return [Action("press", text=str(given["text"]), amount=int(given.get("repeat") or 1))]
        case "wait":
            return [Action("wait", amount=float(given["duration"]))]
        case "zoom":
            x0, y0, x1, y1 = map(float, given["region"])
            return [Action("zoom", ((x0, y0), (x1, y1)))]
        case "screenshot" | "cursor_position":
            return [Action(name)]
    return [Action("click", points, *_CLICKS[name], holding)]
