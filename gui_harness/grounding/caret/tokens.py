"""Cuts a description into quotations, numbers, line references and plain words."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from gui_harness.grounding.caret import vocabulary as words

_CLOSERS = {'"': '"', "'": "'", "`": "`", "“": '”"', "‘": "’'", "«": "»", "„": "“”"}
_AFTER_QUOTE = re.compile(r"(?:['’]?s)?[,.;:!?)]*(?:\s|$)|[—–/]|-\w\w|,['\"`“‘]")
_PLURAL = re.compile(r"['’]?s\b")
_BARE = re.compile(r"(?:(?<=\w)\([^()]*\)|[^\s—–])+")
FILE_NAME = re.compile(
    r"[\w./-]+\.(?:pyi?|[jt]sx?|java|[ch](?:pp)?|cs|go|rs|rb|php|sh|sql|html?|css|json|ya?ml|toml|xml|md|txt|kt|swift)"
)
_CODE = re.compile(r".*(?:[_(\[={]|\w\w\.\w|\.\w\w|[a-z][A-Z]|[A-Za-z]\d|\d\.\d).*|\W+")
_TELLS_BY_WORDS = ("that", "which", "starting", "beginning", "ending", "containing", "with")
_LINE_WORDS = ("line", "ln", "row")
_LONGEST_PHRASE = 4


class Token(NamedTuple):
    """`quote` is quoted, `code` is unquoted but no English word, and `mark` is named punctuation.

    A `line` with no `value` is "the line".
    """

    kind: Literal["word", "quote", "code", "mark", "number", "ordinal", "line", "column", "stop"]
    text: str
    value: int | None = None

    @property
    def word(self) -> str:
        return self.text.lower() if self.kind in ("word", "stop") else ""


END = Token("stop", "")


def tokenize(text: str, fill: Callable[[str], str]) -> list[Token]:
    """`fill` is applied to finished tokens only, so a variable's value is never grammar."""
    tokens = list(_scan(text, fill))
    if (
        len(tokens) > 2
        and tokens[0].word in words.OPENERS
        and (tokens[1].kind == "stop" or tokens[1].word in words.VERBS)
    ):
        tokens = tokens[1:]
    return _join_lines(_join_ordinals(_join_phrases(tokens)))


def _scan(text: str, fill: Callable[[str], str]) -> Iterator[Token]:
    at = 0
    while at < len(text):
        if text[at] in _CLOSERS and (end := _closing(text, at)):
            inner = text[at + 1 : end]
            yield Token("quote", fill(inner.replace('""', '"') if text[at] == '"' else inner))
            plural = _PLURAL.match(text, end + 1)
            at = plural.end() if plural else end + 1
        elif text[at] == "(" and re.match(r"\((?:[A-Za-z.]+,? |['\"`“‘]|\d\w* )", text[at:]):
            yield Token("stop", ",")
            at += 1
        elif found := _BARE.match(text, at):
            yield from _bare(found[0], fill, attached=at > 0 and not text[at - 1].isspace())
            at = found.end()
        else:
            if not text[at].isspace():
                between_digits = text[at - 1 : at].isdigit() and text[at + 1 : at + 2].isdigit()
                yield Token("word", "to") if between_digits else Token("stop", ",")
            at += 1


def _closing(text: str, start: int) -> int | None:
    """Where a quotation ends. One that holds quotes of its own kind ends once they are paired."""
    closers = _CLOSERS[text[start]]
    ends = [at for at in range(start + 2, len(text)) if text[at] in closers and _AFTER_QUOTE.match(text, at + 1)]
    for end in ends:
        # In 'it's' the apostrophe is no closing quote, as it is in 'l's.
        if text[end + 1 : end + 2] == "s" and end > start + 2:
            continue
        inner = re.sub(r"(?<=[A-Za-z]{2})['’](?=[a-z])|(?<=I)['’]", "", text[start + 1 : end])
        if (len(inner) == 1 and text[start : end + 2] != '""""') or sum(map(inner.count, closers)) % 2 == 0:
            return end
    return ends[0] if ends else None


def _bare(chunk: str, fill: Callable[[str], str], *, attached: bool) -> Iterator[Token]:
    core = chunk.rstrip(",.;:!?")
    while core.endswith(")") and core.count(")") > core.count("(") and (len(core) > 1 or attached):
        core = core[:-1].rstrip(",.")
    if "${" in core:
        value = fill(core)
        yield Token("number", value, int(value)) if re.fullmatch(r"[0-9]{1,9}", value) else Token("quote", value)
    elif found := re.fullmatch(r"([0-9]{1,9})([-:])([0-9]{1,9})", core):
        yield Token("number", found[1], int(found[1]))
        yield Token("word", "to" if found[2] == "-" else "column")
        yield Token("number", found[3], int(found[3]))
    elif found := re.fullmatch(r"#?([0-9]{1,9})(st|nd|rd|th)?(?:['’]s)?", core):
        yield Token("ordinal" if found[2] else "number", core, int(found[1]))
    elif re.fullmatch(r"[A-Za-z]['’]s", core):
        yield Token("quote", core[0])
    elif FILE_NAME.fullmatch(core):
        yield Token("word", "file")
    elif re.fullmatch(r"\w+-(?:to|from)-last|[a-z]+ty-[a-z]+", core):
        yield from (Token("word", part) for part in core.split("-"))
    elif core:
        yield Token("code" if _CODE.fullmatch(core) else "word", core)
    if set(chunk[len(core) :]) - {")"}:
        yield Token("stop", ",")


def _join_phrases(tokens: list[Token]) -> list[Token]:
    joined, at = [], 0
    while at < len(tokens):
        token, size = tokens[at], 1
        for length in range(min(_LONGEST_PHRASE, len(tokens) - at), 0, -1):
            phrase = " ".join(part.word or "\0" for part in tokens[at : at + length])
            if phrase in words.PHRASES:
                token, size = Token("stop" if words.PHRASES[phrase] == "," else "word", words.PHRASES[phrase]), length
                break
            if phrase in words.MARKS:
                token, size = Token("mark", phrase), length
                break
        if token.text or token.kind == "quote":
            joined.append(token)
        at += size
    return joined


def _join_ordinals(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        if token.word in words.ORDINALS:
            token = Token("ordinal", token.text, words.ORDINALS[token.word])
        elif token.word in words.CARDINALS:
            token = Token("number", token.text, words.CARDINALS[token.word])
        value, last = token.value or 0, joined[-1] if joined else END
        if 0 < value < 10 and last.kind == "number" and last.text.endswith("ty"):
            token = token._replace(value=(joined.pop().value or 0) + value)
        elif value == -1 and last.kind == "ordinal":
            token = token._replace(value=-(joined.pop().value or 0))
        elif value == -1 and last.word in ("to", "from") and len(joined) > 1 and joined[-2].kind == "ordinal":
            joined.pop()
            token = token._replace(value=-(joined.pop().value or 0))
        joined.append(token)
    return _count_from_end(joined)


def _count_from_end(tokens: list[Token]) -> list[Token]:
    """Turns "the second word from the end" into a negative ordinal."""
    for at in range(len(tokens) - 2):
        if [token.word for token in tokens[at : at + 3]] in (["from", "the", side] for side in ("end", "bottom")):
            for back in range(at - 1, max(-1, at - 3), -1):
                if tokens[back].kind == "ordinal":
                    turned = tokens[back]._replace(value=-(tokens[back].value or 0))
                    return [*tokens[:back], turned, *tokens[back + 1 : at], *tokens[at + 3 :]]
    return tokens


def _join_lines(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], END], strict=False):
        last = joined[-1] if joined else END
        if token.word == "paragraph" and last.word == "the" and following.word in _TELLS_BY_WORDS:
            # Lines and paragraphs are counted differently, but found alike by what they say.
            joined.append(Token("line", "line"))
        elif token.kind == "number" and last.kind == "line" and last.value is None:
            joined[-1] = last._replace(value=token.value)
        elif token.kind == "number" and last.word in ("column", "col"):
            joined[-1] = Token("column", "column", token.value)
        elif token.word in (*_LINE_WORDS, "column") and last.kind == "ordinal":
            joined[-1] = Token("column" if token.word == "column" else "line", token.word, last.value)
        elif token.word in _LINE_WORDS:
            joined.append(Token("line", token.word))
        else:
            joined.append(token)
    return joined
