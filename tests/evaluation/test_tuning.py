import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from gui_harness import Harness, Reply
from gui_harness.core.errors import UsageError
from gui_harness.evaluation.sets.precisioncua import PrecisionCua
from gui_harness.evaluation.suite import Choices
from gui_harness.evaluation.tuning.examples import example, split, write_set
from gui_harness.evaluation.tuning.training import Recipe, train
from gui_harness.models.profiles import profile_for

BASE = "HuggingFaceTB/SmolVLM-256M-Instruct"


def collected(folder, files):
    (folder / "images").mkdir(parents=True)
    (folder / "vscode_dark").mkdir()
    rows = []
    for screen in range(12):
        cv2.imwrite(str(folder / "images" / f"{screen}.png"), np.full((400, 640, 3), screen, np.uint8))
        shared = {"image": f"{screen}.png", "image_size": [640, 400], "file": f"{screen % files}.py"}
        for x in (100, 700):
            row = {"conversations": [{"value": f"Click ${{word}} {x}"}], "bbox": [x, 500, x + 20, 550]}
            rows.append(json.dumps({**shared, **row, "label_type": "monaco_word"}))
    (folder / "vscode_dark" / "combined_data.jsonl").write_text("\n".join(rows))
    return folder


@pytest.mark.parametrize(("files", "held"), [(4, 6), (1, 4)])
def test_whole_files_or_screens_are_held_out_as_a_set_to_score(tmp_path, files, held):
    training, held_out = split([collected(tmp_path / "data", files)], seed=0)
    assert (len(training), len(held_out)) == (24 - held, held)
    assert not {each.image for each in training} & {each.image for each in held_out}
    assert files == 1 or not {each.source for each in training} & {each.source for each in held_out}
    write_set(tmp_path / "held", held_out)
    again = PrecisionCua(Choices(data=tmp_path / "held")).samples()
    told = [[(q.instruction, q.label, q.groups, q.image.read_bytes()) for q in side] for side in (again, held_out)]
    assert told[0] == told[1]


def test_an_example_is_the_grounders_own_prompt_and_its_reply_is_a_hit(tmp_path):
    question = split([collected(tmp_path, 4)], seed=0)[0][0]
    prompt, reply = example(question, profile_for(f"local:{BASE}"))

    class Taught:
        name = f"local:{BASE}+adapter"

        def complete(self, asked):
            assert asked == prompt
            return Reply(reply)

    with Harness(f"image:{question.image}", grounding_model=Taught()) as gui:
        assert question.label.is_hit(gui.locate(question.instruction, grounder="point").point)


@pytest.mark.heavy
@pytest.mark.timeout(1800)
def test_a_real_training_goes_on_after_a_stop_and_its_adapter_is_scored(tmp_path):
    recipe, out, seen = Recipe([collected(tmp_path / "data", 12)], BASE, steps=2, batch=1), tmp_path / "out", []

    def stop_once(step, *_):
        seen.append(step)
        if seen == [1, 2]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(recipe, out, stop_once)
    assert (train(recipe, out, stop_once).held_out, seen) == (4, [1, 2, 2])
    with pytest.raises(UsageError, match="with other"):
        train(Recipe(recipe.data, BASE, steps=2, batch=1, seed=1), out, print)
    score = ["eval", "precisioncua", "--data", out / "held-out", "--grounder", "point", "--limit", "1", "--json"]
    ran = subprocess.run(
        [sys.executable, "-m", "gui_harness", *score, "--grounding-model", f"local:{out}"], stdout=subprocess.PIPE
    )
    assert json.loads(ran.stdout)["usage"]["output_tokens"] > 0
