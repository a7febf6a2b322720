from pathlib import Path

import pytest

from gui_harness.core.errors import UsageError
from gui_harness.core.model import Profile
from gui_harness.models.profiles import profile_for

SAMPLE = (Path(__file__).parents[1] / "samples" / "models-v1.toml").read_text()


def test_built_in_profiles_match_behind_any_provider():
    assert profile_for("openai/unheard-of") == Profile()
    assert profile_for("openrouter/google/Gemini-2.5-pro").coordinates == "yx_thousandths"
    assert profile_for("groq/openai/gpt-oss-20b") == Profile(sees_images=False, zoom=False)
    assert profile_for("dashscope/qwen3.7-plus") == Profile("point_2d", zoom=False, candidates=False)
    assert profile_for("anthropic/claude-haiku-4-5").max_side < profile_for("anthropic/claude-opus-4-7").max_side


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_users_file_goes_on_top(home, encoding):
    (home / "models.toml").write_bytes(SAMPLE.replace("\n", "\r\n").encode(encoding))
    assert profile_for("openai/house-model") == Profile("unit", 1280, 1_000_000, 500_000, True, False, False, False)
    assert profile_for("gemini/gemini-2.5-pro") == Profile("yx_thousandths", max_side=1024)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "Update gui-harness"),
        ('version = "one"', "version = 1"),
        ("[models", "not valid TOML"),
        ("zoom = false", '"zoom" is out of place'),
        ("[models.gpt-5.5]\nzoom = false", "Quote the name"),
        ("[models.a]\nzom = false", 'no setting "zom"'),
        ('[models.a]\nzoom = "no"', "true or false"),
        ("[models.a]\nmax_side = 0", "from 200"),
        ('[models.a]\ncoordinates = ["unit"]', "one of pixels"),
    ],
)
def test_a_fault_names_the_file_and_the_fix(home, text, message):
    (home / "models.toml").write_text(text)
    with pytest.raises(UsageError, match=f"models.toml.*{message}"):
        profile_for("any")
