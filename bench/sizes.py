"""`detect` and `inspect` on one photo of each size, on one dense with cracks, and on one core against two.

Usage: sizes.py PHOTO. Larger photos are made by mirroring it. Each time is the best of two, and includes starting.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import cv2
from common import hairline, timed


def best(*arguments: object) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        return min(timed(*arguments, "-o", f"{scratch}/{i}") for i in range(2))


def main() -> None:
    source = cv2.imread(sys.argv[1])
    assert source is not None
    mirrored = cv2.copyMakeBorder(source, 0, 9000, 0, 12000, cv2.BORDER_REFLECT)
    with tempfile.TemporaryDirectory() as scratch:
        folder, inputs = Path(scratch), {}
        for width, height in ((416, 416), (3648, 2736), (4000, 3000), (8000, 6000), (11552, 8656)):
            inputs[f"{width} x {height}"] = file = folder / f"{width}.jpg"
            cv2.imwrite(str(file), mirrored[:height, :width], [cv2.IMWRITE_JPEG_QUALITY, 90])
        hairline(
            "simulate",
            "-o",
            folder / "wall",
            "--photos",
            "1x1",
            "--pixels",
            "500x500",
            "--cracks",
            4,
            "--max-width",
            "0.4mm",
        )
        patch = cv2.imread(str(next((folder / "wall/photos").iterdir())))
        assert patch is not None
        inputs["4000 x 3000, dense with cracks"] = file = folder / "dense.jpg"
        cv2.imwrite(str(file), cv2.copyMakeBorder(patch, 0, 2500, 0, 3500, cv2.BORDER_REFLECT))
        print("| one photo | `detect` | `inspect` | peak memory |\n|---|---|---|---|")
        for name, file in inputs.items():
            detect, inspect = best("detect", file), best("inspect", file, "--gsd", "0.2mm")
            print(f"| {name} | {detect[0]:.2f} s | {inspect[0]:.2f} s | {max(detect[1], inspect[1]) / 1000:.2f} GB |")
        (folder / "many").mkdir()
        for i in range(24):
            shutil.copy(inputs["4000 x 3000"], folder / f"many/{i}.jpg")
        one, two = (best("detect", folder / "many", "--threads", threads)[0] for threads in (1, 2))
        print(f"24 photos: {one:.2f} s on one core, {two:.2f} s on two: {one / two:.2f} times")


if __name__ == "__main__":
    main()
