"""Whatever befalls a run of `inspect`, nothing is lost and nothing stale is trusted."""

import fcntl
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from common import HAIRLINE, rows
from conftest import BUILD, files_of, refusal, run


def inspect(photos, out, *options):
    run("inspect", photos, "-o", out, *options)
    return rows(out / "cracks.csv")


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    wall = tmp_path_factory.mktemp("flight") / "wall"
    run("simulate", "-o", wall, "--photos", "2x2", "--pixels", "800x600", "--cracks", 3, "--max-width", "0.6mm")
    return wall / "photos"


def test_saved_results_are_reused_but_never_stale(wall, tmp_path):
    photos, out = shutil.copytree(wall / "photos", tmp_path / "photos"), tmp_path / "out"

    def saved():
        return {file.name: file.stat().st_mtime_ns for file in (out / "saved").iterdir()}

    inspect(photos, out, "--gsd", "0.1mm")
    first = saved()
    inspect(photos, out, "--gsd", "0.3mm", "--standard", "aashto-rc")
    assert saved() == first
    inspect(photos, out, "--model", "default-f32")
    assert saved().keys().isdisjoint(first)
    cv2.imwrite(str(photos / "wall-0001.jpg"), np.full((300, 400), 150, np.uint8))
    assert inspect(photos, out, "--model", "default-f32") == []


def test_another_surveys_folder_is_not_overwritten(wall, tmp_path):
    inspect(wall / "photos", tmp_path / "out")
    cv2.imwrite(str(tmp_path / "wall-0001.jpg"), np.full((300, 400), 150, np.uint8))
    assert "--replace" in refusal("inspect", tmp_path / "wall-0001.jpg", "-o", tmp_path / "out", code=1)
    assert inspect(tmp_path / "wall-0001.jpg", tmp_path / "out", "--replace") == []


def test_killed_or_interrupted_at_any_moment_a_second_run_gives_the_same_files(tmp_path):
    run("simulate", "-o", tmp_path / "wall", "--pixels", "2100x1000", "--photos", "2x2")
    start = ["inspect", tmp_path / "wall/photos", "--gsd", "0.1mm", "-o"]
    began = time.monotonic()
    run(*start, tmp_path / "unbroken")
    duration, moments = time.monotonic() - began, random.Random(1)
    for attempt in range(12):
        out = tmp_path / str(attempt)
        with subprocess.Popen([HAIRLINE, *start, out], stdout=subprocess.DEVNULL) as process:
            time.sleep(moments.uniform(0, duration))
            process.send_signal(signal.SIGINT if attempt % 3 else signal.SIGKILL)
        run(*start, out, "--threads", 1 + attempt % 2)
        assert files_of(out) == files_of(tmp_path / "unbroken")


def test_a_full_disk_leaves_the_earlier_survey_as_it_was(flight, tmp_path):
    inspect(flight, tmp_path, "--gsd", "0.1mm")
    before = files_of(tmp_path)
    room = (tmp_path / "report.html").stat().st_size - 2000  # Enough for the tables, which come first.
    assert (tmp_path / "survey.json").stat().st_size < room

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = run("inspect", flight, "--gsd", "0.2mm", "-o", tmp_path, code=1, preexec_fn=fill_disk)
    assert "cannot write" in result.stderr
    after = files_of(tmp_path)
    assert {name: after[name] for name in before} == before
    assert {name.parts[0] for name in after.keys() - before.keys()} <= {"assets"}


def test_output_that_cannot_be_printed_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run([HAIRLINE, "models"], stdout=full, stderr=subprocess.DEVNULL).returncode == 1


def test_a_damaged_saved_result_is_made_again(flight, tmp_path):
    inspect(flight, tmp_path)
    before = files_of(tmp_path)
    for file in (tmp_path / "saved").iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    inspect(flight, tmp_path)
    assert files_of(tmp_path) == before
    for file in (tmp_path / "assets").iterdir():
        file.write_bytes(b"")
    inspect(flight, tmp_path)
    assert files_of(tmp_path) == before


@pytest.mark.parametrize("command", ["inspect", "detect"])
def test_a_second_run_on_a_folder_is_turned_away(flight, tmp_path, command):
    with (tmp_path / ".hairline").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another run is writing" in refusal(command, flight, "-o", tmp_path, code=1)
    assert len(files_of(tmp_path)) == 1


def test_missing_photos_and_another_card_at_the_same_path_stop_the_run(flight, tmp_path):
    card, out = shutil.copytree(flight, tmp_path / "card"), tmp_path / "out"
    inspect(card, out)
    before = files_of(out)
    (card / "wall-0002.jpg").unlink()
    assert "wall-0002.jpg" in refusal("inspect", card, "-o", out, code=1)
    for photo in flight.iterdir():
        cv2.imwrite(str(card / photo.name), cv2.imread(str(photo))[::-1])
    assert "other photos under the same names" in refusal("inspect", card, "-o", out, code=1)
    after = files_of(out)
    assert {name: after[name] for name in before} == before
    assert inspect(card, out, "--replace")


def test_the_users_own_files_are_not_overwritten(flight, tmp_path):
    (tmp_path / "cracks.csv").write_text("from the field book")
    assert "cracks.csv is not part of a survey" in refusal("inspect", flight, "-o", tmp_path, code=1)
    shutil.copytree(flight, tmp_path / "masks")
    assert "did not write" in refusal("detect", flight, "-o", tmp_path, "--masks", code=1)
    run("detect", flight, "-o", tmp_path, "--overlays")
    inspect(flight, tmp_path / "out")
    before = files_of(tmp_path)
    assert "would be overwritten" in refusal("detect", tmp_path / "overlays", "-o", tmp_path, "--overlays", code=2)
    assert "would be overwritten" in refusal("inspect", tmp_path / "out/assets", "-o", tmp_path / "out", code=2)
    assert files_of(tmp_path) == before
    assert (tmp_path / "cracks.csv").read_text() == "from the field book"


def test_results_do_not_depend_on_threads_or_the_order_of_files(flight, tmp_path):
    photos = sorted(flight.iterdir())
    run("inspect", *photos, "--gsd", "0.1mm", "-o", tmp_path / "a", "--threads", 1)
    run("inspect", *photos[::-1], "--gsd", "0.1mm", "-o", tmp_path / "b", "--threads", 3)
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b")


def test_results_do_not_depend_on_the_locale(flight, tmp_path):
    """Turkish has a decimal comma, and an I whose lower case is not i."""
    define = ["localedef", "-i", "tr_TR", "-f", "UTF-8", tmp_path / "tr"]
    if not shutil.which("localedef") or subprocess.run(define, capture_output=True).returncode:
        pytest.skip("needs localedef and the system's locale sources")
    turkish = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "tr", "PYTHONPATH": str(BUILD / "python")}
    script = (
        "import hairline, locale, sys; locale.setlocale(locale.LC_ALL, ''); assert locale.str(0.5) == '0,5';"
        "hairline.inspect([sys.argv[1]], sys.argv[2], gsd='0.1mm')"
    )
    inspect(flight, tmp_path / "plain", "--gsd", "0.1mm")
    run("inspect", flight, "--gsd", "0.1mm", "-o", tmp_path / "program", env=turkish)
    subprocess.run([sys.executable, "-c", script, flight, tmp_path / "library"], env=turkish, check=True)
    assert files_of(tmp_path / "program") == files_of(tmp_path / "library") == files_of(tmp_path / "plain")


def test_a_containers_quota_limits_the_cores(flight):
    """The quota is a file of our own, in a private copy of the mounts."""
    quota = 'mount -t tmpfs none /sys/fs/cgroup && echo "100000 100000" > /sys/fs/cgroup/cpu.max && exec "$@"'
    contained = ["unshare", "--map-root-user", "--mount", "sh", "-c", quota, "sh"]
    if not shutil.which("unshare") or subprocess.run([*contained, "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces")
    assert " 1 core" in subprocess.check_output([*contained, HAIRLINE, "bench", flight / "wall-0001.jpg"], text=True)
