"""The public measures: checked boxes in any format in, a variant's values out."""

import math

import numpy as np
from numpy.typing import ArrayLike

from iouviz.errors import InputError
from iouviz.formats import Floats, Format, Size, check_boxes, check_size, find_format
from iouviz.geometry import Box
from iouviz.rotated import overlap_of
from iouviz.variants import Variant, find_variant

# Pairs computed at a time: few enough that every intermediate array stays in the processor's cache.
_BLOCK = 12_000


def iou(
    a: ArrayLike, b: ArrayLike, *, format: str = "xyxy", size: ArrayLike | None = None, inclusive: bool = False
) -> float | Floats:
    """Intersection over union, from 0 to 1; 0 if either box has no area.

    `a` and `b` have shape (..., 4), or (..., 5) for cxcywha, and broadcast over their leading axes. One pair gives a
    float. `size` is the image's (width, height), for normalised formats. `inclusive` counts widths as x2 − x1 + 1.

    >>> iou([0, 0, 4, 4], [[0, 0, 2, 4], [3, 0, 4, 4]]).tolist()
    [0.5, 0.25]
    """
    return measure(a, b, "iou", format=format, size=size, inclusive=inclusive)


def giou(
    a: ArrayLike, b: ArrayLike, *, format: str = "xyxy", size: ArrayLike | None = None, inclusive: bool = False
) -> float | Floats:
    """IoU less the empty share of the enclosing box, from −1 to 1. Arguments are as for `iou`."""
    return measure(a, b, "giou", format=format, size=size, inclusive=inclusive)


def diou(
    a: ArrayLike, b: ArrayLike, *, format: str = "xyxy", size: ArrayLike | None = None, inclusive: bool = False
) -> float | Floats:
    """IoU less (centre distance / enclosing diagonal)², from −1 to 1. Arguments are as for `iou`."""
    return measure(a, b, "diou", format=format, size=size, inclusive=inclusive)


def ciou(
    a: ArrayLike, b: ArrayLike, *, format: str = "xyxy", size: ArrayLike | None = None, inclusive: bool = False
) -> float | Floats:
    """DIoU less a charge for differing aspect ratios, from −1.5 to 1. Arguments are as for `iou`."""
    return measure(a, b, "ciou", format=format, size=size, inclusive=inclusive)


def measure(
    a: ArrayLike, b: ArrayLike, variant: str, *, format: str, size: ArrayLike | None, inclusive: bool
) -> float | Floats:
    """Any variant by name, broadcast as `iou` is."""
    layout = find_format(format)
    first, second = check_boxes(a, layout, "Box A"), check_boxes(b, layout, "Box B")
    values = _compute(first, second, find_variant(variant), layout, size, inclusive)
    return values if values.ndim else float(values)


def pairwise(
    a: ArrayLike,
    b: ArrayLike,
    variant: str = "iou",
    *,
    format: str = "xyxy",
    size: ArrayLike | None = None,
    inclusive: bool = False,
) -> Floats:
    """Every box of `a` (M, 4) against every box of `b` (N, 4), as an (M, N) matrix. Options are as for `iou`.

    >>> pairwise([[0, 0, 4, 4], [0, 0, 2, 4]], [[0, 0, 2, 4]]).tolist()
    [[0.5], [1.0]]
    """
    layout = find_format(format)
    first, second = np.atleast_2d(check_boxes(a, layout, "Box A"), check_boxes(b, layout, "Box B"))
    if first.ndim > 2 or second.ndim > 2:
        raise InputError(f"pairwise takes two lists of boxes, not shapes {first.shape} and {second.shape}.")
    return _compute(first[:, None], second[None], find_variant(variant), layout, size, inclusive)


def _compute(a: Floats, b: Floats, variant: Variant, format: Format, size: ArrayLike | None, inclusive: bool) -> Floats:
    scale = image_scale(variant, format, size, inclusive)
    try:
        shape = np.broadcast_shapes(a.shape[:-1], b.shape[:-1])
    except ValueError:
        raise InputError(
            f"Shapes {a.shape} and {b.shape} don't pair up one to one. For each against each, use pairwise."
        ) from None

    def corners(rows: Floats) -> Box:
        rows = rows.reshape((1,) * (max(len(shape), 1) + 1 - rows.ndim) + rows.shape)
        box = format.read(list(np.ascontiguousarray(np.moveaxis(rows, -1, 0))), scale)
        return box.counting_pixels() if inclusive else box

    first, second = corners(a), corners(b)
    values = np.empty(shape or 1)
    step = max(1, _BLOCK // max(1, math.prod(shape[1:])))
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        values[rows] = variant.of(overlap_of(_part(first, rows), _part(second, rows), rotated=format.rotated))
    return values.reshape(shape)


def _part(box: Box, rows: slice) -> Box:
    """Some rows of the boxes, or all of them where one row is broadcast."""
    return box if len(box.x1) == 1 else Box(*(column[rows] if np.ndim(column) else column for column in box))


def image_scale(variant: Variant, format: Format, size: ArrayLike | None, inclusive: bool) -> Size:
    """What normalised numbers are multiplied by, once the options are known to suit each other."""
    if inclusive and format.rotated:
        raise InputError("The +1 convention counts upright pixels, so it doesn't apply to cxcywha. Switch it off.")
    if size is not None:
        return check_size(size)
    if format.normalised and (inclusive or variant.needs_pixels):
        what = "The +1 convention" if inclusive else variant.label
        raise InputError(
            f"{what} is measured in pixels, so {format.name} boxes need the image size: "
            "size=(640, 480) in Python, or --size 640x480."
        )
    return 1.0, 1.0
