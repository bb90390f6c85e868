import json
import subprocess
import time

import cv2
import numpy as np
import pytest
from common import HAIRLINE, rows
from conftest import files_of, refusal, run
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

STILL = "flips: false\ncolour: 0\nzoom: 0\n"
ARCHITECTURES = [
    *[f"improved-yolov4\nattention: {kind}" for kind in ("none", "se", "sk", "eca")],
    *["yolov3", "yolov4", "yolov7", "yolov7-cd", "faster-rcnn"],
    *[
        f"yolov4-{backbone}"
        for backbone in ("mobilenet-v1", "mobilenet-v2", "mobilenet-v3", "densenet-121", "ghostnet")
    ],
]


def draw_set(folder, photos, seed=0, classes=("crack", "stain")):
    """Small photos, each with a dark line and a light blot, as YOLO boxes."""
    random = np.random.default_rng(seed)
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True)
    (folder / "classes.txt").write_text("\n".join(classes))
    for i in range(photos):
        photo = random.normal(140, 5, (96, 96, 3)).astype(np.uint8)
        line, blot = [[*random.integers(4, 40, 2), *random.integers(*sides, 2)] for sides in ((28, 52), (14, 24))]
        blot[:2] = 90 - blot[2] - blot[0] // 3, blot[1] * 3 // 2
        cv2.line(photo, line[:2], np.add(line[:2], line[2:]), (30, 30, 30), 2)
        cv2.rectangle(photo, blot, (200, 220, 240), -1)
        cv2.imwrite(str(folder / f"images/{i}.png"), photo)
        lines = [
            f"{k} {(x + w / 2) / 96} {(y + h / 2) / 96} {w / 96} {h / 96}"
            for k, (x, y, w, h) in enumerate((line, blot))
        ]
        (folder / f"labels/{i}.txt").write_text("\n".join(lines))
    return folder


def write_recipe(folder, more, architecture="improved-yolov4", width=0.125):
    file = folder / "recipe.yaml"
    file.write_text(f"architecture: {architecture}\nwidth: {width}\ninput-size: 96\ntrain: set\n{more}")
    return file


def train(recipe, output, *options):
    return run("train", recipe, "-o", output, "--threads", 1, *options)


def scores(*arguments):
    return json.loads(run("eval", *arguments, "--json").stdout)


def arrays(file):
    """The bytes of each array in a safetensors file."""
    data = file.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    del header["__metadata__"]
    return {name: data[start + e["data_offsets"][0] : start + e["data_offsets"][1]] for name, e in header.items()}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A folder with `run`, which has learned the drawings well enough to make both hits and misses on `other`."""
    folder = tmp_path_factory.mktemp("boxes")
    draw_set(folder / "set", 32)
    draw_set(folder / "other", 40, seed=1)
    more = "mosaic: 0.2\nrotation: 5\nvalidate-every: 99\nstages: {epochs: 60, batch: 4, learning-rate: 5e-3}"
    train(write_recipe(folder, more), folder / "run")
    return folder


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_narrow_version_overfits_a_few_photos(architecture, tmp_path):
    draw_set(tmp_path / "set", 3)
    more = STILL + "validate-every: 999\nstages: {epochs: 200, batch: 3, learning-rate: 4e-3}"
    train(write_recipe(tmp_path, more, architecture), tmp_path / "run")
    model = "weights.safetensors" if architecture == "faster-rcnn" else "model.f32.onnx"
    assert scores(tmp_path / "set", "--model", tmp_path / "run" / model)["box_ap50"] > 0.9


def test_average_precision_is_that_of_pycocotools(trained, tmp_path):
    ours = scores(trained / "other", "--model", trained / "run/model.int8.onnx", "-o", tmp_path)
    records = json.loads((tmp_path / "scored-boxes.json").read_text())
    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": records["images"],
        "categories": [{"id": i} for i in range(2)],
        "annotations": [{**box, "id": i + 1, "iscrowd": 0, "area": 1} for i, box in enumerate(records["labelled"])],
    }
    truth.createIndex()
    theirs = COCOeval(truth, truth.loadRes(records["predicted"]), "bbox")
    for step in (theirs.evaluate, theirs.accumulate, theirs.summarize):
        step()
    assert ours["box_ap50"] > 0.5 and 0.1 < ours["box_ap50_95"] < 0.9
    assert [ours["box_ap50_95"], ours["box_ap50"]] == pytest.approx(list(theirs.stats[:2]), abs=1e-3)
    assert "other, AP50 0." in (tmp_path / "pr-curve.svg").read_text()


def test_every_export_scores_as_the_weights_do(trained, tmp_path):
    expected = scores(trained / "other", "--model", trained / "run/weights.safetensors")["box_ap50"]
    for precision, tolerance in (("f32", 0.002), ("f16", 0.01), ("int8", 0.05)):
        file = tmp_path / f"{precision}.onnx"
        printed = run(
            "export", trained / "run", "-o", file, "--precision", precision, "--data", trained / "other"
        ).stdout
        assert float(printed.split("box_ap50 ")[1].split()[0]) == pytest.approx(expected, abs=tolerance)
    assert (tmp_path / "f16.onnx").stat().st_size < 0.55 * (tmp_path / "f32.onnx").stat().st_size
    assert "give --calibration" in refusal(
        "export", "default", "-o", tmp_path / "a.onnx", "--precision", "int8", code=2
    )


def test_detect_gives_every_class_and_traces_only_cracks(trained, tmp_path):
    run("detect", trained / "set/images", "--model", trained / "run/model.f32.onnx", "-o", tmp_path, "--overlays")
    photos = json.loads((tmp_path / "detections.json").read_text())["photos"]
    assert np.mean([{box["class"] for box in photo["boxes"]} == {"crack", "stain"} for photo in photos]) > 0.8
    assert np.mean([len(photo["cracks"]) == 1 for photo in photos]) > 0.7


def test_the_shipped_model_scores_as_documented(data):
    assert scores(data / "crack-seg/test", "--model", "improved-yolov4")["box_ap50"] > 0.67


def test_inspect_measures_the_cracks_in_the_shipped_models_boxes_across_tiles(tmp_path):
    size = ("--photos", "1x1", "--pixels", "1200x900", "--cracks", 2, "--min-width", "0.5mm", "--max-width", "1mm")
    run("simulate", "-o", tmp_path / "wall", *size)
    run("inspect", tmp_path / "wall/photos", "--gsd", "0.1mm", "--model", "improved-yolov4", "-o", tmp_path / "out")
    found, truth = (
        sorted(rows(tmp_path / name), key=lambda row: float(row["width_mm"]))
        for name in ("out/cracks.csv", "wall/truth.csv")
    )
    for column in ("length_mm", "width_mm"):
        assert [float(row[column]) for row in found] == pytest.approx([float(row[column]) for row in truth], rel=0.1)


def test_hundreds_of_classes_train_and_none_being_cracks_stops_inspect(tmp_path):
    draw_set(tmp_path / "set", 2, classes=[f"kind {i}" for i in range(200)])
    train(write_recipe(tmp_path, "validation: set\nstages: {epochs: 1}"), tmp_path / "run")
    start = ("inspect", tmp_path / "set/images", "-o", tmp_path / "survey")
    assert "would find no crack" in refusal(*start, "--model", tmp_path / "run/model.int8.onnx", code=1)


def test_a_frozen_stage_keeps_the_backbone_of_an_earlier_run(trained, tmp_path):
    draw_set(tmp_path / "set", 4, classes=("crack", "stain", "spall"))
    train(write_recipe(tmp_path, "stages: {epochs: 3, frozen: true}"), tmp_path / "run", "--from", trained / "run")
    before, after = arrays(trained / "run/weights.safetensors"), arrays(tmp_path / "run/weights.safetensors")
    assert {name.split(".")[0] for name in before if before[name] != after[name]} == {"attention", "neck", "head"}
    wider = write_recipe(tmp_path, "stages: {epochs: 1}", width=0.25)
    assert "another width" in refusal("train", wider, "-o", tmp_path / "wider", "--from", trained / "run", code=1)


def test_a_backbone_comes_from_a_file_with_timms_names(tmp_path):
    draw_set(tmp_path / "set", 2)
    mobile = "yolov4-mobilenet-v3"
    train(write_recipe(tmp_path, "seed: 5\nstages: {epochs: 1}", mobile), tmp_path / "first")
    data = (tmp_path / "first/weights.safetensors").read_bytes()
    (tmp_path / "timm.safetensors").write_bytes(data.replace(b'"backbone.', b'         "'))
    more = "pretrained: timm.safetensors\nstages: {epochs: 2, frozen: true}"
    train(write_recipe(tmp_path, more, mobile), tmp_path / "second")
    first, second = arrays(tmp_path / "first/weights.safetensors"), arrays(tmp_path / "second/weights.safetensors")
    assert all(first[name] == second[name] for name in first if name.startswith("backbone."))
    other = write_recipe(tmp_path, more, "yolov4-ghostnet")
    assert "does not fit the backbone" in refusal("train", other, "-o", tmp_path / "third", code=1)


def test_a_killed_run_with_its_own_anchors_resumes_to_the_same_bytes(tmp_path):
    draw_set(tmp_path / "set", 8)
    more = """validation: set
anchors-per-level: 2
anchors: [[10, 12], [20, 20], [35, 45], [50, 40]]
optimiser: sgd
mosaic: 0.5
multi-scale: 0.4
stages: [{epochs: 6, batch: 4}, {epochs: 12, batch: 3}]
"""
    recipe = write_recipe(tmp_path, more)
    train(recipe, tmp_path / "unbroken")
    folder = tmp_path / "killed"
    for checkpoints in (2, 8):
        with subprocess.Popen([HAIRLINE, "train", recipe, "-o", folder, "--resume", "--threads", "1"]) as process:
            while not (folder / "metrics.csv").exists() or len(rows(folder / "metrics.csv")) < checkpoints:
                assert process.poll() is None
                time.sleep(0.002)
            process.kill()
    train(folder / "settings.yaml", folder, "--resume")
    assert files_of(folder) == files_of(tmp_path / "unbroken")


def test_a_run_stops_early_and_keeps_its_best_weights(trained, tmp_path):
    draw_set(tmp_path / "set", 4)
    more = f"validation: {trained / 'other'}\npatience: 4\nstages: {{epochs: 500, batch: 2, learning-rate: 0.02}}"
    for label in (tmp_path / "set/labels").iterdir():
        label.write_text("0 0.9 0.9 0.1 0.1")  # Wrong, so that validation gets worse.
    printed = train(write_recipe(tmp_path, more), tmp_path / "run", "--from", trained / "run").stdout
    history = [float(row["validation_ap50"]) for row in rows(tmp_path / "run/metrics.csv")]
    assert len(history) == history.index(max(history)) + 5
    assert float(printed.split()[2]) == pytest.approx(max(history), abs=0.02)


def test_tune_ranks_both_sweeps_and_shards_give_the_same_tables(tmp_path):
    draw_set(tmp_path / "set", 4)
    start = ("tune", write_recipe(tmp_path, "validation: set\nstages: {epochs: 9}"), "--epochs", 2, "--threads", 1)
    run(*start, "-o", tmp_path / "whole")
    batches, rates = rows(tmp_path / "whole/batch.csv"), rows(tmp_path / "whole/rate.csv")
    assert {(row["optimiser"], row["batch"]) for row in batches} == {(o, b) for o in ("sgd", "adam") for b in "248"}
    losses = [float(row["loss"]) for row in rates if row["loss"]]
    assert len(rates) == 10 and len(set(losses)) > 5 and losses == sorted(losses)
    run(*start, "-o", tmp_path / "shared", "--shard", "2/2")
    assert len(list((tmp_path / "shared").rglob("weights.safetensors"))) == 8
    run(*start, "-o", tmp_path / "shared")
    assert files_of(tmp_path / "shared") == files_of(tmp_path / "whole")


def test_compare_trains_variants_and_tabulates_them_beside_a_run(trained, tmp_path):
    draw_set(tmp_path / "set", 2)
    recipe = write_recipe(tmp_path, "stages: {epochs: 1}\nvariants: {plain: {attention: none}}")
    run("compare", recipe, trained / "run", "--test", trained / "other", "-o", tmp_path / "out")
    eca, plain, earlier = rows(tmp_path / "out/comparison.csv")
    assert (eca["model"], plain["model"]) == ("recipe", "plain")
    assert 0 < int(eca["parameters"]) - int(plain["parameters"]) <= 15
    expected = scores(trained / "other", "--model", trained / "run/model.int8.onnx")["box_ap50"]
    assert float(earlier["ap50"]) == pytest.approx(expected, abs=1e-3) and float(earlier["fps"]) > 0


def test_the_dense_model_refuses_to_learn_other_classes_as_cracks(tmp_path):
    draw_set(tmp_path / "set", 2)
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("sources: {mine: {kind: labelled, path: set}}\nstages: {steps: 1, mix: {mine: 1}}")
    assert "labels 'stain' too" in refusal("train", recipe, "-o", tmp_path / "run", code=1)


def test_mistakes_in_a_recipe_get_one_clear_line(tmp_path):
    draw_set(tmp_path / "set", 2)
    for more, words in (
        ("mosiac: 1", "line 5: mosiac: unknown key; did you mean 'mosaic'?"),
        ("anchors: [[1, 2], [3, 4]]", "2 levels of 3 need 6 anchors, not 2"),
        ("pretrained: imagenet", "timm has no backbone for improved-yolov4"),
        ("variants: {../up: {seed: 2}}", "a variant names a folder"),
    ):
        recipe = write_recipe(tmp_path, more + "\nstages: {epochs: 1}")
        assert words in refusal("train", recipe, "-o", tmp_path / "run", code=1)
