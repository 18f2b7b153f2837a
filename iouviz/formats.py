"""Coordinate formats, to and from corners, and the checks that boxes pass on their way in."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from iouviz.errors import InputError, choose, quote
from iouviz.geometry import Box, Number

Floats: TypeAlias = NDArray[np.float64]
Size: TypeAlias = tuple[float, float]  # width, height

# Far above any image or map, and low enough that no area overflows.
LARGEST_COORDINATE = 1e15


class Layout(NamedTuple):
    """What the numbers of a box mean, whatever their unit."""

    fields: tuple[str, ...]
    read: Callable[..., Box]
    write: Callable[[Box], tuple[Number, ...]]


_CORNERS = Layout(("x1", "y1", "x2", "y2"), Box, lambda box: box[:4])
_Y_FIRST = Layout(
    ("y1", "x1", "y2", "x2"),
    lambda y1, x1, y2, x2: Box(x1, y1, x2, y2),
    lambda box: (box.y1, box.x1, box.y2, box.x2),
)
_TOP_LEFT = Layout(
    ("left", "top", "width", "height"),
    lambda x, y, width, height: Box(x, y, x + width, y + height),
    lambda box: (box.x1, box.y1, box.width, box.height),
)
_CENTRE = Layout(
    ("centre x", "centre y", "width", "height"), Box.around, lambda box: (*box.centre, box.width, box.height)
)
_TURNED = Layout((*_CENTRE.fields, "angle"), Box.around, lambda box: (*_CENTRE.write(box), box.angle))


class Format(NamedTuple):
    name: str
    layout: Layout
    used_by: str
    normalised: bool = False

    @property
    def fields(self) -> tuple[str, ...]:
        return self.layout.fields

    @property
    def rotated(self) -> bool:
        return self.layout is _TURNED

    @property
    def label(self) -> str:
        """Spelled out, because half the field means "centre" by xywh."""
        return f"{self.name}: {', '.join(self.fields)}{', 0–1' if self.normalised else ''} ({self.used_by})"

    def read(self, numbers: Sequence[Number], size: Size = (1, 1)) -> Box:
        """The box, in pixels, that these numbers describe. Nothing is checked."""
        box = self.layout.read(*numbers)
        if not self.normalised:
            return box
        width, height = size
        return Box(box.x1 * width, box.y1 * height, box.x2 * width, box.y2 * height)

    def write(self, box: Box, size: Size = (1, 1)) -> tuple[Number, ...]:
        """The numbers that describe a box. An upright format ignores the angle."""
        if self.normalised:
            width, height = size
            box = Box(box.x1 / width, box.y1 / height, box.x2 / width, box.y2 / height)
        return self.layout.write(box)


FORMATS = {
    format.name: format
    for format in (
        Format("xyxy", _CORNERS, "VOC, torchvision"),
        Format("xywh", _TOP_LEFT, "COCO"),
        Format("cxcywh", _CENTRE, "Ultralytics' xywh"),
        Format("yxyx", _Y_FIRST, "TensorFlow"),
        Format("xyxyn", _CORNERS, "Albumentations", normalised=True),
        Format("yxyxn", _Y_FIRST, "TensorFlow detection", normalised=True),
        Format("yolo", _CENTRE, "YOLO labels", normalised=True),
        Format("cxcywha", _TURNED, "OpenCV, CVAT"),
    )
}


def find_format(name: str) -> Format:
    return choose(FORMATS, name, "format")


def check_size(size: ArrayLike) -> Size:
    """An image's (width, height) as two positive numbers."""
    try:
        width, height = np.asarray(size, dtype=float).tolist()
        if 0 < width <= LARGEST_COORDINATE and 0 < height <= LARGEST_COORDINATE:
            return width, height
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"The image size is {quote(size)}; it must be a positive width and height, such as (640, 480).")


def check_boxes(boxes: ArrayLike, format: Format, name: str = "The box") -> Floats:
    """Boxes as float64 of shape (..., 4), or (..., 5) if rotated, with nothing wrong in them."""
    count = len(format.fields)
    expected = f"{format.name} takes {count} numbers a box ({', '.join(format.fields)})"
    try:
        rows = np.asarray(boxes, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} is {quote(boxes)}, which is not rows of numbers; {expected}.") from None
    if rows.shape == (0,):
        return rows.reshape(0, count)
    if rows.shape[-1:] != (count,):
        found = f"shape {rows.shape}" if rows.ndim > 1 else f"{rows.size} number{'s' * (rows.size != 1)}"
        extra = " Leave out any score or class; an angle needs cxcywha." if rows.shape[-1:] > (count,) else ""
        raise InputError(f"{name} has {found}, but {expected}.{extra}")

    usable = abs(rows) <= LARGEST_COORDINATE
    if not usable.all():
        where, _ = _first(rows, ~usable.all(axis=-1), name)
        raise InputError(f"{where} must hold finite numbers, none beyond ±{LARGEST_COORDINATE:g}.")
    box = format.layout.read(*np.moveaxis(rows, -1, 0))
    inverted = (box.width < 0) | (box.height < 0)
    if inverted.any():
        where, row = _first(rows, inverted, name)
        raise InputError(f"{where} {_explain_inverted(row, format)}")
    return rows


def _first(rows: Floats, wrong: Number, name: str) -> tuple[str, Floats]:
    index = tuple(int(i) for i in np.argwhere(wrong)[0])
    place = f" at index {', '.join(map(str, index))}" if index else ""
    return f"{name}{place} ({', '.join(f'{number:g}' for number in rows[index])})", rows[index]


def _explain_inverted(row: Floats, format: Format) -> str:
    if "width" in format.fields:
        return "has a negative width or height. Sizes are 0 or more: check the order of the numbers."
    first = 0 if row[2] < row[0] else 1
    likely = "yolo (centre, width, height)" if format.normalised else "xywh (left, top, width, height)"
    return (
        f"has inverted corners: {format.fields[first + 2]} is less than {format.fields[first]}. "
        f"If the last two numbers are a size, the format is {likely}."
    )


def convert(boxes: ArrayLike, source: str, target: str, *, size: ArrayLike | None = None) -> Floats:
    """Rewrite boxes of shape (..., 4) in another format. `size` is the image's (width, height).

    A rotated box written in an upright format becomes the smallest upright box that holds it.

    >>> convert([25, 0, 50, 50], "xywh", "yolo", size=(100, 200)).tolist()
    [0.5, 0.125, 0.5, 0.25]
    """
    old, new = find_format(source), find_format(target)
    if size is None and old.normalised != new.normalised:
        raise InputError(f"Converting {old.name} to {new.name} needs the image size: pass size=(width, height).")
    scale = (1.0, 1.0) if size is None else check_size(size)
    rows = check_boxes(boxes, old)
    if old is new:
        return rows.copy()
    box = old.read(list(np.moveaxis(rows, -1, 0)), scale)
    return np.stack(np.broadcast_arrays(*new.write(box.hull if old.rotated else box, scale)), axis=-1)
