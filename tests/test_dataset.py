"""`hairline dataset`, on label files as their own tools write them."""

import base64
import json
import resource
import signal
import struct
import xml.etree.ElementTree as ET

import cv2
import numpy as np
import pytest
from conftest import files_of, refusal, run
from pycocotools import mask as coco_masks
from pycocotools.coco import COCO

BOX = "0 0.5 0.5 0.2 0.2\n"
SQUARE = {"x": 10, "y": 10, "width": 20, "height": 40}


def concrete(seed, width=200, height=100):
    random = np.random.default_rng(seed)
    layers = (cv2.resize(random.normal(size=(height // s + 1, width // s + 1)), (width, height)) for s in (2, 5, 13))
    return cv2.cvtColor(np.clip(128 + 18 * sum(layers), 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def fill(folder, files):
    for name, content in files.items():
        if isinstance(content, np.ndarray):
            content = cv2.imencode(name[name.rindex(".") :], content)[1].tobytes()
        elif not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def check(*arguments, code=0):
    return json.loads(run("dataset", "check", *arguments, "--json", code=code).stdout)


def counts(summary):
    return {entry["name"]: entry["objects"] for entry in summary["classes"]}


def boxes(source, out, *options, code=0):
    """Each object as (photo, class, box), by way of COCO."""
    run("dataset", "convert", source, "-o", out, "--to", "coco", *options, code=code)
    coco = json.loads(next(out.rglob("annotations.json")).read_text())
    photos = {image["id"]: image["file_name"] for image in coco["images"]}
    classes = {category["id"]: category["name"] for category in coco["categories"]}
    return [(photos[a["image_id"]], classes[a["category_id"]], a["bbox"]) for a in coco["annotations"]]


def mask_of(source, out):
    run("dataset", "convert", source, "-o", out, "--to", "masks")
    return cv2.imread(str(next(out.rglob("masks/*.png"))), cv2.IMREAD_GRAYSCALE)


def voc(size=(200, 100), box=(10, 20, 50, 30), name="crack", photo="a.jpg"):
    sides = "".join(f"<{k}>{v}</{k}>" for k, v in zip(("xmin", "ymin", "xmax", "ymax"), box, strict=True))
    return (
        f"<annotation><filename>{photo}</filename><path>C:\\gone\\{photo}</path>\n"
        f"<size><width>{size[0]}</width><height>{size[1]}</height></size>\n"
        f"<object><name>{name}</name><bndbox>{sides}</bndbox></object></annotation>"
    )


def coco(*annotations, size=(200, 100)):
    return {
        "categories": [{"id": 0, "name": "cracks", "supercategory": "none"}, {"id": 7, "name": "crack"}],
        "images": [{"id": 3, "file_name": "a.jpg", "width": size[0], "height": size[1]}],
        "annotations": [{"id": i, "image_id": 3, "category_id": 7} | a for i, a in enumerate(annotations)],
    }


def task(*values, image="/data/upload/1/0a1b2c3d-a.jpg", size=(200, 100)):
    result = [{"original_width": size[0], "original_height": size[1], "value": value} for value in values]
    return {"id": 1, "data": {"image": image}, "annotations": [{"result": result}]}


@pytest.mark.parametrize(
    ("name", "kind", "photos", "objects", "code", "one"),
    [
        ("labelimg-voc", "voc", 3, 6, 0, ("IMG_2383.JPG", "ace", [97, 136, 178, 232])),
        ("labelme", "labelme", 3, 14, 0, ("primitives.jpg", "octagon", [417, 305, 100, 100])),
        ("labelstudio-json", "label-studio", 3, 5, 3, ("image2.jpg", "white", [550.82, 1392.35, 91.803, 81.603])),
        ("roboflow-coco", "coco", 10, 41, 0, ("WhatsApp-Image-2024-10-24-at-10_33_46", "wire", [557, 352, 28, 108])),
    ],
)
def test_reads_what_the_labelling_tools_wrote(data, tmp_path, name, kind, photos, objects, code, one):
    summary = check(data / "annotations" / name, code=code)
    assert (summary["format"], summary["photos"], sum(counts(summary).values())) == (kind, photos, objects)
    assert all(counts(summary).values())
    assert all("is missing" in p["message"] for p in summary["problems"] if p["level"] == "error")  # No photos came.
    found = boxes(data / "annotations" / name, tmp_path / "out", code=code)
    assert any(p.startswith(one[0]) and c == one[1] and box == pytest.approx(one[2], abs=1) for p, c, box in found)


def test_voc_takes_size_and_photo_from_the_file_beside_it(tmp_path):
    files = {"a.JPG": concrete(1), "a.xml": voc(size=(0, 0), photo="renamed.jpg", name=" Crack ")}
    files |= {"b.jpg": concrete(2), "b.xml": b"\xef\xbb\xbf" + voc(size=(400, 200)).replace("\n", "\r\n").encode()}
    found = boxes(fill(tmp_path / "in", files), tmp_path / "out")
    assert found == [("a.JPG", "crack", [10, 20, 40, 10]), ("b.jpg", "crack", [5, 10, 20, 5])]


def test_coco_with_a_dummy_category_and_no_segmentation(tmp_path):
    labels = coco({"bbox": [1, 2, 30, 40], "segmentation": []})
    source = fill(tmp_path / "in", {"val2017/a.jpg": concrete(1), "annotations/instances_val2017.json": labels})
    assert counts(check(source)) == {"crack": 1}
    assert boxes(source / "annotations/instances_val2017.json", tmp_path / "out") == [
        ("a.jpg", "crack", [1, 2, 30, 40])
    ]


def test_coco_run_lengths(tmp_path):
    runs = [2, 40, 8, 1, 2, 3, 4]
    labels = coco({"segmentation": {"size": [6, 10], "counts": runs}}, size=(10, 6))
    expected = np.repeat([0, 255, 0, 255, 0, 255, 0], runs).reshape(10, 6).T
    source = fill(tmp_path / "in", {"a.jpg": concrete(1, 10, 6), "c.json": labels})
    assert (mask_of(source, tmp_path / "out") == expected).all()


def test_label_studio_turned_boxes_ellipses_and_brushes(tmp_path):
    turned = {"x": 50, "y": 10, "width": 20, "height": 10, "rotation": 90, "rectanglelabels": ["turned"]}
    oval = {"x": 50, "y": 50, "radiusX": 10, "radiusY": 10, "ellipselabels": ["oval"]}
    runs = [(4 * 1010, 0), (4 * 30, 255), (4 * 9000, 0), (4 * 9960, 0)]
    bits = f"{4 * 200 * 100:032b}{7:05b}" + "1111" * 4 + "".join(f"100{n - 1:016b}{v:08b}" for n, v in runs)
    brush = {"rle": np.packbits(list(map(int, bits))).tolist(), "brushlabels": ["brush"]}
    undone = {"id": 2, "data": {"image": "/data/local-files/?d=x/b%20c.jpg"}, "annotations": []}
    files = {"a.jpg": concrete(1), "b c.jpg": concrete(2), "export.json": [task(turned, oval, brush), undone]}
    found = {name: box for _, name, box in boxes(fill(tmp_path / "in", files), tmp_path / "out")}
    assert found == {"turned": [90, 10, 10, 40], "oval": [80, 40, 40, 20], "brush": [10, 5, 30, 1]}
    assert [file.name for file in (tmp_path / "out/images").iterdir()] == ["a.jpg"]


def test_labelme_photo_inside_the_file_is_unpacked(tmp_path):
    photo = cv2.imencode(".jpg", concrete(1))[1].tobytes()
    shapes = [{"label": "crack", "shape_type": "linestrip", "points": [[10, 50.5], [110, 50.5]]}]
    labels = {"shapes": shapes, "imagePath": "..\\..\\a.jpg", "imageData": base64.b64encode(photo).decode()}
    assert np.count_nonzero(mask_of(fill(tmp_path / "in", {"a.json": labels}), tmp_path / "out")) == 300
    assert (tmp_path / "out/images/a.jpg").read_bytes() == photo


UPRIGHT_MASK = np.pad(np.full((40, 10), 255, np.uint8), ((110, 50), (70, 20)))


@pytest.mark.parametrize(
    "labels",
    [
        {"a.txt": "0 0.75 0.65 0.1 0.2"},
        {"a.xml": voc(size=(100, 200), box=(70, 110, 80, 150))},
        {"a.xml": voc(size=(200, 100), box=(110, 20, 150, 30))},
        {"a.xml": voc(size=(200, 100), box=(70, 110, 80, 150))},
        {"masks/a.png": UPRIGHT_MASK},
        {"masks/a.png": np.rot90(UPRIGHT_MASK).copy()},
    ],
    ids=["fractions", "upright", "as-stored", "upright-with-stored-size", "mask", "mask-as-stored"],
)
def test_labels_follow_a_rotation_tag(tmp_path, labels):
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    stored = cv2.imencode(".jpg", concrete(1))[1].tobytes()
    photo = stored[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + stored[2:]
    found = boxes(fill(tmp_path / "in", {"a.jpg": photo} | labels), tmp_path / "out")
    assert found == [("a.jpg", "crack", [70, 110, 10, 40])]


def test_masks_are_known_by_their_content(tmp_path):
    source = fill(tmp_path / "in", {"wall/a.jpg": concrete(1, 100, 200), "truth/a.png": UPRIGHT_MASK})
    assert boxes(source, tmp_path / "out") == [("wall/a.jpg", "crack", [70, 110, 10, 40])]


@pytest.mark.parametrize(
    ("photo", "label", "given"),
    [
        ("annotations/a.jpg", "annotations/a.xml", "annotations"),
        ("JPEGImages/a.jpg", "Annotations/a.xml", "Annotations"),
        ("images/a.jpg", "labels/a.png", "."),
        ("images/photos/a.jpg", "masks/photos/a.png", "."),
        ("train_img/a.jpg", "train_lab/a.png", "train_lab"),
        ("a.jpg", "a_mask.png", "."),
    ],
)
def test_layouts(tmp_path, photo, label, given):
    labels = UPRIGHT_MASK if label.endswith("png") else voc(size=(100, 200))
    assert counts(check(fill(tmp_path, {photo: concrete(1, 100, 200), label: labels}) / given)) == {"crack": 1}


def test_label_studio_short_export(tmp_path):
    box = {"x": 10, "y": 10, "width": 20, "height": 30, "rectanglelabels": ["crack"]}
    row = {
        "image": "s3://b/a.jpg",
        "annotation_id": 1,
        "label": [box | {"original_width": 200, "original_height": 100}],
    }
    rows = [row | {"updated_at": "2026-03-02"}, row | {"annotation_id": 2, "updated_at": "2026-03-01", "label": []}]
    fill(tmp_path, {"in/export.json": rows, "elsewhere/a.jpg": concrete(1)})
    found = boxes(tmp_path / "in", tmp_path / "out", "--photos", tmp_path / "elsewhere")
    assert found == [("a.jpg", "crack", [20, 10, 40, 30])]
    for name in ("first", "second"):  # The first's copy of the photo must not be taken for another.
        assert boxes(tmp_path / "in", tmp_path / "elsewhere" / name, "--photos", tmp_path / "elsewhere") == found


def test_pycocotools_agrees_on_run_lengths_and_on_what_is_written(tmp_path):
    mask = (concrete(1)[..., 0] > 150).astype(np.uint8)
    runs = coco_masks.encode(np.asfortranarray(mask))
    labels = coco({"segmentation": runs | {"counts": runs["counts"].decode()}})
    source = fill(tmp_path / "in", {"a.jpg": concrete(1), "c.json": labels})
    assert (mask_of(source, tmp_path / "masks") == 255 * mask).all()
    boxes(source, tmp_path / "out")
    written = COCO(tmp_path / "out/annotations.json")
    assert (written.annToMask(written.anns[1]) == mask).all()


def test_check_names_each_bad_file_and_convert_keeps_the_rest(tmp_path):
    labels = {
        "good": BOX,
        "cut": BOX,
        "comma": BOX + "0 0,5 0,5 0,2 0,2",
        "class": "2 0.5 0.5 0.2 0.2",
        "wide": BOX.encode("utf-16"),
        "outside": "1 0.95 0.5 0.2 0.2",
        "thin": "0 0.1 0.5 0.9 0.5 0.9 0.502",
        "flat": "0 0.5 0.5 0 0.2",
        "twice": BOX + BOX,
    }
    files = {f"images/{name}.jpg": concrete(i) for i, name in enumerate([*labels, "bare"])}
    files |= {f"labels/{name}.txt": text for name, text in (labels | {"lost": BOX}).items()}
    files |= {"classes.txt": "\ufeffcrack\r\n<i>&\r\n\r\n", "README.txt": "Labels", "labels/._good.txt": b"\0\5"}
    files["images/cut.jpg"] = cv2.imencode(".jpg", concrete(99))[1].tobytes()[:2000]
    source = fill(tmp_path / "in", files)
    summary = check(source, "-o", tmp_path / "check", code=3)
    expected = [
        ("error", "cut.jpg: damaged JPEG"),
        ("error", "class.txt, line 1: the class is 2"),
        ("error", "comma.txt, line 2: '0,5' is not a number"),
        ("warning", "flat.txt, line 1: it has no area"),
        ("error", "lost.txt: no photo"),
        ("warning", "outside.txt, line 1: it reaches 10 px outside"),
        ("warning", "thin.txt, line 1: it is thinner than a pixel"),
        ("warning", "twice.txt, line 2: it repeats line 1"),
        ("error", "wide.txt: not UTF-8 text"),
    ]
    for problem, (level, words) in zip(summary["problems"], expected, strict=True):
        assert problem["level"] == level and words in problem["message"]
    assert "<i>&" in ET.parse(tmp_path / "check/plots/charts.svg").getroot().itertext()
    assert cv2.imread(str(tmp_path / "check/plots/samples.jpg")) is not None
    (source / "images/cut.jpg").write_bytes(b"")
    run("dataset", "convert", source, "-o", tmp_path / "out", "--to", "voc", code=3)
    written = {file.stem for file in (tmp_path / "out/images").glob("*.xml")}
    assert written == {"good", "bare", "outside", "thin", "flat", "twice"}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.xml", voc()[:-30], "a.xml, line 3: not valid XML"),
        ("a.xml", voc(box=(10, "20,5", 50, 30)), "a.xml, line 3: <ymin> is '20,5'"),
        ("a.xml", voc(size=(300, 100)), "for a photo of 300 x 100"),
        ("c.json", json.dumps(coco({"bbox": [1, 2, 3, 4]}))[:-9], "c.json, line 1: not valid JSON: it is cut short"),
        ("c.json", coco({"bbox": [1, 2, 3, 4], "category_id": 9}), "annotation 0: no category has the id '9'"),
        ("c.json", coco({"bbox": [1, 2, 3, 1e30]}), "far outside"),
        ("c.json", coco({"segmentation": {"size": [100, 200], "counts": [5, 10**12]}}), "run lengths"),
        ("a.json", '{"shapes":' + "[" * 100_000, "limit of 64 levels"),
        ("t.json", [task({"rle": [1, 2], "brushlabels": ["a"]}, size=(10**6, 10**6))], "not the size of a photo"),
        ("a.xml", voc(name="Riß").encode("cp1252"), "a.xml, line 3: the class's name is not UTF-8"),
        ("a.xml", voc(box=(10, "x", 50, 30)).encode("utf-16"), "a.xml, line 3: <ymin>"),
        ("a.txt", BOX.replace("\n", "\r") + "\r0 1 1", "a.txt, line 3: expected"),
        ("c.json", coco({"bbox": [1, 5, 2, 3, 4], "segmentation": [[1, 5, 2, 3, 5, 4]]}), "decimal points"),
        ("t.json", [task(SQUARE | {"rectanglelabels": ["rust"]}, SQUARE)], "region 2: it has no class"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, text, words):
    problems = check(fill(tmp_path, {"a.jpg": concrete(1), name: text}), code=3)["problems"]
    assert [words in problem["message"] for problem in problems if problem["level"] == "error"] == [True]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("classes.txt", "crack\nRiß".encode("cp1252"), "classes.txt, line 2: not UTF-8"),
        ("data.yaml", "names: [crack, Riß]".encode("cp1252"), "data.yaml, line 1: not UTF-8"),
        ("data.yaml", "nc: 2\nnames: crack, spall", "line 1: nc: 'names' lists 1"),
        ("data.yaml", "names:\n  0: crack\n  00: spall", "line 3: 00: number the classes"),
        ("data.yaml", "kpt_shape: [2, 2]\nnames: [crack]", "key points"),
    ],
    ids=range(5),
)
def test_a_doubtful_list_of_classes_is_refused(tmp_path, name, text, words):
    source = fill(tmp_path, {"a.jpg": concrete(1), "a.txt": BOX, name: text})
    assert words in refusal("dataset", "check", source, code=1)


def test_a_class_listed_twice_would_renumber_masks(tmp_path):
    files = {"images/a.jpg": concrete(1, 100, 200), "masks/a.png": UPRIGHT_MASK // 255 * 2}
    assert "twice" in refusal("dataset", "check", fill(tmp_path, files | {"classes.txt": "a\nA\nb"}), code=1)


@pytest.mark.parametrize(
    "labels",
    [
        {"a.txt": BOX + "1" + BOX[1:], "classes.txt": "background\ncrack"},
        {"t.json": [task(SQUARE | {"rectanglelabels": ["Background"]}, SQUARE)]},
        {"a.xml": voc().replace("</annotation>", voc(name="_background_").split("\n")[2])},
    ],
    ids=["yolo", "label-studio", "voc"],
)
def test_the_background_is_no_object_in_any_format(tmp_path, labels):
    summary = check(fill(tmp_path, {"a.jpg": concrete(1)} | labels))
    assert counts(summary) == {"crack": 1} and "is no object" in summary["problems"][0]["message"]


def test_an_empty_coco_mask_does_not_become_a_box(tmp_path):
    empty = {"segmentation": {"size": [100, 200], "counts": [20_000]}, "bbox": [0, 0, 9, 9]}
    labels = coco(empty, {"segmentation": [[0, 0, 10, 0, 10, 5, 0, 5]]})
    source = fill(tmp_path / "in", {"a.jpg": concrete(1), "c.json": labels})
    assert np.count_nonzero(mask_of(source, tmp_path / "out")) == 50


def test_a_damaged_photo_inside_a_labelme_file_is_named(tmp_path):
    source = fill(tmp_path, {"a.json": {"shapes": [], "imagePath": "a.jpg", "imageData": "éé=="}})
    assert "the photo inside it is damaged" in check(source, code=3)["problems"][0]["message"]


def test_doubt_is_not_settled_by_guessing(tmp_path):
    source = fill(tmp_path / "two", {"a.jpg": concrete(1), "a.txt": BOX, "a.xml": voc()})
    assert "several formats" in refusal("dataset", "check", source, code=1)
    assert check(source, "--from", "voc")["boxes"] == 1
    source = fill(tmp_path / "same", {"a.jpg": concrete(1), "a.png": concrete(2), "a.txt": BOX})
    assert "fit both" in check(source, code=3)["problems"][0]["message"]
    source = fill(tmp_path / "moved", {"x/a.txt": BOX, "x/b.jpg": concrete(1), "y/a.jpg": concrete(2)})
    assert "no photo has this name" in check(source, code=3)["problems"][0]["message"]


def test_convert_cuts_chains_and_chooses_classes(tmp_path):
    labels = "1 0.05 0.1 0.06 0.1 0.95 0.9 0.94 0.9\n" + BOX
    source = fill(tmp_path / "in", {"a.jpg": concrete(1), "a.txt": labels, "data.yaml": "names: {0: rust, 1: crack}"})
    chain = boxes(source, tmp_path / "chain", "--chain", "30", "--classes", "crack")
    assert [(name, box[0], box[2]) for _, name, box in chain] == [("crack", 10 + 30 * i, 30) for i in range(6)]
    assert max(box[3] for _, _, box in chain) < 20
    start = ("dataset", "convert", source, "-o", tmp_path / "out")
    assert "masks need outlines" in refusal(*start, "--to", "masks", code=1)
    assert "--boxes" in refusal(*start, "--to", "yolo", code=1)
    assert "did you mean 'crack'" in refusal(*start, "--classes", "crak", code=2)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["chain", "in"]


def test_nothing_is_overwritten_or_half_written(tmp_path):
    source = fill(tmp_path / "in", {"images/a.jpg": concrete(1), "labels/a.txt": BOX, "plots/mine.svg": "mine"})
    before = files_of(source)
    for command in ("convert", "split"):
        for output in (source, source / "labels", source / "labels/a.txt"):
            assert "nothing is overwritten" in refusal("dataset", command, source, "-o", output, code=1)
    assert "did not write" in refusal("dataset", "check", source, "-o", source, code=1)
    assert files_of(source) == before

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    convert = ("dataset", "convert", source, "-o", source / "voc", "--to", "voc")
    assert "cannot write" in run(*convert, code=1, preexec_fn=fill_disk).stderr
    assert files_of(source) == before and not (source / "voc").exists()
    fill(source, {".voc.hairline-draft/draft/images/left-by-a-killed-run.jpg": concrete(2)})
    run(*convert)
    assert not list(source.rglob("left-by*"))
    assert check(source)["photos"] == check(source / "voc")["photos"] == 1


def copies_of(photo):
    tilt = cv2.getRotationMatrix2D((160, 120), 13, 1)
    return {
        "plain": photo,
        "small": cv2.resize(photo, (160, 160), interpolation=cv2.INTER_AREA),
        "flipped": cv2.convertScaleAbs(photo[:, ::-1], alpha=0.8, beta=20),
        "turned": np.rot90(photo).copy(),
        "tilted": cv2.warpAffine(photo[::-1], tilt, (320, 240)),
        "cropped": photo[30:, 50:],
    }


def test_split_keeps_copies_on_one_side(tmp_path):
    files = {f"{i}-{kind}.jpg": copy for i in range(10) for kind, copy in copies_of(concrete(i, 320, 240)).items()}
    files |= {f"{10 + i // 3}-x_jpg.rf.{i:032x}.jpg": concrete(100 + i) for i in range(30)}
    source = fill(tmp_path / "in", files | {name[:-3] + "txt": BOX for name in files})
    result = json.loads(run("dataset", "split", source, "-o", tmp_path / "a", "--shares", "60/20/20", "--json").stdout)
    assert result["sides"] == {"train": 54, "valid": 18, "test": 18}
    assert sorted(map(len, result["copies"])) == [3] * 10 + [6] * 10
    assert len({(file.name.split("-")[0], file.parts[-3]) for file in (tmp_path / "a").rglob("*.jpg")}) == 20
    assert check(tmp_path / "a")["problems"] == []

    for name, options in {"b": ("--threads", 1), "c": (), "d": ("--seed", 2)}.items():
        run("dataset", "split", source, "-o", tmp_path / name, "--quick", *options)
    assert files_of(tmp_path / "b") == files_of(tmp_path / "c") != files_of(tmp_path / "d")


def test_check_finds_a_copy_across_sides_and_split_keeps_equal_names_apart(tmp_path):
    files = {f"{side}/images/{i}.jpg": concrete(i + n) for n, side in ((0, "train"), (3, "test")) for i in range(4)}
    source = fill(tmp_path / "in", files | {name.replace("images", "labels")[:-3] + "txt": BOX for name in files})
    [problem] = check(source)["problems"]
    assert "train/images/3.jpg: a copy of" in problem["message"]
    run("dataset", "split", source, "-o", tmp_path / "out")
    assert check(tmp_path / "out")["photos"] == 8


def test_split_finds_real_crops_of_the_same_concrete(data, tmp_path):
    groups = json.loads(run("dataset", "split", data / "uav75", "-o", tmp_path / "out", "--json").stdout)["copies"]
    names = [{path.split("DSC00")[1][:-4] for path in group} for group in groups]
    for pair in ({"553", "565"}, {"550b", "556b"}, {"560c", "564b"}):
        assert any(pair <= group for group in names)
    assert sum(map(len, names)) <= 10


def test_anchors_are_in_pixels_of_the_input(tmp_path):
    labels = "0 0.5 0.5 0.1 0.4\n0 0.3 0.5 0.1 0.4\n0 0.5 0.5 0.5 0.1\n"
    source = fill(tmp_path, {"a.jpg": concrete(1), "a.txt": labels})
    assert run("dataset", "anchors", source, "--count", 2).stdout.endswith("anchors: [[42, 83], [208, 21]]\n")
    fitted = json.loads(run("dataset", "anchors", source, "--count", 2, "--input-size", 1000, "--json").stdout)
    assert (fitted["anchors"], fitted["mean_iou"]) == ([[100, 200], [500, 50]], 1)
    assert "too few" in refusal("dataset", "anchors", source, code=1)


def test_a_survey_becomes_labels_only_by_convert_and_once_reviewed(wall, tmp_path):
    survey = tmp_path / "survey"
    run("inspect", wall / "photos", "--from-masks", wall / "masks", "-o", survey)
    assert "is a survey" in refusal("dataset", "check", survey, code=1)
    assert "has not been reviewed" in refusal("dataset", "convert", survey, "-o", tmp_path / "out", code=1)
    assert list(tmp_path.iterdir()) == [survey]
