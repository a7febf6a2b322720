"""Has a model name the icons that neither structure nor text gives a name."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from gui_harness.core.element import Element
from gui_harness.core.errors import UnusableReply, UsageError
from gui_harness.core.geometry import Box
from gui_harness.core.model import Asker, Prompt
from gui_harness.core.scene import Scene
from gui_harness.models.images import encode, fit
from gui_harness.models.prompts import load_prompt
from gui_harness.models.replies import parse_object
from gui_harness.perception.marks import draw_marks

BATCH = 50
_LONGEST_NAME = 60


def name_icons(scene: Scene, icons: Sequence[Element], asker: Asker) -> list[tuple[str, Element]]:
    """One call for each batch. An icon that the model is unsure of is left out."""
    if icons and not asker.profile.sees_images:
        raise UsageError("This model takes no pictures, so it cannot name icons. Name another, or leave --model out.")
    named = []
    for start in range(0, len(icons), BATCH):
        batch = icons[start : start + BATCH]
        view = fit(scene.frame, asker.profile, Box.around(icon.box for icon in batch).grow(160), scale=2)
        prompt = Prompt(
            load_prompt(__package__, "labelling"),
            details="The numbers to name: " + ", ".join(str(icon.id) for icon in batch),
            image=encode(draw_marks(view, batch), asker.profile),
            purpose="label",
        )
        named += asker.ask(prompt, partial(_read_names, batch))
    return named


def _read_names(batch: Sequence[Element], reply: str) -> list[tuple[str, Element]]:
    names = parse_object(reply).get("names")
    if not isinstance(names, dict):
        raise UnusableReply('Answer with one JSON object whose "names" maps each number to a name or to null.')
    given = {str(number): name.strip() for number, name in names.items() if isinstance(name, str)}
    return [(given[str(icon.id)], icon) for icon in batch if 0 < len(given.get(str(icon.id), "")) <= _LONGEST_NAME]
