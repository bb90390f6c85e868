"""Files of format 1, which every later release must open. Add files for a new format, and never remake these.

All come from drawn pictures. The checkpoints are those of dense.yaml and box.yaml on set/, stopped after the first
stage, and the models are their exports. survey/ is photos/ and masks/ with review.json applied, less what `diff` does
not read.
"""

import json
import shutil
from pathlib import Path

import pytest
from common import rows
from conftest import refusal, run

STORED = Path(__file__).parent / "stored"
INSPECT = ("inspect", STORED / "photos", "--from-masks", STORED / "masks", "--standard", "aashto-rc")
either_kind = pytest.mark.parametrize("kind", ["dense", "box"])


def assert_finds_the_lines(model, kind):
    score = json.loads(run("eval", STORED / "set", "--model", model, "--json").stdout)
    assert score["cl_iou" if kind == "dense" else "box_ap50_95"] > 0.85


@either_kind
def test_a_model_detects(kind, tmp_path):
    assert_finds_the_lines(STORED / f"{kind}.onnx", kind)
    run("detect", STORED / "set/images/0.png", "--model", STORED / f"{kind}.onnx", "-o", tmp_path)
    (photo,) = json.loads((tmp_path / "detections.json").read_text())["photos"]
    (found,) = photo["cracks" if kind == "dense" else "boxes"]
    assert found["box"] == pytest.approx([13, 7, 63, 82], abs=7) and found["confidence"] > 0.7


@pytest.mark.parametrize(("kind", "stopped", "last"), [("dense", "1200", "1260"), ("box", "500", "540")])
def test_a_checkpoint_exports_and_resumes(kind, stopped, last, tmp_path):
    run("export", STORED / f"{kind}.safetensors", "-o", tmp_path / "exported.onnx")
    assert_finds_the_lines(tmp_path / "exported.onnx", kind)
    (tmp_path / "run").mkdir()
    shutil.copy(STORED / f"{kind}.safetensors", tmp_path / "run/checkpoint.safetensors")
    options = ("--resume", "--checkpoint-every", 1200, "--threads", 1)
    run("train", STORED / f"{kind}.yaml", "-o", tmp_path / "run", *options)
    metrics = rows(tmp_path / "run/metrics.csv")
    assert [row["step"] for row in metrics] == [stopped, last]
    assert float(metrics[0]["loss"]) == {"dense": 0.31384, "box": 0.99257}[kind]
    assert_finds_the_lines(tmp_path / "run/model.f32.onnx", kind)


def test_a_review_is_applied_with_each_kind_of_decision(tmp_path):
    run(*INSPECT, "--review", STORED / "review.json", "-o", tmp_path)
    survey = json.loads((tmp_path / "survey.json").read_text())
    assert not survey["draft"] and len(survey["cracks"]) == 8
    cracks = {crack["id"]: crack for crack in survey["cracks"] + survey["rejected"]}
    found = {}
    for decision in survey["review"]["decisions"]:
        assert "failure" not in decision
        found[decision["kind"]] = [cracks[i] for i in decision["applied_to"]]
    # The lengths that the lines were drawn with, at the clicked scale.
    lengths = {"reject": [24.8], "reject-region": [24.2], "split": [12.2, 28.5], "join": [48.7], "draw": [40.5]}
    for kind, expected in lengths.items():
        assert sorted(crack["length_mm"] for crack in found[kind]) == pytest.approx(expected, abs=2.5), kind
    for kind, column, expected in (
        ("accept", "review", "accepted"),
        ("reject", "review", "rejected"),
        ("reject-region", "review", "rejected"),
        ("draw", "review", "drawn"),
        ("gauge", "width_max_mm", 1.5),
        ("state", "state", "4"),
        ("note", "note", "Feucht, größer"),
        ("accept", "id", 7),
        ("accept", "scale_source", "known-length"),
    ):
        assert [crack[column] for crack in found[kind]] == [expected], kind
    assert sorted(cracks)[1] == 21


def test_a_survey_is_compared_with_a_new_one(tmp_path):
    run(*INSPECT, "--gsd", "0.2mm", "--temperature", "30C", "-o", tmp_path / "new")
    printed = run("diff", STORED / "survey", tmp_path / "new", "-o", tmp_path / "diff").stdout
    assert "0 new, 0 wider, 0 longer" in printed and "2 of 2 old photos" in printed and "12 °C then" in printed
    assert "Left out: 2 lines that the old review rejected" in printed
    columns = ("change", "old_length_mm", "old_width_max_mm", "old_state", "review", "note")
    old = {row["old_id"]: tuple(row[column] for column in columns) for row in rows(tmp_path / "diff/changes.csv")}
    assert old["21"] == ("unchanged", "41.2", "0.816", "2", "accepted", "Feucht, größer")
    assert old["23"] == ("unchanged", "37.5", "1.5", "3", "accepted", "")
    assert old["24"] == ("unchanged", "32.9", "0.821", "4", "accepted", "")
    assert old["28"] == ("not-found", "40.9", "0.567", "2", "drawn", "")
    page = (tmp_path / "diff/report.html").read_text()
    assert "A drawn wall" in page and "2026-03-14" in page


def changed(name, folder, edit):
    content = (STORED / name).read_bytes()
    assert edit(content) != content
    (folder / Path(name).name).write_bytes(edit(content))
    return folder / Path(name).name


def test_a_newer_format_is_refused_by_name(tmp_path):
    out = ("-o", tmp_path / "out.onnx")
    for kind, name, version, start in (
        ("model", "dense.onnx", b"hairline_format\x12\x011", ("detect", STORED / "photos", "--model")),
        ("model", "box.onnx", b"hairline_format\x12\x011", ("detect", STORED / "photos", "--model")),
        ("checkpoint", "dense.safetensors", b'"hairline_format":"1', ("export",)),
        ("checkpoint", "box.safetensors", b'"hairline_format":"1', ("train", STORED / "box.yaml", "--from")),
        ("review", "review.json", b'"format_version":1', (*INSPECT, "--review")),
        ("survey", "survey/survey.json", b'"format_version":1', ("diff", STORED / "survey")),
    ):
        file = changed(name, tmp_path, lambda content, version=version: content.replace(version, version[:-1] + b"9"))
        line = refusal(*start, file.parent if kind == "survey" else file, *out, code=1)
        assert file.name in line and f"{kind} format 9" in line and "upgrade Hairline" in line


@either_kind
def test_a_damaged_or_foreign_file_is_named(kind, tmp_path):
    foreign = [lambda _: b"", lambda _: b"<html>404</html>", lambda content: content[: len(content) // 2]]
    for edit in (*foreign, lambda content: content.replace(b"hairline_format", b"producer_format")):
        file = changed(f"{kind}.onnx", tmp_path, edit)
        assert f"{file} is not a" in refusal("eval", STORED / "set", "--model", file, code=1)
    for edit, words in (
        *((edit, "is damaged or not a safetensors file") for edit in foreign),
        (lambda content: content[:-512] + bytes(512), "is damaged"),
        (lambda content: content.replace(b"hairline_format", b"producer_format"), "is not a Hairline checkpoint"),
        (lambda content: content.replace(b'"live/head', b'"live/tail'), "cannot be used: the weights do not fit"),
    ):
        file = changed(f"{kind}.safetensors", tmp_path, edit)
        assert f"{file} {words}" in refusal("export", file, "-o", tmp_path / "out.onnx", code=1)
    assert "make one with 'hairline export'" in refusal(
        "detect", STORED / "photos", "--model", file, "-o", tmp_path, code=2
    )
