"""Which boxes touch which, found without trying every pair and handed over in blocks of bounded size.

The boxes of each group are packed into a tree of hulls, and all the seekers go down it together, a level at a time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iouviz.detections import Indices
from iouviz.formats import Floats
from iouviz.runs import dense_ranks, run_places, run_starts, stable_order

_FAN = 8  # children of one hull
_BLOCK = 8192  # hulls opened at once: small enough to stay in the processor's cache


class _Level(NamedTuple):
    corners: Floats  # (4, N): boxes, or hulls of the level below
    families: Indices  # where each run of siblings starts, and where the last ends


def touching(a: Floats, a_group: Indices, b: Floats, b_group: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Rows of `a` and rows of `b`, both (N, 4) corners, that are in the same group and reach into each other."""
    if not len(a) or not len(b):
        return
    order = _z_order(a)
    order = order[stable_order(a_group[order])]
    levels, groups = _tree(np.ascontiguousarray(a[order].T), a_group[order])
    seekers = np.flatnonzero(np.isin(b_group, groups))
    for leaves, rows in _descend(levels, np.searchsorted(groups, b_group[seekers]), b, seekers):
        yield order[leaves], rows


def _z_order(boxes: Floats) -> Indices:
    """An order that keeps near boxes together, by interleaving the bits of their ranks across and down."""
    across, down = (dense_ranks(boxes[:, axis] + boxes[:, axis + 2]) for axis in (0, 1))
    code = np.zeros(len(boxes), np.intp)
    for ranks, shift in ((across, 0), (down, 1)):
        cell = ranks * 1024 // (ranks.max() + 1)
        for bit in range(10):
            code |= (cell >> bit & 1) << (2 * bit + shift)
    return stable_order(code)


def _tree(corners: Floats, group: Indices) -> tuple[list[_Level], Indices]:
    """The levels from the top down, and the group of each family at the top."""
    levels: list[_Level] = []
    while True:
        starts = np.flatnonzero(run_places(group) % _FAN == 0)
        levels.insert(0, _Level(corners, np.append(starts, len(group))))
        group = group[starts]
        if run_starts(group).all():
            return levels, group
        corners = np.vstack([np.minimum.reduceat(corners[:2], starts, 1), np.maximum.reduceat(corners[2:], starts, 1)])


def _descend(levels: list[_Level], families: Indices, b: Floats, seekers: Indices) -> Iterator[tuple[Indices, Indices]]:
    if not levels:
        yield families, seekers
        return
    (x1, y1, x2, y2), bounds = levels[0]
    for start in range(0, len(seekers), _BLOCK):
        family, rows = families[start : start + _BLOCK], seekers[start : start + _BLOCK]
        sizes = bounds[family + 1] - bounds[family]
        node = np.arange(sizes.sum()) + np.repeat(bounds[family + 1] - sizes.cumsum(), sizes)
        left, top, right, bottom = np.repeat(b.take(rows, axis=0).T, sizes, axis=1)
        met = np.flatnonzero((x1[node] < right) & (left < x2[node]) & (y1[node] < bottom) & (top < y2[node]))
        yield from _descend(levels[1:], node[met], b, np.repeat(rows, sizes)[met])
