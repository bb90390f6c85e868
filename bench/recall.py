"""Recall by crack width, on cracks rendered over real concrete that the model was not trained on."""

import argparse
import json
import tempfile
from pathlib import Path

from common import distance_to, hairline, pixels_of

SIZE = (2560, 1792)


def score(folder: Path, width: float, model: str, options: list[object]) -> tuple[int, int, int, int]:
    """True length, length found, cracks, and cracks of which one traced crack covers 90 % without doubling it."""
    count = 8 if width <= 20 else 2
    hairline(
        *("simulate", "-o", folder, "--photos", "1x1", "--pixels", "{}x{}".format(*SIZE), "--gsd", "1mm"),
        *("--cracks", count, "--min-width", f"{width}mm", "--max-width", f"{width}mm", *options),
    )
    hairline("detect", folder / "photos", "-o", folder / "found", "--model", model)
    found = json.loads((folder / "found/detections.json").read_text())["photos"][0]["cracks"]
    tolerance = max(4, width / 2)
    near_any = distance_to([line for crack in found for line in crack["branches"]], SIZE) <= tolerance
    longest = [(crack, distance_to(crack["branches"], SIZE) <= tolerance) for crack in found[: 2 * count]]
    total = covered = whole = 0
    for truth in json.loads((folder / "truth.json").read_text())["photos"][0]["cracks"]:
        line = pixels_of(truth["branches_px"], SIZE)
        total += int(line.sum())
        covered += int(near_any[line].sum())
        whole += any(near[line].mean() >= 0.9 and crack["length_px"] < 1.5 * line.sum() for crack, near in longest)
    return total, covered, count, whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("concrete", type=Path, help="photos of sound concrete")
    parser.add_argument("--model", default="default")
    parser.add_argument("--walls", type=int, default=4)
    parser.add_argument("--widths", type=float, nargs="+", default=[0.3, 0.5, 0.75, 1, 2, 5, 10, 20, 35, 50, 100])
    args = parser.parse_args()
    print("| width, px | dark: recall | as one line | lime-filled: recall | as one line |\n|---|---|---|---|---|")
    for width in args.widths:
        cells = []
        for filling in ([], ["--lime-filled"]):
            scores = []
            for seed in range(args.walls):
                with tempfile.TemporaryDirectory() as folder:
                    options = ["--texture", args.concrete, "--seed", seed + round(100 * width), *filling]
                    scores.append(score(Path(folder), width, args.model, options))
            total, covered, count, whole = (sum(column) for column in zip(*scores, strict=True))
            cells += [f"{100 * covered / total:.0f} %", f"{whole} of {count}"]
        print(f"| {width:g} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
