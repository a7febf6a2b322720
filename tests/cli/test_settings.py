from pathlib import Path

import pytest

from gui_harness.core.errors import UsageError
from gui_harness.session.settings import load_settings

SAMPLE = (Path(__file__).parents[1] / "samples" / "settings-v1.toml").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_frozen_sample_opens(home, encoding):
    (home / "settings.toml").write_text(SAMPLE, encoding=encoding, newline="\r\n")
    settings = load_settings()
    assert (settings.desktop, settings.max_steps, settings.disable) == ("sandbox", 30, ("yolo",))
    assert settings.plugins == {"ocr": {"engine": "tesseract"}}


def test_arguments_beat_variables_which_beat_the_file(home, monkeypatch):
    (home / "settings.toml").write_text(SAMPLE)
    monkeypatch.setenv("GUI_AGENT_MODEL", "from/variable")
    monkeypatch.setenv("GUI_AGENT_MAX_STEPS", "7")
    monkeypatch.setenv("GUI_AGENT_SET", "sandbox.size=800x600")
    settings = load_settings(model="from/argument", desktop=None)
    assert (settings.model, settings.max_steps, settings.desktop) == ("from/argument", 7, "sandbox")
    assert settings.plugins == {"ocr": {"engine": "tesseract"}, "sandbox": {"size": "800x600"}}


def test_a_key_in_the_environment_selects_no_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "lying-around")
    assert load_settings().model is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('modle = "x"', 'Did you mean "model"'),
        ("max_steps = -1", "max_steps cannot be -1"),
        ("model = x", "line 1"),
        ("version = 2", "Upgrade"),
    ],
)
def test_a_faulty_file_is_named(home, text, message):
    (home / "settings.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_settings()
