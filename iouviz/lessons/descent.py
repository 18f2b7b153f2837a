"""Gradient descent of a box on each IoU loss. One move has no branches, so the browser can repeat it."""

import numpy as np

from iouviz.geometry import Box, Number, Overlap
from iouviz.variants import VARIANTS

MOVES = 300
ARRIVED = 0.9  # the IoU at which a box has reached the truth
_RATE = 0.07  # in units of the truth's area
_NUDGE = 1e-3  # pixels either way, for central differences
_LEAST_SIDE = 1.0


def loss(name: str, a: Box, b: Box) -> Number:
    return 1 - VARIANTS[name].of(Overlap(a, b))


def gradient(name: str, a: Box, b: Box) -> list[Number]:
    """The slope of the loss in B's centre x, centre y, width and height."""
    numbers, weight = (*b.centre, b.width, b.height), Overlap(a, b).aspect_weight

    def nudged(which: int, by: float) -> Number:
        overlap = Overlap(a, Box.around(*(x + by if index == which else x for index, x in enumerate(numbers))))
        if name == "ciou":
            overlap.aspect_weight = weight  # α is a constant in training
        return 1 - VARIANTS[name].of(overlap)

    return [(nudged(which, _NUDGE) - nudged(which, -_NUDGE)) / (2 * _NUDGE) for which in range(4)]


def advance(name: str, a: Box, b: Box) -> Box:
    """B after one more move downhill. These losses are steepest at the truth, so moves shorten as IoU rises."""
    rate = _RATE * a.area * (1 - Overlap(a, b).iou)
    numbers = (*b.centre, b.width, b.height)
    x, y, width, height = (number - rate * slope for number, slope in zip(numbers, gradient(name, a, b), strict=True))
    return Box.around(x, y, np.maximum(width, _LEAST_SIDE), np.maximum(height, _LEAST_SIDE))


def has_arrived(a: Box, b: Box) -> Number:
    return Overlap(a, b).iou >= ARRIVED
