"""Trains a LoRA adapter with transformers and peft."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.evaluation.locating import Question
from gui_harness.evaluation.tuning.examples import example, split, write_set
from gui_harness.flows.recognising import digest
from gui_harness.models.local_model import PREFIX, chat_inputs, load_pretrained, require_transformers
from gui_harness.models.profiles import profile_for

HELD_OUT = "held-out"
_RECIPE, _VERSION = "recipe.json", 1
_CHECKPOINTS = 20
_IGNORED = -100


@dataclass(frozen=True)
class Recipe:
    """A step learns from `batch` examples. With no `steps`, each example is seen once."""

    data: Sequence[Path]
    base: str
    steps: int | None = None
    batch: int = 8
    learning_rate: float = 2e-4
    seed: int = 0


@dataclass(frozen=True)
class Trained:
    examples: int
    held_out: int
    steps: int
    loss: float


def train(recipe: Recipe, out: Path, progress: Callable[[int, int, float], None]) -> Trained:
    """Goes on from the last checkpoint in `out`. `progress` hears the step, the number of steps and the loss."""
    training, held_out = split(recipe.data, recipe.seed)
    require_transformers()
    steps = recipe.steps or math.ceil(len(training) / recipe.batch)
    try:
        _claim(out, {**vars(recipe), "steps": steps, "data": digest(repr([each.fingerprint for each in training]))})
        write_set(out / HELD_OUT, held_out)
        loss = _fit(recipe, steps, training, out, progress)
    except OSError as error:
        raise UsageError(f'Cannot write in "{out}": {error.strerror or error}. Name another folder.') from None
    return Trained(len(training), len(held_out), steps, loss)


def _claim(out: Path, recipe: dict[str, Any]) -> None:
    file, recipe = out / _RECIPE, {"version": _VERSION, **recipe}
    if file.exists():
        earlier = json.loads(file.read_bytes())
        if changed := [name for name, value in recipe.items() if earlier.get(name) != value]:
            raise UsageError(f'"{out}" holds a training with other {" and ".join(changed)}. Name another --out.')
    elif out.exists() and any(out.iterdir()):
        raise UsageError(f'"{out}" is not empty. Name a new folder, so that nothing is overwritten.')
    out.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(recipe, indent=2), encoding="utf-8")


def _fit(
    recipe: Recipe, steps: int, questions: list[Question], out: Path, progress: Callable[[int, int, float], None]
) -> float:
    import peft
    import torch
    import transformers

    transformers.set_seed(recipe.seed)
    processor, model = load_pretrained(recipe.base)
    if torch.cuda.is_available():
        model.gradient_checkpointing_enable({"use_reentrant": False})
    # The picture's encoder stays as it is, which halves the work.
    lora = peft.LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", exclude_modules=".*(vision|visual).*")
    profile = profile_for(PREFIX + recipe.base)

    def collate(batch: list[Question]) -> Any:
        prompt, reply = example(batch[0], profile)
        inputs = chat_inputs(processor, prompt, reply)
        inputs["labels"] = inputs["input_ids"].clone()
        inputs["labels"][:, : chat_inputs(processor, prompt)["input_ids"].shape[1]] = _IGNORED
        return inputs

    class Reporter(transformers.TrainerCallback):  # type: ignore[misc]
        def on_log(self, _: Any, state: Any, *__: Any, logs: dict[str, float], **___: Any) -> None:
            if "loss" in logs:
                progress(state.global_step, steps, logs["loss"])

    arguments = transformers.TrainingArguments(
        str(out),
        max_steps=steps,
        # Screenshots differ in size, and one fills a small GPU.
        per_device_train_batch_size=1,
        gradient_accumulation_steps=recipe.batch,
        learning_rate=recipe.learning_rate,
        warmup_steps=steps // 20,
        seed=recipe.seed,
        logging_steps=1,
        save_steps=math.ceil(steps / _CHECKPOINTS),
        save_total_limit=2,
        label_names=["labels"],
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )
    trainer = transformers.Trainer(
        peft.get_peft_model(model, lora), arguments, collate, questions, callbacks=[Reporter]
    )
    trainer.remove_callback(transformers.PrinterCallback)
    # A checkpoint's state is written last, so one that lacks it was cut short.
    whole = sorted((each.parent for each in out.glob("checkpoint-*/trainer_state.json")), key=_step_of)
    try:
        trainer.train(str(whole[-1]) if whole else None)
    except torch.OutOfMemoryError:
        raise HarnessError("The GPU is out of memory. Choose a smaller --base.") from None
    trainer.save_model()
    return float([each["loss"] for each in trainer.state.log_history if "loss" in each][-1])


def _step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.rpartition("-")[2])
