"""Non-maximum suppression: which boxes it keeps, and why it drops the others."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iouviz.detections import Dataset, Flags, Indices
from iouviz.errors import InputError, choose, quote
from iouviz.formats import FORMATS, Floats, check_boxes
from iouviz.geometry import Box, Overlap
from iouviz.runs import run_starts
from iouviz.verdicts import Fate, Verdicts, judge

_FIRST_BATCH, _LARGEST_BATCH = 32, 1024
_BLOCK = 12_000  # pairs looked at in one go: few enough to stay in the processor's cache


class Method(NamedTuple):
    label: str
    overlap: str = "iou"  # a property of `Overlap`
    within_class: bool = True
    soft: bool = False


METHODS = {
    "plain": Method("Plain"),
    "agnostic": Method("Class-agnostic", within_class=False),
    "diou": Method("DIoU", overlap="diou"),
    "soft": Method("Soft", soft=True),
}


@dataclass(frozen=True, eq=False)
class Suppression:
    """What became of each box, in the order given. Under soft NMS, `by` is the box that cost it the most score."""

    kept: Flags
    by: Indices  # the box that dropped it, or −1
    overlap: Floats  # with that box, or 0
    scores: Floats  # lowered by soft NMS; otherwise as they were

    def apply(self, dataset: Dataset) -> Dataset:
        """The data set with only the kept predictions, at their new scores."""
        return replace(dataset, predictions=replace(dataset.predictions, score=self.scores).take(self.kept))


def nms(boxes: ArrayLike, scores: ArrayLike, threshold: float = 0.5, *, labels: ArrayLike | None = None) -> Indices:
    """The indices of the boxes to keep, best score first and in the order given on ties.

    `boxes` are (N, 4) corners. A box is dropped when its IoU with a better, kept box is greater than `threshold`.
    With `labels` (numbers or names), only boxes of one class compete.

    >>> nms([[0, 0, 10, 10], [1, 1, 11, 11], [20, 0, 30, 10]], [0.8, 0.9, 0.7]).tolist()
    [1, 2]
    """
    corners, values, groups = _checked(boxes, scores, labels)
    order = _best_first(values)
    return order[_droppers(corners, order, groups, _checked_threshold(threshold), "iou") < 0]


def suppress(
    dataset: Dataset, method: str = "plain", threshold: float = 0.5, *, sigma: float = 0.5, floor: float = 0.001
) -> Suppression:
    """Run one of `METHODS` on the predictions, image by image.

    Soft NMS ignores `threshold`: it multiplies scores by exp(−IoU² / sigma), and drops those it takes below `floor`.
    """
    boxes = dataset.predictions
    rule = choose(METHODS, method, "NMS method")
    threshold = _checked_threshold(threshold)
    if not sigma > 0:
        raise InputError(f"Soft NMS's sigma is {quote(sigma)}; it must be above 0, such as 0.5.")
    groups = boxes.image * len(boxes.classes) + boxes.label if rule.within_class else boxes.image
    if rule.soft:
        scores, by = _soften(boxes.xyxy, boxes.scores, groups, sigma)
        kept = (scores >= floor) | (by < 0)
    else:
        scores, order = boxes.scores, _best_first(boxes.scores)
        ranks = _droppers(boxes.xyxy, order, groups, threshold, rule.overlap)
        by = np.empty_like(order)
        by[order] = np.where(ranks < 0, -1, order[ranks])
        kept = by < 0
    overlap = getattr(Overlap(Box.of(boxes.xyxy[by]), boxes.box), rule.overlap)
    return Suppression(kept, by, np.where(by < 0, 0.0, overlap), scores)


def truths_lost(before: Verdicts, suppression: Suppression) -> Indices:
    """The truths that were found before NMS and are missed after it. `before.truths.prediction` had found each."""
    after = judge(suppression.apply(before.dataset), before.iou, before.score, before.protocol)
    return np.flatnonzero((before.truths.verdict == Fate.FOUND) & (after.truths.verdict == Fate.MISSED))


def _best_first(scores: Floats) -> Indices:
    # A stable sort takes several times as long, and only ties need it.
    order = np.argsort(-scores)
    return order if np.diff(scores[order]).all() else np.argsort(-scores, kind="stable")


def _droppers(xyxy: Floats, order: Indices, groups: Indices | None, threshold: float, measure: str) -> Indices:
    """For each box in `order`, the rank of the best kept box that overlaps it too much, or −1.

    The best boxes still standing are settled among themselves, and those kept then clear their neighbours from the
    rest. A detector's clusters vanish in the first batch or two, and scattered boxes only ever meet their neighbours.
    """
    count = len(order)
    rivals = _Rivals(
        [column[order] for column in xyxy.T], None if groups is None else groups[order], threshold, measure
    )
    dropper = np.full(count, count)
    standing = np.argsort(rivals.x)  # always left to right
    size = _FIRST_BATCH
    while len(standing):
        in_batch = standing < (np.partition(standing, size)[size] if len(standing) > size else count)
        batch, standing = standing[in_batch], standing[~in_batch]
        better, worse = map(np.concatenate, zip(*rivals.between(batch, batch), strict=True))
        decisive = _decisive(better, worse, count)
        np.minimum.at(dropper, worse[decisive], better[decisive])
        for better, worse in rivals.between(batch[dropper[batch] == count], standing):
            np.minimum.at(dropper, worse, better)
        standing = standing.compress(dropper[standing] == count)
        size = min(4 * size, _LARGEST_BATCH)
    return np.where(dropper == count, -1, dropper)


def _decisive(better: Indices, worse: Indices, count: int) -> Flags:
    """The clashes whose better box is itself kept. Each round settles one more link of the longest chain."""
    decisive = np.ones(len(better), dtype=bool)
    while True:
        kept = np.ones(count, dtype=bool)
        kept[worse[decisive]] = False
        previous, decisive = decisive, kept[better]
        if np.array_equal(previous, decisive):
            return decisive


class _Rivals:
    """Finds the pairs of boxes, numbered by rank, that overlap by more than the threshold."""

    def __init__(self, columns: list[Floats], groups: Indices | None, threshold: float, measure: str) -> None:
        self.columns = columns
        self.groups, self.threshold, self.measure = groups, threshold, measure
        box = Box(*self.columns)
        self.x, self.y = box.centre
        self.reach_x, self.reach_y = self._reach(box.width, self.x), self._reach(box.height, self.y)

    def _reach(self, side: Floats, centre: Floats) -> Floats:
        """How far off a rival's centre can be: it must touch, and an IoU above t needs side × (1 − t) / 2t or less."""
        reach = (side + side.max(initial=0)) / 2
        if self.threshold > 1e-6:
            reach = np.minimum(reach, side * ((1 - self.threshold) / (2 * self.threshold)))
        padded: Floats = reach * (1 + 1e-12) + 1e-12 * abs(centre).max(initial=0)  # against rounding
        return padded

    def between(self, leaders: Indices, others: Indices) -> Iterator[tuple[Indices, Indices]]:
        """Blocks of (better, worse) pairs. `others` run left to right, so each leader's neighbours are one slice."""
        x, y = self.x[others], self.y[others]
        starts = np.searchsorted(x, self.x[leaders] - self.reach_x[leaders])
        counts = np.maximum(np.searchsorted(x, self.x[leaders] + self.reach_x[leaders], "right") - starts, 0)
        cuts = np.flatnonzero(run_starts(np.cumsum(counts) // _BLOCK)).tolist() or [0]
        for first, last in pairwise([*cuts, len(leaders)]):
            block, start, count = leaders[first:last], starts[first:last], counts[first:last]
            places = np.repeat(start - (np.cumsum(count) - count), count) + np.arange(count.sum())
            level = abs(y.take(places) - np.repeat(self.y[block], count)) <= np.repeat(self.reach_y[block], count)
            better, worse = np.repeat(block, count), others.take(places)
            compete = level & (better < worse)
            if self.groups is not None:
                compete &= self.groups[better] == self.groups[worse]
            near = np.flatnonzero(compete)
            yield self._clashing(better.take(near), worse.take(near))

    def _clashing(self, better: Indices, worse: Indices) -> tuple[Indices, Indices]:
        overlap = Overlap(*(Box(*(column.take(rows) for column in self.columns)) for rows in (better, worse)))
        clash = np.flatnonzero(getattr(overlap, self.measure) > self.threshold)
        return better.take(clash), worse.take(clash)


def _soften(xyxy: Floats, scores: Floats, groups: Indices, sigma: float) -> tuple[Floats, Indices]:
    """Soft NMS's new scores, and the box that overlapped each one most before its own turn came."""
    softened, by = scores.copy(), np.full(len(scores), -1)
    order = np.argsort(groups, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        columns, waiting, most = np.ascontiguousarray(xyxy[rows].T), scores[rows], np.zeros(len(rows))
        x1, y1, x2, y2 = columns
        for _ in rows:
            best = np.argmax(waiting)
            softened[rows[best]], waiting[best] = waiting[best], -np.inf
            near = np.flatnonzero((x1 < x2[best]) & (x2 > x1[best]) & (y1 < y2[best]) & (y2 > y1[best]))
            near = near[waiting[near] > -np.inf]
            if len(near):
                iou = Overlap(Box(*columns[:, best]), Box(*columns[:, near])).iou
                waiting[near] *= np.exp(-np.square(iou) / sigma)
                by[rows[near[iou > most[near]]]] = rows[best]
                most[near] = np.maximum(most[near], iou)
    return softened, by


def _checked(boxes: ArrayLike, scores: ArrayLike, labels: ArrayLike | None) -> tuple[Floats, Floats, Indices | None]:
    corners = np.atleast_2d(check_boxes(boxes, FORMATS["xyxy"]))
    if corners.ndim > 2:
        raise InputError(f"nms takes one image's boxes, of shape (N, 4), not {corners.shape}. Call it for each image.")
    try:
        values = np.atleast_1d(np.asarray(scores, dtype=np.float64))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The scores are {quote(scores)}; they must be numbers, one for each box.") from None
    _check_length(values.shape, len(corners), "scores")
    if not np.isfinite(values).all():
        index = np.argmin(np.isfinite(values))
        raise InputError(f"The score at index {index} is {values[index]}; scores must be finite numbers.")
    if labels is None:
        return corners, values, None
    try:
        names = np.atleast_1d(labels)
        groups = np.unique(names, return_inverse=True)[1]
    except (TypeError, ValueError):
        raise InputError(f"The labels are {quote(labels)}; they must be all numbers or all names.") from None
    _check_length(names.shape, len(corners), "labels")
    return corners, values, groups


def _check_length(shape: tuple[int, ...], boxes: int, what: str) -> None:
    if shape != (boxes,):
        raise InputError(f"The {what} have shape {shape} and the boxes ({boxes}, 4). Give one for each box.")


def _checked_threshold(threshold: float) -> float:
    try:
        value = float(threshold)
    except (TypeError, ValueError):
        value = math.nan
    if not 0 <= value <= 1:
        raise InputError(f"The NMS threshold is {quote(threshold)}; it must be from 0 to 1, such as 0.5.")
    return value
