"""An agent for OSWorld's own runner. The runner calls the loop, so the loop waits in a thread between two calls."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any

from gui_harness.core.errors import HarnessError
from gui_harness.core.events import Event, StepFinished, StepStarted
from gui_harness.core.result import Result
from gui_harness.desktops.vm.fed import FedDesktop
from gui_harness.harness import Harness

# The runner has a limit of its own, which should be the one that counts.
_MOST_STEPS = 1000


class OSWorldAgent:
    """`options` go to `Harness`. Nobody is there to approve a step, and the VM is disposable, so all is allowed.

    `system` is the VM's `sys.platform`. After a task, `result` says how the loop thinks that it went.
    """

    action_space = "pyautogui"

    def __init__(self, *, system: str = "linux", **options: Any) -> None:
        self._system = system
        self._options = {"yes": True, "allow_general": True, **options}
        self._episode: _Episode | None = None

    @property
    def result(self) -> Result | None:
        return self._episode.result if self._episode else None

    def reset(self, *_logger: object, **_named: object) -> None:
        """End the task in progress. The runner may pass a logger and the VM's address, and neither is used."""
        episode, self._episode = self._episode, None
        if episode:
            episode.end()

    def predict(self, instruction: str, obs: Mapping[str, Any]) -> tuple[str, list[str]]:
        """The step in progress, and one action: a line of Python, WAIT, DONE or FAIL."""
        if not obs.get("screenshot"):
            return "There is no screenshot.", ["WAIT"]
        if self._episode is None or self._episode.task != instruction:
            self.reset()
            self._episode = _Episode(instruction, self._system, self._options)
        return self._episode.advance(obs)


class _Episode:
    def __init__(self, task: str, system: str, options: Mapping[str, Any]) -> None:
        self.task = task
        self.result: Result | None = None
        self._fault: BaseException | None = None
        self._step = ""
        self._harness = Harness("vm", **options)
        session = self._harness.session
        self._desktop = FedDesktop(system, session.control)
        session.supply(desktop=self._desktop)
        session.listen(self._hear)
        self._thread = threading.Thread(target=self._run, name="gui-harness OSWorld", daemon=True)

    def _hear(self, event: Event) -> None:
        if isinstance(event, StepStarted):
            self._step = event.step
        elif isinstance(event, StepFinished) and event.record.evidence.startswith("waited"):
            self._desktop.outdate()

    def _run(self) -> None:
        try:
            with self._harness:
                self.result = self._harness.run(self.task, max_steps=_MOST_STEPS)
        except BaseException as error:  # noqa: BLE001 - the runner's thread raises it
            self._fault = error
        finally:
            self._desktop.close()

    def advance(self, obs: Mapping[str, Any]) -> tuple[str, list[str]]:
        try:
            self._desktop.feed(obs["screenshot"], obs.get("accessibility_tree"))
        except HarnessError as error:
            return str(error), ["WAIT"]
        if self._thread.ident is None:
            self._thread.start()
        if action := self._desktop.next_action():
            return self._step, [action]
        self._thread.join()
        if self._fault or self.result is None:
            raise self._fault or HarnessError("The task ended with no result.")
        # FAIL is the claim that the task cannot be done, and scores as such. Giving up must not earn that.
        last = "FAIL" if self.result.status == "infeasible" else "DONE"
        return f"{self.result.status}: {self.result.summary}", [last]

    def end(self) -> None:
        self._harness.session.stop()
        if self._thread.ident is None:
            self._harness.close()
        else:
            self._thread.join()
