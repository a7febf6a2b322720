"""The `record` command."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from gui_harness.cli.options import ACTING_FLAGS, Common, Json, with_common
from gui_harness.cli.output import as_text, console, print_json
from gui_harness.core.errors import HarnessError, UsageError

_NO_USE = ("sandbox", "vm", "image", "model", "provider", "grounding_model", "api_base", "secret", *ACTING_FLAGS)


@with_common(leave_out=_NO_USE)
def record(
    common: Common,
    flow: Annotated[Path, typer.Argument(metavar="FLOW", help="The file to write.")],
    as_json: Json = False,
) -> None:
    """Watch you do a task, and write it down as a flow."""
    from gui_harness.core.files import require_place, write_whole
    from gui_harness.desktops.stopping import HOTKEY
    from gui_harness.flows.recording.recorder import Recorder

    require_place(flow, "the flow")
    progress = console(stderr=True)
    with common.open() as gui:
        session = gui.session
        if session.desktop_name not in ("local", "portable", "x11"):
            raise UsageError("Only a screen that you sit at can be recorded. Pass --desktop local or x11:DISPLAY.")
        recorder = Recorder(
            session.desktop,
            session.screen,
            session.sources,
            session.text,
            session.store,
            session.parser,
            session.notify,
        )

        def ready() -> None:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: recorder.stop())
            progress.print(as_text(f"Recording. To finish, press {HOTKEY}, or Ctrl-C here.", "bold"))

        recording = recorder.record(ready, lambda step: progress.print(as_text(step, "dim")))
    try:
        write_whole(flow, recording.text.encode(errors="replace"))
    except OSError as error:
        sys.stderr.write(recording.text)
        raise HarnessError(f'Cannot write the flow "{flow}": {error.strerror}. Copy it from above.') from None
    if as_json:
        print_json({"flow": str(flow), "steps": recording.steps, "secrets": recording.secret_names})
    else:
        secrets = "".join(f" --secret {name}" for name in recording.secret_names)
        console().print(as_text(f"Saved. Read it over, then: gui-agent replay {flow}{secrets}"))
