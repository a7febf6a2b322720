"""Opens a network on onnxruntime: one thread, no telemetry and no memory that grows."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np

from gui_harness.core.frame import Pixels

# These take inputs of any size, which DirectML and Core ML do slowly. CUDA would time every algorithm for each size.
_GPU_PROVIDERS = {"CUDAExecutionProvider": {"cudnn_conv_algo_search": "HEURISTIC"}, "ROCMExecutionProvider": {}}
_BATCH = 32


def runtime() -> Any:
    # This has to be set before the library is loaded.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def gpu_providers() -> list[str]:
    """Those that are installed. One that cannot start leaves a network on the processor."""
    return [name for name in _GPU_PROVIDERS if name in runtime().get_available_providers()]


def open_network(data: bytes, *, gpu: bool = True) -> Any:
    options = runtime().SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # A plan is kept for each size of input that was seen, so memory would grow.
    options.enable_mem_pattern = False
    providers = [(name, _GPU_PROVIDERS[name]) for name in (gpu_providers() if gpu else ())]
    return runtime().InferenceSession(data, options, providers=[*providers, "CPUExecutionProvider"])


def gpu_of(network: Any) -> str | None:
    return next((name for name in network.get_providers() if name in _GPU_PROVIDERS), None)


class Classifier:
    """One of our own networks, which names its classes."""

    def __init__(self, file: str) -> None:
        self._network = open_network(files(__package__).joinpath(file).read_bytes())
        self.classes: list[str] = self._network.get_modelmeta().custom_metadata_map["classes"].split()

    def odds(self, patches: Sequence[Pixels]) -> list[dict[str, float]]:
        batches = (np.stack(patches[start : start + _BATCH]) for start in range(0, len(patches), _BATCH))
        answers = (self._network.run(None, {"patches": each})[0] for each in batches)
        return [dict(zip(self.classes, row, strict=True)) for answer in answers for row in answer.tolist()]
