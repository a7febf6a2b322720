"""An evaluation's folder: `log.jsonl`, with a line for each sample as it is scored, and pictures of misses."""

from __future__ import annotations

import json
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.files import write_whole
from gui_harness.core.model import Usage
from gui_harness.evaluation.job import Job, digest, source_commit
from gui_harness.evaluation.suite import Outcome, Record, Sample
from gui_harness.models.provider_faults import hide_keys

VERSION = 1
LOG_FILE = "log.jsonl"
_LOCK_FILE = ".lock"
# For each outcome. More would make a report too large to open.
MOST_PICTURES = 60
_LONGEST_DETAIL = 2000


class Head(BaseModel):
    evaluation_version: int = VERSION
    suite: str
    settings: dict[str, Any]
    # Of the whole set's questions and labels.
    data_digest: str
    samples_in_set: int


class Sitting(BaseModel):
    """One start of the command."""

    started: str
    version: str
    commit: str | None
    samples_chosen: int


class Entry(BaseModel):
    """A sample and its record. `elapsed` counts from the start of its sitting."""

    id: str
    outcome: Outcome
    instruction: str = ""
    groups: dict[str, str | tuple[str, ...]] = {}
    flaw: str = ""
    detail: str = ""
    kind: str = ""
    point: tuple[int, int] | None = None
    grounder: str = ""
    measures: dict[str, FiniteFloat] = {}
    turns: tuple[bool, ...] = ()
    unusable_replies: int = 0
    usage: Usage = Usage()
    seconds: FiniteFloat = 0.0
    elapsed: FiniteFloat = 0.0
    picture: Annotated[str, Field(pattern=r"^(misses/[0-9a-f]+\.jpg)?$")] = ""


_LINE: TypeAdapter[Entry | Sitting] = TypeAdapter(Entry | Sitting)


@dataclass
class Scores:
    """What a log holds. A sample that was scored again counts once, as it went last, and is paid for each time."""

    folder: Path
    head: Head
    sittings: list[Sitting] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    known_cost: float = 0.0
    # How long each sitting took.
    durations: list[float] = field(default_factory=list)

    def take(self, line: Entry | Sitting) -> None:
        if isinstance(line, Sitting):
            self.sittings.append(line)
            self.durations.append(0.0)
            return
        self.durations[-1] = max(self.durations[-1], line.elapsed)
        self.entries[line.id] = line
        self.usage += line.usage
        self.known_cost += line.usage.cost or 0.0


def read_scores(path: Path) -> Scores:
    """From an evaluation's folder, or from its log."""
    try:
        file = path / LOG_FILE if path.is_dir() else path
        # What follows the last line end was being written in a crash, and so never took effect.
        lines = file.read_bytes().split(b"\n")[:-1]
    except OSError as error:
        raise UsageError(f'Cannot read "{error.filename}": {error.strerror}. Name an evaluation\'s folder.') from None
    number = 1
    try:
        head = json.loads(lines[0])
        if head["evaluation_version"] != VERSION:
            raise UsageError(
                f'"{file}" is of version {head["evaluation_version"]}, not {VERSION}. Upgrade gui-harness.'
            )
        scores = Scores(file.parent, Head.model_validate(head))
        number = 2
        scores.take(Sitting.model_validate_json(lines[1]))
        for line in lines[2:]:
            number += 1
            if line.strip():
                scores.take(_LINE.validate_python(json.loads(line)))
    except (ValueError, LookupError, TypeError, RecursionError):
        fix = "Remove that line, and its sample is scored again." if number > 2 else "Name an evaluation's folder."
        raise UsageError(f'Line {number} of "{file}" is not that of an evaluation\'s log. {fix}') from None
    return scores


class Log:
    """Open it with `open_log`. Any thread may call it."""

    def __init__(self, scores: Scores, samples: Sequence[Sample]) -> None:
        self.scores, self.samples = scores, samples
        self._file = scores.folder / LOG_FILE
        self._lock = threading.Lock()
        self._started = time.monotonic()
        self._pictures = Counter(entry.outcome for entry in scores.entries.values() if entry.picture)

    def waiting(self, retry_errors: bool = False) -> list[Sample]:
        done = {name for name, entry in self.scores.entries.items() if not (retry_errors and entry.outcome == "error")}
        return [sample for sample in self.samples if sample.id not in done]

    def add(self, sample: Sample, record: Record) -> None:
        facts = {each.name: getattr(record, each.name) for each in fields(record)}
        facts |= {"id": sample.id, "groups": sample.groups, "flaw": sample.flaw}
        facts["instruction"] = record.instruction or sample.instruction
        facts["detail"] = hide_keys(record.detail)[:_LONGEST_DETAIL]
        facts["seconds"], facts["elapsed"] = round(record.seconds, 4), round(time.monotonic() - self._started, 3)
        with self._lock, _writing(self.scores.folder, HarnessError):
            entry = Entry.model_validate({**facts, "picture": self._keep_picture(sample, record)})
            with self._file.open("ab") as file:
                file.write(_line(entry))
            self.scores.take(entry)

    def _keep_picture(self, sample: Sample, record: Record) -> str:
        if record.picture is None or self._pictures[record.outcome] >= MOST_PICTURES:
            return ""
        self._pictures[record.outcome] += 1
        name = f"misses/{digest([sample.id])}.jpg"
        (self.scores.folder / "misses").mkdir(exist_ok=True)
        (self.scores.folder / name).write_bytes(record.picture)
        return name


@contextmanager
def open_log(folder: Path, job: Job) -> Iterator[Log]:
    """Begin the log in `folder`, or take it up where it stopped. One process has it at a time."""
    settings, everything = job.settings(), job.all_samples()
    data = digest(sorted(sample.fingerprint for sample in everything))
    head = Head(suite=job.name, settings=settings, data_digest=data, samples_in_set=len(everything))
    samples = job.select(everything)
    with ExitStack() as held:
        with _writing(folder, UsageError):
            is_new = not folder.exists()
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(folder / _LOCK_FILE, timeout=0, thread_local=False))
            scores = _begin_sitting(folder, head, samples)
        try:
            yield Log(scores, samples)
        finally:
            if is_new and not scores.entries:
                held.close()
                _remove_unused(folder)


def _remove_unused(folder: Path) -> None:
    with suppress(OSError):
        for name in (LOG_FILE, _LOCK_FILE):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def _begin_sitting(folder: Path, head: Head, samples: Sequence[Sample]) -> Scores:
    file = folder / LOG_FILE
    if file.exists() and (scores := read_scores(file)).entries:
        _require_same(scores, head, samples)
        earlier, _, _ = file.read_bytes().rpartition(b"\n")
    elif not file.exists() and any(folder.glob("report.*")):
        raise UsageError(f'"{folder}" has a report and no log. Name another folder with --out, so that it is kept.')
    else:
        scores, earlier = Scores(folder, head), head.model_dump_json().encode()
    now, version = datetime.now(UTC).isoformat(timespec="seconds"), metadata.version("gui-harness")
    sitting = Sitting(started=now, version=version, commit=source_commit(), samples_chosen=len(samples))
    write_whole(file, earlier + b"\n" + _line(sitting))
    scores.take(sitting)
    return scores


def _require_same(scores: Scores, head: Head, samples: Sequence[Sample]) -> None:
    old, new = ({"suite": each.suite, **each.settings} for each in (scores.head, head))
    changes = [
        f"{name} was {json.dumps(old.get(name))}, and is now {json.dumps(new.get(name))}"
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    ]
    if not changes and scores.head.data_digest != head.data_digest:
        changes.append("its questions or labels differ")
    if not changes and scores.entries.keys() - {sample.id for sample in samples}:
        changes.append(f"it has samples beyond --limit {len(samples)}")
    if changes:
        raise UsageError(
            f'"{scores.folder}" holds another evaluation: {"; ".join(changes)}. Nothing was done. '
            "Use the same settings to go on with it, or name another folder with --out."
        )


def _line(record: BaseModel) -> bytes:
    # Unlike pydantic's writer, this one takes the lone surrogates that a set's JSON may hold.
    return json.dumps(record.model_dump(exclude_defaults=True)).encode() + b"\n"


@contextmanager
def _writing(folder: Path, kind: type[HarnessError]) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise UsageError(f'Another evaluation is running in "{folder}". Wait for it to end.') from None
    except OSError as error:
        raise kind(f'Cannot write in "{folder}": {error.strerror}. Fix that, or name another with --out.') from None
