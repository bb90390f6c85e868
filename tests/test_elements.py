import json

import cv2
import ezdxf
import numpy as np
import pytest
from browser import CHROMIUM, evaluate
from common import rows
from conftest import refusal, run

FOOT = 609.6  # In pixels of 0.5 mm.
COLUMNS = ("state_1", "state_2", "state_3", "state_4", "not_inspected", "total")


@pytest.fixture(scope="module")
def wall(tmp_path_factory):
    """Four feet by two. In squares of a foot, with a 3 mm crack |, a 0.4 mm crack - and deep shade #:

    |-  -   .   #
    |   .   .   #
    """
    folder = tmp_path_factory.mktemp("elements") / "wall"
    run("simulate", "-o", folder, "--photos", "1x1", "--pixels", "2438x1219", "--gsd", "0.5mm", "--cracks", 0)
    cover = np.zeros((1219, 2438), np.float32)
    cover[200:1000, 100:106] = 0.9
    cover[300:302, 300:1000] = 0.4
    photo = cv2.imread(str(folder / "photos/wall-0001.jpg")) * (1 - cv2.GaussianBlur(cover, (0, 0), 0.6))[..., None]
    photo[:, round(3 * FOOT) :] *= 0.1
    cv2.imwrite(str(folder / "photos/wall-0001.jpg"), photo.astype(np.uint8))
    cv2.imwrite(str(folder / "masks/wall-0001.png"), 255 * (cover > 0).astype(np.uint8))
    return folder


def inspect(wall, out, counting, *options):
    (out / "site.yaml").write_text(f"elements: {{Wall: {{folder: photos, standard: aashto-rc, {counting}}}}}")
    start = ("inspect", wall / "photos", "--from-masks", wall / "masks", "--site", out / "site.yaml", "-o", out)
    run(*start, *(() if "--gsd" in options else ("--gsd", "0.5mm")), *options)
    (row,) = rows(out / "elements.csv")
    return row


@pytest.mark.parametrize(
    ("counting", "unit", "expected"),
    [
        ("measure: area", "ft2", (3, 1, 2, 0, 2, 8)),
        ("total: 12 ft2", "ft2", (3, 1, 2, 0, 6, 12)),
        ("total: 4 ft2", "ft2", (1, 1, 2, 0, 0, 4)),
        ("cell: 2ft", "ft2", (2, 0, 4, 0, 2, 8)),
        ("measure: length, total: 7ft", "ft", (1, 1, 1, 0, 4, 7)),
        ("measure: length, runs: down", "ft", (0, 0, 2, 0, 0, 2)),
        ("measure: each", "each", (0, 0, 1, 0, 0, 1)),
    ],
)
def test_quantities_match_the_wall_worked_out_by_hand(wall, tmp_path, counting, unit, expected):
    row = inspect(wall, tmp_path, counting, "--units", "us")
    assert sorted(crack["state"] for crack in rows(tmp_path / "cracks.csv")) == ["2", "3"]
    assert [float(row[name]) for name in COLUMNS] == pytest.approx(expected, abs=0.03)
    assert (row["element"], row["unit"], row["worst_state"]) == ("Wall", unit, "3")


def test_metric_quantities_are_the_same_concrete(wall, tmp_path):
    row = inspect(wall, tmp_path, "measure: area")
    assert row["unit"] == "m2"
    assert [float(row[name]) / 0.3048**2 for name in COLUMNS] == pytest.approx((3, 1, 2, 0, 2, 8), abs=0.03)


def test_what_is_too_coarse_to_show_a_crack_is_not_inspected(wall, tmp_path):
    row = inspect(wall, tmp_path, "cell: 2ft", "--gsd", "1mm", "--units", "us")
    assert float(row["state_1"]) == 0 and float(row["not_inspected"]) == pytest.approx(4 * 5, abs=0.1)


def test_without_a_scale_there_are_no_quantities(wall, tmp_path):
    run("inspect", wall / "photos", "--from-masks", wall / "masks", "-o", tmp_path)
    (row,) = rows(tmp_path / "elements.csv")
    assert not any(row[name] for name in COLUMNS) and "leaves out 1 photo with 2 cracks" in row["note"]


def test_us_units_reach_the_tables_the_drawing_and_the_page(wall, tmp_path):
    inspect(wall, tmp_path, "measure: area", "--units", "us", "--temperature", "10C")
    widest = max(rows(tmp_path / "cracks.csv"), key=lambda row: float(row["width_max_mm"]))
    assert float(widest["width_max_in"]) == pytest.approx(float(widest["width_max_mm"]) / 25.4, abs=1e-4)
    assert float(widest["length_ft"]) == pytest.approx(800 / FOOT, abs=0.03) and " in: " in widest["state_reason"]
    drawing = ezdxf.readfile(tmp_path / "map.dxf")
    (line,) = drawing.modelspace().query('POLYLINE[layer=="STATE_3"]')
    assert drawing.header["$INSUNITS"] == 1 and np.ptp([p.y for p in line.points()]) == pytest.approx(15.7, abs=0.3)
    if CHROMIUM:
        text = evaluate(tmp_path / "report.html", "await open(cracks[0], cracks); return document.body.innerText")
        assert "Not inspected: 25 % of Wall" in text and "50 °F" in text and "0.012 in" in text and "ft²" in text
        assert not {"mm", "m", "m²"} & set(text.replace("(305 mm)", "").replace(",", " ").split())


def test_the_command_line_fills_the_cover_before_the_site_file(wall, tmp_path):
    (tmp_path / "site.yaml").write_text("structure: Mill Road\ndate: 2026-3-4\ninspector: Firm\ntemperature: 50 °F")
    start = ("inspect", wall / "photos", "--from-masks", wall / "masks", "-o", tmp_path)
    run(*start, "--site", tmp_path / "site.yaml", "--inspector", "Owner")
    survey = json.loads((tmp_path / "survey.json").read_text())
    cover = [survey[key] for key in ("structure", "date", "inspector", "temperature_c", "draft")]
    assert cover == ["Mill Road", "2026-03-04", "Owner", 10, True]
    assert "year first" in refusal(*start, "--date", "03/04/2026", code=2)
    assert "12C" in refusal(*start, "--temperature", "12", code=2)


def test_a_scale_in_metres_for_millimetres_is_refused_by_the_size_that_it_gives(wall, tmp_path):
    start = ("inspect", wall / "photos", "--from-masks", wall / "masks", "-o", tmp_path)
    assert "a face of 243800 by 121900 m" in refusal(*start, "--gsd", "100m", code=2)
