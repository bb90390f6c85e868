import json
import shutil
import subprocess
import sys

import cv2
import pytest
from conftest import files_of, refusal, run


def test_writes_polylines_masks_and_overlays(wall, tmp_path):
    run("detect", wall / "photos", "-o", tmp_path, "--masks", "--overlays")
    (photo,) = json.loads((tmp_path / "detections.json").read_text())["photos"]
    assert len(photo["cracks"]) == 6
    mask = cv2.imread(str(tmp_path / "masks/wall-0001.png"), cv2.IMREAD_GRAYSCALE)
    assert mask.shape == cv2.imread(str(tmp_path / "overlays/wall-0001.jpg")).shape[:2] == (1800, 2400)
    for crack in photo["cracks"]:
        left, top, width, height = crack["box"]
        assert 0.9 < crack["confidence"] <= 1
        for x, y in (point for branch in crack["branches"] for point in branch):
            assert left <= x < left + width and top <= y < top + height and mask[round(y), round(x)] == 255


@pytest.mark.parametrize("command", ["detect", "inspect"])
def test_an_unreadable_photo_is_named_and_the_others_finish(wall, tmp_path, command):
    photos = shutil.copytree(wall / "photos", tmp_path / "photos")
    (photos / "cut.jpg").write_bytes((photos / "wall-0001.jpg").read_bytes()[:100_000])
    result = run(command, photos, "-o", tmp_path / "out", code=3)
    assert "cut.jpg: damaged JPEG" in result.stderr
    assert result.stdout.startswith("6 cracks in 1 ")


def test_mistakes_get_one_clear_line(wall, tmp_path):
    start = ("detect", wall / "photos", "-o", tmp_path / "out")
    assert "did you mean '--masks'?" in refusal(*start, "--maks", code=2)
    assert "did you mean 'detect'?" in refusal("detcet", code=2)
    assert "there is no model 'best'" in refusal(*start, "--model", "best", code=2)
    assert "truth.csv is not a usable ONNX model" in refusal(*start, "--model", wall / "truth.csv", code=1)
    assert "nowhere does not exist" in refusal("detect", "nowhere", "-o", tmp_path, code=2)
    assert not (tmp_path / "out").exists()


def test_an_output_folder_inside_the_input_is_not_read_back(wall, tmp_path):
    photos = shutil.copytree(wall / "photos", tmp_path / "photos")
    run("detect", photos, "-o", photos / "out", "--masks", "--overlays")
    first = files_of(photos)
    run("detect", photos, "-o", photos / "out", "--masks", "--overlays", "--threads", 1)
    assert files_of(photos) == first


def evaluate(*arguments):
    return json.loads(run("eval", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("name", "labels", "least"),
    [("crack-seg/test", "labels", 0.82), ("uav75", "masks", 0.80), ("deck-hairlines", "masks", 0.80)],
)
def test_accuracy_on_real_cracks_by_both_scorers(data, tmp_path, name, labels, least):
    ours = evaluate(data / name)
    run("detect", data / name / "images", "-o", tmp_path, "--masks")
    scorer = [sys.executable, data.parent / "tools/score_masks.py", tmp_path / "masks", data / name / labels]
    theirs = json.loads(subprocess.check_output(scorer))
    assert theirs["cl_iou"] >= least
    assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.01)
    assert ours["cl_iou"] == pytest.approx(evaluate(data / name, "--model", "default-f32")["cl_iou"], abs=0.01)


@pytest.mark.parametrize(("name", "most"), [("sdnet/test/crack-free", 0.02), ("scenes/test", 0.05)])
def test_few_crack_free_photos_are_flagged(data, name, most):
    assert evaluate("--crack-free", data / name)["flagged"] <= most
