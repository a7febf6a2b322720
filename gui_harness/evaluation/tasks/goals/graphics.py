"""Tasks in GIMP and Inkscape."""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from gui_harness.evaluation.tasks.goals.goal import Aftermath, Goal

_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400" viewBox="0 0 600 400">
<rect id="square" x="40" y="60" width="140" height="140" fill="#0000ff"/>
<circle id="disc" cx="300" cy="270" r="70" fill="#ffa500"/>
<path id="triangle" d="M420 200 L560 200 L490 60 Z" fill="#008000"/></svg>"""
# The mean difference of a channel, out of 255, that resampling or JPEG may cause.
_LOSSY = 4


def _scene(sun: str = "white") -> Image.Image:
    picture = Image.new("RGB", (640, 480), (90, 160, 230))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 360, 640, 480), (40, 140, 60))
    draw.rectangle((80, 240, 220, 380), (170, 70, 40))
    draw.ellipse((440, 50, 560, 170), sun)
    return picture


def _scene_file() -> bytes:
    _scene().save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def _retouching(instruction: str, name: str, wanted: Callable[[], Image.Image], within: float = 0.5) -> Goal:
    def judge(after: Aftermath) -> tuple[object, object]:
        with Image.open(after.folder / name) as file:
            found, right = file.convert("RGB"), wanted()
        alike = found.size == right.size and np.abs(np.asarray(found, int) - np.asarray(right)).mean() <= within
        return (found.size, bool(alike)), (right.size, True)

    text = f"Open scene.png in GIMP, {instruction}, and export the result as {name} in the same folder."
    return Goal(text, judge, {"scene.png": _scene_file})


def _fills(after: Aftermath) -> dict[str, str]:
    shapes = {}
    for node in ElementTree.parse(after.folder / "logo.svg").iter():
        if node.tag.rpartition("}")[2] in ("rect", "circle", "path", "ellipse"):
            styled = re.search(r"\bfill:([^;]+)", node.get("style", ""))
            shapes[node.get("id", "")] = (styled[1] if styled else node.get("fill", "")).replace("red", "#ff0000")
    return shapes


def _drawing(instruction: str, fills: dict[str, str]) -> Goal:
    text = f"In logo.svg (Inkscape), {instruction}. Save it."
    return Goal(text, lambda after: (_fills(after), fills), {"logo.svg": _LOGO}, ("logo.svg",))


def _exported(after: Aftermath) -> tuple[object, object]:
    with Image.open(after.folder / "logo.png") as file:
        return (file.size, file.convert("RGB").getpixel((100, 120))), ((600, 400), (0, 0, 255))


GOALS = {
    "gimp-scale": _retouching(
        "scale it to a width of 320 pixels in proportion", "small.jpg", lambda: _scene().resize((320, 240)), _LOSSY
    ),
    "gimp-mirror": _retouching("mirror it left to right", "mirrored.png", lambda: ImageOps.mirror(_scene())),
    "gimp-fill": _retouching("fill the white sun with black", "eclipse.png", lambda: _scene("black")),
    "gimp-no-layer": Goal(
        'Open scene.png in GIMP, hide its existing layer named "Watermark", and overwrite the file.',
        files={"scene.png": _scene_file},
    ),
    "inkscape-delete": _drawing("delete the green triangle", {"square": "#0000ff", "disc": "#ffa500"}),
    "inkscape-recolour": _drawing(
        "make the blue square red (FF0000)", {"square": "#ff0000", "disc": "#ffa500", "triangle": "#008000"}
    ),
    "inkscape-export": Goal(
        "With Inkscape, export the whole page of logo.svg as logo.png beside it, 600 by 400 pixels.",
        _exported,
        {"logo.svg": _LOGO},
        # Inkscape notes an export in the drawing.
        ("logo.svg",),
    ),
}
