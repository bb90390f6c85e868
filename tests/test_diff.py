import json
import shutil

import cv2
import pytest
from browser import CHROMIUM, Browser
from changes import GROWTH, fly_twice, outcomes
from common import rows
from conftest import files_of, refusal, run
from merging import true_crack
from test_train_faults import room_for

WALL = ("--photos", "2x2", "--pixels", "1100x800", "--overlap", 40, "--jitter", 1, "--cracks", 12, "--seed", 2)
SIZES = ("--gsd", "0.2mm", "--min-width", "0.25mm", "--max-width", "1.2mm")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Of twelve cracks, two are new, two longer and two wider."""
    return fly_twice(tmp_path_factory.mktemp("pair"), 0.24, *WALL, *SIZES, "--later", 50)


def diff(old, new, out, *options):
    return run("diff", old, new, "-o", out, *options).stdout, rows(out / "changes.csv")


def inspect(wall, out, gsd, *options):
    run("inspect", wall / "photos", "--from-masks", wall / "masks", "--gsd", gsd, "-o", out, *options)
    return out


def true_ids(wall, out):
    views = {photo["photo"]: photo["cracks"] for photo in json.loads((wall / "truth.json").read_text())["photos"]}
    return {row["id"]: true_crack(row, views) for row in rows(out / "cracks.csv")}


def test_finds_what_was_planted_and_nothing_else(pair):
    found = outcomes(pair)
    assert sorted(planted for planted, _ in found if planted in GROWTH) == sorted(2 * GROWTH)
    for planted, claimed in found:
        assert claimed & set(GROWTH) == {planted} & set(GROWTH)
    for row in rows(pair / "diff/changes.csv"):
        if row["change"] == "wider":
            assert float(row["added_width_mm"]) == pytest.approx(0.2, abs=float(row["added_width_uncertainty_mm"]))
        if row["change"] == "longer":
            assert float(row["added_length_mm"]) / float(row["new_length_mm"]) == pytest.approx(0.3 / 1.3, abs=0.06)


def test_lengths_are_right_in_an_oblique_view(tmp_path):
    wall = tmp_path / "wall"
    size = ("--photos", "1x1", "--pixels", "1100x800", "--min-width", "0.3mm", "--max-width", "0.5mm", "--tilt", 45)
    run("simulate", "-o", wall, *size, "--cracks", 4, "--later", 100, "--later-gsd", "0.12mm")
    old = inspect(wall, tmp_path / "old", "0.1mm", "--tilt", 45)
    new = inspect(wall / "later", tmp_path / "new", "0.12mm", "--tilt", 45)
    (row,) = [row for row in diff(old, new, tmp_path / "diff")[1] if row["change"] == "longer"]
    added, before, after = (float(row[f"{name}_length_mm"]) for name in ("added", "old", "new"))
    assert added == pytest.approx(after - before, abs=20 * 0.12)  # A tip's 20 pixels.


def test_needs_only_the_two_folders_without_their_saved_results(pair, tmp_path):
    for name in ("old", "new"):
        shutil.copytree(pair / name, tmp_path / name, ignore=shutil.ignore_patterns("saved"))
        survey = tmp_path / name / "survey.json"
        survey.write_text(survey.read_text().replace(str(pair), "/gone"))
    before = files_of(tmp_path)
    _, changes = diff(tmp_path / "old", tmp_path / "new", tmp_path / "diff")
    expected = rows(pair / "diff/changes.csv")
    assert {row["new_id"]: row["change"] for row in changes} == {row["new_id"]: row["change"] for row in expected}
    assert before.items() <= files_of(tmp_path).items()


def test_a_crack_that_was_only_missed_is_neither_new_nor_longer(pair, tmp_path):
    wall = shutil.copytree(pair / "wall", tmp_path / "wall", ignore=shutil.ignore_patterns("later"))
    for file in (wall / "masks").iterdir():
        mask = cv2.imread(str(file))
        mask[:, :550] = mask[300:] = 0
        cv2.imwrite(str(file), mask)
    old = inspect(wall, tmp_path / "old", "0.2mm")
    text, changes = diff(old, inspect(pair / "wall", tmp_path / "new", "0.2mm"), tmp_path / "diff")
    assert {row["change"] for row in changes} == {"first-seen", "unchanged"} and "0 new, 0 wider, 0 longer" in text
    _, changes = diff(tmp_path / "new", old, tmp_path / "diff")
    assert {(row["change"], row["reason"]) for row in changes if not row["new_id"]} == {
        ("not-found", "the new photos still show a line there")
    }


def test_new_and_not_found_are_claimed_only_where_the_other_photos_could_show_it(pair, tmp_path):
    old = tmp_path / "old"
    run("inspect", pair / "wall/photos/wall-0001.jpg", "--gsd", "0.2mm", "-o", old)
    truth = json.loads((pair / "wall/later/truth.json").read_text())["cracks"]
    outside = {c["id"] for c in truth if all(x > 250 or y > 190 for b in c["branches"] for x, y in b["points_mm"])}
    true = true_ids(pair / "wall/later", pair / "new")
    _, forwards = diff(old, pair / "new", tmp_path / "diff")
    assert {row["change"] for row in forwards if true.get(row["new_id"]) in outside} == {"first-seen"}
    _, backwards = diff(pair / "new", old, tmp_path / "diff")
    assert {row["change"] for row in backwards if true.get(row["old_id"]) in outside} == {"not-covered"}
    _, backwards = diff(pair / "new", pair / "old", tmp_path / "diff")
    gone = {true[row["old_id"]] for row in backwards if row["change"] == "not-found"}
    assert gone >= {crack["id"] for crack in truth if crack["change"] == "new"}
    assert not {row["change"] for row in backwards} & set(GROWTH)


def test_another_wall_is_not_compared(pair, wall, tmp_path):
    text, changes = diff(inspect(wall, tmp_path / "old", "0.1mm"), pair / "new", tmp_path / "diff")
    assert "No concrete was recognised" in text and {row["change"] for row in changes} == {"first-seen", "not-covered"}


def test_a_wrong_scale_is_no_growth_and_what_differs_is_said(pair, tmp_path):
    cover = ("--date", "2026-01-10", "--temperature", "-5C", "--known-length", "wall-0001.jpg:50,400,1050,400=280mm")
    new = inspect(pair / "wall", tmp_path / "new", "0.2mm", *cover)
    old = tmp_path / "old"
    shutil.copytree(pair / "old", old)
    run("inspect", pair / "wall/photos", "--gsd", "0.2mm", "-o", old, "--date", "2024-07-01", "--temperature", "25C")
    text, changes = diff(old, new, tmp_path / "diff", "--units", "us")
    assert not {row["change"] for row in changes} & set(GROWTH) and "new_width_max_in" in changes[0]
    for words in ("The models differ", "scale sources differ: gsd then, and known-length now", "% larger now", "23 °F"):
        assert words in text
    page = (tmp_path / "diff/report.html").read_text()
    assert page.count("2024-07-01, 77 °F") == page.count("2026-01-10, 23 °F") == len(changes)
    assert page.count("<img") == 2 * len(changes)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_ids_and_reviews_carry_forward(pair, tmp_path):
    old, new = inspect(pair / "wall", tmp_path / "old", "0.2mm"), tmp_path / "new"
    fate = {int(row["id"]): row["change"] for row in rows(pair / "wall/later/truth.csv")}
    old_id = {true: crack for crack, true in true_ids(pair / "wall", old).items()}
    rejected, graded, *_ = (true for true in fate if fate[true] == "unchanged")
    grown = next(true for true in fate if fate[true] == "wider")
    with Browser(old / "report.html") as browser:
        for true, keys in ((rejected, "r"), (graded, "1"), (grown, "1n")):
            browser.evaluate(f'await open(crackById.get("{old_id[true]}"), cracks)')
            browser.press(*keys)
        browser.enter("watch this")
        browser.evaluate('$("#accept-rest").click(); await until(() => !waiting().length); $("#export").click()')
        review = browser.take_download("review.json", tmp_path / "review.json")
    inspect(pair / "wall", old, "0.2mm", "--review", review, "--date", "2024-07-01")
    text, changes = diff(old, inspect(pair / "wall/later", new, "0.24mm"), tmp_path / "diff")
    true = true_ids(pair / "wall/later", new)
    ids = {true[row["new_id"]]: row["id"] for row in changes}
    assert old_id.items() <= ids.items() and len(set(ids.values())) == 12 and "1 line that the old review rej" in text

    inspect(pair / "wall/later", new, "0.24mm", "--review", tmp_path / "diff/carried-review.json")
    table = {row["id"]: row for row in rows(new / "cracks.csv")}
    assert true_ids(pair / "wall/later", new) == {crack: true for true, crack in ids.items() if true != rejected}
    for true, crack in ids.items():
        assert true == rejected or table[crack]["review"] == ("accepted" if fate[true] == "unchanged" else "")
    assert table[ids[graded]]["state"] == "1" and table[ids[grown]]["state"] != "1"
    assert "[2024-07-01] watch this; [2024-07-01] state set to 1" in table[ids[grown]]["note"]
    assert json.loads((new / "survey.json").read_text())["draft"]


def test_a_crack_in_parts_has_the_figures_of_the_parts_that_stand(pair, tmp_path):
    old, new = inspect(pair / "wall", tmp_path / "old", "0.2mm"), inspect(pair / "wall", tmp_path / "new", "0.2mm")
    survey = json.loads((old / "survey.json").read_text())
    crack = max((c for c in survey["cracks"] if len(c["branches"]) == 1), key=lambda crack: crack["length_mm"])
    name, points = crack["branches"][0]["photo"], crack["branches"][0]["points"]
    photo = {"photo": name, "fingerprint": next(p["fingerprint"] for p in survey["photos"] if p["photo"] == name)}
    third = len(points) // 3
    first, middle, last = ([{**photo, "lines": [points[i * third : (i + 1) * third]]}] for i in range(3))
    for severe, mild in ((first, last), (last, first)):
        decisions = [{"kind": "reject", "crack": middle}]
        decisions += [{"kind": "state", "crack": part, "text": text} for part, text in ((severe, "4"), (mild, "1"))]
        (tmp_path / "review.json").write_text(json.dumps({"format_version": 1, "decisions": decisions}))
        inspect(pair / "wall", old, "0.2mm", "--review", tmp_path / "review.json")
        parts = {row["id"]: float(row["length_mm"]) for row in rows(old / "cracks.csv") if row["review"]}
        (row,) = [row for row in diff(old, new, tmp_path / "diff")[1] if row["new_id"] == str(crack["id"])]
        assert len(parts) == 2 and set(row["old_id"].split()) == set(parts)
        assert float(row["old_length_mm"]) == pytest.approx(sum(parts.values()), abs=0.15)
        assert (row["old_state"], row["review"]) == ("4", "")

    decisions = [{"kind": "reject", "crack": first + middle}]
    (tmp_path / "review.json").write_text(json.dumps({"format_version": 1, "decisions": decisions}))
    less = inspect(pair / "wall", tmp_path / "less", "0.2mm", "--review", tmp_path / "review.json")
    (row,) = [row for row in diff(new, less, tmp_path / "diff")[1] if "is listed now" in row["reason"]]
    assert row["old_id"] == str(crack["id"]) and 25 < int(row["reason"].split("only ")[1].split()[0]) < 40


def test_a_stopped_run_leaves_the_earlier_comparison_whole(pair, tmp_path):
    out = shutil.copytree(pair / "diff", tmp_path / "diff")
    backwards = ("diff", pair / "new", pair / "old", "-o", out)
    assert "cannot write" in run(*backwards, code=1, **room_for(8000)).stderr
    assert files_of(pair / "diff").items() <= files_of(out).items()
    run(*backwards)
    diff(pair / "old", pair / "new", out, "--threads", 1)
    assert files_of(out) == files_of(pair / "diff")


def test_a_real_deck_seen_twice_has_not_grown(data, tmp_path):
    for name, photo in zip(("old", "new"), sorted((data / "sequences/deck-pair").glob("*.jpg")), strict=True):
        run("inspect", photo, "--gsd", "0.2mm", "-o", tmp_path / name)
    for first, second in (("old", "new"), ("new", "old")):
        _, changes = diff(tmp_path / first, tmp_path / second, tmp_path / "diff")
        assert not {row["change"] for row in changes} & set(GROWTH)
        assert max(changes, key=lambda row: float(row["new_length_mm"] or 0))["change"] == "unchanged"


def test_what_is_no_survey_is_refused_and_no_report_is_overwritten(pair, tmp_path):
    start = ("diff", pair / "old")
    assert "has no survey.json" in refusal(*start, tmp_path, "-o", tmp_path / "diff", code=1)
    assert "would be lost" in refusal(*start, pair / "new", "-o", pair / "new", code=1)
    run("inspect", pair / "wall/photos", "-o", tmp_path / "shards", "--shard", "1/4")
    assert "holds a survey" in refusal(*start, pair / "new", "-o", tmp_path / "shards", code=1)
    (tmp_path / "report.html").write_text("mine")
    assert "was not written by" in refusal(*start, pair / "new", "-o", tmp_path, code=1)
    assert "holds a comparison" in refusal("inspect", pair / "wall/photos", "-o", pair / "diff", code=1)
    text = (pair / "new/survey.json").read_text()
    for content, words in (
        (text.replace('"format_version":1', '"format_version":2', 1), "survey format 2"),
        (text[: len(text) // 2], "is damaged"),
        (text, "must be kept whole"),
    ):
        (tmp_path / "survey.json").write_text(content)
        assert words in refusal(*start, tmp_path, "-o", tmp_path / "diff", code=1)
