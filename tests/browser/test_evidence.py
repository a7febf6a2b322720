"""A run succeeds only with the right values stored. Each page logs what it was given in its title."""

import pytest

from gui_harness import Harness

HEAD = """<title>-</title><script>const log = what => { document.title += what + ";" }</script>"""
SAVE = """<p><button onclick="log(v.value)">Save</button>"""
TYPE_AND_SAVE = 'type "${x}" into the Entry field; click Save'


@pytest.fixture(scope="module")
def gui(work_dir):
    with Harness("browser", work_dir=work_dir, timeout=0.5) as gui:
        yield gui


@pytest.fixture
def run(gui, site, monkeypatch):
    monkeypatch.setattr("gui_harness.controls.read_back.ARRIVAL_SECONDS", 0.3)

    def run(page, task, x="", **options):
        if page is not None:
            gui.session.desktop.go_to(site.add(HEAD + page))
        result = gui.run(task, variables={"x": x}, **options)
        tab = next(each for each in gui.session.windows() if each.kind == "normal")
        return result, tab.title[1:].split(";")[:-1]

    return run


def entry(attributes="", tag="input"):
    return f"<label>Entry <{tag} id=v {attributes}></{tag}></label>{SAVE}"


@pytest.mark.parametrize(
    ("page", "typed"),
    [
        pytest.param(entry("type=number step=any"), "12,50", id="a decimal comma is dropped"),
        pytest.param(entry("type=password maxlength=5"), "hunter22", id="a password is cut"),
        pytest.param(entry("onblur=\"value = value.replace('-', '')\""), "-40", id="the click's own blur changes it"),
        pytest.param(entry("oninput=\"setTimeout(() => value = 'x', 200)\""), "7", id="it changes a moment later"),
    ],
)
def test_a_value_that_did_not_stay_is_never_submitted(run, page, typed):
    result, log = run(page, TYPE_AND_SAVE, typed)
    assert (result.status, result.reason, log) == ("failed", "no_effect", [])


COMPLETES = "oninput=\"if (value == 'Ash' && event.data) setRangeText('ford', 3, 3, 'select')\""
SENDS = "onkeydown=\"if (event.key == 'Enter') log('sent')\""


@pytest.mark.parametrize(
    ("page", "typed", "stored"),
    [
        pytest.param(entry(COMPLETES), "Ash", "Ash", id="a completion is removed"),
        pytest.param(entry("onblur=\"value = '1,234.50'\""), "1234.5", "1,234.50", id="grouping may differ"),
        pytest.param(entry(SENDS, "textarea"), "one\ntwo", "one two", id="a line break sends nothing"),
    ],
)
def test_a_value_that_arrived_is_confirmed(run, page, typed, stored):
    result, log = run(page, TYPE_AND_SAVE, typed)
    assert (result.status, result.history[0].effect, log) == ("done", "confirmed", [stored]), result.summary


def test_ticks_have_three_states_and_a_button_has_none(run):
    page = """<label><input id=v type=checkbox onclick=log(checked)>All</label><script>v.indeterminate = true</script>
        <button onclick="log('cancel')">Cancel</button>"""
    result, log = run(page, "uncheck All; uncheck Cancel")
    assert ([each.outcome for each in result.history], log) == (["done", "failed"], ["true", "false"])


DIALOG = """<dialog id=d aria-label=Reminder><button onclick="log('yes'); d.close()">Yes</button></dialog>"""


def test_no_key_answers_a_dialog_that_came_by_itself(run):
    page = entry('oninput="d.showModal()"') + DIALOG
    assert run(page, 'type "a b c" into Entry')[1] == []
    result, log = run(page, 'type "a" into Entry; press enter')
    assert (result.reason, log) == ("blocked", [])
    assert run(page, 'type "a" into Entry; expect the "Reminder" dialog; press enter')[1] == ["yes"]


def test_the_pointer_follows_a_row_that_shifts(run):
    rows = "".join(f"<p id={n}>{n} <button onclick=log('{n}')>Open</button></p>" for n in ("Ada", "Bob"))
    page = rows + "<script>Bob.lastChild.addEventListener('mouseenter', () => Ada.before(Bob), {once: true})</script>"
    assert run(page, 'click Open in the row of "Bob"')[1] == ["Bob"]


FORM = """<label>Entry <input id=v></label> <span id=why></span><p><button onclick="save()">Save</button>
    <a href=#>Saved searches</a><p id=said></p><script>
    async function save() {
      if (v.value == "dead") return;
      if (v.value == "bad") return why.textContent = "Enter a valid name, and try again";
      if (v.value == "denied") return said.textContent = "Not Saved: no access";
      why.textContent = "";
      if ((await fetch(v.value == "lost" ? "/absent" : "/stored")).ok) said.textContent ||= "Saved";
    }</script>"""


def test_an_old_message_does_not_cover_a_failed_row(run, site):
    site.add("", "/stored")
    task = f'{TYPE_AND_SAVE}; expect "Saved"'
    assert run(FORM, task, "good")[0].status == "verified"
    results = [run(None, task, row)[0] for row in ("dead", "bad", "lost", "good")]
    assert [each.status for each in results] == ["failed", "failed", "failed", "done"]
    assert ["changed nothing" in results[0].summary, "404" in results[2].summary] == [True, True]
    assert "proves nothing" in results[3].summary
    assert run(None, task, "good", strict=True)[0].reason == "unverified"
    assert run(FORM, task, "denied")[0].status == "failed"
    assert run(FORM, f'{TYPE_AND_SAVE}; expect "${{x}}"', "bad")[0].status == "failed"


def test_a_check_is_judged_on_the_screen_of_its_action(run, site):
    site.add("", "/stored")
    task = f'go to "{site.add(FORM)}"; {TYPE_AND_SAVE}; expect "Saved"'
    assert run("<p>Saved</p>", task, "good", strict=True)[0].status == "verified"


def test_what_is_below_the_fold_is_there_and_an_empty_check_proves_nothing(run):
    page = entry() + "<p style=margin-top:3000px>Rejected</p>"
    assert run(page, 'expect no "Rejected" within 0 seconds')[0].status == "failed"
    assert run(None, 'type "a" into Entry; expect Entry to contain "${x}"')[0].status == "done"


def test_a_partial_label_does_not_carry_a_row_to_another_page(gui, site, tmp_path):
    flow = tmp_path / "name.flow"
    flow.write_text('go to "${page}"\ntype "Ada" into the Name field')
    form, login = (site.add(f"<label>{label} <input></label>") for label in ("Name", "User name"))
    assert gui.replay(flow, variables={"page": form}).success
    refused = gui.replay(flow, variables={"page": login})
    assert (refused.reason, refused.history[-1].touched) == ("moved", False)
