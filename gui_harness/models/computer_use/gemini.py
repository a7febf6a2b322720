"""Gemini's computer use, for the desktop environment. Its positions are thousandths of the screenshot."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from gui_harness.models.computer_use.conversation import (
    Action,
    Call,
    CallResult,
    Conversation,
    Turn,
    notches,
    read_actions,
)
from gui_harness.models.images import data_url
from gui_harness.models.litellm_model import is_cut_off

_CLICKS = {
    "click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
_USUAL_SCROLL_PIXELS = 300


class GeminiConversation(Conversation):
    def _begin(self, text: str, screenshot: bytes) -> Turn:
        user = {"role": "user", "content": [{"type": "text", "text": text}, _image(screenshot)]}
        return self._send([{"role": "system", "content": self._rules}, user])

    def answer(self, results: Sequence[CallResult], screenshot: bytes) -> Turn:
        messages: list[dict[str, Any]] = []
        for result in results:
            said = {"error" if result.failed else "output": result.text}
            said |= {"safety_acknowledgement": "true"} if result.call.warning else {}
            content = [{"type": "text", "text": json.dumps(said, ensure_ascii=False)}]
            messages.append({"role": "tool", "tool_call_id": result.call.id, "content": content})
        messages[-1]["content"].append(_image(screenshot))
        return self._send(messages)

    def _send(self, messages: list[dict[str, Any]]) -> Turn:
        self._messages += messages

        def request(litellm: Any, common: dict[str, Any]) -> Any:
            # Given as `tools`, the environment is dropped on the way.
            tools = {"tools": [{"computerUse": {"environment": "ENVIRONMENT_DESKTOP"}}]}
            limit = self._model.route.max_tokens
            return litellm.completion(messages=self._messages, extra_body=tools, max_tokens=limit, **common)

        response = self._model.send(request)
        reply = self._model.read_completion(response)
        if not response.choices or is_cut_off(response.choices[0]):
            return Turn.of(reply, ())
        # Unchanged, since it holds the signature of the model's thoughts.
        message = response.choices[0].message
        self._messages.append(message.model_dump(exclude_none=True))
        return Turn.of(reply, [self._call(each) for each in message.tool_calls or ()])

    def _call(self, asked: Any) -> Call:
        name, given = asked.function.name, json.loads(asked.function.arguments or "{}")
        safety = given.get("safety_decision") or {}
        unsure = str(safety.get("decision", "")).lower() == "require_confirmation"
        warning = str(safety.get("explanation") or "The provider asks for confirmation.") if unsure else ""
        actions = read_actions(name, partial(self._actions, name, given))
        return Call(asked.id, name, actions, str(given.get("intent") or ""), warning)

    def _actions(self, name: str, given: dict[str, Any]) -> list[Action]:
        width, height = self._size
        points = tuple(
            (float(given[f"{prefix}x"]) * width / 1000, float(given[f"{prefix}y"]) * height / 1000)
            for prefix in ("", "start_", "end_")
            if f"{prefix}x" in given
        )
        match name:
            case "drag_and_drop" if len(points) == 2:
                return [Action("drag", points)]
            case "move" | "mouse_down" | "mouse_up":
                return [Action(name, points)]
            case "scroll":
                pixels = float(given.get("magnitude_in_pixels") or _USUAL_SCROLL_PIXELS)
                return [Action("scroll", points, given["direction"], notches(pixels))]
            case "type":
                click = [Action("click", points, "left")] if points else []
                enter = [Action("press", text="enter")] if given.get("press_enter") else []
                return [*click, Action("type", text=str(given["text"])), *enter]
            case "press_key" | "hotkey":
                keys = given.get("keys") or given["key"]
                return [Action("press", text=keys if isinstance(keys, str) else "+".join(keys))]
            case "key_down" | "key_up":
                return [Action(name, text=str(given["key"]))]
            case "wait":
                return [Action("wait", amount=float(given.get("seconds") or 1))]
            case "take_screenshot":
                return [Action("screenshot")]
        return [Action("click", points, *_CLICKS[name])]


def _image(data: bytes) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": data_url(data)}}
