"""`gui-agent train`: fine-tune a grounder on collected data."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gui_harness.cli.options import Json
from gui_harness.cli.output import as_text, console, print_json

# It is openly licensed, already points in thousandths, and takes a screenshot at its own size.
DEFAULT_BASE = "Qwen/Qwen3-VL-4B-Instruct"


def train(
    data: Annotated[list[Path], typer.Option(metavar="DIR", help="Collected rows. It may be repeated.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the adapter, or one to go on in.")],
    base: Annotated[str, typer.Option(metavar="MODEL", help="A name on Hugging Face, or a folder.")] = DEFAULT_BASE,
    steps: Annotated[int | None, typer.Option(metavar="N", min=1, help="By default, one pass over the data.")] = None,
    batch: Annotated[int, typer.Option(metavar="N", min=1, help="The examples of one step.")] = 8,
    learning_rate: Annotated[float, typer.Option(metavar="RATE", min=0, max=1)] = 2e-4,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="It chooses what is held out, and the order.")] = 0,
    as_json: Json = False,
) -> None:
    """Fine-tune an open model to point at targets, for --grounding-model."""
    from gui_harness.evaluation.tuning import training

    def tell(step: int, total: int, loss: float) -> None:
        console(stderr=True).print(as_text(f"step {step} of {total}: loss {loss:.3f}", "dim"))

    trained = training.train(training.Recipe(data, base, steps, batch, learning_rate, seed), out, tell)
    model, held_out = f"local:{out}", str(out / training.HELD_OUT)
    if as_json:
        print_json({"grounding_model": model, "held_out_data": held_out, **asdict(trained)})
        return
    score = ["gui-agent", "eval", "precisioncua", "--data", held_out, "--grounder", "point", "--grounding-model", model]
    counts = (
        f"Trained for {trained.steps:,} steps on {trained.examples:,} examples, with {trained.held_out:,} held out."
    )
    console().print(as_text(f"{counts} To score it:\n{shlex.join(score)}"))
