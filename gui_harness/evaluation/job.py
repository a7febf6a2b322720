"""One evaluation as the user asked for it, and the record of everything that its scores depend on."""

from __future__ import annotations

import hashlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.evaluation.catalog import SUITES, make_suite
from gui_harness.evaluation.suite import Choices, Sample, Suite
from gui_harness.harness import Harness
from gui_harness.models.profiles import profile_for
from gui_harness.models.provider_faults import hide_keys

_FOR_ALL = {"model", "grounding_model", "api_base", "disable"}
_FOR_TASKS = {"timeout", "max_steps", "max_seconds", "max_cost", "yes", "allow_general"}
_CREDENTIAL = re.compile(r"key|token|secret|password|credential", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    """`arguments` are the keyword arguments of `Harness`. `limit` takes a subset that the seed chooses."""

    name: str
    choices: Choices = field(default_factory=Choices)
    arguments: Mapping[str, Any] = field(default_factory=dict)
    limit: int | None = None

    def suite(self) -> Suite:
        return make_suite(self.name, self.choices)

    def all_samples(self) -> Sequence[Sample]:
        samples = self.suite().samples()
        if not samples:
            raise UsageError(f"{self.name} has no samples here. Check --data, or the tasks that you named.")
        name, count = Counter(sample.id for sample in samples).most_common(1)[0]
        if count > 1:
            raise UsageError(f'{count} samples are called "{name}". Give --data one copy of the set.')
        return samples

    def select(self, samples: Sequence[Sample]) -> list[Sample]:
        """A larger limit keeps the samples of a smaller one. The order is random, but for keeping batches whole."""

        def shuffled(name: str) -> str:
            return digest([str(self.choices.seed), name])

        drawn = sorted(samples, key=lambda sample: shuffled(sample.id))[: self.limit]
        return sorted(drawn, key=lambda sample: shuffled(sample.batch))

    def settings(self) -> dict[str, Any]:
        """With those from the environment and the settings file, as JSON, and without credentials."""
        entry = SUITES[self.name]
        with closing(Harness(**self.arguments)) as gui:
            chosen = gui.session.settings
        found = {name: getattr(self.choices, name) for name in (*entry.choices, "seed") if name != "data"}
        found |= chosen.model_dump(include=_FOR_ALL | _FOR_TASKS if entry.acts else _FOR_ALL)
        found["disable"] = sorted(set(chosen.disable))
        if entry.acts:
            found["desktop"] = self.arguments.get("desktop")
        if model := chosen.grounding_model or chosen.model:
            # A limit of 0 is none. It is left out, as in the logs from before it could be set.
            profile = asdict(profile_for(model))
            found["profile"] = {key: value for key, value in profile.items() if value or value is False}
        for plugin, own in sorted(chosen.plugins.items()):
            found |= {f"{plugin}.{key}": "[hidden]" if _CREDENTIAL.search(key) else own[key] for key in own}
        hidden = {name: hide_keys(value) if isinstance(value, str) else value for name, value in found.items()}
        return dict(json.loads(json.dumps(hidden)))


def digest(texts: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def source_commit() -> str | None:
    """Of this package, when it runs from a clone. Uncommitted changes add `-dirty`."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None
    git = ["git", "--no-optional-locks", "-C", str(root)]
    try:
        commit, changes = (
            subprocess.run([*git, *command], capture_output=True, text=True, timeout=20, check=True).stdout.strip()
            for command in (["rev-parse", "HEAD"], ["status", "--porcelain", "--", "gui_harness"])
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return f"{commit}-dirty" if changes else commit
