"""Changes to where boxes are, each with the line of Python that makes it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from iouviz.detections import Dataset, Detections, Side
from iouviz.doctor.findings import Mend
from iouviz.formats import FORMATS, Floats
from iouviz.geometry import Box, Number, ratio
from iouviz.readers.sizes import image_sizes

Shift: TypeAlias = Callable[[Box, Number, Number], Box]  # boxes, and their images' width and height


class Move(NamedTuple):
    shift: Shift
    code: str  # an expression in `boxes`, `w` and `h`
    pointwise: bool = True  # it moves every point of the image, so outlines go with their boxes

    @property
    def needs_size(self) -> bool:
        return bool(np.isnan(self.shift(Box(0.0, 0.0, 1.0, 1.0), np.nan, np.nan)).any())

    def then(self, second: "Move") -> "Move":
        return Move(
            lambda box, w, h: second.shift(self.shift(box, w, h), w, h),
            second.code.replace("boxes", self.code),
            self.pointwise and second.pointwise,
        )

    def mend(self, side: Side) -> Mend:
        return Mend(side, f"boxes = {self.code}", partial(_apply, self, side))


def affine(box: Box, x_scale: Number, y_scale: Number, dx: Number = 0.0, dy: Number = 0.0) -> Box:
    return Box(box.x1 * x_scale + dx, box.y1 * y_scale + dy, box.x2 * x_scale + dx, box.y2 * y_scale + dy)


def reread(read_as: str, really: str) -> Move:
    """Go back to the file's four numbers, and read them in another layout."""
    code = "boxes" if read_as == "xyxy" else f'iouviz.convert(boxes, "xyxy", "{read_as}")'
    return Move(
        lambda box, w, h: FORMATS[really].read(FORMATS[read_as].write(box)),
        code if really == "xyxy" else f'iouviz.convert({code}, "{really}", "xyxy")',
        pointwise=False,
    )


def _apply(move: Move, side: Side, dataset: Dataset) -> Dataset:
    boxes = dataset.side(side)
    w, h = image_sizes(boxes)
    moved = np.column_stack(move.shift(boxes.box, w, h)[:4])
    # Where the move needs a size that the image lacks, the box stays as it was.
    movable = np.isfinite(moved).all(axis=1)
    mended = replace(boxes, xyxy=np.where(movable[:, None], moved, boxes.xyxy))
    if move.pointwise:
        mended = _bring_along(mended, boxes, move, w, h)
    elif boxes.area is not None:
        # An area that was only ever width × height was as wrong as the box.
        mended = replace(mended, area=np.where(np.isclose(boxes.area, boxes.box.area), mended.box.area, boxes.area))
    return dataset.with_side(side, mended)


def _bring_along(mended: Detections, old: Detections, move: Move, w: Floats, h: Floats) -> Detections:
    """Areas, turned boxes and outlines follow their boxes."""

    def carry(x: Number, y: Number, rows: Number = slice(None)) -> tuple[Number, Number]:
        point = move.shift(Box(x, y, x, y), w[rows], h[rows])
        return np.where(np.isnan(point.x1), x, point.x1), np.where(np.isnan(point.y1), y, point.y1)

    def carry_outline(row: int, outline: Any) -> Any:
        if not isinstance(outline, list):
            return outline  # a mask is tied to its own grid of pixels
        return [
            np.column_stack(carry(np.array(flat[::2]), np.array(flat[1::2]), row)).ravel().tolist() for flat in outline
        ]

    if old.area is not None:
        mended = replace(mended, area=old.area * ratio(mended.box.area, old.box.area))
    if old.cxcywha is not None:
        first, second, third, _ = (np.array(carry(x, y)) for x, y in Box.around(*old.cxcywha.T).corners)
        along, across = second - first, third - second
        angle = np.degrees(np.arctan2(along[1], along[0]))
        turned = np.column_stack([*(first + third) / 2, np.hypot(*along), np.hypot(*across), angle])
        mended = replace(mended, cxcywha=turned)
    if old.outlines is not None:
        outlines = (carry_outline(row, outline) for row, outline in enumerate(old.outlines))
        mended = replace(mended, outlines=np.fromiter(outlines, dtype=object, count=len(old)))
    return mended
