"""Collects caret positions from the real Monaco editor or VS Code, in PrecisionCUA's format."""

from gui_harness.evaluation.collector.collecting import Collection, collect

__all__ = ["Collection", "collect"]
