"""Scans a tab's documents, frame within frame, and puts what they hold into one list."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gui_harness.core.geometry import Box
from gui_harness.desktops.browser.document import Document
from gui_harness.desktops.browser.tab import Tab

_DEEPEST_FRAME = 8
_DEEPEST_CLOSED_ROOT = 8

# The way to a node: each frame element that leads to it and then the node itself, each with its document.
Route = tuple[tuple[Document, int], ...]


class Placement(NamedTuple):
    """Where the corner of a viewport lies in an outer space, and how large its pixels are there."""

    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0

    def outward(self, box: Sequence[float]) -> list[float]:
        return [(self.x, self.y)[side % 2] + edge * self.scale for side, edge in enumerate(box)]

    def inward(self, box: Sequence[float]) -> list[float]:
        return [(edge - (self.x, self.y)[side % 2]) / self.scale for side, edge in enumerate(box)]

    def inside(self, outer: Placement) -> Placement:
        x, y = outer.outward((self.x, self.y))
        return Placement(x, y, self.scale * outer.scale)

    def box(self, box: Sequence[float]) -> Box:
        x, y, scale = self
        left, top, right, bottom = box
        return Box(round(x + left * scale), round(y + top * scale), round(x + right * scale), round(y + bottom * scale))


class Found(NamedTuple):
    """An item as the reader gave it, with the placement of its document."""

    item: dict[str, Any]
    route: Route
    placement: Placement = Placement()


@dataclass
class Reading:
    found: list[Found] = field(default_factory=list)
    hides_content: bool = False
    # What else tells one state of the page from another.
    stamps: list[object] = field(default_factory=list)


@dataclass(frozen=True)
class Scanner:
    """`whole` adds what scrolling would show. `only` narrows the scan to one node's surroundings."""

    tab: Tab
    whole: bool = False
    only: Route = ()

    async def scan(self) -> Reading:
        if self.only:
            return await self._scan(self.only[0][0], None, ())
        return await self.tab.read(lambda document: self._scan(document, None, ()))

    async def _scan(self, document: Document, view: list[float] | None, route: Route) -> Reading:
        only = self.only[len(route)][1] if self.only else None
        request = {"view": view, "whole": self.whole, "only": only}
        if not self.only:
            await document.note_listeners()
        for _ in range(_DEEPEST_CLOSED_ROOT):
            reply = json.loads(await document.ask("scan", request))
            if not (reply["hosts"] and await document.open_closed_roots()):
                break
        reading = Reading([], reply["hidesContent"], [reply["stamp"]])
        for item in reply["items"]:
            onward = (*route, (document, item["id"]))
            if item["role"] != "frame":
                reading.found.append(Found(item, onward))
            elif len(route) < _DEEPEST_FRAME and (not self.only or onward == self.only[: len(onward)]):
                await self._add_frame(reading, item, onward)
        return reading

    async def _add_frame(self, reading: Reading, frame: dict[str, Any], route: Route) -> None:
        parent, node = route[-1]
        placement = Placement(frame["origin"][0], frame["origin"][1], frame["scale"])
        view = [0.0] * 4 if frame.get("away") else placement.inward(frame["view"])
        inner = await self.tab.read_frame(parent, node, lambda document: self._scan(document, view, route))
        if inner is None:
            return
        reading.hides_content |= inner.hides_content
        reading.stamps += inner.stamps
        within = [*frame["within"], *([["document", frame["name"]]] if frame["name"] else [])]
        moved = [each._replace(placement=each.placement.inside(placement)) for each in inner.found]
        middles = [each.placement.box(each.item["box"]).center for each in moved]
        for each, exposed in zip(moved, await parent.ask("exposes", node, middles), strict=True):
            each.item["within"] = within + each.item["within"]
            each.item["layer"] = frame.get("layer")
            if exposed or each.item.get("away"):
                reading.found.append(each)
