import hairline
import pytest
from common import rows
from conftest import files_of, run


def test_python_compares_two_surveys_as_the_program_does(tmp_path):
    run("simulate", "-o", tmp_path / "wall", "--photos", "1x1", "--pixels", "900x700", "--cracks", 3, "--later", 34)
    old, new = tmp_path / "old", tmp_path / "new"
    hairline.inspect(tmp_path / "wall/photos", old, gsd="0.1mm")
    hairline.inspect(tmp_path / "wall/later/photos", new, gsd="0.125mm")
    printed = run("diff", old, new, "-o", tmp_path / "program", "--units", "us").stdout
    with pytest.raises(hairline.Cancelled):
        hairline.diff(old, new, tmp_path / "python", progress=lambda *_: False)
    changes = hairline.diff(old, new, tmp_path / "python", units="us", threads=1)

    assert files_of(tmp_path / "python") == files_of(tmp_path / "program")
    assert changes.summary == printed.splitlines()[:-1] and changes.report.exists()
    expected = rows(tmp_path / "program/changes.csv")
    assert len(expected) == 3 and list(changes.cracks[0]) == list(expected[0])
    assert [(row["change"], row["new_length_mm"]) for row in changes.cracks] == [
        (row["change"], float(row["new_length_mm"])) for row in expected
    ]
    again = hairline.inspect(tmp_path / "wall/later/photos", new, gsd="0.125mm", review=changes.carried_review)
    assert sorted(row["id"] for row in again.cracks) == sorted(row["id"] for row in changes.cracks)

    with pytest.raises(ValueError, match="did you mean 'metric'"):
        hairline.diff(old, new, tmp_path / "python", units="metrik")
    with pytest.raises(RuntimeError, match="has no survey"):
        hairline.diff(old, tmp_path / "wall", tmp_path / "python")
