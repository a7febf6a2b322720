"""One loaded document, and the reader that was put into it."""

from __future__ import annotations

import asyncio
import functools
from collections import Counter
from collections.abc import Sequence
from importlib import resources
from typing import Any

from playwright.async_api import CDPSession, Error

from gui_harness.core.errors import ActionFailed

_SCRIPTS = ("tree", "roles", "sight", "text", "layers", "dropdowns", "icons", "parts", "tables", "scan", "reader")
_CLICKS = frozenset({"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"})
# Each costs a round trip. Any beyond this many are added by the next look.
_LISTENERS_AT_ONCE = 500
# A framework listens for every event at its root, which is no more a control for that.
_MOST_LISTENERS = 40
_DESCRIBE_NODES = {
    "serialization": "deep",
    "maxDepth": 1,
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"},
}


class Gone(Exception):
    """The document was replaced or removed."""


@functools.cache
def _reader_source() -> str:
    folder = resources.files(__package__) / "scripts"
    return "(() => {{\n{}\n}})()".format("\n".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS))


class Document:
    """The reader lives in an isolated world: it shares the page's nodes, and none of its globals or prototypes."""

    def __init__(self, session: CDPSession, frame_id: str) -> None:
        self.session = session
        self.frame_id = frame_id
        # The documents of its frames, by the id of the frame's element.
        self.children: dict[int, Document] = {}
        # The window ids of its dialogs and menus, by the id of each one's element.
        self.windows: dict[int, int] = {}
        self._context = 0
        self._reader = self._root = ""
        self._listening: set[int] = set()

    @classmethod
    async def enter(cls, session: CDPSession, frame_id: str) -> Document:
        self = cls(session, frame_id)
        world = await self._send("Page.createIsolatedWorld", frameId=frame_id, worldName="gui-harness")
        self._context = world["executionContextId"]
        reader = await self._send("Runtime.evaluate", expression=_reader_source(), contextId=self._context)
        self._reader = reader["result"]["objectId"]
        # Asking for listeners through an isolated world's handle can crash the page, so this is the page's own.
        (root,) = await self._describe("root")
        self._root = (await self._send("DOM.resolveNode", backendNodeId=root["backendNodeId"]))["object"]["objectId"]
        return self

    async def _send(self, method: str, **parameters: Any) -> Any:
        try:
            reply = await self.session.send(method, parameters)
        except Error as error:
            raise Gone(error.message) from error
        if fault := reply.get("exceptionDetails"):
            said = fault.get("exception", {}).get("description", fault["text"])
            raise ActionFailed(f"The page could not be read ({' '.join(said.split()[:30])}).")
        return reply

    async def _invoke(self, name: str, arguments: Sequence[dict[str, Any]], **options: Any) -> Any:
        function = f"function (...given) {{ return this.{name}(...given) }}"
        reply = await self._send(
            "Runtime.callFunctionOn",
            objectId=self._reader,
            functionDeclaration=function,
            arguments=arguments,
            **options,
        )
        return reply["result"]

    async def ask(self, name: str, *arguments: object) -> Any:
        """Call a function of the reader. What it is given travels as data, never as source."""
        reply = await self._invoke(name, [{"value": each} for each in arguments], awaitPromise=True, returnByValue=True)
        return reply.get("value")

    async def _describe(self, name: str, *arguments: object) -> list[dict[str, Any]]:
        reply = await self._invoke(name, [{"value": each} for each in arguments], serializationOptions=_DESCRIBE_NODES)
        return [node["value"] for node in reply["deepSerializedValue"]["value"]]

    async def _resolve(self, nodes: Sequence[int]) -> list[dict[str, Any]]:
        asked = (self._send("DOM.resolveNode", backendNodeId=node, executionContextId=self._context) for node in nodes)
        replies = await asyncio.gather(*asked, return_exceptions=True)
        found = (reply["object"].get("objectId") for reply in replies if isinstance(reply, dict))
        return [{"objectId": each} for each in found if each]

    async def note_listeners(self) -> None:
        """Tell the reader which elements listen for clicks."""
        reply = await self._send("DOMDebugger.getEventListeners", objectId=self._root, depth=-1, pierce=True)
        heard = Counter(each.get("backendNodeId") for each in reply["listeners"])
        clicked = (each.get("backendNodeId") for each in reply["listeners"] if each["type"] in _CLICKS)
        nodes = dict.fromkeys(node for node in clicked if heard[node] <= _MOST_LISTENERS)
        if new := [node for node in nodes if node and node not in self._listening][:_LISTENERS_AT_ONCE]:
            await self._invoke("addListening", await self._resolve(new))
            self._listening.update(new)

    async def open_closed_roots(self) -> bool:
        """Show the reader the closed shadow roots of the hosts that its last scan suspected. True if there were any."""
        roots = (host.get("shadowRoot") for host in await self._describe("hosts"))
        closed = [root["value"]["backendNodeId"] for root in roots if root]
        if closed:
            await self._invoke("addClosedRoots", await self._resolve(closed))
        return bool(closed)

    async def open_field(self, node: int) -> None:
        """Show the reader where the browser keeps a field's text, so that its characters can be measured."""
        for field in await self._describe("nodes", [node]):
            if field.get("localName") in ("input", "textarea") and field.get("shadowRoot"):
                for root in await self._resolve([field["shadowRoot"]["value"]["backendNodeId"]]):
                    await self._invoke("addFieldRoot", [{"value": node}, root])

    async def frame_in(self, node: int) -> str | None:
        return next((each.get("frameId") for each in await self._describe("nodes", [node])), None)
