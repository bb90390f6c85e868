"""Every other command on a small and a large input, once each and from a cold start.

Usage: commands.py DATA. sizes.py, scaling.py, video.py and labels.py take their commands further.
"""

import os
import shlex
import sys
import tempfile
from pathlib import Path

import cv2
from common import timed

from labels import make_set

# Each is a command, then what is added for its small and its large input. Later ones read what earlier ones wrote.
COMMANDS = {
    "simulate --later 50": {
        "2 photos of 0.5 MP": "-o small --photos 1x1 --pixels 800x600 --cracks 2",
        "21 of 4.3 MP": "-o large --photos 4x3 --cracks 12",
    },
    "inspect --gsd 0.1mm": {"1 of those": "small/photos -o small-old", "12": "large/photos -o large-old"},
    "inspect --gsd 0.125mm": {
        "1 of the later flight": "small/later/photos -o small-new",
        "9": "large/later/photos -o large-new",
    },
    "inspect --gsd 0.1mm --standard aashto-rc": {
        "again, from saved results": "small/photos -o small-old",
        "the same": "large/photos -o large-old",
    },
    "diff": {"those surveys": "small-old small-new -o small-diff", "the same": "large-old large-new -o large-diff"},
    "calibrate --board 9x6 --square 25mm": {
        "13 photos of 0.3 MP": "data/chessboard -o small.yml",
        "13 of 12 MP": "boards -o large.yml",
    },
    "plan --drone mini-2 --distance 2m": {
        "30 x 8 m": "--surface 30mx8m -o small-plan",
        "2,000 x 30 m": "--surface 2000mx30m -o large-plan",
    },
    "dataset check": {"20 photos of 128 px": "20 -o small-check", "2,000": "2000 -o large-check"},
    "dataset convert --to coco": {"20": "20 -o small-coco", "2,000": "2000 -o large-coco"},
    "dataset split": {"20": "20 -o small-split", "2,000": "2000 -o large-split"},
    "dataset anchors": {"20": "20", "2,000": "2000"},
    "eval": {"9 photos of 4.3 MP": "large/later", "112 real ones of 416 px": "data/crack-seg/test"},
    "train --data data/crack-seg": {"1 step of fine-tuning": "1.yaml -o small-run", "200": "200.yaml -o large-run"},
    "export large-run": {
        "f32": "--precision f32 -o f32.onnx",
        "INT8, scored on 112 photos": "--precision int8 --data data/crack-seg/test -o int8.onnx",
    },
    "tune boxes.yaml": {
        "16 runs of 1 epoch, on 20 photos": "--epochs 1 -o small-tune",
        "of 5": "--epochs 5 -o large-tune",
    },
    "compare default default-f32": {
        "2 models on 60 photos": "--test data/uav75 -o small-compare",
        "on 237": "--test data/deck-hairlines -o large-compare",
    },
    "models": {"every architecture": ""},
    "bench": {"a simulated photo of 12 MP": ""},
}


def make_inputs(data: Path) -> None:
    Path("data").symlink_to(data)
    Path("boards").mkdir()
    for board in data.glob("chessboard/*.jpg"):
        pixels = cv2.imread(str(board))
        assert pixels is not None
        cv2.imwrite(f"boards/{board.name}", cv2.resize(pixels, (4000, 3000), interpolation=cv2.INTER_CUBIC))
    for photos in (20, 2000):
        make_set(Path(str(photos)), photos, 128)
    recipe = (Path(__file__).parents[1] / "recipes/fine-tune.yaml").read_text()
    for steps in (1, 200):
        Path(f"{steps}.yaml").write_text(recipe.replace("steps: 1000", f"steps: {steps}"))
    Path("boxes.yaml").write_text(
        "architecture: improved-yolov4\nwidth: 0.125\ninput-size: 128\ntrain: 20\nvalidation: 20\nstages: {epochs: 1}"
    )


def main() -> None:
    data = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make_inputs(data)
        print("| command | small input | seconds | large input | seconds | its peak memory, GB |\n" + "|---" * 6 + "|")
        for command, inputs in COMMANDS.items():
            cells, megabytes = [f"`{' '.join(command.split()[: 2 if command.startswith('dataset') else 1])}`"], 0.0
            for name, more in inputs.items():
                seconds, megabytes = timed(*shlex.split(f"{command} {more}"))
                cells += [name, f"{seconds:.2f}"]
            print(f"| {' | '.join((cells + ['', ''])[:5])} | {megabytes / 1000:.2f} |", flush=True)


if __name__ == "__main__":
    main()
