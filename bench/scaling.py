"""Time and memory of `inspect` on simulated flights of 200 and 2,000 photos, and how soon the larger report opens."""

import json
import tempfile
from pathlib import Path

from browser import evaluate
from common import hairline, timed
from merging import compare


def main() -> None:
    print("| photos | seconds | peak memory, MB | faces | cracks | listed twice | length | report opens in, s |")
    print("|---" * 8 + "|")
    for across, down in ((20, 10), (100, 20)):
        with tempfile.TemporaryDirectory() as scratch:
            wall, out, count = Path(scratch) / "wall", Path(scratch) / "out", across * down
            flight = ("--photos", f"{across}x{down}", "--pixels", "1632x1224", "--jitter", 1)
            hairline("simulate", "-o", wall, *flight, "--cracks", count, "--max-width", "1mm")
            seconds, megabytes = timed("inspect", wall / "photos", "--gsd", "0.1mm", "-o", out)
            opened = evaluate(out / "report.html", "document.body.offsetHeight; return performance.now()")
            faces, outcome = json.loads((out / "survey.json").read_text())["faces"], compare(wall, out)
            accuracy = f"{len(faces)} | {outcome.cracks} | {outcome.listed_twice} | {100 * outcome.length_ratio:.1f} %"
            print(f"| {count} | {seconds:.0f} | {megabytes:.0f} | {accuracy} | {opened / 1000:.2f} |", flush=True)


if __name__ == "__main__":
    main()
