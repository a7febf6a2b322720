"""Splits a task or a flow into steps, and checks all of it before anything is done."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from gui_harness.core.errors import UsageError
from gui_harness.core.quoting import QUOTED, Masked
from gui_harness.core.target import VARIABLE
from gui_harness.language.grammar import ACTIONS, VERBS_ALONE, VERBS_WITH_OBJECT
from gui_harness.language.patterns import TEXT
from gui_harness.language.steps import Action, Expect, NotSteps, PluginAction, Read, Step

MOST_CLAUSE_CHARACTERS = 1000
_OPTIONAL = r"if (?:it is )?(?:present|shown|there)"
_MARKS = rf"(?:(?:{_OPTIONAL}|irreversibly)[,:]? )*"
_LEAD_IN = re.compile(r"(?:[-*•] |\d{1,3}[.)] )?(?:(?:and|then|please|first|next|now|finally),? )*", re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060]")
_HINTS = {
    "type": 'Put the text in quotes: type "hello" into the Name field.',
    "read": "Give the value a name: read the Total field as total.",
    "drag": "Say where to: drag A to B.",
    "scroll": "Say which way: scroll down.",
    "wait": 'Say what for: wait for "Ready".',
    "check": 'To test something, write: expect "Ready".',
}


class Parser:
    """`plugin_verbs` are the names of the actions that plugins offer."""

    def __init__(self, plugin_verbs: Collection[str] = ()) -> None:
        self._plugin_verbs = {verb.lower(): verb for verb in plugin_verbs}
        alone = "|".join((VERBS_ALONE, *map(re.escape, plugin_verbs)))
        self._verb = re.compile(rf"{_MARKS}(?:(?:{VERBS_WITH_OBJECT}) (?=\S)|(?:{alone})(?![\w-]))", re.IGNORECASE)

    def parse(self, source: str, *, where: str = "") -> list[Step]:
        """`where` is the file's name, for an error to give with its line."""
        masked = Masked(source.replace("\r\n", "\n").replace("\r", "\n"), drop_comments=True)
        found, line = [], 1
        for row in masked.text.split("\n"):
            for clause in self._clauses(row):
                try:
                    found.append(self._step(clause, masked, line))
                except UsageError as error:
                    raise type(error)(f"{where}, line {line}: {error}" if where else str(error)) from None
                line += masked.written(clause).count("\n")
            line += 1
        return found

    def parse_one(self, source: str) -> Step:
        found = self.parse(source)
        if len(found) != 1:
            raise NotSteps(f"`{source}` is {len(found)} steps. Give exactly one.")
        return found[0]

    def parse_check(self, source: str) -> Step:
        """Read an expectation that may lack its verb. Words that say nothing more are text to be seen."""
        source = source.strip()
        step = self.parse_one(source if re.match("expect |wait for ", source, re.IGNORECASE) else f"expect {source}")
        if not isinstance(step.action, Expect):
            raise NotSteps(f'`{source}` is not a check. Write, for example: the file "a.txt" to contain "Ada".')
        return step

    def _clauses(self, row: str) -> Iterator[str]:
        for statement in _INVISIBLE.sub("", row).split(";"):
            statement = " ".join(statement.split())
            statement, start = statement[_end_of_lead_in(statement, 0) :], 0
            for joint in re.finditer(r"(?:,|(?<![.\s])[.!]|(?= (?:and|then)\b)) ", statement, re.IGNORECASE):
                following = _end_of_lead_in(statement, joint.end())
                if joint.start() > start and self._starts_step(statement, start, joint.start(), following):
                    yield statement[start : joint.start()]
                    start = following
            if clause := re.sub(r"(?<=[^\s.+])[.,]$", "", statement[start:]):
                yield clause

    def _starts_step(self, statement: str, start: int, joint: int, following: int) -> bool:
        verb = self._verb.match(statement, following)
        if not verb or re.fullmatch(_MARKS, statement[start:joint] + " ", re.IGNORECASE):
            return False
        # A capital in mid-sentence marks the rest of a label: "Save and Close", "check Cut, Copy".
        in_label = statement[following].isupper() and statement[joint:following] in (" and ", ", ", ", and ")
        rest = statement[verb.end() : verb.end() + 4]
        if in_label and statement[joint:following] == " and ":
            return bool(re.match(rf" ?(?:{QUOTED}|the )", rest)) or statement[start:joint].split()[-1].islower()
        return not in_label or verb[0].endswith(" ")

    def _step(self, clause: str, masked: Masked, line: int) -> Step:
        written = masked.written(clause)
        if re.search('["“”]', clause):
            raise NotSteps(f'A quote is not closed in `{_short(written)}`. Close it, or write "" for a quote in text.')
        if len(clause) > MOST_CLAUSE_CHARACTERS:
            raise NotSteps(f"`{_short(written)}` is over {MOST_CLAUSE_CHARACTERS:,} characters. Split it into steps.")
        marked = re.fullmatch(rf"({_MARKS})(.*?)((?:,? (?:{_OPTIONAL}|irreversibly))*)", clause, re.IGNORECASE)
        assert marked is not None
        body, marks = marked[2], (marked[1] + marked[3]).lower()
        action = ACTIONS.read(body, masked) or self._plugin_action(body, masked)
        if action is None:
            raise NotSteps(f"`{_short(written)}` is not a step. {_hint(body)}".strip())
        return Step(written, action, optional="if " in marks, irreversible="irreversibly" in marks, line=line)

    def _plugin_action(self, clause: str, masked: Masked) -> Action | None:
        found = re.fullmatch(rf"(\S+)(?: ({TEXT}))?", clause)
        name = self._plugin_verbs.get(found[1].lower()) if found else None
        return PluginAction(name, masked.literal(found[2] or "")) if found and name else None


def _end_of_lead_in(statement: str, start: int) -> int:
    lead_in = _LEAD_IN.match(statement, start)
    return lead_in.end() if lead_in else start


def _short(text: str) -> str:
    return text if len(text) <= 100 else f"{text[:100]}…"


def _hint(clause: str) -> str:
    word = clause.partition(" ")[0].lower()
    verbs = "open click hover type press select check scroll drag paste wait read expect focus close".split()
    if word in ("enter", "write", *verbs):
        return _HINTS.get("type" if word in ("enter", "write") else word, "")
    close = difflib.get_close_matches(word, verbs, n=1, cutoff=0.75)
    return f'Did you mean "{close[0]}"?' if close else ""


def variables_in(text: str) -> list[str]:
    return [found[1] for found in VARIABLE.finditer(text) if found[1] is not None]


def needed_variables(steps: Sequence[Step]) -> dict[str, Step]:
    """The variables that must be given, each with the first step that uses it. Those that a step reads are not."""
    needed: dict[str, Step] = {}
    read: set[str] = set()
    for step in steps:
        action = step.action
        for name in variables_in(action.target if isinstance(action, Read) else step.text):
            if name not in read:
                needed.setdefault(name, step)
        if isinstance(action, Read):
            read.add(action.name)
    return needed


def require_variables(steps: Sequence[Step], known: Iterable[str], *, where: str = "") -> None:
    names = sorted(known)
    for name, step in needed_variables(steps).items():
        if name not in names:
            close = difflib.get_close_matches(name, names, n=1)
            fix = f"Did you mean ${{{close[0]}}}? Otherwise give" if close else "Give"
            place = f"{where}, line {step.line}: " if where else ""
            raise UsageError(
                f"{place}The variable ${{{name}}} has no value. {fix} it with --var {name}=VALUE or --secret {name}, "
                "or write $${ for a literal ${."
            )
