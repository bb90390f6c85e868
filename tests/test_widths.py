import numpy as np
import pytest
from developed_widths import DEVELOPMENTS, read_widths
from real_widths import read_gauge, read_profiles
from simulated_widths import survey


def test_real_profiles(data, tmp_path):
    readings = read_profiles(data / "width-profiles.csv", tmp_path)
    assert np.mean([abs(reading.error_px) for reading in readings]) <= 0.24
    assert abs(np.mean([r.error_px * r.mm_per_px for r in readings if r.true_mm > 0.3])) <= 0.03
    assert np.mean([reading.interval_holds for reading in readings]) >= 0.9


def test_printed_gauge(data, tmp_path):
    for printed, read in read_gauge(data / "gauge/crack-gauge.JPG", tmp_path).items():
        assert read == pytest.approx(printed, abs=0.05, rel=0.1)


@pytest.mark.parametrize("tilt", [0, 30])
@pytest.mark.parametrize("width", [0.5, 3, 30, 100])
def test_simulated_surveys_with_their_true_masks(tmp_path, width, tilt):
    readings = survey(tmp_path / "wall", width, tilt, [])["masks"]
    assert readings
    for reading in readings:
        assert reading.width_passes and abs(reading.length_error) <= 0.05 and reading.interval_holds, reading


@pytest.mark.parametrize("width", [1, 3])
def test_simulated_surveys_developed_flat(tmp_path, width):
    readings = survey(tmp_path / "wall", width, 0, ["--plain-gamma"])["masks"]
    assert readings
    for reading in readings:
        assert reading.width_passes and reading.interval_holds, reading


@pytest.mark.parametrize("name", ["gamma 2.2", "sRGB"])
def test_flat_photos_from_another_renderer(tmp_path, name):
    for reading in read_widths(tmp_path, DEVELOPMENTS[name], [(1, 0.5), (2, 0.5), (2, 0.8), (3, 0.8), (5, 1)]):
        assert reading.passes and reading.interval_holds, reading


def test_the_interval_covers_developments_that_thin_cracks_cannot_tell_apart(tmp_path):
    cases = [(width, blur) for width in (0.5, 1, 2) for blur in (0.5, 1.2)]
    for name in ("gamma 2.2", "sRGB, sharpened", "strong contrast"):
        for reading in read_widths(tmp_path / name, DEVELOPMENTS[name], cases):
            assert reading.interval_holds, (name, reading)
