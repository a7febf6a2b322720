"""A table's parts, named by a column's header or by the number of a row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gui_harness.core.element import Element
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.grounding.element.candidates import Candidate, Fit, candidates, from_pixels
from gui_harness.grounding.element.grid import content, grid_in, grid_under, stated_rows
from gui_harness.grounding.element.labels import Likeness, is_part, likeness
from gui_harness.grounding.element.layout import CELL_ROLES
from gui_harness.grounding.element.query import Query
from gui_harness.grounding.element.roles import CELL, FIELD, TEXT, Kind


def in_column(query: Query, scene: Scene, implied: Kind | None, *, in_a_row: bool) -> list[Candidate]:
    """What stands under the header that the label names.

    Bare words count as a header only `in_a_row`, when the description itself speaks of a table.
    """
    kind = query.kind or implied
    controls = [] if kind in (None, CELL, TEXT) else candidates(Query(kind=kind), scene)
    found = []
    for box, cells, level in columns(replace(query, kind=kind), scene, bare_words=in_a_row or kind is CELL):
        inside = (each for each in controls if each.element.window == cells[0].window)
        found += [replace(each, likeness=level) for each in inside if box.contains(each.element.box.center)]
        if kind in (None, CELL, TEXT, FIELD):
            # A cell may take text too, though a field in it comes first.
            found += [Candidate(cell, level, Fit.POOR if kind is FIELD else Fit.GOOD) for cell in cells]
    return sorted(found, key=lambda each: (each.element.box.y0, each.element.box.x0))


def columns(query: Query, scene: Scene, *, bare_words: bool) -> Iterator[tuple[Box, Sequence[Element], Likeness]]:
    """Stretches of the columns that a label names, each with its cells."""
    stated = [(each, name) for each in scene.elements for role, name in each.within if role == "column"]
    levels = {name: _likeness(query, name, pixels=False) for name in {name for _, name in stated}}
    members = [(each, level) for each, name in stated if (level := levels[name]) is not None]
    if members:
        # The program itself says which column each thing is in, even when its header is out of view.
        parts = [each for each, _ in members]
        frames = [each.box for each in parts if each.role in CELL_ROLES and not each.name]
        for cell, level in members:
            is_whole = cell.role in CELL_ROLES and not (cell.name and any(box.encloses(cell.box) for box in frames))
            if is_whole:
                yield cell.box, [content(cell, parts)], level
        return
    for header in scene.elements:
        if header.role != "header" and not (bare_words and header.role in ("text", "control", "button", "link")):
            continue
        level = _likeness(query, header.name, pixels=from_pixels(header))
        grid = grid_under(header, scene) if level is not None else None
        # The Edit of the row above is no header, in a row that has no Edit.
        if grid and query.kind is None and header.role != "header" and grid.is_headed_by_data:
            continue
        if level is not None and grid and (box := grid.column_box(header)):
            index = grid.spans.index((box.x0, box.x1))
            yield box, [row[index] for row in grid.rows], level


def _likeness(query: Query, name: str, *, pixels: bool) -> Likeness | None:
    level = likeness(query.label, name, read_from_pixels=pixels, exact=query.quoted)
    return Likeness.PARTIAL if level is None and not query.quoted and is_part(query.label, name) else level


def rows(scene: Scene) -> list[list[Element]]:
    """The rows of each table, each as one element whose name is all its words."""
    stated = {lines[0][0].box: lines for table in scene.of_role("table") if (lines := stated_rows(table, scene))}
    if stated:
        return [[_row(line, scene) for line in lines] for lines in stated.values()]
    windows: list[tuple[Box, int | None]] = [(each.box, each.id) for each in scene.windows if not each.minimized]
    found = []
    for box, window in windows or [(scene.frame.box, None)]:
        if grid := grid_in(
            box, replace(scene, elements=tuple(each for each in scene.elements if each.window == window))
        ):
            found.append(
                [replace(_row(cells, scene), box=box) for cells, box in zip(grid.rows, grid.row_boxes(), strict=True)]
            )
    return found


def _row(cells: Sequence[Element], scene: Scene) -> Element:
    words = (content(cell, () if cell.name else scene.overlapping(cell.box)).name for cell in cells)
    name, box = " ".join(filter(None, words)), Box.around(cell.box for cell in cells)
    within = tuple(holder for holder in cells[0].within if holder[0] != "column")
    return replace(cells[0], role="listitem", name=name, box=box, value=None, words=(), within=within, live=None)
