import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import iouviz
from iouviz.variants import VARIANTS
from tests.strategies import boxes, coordinates


def every_variant(a, b, **options):
    return {name: iouviz.pairwise([a], [b], name, **options).item() for name in VARIANTS}


@pytest.mark.parametrize(
    ("a", "b", "options", "expected"),
    [
        ([50, 50, 150, 150], [100, 100, 200, 200], {}, 1 / 7),
        ([50, 50, 150, 150], [60, 60, 140, 140], {}, 16 / 25),
        ([50, 50, 150, 150], [200, 200, 300, 300], {}, 0),
        ([1, 2, 3, 4], [5, 6, 7, 8], {}, 0),
        ([100, 100, 100, 100], [120, 120, 100, 100], {"format": "cxcywh"}, 8 / 17),
        ([423, 567, 489, 632], [425, 565, 491, 630], {}, 336 / 379),
        ([50, 50, 300, 300], [80, 80, 320, 320], {}, 484 / 717),
        ([50, 50, 300, 300], [80, 80, 320, 320], {"inclusive": True}, 3757 / 5557),
        ([0, 0, 10, 10], [1, 1, 11, 11], {}, 81 / 119),
        ([0, 0, 100, 100], [1, 1, 101, 101], {}, 9801 / 10199),
        ([0.1, 0.1, 0.2, 0.2], [0.3, 0.3, 0.4, 0.4], {"format": "xyxyn"}, 0),
        ([0.1, 0.1, 0.2, 0.2], [0.3, 0.3, 0.4, 0.4], {"format": "xyxyn", "size": (640, 480), "inclusive": True}, 0),
        ([0, 0, 1e-9, 1e-9], [0, 0, 2e-9, 1e-9], {}, 0.5),
    ],
)
def test_known_ious(a, b, options, expected):
    value = iouviz.iou(a, b, **options)
    assert type(value) is float
    assert value == approx(expected, rel=1e-14, abs=0)


def test_every_variant_on_a_pair_that_can_be_checked_by_hand():
    expected = [3 / 17, 0.026470588, 0.072812052, 0.064476783, -0.149687948, 0.042949732, 0.3, 0.25]
    assert list(every_variant([0, 0, 4, 2], [1, 1, 4, 5]).values()) == approx(expected, abs=1e-9)
    assert iouviz.ciou([0, 0, 4, 2], [1, 1, 4, 5]) == approx(0.064476783)


def test_boxes_apart_are_still_ranked():
    a, b = [50, 50, 150, 150], [200, 200, 300, 300]
    assert (iouviz.giou(a, b), iouviz.diou(a, b)) == approx((-0.68, -0.36))


@pytest.mark.parametrize("dtype", [np.float16, np.uint8])
def test_narrow_types_do_not_overflow(dtype):
    box = np.array([0, 0, 255, 255], dtype)
    assert iouviz.iou(box, box) == 1


def test_a_box_scores_one_against_itself():
    box = [1.42969, 0.25635, 3.78125, 7.37109]
    assert set(every_variant(box, box, format="cxcywh").values()) == {1}


@pytest.mark.parametrize(("a", "b", "iou"), [([0, 0, 10, 10], [2, 2, 8, 8], 0.36), ([5, 5, 5, 5], [5, 5, 5, 5], 0)])
def test_zero_divisors_give_finite_values(a, b, iou):
    values = every_variant(a, b)
    assert values["iou"] == iou
    assert all(map(math.isfinite, values.values()))


def test_pairwise_matrix():
    truths = [[50, 50, 150, 150], [100, 100, 200, 200], [30, 30, 80, 80]]
    matrix = iouviz.pairwise(truths, [[100, 100, 200, 200], [60, 60, 140, 140]])
    assert matrix == approx(np.array([[1 / 7, 16 / 25], [1, 4 / 37], [0, 4 / 85]]))
    assert iouviz.pairwise(truths, []).shape == (3, 0)
    assert iouviz.pairwise(np.empty((0, 4)), truths).shape == (0, 3)


@pytest.mark.parametrize("shapes", [((300, 1), (1, 200)), ((30_000,), ()), ((1, 1), (1, 30_000)), ((3, 1, 2), (5, 1))])
def test_broadcasting_in_blocks_agrees_with_shapely(shapes):
    random = np.random.default_rng(0)
    a, b = (np.sort(random.uniform(0, 99, (*shape, 2, 2)), axis=-2).reshape(*shape, 4) for shape in shapes)
    first, second = shapely.box(*np.moveaxis(a, -1, 0)), shapely.box(*np.moveaxis(b, -1, 0))
    shared = shapely.area(shapely.intersection(first, second))
    np.testing.assert_allclose(iouviz.iou(a, b), shared / (shapely.area(first) + shapely.area(second) - shared))


@pytest.mark.parametrize(
    ("a", "b", "options", "message"),
    [
        ([10, 40, 20, 20], [60, 50, 40, 40], {}, r"Box A \(10, 40, 20, 20\) has inverted corners: y2 .* y1.*xywh"),
        ([0, 0, 1, 1], [[0, 0, 1, 1], [5, 0, 1, 1]], {}, "Box B at index 1 .* x2 is less than x1"),
        ([0, 0, -1, 1], [0, 0, 1, 1], {"format": "xywh"}, "negative width"),
        ([0, 0, 1], [0, 0, 1, 1], {}, "has 3 numbers, but xyxy takes 4"),
        ([0, 0, 1, 1, 0.9], [0, 0, 1, 1], {}, "Leave out any score"),
        ([0, 0, 1, math.nan], [0, 0, 1, 1], {}, "finite"),
        ([0, 0, 1, math.inf], [0, 0, 1, 1], {}, "finite"),
        ([0, 0, 1e200, 1e200], [0, 0, 1, 1], {}, "finite"),
        ("left", [0, 0, 1, 1], {}, "not rows of numbers"),
        ([[0, 0, 1, 1]] * 2, [[0, 0, 1, 1]] * 3, {}, "use pairwise"),
        ([0, 0, 1, 1], [0, 0, 1, 1], {"format": "ltrb"}, "Choose one of: xyxy, xywh"),
        ([0, 0, 1, 1], [0, 0, 1, 1], {"format": "yolo"}, "DIoU .* image size"),
        ([0, 0, 1, 1], [0, 0, 1, 1], {"format": "yolo", "size": (0, 5)}, "positive width and height"),
        ([0, 0, 1, 1, 0], [0, 0, 1, 1, 0], {"format": "cxcywha", "inclusive": True}, "doesn't apply"),
    ],
)
def test_bad_input_names_its_cause(a, b, options, message):
    with pytest.raises(ValueError, match=message):
        iouviz.diou(a, b, **options)


@given(boxes, boxes)
def test_range_order_and_symmetry(a, b):
    values, swapped = every_variant(a, b), every_variant(b, a)
    assert 0 <= values["iou"] <= values["dice"] <= 1
    assert -1 <= values["giou"] <= values["iou"]
    assert -1.5 <= values["ciou"] <= values["diou"] <= values["iou"]
    assert values | {"ioa": 0} == approx(swapped | {"ioa": 0})


@given(boxes, boxes, coordinates, st.sampled_from([1e-6, 0.3, 7, 1e6]))
def test_shifting_and_scaling_change_nothing(a, b, shift, scale):
    moved = [(np.array(box) + shift) * scale for box in (a, b)]
    assert every_variant(*moved) == approx(every_variant(a, b), abs=1e-9)
