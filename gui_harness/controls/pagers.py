"""What leads through a table's pages: a Next button, a line of page numbers, and a counter."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.scene import Depth
from gui_harness.core.target import Location
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.layout import in_row

# How long a pager has to enable its button, and rows have to follow their counter.
LAG_SECONDS = 1.0
_COUNT = r"\d{1,3}(?:[,. ]\d{3})+|\d+"
_OF = r"(?:of|out of|von|de|sur|di|van|из|/)"
_ROW_COUNTER = re.compile(rf"({_COUNT}) ?(?:[-–—]|to|bis|à|a) ?({_COUNT}) {_OF} ({_COUNT})", re.IGNORECASE)
_PAGE_COUNTER = re.compile(rf"(?:^|\b(?:page|seite|página|pagina) )(\d+) ?{_OF} ?(\d+)(?:$|\.? \W)", re.IGNORECASE)
_ONWARD = re.compile(r"(?:go to (?:the )?)?next\b.{0,12}|(?:load|show) more\b.*|[›»>→]", re.IGNORECASE)
_NEXT_PAGE = re.compile(r"(?:the )?next(?: page)?", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:(?:go to )?page )?(\d{1,6})", re.IGNORECASE)


class Counter(NamedTuple):
    """What a pager says: "26-50 of 500" rows, or page 2 of 20."""

    first: int
    last: int
    total: int
    text: str


def counter(turn: StepContext) -> Counter | None:
    """Two that differ belong to two tables, and neither is trusted."""
    texts = [each.name for each in _around(turn) if each.role == "text"]
    for pattern in (_ROW_COUNTER, _PAGE_COUNTER):
        found = {}
        for match in filter(None, map(pattern.search, texts)):
            *position, total = (int(re.sub(r"\D", "", number)) for number in match.groups())
            if position[0] <= position[-1] <= total:
                found[position[0], position[-1], total] = match[0]
        if len(found) == 1:
            ((numbers, text),) = found.items()
            return Counter(*numbers, text)
    return None


def sign_of_more(turn: StepContext) -> str | None:
    """What says that a web page shows only a part of its table."""
    if not turn.run.screen.page:
        return None
    if (said := counter(turn)) and (said.first > 1 or said.last < said.total):
        return f'it says "{said.text}"'
    link = _following_number(_around(turn))
    return f'there is a page "{link.name}"' if link else None


def button(turn: StepContext, more: str, role: str | None, *, expected: bool) -> Found | None:
    """`role` is that of the last one. None on the last page, where it is absent, disabled, or mere text."""
    for _ in turn.run.screen.tries(turn.run.timeout if expected else LAG_SECONDS):
        if (found := _named(turn, more)) is None:
            if _NEXT_PAGE.fullmatch(more) and (link := _numbered(turn, first=role is None)):
                return link
            continue
        element = found.location.element
        if not element or ("disabled" not in element.states and (element.role != "text" or role in (None, "text"))):
            return found
    if found is None and role is None:
        # One page needs no pager. But the step may only have got its name wrong.
        around = _around(turn)
        others = (each for each in around if _is_live_link(each) and _ONWARD.fullmatch(each.name))
        if other := next(others, None) or _following_number(around):
            fix = "For numbered pages, write: clicking the next page" if other.name.isdigit() else "Name that."
            raise TargetNotFound(
                f'Nothing matches {more}, so only the first page was read. There is "{other.name}". {fix}'
            )
    return None


def _named(turn: StepContext, more: str) -> Found | None:
    try:
        found = turn.find(more, "click", 0, use_model=False)
    except TargetNotFound:
        return None
    element = found.location.element
    # The "›" between breadcrumbs looks like Next too.
    if element and element.live and element.role == "text" and not re.search(r"\w", element.name):
        return found if element.name in more else None
    return found


def _numbered(turn: StepContext, *, first: bool) -> Found | None:
    """Some pagers have only numbers, as Django's has."""
    screen = turn.run.screen
    around = _around(turn)
    if first and any(_number(each) == 1 and not _is_shown_page(each) and _next_to(each, around) for each in around):
        raise ActionFailed("The table may not be on its first page, since page 1 is a link. Go there first.")
    if not screen.page or (link := _following_number(around)) is None:
        return None
    screen.page.reveal(link)
    screen.page.settle(LAG_SECONDS)
    scene = screen.observe(Depth.STRUCTURE)
    if (link := _following_number(_outside_rows(scene.elements))) is None:
        raise ActionFailed("The link to the table's next page is covered.", reason="blocked")
    location = Location(*link.box.center, link.box, "element", f"{link}, the next page", link)
    return Found(turn.target(f'the "{link.name}" {link.role}', "click"), location, scene)


def _following_number(elements: list[Element]) -> Element | None:
    shown = filter(_is_shown_page, elements)
    return next((link for each in shown if (link := _next_to(each, elements)) and _is_live_link(link)), None)


def _is_shown_page(element: Element) -> bool:
    return bool(_number(element)) and (not _is_live_link(element) or "selected" in element.states)


def _next_to(number: Element, elements: list[Element]) -> Element | None:
    near = (each for each in elements if 0 <= each.box.x0 - number.box.x1 + 2 < 3 * number.box.height)
    level = [each for each in near if in_row(each.box, number.box)]
    following = [each for each in level if _number(each) == _number(number) + 1]
    # In "1 2 3 4 5 …" the dots lead to the next five.
    dots = [each for each in level if each.role == "link" and each.name in ("...", "…") and _number(number) >= 5]
    return next(iter(following or dots), None)


def _number(element: Element) -> int:
    match = _PAGE_NUMBER.fullmatch(element.name)
    return int(match[1]) if match else 0


def _is_live_link(element: Element) -> bool:
    return element.role in ("button", "link") and "disabled" not in element.states


def _around(turn: StepContext) -> list[Element]:
    screen = turn.run.screen
    if screen.page:
        return _outside_rows(screen.page.page_elements(whole=True))
    return _outside_rows(each for each in screen.observe(Depth.TEXT).elements if turn.run.window in (None, each.window))


def _outside_rows(elements: Iterable[Element]) -> list[Element]:
    return [each for each in elements if _is_live_link(each) or not any(role == "row" for role, _ in each.within)]
