from dataclasses import replace

import numpy as np
import pytest

from iouviz.detections import Dataset
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.curves import class_curve
from iouviz.evaluation.simulated import simulate
from iouviz.protocols import PROTOCOLS, protocol_of
from tests.evaluation.sets import dataset_of, pycocotools_run, random_coco, side, squares, twelve


@pytest.mark.parametrize("seed", range(24))
def test_twelve_figures_equal_pycocotools(seed):
    files = random_coco(seed)
    result, run = evaluate_dataset(dataset_of(*files)), pycocotools_run(*files)
    assert twelve(result.metrics) == pytest.approx(run.stats, abs=1e-9)
    by_class = run.eval["precision"][:, :, :, 0, -1].mean(axis=(0, 1))
    assert [twelve(figures)[0] for figures in result.per_class.values()] == pytest.approx(by_class, abs=1e-9)


def test_ious_that_lie_on_a_threshold_fall_on_the_same_side_as_in_pycocotools():
    truth, _ = random_coco(0)
    rng, where = np.random.default_rng(0), {"image_id": truth["images"][0]["id"], "category_id": 1}
    boxes = (rng.integers(100, 9000, (100, 4)) / 100 + np.arange(100)[:, None] * [200, 0, 0, 0]).round(2).tolist()
    truth["annotations"] = [{"id": n + 1, **where, "bbox": b, "area": 50, "iscrowd": 0} for n, b in enumerate(boxes)]
    results = [{**where, "bbox": [x, y, w * 2, h], "score": 1} for x, y, w, h in boxes]
    metrics = evaluate_dataset(dataset_of(truth, results)).metrics
    assert 0 < metrics["AP50"] < 1
    assert twelve(metrics) == pytest.approx(pycocotools_run(truth, results).stats, abs=1e-9)


def test_a_new_threshold_equals_pycocotools_at_that_threshold():
    files = random_coco(1)
    precision = pycocotools_run(*files, iouThrs=[0.62]).eval["precision"][..., 0, -1]
    assert evaluate_dataset(dataset_of(*files)).at(iou=0.62).ap == pytest.approx(precision[precision > -1].mean())


def stated_ap(protocol, recall, precision):
    """Each interpolation as it is stated, on the whole curve."""
    if protocol == "voc07":
        return np.mean([precision[recall >= level / 10].max(initial=0) for level in range(11)])
    if protocol == "voc12":
        return (np.diff(recall, prepend=0) * np.maximum.accumulate(precision[::-1])[::-1]).sum()
    heights = np.maximum.accumulate([0, 0, *precision[::-1], 1])[::-1]
    levels = np.linspace(0, 1, 101)
    return np.trapezoid(np.interp(levels, [0, *recall, recall[-1], 1], heights), levels)


@pytest.mark.parametrize("protocol", ["voc07", "voc12", "ultralytics"])
@pytest.mark.parametrize("seed", range(6))
def test_interpolations_from_hits_alone_equal_those_from_the_whole_curve(protocol, seed):
    dataset = dataset_of(*random_coco(seed))
    dataset = replace(dataset, truth=replace(dataset.truth, difficult=dataset.truth.crowd))
    at = evaluate_dataset(dataset, protocol).at(0.5)
    expected = [stated_ap(protocol, *class_curve(at, label)[:2]) for label in (0, 1)]
    assert at.class_ap[:2] == pytest.approx(expected, abs=1e-12)


def test_each_protocol_names_its_figures():
    example = simulate().a
    assert list(evaluate_dataset(example, "voc07").metrics) == ["AP"]
    assert list(evaluate_dataset(example, "ultralytics").metrics) == ["AP", "AP50"]
    usual, strict = (evaluate_dataset(example, protocol_of("coco", iou=iou)).metrics for iou in (None, 0.75))
    assert (strict["AP"], strict["AP50"]) == (usual["AP75"], usual["AP50"])


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("predictions", [side([], names=(), images=0), side(squares(0))])
def test_no_truth_gives_no_figures(protocol, predictions):
    truth = predictions.take(np.arange(0))
    assert set(evaluate_dataset(Dataset(truth, predictions), protocol).metrics.values()) == {None}


def test_normalised_boxes_have_no_sizes():
    boxes = side([[0.1, 0.1, 0.2, 0.2]], normalised=True)
    assert twelve(evaluate_dataset(Dataset(boxes, boxes)).metrics) == [1, 1, 1, -1, -1, -1] * 2


def test_classes_that_share_a_name_keep_their_own_figures():
    truth, predictions = side(squares(0, 1), [0, 1], names=["crane"] * 2), side(squares(0), names=["crane"] * 2)
    assert evaluate_dataset(Dataset(truth, predictions), "voc12").per_class == {
        "crane (0)": {"AP": 1},
        "crane (1)": {"AP": 0},
    }


def test_the_limit_is_not_mentioned_when_it_costs_nothing():
    result = evaluate_dataset(Dataset(side(squares(0)), side(squares(0) * 150)))
    assert "limit" not in [finding.kind for finding in result.findings]


def test_progress_reaches_the_end():
    shares = []
    assert evaluate_dataset(simulate().a, progress=lambda share, _: shares.append(share)).ap > 0.4
    assert shares == [step / 10 for step in range(11)]


def test_the_simulation_repeats_and_is_healthy():
    first, again, other = simulate(), simulate(), simulate(1)
    assert np.array_equal(first.b.predictions.xyxy, again.b.predictions.xyxy)
    assert not np.array_equal(first.b.predictions.xyxy, other.b.predictions.xyxy)
    assert evaluate_dataset(first.b).findings == evaluate_dataset(first.a).findings == []
