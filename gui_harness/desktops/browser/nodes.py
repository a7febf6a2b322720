"""Elements made of what a scan found, each with a way back to its node."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from gui_harness.core.element import Character, Element, Word
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box
from gui_harness.core.tabular import Rows, Tries
from gui_harness.desktops.browser.document import Gone
from gui_harness.desktops.browser.scanning import Found, Placement, Scanner
from gui_harness.desktops.browser.tab import Tab
from gui_harness.desktops.browser.tables import TableWalk

if TYPE_CHECKING:
    from gui_harness.desktops.browser.connection import Connection

T = TypeVar("T")


class View:
    """A tab as it is shown: in a window of the desktop, at a place in the frame."""

    def __init__(self, connection: Connection, tab: Tab, window: int, placement: Placement | None = None) -> None:
        self.connection = connection
        self.tab = tab
        self.window = window
        self.placement = placement or Placement()

    def element(self, found: Found) -> Element:
        item, box = found.item, found.placement.inside(self.placement).box
        return Element(
            role=item["role"],
            name=item["name"],
            box=box(item["box"]),
            sources=("dom",),
            value=item.get("value"),
            states=frozenset(item.get("states", ())),
            aliases=tuple(item["aliases"]),
            within=tuple(map(tuple, item["within"])),
            window=self.window,
            words=tuple(Word(text, box(edges)) for text, edges in item.get("words", ())),
            live=(SelectNode if item.get("choices") else Node)(self, found),
        )


class Node:
    """The `live` of an element of a page."""

    def __init__(self, view: View, found: Found) -> None:
        self._view = view
        self._found = found
        self._document, self._id = found.route[-1]
        # A piece of text is a few stretches of text nodes. A control has none.
        self._spans = found.item.get("spans")
        # It differs once the page has replaced the node, even by one that looks the same.
        self.identity = (self._document, self._id)

    def _call(self, work: Callable[[], Awaitable[T]]) -> T | None:
        """None when the node is gone, or a dialog is in the way."""

        async def attempt() -> T | None:
            try:
                return await work()
            except Gone:
                return None

        tab = self._view.tab
        return None if tab.page.is_closed() else self._view.connection.call(attempt, tab)

    def _ask(self, name: str, *arguments: object) -> Any:
        return self._call(lambda: self._document.ask(name, self._id, *arguments))

    async def _find(self) -> Found | None:
        reading = await Scanner(self._view.tab, whole=True, only=self._found.route).scan()
        same = [each for each in reading.found if each.route == self._found.route]
        if not self._spans:
            return next(iter(same), None)
        # One node may hold many lines.
        start = self._spans[0][1]
        return min(same, key=lambda each: abs(each.item["spans"][0][1] - start), default=None)

    def refresh(self) -> Element | None:
        with self._view.connection.only_looking():
            found = self._call(self._find)
        return found and self._view.element(found)

    def characters(self, start: int, end: int) -> Sequence[Character]:
        async def measure() -> list[Character]:
            found = await self._find()
            if found is None:
                return []
            await self._document.open_field(self._id)
            name = self._found.item["name"]
            boxes = await self._document.ask("characters", self._id, self._spans, name, max(0, start), end)
            placement = found.placement.inside(self._view.placement)
            return [Character(text, placement.box(edges)) for text, edges in boxes]

        return self._call(measure) or []

    def selection(self) -> tuple[int, int] | None:
        ends = self._ask("selection", self._spans, self._found.item["name"])
        return (ends[0], ends[1]) if ends else None

    def surroundings(self) -> Sequence[Box]:
        placement = self._found.placement.inside(self._view.placement)
        return [placement.box(edges) for edges in self._ask("surroundings") or ()]

    def rows(self, tries: Tries) -> Rows | None:
        return TableWalk(self._ask, tries).read()

    def parts(self) -> Mapping[object, str] | None:
        text = self._ask("wholeText")
        return None if text is None else {self._id: text}

    def reveal(self) -> None:
        async def scroll() -> bool:
            for document, frame in self._found.route[:-1]:
                await document.ask("reveal", frame, None)
            revealed = bool(await self._document.ask("reveal", self._id, self._spans))
            # Clicks find a frame of another process by where it was last drawn.
            for _ in self._found.route:
                await self._view.tab.drawn()
            return revealed

        if not self._call(scroll):
            raise ActionFailed(f'Could not scroll to "{self._found.item["name"]}": it is no longer on the page.')


class SelectNode(Node):
    """A native list, whose options the browser draws outside the page."""

    def options(self) -> Sequence[str]:
        return self._ask("options") or []

    def choose(self, indexes: Sequence[int]) -> None:
        asked_before = self._view.connection.dialog
        refusal = self._ask("choose", list(indexes))
        # The page may answer the choice with a dialog, before the reader has replied.
        if refusal is None and (asked_before or not self._view.connection.dialog):
            refusal = "a dialog is in the way" if asked_before else "the list is gone"
        if refusal:
            raise ActionFailed(f"Nothing was chosen: {refusal}.")
