from xml.etree import ElementTree

import pytest
from common import rows
from conftest import files_of, refusal, run


def test_the_papers_flight_is_too_coarse_to_grade(tmp_path):
    text = run("plan", "--drone", "mavic-air-2", "--surface", "30mx8m", "--distance", "5m", "-o", tmp_path).stdout
    assert "1.718 mm a pixel" in text and "too coarse to grade" in text and "m210-rtk-x5s" in text
    assert len(rows(tmp_path / "waypoints.csv")) == 24
    assert ElementTree.parse(tmp_path / "route.svg").getroot().tag.endswith("svg")


def test_a_standard_sets_the_distance_for_the_users_own_drone(tmp_path):
    table = tmp_path / "cameras.yaml"
    table.write_text(
        "tele: {exif-model: X, sensor-width: 36mm, pixels: 9000x6000, focal-length: 80mm, hover-minutes: 20}"
    )
    start = ("plan", "--surface", "6mx3m", "--camera-table", table)
    text = run(*start, "--drone", "tele", "--standard", "aashto-rc", "-o", tmp_path).stdout
    assert "cracks from 0.30 mm" in text and "too near" not in text
    shown = float(text.split("Resolution")[1].split()[0])
    assert float(rows(tmp_path / "waypoints.csv")[0]["distance_m"]) == pytest.approx(20 * shown, rel=0.01)
    assert "too near to fly" in run(*start, "--standard", "aashto-psc").stdout
    assert "--distance" in refusal(*start, code=2)


@pytest.mark.parametrize("name", ["waypoints.csv", "route.svg"])
def test_replaces_an_earlier_plan_but_not_the_users_files(tmp_path, name):
    start = ("plan", "--surface", "30mx8m", "-o", tmp_path, "--distance")
    run(*start, "3m")
    run(*start, "5m")
    assert len(rows(tmp_path / "waypoints.csv")) == 24
    (tmp_path / name).write_text("mine")
    before = files_of(tmp_path)
    assert "not overwritten" in refusal(*start, "3m", code=1)
    assert files_of(tmp_path) == before
