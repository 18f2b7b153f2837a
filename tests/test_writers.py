import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import yaml
from pycocotools.coco import COCO

from iouviz import editing
from iouviz.detections import Category, Detections, ImageInfo
from iouviz.errors import InputError
from iouviz.geometry import Box
from iouviz.joining import join
from iouviz.readers import read, read_files
from iouviz.readers.cells import objects
from iouviz.writers import WRITERS, csv_bytes, write, write_results

BOXES = Detections(
    np.array([[10.125, 20, 30, 40], [90, 100, 100, 140], [-50, 0, 700, 1 / 3]]),
    np.array([0, 0, 2]),
    np.array([1, 0, 2]),
    tuple(ImageInfo(name, size=(640, 480)) for name in ("=é.jpg", "empty.png", "../../up.jpg")),
    (Category("=1+1"), Category('<b>, "no"'), Category("'-x")),
    score=np.array([0.5, 0.25, 0.125]),
    crowd=np.array([False, True, False]),
    difficult=np.array([True, False, False]),
    attributes={"weather": objects(["rain", None, "sun"])},
)


def back(boxes, kind):
    dataset = join(boxes, read_files(dict([write(boxes, kind)])))
    assert (len(dataset.images), len(dataset.classes)) == (len(boxes.images), len(boxes.classes))
    again = dataset.predictions
    # A file an image comes back in the order of the files' names.
    return again.take(np.argsort(again.image, kind="stable"))


@pytest.mark.parametrize("kind", WRITERS)
def test_boxes_read_back_the_same(kind):
    again = back(BOXES, kind)
    assert np.allclose(again.xyxy, BOXES.xyxy, rtol=0, atol=1e-9)
    for name in ("image", "label", "score", *(() if kind == "yolo" else ("crowd", "difficult"))):
        assert getattr(again, name).tolist() == getattr(BOXES, name).tolist()
    assert kind == "yolo" or list(again.attributes["weather"]) == ["rain", None, "sun"]


@pytest.mark.parametrize("kind", WRITERS)
def test_rotation_reads_back(kind):
    turned = read_files({"a.txt": b"car 95 120 40 10 30"}, format="cxcywha", size=(640, 480))
    assert back(turned, kind).cxcywha[0] == pytest.approx([95, 120, 40, 10, 30])


@pytest.mark.parametrize("kind", ["coco", "yolo"])
def test_outlines_read_back(kind):
    triangle = read_files({"a.txt": b"0 0.1 0.1 0.5 0.1 0.5 0.5"}, size=(100, 100))
    assert back(triangle, kind).outlines[0][0] == pytest.approx([10, 10, 50, 10, 50, 50])


@pytest.mark.parametrize("kind", WRITERS)
def test_no_boxes_and_no_classes_read_back(kind):
    assert len(back(BOXES.take(np.array([], int)), kind)) == 0
    bare = read_files({"a.txt": b"50 50 5 5"}, size=(100, 100))
    assert back(bare, kind).xyxy[0] == pytest.approx([50, 50, 55, 55])


def test_coco_keeps_a_real_data_set_whole(corpus):
    path = corpus / "coco_val2014_100/instances_val2014_100.json"
    written, original = json.loads(write(read(path), "coco").data), json.loads(path.read_bytes())
    for ours, theirs in zip(written["annotations"], original["annotations"], strict=True):
        assert all(ours[key] == theirs[key] for key in ("image_id", "category_id", "area", "iscrowd", "segmentation"))
        assert ours["bbox"] == pytest.approx(theirs["bbox"])


def test_paths_in_a_zip_stay_inside_it():
    names = zipfile.ZipFile(io.BytesIO(write(BOXES, "yolo").data)).namelist()
    assert names == ["data.yaml", "labels/=é.txt", "labels/empty.txt", "labels/up.txt"]


def test_a_missing_size_is_named():
    sizeless = replace(BOXES, images=tuple(image._replace(size=None) for image in BOXES.images))
    with pytest.raises(InputError, match="needs the size"):
        write(sizeless, "yolo")
    with pytest.raises(InputError, match="in pixels"):
        write(replace(sizeless, normalised=True), "voc")


def test_formulas_stay_text_and_numbers_stay_numbers():
    assert csv_bytes(["@a"], [["+x", "-1.5", -2, None]]) == b"'@a\r\n'+x,-1.5,-2,\r\n"


def unzipped(file):
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_editing_one_yolo_polygon_keeps_them_all():
    triangles = read_files({"a.txt": b"0 0.1 0.1 0.5 0.1 0.5 0.5\n0 0.6 0.6 0.8 0.6 0.8 0.8"}, size=(100, 100))
    edited = editing.move(join(triangles, None), editing.Ref("truth", 0), Box(20, 10, 40, 90))
    outlines = back(editing.add(edited, "truth", 0, Box(1, 2, 3, 4), "0").truth, "yolo").outlines
    expected = [20, 10, 40, 10, 40, 90], [60, 60, 80, 60, 80, 80], [1, 2, 3, 2, 3, 4, 1, 4]
    assert [outline[0] for outline in outlines] == [pytest.approx(each) for each in expected]


def test_yolo_goes_back_over_its_data_set_with_no_gap_in_the_classes():
    rows = {"train/labels/a.txt": b"3 0.5 0.5 0.25 0.25", "valid/labels/b.txt": b"1 0.5 0.5 0.25 0.25"}
    files = unzipped(write(read_files(rows), "yolo"))
    assert list(yaml.safe_load(files.pop("data.yaml"))["names"]) == [0, 1, 2, 3]
    assert files == {name: f"{row.decode()}\n" for name, row in rows.items()}


def test_pycocotools_loads_results_against_the_exported_truth(tmp_path):
    dataset = join(BOXES, BOXES.take(np.array([2])))
    for name, data in (write(dataset.truth, "coco"), write_results(dataset.predictions)):
        (tmp_path / name).write_bytes(data)
    truth = COCO(tmp_path / "boxes.json")
    [result] = truth.loadRes(str(tmp_path / "boxes-results.json")).anns.values()
    assert (truth.imgs[result["image_id"]]["file_name"], truth.cats[result["category_id"]]["name"]) == (
        "../../up.jpg",
        "'-x",
    )
    assert (result["bbox"], result["score"]) == ([-50, 0, 750, 1 / 3], 0.125)


@pytest.mark.parametrize("ids", [(7, None, 1), (3, 3, 3), ("a", None, "b"), ("a", 2, "b")])
def test_results_suit_the_truth_whichever_ids_there_are(ids):
    boxes = replace(BOXES, images=tuple(image._replace(id=id) for image, id in zip(BOXES.images, ids, strict=True)))
    names = {image["id"]: image["file_name"] for image in json.loads(write(boxes, "coco").data)["images"]}
    assert len({type(id) for id in names}) == 1
    assert [names[row["image_id"]] for row in json.loads(write_results(boxes).data)] == [
        "=é.jpg",
        "=é.jpg",
        "../../up.jpg",
    ]
