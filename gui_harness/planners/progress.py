"""Notices a model that repeats itself or gets nowhere."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from gui_harness.core.scene import Scene
from gui_harness.engine.executor import Performed
from gui_harness.planners.plan import Plan
from gui_harness.verbs import Pause

_REMEMBERED_PLANS = 30
_FRUITLESS_STEPS = 5


class Progress:
    def __init__(self) -> None:
        self._seen: deque[int] = deque(maxlen=_REMEMBERED_PLANS)

    def stall(self, plan: Plan, scene: Scene, history: Sequence[Performed]) -> str | None:
        """What is wrong with going on like this, or None."""
        content = frozenset((each.role, each.name, each.value, each.states - {"focused"}) for each in scene.elements)
        steps = tuple(each.step.text for each in plan.actions)
        key = hash((plan.status, steps, content))
        repeated = self._seen.count(key)
        self._seen.append(key)
        # Some things do need a second try, and a picture may change while no word does.
        waits = all(isinstance(each.step.action, Pause) for each in plan.actions)
        if repeated >= (2 if _moved_something(history, steps) else 1) + waits:
            return f"`{'; '.join(steps) or plan.status}` was already tried on this same screen"
        recent = [each for each in history if each.step.acts][-_FRUITLESS_STEPS:]
        if plan.actions and len(recent) == _FRUITLESS_STEPS and not any(map(_helped, recent)):
            return f"the last {_FRUITLESS_STEPS} actions failed or changed nothing"
        return None


def _helped(performed: Performed) -> bool:
    return performed.error is None and (performed.changed or not performed.windows_after)


def _moved_something(history: Sequence[Performed], steps: tuple[str, ...]) -> bool:
    same = [each for each in history[-_REMEMBERED_PLANS:] if each.step.text in steps]
    return bool(same) and _helped(same[-1])
