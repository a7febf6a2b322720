"""Sends a person's input to the desktop, and says each action in the step language."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext

from gui_harness.core.desktop import Desktop
from gui_harness.core.geometry import Point
from gui_harness.session.inspector import Inspector
from gui_harness.web.inputs import Action, Click, Drag, Press, Scroll, Type

_CLICKS = {1: "click", 2: "double-click", 3: "triple-click"}


def recorded(
    actions: Sequence[Action], desktop: Desktop, inspector: Inspector, redact: Callable[[str], str]
) -> Iterator[dict[str, str]]:
    """Gives `step`s, and for typing its `text`, which the page joins into one step, or the name of its `secret`."""
    for action in actions:
        # Named first, on the screen that the person saw.
        entries = list(_entries(action, inspector))
        clicked = action.point if isinstance(action, Click) else None
        with inspector.moving_keyboard(clicked) if isinstance(action, Click | Press) else nullcontext():
            action.send(desktop)
        yield from ({key: redact(text) for key, text in entry.items()} for entry in entries)


def _entries(action: Action, inspector: Inspector) -> Iterator[dict[str, str]]:
    def named(point: Point) -> str:
        control = inspector.at(point)
        return (control and control["words"]) or f"at {point.x}, {point.y}"

    match action:
        case Click(button=button, count=count, modifiers=held):
            verb = _CLICKS[count] if button == "left" else f"{button}-click"
            holding = f" while holding {'+'.join(held)}" if held else ""
            yield {"step": f"{verb} {named(action.point)}{holding}"}
        case Drag(to_x=x, to_y=y):
            yield {"step": f"drag {named(action.point)} to {named(Point(x, y))}"}
        case Scroll(right=right, down=down):
            ways = {"down": down, "up": -down, "right": right, "left": -right}
            yield from ({"step": f"scroll {way} {notches}"} for way, notches in ways.items() if notches > 0)
        case Type(text=text):
            yield {"secret": "password"} if inspector.types_a_password() else {"text": text}
        case Press(keys=keys):
            yield {"step": f"press {keys}"}
