"""Registers the built-in perception sources."""

from gui_harness.perception.yolo.weights import missing_default
from gui_harness.plugins import Register, hookimpl


@hookimpl
def register_sources(register: Register) -> None:
    here = "gui_harness.perception"
    register("accessibility", f"{here}.accessibility:AccessibilitySource", summary="The programs' own AT-SPI trees.")
    register("dom", f"{here}.dom:DomSource", summary="The structure of web pages.")
    register("templates", f"{here}.templates:TemplateSource", summary="Components that memory has learned.")
    register("ocr", f"{here}.ocr.source:OcrSource", summary="Text read from the pixels.")
    register("regions", f"{here}.regions:RegionSource", summary="Controls and their states, and icons.")
    # After regions, since of two shapes in one place the first keeps its role and state.
    register(
        "yolo",
        f"{here}.yolo:YoloSource",
        summary="Icons and controls found by a trained detector.",
        check=missing_default,
    )
