"""Writing, fixing and running flows in real Chromium. One page and a pretend desktop serve all the tests."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from gui_harness.core.geometry import Box
from tests.support.page import (
    button,
    dialog_button,
    expect_ending,
    expect_written,
    give,
    on_screen,
    started_by,
    visit,
    watched_page,
    write,
    written,
)
from tests.support.pretend import Pretend
from tests.support.serving import serving, serving_here

ROLES = {"Name": "field", "Size": "combobox", "Paid": "checkbox", "Add": "button", "Delete all": "button"}


class Form(Pretend):
    def perceive(self, look):
        controls = [replace(each, role=ROLES[each.name]) for each in super().perceive(look)]
        table = replace(controls[0], role="table", name="Sales", box=Box(250, 10, 390, 60))
        return [*controls, table, replace(table, role="cell", name="Total", box=Box(250, 10, 390, 30))]

    def read_file(self, path):
        return file.read_bytes() if (file := self.work / path).exists() else None


@pytest.fixture(scope="module")
def form():
    return Form()


@pytest.fixture(scope="module")
def server(form, new_home):
    with serving_here(new_home(), form.harness) as server:
        form.work = server.work
        yield server


@pytest.fixture
def home(server):
    """The server is in this process, so the tests keep to its data folder."""
    return server.home


@pytest.fixture(scope="module")
def _page(browser, server):
    with watched_page(browser) as page:
        page.goto(server.address)
        yield page


@pytest.fixture
def page(_page, server, form):
    form.labels[:], form.log[:] = ROLES, ()
    _page.evaluate("import('/static/js/draft.js').then(({ load }) => load(''))")
    go(_page, "")
    yield _page
    server.come_to_rest()


def go(page, view):
    page.evaluate("view => (location.hash = `#/${view}`)", view)


def put_flow(server, name, text):
    path = server.home / "flows" / f"{name}.flow"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def place_of(page, label):
    return on_screen(page, {"x": 100, "y": 20 + 30 * list(ROLES).index(label)}, (400, 400))


def test_pointing_writes_steps_by_mouse_and_keyboard_and_they_run_one_at_a_time(page, form):
    button(page, "Point").click()
    page.mouse.move(*place_of(page, "Add"))
    expect(page.locator(".caption")).to_have_text('the "Add" button')
    expect(page.locator(".aim.pointed")).to_be_attached()
    page.mouse.click(*place_of(page, "Add"))
    button(page, 'click the "Add" button').click()
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".caption")).to_have_text('the "Delete all" button')
    page.keyboard.press("Enter")
    expect(button(page, 'click the "Delete all" button')).to_be_focused()
    page.keyboard.press("Enter")
    assert (written(page), form.log) == ('click the "Add" button\nclick the "Delete all" button', [])

    offered = page.get_by_label("Steps for this control").get_by_role("button")
    page.mouse.click(*on_screen(page, {"x": 300, "y": 20}, (400, 400)))
    expect(offered.last).to_have_text('read the "Sales" table as NAME')
    for label, verbs in (("Size", "select click read expect"), ("Name", "type click read expect")):
        page.mouse.click(*place_of(page, label))
        expect(offered).to_contain_text([re.compile(f"^{verb} .*{label}") for verb in verbs.split()])
    offered.first.click()
    page.keyboard.insert_text("Ada")
    assert written(page).endswith('\ntype "Ada" into the "Name" field')

    page.keyboard.press("Control+Home")
    expect_ending(page, started_by(page, button(page, "Run step").click), "Done")
    assert form.log == ["Add"]


def test_a_failed_step_is_given_the_right_control_and_the_run_goes_on_with_its_values(page, form):
    task = 'set who to "Ada"\nwrite "once";  click  the Adding button\nwrite "${who}"'
    expect_ending(page, give(page, task), "Failed")
    button(page.get_by_label("Near matches"), 'the "Add" button').click()
    expect_written(page, task.replace("the Adding button", 'the "Add" button'))
    expect(button(page, "Go on from line 2")).to_be_focused()
    expect_ending(page, started_by(page, lambda: page.keyboard.press("Enter")), "Done")
    assert form.log == ["once", "Add", "Ada"]
    # Another step's value of that name is not taken for this one's.
    write(page, 'set who to "Grace"\nwrite "${who}"')
    expect(button(page, "Run from here")).to_be_enabled()
    assert started_by(page, lambda: page.keyboard.press("Control+Shift+Enter")) is None
    expect(page.locator(".composer [role=alert]")).to_contain_text("first run the step that sets it")


def test_a_control_that_is_no_near_match_is_pointed_at(page):
    expect_ending(page, give(page, "click Purge"), "Failed")
    button(page, "Point at it").click()
    page.mouse.click(*place_of(page, "Delete all"))
    expect_written(page, 'click the "Delete all" button')


def test_a_table_is_shown_downloaded_and_kept_for_the_next_part(page, form):
    form.tables["sales"] = [("Name", "2024"), ("<b>Ada</b>", "=1")]
    write(page, 'load sales\nfor each row in ${sales}:\n  write "${row.Name}"')
    page.keyboard.press("Control+Home")
    expect_ending(page, started_by(page, button(page, "Run step").click), "Done")
    button(page, "Table: sales").click()
    expect(page.get_by_role("dialog").get_by_role("row")).to_have_text(["Name2024", "<b>Ada</b>=1"])
    with page.expect_download() as download:
        button(page, "CSV").click()
    assert download.value.path().read_text().splitlines() == ["Name,2024", "<b>Ada</b>,'=1"]
    button(page, "Close").click()
    page.get_by_role("textbox", name="Task").press("ArrowDown")
    expect_ending(page, started_by(page, button(page, "Run from here").click), "Done")
    assert form.log == ["<b>Ada</b>"]


def test_an_approval_shows_values_and_a_double_click_approves_once(page, form):
    answers = []
    page.on("request", lambda request: "/approvals/" in request.url and answers.append(request))
    run_id = give(page, "irreversibly click ${what}", what="Add")
    expect(page.get_by_role("alertdialog")).to_contain_text("irreversibly click Add")
    button(page, "Approve").dblclick()
    expect_ending(page, run_id, "Done")
    assert (form.log, len(answers), page.locator("#toasts p").count()) == (["Add"], 1, 0)


def test_an_unconfirmed_value_is_listed_and_fails_a_strict_run(page, server, form):
    form.reactions["Paid"] = lambda: form.labels.remove("Paid")
    expect_ending(page, run_id := give(page, "check Paid"), "Done")
    expect(page.locator(".unconfirmed li")).to_have_text(["check Paid"])
    assert server.get(f"runs/{run_id}")["unconfirmed"] == [1]
    form.labels[:] = ROLES
    button(page, "Options").click()
    page.get_by_label("Strict").check()
    expect_ending(page, started_by(page, button(page, "Run").click), "Failed")
    expect(page.locator("li.step")).to_contain_text("Strict accepts no such value")
    page.get_by_label("Strict").uncheck()
    button(page, "Options").click()


def test_the_editor_completes_verbs_and_labels_and_shows_an_error_at_its_line(page):
    write(page, "press tab\n")
    page.keyboard.type("hov")
    expect(page.locator(".ace_autocomplete")).to_contain_text("hover over TARGET")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Del")
    expect(page.locator(".ace_autocomplete")).to_contain_text("Delete all")
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("clik it")
    assert written(page) == 'press tab\nhover over "Delete all"\nclik it'
    expect(page.locator(".editor .ace_keyword")).to_have_text(["press", "hover over"])
    expect(page.locator(".editor .ace_gutter-cell.ace_error")).to_have_text("3")
    expect(page.locator(".composer")).to_contain_text('Line 3: clik it is not a step. Did you mean "click"?')
    button(page, "Reference").click()
    expect(page.get_by_label("Step reference")).to_contain_text("for each NAME in")
    # Tab leaves the editor.
    page.get_by_role("textbox", name="Task").press("Tab")
    expect(page.get_by_label("Step reference").get_by_role("button").first).to_be_focused()


def test_a_question_is_answered_and_the_ending_has_one_count(page):
    run_id = give(page, 'ask "Which <b>code</b>?" as code\nif present, expect "Nothing"\nset copy to ${code}')
    expect(page.get_by_role("alertdialog")).to_contain_text("Which <b>code</b>?")
    page.get_by_label("Your answer").fill("4711")
    page.keyboard.press("Enter")
    expect_ending(page, run_id, "Done")
    expect(page.locator(".values")).to_contain_text("copy4711")
    assert re.findall(r"(\d+) steps", page.locator(".activity footer").inner_text()) == ["2", "2"]


def test_a_blank_value_is_confirmed_first_and_line_breaks_are_kept(page, server):
    put_flow(server, "Copy", "set copy to ${text}\n")
    go(page, "flows/Copy")
    runs = server.get("runs")
    button(page, "Replay").click()
    expect(page.get_by_role("dialog")).to_contain_text("${text} is blank")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.get("runs") == runs
    page.get_by_label("text", exact=True).focus()
    page.keyboard.insert_text("one\ntwo")
    assert server.finished(started_by(page, button(page, "Replay").click))["values"] == {"copy": "one\ntwo"}


def test_an_empty_check_proves_nothing(page, server):
    (server.work / "empty.txt").write_text("")
    write(page, 'expect the file "empty.txt" to contain "${nothing}"')
    button(page, "Run").click()
    expect_ending(page, started_by(page, dialog_button(page, "Run with it blank").click), "Done")
    expect(page.locator("li.step")).to_contain_text("proves nothing")
    expect(page.locator(".activity .badge.good")).to_have_count(0)


def test_saving_replaces_nothing_unasked(page, server):
    path = put_flow(server, "Taken", "version 1\nwait 0 seconds\n")
    write(page, "wait 1 second")
    page.keyboard.press("Control+s")
    page.get_by_label("Name").fill("Taken")
    for _ in range(2):
        with page.expect_response("**/api/flows/Taken"):
            page.keyboard.press("Enter")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("already")
    expect(dialog_button(page, "Replace")).to_be_visible()
    assert path.read_text() == "version 1\nwait 0 seconds\n"
    dialog_button(page, "Replace").click()
    expect(page.locator(".composer h2")).to_have_text("Taken")
    assert path.read_text() == "wait 1 second\n"

    path.write_text("wait 2 seconds\n\n#pictures: abc\n")
    write(page, "wait 3 seconds")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("wait 2 seconds")
    assert "2 seconds" in path.read_text()
    dialog_button(page, "Discard mine").click()
    expect_written(page, "wait 2 seconds")
    write(page, "wait 4 seconds")
    with page.expect_response("**/page/flows/Taken"):
        button(page, "Save").click()
    assert path.read_text() == "wait 4 seconds\n\n#pictures: abc\n"


def test_a_draft_stays_and_a_past_run_is_edited_and_run_again(page, server):
    past = server.run("wait 0.02 seconds")["id"]
    draft = 'type "read this as note ${note} ${more}"'
    write(page, draft)
    expect(page.get_by_label("Variables").locator("span")).to_have_text(["note", "more"])
    page.get_by_label("more", exact=True).fill("kept")
    page.reload()
    expect(page.get_by_label("more", exact=True)).to_have_value("kept")
    assert written(page) == draft
    go(page, f"runs/{past}")
    button(page.locator(".past-run"), "Edit").click()
    dialog_button(page, "Discard").click()
    expect_written(page, "wait 0.02 seconds")
    again = started_by(page, button(page, "Run again").click)
    assert (server.finished(again)["task"], again != past) == ("wait 0.02 seconds", True)
    # The fields hold values, which were not that run's.
    other = server.run("set copy to ${more}", variables={"more": "another"})["id"]
    expect_ending(page, other, "Done")
    button(page, "Run again").click()
    expect(page.locator("#toasts")).to_contain_text("Check the values")
    assert server.get("runs")["runs"][0]["id"] == other


@pytest.mark.parametrize(("task", "advice"), [("tidy up", "Reference lists them"), ("wait 5 seconds", "under Options")])
def test_a_refusal_names_no_flag(page, task, advice):
    button(page, "Options").click()
    page.get_by_label("Time limit").fill("0.05")
    if run_id := give(page, task):
        expect_ending(page, run_id, "Failed")
    said = page.locator(".activity" if run_id else ".composer [role=alert]")
    expect(said).to_contain_text(advice)
    assert " --" not in page.locator("main").inner_text()
    page.get_by_label("Time limit").clear()
    button(page, "Options").click()


def test_the_list_of_runs_and_its_place_are_kept(page, server):
    source = server.home / "runs" / server.run("wait 0 seconds")["id"]
    for number in range(70):
        folder = source.with_name(f"{source.name[:8]}-000000-{number:06}-aaaaaa")
        folder.mkdir()
        (folder / "trace.jsonl").write_bytes((source / "trace.jsonl").read_bytes())
    visit(page, "Runs")
    button(page, "Show older runs").click()
    old = page.locator(".list a").nth(65)
    old.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    old.click()
    expect(page.locator(".past-run")).to_be_visible()
    page.go_back()
    expect(old).to_be_in_viewport()
    assert page.evaluate("scrollY") == place > 0


def test_rows_are_run_listed_retried_and_resumed_after_the_server_is_killed(tab, page, server, picture):
    steps = 'if ${name} is "c.txt":\n  ask "Go on?" as said\nexpect the file "${folder}/${name}" to exist\n'
    put_flow(server, "Files", steps)
    (server.work / "in").mkdir()
    for name in "acd":
        (server.work / "in" / f"{name}.txt").touch()
    with serving(server.home, "--image", picture, "--timeout", 0) as doomed:
        tab.goto(f"{doomed.address}#/flows/Files")
        rows = b"Name,Note\na.txt,=1\nb.txt,\nc.txt,\nd.txt,\n"
        tab.locator("input[type=file]").set_input_files(
            {"name": "my files.csv", "mimeType": "text/csv", "buffer": rows}
        )
        expect(tab.get_by_role("row")).to_contain_text(["Variable", "${name}Namea.txt", "${folder}no column"])
        tab.get_by_label("folder", exact=True).fill("in")
        button(tab, "Run 4 rows").click()
        expect(tab.get_by_role("alertdialog")).to_be_visible()
        expect(tab.locator("main [role=status]")).to_contain_text("2 of 4 rows")
        visit(tab, "Desktop")
        doomed.process.kill()
        expect(tab.locator("#presence")).to_have_text("Disconnected")
        expect(tab.locator(".activity .badge")).to_have_text("Connection lost")
        expect(tab.locator(".mark.busy:visible")).to_have_count(0)

    go(page, "flows/Files/my%20files.csv")
    expect(page.locator(".trouble h3")).to_have_text(["Row 2", "Row 3"])
    expect(page.locator(".trouble .badge")).to_have_text(["Failed", "Interrupted"])
    expect(page.locator(".trouble").first).to_contain_text("b.txt")
    expect(page.get_by_alt_text("The last screenshot")).to_have_js_property("naturalWidth", 200)
    expect(page.get_by_label("folder", exact=True)).to_have_value("in")
    (server.work / "in" / "b.txt").touch()
    button(page, "Retry row 2").click()
    expect(page.locator(".trouble h3")).to_have_text(["Row 3"])
    button(page, "Go on with 1 row").click()
    expect(page.locator("main [role=status]")).to_contain_text("4 of 4 rows")
    with page.expect_download() as download:
        button(page, "Download the results").click()
    lines = [line.split(",")[:4] for line in download.value.path().read_text().splitlines()[1:]]
    assert [line[3] for line in lines] == ["done", "done", "interrupted", "done"]
    assert lines[0][2] == "'=1"
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.set_viewport_size({"width": 1280, "height": 800})
