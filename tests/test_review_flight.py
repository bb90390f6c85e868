"""Reviews of overlapping photos, written as the page would write them."""

import json
import shutil

import cv2
import numpy as np
import pytest
from common import distance_to, rows
from conftest import refusal, run
from merging import true_crack

SIZE = (900, 700)
FALSE_LINE = [[20, 25], [330, 30]]


class Flight:
    """Two photos of three cracks. The masks lack the middle crack and half of the first, and have a false line."""

    def __init__(self, folder):
        self.wall, self.out = folder / "wall", folder / "out"
        cracks = ("--cracks", 3, "--min-width", "0.15mm", "--max-width", "0.29mm")
        run("simulate", "-o", self.wall, "--photos", "2x1", "--pixels", "900x700", *cracks)
        self.truth = json.loads((self.wall / "truth.json").read_text())
        self.views = {photo["photo"]: photo["cracks"] for photo in self.truth["photos"]}
        shutil.copytree(self.wall / "masks", folder / "masks")
        for name in self.views:
            file = str(folder / "masks" / name.replace(".jpg", ".png"))
            mask = cv2.imread(file, 0)
            mask[distance_to([self.line(name, 2)], SIZE) < 10] = 0
            if name == "wall-0001.jpg":
                mask[distance_to([self.line(name, 1)[len(self.line(name, 1)) // 2 :]], SIZE) < 10] = 0
                cv2.line(mask, *FALSE_LINE, 255, 3)
            cv2.imwrite(file, mask)
        self.inspect(self.out)
        self.photos = {photo["photo"]: photo for photo in json.loads((self.out / "survey.json").read_text())["photos"]}

    def line(self, photo, crack):
        return next(view["branches_px"][0] for view in self.views[photo] if view["id"] == crack)

    def mark(self, photo, line):
        return {"photo": photo, "fingerprint": self.photos[photo]["fingerprint"], "lines": [line]}

    def inspect(self, out, decisions=None):
        review = out.with_suffix(".json")
        review.write_text(json.dumps({"format_version": 1, "decisions": decisions}))
        options = ("--from-masks", self.wall.with_name("masks"), *(("--review", review) if decisions else ()))
        run("inspect", self.wall / "photos", "--gsd", "0.1mm", "-o", out, *options)
        return [(true_crack(row, self.views), row) for row in rows(out / "cracks.csv")]

    def corrections(self):
        first, second = self.views
        clicks = [self.line(first, crack)[::6] + self.line(first, crack)[-1:] for crack in (1, 2)]
        return [
            *({"kind": "draw", "mark": self.mark(first, line)} for line in clicks),
            {"kind": "reject", "crack": [self.mark(first, FALSE_LINE)]},
            {"kind": "accept", "crack": [self.mark(second, self.line(second, 3))]},
        ]


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    return Flight(tmp_path_factory.mktemp("flight"))


def test_a_drawing_over_a_crack_carries_it_on_and_counts_nothing_twice(flight, tmp_path):
    again = {"kind": "draw", "mark": flight.mark("wall-0002.jpg", flight.line("wall-0002.jpg", 2)[::5])}
    listed = dict(table := flight.inspect(tmp_path / "out", [*flight.corrections(), again]))
    assert sorted(crack for crack, _ in table) == [1, 2, 3]
    for true in flight.truth["cracks"]:
        assert float(listed[true["id"]]["length_mm"]) == pytest.approx(true["length_mm"], rel=0.06)
        assert float(listed[true["id"]]["width_mm"]) == pytest.approx(true["width_mm"], abs=0.04)
    assert [listed[crack]["review"] for crack in (1, 2, 3)] == ["accepted", "drawn", "accepted"]


def test_a_line_drawn_on_sound_concrete_has_no_width(flight, tmp_path):
    table = flight.inspect(
        tmp_path / "out", [{"kind": "draw", "mark": flight.mark("wall-0001.jpg", [[20, 670], [420, 680]])}]
    )
    (drawn,) = [row for _, row in table if row["review"] == "drawn"]
    assert float(drawn["length_mm"]) == pytest.approx(40, abs=1) and "needs a gauge reading" in drawn["note"]
    assert not (drawn["width_mm"] or drawn["width_max_mm"] or drawn["state"])


def test_only_the_stretch_that_was_seen_is_rejected_or_accepted(flight, tmp_path):
    line = flight.line("wall-0002.jpg", 3)
    part = [flight.mark("wall-0002.jpg", line[: len(line) // 2])]
    (row,) = [row for crack, row in flight.inspect(tmp_path / "out", [{"kind": "reject", "crack": part}]) if crack == 3]
    rest_mm = 0.1 * np.linalg.norm(np.diff(line[len(line) // 2 :], axis=0), axis=1).sum()
    assert float(row["length_mm"]) == pytest.approx(rest_mm, abs=2.5)
    assert not row["review"]
    assert not any(row["review"] for _, row in flight.inspect(tmp_path / "out", [{"kind": "accept", "crack": part}]))
    (decision,) = json.loads((tmp_path / "out/survey.json").read_text())["review"]["decisions"]
    assert "was not seen in the review" in decision["failure"]


@pytest.mark.parametrize("fields", [{"kind": "gauge", "mm": 0.05}, {"kind": "state", "text": "1"}])
def test_a_reading_or_state_for_one_part_does_not_hide_a_wider_part(flight, fields, tmp_path):
    out = tmp_path / "out"
    cracks = [c for c in json.loads((flight.out / "survey.json").read_text())["cracks"] if true_crack(c, flight.views)]
    narrowest, *_, widest = sorted(cracks, key=lambda crack: crack["width_max_mm"])
    narrow, wide = ([flight.mark(b["photo"], b["points"]) for b in crack["branches"]] for crack in (narrowest, widest))
    drawing = flight.mark(widest["photo"], [[widest["x_px"], widest["y_px"]], [450, 690]])

    def outcome(course, joining):
        decision = {**fields, "crack": course, "mark": {**course[0], "lines": [course[0]["lines"][0][-1:]]}}
        flight.inspect(out, [decision, joining])
        survey = json.loads((out / "survey.json").read_text())
        (row,) = [crack for crack in survey["cracks"] if crack["id"] in survey["review"]["decisions"][1]["applied_to"]]
        return survey["review"]["decisions"][0].get("failure", ""), row["width_max_mm"], row["state"]

    join = {"kind": "join", "crack": narrow, "other": wide}
    for course, joining in ((narrow, join), ([drawing], {"kind": "draw", "mark": drawing})):
        failure, width_mm, state = outcome(course, joining)
        assert "another part is wider" in failure and state == widest["state"] != "1"
        assert width_mm == pytest.approx(float(widest["width_max_mm"]), abs=0.02)
    for course in (wide, narrow + wide):
        failure, _, state = outcome(course, join)
        assert not failure and state == "1"


def test_a_reading_stays_with_the_part_that_has_its_mark(flight, tmp_path):
    photo = "wall-0002.jpg"
    line = flight.line(photo, 3)
    third = len(line) // 3
    gauge = {"kind": "gauge", "mm": 2, "crack": [flight.mark(photo, line)], "mark": flight.mark(photo, [line[2]])}
    cut = {"kind": "reject", "crack": [flight.mark(photo, line[third : 2 * third])]}
    parts = [row for crack, row in flight.inspect(tmp_path / "out", [gauge, cut]) if crack == 3]
    (gauged,) = [row for row in parts if float(row["width_max_mm"]) == 2]
    assert len(parts) > 1 and abs(float(gauged["y_px"]) - line[2][1]) < abs(float(gauged["y_px"]) - line[-1][1])


def test_a_reviewed_survey_becomes_labels_with_its_rejections_as_negatives(flight, tmp_path):
    flight.inspect(tmp_path / "out", flight.corrections())
    run("dataset", "convert", tmp_path / "out", "-o", tmp_path / "labels")
    for name, cracks in flight.views.items():
        assert (tmp_path / "labels/images" / name).read_bytes() == (flight.wall / "photos" / name).read_bytes()
        label = cv2.imread(str(tmp_path / "labels/masks" / name.replace(".jpg", ".png")), 0) > 0
        distance = distance_to([line for crack in cracks for line in crack["branches_px"]], SIZE)
        near_label = cv2.dilate(label.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        assert near_label[distance == 0].mean() > 0.95 and (distance[label] < 5).mean() > 0.98
    assert [file for file in (tmp_path / "labels/crack-free").iterdir() if cv2.imread(str(file)).size]
    recipe = (
        "width: 0.1\nsources: {a: {kind: labelled, path: labels}, b: {kind: crack-free, path: labels/crack-free}}\n"
    )
    (tmp_path / "recipe.yaml").write_text(recipe + "stages: {steps: 1, crop: 64, mix: {a: 1, b: 1}}")
    run("train", tmp_path / "recipe.yaml", "-o", tmp_path / "run", "--threads", 1)
    for used in ("labels", "out"):
        assert "nothing is overwritten" in refusal(
            "dataset", "convert", tmp_path / "out", "-o", tmp_path / used, code=1
        )

    flight.inspect(tmp_path / "out", flight.corrections()[2:3])
    assert "awaits review" in refusal("dataset", "convert", tmp_path / "out", "-o", tmp_path / "none", code=1)
