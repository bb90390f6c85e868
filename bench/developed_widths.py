"""Width under many ways of developing a photo, from a renderer that shares no code with `hairline simulate`."""

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from common import hairline, rows
from numpy.typing import NDArray

Image = NDArray[np.float32]
LENGTH, BREADTH, FINE = 720, 96, 4  # A photo's size, and the samples across each of its pixels.


def srgb(light: Image) -> Image:
    return np.asarray(np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055), np.float32)


def contrast(grey: Image, amount: float) -> Image:
    return np.asarray(grey + amount * (grey * grey * (3 - 2 * grey) - grey), np.float32)


def filmic(light: Image) -> Image:
    toned = 0.6 * light * (1.506 * light + 0.03) / (0.6 * light * (1.458 * light + 0.59) + 0.14)
    return srgb(np.asarray(toned, np.float32))


CURVES: dict[str, Callable[[Image], Image]] = {
    "gamma 2.2": lambda light: light ** np.float32(1 / 2.2),
    "sRGB": srgb,
    "Rec. 709": lambda light: np.where(light < 0.018, 4.5 * light, 1.099 * light**0.45 - 0.099),
    "mild contrast": lambda light: contrast(srgb(light), 0.5),
    "strong contrast": lambda light: contrast(srgb(light), 1),
    "filmic": lambda light: filmic(light),
}


@dataclass(frozen=True)
class Development:
    curve: str
    sharpening: float = 0  # The amount of an unsharp mask.
    radius: float = 1
    lens: str = "gaussian"  # Or "halo", which scatters a fifth of the light widely, or "disc", which is out of focus.


# The first five were used to choose constants, though on other scenes. The rest were not.
DEVELOPMENTS = {
    "gamma 2.2": Development("gamma 2.2"),
    "gamma 2.2, lens with a halo": Development("gamma 2.2", lens="halo"),
    "sRGB, sharpened": Development("sRGB", 0.6),
    "strong contrast": Development("strong contrast"),
    "strong contrast, sharpened": Development("strong contrast", 0.5),
    "sRGB": Development("sRGB"),
    "sRGB, out of focus": Development("sRGB", lens="disc"),
    "Rec. 709": Development("Rec. 709"),
    "gamma 2.2, sharpened widely": Development("gamma 2.2", 0.4, 1.5),
    "mild contrast": Development("mild contrast"),
    "mild contrast, sharpened": Development("mild contrast", 1, 0.7),
    "filmic, sharpened": Development("filmic", 0.8, 1.3),
}


@dataclass
class Reading:
    true_px: float
    error_px: float
    interval_holds: bool

    @property
    def passes(self) -> bool:
        return abs(self.error_px) <= max(0.25, 0.1 * self.true_px)


def blurred(image: Image, deviation: float) -> Image:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), deviation), np.float32)


def through_lens(light: Image, lens: str, blur: float) -> Image:
    if lens == "halo":
        return 0.8 * blurred(light, 0.85 * blur) + 0.2 * blurred(light, 2 * blur)
    if lens == "disc":
        disc = (np.hypot(*np.mgrid[-12:13, -12:13]) <= 1.6 * blur).astype(np.float32)
        return blurred(np.asarray(cv2.filter2D(light, -1, disc / disc.sum()), np.float32), 0.6 * blur)
    return blurred(light, blur)


def scene(width: float, random: np.random.Generator) -> tuple[Image, NDArray[np.bool_], NDArray[np.float64]]:
    """Finely sampled light from a winding crack in concrete, its mask, and its width at each row."""

    def drift(scale: int) -> NDArray[np.float64]:
        knots = random.normal(size=(LENGTH // scale, 1))
        return np.asarray(cv2.resize(knots, (1, LENGTH * FINE), interpolation=cv2.INTER_CUBIC), np.float64)

    def grain(scale: int) -> Image:
        knots = random.standard_normal((LENGTH // scale, BREADTH // scale), np.float32)
        return np.asarray(cv2.resize(knots, (BREADTH * FINE, LENGTH * FINE), interpolation=cv2.INTER_CUBIC), np.float32)

    middle = BREADTH / 2 + 7 * drift(90) + 1.2 * drift(12)
    widths = width * np.exp(0.1 * drift(120) + 0.08 * drift(10))
    slant = np.hypot(1, np.gradient(middle, axis=0) * FINE)
    distance = (abs((np.arange(BREADTH * FINE) + 0.5) / FINE - middle) / slant).astype(np.float32)
    cover = np.clip((widths / 2 - distance) * FINE + 0.5, 0, 1)
    concrete = random.uniform(0.18, 0.4) * np.exp(random.uniform(0.03, 0.08) * (grain(2) + 0.6 * grain(8) + grain(48)))
    light = concrete * (1 - cover * random.uniform(0.88, 0.99))
    return light.astype(np.float32), (distance < max(1.2, width / 2))[2::FINE, 2::FINE], widths[::FINE, 0]


def develop(fine: Image, how: Development, blur: float, random: np.random.Generator) -> NDArray[np.uint8]:
    light = cv2.resize(through_lens(fine, how.lens, blur * FINE), (BREADTH, LENGTH), interpolation=cv2.INTER_AREA)
    noisy = light + random.uniform(0.004, 0.015) * np.sqrt(light) * random.normal(size=light.shape)
    grey = CURVES[how.curve](np.clip(noisy, 0, 1).astype(np.float32))
    grey += how.sharpening * (grey - blurred(grey, how.radius))
    return np.asarray(np.clip(np.round(255 * grey), 0, 255), np.uint8)


def read_widths(folder: Path, how: Development, cases: list[tuple[float, float]], seed: int = 0) -> list[Reading]:
    """Inspects a JPEG of one crack for each (width, blur), each on its own."""

    def read(index: int) -> Reading:
        width, blur = cases[index]
        random = np.random.default_rng([seed, index])
        light, mask, widths = scene(width, random)
        place = folder / str(index)
        (place / "masks").mkdir(parents=True)
        cv2.imwrite(str(place / "crack.jpg"), develop(light, how, blur, random), [cv2.IMWRITE_JPEG_QUALITY, 92])
        cv2.imwrite(str(place / "masks/crack.png"), mask.astype(np.uint8) * 255)
        hairline(
            "inspect", place / "crack.jpg", "--from-masks", place / "masks", "--gsd", "1mm+-0%", "-o", place / "out"
        )
        row = max(rows(place / "out/cracks.csv"), key=lambda row: float(row["length_mm"]))
        true, interval = float(np.median(widths)), float(row["width_uncertainty_mm"])
        widest = np.median(np.lib.stride_tricks.sliding_window_view(widths, 80), axis=1).max()
        holds = bool(abs(float(row["width_max_mm"]) - widest) <= interval)
        return Reading(true, float(row["width_mm"]) - true, holds)

    with ThreadPoolExecutor() as pool:
        return list(pool.map(read, range(len(cases))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walls", type=int, default=2, help="for each width and blur")
    parser.add_argument("--widths", type=float, nargs="+", default=[0.5, 1, 2, 3, 5, 10])
    parser.add_argument("--blurs", type=float, nargs="+", default=[0.5, 0.7, 1], help="deviations, in pixels")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    cases = [(width, blur) for width in args.widths for blur in args.blurs for _ in range(args.walls)]
    columns = ["development", *(f"{width:g} px" for width in args.widths), "cracks", "width right", "interval holds"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name, how in DEVELOPMENTS.items():
        with tempfile.TemporaryDirectory() as folder:
            readings = read_widths(Path(folder), how, cases)
        biases = np.reshape([r.error_px / r.true_px for r in readings], (len(args.widths), -1)).mean(axis=1)
        counts = len(readings), sum(r.passes for r in readings), sum(r.interval_holds for r in readings)
        cells = [name, *(f"{round(100 * bias):+d} %" for bias in biases), *map(str, counts)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
