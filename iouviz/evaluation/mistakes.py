"""Where the errors are: by type, with what each costs, and by the classes that are confused."""

from typing import NamedTuple

import numpy as np

from iouviz.detections import Flags, Indices
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.precision import average_precision, difference, known_mean
from iouviz.evaluation.result import Evaluation
from iouviz.overlaps import NONE
from iouviz.runs import run_places
from iouviz.verdicts import Fate, Verdict, Verdicts

_FALSE = (Verdict.LOCALISATION, Verdict.CLASS, Verdict.BOTH, Verdict.DUPLICATE, Verdict.BACKGROUND)

MISSED_NOTE = (
    "Here a truth is missed only if no localisation or class error points at it, so that no fault counts twice."
)


class ErrorType(NamedTuple):
    name: str  # a false positive's verdict, or "missed"
    gain: float | None  # in AP at this threshold, were this type alone mended
    cases: Cases


class Confusion(NamedTuple):
    """A row for each entry of the matrix, since with many classes most cells are empty. NONE is "no box"."""

    true: Indices
    predicted: Indices
    cases: Cases

    def cells(self) -> tuple[Indices, Indices, Indices]:
        """The true class, predicted class and count of each cell that is not empty."""
        width = self.predicted.max(initial=NONE) + 2
        keys, counts = np.unique((self.true + 1) * width + self.predicted + 1, return_counts=True)
        return keys // width - 1, keys % width - 1, counts

    def matrix(self, classes: int) -> Indices:
        """True classes down and predicted across, with "no box" last in each."""
        true, predicted, counts = self.cells()
        matrix = np.zeros((classes + 1, classes + 1), np.intp)
        matrix[true, predicted] = counts
        return matrix

    def busiest(self, most: int) -> Indices:
        """At most so many classes, in order: first those confused with another, then those with most boxes."""
        true, predicted, counts = self.cells()
        confused = (true != predicted) & (true != NONE) & (predicted != NONE)
        labels = np.concatenate([true, predicted])
        boxes, mixed = (np.bincount(labels + 1, np.tile(weight, 2))[1:] for weight in (counts, counts * confused))
        return np.sort(np.lexsort((-boxes, -mixed))[: min(most, np.count_nonzero(boxes))])

    def cell(self, true: int, predicted: int) -> Cases:
        return self.cases.take((self.true == true) & (self.predicted == predicted))


def error_types(result: Evaluation, iou: float = 0.5, score: float = 0.0) -> list[ErrorType]:
    """TIDE's six types (Bolya et al. 2020). Each is mended alone, so the gains need not add up to 1 − AP.

    A localisation or class error becomes a hit if it has the best score of those that point at a missed truth. Any
    other false positive is removed. A truth is `missed` here only if no such error points at it, and is removed too.
    """
    verdicts, dataset, totals = result.verdicts(iou, score), result.dataset, result.matcher.totals
    verdict, truth, label = verdicts.predictions.verdict, verdicts.predictions.truth, dataset.predictions.label
    overlaps, hit, counted = result.matcher.overlaps, verdict == Verdict.HIT, verdict != Verdict.IGNORED
    queue = overlaps.queue[counted[overlaps.queue]]
    claims = _claims(verdicts, (verdict == Verdict.LOCALISATION) | (verdict == Verdict.CLASS))
    before, types = _ranked_ap(result, queue, label, hit, totals), []
    for kind in _FALSE:
        wrong = verdict == kind
        saved = claims & wrong
        kept, mended = saved | (counted & ~wrong), label.copy()
        mended[saved] = dataset.truth.label[truth[saved]]
        order = overlaps.ranked(mended) if kind == Verdict.CLASS else queue
        after = _ranked_ap(result, order[kept[order]], mended, hit | saved, totals)
        types.append(ErrorType(str(kind), difference(after, before), _predictions(verdicts, wrong)))
    unseen = verdicts.truths.verdict == Fate.MISSED
    unseen[truth[claims]] = False
    fewer = totals - np.bincount(dataset.truth.label[unseen], minlength=len(totals))
    after = _ranked_ap(result, queue, label, hit, fewer)
    return [*types, ErrorType("missed", difference(after, before), Cases.of_truths(unseen))]


def confusion(result: Evaluation, iou: float = 0.5, score: float = 0.0) -> Confusion:
    """Each truth and prediction that counts appears once. Hits make the diagonal, and class errors the rest."""
    verdicts, dataset = result.verdicts(iou, score), result.dataset
    verdict = verdicts.predictions.verdict
    paired = (verdict == Verdict.HIT) | _claims(verdicts, verdict == Verdict.CLASS)
    pairs, missed = _predictions(verdicts, paired), verdicts.truths.verdict == Fate.MISSED
    missed[pairs.truth] = False
    cases = Cases.joined(pairs, Cases.of_predictions(verdicts.predictions.false & ~paired), Cases.of_truths(missed))
    true, predicted = np.append(dataset.truth.label, NONE), np.append(dataset.predictions.label, NONE)
    return Confusion(true[cases.truth], predicted[cases.prediction], cases)


def _predictions(verdicts: Verdicts, chosen: Flags) -> Cases:
    return Cases(np.flatnonzero(chosen), verdicts.predictions.truth[chosen])


def _claims(verdicts: Verdicts, among: Flags) -> Flags:
    """For each missed truth, the best-scored of the predictions `among` that point at it."""
    truth, rows = verdicts.predictions.truth, np.flatnonzero(among)
    rows = rows[verdicts.truths.verdict[truth[rows]] == Fate.MISSED]
    rows = rows[np.argsort(-verdicts.dataset.predictions.scores[rows], kind="stable")]
    claims = np.zeros(len(truth), bool)
    claims[rows[np.unique(truth[rows], return_index=True)[1]]] = True
    return claims


def _ranked_ap(result: Evaluation, rows: Indices, label: Indices, hit: Flags, totals: Indices) -> float | None:
    """AP of the predictions `rows`, which are in order of class and then score."""
    label, hit = label[rows], hit[rows]
    found = run_places(label[hit]) + 1
    false = run_places(label)[hit] + 1 - found
    return known_mean(average_precision(label[hit], found, false, totals, result.protocol.interpolation))
