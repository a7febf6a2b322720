"""Memory as one JSON document, to share it or to carry it in a flow. `memory/README.md` describes the format."""

from __future__ import annotations

import base64
import json
import struct
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field, ValidationError, model_validator

from gui_harness.core.element import ROLES
from gui_harness.core.errors import UsageError
from gui_harness.core.frame import Pixels
from gui_harness.core.geometry import Box
from gui_harness.core.memory import Appearance, Component, Distinction, Layout
from gui_harness.core.textfile import decode
from gui_harness.memory.appearance import make_appearance
from gui_harness.memory.states import MAX_STATES, Transition
from gui_harness.memory.store import MAX_APPEARANCES, MAX_NAME, Store, is_one_line

FORMAT = "gui-harness memory pack"
VERSION = 1
MAX_BYTES = 32_000_000
MAX_COMPONENTS = 10_000
MAX_PIXELS = 400_000_000
_MAX_PICTURE_PIXELS = 4_000_000


class Imported(NamedTuple):
    components: int
    # How many of them were new, or brought a newer appearance.
    changed: int


def _one_line(text: str) -> str:
    if not is_one_line(text):
        raise ValueError("it must be one line of printable text")
    return text


def _known_role(role: str) -> str:
    if role not in ROLES:
        raise ValueError("there is no such role")
    return role


def _png_size(png: bytes) -> tuple[int, ...]:
    """Read from the header, so that a huge picture is refused before it is unpacked."""
    return struct.unpack(">II", png[16:24]) if png.startswith(b"\x89PNG\r\n\x1a\n") and len(png) >= 24 else ()


_Text = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_one_line)]
_Name = Annotated[_Text, Field(pattern=r"\S")]
_Coordinate = Annotated[int, Field(ge=-30_000, le=30_000)]
_Box = Annotated[tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate], AfterValidator(Box._make)]


class _Appearance(BaseModel):
    role: Annotated[str, AfterValidator(_known_role)]
    label: _Text
    distinction: Distinction
    learned: Annotated[float, Field(ge=0, le=1e11)]
    layout: dict[str, _Box]
    template: Base64Bytes
    surroundings: Base64Bytes

    @property
    def boxes(self) -> Layout:
        return Layout(*(Box(*self.layout[name]) for name in Layout._fields))

    @model_validator(mode="after")
    def _fits_together(self) -> _Appearance:
        if set(self.layout) != set(Layout._fields):
            raise ValueError(f"the layout needs the boxes {', '.join(Layout._fields)}")
        boxes = self.boxes
        nested = boxes.surroundings.encloses(boxes.template) and boxes.template.encloses(boxes.ink)
        if not nested or not all(box.area for box in boxes) or min(boxes.template.width, boxes.template.height) < 4:
            raise ValueError("the boxes of the layout do not fit together")
        for png, box in ((self.template, boxes.template), (self.surroundings, boxes.surroundings)):
            if _png_size(png) != (box.width, box.height) or box.area > _MAX_PICTURE_PIXELS:
                raise ValueError("a picture is too large, or is not a PNG file of the size that the layout gives")
        return self


class _Component(BaseModel):
    name: _Name
    program: _Text
    appearances: Annotated[list[_Appearance], Field(min_length=1, max_length=MAX_APPEARANCES)]


class _Route(BaseModel):
    step: _Name
    to: Annotated[int, Field(ge=0)] | None
    times: Annotated[int, Field(ge=1, le=10**12)]


class _State(BaseModel):
    window: _Text
    members: Annotated[list[Annotated[str, Field(max_length=4 * MAX_NAME)]], Field(min_length=1)]
    routes: list[_Route]


class _Pack(BaseModel):
    components: Annotated[list[_Component], Field(max_length=MAX_COMPONENTS)]
    states: Annotated[list[_State], Field(max_length=MAX_STATES)] = []


def export_pack(store: Store, names: Iterable[str] | None = None) -> bytes:
    """The whole store, or only the components that have one of these names, without states and routes."""
    components = store.components() if names is None else store.named(names)
    entries = {
        "components": [_component_entry(component) for component in sorted(components, key=lambda one: one.key)],
        "states": _state_entries(store) if names is None else [],
    }
    # One entry a line, so that a change to a pack reads well in a diff.
    lists = (f'"{key}": [\n' + ",\n".join(map(json.dumps, value)) + "\n]" for key, value in entries.items())
    data = f'{{"format": "{FORMAT}", "version": {VERSION},\n{", ".join(lists)}}}\n'.encode()
    if len(data) > MAX_BYTES or len(components) > MAX_COMPONENTS:
        raise UsageError(
            f"This memory is over a pack's limit of {MAX_BYTES:,} bytes or {MAX_COMPONENTS:,} components. "
            "Export some of its components by name."
        )
    return data


def _component_entry(component: Component) -> dict[str, Any]:
    appearances = [
        {
            "role": seen.role,
            "label": seen.label,
            "distinction": seen.distinction,
            "learned": seen.learned,
            "layout": seen.layout._asdict(),
            "template": base64.b64encode(seen.template_png).decode(),
            "surroundings": base64.b64encode(seen.surroundings_png).decode(),
        }
        for seen in component.appearances
    ]
    return {"name": component.name, "program": component.program, "appearances": appearances}


def _state_entries(store: Store) -> list[dict[str, Any]]:
    states = store.states.all()
    places: dict[int | None, int] = {state.id: index for index, state in enumerate(states)}
    return [
        {
            "window": state.window,
            "members": sorted(state.members),
            "routes": [
                {"step": route.step, "to": places.get(route.target), "times": route.times}
                for route in store.states.transitions(state.id)
            ],
        }
        for state in states
    ]


def import_pack(store: Store, data: bytes) -> Imported:
    """Merge a pack into the store, whole or not at all. Doing so twice changes nothing more."""
    pack = _parse(data)
    components = [
        Component(entry.name, entry.program, tuple(map(_appearance, entry.appearances))) for entry in pack.components
    ]
    if not components and not pack.states:
        return Imported(0, 0)
    with store.transaction():
        changed = sum(store.remember(component) for component in components)
        ids = {
            index: store.states.enter(one.window, frozenset(one.members)).id for index, one in enumerate(pack.states)
        }
        for index, state in enumerate(pack.states):
            for route in state.routes:
                target = None if route.to is None else ids.get(route.to)
                store.states.merge_transition(Transition(ids[index], route.step, target, route.times))
    return Imported(len(components), changed)


def _refusal(cause: str, fix: str = "Make it again with `gui-agent memory export`.") -> UsageError:
    return UsageError(f"Cannot import the pack: {cause}. Nothing was imported. {fix}")


def _parse(data: bytes) -> _Pack:
    if len(data) > MAX_BYTES:
        raise _refusal(f"it is over the limit of {MAX_BYTES:,} bytes", "Export fewer components.")
    try:
        document = json.loads(decode(data))
    except (ValueError, RecursionError):
        raise _refusal("it is not JSON, or is cut short") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refusal("it is not a memory pack")
    if document.get("version") != VERSION:
        version = json.dumps(document.get("version"))[:20]
        raise _refusal(f"it has format {version}, and this release reads {VERSION}", "Update gui-harness.")
    try:
        pack = _Pack.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise _refusal(f"{'.'.join(map(str, first['loc']))} is wrong ({first['msg']})") from None
    if sum(seen.boxes.surroundings.area for entry in pack.components for seen in entry.appearances) > MAX_PIXELS:
        raise _refusal(f"its pictures are over the limit of {MAX_PIXELS:,} pixels", "Export fewer components.")
    return pack


def _appearance(entry: _Appearance) -> Appearance:
    return make_appearance(
        _picture(entry.template, colour=True),
        _picture(entry.surroundings, colour=False),
        entry.boxes,
        role=entry.role,
        label=entry.label,
        distinction=entry.distinction,
        learned=entry.learned,
    )


def _picture(png: bytes, *, colour: bool) -> Pixels:
    import cv2
    import numpy as np

    flags = (cv2.IMREAD_COLOR if colour else cv2.IMREAD_GRAYSCALE) | cv2.IMREAD_IGNORE_ORIENTATION
    pixels = cv2.imdecode(np.frombuffer(png, np.uint8), flags)
    if pixels is None:
        raise _refusal("one of its pictures is damaged")
    return pixels
