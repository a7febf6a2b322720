"""One tab: its documents, and whether it is still at work."""

from __future__ import annotations

import asyncio
import contextlib
import re
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

from playwright.async_api import CDPSession, Error, Frame, Page, Request, Response

from gui_harness.core import desktop
from gui_harness.desktops.browser.document import Document, Gone

T = TypeVar("T")

_QUIET_SECONDS = 0.12
# Enough after a key in a plain text field to which the page has not reacted.
_ENTRY_SECONDS = 0.02
_POLL_SECONDS = 0.02
# A request that takes longer is taken for one that stays open, as in long polling.
_SLOW_REQUEST = 3.0
_KEPT_REQUESTS = 200
_AWAITED = frozenset({"document", "script", "stylesheet", "xhr", "fetch", "font"})


class Tab:
    def __init__(self, number: int, page: Page) -> None:
        self.id = number
        self.page = page
        self.target_id = ""
        self.crashed = False
        self.stuck = False
        # When it last got input, and when a request of its own last ended.
        self.input_at = self._answered_at = time.monotonic()
        self._requests: dict[Request, float] = {}
        self.ended: deque[desktop.Request] = deque(maxlen=_KEPT_REQUESTS)
        self._session: asyncio.Future[CDPSession] | None = None
        self._document: Document | None = None
        self._frame_sessions: dict[Frame, CDPSession] = {}
        page.on("request", self._request_began)
        page.on("response", self._answered)
        page.on("requestfailed", self._unanswered)
        page.on("requestfinished", self._request_ended)
        page.on("requestfailed", self._request_ended)
        page.on("framenavigated", self._forget_frame)
        page.on("framedetached", self._forget_frame)

    def _request_began(self, request: Request) -> None:
        if request.resource_type in _AWAITED:
            self._requests[request] = time.monotonic()

    def _answered(self, response: Response) -> None:
        self._log(response.request, response.status)

    def _unanswered(self, request: Request) -> None:
        # A page drops the requests that it no longer needs, and a blocker those of others.
        if not re.search("ABORTED|BLOCKED_BY_CLIENT", request.failure or ""):
            self._log(request, 0)

    def _log(self, request: Request, status: int) -> None:
        if request.resource_type in ("document", "xhr", "fetch") and request in self._requests:
            self.ended.append(desktop.Request(request.method, request.url, status, self._requests[request]))

    def _request_ended(self, request: Request) -> None:
        if self._requests.pop(request, None) is not None:
            self._answered_at = time.monotonic()

    def _forget_frame(self, frame: Frame) -> None:
        self._frame_sessions.pop(frame, None)

    @property
    def awaited_url(self) -> str | None:
        """Where the tab is going, while the server has not answered in full."""
        pending = (each for each in list(self._requests) if each.is_navigation_request())
        return next((each.url for each in pending if each.frame is self.page.main_frame), None)

    async def session(self) -> CDPSession:
        self._session = self._session or asyncio.ensure_future(self._attach())
        return await asyncio.shield(self._session)

    async def _attach(self) -> CDPSession:
        session = await self.page.context.new_cdp_session(self.page)
        self.target_id = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        return session

    async def send(self, method: str, **parameters: Any) -> Any:
        return await (await self.session()).send(method, parameters)

    async def read(self, reading: Callable[[Document], Awaitable[T]]) -> T:
        """Read the top document, and start again if another takes its place meanwhile."""
        pause = 0.0
        while True:
            try:
                self._document = self._document or await Document.enter(await self.session(), self.target_id)
                return await reading(self._document)
            except Gone:
                self._document = None
                await asyncio.sleep(pause)
                pause = 0.05

    async def read_frame(self, parent: Document, node: int, reading: Callable[[Document], Awaitable[T]]) -> T | None:
        """Read the document in a frame element. None when it has none just now."""
        for _ in range(2):
            try:
                if node not in parent.children:
                    parent.children[node] = await self._enter_frame(parent, node)
                return await reading(parent.children[node])
            except Gone:
                parent.children.pop(node, None)
        return None

    async def _enter_frame(self, parent: Document, node: int) -> Document:
        if frame_id := await parent.frame_in(node):
            with contextlib.suppress(Gone):
                return await Document.enter(parent.session, frame_id)
            # A frame of another site has a process and a session of its own.
            for frame in self.page.frames[1:]:
                with contextlib.suppress(Gone, Error):
                    if frame not in self._frame_sessions:
                        self._frame_sessions[frame] = await self.page.context.new_cdp_session(frame)
                    return await Document.enter(self._frame_sessions[frame], frame_id)
        raise Gone

    async def measure(self) -> dict[str, Any]:
        """The size and place of its window, as the page sees them."""
        window: dict[str, Any] = await self.read(lambda document: document.ask("window"))
        return window

    async def in_focused_frame(self, name: str, *arguments: object) -> Any:
        """Ask the reader of the frame that has the keyboard."""

        async def follow(document: Document) -> Any:
            if node := await document.ask("focusedFrame"):
                return await self.read_frame(document, node, follow)
            return await document.ask(name, *arguments)

        return await self.read(follow)

    async def screenshot(self) -> str:
        """A PNG in base 64."""
        return str((await self.send("Page.captureScreenshot", optimizeForSpeed=True))["data"])

    async def drawn(self) -> None:
        """Wait for the next frame. A tab that is hidden, or where scripts are barred, reports none."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.read(lambda document: document.ask("drawn")), 0.5)

    async def is_parsed(self) -> bool:
        return bool(await self.read(lambda document: document.ask("isParsed")))

    async def time_to_quiet(self) -> float:
        """The least number of seconds until it is quiet. Zero if it is."""

        async def calm(top: Document) -> list[tuple[float, bool]]:
            states = [await top.ask("calm")]
            for document in list(_frames_of(top)):
                with contextlib.suppress(Gone):
                    states.append(await document.ask("calm"))
            return states

        asked = time.monotonic()
        still, entering = zip(*await self.read(calm), strict=True)
        loading = self.awaited_url or any(asked - at <= _SLOW_REQUEST for at in self._requests.values())
        return float(
            max(
                _QUIET_SECONDS - min(still) / 1000,
                self._answered_at + _QUIET_SECONDS - asked,
                self.input_at + (_ENTRY_SECONDS if any(entering) else _QUIET_SECONDS) - asked,
                _POLL_SECONDS if loading else 0,
            )
        )


def _frames_of(document: Document) -> Iterator[Document]:
    for child in document.children.values():
        yield child
        yield from _frames_of(child)
