"""Makes H.264 videos in which a camera pans over a photo."""

import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
from common import HAIRLINE
from numpy.typing import NDArray

# The project's own environment has the FFmpeg that Hairline is built with.
FFMPEG = shutil.which("ffmpeg", path=Path(HAIRLINE).parents[2] / ".env/bin") or "ffmpeg"
Corner = tuple[float, float]


def ffmpeg(*arguments: object) -> None:
    subprocess.run([FFMPEG, "-v", "error", "-y", *map(str, arguments)], check=True)


def path_through(waypoints: Sequence[Corner], speed: float) -> list[Corner]:
    """Each frame's top left corner, at about `speed` pixels a frame."""
    corners = [waypoints[0]]
    for start, end in zip(waypoints, waypoints[1:], strict=False):
        steps = max(1, round(float(np.hypot(*np.subtract(end, start))) / speed))
        corners += [(x, y) for x, y in np.linspace(start, end, steps + 1)[1:].tolist()]
    return corners


def lanes_over(photo: tuple[int, int], frame: tuple[int, int]) -> list[Corner]:
    """The turning points of a flight back and forth that shows the whole of a photo of (width, height)."""
    right, bottom = photo[0] - frame[0], photo[1] - frame[1]
    rows = np.linspace(0, bottom, int(np.ceil(bottom / (0.7 * frame[1]))) + 1).tolist()
    return [(x, y) for i, y in enumerate(rows) for x in ((0, right) if i % 2 == 0 else (right, 0))]


def write_pan(
    file: Path,
    photo: NDArray[np.uint8],
    corners: Iterable[Corner],
    size: tuple[int, int],
    blurred: Callable[[int], bool] = lambda index: False,
) -> None:
    """At 30 frames a second and up to a phone's rate of bits: 10 Mbit/s for 720 x 1280."""
    source = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{size[0]}x{size[1]}", "-r", "30", "-i", "-"]
    codec = ["-c:v", "libopenh264", "-profile:v", "high", "-coder", "cabac", "-b:v", str(11 * size[0] * size[1])]
    rest = ["-g", "30", "-threads", "1", "-pix_fmt", "yuv420p", "-movflags", "+faststart", str(file)]
    with subprocess.Popen([FFMPEG, "-v", "error", "-y", *source, *codec, *rest], stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin is not None
        for index, (x, y) in enumerate(corners):
            frame = cv2.getRectSubPix(photo, size, (x + (size[0] - 1) / 2, y + (size[1] - 1) / 2))
            encoder.stdin.write((cv2.blur(frame, (9, 1)) if blurred(index) else frame).tobytes())
    assert encoder.returncode == 0
