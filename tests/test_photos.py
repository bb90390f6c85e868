"""Photos as people bring them: in every format, on a card as it comes, and past the limits."""

import json
import os
import resource
import shutil
import struct
import zlib

import cv2
import numpy as np
import pytest
from common import rows
from conftest import refusal, run


def detect(photos, out, *options, **keywords):
    run("detect", photos, "-o", out, *options, **keywords)
    return {photo.pop("photo"): photo for photo in json.loads((out / "detections.json").read_text())["photos"]}


def exif(orientation=1, focal_35mm=0, taken="2026:03:14 09:26:53"):
    """A TIFF structure with those three tags."""
    first = struct.pack("<H HHII HHII I", 2, 0x112, 3, 1, orientation, 0x8769, 4, 1, 38, 0)
    second = struct.pack("<H HHII HHII I", 2, 0x9003, 2, 20, 68, 0xA405, 3, 1, focal_35mm, 0)
    return b"II*\0\x08\0\0\0" + first + second + taken.encode() + b"\0"


def save(file, picture, tags, *options):
    tags = [np.frombuffer(tags, np.uint8)]
    assert cv2.imwriteWithMetadata(str(file), picture, [cv2.IMAGE_METADATA_EXIF], tags, options)


@pytest.fixture(scope="module")
def picture(wall):
    return cv2.imread(str(wall / "photos/wall-0001.jpg"))[:900, :1200]


def test_every_lossless_form_of_a_photo_gives_the_same_cracks(picture, tmp_path):
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    colour, on_its_side = np.dstack([grey] * 3), np.rot90(np.dstack([grey] * 3))
    forms = {"grey": grey, "colour": colour, "alpha": np.dstack([colour, grey | 255]), "deep": colour * np.uint16(257)}
    for name, form in forms.items():
        for extension in ("png", "TIF"):
            cv2.imwrite(str(tmp_path / f"{name}.{extension}"), form)
    save(tmp_path / "turned.png", on_its_side, exif(6))
    save(tmp_path / "turned.webp", on_its_side, exif(6), cv2.IMWRITE_WEBP_QUALITY, 101)
    save(tmp_path / "labelled.webp", on_its_side, b"Exif\0\0" + exif(6), cv2.IMWRITE_WEBP_QUALITY, 101)
    found = detect(tmp_path, tmp_path / "out")
    assert len(found) == 11 and found["grey.png"]["cracks"]
    assert [name for name, photo in found.items() if photo != found["grey.png"]] == []


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "webp", "bmp"])
def test_a_file_that_is_cut_short_is_unreadable(picture, tmp_path, extension):
    whole = cv2.imencode(f".{extension}", picture)[1].tobytes()
    (tmp_path / f"cut.{extension}").write_bytes(whole[: len(whole) * 9 // 10])
    assert detect(tmp_path, tmp_path / "out", code=3)[f"cut.{extension}"]["status"] == "unreadable"


def test_a_png_chunk_that_claims_gigabytes_is_not_believed(picture, tmp_path):
    whole = cv2.imencode(".png", picture)[1].tobytes()
    (tmp_path / "trailed.png").write_bytes(whole + b"\xff" * 40)
    (tmp_path / "wrong.png").write_bytes(whole[:33] + b"\x70" + whole[34:])
    found = detect(tmp_path, tmp_path / "out", code=3)
    assert found["trailed.png"]["cracks"] and "a chunk has a wrong size" in found["wrong.png"]["reason"]


def test_every_real_format_is_read_upright(data, tmp_path):
    found = detect(data / "formats", tmp_path, "--overlays")
    assert len(found) == len([file for file in data.glob("formats/*/*") if "LICENSE" not in file.name])

    def differs(first, second):
        pictures = [cv2.imread(str(tmp_path / f"overlays/{name}.jpg")) for name in (first, second)]
        return cv2.absdiff(*pictures).mean()

    for tag in range(2, 9):  # They differ by the digit that each shows.
        assert differs("exif-orientation/Landscape_1", f"exif-orientation/Landscape_{tag}") < 6
    assert differs("jpeg/pil_sample_rgb", "jpeg/pil_sample_cmyk") < 20
    turned = cv2.imread(str(tmp_path / "overlays/webp/hopper_orientation_6.jpg"))
    assert cv2.absdiff(turned, cv2.imread(str(tmp_path / "overlays/webp/hopper.jpg"))).mean() < 8
    sign = cv2.imread(str(tmp_path / "overlays/heic/IMG_2927.jpg"))
    assert sign.shape == (4032, 3024, 3) and sign[1366, 2160, 2] > 2 * int(sign[1366, 2160, 0])  # A red ring.


def test_a_real_heic_gives_its_lens_and_is_unreadable_when_cut_short(data, tmp_path):
    heic = (data / "formats/heic/IMG_2927.HEIC").read_bytes()
    (tmp_path / "a.heic").write_bytes(heic)
    (tmp_path / "b.heic").write_bytes(heic[:-30_000])
    run("inspect", tmp_path, "--distance", "2m", "-o", tmp_path / "out", code=3)
    whole, cut = rows(tmp_path / "out/photos.csv")
    assert float(whole["mm_per_px"]) == pytest.approx(0.66, abs=0.01) and "damaged HEIC" in cut["reason"]


def test_real_thermal_frames_are_set_aside(data, tmp_path):
    run("inspect", data / "metadata", "-o", tmp_path)
    thermal = [(row["status"], "thermal" in row["reason"]) for row in rows(tmp_path / "photos.csv")]
    assert thermal == [("skipped", True), ("skipped", True), ("ok", False), ("ok", False)]


def test_a_card_as_it_comes_gives_the_clean_flights_cracks(tmp_path):
    run("simulate", "-o", tmp_path / "wall", "--photos", "3x1", "--pixels", "800x600", "--cracks", 2)
    run("inspect", tmp_path / "wall/photos", "--gsd", "0.1mm", "-o", tmp_path / "clean")
    first, second, third = sorted((tmp_path / "wall/photos").iterdir())
    card = tmp_path / "Pont de l'Ève 桥"
    contents = {
        "DCIM/100MEDIA/DJI_0001.JPG": first,
        "DCIM/101MEDIA/DJI_0001.JPG": second,
        "DCIM/101MEDIA/мост 2.Jpeg": third,
        "DCIM/101MEDIA/DJI_0002_T.JPG": tmp_path / "wall/masks/wall-0001.png",
        "DCIM/100MEDIA/DJI_0001.DNG": first,
        "DCIM/100MEDIA/._DJI_0001.JPG": tmp_path / "wall/truth.csv",
        "DCIM/100MEDIA/Thumbs.db": tmp_path / "wall/truth.csv",
        "$RECYCLE.BIN/S-1/$R1.JPG": tmp_path / "wall/masks/wall-0002.png",
    }
    for name, source in contents.items():
        (card / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, card / name)
    shutil.copytree(card / "DCIM", card / "DCIM copy")
    for _ in range(2):
        run("inspect", card, "--gsd", "0.1mm", "-o", card / "survey")
    photos = rows(card / "survey/photos.csv")
    assert len(photos) == 8 and sum(photo["status"] != "skipped" for photo in photos) == 3

    def sizes(folder):
        return [(row["length_mm"], row["width_max_mm"], row["views"]) for row in rows(folder / "cracks.csv")]

    assert sizes(card / "survey") == sizes(tmp_path / "clean")


def test_names_that_are_not_utf_8_stay_apart(picture, tmp_path):
    for byte in (b"\xe8", b"\xe9"):
        (tmp_path / os.fsdecode(b"caf" + byte + b".jpg")).write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    assert list(detect(tmp_path, tmp_path / "out")) == ["caf%E8.jpg", "caf%E9.jpg"]


def test_a_raw_file_with_no_photo_beside_it_is_named(picture, tmp_path):
    cv2.imwrite(str(tmp_path / "a.jpg"), picture)
    (tmp_path / "b.DNG").write_bytes(cv2.imencode(".tif", picture[:120, :160])[1].tobytes())  # As its thumbnail is.
    assert "b.DNG: a raw file" in run("inspect", tmp_path, "-o", tmp_path / "out", code=3).stderr


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    wall = tmp_path_factory.mktemp("scene") / "wall"
    cracks = ("--cracks", 9, "--min-width", "0.6mm", "--max-width", "1mm")
    run("simulate", "-o", wall, "--photos", "1x1", "--pixels", "3200x2400", *cracks)
    return cv2.imread(str(wall / "photos/wall-0001.jpg")), rows(wall / "truth.csv")


def save_shot(scene, folder, names, times, focal_35mm=24):
    """The wide frame has pixels of 0.2 mm, which a 24 mm lens gives from 222 mm."""
    top, left = 1200 - 1200 // times, 1600 - 1600 // times
    for name, part, focal in zip(names, (scene, scene[top:-top, left:-left]), (1, times), strict=True):
        frame = cv2.resize(part, (1600, 1200), interpolation=cv2.INTER_AREA if focal == 1 else cv2.INTER_CUBIC)
        save(folder / name, frame, exif(focal_35mm=focal * focal_35mm))


@pytest.mark.parametrize(
    ("names", "times", "focal_35mm"),
    [(("DJI_1_W.JPG", "DJI_1_Z.JPG"), 2, 24), (("b.jpg", "a.jpg"), 7, 24), (("DJI_1_W.JPG", "DJI_1_Z.JPG"), 5, 0)],
)
def test_the_wide_and_zoom_frames_of_a_shot_give_each_crack_once(scene, tmp_path, names, times, focal_35mm):
    save_shot(scene[0], tmp_path, names, times, focal_35mm)
    start = ("inspect", tmp_path, "-o", tmp_path / "out")
    assert "cannot hold for both" in refusal(*start, "--gsd", "0.2mm", code=2)
    run(*start, *(("--distance", "222mm") if focal_35mm else ("--known-length", f"{names[0]}:0,600,1500,600=300mm")))
    photos = {row["photo"]: row for row in rows(tmp_path / "out/photos.csv")}
    assert [float(photos[name]["mm_per_px"]) for name in names] == pytest.approx([0.2, 0.2 / times], rel=0.02)
    cracks = rows(tmp_path / "out/cracks.csv")
    assert len(cracks) == len(scene[1]) and {row["face"] for row in [*cracks, *photos.values()]} == {"F1"}
    assert times == 7 or "2" in [row["views"] for row in cracks]  # The narrowest view shows none.
    run("inspect", tmp_path / names[0], "--gsd", "0.2mm", "-o", tmp_path / "wide")
    wide = rows(tmp_path / "wide/cracks.csv")
    for column, expected, tolerance in (("length_mm", wide, 0.05), ("width_mm", scene[1], 0.15)):
        ours, theirs = (sorted(float(row[column]) for row in table) for table in (cracks, expected))
        assert ours == pytest.approx(theirs, rel=tolerance)


def test_a_zoom_frame_that_cannot_be_placed_in_its_wide_one_may_repeat(scene, picture, tmp_path):
    save_shot(scene[0], tmp_path, ("1_W.jpg", "1_Z.jpg"), 2)
    for shot in (1, 2):  # Two that overlap each other, so that they make a face of their own.
        save(tmp_path / f"{shot}_Z.jpg", picture[::-1, 150 * shot :][:675, :900], exif(focal_35mm=48))
    run("inspect", tmp_path, "--distance", "222mm", "-o", tmp_path / "out")
    zoomed = [row for row in rows(tmp_path / "out/cracks.csv") if row["views"] == "2"]
    assert zoomed and all("may repeat" in row["note"] for row in zoomed)


def test_one_pixel_size_for_photos_at_different_zooms_is_doubted(picture, tmp_path):
    for minute, focal in enumerate((24, 24, 72)):
        save(
            tmp_path / f"{minute}.jpg",
            picture[300 * minute :][:300, :400],
            exif(1, focal, f"2026:03:14 09:0{minute}:00"),
        )
    assert (
        "1 photo had a doubt about scale" in run("inspect", tmp_path, "--gsd", "0.1mm", "-o", tmp_path / "out").stdout
    )
    assert "3 times their distance" in rows(tmp_path / "out/photos.csv")[2]["reason"]


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (5 << 29, 5 << 29))  # 2.5 GiB.


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + zlib.compress(bytes(9000))) + chunk(b"IEND")


@pytest.mark.caps_memory
def test_what_is_past_a_limit_or_the_memory_is_refused_and_the_rest_finish(picture, tmp_path):
    jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
    (tmp_path / "fine.jpg").write_bytes(jpeg)
    for name, side in (("over.jpg", 60_000), ("large.jpg", 32_000)):
        (tmp_path / name).write_bytes(jpeg.replace(struct.pack(">HH", 900, 1200), struct.pack(">HH", side, side), 1))
    (tmp_path / "over.png").write_bytes(png_header(60_000, 60_000))
    with (tmp_path / "over.tif").open("wb") as sparse:
        sparse.truncate(3 << 30)

    found = detect(tmp_path, tmp_path / "out", "--threads", 2, code=3, preexec_fn=cap_memory)
    assert found.pop("fine.jpg")["cracks"] and "too large for the memory" in found.pop("large.jpg")["reason"]
    assert ["over the limit" in photo["reason"] for photo in found.values()] == [True] * 3


@pytest.mark.caps_memory
def test_thousands_of_cracks_in_100_megapixels_fit_in_a_few_times_the_photos_memory(tmp_path):
    run(
        "simulate",
        "-o",
        tmp_path / "wall",
        "--photos",
        "1x1",
        "--pixels",
        "360x360",
        "--cracks",
        4,
        "--max-width",
        "0.4mm",
    )
    patch = cv2.imread(str(tmp_path / "wall/photos/wall-0001.jpg"))
    cv2.imwrite(str(tmp_path / "a.jpg"), cv2.copyMakeBorder(patch, 0, 23 * 360, 0, 31 * 360, cv2.BORDER_REFLECT))
    run("inspect", tmp_path / "a.jpg", "--gsd", "0.1mm", "-o", tmp_path / "out", "--threads", 2, preexec_fn=cap_memory)
    assert len(rows(tmp_path / "out/cracks.csv")) == pytest.approx(4 * 24 * 32, rel=0.05)


def test_an_orthomosaic_strip_is_measured_to_its_far_end(picture, tmp_path):
    """Much of OpenCV stops at 32,767 pixels a side."""
    part = picture[:512]
    strip = cv2.copyMakeBorder(part, 0, 0, 0, 69_600 - part.shape[1], cv2.BORDER_REFLECT)
    cv2.imwrite(str(tmp_path / "strip.tif"), strip)
    run("inspect", tmp_path / "strip.tif", "--gsd", "0.1mm", "-o", tmp_path / "out")
    cracks = rows(tmp_path / "out/cracks.csv")
    near, far = (
        sorted(float(row["width_mm"]) for row in cracks if 0 <= float(row["x_px"]) - start < 4800)
        for start in (2400, 62_400)
    )
    assert near and far == pytest.approx(near, abs=0.02)
