"""Which window each top of a tree is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gui_harness.core.element import Window
from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import Node, Placement
from gui_harness.desktops.trees.vocabulary import ACTIVE

_SCALES = (1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 4)
_SHADOW = 48
_ROUNDING = 4
_BORDER = 8


def match_windows(
    tops: list[Node], windows: Sequence[Window], pid: int | None, *, relative: bool = False
) -> list[tuple[Window, Node]]:
    """Pair each top of the tree with the window in the same place, which also tells the program's scale.

    A `relative` top knows only its size.
    """
    pairs = []
    for top in tops:
        for window in windows:
            titled = bool(top.name) and top.name == " ".join(window.title.split())
            # With no process to go by, there is only one window that has the keyboard.
            likely = pid is None and (window.kind == "dock" or (window.focused and top.state & ACTIVE))
            if top.box is not None and (titled or likely or window.pid == pid or window.kind == "popup"):
                fit, placement = _fit(top.box, window, relative)
                if fit >= 0.5:
                    score = fit + titled + 0.1 * (bool(top.state & ACTIVE) == window.focused)
                    pairs.append((score, window, top, placement))
    matches: dict[int, tuple[Window, Node]] = {}
    taken = set()
    for _, window, top, placement in sorted(pairs, key=lambda pair: -pair[0]):
        if window.id not in matches and top.path not in taken:
            taken.add(top.path)
            matches[window.id] = window, replace(top, placement=placement)
    return list(matches.values())


def _fit(reported: Box, window: Window, relative: bool) -> tuple[float, Placement]:
    """The scale at which the reported box is the window with, at most, a frame or a shadow around it."""
    fits = [(0.0, Placement())]
    for scale in _SCALES:
        origin = window.origin or (0, 0)
        placement, box = Placement(scale, *origin), Box(*(round(edge * scale) for edge in reported)).shift(*origin)
        if relative:
            if fits_inside(box, window.box, round(_BORDER * scale)):
                fits.append((box.area / window.box.area, placement.moved(box, centred(box, window.box))))
        elif box.grow(_ROUNDING).encloses(window.box) and window.outer.grow(round(_SHADOW * scale)).encloses(box):
            fits.append((max(box.iou(window.box), box.iou(window.outer)), placement))
    return max(fits, key=lambda fit: fit[0])


def fits_inside(box: Box, around: Box, border: int) -> bool:
    """Whether it has that size, less a border at most."""
    return all(-2 <= gap <= 2 * border for gap in (around.width - box.width, around.height - box.height))


def centred(box: Box, around: Box) -> Box:
    return box.shift(around.center.x - box.center.x, around.center.y - box.center.y)
