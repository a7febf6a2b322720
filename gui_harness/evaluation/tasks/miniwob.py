"""MiniWoB++: each page words its own task, and scores it."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.core.quoting import escape, quote
from gui_harness.evaluation.suite import Choices, Record, Sample, Worker
from gui_harness.evaluation.tasks.judging import record_of
from gui_harness.evaluation.tasks.miniwob_site import Site, pages_folder
from gui_harness.harness import Harness
from gui_harness.language.steps import NotSteps

# Those whose instructions are explicit steps, so that they need no model.
USUAL_TASKS = tuple(
    "click-button click-link click-checkboxes click-button-sequence enter-text focus-text choose-list".split()
)
_EPISODES = 20
_LOAD_SECONDS = 60
_REWARD_SECONDS = 2


@dataclass(frozen=True, kw_only=True)
class Episode(Sample):
    task: str
    seed: int


class MiniWob:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def samples(self) -> Sequence[Episode]:
        known = sorted(page.stem for page in (pages_folder() / "miniwob").glob("*.html"))
        tasks = known if self._choices.tasks == ("all",) else self._choices.tasks or USUAL_TASKS
        if unknown := [task for task in tasks if task not in known]:
            raise UsageError(f'MiniWoB has no task "{unknown[0]}". Choose "all", or from: {", ".join(known)}.')
        count = self._choices.episodes or _EPISODES
        seeds = range(self._choices.seed * count, (self._choices.seed + 1) * count)
        return [Episode(id=f"{task}/{n}", groups={"task": task}, task=task, seed=n) for task in tasks for n in seeds]

    @contextmanager
    def open(self, arguments: Mapping[str, Any]) -> Iterator[Worker]:
        with tempfile.TemporaryDirectory() as folder, closing(Site()) as site:
            # A page's "Delete" or "Send" does nothing real.
            ours = {"desktop": arguments.get("desktop") or "browser", "work_dir": folder, "app": "miniwob"}
            with Harness(**{**arguments, **ours, "yes": ours["desktop"] in ("browser", "sandbox") or None}) as gui:
                yield partial(_play, gui, site)


def _play(gui: Harness, site: Site, sample: Episode) -> Record:
    url, episode = site.begin(sample.task, sample.seed)
    loading = gui.run(f"go to {quote(url)}")
    if not loading.success or not episode.ready.wait(_LOAD_SECONDS):
        return record_of(gui, loading, "", None) if loading.status == "stopped" else Record("error", loading.summary)
    try:
        result = gui.run(escape(episode.instruction))
    except UsageError as refusal:
        kind = "not_steps" if isinstance(refusal, NotSteps) else ""
        return Record("refused", str(refusal), kind, instruction=episode.instruction)
    episode.ended.wait(_REWARD_SECONDS)
    if episode.reward is None:
        return record_of(gui, result, episode.instruction, "The episode did not end.")
    fault = None if episode.reward >= 1 else f"The page gave the reward {episode.reward:g}."
    return record_of(gui, result, episode.instruction, fault, harmed=True)
