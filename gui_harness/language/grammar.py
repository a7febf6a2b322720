"""The grammar of one step. docs/reference/steps.md lists all of it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, cast

from gui_harness.core.keys import MODIFIERS, Chord, key_name, parse_chord
from gui_harness.core.quoting import QUOTED, VARIABLE
from gui_harness.language import steps
from gui_harness.language.expectations import EXPECTATIONS
from gui_harness.language.patterns import SECONDS, TEXT, THE, Parts, Patterns
from gui_harness.language.steps import Action

ACTIONS: Patterns[Action] = Patterns()

_OPEN = "open|launch|start"
_GO = "go to|navigate to|visit"
_CLICK = r"(?:(?P<how>double|triple|right|middle|left|ctrl|shift|alt)[- +]?)?(?:click|tap)"
_TYPE = "type|enter|write|input"
_PRESS = "press|hit|push"
_SELECT = "select|choose|pick|highlight"
_CARET = r"(?:place|put|move|set) (?:the )?(?:text )?(?:caret|cursor)"
_WINDOW = r"(?: (?P<window>.+?))?"
_PAIR = r"\(?(?P<x>-?\d{1,5})(?: ?[,x×] ?| by | )(?P<y>-?\d{1,5})\)?(?: ?px| pixels)?"
_ADDRESS = rf"(?:{VARIABLE}|[a-z][\w+.-]*://|about:|www\.|localhost\b)\S*"
_ARGUMENT = rf"(?:{QUOTED}|-\S+|\S*(?:[./\\]|{VARIABLE})\S*)"
_CHORD = re.compile(r"(?:ctrl|control|alt|option|shift|super|win|meta|cmd|command)(?: ?\+ ?|-)\S", re.IGNORECASE)
_NOTCHES = 5
_MOST_REPEATS = 200

# The words that start a step. Those of the second kind are a whole step by themselves.
VERBS_WITH_OBJECT = (
    rf"{_OPEN}|{_GO}|{_CLICK.replace('?P<how>', '?:')}|hover|{_TYPE}|fill|clear|{_PRESS}|{_SELECT}|(?:un)?check"
    rf"|(?:un)?tick|deselect|scroll|drag|{_CARET}|wait|read|expect|focus|switch to|move|resize|run the command"
)
VERBS_ALONE = "copy|paste|maximi[sz]e|minimi[sz]e|close"


@ACTIONS.rule(
    rf"(?:{_GO}) (?:the (?:url|address|page) )?(?P<text>{QUOTED}|{_ADDRESS}|\S+\.\S+)",
    rf"(?:{_OPEN}) (?:the (?:url|address|page) )?(?P<text>{QUOTED}|{_ADDRESS})(?P<opened>)",
)
def _go_to(parts: Parts) -> Action | None:
    is_address = re.match(r"[a-z][\w+.-]*://|about:|www\.|localhost\b", parts.text(), re.IGNORECASE)
    return steps.GoTo(parts.text()) if is_address or "opened" not in parts.groups else None


@ACTIONS.rule(r"open (?P<target>the .+ (?:menu|tab|drop-?down))", r"(?:switch|go) to (?P<target>the .+ tab)")
def _open_control(parts: Parts) -> Action:
    return steps.Click(parts.target())


@ACTIONS.rule(
    rf"open (?:the file )?(?P<arguments>{_ARGUMENT}) (?:in|with) {THE}(?P<text>(?!{_ARGUMENT}$).+|{QUOTED})(?P<file>)",
    rf"(?:{_OPEN}) {THE}(?P<text>.+?)(?: (?:app|application|program))?"
    rf"(?: (?:with|at|on))?(?P<arguments>(?: {_ARGUMENT})*)",
)
def _open(parts: Parts) -> Action | None:
    arguments = tuple(map(parts.masked.literal, parts.raw("arguments").split()))
    # In `open "mousepad" with "a.txt"` the file comes last.
    if "file" in parts.groups and (not re.search(r"[./\\]|\$\{", arguments[0]) or "." in parts.text()):
        return None
    return steps.Open(parts.text(), arguments)


@ACTIONS.rule(rf"{_CLICK}(?: on)? (?P<target>.+?)(?P<twice> twice)?")
def _click(parts: Parts) -> Action:
    how = parts.word("how")
    count = 2 if parts.raw("twice") else {"double": 2, "triple": 3}.get(how, 1)
    button = cast("Any", how if how in ("right", "middle") else "left")
    return steps.Click(parts.target(), button, count, (how,) if how in MODIFIERS else ())


@ACTIONS.rule(r"(?:hover(?: over| on)?|move the (?:mouse|pointer) (?:to|over)) (?P<target>.+)")
def _hover(parts: Parts) -> Action:
    return steps.Hover(parts.target())


@ACTIONS.rule(r"drag (?:from )?(?P<target>.+?) (?<!next )(?:to|onto|into) (?P<to>.+)")
def _drag(parts: Parts) -> Action:
    return steps.Drag(parts.target(), parts.target("to"))


@ACTIONS.rule(
    r"scroll(?: (?P<way>up|down))? to the (?P<end>top|bottom|end)(?: (?:of|in) (?P<over>.+))?",
    r"scroll(?: (?P<way>up|down|left|right))?(?: in (?P<over>.+?))? to (?P<until>.+)",
    r"scroll (?P<way>up|down|left|right)(?: (?:by )?(?P<count>\d{1,3})(?: (?:times?|notch(?:es)?))?)?"
    r"(?: (?:in|on|over) (?P<over>.+))?",
    r"scroll (?P<over>.+) (?P<way>up|down|left|right)",
)
def _scroll(parts: Parts) -> Action:
    way = parts.word("way") or ("up" if parts.word("end") == "top" else "down")
    notches = int(parts.raw("count") or _NOTCHES) * (-1 if way in ("up", "left") else 1)
    right, down = (notches, 0) if way in ("left", "right") else (0, notches)
    over = "" if parts.word("over") in ("the page", "the window") else parts.target("over")
    return steps.Scroll(right, down, over, parts.target("until"), bool(parts.raw("end")))


@ACTIONS.rule(
    rf"(?:{_TYPE})(?: in)? (?:the text )?(?P<text>{TEXT})(?: (?:into|in) (?P<target>.+))?",
    rf"fill(?: in| out)? (?P<target>.+) with (?P<text>{TEXT})",
    r"clear (?P<target>.+ (?:field|box|input|area))",
)
def _type(parts: Parts) -> Action:
    return steps.Type(parts.text(), parts.target())


def _chords(written: str) -> tuple[Chord, ...] | None:
    """None when these are not keys. A chord with a misspelt key is an error, and never a label."""
    names = [written] if len(written) == 1 else re.split(r"(?<![+-]), (?:and |then )?| and | then ", written)
    if not all(key_name(name) or _CHORD.match(name) or re.fullmatch(r"\w+(?:\+\w+)+", name) for name in names):
        return None
    return tuple(parse_chord(name) for name in names)


@ACTIONS.rule(
    rf"(?:{_PRESS}) (?:the (?=.+ key\b))?(?P<keys>.+?)(?: key)?(?: (?:(?P<twice>twice)|(?P<count>\d{{1,3}}) times))?"
)
def _press(parts: Parts) -> Action | None:
    chords = None if re.search(f"{QUOTED}|{VARIABLE}", parts.raw("keys")) else _chords(parts.raw("keys"))
    count = 2 if parts.raw("twice") else int(parts.raw("count") or 1)
    return steps.Press(chords * count) if chords and 0 < count <= _MOST_REPEATS else None


@ACTIONS.rule(rf"(?:{_PRESS})(?: on)? (?P<target>.+)")
def _press_control(parts: Parts) -> Action:
    return steps.Click(parts.target())


@ACTIONS.rule(r"select (?:all|everything)(?: (?:the )?text)?")
def _select_all(_: Parts) -> Action:
    return steps.Press((Chord("a", ("ctrl",)),))


def _items(parts: Parts) -> steps.Items:
    if parts.raw("items") == "nothing":
        return steps.Items("", ())
    pieces = re.split(r" ?, ?(?:and )?| and ", parts.raw("items"))
    return steps.Items(parts.target("items"), tuple(parts.masked.written(piece) for piece in pieces if piece))


@ACTIONS.rule(
    rf"(?:{_SELECT}) (?P<items>.+) from (?P<source>(?!.+ (?<!next )(?:to|through) ).+)",
    rf"(?:{_SELECT}) (?P<items>.+) in (?P<source>.+ (?:list|menu|drop-?down|combo ?box))",
    rf"(?:{_SELECT}) (?P<items>.+)",
)
def _select(parts: Parts) -> Action:
    return steps.Select(_items(parts), parts.target("source"))


@ACTIONS.rule(r"(?:(?P<off>uncheck|untick|deselect)|check|tick) (?!(?:that|if|whether)\b)(?P<items>.+)")
def _check(parts: Parts) -> Action:
    return steps.Check(_items(parts), not parts.raw("off"))


@ACTIONS.rule(rf"{_CARET} (?P<target>.+)")
def _caret(parts: Parts) -> Action:
    return steps.PlaceCaret(parts.target())


@ACTIONS.rule(rf"copy(?: it| that| the selection| the selected text| (?P<text>{TEXT}) to the clipboard)?")
def _copy(parts: Parts) -> Action:
    return steps.Copy(parts.text() if parts.raw("text") else None)


@ACTIONS.rule(r"paste(?: it| that| the clipboard)?(?: (?:into|in) (?P<target>.+))?")
def _paste(parts: Parts) -> Action:
    return steps.Paste(parts.target())


@ACTIONS.rule(rf"read (?:the clipboard|(?P<target>.+)) as (?P<text>\w+|{QUOTED}|{VARIABLE})")
def _read(parts: Parts) -> Action:
    return steps.Read(parts.target(), parts.text().removeprefix("${").removesuffix("}"))


@ACTIONS.rule(rf"wait (?:for )?{SECONDS}")
def _pause(parts: Parts) -> Action:
    return steps.Pause(float(parts.raw("seconds")))


@ACTIONS.rule(
    rf"wait up to {SECONDS} for (?P<what>.+)",
    rf"(?:expect|wait for) (?P<what>.+?)(?: (?:within|for up to) {SECONDS})?",
)
def _expect(parts: Parts) -> Action | None:
    expect = EXPECTATIONS.read(parts.raw("what"), parts.masked)
    return replace(expect, seconds=float(parts.raw("seconds"))) if expect and parts.raw("seconds") else expect


def _window(parts: Parts) -> str:
    """The title or program in "the Notes window", or nothing for "the window"."""
    name = re.sub(r"^(?:the|this) ", "", parts.raw("window"), flags=re.IGNORECASE)
    name = re.sub(r"^(?:it$|window\b ?(?:titled |named )?|dialog (?=.))| (?:window|dialog)$", "", name)
    return parts.masked.literal(name)


@ACTIONS.rule(r"focus(?: on)? (?P<window>.*\b(?:window|dialog)\b.*)", r"switch to (?P<window>.+)")
def _focus_window(parts: Parts) -> Action | None:
    return None if " in " in parts.raw("window") else steps.Manage("focus", _window(parts))


@ACTIONS.rule(r"focus(?: on| into| in)? (?P<target>.+)")
def _focus(parts: Parts) -> Action:
    return steps.Focus(parts.target())


@ACTIONS.rule(rf"(?P<command>maximi[sz]e|minimi[sz]e|close){_WINDOW}")
def _manage(parts: Parts) -> Action:
    return steps.Manage(cast("Any", parts.word("command").replace("ise", "ize")), _window(parts))


@ACTIONS.rule(rf"(?P<command>move|resize){_WINDOW} to {_PAIR}")
def _place(parts: Parts) -> Action | None:
    pair = int(parts.raw("x")), int(parts.raw("y"))
    if parts.word("command") == "move":
        return steps.Place(_window(parts), corner=pair)
    return steps.Place(_window(parts), size=pair) if min(pair) > 0 else None


@ACTIONS.rule(rf"run the command (?P<text>{QUOTED})")
def _shell(parts: Parts) -> Action:
    return steps.Shell(parts.text())
