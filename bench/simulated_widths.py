"""Width and length against the truth of simulated surveys, with the true masks and with the detector."""

import argparse
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import distance_to, hairline, rows

SIZE = (2400, 1800)


@dataclass
class Reading:
    width_error: float
    width_passes: bool
    length_error: float
    interval_holds: bool


def survey(folder: Path, width: float, tilt: int, options: list[object]) -> dict[str, list[Reading | None]]:
    """One photo at 1 mm a pixel, so that millimetres are pixels. None stands for a crack that was not measured."""
    hairline(
        *("simulate", "-o", folder, "--photos", "1x1", "--pixels", "{}x{}".format(*SIZE), "--gsd", "1mm"),
        *("--cracks", 6 if width <= 20 else 1, "--min-width", f"{width}mm", "--max-width", f"{width}mm"),
        *("--tilt", tilt, *options),
    )
    truth = json.loads((folder / "truth.json").read_text())
    results: dict[str, list[Reading | None]] = {"masks": [], "detector": []}
    for source, readings in results.items():
        hairline(
            *("inspect", folder / "photos", "-o", folder / source, "--tilt", tilt, "--camera", folder / "camera.yml"),
            *("--distance", f"{truth['distance_mm']}mm+-0.1%"),
            *(["--from-masks", folder / "masks"] if source == "masks" else []),
        )
        for view in truth["photos"][0]["cracks"]:
            points = np.concatenate(view["branches_px"])
            if (points < width).any() or (points >= np.subtract(SIZE, width)).any():
                continue  # Partly out of the tilted view, so its length cannot be compared.
            true, distance = truth["cracks"][view["id"] - 1], distance_to(view["branches_px"], SIZE)
            matches = [
                row
                for row in rows(folder / source / "cracks.csv")
                if row["width_mm"] and distance[int(float(row["y_px"])), int(float(row["x_px"]))] < 4 + width
            ]
            if not matches:
                readings.append(None)
                continue
            row = max(matches, key=lambda match: float(match["length_mm"]))
            error = float(row["width_mm"]) - true["width_mm"]
            readings.append(
                Reading(
                    error,
                    abs(error) <= max(0.25, 0.1 * true["width_mm"]),
                    float(row["length_mm"]) / true["length_mm"] - 1,
                    abs(float(row["width_max_mm"]) - true["width_max_mm"]) <= float(row["width_uncertainty_mm"]),
                )
            )
    return results


def cells(readings: list[Reading | None]) -> str:
    found = [reading for reading in readings if reading]
    counts = (
        sum(reading.width_passes for reading in found),
        sum(abs(reading.length_error) <= 0.05 for reading in found),
        sum(reading.interval_holds for reading in found),
    )
    bias = np.mean([reading.width_error for reading in found]) if found else np.nan
    return " | ".join([f"{bias:+.2f}", *map(str, counts)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walls", type=int, default=3, help="for each width and tilt")
    parser.add_argument("--widths", type=float, nargs="+", default=[0.5, 1, 2, 3, 5, 10, 30, 100])
    parser.add_argument("--plain-gamma", action="store_true")
    args = parser.parse_args()
    columns = "bias, px | width right | length right | interval holds"
    print(f"| width, px | tilt | cracks | masks: {columns} | detector: {columns} |\n{'|---' * 11}|")
    for width in args.widths:
        for tilt in (0, 30):
            pooled: dict[str, list[Reading | None]] = {"masks": [], "detector": []}
            for seed in range(args.walls):
                options = ["--seed", seed + tilt + round(100 * width), *(["--plain-gamma"] * args.plain_gamma)]
                with tempfile.TemporaryDirectory() as folder:
                    for source, readings in survey(Path(folder), width, tilt, options).items():
                        pooled[source] += readings
            figures = " | ".join(map(cells, pooled.values()))
            print(f"| {width:g} | {tilt} | {len(pooled['masks'])} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
