"""Dates, codes, trees, cells and native lists, on one page that tells its title what it holds."""

import pytest

from gui_harness import Harness
from gui_harness.controls import choices

PAGE = """<style>p { margin: 4px } #code input { width: 20px }
    #sheet { position: absolute; background: #fff; left: 400px }
    #days { display: grid; grid-template-columns: repeat(7, 28px) } td { border: 1px solid; width: 90px }</style>
    <p><label>Born <input id=born type=date></label> <label>Due <input id=due placeholder=DD/MM/YYYY></label>
    <p><label>Folder <input id=folder value=05.01.2024></label>
    <label>Pickup <input id=pickup readonly onclick=turn(0)></label>
    <div id=sheet hidden><button onclick=turn(-1)>‹</button> <b id=month></b> <button onclick=turn(1)>›</button>
    <div id=days></div></div>
    <p id=code><input aria-label=Code maxlength=1> <input maxlength=1> <input maxlength=1> <input maxlength=1>
    <p><label>Size <select id=size onchange="selectedIndex = 0"><option>Small<option>Large</select></label>
    <label style=cursor:pointer>Dock</label> <select id=dock><option>North<option>West</select>
    <label>Extras <select id=extras multiple><option selected>Cup<option selected>Lid<option>Straw</select></label>
    <p><b role=combobox aria-expanded=false onclick="goals.hidden = false">Goal</b> <span id=goal>None</span></p>
    <div id=goals role=listbox hidden style="position: absolute; background: #fff"
      onclick="hidden = true; goal.textContent = event.target.textContent"><p role=option>Fast<p role=option>Safe</div>
    <button onclick="rest.hidden = !rest.hidden">Advanced ▼</button><p id=rest hidden>Folded away</p>
    <details id=more><summary>More</summary>Hidden</details>
    <table role=grid><tr><td role=gridcell>Grace<td role=gridcell id=limit ondblclick=edit(this)>200</table>
    <button onpointerenter="dock.selectedIndex = 0" onclick="document.title = 'sent'">Send</button><script>
    let first = new Date(2030, 11, 1);
    function turn(months) {
      first = new Date(first.getFullYear(), first.getMonth() + months, 1);
      month.textContent = first.toLocaleString("en", {month: "long", year: "numeric"});
      days.innerHTML = Array.from({length: 28}, (_, n) => `<button>${n + 1}</button>`).join("");
      sheet.hidden = false;
    }
    days.onclick = e => { pickup.value = `${e.target.textContent} ${month.textContent}`; sheet.hidden = true };
    code.oninput = e => e.target.nextElementSibling?.focus();
    function edit(cell) {
      cell.innerHTML = `<input size=5 value=${cell.textContent}>`;
      cell.firstChild.focus();
      cell.firstChild.onchange = e => setTimeout(() => cell.textContent = e.target.value);
    }
    const held = {
      dates: () => [born, due, folder, pickup].map(each => each.value),
      code: () => [...code.children].map(each => each.value),
      extras: () => [...extras.selectedOptions].map(each => each.value),
      rest: () => rest.hidden, more: () => more.open, goal: () => goal.textContent, limit: () => limit.textContent,
    };
    onhashchange = () => document.title = `=${held[location.hash.slice(1).replace(/\\d/, "")]()}`</script>"""


@pytest.fixture(scope="module")
def gui(work_dir):
    with Harness("browser", work_dir=work_dir, timeout=0.3, settings={"browser.timeout": 90}) as gui:
        yield gui


@pytest.fixture(scope="module")
def page(gui, site):
    address = site.add(PAGE)
    gui.session.desktop.go_to(address)
    return address


@pytest.mark.parametrize(
    ("steps", "part", "held"),
    [
        (
            'type "2031-02-03" into Born; type "2031-02-03" into Due; type "2031-02-03" into Folder; '
            'type "2031-02-03" into Pickup',
            "dates",
            "2031-02-03,03/02/2031,2031-02-03,3 February 2031",
        ),
        ('type "48-29" into Code', "code", "4,8,2,9"),
        ("select Safe from Goal", "goal", "Safe"),
        ("deselect Cup from Extras", "extras", "Lid"),
        ("select nothing from Extras", "extras2", ""),
        ("expand More; expand More", "more", "true"),
        ("expand Advanced; expand Advanced", "rest", "false"),
        ("collapse More", "more2", "false"),
        ('type "250" into the cell right of Grace and press enter', "limit", "250"),
    ],
)
def test_a_value_is_set_in_one_step_and_confirmed(gui, page, steps, part, held):
    result = gui.run(steps)
    assert (result.success, result.history[0].effect, result.unconfirmed) == (True, "confirmed", []), result.summary
    told = gui.run(f'go to "{page}#{part}"; expect the window "={held}" within 30 seconds')
    assert (told.success, gui.session.desktop.windows()[0].title) == (True, f"={held}")


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("select Large from Size", 'shows "Small", and not "Large"'),
        ("select West from Dock; hover Send; click Send", 'was set to "West", and now holds "North"'),
        ("select Straw from Extras; select nothing", "nothing was cleared"),
        ("expand Send", "not something that folds"),
    ],
)
def test_a_value_that_does_not_hold_stops_the_run(gui, page, monkeypatch, steps, said):
    monkeypatch.setattr(choices, "_SECONDS", 0)
    result = gui.run(steps)
    assert (result.status, said in result.summary) == ("failed", True), result.summary
    assert gui.session.desktop.windows()[0].title != "sent"


def test_a_tag_is_taken_off_by_its_delete_icon_and_the_form_is_sent(gui, site):
    tags = """<label for=tags>Tags</label><div style="display: flex; border: 1px solid; width: 400px">
      <input id=tags role=combobox aria-expanded=false aria-label=Tags onclick="offers.hidden = false"
        style="border: 0; flex: 1"></div>
      <div id=offers role=listbox hidden><p role=option>Travel<p role=option>Hotel</div>
      <button onclick="document.title = held()">Send</button><script>
      const held = () => [...document.querySelectorAll(".tag b")].map(each => each.textContent).join(", ");
      const rename = () => tags.ariaLabel = `Selected ${held()}. Tags`;
      offers.onclick = ({target}) => {
        tags.insertAdjacentHTML("beforebegin", `<span class=tag role=button><b>${target.textContent}</b>
          <svg width=12 height=12><title>Delete</title><path d="M0 0h12v12H0z"/></svg></span>`);
        const tag = tags.previousElementSibling;
        tag.lastElementChild.onclick = () => (tag.remove(), rename());
        offers.hidden = true;
        rename();
      }</script>"""
    result = gui.run(f'go to "{site.add(tags)}"; select Travel, Hotel from Tags; deselect Travel; click Send')
    assert (result.success, gui.session.desktop.windows()[0].title) == (True, "Hotel"), result.summary


def test_a_page_that_answers_typing_a_moment_later_is_waited_for(gui, site):
    late = """<label>Count <input oninput="setTimeout(() => total.value = value * 2, 60)"></label>
      <label>Total <input id=total value=0></label>"""
    result = gui.run(f'go to "{site.add(late)}"; type "4" into Count; read the Total field as total')
    assert result.values == {"total": "8"}, result.summary


@pytest.mark.parametrize("modal", [True, False])
def test_a_date_is_picked_and_accepted_where_typed_text_is_not_taken_in(gui, site, modal):
    picker = f"""<label>Due <input id=due placeholder=DD/MM/YYYY onclick=show()></label>
      <button onclick="document.title = `=${{stored}}`" onfocus="sheet.hidden = true">Send</button>
      <div id=sheet hidden {"role=dialog aria-modal=true" * modal} style="position: absolute; background: #fff">
        <button id=back>‹</button> <b id=month></b> <button onclick=turn(1)>›</button>
        <div id=days style="display: grid; grid-template-columns: repeat(7, 28px)"></div>
        <button onclick="due.value = stored = chosen; sheet.hidden = true">OK</button></div><script>
      let [stored, chosen, first] = ["", "", new Date(2031, 0, 1)];
      function turn(months) {{
        first = new Date(2031, first.getMonth() + months, 1);
        month.textContent = first.toLocaleString("en", {{month: "long", year: "numeric"}});
        days.innerHTML = Array.from({{length: 28}}, (_, n) => `<button>${{n + 1}}</button>`).join("");
      }}
      const show = () => (turn(0), sheet.hidden = false);
      due.onkeydown = e => e.key === "Tab" && (e.preventDefault(), back.focus());
      days.onclick = e => chosen = `${{e.target.textContent}} ${{month.textContent}}`</script>"""
    result = gui.run(f'go to "{site.add(picker)}"; type "2031-02-03" into Due; click Send')
    assert (result.success, gui.session.desktop.windows()[0].title) == (True, "=3 February 2031"), result.summary


def test_a_list_is_chosen_from_while_the_words_beside_it_change(gui, site):
    clock = """<select aria-label=Dock onpointerenter="left.textContent = '59 s'" onchange="document.title = value">
      <option>North<option>West</select> <span id=left>60 s</span>"""
    result = gui.run(f'go to "{site.add(clock)}"; select West from Dock')
    assert (result.success, gui.session.desktop.windows()[0].title) == (True, "West"), result.summary
