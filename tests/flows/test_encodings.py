import pytest

from gui_harness.core.errors import UsageError
from gui_harness.flows.rows import read_rows
from tests.support.command import gui_agent

FOREIGN = [
    ("cp1251", "cp1251", "Иван Петров,Москва"),
    ("shift_jis", "cp932", "山田太郎,東京"),
    ("gbk", "gb18030", "张伟,北京"),
    ("cp1253", "cp1253", "Γιώργος,Αθήνα"),
]


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as, **options):
        (tmp_path / "rows.csv").write_bytes(f"name,town\r\n{text}\r\n".encode(saved_as))
        return ",".join(read_rows(tmp_path / "rows.csv", ["name"], **options).rows[-1].cells)

    return read


@pytest.mark.parametrize("before", ["", "Ada,London\r\n" * 3000], ids=["short", "after much ASCII"])
@pytest.mark.parametrize(("saved_as", "named", "row"), FOREIGN)
def test_another_code_page_is_refused_until_it_is_named(read, saved_as, named, row, before):
    with pytest.raises(UsageError, match=f"--encoding {named}"):
        read(before + row, saved_as)
    assert read(before + row, saved_as, encoding=named) == read(before + row, saved_as, encoding=saved_as) == row


@pytest.mark.parametrize(
    "row", ["José,Málaga", "Zoë,Köln", "Søren,Århus", "Françoise,Besançon", "Peña,€5", "O’Neil,“Cork”", "Þór,20°C"]
)
def test_windows_1252_needs_no_flag(read, row):
    assert read(row, "cp1252") == row


def test_a_mark_overrules_the_flag(read):
    assert read("Иван,Москва", "utf-8-sig", encoding="cp1251") == "Иван,Москва"


@pytest.mark.parametrize(
    ("name", "said"), [("klingon", "no encoding"), ("hex", "no encoding"), ("ascii", "not in ascii")]
)
def test_a_wrong_name_is_told(read, name, said):
    with pytest.raises(UsageError, match=said):
        read("Иван,Москва", "cp1251", encoding=name)


def test_the_command_takes_the_flag(tmp_path):
    from PIL import Image

    Image.new("RGB", (20, 20)).save(tmp_path / "blank.png")
    (tmp_path / "a.flow").write_text('expect the file "${name}" to exist')
    (tmp_path / "Иван Петров").touch()
    (tmp_path / "rows.csv").write_bytes("name\nИван Петров\n".encode("cp1251"))
    command = ("replay", "a.flow", "--each", "rows.csv", "--image", "blank.png")
    refused = gui_agent(*command, cwd=tmp_path)
    assert (refused.returncode, "--encoding cp1251" in refused.stderr) == (2, True)
    assert gui_agent(*command, "--encoding", "cp1251", cwd=tmp_path).returncode == 0
