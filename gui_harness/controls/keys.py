"""What verbs and drivers share of the keyboard's work: where keys would go, and whether they may."""

from __future__ import annotations

from collections.abc import Iterable

from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.desktops.programs import is_terminal
from gui_harness.engine import risk
from gui_harness.engine.step_context import StepContext, focused_element
from gui_harness.grounding.element.refusals import describe_dialog

# Keys go wherever the keyboard is, so they wait for a longer calm than a click, which finds its target first.
_CALM_BEFORE_KEYS = 0.1


def keyboard_scene(turn: StepContext, *, calm: bool) -> Scene:
    run = turn.run
    if calm:
        run.calm("press", _CALM_BEFORE_KEYS)
    scene = run.screen.observe(Depth.TEXT if turn.step.by_model else Depth.STRUCTURE)
    turn.scene = turn.scene or scene
    run.screen.require_safe_keyboard(scene)
    if window := run.interruptions.with_keyboard(scene.windows):
        said = describe_dialog(window, run.screen.observe(Depth.TEXT))
        raise ActionFailed(
            f"A window that no step asked for has the keyboard, so no key was pressed. {said} "
            "To answer it, click its button, or expect it first.",
            reason="blocked",
        )
    return scene


def in_terminal(scene: Scene, field: Element | None) -> bool:
    window = scene.focused_window
    return bool(field and field.role == "terminal") or (window is not None and is_terminal(window.app))


def guard_keys(turn: StepContext, scene: Scene, chords: Iterable[Chord]) -> None:
    if not turn.step.by_model and not any(found.by_model for found in turn.found):
        return
    if in_terminal(scene, focused_element(scene)):
        turn.run.guard.require_general("A model's typing into a terminal")
    reasons = (risk.of_key(chord, scene, turn.run.guard.denied) for chord in chords)
    if turn.approve(next(filter(None, reasons), None)):
        window, now = scene.focused_window, turn.run.screen.observe(Depth.STRUCTURE).focused_window
        if (window and window.id) != (now and now.id):
            raise ActionFailed("The keyboard moved to another window meanwhile, so no key was pressed.", reason="moved")
