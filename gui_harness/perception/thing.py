"""An element in the making, to which each source adds what it saw."""

from collections.abc import Iterable, Sequence
from typing import Self

from gui_harness.core.element import Depth, Element, Window


class Thing:
    def __init__(self, element: Element, depth: Depth, windows: Sequence[Window]) -> None:
        # `depth` is that of its best evidence.
        self.first, self.depth, self.depths = element, depth, frozenset({depth})
        self.role, self.name, self.box, self.value = element.role, element.name, element.box, element.value
        self.sources, self.states, self.aliases = element.sources, element.states, element.aliases
        self.words, self.window = element.words, element.window
        if self.window is None and windows:
            middle = self.box.center
            self.window = next((window.id for window in windows if window.outer.contains(middle)), None)

    def credit(self, other: Self, names: Iterable[str] = ()) -> None:
        self.sources += tuple(source for source in other.sources if source not in self.sources)
        self.depths |= other.depths
        for name in names:
            if name and name != self.name and name not in self.aliases:
                self.aliases += (name,)

    def finish(self, number: int, window: Window | None) -> Element:
        first, within = self.first, self.first.within
        if window and not within and window.outer.y0 <= (self.box.y0 + self.box.y1) // 2 < window.box.y0:
            within = (("titlebar", ""),)
        return Element(
            self.role, self.name, self.box, self.sources, self.value, self.states, self.aliases,
            within, self.window, self.words, first.confidence, number, first.live, self.depths,
        )  # fmt: skip
