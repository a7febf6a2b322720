"""`take a screenshot`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2

from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.verb import Form, Verb
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import Planned, StepContext
from gui_harness.language.patterns import TEXT

_SUFFIXES = (".png", ".jpg", ".jpeg")
_CALM_SECONDS = 0.3


@dataclass(frozen=True)
class Screenshot(Verb):
    """The file is on the machine that runs the flow, relative to the work folder. Secrets are painted over."""

    file: str

    forms = (Form("screenshot", "take a screenshot as {file}", "saves the screen as a .png file"),)
    acts, starts = False, "take a screenshot as"
    wordings = (rf"take a screenshot as (?P<file>{TEXT})",)

    def require_ready(self, run: RunContext) -> None:
        if not self.file.endswith("}"):
            _require_picture(self.file)

    def perform(self, turn: StepContext) -> str:
        run, name = turn.run, turn.shown(self.file)
        _require_picture(name)
        path = run.work_dir / name
        if run.dry_run:
            raise Planned
        try:
            unexpected = path.exists() or not path.resolve().is_relative_to(run.work_dir.resolve())
            turn.approve(f'it writes "{path}"' if turn.step.by_model and unexpected else None)
            run.calm("press", _CALM_SECONDS)
            pixels = run.screen.for_listeners(run.desktop.capture()).pixels
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(cv2.imencode(path.suffix.lower(), pixels)[1].tobytes())
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise ActionFailed(f'Cannot write "{path}": {cause}. Choose another file.') from None
        return f'it is in "{path}"'


def _require_picture(name: str) -> None:
    if Path(name).suffix.lower() not in _SUFFIXES:
        raise UsageError(f'"{name}" is not the name of a picture. End it in .png or .jpg.')
