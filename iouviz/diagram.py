"""The picture of two boxes: the intersection, the union's outline and the parts of each variant.

Like the geometry it has no branches on values. `pixel` is the length of one screen pixel in the boxes' units.
"""

from collections.abc import Callable, Iterable

import numpy as np

from iouviz.geometry import Box, Number, Overlap, Point, clamp, turn
from iouviz.marks import Area, Dot, Label, Line, Mark
from iouviz.palette import Role
from iouviz.rotated import edges, fraction

_UNION_MARGIN = 6  # screen pixels between the boxes and the union's outline


def pair_marks(a: Box, b: Box, overlap: Overlap, pixel: Number, parts: Iterable[str] = ()) -> list[Mark]:
    """Both boxes, their intersection and union, and any of `PARTS`."""
    marks = [
        union_outline(overlap, pixel),
        *(mark for part in parts for mark in PARTS[part](overlap, pixel)),
        *box_marks(a, "a", "A"),
        *box_marks(b, "b", "B"),
        intersection_area(overlap),
    ]
    return sorted(marks, key=lambda mark: (Area, Line, Dot, Label).index(type(mark)))


def box_marks(box: Box, role: Role, tag: str, name: str | None = None) -> list[Mark]:
    """A truth is solid and tagged at the top left, a prediction dashed and tagged at the bottom right."""
    corners, truth = box.corners, role == "a"
    return [
        Area([corners], role),
        Line([corners], role, "solid" if truth else "dashed", closed=True),
        Label(corners[0 if truth else 2], tag, role, (1, -1) if truth else (-1, 1), grabs=name or role),
    ]


def intersection_area(overlap: Overlap) -> Area:
    """B's outline pressed into A. The stretches that run along A's border enclose nothing."""
    a, outline = overlap.a, []
    for start, end in edges(overlap.b.corners):
        (enter_x, leave_x), (enter_y, leave_y) = _crossings(start, end, a)
        middle = np.maximum(enter_x, enter_y), np.minimum(leave_x, leave_y)
        stops = (
            0.0,
            np.minimum(enter_x, enter_y),
            np.minimum(*middle),
            np.maximum(*middle),
            np.maximum(leave_x, leave_y),
        )
        outline += [_along(start, end, stop) for stop in stops]
    pressed = [(clamp(x, a.x1, a.x2), clamp(y, a.y1, a.y2)) for x, y in outline]
    return Area([overlap.in_image(pressed)], "overlap", "hatch", shown=overlap.intersection > 0)


def union_outline(overlap: Overlap, pixel: Number) -> Line:
    """A line just outside both boxes: the stretches of each one's border that the other doesn't cover."""
    margin = _UNION_MARGIN * pixel
    a = Box.around(*overlap.a.centre, overlap.a.width + 2 * margin, overlap.a.height + 2 * margin)
    # B's margin is a hair wider, so that where the borders coincide one of them is drawn.
    b = Box.around(0.0, 0.0, overlap.b.width + 2.01 * margin, overlap.b.height + 2.01 * margin)
    (cx, cy), angle = overlap.b.centre, overlap.b.angle
    a_from_b = turn([(x - cx, y - cy) for x, y in a.corners], -angle)
    paths = [turn(path, angle, (cx, cy)) for path in _outside(a_from_b, b)]
    paths += _outside(turn(b.corners, angle, (cx, cy)), a)
    return Line([overlap.in_image(path) for path in paths], "union", "thin")


def _along(start: Point, end: Point, share: Number) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _crossings(start: Point, end: Point, box: Box) -> list[tuple[Number, Number]]:
    """How far along a segment it enters and leaves the box's span, in x and then in y."""
    spans = []
    for begin, finish, low, high in zip(start, end, (box.x1, box.y1), (box.x2, box.y2), strict=True):
        first, second = fraction(begin, finish, low), fraction(begin, finish, high)
        level_within = (begin == finish) & (low <= begin) & (begin <= high)
        spans.append((np.minimum(first, second), np.where(level_within, 1.0, np.maximum(first, second))))
    return spans


def _outside(outline: list[Point], box: Box) -> list[list[Point]]:
    paths = []
    for start, end in edges(outline):
        (enter_x, leave_x), (enter_y, leave_y) = _crossings(start, end, box)
        enter = np.maximum(enter_x, enter_y)
        leave = np.maximum(np.minimum(leave_x, leave_y), enter)
        paths += [[start, _along(start, end, enter)], [_along(start, end, leave), end]]
    return paths


def _enclosing(overlap: Overlap, pixel: Number) -> list[Mark]:
    corners = overlap.in_image(overlap.enclosing.corners)
    return [Line([corners], "penalty", "dotted", closed=True), Label(corners[1], "C", "penalty", (1, -1))]


def _empty(overlap: Overlap, pixel: Number) -> list[Mark]:
    holes = [overlap.in_image(box.corners)[::-1] for box in (overlap.a, overlap.b)]
    # The intersection is cut out twice, so it is put back once.
    return [Area([overlap.in_image(overlap.enclosing.corners), *holes, *intersection_area(overlap).paths], "penalty")]


def _centres(overlap: Overlap, pixel: Number) -> list[Mark]:
    start, end = overlap.in_image([overlap.a.centre, overlap.b.centre])
    label = Label(_along(start, end, 0.5), "ρ", "penalty", shown=overlap.distance > 44 * pixel)
    return [Line([[start, end]], "penalty"), Dot(start, "a"), Dot(end, "b"), label]


def _diagonal(overlap: Overlap, pixel: Number) -> list[Mark]:
    # Of the two diagonals, the one that crosses the centre line, so that neither hides the other.
    box, (dx, dy) = overlap.enclosing, overlap.offset
    falling = dx * dy >= 0
    ends = [(box.x1, np.where(falling, box.y2, box.y1)), (box.x2, np.where(falling, box.y1, box.y2))]
    start, end = overlap.in_image(ends)
    return [Line([[start, end]], "penalty", "dotted"), Label(_along(start, end, 0.1), "c", "penalty")]


def _legs(overlap: Overlap, pixel: Number) -> list[Mark]:
    (ax, ay), (bx, by) = overlap.a.centre, overlap.b.centre
    return [Line([overlap.in_image([(ax, ay), (bx, ay), (bx, by)])], "penalty", "dotted")]


def _slopes(overlap: Overlap, pixel: Number) -> list[Mark]:
    """The wedge between B's diagonal and one as steep as A's, which is the angle that CIoU's v measures."""
    a, b = overlap.a, overlap.b
    reach = 0.3 * np.sqrt(np.square(b.width) + np.square(b.height))
    slopes = np.arctan(a.aspect), np.arctan(b.aspect)
    tips = [(b.width / 2 - reach * np.sin(slope), b.height / 2 - reach * np.cos(slope)) for slope in slopes]
    corner, like_a, like_b = overlap.in_image(turn([(b.width / 2, b.height / 2), *tips], b.angle, b.centre))
    return [
        Area([[corner, like_a, like_b]], "penalty", "hatch"),
        Line([[corner, like_a]], "a", "thin"),
        Line([[corner, like_b]], "b", "thin"),
        Label(_along(like_a, like_b, 0.5), "v", "penalty", (-1, -1), shown=reach > 30 * pixel),
    ]


def _sizes(overlap: Overlap, pixel: Number) -> list[Mark]:
    """A's size laid on B from its corner, and how much each side differs."""
    a, b = overlap.a, overlap.b
    left, top, right, bottom = -b.width / 2, -b.height / 2, b.width / 2, b.height / 2

    def placed(points: list[Point]) -> list[Point]:
        return overlap.in_image(turn(points, b.angle, b.centre))

    inset = 14 * pixel
    wider = placed([(left + a.width, top + inset), (right, top + inset)])
    taller = placed([(left + inset, top + a.height), (left + inset, bottom)])
    return [
        Line([placed(Box(left, top, left + a.width, top + a.height).corners)], "a", "thin", closed=True),
        Line([wider, taller], "penalty"),
        Label(_along(wider[0], wider[1], 0.5), "Δw", "penalty", (0, 1), shown=overlap.width_gap > 0),
        Label(_along(taller[0], taller[1], 0.5), "Δh", "penalty", (1, 0), shown=overlap.height_gap > 0),
    ]


PARTS: dict[str, Callable[[Overlap, Number], list[Mark]]] = {
    "enclosing": _enclosing,
    "empty": _empty,
    "centres": _centres,
    "diagonal": _diagonal,
    "legs": _legs,
    "slopes": _slopes,
    "sizes": _sizes,
}
