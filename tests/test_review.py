import json
import shutil

import cv2
import numpy as np
import pytest
from browser import CHROMIUM, Browser
from common import distance_to, rows
from conftest import files_of, refusal, run
from merging import true_crack

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
NOTE = '=1+1 <b>"wet"</b>, größer'


def survey_of(out):
    return json.loads((out / "survey.json").read_text())


def show(browser, crack):
    browser.evaluate(f'await open(crackById.get("{crack}"), cracks)')


def export(browser, to):
    browser.evaluate('$("#detail").close(); await until(() => !tool)')
    browser.press("e")
    return browser.take_download("review.json", to)


class Wall:
    """The wall's photo with masks that are wrong in each way that a detector can be."""

    def __init__(self, wall, folder):
        self.photos, self.masks, self.folder = wall / "photos", folder / "masks", folder
        truth = json.loads((wall / "truth.json").read_text())
        self.views = {photo["photo"]: photo["cracks"] for photo in truth["photos"]}
        self.truth = {crack["id"]: crack for crack in truth["cracks"]}
        self.lines = {crack["id"]: crack["branches_px"] for crack in truth["photos"][0]["cracks"]}
        single = sorted((i for i in self.lines if len(self.lines[i]) == 1), key=lambda i: self.truth[i]["width_mm"])
        self.gauged, self.broken, self.missed = single[:3]
        self.whole, self.tailed, self.severe = (i for i in self.lines if i not in single[:3])
        mask = cv2.imread(str(wall / "masks/wall-0001.png"), 0)
        mask[distance_to(self.lines[self.missed], (2400, 1800)) < 30] = 0
        cv2.circle(mask, self.point(self.broken, 0.5), 15, 0, -1)
        self.tail = np.array([self.point(self.tailed, 1), np.add(self.point(self.tailed, 1), (0, 70))])
        for line in (self.tail, [(30, 20), (400, 24)], [(2000, 20), (2100, 30)]):
            cv2.polylines(mask, [np.int32(line)], False, 255, 3)
        self.masks.mkdir()
        cv2.imwrite(str(self.masks / "wall-0001.png"), mask)

    def point(self, crack, share):
        trunk = self.lines[crack][0]
        return [round(value) for value in trunk[round(share * (len(trunk) - 1))]]

    def inspect(self, out, *options):
        return run("inspect", self.photos, "--from-masks", self.masks, "--standard", "aashto-rc", "-o", out, *options)

    def ids(self, out, crack):
        return [row["id"] for row in rows(out / "cracks.csv") if true_crack(row, self.views) == crack]


@pytest.fixture(scope="module")
def reviewed(wall, tmp_path_factory):
    """Every kind of decision, made by keys and clicks on a survey that has no scale, and then applied."""
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    wall = Wall(wall, tmp_path_factory.mktemp("reviewed"))
    out = wall.folder / "out"
    wall.inspect(out)
    (false_line,) = [row["id"] for row in rows(out / "cracks.csv") if float(row["y_px"]) < 40 > float(row["x_px"]) / 12]
    with Browser(out / "report.html") as browser:
        show(browser, false_line)
        browser.press("r")
        show(browser, *wall.ids(out, wall.gauged))
        browser.press("g")
        browser.enter("0.06 in")
        browser.press("n")
        browser.enter(NOTE)
        show(browser, *wall.ids(out, wall.severe))
        browser.press("2", "4", "1", "z", "z", "Z")
        first, second = wall.ids(out, wall.broken)
        show(browser, first)
        browser.press("j")
        browser.enter(second)
        show(browser, *wall.ids(out, wall.whole))
        browser.press("s")
        browser.click_pixel(*wall.point(wall.whole, 0.8))
        browser.press("x")
        for corner in ((1980, 2), (2120, 50)):
            browser.click_pixel(*corner)
        browser.press("Enter", "x")
        for corner in wall.tail + ((-30, 4), (30, 15)):
            browser.click_pixel(*corner)
        browser.press("Enter", "l")
        for end in ((100, 100), (1300, 1700)):
            browser.click_pixel(*end)
        browser.enter("20 cm")
        browser.press("d")
        for share in np.linspace(0, 1, 6):
            browser.click_pixel(*np.add(wall.point(wall.missed, share), (3, 0)))
        browser.press("Enter", "n")
        browser.enter("missed")
        before = browser.evaluate("return decisions.all")

        browser.open(out / "report.html")
        assert browser.evaluate("return decisions.all") == before
        browser.evaluate('$("#accept-rest").click(); await until(() => !waiting().length); $("#reviewer").focus()')
        browser.enter("The engineer")
        browser.evaluate("document.activeElement.blur()")
        wall.review = export(browser, wall.folder / "review.json")
        assert "not yet applied" in browser.evaluate('return $("#draft").innerText')

        wall.printed = wall.inspect(out, "--review", wall.review, "--temperature", "54F", "--date", "2026-03-14")
        browser.open(out / "report.html")
        wall.cover = browser.evaluate('return $("#cover").innerText')
        wall.exported_again = export(browser, wall.folder / "again.json")
    wall.out = out
    return wall


def test_every_kind_of_decision_reaches_the_tables(reviewed):
    wall, out = reviewed, reviewed.out
    kinds = {decision["kind"] for decision in json.loads(wall.review.read_text())["decisions"]}
    assert " ".join(sorted(kinds)) == "accept draw gauge join note reject reject-region scale split state"
    assert not wall.printed.stderr.count("Decision")
    table = {row["id"]: row for row in rows(out / "cracks.csv")}
    of = {crack: [table[i] for i in wall.ids(out, crack)] for crack in wall.truth}
    assert len(table) == 7 and {row["scale_source"] for row in table.values()} == {"known-length"}
    for crack, found in of.items():
        assert len(found) == (2 if crack == wall.whole else 1)
        length = sum(float(row["length_mm"]) for row in found)
        assert length == pytest.approx(wall.truth[crack]["length_mm"], rel=0.06)
        assert {row["review"] for row in found} == {"drawn" if crack == wall.missed else "accepted"}
    (gauged,), (severe,), (drawn,) = of[wall.gauged], of[wall.severe], of[wall.missed]
    assert (gauged["width_max_mm"], gauged["state"]) == ("1.524", "3") and gauged["note"].startswith("'" + NOTE)
    assert severe["state"] == "4" and severe["state_reason"].startswith("set by the reviewer")
    assert float(drawn["width_mm"]) == pytest.approx(wall.truth[wall.missed]["width_mm"], abs=0.03, rel=0.1)
    assert drawn["note"] == "missed" and drawn["state"]
    assert len(survey_of(out)["rejected"]) == 3 and rows(out / "photos.csv")[0]["cracks"] == "7"
    (element,) = rows(out / "elements.csv")
    assert float(element["state_4"]) == pytest.approx(0.24 * 0.18, abs=0.001)


def test_the_cover_reads_draft_until_every_crack_is_reviewed(reviewed, tmp_path):
    assert "DRAFT" not in reviewed.cover + reviewed.printed.stdout
    for words in ("2026-03-14", "12.2 °C", "The engineer", "aashto-rc, version ", "structural review: crack"):
        assert words in reviewed.cover
    review = json.loads(reviewed.review.read_text())
    review["decisions"] = [decision for decision in review["decisions"] if decision["kind"] != "state"]
    (tmp_path / "less.json").write_text(json.dumps(review))
    assert "DRAFT: 1 of 7 cracks" in reviewed.inspect(tmp_path / "out", "--review", tmp_path / "less.json").stdout
    assert "DRAFT: 1 of 7 cracks" in (tmp_path / "out/report.html").read_text()


def test_a_reviewed_report_exports_the_review_that_it_was_made_with(reviewed):
    first, second = (json.loads(file.read_text()) for file in (reviewed.review, reviewed.exported_again))
    assert first == second


def test_a_reviewed_report_is_kept_when_it_is_replaced(reviewed, tmp_path):
    out = shutil.copytree(reviewed.out, tmp_path / "out")
    signed = {name: content for name, content in files_of(out).items() if name.parts[0] not in ("saved", ".hairline")}
    reviewed.inspect(out, "--review", reviewed.review, "--temperature", "54F", "--date", "2026-03-14")
    assert not (out / "kept").exists()
    assert f"is kept in {out / 'kept/1'}" in reviewed.inspect(out, "--replace").stdout
    assert files_of(out / "kept/1") == signed
    reviewed.inspect(out, "--gsd", "1mm")
    assert [folder.name for folder in (out / "kept").iterdir()] == ["1"]


@needs_chromium
def test_decisions_stay_with_their_cracks_among_more_photos_and_another_model(tmp_path):
    wall, photos, out = tmp_path / "wall", tmp_path / "photos", tmp_path / "out"
    size = ("--photos", "6x4", "--pixels", "800x600", "--overlap", 35, "--jitter", 1)
    run("simulate", "-o", wall, *size, "--cracks", 36, "--min-width", "0.1mm", "--max-width", "0.5mm")
    views = {photo["photo"]: photo["cracks"] for photo in json.loads((wall / "truth.json").read_text())["photos"]}
    photos.mkdir()
    for number in (9, 10, 15, 16):
        shutil.copy(wall / f"photos/wall-{number:04}.jpg", photos)
    run("inspect", photos, "--gsd", "0.1mm", "-o", out)
    true = {row["id"]: true_crack(row, views) for row in rows(out / "cracks.csv")}
    with Browser(out / "report.html") as browser:
        for crack, true_id in true.items():
            show(browser, crack)
            browser.press("n")
            browser.enter(f"true {true_id}")
            browser.press("r" if true_id and true_id % 4 == 0 else "a")
        review = export(browser, tmp_path / "review.json")

    for source in (("--model", "default-f32"), ("--from-masks", wall / "masks")):
        result = run("inspect", wall / "photos", "--gsd", "0.1mm", "-o", out, "--review", review, *source)
        survey = survey_of(out)
        decided = [crack for crack in survey["cracks"] + survey["rejected"] if crack["review"]]
        assert len(survey["photos"]) == 24 and len(decided) >= len(true) / 2
        for crack in decided:
            true_id = true_crack(crack, views)
            assert true_id in true.values() and (crack["review"] == "rejected") == (true_id % 4 == 0)
            assert set(crack.get("decided", {}).get("notes", [])) <= {f"true {true_id}"}
        # Cracks that ran out of the four photos are now longer than what was reviewed.
        lost = [decision for decision in survey["review"]["decisions"] if not decision["applied_to"]]
        assert lost and all(decision["failure"] for decision in lost)
        assert result.stderr.count("Decision ") == len(lost) and "DRAFT" in result.stdout


def test_decisions_on_a_photo_that_has_changed_are_listed(reviewed, tmp_path):
    cv2.imwrite(str(tmp_path / "wall-0001.jpg"), cv2.imread(str(reviewed.photos / "wall-0001.jpg"))[::-1])
    result = run("inspect", tmp_path / "wall-0001.jpg", "-o", tmp_path / "out", "--review", reviewed.review)
    count = len(json.loads(reviewed.review.read_text())["decisions"])
    assert result.stderr.count("its photo is no longer among those inspected") == count
    assert not any(row["review"] or row["length_mm"] for row in rows(tmp_path / "out/cracks.csv"))
    with Browser(tmp_path / "out/report.html") as browser:
        assert browser.evaluate('return $("#lost tbody").rows.length') == count
        browser.evaluate('$("#lost tbody button").click()')
        browser.open(tmp_path / "out/report.html")
        assert browser.evaluate("return decisions.all.length") == count - 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "not valid JSON: it is empty"),
        ('{"cracks": []}', "is not a review"),
        ('{"format_version": 2, "decisions": []}', "review format 2"),
        ('{"format_version": 1, "decisions": [{"kind": "acept"}]}', "decision 1: there is no kind 'acept'; did you"),
        ('{"format_version": 1, "decisions": [{"kind": "accept"}]}', "decision 1: it has no 'crack'"),
    ],
)
def test_a_bad_review_is_refused_before_anything_is_written(wall, tmp_path, content, words):
    (tmp_path / "review.json").write_text(content)
    start = ("inspect", wall / "photos", "-o", tmp_path / "out")
    assert words in refusal(*start, "--review", tmp_path / "review.json", code=1)
    assert not (tmp_path / "out").exists()
