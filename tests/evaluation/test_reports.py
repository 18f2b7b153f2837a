import csv
import io
import json
import re

import pytest

from iouviz import __version__
from iouviz.detections import Dataset
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.changes import with_minimum_area
from iouviz.evaluation.html_report import html_report
from iouviz.evaluation.reports import csv_report, json_report
from iouviz.evaluation.simulated import simulate
from tests.evaluation.sets import side, squares

REPORTS = json_report, csv_report, html_report


@pytest.mark.parametrize("report", REPORTS)
def test_each_report_states_its_conventions(report):
    trimmed = with_minimum_area(evaluate_dataset(simulate().a, "voc07"), 400)
    text = report(trimmed.result).decode("utf-8-sig")
    left_out = f"at least 400 px² ({len(trimmed.dropped)} truths left out)"
    for words in ("voc07", "IoU at or above 0.5", "x2 − x1 + 1", "11 points", left_out, f"iouviz {__version__}"):
        assert words in text


def test_reports_hold_the_figures():
    result = evaluate_dataset(simulate().a)
    assert json.loads(json_report(result))["per_class"] == result.per_class
    overall, car, *_ = csv.DictReader(io.StringIO(csv_report(result).decode("utf-8-sig")))
    assert (float(overall["AP"]), float(car["AR10"])) == (result.ap, result.per_class["car"]["AR10"])
    assert f"<dt>AP75</dt><dd>{result.metrics['AP75']:.3f}</dd>" in html_report(result).decode()


def test_names_stay_text_and_the_page_stands_alone():
    boxes = side(squares(0, 1), [0, 1], names=("<script>alert(1)</script>", "=1+1"))
    result = evaluate_dataset(Dataset(boxes, boxes))
    page = html_report(result).decode()
    assert "&lt;script&gt;alert(1)" in page
    assert page.count("<svg") == 3
    assert not re.search(r"<script|<link|src=|href=|url\(", page)
    assert b",'=1+1," in csv_report(result)


@pytest.mark.parametrize("report", REPORTS)
@pytest.mark.parametrize(("truths", "predictions"), [((), ()), ((0,), ()), ((), (0,)), ((0,), (5,))])
def test_reports_when_nothing_hits(report, truths, predictions):
    text = report(evaluate_dataset(Dataset(side(squares(*truths)), side(squares(*predictions))))).decode()
    assert "coco" in text
    assert not re.search(r"\bnan\b", text, re.IGNORECASE)
