import numpy as np
import pytest
from pytest import approx

from iouviz.geometry import Box, Overlap
from iouviz.lessons.descent import MOVES, advance, gradient, has_arrived
from iouviz.lessons.race import FAR, LOSSES, TRUTH


def arrivals(name, start):
    arrival, box = np.inf, start
    for move in range(MOVES + 1):
        arrival = np.minimum(arrival, np.where(has_arrived(TRUTH, box), move, np.inf))
        box = advance(name, TRUTH, box)
    return arrival


def test_inside_the_truth_the_slope_is_that_of_the_area():
    assert gradient("iou", Box(0, 0, 10, 10), Box(1, 1, 5, 3)) == approx([0, 0, -2 / 100, -4 / 100], abs=1e-9)


def test_ciou_holds_its_weight_fixed():
    a, b = Box(0, 0, 4, 2), Box(1, 1, 5.5, 5)
    turn = 8 / np.pi**2 * (np.arctan(b.aspect) - np.arctan(a.aspect)) / (b.width**2 + b.height**2)
    extra = np.subtract(gradient("ciou", a, b), gradient("diou", a, b))
    assert extra == approx(Overlap(a, b).aspect_weight * turn * np.array([0, 0, b.height, -b.width]), abs=1e-7)


def test_from_afar_iou_stands_still():
    assert advance("iou", TRUTH, FAR) == FAR


@pytest.mark.parametrize("name", LOSSES[1:])
def test_from_afar_the_others_grow_and_arrive(name):
    assert advance(name, TRUTH, FAR).area > FAR.area or name == "eiou"
    assert arrivals(name, FAR) < MOVES


def test_round_the_truth_giou_moves_as_iou_does():
    start = Box(200, 60, 440, 260)
    assert advance("giou", TRUTH, start) == approx(advance("iou", TRUTH, start))
    assert advance("iou", TRUTH, start).centre == approx(start.centre)
    assert advance("diou", TRUTH, start).centre[0] > start.centre[0]


def test_no_loss_wins_from_every_start():
    random = np.random.default_rng(0)
    starts = Box.around(*random.uniform((200, 100, 20, 20), (480, 300, 200, 200), (60, 4)).T)
    times = np.array([arrivals(name, starts) for name in LOSSES])
    assert (times > times.min(axis=0)).any(axis=1).all()
