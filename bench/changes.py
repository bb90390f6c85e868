"""How well `diff` finds planted growth, and how often it claims growth that is not there, on simulated flights."""

import argparse
import json
from collections import Counter
from pathlib import Path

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
    listed = {row["id"]: row for row in rows(folder / "new/cracks.csv")}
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
            for planted, claimed in outcomes(folder):
                if planted in GROWTH:
                    counted = {f"planted {planted}: found": planted in claimed}
                else:
                    what = "unchanged cracks" if planted == "unchanged" else "listed lines that are no crack"
                    counted = {f"{what}: growth claimed": bool(claimed & set(GROWTH))}
                if planted == "unchanged":
                    counted["unchanged cracks: matched as unchanged"] = "unchanged" in claimed
                total.update(counted.keys())
                hits.update(name for name, hit in counted.items() if hit)
    for name in sorted(total):
        print(f"| {name} | {hits[name]} of {total[name]} | {100 * hits[name] / total[name]:.1f} % |")


if __name__ == "__main__":
    main()
