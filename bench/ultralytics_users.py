"""`detect` beside what users run today, end to end: `yolo predict` on one small image, and SAHI on large photos.

Usage: ultralytics_users.py PHOTOS. The weights are random, so Ultralytics finds nothing and has no masks to make.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
from common import HAIRLINE, timed
from peer import OVERLAP, TILE  # Importing it keeps Ultralytics offline.


def seconds(*command: object) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, env=os.environ)
    return time.perf_counter() - began


def main() -> None:
    from sahi import AutoDetectionModel
    from sahi.predict import get_sliced_prediction
    from ultralytics import YOLO

    photos = sorted(Path(sys.argv[1]).iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        weights, small = folder / "random-seg.pt", folder / "small.jpg"
        YOLO("yolo26n-seg.yaml").save(weights)
        pixels = cv2.imread(str(photos[0]))
        assert pixels is not None
        cv2.imwrite(str(small), pixels[:416, :416])
        yolo = (Path(sys.executable).with_name("yolo"), "segment", "predict", f"model={weights}", f"source={small}")
        theirs = statistics.median(seconds(*yolo, "imgsz=416", "save=False") for _ in range(3))
        ours = statistics.median(seconds(HAIRLINE, "detect", small, "-o", folder / "out") for _ in range(3))
        print(f"416 px, cold start: yolo predict {theirs:.2f} s, detect {ours:.3f} s: {theirs / ours:.0f} times")

        model = AutoDetectionModel.from_pretrained(model_type="ultralytics", model_path=str(weights), device="cpu")
        began = time.perf_counter()
        for photo in photos:
            get_sliced_prediction(
                str(photo),
                model,
                slice_height=TILE,
                slice_width=TILE,
                overlap_height_ratio=OVERLAP,
                overlap_width_ratio=OVERLAP,
                verbose=0,
            )
        theirs = (time.perf_counter() - began) / len(photos)
        ours = timed("detect", *photos, "-o", folder / "out")[0] / len(photos)
        print(f"A large photo: SAHI {theirs:.2f} s, loading left out; detect {ours:.3f} s: {theirs / ours:.0f} times")


if __name__ == "__main__":
    main()
