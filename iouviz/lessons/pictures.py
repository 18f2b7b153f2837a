"""Pieces that lessons build their drawings from. None has a branch on a value."""

from collections.abc import Iterable, Sequence

import numpy as np

from iouviz.diagram import box_marks, intersection_area, pair_marks
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Axis, Chart
from iouviz.marks import Dot, Drawing, Label, Line, Mark, Stroke
from iouviz.palette import Role
from iouviz.rounding import decimals_needed
from iouviz.variants import VARIANTS

THRESHOLD = 0.5


def pair(a: Box, b: Box, pixel: Number, *parts: str, marks: Iterable[Mark] = (), **values: Number) -> Drawing:
    """Two boxes and their intersection, with any of `iouviz.diagram.PARTS`, further marks and named values."""
    overlap = Overlap(a, b)
    drawn = pair_marks(a, b, overlap, pixel, parts) if parts else plain_pair(a, b, overlap)
    return Drawing([*drawn, *marks], overlap, verdict("iou", overlap.iou) | values)


def plain_pair(a: Box, b: Box, overlap: Overlap, tags: tuple[str, str] = ("A", "B")) -> list[Mark]:
    return [intersection_area(overlap), *box_marks(a, "a", tags[0]), *box_marks(b, "b", tags[1])]


def verdict(name: str, iou: Number, threshold: Number = THRESHOLD) -> dict[str, Number]:
    """An IoU, with enough decimals to stay on its side of the threshold, and whether it is a hit or a miss."""
    return {
        name: iou,
        f"{name}_decimals": decimals_needed(iou, [threshold]),
        f"{name}_hits": iou >= threshold,
        f"{name}_misses": iou < threshold,
    }


def outline(box: Box, role: Role, stroke: Stroke = "solid", shown: Number = True) -> Line:
    return Line([box.corners], role, stroke, closed=True, shown=shown)


def moved(box: Box, dx: Number, dy: Number = 0.0) -> Box:
    return Box(box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy, box.angle)


def scaled(box: Box, across: Number, down: Number) -> Box:
    return Box(box.x1 * across, box.y1 * down, box.x2 * across, box.y2 * down)


def inside(inner: Box, outer: Box) -> Number:
    return (inner.x1 >= outer.x1) & (inner.y1 >= outer.y1) & (inner.x2 <= outer.x2) & (inner.y2 <= outer.y2)


def pick(knob: Number, options: Sequence[Number], at: Iterable[float] | None = None) -> Number:
    """The option for a knob's value. They belong to the rising values `at`, by default 0, 1, 2…

    A lesson uses it to look up what the library gives at each stop of a slider.

    >>> float(pick(0.3, [10, 20, 30], at=[0.1, 0.3, 0.5]))
    20.0
    """
    stops = list(range(len(options)) if at is None else at)
    chosen = options[0]
    for index, option in enumerate(options[1:]):
        plain = all(isinstance(each, float | np.generic) for each in (option, options[index]))
        if not (plain and option == options[index]):
            chosen = np.where(knob > (stops[index] + stops[index + 1]) / 2, option, chosen)
    return chosen


def pick_box(knob: Number, options: Sequence[Box]) -> Box:
    return Box(*(pick(knob, numbers) for numbers in zip(*options, strict=True)))


def slide_chart(x: Axis, ticks: Sequence[float], *names: str) -> Chart:
    """One or two variants as B slides from side to side, with a dot where it is now."""
    first, last = x.ticks[0], x.ticks[-1]

    def draw(a: Box, b: Box, pixel: Number) -> list[Mark]:
        offset = Overlap(a, b).offset[0]
        shifts = np.linspace(first, last, 41)
        level = Box.around(a.centre[0], b.centre[1], b.width, b.height)
        slid = [Overlap(a, moved(level, shift)) for shift in shifts]
        marks: list[Mark] = []
        styles: list[tuple[Role, Stroke, str, int]] = [("overlap", "solid", "—", 1), ("penalty", "dashed", "- -", -1)]
        for name, (role, stroke, key, side) in zip(names, styles, strict=False):
            variant = VARIANTS[name]
            curve = [(shift, variant.of(each)) for shift, each in zip(shifts, slid, strict=True)]
            marks += [
                Line([curve], role, stroke),
                Label((first if side > 0 else last, ticks[-1]), f"{key} {variant.label}", role, (side, 1)),
                Dot((offset, variant.of(Overlap(a, b))), role, shown=(offset >= first) & (offset <= last)),
            ]
        return marks

    return Chart(x, Axis("Value", ticks), draw)
