"""Reads a text file as people really save it."""

import codecs
from collections.abc import Callable
from pathlib import Path

from gui_harness.core.errors import UsageError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, encoding: str | None = None, vet: Callable[[bytes], None] = lambda _: None) -> str:
    """By its byte-order mark, else in `encoding`, else as UTF-8, else as Windows-1252 unless `vet` raises.

    Line ends become `\\n`.
    """
    known = next((marked for mark, marked in _MARKS if data.startswith(mark)), encoding)
    try:
        text = data.decode(known or "utf-8")
    except UnicodeDecodeError:
        if known:
            raise
        vet(data)
        text = data.decode("cp1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, *, limit_bytes: int, what: str, decoder: Callable[[bytes], str] = decode) -> str:
    """`what` names the file in an error, as in "the flow"."""
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise UsageError(f'Cannot read {what} "{path}": {error.strerror}. Check the path.') from None
    if len(data) > limit_bytes:
        raise UsageError(f'Cannot read {what} "{path}": it is over the limit of {limit_bytes:,} bytes. Split it.')
    not_text = UsageError(f'Cannot read {what} "{path}": it is not plain text. Save it as UTF-8 text.')
    try:
        text = decoder(data)
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    return text
