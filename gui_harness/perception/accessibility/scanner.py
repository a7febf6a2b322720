"""Walks the showing part of a tree, and skips the branches whose pixels did not change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gui_harness.core.element import Window
from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import Node, Placement
from gui_harness.desktops.trees.vocabulary import FOCUSED, MANAGES_DESCENDANTS, SELECTED, Role
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.calls import Call, Steps, path_of, together
from gui_harness.perception.accessibility.freshness import Moment
from gui_harness.perception.accessibility.node import node_calls, read_details, read_node
from gui_harness.perception.accessibility.sheets import read_sheet
from gui_harness.perception.accessibility.tables import children_in_view
from gui_harness.perception.accessibility.toolkits.profile import Toolkit

_MOST_NODES = 8000
_DEEPEST = 120
# Asking for more children than this would hold the program up. Those in view are found by their places.
_MOST_CHILDREN = 20_000
_MOST_MADE_ON_DEMAND = 300
_LEAVES = frozenset("field terminal slider scrollbar image icon".split())
_LEAVES_WHEN_NAMED = frozenset("button checkbox radio switch link".split())


class Scanner:
    """One scan of one window. The `seen` paths are shared, as a menu can be listed under two."""

    def __init__(self, toolkit: Toolkit, moment: Moment, seen: set[str], popups: Sequence[Window]) -> None:
        self._toolkit = toolkit
        self._moment = moment
        self._popups = popups
        self._seen = seen

    def scan(self, path: str, placement: Placement, old: Node | None) -> Steps[Node | None]:
        """A window's tree. Its last shape tells most of the calls, which saves two round trips for each level."""
        return calls.foreseen(list(self._likely_calls(old)) if old else [], self._visit(path, placement, old))

    def _likely_calls(self, old: Node) -> Iterator[Call]:
        if self._may_reuse(old):
            yield calls.extents(old.path)
            return
        yield from node_calls(old.path)
        # A table or list may have grown huge since, and its children may be made anew each time.
        if self._descends(old) and old.role not in ("table", "list") and not old.state & MANAGES_DESCENDANTS:
            if old.child_count <= _MOST_MADE_ON_DEMAND:
                yield calls.showing_children(old.path)
            for child in old.children:
                yield from self._likely_calls(child)

    def _visit(
        self, path: str, placement: Placement, old: Node | None, parent: Node | None = None, depth: int = 0
    ) -> Steps[Node | None]:
        """The object with all that shows below it. `old` is what the scan before found at this path."""
        if path in self._seen or len(self._seen) >= _MOST_NODES or depth > _DEEPEST:
            return None
        self._seen.add(path)
        if old is not None and self._may_reuse(old):
            # Rows that look alike can swap places with no change of pixels.
            (extents,) = yield [calls.extents(path)]
            if old.placement.box(extents) == old.box:
                return old
        node = yield from read_node(path, placement, web=parent is not None and parent.web)
        if node is not None and parent is not None:
            self._toolkit.enter(node, parent, self._popups)
        if node is None or (node.box is not None and not node.box.area and not node.web):
            return None
        if self._descends(node):
            yield from together([read_details(node), self._read_children(node, old, parent, depth)])
        else:
            yield from read_details(node)
        self._toolkit.leave(node)
        self._seal(node, old)
        return node

    def _may_reuse(self, old: Node) -> bool:
        # What a web page adds to a container may be drawn anywhere, so only its leaves are skipped.
        return (
            self._moment.trusts(old.expires)
            and not old.holds_focus
            and not (old.web and old.child_count and self._descends(old))
            and not self._moment.touches(old.reach)
        )

    def _descends(self, node: Node) -> bool:
        if not node.child_count:
            return False
        if node.role in _LEAVES or (node.name and node.role in _LEAVES_WHEN_NAMED):
            # Where a tree knows no place on the screen, a popup hangs from whatever opened it.
            return self._toolkit.relative and bool(self._popups)
        return node.role != "menu" or node.web or not node.name or bool(self._popups or node.state & SELECTED)

    def _read_children(self, node: Node, old: Node | None, parent: Node | None, depth: int) -> Steps[None]:
        if node.role == "table" and parent is not None and parent.number == Role.DOCUMENT_SPREADSHEET:
            node.children = yield from read_sheet(node, old, self._moment)
            return
        paths = yield from self._child_paths(node)
        before = {child.path: child for child in old.children} if old else {}
        children = yield from together(
            [self._visit(path, node.placement, before.get(path), node, depth + 1) for path in paths]
        )
        node.children = [child for child in children if child is not None]

    def _child_paths(self, node: Node) -> Steps[list[str]]:
        most = _MOST_MADE_ON_DEMAND if node.state & MANAGES_DESCENDANTS else _MOST_CHILDREN
        if not 0 <= node.child_count <= most:
            return (yield from children_in_view(node, self._moment.frame.box))
        (children,) = yield [calls.showing_children(node.path)]
        if children is None:
            # Not every toolkit has the Collection interface.
            (children,) = yield [calls.accessible(node.path, "GetChildren")]
        return [path for child in children or () if (path := path_of(child))]

    def _seal(self, node: Node, old: Node | None) -> None:
        boxes = [box for box in (node.box, *(child.reach for child in node.children)) if box is not None]
        node.reach = Box.around(boxes) if boxes else None
        node.holds_focus = bool(node.state & FOCUSED) or any(child.holds_focus for child in node.children)
        still = old is not None and old.box == node.box and not self._moment.touches(node.reach)
        node.still_since = old.still_since if old is not None and still else self._moment.now
        node.expires = min([self._moment.expiry(node.still_since), *(child.expires for child in node.children)])
