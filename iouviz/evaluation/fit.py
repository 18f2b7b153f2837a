"""How well the boxes fit: the spread of their IoUs, those that a small move would tip, and any steady bias."""

from typing import NamedTuple

import numpy as np

from iouviz.detections import Flags, Indices
from iouviz.evaluation.cases import Cases
from iouviz.formats import Floats
from iouviz.geometry import Box, Overlap, ratio
from iouviz.verdicts import Fate, Verdict, Verdicts

BINS = 100
NEAR = 0.02


class Fits(NamedTuple):
    """Truths beside the predictions that were meant for them."""

    cases: Cases
    iou: Floats
    hit: Flags

    def take(self, rows: Indices | Flags) -> "Fits":
        return Fits(self.cases.take(rows), self.iou[rows], self.hit[rows])


class Histogram(NamedTuple):
    edges: Floats
    counts: Indices
    fits: Fits
    bin: Indices  # of each fit

    def cases(self, number: int) -> Cases:
        return self.fits.cases.take(self.bin == number)


class Bias(NamedTuple):
    """Each prediction's centre and sides against its truth's, in the truth's widths and heights."""

    dx: Floats
    dy: Floats
    width_ratio: Floats
    height_ratio: Floats
    fits: Fits

    @property
    def medians(self) -> tuple[float, ...] | None:
        """Of the four measures. With no bias they are 0, 0, 1 and 1."""
        return tuple(np.median(self[:4], axis=1).tolist()) if len(self.dx) else None


def fits(verdicts: Verdicts) -> Fits:
    """At most one for each truth: its hit or, if it was missed, the false positive of its class that came closest.

    Hits alone would cut the picture off at the threshold.
    """
    predicted, dataset = verdicts.predictions, verdicts.dataset
    rows = np.flatnonzero(predicted.false & (predicted.iou > 0))
    truth = predicted.truth[rows]
    meant = dataset.predictions.label[rows] == dataset.truth.label[truth]
    rows = rows[meant & (verdicts.truths.verdict[truth] == Fate.MISSED)]
    rows = rows[np.argsort(-predicted.iou[rows], kind="stable")]
    closest = rows[np.unique(predicted.truth[rows], return_index=True)[1]]
    hit = predicted.verdict == Verdict.HIT
    rows = np.concatenate([np.flatnonzero(hit), closest])
    return Fits(Cases(rows, predicted.truth[rows]), predicted.iou[rows], hit[rows])


def histogram(verdicts: Verdicts) -> Histogram:
    """A hundred bins, each holding its lower edge, so that a threshold such as 0.57 divides two of them exactly."""
    found, edges = fits(verdicts), np.arange(BINS + 1) / BINS
    bins = np.searchsorted(edges[1:-1], found.iou, "right")
    return Histogram(edges, np.bincount(bins, minlength=BINS), found, bins)


def near_threshold(verdicts: Verdicts) -> Fits:
    """The fits within 0.02 of the threshold on either side, nearest first."""
    found = fits(verdicts)
    gap = np.abs(found.iou - verdicts.iou)
    rows = np.flatnonzero(gap.round(12) <= NEAR)
    return found.take(rows[np.argsort(gap[rows], kind="stable")])


def bias(verdicts: Verdicts) -> Bias:
    found, dataset = fits(verdicts), verdicts.dataset
    a, b = Box.of(dataset.truth.xyxy[found.cases.truth]), Box.of(dataset.predictions.xyxy[found.cases.prediction])
    dx, dy = Overlap(a, b).offset
    return Bias(ratio(dx, a.width), ratio(dy, a.height), ratio(b.width, a.width), ratio(b.height, a.height), found)
