"""Other people's files, against the counts and first boxes that come with them."""

import numpy as np
import pytest

from iouviz.joining import join
from iouviz.readers import Ambiguous, read, split_files

CAT, PERSON = (12, 44, 344, 481), (174, 101, 349, 351)
FILES = [
    ("coco_val2014_100/instances_val2014_100.json", {}, 839, "dog", (61.87, 276.25, 358.29, 379.43)),
    ("coco_val2014_100/instances_val2014_fakebbox100_results.json", {}, 734, "18", (258.15, 41.29, 606.41, 285.07)),
    ("coco_val2014_100", {}, 839, "dog", (61.87, 276.25, 358.29, 379.43)),
    ("text_7_images/groundtruths", {}, 15, "person", (25, 16, 63, 72)),
    ("text_7_images/groundtruths_rel", {"size": (200, 200)}, 15, "person", (25, 16, 63, 72)),
    ("text_7_images/detections", {}, 24, "person", (5, 67, 36, 115)),
    ("text_7_images/detections_rel", {"size": (200, 200)}, 24, "person", (5, 67, 36, 115)),
    ("toy_cats/gts_vocpascal_format", {}, 12, "cat", (1, 49, 341, 499)),
    ("toy_cats/gts_coco_format", {}, 12, "cat", (1, 49, 341, 499)),
    ("toy_cats/dets_coco_format", {}, 12, "cat", CAT),
    ("toy_cats/dets_classid_abs_xywh", {}, 12, "cat", CAT),
    ("toy_cats/dets_classname_abs_xywh", {}, 12, "cat", CAT),
    ("toy_cats/dets_classid_abs_xyx2y2", {"format": "xyxy"}, 12, "cat", CAT),
    ("voc100/gt_voc", {}, 273, "person", PERSON),
    ("voc100/gt_labelme", {}, 11, "person", PERSON),
    ("voc100/gt_yolo", {"size": (486, 500)}, 273, "person", PERSON),
    ("voc100/gt_openimages", {"size": (486, 500)}, 273, "person", PERSON),
    ("voc100/det_abs_xywh", {}, 452, "person", (162, 96, 351, 341)),
    ("voc_parts", {}, 5, "person", PERSON),
    ("labelme/rectangles", {}, 9, "person", (191, 107.369, 313, 329.369)),
    ("labelme/polygons", {}, 18, "person", (191.8142, 107.336, 313.8142, 327.336)),
    ("labelme/primitives", {}, 3, "rectangle", (32, 35, 132, 135)),
    ("labelme/embedded_image", {}, 4, "shelf", (7.9423, 80.7615, 1181.9423, 733.7615)),
    ("labelme/backwards", {}, 3, "cobia", (494.5294, 383, 832.7647, 535.9412)),
    ("cvat_video", {}, 1, "II", (3, 4, 10, 5)),
    ("createml", {}, 2, "label_0", (0.5, 0.5, 3.5, 1.5)),
    ("label_studio/data.json", {}, 6, "parasites", (1040.4372, 1978.8707, 1157.7413, 2111.4754)),
    ("label_studio/data_obb.json", {}, 25, "Butterfly", (62.9063, 551.3108, 192.4683, 664.1613)),
    ("label_studio/data_polygons.json", {}, 1, "Airplane", (384, 63.3719, 578.9358, 356.7603)),
    ("dota/labelTxt/P1888.txt", {}, 64, "small-vehicle", (674, 375, 684, 395)),
    ("yolo_obb", {}, 8, "soccer ball field", (247.0021, 19.0002, 652.0013, 287.9969)),
    ("yolo_obb/labels", {}, 8, "soccer ball field", (247.0021, 19.0002, 652.0013, 287.9969)),
    ("yolo_coco/detection", {"images": "yolo_coco/images"}, 26, "person", (280.7901, 44.73, 499.4902, 391.4101)),
    ("yolo_coco/segmentation/labels", {"images": "yolo_coco/images"}, 26, "person", (281.0003, 44.9999, 496, 390)),
    ("ultralytics_catdog/labels", {"size": (640, 640)}, 42, "dog", (22.75, 74.5, 176.25, 623.5)),
    ("ultralytics_catdog/predictions.json", {}, 88, "dog", (251.946, 37.858, 385.92, 634.324)),
    ("yolo_confidence/bus.txt", {"size": (810, 1080)}, 6, "5", (22.846, 231.2707, 804.9918, 756.8581)),
    ("yolo_confidence/zidane.txt", {"size": (1280, 720)}, 3, "27", (434.9996, 433.9998, 523.9995, 716)),
    ("csv_tensorflow", {}, 217, "raccoon", (81, 88, 522, 408)),
    ("kitti", {}, 10, "Pedestrian", (712.4, 143, 810.73, 307.92)),
]


@pytest.fixture(autouse=True)
def in_corpus(corpus, monkeypatch):
    monkeypatch.chdir(corpus)


def in_order(boxes):
    rows = zip(boxes.image, boxes.label, boxes.xyxy.round().tolist(), boxes.xyxy.tolist(), strict=True)
    return sorted(rows)


@pytest.mark.parametrize(("path", "options", "count", "label", "first"), FILES, ids=[row[0] for row in FILES])
def test_count_and_first_box(path, options, count, label, first):
    boxes = read(path, **options)
    assert (len(boxes), boxes.classes[boxes.label[0]].name) == (count, label)
    assert boxes.xyxy[0] == pytest.approx(first, abs=1e-3)
    assert not any(reading.problems for reading in boxes.readings)


@pytest.mark.parametrize(
    ("reference", "copy", "tolerance"),
    [
        *(
            ("voc100/gt_voc", f"voc100/gt_{copy}", 1e-3)
            for copy in ("coco_cvat", "coco_v2", "cvat", "openimages", "voc_float", "yolo")
        ),
        *(("voc100/det_coco_format", f"voc100/det_{copy}", 1e-3) for copy in ("abs_xywh", "abs_xyx2y2", "rel_xywh")),
        *(("toy_cats/dets_coco_format", f"toy_cats/dets_{c}_rel_xcycwh", 0.51) for c in ("classid", "classname")),
    ],
)
def test_copies_in_other_formats_join_box_for_box(reference, copy, tolerance):
    dataset = join(read(reference), read(copy))
    ours, theirs = in_order(dataset.truth), in_order(dataset.predictions)
    assert [row[:2] for row in ours] == [row[:2] for row in theirs]
    assert np.allclose([row[3] for row in ours], [row[3] for row in theirs], rtol=0, atol=tolerance)


def test_a_few_corners_are_ambiguous_until_image_sizes_settle_them():
    with pytest.raises(Ambiguous):
        read("toy_cats/dets_classname_abs_xyx2y2")
    known = read("toy_cats/gts_vocpascal_format").images
    assert read("toy_cats/dets_classname_abs_xyx2y2", known=known).xyxy[0].tolist() == list(CAT)


def test_marks_outlines_and_attributes_are_kept():
    coco = read("coco_val2014_100/instances_val2014_100.json")
    assert (coco.crowd.sum(), len(coco.images), coco.area[0]) == (9, 100, 18234.62355)
    assert all("counts" in outline for outline in coco.outlines[coco.crowd])
    voc = read("voc100/gt_voc")
    assert (voc.difficult.sum(), voc.attributes["pose"][0], voc.attributes["truncated"][0]) == (38, "Unspecified", 0)
    dota = read("dota/labelTxt/P0706.txt")
    assert (len(dota), dota.difficult.sum(), np.isfinite(dota.cxcywha).all()) == (536, 6, True)
    assert read("kitti").crowd.sum() == 4
    assert np.isfinite(read("yolo_obb").cxcywha).all()
    via = read("via")
    assert [box.tolist() for box, outline in zip(via.xyxy, via.outlines, strict=True) if not outline] == [
        [263, 55, 308, 103]
    ]


def test_labelme_gives_up_its_photograph(corpus):
    upload = split_files({"a.json": (corpus / "labelme/embedded_image/apc2016_obj3.json").read_bytes()})
    assert [photo.size for photo in upload.photos] == [(1210, 907)]


def test_ultralytics_results_join_by_stem():
    dataset = join(read("ultralytics_catdog/labels", size=(640, 640)), read("ultralytics_catdog/predictions.json"))
    assert (len(dataset.images), len(dataset.classes), dataset.unlabelled) == (20, 2, frozenset())
