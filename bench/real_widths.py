"""Width against real references: grey profiles across real cracks, and the printed lines of a crack gauge."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from common import hairline, rows

GAUGE_LINES_MM = {2815: 0.2, 2765: 0.3, 2714: 0.4, 2663: 0.5, 2613: 0.75, 2562: 1.0, 2511: 1.25, 2460: 1.5, 2408: 2.0}


@dataclass
class Reading:
    site: str
    true_mm: float
    mm_per_px: float
    error_px: float
    interval_holds: bool


def measure(folder: Path, photos: Path, gsd: str) -> list[dict[str, str]]:
    hairline("inspect", photos, "--from-masks", folder / "masks", "--gsd", gsd, "-o", folder / "out")
    return rows(folder / "out/cracks.csv")


def read_profiles(table: Path, folder: Path) -> list[Reading]:
    """Stretches each profile into a photo of a straight crack. One that cannot be measured counts as a width of 0."""
    references = rows(table)
    for name in ("photos", "masks"):
        (folder / name).mkdir()
    for index, reference in enumerate(references):
        grey = np.round(np.array(reference["grey"].split(), float)).astype(np.uint8)
        photo = np.tile(grey, (100 + index % 50, 1))  # Heights differ so that no two files are the same.
        mask = np.zeros_like(photo)
        mask[:, len(grey) // 2 - 1 : len(grey) // 2 + 2] = 255
        cv2.imwrite(str(folder / f"photos/{index}.png"), photo)
        cv2.imwrite(str(folder / f"masks/{index}.png"), mask)
    measured = {row["photo"]: row for row in measure(folder, folder / "photos", "1mm+-0%")}
    readings = []
    for index, reference in enumerate(references):
        row, true_mm, mm_per_px = measured[f"{index}.png"], float(reference["width_mm"]), float(reference["mm_per_px"])
        error = float(row["width_px"] or 0) - true_mm / mm_per_px
        bound_holds = true_mm / mm_per_px <= float(row["width_max_mm"])
        holds = abs(error) <= float(row["width_uncertainty_mm"]) if row["width_px"] else bound_holds
        readings.append(Reading(reference["site"], true_mm, mm_per_px, error, holds))
    return readings


def read_gauge(photo: Path, folder: Path) -> dict[float, float]:
    """The measured width of each printed line, by its printed width."""
    mask = np.zeros((4272, 2848), np.uint8)
    for y, width in GAUGE_LINES_MM.items():
        half = max(1, round(width / 0.12 / 2))
        mask[y - half : y + half + 1, 1886:1925] = 255
    (folder / "masks").mkdir()
    cv2.imwrite(str(folder / f"masks/{photo.stem}.png"), mask)
    found = measure(folder, photo, "0.12mm")
    return {
        width: float(min(found, key=lambda row: abs(float(row["y_px"]) - y))["width_mm"])
        for y, width in GAUGE_LINES_MM.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with width-profiles.csv and gauge/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        readings = read_profiles(data / "width-profiles.csv", Path(first))
        gauge = read_gauge(data / "gauge/crack-gauge.JPG", Path(second))
    groups = {"all": readings}
    for site in sorted({reading.site for reading in readings}):
        groups[f"site {site}"] = [reading for reading in readings if reading.site == site]
    for low, high, name in ((0, 0.1, "up to 0.1 mm"), (0.1, 0.3, "0.1 to 0.3 mm"), (0.3, 9, "above 0.3 mm")):
        groups[name] = [reading for reading in readings if low < reading.true_mm <= high]
    print(f"| profiles | count | error, px | bias, px | error, mm | bias, mm | interval holds |\n{'|---' * 7}|")
    for name, group in groups.items():
        px = np.array([reading.error_px for reading in group])
        mm = px * [reading.mm_per_px for reading in group]
        holds = 100 * np.mean([reading.interval_holds for reading in group])
        errors = f"{abs(px).mean():.3f} | {px.mean():+.3f} | {abs(mm).mean():.3f} | {mm.mean():+.3f}"
        print(f"| {name} | {len(group)} | {errors} | {holds:.0f} % |")
    print(f"\n| printed, mm | {' | '.join(f'{width:g}' for width in gauge)} |\n{'|---' * (len(gauge) + 1)}|")
    print(f"| read, mm | {' | '.join(f'{width:.3f}' for width in gauge.values())} |")


if __name__ == "__main__":
    main()
