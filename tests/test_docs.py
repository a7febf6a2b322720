"""Every link and mention of a page of the manual leads somewhere."""

import re
from pathlib import Path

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
