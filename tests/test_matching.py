from dataclasses import replace

import numpy as np
import pytest

import iouviz
from iouviz import InputError, overlaps
from iouviz.detections import Dataset
from iouviz.matching import Matcher
from tests.evaluation.sets import dataset_of, pycocotools_run, random_coco, side

SQUARE = [0, 0, 10, 10]


def matches(truth, predictions, iou=0.5, protocol="coco"):
    pairs = Matcher.of(Dataset(truth, predictions), protocol).match(iou)
    return dict(zip(pairs.prediction.tolist(), pairs.truth.tolist(), strict=True))


def one_at_a_time(truth, predictions, threshold, protocol):
    """The VOC and Ultralytics rules as they are stated."""
    iou = iouviz.pairwise(truth.xyxy, predictions.xyxy, inclusive=protocol == "voc12")
    iou *= (truth.image[:, None] == predictions.image) & (truth.label[:, None] == predictions.label)
    taken = {}
    for row in np.argsort(-predictions.score, kind="stable"):
        if protocol == "ultralytics":
            iou[list(taken.values()), row] = 0
        best = iou[:, row].argmax()
        free = best not in taken.values() or (protocol == "voc12" and truth.difficult[best])
        if iou[best, row] >= threshold and free:
            taken[row] = best
    return taken


@pytest.mark.parametrize("protocol", ["voc12", "ultralytics"])
@pytest.mark.parametrize("threshold", [0.05, 0.3, 0.5, 1])
@pytest.mark.parametrize("seed", [0, 3, 6])
def test_rounds_end_where_taking_turns_does(seed, threshold, protocol):
    dataset = dataset_of(*random_coco(seed))
    truth = replace(dataset.truth, difficult=dataset.truth.crowd)
    predictions = replace(dataset.predictions, xyxy=dataset.predictions.xyxy.round())
    assert matches(truth, predictions, threshold, protocol) == one_at_a_time(truth, predictions, threshold, protocol)


@pytest.mark.parametrize("seed", range(3))
def test_each_match_is_the_one_that_pycocotools_makes(seed):
    files = random_coco(seed)
    run = pycocotools_run(*files, iouThrs=[0.2], areaRng=[[0, 1e10]])
    expected = {
        prediction - 1: int(truth) - 1
        for group in filter(None, run.evalImgs)
        for prediction, truth in zip(group["dtIds"], group["dtMatches"][0], strict=True)
        if truth
    }
    dataset = dataset_of(*files)
    assert matches(dataset.truth, dataset.predictions, 0.2) == expected


@pytest.mark.parametrize(("protocol", "truth"), [("coco", 1), ("voc12", 0), ("ultralytics", 0)])
def test_tied_truths(protocol, truth):
    assert matches(side([SQUARE, SQUARE]), side([SQUARE]), protocol=protocol) == {0: truth}


def test_a_chain_in_which_each_prediction_displaces_the_next():
    truth = side([[x, 0, x + 10, 10] for x in range(200)])
    predictions = side([[x - 0.9, 0, x + 9.1, 10] for x in range(200)])
    assert matches(truth, predictions, protocol="ultralytics") == {row: row for row in range(200)}


def test_a_box_reaches_a_threshold_of_one_with_itself():
    boxes = side([[0.1, 0.7, 0.1 + 0.2, 0.7 + 32.3]])
    assert matches(boxes, boxes, 1) == {0: 0}


@pytest.mark.parametrize("protocol", ["coco", "voc12"])
def test_inverted_boxes_match_nothing(protocol):
    boxes = side([[10, 10, 0, 0], [10, 0, 0, 10], [5, 0, 4.5, 10]])
    assert matches(boxes, boxes, 1e-9, protocol) == matches(side([SQUARE]), boxes, 1e-9, protocol) == {}


def test_turned_boxes_are_measured_exactly_and_others_by_their_hulls():
    hull = [-(50**0.5), -(50**0.5), 50**0.5, 50**0.5]
    truth = side([[-5, -5, 5, 5]] * 2, [0, 1], cxcywha=[[0.0, 0, 10, 10, 0]] * 2)
    predictions = side([hull] * 2, [0, 1], cxcywha=[[0, 0, 10, 10, 45], [np.nan] * 5])
    assert Matcher.of(Dataset(truth, predictions)).match(0.4).iou == pytest.approx([0.5**0.5, 0.5])


def test_counting_pixels_needs_a_size():
    boxes = side([[0.1, 0.1, 0.2, 0.2]], normalised=True)
    with pytest.raises(InputError, match="--size"):
        matches(boxes, boxes, protocol="voc07")


def test_twenty_thousand_boxes_a_side_on_one_image():
    grid = [[x, y, x + 12, y + 12] for x in range(0, 2000, 10) for y in range(0, 1000, 10)]
    assert matches(side(grid), side(grid[::-1]), protocol="ultralytics") == dict(enumerate(range(19_999, -1, -1)))


def test_too_many_overlapping_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(overlaps, "MAX_PAIRS", 99)
    with pytest.raises(InputError, match="More than 99 pairs"):
        matches(side([SQUARE] * 10), side([SQUARE] * 10))
