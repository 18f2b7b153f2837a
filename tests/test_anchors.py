import numpy as np
import pytest

from iouviz import InputError, pairwise
from iouviz.anchors import BACKGROUND, IGNORED, POSITIVE, assign, grid


def test_the_dog_and_cat_from_dive_into_deep_learning():
    truths = [(0.1, 0.08, 0.52, 0.92), (0.55, 0.2, 0.9, 0.88)]
    anchors = [
        (0, 0.1, 0.2, 0.3),
        (0.15, 0.2, 0.4, 0.4),
        (0.63, 0.05, 0.88, 0.98),
        (0.66, 0.45, 0.8, 0.8),
        (0.57, 0.3, 0.92, 0.9),
    ]
    label, truth, iou = assign(anchors, truths, 0.5, 0.5)
    assert iou == pytest.approx([0.0536, 0.1417, 0.5657, 0.2059, 0.7459], abs=5e-5)
    assert label.tolist() == [BACKGROUND, POSITIVE, POSITIVE, BACKGROUND, POSITIVE]
    assert truth.tolist() == [-1, 0, 1, -1, 1]


def test_each_threshold_belongs_to_the_band_above_it():
    anchors = [(0, 0, width, 10) for width in (10, 5, 4, 3)]
    assert assign(anchors, [(0, 0, 10, 10)]).label.tolist() == [POSITIVE, POSITIVE, IGNORED, BACKGROUND]


def test_a_truth_claims_the_first_of_equals_and_nothing_that_it_misses():
    anchors = [(0, 0, 10, 10), (0, 0, 10, 10), (50, 50, 60, 60)]
    assert assign(anchors, [(1, 1, 2, 2), (20, 20, 30, 30)]).truth.tolist() == [0, -1, -1]


def test_the_loser_of_an_anchor_takes_its_next_best():
    assert assign([(0, 0, 10, 10), (0, 0, 20, 20)], [(0, 0, 2, 2), (0, 0, 3, 3)]).truth.tolist() == [1, 0]


def test_claims_are_a_greedy_matching():
    random = np.random.default_rng(0)
    for _ in range(30):
        anchors, truths = (np.sort(random.uniform(0, 9, (count, 2, 2)), axis=1).reshape(-1, 4) for count in (8, 6))
        ious, expected = pairwise(anchors, truths), [-1] * len(anchors)
        for anchor, truth in sorted(np.argwhere(ious > 0).tolist(), key=lambda pair: -ious[tuple(pair)]):
            if expected[anchor] < 0 and truth not in expected:
                expected[anchor] = truth
        assert assign(anchors, truths, 1, 1).truth.tolist() == expected


def test_either_side_may_be_empty():
    assert assign([(0, 0, 1, 1)], []).label.tolist() == [BACKGROUND]
    assert assign([], [(0, 0, 1, 1)]).label.tolist() == []


@pytest.mark.parametrize(("lower", "upper"), [(0.6, 0.5), (-0.1, 0.5), (0.4, 50), (0, 0), (0.4, np.nan)])
def test_senseless_thresholds_are_refused(lower, upper):
    with pytest.raises(InputError, match="thresholds"):
        assign([(0, 0, 1, 1)], [(0, 0, 1, 1)], lower, upper)


def test_a_grid_has_every_shape_in_every_cell():
    anchors = grid((64, 32), 32, [8, 16], [0.25, 1])
    assert [box.centre for box in anchors] == [(16, 16)] * 4 + [(48, 16)] * 4
    assert [(box.width, box.height) for box in anchors[:4]] == [(4, 16), (8, 8), (8, 32), (16, 16)]
    with pytest.raises(InputError, match="stride"):
        grid((64, 32), 0, [8])
