"""What a stored file holds: its text as a reader would see it, its cells, or a picture's size."""

from __future__ import annotations

import csv
import io
import logging
import re
import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath
from xml.etree.ElementTree import fromstring

from gui_harness.core.textfile import decode
from gui_harness.documents import workbooks
from gui_harness.documents.archives import Unreadable, open_archive, paragraphs, reading
from gui_harness.documents.workbooks import Cell, Sheet, read_workbook

# The parts that hold each kind's text. Templates, comments and the prompts on master slides are in others.
_PARTS = {
    ".docx": r"word/(?:document|footnotes|endnotes|header\d*|footer\d*)\.xml",
    ".pptx": r"ppt/(?:slides/slide|notesSlides/notesSlide)\d+\.xml",
    ".odt": r"(?:content|styles)\.xml",
    ".odp": r"content\.xml",
}
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
_EXIF_ORIENTATION = 274
_TURNED_A_QUARTER = (5, 6, 7, 8)

# Without a handler, its remarks on a half-written file would be printed.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def is_document(name: str, data: bytes) -> bool:
    """Programs also export plain text and HTML under these suffixes."""
    return _suffix(name) in (*_PARTS, *workbooks.SUFFIXES, ".pdf") and data.startswith(_SIGNATURES)


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def document_text(name: str, data: bytes) -> str:
    """A line for each paragraph or row, with tabs between cells. Raises `Unreadable`."""
    suffix = _suffix(name)
    if suffix in workbooks.SUFFIXES:
        return "\n".join(line for sheet in read_workbook(data) for line in _lines(sheet))
    with reading(f"{suffix[1:].upper()} file"):
        return _pdf_text(data) if suffix == ".pdf" else _office_text(_PARTS[suffix], data)


def _lines(sheet: Sheet) -> Iterator[str]:
    for _, places in groupby(sorted(sheet.cells), key=lambda place: place[0]):
        yield "\t".join(sheet.cells[place].shown for place in places)


def _office_text(parts: str, data: bytes) -> str:
    archive = open_archive(data)
    names = sorted((name for name in archive.namelist() if re.fullmatch(parts, name)), key=_in_reading_order)
    if not names:
        raise KeyError(parts)
    return "\n".join(text for name in names for text in paragraphs(fromstring(archive.read(name)))).strip("\n")


def _in_reading_order(name: str) -> tuple[bool, int]:
    return not re.search("/slide|document|content", name), int(re.sub(r"\D", "", name) or 0)


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages).strip()
    if not text:
        raise Unreadable("its pages are pictures, or blank")
    return text


def sheets_of(name: str, data: bytes) -> list[Sheet]:
    """A CSV file is a workbook of one sheet. Raises `Unreadable`."""
    if _suffix(name) not in (".csv", ".tsv"):
        return read_workbook(data)
    sheet = Sheet(PurePath(name).stem)
    with reading("CSV file"):
        text = decode(data)
        delimiter = max(",;\t", key=lambda each: len(next(csv.reader(io.StringIO(text), delimiter=each), [])))
        for row, cells in enumerate(csv.reader(io.StringIO(text), delimiter=delimiter)):
            for column, cell in enumerate(cells):
                sheet.put(row, column, Cell(cell, cell))
    return [sheet]


def picture_size(data: bytes) -> tuple[int, int]:
    """The width and height as a viewer shows them. Raises `Unreadable`."""
    from PIL import Image

    with reading("picture"), warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as picture:
        # A file that is still being written has its size already.
        picture.load()
        turned = picture.getexif().get(_EXIF_ORIENTATION) in _TURNED_A_QUARTER
        return (picture.height, picture.width) if turned else picture.size
