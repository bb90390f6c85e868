"""Times a training step of improved YOLOv4 beside the same network and batch in PyTorch with its default settings.

Usage: training_speed.py LABELLED_SET. Ours includes drawing the batch, the real loss and the moving average. PyTorch's
reuses one batch and takes the mean square of the outputs as its loss.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import torch
from common import timed
from torch import Tensor, nn

SIDE, BATCH, PHOTOS = 416, 8, 32


def conv(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU6()
    )


class ImprovedYolov4(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(conv(3, 32, 3, 2), conv(32, 64, 3, 2))
        self.stages = nn.ModuleList(
            nn.ModuleList([conv(c, c, 3), conv(c // 2, c // 2, 3), conv(c // 2, c // 2, 3), conv(c, c, 1)])
            for c in (64, 128, 256)
        )
        self.last, self.top, self.narrow = conv(512, 512, 3), conv(512, 256, 1), conv(256, 128, 1)
        self.eca = nn.ModuleList(nn.Conv1d(1, 1, 5, padding=2, bias=False) for _ in range(3))
        self.large = nn.Sequential(conv(256, 512, 3), nn.Conv2d(512, 18, 1))
        self.small = nn.Sequential(conv(384, 256, 3), nn.Conv2d(256, 18, 1))

    def attend(self, index: int, x: Tensor) -> Tensor:
        return x * self.eca[index](x.mean((2, 3))[:, None])[:, 0, :, None, None].sigmoid()

    def forward(self, x: Tensor) -> Tensor:
        x = self.stem(x)
        for whole, first, second, merge in self.stages:
            x = whole(x)
            half = first(x.chunk(2, 1)[1])
            merged = merge(torch.cat([second(half), half], 1))
            x = nn.functional.max_pool2d(torch.cat([x, merged], 1), 2)
        top = self.top(self.attend(0, self.last(x)))
        enlarged = self.attend(1, nn.functional.interpolate(self.narrow(top), scale_factor=2))
        return (
            self.large(top).square().mean()
            + self.small(torch.cat([enlarged, self.attend(2, merged)], 1)).square().mean()
        )


def stock_step_s() -> float:
    network = ImprovedYolov4()
    assert sum(parameter.numel() for parameter in network.parameters()) == 5_874_131
    optimiser, batch, times = torch.optim.Adam(network.parameters()), torch.randn(BATCH, 3, SIDE, SIDE), []
    for _ in range(10):
        began = time.perf_counter()
        optimiser.zero_grad()
        network(batch).backward()
        optimiser.step()
        times.append(time.perf_counter() - began)
    return sum(times[2:]) / len(times[2:])


def our_step_s(labelled: Path, precision: str) -> float:
    """The difference between a long run and a short one, which leaves out starting and exporting."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for part in ("images", "labels"):
            (folder / part).mkdir()
        for photo in sorted((labelled / "images").iterdir())[:PHOTOS]:
            shutil.copy(photo, folder / "images")
            shutil.copy(labelled / "labels" / f"{photo.stem}.txt", folder / "labels")
        recipe = folder / "recipe.yaml"
        recipe.write_text(
            f"architecture: improved-yolov4\ntrain: .\nvalidate-every: 99\nstages: {{epochs: 1, batch: {BATCH}}}"
        )
        with tempfile.TemporaryDirectory() as runs:
            short, long = (
                timed("train", recipe, "--epochs", n, "--precision", precision, "-o", f"{runs}/{n}")[0] for n in (1, 7)
            )
        return (long - short) / (6 * PHOTOS / BATCH)


def main() -> None:
    stock = stock_step_s()
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads: {stock:.3f} s a step")
    for precision in ("auto", "f32"):
        ours = our_step_s(Path(sys.argv[1]), precision)
        print(f"hairline train --precision {precision}: {ours:.3f} s a step, {stock / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
