"""What a person can do with the mouse and keyboard of a desktop that they have taken over."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from gui_harness.core.desktop import Button, Desktop
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Point
from gui_harness.core.keys import parse_chord
from gui_harness.web.messages import Body

_Pixel = Annotated[int, Field(ge=0, lt=32768)]
_Notches = Annotated[int, Field(ge=-50, le=50)]


class _AtPoint(Body):
    x: _Pixel
    y: _Pixel

    @property
    def point(self) -> Point:
        return Point(self.x, self.y)


class Hover(_AtPoint):
    do: Literal["hover"]

    def send(self, desktop: Desktop) -> None:
        desktop.hover(self.point)


class Click(_AtPoint):
    do: Literal["click"]
    button: Button = "left"
    count: Annotated[int, Field(ge=1, le=3)] = 1
    modifiers: Annotated[list[Literal["ctrl", "alt", "shift", "super"]], Field(max_length=4, default_factory=list)]

    def send(self, desktop: Desktop) -> None:
        desktop.click(self.point, self.button, self.count, self.modifiers)


class Drag(_AtPoint):
    do: Literal["drag"]
    to_x: _Pixel
    to_y: _Pixel

    def send(self, desktop: Desktop) -> None:
        desktop.drag(self.point, Point(self.to_x, self.to_y))


class Scroll(_AtPoint):
    do: Literal["scroll"]
    right: _Notches = 0
    down: _Notches = 0

    def send(self, desktop: Desktop) -> None:
        desktop.scroll(self.point, self.right, self.down)


class Type(Body):
    do: Literal["type"]
    text: Annotated[str, Field(max_length=10_000)]

    def send(self, desktop: Desktop) -> None:
        desktop.type_text(self.text)


class Press(Body):
    do: Literal["press"]
    keys: Annotated[str, Field(max_length=100)]

    @field_validator("keys")
    @classmethod
    def _is_a_chord(cls, keys: str) -> str:
        try:
            parse_chord(keys)
        except UsageError as error:
            raise ValueError(str(error)) from None
        return keys

    def send(self, desktop: Desktop) -> None:
        desktop.press(parse_chord(self.keys))


Action = Hover | Click | Drag | Scroll | Type | Press


class Input(Body):
    actions: Annotated[list[Annotated[Action, Field(discriminator="do")]], Field(max_length=100)]
