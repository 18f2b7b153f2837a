"""Error types, the confusion matrix and how well the boxes fit."""

import numpy as np
import pytest

from iouviz.detections import Dataset
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.fit import bias, histogram, near_threshold
from iouviz.evaluation.mistakes import confusion, error_types
from iouviz.evaluation.simulated import simulate
from iouviz.protocols import PROTOCOLS
from iouviz.verdicts import judge
from tests.evaluation.sets import dataset_of, random_coco, side, squares

# Four dogs and a cat. In score order: background, hit, duplicate, localisation, class, both, and the cat's hit.
_BOXES = [*squares(9, 0, 0), [20, 0, 24, 10], *squares(2), [80, 0, 83, 10], *squares(4)]
EVERY_ERROR = Dataset(side(squares(0, 1, 2, 3, 4), [0, 0, 0, 0, 1]), side(_BOXES, [0, 0, 0, 0, 1, 0, 1]))


def test_what_mending_each_type_gains():
    types = error_types(evaluate_dataset(EVERY_ERROR, "voc12"))
    # As it stands the dogs' AP is 1/8 and the cat's 1/2.
    gains = {"localisation": 1 / 16, "class": (1 / 10 + 1 / 2) / 2, "both": 0, "duplicate": 0, "background": 1 / 16}
    assert {kind.name: kind.gain for kind in types} == pytest.approx(gains | {"missed": (1 / 6 - 1 / 8) / 2})
    assert [kind.cases.prediction.tolist() for kind in types] == [[3], [4], [5], [2], [0], [-1]]
    assert types[-1].cases.truth.tolist() == [3]


def test_only_one_of_two_near_misses_becomes_a_hit():
    result = evaluate_dataset(Dataset(side(squares(0, 1)), side([[0, 0, 4, 10], [0, 0, 3, 10]])), "voc12")
    assert error_types(result)[0].gain == 0.5


def test_confusion_matrix():
    table = confusion(evaluate_dataset(EVERY_ERROR))
    assert table.matrix(2).tolist() == [[1, 1, 2], [0, 1, 0], [4, 0, 0]]
    assert (table.cell(0, 1).prediction.tolist(), table.cell(0, -1).truth.tolist()) == ([4], [1, 3])


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_matrix_holds_each_box_that_counts_once(protocol):
    result = evaluate_dataset(dataset_of(*random_coco(4)), protocol)
    matrix, at = confusion(result).matrix(4), result.at(0.5)
    assert matrix[:-1].sum(axis=1).tolist() == result.matcher.totals.tolist()
    assert (matrix[:, :-1].sum(), matrix.trace()) == ((at.hit | at.false).sum(), at.hit.sum())
    assert all(kind.gain >= -1e-12 for kind in error_types(result))


def test_histogram_and_near_matches():
    widths = [48, 50, 53, 57, 100]
    truth = side([[200 * n, 0, 200 * n + 100, 10] for n in range(5)])
    verdicts = judge(
        Dataset(truth, side([[200 * n, 0, 200 * n + w, 10] for n, w in enumerate(widths)] + [[0, 0, 30, 10]]))
    )
    bins, near = histogram(verdicts), near_threshold(verdicts)
    assert np.flatnonzero(bins.counts).tolist() == [48, 50, 53, 57, 99]
    assert bins.cases(57).truth.tolist() == [3]
    assert (near.iou.tolist(), near.hit.tolist()) == ([0.5, 0.48], [True, False])


def test_bias_finds_what_the_simulation_planted():
    biased, fair = (bias(judge(dataset)).medians for dataset in simulate())
    assert biased == pytest.approx((0.03, 0, 1.06, 1.06), abs=0.012)
    assert fair == pytest.approx((0, 0, 1, 1), abs=0.012)
