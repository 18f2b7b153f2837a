"""What the lessons say and show, against hand-checkable values and the library."""

import re

import numpy as np
import pytest
from pytest import approx

import iouviz
from iouviz.anchors import BACKGROUND, IGNORED, POSITIVE, assign
from iouviz.geometry import Box
from iouviz.lessons import LESSONS, anchors, find_place, nms, precision
from iouviz.lessons.pixels import to_float16
from iouviz.markup import to_spans


def values(address, *names, **changes):
    lesson, step = address.split("/")
    drawing = find_place({"lesson": lesson, "step": step}).step.at(**changes)
    return [float(drawing.value(name)) for name in names]


@pytest.mark.parametrize("b", [Box(100, 80, 220, 180), Box(200, 200, 300, 300), Box(60, 60, 140, 140)])
def test_the_first_lessons_code_computes_what_its_comments_show(b):
    scope = {"a": Box(50, 50, 150, 150), "b": b}
    for step in LESSONS["iou"].steps:
        for line in step.code.splitlines():
            code, name = re.match(r"(.*)  # \{([\w.]+)", line).groups()
            code = "".join(words for words, _ in to_spans(code, float))
            exec(code, scope)
            assert scope[code.split()[0]] == step.at(a=scope["a"], b=b).value(name)
    assert scope["iou"] == iouviz.iou(scope["a"][:4], b[:4])


@pytest.mark.parametrize(
    ("address", "changes", "expected"),
    [
        ("iou/divide", {}, {"iou": 1 / 7}),
        ("iou/levels", {}, {"shifted": 0.5, "small": 0.5, "large": 0.5, "slip": 100 / 3}),
        ("iou/levels", {"level": 2}, {"shifted": 0.9, "small": 0.9, "large": 0.9}),
        ("formats/every-format", {"a": Box(0, 0, 600, 400)}, {"yolo_0": 0.5, "yolo_3": 1, "yxyx_2": 400}),
        ("formats/misread", {"a": Box(100, 100, 150, 150)}, {"iou": 0, "inverted": 1}),
        ("formats/misread", {"a": Box(0, 0, 50, 50)}, {"iou": 1}),
        ("formats/misread", {"reading": 1}, {"iou": 1, "right": 1}),
        ("formats/image-size", {"width": 600, "height": 400}, {"iou": 1}),
        ("no-overlap/giou", {"a": Box(50, 50, 150, 150), "b": Box(200, 200, 300, 300)}, {"giou": -0.68}),
        ("no-overlap/no-clamp", {"a": Box(1, 2, 3, 4), "b": Box(5, 6, 7, 8)}, {"iou": 0, "wrong": 1}),
        ("no-overlap/twice", {"b": Box(100, 100, 200, 200)}, {"iou": 1, "wrong": 0.5}),
        ("no-overlap/swapped", {"b": Box(100, 100, 200, 200), "order": 1}, {"iou": 1, "wrong": 0}),
        ("no-overlap/zero", {"side": 0}, {"iou": 0, "bare": np.nan, "padded": 0}),
        ("no-overlap/zero", {"side": 1.92}, {"iou": 1, "bare": 1, "padded": 0.5}),
        ("diou/blind-spot", {}, {"iou": 35 / 192, "giou": 35 / 192}),
        ("diou/shape", {"stretch": 1}, {"diou": 0.25, "ciou": 0.25}),
        ("diou/shape", {"stretch": 0.5}, {"iou": 0.25, "diou": 0.25}),
        ("diou/shape", {"stretch": 2}, {"iou": 0.25, "diou": 0.25}),
        ("diou/size", {"scale": 50}, {"ciou": 0.25, "eiou": -0.25}),
        ("race/downhill", {"chosen": 0}, {"flat": 1, "loss": 1}),
        ("small-objects/slip", {}, {"small": 81 / 119, "large": 9801 / 10199}),
        ("small-objects/distance", {}, {"normalised_distance": 0.5**0.5 / 10, "rescued": 1}),
        ("pixels/plus-one", {"a": Box(50, 50, 300, 300), "b": Box(80, 80, 320, 320)}, {"plus": 3757 / 5557}),
        ("pixels/integers", {}, {"iou": 0.6, "flipped": 1}),
        ("pixels/float16", {}, {"exact": 5.4 / 10.6, "iou": 5 / 11, "spacing": 1, "flipped": 1}),
        ("pixels/float16", {"place": 0}, {"spacing": 1 / 16, "flipped": 0}),
        ("pixels/letterbox", {}, {"iou": 2 / 3}),
        ("pixels/letterbox", {"undone": 2}, {"iou": 1}),
        ("wrong-shape/rotated", {"a": Box(0, 0, 10, 10), "b": Box(0, 0, 10, 10, 45)}, {"iou": 0.5**0.5}),
        ("wrong-shape/outline", {}, {"iou": 1, "visible": 6961 / (99 * 260)}),
        ("wrong-shape/truncated", {"b": Box(-399, 0, 399, 300)}, {"iou": 0.5, "clipped": 1}),
        ("wrong-shape/occluded", {"hidden": 50}, {"iou": 0.5, "iou_hits": 1}),
        ("wrong-shape/flip", {"mend": 1}, {"iou": 0}),
        ("wrong-shape/flip", {"mend": 2}, {"iou": 1}),
        ("wrong-shape/crop", {"mend": 2}, {"iou": 1}),
        ("nms/rounds", {"turn": 1}, {"leader": 1, "waiting": 8}),
        ("nms/rounds", {"turn": 2}, {"waiting": 6}),
        ("nms/rounds", {"turn": 6}, {"waiting": 0, "done": 1}),
        ("nms/threshold", {"threshold": 0.05}, {"helmet": 0, "lost": 1}),
        ("nms/threshold", {"threshold": 0.5}, {"astronaut": 1, "helmet": 1, "shuttle": 1, "doubled": 0}),
        ("nms/threshold", {"threshold": 1}, {"astronaut": 3, "helmet": 2, "shuttle": 4}),
        ("nms/diou", {}, {"iou": 102 / 198, "spared": 1}),
        ("anchors/best", {}, {"positive": 1, "rescued": 1}),
        ("map/hits", {"turn": 15}, {"number": 8, "asking": 1, "hits": 5, "false": 2, "duplicate": 0, "hit": 0}),
        ("map/hits", {"turn": 16}, {"number": 8, "asking": 0, "hits": 5, "false": 3, "duplicate": 1}),
        ("map/curve", {"taken": 12}, {"precision": 6 / 12, "recall": 6 / 8}),
        ("map/area", {}, {"ap": (26 + 25 * 4 / 5 + 12 * 5 / 7 + 13 * 6 / 9) / 101}),
        ("map/classes", {}, {"mean": 0.75, "ap_2": 0}),
    ],
)
def test_known_values(address, changes, expected):
    assert values(address, *expected, **changes) == approx(list(expected.values()), nan_ok=True)


def test_float16_rounds_as_numpy_does():
    numbers = np.concatenate([np.geomspace(1, 65504, 5000), np.arange(1000, 4200, 0.25)])
    assert np.array_equal(to_float16(numbers), numbers.astype(np.float16))


def test_nms_on_the_slider_is_the_librarys():
    boxes = nms.candidates(nms.COFFEE).predictions
    for threshold in (0.02, 0.26, 0.28, 0.34, 0.36, 1):
        assert values("nms/challenge", "kept", threshold=threshold) == [
            len(iouviz.nms(boxes.xyxy, boxes.scores, threshold))
        ]
    boxes = nms.candidates(nms.ASTRONAUT).predictions
    decay = np.exp(-(iouviz.iou(*boxes.xyxy[:2]) ** 2) / 0.8)
    assert values("nms/soft", "after_1", sigma=0.8) == approx([boxes.scores[1] * decay])


def test_soft_nms_sinks_the_duplicates_below_the_weakest_object():
    again, helmet_again, shuttle = values("nms/soft", "after_2", "after_3", "after_5", sigma=0.25)
    assert max(again, helmet_again) < shuttle < values("nms/soft", "after_2")[0]


def test_anchors_on_the_canvas_are_labelled_as_the_library_labels_them():
    random = np.random.default_rng(0)
    for _ in range(30):
        truth = Box.around(*random.integers(-60, 380, 2), *random.integers(4, 200, 2))
        size, ratio = random.integers(32, 160), random.integers(1, 5)
        label = assign([box[:4] for box in anchors.anchors_of(size, ratio)], [truth[:4]]).label
        shown = values("anchors/best", "positive", "ignored", "background", a=truth, size=size, ratio=ratio)
        assert shown == [np.sum(label == kind) for kind in (POSITIVE, IGNORED, BACKGROUND)]


def test_ap_wherever_the_box_is_dragged_is_the_librarys():
    random = np.random.default_rng(0)
    for coin in precision.COINS * 4:
        b = Box(*(coin[:4] + random.integers(-12, 13, 4)).tolist())
        assert values("map/area", "ap", b=b) == [precision.scored(0.5, b).ap]
