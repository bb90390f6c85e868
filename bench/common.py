"""What the benchmarks share: running the program and reading its files."""

import csv
import os
import re
import subprocess
import time
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

HAIRLINE = os.environ.get("HAIRLINE", str(Path(__file__).parents[1] / "build/bin/hairline"))


def hairline(*arguments: object) -> str:
    return subprocess.run([HAIRLINE, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def timed(*arguments: object) -> tuple[float, float]:
    """A command's seconds and its peak memory in megabytes."""
    began, peak = time.perf_counter(), 0.0
    with subprocess.Popen([HAIRLINE, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        # The peak that the system reports for a child includes its parent's, so the child's own is read as it runs.
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = max(peak, int(found[1]) * 1.024e-3 if found else 0)
            time.sleep(0.005)
    assert process.returncode == 0
    return time.perf_counter() - began, peak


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
