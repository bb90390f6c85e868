"""`detect` on 720 x 1280 H.264, from the file to its lines, beside the peer's network alone on whole frames."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import peer
from common import HAIRLINE
from panning import ffmpeg, path_through, write_pan

SIZE = (720, 1280)
PADDED = (1280, 736)  # The peer's sides are multiples of 32.
IN_PYTHON = """
import sys, hairline
(v,) = hairline.detect(*sys.argv[1:]).videos
print(f"{v.frames} frames at {v.frames_per_s}; latency {v.median_latency_ms} ms, 99 % within {v.p99_latency_ms} ms")
"""


def pace(command: list[object]) -> tuple[float, float, float]:
    """Frames a second over the whole process, start-up included, and the median and 99th percentile of latency."""
    began = time.perf_counter()
    folder = Path(HAIRLINE).parents[1] / "python"
    output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, cwd=folder).stdout
    seconds = time.perf_counter() - began
    found = re.search(r"(\d+) frames at .*latency ([\d.]+) ms, 99 % within ([\d.]+) ms", output)
    assert found is not None
    return int(found[1]) / seconds, float(found[2]), float(found[3])


def compare(video: Path, out: Path, peer_file: Path, rounds: int, models: list[str]) -> None:
    model = peer.load(peer_file, PADDED)
    detect: list[object] = [HAIRLINE, "detect", video, "-o", out]
    commands: dict[str, list[object]] = {
        "`detect`": detect,
        "`detect` from Python": [sys.executable, "-c", IN_PYTHON, video, out],
        "`detect --overlays`": [*detect, "--overlays"],
        **{f"`detect --size 416 --model {name}`": [*detect, "--size", 416, "--model", name] for name in models},
    }
    results: dict[str, list[tuple[float, float, float]]] = {name: [] for name in ("The peer", *commands)}
    for _ in range(rounds):
        results["The peer"].append((80 / peer.seconds_for(model, 80), 0, 0))
        for name, command in commands.items():
            results[name].append(pace(command))
    medians = {
        name: [statistics.median(column) for column in zip(*runs, strict=True)] for name, runs in results.items()
    }
    print("| | frames a second | times the peer's | median latency, ms | 99th percentile, ms |\n|---|---|---|---|---|")
    for name, (rate, median, slowest) in medians.items():
        latency = f"{median:.1f} | {slowest:.1f}" if median else " | "
        print(f"| {name} | {rate:.0f} | {rate / medians['The peer'][0]:.1f} | {latency} |")


def watch_memory(video: Path, out: Path, frames: int, size: int) -> None:
    """Prints the peak so far after each quarter of a long video."""
    long = out.with_name("long.mp4")
    ffmpeg("-stream_loop", -1, "-i", video, "-c", "copy", "-frames:v", frames, long)
    lines, done, peak, marks = (
        out / "videos/long.jsonl",
        0,
        0.0,
        [frames // 20, *range(frames // 4, frames + 1, frames // 4)],
    )
    with subprocess.Popen(
        [HAIRLINE, "detect", long, "-o", out, "--size", str(size)], stderr=subprocess.DEVNULL
    ) as process:
        while not lines.exists() and process.poll() is None:
            time.sleep(0.1)
        with lines.open("rb") as stream:
            while marks:
                found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = int(found[1]) * 1.024e-3 if found else peak
                done += stream.read().count(b"\n")
                assert found or done == frames
                if done >= marks[0]:
                    print(f"Peak memory after {marks.pop(0)} frames: {peak:.0f} MB", flush=True)
                time.sleep(0.2)
    assert process.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a large photo of cracks, to pan over")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--models", nargs="*", default=["default"], help="to time at 416 px")
    parser.add_argument("--memory", type=int, metavar="FRAMES", help="watch the memory over so many frames instead")
    parser.add_argument("--size", type=int, default=1280, help="for --memory")
    parser.add_argument("--video", type=Path, help="where to keep the video for the next run")
    parser.add_argument("--peer", type=Path, default=Path("build/peer/yolo26n-seg-int8-720p.xml"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        video = (args.video or Path(scratch) / "pan.mp4").resolve()
        if not video.exists():
            photo = np.asarray(cv2.imread(str(args.photo)), np.uint8)
            right, bottom = photo.shape[1] - SIZE[0], photo.shape[0] - SIZE[1]
            lap = [(0, 0), (right, 0), (right, bottom), (0, bottom), (0, 0)]
            write_pan(video, photo, path_through(lap, 2 * (right + bottom) / 600), SIZE)
        if args.memory:
            watch_memory(video, Path(scratch) / "out", args.memory, args.size)
        else:
            compare(video, Path(scratch) / "out", args.peer, args.rounds, args.models)


if __name__ == "__main__":
    main()
