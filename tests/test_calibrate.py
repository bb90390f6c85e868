import cv2
import numpy as np
import pytest
from conftest import refusal, run

FOCAL = 900


def photograph(board, folder, tilts):
    """Photos of a picture of a board, through a perfect lens."""
    folder.mkdir()
    camera = np.array([[FOCAL, 0, 479.5], [0, FOCAL, 359.5], [0, 0, 1]])
    centred = np.array([[1, 0, -board.shape[1] / 2], [0, 1, -board.shape[0] / 2], [0, 0, 1]])
    for index, tilt in enumerate(tilts):
        pose = cv2.Rodrigues(np.array([*tilt, 0.1 * index]))[0]
        pose[:, 2] = (20 * index, 0, 1500)
        photo = cv2.warpPerspective(
            cv2.GaussianBlur(board, (0, 0), 1), camera @ pose @ centred, (960, 720), borderValue=255
        )
        cv2.imwrite(str(folder / f"{index}.png"), photo)


def read(file):
    storage = cv2.FileStorage(str(file), cv2.FILE_STORAGE_READ)
    return storage.getNode("camera_matrix").mat()[0, 0], storage.getNode("avg_reprojection_error").real()


CHESSBOARD = np.kron(np.indices((7, 10)).sum(0) % 2 * 255, np.ones((90, 90))).astype(np.uint8)
CHARUCO = cv2.aruco.CharucoBoard((8, 6), 25, 18, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_100))


@pytest.mark.parametrize(
    ("board", "options"),
    [(CHESSBOARD, ["--board", "9x6"]), (CHARUCO.generateImage((960, 720)), ["--board", "8x6", "--charuco", "18mm"])],
    ids=["chessboard", "charuco"],
)
def test_recovers_a_known_focal_length(tmp_path, board, options):
    photograph(board, tmp_path / "photos", [(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5), (0.3, 0.3), (-0.3, 0.3)])
    run("calibrate", tmp_path / "photos", *options, "--square", "25mm", "-o", tmp_path / "camera.yml")
    assert read(tmp_path / "camera.yml")[0] == pytest.approx(FOCAL, rel=0.01)


def test_refuses_photos_that_cannot_fix_the_focal_length(tmp_path):
    photograph(CHESSBOARD, tmp_path / "photos", [(0, 0)] * 4)
    start = ("calibrate", tmp_path / "photos", "--square", "25mm", "-o", tmp_path / "camera.yml")
    assert "tilted" in refusal(*start, "--board", "9x6", code=1)
    assert "inner corners" in refusal(*start, "--board", "10x7", code=1)


def test_overwrites_nothing_but_a_calibration(tmp_path):
    (tmp_path / "data.yaml").write_text("names: [crack]")
    start = ("calibrate", tmp_path, "--board", "9x6", "--square", "25mm", "-o")
    assert "not overwritten" in refusal(*start, tmp_path / "data.yaml", code=1)
    assert "must end in" in refusal(*start, tmp_path / "photo.jpg", code=2)
    assert (tmp_path / "data.yaml").read_text() == "names: [crack]"


def test_matches_the_published_calibration(data, tmp_path):
    run("calibrate", data / "chessboard", "--board", "9x6", "--square", "25mm", "-o", tmp_path / "camera.yml")
    focal, rms = read(tmp_path / "camera.yml")
    assert focal == pytest.approx(read(data / "chessboard/left_intrinsics.yml")[0], rel=0.01)
    assert rms < 0.45
