"""Watching the desktop, and taking over its mouse and keyboard."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header
from pydantic import Field, field_validator
from starlette.responses import Response

from gui_harness.core.desktop import Button, Desktop
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.geometry import Point
from gui_harness.core.keys import parse_chord
from gui_harness.web.messages import Body
from gui_harness.web.runner import Runner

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


class Input(Body):
    actions: Annotated[
        list[Annotated[Hover | Click | Drag | Scroll | Type | Press, Field(discriminator="do")]], Field(max_length=100)
    ]


def desktop_routes(runner: Runner) -> APIRouter:
    router = APIRouter()

    @router.get("/screen")
    def screen(if_none_match: Annotated[str | None, Header()] = None) -> Response:
        jpeg, tag = runner.live.picture()
        if tag == if_none_match:
            return Response(status_code=304, headers={"ETag": tag})
        return Response(jpeg, media_type="image/jpeg", headers={"ETag": tag})

    @router.post("/input", status_code=204)
    def send_input(body: Input) -> None:
        if not runner.can_take_over:
            message = "Only a desktop that this server started can be taken over. Start it with --sandbox."
            raise HarnessError(message, reason="forbidden")
        desktop = runner.session.desktop
        # The claim keeps other processes' runs out, and leaves no key down. There is no run for it to stop.
        with runner.between_runs(), desktop.claim(lambda _cause: None):
            for action in body.actions:
                action.send(desktop)

    return router
