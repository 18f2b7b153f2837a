import io
import json

import pytest
from PIL import Image

from iouviz.errors import InputError
from iouviz.joining import find_photos, join
from iouviz.photos import Photo
from iouviz.readers import read_files

YOLO = b"0 0.5 0.5 0.5 0.5"


def table(*rows):
    """Boxes from "image,label" rows."""
    return read_files(
        {"t.csv": "\n".join(["image,label,x1,y1,x2,y2", *(f"{row},10,10,30,30" for row in rows)]).encode()}
    )


def coco(images, classes, pairs):
    content = {
        "images": [{"id": id, "file_name": name, "width": 40, "height": 40} for id, name in images.items()],
        "categories": [{"id": id, "name": name} for id, name in classes.items()],
        "annotations": [{"image_id": image, "category_id": label, "bbox": [10, 10, 20, 20]} for image, label in pairs],
    }
    return read_files({"c.json": json.dumps(content).encode()})


def photo(name):
    buffer = io.BytesIO()
    Image.new("RGB", (40, 40)).save(buffer, "PNG")
    return Photo(name, buffer.getvalue())


def placed(dataset):
    boxes = dataset.predictions
    return [(dataset.images[i].name, dataset.classes[c].name) for i, c in zip(boxes.image, boxes.label, strict=True)]


TRUTH = coco({1: "a.jpg", 2: "b.jpg"}, {1: "cat", 2: "dog"}, [(1, 1), (2, 2)])


def test_names_win_over_ids():
    assert placed(join(TRUTH, coco({1: "x\\B.PNG"}, {1: "dog"}, [(1, 1)]))) == [("b.jpg", "dog")]


def test_ids_serve_where_one_side_has_no_names():
    dataset = join(TRUTH, coco({}, {}, [(2, 1), (7, 9)]))
    assert placed(dataset) == [("b.jpg", "cat"), ("7", "9")]
    assert (dataset.unlabelled, dataset.images[2].id, dataset.classes[2].id) == ({2}, 7, 9)


def test_an_id_finds_a_file_named_after_it():
    truth = read_files({"000139.txt": YOLO, "000140.txt": YOLO}, size=(40, 40))
    assert placed(join(truth, coco({}, {}, [(140, 0)]))) == [("000140", "0")]


def test_one_stem_in_two_folders():
    truth = table("train/a.jpg,cat", "val/a.jpg,cat")
    assert placed(join(truth, table("run/val/a.png,cat"))) == [("val/a.jpg", "cat")]
    with pytest.raises(InputError, match=r"could be 'train/a.jpg' or 'val/a.jpg'"):
        join(truth, table("a,cat"))
    with pytest.raises(InputError, match="could be"):
        join(table("a.jpg,cat"), truth)


def test_classes_that_differ_in_case_stay_apart():
    assert [category.name for category in join(TRUTH, table("a,Cat")).classes] == ["cat", "dog", "Cat"]


def test_numbers_against_names_asks_for_names():
    assert "--pred-names" in join(table("a,cat"), table("a,0")).notes[0]


def test_a_side_without_classes_matches_any():
    dataset = join(TRUTH, read_files({"a.txt": b"50 50 5 5"}))
    assert (len(dataset.classes), dataset.truth.label.tolist(), dataset.predictions.label.tolist()) == (1, [0, 0], [0])


def test_a_file_with_no_image_name_pairs_with_the_only_image_or_photograph():
    pasted = read_files({"pasted": b"dog 50 50 5 5"})
    assert placed(join(table("z.jpg,dog"), pasted)) == [("z.jpg", "dog")]
    assert placed(join(TRUTH, pasted, [photo("b.png")])) == [("b.jpg", "dog")]
    assert join(table("y.jpg,dog"), table("z.jpg,dog")).unlabelled == {1}


def test_normalised_boxes_take_a_size_from_the_other_side_or_a_photograph():
    yolo = read_files({"a.txt": YOLO})
    assert join(TRUTH, yolo).predictions.xyxy.tolist() == [[10, 10, 30, 30]]
    assert join(yolo, table("a,0"), [photo("a.png")]).truth.xyxy.tolist() == [[10, 10, 30, 30]]
    assert join(yolo, yolo).predictions.normalised
    with pytest.raises(InputError, match="--size"):
        join(yolo, table("a,0"))


def test_a_missing_yolo_file_is_an_empty_image_only_if_its_photograph_is_there():
    truth = read_files({"a.txt": YOLO, "b.txt": b""}, size=(40, 40))
    photos = [photo("a.png"), photo("c.png")]
    dataset = join(truth, table("c,0", "d,0"), photos)
    assert [dataset.images[at].name for at in dataset.unlabelled] == ["d"]
    assert find_photos(dataset.images, photos) == [photos[0], None, photos[1], None]


def test_one_side_or_none():
    assert (len(join(TRUTH, None).predictions), join(None, TRUTH).unlabelled) == (0, frozenset())
    assert join(TRUTH, read_files({"none.json": b"[]"})).images == TRUTH.images
    assert join(None, None, [photo("a.png")]).images[0].size == (40, 40)


def test_ids_that_each_split_counts_afresh_are_refused():
    def split(name):
        content = {"images": [{"id": 0, "file_name": name}], "categories": [], "annotations": []}
        return json.dumps(content).encode()

    truth = read_files({"train/a.json": split("a.jpg"), "valid/a.json": split("b.jpg")})
    results = read_files({"r.json": b'[{"image_id": 0, "category_id": 1, "bbox": [1, 2, 3, 4], "score": 0.5}]'})
    with pytest.raises(InputError, match="only the truth file of the split"):
        join(truth, results)


def test_predictions_without_scores_are_pointed_out():
    boxes = table("a.jpg,dog", "b.jpg,dog")
    assert "no scores" in join(boxes, boxes).notes[0]
