"""The example jobs on real programs, each judged by the program's own data."""

import json
import subprocess
from collections import Counter
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from gui_harness import Harness
from tests.support.command import COMMAND
from tests.support.desktop import wait_until
from tests.support.shop import PASSWORD, USER, django_shop

EXAMPLES = Path(__file__).parents[2] / "examples" / "flows"


def workbook(path, header, rows):
    """The last column is money."""
    book = openpyxl.Workbook()
    for row in (header, *rows):
        book.active.append(row)
        book.active.cell(book.active.max_row, len(row)).number_format = '"$"#,##0.00'
    book.save(path)


@pytest.mark.heavy
@pytest.mark.parametrize(("count", "every"), [(6, 6), pytest.param(200, 20, marks=pytest.mark.timeout(3600))])
def test_customers_are_entered_once_through_two_kills(tmp_path, count, every):
    duplicates = set(range(every, count + 1, every))
    people = [(f"Zoë {n}", f"c{1 if n in duplicates else n}@example.test", n * 450.25) for n in range(1, count + 1)]
    workbook(tmp_path / "customers.xlsx", ["Name", "Email", "Credit"], people)
    with django_shop(tmp_path) as shop:
        # With --secret every screenshot would also be read by OCR.
        given = [f"--var={each}" for each in (f"url={shop.url}", f"user={USER}", f"PASSWORD={PASSWORD}")]
        rows = ["--each", "customers.xlsx", "--desktop", "browser", "--timeout", "60", "--json"]
        command = [*COMMAND, "replay", EXAMPLES / "customers.flow", *rows, *given]
        options = {"cwd": tmp_path, "stdin": subprocess.DEVNULL}

        def stored():
            return shop.query("select name, email, credit from shop_customer order by id")

        in_flight = set()
        # The moment that a row is stored is the worst one: nothing has told the journal yet.
        for enough in (count // 6, count // 2):
            with subprocess.Popen(command, **options) as process:
                try:
                    wait_until(lambda: len(stored()) >= enough or process.poll() is not None, 60 + 15 * count)  # noqa: B023
                finally:
                    process.kill()
            assert process.returncode == -9
            last = int(stored()[-1][0].split()[-1])
            in_flight |= {last, last + 1}
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False, **options).stdout)
        customers, [(sessions,)] = stored(), shop.query("select count(*) from django_session")

    status = {row["row"]: row["status"] for row in report["rows"]}
    cut_short = {number for number in status if status[number] == "interrupted"}
    assert {number for number in status if status[number] == "rejected"} == duplicates, report["summary"]
    assert Counter(status.values()).keys() <= {"verified", "rejected", "interrupted"}
    assert len(cut_short) <= 2
    assert cut_short <= in_flight
    names = {name for name, _, _ in customers}
    expected = [
        row for n, row in enumerate(people, 1) if status[n] == "verified" or (n in cut_short and row[0] in names)
    ]
    assert [(name, email, Decimal(str(credit))) for name, email, credit in customers] == [
        (name, email, Decimal(str(credit))) for name, email, credit in expected
    ]
    # One login for each start, and the last was logged out of.
    assert sessions == 2


def test_amounts_above_a_limit_are_acted_on_in_another_program(tmp_path):
    invoices = [("Ada", 1250), ("Bo", 900), ("Cy", 95.5), ("Dee", 900.25), ("Ed", -2000)]
    workbook(tmp_path / "invoices.xlsx", ["Customer", "Amount"], invoices)
    with Harness("sandbox", work_dir=tmp_path, timeout=60) as gui:
        result = gui.replay(EXAMPLES / "reminders.flow", variables={"book": "invoices.xlsx", "limit": "900"})
        checks = 'expect cell B3 to be "$900.00"; expect cell B3 to be 900; expect cell D2 not to be empty'
        shown = gui.run(f'focus the window "invoices.xlsx"; type "=1/0" into cell D2 and press enter; {checks}')
    assert result.status == "verified", result.summary
    assert (tmp_path / "reminders.txt").read_text().splitlines() == [
        "Ada owes $1,250.00, and a fee of 25.00.",
        "Dee owes $900.25, and a fee of 18.01.",
        "In all: 2150.25",
    ]
    assert shown.success, shown.summary


@pytest.mark.heavy
def test_a_picture_is_cropped_by_dragging_wherever_the_window_is(tmp_path):
    picture = Image.new("RGB", (400, 300), "white")
    picture.paste("red", (100, 80, 260, 200))
    flow = (EXAMPLES / "crop.flow").read_text()
    with Harness("sandbox", work_dir=tmp_path, timeout=60) as gui:
        for name, steps in {"a.png": flow, "b.png": flow.replace("click Crop", "move to 20, 200; click Crop")}.items():
            picture.save(tmp_path / name)
            (tmp_path / "crop.flow").write_text(steps)
            result = gui.replay(tmp_path / "crop.flow", variables={"picture": name})
            assert result.status == "verified", result.summary
            cropped = Image.open(tmp_path / name).convert("RGB")
            assert (cropped.size, cropped.getcolors()) == ((160, 120), [(160 * 120, (255, 0, 0))])
            gui.run("close")
