"""Anchors: a grid of default boxes, and which of them learn from which truth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iouviz.detections import Indices
from iouviz.errors import InputError, quote
from iouviz.formats import Floats, Size
from iouviz.geometry import Box, Number
from iouviz.measure import pairwise

POSITIVE, BACKGROUND, IGNORED = 1, 0, -1


class Assignment(NamedTuple):
    """For each anchor."""

    label: Indices  # POSITIVE, BACKGROUND or IGNORED
    truth: Indices  # the one that a positive anchor learns from; otherwise −1
    iou: Floats  # its best with any truth


def grid(size: Size, stride: float, sizes: Sequence[Number], ratios: Sequence[Number] = (1.0,)) -> list[Box]:
    """Row by row, at the centre of each cell, an anchor of every size (√area) and ratio (width / height).

    >>> [tuple(map(float, box[:4])) for box in grid((200, 100), 100, [40], [4])]
    [(10.0, 40.0, 90.0, 60.0), (110.0, 40.0, 190.0, 60.0)]
    """
    if not stride > 0:
        raise InputError(f"The stride is {quote(stride)}; it must be above 0, such as 16.")
    across, down = (np.arange(stride / 2, side, stride) for side in size)
    shapes = [(side * np.sqrt(ratio), side / np.sqrt(ratio)) for side in sizes for ratio in ratios]
    return [Box.around(x, y, *shape) for y in down for x in across for shape in shapes]


def label_of(iou: Number, claimed: Number, lower: Number, upper: Number) -> Number:
    """Positive at or above `upper`, or if a truth has claimed it; background below `lower`; ignored between."""
    return np.where(claimed | (iou >= upper), POSITIVE, np.where(iou < lower, BACKGROUND, IGNORED))


def assign(anchors: ArrayLike, truths: ArrayLike, lower: float = 0.4, upper: float = 0.5) -> Assignment:
    """Label (N, 4) anchors by their IoU with (M, 4) truths, all as corners.

    Each truth also claims its best anchor (the first, on ties) if they overlap at all. Where two want the same one,
    the higher IoU has it and the other takes its next best.

    >>> assign([[0, 0, 10, 10], [4, 0, 14, 10], [20, 0, 30, 10]], [[0, 0, 10, 10]]).label.tolist()
    [1, -1, 0]
    """
    if not 0 <= lower <= upper <= 1 or upper == 0:
        raise InputError(
            f"The thresholds are {lower} and {upper}; they need 0 ≤ lower ≤ upper ≤ 1 and upper above 0, "
            "such as 0.4 and 0.5."
        )
    ious = pairwise(anchors, truths)
    best = ious.max(axis=1, initial=0.0)
    nearest = ious.argmax(axis=1) if ious.size else np.full(len(ious), -1)
    claims = _claims(ious)
    label = label_of(best, claims >= 0, lower, upper)
    return Assignment(label, np.where(label == POSITIVE, np.where(claims >= 0, claims, nearest), -1), best)


def _claims(ious: Floats) -> Indices:
    """The truth that claims each anchor, or −1."""
    claims, free = np.full(len(ious), -1), ious.T.copy()
    wanted = free.max(axis=1, initial=0.0)
    while wanted.any():
        truth = wanted.argmax()
        anchor = free[truth].argmax()
        claims[anchor] = truth
        rivals = free[:, anchor] > 0
        free[truth], free[:, anchor] = 0.0, 0.0
        wanted[rivals] = free[rivals].max(axis=1)
    return claims
