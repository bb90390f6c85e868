"""Text files past the limits of docs/limits.md are refused quickly, in little memory."""

import json
import os
import resource
import subprocess

import pytest
from common import HAIRLINE

PLAN = ("plan", "--surface", "6mx3m", "--distance", "2m")
INSPECT = ("inspect", "a.png", "-o", "out", "--threads", "1")
CHECK = ("dataset", "check", ".", "--threads", "1")
COMMANDS = {
    "rule.yaml": (*PLAN, "--standard", "rule.yaml"),
    "cameras.yaml": (*PLAN, "--camera-table", "cameras.yaml"),
    "site.yaml": (*INSPECT, "--site", "site.yaml"),
    "camera.yml": (*INSPECT, "--camera", "camera.yml"),
    "review.json": (*INSPECT, "--review", "review.json"),
    "reconstruction.json": (*INSPECT, "--poses", "."),
    "cameras.txt": (*INSPECT, "--poses", "."),
    "cameras.bin": (*INSPECT, "--poses", "."),
    "survey.json": ("diff", ".", ".", "-o", "out"),
}
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60)) + "names: *a60"
DEEP = "[" * 500_000
WHOLE_MASK = {
    "images": [{"id": 1, "file_name": "a.png"}],
    "categories": [{"id": 1, "name": "crack"}],
    "annotations": [
        {"image_id": 1, "category_id": 1, "segmentation": {"size": [30_000] * 2, "counts": [0, 9 * 10**8]}}
    ],
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if "ASAN_OPTIONS" not in os.environ:  # AddressSanitizer reserves terabytes.
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        *((name, 2**20 + 1, "1 MiB") for name in ("rule.yaml", "cameras.yaml", "site.yaml", "camera.yml", "data.yaml")),
        ("classes.txt", 2**20 + 1, "1 MiB"),
        *((name, 2**28 + 1, "256 MiB") for name in ("a.txt", "a.xml", "review.json")),
        ("c.json", 2**30 + 1, "1 GiB"),
        ("reconstruction.json", 2**31 + 1, "2 GiB"),
        *((name, 2**32 + 1, "4 GiB") for name in ("cameras.txt", "cameras.bin", "survey.json")),
        *((name, DEEP, "64 levels") for name in ("review.json", "reconstruction.json", "survey.json")),
        ("c.json", '{"shapes":' + DEEP, "64 levels"),
        ("c.json", json.dumps({"shapes": dict.fromkeys(range(200_000))}), "10000 keys"),
        ("c.json", json.dumps(WHOLE_MASK), "250 megapixels"),
        ("a.xml", "<annotation><object>" + "<a>" * 10**6 + "</a>" * 10**6 + "</object></annotation>", "no <name>"),
        ("cameras.bin", b"\xff" * 8, "ends too early"),
        ("site.yaml", DEEP, "32 levels"),
        ("rule.yaml", "- " * 500_000, "32 levels"),
        ("camera.yml", "a: [" + "0," * 500_000 + "]", "100000 keys and values"),
        ("data.yaml", LAUGHS, "100000 keys and values"),
        ("data.yaml", f"a: &a {'x' * 500_000}\nnames: [{'*a,' * 50_000}]", "4 MiB"),
        ("cameras.yaml", ",", "not valid YAML"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refused(tmp_path, name, content, words):
    (tmp_path / "a.png").touch()
    if name in ("data.yaml", "classes.txt"):
        (tmp_path / "a.txt").write_text("0 0.5 0.5 0.1 0.1")
    with open(tmp_path / name, "wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(content if isinstance(content, bytes) else content.encode())
    command = [HAIRLINE, *COMMANDS.get(name, CHECK)]
    result = subprocess.run(command, cwd=tmp_path, preexec_fn=cap, capture_output=True, text=True)
    said = result.stdout + result.stderr
    assert result.returncode in (1, 3) and any(name in line and words in line for line in said.splitlines()), said
