"""Two models on the same truth: B's figures less A's, and whether other images would have told the same story."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iouviz.detections import Flags, Indices
from iouviz.errors import InputError, quote
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.curves import cut_at
from iouviz.evaluation.precision import Tally, average_precision, difference, known_mean, running_total
from iouviz.evaluation.progress import Progress, tracked
from iouviz.evaluation.result import Evaluation
from iouviz.evaluation.sweep import THRESHOLDS
from iouviz.overlaps import NONE

CONFIDENCE = 0.95


class Versus(NamedTuple):
    name: str
    a: float | None
    b: float | None
    gained: Cases  # truths that only B finds, with B's predictions
    lost: Cases  # truths that only A finds, with A's predictions

    @property
    def difference(self) -> float | None:
        return difference(self.b, self.a)


class Interval(NamedTuple):
    """B less A, and the middle 95% of that difference over the resampled data sets."""

    difference: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0


class Intervals(NamedTuple):
    ap: Interval | None  # None where there is no truth
    mean_iou: Interval | None  # of the hits at the lowest threshold; None where a model has none


class ImageChange(NamedTuple):
    name: str
    image_a: int  # its row in each model's data set, or NONE if only the other's predictions name it
    image_b: int
    errors_a: int  # false positives and misses
    errors_b: int


def by_class(a: Evaluation, b: Evaluation) -> list[Versus]:
    """The protocol's AP for each class that has truth. The cases are those at its lowest threshold."""
    _check(a, b)
    gained, lost = _only(b.levels[0].cases, a.levels[0].cases)
    label, other = a.dataset.truth.label, b.dataset.truth.label
    rows = np.flatnonzero(a.matcher.counted)
    return [
        Versus(
            a.class_names[label[row]],
            float(a.class_ap[label[row]]),
            float(b.class_ap[other[row]]),
            *(cases.take(label[cases.truth] == label[row]) for cases in (gained, lost)),
        )
        for row in rows[np.unique(label[rows], return_index=True)[1]]
    ]


def by_threshold(a: Evaluation, b: Evaluation, progress: Progress | None = None) -> list[Versus]:
    """AP at each threshold of the sweep."""
    _check(a, b)
    rows = []
    for iou in tracked(THRESHOLDS.tolist(), "Comparing at each threshold", progress):
        first, second = a.at(iou), b.at(iou)
        rows.append(Versus(f"{iou:.2f}", first.ap, second.ap, *_only(second.cases, first.cases)))
    return rows


def changed_images(a: Evaluation, b: Evaluation, iou: float = 0.5, score: float = 0.0) -> list[ImageChange]:
    """The images whose count of errors differs, the greatest change first."""
    _check(a, b)
    numbers, count = _number_images(a, b)
    rows, errors = np.full((2, count), NONE), np.zeros((2, count), np.intp)
    for side, (result, number) in enumerate(zip((a, b), numbers, strict=True)):
        cut = cut_at(result.at(iou), score)
        rows[side, number] = np.arange(len(number))
        errors[side] = np.bincount(number[Cases.joined(cut.false, cut.missed).images(result.dataset)], minlength=count)
    change = np.abs(errors[1] - errors[0])
    order = np.argsort(-change, kind="stable")[: np.count_nonzero(change)]
    return [
        ImageChange((b.dataset.images[in_b] if in_a == NONE else a.dataset.images[in_a]).name, in_a, in_b, *counts)
        for in_a, in_b, *counts in np.vstack([rows, errors]).T[order].tolist()
    ]


def bootstrap(
    a: Evaluation,
    b: Evaluation,
    iou: float | None = None,
    *,
    resamples: int = 200,
    seed: int = 0,
    progress: Progress | None = None,
) -> Intervals:
    """Draw the images with replacement, the same draw for both models. AP is the protocol's, or that at `iou`."""
    _check(a, b)
    if resamples < 1:
        raise InputError(f"A bootstrap needs 1 resample or more, such as 200; got {quote(resamples)}.")
    numbers, count = _number_images(a, b)
    thresholds = a.protocol.thresholds if iou is None else (iou,)
    first, second = Resampler(a, thresholds), Resampler(b, thresholds)

    def differences(times: Indices) -> list[float | None]:
        before, after = first.figures(times[numbers[0]]), second.figures(times[numbers[1]])
        return [difference(new, old) for new, old in zip(after, before, strict=True)]

    rng = np.random.default_rng(seed)
    draws = [
        differences(np.bincount(rng.integers(count, size=count), minlength=count))
        for _ in tracked(range(resamples), "Resampling the images", progress)
    ]
    return Intervals(*map(_interval, differences(np.ones(count, np.intp)), zip(*draws, strict=True)))


class Resampler:
    """A result's figures were each image there some number of times. Images match apart, so the matches stand."""

    def __init__(self, result: Evaluation, thresholds: Sequence[float]) -> None:
        matcher, truth, predictions = result.matcher, result.dataset.truth, result.dataset.predictions
        self._rule, self._classes = result.protocol.interpolation, len(matcher.totals)
        self._truth_label, self._truth_image = truth.label[matcher.counted], truth.image[matcher.counted]
        queue = matcher.overlaps.queue
        self._queue_image = np.where(matcher.scope.predictions[queue], predictions.image[queue], NONE)
        tallies, queued = [Tally(matcher, iou) for iou in thresholds], running_total(self._queue_image != NONE)
        self._levels = [
            (tally, tally.marks.take(_peaks(tally, queued)), truth.image[tally.matches.truth]) for tally in tallies
        ]
        self._hit_image, self._hit_iou = truth.image[tallies[0].hits.truth], tallies[0].hits.iou

    def figures(self, times: Indices) -> tuple[float | None, float | None]:
        """AP and mean IoU."""
        totals = np.bincount(self._truth_label, times[self._truth_image], self._classes).astype(np.intp)
        queued = running_total(np.append(times, 0)[self._queue_image])
        class_ap = np.zeros(self._classes)
        for tally, marks, image in self._levels:
            found, false = tally.count(marks, queued, times[image])
            drawn = np.flatnonzero(found)
            class_ap += average_precision(marks.label[drawn], found[drawn], false[drawn], totals, self._rule)
        weights = times[self._hit_image]
        mean_iou = float(np.average(self._hit_iou, weights=weights)) if weights.any() else None
        return known_mean(class_ap / len(self._levels)), mean_iou


def _peaks(tally: Tally, queued: Indices) -> Flags:
    """The last of each unbroken run of hits. Precision only rises along a run, so AP needs no other point."""
    false = tally.count(tally.marks, queued)[1]
    return np.asarray((np.diff(false, append=NONE) != 0) | (np.diff(tally.marks.label, append=NONE) != 0))


def _interval(whole: float | None, draws: Sequence[float | None]) -> Interval | None:
    known = [draw for draw in draws if draw is not None]
    if whole is None or not known:
        return None
    low, high = np.quantile(known, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return Interval(whole, low, high)


def _only(first: Cases, second: Cases) -> tuple[Cases, Cases]:
    """The hits of each on truths that the other misses."""
    return first.take(~np.isin(first.truth, second.truth)), second.take(~np.isin(second.truth, first.truth))


def _number_images(a: Evaluation, b: Evaluation) -> tuple[tuple[Indices, Indices], int]:
    """One numbering of both models' images, and their count. Predictions may name images that the truth lacks."""
    in_a = {image.name: row for row, image in enumerate(a.dataset.images)}
    in_b = np.array([in_a.get(image.name, NONE) for image in b.dataset.images], np.intp)
    in_b[b.dataset.truth.image] = a.dataset.truth.image  # surer than names, which can repeat
    new = np.flatnonzero(in_b == NONE)
    in_b[new] = len(a.dataset.images) + np.arange(len(new))
    return (np.arange(len(a.dataset.images)), in_b), len(a.dataset.images) + len(new)


def _check(a: Evaluation, b: Evaluation) -> None:
    if a.protocol != b.protocol:
        raise InputError("The two results follow different rules. Use one protocol, threshold and limit for both.")
    same_boxes = np.array_equal(a.dataset.truth.xyxy, b.dataset.truth.xyxy)
    if not same_boxes or not np.array_equal(a.matcher.counted, b.matcher.counted):
        raise InputError("The two results are for different truths. Use one truth, with the same filters, for both.")
