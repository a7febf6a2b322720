"""What a description of a place in text asks for. The rules and the model both give this."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

# `content` is a line without its indentation, and `text` the whole document.
Unit = Literal["character", "nonblank", "letter", "digit", "word", "sentence", "indent", "content", "line", "text"]
# A piece `starts` another, and a line `opens` with one.
Relation = Literal["inside", "after", "before", "starts", "ends", "holds", "opens", "closes"]
# What a name does in code. It only ever settles a tie.
Role = Literal["called", "attribute", "argument", "assigned", "value", "alias"]


class Unsure(Exception):
    """The rules cannot account for a description. The message says which part."""


class Link(NamedTuple):
    relation: Relation
    other: Piece


@dataclass(frozen=True)
class Piece:
    """A stretch of text: one of `texts`, or else a `unit`. With neither, it was only described, as in "the loop"."""

    texts: tuple[str, ...] = ()
    unit: Unit | None = None
    # From 1, or from -1 for the last.
    nth: int | None = None
    # How many units in a row, as in "the first three words".
    count: int = 1
    # Whether it was called a word or a name, and so is unlikely to be part of a longer one.
    whole: bool = False
    # Whether it may be no text of the line at all: an unquoted word, or the name of the enclosing function.
    guessed: bool = False
    roles: tuple[Role, ...] = ()
    links: tuple[Link, ...] = ()

    @property
    def definite(self) -> bool:
        return bool(self.texts or self.unit)

    @property
    def scoped(self) -> bool:
        return any(link.relation == "inside" for link in self.links)

    def family(self) -> Iterator[Piece]:
        yield self
        for link in self.links:
            yield from link.other.family()


@dataclass(frozen=True)
class Edge:
    """The gap on one side of a piece, moved right by `shift` characters."""

    side: Literal["before", "after"]
    piece: Piece
    shift: int = 0
    # Said with "just" or "immediately", which outweighs a clause that leaves room for a space.
    tight: bool = False


@dataclass(frozen=True)
class Query:
    """The gap where all `edges` and the `column` agree, or else the `piece`. With `until`, all from here to there."""

    line: int | None = None
    piece: Piece | None = None
    edges: tuple[Edge, ...] = ()
    column: int | None = None
    # The place lies in each of these.
    scopes: tuple[Piece, ...] = ()
    # Mentioned in passing. They only ever settle a tie.
    asides: tuple[Piece, ...] = ()
    until: Query | None = None

    def at_text_edge(self, side: Literal["before", "after"]) -> bool:
        """Whether this is the very start, or the very end, of the whole text."""
        return self.line is None and any(
            (edge.side, edge.piece.unit, edge.shift) == (side, "text", 0) for edge in self.edges
        )

    def pieces(self) -> Iterator[Piece]:
        own = (self.piece,) if self.piece else ()
        for piece in (*own, *(edge.piece for edge in self.edges), *self.scopes, *self.asides):
            yield from piece.family()
