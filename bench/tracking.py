"""Flies a 720 x 1280 video over each photo, and holds `detect` and `inspect` on it to their results on the photo."""

import argparse
import json
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from common import hairline, rows
from panning import Corner, lanes_over, path_through, write_pan


@dataclass
class Identity:
    """How one of a photo's cracks fared in the video."""

    length_px: float
    frames: int
    ids: Counter[int]  # The frames that it spent under each id, where ids that were joined count as one.
    given: set[int]  # The ids that the frames' own lines gave it.


def frames_of(lines: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines.read_text().splitlines()]


def points_of(crack: dict[str, Any]) -> Any:
    return np.concatenate(crack["branches"])


def identities(photo_output: Path, video_output: Path, corners: list[Corner]) -> list[Identity]:
    """A frame's crack is one of the photo's where at least 30 px, and most of it, lie within 6 px of that one."""
    (photo,) = json.loads((photo_output / "detections.json").read_text())["photos"]
    (video,) = json.loads((video_output / "detections.json").read_text())["videos"]
    owner = np.zeros((photo["height"] + 2, photo["width"] + 2), np.uint8)
    for crack in photo["cracks"]:
        lines = [np.round(branch).astype(np.int32) for branch in crack["branches"]]
        cv2.polylines(owner, lines, False, (crack["id"],), 13)
    final = {old: track["id"] for track in video["cracks"] for old in [track["id"], *track["joined"]]}
    found = [Identity(crack["length_px"], 0, Counter(), set()) for crack in photo["cracks"]]
    for frame in frames_of(video_output / video["lines"]):
        seen = set()
        for crack in frame["cracks"]:
            x, y = np.round(points_of(crack) + corners[frame["frame"]]).astype(int).T
            ((number, count),) = Counter(owner[y, x].tolist()).most_common(1)
            if number > 0 and count > len(x) / 2 and crack["length_px"] >= 30:
                seen.add((number, final[crack["id"]]))
                found[number - 1].given.add(crack["id"])
        for number, given in seen:
            found[number - 1].ids[given] += 1
        for number in {number for number, _ in seen}:
            found[number - 1].frames += 1
    return found


def total_length(source: Path, output: Path) -> tuple[float, int]:
    """In millimetres, and the number of photos or frames that it came from."""
    hairline("inspect", source, "--gsd", "0.2mm", "-o", output, "--replace")
    return sum(float(row["length_mm"]) for row in rows(output / "cracks.csv")), len(rows(output / "photos.csv"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--speed", type=float, default=30, help="pixels a frame")
    parser.add_argument("--keep", type=Path, help="a folder to keep the videos and results in")
    args = parser.parse_args()
    size = (720, 1280)
    print("| photo | its cracks | seen | under one id | with no join | their ids | frames picked | total length |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for file in args.photos:
            folder = (args.keep or Path(scratch)) / file.stem
            folder.mkdir(parents=True, exist_ok=True)
            photo = np.asarray(cv2.imread(str(file)), np.uint8)
            corners = path_through(lanes_over((photo.shape[1], photo.shape[0]), size), args.speed)
            if not (folder / "pan.mp4").exists():
                write_pan(folder / "pan.mp4", photo, corners, size)
            hairline("detect", file, "-o", folder / "photo")
            hairline("detect", folder / "pan.mp4", "-o", folder / "video")
            cracks = identities(folder / "photo", folder / "video", corners)
            own, _ = total_length(file, folder / "photo-survey")
            length, picked = total_length(folder / "pan.mp4", folder / "video-survey")
            seen = [crack for crack in cracks if crack.frames > 0]
            steady = [sum(len(c.ids) == 1 for c in seen), sum(len(c.given) == 1 for c in seen)]
            counts = [len(cracks), len(seen), *steady, len({given for c in seen for given in c.ids}), picked]
            print(f"| {file.stem} | {' | '.join(map(str, counts))} | {100 * length / own:.0f} % |", flush=True)


if __name__ == "__main__":
    main()
