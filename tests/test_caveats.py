from dataclasses import replace

import numpy as np
import pytest
import shapely
from pycocotools import mask as coco_mask

import iouviz
from iouviz.caveats import caveats
from iouviz.geometry import Box
from iouviz.joining import join
from iouviz.outlines import areas, polygons
from iouviz.paths import ASSETS
from iouviz.verdicts import Fate, judge
from tests.one_image import one_image


def outlined(outline, truth=(10, 10, 110, 110), prediction=(10, 10, 110, 110), size=None):
    return one_image([("dog", *truth)], [("dog", *prediction)], size, outlines=np.fromiter([outline], dtype=object))


def values(dataset):
    return {caveat.kind: caveat.value for caveat in caveats(dataset, 0, 0)}


def test_an_ordinary_pair_has_none():
    assert values(outlined(None, size=(200, 200))) == {}


def test_a_triangle_fills_half_of_its_box():
    assert values(outlined([[10, 10, 110, 10, 10, 110]])) == pytest.approx({"visible": 0.5})


def test_a_truncated_truth_is_also_scored_inside_the_image():
    [caveat] = caveats(outlined(None, (50, 0, 100, 100), (50, 0, 150, 100), (100, 100)), 0, 0)
    assert (caveat.kind, caveat.value) == ("clipped", 1)
    assert "1.00" in caveat.sentence and "0.50" in caveat.sentence


def test_turned_boxes_get_their_exact_iou():
    hull = 50 * 2**0.5
    dataset = outlined(None, (-50, -50, 50, 50), (-hull, -hull, hull, hull))
    dataset = replace(dataset, predictions=replace(dataset.predictions, cxcywha=np.array([[0.0, 0, 100, 100, 45]])))
    assert values(dataset) == pytest.approx({"rotated": 0.5**0.5})


@pytest.mark.parametrize(("shift", "words"), [(0.9996, "0.09996 of its size: below 0.1"), (2, "a pass needs less")])
def test_small_objects_get_normalised_distance(shift, words):
    [caveat] = caveats(outlined(None, (5, 5, 15, 15), (5 + shift, 5, 15 + shift, 15)), 0, 0)
    assert caveat.value == pytest.approx(shift / 10)
    assert words in caveat.sentence


@pytest.mark.parametrize("angle", [0, 25])
def test_polygons_agree_with_shapely(angle):
    pieces = [[0, 0, 60, 10, 30, 30, 70, 80, 5, 60], [80, 0, 99, 40, 99, 0]]
    shape = shapely.union_all([shapely.Polygon(np.reshape(piece, (-1, 2))) for piece in pieces])
    window = Box(20.5, 8, 90, 55.25, angle)
    expected = shape.area, shape.intersection(shapely.Polygon(window.corners)).area
    assert areas(outlined(pieces).truth, 0, window) == pytest.approx(expected)


@pytest.mark.parametrize("compressed", [True, False])
@pytest.mark.parametrize("window", [(3, 4, 41, 30), (-5, -5, 500, 500), (7.5, 2.25, 8, 33.5), (90, 0, 99, 9)])
def test_masks_agree_with_counting_quarter_pixels(compressed, window):
    mask = np.random.default_rng(0).random((8, 12)).repeat(6, axis=0).repeat(5, axis=1) < 0.5
    if compressed:
        counts = coco_mask.encode(np.asfortranarray(mask, dtype=np.uint8))["counts"].decode()
    else:
        changes = np.flatnonzero(np.diff(mask.T.ravel(), prepend=False))
        counts = np.diff(changes, prepend=0, append=mask.size).tolist()
    x1, y1, x2, y2 = (max(0, int(4 * value)) for value in window)
    inside = mask.repeat(4, axis=0).repeat(4, axis=1)[y1:y2, x1:x2].sum() / 16
    truth = outlined({"size": [48, 60], "counts": counts}).truth
    assert areas(truth, 0, Box(*window)) == pytest.approx((mask.sum(), inside))


def test_a_mask_is_outlined_through_its_edge_pixels():
    [outline] = polygons(outlined({"size": [4, 5], "counts": [5, 2, 2, 2, 2, 2, 5]}).truth, 0)
    assert sorted(outline.tolist()) == [[1.5, 1.5], [1.5, 2.5], [3.5, 1.5], [3.5, 2.5]]


@pytest.mark.parametrize("mask", [{"size": [4, 4], "counts": [3]}, {"counts": "abc"}, {"size": [1, 1], "counts": "é"}])
def test_a_damaged_mask_is_named(mask):
    [caveat] = caveats(outlined(mask), 0, 0)
    assert caveat.value is None and "damaged" in caveat.sentence


def test_the_sample_spoon_is_mostly_not_spoon():
    dataset = join(iouviz.read(ASSETS / "truth.json"), iouviz.read(ASSETS / "detr.csv")).on_image(0)
    truths = judge(dataset).truths
    assert truths.verdict.tolist() == [Fate.FOUND, Fate.FOUND, Fate.MISSED, Fate.FOUND]
    [caveat] = caveats(dataset, 1, truths.prediction[1])
    assert caveat.value < 0.3 < 0.9 < truths.iou[1]
