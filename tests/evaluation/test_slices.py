"""Slices, and changes to the data."""

from dataclasses import replace

import numpy as np
import pytest

from iouviz import InputError
from iouviz.detections import Dataset
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.changes import ignoring_class, mended, prognoses, with_classes_merged, with_minimum_area
from iouviz.evaluation.simulated import simulate
from iouviz.evaluation.slices import sliced, slices, slicings
from tests.evaluation.sets import dataset_of, pycocotools_run, random_coco, side, squares


@pytest.fixture(scope="module")
def example():
    return evaluate_dataset(simulate().b)


def truths_in(rows):
    return {row.name: row.cases.truth.tolist() for row in rows}


def test_every_slicing_covers_the_truths_and_agrees_with_its_own_result(example):
    assert slicings(example.dataset) == ["class", "size", "aspect ratio", "truncation", "image: light", "box: occluded"]
    for by in slicings(example.dataset):
        rows = slices(example, by)
        assert sum(len(row.cases) for row in rows) == example.matcher.counted.sum()
        for row in rows:
            at = sliced(example, by, row.name).at(0.5)
            assert (row.ap, row.mean_iou, row.recall) == pytest.approx(
                (at.ap, at.mean_iou, len(at.cases) / len(row.cases))
            )


def test_a_slice_of_images_equals_those_images_alone(example):
    night = np.array([image.attributes["light"] == "night" for image in example.dataset.images])
    alone = Dataset(*(boxes.take(night[boxes.image]) for boxes in (example.dataset.truth, example.dataset.predictions)))
    assert sliced(example, "image: light", "night").metrics == evaluate_dataset(alone).metrics


def test_shape_and_truncation():
    boxes = side([[5, 5, 15, 30], [0, 50, 30, 70], [600, 5, 640, 15]])
    result = evaluate_dataset(Dataset(boxes, boxes))
    assert list(truths_in(slices(result, "aspect ratio")).values()) == [[0], [1], [2]]
    assert truths_in(slices(result, "truncation")) == {"whole": [0], "truncated": [1, 2]}


def test_attributes_with_many_values_are_grouped():
    depth, owner = np.append(np.arange(40.0), np.nan), np.array([f"{n:02}" for n in range(40)] + [None], object)
    boxes = side(squares(*range(41)), attributes={"depth": depth, "owner": owner})
    result = evaluate_dataset(Dataset(boxes, boxes))
    counts = {row.name: len(row.cases) for row in slices(result, "box: depth")}
    assert counts == {"under 10": 10, "10 to under 20": 10, "20 to under 30": 10, "30 or more": 10, "(not given)": 1}
    assert [(row.name, len(row.cases)) for row in slices(result, "box: owner")[-2:]] == [
        ("(others)", 20),
        ("(not given)", 1),
    ]


def test_a_minimum_area_is_a_size_range_in_pycocotools():
    files = random_coco(2)
    trimmed = with_minimum_area(evaluate_dataset(dataset_of(*files)), 1500)
    precision = pycocotools_run(*files, areaRng=[[1500, 1e10]]).eval["precision"][..., -1]
    assert trimmed.result.ap == pytest.approx(precision[precision > -1].mean(), abs=1e-9)
    assert len(trimmed.dropped) == sum(row["area"] < 1500 and not row["iscrowd"] for row in files[0]["annotations"])


def test_merging_classes_forgives_their_confusion():
    names = ("car", "van", "dog")
    result = evaluate_dataset(
        Dataset(side(squares(0, 1), [0, 2], names=names), side(squares(0, 1), [1, 1], names=names))
    )
    merged = with_classes_merged(result, {"vehicle": ["car", "van"]})
    assert {name: row["AP"] for name, row in merged.per_class.items()} == {"vehicle": 1, "dog": 0}
    assert (result.ap, ignoring_class(result).ap) == (0, 1)


def test_a_mend_that_drops_boxes_keeps_the_filter():
    truth = side([[5, 5, 5, 5], [0, 0, 2, 2], [100, 100, 200, 200]])
    result = evaluate_dataset(Dataset(truth, side([[100, 100, 200, 200]])))
    [finding] = [finding for finding in result.findings if finding.kind == "degenerate"]
    after = mended(with_minimum_area(result, 50).result, finding)
    assert (after.ap, len(after.dataset.truth), after.dataset.truth.attributes) == (1, 2, {})
    assert (len(after.history.filters), after.history.mends) == (1, (finding.message,))


def test_the_ap_that_a_mend_would_give(example):
    predictions = example.dataset.predictions
    swapped = replace(example.dataset, predictions=replace(predictions, xyxy=predictions.xyxy[:, [1, 0, 3, 2]]))
    first, *_ = prognoses(evaluate_dataset(swapped))
    assert (first.finding.kind, first.ap) == ("format", pytest.approx(example.ap))
    assert first.gain > 0.4


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda result: slices(result, "colour"), "Choose one of: class, size"),
        (lambda result: sliced(result, "size", "huge"), "small, medium, large"),
        (lambda result: with_minimum_area(result, -1), "0 or more"),
        (lambda result: with_classes_merged(result, {"pet": ["cat"]}), "No class is called 'cat'"),
        (lambda result: with_classes_merged(result, {"a": ["car"], "b": ["car"]}), "two groups"),
    ],
)
def test_bad_requests(example, attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(example)
