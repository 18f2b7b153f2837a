"""The exact overlap of turned boxes and outlines, with no special cases.

Clipping one polygon against another breaks when edges nearly coincide, which is what a good prediction does.
Integrating round the outline is continuous in every coordinate, so it has no such cases.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from iouviz.geometry import Box, Number, Overlap, Point, clamp, enclose, ratio, turn

_ROUNDING = 8 * np.finfo(float).eps


def edges(outline: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(outline, [*outline[1:], outline[0]], strict=True))


def fraction(start: Number, end: Number, target: Number) -> Number:
    """How far along the way from start to end the target lies, kept within 0 and 1."""
    return clamp(ratio(target - start, end - start), 0.0, 1.0)


def swept_area(start: Point, end: Point, box: Box) -> Number:
    """One edge's share of the integral of clamp(x) d clamp(y), which round an outline is its area inside the box."""
    (x0, y0), (x1, y1) = start, end
    top, bottom = clamp(y0, box.y1, box.y2), clamp(y1, box.y1, box.y2)
    run = x1 - x0
    first, last = x0 + run * fraction(y0, y1, top), x0 + run * fraction(y0, y1, bottom)
    # Along this piece clamp(x) stays at `entering`, moves evenly to `leaving`, and stays there.
    entering, leaving = clamp(first, box.x1, box.x2), clamp(last, box.x1, box.x2)
    midway = (fraction(first, last, entering) + fraction(first, last, leaving)) / 2
    return (bottom - top) * (leaving + (entering - leaving) * midway)


def area_inside(outline: Sequence[Point], box: Box) -> Number:
    """The area of a simple polygon that lies within an upright box.

    >>> float(area_inside([(0, 0), (4, 0), (0, 4)], Box(0, 0, 2, 2)))
    4.0
    """
    shares = [swept_area(start, end, box) for start, end in edges(outline)]
    area = abs(sum(shares))
    # Shapes that are apart cancel to rounding noise, and must score exactly 0.
    return np.where(area > _ROUNDING * sum(abs(share) for share in shares), area, 0.0)


class RotatedOverlap(Overlap):
    """The overlap of turned boxes, measured along A's axes from A's centre.

    B is first rewritten with its angle within 45° of A's, so a box scores the same however it is written.
    """

    def __init__(self, a: Box, b: Box) -> None:
        self._frame = a
        quarters = np.floor((b.angle - a.angle) / 90 + 0.5)
        swapped = np.floor(quarters / 2) * 2 != quarters
        width, height = np.where(swapped, b.height, b.width), np.where(swapped, b.width, b.height)
        (ax, ay), (bx, by) = a.centre, b.centre
        [centre] = turn([(bx - ax, by - ay)], -a.angle)
        super().__init__(
            Box.around(0.0, 0.0, a.width, a.height),
            Box.around(*centre, width, height, b.angle - a.angle - 90 * quarters),
        )

    def in_image(self, points: list[Point]) -> list[Point]:
        return turn(points, self._frame.angle, self._frame.centre)

    @cached_property
    def intersection(self) -> Number:
        return np.minimum(area_inside(self.b.corners, self.a), np.minimum(self.a.area, self.b.area))

    @cached_property
    def enclosing(self) -> Box:
        return enclose(self.a, self.b.hull)


def overlap_of(a: Box, b: Box, *, rotated: bool) -> Overlap:
    return RotatedOverlap(a, b) if rotated else Overlap(a, b)
