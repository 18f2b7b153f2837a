from dataclasses import replace

import numpy as np
import pytest

from iouviz import InputError
from iouviz.detections import Dataset, ImageInfo
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.comparison import Resampler, bootstrap, by_class, by_threshold, changed_images
from iouviz.evaluation.simulated import simulate
from iouviz.protocols import PROTOCOLS
from tests.evaluation.sets import side, squares


@pytest.fixture(scope="module")
def models():
    return [evaluate_dataset(dataset) for dataset in simulate()]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_resample_equals_a_data_set_with_those_images_repeated(protocol):
    dataset = simulate(images=20, truths=200, predictions=500).a
    drawn = np.random.default_rng(0).integers(20, size=20)

    def repeated(boxes):
        rows = [np.flatnonzero(boxes.image == image) for image in drawn]
        return replace(boxes.take(np.concatenate(rows)), image=np.repeat(np.arange(20), [len(part) for part in rows]))

    copy = evaluate_dataset(Dataset(repeated(dataset.truth), repeated(dataset.predictions)), protocol)
    resampler = Resampler(evaluate_dataset(dataset, protocol), copy.protocol.thresholds)
    assert resampler.figures(np.bincount(drawn, minlength=20)) == pytest.approx((copy.ap, copy.at(0.5).mean_iou))


def test_the_interval_holds_the_difference_and_repeats_with_its_seed(models):
    a, b = models
    intervals = bootstrap(a, b, resamples=40)
    assert intervals.ap.low < intervals.ap.difference == pytest.approx(b.ap - a.ap)
    assert intervals.ap.difference < intervals.ap.high
    assert intervals.mean_iou.clear
    assert intervals == bootstrap(a, b, resamples=40) != bootstrap(a, b, resamples=40, seed=1)


def test_a_model_against_itself(models):
    a, _ = models
    assert bootstrap(a, a, 0.5, resamples=5) == ((0, 0, 0), (0, 0, 0))
    assert changed_images(a, a) == []


def test_the_tighter_model_wins_only_at_strict_thresholds(models):
    rows = {row.name: row.difference for row in by_threshold(*models)}
    assert rows["0.50"] < 0 < rows["0.80"]


def test_models_whose_predictions_name_other_images_and_classes():
    truth = side(squares(0, 1), [0, 1])
    a = evaluate_dataset(Dataset(truth, side(squares(0))))
    other = side(squares(1, 5, 6), [0, 2, 2], [1, 0, 0], names=("cat", "dog", "fox"))
    other = replace(other, images=(ImageInfo("extra.jpg"), *truth.images))
    moved = replace(truth, image=truth.image + 1, label=1 - truth.label, images=other.images, classes=other.classes)
    b = evaluate_dataset(Dataset(moved, other))
    rows = [(row.name, row.a, row.b, row.gained.truth.tolist(), row.lost.truth.tolist()) for row in by_class(a, b)]
    assert rows == [("dog", 1, 0, [], [0]), ("cat", 0, 1, [1], [])]
    assert changed_images(a, b) == [("extra.jpg", -1, 0, 0, 2)]
    assert bootstrap(a, b, resamples=20).ap == (0, 0, 0)


def test_results_that_cannot_be_compared(models):
    with pytest.raises(InputError, match="different rules"):
        by_class(models[0], evaluate_dataset(models[1].dataset, "voc12"))
    with pytest.raises(InputError, match="different truths"):
        bootstrap(models[0], evaluate_dataset(simulate(1).a))
