"""How well `diff` finds planted growth, and how often it claims growth that is not there, on simulated flights."""

import argparse
import json
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from common import hairline, rows
from merging import true_crack

GROWTH = ("new", "longer", "wider")
WALL = ("--photos", "2x2", "--pixels", "1600x1200", "--cracks", 48, "--jitter", 1, "--overlap", 35)
SIZES = ("--gsd", "0.2mm", "--min-width", "0.15mm", "--max-width", "1.6mm")


def fly_twice(folder: Path, later_gsd_mm: float, *options: object) -> Path:
    """Simulates two flights unless they are there, inspects both, and compares them. Each scale is 3 % off."""
    if not (folder / "wall/later/truth.json").exists():
        hairline("simulate", "-o", folder / "wall", "--later-gsd", f"{later_gsd_mm}mm", *options)
    hairline("inspect", folder / "wall/photos", "--gsd", "0.194mm", "-o", folder / "old")
    hairline("inspect", folder / "wall/later/photos", "--gsd", f"{1.03 * later_gsd_mm}mm", "-o", folder / "new")
    hairline("diff", folder / "old", folder / "new", "-o", folder / "diff")
    return folder


def outcomes(folder: Path) -> list[tuple[str, set[str]]]:
    """What was planted and what was claimed, for each true crack. A listed line that is no crack was planted `none`."""
    truth = json.loads((folder / "wall/later/truth.json").read_text())
    views = {photo["photo"]: photo["cracks"] for photo in truth["photos"]}
    listed = {}
    for row in json.loads((folder / "new/survey.json").read_text())["cracks"]:
        branch = max(row["branches"], key=lambda branch: len(branch["points"]))
        x, y = branch["points"][len(branch["points"]) // 2]
        listed[str(row["id"])] = {"photo": branch["photo"], "x_px": x, "y_px": y}
    claims: dict[int, set[str]] = {crack["id"]: set() for crack in truth["cracks"]}
    false_lines = []
    for row in rows(folder / "diff/changes.csv"):
        if row["new_id"]:
            crack = true_crack(listed[row["new_id"]], views)
            claimed = {row["change"]} | {kind for kind in GROWTH if f"{kind} by" in row["reason"]}
            if crack:
                claims[crack] |= claimed
            else:
                false_lines.append(("none", claimed))
    return [(crack["change"], claims[crack["id"]]) for crack in truth["cracks"]] + false_lines


def in_first_flight(wall: Path) -> list[bool]:
    """For each crack of the later wall, whether the first flight's photos take in all of its place."""
    calibration = cv2.FileStorage(str(wall / "camera.yml"), cv2.FILE_STORAGE_READ)
    camera = np.asarray(calibration.getNode("camera_matrix").mat())
    inside = []
    for crack in json.loads((wall / "later/truth.json").read_text())["cracks"]:
        points = np.array([[*point, 0] for branch in crack["branches"] for point in branch["points_mm"]])
        seen = np.zeros(len(points), bool)
        for photo in json.loads((wall / "truth.json").read_text())["photos"]:
            rays = points @ np.reshape(photo["rotation"], (3, 3)).T + photo["translation_mm"]
            seen |= (np.abs(camera[0, 0] * rays[:, :2] / rays[:, 2:]) < camera[:2, 2]).all(axis=1)
        inside.append(bool(seen.all()))
    return inside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the flights between runs")
    parser.add_argument("--walls", type=int, default=3, help="of each kind, changed and unchanged")
    parser.add_argument("--seed", type=int, default=1, help="of the first wall")
    parser.add_argument("--texture", type=Path, help="photos of sound concrete to cover the walls with")
    parser.add_argument("--plain-gamma", action="store_true", help="develop the first flight flat, as from raw files")
    arguments = parser.parse_args()
    more = ("--texture", arguments.texture) * bool(arguments.texture) + ("--plain-gamma",) * arguments.plain_gamma
    total, hits = Counter[str](), Counter[str]()
    for seed in range(arguments.seed, arguments.seed + arguments.walls):
        for share in (100, 0):
            options = (*WALL, *SIZES, *more, "--seed", 2 * seed + (share > 0), "--later", share)
            folder = fly_twice(arguments.folder / f"{seed}-{share}", (0.16, 0.26, 0.22)[seed % 3], *options)
            inside = in_first_flight(folder / "wall")
            for index, (planted, claimed) in enumerate(outcomes(folder)):
                if planted in GROWTH:
                    counted = {f"planted {planted}: found": planted in claimed}
                else:
                    what = "unchanged cracks" if planted == "unchanged" else "listed lines that are no crack"
                    counted = {f"{what}: growth claimed": bool(claimed & set(GROWTH))}
                if planted == "new" and inside[index]:
                    counted["planted new, inside the first flight: found"] = planted in claimed
                if planted == "unchanged":
                    counted["unchanged cracks: matched as unchanged"] = "unchanged" in claimed
                total.update(counted.keys())
                hits.update(name for name, hit in counted.items() if hit)
    for name in sorted(total):
        print(f"| {name} | {hits[name]} of {total[name]} | {100 * hits[name] / total[name]:.1f} % |")


if __name__ == "__main__":
    main()
