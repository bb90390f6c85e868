"""Training and its kin on a bad day: stopped, out of space, run twice, or with inputs that have changed."""

import json
import resource
import shutil
import signal
import struct
import subprocess
import time

import cv2
import numpy as np
import pytest
from common import HAIRLINE, rows
from conftest import files_of, refusal, run
from test_box_models import arrays, draw_set

RECIPES = {
    "dense": """width: 0.1
sources: {mine: {kind: labelled, path: set}}
validation: valid
stages: {steps: 4, crop: 64, batch: 2, mix: {mine: 1}}
""",
    "box": """architecture: improved-yolov4
width: 0.05
input-size: 64
train: set
validation: valid
stages: {epochs: 2, batch: 2}
""",
}
ONE = ("--threads", 1)
either_kind = pytest.mark.parametrize("kind", RECIPES)


def draw_lines(folder, order):
    """Small photos of one dark line each, with YOLO polygons."""
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True)
    for i in order:
        photo = np.random.default_rng(i).normal(140, 5, (80, 96, 3)).astype(np.uint8)
        corners = np.array([(10 + 9 * i, 8), (14 + 9 * i, 8), (64, 70), (60, 70)])
        cv2.imwrite(str(folder / f"images/{i}.png"), cv2.fillPoly(photo, [corners], (40, 40, 40)))
        (folder / f"labels/{i}.txt").write_text("0 " + " ".join(map(str, (corners / (96, 80)).ravel())))


def prepare(folder, kind, order=(0, 1, 2)):
    draw_lines(folder / "set", order)
    draw_lines(folder / "valid", (3,))
    (folder / "recipe.yaml").write_text(RECIPES[kind])
    return folder / "recipe.yaml"


def room_for(size):
    """Options for `run` under which a write past `size` bytes fails, as on a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)), "restore_signals": False}


def test_the_same_inputs_give_the_same_run_anywhere(tmp_path):
    for kind in RECIPES:
        runs = []
        for place, order in (("here", (0, 1, 2)), ("größer dort", (2, 0, 1))):
            run("train", prepare(tmp_path / kind / place, kind, order), "-o", tmp_path / kind / place / "run", *ONE)
            runs.append({k: v for k, v in files_of(tmp_path / kind / place / "run").items() if k.suffix != ".yaml"})
        assert runs[0] == runs[1]
        run("train", tmp_path / kind / "here/recipe.yaml", "-o", tmp_path / kind / place / "run", "--resume", *ONE)


@either_kind
def test_a_run_is_resumed_only_with_what_it_began_with(kind, tmp_path):
    recipe, folder = prepare(tmp_path, kind), tmp_path / "run"
    run("train", recipe, "-o", folder, *ONE)
    finished = files_of(folder)
    again = ("-o", folder, "--resume", *ONE)
    for name, content, words in (
        ("set/labels/1.txt", (tmp_path / "set/labels/0.txt").read_bytes(), "photos or labels have changed"),
        ("set/images/1.png", (tmp_path / "set/images/0.png").read_bytes(), "photos or labels have changed"),
        ("valid/labels/3.txt", b"", "photos or labels have changed"),
        ("run/settings.yaml", (folder / "settings.yaml").read_bytes().replace(b"seed: 1", b"seed: 2"), "'seed: 1' wh"),
    ):
        original = (tmp_path / name).read_bytes()
        (tmp_path / name).write_bytes(content)
        assert words in refusal("train", folder / "settings.yaml", *again, code=1)
        (tmp_path / name).write_bytes(original)
    assert "started from other weights" in refusal("train", recipe, *again, "--from", folder, code=1)
    run("train", recipe, *again)
    assert files_of(folder) == finished

    (folder / "checkpoint.safetensors").unlink()
    assert "has finished" in refusal("train", recipe, *again, code=1)
    assert "holds no training run" in refusal("train", recipe, "-o", tmp_path / "set", "--resume", code=1)


@either_kind
def test_a_full_disk_keeps_the_last_checkpoint_with_its_metrics(kind, tmp_path):
    start = ("train", prepare(tmp_path, kind), "--resume", "--checkpoint-every", 2, *ONE, "-o")
    run(*start, tmp_path / "unbroken")
    folder = tmp_path / "full"
    # The first checkpoint is the weights alone, and the next has the optimiser's state too.
    for size in (4096, 2 * (tmp_path / "unbroken/weights.safetensors").stat().st_size):
        assert "cannot write" in run(*start, folder, code=1, **room_for(size)).stderr
    assert not rows(folder / "metrics.csv") and not list(folder.glob("*partial"))
    assert "has not finished" in refusal("export", folder, "-o", tmp_path / "a.onnx", code=1)
    run(*start, folder)
    assert files_of(folder) == files_of(tmp_path / "unbroken")


def test_a_study_survives_ctrl_c_keeps_a_second_out_and_notices_changed_labels(tmp_path):
    recipe = prepare(tmp_path, "box")
    start = [str(word) for word in ("tune", recipe, "--epochs", 1, *ONE, "-o")]
    run(*start, tmp_path / "unbroken")
    folder = tmp_path / "stopped"
    with subprocess.Popen([HAIRLINE, *start, folder]) as process:
        while len(list(folder.glob("*/*/weights.safetensors"))) < 2:
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        try:
            for more in ((), ("--shard", "2/2")):
                assert "another run is writing" in refusal(*start, folder, *more, code=1)
        finally:
            process.send_signal(signal.SIGINT)
            process.send_signal(signal.SIGCONT)
    assert process.returncode != 0 and not (folder / "rate.csv").exists()
    run(*start, folder)
    assert files_of(folder) == files_of(tmp_path / "unbroken")

    (tmp_path / "set/labels/0.txt").write_text("")
    for more in ((), ("--shard", "2/2")):
        assert "photos or labels have changed" in refusal(*start, folder, *more, code=1)
    assert files_of(folder) == files_of(tmp_path / "unbroken")


def test_compare_refuses_a_test_of_other_classes_before_it_trains(tmp_path):
    start = ("compare", prepare(tmp_path, "box"), "-o", tmp_path / "out", "--test")
    assert "include none of" in refusal(*start, draw_set(tmp_path / "test", 1, classes=("rust", "stain")), code=1)
    assert not (tmp_path / "out").exists()


def test_export_and_eval_replace_nothing_by_halves_and_no_file_of_a_run(tmp_path):
    folder, out = tmp_path / "run", tmp_path / "out"
    run("train", prepare(tmp_path, "box"), "-o", folder, *ONE)
    run("export", folder, "-o", out / "mine.onnx")
    score = ("eval", "--model", out / "mine.onnx", "-o", out)
    run(*score, tmp_path / "valid")
    shutil.copy(folder / "weights.safetensors", out / "misnamed.onnx")
    before = files_of(tmp_path)
    run("export", "default", "-o", out / "mine.onnx", code=1, **room_for(4096))
    run(*score, tmp_path / "set", code=1, **room_for((out / "pr-curve.svg").stat().st_size + 500))
    for name in ("model.f32.onnx", "model.int8.onnx"):
        assert "belongs to the training run" in refusal("export", "default", "-o", folder / name, code=1)
    assert "is the input" in refusal("export", out / "misnamed.onnx", "-o", out / "../out/misnamed.onnx", code=2)
    assert files_of(tmp_path) == before


@either_kind
def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_its_checkpoint(kind, tmp_path):
    recipe, folder = prepare(tmp_path, kind), tmp_path / "run"
    run("train", recipe, "-o", tmp_path / "first", *ONE)
    weights = (tmp_path / "first/weights.safetensors").read_bytes().replace(b"arrays_xxh128", b"unchecked____")
    for name, values in arrays(tmp_path / "first/weights.safetensors").items():
        if name.startswith("head") and name.endswith(".weight"):
            weights = weights.replace(values, struct.pack("f", 3e38) * (len(values) // 4))
    (tmp_path / "huge.safetensors").write_bytes(weights)
    start = ("train", recipe, "-o", folder, "--from", tmp_path / "huge.safetensors")
    assert "not finite at step 1; the last checkpoint is kept" in refusal(*start, code=1)
    assert arrays(folder / "checkpoint.safetensors") == arrays(tmp_path / "huge.safetensors")
    assert not list(folder.glob("*.onnx"))


@pytest.mark.parametrize("architecture", ["improved-yolov4", "yolov7", "faster-rcnn"])
def test_boxes_of_no_area_leave_the_loss_finite(architecture, tmp_path):
    draw_set(tmp_path / "set", 2)
    for label in (tmp_path / "set/labels").iterdir():
        flat = ("0 0.5 0.5 0 0", "0 0.5 0.5 0.4 0", "1 0.3 0.3 0 0.2", "0 0.2 0.7 0.5 0.00001", "1 1.1 0.5 0.2 0.2")
        label.write_text("\n".join((label.read_text(), *flat)))
    (tmp_path / "recipe.yaml").write_text(
        RECIPES["box"].replace("improved-yolov4", architecture).replace("valid\n", "set\n") + "box-loss: focal-eiou"
    )
    run("train", tmp_path / "recipe.yaml", "-o", tmp_path / "run", *ONE)
    losses = [float(row["loss"]) for row in rows(tmp_path / "run/metrics.csv")]
    assert len(losses) == 2 and np.isfinite(losses).all()


@pytest.fixture(scope="module")
def hairlines(tmp_path_factory):
    """A labelled photo of cracks from half a pixel wide to just over one."""
    folder = tmp_path_factory.mktemp("hairlines") / "set"
    size = ("--photos", "1x1", "--pixels", "1000x700")
    run("simulate", "-o", folder, *size, "--cracks", 4, "--min-width", "0.05mm", "--max-width", "0.12mm")
    run("simulate", "-o", folder.with_name("sound"), *size, "--cracks", 0)
    shutil.move(folder / "photos", folder / "images")
    return folder


def test_an_int8_export_is_scored_beside_floats_and_keeps_hairlines(hairlines, tmp_path):
    start = ("export", "default", "-o", tmp_path / "a.onnx", "--precision", "int8", "--data", hairlines)
    for calibration in ((), ("--calibration", hairlines.with_name("sound") / "photos")):
        lines = run(*start, *calibration).stdout.splitlines()[:2]
        assert " in int8 " in lines[0] and " in f32 " in lines[1]
        int8, f32 = (float(line.split("completeness ")[1].split()[0]) for line in lines)
        assert f32 > 0.9 and int8 > f32 - 0.02


@either_kind
def test_a_phone_photo_with_a_rotation_tag_meets_its_labels(kind, hairlines, tmp_path):
    upright, mask = (cv2.imread(str(next((hairlines / part).iterdir()))) for part in ("images", "masks"))
    stored = cv2.imencode(".jpg", np.rot90(upright), (cv2.IMWRITE_JPEG_QUALITY, 100))[1].tobytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    tagged = stored[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + stored[2:]
    cases = {
        "plain": ("a.png", cv2.imencode(".png", upright)[1].tobytes(), mask),
        "labelled upright": ("a.jpg", tagged, mask),
        "labelled as stored": ("a.jpg", tagged, np.rot90(mask)),
    }
    seen = []
    for case, (name, photo, labels) in cases.items():
        folder = tmp_path / case
        for part in ("images", "masks"):
            (folder / "set" / part).mkdir(parents=True)
        (folder / "set/images" / name).write_bytes(photo)
        cv2.imwrite(str(folder / "set/masks/a.png"), labels)
        (folder / "recipe.yaml").write_text(RECIPES[kind].replace("validation: valid\n", ""))
        run("train", folder / "recipe.yaml", "-o", folder / "run", *ONE)
        seen.append(cv2.imread(str(folder / "run/samples-stage-1.jpg")).astype(int))
        assert np.abs(seen[-1] - seen[0]).max() < 40, case
        assert json.loads(run("eval", folder / "set", "--json").stdout)["cl_iou"] > 0.85, case
