"""Opens a network on onnxruntime: one thread, no telemetry and no memory that grows."""

from __future__ import annotations

import os
from typing import Any


def runtime() -> Any:
    # This has to be set before the library is loaded.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def open_network(data: bytes) -> Any:
    options = runtime().SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # A plan is kept for each size of input that was seen, so memory would grow.
    options.enable_mem_pattern = False
    return runtime().InferenceSession(data, options, providers=["CPUExecutionProvider"])
