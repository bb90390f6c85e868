"""Time and memory of each `dataset` command on one core, for a made-up set of small photos with two outlines each."""

import argparse
import shutil
import tempfile
from pathlib import Path

import cv2
import numpy as np
from common import timed


def make_set(folder: Path, photos: int, side_px: int) -> None:
    random = np.random.default_rng(1)
    (folder / "images").mkdir(parents=True)
    (folder / "labels").mkdir()
    for i in range(photos):
        grain = random.integers(90, 170, (side_px // 4, side_px // 4), np.uint8)
        cv2.imwrite(str(folder / f"images/{i}.jpg"), cv2.resize(grain, (side_px, side_px)))
        lines = []
        for label in range(2):
            start, end = random.uniform(0.1, 0.9, (2, 2))
            line = np.linspace(start, end, 10) + random.normal(0, 0.005, (10, 2))
            outline = np.vstack([line, line[::-1] + (0.02, -0.02)])
            lines.append(f"{label} " + " ".join(f"{value:.6f}" for value in outline.ravel().tolist()))
        (folder / f"labels/{i}.txt").write_text("\n".join(lines))


def measure(folder: Path, steps: list[str]) -> None:
    print("| command | seconds | peak memory, MB |\n|---|---|---|")
    for step in steps:
        command, source, *options = step.split()
        out = folder / ("coco" if step.endswith("--to coco") else "out")
        if command != "anchors":
            options += ["-o", str(out)]
        seconds, megabytes = timed("dataset", command, folder / source, *options, "--threads", 1)
        print(f"| `{step}` | {seconds:.1f} | {megabytes:.0f} |", flush=True)
        shutil.rmtree(folder / "out", ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=50_000)
    parser.add_argument("--side", type=int, default=128, help="of each photo, in pixels")
    arguments = parser.parse_args()
    steps = ["anchors yolo", "convert yolo --to coco", "anchors coco", "check yolo", "split yolo --quick"]
    with tempfile.TemporaryDirectory() as scratch:
        make_set(Path(scratch) / "yolo", arguments.photos, arguments.side)
        measure(Path(scratch), steps)


if __name__ == "__main__":
    main()
