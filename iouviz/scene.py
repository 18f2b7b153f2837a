"""Two boxes and how they are shown: the whole state of the Playground, and what a link or a figure holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from iouviz.errors import InputError
from iouviz.formats import FORMATS, Format, Size, check_boxes
from iouviz.geometry import Box, Overlap, enclose
from iouviz.rotated import overlap_of
from iouviz.variants import VARIANTS, Variant

Side: TypeAlias = Literal["a", "b"]
SIDES: tuple[Side, Side] = ("a", "b")
USUAL_THRESHOLDS = (0.5, 0.75)


def tidy(numbers: Sequence[float], digits: int = 13) -> list[float]:
    """Drop the float noise that converting leaves, so that 99.99999999999997 is 100 again."""
    decimals = digits - math.ceil(math.log10(max(map(abs, numbers)) or 1))
    return [round(float(number), decimals) + 0.0 for number in numbers]


def tidied(box: Box) -> Box:
    x1, y1, x2, y2 = tidy(box[:4])
    return Box(x1, y1, x2, y2, float(box.angle))


@dataclass(frozen=True)
class Scene:
    """Boxes are held as corners in pixels whatever the format, so changing format can't make them drift."""

    a: Box = Box(120.0, 80.0, 380.0, 290.0)  # noqa: RUF009
    b: Box = Box(200.0, 150.0, 520.0, 330.0)  # noqa: RUF009
    format: Format = FORMATS["xyxy"]
    variant: Variant = VARIANTS["iou"]
    size: Size = (640, 480)
    inclusive: bool = False
    threshold: float = 0.6
    value_map: bool = False
    photo: str | None = None  # a sample's name

    def box(self, side: Side) -> Box:
        """An upright format shows a turned box as its hull. The angle is kept for when cxcywha is chosen again."""
        box = self.a if side == "a" else self.b
        return box if self.format.rotated or not box.angle else tidied(box.hull)

    def numbers(self, side: Side) -> list[float]:
        """The box as written in the scene's format."""
        numbers = self.format.write(self.box(side), self.size)
        return [*tidy(numbers[:4], 15), *map(float, numbers[4:])]

    @property
    def counts_pixels(self) -> bool:
        return self.inclusive and not self.format.rotated

    def drawn(self, side: Side) -> Box:
        """The area that the box covers."""
        return self.box(side).counting_pixels() if self.counts_pixels else self.box(side)

    @property
    def overlap(self) -> Overlap:
        return overlap_of(self.drawn("a"), self.drawn("b"), rotated=self.format.rotated)

    @property
    def bounds(self) -> Box:
        """The upright box that holds the whole picture."""
        overlap = self.overlap
        xs, ys = zip(*overlap.in_image(overlap.enclosing.corners), strict=True)
        return enclose(Box(min(xs), min(ys), max(xs), max(ys)), self.drawn("b").hull)

    def with_box(self, side: Side, box: Box) -> "Scene":
        return replace(self, a=box) if side == "a" else replace(self, b=box)

    def with_drawn(self, side: Side, box: Box) -> "Scene":
        """The inverse of `drawn`."""
        x1, y1, x2, y2 = box.x1, box.y1, box.x2 - self.counts_pixels, box.y2 - self.counts_pixels
        return self.with_box(side, tidied(Box(x1, y1, max(x1, x2), max(y1, y2), box.angle)))

    def with_numbers(self, side: Side, numbers: Sequence[float], format: Format | None = None) -> "Scene":
        """Set a box from numbers in the scene's format, or in another."""
        format = format or self.format
        row = check_boxes(numbers, format, f"Box {side.upper()}")
        if row.ndim != 1:
            raise InputError(f"Box {side.upper()} must be one box: {', '.join(format.fields)}.")
        return self.with_box(side, tidied(format.read(row.tolist(), self.size)))

    def reread(self, side: Side, numbers: Sequence[float], format: Format) -> "Scene":
        """Keep one box's numbers and take them to be in another format. The other box stays where it is."""
        numbers = [*numbers, 0.0][: len(format.fields)]
        return replace(self, format=format).with_numbers(side, numbers)

    def with_size(self, size: Size) -> "Scene":
        """Change the image's size and keep the numbers, so normalised boxes stretch with it."""
        resized = replace(self, size=size)
        if self.format.normalised:
            for side in SIDES:
                resized = resized.with_numbers(side, self.numbers(side))
        return resized
