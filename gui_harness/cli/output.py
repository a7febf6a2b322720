"""Results go to standard output, and everything else to standard error."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TextIO

from rich.console import Console
from rich.text import Text

from gui_harness.core.errors import UsageError

_document_stream: ContextVar[TextIO] = ContextVar("document_stream")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def as_text(words: str, style: str = "") -> Text:
    """Words from a screen or a model, as neither markup nor terminal codes."""
    return Text(_CONTROL.sub("�", words), style)


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, highlight=False, soft_wrap=True)


def print_error(message: str) -> None:
    console(stderr=True).print(as_text(message, "red"))


def print_warning(message: str) -> None:
    console(stderr=True).print(as_text(message, "yellow"))


def write_file(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise UsageError(f'Cannot write "{path}": {error.strerror}. Choose another place.') from None


@contextmanager
def only_the_document() -> Iterator[None]:
    """Send what a plugin or a library prints to standard error, so that it cannot spoil the JSON."""
    token = _document_stream.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _document_stream.reset(token)


def print_json(document: Any) -> None:
    out = _document_stream.get(sys.stdout)
    unicode = (out.encoding or "").lower().startswith("utf")
    text = json.dumps(document, ensure_ascii=not unicode, indent=2)
    print(text.encode(errors="replace").decode(), file=out, flush=True)
