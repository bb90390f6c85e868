"""The peer in speed comparisons: YOLO26n-seg for one class, in INT8 on OpenVINO, network alone."""

import math
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

# All three libraries report their use to their makers unless told not to.
os.environ |= {"YOLO_OFFLINE": "true", "CI": "true", "NNCF_CI": "1"}
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

TILE, OVERLAP = 640, 0.2


def tile_count(width: int, height: int) -> int:
    return math.prod(math.ceil((side - TILE) / (TILE * (1 - OVERLAP))) + 1 for side in (width, height))


def build(file: Path, shape: tuple[int, int]) -> None:
    """Random weights take as long to run as trained ones."""
    import nncf
    import openvino
    import torch
    from ultralytics.nn.tasks import SegmentationModel

    network = SegmentationModel("yolo26n-seg.yaml", nc=1, verbose=False).fuse().eval()
    network.model[-1].export, network.model[-1].format = True, "openvino"
    example = torch.rand(1, 3, *shape)
    with torch.no_grad():
        for parameter in network.parameters():
            if parameter.dim() == 4:
                torch.nn.init.kaiming_normal_(parameter)  # Keeps values from fading to nothing, for calibration.
        network(example)
        model = openvino.convert_model(torch.jit.trace(network, example, check_trace=False), input=[example.shape])
    samples = nncf.Dataset([np.random.default_rng(seed).random(example.shape, np.float32) for seed in range(4)])
    decoding = nncf.IgnoredScope(patterns=[r".*model\.23/.*"], validate=False)
    quantised = nncf.quantize(
        model, samples, preset=nncf.QuantizationPreset.MIXED, ignored_scope=decoding, subset_size=4
    )
    openvino.save_model(quantised, file)


def load(file: Path, shape: tuple[int, int] = (TILE, TILE)) -> Any:
    """For inputs of (height, width)."""
    import openvino

    if not file.exists():
        build(file, shape)
    return openvino.Core().compile_model(file, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT"})


def seconds_for(model: Any, tiles: int) -> float:
    """With a request waiting for every core."""
    import openvino

    queue = openvino.AsyncInferQueue(model, 2 * len(os.sched_getaffinity(0)))
    tile = np.random.default_rng(0).random(tuple(model.input().shape), np.float32)
    for _ in range(8):
        queue.start_async(tile, share_inputs=True)
    queue.wait_all()
    began = time.perf_counter()
    for _ in range(tiles):
        queue.start_async(tile, share_inputs=True)
    queue.wait_all()
    return time.perf_counter() - began
