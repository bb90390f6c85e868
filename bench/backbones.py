"""Holds each imported backbone to timm's own features, from `train` through to the exported file.

Run `make test` first. Backbones that cannot be downloaded get random weights and batch-norm statistics.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
import onnxruntime
import timm
import torch
from common import HAIRLINE, hairline
from safetensors.torch import load_file, save_file

# Our architecture, timm's name, and the modules whose outputs the neck reads.
BACKBONES = [
    ("yolov4-mobilenet-v1", "mobilenetv1_100.ra4_e3600_r224_in1k", ["blocks.2", "blocks.3", "blocks.4"]),
    ("yolov4-mobilenet-v2", "mobilenetv2_100.ra_in1k", ["blocks.2", "blocks.4", "blocks.6"]),
    ("yolov4-mobilenet-v3", "mobilenetv3_large_100.ra_in1k", ["blocks.2", "blocks.4", "blocks.5"]),
    ("yolov4-ghostnet", "ghostnet_100.in1k", ["blocks.4", "blocks.6", "blocks.8"]),
    (
        "yolov4-densenet-121",
        "densenet121.ra_in1k",
        ["features.transition2.conv", "features.transition3.conv", "features.norm5"],
    ),
]


def train_frozen(architecture: str, pretrained: str, folder: Path) -> None:
    recipe = f"architecture: {architecture}\npretrained: {pretrained}\ninput-size: 64\ntrain: set\n"
    (folder / "recipe.yaml").write_text(recipe + "stages: {epochs: 1, batch: 2, frozen: true}")
    hairline("train", folder / "recipe.yaml", "-o", folder / architecture)


def standardised(photo: Any, reference: Any) -> Any:
    mean, deviation = (np.array(reference.pretrained_cfg[key]) for key in ("mean", "std"))
    return torch.tensor((photo[None, :, :, ::-1] / 255 - mean) / deviation, dtype=torch.float32).permute(0, 3, 1, 2)


def compare(architecture: str, name: str, modules: list[str], folder: Path) -> float:
    reference = timm.create_model(name)
    photo = np.asarray(cv2.imread(str(folder / "set/images/a.png")))
    standard = standardised(photo, reference)
    try:
        train_frozen(architecture, "imagenet", folder)
        reference.load_state_dict(load_file(Path.home() / f".cache/hairline/timm/{name}.safetensors"))
        source = "ImageNet"
    except subprocess.CalledProcessError:
        for _ in range(40):  # Gives the batch norms statistics of their own.
            reference(standard + torch.randn(2, *standard.shape[1:]))
        save_file(reference.state_dict(), folder / "random.safetensors")
        train_frozen(architecture, "random.safetensors", folder)
        source = "random"
    expected = []
    for module in modules:
        reference.get_submodule(module).register_forward_hook(
            lambda _m, _i, out: expected.append(out.detach().numpy().copy())
        )
    reference.eval()(standard)

    model = onnx.load(str(folder / architecture / "model.f32.onnx"))
    model.graph.output.extend(onnx.ValueInfoProto(name=node.output[0]) for node in model.graph.node[:-1])
    values = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"image": photo[None]})
    worst = max(min(float(np.abs(v - e).max()) for v in values if v.shape == e.shape) for e in expected)
    print(
        f"{name}, {source} weights: features up to {max(np.abs(e).max() for e in expected):.1f} differ by {worst:.1e}"
    )
    return worst


def compare_resnet(folder: Path) -> None:
    train_frozen("faster-rcnn", "imagenet", folder)
    weights = load_file(Path.home() / ".cache/hairline/timm/resnet50.a1_in1k.safetensors")
    reference = timm.create_model("resnet50", features_only=True, out_indices=(1, 2, 3, 4)).eval()
    reference.load_state_dict({name: array for name, array in weights.items() if not name.startswith("fc.")})
    photo = np.asarray(cv2.imread(str(folder / "set/images/a.png")))
    features = {
        f"feature{i}": out.detach().contiguous() for i, out in enumerate(reference(standardised(photo, reference)))
    }
    bgr = torch.tensor(photo[None]).permute(0, 3, 1, 2).float().contiguous()
    save_file(weights | features | {"bgr": bgr}, folder / "resnet.safetensors")
    environment = os.environ | {"HAIRLINE_TIMM_RESNET": str(folder / "resnet.safetensors")}
    subprocess.run([f"{HAIRLINE}-tests", "--gtest_filter=*ResNet*"], env=environment, check=True)


def main() -> None:
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for part in ("images", "labels"):
            (folder / "set" / part).mkdir(parents=True)
        noise = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
        cv2.imwrite(str(folder / "set/images/a.png"), cv2.resize(noise, (128, 96)))
        (folder / "set/labels/a.txt").write_text("0 0.5 0.5 0.4 0.4")
        assert max(compare(*backbone, folder) for backbone in BACKBONES) < 1e-4
        compare_resnet(folder)


if __name__ == "__main__":
    main()
