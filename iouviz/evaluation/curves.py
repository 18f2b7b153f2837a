"""Precision against recall at one IoU threshold, and where on it a score cut falls."""

from typing import NamedTuple

import numpy as np

from iouviz.detections import Flags, Indices
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.precision import RECALLS, envelope
from iouviz.evaluation.result import AtThreshold
from iouviz.formats import Floats
from iouviz.geometry import Number, ratio
from iouviz.overlaps import NONE
from iouviz.verdicts import below_cut


class ClassCurve(NamedTuple):
    """A point for each hit and false positive of one class, best score first."""

    recall: Floats
    precision: Floats
    envelope: Floats
    score: Floats
    hit: Flags
    cases: Cases

    def corners(self, most: int) -> Indices:
        """Enough points to draw it: precision only turns at a hit, or just before one."""
        turning = np.flatnonzero(self.hit | np.append(self.hit[1:], True)[: len(self.hit)])
        return turning[spread(len(turning), most)]


class MeanCurve(NamedTuple):
    """The envelope of precision at 101 recalls, for each class that has truth and as their mean."""

    recall: Floats
    precision: Floats
    labels: Indices  # the classes
    by_class: Floats  # (classes, 101)
    reached_by: Indices  # (classes, 101): the row of `hits` that first reaches that recall, or NONE
    hits: Cases

    def cases(self, point: int) -> Cases:
        """The hit that takes each class to that point's recall."""
        rows = self.reached_by[:, point]
        return self.hits.take(rows[rows != NONE])


class Counts(NamedTuple):
    """Totals, or arrays of them. A ratio with nothing to divide by is 0."""

    hits: Number
    false: Number
    missed: Number

    @property
    def precision(self) -> Number:
        return ratio(self.hits, self.hits + self.false)

    @property
    def recall(self) -> Number:
        return ratio(self.hits, self.hits + self.missed)

    @property
    def f1(self) -> Number:
        return ratio(2 * self.hits, 2 * self.hits + self.false + self.missed)


class Cut(NamedTuple):
    """What is left of the predictions at or above a score."""

    score: float
    overall: Counts  # all classes' boxes together
    by_class: Counts
    hits: Cases
    false: Cases
    missed: Cases


def class_curve(at: AtThreshold, label: int) -> ClassCurve:
    predictions, queue = at.matcher.dataset.predictions, at.matcher.overlaps.queue
    rows = queue[((at.hit | at.false) & (predictions.label == label))[queue]]
    hit, truth = at.hit[rows], np.full(len(rows), NONE)
    truth[hit] = at.hits.truth[at.label == label]
    found = hit.cumsum()
    precision = found / np.arange(1, len(rows) + 1)
    recall, best = ratio(found, at.matcher.totals[label]), envelope(predictions.label[rows], precision)
    return ClassCurve(recall, precision, best, predictions.scores[rows], hit, Cases(rows, truth))


def mean_curve(at: AtThreshold) -> MeanCurve:
    """Under `coco`, the mean of its precisions is AP."""
    totals = at.matcher.totals
    labels = np.flatnonzero(totals)
    # Each hit is the first to reach the recalls between the hit before it and itself.
    reached = np.searchsorted(RECALLS, at.found_so_far / totals[at.label], "right")
    points = labels[:, None] * len(RECALLS) + np.arange(len(RECALLS))
    rows = np.searchsorted(at.label * len(RECALLS) + reached - 1, points)
    rows[np.append(at.label, NONE)[rows] != labels[:, None]] = NONE
    best = envelope(at.label, at.found_so_far / (at.found_so_far + at.false_so_far))
    by_class = np.append(best, 0.0)[rows]
    return MeanCurve(RECALLS, ratio(by_class.sum(axis=0), len(labels)), labels, by_class, rows, at.cases)


def cut_at(at: AtThreshold, score: float = 0.0) -> Cut:
    """Precision, recall and F1 of the predictions at or above `score`."""
    dataset = at.matcher.dataset
    kept = ~below_cut(dataset.predictions.scores, score)
    hits = at.cases.take(kept[at.hits.prediction])
    false, missed = at.false & kept, at.matcher.counted.copy()
    missed[hits.truth] = False
    labels = dataset.truth.label[hits.truth], dataset.predictions.label[false], dataset.truth.label[missed]
    by_class = Counts(*(np.bincount(label, minlength=len(dataset.classes)) for label in labels))
    return Cut(score, Counts(*map(len, labels)), by_class, hits, Cases.of_predictions(false), Cases.of_truths(missed))


def counts_by_cut(at: AtThreshold) -> tuple[Floats, Counts]:
    """Each score that a hit has, rising, and the overall counts with the cut there. F1 peaks at one of these."""
    scores = at.matcher.dataset.predictions.scores
    of_hits, of_false = np.sort(scores[at.hits.prediction]), np.sort(scores[at.false])
    cuts = np.unique(of_hits)
    hits, false = (len(side) - np.searchsorted(side, cuts) for side in (of_hits, of_false))
    return cuts, Counts(hits, false, at.matcher.totals.sum() - hits)


def best_cut(at: AtThreshold) -> Cut:
    """The cut with the highest overall F1; the lowest such, and no cut at all if nothing hits."""
    cuts, counts = counts_by_cut(at)
    return cut_at(at, float(cuts[counts.f1.argmax()]) if len(cuts) else 0.0)


def spread(count: int, most: int) -> Indices:
    """At most `most` of `count` rows, evenly spaced, with the first and the last.

    >>> spread(9, 3), spread(2, 3)
    (array([0, 4, 8]), array([0, 1]))
    """
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
