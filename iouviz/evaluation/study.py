"""A person's work, scored with the rules and filters that they chose: what the Evaluate page shows."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from iouviz.detections import Detections, Reading
from iouviz.doctor import Finding
from iouviz.evaluation import changes
from iouviz.evaluation.curves import Cut, best_cut, cut_at
from iouviz.evaluation.limit import limit_findings, limit_needed
from iouviz.evaluation.precision import known_mean
from iouviz.evaluation.progress import Progress
from iouviz.evaluation.result import AtThreshold, Evaluation, History
from iouviz.evaluation.simulated import simulate
from iouviz.joining import join
from iouviz.matching import Matcher
from iouviz.protocols import Protocol, protocol_of
from iouviz.readers.limits import check_total
from iouviz.verdicts import Verdicts, below_cut
from iouviz.work import Work


class Filters(NamedTuple):
    minimum_area: float = 0.0
    merges: tuple[tuple[str, ...], ...] = ()  # each group of classes counts as one
    ignore_class: bool = False


class Study:
    def __init__(self, work: Work, rules: Protocol, filters: Filters, progress: Progress | None = None) -> None:
        self.work, self.rules, self.filters = work, rules, filters
        filtered = _filtered(work, rules, filters)
        self.result = Evaluation(filtered.matcher, filtered.history, progress)
        self.metrics = self.result.metrics
        # The doctor sees the files as they are: merging classes would hide a fault in their numbering.
        self.result.findings = [*work.findings, *limit_findings(filtered.matcher, self.result.levels[0].missed)]

    def ap_if_mended(self, finding: Finding) -> float | None:
        """With the same filters, so that it is the headline figure once the mend is applied."""
        if finding.mend:
            mended = replace(self.work, dataset=finding.mend.apply(self.work.dataset))
            return _filtered(mended, self.rules, self.filters).ap
        return changes.mended(self.result, finding).ap if changes.can_mend(finding) else None

    def findings_beside(self, other: "Study") -> list[Finding]:
        """What a second model adds to the first's findings. It may not mend the truth, which the two share."""
        known = {finding.message for finding in other.result.findings}
        return [
            finding._replace(
                message=f"Model B: {finding.message}",
                mend=finding.mend if finding.mend and finding.mend.side == "predictions" else None,
            )
            for finding in self.result.findings
            if finding.message not in known or (finding.mend and finding.mend.side == "predictions")
        ]

    @property
    def limit_needed(self) -> int:
        return limit_needed(self.result.matcher)

    @cached_property
    def as_scored(self) -> Work:
        """The work with the classes that the figures use, for Inspect to reach the same verdicts."""
        if self.result.dataset is self.work.dataset:
            return self.work
        merged = "Class is ignored" if self.filters.ignore_class else "Classes are merged"
        example = f"{self.work.example} {merged}, as on Evaluate.".lstrip()
        return replace(self.work, dataset=self.result.dataset, example=example)


@dataclass(frozen=True, eq=False)
class View:
    """A study at one IoU threshold and score cut."""

    study: Study
    iou: float
    score: float = 0.0

    @property
    def result(self) -> Evaluation:
        return self.study.result

    @cached_property
    def at(self) -> AtThreshold:
        return self.result.at(self.iou)

    @cached_property
    def cut(self) -> Cut:
        return cut_at(self.at, self.score)

    @property
    def mean_iou(self) -> float | None:
        """Of the hits that the cut keeps."""
        hits = self.at.hits
        return known_mean(hits.iou[~below_cut(self.result.dataset.predictions.scores[hits.prediction], self.score)])

    @cached_property
    def best(self) -> Cut:
        return best_cut(self.at)

    @cached_property
    def verdicts(self) -> Verdicts:
        return self.result.verdicts(self.iou, self.score)

    @property
    def alone(self) -> Evaluation:
        """The result with this threshold in place of the protocol's own."""
        return self.result.under(protocol_of(self.study.rules, iou=self.iou))


@cache
def simulated_work() -> Work:
    def labelled(boxes: Detections) -> Detections:
        return replace(boxes, readings=(Reading("simulated", f"{len(boxes):,} boxes, generated from a seed"),))

    a, b = simulate()
    dataset = replace(a, truth=labelled(a.truth), predictions=labelled(a.predictions))
    return Work(dataset, rival=labelled(b.predictions), example="Simulated example, generated from a seed.")


def rival_work(work: Work, rival: Detections) -> Work:
    """A second model's predictions against the same truth."""
    dataset = join(work.alone("truth"), rival, work.inputs.all_photos)
    return Work(dataset, work.inputs, example=f"{work.example} Model B's predictions.".lstrip())


def _filtered(work: Work, rules: Protocol, filters: Filters) -> Evaluation:
    """Filters outlast the files that they were chosen for, so whatever doesn't apply to these is passed over."""
    dataset = work.dataset
    check_total(len(dataset.truth) + len(dataset.predictions))
    history = History(mends=tuple(change.description for change in work.changes))
    result = Evaluation(Matcher.of(dataset, rules), history)
    present = ([name for name in group if name in result.class_names] for group in filters.merges)
    if filters.ignore_class:
        result = changes.ignoring_class(result)
    elif groups := {" + ".join(group): group for group in present if len(group) > 1}:
        result = changes.with_classes_merged(result, groups)
    if filters.minimum_area and not dataset.truth.normalised:
        result = changes.with_minimum_area(result, filters.minimum_area).result
    return result
