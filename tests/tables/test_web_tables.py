"""Tables in web pages, read whole or not at all."""

import json
from pathlib import Path

import openpyxl
import pytest

from gui_harness import Harness, HarnessError
from tests.support.browser import Site
from tests.support.shop import PASSWORD, USER, django_shop

# Two whole pages, and more than a virtual grid draws at once, are the same row.
ROWS = [["1001", "Same", "5.00"] if 8 <= n < 31 else [f"{n:04}", f"C {n}", f"{n}.50"] for n in range(35)]
SCRIPT = Path(__file__).with_name("grids.js").read_text(encoding="utf-8")
PAGED = "read the table as t, clicking Next for more"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def run(folder):
    with Site() as site, Harness("browser", work_dir=folder, timeout=1.5) as gui:
        yield lambda html, steps="read the table as t": gui.run(f'go to "{site.add(html)}"\n{steps}')


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.heavy)


def grid(call, rows=ROWS):
    return f"<body><script>rows = {json.dumps(rows)}; {SCRIPT}; {call}</script>"


def rows_of(result):
    assert result.success, result.summary
    return [list(row.values()) for row in result.tables["t"]]


@pytest.mark.parametrize("call", ["virtual({late: 100})", slow("virtual({numbered: true})"), "endless(500)"])
def test_rows_that_come_by_scrolling(run, call):
    assert rows_of(run(grid(call))) == ROWS


@pytest.mark.parametrize(
    ("how", "rows"),
    [
        ("end: 'wraps'", ROWS),
        slow("end: 'gone', counter: false, size: 5", ROWS[:8]),
        slow("grows: true, counter: false, size: 20", ROWS),
    ],
)
def test_pages(run, how, rows):
    assert rows_of(run(grid(f"paged({{{how}}})", rows), PAGED)) == rows


@pytest.mark.parametrize(
    ("call", "steps", "message"),
    [
        ("virtual({upTo: 3})", PAGED, "rows after row 15 did not come"),
        ("paged({breaksAt: 0})", PAGED, "After 10 rows, Next showed no new rows"),
        slow("paged({counter: false, end: 'wraps', size: 20})", PAGED, "rows that were read before"),
        slow("paged({counter: false})", PAGED.replace("Next", "Onward"), 'There is "Next"'),
        ("paged(); document.querySelector('table').ariaRowCount = 36", "read the table as t", "it has 35 rows"),
    ],
)
def test_a_table_that_cannot_be_read_to_its_end_fails(run, call, steps, message):
    result = run(grid(call), steps)
    assert (result.status, message in result.summary, result.tables) == ("failed", True, {}), result.summary


def test_cells_are_what_a_person_reads(run, folder):
    html = """<table><caption>Stock</caption>
        <thead><tr><th rowspan=2><input type=checkbox><th rowspan=2>Item ▲<th colspan=2>In<th colspan=2>Out
        <tr><th>Day<th>Count<th>Day<th style="text-transform:uppercase">Paid
        <tbody><tr><td><input type=checkbox><td rowspan=2><a href=#>Bolt</a> <b>M</b>4<i hidden>x</i>
            <td>=1+1<td><input value=007><td>a<br>b<td><input type=checkbox checked>
        <tr hidden><td><td>filtered
        <tr><td><input type=checkbox><td colspan=2>wide<td><select><option>Mo<option selected>Tu</select><td>
        <tfoot><tr><td><td>Total</table>"""
    result = run(html, 'read the Stock table as t, then save ${t} to "out/stock.xlsx"')
    wanted = [["Bolt M4", "=1+1", "007", "a\nb", "true"], ["Bolt M4", "wide", "", "Tu", ""]]
    assert rows_of(result) == wanted
    assert result.values["t"].startswith("Item\tIn Day\tCount\tOut Day\tPaid\nBolt M4\t")
    sheet = openpyxl.load_workbook(folder / "out/stock.xlsx").active
    assert [[cell.value or "" for cell in row] for row in sheet][1:] == wanted
    assert sheet["B2"].data_type == "s"


def test_one_page_of_several_says_so(run):
    result = run(grid("paged()"))
    assert (rows_of(result), result.history[-1].effect) == (ROWS[:10], "unconfirmed")
    assert 'one page only: it says "Page 1 of 4"' in result.history[-1].evidence


def test_a_header_in_a_table_of_its_own_and_a_table_as_text(run):
    half = "<div><table width=200><tr><{0} width=99>{1}<{0}>{2}</table></div>"
    html = half.format("th", "Item", "Count") + half.format("td", "Nut", 3)
    result = run(f"<div>{html}</div>", 'read the last table as t; expect ${t} contains "Nut"')
    assert (result.success, result.tables["t"]) == (True, [{"Item": "Nut", "Count": "3"}]), result.summary


def test_a_variable_whose_read_was_skipped_is_never_typed(run):
    result = run("<input aria-label=Name>", 'if present, read the Total field as t; type "${t}" into the Name field')
    assert "${t} has no value" in result.summary


def test_a_branch_sees_what_is_below_the_fold(run):
    result = run('<p style="margin-top:3000px">Overdue', 'if "Overdue" is shown:\n  set seen to 1')
    assert result.values == {"seen": "1"}


def test_a_table_with_only_a_notice_is_empty(run):
    assert rows_of(run("<table><tr><th>A<th>B<tr><td colspan=2>No data</table>")) == []


def test_a_document_or_a_list_gives_its_content(run):
    html = """<h1>Terms</h1><label>Name <input value=Ada></label><ul aria-label=Rules><li>One<li>Two</ul>
        <table><tr><th>A<th>B<tr><td>1<td>2</table><p style="margin-top:3000px">The end"""
    result = run(html, 'read the document as d; read the Rules list as l; expect the table to contain "1 2"')
    assert result.success, result.summary
    assert (result.values["d"][:5], result.values["d"][-7:], result.values["l"]) == ("Terms", "The end", "One\nTwo")


def test_saving_is_checked_before_anything_is_done(run):
    faults = {'save ${u} to "a.csv"': "is not a table", 'save ${t} to "a.txt"': r"\.csv, \.xlsx"}
    for step, message in {**faults, '\nsave t to "a.csv"': "To save a table, write"}.items():
        with pytest.raises(HarnessError, match=message):
            run("", f"read the table as t; {step}")


@pytest.mark.heavy
@pytest.mark.parametrize("count", [110, slow(500)])
def test_the_example_copies_the_pages_of_djangos_admin(tmp_path, count):
    flow = Path(__file__).parents[2] / "examples/flows/copy-web-table.flow"
    with django_shop(tmp_path) as shop, Harness("browser", work_dir=tmp_path, timeout=60) as gui:
        shop.query(
            f"with recursive n(i) as (select 1 union all select i + 1 from n where i < {count}) "
            "insert into shop_customer select i, printf('=Zoë <%03d>', i / 3), i || '@example.org', i * 1.25 from n"
        )
        result = gui.replay(flow, variables={"url": shop.url, "user": USER, "PASSWORD": PASSWORD})
        stored = shop.query("select name, email, printf('%.2f', credit) from shop_customer order by id")
        from_the_last_page = gui.run(PAGED)
    assert result.status == "verified", result.summary
    saved = list(openpyxl.load_workbook(tmp_path / "customers.xlsx").active.values)
    assert saved == [("Name", "Email", "Credit"), *stored]
    assert "not be on its first page" in from_the_last_page.summary
