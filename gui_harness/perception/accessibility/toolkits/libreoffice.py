"""LibreOffice, which draws its own widgets among GTK 3's."""

from __future__ import annotations

from collections.abc import Sequence

from gui_harness.core.element import Window
from gui_harness.desktops.trees.node import Node
from gui_harness.desktops.trees.vocabulary import Role
from gui_harness.perception.accessibility.toolkits.profile import Toolkit


def _below_the_menu_bar(node: Node, parent: Node, popups: Sequence[Window]) -> None:
    """It may place its own widgets as if it had no menu bar, but not the GTK widgets among them.

    Its root pane fills its parent, which gives the error. A GTK widget shows by filling its parent uncorrected.
    """
    box, around = node.box, parent.box
    if box and around and box != around and (box.width, box.height) == (around.width, around.height):
        mended = node.placement.moved(box, around)
        if node.number == Role.ROOT_PANE or mended[1:] == (0, 0):
            node.placement, node.box = mended, around


PROFILE = Toolkit(r".* (soffice|libreoffice)", enter=_below_the_menu_bar)
