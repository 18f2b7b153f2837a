"""Data sets on which other tools go wrong, from files to figures."""

import json

import pytest

import iouviz
from iouviz.evaluation.changes import mended
from iouviz.protocols import PROTOCOLS
from iouviz.verdicts import Fate
from tests.evaluation.sets import write_coco

APART = [[0, 0, 10, 10], [50, 50, 10, 10]]


def rows(boxes, **common):
    return [{"image_id": 1, "category_id": 1, "bbox": box, **common} for box in boxes]


def test_an_annotation_id_of_zero_is_a_truth_like_any_other(tmp_path):
    assert iouviz.evaluate(*write_coco(tmp_path, rows(APART), rows(APART, score=0.9))).metrics["AP"] == 1


def test_the_limit_is_explained_and_can_be_raised(tmp_path):
    boxes = [[20 * (n % 15), 20 * (n // 15), 10, 10] for n in range(150)]
    files = write_coco(tmp_path, rows(boxes), rows(boxes, score=0.9))
    result = iouviz.evaluate(*files)
    assert result.metrics["AP"] == pytest.approx(0.663366, abs=5e-7)
    [finding] = result.findings
    assert finding.kind == "limit"
    assert "left out 50, which reach 50 of the missed truths. Raise it to 150" in finding.message
    assert iouviz.evaluate(*files, limit=150).metrics["AP"] == mended(result, finding).ap == 1


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_predictions(tmp_path, protocol):
    result = iouviz.evaluate(*write_coco(tmp_path, rows(APART), []), protocol)
    assert (result.metrics["AP"], result.verdicts().truths.verdict.tolist()) == (0, [Fate.MISSED] * 2)


@pytest.mark.parametrize(("protocol", "ap"), [("coco", 1), ("voc07", 1), ("voc12", 1), ("ultralytics", 0.995)])
def test_truth_as_its_own_predictions(tmp_path, protocol, ap):
    truth, _ = write_coco(tmp_path, rows(APART), [])
    assert iouviz.evaluate(truth, truth, protocol).metrics["AP"] == pytest.approx(ap, abs=1e-12)


def test_a_prediction_inside_a_crowd_costs_nothing(tmp_path):
    truths = rows([[0, 0, 10, 10]]) + rows([[100, 100, 100, 100]], iscrowd=1)
    predictions = rows([[110, 110, 20, 20]], score=0.9) + rows([[0, 0, 10, 10]], score=0.8)
    assert iouviz.evaluate(*write_coco(tmp_path, truths, predictions)).metrics["AP"] == 1


@pytest.mark.parametrize(("protocol", "ap"), [("coco", 1), ("voc12", 0.5), ("ultralytics", 0.995)])
def test_three_tools_three_numbers(tmp_path, protocol, ap):
    predictions = rows([[0, 0, 10, 10]], score=0.9) + rows([[0.5, 0, 10, 10]], score=0.8)
    files = write_coco(tmp_path, rows([[0, 0, 10, 10], [2, 0, 10, 10]]), predictions)
    assert iouviz.evaluate(*files, protocol).at(0.5).ap == ap


def test_eighty_classes_against_ninety_one(corpus, tmp_path):
    folder = corpus / "coco_val2014_100"
    truth, results = folder / "instances_val2014_100.json", folder / "instances_val2014_fakebbox100_results.json"
    ids = [id_ for id_ in range(1, 91) if id_ not in (12, 26, 29, 30, 45, 66, 68, 69, 71, 83)]
    renumbered = [row | {"category_id": ids.index(row["category_id"])} for row in json.loads(results.read_bytes())]
    (tmp_path / "eighty.json").write_text(json.dumps(renumbered))
    result = iouviz.evaluate(truth, tmp_path / "eighty.json")
    assert (result.ap < 0.05, result.findings[0].kind) == (True, "classes")
    assert mended(result, result.findings[0]).ap == pytest.approx(iouviz.evaluate(truth, results).ap, abs=1e-12)


def test_predictions_on_an_image_that_the_truth_lacks(tmp_path):
    predictions = rows(APART, score=0.5) + rows(APART, score=0.9, image_id=777)
    result = iouviz.evaluate(*write_coco(tmp_path, rows(APART), predictions))
    assert [(finding.kind, "777" in finding.message) for finding in result.findings] == [("images", True)]
    assert result.ap == 0.5


def test_a_bad_row_is_not_left_out_in_silence(tmp_path):
    files = write_coco(tmp_path, rows(APART), rows([*APART, [1, 2, 3]], score=0.5))
    with pytest.warns(UserWarning, match="Bad rows: 1"):
        assert iouviz.evaluate(*files).ap == 1
