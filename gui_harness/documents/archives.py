"""Office files are ZIP archives of XML. This opens them within limits, and gives their paragraphs as text."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element

MOST_UNPACKED_BYTES = 200_000_000
_MOST_SPACES = 10_000
# Comments, tracked deletions, tab stops, field codes, and the copy of a drawing that is kept for older programs.
_UNSEEN = frozenset("annotation tracked-changes del moveFrom pPr instrText Fallback title desc".split())
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "line-break": "\n", "noBreakHyphen": "-"}
_PARAGRAPHS = ("p", "h")


class Unreadable(Exception):
    """The message is a clause that says why, such as "it is damaged"."""


@contextmanager
def reading(kind: str) -> Iterator[None]:
    """A parser can raise anything at a file that is cut short."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(f"it is damaged, has a password, or is no {kind}") from error


def open_archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(each.file_size for each in archive.infolist() if each.filename.endswith(".xml")) > MOST_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than the limit of {MOST_UNPACKED_BYTES // 10**6} MB")
    return archive


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """By their names without the namespace. Of two with one name, the standard's comes first and is kept."""
    return {local_name(name): value for name, value in reversed(element.attrib.items())}


def paragraphs(elements: Iterable[Element]) -> Iterator[str]:
    """The paragraphs among and below elements of OpenDocument or Office Open XML."""
    for child in elements:
        if (name := local_name(child.tag)) in _PARAGRAPHS:
            yield "".join(_pieces(child))
        elif name not in _UNSEEN:
            yield from paragraphs(child)


def _pieces(element: Element) -> Iterator[str]:
    # OpenDocument mixes text and elements. Office Open XML has text in `t` alone.
    mixed = "opendocument:xmlns:text" in element.tag
    if mixed or local_name(element.tag) == "t":
        yield element.text or ""
    for child in element:
        if (name := local_name(child.tag)) == "s":
            yield " " * min(int(attributes(child).get("c", 1)), _MOST_SPACES)
        elif name in _MARKS:
            yield _MARKS[name]
        elif name in _PARAGRAPHS:
            yield f"\n{''.join(_pieces(child))}\n"
        elif name not in _UNSEEN:
            yield from _pieces(child)
        if mixed:
            yield child.tail or ""
