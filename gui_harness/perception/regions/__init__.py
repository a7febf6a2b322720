"""Controls and icons from pixels: edges propose boxes, and a small model tells what each is."""

from gui_harness.perception.regions.source import RegionSource

__all__ = ["RegionSource"]
