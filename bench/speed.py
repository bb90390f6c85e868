"""`detect` and `inspect`, from files to results, beside the peer's network alone on the same photos."""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

import cv2
import peer
from common import timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of large JPEGs")
    parser.add_argument("--files", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", type=Path, default=Path("build/peer/yolo26n-seg-int8.xml"))
    args = parser.parse_args()
    model = peer.load(args.peer)
    originals = sorted(args.photos.iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        photos, out, tiles = Path(scratch) / "photos", Path(scratch) / "out", 0
        photos.mkdir()
        for index in range(args.files):
            original = originals[index % len(originals)]
            # Bytes after the image make each file differ, so that none is taken for a copy of another.
            (photos / f"{index:04}.jpg").write_bytes(original.read_bytes() + str(index).encode())
            pixels = cv2.imread(str(original))
            assert pixels is not None
            tiles += peer.tile_count(*pixels.shape[:2])
        commands = {"detect": ("detect",), "inspect": ("inspect", "--gsd", "0.2mm")}
        results: dict[str, list[tuple[float, float]]] = {"peer": [], "detect": [], "inspect": []}
        for _ in range(args.rounds):
            results["peer"].append((peer.seconds_for(model, tiles), 0))
            for name, command in commands.items():
                results[name].append(timed(*command, photos, "-o", out))
                shutil.rmtree(out)
    seconds = {name: statistics.median(time for time, _ in runs) for name, runs in results.items()}
    print(f"{args.files} photos, {tiles} tiles for the peer at {1000 * seconds['peer'] / tiles:.1f} ms each")
    print("| | seconds | ms a photo | times the peer's speed | peak memory, MB |\n|---|---|---|---|---|")
    for name, time in seconds.items():
        memory = max(megabytes for _, megabytes in results[name])
        speed = f"{time:.1f} | {1000 * time / args.files:.0f} | {seconds['peer'] / time:.1f}"
        print(f"| {name} | {speed} | {f'{memory:.0f}' if memory else ''} |")


if __name__ == "__main__":
    main()
