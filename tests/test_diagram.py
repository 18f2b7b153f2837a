import numpy as np
import pytest
import shapely
from hypothesis import given
from pytest import approx

from iouviz.diagram import PARTS, intersection_area, union_outline
from iouviz.geometry import Box, Overlap
from iouviz.rotated import RotatedOverlap, edges
from iouviz.tracing import Tape
from tests.strategies import turned_boxes


def signed_area(paths):
    return sum(x0 * y1 - x1 * y0 for path in paths for (x0, y0), (x1, y1) in edges(path)) / 2


@given(turned_boxes, turned_boxes)
def test_the_shading_has_the_areas_that_the_formula_uses(a, b):
    overlap = RotatedOverlap(Box.around(*a), Box.around(*b))
    assert signed_area(intersection_area(overlap).paths) == approx(overlap.intersection, abs=1e-8)
    assert signed_area(PARTS["empty"](overlap, 1)[0].paths) == approx(overlap.empty, abs=1e-8)


@pytest.mark.parametrize(
    "b", [Box(5, 5, 15, 15), Box(0, 0, 10, 10), Box(2, 2, 4, 4), Box(30, 0, 40, 10), Box(4, 0, 14, 10)]
)
def test_the_outline_runs_once_round_the_union(b):
    a = Box(0, 0, 10, 10)
    drawn = sum(np.hypot(*np.subtract(*path)) for path in union_outline(Overlap(a, b), 1e-6).paths)
    assert drawn == approx(shapely.union(shapely.box(*a[:4]), shapely.box(*b[:4])).length, abs=1e-3)


def test_a_formula_that_the_browser_cannot_run_is_refused():
    symbol = Tape().input()
    with pytest.raises(TypeError, match="can't branch"):
        max(symbol, 0)
    with pytest.raises(TypeError, match=r"no np\.tanh"):
        np.tanh(symbol)
