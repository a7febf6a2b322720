"""Keeps quoted text and variables out of the way of a grammar."""

from __future__ import annotations

import re

from gui_harness.core.errors import UsageError

# Each piece is replaced by one character of a private plane, which no pattern for words or numbers matches.
_FIRST_QUOTE, _FIRST_OTHER, _CAPACITY = 0xF0000, 0x100000, 0xFFFE
QUOTED = "[\U000f0000-\U000ffffd]"
VARIABLE = "[\U00100000-\U0010fffd]"
_TOKEN = re.compile(f"{QUOTED}|{VARIABLE}")
_PIECE = re.compile(
    r'"(?P<straight>[^"]*+(?:""[^"]*+)*+)"'
    r"|“(?P<curly>(?:[^“”]++|“[^“”]*+”|“)*+)”"
    r'|[“”„](?P<mixed>[^"“”\n]*+)["“”]'
    # A single mark is an apostrophe unless a pair of them stands clear of the words around.
    r"|(?<!\w)['‘`](?P<single>[^\n]{1,500}?)['’`](?!\w)"
    rf"|\$\$\{{|\$\{{[^{{}}\n]*\}}|{_TOKEN.pattern}"
    r"|(?P<comment>^[^\S\n]*#[^\n]*)",
    re.MULTILINE,
)


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def escape(text: str) -> str:
    """Keep text from being read as holding variables."""
    return text.replace("${", "$${")


class Masked:
    """`text` has one character in place of each quotation and variable, and no comment lines if they are dropped."""

    def __init__(self, source: str, *, drop_comments: bool = False) -> None:
        self._written: dict[str, str] = {}
        self._content: dict[str, str] = {}
        self._drop_comments = drop_comments
        self.text = self.mask(source)

    def mask(self, source: str) -> str:
        return _PIECE.sub(self._mask, source)

    def _mask(self, found: re.Match[str]) -> str:
        kind = found.lastgroup
        if kind == "comment":
            return "" if self._drop_comments else found[0]
        if len(self._written) >= _CAPACITY:
            raise UsageError(f"The text has more than {_CAPACITY:,} quotations and variables. Split it.")
        token = chr((_FIRST_QUOTE if kind else _FIRST_OTHER) + len(self._written))
        self._written[token] = found[0]
        if kind:
            self._content[token] = found[kind] if kind == "single" else found[kind].replace('""', '"')
        return token

    def written(self, piece: str) -> str:
        """A piece of `text` as it was written."""
        return _TOKEN.sub(lambda token: self._written[token[0]], piece)

    def is_quoted(self, piece: str) -> bool:
        return piece in self._content

    def literal(self, piece: str) -> str:
        """A piece of `text` as it was written, less its quotes when it is one quotation."""
        return self._content[piece] if piece in self._content else self.written(piece)
