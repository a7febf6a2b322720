"""Tables and other containers whose program can be asked for more than is in view."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

Cells = tuple[str, ...]
# Yields whenever the screen is ready for another look, until the step's time is up. Raises when the run is stopped.
Tries = Callable[[], Iterator[object]]


class Rows(NamedTuple):
    header: Cells
    rows: Sequence[Cells]
    # How many rows it says it has, on all its pages.
    total: int | None = None
    # Whether turning the wheel may make the program fetch more.
    may_grow: bool = False
    from_pixels: bool = False
    # What says that these are the rows of one page among several.
    part: str | None = None


@runtime_checkable
class Tabular(Protocol):
    """The `live` of a table."""

    def rows(self, tries: Tries) -> Rows | None:
        """All that the program holds. None when it does not say, and `ActionFailed` when it stops part of the way."""


@runtime_checkable
class HasParts(Protocol):
    """The `live` of a container."""

    def parts(self) -> Mapping[object, str] | None:
        """Its paragraphs or items in order, each under a key that it keeps while it exists. None when it is gone."""
