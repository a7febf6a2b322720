"""Gathers what each clause of a description says about one place."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Literal

from gui_harness.grounding.caret import vocabulary as words
from gui_harness.grounding.caret.phrases import ENDS, STARTS, Phrases
from gui_harness.grounding.caret.query import Edge, Link, Piece, Query, Unsure
from gui_harness.grounding.caret.tokens import Token

SIDES: dict[str, Literal["before", "after"]] = {
    **dict.fromkeys(("before", "preceding", "precedes"), "before"),
    **dict.fromkeys(("after", "following", "follows", "past", "behind"), "after"),
}
_PLACES = frozenset({"gap", "spot", "position", "point", "place", "location", "boundary", "mouse"})
_MIDDLES = frozenset({"middle", "center", "centre"})


class Sentence(Phrases):
    def __init__(self, tokens: list[Token]) -> None:
        super().__init__(tokens)
        self.heads: list[Piece] = []
        self.edges: list[Edge] = []
        self.scopes: list[Piece] = []
        self.asides: list[Piece] = []
        self.column: int | None = None
        self.vague_edge = False
        self.remarks: list[Piece] = []

    def query(self) -> Query:
        while self.at < len(self.tokens):
            self._clause()
        if len(set(self.lines)) > 1:
            raise Unsure("it names more than one line")
        held = [head for head in self.heads if head.links and head.unit == "line"]
        named = [head for head in self.heads if head.unit not in ("line", "content", "text")]
        asides = (*self.asides, *named)
        # Beside a line's number, a quotation in passing is a remark. Without one, it tells the line.
        told = () if self.lines else (Piece(unit="line", links=(Link("holds", each),)) for each in self.remarks)
        found = Query(self.lines[0] if self.lines else None, scopes=(*self.scopes, *told), asides=asides)
        if self.edges or self.column is not None:
            scopes = (*found.scopes, *held, *(head for head in named if head.texts))
            return replace(found, edges=tuple(self.edges), column=self.column, scopes=scopes)
        if self.vague_edge:
            raise Unsure("it does not say which text the place is next to")
        subject = self._subject(named, held)
        spoken = [token.word for token in self.tokens]
        if subject.unit != "line" and any(pair[0] in words.POINTERS and pair[1] == "at" for pair in pairwise(spoken)):
            return replace(found, edges=(Edge("before", subject),))
        return replace(found, piece=subject)

    def _subject(self, named: list[Piece], held: list[Piece]) -> Piece:
        if named:
            definite = [head for head in named if head.definite]
            if not definite:
                raise Unsure("it describes the text, and neither quotes nor counts it")
            definite = [head for head in definite if not head.guessed] or definite[:1]
            if len({head.texts for head in definite}) > 1:
                raise Unsure("it names several pieces of text")
            return definite[0]
        if held:
            return held[0]
        if any(head.unit == "text" and head.links for head in self.heads):
            raise Unsure("it does not say where the range ends")
        if self.scopes and not (self.lines and self.scopes[0].guessed):
            return self.scopes[0]
        if self.lines:
            return Piece(unit="line")
        if any(head.unit == "text" for head in self.heads):
            return Piece(unit="text")
        raise Unsure("it names no line, word or character")

    def _clause(self) -> None:
        token = self.peek()
        word = token.word
        if token.kind == "column":
            self.column = self.take().value
        elif word in SIDES:
            tight = self.at > 0 and self.tokens[self.at - 1].word in words.ADVERBS
            self.at += 1
            self._edge(SIDES[word], self.piece(), tight=tight)
        elif word == "between":
            self._between()
        elif self._end_of() or self._shifted():
            pass
        elif word in words.INSIDE:
            self.at += 1
            self._scope()
        elif word in _MIDDLES and self.peek(1).word == "of":
            self.at += 1
            self.vague_edge = True
        elif self._passable():
            self.at += 1
        elif word in words.STEERING:
            raise Unsure(f'the rules do not know what "{token.text}" does here')
        elif self._comments(word):
            self._commentary()
        elif piece := self.piece():
            self.heads.append(piece)
            if (
                piece.unit == "line"
                and piece.links
                and self.lines
                and self.peek().kind == "word"
                and not self._resumes()
            ):
                self._commentary()
        else:
            self.at += 1

    def _passable(self) -> bool:
        token, following = self.peek(), self.peek(1)
        if token.word in words.DETERMINERS:
            spoken = following.word in words.POINTERS | _PLACES | _MIDDLES or self.peek(2).word in words.POINTERS
            return spoken or following.kind == "column"
        if token.word in ("position", "point") and following.kind == "number":
            raise Unsure("a position may count from 0 or from 1; give a column")
        if token.word == "text" and following.word not in words.POINTERS:
            return False
        if token.word == "up":
            return self.at > 0 and self.tokens[self.at - 1].word == "ends"
        return token.kind == "stop" or token.word in words.FILLERS | words.VERBS | words.POINTERS

    def _comments(self, word: str) -> bool:
        if not (self.heads or self.edges or self.lines):
            return False
        if word == "that":
            return self.peek(1).kind not in ("line", "quote")
        before = self.tokens[self.at - 1]
        follows_thing = before.word not in words.FILLERS | words.VERBS | words.POINTERS
        verb = word.endswith(("ing", "ed", "s")) and word not in words.DETERMINERS and word[:-1] not in words.KINDS
        return word in words.COMMENTARY or (verb and follows_thing)

    def _commentary(self) -> None:
        """Pass over a describing clause, keeping what it quotes."""
        start = self.at
        while self.at < len(self.tokens) and (self.at == start or not self._resumes()):
            token = self.take()
            if token.kind in ("quote", "code"):
                self.asides.append(Piece((token.text,)))
                self.remarks += self.asides[-1:] if token.kind == "quote" else []
            elif token.word in words.ROLES:
                self.asides.append(Piece(roles=(words.ROLES[token.word],)))
            elif token.kind == "column":
                self.column = token.value
            elif token.kind == "line" and token.value is not None:
                self.lines.append(token.value)
            elif token.word == "its" and self.peek().word in ("left", "right", "left-hand", "right-hand"):
                raise Unsure(f'the rules do not know what "its {self.peek().text}" does here')
            elif token.word in ("not", "except", "above", "below") and (not self.lines or self._edge_ahead()):
                raise Unsure(f'the rules do not know what "{token.text}" does here')

    def _resumes(self) -> bool:
        before, token = self.tokens[self.at - 1], self.peek()
        if token.word in words.VERBS and (before.kind == "stop" or before.word in ("and", "then", "to")):
            return before.word != "to" or self.peek(2).word in words.POINTERS or self.peek(3).word in words.POINTERS
        if not self._edge_ahead():
            return False
        nearby = [self.peek(step) for step in (1, 2, 3, 4)]
        exact = any(near.kind == "mark" or (near.kind == "quote" and len(near.text) == 1) for near in nearby)
        return exact or (before.kind == "stop" and any(near.kind == "quote" for near in nearby))

    def _edge_ahead(self) -> bool:
        return self.peek(int(self.peek().word in words.ADVERBS)).word in (*SIDES, "between")

    def _scope(self) -> None:
        self.skip({"of"})
        if self.peek().word in ("between", "which") or (piece := self.head()) is None:
            return
        piece = piece if self._edge_ahead() else self.attach(piece)
        if piece.unit in ("line", "content", "text") and not piece.links:
            return
        (self.scopes if piece.definite and piece.unit not in ("content", "text") else self.asides).append(piece)

    def _edge(self, side: Literal["before", "after"], piece: Piece | None, *, tight: bool = False) -> None:
        if piece is not None and piece.unit == "line" and not self.edges and self.heads:
            raise Unsure("it counts from another line")
        if piece is None or not piece.definite:
            self.vague_edge = True
        else:
            self.edges.append(Edge(side, piece, tight=tight))

    def _end_of(self) -> bool:
        """Reads "the start of …" and "the end of …"."""
        start = self.at
        self.skip(words.DETERMINERS, words.ADVERBS, {"far", "extreme"})
        word = self.take().word
        if word not in STARTS | ENDS:
            self.at = start
            return False
        of = self.skip({"of"})
        piece = self.piece() if of else Piece(unit="line" if self._has_line() else "text")
        if piece is not None and piece.unit == "text" and self._has_line():
            # "Line 1 at the top of the file" says where the line is. "The end of the text on line 3" is the line's.
            if word in ("top", "bottom") or self.lines == [1] * bool(self.heads):
                return True
            piece = Piece(unit="content")
        if piece is not None and piece.unit == "line":
            self.edges.append(Edge("before" if word in STARTS else "after", piece))
        else:
            self._edge("before" if word in STARTS else "after", piece)
        return True

    def _has_line(self) -> bool:
        return any(token.kind == "line" for token in self.tokens)

    def _shifted(self) -> bool:
        """Reads "two characters before …" and "three characters from the end of …"."""
        count, unit, way = self.peek(), self.peek(1), self.peek(2).word
        if count.kind != "number" or way not in (*SIDES, "from", "into"):
            return False
        if unit.word.removesuffix("s") not in ("character", "char", "letter", "column"):
            if unit.kind == "line" or unit.word in ("word", "words", "lines", "rows") or unit.kind == "mark":
                raise Unsure("the rules count only characters from another place")
            return False
        known = len(self.edges)
        self.at += 3
        if way in (*SIDES, "from") and self._end_of():
            pass
        elif way in SIDES or way == "into":
            self._edge(SIDES.get(way, "before"), self.piece())
        if len(self.edges) == known:
            raise Unsure("it does not say where to count from")
        edge = self.edges[-1]
        backward = SIDES.get(way) == "before" or (way == "from" and edge.side == "after")
        self.edges[-1] = replace(edge, shift=-(count.value or 0) if backward else count.value or 0)
        return True

    def _between(self) -> None:
        self.at += 1
        start = self.at
        left = self.piece()
        if self.peek().word != "and":
            self._doubled(start, left)
            return
        self.at += 1
        bare = self.peek()
        right = self.piece()
        if left is not None and right is not None:
            if not left.definite and left.nth and not left.whole:
                # "Between the second and third characters."
                left = replace(right, nth=left.nth)
            elif not right.definite and right.nth and not right.whole:
                right = replace(left, nth=right.nth, links=right.links or left.links)
            elif left.unit and bare.kind == "number":
                right = replace(left, nth=bare.value, links=right.links)
            if left.unit and not left.links:
                left = replace(left, links=tuple(link for link in right.links if link.relation == "inside"))
        if "line" in (left and left.unit, right and right.unit):
            raise Unsure("a caret cannot stand between two lines")
        self._edge("after", left)
        self._edge("before", right)

    def _doubled(self, start: int, piece: Piece | None) -> None:
        """Reads "between the two 'l's in 'hello'"."""
        two = any(token.kind == "number" and token.value == 2 for token in self.tokens[start : start + 2])
        if not two or piece is None or not piece.definite:
            self.vague_edge = True
        elif piece.nth:
            side: Literal["before", "after"] = "after" if piece.nth > 0 else "before"
            self.edges.append(Edge(side, replace(piece, count=1)))
        else:
            self.edges += [Edge("after", piece), Edge("before", piece)]
