import pytest

from gui_harness import Harness, HarnessError
from gui_harness.core.errors import PluginUnavailable
from gui_harness.perception.ocr import scripts
from gui_harness.perception.ocr.reader import CachingReader
from tests.support.pictures import Picture, names

LABELS = {
    "Cyrillic": ("DejaVu Sans", ["Открыть", "Сохранить как"]),
    "Greek": ("DejaVu Sans", ["Αρχείο", "Αποθήκευση ως"]),
    "Korean": ("Noto Sans CJK KR", ["파일", "사용자 이름"]),
    "Arabic": ("DejaVu Sans", ["عرض", "طلب جديد"]),
}


@pytest.fixture
def shot(tmp_path):
    picture = Picture(family="DejaVu Sans", size=16).row(10, 10, ["Открыть", "Закрыть", "OK"], gap=60)
    picture.image.save(tmp_path / "shot.png")
    return f"image:{tmp_path / 'shot.png'}"


@pytest.mark.parametrize("script", LABELS)
def test_a_script_is_read_once_a_label_in_it_is_sought(reader, script):
    family, labels = LABELS[script]
    frame = Picture(family=family, size=18).row(10, 10, [*labels, "Print"], gap=50).frame
    reader.read(frame, wanted=labels[:1])
    assert names(reader.read(frame)) == [*labels, "Print"]


def test_a_check_reads_its_script_and_so_does_a_target(shot):
    with Harness(shot) as gui:
        assert "Закрыть" not in names(gui.observe().elements)
        assert gui.run('expect "Закрыть"').success
        assert gui.locate('"Открыть"').x < 100
        assert gui.locate('"ОК"').element.name == "OK"


def test_missing_data_names_the_command_that_installs_it(shot, monkeypatch):
    monkeypatch.setattr(scripts, "installed_languages", lambda: ["eng"])
    with Harness(shot) as gui, pytest.raises(HarnessError, match=r"To read Cyrillic from pixels, run: .*tesseract"):
        gui.locate('"Закрыть"')


def test_a_failing_tesseract_leaves_the_rest_readable(engine, monkeypatch):
    def fail(*arguments):
        raise PluginUnavailable("tesseract said: no")

    monkeypatch.setattr(scripts, "read_strips", fail)
    notices = []
    reader = CachingReader([("rapidocr", lambda: engine)], notify=notices.append)
    assert names(reader.read(Picture().row(10, 10, ["Preferences"], gap=0).frame, wanted=["Вид"])) == ["Preferences"]
    assert notices == ["Cyrillic is not read from pixels, since tesseract said: no"]
