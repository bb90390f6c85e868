import json
import re
import shutil
from collections import Counter

import cv2
import ezdxf
import numpy as np
import pytest
from common import rows
from conftest import run
from merging import compare, cut_length_ratio

SMALL = ("--pixels", "1200x900", "--jitter", 1, "--max-width", "1mm")


def simulate(folder, *options):
    run("simulate", "-o", folder, *SMALL, *options)
    return folder


def inspect(wall, out, *options):
    run("inspect", wall / "photos", "--from-masks", wall / "masks", "-o", out, *options)
    return json.loads((out / "survey.json").read_text())


def assert_each_once_and_true(outcome):
    assert (outcome.missed, outcome.listed_twice, outcome.flagged_rows, outcome.wrong_rows) == (0, 0, 0, 0)


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("flight") / "wall", "--photos", "4x3", "--cracks", 4, "--marker", "20mm")


@pytest.fixture(scope="module")
def surveyed(flight, tmp_path_factory):
    out = tmp_path_factory.mktemp("surveyed")
    inspect(flight, out, "--gsd", "0.1mm")
    return out


def test_each_crack_is_listed_once_at_its_true_size(flight, surveyed):
    assert_each_once_and_true(compare(flight, surveyed))
    survey = json.loads((surveyed / "survey.json").read_text())
    (face,) = survey["faces"]
    assert (
        face["photos"] == 12
        and face["covered_m2"] == pytest.approx(0.3 * 0.18, rel=0.15)
        and face["gaps_m2"] < 0.02**2 * 1.5
    )
    assert face["density_m_per_m2"] == pytest.approx(face["length_m"] / face["covered_m2"], rel=0.01)
    assert all(crack["views"] > 1 for crack in survey["cracks"])


def test_one_marker_scales_the_whole_face_and_a_wrong_distance_is_flagged(flight, tmp_path):
    survey = inspect(flight, tmp_path, "--marker", "20mm", "--distance", "1m")
    assert_each_once_and_true(compare(flight, tmp_path))
    assert {crack["scale_source"] for crack in survey["cracks"]} == {"marker"}
    assert all("scales disagree" in photo["reason"] for photo in survey["photos"])


def test_one_pixel_size_for_photos_and_their_half_size_copies_holds_for_the_majority_or_none(flight, tmp_path):
    photos = shutil.copytree(flight / "photos", tmp_path / "photos")
    for file in list(photos.iterdir()):
        half = cv2.resize(cv2.imread(str(file)), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(file.with_suffix(".small.jpg")), half)
    assert "24 photos had no scale" in run("inspect", photos, "--gsd", "0.1mm", "-o", tmp_path / "out").stdout
    assert [(row["length_mm"], row["state"]) for row in rows(tmp_path / "out/cracks.csv")] == [("", "")] * 4
    assert all("no majority settles it" in row["reason"] for row in rows(tmp_path / "out/photos.csv"))
    for file in sorted(photos.glob("*.small.jpg"))[3:]:
        file.unlink()
    run("inspect", photos, "--gsd", "0.1mm", "-o", tmp_path / "most")
    lengths = [
        sum(float(row["length_mm"]) for row in rows(t)) for t in (tmp_path / "most/cracks.csv", flight / "truth.csv")
    ]
    assert lengths[0] == pytest.approx(lengths[1], rel=0.05)


def test_cracks_merge_without_a_scale(flight, tmp_path):
    survey = inspect(flight, tmp_path)
    assert len(survey["cracks"]) == 4 and not any(crack["length_mm"] for crack in survey["cracks"])


def test_the_drawing_is_sound_at_full_size_and_the_right_way_up(surveyed):
    drawing = ezdxf.readfile(surveyed / "map.dxf")
    audit = drawing.audit()
    assert not audit.errors and not audit.fixes
    cracks, length = rows(surveyed / "cracks.csv"), Counter()
    for line in drawing.modelspace().query("POLYLINE"):
        length[line.dxf.layer] += np.linalg.norm(np.diff(list(line.points()), axis=0), axis=1).sum()
    for state in {row["state"] for row in cracks}:
        expected = sum(float(row["length_mm"]) for row in cracks if row["state"] == state)
        assert length[f"STATE_{state}"] == pytest.approx(expected, rel=0.01)
    labels = {text.dxf.text.split(":")[0]: text.dxf.insert for text in drawing.modelspace().query("TEXT")}
    assert np.ptp([labels[row["id"]].y + float(row["face_y_mm"]) for row in cracks]) < 0.2
    assert np.ptp([labels[row["id"]].x - float(row["face_x_mm"]) for row in cracks]) < 0.2


def edited(wall, folder, edit):
    """A copy of a flight with `edit(index, photo, mask)` applied to each photo."""
    shutil.copytree(wall, folder)
    for index, file in enumerate(sorted((folder / "photos").iterdir())):
        mask_file = str(folder / "masks" / f"{file.stem}.png")
        photo, mask = cv2.imread(str(file)), cv2.imread(mask_file)
        edit(index, photo, mask)
        cv2.imwrite(str(file), photo)
        cv2.imwrite(mask_file, mask)
    return folder


def test_a_date_stamp_is_no_feature(flight, tmp_path):
    def stamp(_, photo, __):
        cv2.putText(photo, "2026-03-14 09:26:53 N47.3541 E10.1913", (330, 870), 0, 1.2, (0, 255, 255), 3)

    wall = edited(flight, tmp_path / "wall", stamp)
    other = edited(
        simulate(tmp_path / "plain", "--photos", "1x1", "--seed", 9, "--cracks", 1), tmp_path / "other", stamp
    )
    shutil.copy(other / "photos/wall-0001.jpg", wall / "photos/x.jpg")
    shutil.copy(other / "masks/wall-0001.png", wall / "masks/x.png")
    survey = inspect(wall, tmp_path / "out", "--gsd", "0.1mm")
    assert [face["photos"] for face in survey["faces"]] == [12]
    assert [crack["photo"] for crack in survey["cracks"] if crack["may_repeat"]] == ["x.jpg"]


@pytest.mark.parametrize("period", [150, 2000], ids=["within a photo", "from wall to wall"])
def test_walls_with_the_same_formwork_pattern_are_never_joined(tmp_path, period):
    random = np.random.default_rng(1)
    panel = np.full((period, period, 3), 255, np.uint8)
    cv2.rectangle(panel, (0, 0), (period, period), (130, 130, 130), 5)
    for _ in range(period**2 // 5000):
        x, y, a, b = (*random.integers(0, period, 2).tolist(), *random.integers(3, 14, 2).tolist())
        cv2.ellipse(panel, (x, y), (a, b), random.uniform(0, 180), 0, 360, (90, 90, 90), -1)
    pattern = np.tile(cv2.GaussianBlur(panel, (0, 0), 1), (2000 // period + 1, 2000 // period + 1, 1)) / 255
    (tmp_path / "photos").mkdir()
    for seed in range(4):
        wall = simulate(tmp_path / str(seed), "--photos", "1x1", "--seed", seed, "--cracks", 0)
        photo = cv2.imread(str(wall / "photos/wall-0001.jpg")) * pattern[40 * seed :][:900, 90 * seed :][:, :1200]
        cv2.imwrite(str(tmp_path / f"photos/{seed}.jpg"), photo.astype(np.uint8))
    run("inspect", tmp_path / "photos", "-o", tmp_path / "out")
    assert not any(row["face"] for row in rows(tmp_path / "out/photos.csv"))


def test_a_crack_that_other_views_do_not_show_stays_with_less_confidence(flight, tmp_path):
    def smudge(index, photo, mask):
        if index == 5:
            cv2.line(photo, (560, 430), (640, 470), (30, 30, 30), 3)
            cv2.line(mask, (560, 430), (640, 470), (255, 255, 255), 3)

    survey = inspect(edited(flight, tmp_path / "wall", smudge), tmp_path / "out", "--gsd", "0.1mm")
    (doubtful,) = [crack for crack in survey["cracks"] if crack["confidence"]]
    assert doubtful["confidence"] < 0.7 and doubtful["views"] == 1 and "not found in" in doubtful["note"]


@pytest.mark.parametrize(
    "spoil", [np.zeros_like, lambda part: cv2.GaussianBlur(part, (0, 0), 4)], ids=["dark", "blurred"]
)
def test_what_cannot_be_seen_is_a_gap(wall, tmp_path, spoil):
    def edit(_, photo, __):
        photo[:, :600] = spoil(photo[:, :600])

    (face,) = inspect(edited(wall, tmp_path / "wall", edit), tmp_path / "out", "--gsd", "1mm")["faces"]
    assert (face["gaps_m2"], face["covered_m2"]) == pytest.approx((0.6 * 1.8, 1.8 * 1.8), rel=0.1)


def test_plain_concrete_between_cracks_is_no_gap(wall, tmp_path):
    assert inspect(wall, tmp_path, "--gsd", "1mm")["faces"][0]["gaps_m2"] == 0


@pytest.mark.parametrize(("spacing", "state"), [(250, "3"), (600, "2"), (1100, "1")])
def test_spacing_takes_part_in_grading(tmp_path, spacing, state):
    photo, mask = np.full((1800, 2800), 160, np.uint8), np.zeros((1800, 2800), np.uint8)
    for x in (200, 200 + 2 * spacing):  # Pixels so small that the width, with its interval, is in state 1.
        photo[:, x], mask[:, x - 1 : x + 2] = 150, 255  # About a sixteenth of a pixel wide.
    for name, picture in (("photos", photo), ("masks", mask)):
        (tmp_path / name).mkdir()
        cv2.imwrite(str(tmp_path / name / "a.png"), picture)
    for crack in inspect(tmp_path, tmp_path / "out", "--gsd", "0.5mm", "--standard", "aashto-rc")["cracks"]:
        assert crack["state"] == state and crack["spacing_mm"] == pytest.approx(spacing, abs=1)
        assert crack["state_reason"].startswith("width" if state == "1" else "spacing")


def test_a_view_beyond_45_degrees_gives_no_width(wall, tmp_path):
    for crack in inspect(wall, tmp_path, "--gsd", "0.1mm", "--tilt", 50)["cracks"]:
        assert crack["length_mm"] and not (crack["width_mm"] or crack["width_max_mm"] or crack["state"])


@pytest.mark.parametrize("shape", ["pier", "girder"])
def test_what_is_not_flat_is_flagged_and_with_poses_is_right(tmp_path, shape):
    wall = simulate(tmp_path / "wall", "--photos", "4x4", "--cracks", 10, "--shape", shape, "--poses")
    inspect(wall, tmp_path / "out", "--gsd", "0.1mm")
    outcome = compare(wall, tmp_path / "out")
    assert outcome.flagged_rows > 0 and (outcome.missed, outcome.listed_twice, outcome.wrong_rows) == (0, 0, 0)
    for kind in ("colmap", "opensfm"):
        survey = inspect(wall, tmp_path / "out", "--gsd", "0.1mm", "--poses", wall / kind)
        assert_each_once_and_true(compare(wall, tmp_path / "out"))
        assert np.ptp([z for crack in survey["cracks"] for _, _, z in crack["branches"][0]["on_face"]]) > 10


def add_positions(wall, rtk):
    """Gives each photo DJI's XMP, for a wall that faces south with its top left corner at 50 N, 8 E and 100 m."""
    for photo in json.loads((wall / "truth.json").read_text())["photos"]:
        east, down, north = -np.reshape(photo["rotation"], (3, 3)).T @ photo["translation_mm"] / 1000
        place = f'drone-dji:GpsLatitude="{50 + north / 111_229}" drone-dji:GpsLongitude="{8 + east / 71_696}"'
        more = f'drone-dji:AbsoluteAltitude="{100 - down}" drone-dji:RtkFlag="{50 if rtk else 0}"'
        with (wall / "photos" / photo["photo"]).open("ab") as file:
            file.write(f"<rdf:RDF><rdf:Description {place} {more}/></rdf:RDF>".encode())


@pytest.mark.parametrize("rtk", [True, False])
def test_rtk_gives_scale_and_position_but_plain_gps_only_position(tmp_path, rtk):
    wall = tmp_path / "wall"
    run(
        "simulate",
        "-o",
        wall,
        "--pixels",
        "1200x900",
        "--gsd",
        "2mm",
        "--min-width",
        "4mm",
        "--max-width",
        "9mm",
        "--cracks",
        3,
        "--poses",
    )
    add_positions(wall, rtk)
    survey = inspect(wall, tmp_path / "out", "--poses", wall / "colmap")
    assert {crack["scale_source"] for crack in survey["cracks"]} == {"rtk" if rtk else None}
    if rtk:
        assert_each_once_and_true(compare(wall, tmp_path / "out", gsd_mm=2))
    features = json.loads((tmp_path / "out/cracks.geojson").read_text())["features"]
    true = np.concatenate(
        [b["points_mm"] for c in json.loads((wall / "truth.json").read_text())["cracks"] for b in c["branches"]]
    )
    assert len(features) == 3
    for feature in features:
        (longitude, latitude), altitude = feature["geometry"]["coordinates"], feature["properties"]["altitude_m"]
        assert abs(latitude - 50) * 111_229 < 0.03
        assert np.linalg.norm(true / 1000 - [(longitude - 8) * 71_696, 100 - altitude], axis=1).min() < 0.03


def test_a_real_pair_merges_and_other_walls_stay_apart(data, tmp_path):
    run("inspect", data / "sequences/deck-pair", *data.glob("photos/wall-*"), "--gsd", "0.2mm", "-o", tmp_path)
    assert [row["face"] for row in rows(tmp_path / "photos.csv")] == ["F1", "F1", "", "", ""]
    longest = max(rows(tmp_path / "cracks.csv"), key=lambda row: float(row["length_mm"]))
    assert (longest["face"], longest["views"]) == ("F1", "2")


CRAZED = pytest.mark.xfail(
    reason="each view finds other pieces of faint crazing; see docs/accuracy.md", raises=AssertionError
)


@pytest.mark.parametrize(
    "name", ["deck-7019", pytest.param("wall-7081", marks=CRAZED), pytest.param("wall-7087", marks=CRAZED), "wall-7097"]
)
def test_views_cut_from_a_real_photo_give_its_length(data, tmp_path, name):
    assert cut_length_ratio(data / f"photos/{name}.jpg", tmp_path) == pytest.approx(1, abs=0.1)


def test_a_real_portal_is_one_group_that_is_not_flat(data, tmp_path):
    door = data / "sequences/lund-door"
    run("inspect", door / "images", "-o", tmp_path)
    faces = json.loads((tmp_path / "survey.json").read_text())["faces"]
    assert [(face["kind"], face["photos"]) for face in faces] == [("not flat", 12)]
    text = run("inspect", door / "images", "-o", tmp_path, "--poses", door).stdout
    assert float(re.search(r"reproject within ([\d.]+) px", text)[1]) < 1


def test_real_rtk_poses_load_and_say_that_they_have_no_points(data, tmp_path):
    text = run("inspect", data / "sequences/p4rtk/images", "-o", tmp_path, "--poses", data / "sequences/p4rtk").stdout
    assert float(re.search(r"within ([\d.]+) m of their RTK", text)[1]) < 0.1 and "It has no points" in text
