"""Average precision for every class at once, from the positions of the hits alone.

Precision only falls between hits, so its envelope is settled at them. The interpolations then differ in one thing:
how much of the recall axis each hit stands for.
"""

from typing import NamedTuple

import numpy as np

from iouviz.detections import Flags, Indices
from iouviz.formats import Floats
from iouviz.matching import Matcher
from iouviz.protocols import Interpolation
from iouviz.runs import run_starts

RECALLS = np.linspace(0, 1, 101)
_TENTHS = np.arange(11) / 10  # linspace would give 0.30000000000000004


class Marks(NamedTuple):
    """For each hit, the stretch of the matches and the stretch of the queue from its class's start up to it."""

    label: Indices
    first_match: Indices
    last_match: Indices
    first_queued: Indices
    last_queued: Indices

    def take(self, rows: Flags) -> "Marks":
        return Marks(*(column[rows] for column in self))


class Tally:
    """The hits at one threshold, class by class and best score first, and the means to count what goes before each."""

    def __init__(self, matcher: Matcher, iou: float) -> None:
        overlaps = matcher.overlaps
        self.matches = matches = matcher.match(iou)
        self._hit, self._in_scope = matcher.counted[matches.truth], matcher.scope.predictions[matches.prediction]
        rows, labels = np.flatnonzero(self._hit), matcher.dataset.truth.label[matches.truth]
        self.hits, label = matches.take(rows), labels[rows]
        first = np.searchsorted(labels, np.arange(len(matcher.totals)))[label]
        self.marks = Marks(label, first, rows, overlaps.class_starts[label], overlaps.position[self.hits.prediction])

    def count(self, marks: Marks, queued: Indices, weights: Indices | bool = True) -> tuple[Indices, Indices]:
        """The hits and the false positives of its class up to each mark.

        `queued` is the running total of the predictions in scope along the queue. Those that took no truth are false.
        """
        hits, matched = running_total(self._hit * weights), running_total(self._in_scope * weights)
        end = marks.last_match + 1
        tried = queued[marks.last_queued + 1] - queued[marks.first_queued]
        return hits[end] - hits[marks.first_match], tried - (matched[end] - matched[marks.first_match])


def running_total(rows: Indices | Flags) -> Indices:
    """The sum of the rows before each row, and at the end the sum of all."""
    total = np.zeros(len(rows) + 1, np.intp)
    np.cumsum(rows, out=total[1:])
    return total


def envelope(label: Indices, precision: Floats) -> Floats:
    """The best precision at each hit or any later one of its class."""
    # Complex numbers compare by their real part first, which starts the running maximum afresh in each class.
    keyed = np.empty(len(label), complex)
    keyed.real, keyed.imag = -label, precision
    return np.maximum.accumulate(keyed[::-1])[::-1].imag


def average_precision(label: Indices, found: Indices, false: Indices, totals: Indices, rule: Interpolation) -> Floats:
    """Each class's AP, or NaN where it has no truth, from the hits and false positives up to each hit.

    >>> average_precision(np.array([0, 0]), np.array([1, 2]), np.array([0, 2]), np.array([2, 0]), "whole area")
    array([0.75,  nan])
    """
    reached, whole = _recall_axis(found, totals, label, rule)
    share = np.where(run_starts(label), reached, np.diff(reached, prepend=0))
    return per_truth(
        np.bincount(label, share * envelope(label, found / (found + false)), len(totals)), whole * (totals > 0)
    )


def _recall_axis(found: Indices, totals: Indices, label: Indices, rule: Interpolation) -> tuple[Indices, Indices | int]:
    """How much of the axis lies behind each hit, and its whole length."""
    if rule == "whole area":
        return found, totals
    recall = found / totals[label]
    if rule == "trapezoids":  # the curve is 0 from the last recall on, and the point at 0 has half the weight
        return np.searchsorted(RECALLS, recall, "left") * 2 - 1, 200
    levels = RECALLS if rule == "101 points" else _TENTHS
    return np.searchsorted(levels, recall, "right"), len(levels)


def per_truth(amounts: Floats | Indices, totals: Indices) -> Floats:
    return amounts / np.where(totals > 0, totals, np.nan)


def known_mean(values: Floats) -> float | None:
    """The mean over the classes that have truth, or None if none has."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else None


def difference(after: float | None, before: float | None) -> float | None:
    return None if after is None or before is None else after - before
