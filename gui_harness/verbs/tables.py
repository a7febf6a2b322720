"""Reading a table page by page, and saving one."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass

from gui_harness.controls import tables
from gui_harness.core.effect import Effect
from gui_harness.core.errors import ActionFailed
from gui_harness.core.files import write_whole
from gui_harness.core.quoting import QUOTED, VARIABLE
from gui_harness.core.table import TextTable
from gui_harness.core.tabular import Rows
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.documents.tables import writer_for
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import Planned, StepContext
from gui_harness.language.patterns import TEXT
from gui_harness.language.steps import Offscreen, TableName
from gui_harness.verbs.facts import short

NAME = rf"(?P<name>\w+|{QUOTED}|{VARIABLE})"


def keep(turn: StepContext, name: str, read: Rows) -> Effect | str:
    """As a table, and as text with tabs between its cells."""
    # A column of boxes for selecting rows holds no data.
    kept = [n for n, each in enumerate(read.header) if each or any(row[n] not in ("", "false") for row in read.rows)]
    table = TextTable.of([read.header[n] for n in kept], ([row[n] for n in kept] for row in read.rows))
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows((table.columns, *table.rows))
    turn.run.assign(name, text.getvalue().removesuffix("\n"))
    turn.run.tables[name] = table
    seen = f"{name} has {len(table.rows)} rows of {short(', '.join(table.columns))}"
    if read.part:
        return Effect.unconfirmed(f"{seen}, of one page only: {read.part}. For all, add: clicking Next for more")
    return Effect.unconfirmed(f"{seen}, read from pixels") if read.from_pixels else seen


@dataclass(frozen=True)
class ReadPages(Verb):
    target: str
    name: str
    more: str

    forms = (Form("read_pages", "read {target} as {name}, clicking {more:target} for more", "a table with pages"),)
    wordings = (rf"read (?P<target>.+) as {NAME},? clicking (?P<more>.+) for more",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(parts.target(), parts.text("name").removeprefix("${").removesuffix("}"), parts.target("more"))

    @property
    def targets(self) -> tuple[str, ...]:
        """Each page's are found anew."""
        return ()

    @property
    def sets(self) -> tuple[str, ...]:
        return (self.name,)

    def perform(self, turn: StepContext) -> Effect | str:
        found = tables.locate(turn, self.target)
        turn.commit(found, activates=False)
        return keep(turn, self.name, tables.read(turn, found, self.target, self.more))


@dataclass(frozen=True)
class Save(Offscreen):
    """The file is on the machine that runs the flow, relative to the work folder."""

    table: TableName
    file: str

    forms = (Form("save_table", "save {table:words} to {file}", "writes a table, as ${NAME}, to .csv, .xlsx or .json"),)
    hint = 'To save a table, write: save ${invoices} to "invoices.csv". To save a document: press ctrl+s.'
    starts = rf"save(?= {VARIABLE})"
    wordings = (rf"save (?P<table>{VARIABLE}) (?:to|as) (?:the file )?(?P<file>{TEXT})",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(TableName(parts.text("table").removeprefix("${").removesuffix("}")), parts.text("file"))

    def require_ready(self, run: RunContext) -> None:
        if not self.file.endswith("}"):
            writer_for(self.file)

    def perform(self, turn: StepContext) -> str:
        run, name = turn.run, turn.shown(self.file)
        table = run.tables[self.table]
        data, path = writer_for(name)(table.redacted(run.secrets.redact)), run.work_dir / name
        if run.dry_run:
            raise Planned
        try:
            unexpected = path.exists() or not path.resolve().is_relative_to(run.work_dir.resolve())
            turn.approve(f'it writes "{path}"' if turn.step.by_model and unexpected else None)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, data)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise ActionFailed(f'Cannot write "{path}": {cause}. Close it, or choose another file.') from None
        return f'{len(table.rows)} rows are in "{path}"'
