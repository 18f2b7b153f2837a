"""Why each prediction did or didn't count, and what became of each truth. Error types are TIDE's (Bolya et al.)."""

from dataclasses import dataclass
from enum import IntEnum
from numbers import Real
from typing import NamedTuple

import numpy as np

from iouviz.detections import Dataset, Flags, Indices
from iouviz.errors import InputError, quote
from iouviz.formats import Floats
from iouviz.matching import Matcher
from iouviz.overlaps import Neighbours, Pairs
from iouviz.protocols import Protocol

BACKGROUND_IOU = 0.1


class _Code(IntEnum):
    """A small number in arrays, and a word in text: `str(Verdict(code))`."""

    def __str__(self) -> str:
        return self.name.lower()


class Verdict(_Code):
    HIT = 0
    DUPLICATE = 1
    LOCALISATION = 2
    CLASS = 3
    BOTH = 4
    BACKGROUND = 5
    IGNORED = 6


class Fate(_Code):
    FOUND = 0
    MISSED = 1
    IGNORED = 2


class Excuse(_Code):
    """Why a box is ignored."""

    NONE = 0
    CROWD = 1
    DIFFICULT = 2
    LIMIT = 3
    SCORE = 4
    FILTER = 5


class PredictionVerdicts(NamedTuple):
    verdict: Indices  # of Verdict
    excuse: Indices  # of Excuse
    truth: Indices  # the row that explains the verdict, or NONE if it overlaps no truth
    iou: Floats  # with that truth; IoA if it is a crowd

    @property
    def false(self) -> Flags:
        return np.asarray((self.verdict != Verdict.HIT) & (self.verdict != Verdict.IGNORED))


class TruthVerdicts(NamedTuple):
    verdict: Indices  # of Fate
    excuse: Indices  # of Excuse
    prediction: Indices  # the row that took it; failing that the nearest at any score, or NONE if none overlaps it
    iou: Floats


class ImageErrors(NamedTuple):
    """Counts for each image of the data set."""

    hits: Indices
    false: Indices
    missed: Indices

    @property
    def worst_first(self) -> Indices:
        return np.lexsort((self.hits, -(self.false + self.missed)))


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One row for each prediction and each truth of `dataset`."""

    dataset: Dataset
    protocol: Protocol
    iou: float
    score: float
    predictions: PredictionVerdicts
    truths: TruthVerdicts

    @property
    def by_image(self) -> ImageErrors:
        predicted, true = self.dataset.predictions.image, self.dataset.truth.image
        hits, missed = self.predictions.verdict == Verdict.HIT, self.truths.verdict == Fate.MISSED
        images = predicted[hits], predicted[self.predictions.false], true[missed]
        return ImageErrors(*(np.bincount(image, minlength=len(self.dataset.images)) for image in images))


def judge(dataset: Dataset, iou: float = 0.5, score: float = 0.0, protocol: str | Protocol = "coco") -> Verdicts:
    """Every box's verdict at an IoU threshold, ignoring predictions below `score`. A cut of 0 ignores none."""
    return verdicts_of(Matcher.of(dataset, protocol), iou, score)


def verdicts_of(matcher: Matcher, iou: float = 0.5, score: float = 0.0) -> Verdicts:
    """As `judge`, reusing a matcher's overlaps."""
    below = below_cut(matcher.dataset.predictions.scores, score)
    matches = matcher.match(iou)
    # Better scores choose first, so dropping the worse ones changes no other match.
    matches = matches.take(~below[matches.prediction])
    truths = _judge_truths(matcher, matches, iou)
    predictions = _judge_predictions(matcher, matches, iou, below, truths.excuse)
    return Verdicts(matcher.dataset, matcher.rules, iou, score, predictions, truths)


def below_cut(scores: Floats, cut: object) -> Flags:
    if not isinstance(cut, Real) or np.isnan(float(cut)):
        raise InputError(f"A score cut is a number, such as 0.25; got {quote(cut)}.")
    return scores < (float(cut) or -np.inf)  # some detectors' scores are negative, and 0 means no cut


def _judge_truths(matcher: Matcher, matches: Pairs, threshold: float) -> TruthVerdicts:
    overlaps = matcher.overlaps
    own, other = near = overlaps.neighbours[1]
    # Its own class explains a miss best, unless only another class reaches the threshold or comes near at all.
    mislabelled = (own.iou < threshold) & (other.iou >= threshold)
    prediction, iou = _pick(near, mislabelled | ((own.iou < BACKGROUND_IOU) & (other.iou > own.iou)))
    taken, first = np.unique(matches.truth, return_index=True)
    prediction[taken], iou[taken] = matches.prediction[first], matches.iou[first]
    fate = np.full(len(iou), Fate.MISSED)
    fate[taken] = Fate.FOUND
    fate[~matcher.counted] = Fate.IGNORED
    reasons = [overlaps.crowd, overlaps.difficult, ~matcher.scope.truths]
    excuse = np.select(reasons, [Excuse.CROWD, Excuse.DIFFICULT, Excuse.FILTER], Excuse.NONE)
    return TruthVerdicts(fate, excuse, prediction, iou)


def _judge_predictions(
    matcher: Matcher, matches: Pairs, threshold: float, below: Flags, truth_excuse: Indices
) -> PredictionVerdicts:
    own, other = near = matcher.overlaps.neighbours[0]
    first_that_fits = {
        Verdict.LOCALISATION: (own.iou >= BACKGROUND_IOU) & (own.iou < threshold),
        Verdict.CLASS: other.iou >= threshold,
        Verdict.DUPLICATE: own.iou >= threshold,
        Verdict.BACKGROUND: np.maximum(own.iou, other.iou) <= BACKGROUND_IOU,
    }
    verdict = np.select(list(first_that_fits.values()), list(first_that_fits), Verdict.BOTH)
    about_own = (verdict == Verdict.LOCALISATION) | (verdict == Verdict.DUPLICATE)
    truth, iou = _pick(near, (verdict == Verdict.CLASS) | (~about_own & (other.iou > own.iou)))
    reasons = [below, matcher.overlaps.over_limit, ~matcher.scope.predictions]
    excuse = np.select(reasons, [Excuse.SCORE, Excuse.LIMIT, Excuse.FILTER], Excuse.NONE)
    matched = matches.prediction
    verdict[matched], truth[matched], iou[matched] = Verdict.HIT, matches.truth, matches.iou
    excuse[matched] = truth_excuse[matches.truth]
    verdict[excuse != Excuse.NONE] = Verdict.IGNORED
    return PredictionVerdicts(verdict, excuse, truth, iou)


def _pick(near: Neighbours, other_class: Flags) -> tuple[Indices, Floats]:
    own, other = near
    return np.where(other_class, other.row, own.row), np.where(other_class, other.iou, own.iou)
