"""The page in real Chromium, on a real sandbox."""

import re
from contextlib import closing

import psutil
from playwright.sync_api import expect

from gui_harness.memory.store import Store
from tests.support.browser import Site
from tests.support.components import component
from tests.support.desktop import wait_until
from tests.support.model_server import STALL
from tests.support.page import button, dialog_button, expect_ending, expect_written, give, on_screen, visit, written
from tests.support.planning import AGREED, DONE, click, plan
from tests.support.serving import PATIENCE, serving

HOSTILE = "<img src=x onerror=alert(1)><b id=injected>"
ADD_ADA = 'type "Ada" into Name; irreversibly click Add'


def drawn_target(page):
    outline = page.locator(".stage .aim > rect")
    x, y, width, height = (float(outline.get_attribute(name)) for name in ("x", "y", "width", "height"))
    return x + width / 2, y + height / 2


def test_a_task_is_run_reopened_saved_and_replayed(page, orders):
    button(page, "Options").click()
    page.get_by_label("Checks for the end").fill('the file "orders.txt" to contain "${who}"')
    expect_ending(page, give(page, "type ${who} into Name\nclick Add", who="Ada"), "Verified")
    assert orders() == ["Ada"]
    expect(page.locator(".step .figure")).to_have_text([re.compile(r"\d s$")] * 3)

    visit(page, "Runs")
    page.locator(".list a").first.click()
    expect(page.locator("li.step")).to_have_count(3)
    expect(page.get_by_alt_text("Target, found by element").first).to_have_js_property("naturalWidth", 800)
    button(page, "Save as a flow").click()
    page.get_by_label("Name").fill("../Add one")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("not a path")
    page.get_by_label("Name").fill("Add one #1")
    button(page, "Save").click()

    visit(page, "Flows")
    page.get_by_role("link", name="Add one #1").click()
    page.get_by_label("who").fill("Grace")
    with page.expect_response("**/replay") as reply:
        button(page, "Replay").click()
    expect_ending(page, reply.value.json()["id"], "Verified")
    assert orders() == ["Ada", "Grace"]


def test_a_reloaded_page_picks_up_the_question_and_approves_it_by_keyboard(page, server, orders):
    run_id = give(page, ADD_ADA)
    question = server.question()
    page.reload()
    expect(page.get_by_role("alertdialog")).to_contain_text("irreversibly click Add")
    expect(page.locator("li.step")).to_have_count(2)
    x, y = drawn_target(page)
    assert abs(x - question["location"]["x"]) + abs(y - question["location"]["y"]) <= 2
    expect(button(page, "Approve")).to_be_enabled()
    # A stray Enter approves nothing.
    page.keyboard.press("Enter")
    assert (server.get("state")["approval"], orders()) == (question, [])
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect_ending(page, run_id, "Done")
    assert orders() == ["Ada"]
    assert server.api.post(f"approvals/{question['id']}", json={"approve": True}).status_code == 404


def test_deny_and_stop_do_nothing_to_the_desktop(page, server, orders):
    for answer, status in (("Deny", "Failed"), ("Stop", "Stopped")):
        run_id = give(page, ADD_ADA)
        expect(page.get_by_role("alertdialog")).to_be_visible()
        assert server.api.post("approvals/another", json={"approve": True}).status_code == 404
        button(page, answer).click()
        expect_ending(page, run_id, status)
        expect(page.get_by_role("alertdialog")).to_have_count(0)
    assert orders() == []


def test_a_run_holds_the_desktop_until_it_is_stopped_from_any_view(page, server):
    run_id = give(page, "wait 60 seconds")
    expect(button(page, "Take over")).to_be_disabled()
    assert server.api.post("runs", json={"task": "press a"}).status_code == 409
    assert server.api.post("input", json={"actions": [{"do": "press", "keys": "a"}]}).status_code == 409
    assert server.api.get("screen").status_code == 200
    visit(page, "Runs")
    expect(page.locator(".list .badge").first).to_have_text("Running")
    button(page, "Stop").click()
    expect(page.locator(".list .badge").first).to_have_text("Stopped")
    assert server.finished(run_id)["status"] == "stopped"
    # A stop with no run does not linger.
    server.api.post("stop")
    assert server.run("wait 0.01 seconds")["status"] == "done"


def test_a_task_that_cannot_start_is_explained_and_kept(page):
    assert give(page, "press enter; open no-such-program") is None
    expect(page.locator(".composer").get_by_role("alert")).to_contain_text("no-such-program")
    visit(page, "Flows")
    visit(page, "Desktop")
    assert written(page) == "press enter; open no-such-program"


def test_text_from_the_screen_a_model_or_memory_stays_text(page, server, model):
    def expect_as_text(where):
        expect(page.locator(where).first).to_contain_text(HOSTILE)
        assert page.locator("#injected, img[src=x]").count() == 0

    expect_ending(page, give(page, "type ${x} into Name; read the Name field as seen", x=HOSTILE), "Done")
    expect_as_text(".values")
    model.script = [plan(click("Delete all"), thought=HOSTILE), {**DONE, "summary": HOSTILE}, AGREED]
    run_id = give(page, f"Tidy up {HOSTILE}")
    button(page, "Approve").click()
    expect_ending(page, run_id, "Done")
    expect(page.locator(".activity footer")).to_contain_text("3 model calls")
    for part in (".thought", ".summary", ".step details"):
        expect_as_text(part)
    for view, part in (("runs", ".list"), (f"runs/{run_id}", ".past-run h1")):
        page.goto(f"{server.url}/#/{view}")
        expect_as_text(part)
    server.api.post("flows", json={"name": "hostile", "run": run_id}).raise_for_status()
    page.goto(f"{server.url}/#/flows/hostile")
    expect_as_text(".flow")
    with closing(Store(server.home, "desktop")) as store:
        store.remember(component(HOSTILE))
    visit(page, "Memory")
    expect_as_text(".components")
    button(page, f"Forget {HOSTILE}").click()
    expect_as_text("dialog")
    button(page, "Forget").click()
    expect(page.locator("main")).not_to_contain_text(HOSTILE)
    assert HOSTILE not in [each["name"] for each in server.get("memory")["components"]]


def test_a_model_that_never_answers_is_shown_as_planning_and_can_be_stopped(page, model):
    model.script = [STALL]
    run_id = give(page, "Tidy up")
    wait_until(lambda: not model.script, PATIENCE)
    expect(page.get_by_text("Planning")).to_be_visible()
    button(page, "Stop").click()
    expect_ending(page, run_id, "Stopped")
    expect(page.get_by_text("Planning")).to_be_hidden()


def test_the_mouse_and_keyboard_are_taken_over_and_handed_back(page, server, orders):
    field, add = (
        server.run(f"click {name}", dry_run=True)["steps"][0]["location"] for name in ("the Name field", "Add")
    )
    # News of a run hands the desktop back, so the page must have heard of both before it takes over.
    expect(page.locator(".step")).to_contain_text(["click Add"])
    expect(page.locator(".activity .badge")).not_to_have_text("Running")
    image = page.get_by_alt_text("The desktop")
    expect(image).to_have_js_property("naturalWidth", 800)
    before = image.get_attribute("src")
    button(page, "Take over").click()
    expect(page.locator(".stage.taken")).to_be_visible()

    page.mouse.click(*on_screen(page, field))
    page.keyboard.press("Control+a")
    page.keyboard.type("Zoë +1x")
    page.keyboard.press("Backspace")
    page.mouse.click(*on_screen(page, add))
    assert wait_until(lambda: page.wait_for_timeout(20) or orders(), PATIENCE) == ["Zoë +1"]
    expect(image).not_to_have_attribute("src", before)
    page.keyboard.press("Shift+Escape")
    expect(button(page, "Take over")).to_be_focused()
    faulty = [{"do": "type", "text": "never"}, {"do": "press", "keys": "ctrl+nothing"}]
    assert "no key" in server.api.post("input", json={"actions": faulty}).json()["error"]


def test_work_on_the_desktop_is_recorded_without_its_password_and_shows_who_has_the_keyboard(page, server, orders):
    controls = server.get("page/controls")["controls"]
    name, password = (each for each in controls if each["role"] == "field")
    button(page, "Record").click()
    expect(page.locator(".keyboard")).to_contain_text("The desktop has the keyboard")
    page.locator(".activity h2").first.click()
    expect(page.locator(".keyboard")).to_contain_text("This page has the keyboard")
    for place, keys in ((name, 'Z"x'), (password, "hunter2")):
        page.mouse.click(*on_screen(page, place))
        page.keyboard.type(keys)
        page.keyboard.press("Backspace")
    expect(page.locator(".keyboard")).to_contain_text("The desktop has the keyboard")
    page.mouse.click(*on_screen(page, next(each for each in controls if each["label"] == '"Add"')))
    steps = [
        'click the field right of "Name"',
        'type "Z"""',
        'click the field right of "Password"',
        'type "${password}"',
    ]
    expect_written(page, "\n".join([*steps, 'click the "Add" button']))
    assert wait_until(orders, PATIENCE) == ['Z"|hunter']


def test_typing_while_a_menu_is_open_fails(page, server):
    expect_ending(page, give(page, 'click the Order menu; type "Zed"'), "Failed")
    server.run("press escape")


def test_a_dialog_in_the_way_is_named_and_a_dead_display_is_noticed_and_reset(page, server, open_form):
    assert server.run('open mousepad; press ctrl+shift+s; expect the window "Save As"')["status"] == "verified"
    expect_ending(page, give(page, "open mousepad"), "Failed")
    expect(page.locator("li.step")).to_contain_text('its dialog "Save As" is in the way')
    expect(button(page, "Reset")).to_be_enabled()
    visit(page, "Flows")
    (display,) = (each for each in psutil.Process(server.process.pid).children(True) if each.name() == "Xvfb")
    display.kill()
    expect(page.locator("#presence")).to_have_text("Desktop lost")
    button(page, "Reset the desktop").click()
    dialog_button(page, "Reset").click()
    expect(page.locator("#presence")).to_have_text("Ready")
    open_form(server)


def test_gestures_become_the_desktops_actions(page):
    sent = []
    page.route("**/api/input", lambda route: (sent.extend(route.request.post_data_json["actions"]), route.continue_()))
    expect(page.get_by_alt_text("The desktop")).to_have_js_property("naturalWidth", 800)
    button(page, "Take over").click()
    # The empty corner of the desktop, where nothing comes of them.
    box = page.get_by_alt_text("The desktop").bounding_box()
    x, y = box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.15
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 10)
    page.mouse.up()
    page.mouse.wheel(0, 300)
    page.mouse.dblclick(x, y)

    def gestures():
        page.wait_for_timeout(20)
        found = [action for action in sent if action["do"] != "hover"]
        return sum(action.get("count", 0) for action in found) == 2 and found

    drag, scroll, *clicks = wait_until(gestures, PATIENCE)
    assert (drag["do"], scroll["down"], clicks[0]["x"]) == ("drag", 3, drag["x"])
    # A wheel event has whole pixels of the page, and a pointer event has fractions.
    assert abs(drag["to_x"] - scroll["x"]) <= 2
    assert drag["to_x"] > drag["x"] + 20


def test_the_token_leaves_the_address_and_reaches_no_other_site(page, server):
    assert page.url == f"{server.url}/"
    assert server.token not in str(page.context.cookies())
    runs = server.get("runs")
    with Site() as site:
        site.pages["/"] = ("<p>Another program on this machine</p>", {})
        page.goto(site.url)
        assert page.evaluate("localStorage.length") == 0
        post = "url => fetch(url, {method: 'POST', mode: 'no-cors', credentials: 'include', body: '{}'}).catch(String)"
        page.evaluate(post, f"{server.url}/api/runs")
        read = "url => fetch(url, {credentials: 'include'}).then(() => 'read', () => 'refused')"
        assert page.evaluate(read, f"{server.url}/api/state") == "refused"
    assert server.get("runs") == runs
    page.context.clear_cookies()
    assert page.goto(server.url).status == 401


def test_no_view_is_wider_than_a_phone(page, server):
    run_id = server.run('type "${text}" into Name', variables={"text": "w" * 200})["id"]
    page.set_viewport_size({"width": 340, "height": 700})
    views = {
        "": "li.step",
        "runs": ".list",
        f"runs/{run_id}": ".shot",
        "memory": ".filter",
        "runs/gone": ".empty button",
    }
    for view, part in views.items():
        page.goto(f"{server.url}/#/{view}")
        page.locator(part).first.wait_for(state="attached")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view


def test_empty_views_and_a_lost_server_are_explained(tab, home, picture):
    with serving(home, "--image", picture) as first:
        tab.goto(first.address)
        expect(tab.get_by_text("The screen is empty")).to_be_visible()
        expect(button(tab, "Take over")).to_have_count(0)
        for view, words in (
            ("Runs", "No runs"),
            ("Flows", "No flows"),
            ("Memory", "Nothing is"),
            ("Desktop", "No run"),
        ):
            visit(tab, view)
            expect(tab.locator("main")).to_contain_text(words)
    expect(tab.locator("#offline")).to_contain_text("cannot be reached")
    expect(button(tab, "Run")).to_be_disabled()
    with serving(home, "--image", picture, "--port", first.url.rpartition(":")[2]) as second:
        expect(tab.locator("#offline")).to_contain_text("new token")
        tab.context.new_page().goto(second.address)
        expect(button(tab, "Run")).to_be_enabled()
