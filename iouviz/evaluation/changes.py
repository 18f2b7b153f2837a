"""The figures after a change to the data: a minimum area, merged classes or one of the doctor's mends."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from iouviz.detections import Category, Dataset
from iouviz.doctor.findings import Finding, Mend
from iouviz.errors import InputError, quote
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.limit import limit_needed
from iouviz.evaluation.precision import difference
from iouviz.evaluation.progress import Progress, tracked
from iouviz.evaluation.result import Evaluation, areas
from iouviz.matching import Matcher, Scope
from iouviz.rounding import pixels

_IN_SCOPE = "iouviz.in_scope"


class Trimmed(NamedTuple):
    result: Evaluation
    dropped: Cases


class Prognosis(NamedTuple):
    finding: Finding
    ap: float | None  # with this finding alone mended; None if it has no mend
    gain: float | None


def with_minimum_area(result: Evaluation, area: float) -> Trimmed:
    """Ignore truths under `area` square pixels, the predictions that take them, and false positives that small."""
    if not isinstance(area, Real) or not area >= 0:
        raise InputError(f"A minimum area is a number of square pixels, 0 or more, such as 1024; got {quote(area)}.")
    if result.dataset.truth.normalised:
        raise InputError("These boxes are fractions of an image of unknown size. Give the images or their size.")
    scope = Scope(*(side >= area for side in areas(result.dataset)))
    dropped = Cases.of_truths(result.matcher.counted & ~scope.truths)
    return Trimmed(
        result.within(scope, f"area at least {pixels(area)} px² ({len(dropped):,} truths left out)"), dropped
    )


def with_classes_merged(result: Evaluation, groups: Mapping[str, Sequence[str]]) -> Evaluation:
    """Treat each group of classes as one, under the group's name: `{"vehicle": ["car", "van"]}`."""
    known = set(result.class_names)
    new_name: dict[str, str] = {}
    for group, members in groups.items():
        for member in [members] if isinstance(members, str) else members:
            if member not in known:
                raise InputError(
                    f"No class is called {quote(member)}. There are {quote(', '.join(result.class_names), 200)}."
                )
            if new_name.setdefault(member, group) != group:
                raise InputError(f"The class {quote(member)} is in two groups. Keep it in one.")
    words = "; ".join(f"{member} counted as {group}" for member, group in new_name.items())
    return _relabelled(result, [new_name.get(name, name) for name in result.class_names], words)


def ignoring_class(result: Evaluation) -> Evaluation:
    """Treat all classes as one. The protocol's limit then applies to a whole image."""
    return _relabelled(result, ["any class"] * len(result.class_names), "class ignored")


def mended(result: Evaluation, finding: Finding) -> Evaluation:
    """The result with a finding's mend applied. The mend for `limit` is to raise the limit."""
    if not can_mend(finding):
        raise InputError(f"This finding has no mend: {finding.message}")
    history = result.history._replace(mends=(*result.history.mends, finding.message))
    if not finding.mend:
        return Evaluation(result.under(result.protocol._replace(limit=limit_needed(result.matcher))).matcher, history)
    dataset, scope = _apply(finding.mend, result.dataset, result.matcher.scope)
    return Evaluation(Matcher.of(dataset, result.protocol).within(scope), history)


def can_mend(finding: Finding) -> bool:
    return finding.mend is not None or finding.kind == "limit"


def prognoses(result: Evaluation, progress: Progress | None = None) -> list[Prognosis]:
    """Each finding, with the AP that its mend would give."""
    rows = []
    for finding in tracked(result.findings, "Trying each mend", progress):
        ap = mended(result, finding).ap if can_mend(finding) else None
        rows.append(Prognosis(finding, ap, difference(ap, result.ap)))
    return rows


def _relabelled(result: Evaluation, names: list[str], description: str) -> Evaluation:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    label, classes = np.array([numbers[name] for name in names], np.intp), tuple(map(Category, numbers))
    dataset = result.dataset
    truth, predictions = (
        replace(side, label=label[side.label], classes=classes) for side in (dataset.truth, dataset.predictions)
    )
    history = result.history._replace(filters=(*result.history.filters, description))
    matcher = Matcher.of(replace(dataset, truth=truth, predictions=predictions), result.protocol)
    return Evaluation(matcher.within(result.matcher.scope), history)


def _apply(mend: Mend, dataset: Dataset, scope: Scope) -> tuple[Dataset, Scope]:
    """A mend may drop boxes, so each box carries its place in the scope through it as an attribute."""
    truth, predictions = (
        replace(side, attributes={**side.attributes, _IN_SCOPE: flags})
        for side, flags in zip((dataset.truth, dataset.predictions), scope, strict=True)
    )
    after = mend.apply(replace(dataset, truth=truth, predictions=predictions))
    truth, predictions = (
        replace(side, attributes={name: values for name, values in side.attributes.items() if name != _IN_SCOPE})
        for side in (after.truth, after.predictions)
    )
    scope = Scope(after.truth.attributes[_IN_SCOPE], after.predictions.attributes[_IN_SCOPE])
    return replace(after, truth=truth, predictions=predictions), scope
