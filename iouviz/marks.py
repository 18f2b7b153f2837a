"""What a picture is made of. The canvas draws these marks from traced symbols, and Matplotlib from floats."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from iouviz.geometry import Number, Overlap, Point
from iouviz.palette import Role

Stroke: TypeAlias = Literal["solid", "dashed", "dotted", "thin"]


class Line(NamedTuple):
    paths: Sequence[Sequence[Point]]
    role: Role
    stroke: Stroke = "solid"
    closed: bool = False
    shown: Number = True


class Area(NamedTuple):
    """A filled region. A ring that runs the other way round cuts a hole."""

    paths: Sequence[Sequence[Point]]
    role: Role
    fill: Literal["tint", "hatch"] = "tint"
    shown: Number = True


class Dot(NamedTuple):
    at: Point
    role: Role
    shown: Number = True


class Label(NamedTuple):
    at: Point
    text: str  # in `iouviz.markup`'s notation
    role: Role
    side: tuple[int, int] = (0, 0)  # where it sits from the point: (1, -1) is right of it and above
    grabs: str | None = None  # the box that it is the tag of, and that it drags
    shown: Number = True


Mark: TypeAlias = Line | Area | Dot | Label


class Drawing(NamedTuple):
    """Marks, from back to front, and the values that text may name."""

    marks: Sequence[Mark]
    overlap: Overlap | None = None
    values: Mapping[str, Number] = {}

    def value(self, name: str) -> Number:
        """One of `values`, or else a part of the overlap, such as "giou" or "enclosing.area"."""
        return self.values[name] if name in self.values else attrgetter(name)(self.overlap)
