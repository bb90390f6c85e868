import subprocess

from common import HAIRLINE
from conftest import files_of, refusal, run


def test_shards_at_once_and_a_last_run_give_the_files_of_one_run(tmp_path):
    run("simulate", "-o", tmp_path / "wall", "--photos", "3x2", "--pixels", "800x600", "--cracks", 2)
    inspect = ("inspect", tmp_path / "wall/photos", "--gsd", "0.1mm", "-o")
    run(*inspect, tmp_path / "whole")
    shared = tmp_path / "shared"
    shards = [subprocess.Popen([HAIRLINE, *inspect, shared, "--shard", f"{i}/3"]) for i in (1, 3)]
    assert [shard.wait() for shard in shards] == [0, 0]
    saved = {file: file.stat().st_mtime_ns for file in shared.glob("saved/*.result")}
    assert len(saved) == 4 and not (shared / "report.html").exists()
    run(*inspect, shared)  # It does the share of the shard that never ran.
    assert {file: file.stat().st_mtime_ns for file in saved} == saved
    ours, theirs = files_of(shared), files_of(tmp_path / "whole")
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name] and name.name != ".hairline"] == []
    for shard in ("0/3", "4/3", "2", "1.5/3"):
        assert "is not I/N" in refusal(*inspect, shared, "--shard", shard, code=2)


def test_bench_times_every_stage(wall):
    lines = run("bench", wall / "photos").stdout.splitlines()
    assert "4.3 megapixels" in lines[1]
    assert [line.split()[0] for line in lines[2:4]] == ["decoding", "the"] and len(lines) == 10
