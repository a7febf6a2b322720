"""What a run leaves in memory: the controls that it used, the screens that it saw, and the steps between them."""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point
from gui_harness.core.memory import Component
from gui_harness.core.model import Asker
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.engine import lessons
from gui_harness.memory.states import State
from gui_harness.memory.store import FORGET_AFTER, Store
from gui_harness.perception.templates import surroundings
from gui_harness.perception.templates.index import Index
from gui_harness.perception.templates.screen import Screen
from gui_harness.perception.templates.sighting import Sighting, same_program

_LANDMARK_ROLES = frozenset({"button", "checkbox", "radio", "switch", "menu", "menuitem", "tab"})
_MAX_LANDMARKS = 200
_MAX_ROUTES, _LONGEST_ROUTE = 8, 4


class _Departure(NamedTuple):
    """A verified step whose end the next step will show."""

    state: int
    step: str
    after: Frame


class Learner:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._index = Index(())
        self._previous: _Departure | None = None
        self._pointer: Point | None = None

    def after_step(
        self, step: str, before: Scene, after: Frame, grounded: Sequence[tuple[str, Location]], verified: bool
    ) -> None:
        """Called once after each action. `grounded` pairs the name to learn with where it was found."""
        previous, pointer, self._previous = self._previous, self._pointer, None
        if grounded:
            self._pointer = grounded[-1][1].point
        if not verified or not before.frame.captured:
            return
        screen = Screen(before.frame, before.windows)
        seen = self._in_place(screen)
        used = {lessons.key_of(screen, name, location) for name, location in grounded}
        fresh = [(name, spot) for name, spot in grounded if not lessons.is_known(screen, name, spot, seen, pointer)]
        learned = [
            component for name, location in fresh if (component := lessons.from_target(screen, before, name, location))
        ]
        present = {one.component.key for one in seen} | (used & self._index.by_key.keys())
        window, members = _signature(before, screen, present)
        if not members and not learned:
            return
        with self._store.transaction():
            for component in learned:
                self._store.remember(component)
            state = self._store.states.enter(window, members, frozenset(component.key for component in learned))
            self._store.tally(present, self._missed(screen, state, present))
            if previous and self._follows(previous, screen):
                self._store.states.lead_to(previous.state, previous.step, state.id)
            if lessons.fit_to_keep(step):
                self._store.states.count_step(state.id, step)
                self._previous = _Departure(state.id, step, after)

    def routes(self, scene: Scene) -> list[str]:
        """Steps that worked from this screen before, each with those that most often came next."""
        states = self._store.states
        if not states.all() or not scene.frame.captured:
            return []
        screen = Screen(scene.frame, scene.windows)
        state = states.match(*_signature(scene, screen, {one.component.key for one in self._in_place(screen)}))
        if state is None:
            return []
        routes: list[str] = []
        paths: deque[tuple[tuple[str, ...], int | None]] = deque([((), state.id)])
        visited: set[int | None] = {None}
        while paths and len(routes) < _MAX_ROUTES:
            steps, place = paths.popleft()
            onward = states.transitions(place) if place not in visited and len(steps) < _LONGEST_ROUTE else []
            visited.add(place)
            paths += [((*steps, way.step), way.target) for way in onward[:_MAX_ROUTES]]
            if steps and not onward:
                routes.append("; ".join(steps))
        return routes

    def learn_screen(self, scene: Scene, asker: Asker | None) -> list[Component]:
        """Learn each named control of a full scene. With a model, its nameless icons are named first."""
        screen = Screen(scene.frame, scene.windows)
        components = lessons.from_screen(screen, scene, asker)
        if components:
            present = {one.component.key for one in self._in_place(screen)}
            window, members = _signature(scene, screen, present)
            with self._store.transaction():
                for component in components:
                    self._store.remember(component)
                self._store.states.enter(window, members, frozenset(component.key for component in components))
        return components

    def _in_place(self, screen: Screen) -> list[Sighting]:
        if (components := self._store.components()) is not self._index.components:
            self._index = Index(components)
        return self._index.near_last_place(screen, scouts=0)

    def _follows(self, previous: _Departure, screen: Screen) -> bool:
        """Whether the screen is still much as that step left it, and nobody else has acted since."""
        if not previous.after.captured or previous.after.pixels.shape != screen.pixels.shape:
            return False
        return bool((previous.after.pixels[::16, ::16] != screen.pixels[::16, ::16]).mean() < 0.02)

    def _missed(self, screen: Screen, state: State, present: set[str]) -> list[str]:
        """The components of this state that are gone from a place that is in view."""
        absent = filter(None, map(self._index.by_key.get, state.members - present))
        missed = [component for component in absent if _gone_from_its_place(screen, component)]
        counts = self._store.misses() if missed else {}
        last_chance = [component for component in missed if counts.get(component.key, 0) >= FORGET_AFTER - 1]
        # One that has only moved, or is greyed out, is still there.
        spared = {one.key for one in last_chance if screen.search(one.appearances[0].template, screen.box)}
        self._store.tally(spared, ())
        return [component.key for component in missed if component.key not in spared]


def _signature(scene: Scene, screen: Screen, present: set[str]) -> tuple[str, frozenset[str]]:
    """A state's window and members. Structure adds marks, as few components are known of a screen at first."""
    shown = [window for window in screen.windows if window.kind not in ("tooltip", "dock")]
    top = shown[0] if shown[0].kind == "popup" else next(window for window in shown if window.focused)
    own = (one for one in scene.elements if one.live and one.role in _LANDMARK_ROLES and one.window in (top.id, None))
    marks = sorted({f"#{zlib.crc32(f'{one.role} {one.name}'.encode(errors='replace')):08x}" for one in own})
    program = f"{top.app.casefold()}/"
    components = {key for key in present if not top.app or key.startswith((program, "/"))}
    return f"{program}{top.kind}", frozenset(components.union(marks[:_MAX_LANDMARKS]))


def _gone_from_its_place(screen: Screen, component: Component) -> bool:
    expected = (
        Sighting.at(component, seen, window, *seen.layout.template.shift(*window.box[:2])[:2])
        for window in screen.windows
        if same_program(component, window)
        for seen in component.appearances
    )
    return any(surroundings.place_is_in_view(screen, sighting) for sighting in expected)
