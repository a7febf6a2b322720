"""How the editor looks in one screenshot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

# Those that the machine has are used.
FONTS = (
    "Cascadia Code",
    "Consolas",
    "Courier New",
    "DejaVu Sans Mono",
    "Fira Code",
    "Hack",
    "Inconsolata",
    "JetBrains Mono",
    "Liberation Mono",
    "Menlo",
    "Monaco",
    "Nimbus Mono PS",
    "Noto Sans Mono",
    "Source Code Pro",
    "Ubuntu Mono",
)
THEMES = {"vs": "light", "vs-dark": "dark", "hc-black": "contrast-dark", "hc-light": "contrast-light"}
SCALES = (1.0, 1.25, 1.5, 2.0)
WINDOW = (1280, 800)


@dataclass(frozen=True)
class Style:
    """Lengths are in CSS pixels. `left` and `top` are the room for other things beside the editor."""

    font: str
    font_size: int
    line_spacing: float
    theme: str
    wrap: bool
    minimap: bool
    left: int
    top: int
    first_line: int

    @property
    def font_family(self) -> str:
        return self.font if self.font == "monospace" else f'"{self.font}"'


def choose_style(random: Random, fonts: Sequence[str], line_count: int) -> Style:
    return Style(
        font=random.choice(fonts),
        font_size=random.randint(12, 18),
        line_spacing=random.choice((1.25, 1.35, 1.35, 1.5, 1.7)),
        theme=random.choices(list(THEMES), weights=(3, 3, 1, 1))[0],
        wrap=random.random() < 0.25,
        minimap=random.random() < 0.5,
        left=random.randrange(0, 400, 4),
        top=random.randrange(0, 100, 4),
        first_line=random.randint(1, max(1, line_count - 20)),
    )
