"""The parts of the page's own routes that need no browser."""

import base64
import shutil
from pathlib import Path

import pytest

from tests.support.pretend import Pretend
from tests.support.serving import serving_here

NESTED = """set a to 1
if ${a} is 1:
  set b to 2
  set c to 3
otherwise:
  set d to 4
repeat 2 times:
  set e to 5
set f to ${given}
"""


@pytest.fixture
def server(home):
    with serving_here(home, lambda **options: Pretend().harness(secrets={"PW": "hunter22"}, **options)) as server:
        yield server


def check(server, text, **more):
    return server.api.post("page/check", json={"text": text, **more}).json()


def part(server, text, line, **more):
    step = [each["line"] for each in check(server, text)["steps"]].index(line)
    reply = server.api.post("page/run", json={"text": text, "step": step, "variables": {"given": "6"}, **more}).json()
    return server.finished(reply["id"]) if "id" in reply else reply


def test_a_part_begins_at_its_line_and_takes_no_other_branch(server):
    cases = [(1, False, "abcef"), (4, False, "cef"), (6, False, "def"), (2, True, "bc"), (8, True, "e")]
    for line, alone, names in cases:
        assert "".join(part(server, NESTED, line, alone=alone)["values"]) == names
    assert "Line 8 is inside the loop of line 7" in part(server, NESTED, 8)["error"]


def test_a_part_goes_on_with_no_value_that_hides_a_secret(server):
    text = 'set a to "hunter22"\nset b to ${a}'
    assert part(server, text, 1, alone=True)["values"] == {"a": "${PW}"}
    assert "${a} has no value" in part(server, text, 2)["error"]


def test_an_approval_holds_no_secret(server):
    server.start('irreversibly type "${PW} ${amount}"', variables={"amount": "12", "unused": "1"})
    assert server.question()["values"] == {"amount": "12"}
    server.come_to_rest()


def test_a_check_gives_the_variables_or_the_line_of_the_error(server):
    assert check(server, NESTED, expect=['"${more} ${PW}"'])["variables"] == ["given", "more"]
    error = check(server, 'type "two\nlines"\n\nclik Add')["error"]
    assert (error["line"], error["message"][:10]) == (4, "`clik Add`")


def test_the_pages_routes_keep_the_guards_and_take_names_not_paths(server):
    assert server.api.put("page/flows/Kept", json={"text": "set b to ${a}"}).status_code == 200
    upload = {"data": base64.b64encode(b"a\n1\n").decode()}
    for headers, status in (({"Authorization": ""}, 401), ({"Origin": "http://other.example"}, 403)):
        assert server.api.put("page/flows/Kept/sheets/a.csv", json=upload, headers=headers).status_code == status
    assert server.api.put("page/flows/Kept/sheets/a.csv", content=b" " * 2_000_001).status_code == 413
    for path in ("page/flows/Kept/sheets/..%5Ca.csv", "page/flows/Kept/sheets/.a", "page/flows/%2E%2E/sheets/a.csv"):
        assert server.api.put(path, json=upload).status_code == 400
    assert server.api.post("page/check", json={"text": "x", "flow": "../Kept"}).status_code == 400
    assert server.api.post("page/reset").status_code == 403
    assert not (server.home / "rows" / "Kept").exists()


def test_a_stored_sheet_of_version_1_opens_whole(server):
    shutil.copytree(Path(__file__).parents[1] / "samples" / "sheet-v1", server.home / "rows" / "Old" / "names.csv")
    server.api.put("page/flows/Old", json={"text": 'set all to "${greeting} ${name}"'}).raise_for_status()
    sheet = server.get("page/flows/Old/sheets/names.csv")
    assert (sheet["values"], sheet["matched"], sheet["total"]) == ({"greeting": "Hello"}, {"name": "Name"}, 2)
