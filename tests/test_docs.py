"""Every link and mention of a page of the manual leads somewhere."""

import re
from pathlib import Path

from gui_harness.language.parser import Parser
from gui_harness.verbs import BUILT_IN

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").rglob("*.md"))


def links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\(([^)]+)\)", prose):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    pages = [*MANUAL, ROOT / "README.md", ROOT / "SKILL.md", ROOT / "memory/README.md"]
    broken = [
        (page.name, str(path), anchor)
        for page in pages
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    assert set(MANUAL) - {index} - {path for path, _ in links(index)} == set()


def test_pages_that_code_and_messages_name_exist():
    sources = [*(ROOT / "gui_harness").rglob("*.py"), *(ROOT / "scripts").glob("*.*"), ROOT / "SKILL.md"]
    named = {name for each in sources for name in re.findall(r"docs/[\w/-]+\.md", each.read_text(encoding="utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


SAMPLES = {
    "PROGRAM": "mousepad", "ARGUMENT…": '"a.txt"', "ADDRESS": "example.org", "TARGET": "the Name field",
    "FIELD": "the Name field", "ITEMS": "Red, Blue", "WINDOW": 'the window "Notes"', "TEXT": '"a"', "FILE": '"a.txt"',
    "KEYS": "ctrl+s", "POSITION": 'after "a"', "CHECK": '"Saved"', "COMPARISON": "${a} is 1", "VALUE": "1",
    "NAME": "a", "N": "2", "X": "10", "Y": "20", "WxH": "800x600", "…": "the Name field",
}  # fmt: skip


def documented_steps():
    """Each wording in the first column of a table of steps, with all its optional parts and with none."""
    pages = "".join(
        (ROOT / "docs/reference" / name).read_text(encoding="utf-8") for name in ("steps.md", "programs.md")
    )
    rows = [
        row
        for table in re.findall(r"^\| Step \|.*\n.*\n((?:\|.*\n)+)", pages, re.MULTILINE)
        for row in table.splitlines()
    ]
    for cell in (row.split(" | ")[0] for row in rows):
        # In "`maximize`, `close` `[WINDOW]`" the last part goes with each.
        shared = re.search(r"` `([^`]*)`$", cell)
        for wording in re.findall("`([^`]*)`", cell[: shared.start() + 1] if shared else cell):
            wording = re.sub(r"(\w+)(?:\\\|\w+)+", r"\1", f"{wording} {shared[1]}" if shared else wording)
            for kept in (r"\1", ""):
                filled = re.sub(r'"[^"]*"|\w+…?|…', lambda word: SAMPLES.get(word[0], word[0]), wording)
                yield re.sub(r"\[([^]]*)\]", kept, filled)


def test_the_tables_of_steps_agree_with_the_verbs():
    steps = [step for step in documented_steps() if not step.startswith("do ")]
    actions = [Parser(BUILT_IN).parse_one(step).action for step in steps]
    assert [verb.__name__ for verb in BUILT_IN if not any(type(each) is verb for each in actions)] == []
    manual = (ROOT / "docs/reference/steps.md").read_text(encoding="utf-8") + " ".join(f"`{step}" for step in steps)
    first_words = {re.split("[ []", form.template)[0] for verb in BUILT_IN for form in verb.forms}
    assert [word for word in first_words if f"`{word}" not in manual] == []


def test_the_guide_shows_the_example_jobs_as_they_are():
    guide = (ROOT / "docs/guides/jobs.md").read_text(encoding="utf-8")
    for name in ("customers", "copy-web-table", "copy-desktop-table", "reminders", "crop"):
        flow = (ROOT / f"examples/flows/{name}.flow").read_text(encoding="utf-8")
        assert len(flow.splitlines()) < 30
        assert re.sub(r"\A(#.*\n)+", "", flow) in guide
