"""What a person would take a description to mean, on pages that say little about themselves."""

import pytest

from gui_harness import Harness

TELL = """<style>body { font: 14px sans-serif } i, .pic { display: inline-block; width: 16px; height: 16px;
    cursor: pointer } .card { display: inline-block; width: 200px } td { padding: 2px 20px }</style>
    <script>document.title = "";
    addEventListener("click", e => { document.title = "id_" + e.target.closest("[id]")?.id }, true)</script>"""
TABLE = (
    """<h2>Accounts</h2><table><thead><tr><th rowspan=2>Name<th colspan=2>Money<th rowspan=2>Active<th rowspan=2>
    <tr><th><a href=#>Limit</a> ▲<th>Credit<tbody>"""
    + "".join(
        f"""<tr><td valign=top><a href=# id=name{n}>Person {n}</a><br>of<br>Leeds<td id=limit{n}>{n * 10 or ""}
        <td><input id=credit{n} size=4><td><input type=checkbox id=active{n}>
        <td><i id=edit{n} class="fa fa-pencil-alt"></i> <button id=delete{n}>Delete</button>"""
        for n in range(30)
    )
    + "</table>"
)
SPLIT_TABLE = """<div><div><table><colgroup><col width=99><col width=99></colgroup><tr><th>Item<th>Count</table></div>
    <div><table><colgroup><col width=99><col width=99></colgroup><tr><td>Nut<td id=nuts>3</table></div></div>"""
BOXES = """<style>.r > * { display: inline-block; width: 120px }</style>
    <div class=r><b>Item</b><b>Count</b><b>Price</b></div>
    <div class=r><span>Nut</span><span id=nuts>3</span><span>9</span></div>
    <div class=r><span>Bolt</span><span></span><span id=bolts>12</span></div>"""
FORM = """<table><tr><th>Surname<td><input id=surname><tr><th>Town<td><input id=town></table>
    <p>Size</p><p><label><input type=radio id=small>Small</label> <label><input type=radio id=other1>Other</label></p>
    <p>Colour</p><p><label><input type=radio>Red</label> <label><input type=radio id=other2>Other</label></p>
    <p>Message</p><div><button>B</button><button>I</button></div>
    <div contenteditable id=message style=height:50px></div>
    <p><input placeholder=Search id=query> <button id=search>Search</button> <input type=password id=secret>
    <a href=# id=history>History [h]</a> <button id=tip data-bs-original-title=Archive class=pic></button>"""
SECTIONS = """<h2>Shipping</h2><p><input aria-label=Street id=shipping>
    <h2>Billing</h2><p><input aria-label=Street id=billing>
    <button>Copy</button><h2>Shop</h2><div class=card><b>Mug</b><p>Blue<p>Tall<p><button id=mug>Buy</button></div>
    <div class=card><b>Cup</b><p>Red<p>Low<p><button id=cup>Buy</button></div>
    <div class=card><b>Jug</b><p>Green<p>Wide<p>Sold out</div>"""
ICONS = """<button id=menu><span class="navbar-toggler-icon pic"></span></button>
    <button id=bin><svg width=16 height=16><use href="sprite.svg#icon-trash"/></svg></button>
    <button id=gear><img src="/img/cog_16.png" width=16 height=16 alt=""></button>
    <button id=more><i style="font-family: 'Material Icons'; overflow: hidden">more_vert</i></button>
    <button id=new><i style="font-family: 'Material Icons'; overflow: hidden">add</i> New</button>
    <p><span role=button id=travel>Travel <i id=untravel class=tag-close></i></span>
    <span>Hotel</span><span id=unhotel style=cursor:pointer>×</span>"""
PANEL = "position:fixed;background:#fff;padding:30px;"
OVERLAY = f"""<button>Save</button><div style="position:fixed;inset:0;background:#0006"></div>
    <div style="{PANEL}inset:30%"><h3>Rename</h3><i id=cross class=btn-close></i><input id=inner></div>"""
STACKED = f"""<div role=dialog aria-modal=true style="{PANEL}inset:40%;z-index:2"><button id=upper>OK</button></div>
    <div role=dialog aria-modal=true style="{PANEL}inset:10%;z-index:1"><button id=lower>OK</button></div>"""
TOOLTIP = """<button id=sort onmouseenter="tip.hidden = false" onmouseleave="tip.hidden = true">Sort</button><br>
    <button id=filter>Filter</button>
    <p id=tip hidden style="position:absolute;top:16px;padding:20px;background:#ffd">By date"""
PAGES = {
    "table": (
        TABLE,
        {
            'the Limit cell in the row of "Person 2"': "limit2",
            'the Limit cell in the row of "Person 0"': "limit0",
            'the Credit field in the row of "Person 3"': "credit3",
            'the checkbox in the Active column in the row of "Person 1"': "active1",
            'the edit icon in the row of "Person 4" in the Accounts table': "edit4",
            'Limit in the row of "Person 28"': "limit28",
            "Delete in the second row": "delete1",
            "the Limit cell in the last row": "limit29",
            'the Price cell in the row of "Person 2"': None,
            'the Limit cell in the row of "Person 99"': None,
        },
    ),
    "split table": (SPLIT_TABLE, {"the Count cell in the row of Nut": "nuts"}),
    "boxes": (BOXES, {"the Count cell in the row of Nut": "nuts", "Price in the row of Bolt": "bolts"}),
    "form": (
        FORM,
        {
            "the Town field": "town",
            'Other in "Size"': "other1",
            'Other in "Colour"': "other2",
            'Red in "Size"': None,
            "the Message editor": "message",
            "Search": "search",
            "the Search field": "query",
            "the 2nd text box": "town",
            "the password field": "secret",
            '"History"': "history",
            "Archive": "tip",
        },
    ),
    "sections": (
        SECTIONS,
        {
            "the Street field in Billing": "billing",
            "the Street field in the Shipping section": "shipping",
            "Copy in Shipping": None,
            'Buy for "Cup"': "cup",
            'Buy in the "Mug" card': "mug",
            'Buy in "Jug"': None,
        },
    ),
    "icons": (
        ICONS,
        {
            "the menu button": "menu",
            "the delete icon": "bin",
            "the settings button": "gear",
            "the ⋮ button": "more",
            '"New"': "new",
            'the × in "Travel"': "untravel",
            "Hotel's x": "unhotel",
            "the print icon": None,
        },
    ),
    "overlay": (OVERLAY, {"the field in the dialog": "inner", 'the × in "Rename"': "cross", "Save": None}),
    "stacked": (STACKED, {"OK": "upper"}),
}


@pytest.fixture(scope="module")
def gui(work_dir):
    with Harness("browser", work_dir=work_dir, timeout=0, settings={"browser.timeout": 90}) as gui:
        yield gui


def clicked(gui):
    return next(each.title for each in gui.session.desktop.windows() if each.kind == "normal").removeprefix("id_")


@pytest.mark.parametrize("page", PAGES)
def test_a_description_means(page, gui, site):
    html, meanings = PAGES[page]
    gui.run(f'go to "{site.add(TELL + html)}"')
    got = {}
    for description in meanings:
        result = gui.run(f"click {description}")
        refusal = None if result.reason == "not_found" else result.summary
        got[description] = clicked(gui) if result.success else refusal
    assert {description: id for description, id in got.items() if id != meanings[description]} == {}


def test_a_tooltip_under_the_resting_pointer_hides_nothing(work_dir, site):
    with Harness("browser", work_dir=work_dir, timeout=20, settings={"browser.timeout": 90}) as gui:
        result = gui.run(f'go to "{site.add(TELL + TOOLTIP)}"; click Sort; click Filter')
        assert (result.success, clicked(gui)) == (True, "filter"), result.summary


def test_a_text_below_the_fold_is_not_absent(gui, site):
    gui.run(f'go to "{site.add("<p style=margin-bottom:3000px>Orders<p>Payment failed")}"')
    assert [gui.run(f'expect no "{text}"').success for text in ("Payment failed", "Refunded")] == [False, True]
