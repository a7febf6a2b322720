"""Observes for a model, which must not be shown a screen that is still being drawn."""

from __future__ import annotations

import time

from gui_harness.core.scene import Scene
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference

_CALM = 0.3
# Office programs repaint on an idle timer, well after they have taken an input.
_CALM_AFTER_INPUT = 0.6
# A screen that plays a film never rests.
_MOST_LOOKS = 4
_BLANK_SECONDS = 1.0


def settled_scene(run: RunContext) -> Scene:
    scene: Scene = run.phase("observe", "", lambda: _settled(run))
    run.interruptions.accept(window.id for window in scene.windows)
    return scene


def _settled(run: RunContext) -> Scene:
    screen = run.screen
    run.calm(max(run.sent_at, key=run.sent_at.__getitem__), _CALM_AFTER_INPUT)
    scene = _at_rest(run)
    # A program shows its window well before it draws in it.
    while (
        _is_blank(scene)
        and run.desktop.live
        and not screen.page
        and time.monotonic() < max(run.sent_at.values()) + run.timeout
    ):
        screen.settle(screen.glance(), reaction=_BLANK_SECONDS)
        scene = _at_rest(run)
    return scene


def _is_blank(scene: Scene) -> bool:
    window = scene.focused_window
    inside = (each for each in scene.elements if window and window.box.contains(each.box.center))
    return window is not None and not any(inside)


def _at_rest(run: RunContext) -> Scene:
    screen = run.screen
    for _ in range(_MOST_LOOKS):
        screen.rest(_CALM)
        scene = screen.observe()
        # A busy program answers for its tree only once it has caught up, and paints after that.
        now = screen.rest(0.1)
        # With secrets, the scene's frame is painted over.
        redrawn = not (screen.page or run.secrets) and difference(scene.frame, now.frame)
        if not redrawn and now.windows == scene.windows:
            break
    return scene
