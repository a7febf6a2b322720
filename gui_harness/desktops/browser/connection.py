"""A running browser: its tabs, its open dialogs, and calls into it that always end."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import os
import re
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any, TypeVar

from playwright.async_api import Browser, BrowserContext, CDPSession, Dialog, Error, Page, Playwright, async_playwright

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed, HarnessError, UsageError
from gui_harness.desktops.browser.addresses import without_secrets
from gui_harness.desktops.browser.chromium import FLAGS, Settings, find_chromium
from gui_harness.desktops.browser.dialogs import Question, script_question
from gui_harness.desktops.browser.driver import Driver
from gui_harness.desktops.browser.tab import Tab
from gui_harness.desktops.profiles import Profile

T = TypeVar("T")

_NO_SANDBOX = (
    "The browser cannot set up its own sandbox on this machine. "
    "Allow user namespaces, or on Debian run: sudo apt-get install chromium-sandbox"
)
_START_SECONDS = 90.0
# A quick call is finished even after a stop, so that the last state can still be looked at.
_GRACE_SECONDS = 0.5


def _lost() -> ActionFailed:
    return ActionFailed("The browser has ended: it crashed or was closed. Start the task again.", reason="desktop_lost")


def cause_of(error: Error) -> str:
    """The first line of Playwright's message, without the name of its call."""
    return re.sub(r"^\w+\.\w+: (Protocol error \([\w.]+\): )?", "", error.message.strip().partition("\n")[0])


class Connection:
    """Its coroutines and listeners run on the driver's thread, which alone changes `tabs` and `questions`."""

    browser: Browser
    context: BrowserContext
    session: CDPSession

    def __init__(self, timeout: float, control: Control) -> None:
        self.timeout = timeout
        # The one in front is last.
        self.tabs: tuple[Tab, ...] = ()
        self.questions: tuple[Question, ...] = ()
        self.numbers = itertools.count(1)
        # How many calls have ended that may have changed something.
        self.deeds = 0
        self._thread = threading.local()
        self._ended = False
        self._control = control
        self._playwright: Playwright | None = None
        self._owned = False
        self._profile: Profile | None = None
        self._news = asyncio.Event()
        self._driver = Driver()

    def launch(self, settings: Settings, variables: Mapping[str, str]) -> None:
        """Start a browser. It is driven through a pipe, so it opens no port and ends when this process does."""
        self._profile = Profile("browser", settings.profile) if settings.profile else None

        async def start(playwright: Playwright) -> BrowserContext:
            self._owned = True
            context = await playwright.chromium.launch_persistent_context(
                self._profile.folder if self._profile else "",
                executable_path=find_chromium(settings.executable),
                headless=settings.headless,
                viewport={"width": settings.size[0], "height": settings.size[1]},
                args=[*FLAGS, *(["--disable-gpu"] if settings.headless else [])],
                env=dict(variables),
                # Chromium refuses to run as root with its own sandbox on.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
                timeout=_START_SECONDS * 1000,
            )
            if self._profile:
                await context.add_cookies(self._profile.saved_cookies())
            return context

        fix = "Check that it starts by hand" if settings.headless else "With browser.headless=false it needs a display"
        self._open(start, _START_SECONDS, "The browser did not start", f"{fix}, or set browser.executable to another")

    def attach(self, url: str) -> None:
        """Join a browser that is running, and change none of its settings."""

        async def join(playwright: Playwright) -> BrowserContext:
            browser = await playwright.chromium.connect_over_cdp(url, timeout=self.timeout * 1000, no_defaults=True)
            return browser.contexts[0]

        failure = f"No browser answers at {without_secrets(url)}"
        self._open(
            join, self.timeout, failure, "Start Chromium with --remote-debugging-port and its own --user-data-dir"
        )

    def _open(
        self, reach: Callable[[Playwright], Awaitable[BrowserContext]], seconds: float, failure: str, fix: str
    ) -> None:
        async def connect() -> None:
            self._playwright = await async_playwright().start()
            await self._adopt(await reach(self._playwright))

        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            try:
                self._driver.run(connect(), seconds + 30, self._control.check)
            except (Error, TimeoutError) as error:
                if "No usable sandbox" in str(error):
                    raise UsageError(_NO_SANDBOX) from error
                cause = without_secrets(cause_of(error)) if isinstance(error, Error) else "it took too long"
                raise UsageError(f"{failure} ({cause.rstrip('.')}). {fix}.") from error
            on_failure.pop_all()

    async def _adopt(self, context: BrowserContext) -> None:
        assert context.browser is not None
        self.context, self.browser = context, context.browser
        self.browser.on("disconnected", lambda _: self._end())
        context.on("page", self._opened)
        context.on("dialog", self._dialog_opened)
        for page in context.pages:
            self.tab_of(page)
        self.session = await self.browser.new_browser_cdp_session()

    def _announce(self) -> None:
        """Wake the calls that are waiting, so that they see what has happened."""
        self._news.set()
        self._news = asyncio.Event()

    def _end(self) -> None:
        self._ended = True
        self._announce()

    def _opened(self, page: Page) -> None:
        self.tab_of(page)

    def tab_of(self, page: Page) -> Tab:
        """A page that was not known yet comes to the front."""
        if known := next((tab for tab in self.tabs if tab.page is page), None):
            return known
        tab = Tab(next(self.numbers), page)
        self.tabs += (tab,)
        page.on("close", lambda _: self._closed(tab))
        page.on("crash", lambda _: self._crashed(tab))
        return tab

    def _closed(self, tab: Tab) -> None:
        self.tabs = tuple(other for other in self.tabs if other is not tab)
        self.questions = tuple(question for question in self.questions if question.tab is not tab)
        self._announce()

    def _crashed(self, tab: Tab) -> None:
        tab.crashed = True
        self._announce()

    def raise_tab(self, tab: Tab) -> None:
        if tab in self.tabs:
            self.tabs = (*(other for other in self.tabs if other is not tab), tab)

    async def _dialog_opened(self, dialog: Dialog) -> None:
        if dialog.page is None:
            await dialog.dismiss()
            return
        question = script_question(next(self.numbers), self.tab_of(dialog.page), dialog)
        self.ask(question)
        # A person may answer it in the browser's own window.
        dialog.page.once("dialogclosed", lambda _: self.withdraw(question))

    def ask(self, question: Question) -> None:
        self.questions += (question,)
        self.raise_tab(question.tab)
        self._announce()

    def withdraw(self, question: Question) -> None:
        self.questions = tuple(other for other in self.questions if other is not question)

    def answer(self, question: Question, text: str | None) -> None:
        async def give() -> None:
            self.withdraw(question)
            answering = asyncio.ensure_future(question.answer(text))
            # The page may ask its next question before this answer has returned.
            while not (answering.done() or self.questions):
                await asyncio.wait([answering], timeout=0.02)
            if answering.done() and question.tab in self.tabs:
                answering.result()

        self.run(give)

    @property
    def dialog(self) -> Question | None:
        return next(iter(self.questions), None)

    @property
    def ended(self) -> bool:
        return self._ended or self._driver.died

    def require_alive(self) -> None:
        if self.ended:
            raise _lost()

    def front(self) -> Tab:
        self.require_alive()
        if tabs := self.tabs:
            return tabs[-1]
        # When a browser ends, its tabs are reported closed first.
        self.run(lambda: self.session.send("Browser.getVersion"))
        raise ActionFailed('The browser\'s last tab was closed. Open a page with: go to "URL".')

    def call(self, work: Callable[[], Awaitable[T]], tab: Tab, *, seconds: float | None = None) -> T | None:
        """Do something in a tab. None when a dialog, which halts the page, or the tab's closing cut it short."""
        try:
            result = self.run(lambda: self._unless_halted(work, tab), seconds=seconds, late=TimeoutError())
        except TimeoutError:
            if seconds is not None:
                raise
            raise self._no_answer(tab) from None
        tab.stuck = False
        return result

    def _no_answer(self, tab: Tab) -> HarnessError:
        limit = f"{self.timeout:g} s"
        tab.stuck = True
        if url := tab.awaited_url:
            return ActionFailed(f"{without_secrets(url)} did not load in {limit}. Try later, or raise browser.timeout.")
        return ActionFailed(
            f'The page did not answer in {limit}. If a script of its own is stuck, load it again with: go to "URL". '
            "If it is very large, or the machine is busy, raise browser.timeout."
        )

    async def _unless_halted(self, work: Callable[[], Awaitable[T]], tab: Tab) -> T | None:
        task: asyncio.Future[Any] | None = None
        try:
            while not (task and task.done() and not task.exception()):
                self.require_alive()
                if tab.crashed:
                    raise ActionFailed('The tab has crashed. Load its page again with: go to "URL".', reason="crashed")
                if self.questions or tab not in self.tabs:
                    return None
                if task and task.done():
                    break
                task = task or asyncio.ensure_future(work())
                news = asyncio.ensure_future(self._news.wait())
                await asyncio.wait([task, news], return_when=asyncio.FIRST_COMPLETED)
                if task.done() and isinstance(task.exception(), Error):
                    # The error may run ahead of the event that explains it.
                    await asyncio.wait([news], timeout=0.5)
                news.cancel()
            result: T = task.result()
            return result
        finally:
            if task:
                task.cancel()

    def run(
        self, work: Callable[[], Awaitable[T]], *, seconds: float | None = None, late: Exception | None = None
    ) -> T:
        """Do something in the browser itself, which no page can hold up."""
        self.require_alive()
        began = time.monotonic()

        async def attempt() -> T:
            return await work()

        def check() -> None:
            self.require_alive()
            if time.monotonic() - began > _GRACE_SECONDS:
                self._control.check()

        try:
            return self._driver.run(attempt(), self.timeout if seconds is None else seconds, check)
        except TimeoutError:
            raise late or ActionFailed(f"The browser did not answer in {self.timeout:g} s. Start it again.") from None
        except Error as error:
            if self.ended or ("has been closed" in error.message and not self.tabs):
                raise _lost() from error
            raise ActionFailed(f"The browser refused: {cause_of(error)}") from error
        finally:
            self.deeds += not getattr(self._thread, "looking", False)

    @contextlib.contextmanager
    def only_looking(self) -> Iterator[None]:
        """The calls that this thread makes meanwhile change nothing."""
        was, self._thread.looking = getattr(self._thread, "looking", False), True
        try:
            yield
        finally:
            self._thread.looking = was

    def close(self) -> None:
        """End a browser that was started here. One that was joined is only let go of."""

        async def leave() -> None:
            if self._playwright is None or self._driver.died:
                return
            with contextlib.suppress(Error, TimeoutError):
                if self._owned and self.tabs and not self.ended:
                    if self._profile:
                        self._profile.save_cookies(await asyncio.wait_for(self.context.cookies(), 10))
                    await asyncio.wait_for(self.context.close(), 10)
            await self._playwright.stop()

        if self._driver.running:
            with contextlib.suppress(Error, TimeoutError):
                self._driver.run(leave(), 45)
            self._ended = True
            self._driver.stop()
        if self._profile:
            self._profile.close()
