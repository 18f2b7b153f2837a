"""What the Evaluate page is built from: studies, lists of cases and their crops."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from iouviz.detections import Dataset
from iouviz.editing import Ref
from iouviz.evaluation import evaluate_dataset
from iouviz.evaluation.crops import SIZE, crop
from iouviz.evaluation.curves import class_curve
from iouviz.evaluation.listing import described, errors_on, of_class, outcomes
from iouviz.evaluation.mistakes import confusion
from iouviz.evaluation.reports import conventions
from iouviz.evaluation.simulated import simulate
from iouviz.evaluation.study import Filters, Study, View, rival_work, simulated_work
from iouviz.photos import Photo, sample
from iouviz.protocols import PROTOCOLS
from iouviz.verdicts import judge
from iouviz.work import Desk, Inputs, Work
from tests.evaluation.sets import side, squares

COCO = PROTOCOLS["coco"]
# A dog found, a dog called a cat, a cat missed, and a dog seen where there is nothing.
PETS = Dataset(side(squares(0, 1, 2), [0, 0, 1]), side(squares(0, 1, 5), [0, 1, 0], score=[0.9, 0.4, 0.7]))


def study(work, **filters):
    return Study(work, COCO, Filters(**filters))


def every_case(groups):
    return [case for group in groups for case in described(group, np.arange(len(group.cases)))]


def shifted(boxes):
    return replace(boxes, xyxy=boxes.xyxy + np.array([40, 0, 40, 0]))


@pytest.mark.parametrize("filters", [{}, {"minimum_area": 2000.0, "merges": (("car", "van"),)}])
def test_the_ap_promised_for_a_mend_is_the_ap_after_it(filters):
    dataset = simulate().a
    desk = Desk(Work(replace(dataset, predictions=shifted(dataset.predictions))))
    before = study(desk.work, **filters)
    finding = before.result.findings[0]
    desk.mend(finding)
    after = study(desk.work, **filters)
    assert before.ap_if_mended(finding) == after.result.ap > before.result.ap + 0.2
    assert finding.mend.code in conventions(after.result)["mends"]


def test_filters_meant_for_other_files_are_passed_over():
    work = Work(Dataset(*(replace(boxes, normalised=True) for boxes in (PETS.truth, PETS.predictions))))
    filtered = study(work, minimum_area=500.0, merges=(("dog", "wolf"),))
    assert (filtered.result.history.filters, filtered.metrics) == ((), study(work).metrics)
    assert filtered.as_scored is work


@pytest.mark.parametrize("filters", [{}, {"ignore_class": True}, {"merges": (("car", "van"),)}])
def test_inspect_reaches_the_same_verdicts(filters):
    view = View(study(simulated_work(), **filters), 0.62, 0.3)
    judged = judge(view.study.as_scored.dataset, 0.62, 0.3)
    assert np.array_equal(judged.predictions.verdict, view.verdicts.predictions.verdict)
    assert judged.by_image.hits.sum() == view.cut.overall.hits


def test_the_example_says_that_it_is_simulated():
    work = simulated_work()
    assert "simulated" in conventions(study(work).result)["truth"]
    rival = rival_work(work, work.rival)
    assert rival.example == "Simulated example, generated from a seed. Model B's predictions."
    assert study(rival).result.ap == evaluate_dataset(simulate().b).ap


def test_a_second_model_has_its_own_findings():
    work = simulated_work()
    finding = study(rival_work(work, shifted(work.rival))).findings_beside(study(work))[0]
    assert (finding.kind, finding.message[:8], finding.mend.side) == ("offset", "Model B:", "predictions")


def test_a_view_at_one_threshold():
    boxes = side([[0, 0, 10, 8], [20, 0, 30, 6]], score=[0.9, 0.2])
    scored = study(Work(Dataset(side(squares(0, 1)), boxes)))
    assert [View(scored, 0.5, cut).mean_iou for cut in (0, 0.5, 1)] == [pytest.approx(0.7), 0.8, None]
    assert View(scored, 0.7).alone.ap == pytest.approx(51 / 101)


def test_cases_in_words_with_the_best_score_first():
    view = View(study(Work(PETS)), 0.5)
    assert [(case.ref, str(case.verdict), case.words) for case in every_case(outcomes(view, view.cut))] == [
        (Ref("truth", 1), "missed", "Truth: dog\nPredicted: cat, 0.40\nIoU 1.000"),
        (Ref("truth", 2), "missed", "Truth: cat\nNo overlap"),
        (Ref("predictions", 2), "background", "Predicted: dog, 0.70\nNo overlap"),
        (Ref("predictions", 1), "class", "Truth: dog\nPredicted: cat, 0.40\nIoU 1.000"),
        (Ref("predictions", 0), "hit", "Truth: dog\nPredicted: dog, 0.90\nIoU 1.000"),
    ]
    assert [case.ref for case in every_case(of_class(view, 1))] == [Ref("truth", 2), Ref("predictions", 1)]
    assert [len(errors_on("", view, image).cases) for image in (0, -1)] == [4, 0]


def test_a_thinned_curve_keeps_its_corners():
    guesses = side(squares(0, 5, 6, 7, 1, 8, 9), score=[0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3])
    curve = class_curve(evaluate_dataset(Dataset(side(squares(0, 1)), guesses)).at(0.5), 0)
    assert (curve.corners(10).tolist(), curve.corners(2).tolist()) == ([0, 3, 4, 6], [0, 6])


def test_the_matrix_keeps_the_classes_that_are_confused():
    names = ("unused", "common", "dog", "cat")
    truth, predictions = (side(squares(0, 1, 2, 3), [1, 1, 1, last], names=names) for last in (2, 3))
    found = confusion(evaluate_dataset(Dataset(truth, predictions)))
    assert (found.busiest(2).tolist(), found.busiest(9).tolist()) == ([2, 3], [1, 2, 3])


def crop_of(box, photos):
    work = Work(Dataset(side([box]), side([])), Inputs(photos=photos))
    view = View(study(work), 0.5)
    return crop(work, every_case(outcomes(view, view.cut))[0])


@pytest.mark.parametrize("scale", [1, 12])
def test_a_crop_puts_the_box_on_its_object(scale):
    box = [scale * edge for edge in (100, 60, 160, 90)]
    picture, file = Image.new("RGB", (200 * scale, 120 * scale)), io.BytesIO()
    picture.paste("white", box)
    picture.save(file, "PNG")
    close_up = crop_of(box, [Photo("0.jpg", file.getvalue())])
    shown = Image.open(io.BytesIO(close_up.jpeg))
    assert shown.size == SIZE
    bright = shown.convert("L").point(lambda level: level > 128).getbbox()
    assert close_up.boxes["truth"][:4] == pytest.approx(bright, abs=2)


@pytest.mark.parametrize("box", [[5, 5, 5, 5], [50, 40, 10, 10], [-1e12, 0, 1e12, 10]])
def test_odd_boxes_and_damaged_photographs_still_give_a_crop(box):
    close_up = crop_of(box, [Photo("0.jpg", sample("camera").data[:2000])])
    x1, y1, x2, y2, _ = close_up.boxes["truth"]
    assert close_up.jpeg is None
    assert 0 <= x1 <= x2 <= SIZE[0] and 0 <= y1 <= y2 <= SIZE[1]
