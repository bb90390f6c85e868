import shutil

import pytest
from browser import CHROMIUM, Browser, evaluate
from common import rows
from conftest import run

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
NAME = "<img src=x onerror=errors.push(1)> {{data}} <!-- <script>.jpg"


@pytest.fixture(scope="module")
def report(wall, tmp_path_factory):
    """Moved away from its photos, which are then deleted."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "photos").mkdir()
    shutil.copy(wall / "photos/wall-0001.jpg", folder / "photos" / NAME)
    (folder / "photos/broken.jpg").write_text("broken")
    (folder / "site.yaml").write_text('structure: "</title><b>x"\nelements: {"</script>": {folder: photos}}')
    run("inspect", folder / "photos", "--gsd", "0.1mm", "--site", folder / "site.yaml", "-o", folder / "out", code=3)
    shutil.rmtree(folder / "photos")
    return (folder / "out").rename(folder / "moved") / "report.html"


def test_the_users_text_stays_text(report):
    title, text, images = evaluate(report, "return [document.title, document.body.innerText, document.images.length]")
    assert title == "Crack report: </title><b>x" and NAME in text and "</script>" in text and images == 0


def test_opens_with_what_could_be_seen_and_lists_what_to_retake(report):
    first, retake = evaluate(report, 'return [$("#statements").innerText, $("#retake tbody").innerText]')
    assert "could be seen in 1 of 2 photos (50 %)" in first and "Only cracks were assessed" in first
    assert "broken.jpg" in retake and "unreadable" in retake


def test_the_table_sorts_and_filters(report):
    worst_first, longest_first, filtered = evaluate(
        report,
        """const ids = () => [...document.querySelectorAll("#cracks tbody tr")].map((row) => row.cells[1].innerText);
        const first = ids();
        [...document.querySelectorAll("#cracks th button")].find((b) => b.innerText.startsWith("Length")).click();
        const second = ids();
        $("#width-filter").value = 0.5;
        $("#width-filter").dispatchEvent(new Event("input", { bubbles: true }));
        return [first, second, ids()];""",
    )
    cracks = rows(report.with_name("cracks.csv"))

    for name, ids in (("width_max_mm", worst_first), ("length_mm", longest_first)):
        values = {row["id"]: float(row[name]) for row in cracks}
        assert [values[crack] for crack in ids] == sorted(values.values(), reverse=True)
    assert set(filtered) == {row["id"] for row in cracks if float(row["width_max_mm"]) >= 0.5}


def test_a_crack_opens_with_its_picture_profile_overlay_and_zoom(report):
    detail, overlay_draws, zoomed, heading = evaluate(
        report,
        """$("#cracks tbody tr").click();
        await until(() => $("#profile svg"));
        let strokes = 0;
        CanvasRenderingContext2D.prototype.stroke = () => strokes++;
        $("#overlay").click();
        const off = strokes;
        $("#overlay").click();
        const before = viewer.view.zoom;
        $("#viewer").dispatchEvent(new WheelEvent("wheel", { deltaY: -400 }));
        const result = [viewer.loaded.detail.width, [off, strokes > 0], viewer.view.zoom / before];
        $("#next").click();
        return [...result, $("#detail h2").innerText];""",
    )
    assert detail > 0 and overlay_draws == [0, True] and zoomed > 2 and heading.startswith("Crack ")


def test_prints(report):
    with Browser(report) as browser:
        assert browser.pdf().count(b"/Subtype /Image") >= 6


def test_the_map_opens_and_a_click_on_it_opens_that_crack(report):
    map_title, crack_title = evaluate(
        report,
        """$("#faces figure").click();
        await until(() => viewer.loaded);
        const first = $("#detail h2").innerText;
        const [x, y] = viewer.loaded.cracks[3][0][1];
        viewer.show({ x, y, zoom: 2 });
        const box = $("#viewer").getBoundingClientRect();
        const middle = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
        $("#viewer").dispatchEvent(new MouseEvent("click", middle));
        return [first, $("#detail h2").innerText];""",
    )
    assert map_title == "Face F1" and crack_title.startswith("Crack 3 ")
