import math

import cv2
import numpy as np
import pytest

import iouviz
from benchmarks.suppression import clustered, scattered
from iouviz.suppression import suppress, truths_lost
from iouviz.verdicts import judge
from tests.one_image import one_image

CHAIN = [[0, 0, 10, 10], [2, 0, 12, 10], [4, 0, 14, 10]]  # neighbours have IoU 2/3, the ends 3/7


def textbook(boxes, scores, threshold, labels, variant="iou"):
    """The box that drops each, or −1."""
    overlaps, by, kept = iouviz.pairwise(boxes, boxes, variant), [-1] * len(boxes), []
    for row in sorted(range(len(boxes)), key=lambda row: -scores[row]):
        by[row] = next((k for k in kept if labels[k] == labels[row] and overlaps[k, row] > threshold), -1)
        if by[row] < 0:
            kept.append(row)
    return by, kept


def test_a_dropped_box_drops_no_other():
    assert iouviz.nms(CHAIN, [0.9, 0.8, 0.7]).tolist() == [0, 2]


def test_an_overlap_at_the_threshold_is_kept():
    assert iouviz.nms([[0, 0, 10, 10], [0, 0, 5, 10]], [0.5, 0.9], 0.5).tolist() == [1, 0]


def test_ties_go_in_the_order_given_and_classes_do_not_compete():
    boxes = [[0, 0, 10, 10]] * 3
    assert iouviz.nms(boxes, [1, 1, 1]).tolist() == [0]
    assert iouviz.nms(boxes, [1, 1, 1], labels=["dog", "cat", "dog"]).tolist() == [0, 1]


def test_no_boxes_one_box_and_boxes_without_area():
    assert iouviz.nms([], [], labels=[]).tolist() == []
    assert iouviz.nms([0, 0, 1, 1], 0.3).tolist() == [0]
    assert iouviz.nms([[5, 5, 5, 5]] * 2, [1, 2], 0).tolist() == [1, 0]


def test_a_long_chain_keeps_every_other_box():
    boxes = np.array([0, 0, 10, 10]) + np.arange(3000)[:, None] * [2, 0, 2, 0]
    assert iouviz.nms(boxes, -np.arange(3000)).tolist() == list(range(0, 3000, 2))


@pytest.mark.parametrize("scene", [clustered(3000, 15), scattered(3000)], ids=["clustered", "scattered"])
def test_keeps_what_opencv_keeps(scene):
    boxes, scores = scene
    expected = cv2.dnn.NMSBoxes(iouviz.convert(boxes, "xyxy", "xywh"), scores.astype(np.float32), 0, 0.5)
    assert iouviz.nms(boxes, scores).tolist() == expected.tolist()


@pytest.mark.parametrize("threshold", [0, 0.1, 1 / 3, 0.5, 0.8, 1])
@pytest.mark.parametrize(("method", "variant"), [("plain", "iou"), ("agnostic", "iou"), ("diou", "diou")])
def test_agrees_with_the_textbook_on_a_grid_full_of_ties(threshold, method, variant):
    random = np.random.default_rng(1)
    corners = random.integers(0, 25, (400, 2))
    boxes = np.hstack([corners, corners + random.integers(0, 14, (400, 2))])
    scores, labels = random.integers(1, 30, 400) / 30, random.choice(["cat", "dog"], 400).tolist()
    by, kept = textbook(boxes, scores, threshold, [0] * 400 if method == "agnostic" else labels, variant)
    dataset = one_image([], [(label, *box, score) for label, box, score in zip(labels, boxes, scores, strict=True)])
    assert suppress(dataset, method, threshold).by.tolist() == by
    if method == "plain":
        assert iouviz.nms(boxes, scores, threshold, labels=labels).tolist() == kept


def test_says_which_box_dropped_each_and_which_truth_that_cost():
    predictions = [("dog", *box, score) for box, score in zip(CHAIN, [0.9, 0.8, 0.7], strict=True)]
    dataset = one_image([("dog", *box) for box in CHAIN], predictions)
    result = suppress(dataset)
    assert (result.kept.tolist(), result.by.tolist()) == ([True, False, True], [-1, 0, -1])
    assert result.overlap.tolist() == pytest.approx([0, 2 / 3, 0])
    assert truths_lost(judge(dataset), result).tolist() == [1]
    assert truths_lost(judge(dataset), suppress(dataset, "soft")).tolist() == []


def test_soft_nms_takes_boxes_by_their_lowered_scores():
    dataset = one_image([], [("dog", *box, score) for box, score in zip(CHAIN, [0.9, 0.8, 0.7], strict=True)])
    near, far = math.exp(-((2 / 3) ** 2) / 0.5), math.exp(-((3 / 7) ** 2) / 0.5)
    result = suppress(dataset, "soft", floor=0.2)
    assert result.scores.tolist() == pytest.approx([0.9, 0.8 * near * near, 0.7 * far])
    assert (result.kept.tolist(), result.by.tolist()) == ([True, False, True], [-1, 0, 0])
    assert dataset.predictions.scores.tolist() == [0.9, 0.8, 0.7]


@pytest.mark.parametrize("method", ["plain", "agnostic", "diou", "soft"])
def test_every_method_takes_no_predictions(method):
    assert suppress(one_image([("dog", 0, 0, 1, 1)], []), method).kept.tolist() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"boxes": [[10, 10, 5, 5]] * 3}, "xywh"),
        ({"boxes": [CHAIN]}, "one image's boxes"),
        ({"scores": [1, 2]}, "one for each box"),
        ({"scores": [1, math.nan, 2]}, "index 1"),
        ({"scores": ["a", "b", "c"]}, "must be numbers"),
        ({"labels": [1]}, "one for each box"),
        ({"labels": [1, None, "dog"]}, "all numbers or all names"),
        ({"threshold": 50}, "from 0 to 1"),
        ({"threshold": None}, "from 0 to 1"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(iouviz.InputError, match=message):
        iouviz.nms(**{"boxes": CHAIN, "scores": [3, 2, 1], **arguments})
