"""Sorting rows into runs of equal keys, which lets one array operation serve every image and class."""

import numpy as np

from iouviz.detections import Flags, Indices
from iouviz.formats import Floats


def stable_order(keys: Indices) -> Indices:
    """A stable argsort of keys from 0 up. Sorting each key with its row packed in is several times as fast."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    packed = keys.astype(np.intp) << bits | np.arange(len(keys))
    packed.sort()
    return packed & ((1 << bits) - 1)


def dense_ranks(values: Floats) -> Indices:
    """0 for the lowest value, 1 for the next and so on. Equal values share a rank."""
    return np.unique(values, return_inverse=True)[1]


def run_starts(keys: Indices) -> Flags:
    """Where each run of equal keys begins."""
    starts = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def run_places(keys: Indices) -> Indices:
    """Each row's place in its run of equal keys.

    >>> run_places(np.array([7, 7, 7, 9, 9])).tolist()
    [0, 1, 2, 0, 1]
    """
    rows = np.arange(len(keys))
    return rows - np.maximum.accumulate(rows * run_starts(keys))
