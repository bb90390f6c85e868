import json
import shutil
import subprocess
import time

import cv2
import pytest
from common import HAIRLINE, rows
from conftest import files_of, refusal, run

RECIPE = """
sources:
  mine: {kind: labelled, path: set}
  sound: {kind: crack-free, path: sound/photos}
  unlabelled: {kind: cracked, path: set/images}
  drawn: {kind: rendered, backgrounds: sound, cuttings: mine}
validation: set
stages:
  - {steps: 12, crop: 64, batch: 4, learning-rate: 1e-4, mix: {mine: 1, drawn: 1}}
  - {steps: 60, crop: 64, batch: 4, learning-rate: 1e-4, mine: true, mix: {unlabelled: 1, sound: 1, drawn: 2}}
"""


@pytest.fixture
def recipe(tmp_path):
    small = ("--photos", "1x1", "--pixels", "640x480", "--max-width", "0.5mm")
    run("simulate", "-o", tmp_path / "set", *small)
    run("simulate", "-o", tmp_path / "sound", *small, "--cracks", 0)
    shutil.move(tmp_path / "set/photos", tmp_path / "set/images")
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path / "recipe.yaml"


def test_a_short_run_from_scratch_learns_rendered_cracks(recipe, tmp_path):
    recipe.write_text("sources: {drawn: {kind: rendered}}\nstages: {steps: 1800, crop: 96, batch: 8, mix: {drawn: 1}}")
    run("train", recipe, "-o", tmp_path / "run", "--checkpoint-every", 600)
    losses = [float(row["loss"]) for row in rows(tmp_path / "run/metrics.csv")]
    assert len(losses) == 3 and losses == sorted(losses, reverse=True)
    assert (tmp_path / "run/curves.svg").read_text().count('stroke="#1461b0"') == 2  # The rate's and the loss's.
    assert cv2.imread(str(tmp_path / "run/samples-stage-1.jpg")) is not None
    for model in ("model.f32.onnx", "model.int8.onnx"):
        score = json.loads(run("eval", tmp_path / "set", "--model", tmp_path / "run" / model, "--json").stdout)
        assert score["cl_iou"] > 0.7


def test_a_killed_run_resumes_to_the_same_bytes(recipe, tmp_path):
    options = ("--from", "default", "--checkpoint-every", "6")
    run("train", recipe, "-o", tmp_path / "unbroken", *options)
    folder = tmp_path / "killed"
    for checkpoints in (1, 4):  # Once in each stage.
        with subprocess.Popen([HAIRLINE, "train", recipe, "-o", folder, "--resume", *options]) as process:
            while not (folder / "metrics.csv").exists() or len(rows(folder / "metrics.csv")) < checkpoints:
                assert process.poll() is None
                time.sleep(0.002)
            process.kill()
        assert not (folder / "model.int8.onnx").exists()
    run("train", folder / "settings.yaml", "-o", folder, "--resume", *options)
    assert files_of(folder) == files_of(tmp_path / "unbroken")

    assert "holds an earlier run" in refusal("train", recipe, "-o", folder, code=1)
    recipe.write_text(RECIPE.replace("60", "61"))
    assert "other settings" in refusal("train", recipe, "-o", folder, "--resume", code=1)


def test_mistakes_get_one_clear_line(recipe, tmp_path):
    start = ("train", recipe, "-o", tmp_path / "run")
    assert "unknown device 'tpu'" in refusal(*start, "--device", "tpu", code=2)
    assert "not a safetensors file" in refusal(*start, "--from", recipe, code=1)
    recipe.write_text(RECIPE.replace("batch", "bacth"))
    assert "line 9: bacth: unknown key; did you mean 'batch'?" in refusal(*start, code=1)
