"""Reads JSON as models write it. It fixes spelling, and never supplies a missing part."""

from __future__ import annotations

import json
import re
from typing import Any

_MAX_DEPTH = 50
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|“[^“”]*+”)
      | (?P<blank>\s+|//[^\n]*|\#[^\n]*|/\*[^*]*+\*/)
      | (?P<number>-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<word>[^\W\d]\w*)
      | \\?.""",
    re.VERBOSE | re.DOTALL,
)
_STRING_PART = re.compile(r'\\u[0-9a-fA-F]{4}|\\.|"', re.DOTALL)
_WORDS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_SIGNS = {"(": "[", ")": "]", "，": ",", "：": ":"}


def read_object(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
    """The object that opens at `start`, or None if it is broken or cut short, and where it ends."""
    parts: list[str] = []
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token.lastgroup == "blank":
            continue
        part = _spell(token)
        if part in ("]", "}") and parts[-1] == ",":
            parts.pop()
        elif part == ":" and parts[-1].isidentifier():
            parts[-1] = json.dumps(parts[-1])
        parts.append(part)
        depth += (part in ("[", "{")) - (part in ("]", "}"))
        if depth == 0:
            return _load(" ".join(parts)), token.end()
        if depth > _MAX_DEPTH:
            break
    return None, len(text)


def _spell(token: re.Match[str]) -> str:
    text = token[0]
    if token.lastgroup == "string":
        return f'"{_STRING_PART.sub(_spell_escape, text[1:-1])}"'
    if token.lastgroup == "number":
        return re.sub(r"(?<!\d)\.", "0.", text).removesuffix(".")
    return _WORDS.get(text.lower()) or _SIGNS.get(text, text)


def _spell_escape(found: re.Match[str]) -> str:
    text = found[0]
    if text == "\\'":
        return "'"
    valid = len(text) == 6 or (len(text) == 2 and text[1] in '"\\/bfnrt')
    return text if valid else "\\" + text


def _load(text: str) -> dict[str, Any] | None:
    try:
        # NaN and Infinity are no answer to anything that we ask.
        loaded: dict[str, Any] = json.loads(text, strict=False, parse_constant=lambda _: None)
    except ValueError:
        return None
    return loaded
