"""A data set's figures under one protocol. Each is computed when first asked for, from overlaps measured once."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from iouviz.detections import Category, Dataset, Flags, Indices
from iouviz.doctor import Finding, diagnose
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.limit import limit_findings
from iouviz.evaluation.precision import Tally, average_precision, known_mean, per_truth, running_total
from iouviz.evaluation.progress import Progress, tracked
from iouviz.formats import Floats
from iouviz.matching import Matcher, Scope
from iouviz.overlaps import Overlaps, WrittenBox
from iouviz.protocols import SIZES, Protocol
from iouviz.verdicts import Verdicts, verdicts_of


class History(NamedTuple):
    """What was done to the data, in words, for a report to state."""

    filters: tuple[str, ...] = ()
    mends: tuple[str, ...] = ()


class AtThreshold:
    """The matches at one IoU threshold. Arrays by class hold NaN, and means are None, where there is no truth."""

    def __init__(self, matcher: Matcher, iou: float, queued: Indices) -> None:
        self.matcher, self.iou = matcher, iou
        tally = Tally(matcher, iou)
        self.matches, self.hits, self.label = tally.matches, tally.hits, tally.marks.label
        self.found_so_far, self.false_so_far = tally.count(tally.marks, queued)
        self.class_ap = average_precision(
            self.label, self.found_so_far, self.false_so_far, matcher.totals, matcher.rules.interpolation
        )

    @property
    def ap(self) -> float | None:
        return known_mean(self.class_ap)

    @property
    def mean_iou(self) -> float | None:
        """Of the hits."""
        return known_mean(self.hits.iou)

    def class_recall(self, best: int | None = None) -> Floats:
        """Each class's recall, or that from only its `best` few predictions on each image."""
        label = self.label if best is None else self.label[self.matcher.overlaps.place[self.hits.prediction] < best]
        return per_truth(np.bincount(label, minlength=len(self.matcher.totals)), self.matcher.totals)

    @property
    def cases(self) -> Cases:
        """The hits."""
        return Cases(self.hits.prediction, self.hits.truth)

    @property
    def hit(self) -> Flags:
        """For each prediction."""
        hit = np.zeros(len(self.matcher.dataset.predictions), bool)
        hit[self.hits.prediction] = True
        return hit

    @property
    def false(self) -> Flags:
        """For each prediction."""
        false = self.matcher.scope.predictions & ~self.matcher.overlaps.over_limit
        false[self.matches.prediction] = False
        return false

    @property
    def missed(self) -> Flags:
        """For each truth."""
        missed = self.matcher.counted.copy()
        missed[self.hits.truth] = False
        return missed


class Evaluation:
    """What `iouviz.evaluate` returns, and what the other functions of this package take."""

    def __init__(self, matcher: Matcher, history: History | None = None, progress: Progress | None = None) -> None:
        self.matcher, self.dataset, self.protocol = matcher, matcher.dataset, matcher.rules
        self.history, self._progress = history or History(), progress

    def __repr__(self) -> str:
        counts = f"{len(self.dataset.truth):,} truths and {len(self.dataset.predictions):,} predictions"
        return f"<Evaluation of {counts} under {self.protocol.name}>"

    def at(self, iou: float) -> AtThreshold:
        return AtThreshold(self.matcher, iou, self._queued)

    def verdicts(self, iou: float = 0.5, score: float = 0.0) -> Verdicts:
        return verdicts_of(self.matcher, iou, score)

    def within(self, scope: Scope, description: str) -> "Evaluation":
        """The figures for some of the boxes. Every box keeps its row, and the overlaps are shared."""
        history = self.history._replace(filters=(*self.history.filters, description))
        return Evaluation(self.matcher.within(scope), history)

    def under(self, rules: Protocol) -> "Evaluation":
        """The same boxes and filters under other rules."""
        return Evaluation(Matcher(Overlaps(self.dataset, rules), self.matcher.scope), self.history)

    @cached_property
    def levels(self) -> list[AtThreshold]:
        """At each of the protocol's thresholds."""
        return [self.at(iou) for iou in tracked(self.protocol.thresholds, "Matching", self._progress)]

    @cached_property
    def class_ap(self) -> Floats:
        return _mean([level.class_ap for level in self.levels])

    @property
    def ap(self) -> float | None:
        return known_mean(self.class_ap)

    @cached_property
    def metrics(self) -> dict[str, float | None]:
        """The protocol's figures, each a mean over the classes that have truth, or None if none has."""
        return {name: known_mean(values) for name, values in self._figures.items()}

    @cached_property
    def per_class(self) -> dict[str, dict[str, float | None]]:
        """The same figures for each class, by its name."""
        rows = np.column_stack(list(self._figures.values())).tolist()
        return {
            name: {figure: None if np.isnan(value) else value for figure, value in zip(self._figures, row, strict=True)}
            for name, row in zip(self.class_names, rows, strict=True)
        }

    @cached_property
    def class_names(self) -> list[str]:
        return distinct_names(self.dataset.classes)

    @cached_property
    def findings(self) -> list[Finding]:
        """What is likely wrong with the files, and whether the protocol's limit cost recall."""
        return [*diagnose(self.dataset), *limit_findings(self.matcher, self.levels[0].missed)]

    @cached_property
    def _queued(self) -> Indices:
        return running_total(self.matcher.scope.predictions[self.matcher.overlaps.queue])

    @cached_property
    def _figures(self) -> dict[str, Floats]:
        figures = {"AP": self.class_ap}
        for name, iou in _NAMED_THRESHOLDS.get(self.protocol.name, {}).items():
            figures[name] = (next((level for level in self.levels if level.iou == iou), None) or self.at(iou)).class_ap
        if self.protocol.name != "coco":
            return figures
        ap, recall = {}, {}
        for size, scope in tracked(list(size_scopes(self.dataset).items()), "Matching by size", self._progress):
            part = self.within(scope, size)
            ap[f"AP{size[0]}"], recall[f"AR{size[0]}"] = part.class_ap, part._recall()
        return figures | ap | {f"AR{best}": self._recall(best) for best in (1, 10, 100)} | recall

    def _recall(self, best: int | None = None) -> Floats:
        return _mean([level.class_recall(best) for level in self.levels])


_NAMED_THRESHOLDS = {"coco": {"AP50": 0.5, "AP75": 0.75}, "ultralytics": {"AP50": 0.5}}


def distinct_names(classes: Sequence[Category]) -> list[str]:
    """Each class's name, with its id added where two share a name."""
    uses = Counter(name for name, _ in classes)
    return [
        name if uses[name] == 1 else f"{name} ({row if id_ is None else id_})"
        for row, (name, id_) in enumerate(classes)
    ]


def areas(dataset: Dataset) -> tuple[Floats, Floats]:
    """Of the truths, as their file gives it where it does, and of the predictions. NaN where sizes are unknown."""
    truth, predictions = (WrittenBox.of(side.xyxy).area for side in (dataset.truth, dataset.predictions))
    if dataset.truth.normalised:
        return np.full_like(truth, np.nan), np.full_like(predictions, np.nan)
    given = dataset.truth.area
    return truth if given is None else np.where(np.isnan(given), truth, given), predictions


def size_scopes(dataset: Dataset) -> dict[str, Scope]:
    sides = areas(dataset)
    return {name: Scope(*((low <= area) & (area <= high) for area in sides)) for name, (low, high) in SIZES.items()}


def _mean(rows: list[Floats]) -> Floats:
    return np.asarray(np.mean(rows, axis=0))
