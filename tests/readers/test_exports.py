"""What people save from pandas, MMDetection and Label Studio, and what detectors print."""

import json

import pandas as pd
import pytest

from iouviz.readers import read_files

ROWS = pd.DataFrame(
    {
        "image": ["a.jpg", "b.jpg"],
        "x1": 10,
        "y1": 20,
        "x2": 30,
        "y2": 60,
        "score": 0.5,
        "label": ["potted plant", "dog"],
    }
)
REGION = {"x": 5, "y": 20, "width": 10, "height": 40, "rotation": 0, "original_width": 200, "original_height": 100}
LABEL_STUDIO = [
    {"image": f"/data/upload/1/8f3a2b1c-{image}", "id": id, "label": [REGION | {"rectanglelabels": [label]}]}
    for id, (image, label) in enumerate(zip(ROWS.image, ROWS.label, strict=True))
]
AS_TABLE = pd.DataFrame([row | {"label": json.dumps(row["label"])} for row in LABEL_STUDIO])
MMENGINE = {
    "metainfo": {"classes": ["dog", "potted plant"]},
    "data_list": [
        {"img_path": image, "width": 200, "height": 100, "instances": [{"bbox": [10, 20, 30, 60], "bbox_label": label}]}
        for image, label in (("a.jpg", 1), ("b.jpg", 0))
    ],
}
SCORED = {
    **{
        f"to_json {orient}": ROWS.to_json(orient=orient) for orient in ("columns", "split", "records", "index", "table")
    },
    "to_dict": str(ROWS.to_dict("list")),
    "printed table": str(ROWS),
    "pred_ columns": ROWS.rename(columns={"score": "pred_conf", "label": "predicted_label"}).to_csv(),
    "detection_ columns": ROWS.rename(columns={"score": "detection_scores", "label": "detection_classes"}).to_csv(),
}
LABELLED = {
    "JSON-MIN": json.dumps(LABEL_STUDIO),
    "Label Studio CSV": AS_TABLE.to_csv(),
    "Label Studio CSV, saved again": "Labels\r\n\r\n" + AS_TABLE.rename(columns=str.title).to_csv(sep=";"),
    "MMEngine": json.dumps(MMENGINE),
}


@pytest.mark.parametrize("kind", SCORED | LABELLED)
def test_each_gives_the_same_boxes(kind):
    boxes = read_files({"pasted": (SCORED | LABELLED)[kind].encode()})
    assert boxes.xyxy.tolist() == [[10, 20, 30, 60]] * 2
    assert [boxes.images[image].name[-5:] for image in boxes.image] == ["a.jpg", "b.jpg"]
    assert [boxes.classes[label].name for label in boxes.label] == ["potted plant", "dog"]
    assert boxes.scores.tolist() == [0.5 if kind in SCORED else 1] * 2


@pytest.mark.parametrize(
    ("printed", "label"),
    [
        (
            "{'instances': Instances(num_instances=1, image_height=100, image_width=200, fields=[pred_boxes: "
            "Boxes(tensor([[10., 20., 30., 60.]], device='cuda:0')), scores: tensor([0.5000], device='cuda:0'), "
            "pred_classes: tensor([16], device='cuda:0')])}",
            "16",
        ),
        (
            "Detections(xyxy=array([[10., 20., 30., 60.]], dtype=float32), mask=None, confidence=array([0.5], "
            "dtype=float32), class_id=array([16]), tracker_id=None, data={'class_name': array(['dog'], dtype='<U3')})",
            "dog",
        ),
    ],
    ids=["detectron2", "supervision"],
)
def test_printed_detections(printed, label):
    boxes = read_files({"pasted": printed.encode()})
    assert (boxes.xyxy.tolist(), boxes.score.tolist(), boxes.classes[0].name) == ([[10, 20, 30, 60]], [0.5], label)


def test_a_true_and_a_predicted_class_are_not_guessed_between():
    boxes = read_files({"a.csv": b"x1,y1,x2,y2,gt_class,pred_class\n1,2,3,4,cat,dog"})
    assert list(boxes.attributes) == ["gt_class", "pred_class"]


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ("gt_label,other,note", "cat"),
        ("true_label,prediction,score", ""),
        ("gt_class,pred_class,pred_score", "dog"),
        ("box_type,species,score", ""),
        ("note,pred_class_name,pred_class_id", "dog"),
    ],
)
def test_which_qualified_column_is_the_class(columns, label):
    assert read_files({"a.csv": f"x1,y1,x2,y2,{columns}\n1,2,3,4,cat,dog,1".encode()}).classes[0].name == label


def test_an_uploaded_folder_may_hold_other_files():
    boxes = read_files({"set/labels/val/a.txt": b"0 0.5 0.5 0.2 0.2", "set/labels/val.cache": b"\x93NUMPY\x81\0"})
    assert [reading.problems for reading in boxes.readings] == [()]


UNSCORED, RESULT = ROWS.assign(score=[0.5, None]), {"image_id": 1, "category_id": 1, "bbox": [1, 2, 3, 4]}


@pytest.mark.parametrize("text", [UNSCORED.to_csv(), UNSCORED.to_json(), json.dumps([RESULT | {"score": 0.5}, RESULT])])
def test_a_missing_score_is_counted(text):
    boxes = read_files({"pasted": text.encode()})
    assert boxes.score.tolist() == [0.5, 1]
    assert "with no score, and so taken as 1: 1" in boxes.readings[0].description
