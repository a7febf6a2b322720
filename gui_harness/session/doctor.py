"""What works on this machine."""

from contextlib import suppress

import cv2
import numpy as np

from gui_harness.core.errors import HarnessError
from gui_harness.core.frame import Frame
from gui_harness.core.paths import data_dir, require_writable
from gui_harness.desktops.diagnosis import Finding, diagnose, remote_clients, try_opened
from gui_harness.models.calibration import calibrate
from gui_harness.session.session import Session


def examine(session: Session, *, try_model: bool, try_desktop: bool = False) -> tuple[bool, list[Finding]]:
    """Whether a task could run, and each finding."""
    of_desktops = [*diagnose(), *remote_clients()]
    chosen = [try_opened("chosen desktop", lambda: session.desktop)] if try_desktop else []
    essential = [*chosen, _data_folder(), _reading(session), *([_model(session)] if try_model else [])]
    broken = [Finding(name, False, failure, "") for name, failure in session.registry.failures.items()]
    has_desktop = try_desktop or any(each.ok for each in of_desktops if each.name in ("local desktop", "sandbox"))
    return has_desktop and all(each.ok for each in essential), [*of_desktops, *essential, *broken]


def list_plugins(session: Session) -> list[dict[str, str]]:
    registry, rows = session.registry, []
    for entry in registry.offers:
        problem = None if entry.kind == "source" and entry.name in session.settings.plugins else entry.problem()
        status = "disabled" if entry.name in registry.disabled else "unavailable" if problem else "ready"
        detail = problem if problem and status == "unavailable" else entry.summary
        rows.append((entry.kind, entry.name, entry.plugin, status, detail))
    failed = [("plugin", name, name, "failed", failure) for name, failure in registry.failures.items()]
    return [dict(zip(("kind", "name", "plugin", "status", "detail"), row, strict=True)) for row in (*rows, *failed)]


def _data_folder() -> Finding:
    try:
        require_writable(data_dir(), "the data folder", "GUI_AGENT_HOME")
    except HarnessError as error:
        return Finding("data folder", False, str(error), "")
    return Finding("data folder", True, str(data_dir()), "")


def _reading(session: Session) -> Finding:
    picture = np.full((60, 220, 3), 255, np.uint8)
    cv2.putText(picture, "Ready", (20, 38), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 1, cv2.LINE_AA)
    try:
        read = " ".join(element.name for element in session.text.read(Frame(picture)))
    except HarnessError as error:
        return Finding("OCR", False, str(error), "")
    if read.casefold() == "ready":
        return Finding("OCR", True, f"A test picture was read right.{_gpu_note(session)}", "")
    return Finding("OCR", False, f'"Ready" was read as "{read}".', "Try another engine: --set ocr.engine=NAME.")


def _gpu_note(session: Session) -> str:
    _, first_engine = session.ocr_engines[0]
    # Another engine may have done the reading.
    with suppress(HarnessError):
        if gpu := getattr(first_engine(), "gpu", None):
            return f" It ran on the GPU, through {gpu}."
    return ""


def _model(session: Session) -> Finding:
    model = session.named_model(session.settings.model)
    assert model is not None
    try:
        calibration = calibrate(model)
    except HarnessError as error:
        return Finding("model", False, str(error), "")
    return Finding("model", calibration.ok, calibration.describe(), "")
