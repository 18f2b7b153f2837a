"""Plain-words readings of a pair's numbers. They are rules of thumb, and branch-free like the geometry."""

from collections.abc import Callable
from typing import NamedTuple

from iouviz.geometry import Number, Overlap

NEAR = 0.1  # the normalised distance below which a small object passes


class Reading(NamedTuple):
    text: str
    applies: Callable[[Overlap], Number]


READINGS = {
    "off_centre": Reading("B covers A but is off centre.", lambda pair: (pair.iou > 0.8) & (pair.distance > 5)),
    "wrong_shape": Reading("Right place, wrong shape.", lambda pair: (pair.iou > 0.7) & (pair.aspect_error > 0.3)),
    "near": Reading(
        f"Normalised distance is below {NEAR}: a pass for a small object.",
        lambda pair: (pair.normalised_distance < NEAR) & (pair.a.area > 0),
    ),
    "no_area": Reading(
        "A box with no area has IoU 0 with everything.", lambda pair: (pair.a.area == 0) | (pair.b.area == 0)
    ),
}
