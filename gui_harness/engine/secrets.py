"""Values that may be typed but never shown, and the places where each may be typed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from html.entities import codepoint2name
from urllib.parse import urlsplit

from gui_harness.core.desktop import Desktop, Page
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene

# Below this length, a near match is more likely another word than a misreading.
_FUZZY_FROM = 6
_FUZZY_SCORE = 80
# A form is sent in its page's own encoding.
_PAGE_ENCODINGS = "utf-8 cp1250 cp1251 cp1252 cp1253 cp1254 iso8859-2 koi8-r cp932 euc-jp gbk big5 cp949".split()


def _in_address(data: bytes) -> str:
    """A browser escapes some bytes and not others, and an address inside an address is escaped again."""
    escaped = (f"%(?:25)*(?i:{byte:02x})" for byte in data)
    plain = (f"|{re.escape(chr(byte))}" if byte < 128 else "" for byte in data)
    return "".join(f"(?:{one}{other})" for one, other in zip(escaped, plain, strict=True))


def _spellings(character: str) -> str:
    """A pattern for a character as it stands in an address, a form's data, HTML, JSON or a step."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    texts = {character, json.dumps(character)[1:-1], f"\\u{code:04x}", f"&#x{code:x};"}
    texts |= {f"&{codepoint2name[code]};"} if code in codepoint2name else set()
    texts |= {'""'} if character == '"' else set()
    sent = {character.encode(encoding, "xmlcharrefreplace") for encoding in ("ascii", *_PAGE_ENCODINGS)}
    sent |= {f"&#{code};".encode(), *{" ": [b"+"], "\n": [b"\r\n"]}.get(character, [])}
    # The longest come first, so that the last character is covered whole.
    literal = (re.escape(text) for text in sorted(texts - {character}, key=len, reverse=True))
    encoded = (_in_address(data) for data in sorted(sent, key=len, reverse=True))
    return f"(?:{'|'.join((*literal, *encoded, *([] if character.isascii() else [character])))})"


def _is_ordinary_word(secret: str, near: str) -> bool:
    """Whether a near match is only the word that a secret was built on, as "Password" is for "Password1!"."""
    marks = {character for character in secret if not (character.isalpha() or character.isspace())}
    longest = max(map(len, re.findall(r"[^\W\d_]+", near)), default=0)
    return bool(marks) and marks.isdisjoint(near) and len(secret) / 2 < longest < len(secret)


def _origin(url: str) -> str:
    parts = urlsplit(url.lower())
    default_port = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


class Secrets:
    """A key is a name, or `NAME@program` or `NAME@https://origin` for a secret that is typed nowhere else."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.values: dict[str, str] = {}
        self._homes: dict[str, str] = {}
        self._typed_areas: dict[Box, Pixels] = {}
        for key, value in given.items():
            name, _, home = key.partition("@")
            if not isinstance(value, str) or not value.strip():
                raise UsageError(f"The secret {name} is empty. Give it a value.")
            self.values[name] = value
            if home:
                self._homes[name] = home
        # A placeholder stands for itself, so that redacting twice is harmless.
        forms = [(f"${{{name}}}", re.escape(f"${{{name}}}"), name) for name in self.values]
        for name, value in self.values.items():
            forms += [(text, "".join(map(_spellings, text)), name) for text in {value, value.strip()}]
        forms.sort(key=lambda form: -len(form[0]))
        self._pattern = re.compile("|".join(f"({pattern})" for _, pattern, _ in forms))
        self._placeholders = {group: f"${{{name}}}" for group, (_, _, name) in enumerate(forms, 1)}

    def __bool__(self) -> bool:
        return bool(self.values)

    def redact(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._placeholders[found.lastindex or 0], text) if self else text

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
        is_label = not any(element.box.overlaps(area) for area in self._typed_areas) or element.live is not None
        clean = replace(
            element,
            name=self._hide(element.name, is_label),
            value=element.value and self._hide(element.value, False),
            aliases=tuple(self._hide(alias, is_label) for alias in element.aliases),
            within=tuple((role, self.redact(name)) for role, name in element.within),
        )
        return element if clean == element else replace(clean, words=())

    def _hide(self, text: str, is_label: bool) -> str:
        """Redact, allowing for a misread or partly hidden secret."""
        from rapidfuzz import fuzz

        text = self.redact(text)
        for name, value in self.values.items():
            placeholder = f"${{{name}}}"
            if placeholder not in text and min(len(value), len(text)) >= _FUZZY_FROM and 2 * len(text) > len(value):
                found = fuzz.partial_ratio_alignment(value, text, score_cutoff=_FUZZY_SCORE)
                if found and not (is_label and _is_ordinary_word(value, text[found.dest_start : found.dest_end])):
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
