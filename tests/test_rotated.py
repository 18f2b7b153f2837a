import numpy as np
import pytest
import shapely
from hypothesis import given
from pytest import approx

import iouviz
from iouviz.geometry import Box, turn
from iouviz.rotated import area_inside
from tests.strategies import angles, boxes, turned_boxes
from tests.test_measure import every_variant


def iou(a, b):
    return iouviz.iou(a, b, format="cxcywha")


def test_a_square_against_itself_turned_45_degrees():
    assert iou([0, 0, 10, 10, 0], [0, 0, 10, 10, 45]) == approx(2**-0.5)


def test_angles_are_clockwise():
    a = np.array([1010.5, 860.00012207, 12.20655537, 48.82622528, -55.00798035])
    b = np.array([1022, 870.49993896, 10.81665134, 43.26660919, -56.30992889])
    assert iou(a, b) == approx(0.368759, abs=1e-6)
    assert iou(a * [1, 1, 1, 1, -1], b * [1, 1, 1, 1, -1]) == 0


def test_nearly_coincident_edges_are_exact():
    a = np.random.default_rng(1).uniform([0, 0, 1, 1, -180], [2000, 2000, 200, 200, 180], (20_000, 5))
    a[0] = [1191.81413733, 1368.66669976, 152.06290263, 6.38231389, 73.97060529]
    assert abs(iou(a, a[:, [0, 1, 3, 2, 4]] + [0, 0, 0, 0, 90]) - 1).max() < 1e-9


def test_random_pairs_agree_with_shapely():
    a, b = np.random.default_rng(2).uniform([0, 0, 1, 1, -360], [60, 60, 60, 60, 360], (2, 1000, 5))

    def polygon(cx, cy, width, height, angle):
        upright = shapely.box(cx - width / 2, cy - height / 2, cx + width / 2, cy + height / 2)
        return shapely.affinity.rotate(upright, angle)

    first, second = ([polygon(*row) for row in rows] for rows in (a, b))
    expected = shapely.area(shapely.intersection(first, second)) / shapely.area(shapely.union(first, second))
    values = iou(a, b)
    np.testing.assert_allclose(values, expected, atol=1e-12)
    assert ((values == 0) == (expected == 0)).all()


@pytest.mark.parametrize("order", [1, -1])
def test_a_concave_outline_inside_a_box(order):
    letter_l = [(0, 0), (2, 0), (2, 4), (6, 4), (6, 6), (0, 6)]
    assert area_inside(letter_l[::order], Box(1, 1, 5, 5)) == 7


@given(boxes, boxes)
def test_upright_boxes_get_the_upright_values(a, b):
    turned = iouviz.convert([a, b], "xyxy", "cxcywha")
    assert every_variant(*turned, format="cxcywha") == approx(every_variant(a, b), abs=1e-12)


@given(turned_boxes, turned_boxes, angles.map(round))
def test_neither_turning_the_scene_nor_rewriting_a_box_matters(a, b, angle):
    # Whole degrees, so that rounding can't move an angle across 45.
    a[4], b[4] = round(a[4]), round(b[4])
    expected = approx(every_variant(a, b, format="cxcywha"), abs=1e-9)
    turned = [[*turn([box[:2]], angle)[0], *box[2:4], box[4] + angle] for box in (a, b)]
    assert every_variant(*turned, format="cxcywha") == expected
    assert every_variant(a, [*b[:2], b[3], b[2], b[4] + 90], format="cxcywha") == expected
