"""What the benchmarks share: running the program and reading its files."""

import csv
import os
import subprocess
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

HAIRLINE = os.environ.get("HAIRLINE", str(Path(__file__).parents[1] / "build/bin/hairline"))


def hairline(*arguments: object) -> str:
    return subprocess.run([HAIRLINE, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def rows(file: Path) -> list[dict[str, str]]:
    with file.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def distance_to(lines: list[list[list[float]]], size: tuple[int, int]) -> NDArray[np.float32]:
    """Each pixel's distance from the nearest of the polylines, in a picture of (width, height)."""
    picture = np.full(size[::-1], 255, np.uint8)
    cv2.polylines(picture, [np.round(line).astype(np.int32) for line in lines], False, (0,))
    return np.asarray(cv2.distanceTransform(picture, cv2.DIST_L2, 5), np.float32)


def pixels_of(lines: list[list[list[float]]], size: tuple[int, int]) -> NDArray[np.bool_]:
    return np.asarray(distance_to(lines, size) == 0)
