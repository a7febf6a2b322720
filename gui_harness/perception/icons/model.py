"""The icon model, and the words for what it tells apart. training/README.md is its model card."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from gui_harness.core.frame import Pixels
from gui_harness.perception.icons.patches import patch
from gui_harness.perception.network import open_network

NONE, LETTERS = "none", "letters"
_BATCH = 64


@cache
def words_for_pictures() -> Mapping[str, Sequence[str]]:
    table = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    return {picture: words.split(", ") for picture, words in table.items()}


def pictures_for(word: str) -> list[str]:
    return [picture for picture, words in words_for_pictures().items() if word.casefold() in words]


class Classifier:
    """One of our networks, which names its own classes."""

    def __init__(self, file: str) -> None:
        self._network = open_network(files("gui_harness.perception").joinpath(file).read_bytes())
        self.classes: list[str] = self._network.get_modelmeta().custom_metadata_map["classes"].split()

    def odds(self, crops: Sequence[Pixels]) -> list[dict[str, float]]:
        """For each crop, which has a rim of background, how likely each class is."""
        batches = (crops[start : start + _BATCH] for start in range(0, len(crops), _BATCH))
        answers = (self._network.run(None, {"patches": np.stack(list(map(patch, each)))})[0] for each in batches)
        return [dict(zip(self.classes, row, strict=True)) for answer in answers for row in answer.tolist()]


class IconModel(Classifier):
    """Its classes are NONE, LETTERS and the pictures."""

    def __init__(self) -> None:
        super().__init__("icons/icons.onnx")
