"""One module for each verb, or family of verbs."""

from gui_harness.core.verb import Verb
from gui_harness.verbs.asking import Ask
from gui_harness.verbs.choosing import Check, Select
from gui_harness.verbs.dragging import Drag
from gui_harness.verbs.folding import Expand
from gui_harness.verbs.keyboard import Copy, Paste, Press, Type
from gui_harness.verbs.pointer import Click, Hover, PlaceCaret, Scroll
from gui_harness.verbs.programs import GoTo, Open, Shell
from gui_harness.verbs.reading import Expect, Pause, Read
from gui_harness.verbs.screenshots import Screenshot
from gui_harness.verbs.tables import ReadPages, Save
from gui_harness.verbs.values import Compare, Fail, Set
from gui_harness.verbs.windows import Focus, Manage, Place

# The first whose wording fits a step has it, so a new verb goes where it takes nothing from an older one.
BUILT_IN: tuple[type[Verb], ...] = (
    GoTo, Open, Click, Hover, Drag, Scroll, Type, Press, Select, Check, PlaceCaret, Copy, Paste, Read, Pause, Compare,
    Expect, Focus, Manage, Place, Shell, Expand, Set, Fail, Ask, Screenshot, ReadPages, Save,
)  # fmt: skip

__all__ = [
    "BUILT_IN", "Check", "Click", "Copy", "Drag", "Expand", "Expect", "Focus", "GoTo", "Hover", "Manage", "Open",
    "Paste", "Pause", "Place", "PlaceCaret", "Press", "Read", "Scroll", "Select", "Shell", "Type",
]  # fmt: skip
