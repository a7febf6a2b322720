"""Whole tasks, through the Harness, on a site of several pages."""

import json

import pytest

from gui_harness import Harness
from gui_harness.mcp.tools import Tools
from gui_harness.perception.perceiver import Perceiver
from tests.support.browser import free_port

PAGES = {
    "/shop": """<title>Shop</title><h1>Shop</h1><p>Read our <a href=/terms target=_blank>terms</a> first.
        <div style="height:80px;overflow:auto"><p style=margin-top:200px><a href=/order>Place an order</a></div>""",
    "/terms": "<title>Terms</title><p>No refunds",
    "/order": """<title>Order</title><form action=/done onsubmit="return confirm('Order now?')">
        <p><span>Name</span> <input name=who>
        <p><label>Size <select name=size><option>Small<option>Large</select></label>
        <p><label><input type=checkbox name=gift> Gift wrap</label> <p><label>Photo <input type=file name=photo></label>
        <p style=margin-top:2000px><button aria-label='Send the order'>Continue</button></form>""",
    "/done": "<title>Done</title><p>Thank you for <b>your</b> order. <a href=/receipt>Get the receipt</a>",
    "/canvas": """<canvas id=c width=600 height=300></canvas><script>
        const pen = c.getContext("2d"); pen.font = "24px sans-serif"; pen.fillText("Launch", 400, 200);
        c.onclick = e => c.after(Math.abs(e.offsetX - 440) < 45 && Math.abs(e.offsetY - 190) < 20 ? "Hit" : "Miss")
        </script>""",
}


@pytest.fixture(scope="module")
def gui(site, work_dir):
    for path, page in PAGES.items():
        site.add(page, path)
    site.add("paid", "/receipt", headers={"Content-Disposition": "attachment; filename=receipt.txt"})
    with Harness("browser", work_dir=work_dir, timeout=30, settings={"browser.timeout": 90}) as gui:
        yield gui


@pytest.fixture
def looks(monkeypatch):
    """For each observation, whether it made the browser take a screenshot."""
    taken, observe = [], Perceiver.observe

    def watched(self, *arguments, frame=None, **named):
        had = frame is not None and frame.captured
        scene = observe(self, *arguments, frame=frame, **named)
        taken.append(scene.frame.captured and not had)
        return scene

    monkeypatch.setattr(Perceiver, "observe", watched)
    return taken


def test_a_task_over_several_pages_needs_no_pixels(gui, site, work_dir, looks):
    (work_dir / "me.png").write_text("x")
    result = gui.run(
        f"""go to "{site.url}/shop"
        expect "Read our terms first."
        click terms
        expect "No refunds"
        close the Terms window
        click "Place an order"
        type "Åda 你好" into the Name field
        select Large from Size
        check "Gift wrap"
        click the Photo button
        type "me.png" into the File name field and press enter
        click Continue
        click OK
        expect "Thank you for your order"
        click "Get the receipt"
        expect the file "receipt.txt" to contain "paid"
        """
    )
    assert result.status == "verified", result.summary
    assert "/done?who=%C3%85da+%E4%BD%A0%E5%A5%BD&size=Large&gift=on&photo=me.png" in site.requests
    assert looks
    assert not any(looks)


def test_a_target_on_a_canvas_is_found_in_the_pixels(gui, site, looks):
    result = gui.run(f'open chromium "{site.url}/canvas"; click Launch; expect "Hit"')
    assert result.status == "verified", result.summary
    assert any(looks)


def test_a_script_is_not_an_address(gui):
    result = gui.run('go to "javascript:alert(1)"')
    assert (result.status, "javascript:" in result.summary) == ("failed", True)


def test_a_secret_is_typed_and_stays_out_of_the_run(site, tmp_path, home):
    page = site.add("<form action=/in><label>Password <input type=password name=p></label></form>")
    site.add("Welcome", "/in")
    with Harness("browser", work_dir=tmp_path, secrets={"PIN": "hunter2"}, settings={"browser.timeout": 90}) as gui:
        result = gui.run(f'go to "{page}"; type "${{PIN}}" into the Password field; press enter; expect "Welcome"')
    assert result.status == "verified", result.summary
    assert "/in?p=hunter2" in site.requests
    assert not [file for file in home.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]


def test_one_flow_with_a_dialog_passes_here_and_in_the_sandbox(gui, work_dir):
    (work_dir / "ask.html").write_text(
        "<title>Ask</title><label>Name <input id=who></label>"
        "<button onclick=\"if (confirm('Sure?')) this.after('Saved ' + who.value)\">Save</button>"
    )
    flow = 'open chromium "ask.html"; type "Ada" into the Name field; click Save; click OK; expect "Saved Ada"'
    with Harness("sandbox", work_dir=work_dir, timeout=60, settings={"sandbox.cdp_port": free_port()}) as sandbox:
        for harness in (gui, sandbox):
            result = harness.run(flow)
            assert result.status == "verified", result.summary
        assert "dom" in sandbox.locate("the Save button").element.sources


def test_an_mcp_caller_is_told_of_a_pages_dialog_and_of_its_text_out_of_view(gui, site):
    page = """<button onclick=d.showModal()>Leave</button><p style=margin-top:3000px>Small print
        <dialog id=d aria-label=Wait>Really?</dialog>"""
    tools = Tools(gui)
    tools.call("act", {"step": f'go to "{site.add(page)}"'})
    assert "read the page as text" in tools.call("observe", {"image": "none"}).text
    assert "Small print" in json.loads(tools.call("act", {"step": "read the page as text"}).text)["values"]["text"]
    assert "Really?" in json.loads(tools.call("act", {"step": "click Leave"}).text)["dialog"]
