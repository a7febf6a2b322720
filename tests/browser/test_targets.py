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
        <td><input id=credit{n} size=4 value="{"Gold" * (n == 7)}"><td><input type=checkbox id=active{n}>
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
    <ul class=nav-tabs><li><a href=# id=tab>Boiler</a></ul><button>Boiler</button>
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
    <span role=option>Taxi <button id=untaxi class=pic aria-label="Remove item"></button></span>
    <i id=invite class=fa-user-plus></i> <i class=fa-bell-slash></i>
    <span id=info style="font-family: 'Material Icons'">info</span>
    <span>Hotel</span><span id=unhotel style=cursor:pointer>×</span>"""
PANEL = "position:fixed;background:#fff;padding:30px;"
OVERLAY = f"""<button>Save</button><div style="position:fixed;inset:0;background:#0006"></div>
    <div style="{PANEL}inset:30%"><h3>Rename</h3><i id=cross class=btn-close></i><input id=inner></div>"""
STACKED = f"""<div role=dialog aria-modal=true style="{PANEL}inset:40%;z-index:2"><button id=upper>OK</button></div>
    <div role=dialog aria-modal=true style="{PANEL}inset:10%;z-index:1"><button id=lower>OK</button></div>"""
TOOLTIP = """<button id=sort onmouseenter="tip.hidden = false" onmouseleave="tip.hidden = true">Sort</button><br>
    <button id=filter>Filter</button>
    <p id=tip hidden style="position:absolute;top:16px;padding:20px;background:#ffd">By date"""
GRID = """<style>[role=row] { display: flex } [role=row] > * { width: 99px }</style><div role=grid><div role=rowgroup>
    <div role=row><b role=columnheader>Item</b><b role=columnheader><button id=sort>Count</button></b></div>
    <div role=row><b role=gridcell><input size=2></b><b role=gridcell><input size=2></b></div></div>
    <div role=rowgroup><div role=row><b role=gridcell>Nut</b><b role=gridcell>2</b></div>
    <div role=row><b role=gridcell>Bolt</b><b role=gridcell id=bolts style=cursor:pointer></b></div></div></div>"""
BARE_ROWS = """<table><tr><td>Item<td>Count<td><tr><td>Nut<td id=nuts>2<td><button>Edit</button>
    <tr><td>Bolt<td id=bolts>5<td><button>Edit</button><tr><td>Cog<td>6<td><button>Edit</button>
    <tr><td>Pin<td>7<td><button>Purge</button></table>"""
HELP = """<div>Summary</div><div>It is shown in lists.</div><input id=summary>
    <div>Website <span style=margin-left:20px>https://</span><input id=site></div><input>
    <dl><dt>Title *<dd><input id=title></dl><div>Script</div>
    <div id=code style="cursor:text;height:60px"><textarea style=opacity:0;width:1px></textarea></div>
    <h4>Payment</h4><input type=radio> Credit card <label><input type=radio id=other>Other</label>
    <h4>Delivery</h4><label><input type=radio>Other</label>"""
CLOSABLE = f"""<input><div style="{PANEL}inset:30%"><b>Rename</b>
    <span id=cross style=float:right;cursor:pointer>×</span><p><input id=inner></div>"""
TIPS = """<p id=tip hidden style=position:absolute;margin:0></p><script>onmouseover = ({target}) => {
    const {right, top} = target.getBoundingClientRect(); tip.hidden = !target.tip; tip.textContent = target.tip;
    tip.style.left = right + 9 + "px"; tip.style.top = top + "px" }</script>
    <p>Ada <i id=a class=box></i><p>Bob <i id=b class=box></i><script>a.tip = b.tip = "Archive"</script>"""
INDIRECT = """<table><tr><td><a href=#>Motto</a><td><input id=motto></table><table>
    <tr><th>Phone<td><select><option>+44</select><td><input id=phone></table>
    <a href=# id=lunch style=display:flex><div><b>kim</b></div><div><div>Team lunch</div><div>At noon</div></div></a>
    <p><input type=file multiple id=files onclick="return false">
    <p><button>Save draft</button><button id=more><i class=icon-arrow-up></i></button>
    <div role=toolbar aria-label=Tools><button>Options</button></div>
    <div role=menu><b role=menuitem id=item>Options</b></div>"""
STAND_INS = """<label for=team>Team</label><div><a href=# id=drawn style=display:block>Sales</a></div>
    <select id=team hidden><option>Sales<option>Support</select>
    <table><tr><th>Tags<td><span>Office</span> <input id=tags aria-label="Type a value"></table>
    <p><label for=first>Name</label><br><input id=first placeholder=Kim>
    <p><label for=first>Name</label><br><input id=second placeholder=Kim>
    <p><input type=checkbox id=shown> <input type=checkbox style=opacity:0> Nightly
    <div>Page</div><div><select><option>Main</select> <input id=page></div>
    <p><label><input type=radio>Range</label> <input id=range>
    <p><a href=# title=Browse>orders</a><table><tr><th>orders<td><a href=# id=browse>Browse</a></table>
    <p><button>Publish</button><button id=more><i class=icon-arrow-up></i>
    <span style="position:absolute;clip:rect(0,0,0,0)">More actions</span></button>"""
PAGES = {
    "stand-ins": (
        STAND_INS,
        {
            "the Team dropdown": "drawn",
            "the Tags field": "tags",
            "the Name field": "first",
            "the Page field": "page",
            'Browse in the row of "orders"': "browse",
            "the Range field": "range",
            "the second Name field": "second",
            "the checkbox in the row of Nightly": "shown",
            "the arrow right of Publish": "more",
        },
    ),
    "indirect": (
        INDIRECT,
        {
            "the Motto field": "motto",
            "the Phone field": "phone",
            '"Team lunch"': "lunch",
            '"Choose Files"': "files",
            'the arrow right of "Save draft"': "more",
            "Options": "item",
            "the down arrow": None,
        },
    ),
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
            "Delete in the row of Gold": "delete7",
            "Delete in the row where Limit is 20": "delete2",
            'the Limit of "Person 5"': "limit5",
            'the Price cell in the row of "Person 2"': None,
            'the Limit cell in the row of "Person 99"': None,
        },
    ),
    "split table": (SPLIT_TABLE, {"the Count cell in the row of Nut": "nuts"}),
    "grid": (GRID, {"the Count cell in row 2": "bolts", "the Count header": "sort"}),
    "bare rows": (
        BARE_ROWS,
        {"the Count cell in the first row": "nuts", "the Count cell in row 2": "bolts", "Edit in the row of Pin": None},
    ),
    "help": (
        HELP,
        {
            "the Summary field": "summary",
            "the Website field": "site",
            "the Title field": "title",
            "the Script editor": "code",
            "Other under Payment": "other",
        },
    ),
    "closable": (CLOSABLE, {"the field in the dialog": "inner", 'the × in "Rename"': "cross"}),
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
            "the Boiler tab": "tab",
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
            "the add user button": "invite",
            'the × in "Taxi"': "untaxi",
            "the info icon": "info",
            "the print icon": None,
            "the bell icon": None,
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


def test_a_tooltip_hides_no_target_and_names_an_icon(work_dir, site):
    with Harness("browser", work_dir=work_dir, timeout=60, settings={"browser.timeout": 90}) as gui:
        result = gui.run(f'go to "{site.add(TELL + TOOLTIP)}"; click Sort; click Filter')
        assert (result.success, clicked(gui)) == (True, "filter"), result.summary
        result = gui.run(f'go to "{site.add(TELL + TIPS)}"; click Archive in the row of Bob')
        assert (result.success, clicked(gui)) == (True, "b"), result.summary


def test_an_editor_that_draws_its_text_is_not_taken_for_empty(gui, site):
    gui.run(f'go to "{site.add(HELP)}"')
    assert not gui.run("expect the Script editor to be empty").success


def test_a_link_that_is_greyed_by_its_style_is_not_clicked(gui, site):
    gui.run(f'go to "{site.add("<a href=# class=disabled>Next</a> <a href=# style=cursor:not-allowed>Last</a>")}"')
    assert [gui.run(f"click {label}").reason for label in ("Next", "Last")] == ["disabled"] * 2


def test_a_text_below_the_fold_is_not_absent(gui, site):
    gui.run(f'go to "{site.add("<p style=margin-bottom:3000px>Orders<p>Payment failed")}"')
    assert [gui.run(f'expect no "{text}"').success for text in ("Payment failed", "Refunded")] == [False, True]
