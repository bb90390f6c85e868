"""`detect` and `inspect` on one photo of each size, from the command line, C++ and Python, and the time of each stage.

Usage: sizes.py PHOTO. Larger photos are made by mirroring it. Each time is the best of two.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
from common import HAIRLINE, hairline, timed

IN_PYTHON = """
import sys, timeit, cv2, hairline
photo, out = sys.argv[1:]
pixels, detector = cv2.imread(photo), hairline.Detector()
for call in (
    lambda: detector.detect(pixels),
    lambda: hairline.detect(photo, out + "/found"),
    lambda: hairline.inspect(photo, out + "/survey", gsd="0.2mm"),
):
    print(timeit.timeit(call, number=1))
"""


def best(*arguments: object) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        return min(timed(*arguments, "-o", f"{scratch}/{i}") for i in range(2))


def calls(*command: str | Path) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(HAIRLINE).parents[1] / "python"
        runs = [subprocess.check_output([*command, f"{scratch}/{i}"], cwd=package).split() for i in range(2)]
    return [min(map(float, times)) for times in zip(*runs, strict=True)]


def make_photos(source: Path, folder: Path) -> dict[str, Path]:
    def mirrored(original: Path, name: str, width: int, height: int) -> tuple[str, Path]:
        pixels, file = cv2.imread(str(original)), folder / f"{name}.jpg"
        assert pixels is not None
        pixels = cv2.copyMakeBorder(pixels, 0, height, 0, width, cv2.BORDER_REFLECT)[:height, :width]
        cv2.imwrite(str(file), pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])
        return name, file

    patch = ("--photos", "1x1", "--pixels", "360x360", "--cracks", 4, "--max-width", "0.4mm")
    hairline("simulate", "-o", folder / "wall", *patch)
    sizes = {
        "416 px": (416, 416),
        "10 MP": (3648, 2736),
        "12 MP": (4000, 3000),
        "48 MP": (8000, 6000),
        "100 MP": (11552, 8656),
    }
    dense = folder / "wall/photos/wall-0001.jpg"
    return dict(
        [mirrored(source, name, *size) for name, size in sizes.items()]
        + [mirrored(dense, f"{name}, dense", *sizes[name]) for name in ("10 MP", "100 MP")]
    )


def time_photo(file: Path) -> dict[str, str]:
    detect, inspect = best("detect", file), best("inspect", file, "--gsd", "0.2mm")
    column = {"`hairline detect`": f"{1000 * detect[0]:.0f}", "`hairline inspect`": f"{1000 * inspect[0]:.0f}"}
    programs: dict[str, list[str | Path]] = {
        "C++": [Path(HAIRLINE).with_name("hairline-calls")],
        "Python": [sys.executable, "-c", IN_PYTHON],
    }
    for language, program in programs.items():
        for call, seconds in zip(("Detector", "detect", "inspect"), calls(*program, file), strict=True):
            column[f"{language} `{call}`"] = f"{1000 * seconds:.0f}"
    column["Peak memory, GB"] = f"{max(detect[1], inspect[1]) / 1000:.2f}"
    for stage, milliseconds in re.findall(r"^  (.+?) +([\d.]+) ms$", hairline("bench", file), re.MULTILINE):
        column[stage.capitalize()] = f"{float(milliseconds):.0f}"
    return column


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        photos = make_photos(Path(sys.argv[1]), folder)
        columns = [time_photo(file) for file in photos.values()]
        print(f"| ms | {' | '.join(photos)} |\n{'|---' * (len(photos) + 1)}|")
        for name in columns[0]:
            print(f"| {name} | {' | '.join(column[name] for column in columns)} |")
        (folder / "many").mkdir()
        for i in range(24):
            shutil.copy(photos["12 MP"], folder / f"many/{i}.jpg")
        # In turns, so that a change in the machine's pace falls on both.
        rounds = [[best("detect", folder / "many", "--threads", cores)[0] for cores in (1, 2)] for _ in range(2)]
        one, two = map(min, zip(*rounds, strict=True))
        print(f"24 photos: {one:.2f} s on one core, {two:.2f} s on two: {one / two:.2f} times")


if __name__ == "__main__":
    main()
