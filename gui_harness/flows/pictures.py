"""A memory pack as comment lines of a flow, for the targets that only their look tells apart."""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gui_harness.core.errors import UsageError
from gui_harness.core.memory import name_key
from gui_harness.core.quoting import Masked
from gui_harness.memory.store import Store

_MARK = "#pictures:"
_LINE = re.compile(rf"^[^\S\n]*{_MARK}(.*)$", re.MULTILINE | re.IGNORECASE)
_HEADING = "# How these targets look:"
_WIDTH = 108


@dataclass(frozen=True)
class Pictures:
    """`line` is where they begin in the flow at `path`."""

    pack: bytes
    path: Path
    line: int

    def load_into(self, store: Store) -> None:
        from gui_harness.memory.packs import import_pack

        try:
            import_pack(store, self.pack)
        except UsageError as error:
            raise UsageError(f"{self.path}, line {self.line}: {error}") from None

    def names(self) -> list[str]:
        """Of a pack that has been loaded, and so is sound."""
        return [component["name"] for component in json.loads(self.pack)["components"]]


def wordless(store: Store, names: Iterable[str]) -> list[str]:
    """Those of the names that the screen itself neither shows nor tells."""
    return [
        component.name
        for component in store.named(names)
        if any(name_key(seen.label) != name_key(component.name) for seen in component.appearances)
    ]


def picture_lines(store: Store, names: Iterable[str]) -> list[str]:
    known = [component.name for component in store.named(names)]
    if not known:
        return []
    from gui_harness.memory.packs import export_pack

    text = base64.b64encode(zlib.compress(export_pack(store, known), 9)).decode()
    heading = f"{_HEADING} {'; '.join(sorted(set(known)))}. Leave the lines below as they are."
    return [heading, *(f"{_MARK} {text[start : start + _WIDTH]}" for start in range(0, len(text), _WIDTH))]


def without_pictures(source: str) -> str:
    """Every other line keeps its number."""
    masked = Masked(source)
    return masked.written(re.sub(rf"(?m)^{_HEADING}.*$", "", _LINE.sub("", masked.text)))


def read_pictures(source: str, path: Path) -> Pictures | None:
    if not _LINE.search(source):
        return None
    # Such a line inside a quotation is text to type.
    masked = Masked(source)
    lines = list(_LINE.finditer(masked.text))
    if not lines:
        return None
    line = masked.written(masked.text[: lines[0].start()]).count("\n") + 1
    pack = _unpacked("".join("".join(found[1].split()) for found in lines))
    if pack is None:
        raise UsageError(
            f"{path}, line {line}: The pictures of its targets are damaged or cut short. Restore the lines that begin "
            f'with "{_MARK}", or delete them all and replay once with --model. Nothing was done.'
        )
    return Pictures(pack, path, line)


def _unpacked(text: str) -> bytes | None:
    from gui_harness.memory.packs import MAX_BYTES

    stream = zlib.decompressobj()
    try:
        pack = stream.decompress(base64.b64decode(text, validate=True), MAX_BYTES)
    except (ValueError, zlib.error):
        return None
    return pack if stream.eof and not stream.unused_data else None
