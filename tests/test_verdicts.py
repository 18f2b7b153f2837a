from dataclasses import replace

import numpy as np
import pytest

from iouviz import InputError
from iouviz.detections import Dataset
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.curves import cut_at
from iouviz.protocols import PROTOCOLS, protocol_of
from iouviz.verdicts import Excuse, Fate, Verdict, judge
from tests.evaluation.sets import dataset_of, random_coco, side, squares


def words(kind, codes):
    return [str(kind(code)) for code in codes]


def test_each_verdict_with_the_truth_that_explains_it():
    truth = side(squares(0, 1, 2), [0, 0, 1])
    boxes = [[0, 0, 10, 10], [0, 0, 8, 10], [20, 0, 24, 10], [40, 0, 50, 10], [40, 0, 43, 10], [99, 0, 109, 10]]
    verdicts = judge(Dataset(truth, side(boxes)))
    predictions, truths = verdicts.predictions, verdicts.truths
    assert words(Verdict, predictions.verdict) == ["hit", "duplicate", "localisation", "class", "both", "background"]
    assert predictions.truth.tolist() == [0, 0, 1, 2, 2, -1]
    assert predictions.iou.tolist() == [1, 0.8, 0.4, 1, 0.3, 0]
    assert words(Fate, truths.verdict) == ["found", "missed", "missed"]
    assert (truths.prediction.tolist(), truths.iou.tolist()) == ([0, 2, 3], [1, 0.4, 1])


def test_localisation_goes_before_class_and_begins_at_a_tenth():
    truth = side([[0, 0, 1, 10], [0, 0, 10, 10], [20, 0, 21, 10]], [0, 1, 1])
    assert words(Verdict, judge(Dataset(truth, side(squares(0, 1)))).predictions.verdict) == [
        "localisation",
        "background",
    ]


def test_a_miss_names_its_nearest_prediction_below_the_cut():
    verdicts = judge(Dataset(side(squares(0)), side([[0, 0, 9, 10]], score=[0.2])), score=0.3)
    assert [column.item() for column in verdicts.truths] == [Fate.MISSED, Excuse.NONE, 0, 0.9]
    assert [column.item() for column in verdicts.predictions] == [Verdict.IGNORED, Excuse.SCORE, 0, 0.9]


@pytest.mark.parametrize(("score", "cut"), [(0.3, 0.3), (-2.0, 0)])
def test_a_score_on_the_cut_counts_and_zero_is_no_cut(score, cut):
    assert judge(Dataset(side(squares(0)), side(squares(0), score=[score])), score=cut).predictions.verdict == [0]


@pytest.mark.parametrize(
    ("protocol", "excuses"),
    [("coco", ["crowd", "none"]), ("voc12", ["none", "difficult"]), ("ultralytics", ["none", "none"])],
)
def test_what_each_protocol_ignores(protocol, excuses):
    truth = side(squares(0, 1), crowd=[True, False], difficult=[False, True])
    verdicts = judge(Dataset(truth, side(squares(0, 1, 0, 1))), protocol=protocol)
    assert words(Excuse, verdicts.truths.excuse) == excuses
    assert words(Excuse, verdicts.predictions.excuse) == excuses * 2


def test_a_prediction_past_the_limit():
    verdicts = judge(Dataset(side(squares(0, 1)), side(squares(0, 1))), protocol=protocol_of("coco", limit=1))
    assert words(Excuse, verdicts.predictions.excuse) == ["none", "limit"]
    assert (words(Fate, verdicts.truths.verdict), verdicts.truths.prediction.tolist()) == (["found", "missed"], [0, 1])


def test_worst_images_first():
    truth, predictions = side(squares(0, 0, 1), image=[0, 2, 2], images=3), side(squares(0, 0), image=[0, 1], images=3)
    counts = judge(Dataset(truth, predictions)).by_image
    assert np.array(counts).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 2]]
    assert counts.worst_first.tolist() == [2, 1, 0]


def test_a_cut_that_is_no_number():
    with pytest.raises(InputError, match="score cut"):
        judge(Dataset(side([]), side([])), score=float("nan"))


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(("seed", "iou", "score"), [(0, 0.5, 0), (1, 0.75, 0.5), (2, 0.05, 0.25)])
def test_verdicts_on_each_image_agree_with_the_curve(protocol, seed, iou, score):
    dataset = dataset_of(*random_coco(seed))
    dataset = replace(dataset, truth=replace(dataset.truth, difficult=dataset.truth.crowd))
    verdict, fate = np.empty(len(dataset.predictions)), np.empty(len(dataset.truth))
    for image in range(len(dataset.images)):
        verdicts = judge(dataset.on_image(image), iou, score, protocol)
        verdict[dataset.predictions.image == image] = verdicts.predictions.verdict
        fate[dataset.truth.image == image] = verdicts.truths.verdict
    cut = cut_at(evaluate_dataset(dataset, protocol).at(iou), score)
    assert set(np.flatnonzero(verdict == Verdict.HIT)) == set(cut.hits.prediction)
    assert set(np.flatnonzero(~np.isin(verdict, [Verdict.HIT, Verdict.IGNORED]))) == set(cut.false.prediction)
    assert set(np.flatnonzero(fate == Fate.MISSED)) == set(cut.missed.truth)
    assert verdict.tolist() == judge(dataset, iou, score, protocol).predictions.verdict.tolist()
