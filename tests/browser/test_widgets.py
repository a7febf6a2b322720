"""Dialogs, menus, lists and sliders that a page draws itself, in the ways that widget libraries do."""

import pytest

from gui_harness import Harness
from gui_harness.controls import dropdowns

# Each list opens under its frame, draws only five options at a time, and tells the page's title what it holds.
LISTS = """<style>.frame { border: 1px solid; width: 300px; height: 24px; display: flex; gap: 9px }
    .frame input { opacity: 0; width: 4px; border: 0 } #panel { position: absolute; background: #fff; width: 200px }
    #panel div { height: 30px }</style>
    <p style=margin-left:400px><a href=# onclick="document.title = 'wrong'">Item 7</a>
    <a href=# onclick="document.title = 'wrong'">Absent</a></p>
    <label for=one>One</label><div class=frame><input id=one readonly></div>
    <label for=many>Many</label><div class=frame><input id=many readonly></div>
    <label for=found>Found</label><div class=frame><input id=found></div>
    <label for=deaf>Deaf</label><div class=frame><input id=deaf readonly></div>
    <div id=panel role=listbox hidden></div><script>
    const all = Array.from({length: 14}, (_, n) => `Item ${n}`);
    const held = {one: [], many: ["Item 1"], found: [], deaf: []};
    let open, first = 0;
    function draw() {
      for (const id in held) {
        const input = window[id];
        Object.assign(input, {role: "combobox", ariaExpanded: input === open}).setAttribute("aria-controls", "panel");
        while (input.previousSibling) input.previousSibling.remove();
        input.insertAdjacentHTML("beforebegin", held[id].map(name => `<span>${name}</span>`).join(""));
      }
      document.title = Object.values(held).join("|");
      if (panel.hidden = !open) return;
      panel.style.top = open.getBoundingClientRect().bottom + "px";
      const names = open === found ? all.filter(name => found.value && name.includes(found.value)) : all;
      panel.innerHTML = names.slice(first, first + 5).map(name =>
        `<div role=option aria-selected=${held[open.id].includes(name)}>${name}</div>`).join("");
    }
    for (const id in held) window[id].parentNode.onclick = () => { (open = window[id]).focus(); first = 0; draw() };
    panel.onwheel = e => { first = Math.max(0, Math.min(9, first + Math.sign(e.deltaY) * 5)); draw() };
    panel.onclick = ({target: {textContent: name}}) => {
      const had = held[open.id];
      if (open === many) held.many = had.includes(name) ? had.filter(each => each !== name) : [...had, name];
      else if (open !== deaf) held[open.id] = [name];
      found.value = ""; open = open === many && open; draw();
    };
    oninput = draw; onkeydown = e => { if (e.key === "Escape") { open = null; draw() } }; draw()</script>"""
OTHERS = """<p role=radiogroup aria-label=Tea><label><input type=radio onclick="document.title += 'Tea'">Yes</label>
    <p role=radiogroup aria-label=Milk><label><input type=radio onclick="document.title += 'Milk'">Yes</label></p>
    <div style="width:20px;height:20px" onclick=this.firstChild.focus()><input type=range step=10 aria-label=Volume
        style="position:absolute;clip:rect(0 0 0 0)" oninput="document.title += value"></div>
    <button onclick="box.hidden = false">Save</button>
    <div id=box role=dialog aria-modal=true hidden style=position:fixed;top:300px><div>Unsaved work</div>
    <button onclick="document.title += 'Saved'">Save</button></div>"""


@pytest.fixture(scope="module")
def gui(work_dir):
    with Harness("browser", work_dir=work_dir, timeout=0.3, settings={"browser.timeout": 90}) as gui:
        yield gui


@pytest.fixture
def run(gui):
    """Gives the status of some steps, the page's title after them, and their summary."""

    def run(steps):
        result = gui.run(steps)
        windows = gui.session.desktop.windows()
        return result.status, next(each.title for each in windows if each.kind == "normal"), result.summary

    return run


def test_options_are_scrolled_to_or_asked_for_and_none_is_taken_off(run, site, monkeypatch):
    monkeypatch.setattr(dropdowns, "_CLOSING_SECONDS", 0)
    steps = 'select "Item 7" from One; select Item 1, Item 3 from Many; select "Item 13" from Found'
    assert run(f'go to "{site.add(LISTS)}"; {steps}')[:2] == ("done", "Item 7|Item 1,Item 3|Item 13|")


def test_a_choice_that_was_not_made_fails(run, site, monkeypatch):
    monkeypatch.setattr(dropdowns, "_SECONDS", 0)
    for steps, said in [
        (f'go to "{site.add(LISTS)}"; type "Item 2" into One', "takes no text"),
        ('select "Item 2" from Deaf', 'not "Item 2"'),
        ("select Absent from Found", "The list has no Absent"),
    ]:
        status, title, summary = run(steps)
        assert (status, title, said in summary) == ("failed", "|Item 1||", True), summary


def test_radio_groups_sliders_and_dialogs(run, site):
    steps = 'select Yes from Milk; type "70" into the Volume slider; click Save; click Save; expect no dialog'
    status, title, summary = run(f'go to "{site.add(OTHERS)}"; {steps}')
    assert (status, title) == ("failed", "Milk6070Saved"), summary
    assert 'The window "Unsaved work" is open' in summary
