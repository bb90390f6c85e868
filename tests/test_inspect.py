import json
import shutil

import cv2
import numpy as np
import pytest
from common import rows
from conftest import refusal, run


def inspect(photos, out, *options):
    run("inspect", photos, "-o", out, *options)
    return rows(out / "cracks.csv")


def column(table, name):
    return sorted(float(row[name]) for row in table)


def assert_true_sizes(cracks, wall):
    truth = rows(wall / "truth.csv")
    assert column(cracks, "width_mm") == pytest.approx(column(truth, "width_mm"), abs=0.03, rel=0.1)
    assert column(cracks, "length_mm") == pytest.approx(column(truth, "length_mm"), rel=0.06)


def test_measures_and_grades_a_wall(wall, tmp_path):
    result = run("inspect", wall / "photos", "--gsd", "0.1mm", "-o", tmp_path)
    cracks = rows(tmp_path / "cracks.csv")
    assert_true_sizes(cracks, wall)
    assert ",".join(cracks[0]) == (
        "id,element,face,photo,views,x_px,y_px,face_x_mm,face_y_mm,latitude,longitude,length_px,length_mm,width_px,"
        "width_mm,width_max_mm,width_uncertainty_mm,orientation_deg,standard,state,state_uncertain,state_reason,"
        "scale_source,confidence,review,note"
    )
    widest = max(cracks, key=lambda row: float(row["width_max_mm"]))
    assert (
        widest["state"] == "3" and "aashto-rc 3" in widest["state_reason"] and "aashto-psc 3" in widest["state_reason"]
    )
    assert "could be seen in 1 of 1 photo (100 %)" in result.stdout and "Only cracks were assessed" in result.stdout
    survey = json.loads((tmp_path / "survey.json").read_text())
    assert [crack["length_mm"] for crack in survey["cracks"]] == [float(row["length_mm"]) for row in cracks]


def test_without_a_scale_there_are_pixels_and_no_state(wall, tmp_path):
    assert "For millimetres, run again with --gsd" in run("inspect", wall / "photos", "-o", tmp_path).stdout
    for row in rows(tmp_path / "cracks.csv"):
        assert row["length_px"] and row["width_px"] and not (row["length_mm"] or row["width_mm"] or row["state"])


def test_a_coarse_photo_proves_nothing(wall, tmp_path):
    assert "0 of 1 photo (0 %)" in run("inspect", wall / "photos", "--gsd", "2mm", "-o", tmp_path).stdout
    assert rows(tmp_path / "photos.csv")[0]["status"] == "too-coarse"


@pytest.mark.parametrize("strip_exif", [False, True])
def test_a_marker_gives_scale_and_perspective(tmp_path, strip_exif):
    wall = tmp_path / "wall"
    run(
        "simulate",
        "-o",
        wall,
        "--photos",
        "1x1",
        "--tilt",
        25,
        "--marker",
        "30mm",
        "--cracks",
        1,
        "--min-width",
        "0.6mm",
        "--seed",
        2,
    )
    photo = wall / "photos/wall-0001.jpg"
    if strip_exif:
        cv2.imwrite(str(photo), cv2.imread(str(photo)))
    cracks = inspect(photo, tmp_path / "out", "--marker", "30mm")
    assert_true_sizes(cracks, wall)
    assert cracks[0]["scale_source"] == "marker"


def test_a_markers_white_border_is_no_crack(tmp_path):
    scene = ("--photos", "1x1", "--pixels", "900x700", "--gsd", "0.5mm", "--cracks", 1, "--min-width", "1mm")
    run("simulate", "-o", tmp_path / "wall", *scene, "--marker", "100mm")
    (crack,) = inspect(tmp_path / "wall/photos", tmp_path / "out", "--marker", "100mm")
    assert float(crack["y_px"]) > 333  # Below the marker.


def test_distance_and_two_points_agree_with_the_pixel_size(wall, tmp_path):
    distance = json.loads((wall / "truth.json").read_text())["distance_mm"]
    uncertainty = []
    for option, value in [
        ("--distance", f"{distance}mm"),
        ("--distance", f"{distance}mm+-1mm"),
        ("--known-length", "wall-0001.jpg:100,100,700,900=10cm"),
    ]:
        cracks = inspect(wall / "photos", tmp_path, option, value)
        assert_true_sizes(cracks, wall)
        uncertainty.append(column(cracks, "width_uncertainty_mm")[-1])
    assert uncertainty[0] > 1.15 * uncertainty[1]


def test_lens_distortion_is_undone_by_a_camera_file(tmp_path):
    wall = tmp_path / "wall"
    run("simulate", "-o", wall, "--photos", "1x1", "--distortion", -0.2)
    assert_true_sizes(
        inspect(wall / "photos", tmp_path / "out", "--gsd", "0.1mm", "--camera", wall / "camera.yml"), wall
    )


def test_a_site_gives_each_element_its_standard_and_scale(wall, tmp_path):
    for name in ("pier", "girder"):
        shutil.copytree(wall / "photos", tmp_path / "flight" / name)
    (tmp_path / "own.yaml").write_text("title: Ours\nsource: Us\nstates: [{state: fine, below: 5mm}, {state: bad}]")
    (tmp_path / "site.yaml").write_text(
        "elements:\n  Pier 1: {folder: pier, standard: own.yaml}\n"
        "  Girder A: {folder: girder, standard: aci-224r/dry, gsd: 0.2mm}"
    )
    cracks = inspect(tmp_path / "flight", tmp_path / "out", "--site", tmp_path / "site.yaml", "--gsd", "0.1mm")
    pier, girder = ([row for row in cracks if row["element"] == name] for name in ("Pier 1", "Girder A"))
    assert {row["state"] for row in pier} == {"fine"} and {row["state"] for row in girder} == {"within", "over"}
    assert column(girder, "length_mm") == pytest.approx(2 * np.array(column(pier, "length_mm")), rel=0.01)


def test_poor_photos_are_inspected_unless_the_papers_rule_is_asked_for(wall, tmp_path):
    photos = shutil.copytree(wall / "photos", tmp_path / "photos")
    soft = cv2.GaussianBlur(cv2.imread(str(photos / "wall-0001.jpg")), (0, 0), 3)
    cv2.imwrite(str(photos / "soft.png"), (soft * np.linspace(0.5, 1.2, 2400)[:, None]).clip(0, 255).astype(np.uint8))
    inspect(photos, tmp_path / "out")
    soft, sharp = rows(tmp_path / "out/photos.csv")
    assert (soft["status"], sharp["status"]) == ("low-quality", "ok") and int(soft["cracks"]) > 0
    inspect(photos, tmp_path / "out", "--quality", "paper")
    assert [row["status"] for row in rows(tmp_path / "out/photos.csv")] == ["skipped", "ok"]


def test_a_missing_or_wrong_sized_mask_is_an_error(wall, tmp_path):
    start = ("inspect", wall / "photos", "-o", tmp_path / "out", "--from-masks", tmp_path)
    assert "wall-0001.png is missing" in refusal(*start, code=1)
    cv2.imwrite(str(tmp_path / "wall-0001.png"), np.zeros((900, 1200), np.uint8))
    assert "is 1200 x 900" in refusal(*start, code=1)


def test_file_names_stay_text_in_a_spreadsheet(wall, tmp_path):
    names = ['=SUM(1,"2").jpg', "a;@cmd.jpg", "桥 1.JPG"]
    for name in names:
        shutil.copy(wall / "photos/wall-0001.jpg", tmp_path / name)
    inspect(tmp_path, tmp_path / "out")
    assert [row["photo"] for row in rows(tmp_path / "out/photos.csv")] == ["'" + names[0], "a;'@cmd.jpg", names[2]]
