import json
import shutil
import signal
import subprocess
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from common import HAIRLINE, rows
from conftest import files_of, refusal, run
from panning import ffmpeg, path_through, write_pan
from rtsp_server import Camera
from tracking import frames_of, identities, points_of, total_length

SIZE = (480, 352)


@pytest.fixture(scope="module")
def pan(tmp_path_factory):
    """Along a wall of three cracks and back, so that each leaves the view and returns."""
    folder = tmp_path_factory.mktemp("pan")
    run("simulate", "-o", folder / "wall", "--photos", "1x1", "--gsd", "0.2mm", "--cracks", 3, "--min-width", "0.3mm")
    photo = cv2.imread(str(folder / "wall/photos/wall-0001.jpg"))
    run("detect", folder / "wall/photos", "-o", folder / "whole")
    boxes = [
        crack["box"] for crack in json.loads((folder / "whole/detections.json").read_text())["photos"][0]["cracks"]
    ]
    middle = min(max(int(np.median([top + height / 2 for _, top, _, height in boxes])), 176), 1800 - 176)
    photo = np.ascontiguousarray(photo[middle - 176 : middle + 176])
    cv2.imwrite(str(folder / "photo.png"), photo)
    corners = path_through([(0, 0), (1920, 0), (0, 0)], 32)
    write_pan(folder / "pan.mp4", photo, corners, SIZE)
    ffmpeg("-i", folder / "pan.mp4", "-c", "copy", folder / "pan.h264")
    run("detect", folder / "photo.png", "-o", folder / "photo")
    run("detect", folder / "pan.mp4", "-o", folder / "out", "--overlays", "--masks")
    frames = frames_of(folder / "out/videos/pan.jsonl")
    return SimpleNamespace(folder=folder, video=folder / "pan.mp4", photo=photo, corners=corners, frames=frames)


def video_of(output):
    (video,) = json.loads((output / "detections.json").read_text())["videos"]
    return video


def test_each_crack_keeps_its_own_id_even_out_of_view(pan):
    cracks = identities(pan.folder / "photo", pan.folder / "out", pan.corners)
    assert len(cracks) >= 2 and all(len(crack.ids) == 1 and crack.frames > 15 for crack in cracks)
    tracks = video_of(pan.folder / "out")["cracks"]
    assert len(tracks) == len(cracks)
    out, back = (
        {crack["id"] for frame in leg for crack in frame["cracks"]} for leg in (pan.frames[:61], pan.frames[61:])
    )
    assert {track["id"] for track in tracks} == back <= out
    assert any(track["last_frame"] - track["first_frame"] > track["frames"] + 20 for track in tracks)
    assert [(frame["frame"], frame["time_s"]) for frame in pan.frames] == [(i, round(i / 30, 3)) for i in range(121)]


def test_the_annotated_video_and_masks_show_each_frames_cracks(pan):
    best = video_of(pan.folder / "out")["cracks"][0]["best_frame"]
    capture = cv2.VideoCapture(str(pan.folder / "out/overlays/pan.mp4"))
    pictures = [picture for _, picture in (capture.read() for _ in range(122)) if picture is not None]
    assert len(pictures) == 121 and capture.get(cv2.CAP_PROP_FPS) == pytest.approx(30, abs=0.01)
    x, y = np.round(points_of(pan.frames[best]["cracks"][0])).astype(int).T
    assert np.median(np.ptp(pictures[best][y, x], axis=1)) > 60  # Coloured, on grey concrete.
    assert cv2.imread(str(pan.folder / f"out/masks/pan/{best:06}.png"), 0)[y, x].all()


def test_results_do_not_depend_on_the_threads_and_seconds_ends_early(pan, tmp_path):
    run("detect", pan.video, "-o", tmp_path, "--threads", 1, "--seconds", 1)
    assert frames_of(tmp_path / "videos/pan.jsonl") == pan.frames[:30]


def test_size_gives_cracks_in_the_frames_own_pixels(pan, tmp_path):
    run("detect", pan.video, "-o", tmp_path, "--size", 224)
    cracks = identities(pan.folder / "photo", tmp_path, pan.corners)
    assert max(crack.frames for crack in cracks) > 15


@pytest.mark.parametrize("tag", ["90", "180", "270", "90 -display_hflip"])
def test_a_rotation_tag_is_obeyed(pan, tmp_path, tag):
    best = video_of(pan.folder / "out")["cracks"][0]["best_frame"]
    ffmpeg("-ss", best / 30, "-i", pan.video, "-frames:v", 1, "-c:v", "mjpeg", "-q:v", 1, tmp_path / "plain.mov")
    ffmpeg("-display_rotation", *tag.split(), "-i", tmp_path / "plain.mov", "-c", "copy", tmp_path / "tagged.mov")
    ffmpeg("-i", tmp_path / "tagged.mov", tmp_path / "as-players-show-it.png")
    run("detect", tmp_path / "tagged.mov", tmp_path / "as-players-show-it.png", "-o", tmp_path / "out")
    (photo,) = json.loads((tmp_path / "out/detections.json").read_text())["photos"]
    (frame,) = frames_of(tmp_path / "out/videos/tagged.jsonl")
    assert (frame["width"], frame["height"]) == (photo["width"], photo["height"])
    assert frame["cracks"][0]["box"] == pytest.approx(photo["cracks"][0]["box"], abs=8)


def test_ten_bits_odd_sizes_and_oblong_pixels(pan, tmp_path):
    best = video_of(pan.folder / "out")["cracks"][0]["best_frame"]
    squeeze = ("-vf", "scale=361:352,setsar=480/361:max=1000", "-c:v", "ffv1", "-pix_fmt", "yuv422p10le")
    ffmpeg("-ss", best / 30, "-i", pan.video, "-frames:v", 1, *squeeze, tmp_path / "odd.mkv")
    run("detect", tmp_path / "odd.mkv", "-o", tmp_path / "out", "--overlays")
    (frame,) = frames_of(tmp_path / "out/videos/odd.jsonl")
    assert (frame["width"], frame["height"]) == SIZE
    assert frame["cracks"][0]["length_px"] == pytest.approx(pan.frames[best]["cracks"][0]["length_px"], rel=0.1)
    run("inspect", tmp_path / "odd.mkv", "-o", tmp_path / "survey")


@pytest.mark.parametrize("container", ["mp4", "mkv", "ts", "avi"])
def test_a_truncated_video_gives_what_it_has(pan, tmp_path, container):
    whole, cut = tmp_path / f"whole.{container}", tmp_path / f"cut.{container}"
    sound = ("-f", "lavfi", "-i", "sine=d=1.5", "-c:a", "mp2" if container != "mp4" else "aac")
    framing = {"mp4": ("-movflags", "+faststart"), "avi": ("-bsf:v", "h264_mp4toannexb")}.get(container, ())
    ffmpeg("-t", 1, "-i", pan.video, *sound, "-c:v", "copy", *framing, whole)
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    run("detect", whole, "-o", tmp_path / "out")
    assert f"cut.{container}: " in run("detect", cut, "-o", tmp_path / "out", code=3).stderr
    frames = frames_of(tmp_path / "out/videos/cut.jsonl")
    assert 5 < len(frames) < 25 and [f["cracks"] for f in frames] == [f["cracks"] for f in pan.frames[: len(frames)]]
    assert video_of(tmp_path / "out")["status"] == "partial"


def test_damaged_frames_are_left_out_up_to_the_next_key_frame(pan, tmp_path):
    data = bytearray(pan.video.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 12_000] = bytes(12_000)
    (tmp_path / "hole.mp4").write_bytes(data)
    assert "hole.mp4: damaged" in run("detect", tmp_path / "hole.mp4", "-o", tmp_path / "out", code=3).stderr
    frames = frames_of(tmp_path / "out/videos/hole.jsonl")
    assert 85 < len(frames) < 121 and frames[-1]["frame"] == 120
    for frame in frames:
        assert [c["box"] for c in frame["cracks"]] == [c["box"] for c in pan.frames[frame["frame"]]["cracks"]]


@pytest.mark.parametrize("command", ["detect", "inspect"])
def test_what_is_no_video_is_named_and_the_rest_finish(pan, tmp_path, command):
    ffmpeg("-t", 0.3, "-i", pan.video, "-c", "copy", tmp_path / "good.mp4")
    (tmp_path / "no-index.mp4").write_bytes((tmp_path / "good.mp4").read_bytes()[:20_000])
    (tmp_path / "empty.mov").touch()
    (tmp_path / "playlist.mp4").write_text("ffconcat version 1.0\nfile good.mp4\n")
    lines = run(command, tmp_path, "-o", tmp_path / "out", code=3).stderr.splitlines()
    assert [line.split("/")[-1].split(":")[0] for line in lines] == ["empty.mov", "no-index.mp4", "playlist.mp4"]


def test_an_overlay_is_not_overwritten_by_its_own_overlay(pan):
    overlay = pan.folder / "out/overlays/pan.mp4"
    assert "would be overwritten" in refusal("detect", overlay, "-o", pan.folder / "out", "--overlays", code=2)
    assert overlay.stat().st_size > 100_000


def test_inspect_picks_sharp_frames_and_reads_the_srt(pan, tmp_path):
    video, corners = tmp_path / "DJI_0001.MP4", path_through([(0, 0), (1920, 0)], 8)
    write_pan(video, pan.photo, corners, SIZE, blurred=lambda index: index % 3 != 0)
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{1},000\nGPS (8.2090{0}1, -47.469201, 18), G.PRY (-24.4°, 0.0°, 110.4°)\n\n"
    video.with_suffix(".SRT").write_text("".join(cue.format(second, second + 1) for second in range(9)))
    length, _ = total_length(video, tmp_path / "out")
    assert length == pytest.approx(total_length(pan.folder / "photo.png", tmp_path / "own")[0], rel=0.05)
    assert len(rows(tmp_path / "out/cracks.csv")) == len(rows(tmp_path / "own/cracks.csv"))
    photos = json.loads((tmp_path / "out/survey.json").read_text())["photos"]
    picked = [int(photo["photo"].removeprefix("DJI_0001.MP4/").removesuffix(".jpg")) for photo in photos]
    assert all(index % 3 == 0 for index in picked) and picked[0] < 6 and picked[-1] > 234
    assert len(picked) <= 14 and max(np.diff(picked)) * 8 <= 0.5 * SIZE[0]
    for index, photo in zip(picked, photos, strict=True):
        assert photo["position"]["longitude"] == pytest.approx(float(f"8.2090{index // 30}1"), abs=1e-8)
        assert photo["position"]["latitude"] == pytest.approx(-47.469201, abs=1e-8)
        assert photo["attitude_deg"] == {"yaw": 110.4, "pitch": -24.4, "roll": 0}

    before = files_of(tmp_path / "out/frames")
    again = ("inspect", video, "-o", tmp_path / "out", "--overlap", 75)
    assert "add --replace" in refusal(*again, code=1)
    assert before.items() <= files_of(tmp_path / "out/frames").items()
    run(*again, "--replace")
    assert len(list((tmp_path / "out/frames").glob("*/*.jpg"))) == len(rows(tmp_path / "out/photos.csv")) > 16


def test_inspect_on_a_truncated_video(pan, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(pan.video.read_bytes()[: pan.video.stat().st_size // 3])
    assert "cut.mp4: cut short" in run("inspect", tmp_path / "cut.mp4", "-o", tmp_path / "out", code=3).stderr
    *frames, video = rows(tmp_path / "out/photos.csv")
    assert len(frames) > 3 and video["status"] == "unreadable" and rows(tmp_path / "out/cracks.csv")


def test_inspect_lists_a_video_among_photos_as_skipped(pan, tmp_path):
    for file in (pan.video, pan.folder / "photo.png"):
        shutil.copy(file, tmp_path)
    run("inspect", tmp_path, "--gsd", "0.2mm", "-o", tmp_path / "out")
    video, photo = rows(tmp_path / "out/photos.csv")
    assert (video["status"], photo["status"]) == ("skipped", "ok") and "give its path" in video["reason"]


def test_a_stream_is_reconnected_and_its_password_stays_secret(pan, tmp_path):
    camera = Camera(pan.folder / "pan.h264", [range(30), range(30, 60)])
    result = run("detect", camera.address, "-o", tmp_path, "--reconnect", 2, "--overlays", code=3)
    assert "lost, and not back within 2 s" in result.stderr
    video = video_of(tmp_path)
    assert video["reconnections"] == 1 and video["frames"] + video["dropped"] == 60
    for frame in frames_of(tmp_path / video["lines"]):
        assert [c["box"] for c in frame["cracks"]] == [c["box"] for c in pan.frames[frame["frame"]]["cracks"]]
    written = b"".join(bytes(name) + content for name, content in files_of(tmp_path).items())
    assert b"s3cret" not in written + (result.stdout + result.stderr).encode()


def test_a_fast_stream_loses_frames_but_not_the_newest(pan, tmp_path):
    camera = Camera(pan.folder / "pan.h264", [list(range(120)) * 3], rate=1e6)
    run("detect", camera.address, "-o", tmp_path, "--reconnect", 0, "--model", "default-f32", "--threads", 1, code=3)
    video = video_of(tmp_path)
    assert video["dropped"] > video["frames"] and frames_of(tmp_path / video["lines"])[-1]["frame"] == 359


def test_ctrl_c_ends_a_silent_stream_cleanly(pan, tmp_path):
    camera = Camera(pan.folder / "pan.h264", [range(15)], hold=True)
    with subprocess.Popen([HAIRLINE, "detect", camera.address, "-o", tmp_path, "--overlays"]) as process:
        assert camera.all_sent.wait(60)
        while process.poll() is None and not list(tmp_path.glob("overlays/*.mp4")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0 and video_of(tmp_path)["status"] == "ok"
    (overlay,) = tmp_path.glob("overlays/*.mp4")
    assert cv2.VideoCapture(str(overlay)).get(cv2.CAP_PROP_FRAME_COUNT) == video_of(tmp_path)["frames"] > 0


def test_mistakes_with_live_sources(pan, tmp_path):
    address = Camera(pan.folder / "pan.h264", [[]]).address
    line = refusal("detect", address.replace("s3cret", "wrong"), "-o", tmp_path, code=3)
    assert "401" in line and "wrong" not in line
    assert "give it alone" in refusal("detect", address, pan.video, "-o", tmp_path, code=2)
    assert "only detect reads" in refusal("inspect", address, "-o", tmp_path, code=2)
    assert "No such file" in refusal("detect", "/dev/video999", "-o", tmp_path, code=3)


@pytest.mark.parametrize("command", ["detect", "inspect"])
def test_a_missing_device_says_what_to_install(pan, tmp_path, command):
    start = (command, pan.folder / "photo.png", "-o", tmp_path / "out", "--device")
    assert "did you mean 'cuda'?" in refusal(*start, "kuda", code=2)
    for device in ("cuda:63", "tensorrt:63"):
        assert "install" in refusal(*start, device, code=1)


def test_a_pan_over_a_real_photo(data, tmp_path):
    photo = np.ascontiguousarray(cv2.imread(str(data / "photos/wall-7097.jpg"))[:, 1260:1980])
    cv2.imwrite(str(tmp_path / "photo.png"), photo)
    corners = path_through([(0, 0), (0, 3584 - 1280)], 40)
    write_pan(tmp_path / "pan.mp4", photo, corners, (720, 1280))
    run("detect", tmp_path / "photo.png", "-o", tmp_path / "photo")
    run("detect", tmp_path / "pan.mp4", "-o", tmp_path / "video")
    cracks = identities(tmp_path / "photo", tmp_path / "video", corners)
    assert cracks[0].frames > 30 and all(len(crack.ids) == 1 for crack in cracks)
    own, _ = total_length(tmp_path / "photo.png", tmp_path / "own")
    assert total_length(tmp_path / "pan.mp4", tmp_path / "survey")[0] == pytest.approx(own, rel=0.1)
