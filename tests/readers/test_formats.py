"""Each format, written the ways that people and their tools write it."""

import json

import numpy as np
import pytest

from iouviz.errors import InputError
from iouviz.readers import Ambiguous, coco, read_files

BOX = [100, 120, 130, 160]


def read_text(text, name="a.txt", **options):
    return read_files({name: text.encode() if isinstance(text, str) else text}, **options)


def summary(boxes):
    scores = [None] * len(boxes) if boxes.score is None else boxes.score.tolist()
    rows = zip(boxes.label, boxes.xyxy.round(6).tolist(), scores, strict=True)
    return [(boxes.classes[label].name, corners, score) for label, corners, score in rows]


def problems(boxes):
    return [str(problem) for reading in boxes.readings for problem in reading.problems]


@pytest.mark.parametrize(
    ("text", "label", "score"),
    [
        ("100 120 30 40", "", None),
        ("100, 120, 30, 40", "", None),
        ("dog 100 120 30 40", "dog", None),
        ("100 120 30 40 dog", "dog", None),
        ("100 120 30 40 0.9", "", 0.9),
        ("0 .9 100 120 30 40", "0", 0.9),
        ("3 100 120 30 40 0.9", "3", 0.9),
        ("100 120 30 40 0.9 3", "3", 0.9),
        ("dog 1 100 120 30 40", "dog", 1),
        ("traffic light 0.9 100 120 30 40", "traffic light", 0.9),
        ("100 120 30 40 0.9 traffic light", "traffic light", 0.9),
        ("# boxes\r\n\r\ndog;0,9;100;120;30;40;;\r\n", "dog", 0.9),
        ("b.jpg,100,120,30,40,dog", "dog", None),
        ("b.jpg dog 0.9 100 120 30 40", "dog", 0.9),
        ("0 0.115 0.14 0.03 0.04", "0", None),
        ("0 0.115 0.14 0.03 0.04 7", "0", None),
        ("0 0.115 0.14 0.03 0.04 0.9 1", "0", 0.9),
        ("100 120 30 40 2", "2", None),
        ("img1 dog 100 120 30 40", "dog", None),
        ("img1,100,120,30,40,dog", "dog", None),
        ("0 0,115 0,14 0,03 0,04", "0", None),
        ("0 0.1 0.12 0.13 0.12 0.13 0.16", "0", None),
        ("0 0.1 0.12 0.13 0.12 0.13 0.16 0.1 0.16 0.9", "0", 0.9),
        ("imagesource:x\ngsd:0.1\n100 120 130 120 130 160 100 160 ship 0", "ship", None),
        ("Car 0 0 1.5 100 120 130 160 1 1 1 1 1 1 0 0.9", "Car", 0.9),
        ("label,x1,y1,x2,y2\ndog,100,120,130,160", "dog", None),
        ("My export\n\nClass;X Min (px);X Max (px);Y Min (px);Y Max (px);Conf\ndog;100;130;120;160;90%", "dog", 0.9),
        ("class\tx_center\ty_center\twidth\theight\n2\t0.115\t0.14\t0.03\t0.04", "2", None),
        ("label x y w h\ndog 100 120 30 40", "dog", None),
        ('image_id,bbox,label\n7,"[100, 120, 30, 40]",dog', "dog", None),
        (",xmin,ymin,xmax,ymax,confidence,class,name\n0,100,120,130,160,0.9,16,dog", "dog", 0.9),
        (
            "   xmin  ymin  xmax  ymax  confidence  class name\n0   100   120   130   160         0.9     16  dog",
            "dog",
            0.9,
        ),
        ("name,class,x1,y1,x2,y2\nb.jpg,3,100,120,130,160\nTotal,,100,120,130,160", "3", None),
        ("```json\n// copied\n[[100, 120, 30, 40]]\n```", "", None),
        ("cafe\u0301 １００ 120 30 40", "café", None),
        ("[[100, 120, 30, 40]]", "", None),
        ("[100, 120, 30, 40]\n", "", None),
        ("[[100. 120. 30. 40.]]", "", None),
        ("tensor([[100., 120., 30., 40., 0.9, 3.]], device='cuda:0')", "3", 0.9),
        (
            "[{'boxes': tensor([[100., 120., 130., 160.]], grad_fn=<StackBackward0>), "
            "'labels': tensor([18]), 'scores': tensor([0.9], grad_fn=<IndexBackward0>)}]",
            "18",
            0.9,
        ),
        ("[{'score': 0.9, 'label': 'dog', 'box': {'xmin': 100, 'ymin': 120, 'xmax': 130, 'ymax': 160}}]", "dog", 0.9),
        ('[{"name":"dog","class":16,"confidence":0.9,"box":{"x1":100,"y1":120,"x2":130,"y2":160}}]', "dog", 0.9),
        (
            "ultralytics.engine.results.Boxes object with attributes:\n\ncls: tensor([16.])\n"
            "conf: tensor([0.9])\nid: None\nxyxy: tensor([[100., 120., 130., 160.]], device='cuda:0')",
            "16",
            0.9,
        ),
        ('{"file_name": "b.jpg", "objects": {"bbox": [[100, 120, 30, 40]], "category": [2]}}', "2", None),
        ('{"predictions": [{"x":115,"y":140,"width":30,"height":40,"confidence":0.9,"class":"dog"}]}', "dog", 0.9),
        ('{"b.jpg": [{"label": "dog", "bbox": [100, 120, 30, 40]}]}', "dog", None),
        ('[{"image": "b.jpg", "label": "dog", "xyxy": [100, 120, 130, 160], "score": null}]', "dog", None),
        ('{"image_id": 1, "category_id": 2, "bbox": [100, 120, 30, 40]}\n', "2", None),
        ('[{"image_id": "1", "category_id": "2", "bbox": ["100", 120, 30, 40], "score": "0.9"}]', "2", 0.9),
        ('{"shapes": [{"label": "dog", "shape_type": "rectangle", "points": [[130, 160], [100, 120]]}]}', "dog", None),
        (
            "\n<annotation><object><name>dog</name><bndbox><xmin>100</xmin><ymin>120,0</ymin><xmax>130</xmax>"
            "<ymax>160</ymax></bndbox></object></annotation>",
            "dog",
            None,
        ),
    ],
)
def test_one_box_however_it_is_written(text, label, score):
    boxes = read_text(text, size=(1000, 1000))
    assert summary(boxes) == [(label, BOX, score)]
    assert not problems(boxes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["label,x1,y1,x2,y2\ncafé,100,120,130,160", "café 100 120 30 40", '[{"label": "café", "xyxy": [100,120,130,160]}]'],
)
def test_encodings(text, encoding):
    assert summary(read_text(text.encode(encoding))) == [("café", BOX, None)]


def test_thousands_are_never_taken_for_decimals():
    assert read_text('x1,y1,x2,y2\n1.5,2,"1,300",40').xyxy.tolist() == [[1.5, 2, 1300, 40]]
    assert read_text("x1;y1;x2;y2\n1,5;2;1.300,25;40").xyxy.tolist() == [[1.5, 2, 1300.25, 40]]
    assert read_text("x1;y1;x2;y2\n1,5;2;1.300;40").xyxy.tolist() == [[1.5, 2, 1300, 40]]
    assert "line 2: 1,300 may be" in problems(read_text('x1,y1,x2,y2\n1,2,"1,300",40\n1,2,3,4'))[0]
    assert "line 2: 1.300 may be" in problems(read_text("x1;y1;x2;y2\n1;2;1.300;400\n1;2;3;4"))[0]
    assert read_text("x1;y1;x2;y2\n1.125;2;130;400").xyxy[0, 0] == 1.125
    assert read_text("x1;y1;x2;y2\n1,125;2;130,250;400").xyxy[0, 0] == 1.125


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0 .5 .5 .2 .2\n0 .5 oops .2 .2\n0 .5 .5 .2 .2", 2),
        ("0 .5 .5 .2 .2\n\n0 .5 .5\n0 .5 .5 .2 .2", 3),
        ("dog 1\ndog 50 50 2 2\ndog 50 50 2 2", 1),
        ("0 .5 .5 .2 .2\n0 .5 .5 .2 .2\n0 nan .5 .2 .2", 3),
        ("x1,y1,x2,y2\n1,2,3,4\n1,2,inf,4\n1,2,3,4", 3),
        ("title\nx1,y1,x2,y2\n1,2,3\n1,2,3,4\n1,2,3,4", 3),
        ('label,x1,y1,x2,y2\n"a,1,2,3\nb,1,2,3,4\nc,1,2,3,4', 2),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_hides_no_other(text, line):
    boxes = read_text(text)
    assert len(boxes) == 2
    assert [problem.line for problem in boxes.readings[0].problems] == [line]


def test_bad_boxes_in_json_and_xml():
    good = {"image_id": 1, "category_id": 1, "bbox": [1, 2, 3, 4]}
    boxes = read_text(json.dumps([good, good | {"bbox": [1, 2, 3]}, good | {"bbox": [1, float("nan"), 3, 4]}, 5, good]))
    assert len(boxes) == 2
    assert [problem[:12] for problem in problems(boxes)] == ["a.txt: box 2", "a.txt: box 3", "a.txt: box 4"]
    box = "<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>3</xmax><ymax>4</ymax></bndbox>"
    boxes = read_text(f"<annotation>\n<object>{box}</object>\n<object/>\n</annotation>")
    assert (len(boxes), problems(boxes)) == (1, ["a.txt, line 3: the object has no <bndbox>; left out"])


def test_inverted_corners_are_kept_and_reported():
    boxes = read_text("x1,y1,x2,y2\n1,2,3,4\n50,60,10,10")
    assert boxes.xyxy[1].tolist() == [50, 60, 10, 10]
    assert problems(boxes) == ["a.txt, line 3: its corners are inverted; kept"]


def test_ambiguity_carries_each_reading():
    with pytest.raises(Ambiguous, match=r"--format xyxy .* or --format xywh") as caught:
        read_text("dog 10 20 30 40")
    readings = {one.format: one.detections.xyxy.tolist() for one in caught.value.candidates}
    assert readings == {"xyxy": [[10, 20, 30, 40]], "xywh": [[10, 20, 40, 60]]}


def test_one_file_settles_the_layout_of_its_folder():
    boxes = read_files({"a.txt": b"dog 10 20 30 40", "b.txt": b"dog 100 120 30 40"})
    assert boxes.xyxy[0].tolist() == [10, 20, 40, 60]


def test_images_of_lists_and_of_the_voc_kit():
    assert read_text('{"detections": [{"xyxy": [1, 2, 3, 4]}], "classes": ["a"]}').images[0].name == "a"
    assert [image.name for image in read_text('{"b.jpg": [[9, 9, 3, 4]], "c.jpg": []}').images] == ["b.jpg", "c.jpg"]
    boxes = read_text("2007_000027 0.9 100 120 130 160", "comp4_det_test_cat.txt")
    assert (boxes.images[0].name, summary(boxes)) == ("2007_000027", [("cat", BOX, 0.9)])


def test_yolo_boxes_and_polygons_mix():
    boxes = read_text("0 .5 .5 .2 .2\n0 .5 .5 .2 .2\n0 .1 .1 .5 .1 .5 .5")
    assert [outline is not None for outline in boxes.outlines] == [False, False, True]


def test_the_place_of_the_score_can_be_ambiguous():
    with pytest.raises(Ambiguous) as caught:
        read_text("0 0.6 0.5 0.4 0.3 0.2")
    assert {one.format: one.detections.score[0] for one in caught.value.candidates} == {
        "yolo+score": 0.2,
        "score+yolo": 0.6,
    }
    assert read_text("0 0.6 0.5 0.4 0.3 0.2", format="yolo").score[0] == 0.2


def test_format_overrules_a_stated_layout():
    text = json.dumps([{"image_id": 1, "category_id": 1, "bbox": BOX}])
    assert read_text(text).readings[0].description == "COCO results; top-left xywh, pixels; 1 box"
    assert read_text(text, format="xyxy").xyxy.tolist() == [BOX]


def test_turned_boxes():
    value = {"x": 10, "y": 10, "width": 4, "height": 1, "rotation": 90, "rectanglelabels": ["a"]}
    region = {"type": "rectanglelabels", "original_width": 1000, "original_height": 1000, "value": value}
    studio = read_text(json.dumps([{"data": {"image": "a.jpg"}, "annotations": [{"result": [region]}]}]))
    cvat = read_text(
        '<annotations><image name="a"><box xtl="75" ytl="115" xbr="115" ybr="125" rotation="90"/></image></annotations>'
    )
    for boxes in (studio, cvat, read_text("car 95 120 40 10 90", format="cxcywha")):
        assert boxes.cxcywha[0] == pytest.approx([95, 120, 40, 10, 90])
        assert boxes.xyxy[0] == pytest.approx([90, 100, 100, 140])
    # A 3-4-5 triangle's slope: sides of 50 and 25.
    dota = read_text("15 0 55 30 40 50 0 20 ship 1")
    assert dota.cxcywha[0] == pytest.approx([27.5, 25, 50, 25, np.degrees(np.arctan2(3, 4))])


def test_normalised_boxes_stay_so_without_a_size():
    boxes = read_text("0 0.5 0.5 0.5 0.5")
    assert (boxes.normalised, boxes.xyxy.tolist()) == (True, [[0.25, 0.25, 0.75, 0.75]])


def test_other_columns_become_attributes():
    boxes = read_text("image,x1,y1,x2,y2,weather,occluded\na,1,2,3,4,rain,1\nb,,,,,,\nc,1,2,3,4,sun,0")
    assert {name: list(values) for name, values in boxes.attributes.items()} == {
        "weather": ["rain", "sun"],
        "occluded": [1, 0],
    }
    assert [image.name for image in boxes.images] == ["a", "b", "c"]


def test_the_fast_coco_path_agrees_with_the_careful_one(monkeypatch):
    monkeypatch.setattr(coco, "_PIECE", 150)
    annotations = [
        {"image_id": 9 - n % 3, "category_id": n % 2, "bbox": [n, 2, 3, 4], "iscrowd": n % 2, "attributes": {"lit": n}}
        for n in range(30)
    ]
    content = {"images": [{"id": 8, "file_name": "a", "weather": "rain"}], "annotations": annotations}
    fast = coco.read_regular("a", json.dumps(content).encode()).boxes
    careful = coco.read_irregular("a", content).boxes
    assert fast.images[0].attributes == {"weather": "rain"}
    assert [fast.images[at] for at in fast.image] == [careful.images[at] for at in careful.image]
    assert summary(fast) == summary(careful)
    assert (list(fast.crowd), list(fast.attributes["lit"])) == (list(careful.crowd), list(careful.attributes["lit"]))


@pytest.mark.parametrize("text", ["", "[]", "\n\n", "label,x1,y1,x2,y2\n", '{"boxes": [], "scores": []}'])
def test_an_empty_file_has_no_boxes(text):
    assert len(read_text(text)) == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"bbox": [1, 2', "not valid JSON"),
        ("<annotation><object>", "not well-formed"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><annotation>&b;</annotation>', "entities"),
        ('{"name": "something else"}', "no boxes"),
        ("Dear diary", "no line of it holds a box"),
        ("1,1,912,484,97,109,0,7,1", "Add a header"),
        ("tensor([[1., 2., 3., 4.],\n ...,\n [1., 2., 3., 4.]])", "tolist"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)
