"""One program on the accessibility bus: its windows' trees, kept between looks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from gui_harness.core.element import Window
from gui_harness.desktops.trees.matching import match_windows
from gui_harness.desktops.trees.node import Node, Placement
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.bus import PATIENCE, BusThread, Connection
from gui_harness.perception.accessibility.calls import Steps, Unresponsive, path_of, together
from gui_harness.perception.accessibility.freshness import Moment
from gui_harness.perception.accessibility.node import read_node
from gui_harness.perception.accessibility.scanner import Scanner
from gui_harness.perception.accessibility.toolkits import toolkit_of

T = TypeVar("T")

_MOST_WINDOWS = 200
# In seconds. While it is busy, the program with the keyboard takes no input either, and its pixels say less.
_PATIENCE_AT_WORK = 5.0


class Tree(NamedTuple):
    window: Window
    root: Node


class Program:
    def __init__(self, thread: BusThread, shared: Connection, name: str, pid: int | None) -> None:
        self.pid = pid
        self._thread = thread
        self._shared = shared
        self._name = name
        self._connection: Connection | None = None
        self._toolkit = toolkit_of("")
        self._trees: list[Tree] = []
        self._windows: Sequence[Window] = ()
        self._still_since = self._expires = 0.0

    @property
    def _patience(self) -> float:
        return _PATIENCE_AT_WORK if any(each.focused and each.pid == self.pid for each in self._windows) else PATIENCE

    def run(self, steps: Steps[T]) -> T:
        """Carry out a reading. Raises `Unresponsive`."""
        return self._connect().run(self._name, self._toolkit.translated(steps), self._patience)

    def _connect(self) -> Connection:
        """A program's own socket saves each call two passes through the bus."""
        if self._connection is None or not self._connection.connected:
            self.close()
            about = [calls.get(calls.ROOT, "Application", name) for name in ("ToolkitName", "Version")]
            about.append(calls.get(calls.ROOT, "Accessible", "Name"))
            socket = calls.method(calls.ROOT, "Application", "GetApplicationBusAddress")
            *names, address = self._shared.ask(self._name, [*about, socket], self._patience)
            self._toolkit = toolkit_of(" ".join(map(str, names)))
            self._connection = (self._thread.connect(address) if isinstance(address, str) else None) or self._shared
        return self._connection

    def trees(self, windows: Sequence[Window], stack: Sequence[Window], moment: Moment) -> list[Tree]:
        """The trees of those windows that are this program's. The same list as before when nothing was read."""
        moments = {window: moment.seen_from(window, stack) for window in windows}
        mine = [window for window in windows if window.pid == self.pid] + [tree.window for tree in self._trees]
        rearranged = windows != self._windows
        if rearranged or any(moments[window].touches(window.box) for window in mine):
            self._windows, self._still_since = windows, moment.now
        elif moment.now < self._expires:
            return self._trees
        before, self._trees, self._expires = self._trees, [], 0.0
        try:
            trees = self.run(self._scan(before, moments, doubts_all=rearranged))
            if _has_focus(before) and not _has_focus(trees) and not rearranged:
                # The focus can move to a control without a pixel of that control changing.
                trees = self.run(self._scan(trees, moments, doubts_all=True))
        except Unresponsive:
            return self._trees
        self._trees = trees
        self._expires = min([moment.expiry(self._still_since), *(tree.root.expires for tree in trees)])
        return trees

    def forget(self) -> None:
        """For a look that passes this program by, since the changes of that look will not be told again."""
        self._trees, self._windows = [], ()

    def close(self) -> None:
        if self._connection is not None and self._connection is not self._shared:
            self._connection.close()

    def _scan(self, before: list[Tree], moments: Mapping[Window, Moment], *, doubts_all: bool) -> Steps[list[Tree]]:
        (children,) = yield [calls.accessible(calls.ROOT, "GetChildren")]
        paths = [path for child in (children or ())[:_MOST_WINDOWS] if (path := path_of(child))]
        tops = yield from together([read_node(path, Placement(), web=False) for path in paths])
        shown = [top for top in tops if top is not None]
        matches = match_windows(shown, self._windows, self.pid, relative=self._toolkit.relative)
        popups = [window for window in self._windows if window.kind == "popup"]
        seen: set[str] = set()
        old = {tree.root.path: tree.root for tree in before}
        roots = []
        # A menu is read under its title, where it has a name, before it could be read as a window of its own.
        matches.sort(key=lambda match: match[0].kind == "popup")
        for window, top in matches:
            scanner = Scanner(self._toolkit, replace(moments[window], doubts_all=doubts_all), seen, popups)
            roots.append((yield from scanner.scan(top.path, top.placement, old.get(top.path))))
        return [Tree(window, root) for (window, _), root in zip(matches, roots, strict=True) if root is not None]


def _has_focus(trees: list[Tree]) -> bool:
    return any(tree.root.holds_focus for tree in trees)
