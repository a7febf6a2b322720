"""Loading pages, waiting for them, and opening and closing tabs."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from playwright.async_api import Error

from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.desktops.browser.addresses import resolve, without_secrets
from gui_harness.desktops.browser.connection import Connection
from gui_harness.desktops.browser.dialogs import Question
from gui_harness.desktops.browser.downloads import Downloads
from gui_harness.desktops.browser.tab import Tab

# A download, a page that the user chose to stay on, and a server's own error page are not failures to arrive.
_HARMLESS = ("", "net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE")
_POPUP_SECONDS = 5.0


class Navigator:
    def __init__(self, connection: Connection, work_dir: Path) -> None:
        self._connection = connection
        self._work_dir = work_dir
        self._downloads = Downloads(work_dir)
        # Tabs that the browser has made and Playwright has not yet reported, with the time of each.
        self._coming: dict[str, float] = {}
        connection.run(self._listen)

    async def _listen(self) -> None:
        session = self._connection.session
        await self._downloads.receive(session)
        await session.send("Target.setDiscoverTargets", {"discover": True})
        session.on("Target.targetCreated", lambda event: self._expect(event["targetInfo"]))
        session.on("Target.targetDestroyed", lambda event: self._forget(event["targetId"]))

    def _expect(self, target: dict[str, str]) -> None:
        if target["type"] == "page":
            self._coming[target["targetId"]] = time.monotonic()

    def _forget(self, target_id: str) -> None:
        self._coming.pop(target_id, None)

    def go_to(self, text: str) -> None:
        url, connection = resolve(text, self._work_dir), self._connection
        connection.require_alive()
        if question := connection.dialog:
            raise ActionFailed(f'The dialog "{question.title}" is open. Answer it first.')
        self.recover()
        tab = connection.front()
        try:
            reply = connection.call(lambda: tab.send("Page.navigate", url=url), tab, seconds=connection.timeout)
        except TimeoutError:
            # The fault may be the old page's. Its next answer clears it.
            tab.stuck = True
            connection.run(lambda: tab.send("Page.stopLoading"))
            reply = {"errorText": f"no answer in {connection.timeout:g} s"}
        if reply and reply.get("errorText", "") not in _HARMLESS:
            raise ActionFailed(
                f"Could not open {without_secrets(url)}: {reply['errorText']}. Check the address and its server."
            )
        self.settle(connection.timeout, quiet=False)

    def recover(self) -> None:
        connection = self._connection
        if not connection.dialog and (not connection.tabs or connection.front().crashed or connection.front().stuck):
            connection.run(self._replace_front)

    async def _replace_front(self) -> None:
        old, seconds = self._connection.tabs[-1:], self._connection.timeout / 3
        try:
            await asyncio.wait_for(self.new_tab(), seconds)
        except (TimeoutError, Error):
            # What ended the old tab's process may have ended the spare one, which the new tab was given.
            await self.new_tab()
        for tab in old:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(tab.page.close(), seconds)

    async def new_tab(self) -> None:
        self._connection.raise_tab(self._connection.tab_of(await self._connection.context.new_page()))

    def settle(self, seconds: float, *, quiet: bool = True) -> None:
        """Without `quiet`, it is enough that the document has been parsed."""
        connection, deadline = self._connection, time.monotonic() + seconds

        async def until_settled(tab: Tab) -> None:
            while tab is connection.tabs[-1]:
                if quiet and (remaining := await tab.time_to_quiet()):
                    await asyncio.sleep(remaining)
                elif await (self._is_idle() if quiet else tab.is_parsed()):
                    return
                else:
                    await asyncio.sleep(0.02)

        settled = None
        with contextlib.suppress(TimeoutError):
            while connection.tabs and (tab := connection.front()) is not settled:
                connection.call(lambda: until_settled(tab), tab, seconds=deadline - time.monotonic())
                settled = tab
        if failure := self._downloads.failure:
            self._downloads.failure = None
            raise ActionFailed(failure)

    async def _is_idle(self) -> bool:
        """Whether no download and no new tab is on its way."""
        if self._downloads.running:
            return False
        known = {other.target_id for other in self._connection.tabs}
        now = time.monotonic()
        self._coming = {
            name: at for name, at in self._coming.items() if name not in known and now - at < _POPUP_SECONDS
        }
        if self._coming:
            await self.titles()
        return not self._coming

    async def titles(self) -> dict[Tab, str]:
        """These come from the browser, so that a page that is stuck still has one."""
        tabs = self._connection.tabs
        await asyncio.gather(*(tab.session() for tab in tabs if not tab.target_id), return_exceptions=True)
        targets = (await self._connection.session.send("Target.getTargets"))["targetInfos"]
        titles = {target["targetId"]: target["title"] for target in targets}
        return {tab: titles.get(tab.target_id, "") for tab in tabs}

    async def focus(self, tab: Tab) -> None:
        await tab.session()
        await self._connection.session.send("Target.activateTarget", {"targetId": tab.target_id})
        self._connection.raise_tab(tab)

    async def close(self, tab: Tab) -> None:
        """The page may ask before it is left. A blank tab takes the last one's place, which keeps the browser up."""
        connection = self._connection
        if len(connection.tabs) == 1:
            await self.new_tab()
        asked = connection.questions
        await tab.page.close(run_before_unload=not (tab.crashed or tab.stuck or asked))
        while tab in connection.tabs and connection.questions == asked:
            await asyncio.sleep(0.01)
        await self.focus(connection.tabs[-1])

    def shortcut(self, chord: Chord) -> Callable[[Tab], Awaitable[object]] | None:
        """What the browser's own window would do for these keys, which never reach it."""
        actions: dict[str, Callable[[Tab], Awaitable[object]]] = {
            "f5": lambda tab: tab.send("Page.reload"),
            "ctrl+r": lambda tab: tab.send("Page.reload"),
            "alt+left": lambda tab: self._step_history(tab, -1),
            "alt+right": lambda tab: self._step_history(tab, 1),
            "ctrl+t": lambda _: self.new_tab(),
            "ctrl+w": lambda tab: asyncio.shield(self.close(tab)),
            "ctrl+tab": lambda tab: self._step_tab(tab, 1),
            "ctrl+shift+tab": lambda tab: self._step_tab(tab, -1),
            "ctrl+l": self._ask_address,
        }
        return actions.get(str(chord))

    async def _step_history(self, tab: Tab, step: int) -> None:
        history = await tab.send("Page.getNavigationHistory")
        if 0 <= (index := history["currentIndex"] + step) < len(history["entries"]):
            await tab.send("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])

    async def _step_tab(self, tab: Tab, step: int) -> None:
        tabs = sorted(self._connection.tabs, key=lambda other: other.id)
        await self.focus(tabs[(tabs.index(tab) + step) % len(tabs)])

    async def _ask_address(self, tab: Tab) -> None:
        def url_of(text: str) -> str:
            return resolve(text, self._work_dir)

        async def answer(text: str | None) -> None:
            if text is not None:
                with contextlib.suppress(Error):
                    await tab.send("Page.navigate", url=url_of(text))

        number = next(self._connection.numbers)
        self._connection.ask(
            Question(number, tab, "Go to", "", ("Go", "Cancel"), answer, "Address", tab.page.url, url_of)
        )
