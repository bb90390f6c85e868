"""These tests run the built program as its users do."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from common import HAIRLINE

BUILD = Path(HAIRLINE).parents[1]
sys.path.insert(0, str(BUILD / "python"))


def run(*arguments, code=0, **options):
    result = subprocess.run([HAIRLINE, *map(str, arguments)], capture_output=True, text=True, **options)
    assert result.returncode == code, result.stderr
    return result


def refusal(*arguments, code):
    """The one line that a refused command prints."""
    lines = run(*arguments, code=code).stderr.splitlines()
    assert len(lines) == 1, lines
    return lines[0]


def files_of(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("HAIRLINE_DATA", "../shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip(f"needs the public data in {folder}")
    return folder


@pytest.fixture(scope="session")
def wall(tmp_path_factory):
    """One photo of six cracks from 0.1 to 1.6 mm wide, at 0.1 mm a pixel."""
    folder = tmp_path_factory.mktemp("wall") / "wall"
    run("simulate", "-o", folder, "--photos", "1x1")
    return folder
