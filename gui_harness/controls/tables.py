"""Reads a table whole: every row, on every page. One that cannot be read to its end is a failure."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from gui_harness.controls import pagers, scrolled_tables, sheets
from gui_harness.controls.pagers import LAG_SECONDS, Counter
from gui_harness.controls.pointing import click_at, wheel_to_end
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.table import MOST_ROWS
from gui_harness.core.tabular import Cells, Rows, Tabular
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_BUSY_SECONDS = 5.0


def recognises(element: Element) -> bool:
    return element.role == "table"


def read(turn: StepContext, found: Found, description: str, more: str = "") -> Rows:
    """`more` describes what leads to its next page."""
    page = _page(turn, found)
    rows = _all_pages(turn, description, more, page) if more else list(page.rows)
    if page.total is not None and len(rows) < page.total:
        fix = "" if more else f" If it has pages, write: read {description} as NAME, clicking Next for more"
        raise ActionFailed(f"The table says that it has {page.total} rows, and only {len(rows)} could be read.{fix}")
    return page._replace(rows=rows, part=None if more else pagers.sign_of_more(turn))


def locate(turn: StepContext, description: str) -> Found:
    """Pixels show no table as such, so there it is looked for in the window."""
    if not turn.run.screen.page and (found := scrolled_tables.on_pixels(turn, description)):
        return found
    return turn.find(description, "read")


def looks(turn: StepContext) -> Iterator[None]:
    screen = turn.run.screen
    for _ in screen.tries(max(turn.run.timeout, LAG_SECONDS)):
        turn.run.control.check()
        if screen.page:
            screen.page.settle(_BUSY_SECONDS)
        yield


def _page(turn: StepContext, found: Found) -> Rows:
    element = found.location.element
    if element is None or not recognises(element):
        raise ActionFailed(f"{found.target.description} is no table, so it has no rows or pages.")
    if sheets.is_sheet(element, found.scene):
        return sheets.read_range(turn, element, None)
    live = element.live
    held = live.rows(partial(looks, turn)) if isinstance(live, Tabular) else None
    if held is None or not isinstance(live, Tabular):
        return scrolled_tables.read(turn, element)
    shown = sum(each.role == "cell" for each in found.scene.overlapping(element.box))
    moved = False
    while held.may_grow and 2 * len(held.rows) * len(held.header) > shown:
        if not wheel_to_end(turn, element.box.center, len(held.rows)):
            break
        moved, now = True, live.rows(partial(looks, turn))
        if now is None or now.rows[: len(held.rows)] != held.rows:
            # The program keeps only the rows in view.
            return scrolled_tables.read(turn, element)
        if len(now.rows) == len(held.rows):
            break
        held = now
    if moved:
        wheel_to_end(turn, element.box.center, -len(held.rows))
    return held


def _all_pages(turn: StepContext, description: str, more: str, page: Rows) -> list[Cells]:
    rows, earlier, role = list(page.rows), {tuple(page.rows)}, None
    counter = pagers.counter(turn)
    if counter and counter.first > 1:
        raise ActionFailed(f'The table is not on its first page: it says "{counter.text}". Go there first.')
    while not (counter and counter.last >= counter.total):
        button = pagers.button(turn, more, role, expected=counter is not None)
        if button is None and counter:
            raise _cut_short(rows, f'it says "{counter.text}", and {more} is gone or disabled')
        if button is None:
            break
        role = button.location.element.role if button.location.element else "control"
        click_at(turn, turn.commit(button))
        before, (page, counter) = page, _next_page(turn, description, more, page, counter, rows)
        if page.header != before.header:
            raise _cut_short(rows, "the next page has other columns")
        if len(page.rows) > len(before.rows) and page.rows[: len(before.rows)] == before.rows:
            rows += page.rows[len(before.rows) :]
        elif tuple(page.rows) in earlier and counter is None:
            raise _cut_short(rows, f"{more} led to rows that were read before, and nothing says which page this is")
        else:
            rows += page.rows
        earlier.add(tuple(page.rows))
        if len(rows) > MOST_ROWS:
            raise ActionFailed(f"The table has over {MOST_ROWS:,} rows. Filter it, and read it in parts.")
    if counter and len(rows) < counter.total:
        raise _cut_short(rows, f'it says "{counter.text}"')
    return rows


def _cut_short(rows: list[Cells], why: str) -> ActionFailed:
    return ActionFailed(f"The table could not be read to its end. After {len(rows)} rows, {why}.")


def _next_page(
    turn: StepContext, description: str, more: str, before: Rows, counted: Counter | None, rows: list[Cells]
) -> tuple[Rows, Counter | None]:
    """A page may be the same as the one before it. Then only its counter shows that it came."""
    doubted = False
    for _ in looks(turn):
        page, counter = _page(turn, locate(turn, description)), pagers.counter(turn)
        if counted and counter and counter != counted and counter.first not in (1, counted.last + 1):
            raise _cut_short(rows, f'{more} led from "{counted.text}" to "{counter.text}"')
        advanced = bool(counted and counter and counter.last > counted.last)
        if page.rows and ((page.rows != before.rows and (advanced or not counted)) or (advanced and doubted)):
            return page, counter
        if doubted := advanced:
            turn.run.control.sleep(LAG_SECONDS)
    if not page.rows and not counted:
        return page, counter
    raise _cut_short(rows, f"{more} showed no new rows, and nothing says that this is the last page")
