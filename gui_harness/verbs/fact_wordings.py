"""The grammar of what follows `expect` and `wait for`."""

from gui_harness.core.cells import ADDRESS
from gui_harness.core.quoting import QUOTED, VARIABLE
from gui_harness.core.verb import Parts
from gui_harness.language.patterns import TEXT, THE, Patterns
from gui_harness.verbs.facts import Fact, HasState, HasValue, TargetShown, TextShown, WindowOpen
from gui_harness.verbs.stored import CellHolds, FileChanged, FileHolds, FolderHolds, PictureSize

# Each gives a fact, and whether it should hold.
Meaning = tuple[Fact, bool]
FACTS: Patterns[Meaning] = Patterns()

_NO = r"(?P<no>no )?"
_TO = r"(?P<not>not to|to not)|to"
_BE = r"(?P<whole>be|equal|read|be exactly|contain exactly|have the value)|contain|show|include"
_PRESENT = r"appear|exist|open|show|be (?:visible|present|shown|open|there|on (?:the )?screen)"
_ABSENT = r"disappear|close|go away|be (?:gone|absent|closed|hidden|missing)"
_PRESENCE = rf"(?: (?:{_TO}) (?:{_PRESENT}|(?P<absent>{_ABSENT}))| on (?:the )?screen)?"
_PATH = rf"(?P<path>{QUOTED}|\S*(?:[./\\]|{VARIABLE})\S*)"
_FILE = rf"{THE}file {_PATH}"
_FOLDER = rf"{THE}(?:folder|directory) {_PATH}"
_SHEET = rf"(?: (?:of|in|on) {THE}sheet (?P<sheet>{TEXT}|\w+))?"
_CELL = rf"{THE}(?:cell )?(?P<cell>{ADDRESS}|[a-z]*{VARIABLE})(?: cell)?{_SHEET}"
_SIZE = rf"(?P<width>\d+|{VARIABLE}) ?(?:x|×|by) ?(?P<height>\d+|{VARIABLE})(?: (?:px|pixels))?"
_STATES = {
    "checked": ("checked", True), "ticked": ("checked", True), "unchecked": ("checked", False),
    "unticked": ("checked", False), "disabled": ("disabled", True), "enabled": ("disabled", False),
    "selected": ("selected", True), "focused": ("focused", True),
}  # fmt: skip


def _expect(parts: Parts, fact: Fact, holds: bool = True) -> Meaning:
    denials = sum(bool(parts.raw(name)) for name in ("no", "not", "absent"))
    return fact, holds == (denials % 2 == 0)


@FACTS.rule(rf"{_FILE} (?:{_TO}) (?:{_BE}) (?:the text )?(?P<text>{TEXT})")
def _file_content(parts: Parts) -> Meaning:
    return _expect(parts, FileHolds(parts.text("path"), parts.text(), bool(parts.raw("whole"))))


@FACTS.rule(rf"{_NO}{_FILE}{_PRESENCE}")
def _file(parts: Parts) -> Meaning:
    return _expect(parts, FileHolds(parts.text("path")))


@FACTS.rule(
    rf"{_CELL} (?:in|of) {_FILE} (?:{_TO}) (?:{_BE}) (?P<text>{TEXT})",
    rf"{_CELL} (?:in|of) {_FILE} (?:{_TO}) (?P<whole>be) empty",
)
def _cell(parts: Parts) -> Meaning:
    path, address, sheet, text = map(parts.text, ("path", "cell", "sheet", "text"))
    return _expect(parts, CellHolds(path, address, sheet, text, bool(parts.raw("whole"))))


@FACTS.rule(rf"{THE}(?:file|picture|image) {_PATH} (?:{_TO}) be {_SIZE}")
def _picture(parts: Parts) -> Meaning:
    return _expect(parts, PictureSize(parts.text("path"), parts.text("width"), parts.text("height")))


@FACTS.rule(rf"{THE}(?:file|folder) {_PATH} (?:{_TO}) (?:change|(?:have|be) changed|(?P<absent>be unchanged))")
def _changed(parts: Parts) -> Meaning:
    return _expect(parts, FileChanged(parts.text("path")))


@FACTS.rule(
    rf"{_FOLDER} (?:{_TO}) (?:exist|(?P<empty>be empty)|contain (?:{THE}(?:file|folder) )?(?P<text>{TEXT}))",
    rf"(?P<no>no) {_FOLDER}",
)
def _folder(parts: Parts) -> Meaning:
    name = parts.text() if parts.raw("text") else None
    return _expect(parts, FolderHolds(parts.text("path"), name, bool(parts.raw("empty"))))


@FACTS.rule(
    rf"{_NO}{THE}(?P<text>dialog){_PRESENCE}",
    rf"{_NO}{THE}(?:window|dialog) (?:(?:titled|named|called) )?(?P<text>{TEXT}){_PRESENCE}",
    rf"{_NO}{THE}(?P<text>{QUOTED}|(?:(?!\b(?:in|of|on|the)\b|{QUOTED}).)+?) (?:window|dialog){_PRESENCE}",
    rf"{THE}(?:window title|title of the window) (?:{_TO}) contain (?P<text>{TEXT})",
)
def _window(parts: Parts) -> Meaning:
    return _expect(parts, WindowOpen(parts.text()))


@FACTS.rule(
    rf"(?:to see )?(?:(?P<no>no|not) )?{THE}(?:text )?(?P<text>{TEXT}){_PRESENCE}",
    rf"(?P<not>not to see) {THE}(?:text )?(?P<text>{TEXT})",
    rf"the (?:screen|page) (?:{_TO}) (?:show|contain) (?P<text>{TEXT})",
)
def _text(parts: Parts) -> Meaning | None:
    return _expect(parts, TextShown(parts.text())) if parts.text().strip() else None


@FACTS.rule(
    rf"(?:the value of )?(?P<target>.+?) (?:{_TO}) (?:{_BE}) (?P<text>{TEXT})",
    rf"(?P<target>.+?) (?:{_TO}) (?P<whole>be) empty",
)
def _value(parts: Parts) -> Meaning:
    return _expect(parts, HasValue(parts.target(), parts.text(), bool(parts.raw("whole"))))


@FACTS.rule(rf"(?P<target>.+?) (?:{_TO}) be (?P<state>{'|'.join(_STATES)})")
def _state(parts: Parts) -> Meaning:
    state, holds = _STATES[parts.word("state")]
    return _expect(parts, HasState(parts.target(), state), holds)


# A clause that ends in an unknown "to …" says something else about its target, so it is not this.
@FACTS.rule(rf"{_NO}(?P<target>(?:(?!\b(?<!next )to\b).)+?){_PRESENCE}")
def _target(parts: Parts) -> Meaning:
    return _expect(parts, TargetShown(parts.target()))
