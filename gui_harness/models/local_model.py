"""An open vision-language model that transformers runs in this process, with or without an adapter of ours."""

from __future__ import annotations

import io
import json
from functools import cache
from pathlib import Path
from typing import Any

from gui_harness.core.errors import ModelError, UsageError
from gui_harness.core.model import Prompt, Reply, Usage

PREFIX = "local:"
_ADAPTER = "adapter_config.json"
_MOST_NEW_TOKENS = 64


class LocalModel:
    """`source` is a name on the Hugging Face Hub, a model's folder, or the folder that `gui-agent train` wrote."""

    def __init__(self, source: str) -> None:
        require_transformers()
        config = Path(source).expanduser() / _ADAPTER
        self._adapter = str(config.parent) if config.is_file() else None
        self._base: str = json.loads(config.read_bytes())["base_model_name_or_path"] if self._adapter else source
        # An adapter is asked as it was trained, so it has the profile of its base.
        self.name = PREFIX + self._base + (f"+{config.parent.name}" if self._adapter else "")

    def complete(self, prompt: Prompt) -> Reply:
        processor, model = _for_answering(self._base, self._adapter)
        inputs = chat_inputs(processor, prompt).to(model.device)
        asked = inputs["input_ids"].shape[1]
        try:
            tokens = model.generate(**inputs, max_new_tokens=_MOST_NEW_TOKENS, do_sample=False)[0, asked:]
        except RuntimeError as error:
            raise ModelError(f"The model {self.name} failed: {error}") from None
        return Reply(processor.decode(tokens, skip_special_tokens=True), Usage(1, asked, len(tokens)))


def require_transformers() -> None:
    try:
        import peft  # noqa: F401 - it loads torch and transformers, whose builds may not fit each other
    except ImportError as error:
        raise UsageError(
            f"That needs transformers and peft, which do not load ({error.__cause__ or error}). Install them with: "
            'pip install --upgrade "gui-harness[train]", or in a clone with: scripts/install.sh --extras train'
        ) from None


def load_pretrained(name: str) -> tuple[Any, Any]:
    """Its processor, and the model on a GPU if there is one."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = str(folder.absolute()) if (folder := Path(name).expanduser()).is_dir() else name
    device = torch.accelerator.current_accelerator(check_available=True)
    try:
        processor = transformers.AutoProcessor.from_pretrained(name)
        model = transformers.AutoModelForImageTextToText.from_pretrained(name, dtype="auto" if device else "float32")
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise UsageError(f'Cannot load "{name}": {cause}\nName a vision-language model, or its folder.') from None
    # The profile has chosen the picture's size, and this kind of processor would enlarge it into many tiles.
    if hasattr(processor.image_processor, "do_image_splitting"):
        processor.image_processor.do_image_splitting = False
    return processor, model.to(device or "cpu")


@cache
def _for_answering(base: str, adapter: str | None) -> tuple[Any, Any]:
    """An evaluation makes a model for each screenshot, and they share the weights."""
    import peft

    processor, model = load_pretrained(base)
    return processor, peft.PeftModel.from_pretrained(model, adapter).merge_and_unload() if adapter else model


def chat_inputs(processor: Any, prompt: Prompt, reply: str | None = None) -> Any:
    """The same for training, which adds the reply, and for asking."""
    from PIL import Image

    said = "\n\n".join(filter(None, (prompt.rules, prompt.task, prompt.details)))
    pictures = [{"type": "image", "image": Image.open(io.BytesIO(prompt.image))}] if prompt.image else []
    turns = [{"role": "user", "content": [*pictures, {"type": "text", "text": said}]}]
    turns += [{"role": "assistant", "content": [{"type": "text", "text": reply}]}] if reply else []
    options = {"tokenize": True, "return_dict": True, "return_tensors": "pt"}
    return processor.apply_chat_template(turns, add_generation_prompt=not reply, **options)
