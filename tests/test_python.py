import json
import os
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import cv2
import hairline
import numpy as np
import pytest
from common import rows
from conftest import BUILD, run
from panning import write_pan
from tracking import frames_of


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    run("simulate", "-o", folder / "wall", "--photos", "2x1", "--gsd", "0.2mm", "--cracks", 3)
    run("inspect", folder / "wall/photos", "--gsd", "0.2mm", "-o", folder / "program")
    return folder


@pytest.fixture(scope="module")
def picture(wall):
    return cv2.imread(str(wall / "photos/wall-0001.jpg"))[600:1100, :1200]


def outline(cracks):
    return [(crack.id, crack.box, crack.length_px, [branch.tolist() for branch in crack.branches]) for crack in cracks]


def test_the_program_the_cpp_example_and_python_write_the_same_survey(survey, tmp_path):
    photos = survey / "wall/photos"
    example = subprocess.run([BUILD / "bin/hairline-example", photos, tmp_path / "cpp", "0.2mm"], capture_output=True)
    result = hairline.inspect(photos, tmp_path / "python", gsd="0.2mm", threads=1)
    for name in ("cracks.csv", "photos.csv", "survey.json"):
        assert len({(out / name).read_bytes() for out in (survey / "program", *tmp_path.iterdir())}) == 1, name
    expected = rows(survey / "program/cracks.csv")
    assert len(expected) == 3 and list(result.cracks[0]) == list(expected[0])
    assert [crack["length_mm"] for crack in result.cracks] == [float(row["length_mm"]) for row in expected]
    assert re.findall(r"([\d.]+) mm long", example.stdout.decode()) == [f"{c['length_mm']:g}" for c in result.cracks]
    assert list(result.elements[0]) == list(rows(survey / "program/elements.csv")[0])
    assert result.cracks[0]["latitude"] is None and result.report.exists() and result.summary[0].startswith("3 cracks")


def test_an_array_gives_what_its_file_gives(picture, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), picture)
    summary = hairline.detect([tmp_path / "a.png", str(tmp_path / "a.png")], tmp_path / "out", masks=True, size=None)
    (photo,) = json.loads(summary.detections.read_text())["photos"]
    cracks = hairline.Detector().detect(picture)
    assert len(cracks) == summary.cracks > 0 and (tmp_path / "out/masks/a.png").exists()
    for crack, written in zip(cracks, photo["cracks"], strict=True):
        assert list(crack.box) == written["box"] and round(crack.length_px, 1) == written["length_px"]
        assert np.allclose(crack.branches[0], written["branches"][0], atol=0.051)


def test_any_layout_gives_the_same_and_packed_rows_are_not_copied(picture):
    detect = hairline.Detector().detect
    picture.flags.writeable = False
    tracemalloc.start()
    cracks = detect(picture)
    assert not picture.flags.c_contiguous and tracemalloc.get_traced_memory()[1] < picture.nbytes / 10
    tracemalloc.stop()
    assert outline(detect(picture[..., ::-1], order="rgb")) == outline(cracks)
    assert outline(detect(np.asfortranarray(picture))) == outline(cracks)
    assert outline(detect(cv2.cvtColor(picture, cv2.COLOR_BGR2RGBA), "rgb")) == outline(cracks)
    assert len(detect(picture[..., 1])) == len(detect(picture[::-1])) == len(cracks)
    assert detect(picture[:1, :1]) == []


def test_threads_share_a_detector_and_others_run_meanwhile(picture):
    detector = hairline.Detector(threads=1)
    with ThreadPoolExecutor(4) as pool:
        assert [outline(c) for c in pool.map(detector.detect, [picture] * 8)] == [outline(detector.detect(picture))] * 8
    go, ran = threading.Event(), []
    threading.Thread(target=lambda: go.wait() and ran.append(True)).start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now only a call that releases the GIL lets the other thread run.
    go.set()
    for _ in range(20):
        ran or detector.detect(picture)
    meanwhile = bool(ran)
    sys.setswitchinterval(interval)
    assert meanwhile


def test_a_tracker_gives_the_commands_ids(picture, tmp_path):
    write_pan(tmp_path / "pan.mp4", picture, [(30 * i, 0) for i in range(24)], (480, 496))
    (video,) = hairline.detect(tmp_path / "pan.mp4", tmp_path).videos
    assert video.frames == 24 and 0 < video.median_latency_ms <= video.p99_latency_ms
    tracker, capture = hairline.Tracker(hairline.Detector()), cv2.VideoCapture(str(tmp_path / "pan.mp4"))
    ids = [[crack.id for crack in tracker.track(capture.read()[1])] for _ in range(24)]
    assert ids == [[c["id"] for c in frame["cracks"]] for frame in frames_of(tmp_path / "videos/pan.jsonl")]
    assert any(ids)


def test_cancelling_failing_and_ctrl_c_all_stop_a_job_that_then_resumes(survey, tmp_path):
    job = (survey / "wall/photos", tmp_path)
    with pytest.raises(hairline.Cancelled):
        hairline.inspect(*job, threads=1, progress=lambda activity, done, total: done < 1)
    assert len(list(tmp_path.glob("saved/*.result"))) == 1 and not (tmp_path / "survey.json").exists()
    with pytest.raises(ZeroDivisionError):
        hairline.inspect(*job, progress=lambda activity, done, total: 1 / (2 - done))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts background jobs with it ignored.
    with pytest.raises(KeyboardInterrupt):
        hairline.inspect(*job, progress=lambda *_: os.kill(os.getpid(), signal.SIGINT))
    hairline.inspect(*job, gsd="0.2mm")
    assert (tmp_path / "cracks.csv").read_bytes() == (survey / "program/cracks.csv").read_bytes()


def test_mistakes_are_named(survey, picture, tmp_path):
    for options, words in [
        ({"from_mask": "x"}, "did you mean 'from-masks'"),
        ({"gsd": 0.2}, "gsd: '0.2' needs a unit"),
        ({"quality": "papers"}, "did you mean 'paper'"),
        ({"threads": 0}, "not between 1 and"),
        ({"gsd": ["1mm", "2mm"]}, "given twice"),
    ]:
        with pytest.raises(ValueError, match=words):
            hairline.inspect(survey / "wall/photos", tmp_path, **options)
    with pytest.raises(RuntimeError, match="install"):
        hairline.Detector(device="cuda:63")
    detect = hairline.Detector().detect
    for wrong in (picture / 255, picture.astype(np.uint16), picture[None], None, "photo.jpg"):
        with pytest.raises(TypeError, match="array of uint8"):
            detect(wrong)
    for wrong, words in ((picture[:0], "empty"), (picture.transpose(2, 0, 1), "1200 channels")):
        with pytest.raises(ValueError, match=words):
            detect(wrong)


@pytest.mark.parametrize("job", ["inspect", "detect"])
def test_the_stubs_have_the_command_lines_options(job):
    stub = re.search(rf"^def {job}\(.*", (BUILD / "python/hairline/_core.pyi").read_text(), re.MULTILINE)[0]
    options = set(re.findall(r"^\s+--([a-z-]+)", run(job, "--help").stdout, re.MULTILINE)) - {"shard"}
    assert {name.replace("_", "-") for name in re.findall(r"(\w+): ", stub)} == {
        *options,
        "inputs",
        "output",
        "progress",
    }


def test_a_type_checker_uses_the_stubs(tmp_path):
    (tmp_path / "user.py").write_text(
        "import hairline, numpy\n"
        "box: tuple[int, ...] = hairline.Detector(size=416).detect(numpy.zeros((9, 9), numpy.uint8))[0].box\n"
        "hairline.inspect(['a'], 'b', gsd='1mm', replace=True).cracks[0]['length_mm']\n"
        "hairline.inspect('a', 'b', gds='1mm')\n"
    )
    check = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    env = os.environ | {"PYTHONPATH": str(BUILD / "python")}
    output = subprocess.run(check, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    assert re.findall(r"user.py:(\d): error", output) == ["4"], output
