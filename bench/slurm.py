"""Runs a survey through scripts/slurm-array.sh, kills and requeues one shard, and compares with an unsharded run."""

import filecmp
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from common import HAIRLINE, hairline

SCRIPT = Path(__file__).parents[1] / "scripts/slurm-array.sh"


def output_of(*command: object, folder: Path | None = None) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, cwd=folder).stdout


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline, "Slurm took over ten minutes"
        time.sleep(0.05)


def main() -> None:
    # Beside the program, which the nodes must be able to see anyway.
    with tempfile.TemporaryDirectory(prefix="slurm test ", dir=Path(HAIRLINE).parent) as scratch:
        folder = Path(scratch)
        hairline("simulate", "-o", folder / "wall", "--photos", "6x3", "--pixels", "1600x1200")
        inspect = ("inspect", folder / "wall/photos", "--gsd", "0.1mm", "-o")
        hairline(*inspect, folder / "whole")
        array, last = output_of(SCRIPT, 3, "--", HAIRLINE, *inspect, folder / "shared", folder=folder).split()
        wait_until(lambda: list(folder.glob("shared/saved/*.result")))
        output_of("scontrol", "requeue", f"{array}_1")
        wait_until(lambda: output_of("squeue", "-h", "-j", f"{array}_1", "-t", "PENDING"))
        output_of("scontrol", "update", f"JobId={array}_1", "StartTime=now")
        wait_until(lambda: last not in output_of("squeue", "-h", "-o", "%i").split())
        assert "Restarts=1" in output_of("scontrol", "show", "job", f"{array}_1")
        assert all("is done" in (folder / f"slurm-{array}_{i}.out").read_text() for i in (1, 2, 3))
        names = [str(file.relative_to(folder / "whole")) for file in (folder / "whole").rglob("*") if file.is_file()]
        _, different, missing = filecmp.cmpfiles(
            folder / "whole", folder / "shared", set(names) - {".hairline"}, shallow=False
        )
        assert not different and not missing, (different, missing)
        print(f"Shard 1 of 3 was killed and requeued, and {len(names) - 1} files equal those of an unsharded run.")


if __name__ == "__main__":
    main()
