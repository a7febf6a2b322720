"""The icon model, and the words for what it tells apart. training/README.md is its model card."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from gui_harness.core.frame import Pixels
from gui_harness.perception.icons.patches import patch
from gui_harness.perception.network import Classifier

NONE, LETTERS = "none", "letters"


@cache
def words_for_pictures() -> Mapping[str, Sequence[str]]:
    table = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    return {picture: words.split(", ") for picture, words in table.items()}


def pictures_for(word: str) -> list[str]:
    return [picture for picture, words in words_for_pictures().items() if word.casefold() in words]


class IconModel:
    def __init__(self) -> None:
        self._classifier = Classifier("icons/icons.onnx")
        self.classes = self._classifier.classes

    def odds(self, crops: Sequence[Pixels]) -> list[dict[str, float]]:
        """For each crop, which has a rim of background, how likely NONE, LETTERS and each picture are."""
        return self._classifier.odds(list(map(patch, crops)))
