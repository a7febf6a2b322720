"""Values that may be typed but never shown, and the places where each may be typed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote, quote_plus, urlsplit

from gui_harness.core.desktop import Desktop, Page
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene

# Below this length, a near match is more likely another word than a misreading.
_FUZZY_FROM = 6
_FUZZY_SCORE = 80


def _origin(url: str) -> str:
    parts = urlsplit(url.lower())
    default_port = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


class Secrets:
    """A key is a name, or `NAME@program` or `NAME@https://origin` for a secret that is typed nowhere else."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.values: dict[str, str] = {}
        self._homes: dict[str, str] = {}
        self._placeholders: dict[str, str] = {}
        self._typed_areas: dict[Box, Pixels] = {}
        for key, value in given.items():
            name, _, home = key.partition("@")
            if not isinstance(value, str) or not value.strip():
                raise UsageError(f"The secret {name} is empty. Give it a value.")
            self.values[name] = value
            if home:
                self._homes[name] = home
            spellings = {value, value.strip(), json.dumps(value)[1:-1], quote(value, safe=""), quote_plus(value)}
            self._placeholders |= dict.fromkeys((*spellings, value.replace('"', '""')), f"${{{name}}}")
        # A placeholder stands for itself, so that redacting twice is harmless.
        self._placeholders |= {placeholder: placeholder for placeholder in self._placeholders.values()}
        self._pattern = re.compile("|".join(map(re.escape, sorted(self._placeholders, key=len, reverse=True))))

    def __bool__(self) -> bool:
        return bool(self.values)

    def redact(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._placeholders[found[0]], text) if self else text

    def names_in(self, text: str) -> list[str]:
        return [name for name, value in self.values.items() if value in text]

    def require_home(self, text: str, desktop: Desktop | None) -> None:
        """Refuse a bound secret unless the keyboard is in its home. With no desktop, the text is not being typed."""
        for name in self._homes.keys() & self.names_in(text):
            home = self._homes[name]
            if desktop is None:
                place, fits = "anywhere else", False
            elif "://" not in home:
                app = next((window.app for window in desktop.windows() if window.focused), "")
                place, fits = f'into "{app}"', home.casefold() in (app.casefold(), app.casefold().rpartition(".")[2])
            elif isinstance(desktop, Page):
                origin = desktop.web_origin()
                place, fits = f"into {origin}", _origin(origin) == _origin(home)
            else:
                place, fits = "where the origin cannot be known. Use --desktop browser", False
            if not fits:
                raise HarnessError(f"The secret {name} is bound to {home}, and is not put {place}.", reason="denied")

    def note_typed(self, area: Box, frame: Frame) -> None:
        """Hide this area for as long as it looks the same, even if its text cannot be read."""
        self._typed_areas[area] = frame.crop(area).copy()

    def scrub_windows(self, windows: Iterable[Window]) -> tuple[Window, ...]:
        return tuple(replace(window, title=self.redact(window.title)) if self else window for window in windows)

    def scrub(self, scene: Scene) -> Scene:
        elements = [self._scrubbed(element) for element in scene.elements]
        hidden = [_where_shown(old, self) for old, new in zip(scene.elements, elements, strict=True) if old != new]
        frame = Frame.on_demand(scene.frame.box, lambda: self._painted_over(scene.frame, hidden))
        if scene.frame.captured:
            frame = Frame(frame.pixels, frame.origin)
        return Scene(frame, tuple(elements), self.scrub_windows(scene.windows))

    def _scrubbed(self, element: Element) -> Element:
        clean = replace(
            element,
            name=self._hide(element.name),
            value=element.value and self._hide(element.value),
            aliases=tuple(map(self._hide, element.aliases)),
            within=tuple((role, self.redact(name)) for role, name in element.within),
        )
        return element if clean == element else replace(clean, words=())

    def _hide(self, text: str) -> str:
        """Redact, allowing for a misread or partly hidden secret."""
        from rapidfuzz import fuzz

        text = self.redact(text)
        for name, value in self.values.items():
            placeholder = f"${{{name}}}"
            if placeholder not in text and min(len(value), len(text)) >= _FUZZY_FROM and 2 * len(text) > len(value):
                found = fuzz.partial_ratio_alignment(value, text, score_cutoff=_FUZZY_SCORE)
                if found:
                    text = text[: found.dest_start] + placeholder + text[found.dest_end :]
        return text

    def _painted_over(self, frame: Frame, boxes: Sequence[Box]) -> Pixels:
        typed = [
            area
            for area, pixels in self._typed_areas.items()
            if frame.box.encloses(area) and (frame.crop(area) == pixels).mean() > 0.9
        ]
        painted = Frame(frame.pixels.copy(), frame.origin)
        for box in (*boxes, *typed):
            painted.crop(box.grow(2))[:] = 128
        return painted.pixels


def _where_shown(element: Element, secrets: Secrets) -> Box:
    """In a long text, only the secret's own characters where the program can say where they are."""
    value = element.value or ""
    if element.role == "textarea" and element.live:
        spans = [found.span() for secret in secrets.values.values() for found in re.finditer(re.escape(secret), value)]
        boxes = [each.box for start, end in spans for each in element.live.characters(start, end) if each.box.area]
        if boxes:
            return Box.around(boxes).clip(element.box)
    return element.box
