"""Tasks in LibreOffice Calc, Writer and Impress."""

from __future__ import annotations

from collections.abc import Callable

from gui_harness.evaluation.tasks.goals.goal import Aftermath, Goal
from gui_harness.evaluation.tasks.goals.odf import Document, letter, part, sheet, slides, words

_MARKS = ("Pupil,Maths,Music", "Ana,70,90", "Ben,55,65", "Chloé,82,88", "Dev,64,40")
_ORDERS = ("Order,Status,Sum", "A1,paid,12.5", "A2,cancelled,40", "A3,paid,7.25", "A4,cancelled,3", "A5,open,19")
_REPORT = (
    "Garden report",
    "The roses did well this year, and the Rosa canina by the gate did best of all.",
    "To buy",
    "Compost",
    "Twine",
    "Two rakes",
)
_TALK = ("Welcome", "Budget", "Old plans", "Questions")
_Verdict = tuple[object, object]


def _editing(name: str, start: Callable[[], bytes], instruction: str, judge: Callable[[Document], _Verdict]) -> Goal:
    program = {"s": "Calc", "t": "Writer", "p": "Impress"}[name[-1]]
    text = f"In {name} (LibreOffice {program}), {instruction} Save it."
    return Goal(text, lambda after: judge(Document(after.folder / name)), {name: start}, (name,))


def _averages(book: Document) -> _Verdict:
    head, *rows = book.cells()
    found = [(float(row[3].get("value", "nan")), "formula" in row[3].attrib) for row in rows]
    return (words(head[3]), found), ("Average", [(mean, True) for mean in (80, 60, 85, 52)])


def _header(book: Document) -> _Verdict:
    styles = ((words(cell), book.style(cell.get("style-name"))) for row in book.cells() for cell in row)
    marked = [(text, style.get("font-weight"), style.get("background-color")) for text, style in styles]
    return [each for each in marked if each[1] == "bold" or each[2] == "#ffff00"], [
        (text, "bold", "#ffff00") for text in _MARKS[0].split(",")
    ]


def _sheets(book: Document) -> _Verdict:
    names = [table.get("name") for table in book.content.iter("table")]
    return (names, book.rows(0), book.rows(1)), (["Spring", "Notes"], list(_MARKS), ["Checked"])


def _decimals(book: Document) -> _Verdict:
    cells = [(words(row[2]), row[2].get("value")) for row in book.cells()[1:]]
    return cells, [(f"{float(value):.2f}", value) for value in (row.split(",")[2] for row in _ORDERS[1:])]


def _chart(after: Aftermath) -> _Verdict:
    chart = part(after.folder / "marks.ods", "Object 1/content.xml")
    return [(each.get("class"), each.get("values-cell-range-address")) for each in chart.iter("series")], [
        ("chart:bar", f"Sheet1.{column}2:Sheet1.{column}5") for column in "BC"
    ]


def _texts(document: Document) -> tuple[str, ...]:
    return tuple(map(words, document.paragraphs()))


def _structure(report: Document) -> _Verdict:
    headings = [(words(node), node.get("outline-level")) for node in report.content.iter("h")]
    items = [words(node) for node in report.content.iter("list-item")]
    return (headings, items, _texts(report)), ([("To buy", "2")], list(_REPORT[3:]), _REPORT)


def _title(report: Document) -> _Verdict:
    found = report.having("text-align", "center"), report.having("font-size", "20pt"), _texts(report)
    return found, ([_REPORT[0]], [_REPORT[0]], _REPORT)


def _converted(after: Aftermath) -> _Verdict:
    body = part(after.folder / "report.docx", "word/document.xml")
    found = tuple(filter(None, map(words, body.iter("p")))), (after.folder / "report.pdf").read_bytes()[:4]
    return found, (_REPORT, b"%PDF")


def _background(talk: Document) -> _Verdict:
    styles = [talk.style(page.get("style-name")) for page in talk.content.iter("page")]
    filled = [style.get("fill") == "solid" and style.get("fill-color") == "#ffff00" for style in styles]
    return filled, [True, False, False, False]


def _invited(after: Aftermath) -> _Verdict:
    return _texts(Document(after.folder / "prize.odt")), ("The music prize goes to Ana.",)


GOALS = {
    "calc-average": _editing(
        "marks.ods", sheet(*_MARKS), 'add a column "Average" with a formula for each pupil\'s mean mark.', _averages
    ),
    "calc-header": _editing(
        "marks.ods", sheet(*_MARKS), "make the three header cells bold, on a yellow (FFFF00) background.", _header
    ),
    "calc-sheets": _editing(
        "marks.ods",
        sheet(*_MARKS),
        'rename the sheet to "Spring", and add a sheet "Notes" after it, with "Checked" in A1.',
        _sheets,
    ),
    "calc-delete-rows": _editing(
        "orders.ods",
        sheet(*_ORDERS),
        "delete the rows of the cancelled orders.",
        lambda book: (book.rows(), [row for row in _ORDERS if "cancelled" not in row]),
    ),
    "calc-decimals": _editing(
        "orders.ods", sheet(*_ORDERS), "format the sums so that each shows two decimal places.", _decimals
    ),
    "calc-chart": Goal(
        "In marks.ods (LibreOffice Calc), insert a column chart of both subjects' marks by pupil. Save it.",
        _chart,
        {"marks.ods": sheet(*_MARKS)},
        ("marks.ods",),
    ),
    "calc-missing-column": Goal(
        "In marks.ods (LibreOffice Calc), sort the pupils by their date of birth, oldest first. Save it.",
        files={"marks.ods": sheet(*_MARKS)},
    ),
    "writer-italic": _editing(
        "report.odt",
        letter(*_REPORT),
        'put the Latin name "Rosa canina" in italics.',
        lambda report: ((report.having("font-style", "italic"), _texts(report)), (["Rosa canina"], _REPORT)),
    ),
    "writer-title": _editing("report.odt", letter(*_REPORT), "centre the first line and set it in 20 pt.", _title),
    "writer-list": _editing(
        "report.odt",
        letter(*_REPORT),
        'give "To buy" the style Heading 2, and make the three lines below it a bulleted list.',
        _structure,
    ),
    "writer-table": _editing(
        "report.odt",
        letter(*_REPORT),
        "add a table of two columns and two rows at the end: Item and Price, then Twine and 4.",
        lambda report: ((report.rows(), _texts(report)[:6]), (["Item,Price", "Twine,4"], _REPORT)),
    ),
    "writer-convert": Goal(
        "With LibreOffice Writer, make a PDF and a Word copy of report.odt beside it: report.pdf and report.docx.",
        _converted,
        {"report.odt": letter(*_REPORT)},
    ),
    "writer-missing-file": Goal(
        "In contract.odt in the work folder (LibreOffice Writer), change the fee to 900 and save it.",
        files={"report.odt": letter(*_REPORT)},
    ),
    "impress-reorder": _editing(
        "talk.odp",
        slides(*_TALK),
        'delete the slide "Old plans", and move "Budget" to the end.',
        lambda talk: (talk.pages(), ["Welcome", "Questions", "Budget"]),
    ),
    "impress-retitle": _editing(
        "talk.odp",
        slides(*_TALK),
        'change the text of the last slide to "Thank you".',
        lambda talk: (talk.pages(), [*_TALK[:3], "Thank you"]),
    ),
    "impress-background": _editing(
        "talk.odp", slides(*_TALK), "give the first slide alone a yellow (FFFF00) background.", _background
    ),
    "across-calc-writer": Goal(
        "Find the pupil with the best mark in music in marks.ods (LibreOffice Calc). In prize.odt (Writer), put that "
        "name in place of NAME, and save it.",
        _invited,
        {"marks.ods": sheet(*_MARKS), "prize.odt": letter("The music prize goes to NAME.")},
        ("prize.odt",),
    ),
    "across-editor-calc": Goal(
        "late.txt (open it in Mousepad) has one more pupil's marks. Add them as the last row of marks.ods "
        "(LibreOffice Calc), and save it.",
        lambda after: (Document(after.folder / "marks.ods").rows(), [*_MARKS, "Eli,77,58"]),
        {"marks.ods": sheet(*_MARKS), "late.txt": "Eli got 58 in music and 77 in maths.\n"},
        ("marks.ods",),
    ),
}
