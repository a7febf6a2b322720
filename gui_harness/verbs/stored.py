"""Checks on what was really stored: files, folders, cells of a workbook and the size of a picture."""

from __future__ import annotations

import time
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from gui_harness.core.cells import parse_range
from gui_harness.core.desktop import FileInfo, ListsFiles
from gui_harness.core.errors import ActionFailed, HarnessError
from gui_harness.core.textfile import decode
from gui_harness.documents.archives import Unreadable
from gui_harness.documents.contents import document_text, is_document, picture_size, sheets_of
from gui_harness.documents.workbooks import Cell, names_of, sheets_meant
from gui_harness.engine.step_context import StepContext
from gui_harness.verbs.facts import Finding, short

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\u00ad": ""})


@dataclass(frozen=True)
class FileHolds:
    """With no `text`, the file only has to exist."""

    path: str
    text: str | None = None
    whole: bool = False

    needs = ("files",)

    def examine(self, turn: StepContext) -> Finding:
        path = turn.fill(self.path)
        data = turn.run.desktop.read_file(path)
        if data is None:
            return Finding(False if self.text is None else None, f'the file "{path}" does not exist')
        if self.text is None:
            return Finding(True, f'the file "{path}" exists')
        wanted = turn.fill(self.text)
        # "%PDF" asks for the kind of file, and not for its text.
        if is_document(path, data) and (self.whole or not data.startswith(wanted.encode(errors="replace"))):
            try:
                holds = _fits(document_text(path, data), wanted, whole=self.whole)
            except Unreadable as error:
                return _unreadable(path, error)
        else:
            content, exact = (unicodedata.normalize("NFC", text) for text in (_plain_text(data), wanted))
            holds = exact in (content, content.removesuffix("\n")) if self.whole else exact in content
        verb = ("is" if holds else "is not") if self.whole else ("contains" if holds else "does not contain")
        return Finding(holds, f'the file "{path}" {verb} "{short(turn.run.secrets.redact(wanted))}"')

    def namesake(self, turn: StepContext) -> str | None:
        """A program may offer to save in the home folder, wherever it was started."""
        path, read_file = turn.fill(self.path), turn.run.desktop.read_file
        with suppress(HarnessError):
            if read_file(path) is None and read_file(f"~/{path}") is not None:
                return f"~/{path}"
        return None


@dataclass(frozen=True)
class CellHolds:
    path: str
    address: str
    sheet: str
    text: str
    whole: bool

    needs = ("files",)

    def examine(self, turn: StepContext) -> Finding:
        path, address, name = map(turn.fill, (self.path, self.address, self.sheet))
        if (place := parse_range(address)) is None:
            raise ActionFailed(f'"{address}" is no cell. Write its column and row, as in B2.')
        if (data := turn.run.desktop.read_file(path)) is None:
            return _absent(path)
        try:
            used = sheets_meant(name, sheets_of(path, data))
        except Unreadable as error:
            return _unreadable(path, error)
        if len(used) > 1:
            fix = f'Say which: the cell {address} of the sheet "{used[0].name}" in the file "{path}"'
            return Finding(None, f'the file "{path}" has the sheets {names_of(used)}. {fix}')
        cell = used[0].cells.get((place.top, place.left), Cell()) if used else Cell()
        if cell.fault and not cell.shown:
            return Finding(None, f'{address} in "{path}" {cell.fault}')
        holds = any(_fits(each, turn.fill(self.text), whole=self.whole) for each in (cell.shown, cell.value))
        return Finding(holds, f'{address} in "{path}" holds "{short(turn.run.secrets.redact(cell.shown))}"')


@dataclass(frozen=True)
class PictureSize:
    path: str
    width: str
    height: str

    needs = ("files",)

    def examine(self, turn: StepContext) -> Finding:
        path = turn.fill(self.path)
        if (data := turn.run.desktop.read_file(path)) is None:
            return _absent(path)
        try:
            width, height = picture_size(data)
        except Unreadable as error:
            return _unreadable(path, error)
        holds = (str(width), str(height)) == (turn.fill(self.width).strip(), turn.fill(self.height).strip())
        return Finding(holds, f'the picture "{path}" is {width}x{height}')


@dataclass(frozen=True)
class FileChanged:
    path: str

    needs = ("files",)

    def examine(self, turn: StepContext) -> Finding:
        path, running = turn.fill(self.path), time.monotonic() - turn.run.began
        if (info := _info(turn, path)) is None:
            return _absent(path)
        changed = info.age < running
        return Finding(changed, f'"{path}" has {"" if changed else "not "}changed during this run')


@dataclass(frozen=True)
class FolderHolds:
    """It exists, or has something of this `name` in it, or is `empty`."""

    path: str
    name: str | None = None
    empty: bool = False

    needs = ("files",)

    def examine(self, turn: StepContext) -> Finding:
        path = turn.fill(self.path)
        info, only_existence = _info(turn, path), self.name is None and not self.empty
        if info is None or info.names is None:
            seen = f'"{path}" is a file, and no folder' if info else f'the folder "{path}" does not exist'
            return Finding(False if only_existence else None, seen)
        if only_existence:
            return Finding(True, f'the folder "{path}" exists')
        names = [unicodedata.normalize("NFC", name) for name in info.names]
        holds = not names if self.name is None else unicodedata.normalize("NFC", turn.fill(self.name)) in names
        listed = short(", ".join(f'"{name}"' for name in names)) or "nothing"
        return Finding(holds, f'the folder "{path}" holds {listed}')


def _info(turn: StepContext, path: str) -> FileInfo | None:
    if not isinstance(desktop := turn.run.desktop, ListsFiles):
        raise ActionFailed("This desktop does not tell of its folders, or when a file changed. Check a file's content.")
    return desktop.file_info(path)


def _plain_text(data: bytes) -> str:
    try:
        return decode(data)
    except UnicodeDecodeError:
        return data.decode(errors="replace")


def _fits(content: str, wanted: str, *, whole: bool) -> bool:
    """A document's spacing, line breaks and ligatures are its layout's."""
    content, wanted = (
        " ".join(unicodedata.normalize("NFC", text).translate(_LIGATURES).split()) for text in (content, wanted)
    )
    return content == wanted if whole else wanted in content


def _absent(path: str) -> Finding:
    return Finding(None, f'the file "{path}" does not exist')


def _unreadable(path: str, error: Unreadable) -> Finding:
    return Finding(None, f'the file "{path}" cannot be read: {error}')
