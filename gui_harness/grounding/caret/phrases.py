"""Parses a noun phrase, such as "the second 'o' in 'foo_bar'", into a `Piece`."""

from __future__ import annotations

import re
from dataclasses import replace

from gui_harness.grounding.caret import vocabulary as words
from gui_harness.grounding.caret.query import Link, Piece, Relation, Unsure
from gui_harness.grounding.caret.tokens import END, FILE_NAME, Token

STARTS = frozenset({"start", "beginning", "front", "head", "top"})
ENDS = frozenset({"end", "tail", "bottom"})
_JOINERS = words.ADVERBS | frozenset("and so to on at onto into is it between before after past behind".split())
_BREAKS = _JOINERS | words.INSIDE | words.COMMENTARY | words.DETERMINERS | words.POINTERS | words.STEERING
_STANDS = frozenset("is comes appears occurs sits stands lies located found".split())


_OUTERMOST = {"opening": 1, "leading": 1, "closing": -1, "trailing": -1}
_NAMED_LATER = {
    *((noun, "of") for noun in ("occurrence", "instance", "appearance", "mention", "use", "match", "copy")),
    *((noun, "to") for noun in ("call", "argument", "arguments", "reference")),
}
_COUNTED = ("character", "letter", "word")


def _singular(word: str) -> str:
    return word[:-1] if word[:-1] in words.KINDS and word.endswith("s") else word


class Phrases:
    """A place in a list of tokens, and the line numbers that were passed on the way."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.lines: list[int] = []

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else END

    def take(self) -> Token:
        token = self.peek()
        self.at += 1
        return token

    def skip(self, *vocabularies: frozenset[str] | set[str]) -> bool:
        start = self.at
        while any(self.peek().word in vocabulary for vocabulary in vocabularies):
            self.at += 1
        return self.at > start

    def piece(self) -> Piece | None:
        """The phrase that starts here, with all that hangs on it."""
        head = self.head()
        return None if head is None else self.attach(head)

    def head(self) -> Piece | None:
        start = self.at
        determined = self.skip(words.DETERMINERS)
        self.skip({"very", "same", "whole", "entire"})
        if self.peek().word in ("blank", "empty") and self.peek(1).kind == "line":
            self.at += 1
        if self.peek().kind == "line":
            return self._line()
        run = self._run()
        if run and self.peek().kind == "line" and all(token.word for token in run):
            return self._line()
        if (
            run
            and all(token.kind not in ("quote", "code") for token in run)
            and (run[-1].word, self.peek().word) in _NAMED_LATER
        ):
            self.at += 1
            self.skip(words.DETERMINERS)
            run += self._run()
        if not run and determined and self.at == start + 1 and self.tokens[start].word == "a":
            return Piece((self.tokens[start].text,))
        if not run:
            self.at = start
            return None
        return _interpret(run, determined=determined)

    def _line(self) -> Piece:
        if (number := self.take().value) is not None:
            self.lines.append(number)
        return Piece(unit="line")

    def _run(self) -> list[Token]:
        """The adjectives and nouns up to a quotation, the quotation, and the nouns that say what it is."""
        run: list[Token] = []
        while True:
            token = self.peek()
            named = any(part.kind in ("quote", "code") for part in run)
            if named:
                fits = _singular(token.word) in words.KINDS or (token.kind == "mark" and len(run[-1].text) == 1)
            elif token.kind == "word":
                fits = self._continues(run, token.word)
            else:
                fits = token.kind in ("quote", "code", "mark", "number", "ordinal")
            if not fits:
                return run
            run.append(self.take())

    def _continues(self, run: list[Token], word: str) -> bool:
        last = run[-1] if run else END
        if word in ("preceding", "following", "next", "previous") and not run:
            return self.peek(1).kind in ("quote", "mark")
        if last.word in ("letter", "character", "word", "keyword") and word in ("a", "for", "as", "with", "while"):
            return word == "a" or last.word == "keyword"
        if last.word == "word" and word in words.STEERING and word not in words.LINKS and self.peek(1).kind == "stop":
            return True
        if word in _BREAKS:
            return not run and self.peek(1).word in ("keyword", "loop", "statement") and word not in words.DETERMINERS
        after_noun = last.kind == "mark" or _singular(last.word) in words.KINDS
        if after_noun and word in ("named", "called"):
            return self.peek(1).kind in ("quote", "code")
        spelled = last.word in ("word", "keyword") and word not in words.LINKS and word not in words.HOLDS
        verb = word.endswith(("ing", "ed")) or word in words.LINKS or word in words.HOLDS or word in _STANDS
        return not (after_noun and verb and word not in words.KINDS and not spelled)

    def attach(self, piece: Piece) -> Piece:
        """Add the phrases that narrow a piece down: "in 'x'", "that follows 'y'", "at the end of line 3"."""
        while True:
            start = self.at
            if self.peek().word in ("on", "at") and self._line_ahead():
                self.at += 1
                if line := self._other("inside"):
                    piece = _linked(piece, "inside", line)
                continue
            relation = self._relation(piece)
            other = self._other(relation) if relation else None
            if relation is None or other is None:
                self.at = start
                return piece
            piece = _linked(piece, relation, other)

    def _line_ahead(self) -> bool:
        return self.peek(1).kind == "line" or (self.peek(1).word in words.DETERMINERS and self.peek(2).kind == "line")

    def _other(self, relation: Relation) -> Piece | None:
        other = self.head()
        # In "'x' on line 3 before 'y'", what follows the line still speaks of 'x'.
        if other is not None and other.unit == "line" and not self.lines:
            return self._described_line(other)
        if other is None or other.unit in ("line", "text") or (relation == "inside" and not other.definite):
            return other
        return self.attach(other)

    def _described_line(self, line: Piece) -> Piece:
        """A line with no number is told by what it says."""
        start = self.at
        relation = None if self.peek().word in words.INSIDE else self._relation(line)
        described = _linked(line, relation, other) if relation and (other := self.head()) else line
        self.at = self.at if described.links else start
        return described

    def _relation(self, piece: Piece) -> Relation | None:
        if self.peek().word in words.INSIDE:
            self.at += 1
            self.skip({"of"})
            return None if self.peek().word in ("which", "between") else "inside"
        if piece.unit == "line":
            if self.peek(1).word == "which":
                self.skip({","})
            self.skip({"that", "which"})
            verb = self.take().word
            if verb in ("starts", "begins", "starting", "beginning", "ends", "ending"):
                told = self.skip({"with", "in"}) or self.peek().kind == "quote"
                return ("closes" if verb.startswith("end") else "opens") if told else None
            return "holds" if verb in words.HOLDS else None
        self.skip({"that", "which"}, _STANDS, words.ADVERBS)
        verb = self.take().word
        if verb in ("at", "near"):
            self.skip(words.DETERMINERS, words.ADVERBS)
            side = self.take().word
            if side in STARTS | ENDS and self.take().word == "of":
                return "starts" if side in STARTS else "ends"
            return None
        self.skip({"by"})
        return words.LINKS.get(verb)


def _linked(piece: Piece, relation: Relation, other: Piece) -> Piece:
    if relation == "inside" and (other.unit in ("text", "content") or not other.definite):
        # To be in the call or in the argument list is to be an argument.
        roles = tuple("argument" if role == "called" and not other.whole else role for role in other.roles)
        return replace(piece, roles=(*piece.roles, *roles), links=(*piece.links, *other.links))
    if relation == "inside" and other.unit == "line" and not other.links:
        return piece
    if piece.unit == "line" and (relation == "inside" or not other.texts or other.guessed):
        return piece
    if relation in ("holds", "opens", "closes"):
        other = replace(other, links=(), nth=None)
    elif relation in ("after", "before"):
        if other.unit == "content":
            return piece
        # In "the space after 'if '" the space is named twice.
        other = replace(other, texts=tuple(text.strip() or text for text in other.texts))
    return replace(piece, links=(*piece.links, Link(relation, other)))


def _interpret(run: list[Token], *, determined: bool) -> Piece:
    plain = [_singular(token.word) for token in run if token.word]
    ordinals = [token.value for token in run if token.kind == "ordinal"]
    if len(ordinals) > 1:
        raise Unsure("it has two ordinals in a row")
    piece = Piece(
        # "The second argument 'x'" counts arguments, and not each 'x'.
        nth=ordinals[0] if ordinals and not {"argument", "parameter"}.intersection(plain) else None,
        whole=any(word in words.NAMES for word in plain),
        roles=tuple(words.ROLES[word] for word in plain if word in words.ROLES),
    )
    kinds = {token.kind: token for token in run}
    if named := kinds.get("quote") or kinds.get("code"):
        guessed = named.kind == "code" or bool(words.BLOCKS.intersection(plain) or FILE_NAME.fullmatch(named.text))
        unit = next((unit for word in plain if (unit := words.UNITS.get(word)) in _COUNTED), None)
        return replace(piece, texts=(named.text,), guessed=guessed, unit=unit if piece.nth else None)
    if "indentation" in plain or "indent" in plain or ("leading" in plain and _names_space(kinds.get("mark"))):
        return Piece(unit="indent")
    if "mark" in kinds:
        return _mark(piece, kinds["mark"].text, plain)
    if "number" in kinds:
        return _numbered(piece, run, kinds["number"])
    return _unquoted(piece, [token for token in run if token.word], determined=determined)


def _names_space(mark: Token | None) -> bool:
    return mark is not None and " " in words.MARKS[mark.text]


def _mark(piece: Piece, name: str, plain: list[str]) -> Piece:
    nth = piece.nth
    if nth is None:
        nth = next((_OUTERMOST[word] for word in plain if word in _OUTERMOST), None)
    return replace(piece, texts=tuple(words.MARKS[name]), nth=nth, whole=False, roles=())


def _numbered(piece: Piece, run: list[Token], number: Token) -> Piece:
    at = run.index(number)
    before = words.UNITS.get(_singular(run[at - 1].word)) if at else None
    after = words.UNITS.get(_singular(run[-1].word))
    if before in ("character", "word", "letter", "sentence"):
        return replace(piece, unit=before, nth=number.value)
    if after in ("character", "word", "letter", "digit") and piece.nth in (1, -1):
        return replace(piece, unit=after, count=number.value or 1)
    if not number.text.isdigit() or (at and run[at - 1].word in ("position", "offset", "index")):
        return Piece(unit=after) if number.value == 2 and after in _COUNTED and run[-1].word[-1] == "s" else Piece()
    return replace(piece, texts=(number.text,), whole=before != "digit")


def _unquoted(piece: Piece, run: list[Token], *, determined: bool) -> Piece:
    """A unit ("the last word"), a name without quotes ("the word cat", "the return keyword"), or a description."""
    if not run:
        return piece
    plain = [_singular(token.word) for token in run]
    unknown = [token.text for token, word in zip(run, plain, strict=True) if word not in words.KINDS]
    if len(run) > 1 and plain[0] in ("word", "keyword", "letter", "character", "phrase"):
        return replace(piece, texts=(" ".join(token.text for token in run[1:]),))
    if len(unknown) == 1 and (plain[-1] == "keyword" or (run[-1].text == unknown[0] and plain[0] in words.NAMES)):
        return replace(piece, texts=(unknown[0],), guessed=True)
    unit = words.UNITS.get(plain[-1])
    if unit == "character" and len(unknown) == 1 and re.match(r"non-?(white|space|blank|indent)|visible", unknown[0]):
        return replace(piece, unit="nonblank")
    if unit and (not unknown or unit in ("content", "text")):
        return replace(piece, unit=unit, nth=None if unit in ("content", "text") else piece.nth)
    if len(unknown) == len(run) and (not determined or (len(run) == 1 and (piece.nth or len(unknown[0]) == 1))):
        return replace(piece, texts=(" ".join(unknown),), guessed=True)
    return piece
