"""Every view of a result, on data sets with little or nothing to show."""

import numpy as np
import pytest

import iouviz
from iouviz.detections import Dataset
from iouviz.evaluation import bridge, changes, comparison, curves, evaluate_dataset, fit, mistakes, slices, sweep
from iouviz.paths import ASSETS
from tests.evaluation.sets import side, squares

_NOTHING = side([], names=(), images=0)
_BROKEN = side([[10, 10, 0, 0], [5, 5, 5, 5], [10, 0, 0, 10]])
SETS = {
    "nothing at all": (Dataset(_NOTHING, _NOTHING), None),
    "no truth": (Dataset(side([]), side(squares(0))), None),
    "only a crowd": (Dataset(side(squares(0), crowd=[True]), side(squares(0))), None),
    "no predictions": (Dataset(side(squares(0)), side([])), 0),
    "far apart": (Dataset(side(squares(0)), side(squares(5))), 0),
    "inverted and empty boxes": (Dataset(_BROKEN, _BROKEN), 0),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("dataset", "ap"), SETS.values(), ids=SETS)
def test_nothing_hits(dataset, ap):
    result = evaluate_dataset(dataset)
    at, verdicts = result.at(0.5), result.verdicts()
    assert result.ap == changes.ignoring_class(result).ap == bridge.bridge(result, "coco").end == ap
    assert not curves.mean_curve(at).precision.any()
    assert (curves.best_cut(at).overall.f1, sweep.sweep(result).elbow) == (0, None)
    assert (fit.histogram(verdicts).counts.sum(), len(fit.near_threshold(verdicts).cases)) == (0, 0)
    assert fit.bias(verdicts).medians is None
    assert not any(kind.gain for kind in mistakes.error_types(result))
    assert mistakes.confusion(result).matrix(2).trace() == 0
    assert not any(row.ap for by in slices.slicings(dataset) for row in slices.slices(result, by))
    assert not any(row.gain for row in changes.prognoses(result))
    assert not any(row.difference for row in comparison.by_class(result, result))
    assert comparison.changed_images(result, result) == []
    assert comparison.bootstrap(result, result, resamples=2) == (None if ap is None else (0, 0, 0), None)


def test_results_may_be_a_list_in_memory():
    truth = iouviz.read(ASSETS / "truth.json")
    boxes = zip(truth.image, truth.label, iouviz.convert(truth.xyxy, "xyxy", "xywh"), strict=True)
    results = [
        {
            "image_id": truth.images[image].id,
            "category_id": truth.classes[label].id,
            "bbox": box,
            "score": np.float32(1),
        }
        for image, label, box in boxes
    ]
    assert [iouviz.evaluate(truth, each).ap for each in (results, [])] == pytest.approx([1, 0])
    with pytest.raises(iouviz.InputError, match="Expected the path"):
        iouviz.evaluate(truth, None)
