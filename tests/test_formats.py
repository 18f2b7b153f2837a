import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from iouviz import convert
from iouviz.formats import FORMATS
from tests.strategies import boxes

ONE_BOX = {
    "xyxy": [20, 10, 100, 50],
    "xywh": [20, 10, 80, 40],
    "cxcywh": [60, 30, 80, 40],
    "yxyx": [10, 20, 50, 100],
    "xyxyn": [0.1, 0.1, 0.5, 0.5],
    "yxyxn": [0.1, 0.1, 0.5, 0.5],
    "yolo": [0.3, 0.3, 0.4, 0.4],
    "cxcywha": [60, 30, 80, 40, 0],
}


@pytest.mark.parametrize("source", FORMATS)
def test_one_box_in_every_format(source):
    for target in FORMATS:
        assert convert(ONE_BOX[source], source, target, size=(200, 100)) == approx(ONE_BOX[target])


def test_normalised_y_first_scales_each_axis_by_its_own_side():
    assert convert([0.1, 0.2, 0.3, 0.4], "yxyxn", "xyxy", size=(200, 100)) == approx([40, 10, 80, 30])


def test_a_turned_box_becomes_its_hull():
    assert convert([0, 0, 40, 10, 90], "cxcywha", "xyxy") == approx([-5, -20, 5, 20])


def test_the_size_is_needed_only_between_pixels_and_fractions():
    assert convert([0.5, 0.5, 1, 1], "yolo", "xyxyn").tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="needs the image size"):
        convert([0.5, 0.5, 1, 1], "yolo", "xyxy")


@given(boxes, st.sampled_from(list(FORMATS)))
def test_round_trips(box, format):
    there = convert(box, "xyxy", format, size=(641, 479))
    assert convert(there, format, "xyxy", size=(641, 479)) == approx(box, abs=1e-10)
