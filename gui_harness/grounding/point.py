"""Grounding by one model call over the whole screen and its likeliest elements."""

from __future__ import annotations

from typing import NamedTuple

from gui_harness.core.element import Element
from gui_harness.core.errors import UnusableReply
from gui_harness.core.model import Profile, Prompt
from gui_harness.core.protocols import Context
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.asking.answer import Answer, read_answer
from gui_harness.grounding.asking.question import choose_candidates, describe_target, list_candidates
from gui_harness.grounding.asking.setup import Settings, require_model
from gui_harness.grounding.asking.support import weigh
from gui_harness.models.coordinates import Coordinates
from gui_harness.models.images import encode, fit
from gui_harness.models.prompts import load_prompt

_MOST_CANDIDATES = 100
_NO_PICTURE = "There is no picture this time. Answer from the list alone, and never with a point."


class Posed(NamedTuple):
    prompt: Prompt
    coordinates: Coordinates
    candidates: list[Element]


def pose(target: Target, scene: Scene, profile: Profile) -> Posed:
    """Training takes its prompts from here too."""
    view = fit(scene.frame, profile)
    coordinates = Coordinates(view, profile.coordinates)
    most = _MOST_CANDIDATES if profile.candidates or not profile.sees_images else 0
    candidates = choose_candidates(target, scene, view.source, most, shapes=False)
    details = [list_candidates(candidates, coordinates), coordinates.describe()]
    prompt = Prompt(
        load_prompt(__package__, "point"),
        describe_target(target, scene),
        "\n\n".join(details if profile.sees_images else [*details, _NO_PICTURE]),
        encode(view, profile) if profile.sees_images else None,
        purpose="point",
    )
    return Posed(prompt, coordinates, candidates)


class PointGrounder:
    def __init__(self, context: Context) -> None:
        Settings(context, "point", known=())
        self._context = context

    def ground(self, target: Target, scene: Scene) -> Location:
        model = require_model(self._context, "point", sight=False)
        profile = model.profile
        prompt, coordinates, candidates = pose(target, scene, profile)

        def parse(text: str) -> Answer:
            answer = read_answer(text, coordinates, candidates)
            if answer.verdict in ("not_here", "several") or answer.element or (answer.point and profile.sees_images):
                return answer
            raise UnusableReply("That is not one of the given forms of answer.")

        answer = model.ask(prompt, parse)
        if answer.point is None:
            raise answer.refusal(target)
        return weigh("point", target, scene, coordinates.view, answer.point, answer.element)
