"""The grounder: language gives a query, and geometry gives the pixel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gui_harness.core.element import INPUT_ROLES, Element, is_paragraph
from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.geometry import Box
from gui_harness.core.protocols import Context
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.caret.language import MAX_LENGTH, parse
from gui_harness.grounding.caret.live import LivePage
from gui_harness.grounding.caret.page import Page
from gui_harness.grounding.caret.query import Query, Unsure
from gui_harness.grounding.caret.resolve import Place, Position, resolve
from gui_harness.grounding.caret.wording import plain_words

if TYPE_CHECKING:
    from gui_harness.grounding.caret.pixels.layout import Layout

_LISTED = 6
# Editors that draw their own text take their keys through an input of a few pixels.
_SMALLEST_INPUT = 8


class CaretGrounder:
    """Finds a line, a word, a range, or a gap between two characters."""

    depth = Depth.STRUCTURE

    def __init__(self, context: Context) -> None:
        self._context = context
        self._layout: Layout | None = None

    def ground(self, target: Target, scene: Scene) -> Location:
        query, by_rules = self._understand(target)
        reasons: list[str] = []
        searched: list[Page] = []
        for pages in self._pages(query, target, scene):
            searched += pages
            places: list[Place] = []
            for each in pages:
                try:
                    places += resolve(query, each)
                except TargetNotFound as error:
                    reasons.append(str(error))
            if len(places) > 1:
                raise AmbiguousTarget(_describe_tie(places))
            if places:
                page, start, end, _ = places[0]
                location = _locate(places[0], query, target)
                if isinstance(page, LivePage):
                    location = replace(location, offsets=tuple(page.offset(*at) for at in (start, end) if at))
                return location if by_rules else replace(location, wording=plain_words(places[0], searched))
        raise TargetNotFound(f"No such place in the text: {reasons[0] if reasons else 'no lines of text are in view'}.")

    def _understand(self, target: Target) -> tuple[Query, bool]:
        try:
            return parse(target.text, target.fill), True
        except Unsure as doubt:
            if (model := self._context.model) is not None and len(target.text) <= MAX_LENGTH:
                from gui_harness.grounding.caret.asking import ask_for_query

                if query := ask_for_query(model, target):
                    return query, False
            raise TargetNotFound(
                f"The place in the text is not clear: {doubt}. "
                'Quote the text beside it, for example: before "total" on line 3.'
            ) from None

    def _pages(self, query: Query, target: Target, scene: Scene) -> Iterator[Sequence[Page]]:
        """Groups of equally likely texts, the likeliest first."""
        window = scene.window(target.window) or scene.focused_window
        inputs = [
            element
            for element in scene.of_role(*INPUT_ROLES)
            if min(element.box.width, element.box.height) >= _SMALLEST_INPUT
            and (window is None or element.window in (None, window.id))
            and "password" not in element.states
        ]
        # A line number speaks of an editor, even while its search field has the focus.
        editors = [element for element in inputs if element.role != "field"]
        inputs = editors if editors and query.line is not None else inputs
        focused = [element for element in inputs if "focused" in element.states]
        if any(map(is_paragraph, focused)) and query.line is None and any(piece.texts for piece in query.pieces()):
            # They are one text, and where the caret rests in it says nothing about which words are meant.
            focused = [element for element in inputs if is_paragraph(element)]
        measured = False
        for group in (focused, [element for element in inputs if element not in focused]):
            pages = [page for element in group if (page := LivePage.of(element))]
            measured = measured or any(page.element.role != "field" for page in pages)
            yield pages
        if not measured:
            yield from self._read(scene, _region(scene, editors, window.box if window else None), query)

    def _read(self, scene: Scene, region: Box, query: Query) -> Iterator[Sequence[Page]]:
        from gui_harness.grounding.caret.pixels.layout import Layout

        if self._layout is None or not self._layout.shows(scene.frame, region):
            self._layout = Layout(scene.frame, region, self._context.text)
        return self._layout.pages(anywhere=query.line is None and any(piece.texts for piece in query.pieces()))


def _region(scene: Scene, editors: list[Element], window: Box | None) -> Box:
    focused = [editor for editor in editors if "focused" in editor.states] or editors
    return (focused[0].box if len(focused) == 1 else window or scene.frame.box).clip(scene.frame.box)


def _locate(place: Place, query: Query, target: Target) -> Location:
    start, end, page = place.start, place.end, place.page
    evidence = f"{_name(start)}, by {page.evidence}"
    first = start.line.caret(start.offset, trailing=place.trailing)
    # A click under the text reaches its very end, past any empty lines.
    under = page.blank_below if target.purpose == "caret" and (query.until or query).at_text_edge("after") else 0
    if end is None:
        first = first.shift(0, under)
        return Location(*first.center, first.grow(1, 0), "caret", evidence, page.element)
    try:
        last = end.line.caret(end.offset, trailing=True).shift(0, under)
    except TargetNotFound:
        if target.purpose == "caret":
            raise
        # A click needs only some of a long line.
        text = start.line.text[start.offset :]
        box = _middle(start, start._replace(offset=start.offset + len(text) - len(text.lstrip()) + 1))
        return Location(*box.center, box, "caret", evidence, page.element)
    point = first.center if target.purpose == "caret" else _middle(start, end).center
    box = Box.around((first, last, Box.of_size(*point, 1, 1)))
    return Location(*point, box, "caret", evidence, page.element, span=(first.center, last.center))


def _middle(start: Position, end: Position) -> Box:
    """The middle character of what a stretch shows on its first line."""
    line = start.line
    shown = line.text[start.offset : end.offset if end.line is line else None]
    if not shown:
        return line.caret(start.offset)
    lead = len(shown) - len(shown.lstrip()) if shown.strip() else 0
    middle = start.offset + lead + (len(shown.strip() or shown) - 1) // 2
    return Box.around((line.caret(middle), line.caret(middle + 1, trailing=True)))


def _name(position: Position) -> str:
    line = "" if position.line.number is None else f"line {position.line.number}, "
    return f"{line}column {position.offset + 1}"


def _describe_tie(places: list[Place]) -> str:
    listed = []
    for number, (_, start, end, _) in enumerate(places[:_LISTED], 1):
        text, at = start.line.text, start.offset
        until = f" to {_name(end)}" if end else ""
        listed.append(
            f"  {number}. {_name(start)}{until}: {text[max(0, at - 20) : at].lstrip()}‸{text[at : at + 20]}\n"
        )
    return (
        f"{len(places)} places in the text match, and nothing tells them apart.\n{''.join(listed)}"
        'Say which, with a line or an ordinal, for example: the second "total" on line 3.'
    )
