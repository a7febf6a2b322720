"""The providers' own computer-use tools. Each module turns one provider's messages into the same actions."""

from __future__ import annotations

from gui_harness.core.errors import UsageError
from gui_harness.core.model import Model
from gui_harness.models.computer_use.anthropic import AnthropicConversation
from gui_harness.models.computer_use.conversation import Conversation
from gui_harness.models.computer_use.gemini import GeminiConversation
from gui_harness.models.computer_use.openai import OpenAIConversation
from gui_harness.models.litellm_model import LiteLLMModel


def conversation_for(model: Model, rules: str) -> Conversation:
    if isinstance(model, LiteLLMModel):
        if model.route.is_claude and model.route.provider != "openrouter":
            return AnthropicConversation(model, rules)
        if model.route.provider in ("openai", "azure"):
            return OpenAIConversation(model, rules)
        if model.route.provider in ("gemini", "vertex_ai"):
            return GeminiConversation(model, rules)
    raise UsageError(
        f"No computer-use tool is known for {model.name}. Name a model of Anthropic, OpenAI or Gemini with --model, "
        "or use --planner model."
    )
