"""Which driver reads and sets a control. A plugin's comes before ours."""

from __future__ import annotations

from collections.abc import Callable

from gui_harness.controls import cells, choices, codes, containers, dates, drawn_dates, sheets, sliders, text, toggles
from gui_harness.core.effect import Effect
from gui_harness.core.element import INPUT_ROLES, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.protocols import Driver
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.query import readings
from gui_harness.language.steps import Items
from gui_harness.plugins.registry import contained

VALUE_ROLES = INPUT_ROLES | {"cell", "combobox", "slider"}
_SECONDS = 2.0
# The controls that take a typed value in their own way: how each is recognised, and how it is set.
_Typed = list[tuple[Callable[[Found, str], bool], Callable[[StepContext, Found, str], Effect | str]]]
_TYPED: _Typed = [(codes.recognises, codes.set_value), (cells.recognises, cells.set_value)]
# The messages of these quote the value, so they get no secret.
_QUOTING: _Typed = [(each.recognises, each.set_value) for each in (sliders, dates, drawn_dates)]


def enter(turn: StepContext, found: Found, value: str) -> Effect | str:
    drivers = _TYPED + ([] if turn.run.secrets.names_in(value) else _QUOTING)
    set_value = next((set_value for recognises, set_value in drivers if recognises(found, value)), text.set_value)
    return _by_plugin(turn, found, value) or set_value(turn, found, value)


def choose(turn: StepContext, found: Found, items: Items) -> Effect | str:
    labels = ", ".join(readings(turn.target(part, "select"))[0].label for part in items.parts)
    return _by_plugin(turn, found, labels) or choices.set_value(turn, found, items)


def tick(turn: StepContext, found: Found, on: bool) -> Effect:
    return _by_plugin(turn, found, "checked" if on else "unchecked") or toggles.set_value(turn, found, on)


def read(turn: StepContext, element: Element, *, scrolling: bool = False) -> str | None:
    if driver := _plugin_for(turn, element):
        with contained("A plugin's driver"):
            return driver.read(element)
    now = (element.live.refresh() if element.live else None) or element
    if containers.recognises(now):
        return containers.read_whole(turn, now) if scrolling else containers.read(turn, now)
    if sheets.is_cell(now) and now.value is None:
        return sheets.shown(turn, now)
    if now.live and now.value is None and now.role in ("textarea", "terminal"):
        # It draws its text itself, and is not known to be empty.
        return None
    # A web page's cell has its text as its name, and no value.
    has_value = now.role in VALUE_ROLES and (now.role != "cell" or now.value is not None)
    return (now.value or "") if has_value else now.value or now.name


def _plugin_for(turn: StepContext, element: Element) -> Driver | None:
    with contained("A plugin's driver"):
        return next((each for build in turn.run.drivers.values() if (each := build()).recognises(element)), None)


def _by_plugin(turn: StepContext, found: Found, value: str) -> Effect | None:
    element = found.location.element
    if element is None or (driver := _plugin_for(turn, element)) is None:
        return None
    turn.run.secrets.require_home(value, None)
    with contained("A plugin's driver"):
        driver.set_value(turn, turn.commit(found), value)
    for _ in turn.run.screen.tries(_SECONDS):
        if (held := read(turn, element)) is None:
            return Effect.unconfirmed(f"the {element} cannot be read back")
        if held == value:
            return Effect.confirmed(f'the {element} holds "{held}"')
    raise ActionFailed(f'The {element} holds "{held}", and not "{value}".', reason="no_effect")
