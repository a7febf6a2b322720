"""Writes the small OpenDocument files that tasks start from, and reads what became of them."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_PREFIXES = {
    **{name: name for name in ("office", "style", "text", "table", "presentation", "manifest")},
    "draw": "drawing",
    "svg": "svg-compatible",
    "fo": "xsl-fo-compatible",
}
_SPACES = " ".join(f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for short, n in _PREFIXES.items())
_SLIDE_STYLES = """<office:automatic-styles><style:page-layout style:name="page"><style:page-layout-properties
fo:page-width="28cm" fo:page-height="15.75cm"/></style:page-layout></office:automatic-styles><office:master-styles>
<style:master-page style:name="Default" style:page-layout-name="page"/></office:master-styles>"""
_MOST_REPEATS = 50


def _package(kind: str, body: str, styles: str = "") -> Callable[[], bytes]:
    media = f"application/vnd.oasis.opendocument.{kind}"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{of}"/>'
        for path, of in (("/", media), ("content.xml", "text/xml"), ("styles.xml", "text/xml"))
    )
    parts = {
        "content.xml": ("office:document-content", f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"),
        "styles.xml": ("office:document-styles", styles),
        "META-INF/manifest.xml": ("manifest:manifest", entries),
    }

    def build() -> bytes:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
            package.writestr(zipfile.ZipInfo("mimetype"), media)
            for name, (tag, inner) in parts.items():
                xml = f'<{tag} {_SPACES} {tag.partition(":")[0]}:version="1.2">{inner}</{tag}>'
                package.writestr(zipfile.ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8"?>{xml}')
        return data.getvalue()

    return build


def sheet(*rows: str) -> Callable[[], bytes]:
    def cell(text: str) -> str:
        kind = f'"float" office:value="{text}"' if re.fullmatch(r"[\d.]+", text) else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row.split(',')))}</table:table-row>" for row in rows)
    return _package("spreadsheet", f'<table:table table:name="Sheet1"><table:table-column/>{body}</table:table>')


def letter(*paragraphs: str) -> Callable[[], bytes]:
    return _package("text", "".join(f"<text:p>{text}</text:p>" for text in paragraphs))


def slides(*titles: str) -> Callable[[], bytes]:
    frame = '<draw:frame svg:x="3cm" svg:y="5cm" svg:width="20cm" svg:height="2cm"><draw:text-box><text:p>{}</text:p>'
    page = f'<draw:page draw:master-page-name="Default">{frame}</draw:text-box></draw:frame></draw:page>'
    return _package("presentation", "".join(map(page.format, titles)), _SLIDE_STYLES)


def part(path: Path, name: str) -> Element:
    """An XML file of a zip package, with bare names for its tags and attributes."""
    with zipfile.ZipFile(path) as package:
        root = ElementTree.fromstring(package.read(name))
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
        node.attrib = {key.rpartition("}")[2]: value for key, value in node.attrib.items()}
    return root


def words(node: Element) -> str:
    return "".join(node.itertext()).strip()


class Document:
    def __init__(self, path: Path) -> None:
        self.content = part(path, "content.xml")
        roots = (part(path, "styles.xml"), self.content)
        self._styles = {style.get("name"): style for root in roots for style in root.iter("style")}

    def style(self, name: str | None) -> dict[str, str]:
        """A style's properties, with those that it inherits."""
        if (style := self._styles.get(name)) is None:
            return {}
        own = {key: value for group in style for key, value in group.attrib.items()}
        return self.style(style.get("parent-style-name")) | own

    def paragraphs(self) -> list[Element]:
        return [node for node in self.content.iter() if node.tag in ("p", "h") and words(node)]

    def having(self, key: str, value: str) -> list[str]:
        """The stretches of text, one for each paragraph that has any, whose style has that property."""

        def pieces(node: Element, inherited: dict[str, str]) -> Iterator[str]:
            style = inherited | self.style(node.get("style-name"))
            has = style.get(key) == value
            yield (node.text or "") * has
            for child in node:
                yield from pieces(child, style)
                yield (child.tail or "") * has

        return [text for node in self.paragraphs() if (text := "".join(pieces(node, {})).strip())]

    def cells(self, table: int = 0) -> list[list[Element]]:
        """The cells that hold something, by row. Each names its style, even where its column gave it."""
        node = list(self.content.iter("table"))[table]
        columns = [each.get("default-cell-style-name", "") for each in _repeated(node, "table-column", "columns")]
        rows = []
        for row in _repeated(node, "table-row", "rows"):
            cells = _repeated(row, "table-cell", "columns")
            for cell, usual in zip(cells, columns, strict=False):
                cell.attrib.setdefault("style-name", usual)
            rows.append([cell for cell in cells if words(cell)])
        return [row for row in rows if row]

    def rows(self, table: int = 0) -> list[str]:
        return [",".join(map(words, row)) for row in self.cells(table)]

    def pages(self) -> list[str]:
        """The text on each slide, without its notes."""
        return [" ".join(filter(None, map(words, page.findall("frame")))) for page in self.content.iter("page")]


def _repeated(parent: Element, tag: str, along: str) -> list[Element]:
    counts = ((node, int(node.get(f"number-{along}-repeated", 1))) for node in parent.iter(tag))
    return [node for node, count in counts for _ in range(min(count, _MOST_REPEATS))]
