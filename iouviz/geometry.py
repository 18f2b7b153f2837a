"""The overlap of two boxes, and every IoU variant.

Coordinates are continuous pixels, x to the right and y down. Nothing here branches on a value, so the same lines
serve one pair, broadcast over a million, and run in the browser (see `iouviz.tracing`).
"""

from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Number: TypeAlias = Any  # a float, an array of floats or a traced symbol
Point: TypeAlias = tuple[Number, Number]


def ratio(top: Number, bottom: Number) -> Number:
    """top / bottom, and 0 where bottom is 0. An epsilon in the divisor would skew tiny boxes."""
    return top / np.where(bottom == 0, np.inf, bottom)


def clamp(value: Number, low: Number, high: Number) -> Number:
    return np.minimum(np.maximum(value, low), high)


def turn(points: list[Point], degrees: Number, origin: Point = (0.0, 0.0)) -> list[Point]:
    """Turn points clockwise about (0, 0), then move (0, 0) to `origin`."""
    radians = degrees * (np.pi / 180)
    cos, sin = np.cos(radians), np.sin(radians)
    return [(origin[0] + (x * cos - y * sin), origin[1] + (x * sin + y * cos)) for x, y in points]


class Box(NamedTuple):
    """Top-left and bottom-right corners, before the box is turned `angle` degrees clockwise about its centre."""

    x1: Number
    y1: Number
    x2: Number
    y2: Number
    angle: Number = 0.0

    @classmethod
    def around(cls, cx: Number, cy: Number, width: Number, height: Number, angle: Number = 0.0) -> "Box":
        return cls(cx - width / 2, cy - height / 2, cx + width / 2, cy + height / 2, angle)

    @classmethod
    def of(cls, rows: Number) -> "Box":
        """From an array of shape (..., 4), or (..., 5) with the angle last."""
        return cls(*np.moveaxis(rows, -1, 0))

    @property
    def width(self) -> Number:
        return self.x2 - self.x1

    @property
    def height(self) -> Number:
        return self.y2 - self.y1

    @property
    def area(self) -> Number:
        return self.width * self.height

    @property
    def aspect(self) -> Number:
        return ratio(self.width, self.height)

    @property
    def centre(self) -> Point:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    @property
    def corners(self) -> list[Point]:
        """The four corners as turned, clockwise from the top left."""
        x, y = self.width / 2, self.height / 2
        return turn([(-x, -y), (x, -y), (x, y), (-x, y)], self.angle, self.centre)

    @property
    def hull(self) -> "Box":
        """The smallest upright box that holds this one."""
        radians = self.angle * (np.pi / 180)
        cos, sin = abs(np.cos(radians)), abs(np.sin(radians))
        # As a margin, so that an upright box comes back to the last bit.
        margin_x = (self.width * (cos - 1) + self.height * sin) / 2
        margin_y = (self.height * (cos - 1) + self.width * sin) / 2
        return Box(self.x1 - margin_x, self.y1 - margin_y, self.x2 + margin_x, self.y2 + margin_y)

    def touches_edge(self, width: Number, height: Number) -> Number:
        """Whether an upright box reaches the edge of an image of this size, so that its object is likely cut off."""
        return (self.x1 <= 0) | (self.y1 <= 0) | (self.x2 >= width) | (self.y2 >= height)

    def counting_pixels(self) -> "Box":
        """The area covered under the +1 convention, where (x2, y2) names the last pixel inside."""
        return self._replace(x2=self.x2 + 1, y2=self.y2 + 1)


def enclose(a: Box, b: Box) -> Box:
    """The smallest box that holds two upright boxes."""
    return Box(np.minimum(a.x1, b.x1), np.minimum(a.y1, b.y1), np.maximum(a.x2, b.x2), np.maximum(a.y2, b.y2))


class Overlap:
    """The named parts of the overlap of upright boxes A (the truth) and B (the prediction), computed on demand.

    >>> overlap = Overlap(Box(0, 0, 4, 2), Box(1, 1, 4, 5))
    >>> float(overlap.intersection), float(overlap.union), round(float(overlap.giou), 4)
    (3.0, 17.0, 0.0265)
    """

    def __init__(self, a: Box, b: Box) -> None:
        self.a, self.b = a, b

    def in_image(self, points: list[Point]) -> list[Point]:
        """Where points measured along A's axes lie in the image."""
        return points

    # Areas

    @property
    def shared(self) -> Box:
        """The intersection's box. Its corners cross when A and B are apart."""
        a, b = self.a, self.b
        return Box(np.maximum(a.x1, b.x1), np.maximum(a.y1, b.y1), np.minimum(a.x2, b.x2), np.minimum(a.y2, b.y2))

    @cached_property
    def intersection(self) -> Number:
        shared = self.shared
        return np.maximum(shared.width, 0.0) * np.maximum(shared.height, 0.0)

    @cached_property
    def union(self) -> Number:
        return self.a.area + self.b.area - self.intersection

    @cached_property
    def enclosing(self) -> Box:
        return enclose(self.a, self.b)

    @property
    def empty(self) -> Number:
        """The area of the enclosing box that neither box covers."""
        return np.maximum(self.enclosing.area - self.union, 0.0)

    # Distances

    @cached_property
    def offset(self) -> Point:
        """From A's centre to B's."""
        (ax, ay), (bx, by) = self.a.centre, self.b.centre
        return bx - ax, by - ay

    @cached_property
    def distance_squared(self) -> Number:
        dx, dy = self.offset
        return dx * dx + dy * dy

    @property
    def diagonal_squared(self) -> Number:
        return np.square(self.enclosing.width) + np.square(self.enclosing.height)

    @property
    def distance(self) -> Number:
        return np.sqrt(self.distance_squared)

    @property
    def normalised_distance(self) -> Number:
        return ratio(self.distance, np.sqrt(self.a.area))

    # Shapes

    @property
    def width_gap(self) -> Number:
        return abs(self.b.width - self.a.width)

    @property
    def height_gap(self) -> Number:
        return abs(self.b.height - self.a.height)

    @property
    def aspect_error(self) -> Number:
        return ratio(abs(self.b.aspect - self.a.aspect), self.a.aspect)

    @cached_property
    def aspect_gap(self) -> Number:
        """CIoU's v: how far the two diagonals' slopes differ, from 0 to 1."""
        return 4 / np.pi**2 * np.square(np.arctan(self.a.aspect) - np.arctan(self.b.aspect))

    @cached_property
    def aspect_weight(self) -> Number:
        """CIoU's α. As in torchvision it applies at every IoU; the paper switches it off below 0.5."""
        return ratio(self.aspect_gap, 1 - self.iou + self.aspect_gap)

    @property
    def distance_cost(self) -> Number:
        """SIoU's D: the centres' offset along each axis, weighted by the direction between them."""
        dx, dy = self.offset
        weight = 2 - ratio(2 * abs(dx * dy), self.distance_squared)
        along_x, along_y = ratio(dx, self.enclosing.width), ratio(dy, self.enclosing.height)
        return 2 - np.exp(-weight * np.square(along_x)) - np.exp(-weight * np.square(along_y))

    @property
    def shape_cost(self) -> Number:
        """SIoU's S: the differences in width and in height."""
        wider = ratio(self.width_gap, np.maximum(self.a.width, self.b.width))
        taller = ratio(self.height_gap, np.maximum(self.a.height, self.b.height))
        return np.square(np.square(1 - np.exp(-wider))) + np.square(np.square(1 - np.exp(-taller)))

    # Variants

    @cached_property
    def iou(self) -> Number:
        return ratio(self.intersection, self.union)

    @property
    def giou(self) -> Number:
        return self.iou - ratio(self.empty, self.enclosing.area)

    @property
    def diou(self) -> Number:
        return self.iou - ratio(self.distance_squared, self.diagonal_squared)

    @property
    def ciou(self) -> Number:
        return self.diou - self.aspect_weight * self.aspect_gap

    @property
    def eiou(self) -> Number:
        wider, taller = ratio(self.width_gap, self.enclosing.width), ratio(self.height_gap, self.enclosing.height)
        return self.diou - np.square(wider) - np.square(taller)

    @property
    def siou(self) -> Number:
        return self.iou - (self.distance_cost + self.shape_cost) / 2

    @property
    def dice(self) -> Number:
        return ratio(2 * self.intersection, self.a.area + self.b.area)

    @property
    def ioa(self) -> Number:
        return ratio(self.intersection, self.b.area)
