"""What fine-tuning on 20 labelled drone crops gains, on crops of other concrete."""

import argparse
import shutil
import tempfile
from pathlib import Path

from common import hairline

# These show concrete that one of the first twenty shows too, or come from the same photo as one that does.
SHARED = {"DSC00564b", "DSC00565", "DSC00565b", "DSC00567", "DSC00567b", "DSC00567c", "DSC00567d", "DSC00578"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("uav75", type=Path)
    source = parser.parse_args().uav75
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch)
        for index, photo in enumerate(sorted((source / "images").iterdir())):
            side = "train" if index < 20 else "neither" if photo.stem in SHARED else "test"
            for file in (photo, source / "masks" / f"{photo.stem}.png"):
                (data / side / file.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copy(file, data / side / file.parent.name)
        recipe = Path(__file__).parents[1] / "recipes/fine-tune.yaml"
        hairline("train", recipe, "--data", data, "--from", "default", "-o", data / "run")
        for model in ("default", data / "run/model.int8.onnx"):
            print(hairline("eval", data / "test", "--model", model), end="")


if __name__ == "__main__":
    main()
