"""The mouse."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from gui_harness.core.desktop import Button
from gui_harness.core.geometry import Point
from gui_harness.desktops.browser.keyboard import holding
from gui_harness.desktops.browser.tab import Tab

# As far as Chromium scrolls for one notch on X11.
_NOTCH = 120


async def click(tab: Tab, point: Point, button: Button, count: int, modifiers: Sequence[str]) -> None:
    async def whole_click() -> None:
        async with holding(tab, modifiers):
            await tab.page.mouse.click(*point, button=button, click_count=count)

    # If a dialog interrupts it, the button and the keys are let go of once that is answered.
    await asyncio.shield(whole_click())


async def press(tab: Tab, point: Point) -> None:
    await tab.page.mouse.move(*point)
    await asyncio.shield(tab.page.mouse.down())


async def drag(tab: Tab, points: Sequence[Point], button: Button, modifiers: Sequence[str]) -> None:
    async def whole_drag() -> None:
        mouse = tab.page.mouse
        async with holding(tab, modifiers):
            await mouse.move(*points[0])
            await mouse.down(button=button)
            try:
                # A drop target learns of the drag only on a move that begins inside it.
                for point in (*points[1:], points[-1]):
                    await mouse.move(*point)
            finally:
                await mouse.up(button=button)

    await asyncio.shield(whole_drag())


async def scroll(tab: Tab, point: Point, right: int, down: int) -> None:
    await tab.page.mouse.move(*point)
    await tab.page.mouse.wheel(right * _NOTCH, down * _NOTCH)
    await tab.drawn()
