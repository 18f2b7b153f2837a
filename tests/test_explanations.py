import csv
import io

import numpy as np
import pytest

from iouviz.explanations import explain, verdict_csv
from iouviz.verdicts import judge
from tests.one_image import one_image

DOG = ("dog", 0, 0, 100, 100)


def reasons(truths, predictions, iou=0.5, score=0.0, **columns):
    rows = explain(judge(one_image(truths, predictions, **columns), iou, score))
    return [row.reason for row in rows.predictions], [row.reason for row in rows.truths]


def test_each_verdict_has_its_numbers():
    predictions = [
        ("dog", 0, 0, 100, 81, 0.8),
        ("dog", 0, 0, 100, 90, 0.93),
        ("dog", 200, 0, 450, 100, 0.7),
        ("cat", 0, 0, 100, 100, 0.6),
        ("cat", 0, 0, 100, 30, 0.5),
        ("dog", 0, 95, 100, 100, 0.4),
        ("dog", 0, 500, 9, 509, 0.3),
    ]
    rows = explain(judge(one_image([DOG, ("dog", 200, 0, 300, 100)], predictions)))
    assert [(row.name, row.verdict, row.against, row.reason) for row in (*rows.predictions, *rows.truths)] == [
        ("dog 1", "duplicate", 0, "IoU 0.81 with dog 1, but the prediction at 0.93 took that dog first."),
        ("dog 2", "hit", 0, "IoU 0.90 with dog 1, which reaches 0.5."),
        ("dog 3", "localisation", 1, "IoU 0.40 with dog 2, below 0.5; it is 150% too wide."),
        ("cat 1", "class", 0, "IoU 1.00 with dog 1, but it is labelled cat."),
        ("cat 2", "both", 0, "IoU 0.30 with dog 1, below 0.5, and it is labelled cat."),
        ("dog 4", "background", 0, "No truth is there: its best is IoU 0.05 with dog 1."),
        ("dog 5", "background", None, "It overlaps no truth."),
        ("dog 1", "found", 1, "Found by the prediction at 0.93, with IoU 0.90."),
        ("dog 2", "missed", 2, "The nearest is the prediction at 0.70: IoU 0.40, below 0.5; it is 150% too wide."),
    ]


@pytest.mark.parametrize(
    ("box", "flaw"),
    [
        ((0, 0, 40, 100), "60% too narrow"),
        ((0, 0, 100, 400), "4.0 times as tall"),
        ((-45, 0, 55, 100), "shifted 45 px left"),
        ((30, 35, 130, 135), "shifted 35 px down and shifted 30 px right"),
        ((20, 20, 70, 80), "50% too narrow and 40% too short"),
    ],
)
def test_says_what_is_most_wrong(box, flaw):
    assert reasons([DOG], [("dog", *box)])[0][0].endswith(f"; it is {flaw}.")


def test_rounding_never_contradicts_a_verdict():
    assert reasons([DOG], [("dog", 0, 0, 49.96, 100)])[0][0].startswith("IoU 0.4996 with dog 1, below 0.5")
    assert reasons([DOG], [("dog", 0, 0, 55.41, 100)], 0.554)[0] == ["IoU 0.554 with dog 1, which reaches 0.554."]


def test_a_miss_names_its_nearest_prediction_even_below_the_cut():
    assert reasons([DOG], [(*DOG, 0.2499)], score=0.25) == (
        ["IoU 1.00 with dog 1; its score, 0.2499, is below the cut of 0.25."],
        ["The nearest is the prediction at 0.2499: IoU 1.00, but its score, 0.2499, is below the cut of 0.25."],
    )


def test_a_miss_says_where_its_prediction_went():
    assert reasons([DOG, ("dog", 0, 0, 100, 80)], [DOG])[1][1] == (
        "The nearest is predicted dog 1: IoU 0.80, but it went to dog 1."
    )


def test_crowds_and_boxes_without_area():
    assert reasons([DOG], [("dog", 10, 10, 20, 20), ("dog", 9, 9, 5, 5)], crowd=np.array([True])) == (
        [
            "IoA 1.00 with dog 1; a match with a crowd counts neither way.",
            "Its corners are inverted, so it overlaps nothing.",
        ],
        ["It is a crowd, so it counts neither way."],
    )


def test_either_side_may_be_empty():
    assert reasons([DOG], []) == ([], ["No prediction overlaps it."])
    assert reasons([], [DOG]) == (["It overlaps no truth."], [])
    assert reasons([], []) == ([], [])


def test_the_table_keeps_every_digit_and_labels_stay_text():
    rows = explain(judge(one_image([("=1+1", 0, 0, 3, 1)], [("=1+1", 0, 0, 2, 1, 0.5)])))
    prediction, truth = csv.DictReader(io.StringIO(verdict_csv(rows).decode("utf-8-sig")))
    assert (prediction["verdict"], float(prediction["iou"]), truth["verdict"]) == ("hit", 2 / 3, "found")
    assert prediction["against"].endswith("=1+1 #1")
    assert not any(cell.startswith("=") for row in (prediction, truth) for cell in row.values())
