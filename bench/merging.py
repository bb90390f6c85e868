"""How well overlapping photos merge: on simulated flights, and on views cut from real photos."""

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


@dataclass
class Outcome:
    cracks: int
    missed: int
    listed_twice: int  # True cracks with more than one row that is not flagged.
    false_rows: int
    flagged_rows: int
    wrong_rows: int  # Not flagged, and off by over 5 % in length, or 0.25 px and 10 % in width.
    length_ratio: float  # Of the rows that are not flagged, over the truth.


def true_crack(row: dict[str, str], views: dict[str, Any]) -> int | None:
    """The id of the true crack that passes through a row's position."""
    point = (float(row["x_px"]), float(row["y_px"]))
    for crack in views[row["photo"]]:
        for line in crack["branches_px"]:
            there_and_back = np.array(line + line[::-1], np.float32)
            if abs(cv2.pointPolygonTest(there_and_back, point, True)) < 12:
                return int(crack["id"])
    return None


def compare(wall: Path, out: Path, gsd_mm: float = 0.1) -> Outcome:
    truth = json.loads((wall / "truth.json").read_text())
    views = {photo["photo"]: photo["cracks"] for photo in truth["photos"]}
    listed = [(row, true_crack(row, views)) for row in rows(out / "cracks.csv")]
    trusted = [(row, crack) for row, crack in listed if "may repeat" not in row["note"]]

    def is_wrong(row: dict[str, str], true: dict[str, float]) -> bool:
        length_error = abs(float(row["length_mm"]) / true["length_mm"] - 1)
        width_error = abs(float(row["width_mm"] or 0) - true["width_mm"])
        return length_error > 0.05 or width_error > max(0.25 * gsd_mm, 0.1 * true["width_mm"])

    return Outcome(
        cracks=len(truth["cracks"]),
        missed=len(truth["cracks"]) - len({crack for _, crack in listed if crack}),
        listed_twice=sum(count > 1 for count in Counter(crack for _, crack in trusted if crack).values()),
        false_rows=sum(crack is None for _, crack in listed),
        flagged_rows=len(listed) - len(trusted),
        wrong_rows=sum(is_wrong(row, truth["cracks"][crack - 1]) for row, crack in trusted if crack),
        length_ratio=sum(float(row["length_mm"]) for row, _ in trusted)
        / sum(crack["length_mm"] for crack in truth["cracks"]),
    )


def cut_views(photo: Path, folder: Path) -> None:
    """Nine overlapping views of a photo, as a camera would have them that is tilted by up to 8 degrees."""
    folder.mkdir()
    whole = cv2.imread(str(photo))
    assert whole is not None
    height, width = whole.shape[:2]
    size, focal = (round(0.6 * width), round(0.6 * height)), 0.6 * width
    camera = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
    random = np.random.default_rng(1)
    for index in range(9):
        rotation = cv2.Rodrigues(random.uniform(-0.1, 0.1, 3))[0]
        centre = np.array([width * (0.25 + 0.25 * (index % 3)), height * (0.25 + 0.25 * (index // 3)), 0])
        pose = np.column_stack([rotation[:, :2], np.array([0, 0, focal]) - rotation @ centre])
        grey = cv2.mean(whole)
        view = cv2.warpPerspective(whole, camera @ pose, size, flags=cv2.INTER_LANCZOS4, borderValue=grey)
        cv2.imwrite(str(folder / f"{index}.jpg"), view, [cv2.IMWRITE_JPEG_QUALITY, 97])


def cut_length_ratio(photo: Path, folder: Path) -> float:
    """The total length found in overlapping views of a photo, over that found in the photo itself."""
    cut_views(photo, folder / "views")
    totals = []
    for source in (folder / "views", photo):
        hairline("inspect", source, "--gsd", "0.2mm", "-o", folder / "out", "--replace")
        totals.append(sum(float(row["length_mm"]) for row in rows(folder / "out/cracks.csv")))
    return totals[0] / totals[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="large real photos to cut views from")
    photos = parser.parse_args().photos
    common = ("--pixels", "1600x1200", "--jitter", 1, "--max-width", "1mm")
    small = ("--photos", "5x4", "--cracks", 24, "--poses")
    flights: dict[str, tuple[object, ...]] = {
        "wall, 200 photos": ("--photos", "20x10", "--cracks", 240),
        "pier, 20 photos": (*small, "--shape", "pier"),
        "girder, 20 photos": (*small, "--shape", "girder"),
    }
    print("| flight | from | cracks | missed | listed twice | false | flagged | out of tolerance | length |")
    print("|---" * 9 + "|")
    for name, options in flights.items():
        with tempfile.TemporaryDirectory() as folder:
            wall, out = Path(folder) / "wall", Path(folder) / "out"
            hairline("simulate", "-o", wall, *common, *options)
            masks = ("--from-masks", wall / "masks")
            sources: dict[str, tuple[object, ...]] = {"masks": masks, "detector": ()}
            if "--poses" in options:
                sources = {"masks": masks} | {
                    f"masks, {kind}": (*masks, "--poses", wall / kind) for kind in ("colmap", "opensfm")
                }
            for source, more in sources.items():
                hairline("inspect", wall / "photos", "--gsd", "0.1mm", "-o", out, *more)
                *counts, ratio = vars(compare(wall, out)).values()
                print(f"| {name} | {source} | {' | '.join(map(str, counts))} | {100 * ratio:.1f} % |", flush=True)
    for photo in sorted(photos.iterdir()):
        with tempfile.TemporaryDirectory() as folder:
            print(f"{photo.name}: its views give {100 * cut_length_ratio(photo, Path(folder)):.1f} % of its length")


if __name__ == "__main__":
    main()
