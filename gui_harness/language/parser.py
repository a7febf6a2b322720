"""Splits a task or a flow into steps, and checks all of it before anything is done."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from gui_harness.core.errors import UsageError
from gui_harness.core.quoting import QUOTED, Masked
from gui_harness.core.verb import Parts, Verb
from gui_harness.language import blocks
from gui_harness.language.conditions import as_check
from gui_harness.language.outline import Line, outline
from gui_harness.language.patterns import Patterns, first_words, pattern_of
from gui_harness.language.steps import Block, Condition, NotSteps, Step

MOST_CLAUSE_CHARACTERS = 1000
_OPTIONAL = r"if (?:it is )?(?:present|shown|there)"
_MARKS = rf"(?:(?:{_OPTIONAL}|irreversibly)[,:]? )*"
_LEAD_IN = re.compile(r"(?:[-*•] |\d{1,3}[.)] )?(?:(?:and|then|please|first|next|now|finally),? )*", re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060]")


class Parser:
    """The first of `verbs` whose wording fits a step has it."""

    def __init__(self, verbs: Sequence[type[Verb]]) -> None:
        self.verbs = verbs
        self._wordings: Patterns[Verb] = Patterns()
        self._starts: dict[type[Verb], str] = {}
        for verb in verbs:
            self._wordings.rule(*verb.wordings)(verb.read)
            for form in () if verb.wordings else verb.forms:
                self._wordings.rule(pattern_of(form))(partial(_read, verb, form.fixed))
            starts = [(verb.starts, verb.alone)] if verb.starts else dict.fromkeys(map(first_words, verb.forms))
            self._starts[verb] = "|".join(rf"(?:{w})(?![\w-])" if alone else rf"(?:{w}) (?=\S)" for w, alone in starts)
        self._verb = re.compile(rf"{_MARKS}(?:{'|'.join(self._starts.values())}|do (?={QUOTED}))", re.IGNORECASE)

    def parse(self, source: str, *, where: str = "") -> list[Step]:
        """`where` is the file's name, for an error to give with its line."""
        masked = Masked(source.replace("\r\n", "\n").replace("\r", "\n"), drop_comments=True)
        lines, number = [], 1
        for row in _INVISIBLE.sub("", masked.text).split("\n"):
            steps, header = [], self._header(row)
            for clause in [header] if header else self._clauses(row):
                try:
                    step = self._opening(clause, masked) if header else self._step(clause, masked)
                except UsageError as error:
                    place = Step("", Verb(), line=number, file=where).place
                    raise type(error)(f"{place}{error}") from None
                steps.append(replace(step, line=number, file=where))
                number += masked.written(clause).count("\n")
            if steps:
                lines.append(Line(row[: len(row) - len(row.lstrip())].replace("\xa0", " "), steps, bool(header)))
            number += 1
        return outline(lines)

    def parse_one(self, source: str) -> Step:
        found = self.parse(source)
        if len(found) != 1:
            raise NotSteps(f"`{source}` is {len(found)} steps. Give exactly one.")
        if isinstance(found[0].action, Block):
            raise NotSteps(f"`{found[0].text}` holds other steps. Give exactly one, or run it as a task.")
        return found[0]

    def parse_check(self, source: str) -> Step:
        """Read an expectation that may lack its verb. Words that say nothing more are text to be seen."""
        source = source.strip()
        step = self.parse_one(source if re.match("expect |wait for ", source, re.IGNORECASE) else f"expect {source}")
        if not isinstance(step.action, Condition):
            raise NotSteps(f'`{source}` is not a check. Write, for example: the file "a.txt" to contain "Ada".')
        return step

    def _header(self, row: str) -> str | None:
        """The line, if it opens a block. A label may end in a colon too: `if present, click Name:`."""
        line = " ".join(row.split())
        line = line[_end_of_lead_in(line, 0) :]
        return line if line.endswith(":") and blocks.OPENS_A_BLOCK.match(line) and not self._verb.match(line) else None

    def _opening(self, header: str, masked: Masked) -> Step:
        def condition(words: str) -> Condition:
            check = self._wordings.read(f"expect {as_check(words, masked)}", masked)
            if not isinstance(check, Condition):
                raise NotSteps(f'`{_short(masked.written(words))}` is not a condition. Try: if "Saved" is shown:')
            return check

        return Step(_sound(header, masked), blocks.read_header(header[:-1].rstrip(), masked, condition))

    def _clauses(self, row: str) -> Iterator[str]:
        for statement in row.split(";"):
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
        # The name of a value may be a verb: do "a.flow" with type = "x".
        if not verb or (
            re.match(r"\w+ ?=", statement[following : following + 40]) and blocks.CALL.match(statement, start)
        ):
            return False
        if re.fullmatch(_MARKS, statement[start:joint] + " ", re.IGNORECASE):
            return False
        # A capital in mid-sentence marks the rest of a label: "Save and Close", "check Cut, Copy".
        in_label = statement[following].isupper() and statement[joint:following] in (" and ", ", ", ", and ")
        rest = statement[verb.end() : verb.end() + 4]
        if in_label and statement[joint:following] == " and ":
            return bool(re.match(rf" ?(?:{QUOTED}|the )", rest)) or statement[start:joint].split()[-1].islower()
        return not in_label or verb[0].endswith(" ")

    def _step(self, clause: str, masked: Masked) -> Step:
        written = _sound(clause, masked)
        marked = re.fullmatch(rf"({_MARKS})(.*?)((?:,? (?:{_OPTIONAL}|irreversibly))*)", clause, re.IGNORECASE)
        assert marked is not None
        body, marks = marked[2], (marked[1] + marked[3]).lower()
        action = self._wordings.read(body, masked) or blocks.read_call(body, masked)
        if marks and isinstance(action, Block):
            raise NotSteps(f"`{_short(written)}` is many steps. Mark the one that you mean, in the flow that it calls.")
        if action is None:
            raise NotSteps(f"`{_short(written)}` is not a step. {self._hint(body)}".strip())
        return Step(written, action, optional="if " in marks, irreversible="irreversibly" in marks)

    def _hint(self, clause: str) -> str:
        for verb, start in self._starts.items():
            if re.match(start, f"{clause} …", re.IGNORECASE):
                return verb.hint
        if hint := blocks.hint(clause):
            return hint
        words = {re.split("[ []", form.template)[0]: verb for verb in self.verbs for form in verb.forms}
        if (first := clause.partition(" ")[0].lower()) in words:
            return words[first].hint
        close = difflib.get_close_matches(first, words, n=1, cutoff=0.75)
        return f'Did you mean "{close[0]}"?' if close else ""


def _sound(clause: str, masked: Masked) -> str:
    """The clause as it was written."""
    written = masked.written(clause)
    if re.search('["“”]', clause):
        raise NotSteps(f'A quote is not closed in `{_short(written)}`. Close it, or write "" for a quote in text.')
    if len(clause) > MOST_CLAUSE_CHARACTERS:
        raise NotSteps(f"`{_short(written)}` is over {MOST_CLAUSE_CHARACTERS:,} characters. Split it into steps.")
    return written


def _read(verb: type[Verb], fixed: Mapping[str, str], parts: Parts) -> Verb | None:
    return verb.read(Parts({**parts.groups, **fixed}, parts.masked))


def _end_of_lead_in(statement: str, start: int) -> int:
    lead_in = _LEAD_IN.match(statement, start)
    return lead_in.end() if lead_in else start


def _short(text: str) -> str:
    return text if len(text) <= 100 else f"{text[:100]}…"
