"""What a run leaves behind: its events, its screenshots and a report."""

from gui_harness.engine.trace.reader import list_runs, read_run
from gui_harness.engine.trace.writer import TraceWriter

__all__ = ["TraceWriter", "list_runs", "read_run"]
