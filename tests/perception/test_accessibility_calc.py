import pytest

from gui_harness.core.keys import parse_chord
from gui_harness.perception.accessibility.sheets import cell_name, fits_grid
from tests.support.desktop import open_sandbox, start, wait_until
from tests.support.scenes import watching

SHEET = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
  xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
  xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
  office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="Stock">{}</table:table></office:spreadsheet></office:body>
</office:document>"""


def row(*texts, attributes=""):
    cells = (f'<table:table-cell office:value-type="string"><text:p>{t}</text:p></table:table-cell>' for t in texts)
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


@pytest.fixture(scope="module")
def calc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    hidden = row("hidden", attributes='table:visibility="collapse" table:number-rows-repeated="400"')
    (folder / "stock.fods").write_text(SHEET.format(row("Item", "Price") + row("Pear", "4") + hidden + row("Total")))
    with open_sandbox(folder) as desktop, watching(desktop) as gui:
        start(desktop, "libreoffice", "--calc", "stock.fods")
        yield gui


def await_cursor(gui, name):
    """The name box must agree, where there is one. LibreOffice 25.2 leaves the toolbars' fields out of its tree."""

    def arrived():
        elements = gui.all()
        fields = [element.value for element in elements if element.role == "field"]
        focused = [element.name for element in elements if "focused" in element.states]
        return focused == [name] and (name in fields or not fields)

    wait_until(arrived, 60)


@pytest.fixture
def gui(calc):
    calc.find("table")
    calc.desktop.press(parse_chord("ctrl+home"))
    await_cursor(calc, "A1")
    calc.find("cell", "A1", value="Item")
    return calc


@pytest.mark.parametrize(("row", "column", "name"), [(0, 0, "A1"), (9, 25, "Z10"), (0, 26, "AA1"), (1, 16383, "XFD2")])
def test_cells_are_named_as_the_sheet_names_them(row, column, name):
    assert cell_name(row, column) == name


def test_the_cells_in_view_have_their_values_and_hidden_rows_are_left_out(gui):
    values = {cell.name: cell.value for cell in gui.all("cell")}
    assert [values[name] for name in ("B1", "A2", "B2", "C2", "A403")] == ["Price", "Pear", "4", "", "Total"]
    assert "A3" not in values


@pytest.mark.parametrize("name", ["B2", "E410"])
def test_a_click_on_a_cell_lands_in_that_cell(gui, name):
    gui.click("cell", name)
    await_cursor(gui, name)


def test_rows_that_are_off_the_drawn_grid_are_not_believed(gui):
    def fit():
        scene = gui.scene()
        starts, area = sorted({cell.box.y0 for cell in scene.of_role("cell")}), gui.find("table").box
        return starts and not fits_grid([start - 25 for start in starts], scene.frame, area)

    wait_until(fit)


def test_a_typed_formula_shows_its_result(gui):
    cell = gui.find("cell", "D2")
    gui.desktop.click(cell.box.center)
    await_cursor(gui, "D2")
    gui.desktop.type_text("=6*7\n")
    gui.find("cell", "D2", value="42")
    assert (cell.live.refresh().name, cell.live.refresh().value) == ("D2", "42")


def test_the_far_end_of_the_sheet_is_read(gui):
    # To the name box.
    gui.desktop.press(parse_chord("ctrl+shift+f5"))
    wait_until(lambda: "focused" not in gui.find("cell", "A1").states)
    gui.desktop.type_text("AB900000\n")
    gui.click("cell", "AB900001")
    await_cursor(gui, "AB900001")
    assert not gui.all("cell", "A1")


def test_the_toolbar_is_read_and_the_menu_bar_only_once(gui):
    (bold,) = gui.all(name="Bold")
    for each in (bold, *gui.all("field", "Font Name")):
        assert ("toolbar", "Formatting") in each.within
    assert len(gui.all("menu", "Format")) == 1
