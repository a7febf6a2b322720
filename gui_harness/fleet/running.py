"""Chooses the desktops, and takes some work through a cluster."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.evaluation.job import Job
from gui_harness.evaluation.log import Log
from gui_harness.evaluation.runner import Watch, notices_once
from gui_harness.evaluation.suite import Sample
from gui_harness.fleet.cluster import open_cluster, require_cluster
from gui_harness.fleet.ledgers import SampleLedger
from gui_harness.fleet.local_cluster import require_ray
from gui_harness.fleet.scheduler import Director, Ledger, Place, Policy, Scheduler
from gui_harness.fleet.sharing import SharedMemory
from gui_harness.fleet.work import Samples, Work
from gui_harness.harness import Harness
from gui_harness.session.settings import Settings

MOST_DESKTOPS = 256
_DISPOSABLE = (None, "sandbox", "browser")
_NOT_FOR_FLEETS = ("local", "portable", "image")
_ARGUMENTS = ("model", "grounding_model", "api_base", "app", "disable", "timeout", "yes", "allow_general", "strict")
# `Harness` has no argument for these.
_VARIABLES = ("max_steps", "max_seconds", "max_cost", "model_timeout")


def choose_places(count: int | None, desktops: Sequence[str | None]) -> list[Place]:
    """`count` of a desktop that is made anew, or one of each that already exists. None leaves it to the work."""
    names = [desktop.partition(":")[0] for desktop in desktops if desktop]
    if unfit := next((name for name in names if name in _NOT_FOR_FLEETS), None):
        raise UsageError(f'A fleet cannot use the desktop "{unfit}". Choose sandbox, browser, or --vm URL for each VM.')
    if max(count or 0, len(desktops)) > MOST_DESKTOPS:
        raise UsageError(f"That is over the limit of {MOST_DESKTOPS} desktops. Ask for fewer.")
    if len(desktops) == 1 and desktops[0] in _DISPOSABLE:
        count = count or min(os.cpu_count() or 1, 8)
        return [Place(f"Desktop {number}", desktops[0]) for number in range(1, count + 1)]
    if count is not None or any(desktop in _DISPOSABLE for desktop in desktops):
        raise UsageError("Give either --desktops N with one of sandbox and browser, or a list of VMs, and not both.")
    same = Counter(str(desktop).lower().rstrip("/").replace("http://", "") for desktop in desktops)
    if max(same.values()) > 1:
        raise UsageError("A desktop is named twice, and two workers would type over each other. Name each once.")
    return [Place(f"Desktop {number}", desktop, False) for number, desktop in enumerate(desktops, 1)]


def travelling(settings: Settings) -> dict[str, Any]:
    """This machine's settings as arguments of `Harness`, since other machines have other settings files."""
    dotted = {f"{plugin}.{key}": value for plugin, own in settings.plugins.items() for key, value in own.items()}
    work_dir = (settings.work_dir or Path()).expanduser().absolute()
    return {**{name: getattr(settings, name) for name in _ARGUMENTS}, "settings": dotted, "work_dir": work_dir}


@dataclass(frozen=True)
class Fleet:
    """With no `address`, the cluster is a private one on this machine."""

    places: Sequence[Place]
    address: str | None
    policy: Policy
    director: Director | None = None

    def __post_init__(self) -> None:
        require_ray()
        if self.address is not None:
            require_cluster(self.address)

    def run(
        self,
        work: Work,
        items: Sequence[Any],
        ledger: Ledger,
        settings: Settings,
        memory: SharedMemory,
        notify: Callable[[str], None],
    ) -> None:
        if not items:
            return
        values = settings.model_dump(include=set(_VARIABLES), exclude_none=True)
        variables = {f"GUI_AGENT_{name.upper()}": str(value) for name, value in values.items()}
        # A VM may be out of reach, so all are tried even for a few items.
        places = self.places[: len(items)] if self.places[0].disposable and not self.director else self.places
        with open_cluster(self.address, variables) as spawn:
            scheduler = Scheduler(
                work, ledger, spawn, policy=self.policy, memory=memory, notify=notify, director=self.director
            )
            scheduler.run(items, places)

    def adopt(self, job: Job) -> Job:
        """The job as its log should describe it: with the kind of desktop, and a path that holds from anywhere."""
        kind = self.places[0].desktop and self.places[0].desktop.partition(":")[0]
        choices = replace(job.choices, data=job.choices.data and job.choices.data.expanduser().absolute())
        return replace(job, choices=choices, arguments={**job.arguments, "desktop": kind})

    def score(
        self, job: Job, log: Log, samples: Sequence[Sample], *, max_cost: float | None, notify: Callable[[str], None]
    ) -> None:
        with closing(Harness(**job.arguments)) as gui:
            settings = gui.session.settings
        work = Samples(replace(job, arguments={**job.arguments, **travelling(settings)}))
        ledger = SampleLedger(log, Watch(log, max_cost, notices_once(notify)))
        self.run(work, samples, ledger, settings, SharedMemory(None), notify)
