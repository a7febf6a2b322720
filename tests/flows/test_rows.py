import pytest

from gui_harness.core.errors import UsageError
from gui_harness.flows import rows
from gui_harness.flows.rows import read_rows

WANTED = [{"first_name": "Åsa", "town": "Oslo"}, {"first_name": "Bo", "town": ""}]


@pytest.fixture
def read(tmp_path):
    def read(content, needed=("first_name", "town"), optional=()):
        (tmp_path / "rows.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return [row.variables for row in read_rows(tmp_path / "rows.csv", needed, optional).rows]

    return read


@pytest.mark.parametrize(
    "content",
    [
        "first_name,town\nÅsa,Oslo\nBo,\n",
        "\ufeff First Name ;TOWN:\r\nÅsa;Oslo\r\n;\r\n\r\nBo\r\n\x1a",
        "FirstName\tTown\rÅsa\tOslo\rBo\t".encode("utf-16"),
        "first-name|town\nÅsa|Oslo\nBo|\n".encode("cp1252"),
        "```csv\nfirst name,town\nÅsa,Oslo\nBo,\n```\n",
        "sep=:\nfirst name:town\nÅsa:Oslo\nBo:\n",
        'Customers, by "town",,\n"Made" today\n\n,first name,town,\n,Åsa,Oslo,,,\n,Bo,,\n',
        'first name, town\nÅsa, "Oslo"\nBo, \n',
        'note,note,town,first name\n"a\nb",c,Oslo,Åsa\nnote,note,town,first name\n,,,Bo\n',
    ],
)
def test_files_as_people_save_them(read, content):
    assert read(content) == WANTED


def test_values_stand_as_they_are(read):
    values = ["007", " a ", "${town}", '=1+2; click "Delete"', "1,50"]
    quoted = "".join('"{}",x\n'.format(value.replace('"', '""')) for value in values)
    assert [row["first_name"] for row in read(f"first name,town\n{quoted}")] == values


def test_a_lone_column_may_hold_any_delimiter(read):
    assert read('Town\nOslo, Norway\n"a;b"\nTown\n', ["town"]) == [
        {"town": each} for each in ("Oslo, Norway", "a;b", "Town")
    ]


def test_a_title_that_names_the_variable_is_not_the_header(read):
    assert read("Town\n\nid;town\n1;Oslo\n", ["town"]) == [{"town": "Oslo"}]


def test_a_variable_with_a_value_needs_no_column(read):
    assert read("town\nOslo\n", [], ["first_name", "town"]) == [{"town": "Oslo"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("first name,town\n", "no rows"),
        ("frist name,town\nA,B\n", 'No column is named for ..first_name.*Rename "frist name"'),
        ("first name,town,Town\nA,B,C\n", "Columns 2 and 3"),
        ("first name,town\nA,B\nKing, Ada,London\n", "line 3: It has 3 cells"),
        ('first name,town\nA,B\n"C,D\nE,F\n', "line 3: A quote is not closed"),
        (f"first name,town\nA,{'x' * 200_000}\n", "line 2: A cell is over the limit"),
        ("first name,town" + ",x" * 1000 + "\nA,B\n", "1,000 columns"),
        ("first name,town\nA,1\nTotal,1\n", 'line 3: "Total" looks like a total'),
        ("first name,town\nA,1\n\n(1 row)\n", "line 4: .* looks like a total or a note"),
        ("first name,town\n,[km]\nA,1\n", "line 2: It looks like units"),
        ("first name,town\nA,\x1b[32mB\n", "line 2: U.001B cannot be typed"),
        (b"PK\x03\x04\x00\x00", "not plain text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS", 2)
    with pytest.raises(UsageError, match="limit of 2 rows"):
        read("first name,town\n" + "A,B\n" * 3)
