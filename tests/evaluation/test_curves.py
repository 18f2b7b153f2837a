"""Curves, cuts, the sweep and the bridge."""

import numpy as np
import pytest

from iouviz.detections import Dataset
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.bridge import bridge
from iouviz.evaluation.curves import best_cut, class_curve, cut_at, mean_curve
from iouviz.evaluation.sweep import elbow, sweep
from iouviz.protocols import PROTOCOLS
from tests.evaluation.sets import dataset_of, pycocotools_run, random_coco, side, squares

# Four dogs. The predictions are a hit, a false positive, a hit and a false positive.
MIXED = Dataset(side(squares(0, 1, 2, 3)), side(squares(0, 7, 1, 8), score=[0.9, 0.8, 0.7, 0.6]))


def test_a_class_curve_point_by_point():
    curve = class_curve(evaluate_dataset(MIXED).at(0.5), 0)
    assert curve.recall.tolist() == [1 / 4, 1 / 4, 2 / 4, 2 / 4]
    assert curve.precision.tolist() == [1, 1 / 2, 2 / 3, 2 / 4]
    assert curve.envelope.tolist() == [1, 2 / 3, 2 / 3, 2 / 4]
    assert curve.cases.truth.tolist() == [0, -1, 1, -1]


@pytest.mark.parametrize("seed", range(3))
def test_the_mean_curve_is_pycocotools_precision_table(seed):
    files = random_coco(seed)
    at = evaluate_dataset(dataset_of(*files)).at(0.5)
    curve = mean_curve(at)
    assert curve.by_class == pytest.approx(pycocotools_run(*files).eval["precision"][0, :, :, 0, -1].T[curve.labels])
    assert curve.precision.mean() == pytest.approx(at.ap)


def test_a_point_of_the_mean_curve_leads_to_its_hits():
    curve = mean_curve(evaluate_dataset(MIXED).at(0.5))
    assert [curve.cases(point).prediction.tolist() for point in (0, 25, 26, 50, 51)] == [[0], [0], [2], [2], []]


def test_cuts():
    at = evaluate_dataset(MIXED).at(0.5)
    cut = cut_at(at, 0.8)
    assert (cut.overall.precision, cut.overall.recall, cut.overall.f1) == (1 / 2, 1 / 4, 1 / 3)
    assert (cut.by_class.f1.tolist(), cut.false.prediction.tolist(), cut.missed.truth.tolist()) == (
        [1 / 3, 0],
        [1],
        [1, 2, 3],
    )
    assert (best_cut(at).score, best_cut(at).overall.f1) == (0.7, 4 / 7)


def test_no_cut_beats_the_best():
    at = evaluate_dataset(dataset_of(*random_coco(5))).at(0.5)
    assert best_cut(at).overall.f1 == max(cut_at(at, step / 12).overall.f1 for step in range(13))


def test_the_sweep_loses_each_hit_at_its_own_iou():
    swept = sweep(evaluate_dataset(Dataset(side(squares(0, 1)), side([[0, 0, 8, 10], [20, 0, 27, 10]]))))
    assert swept.recall.tolist() == [1] * 9 + [0.5] * 2 + [0] * 3
    lost = {iou: cases.truth.tolist() for iou, cases in zip(swept.thresholds, swept.lost, strict=True) if cases}
    assert (lost, swept.elbow) == ({0.7: [1], 0.8: [0]}, 0.7)


@pytest.mark.parametrize("ap", [[1, 1, 1], [0.9, 0.6, 0.3], [0.9, 0.2, 0.1], [np.nan] * 3])
def test_no_elbow(ap):
    assert elbow(np.array([0.3, 0.6, 0.9]), np.array(ap)) is None


def test_the_bridge_names_the_rule_and_the_box():
    truth, predictions = side([[0, 0, 10, 10], [2, 0, 12, 10]]), side([[0, 0, 10, 10], [0.5, 0, 10.5, 10]])
    crossing = bridge(evaluate_dataset(Dataset(truth, predictions), "voc12"), "coco")
    changed = {step.rule: (step.change, step.cases.prediction.tolist()) for step in crossing.steps if step.change}
    # The second prediction's second choice has IoU 0.74, which is enough at five thresholds of the ten.
    assert changed == {"matching": (0.25, [1]), "interpolation": (pytest.approx(0.5 * (51 / 101 - 0.5)), [])}


@pytest.mark.parametrize("start", PROTOCOLS)
@pytest.mark.parametrize("end", PROTOCOLS)
def test_the_bridge_ends_at_the_other_protocols_figure(start, end):
    dataset = dataset_of(*random_coco(4))
    crossing = bridge(evaluate_dataset(dataset, start), end)
    assert crossing.end == evaluate_dataset(dataset, end).ap
    assert crossing.start + sum(step.change for step in crossing.steps) == pytest.approx(crossing.end)
