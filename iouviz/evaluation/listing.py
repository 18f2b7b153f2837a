"""Cases as people meet them: in named groups, each case with a few words and its two boxes."""

from typing import NamedTuple

import numpy as np

from iouviz.detections import Indices
from iouviz.editing import Ref
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.curves import Cut
from iouviz.evaluation.study import View
from iouviz.overlaps import NONE
from iouviz.rounding import beside
from iouviz.verdicts import Fate, Verdict


class Group(NamedTuple):
    name: str
    view: View  # which judges the cases
    cases: Cases


class Listing(NamedTuple):
    title: str
    groups: list[Group]


class Case(NamedTuple):
    ref: Ref  # the box that the verdict is about
    image: int
    truth: int  # rows, or NONE
    prediction: int
    verdict: Verdict | Fate
    words: str


def group(name: str, view: View, cases: Cases) -> Group:
    """Best score first: a confident mistake costs most."""
    scores = np.append(view.result.dataset.predictions.scores, -np.inf)[cases.prediction]
    return Group(name, view, cases.take(np.argsort(-scores, kind="stable")))


def outcomes(view: View, cut: Cut) -> list[Group]:
    return [group("Missed", view, cut.missed), group("False positives", view, cut.false), group("Hits", view, cut.hits)]


def of_class(view: View, label: int) -> list[Group]:
    dataset = view.result.dataset
    return [
        each._replace(cases=each.cases.take(each.cases.labels(dataset) == label)) for each in outcomes(view, view.cut)
    ]


def errors_on(name: str, view: View, image: int) -> Group:
    errors = Cases.joined(view.cut.false, view.cut.missed)
    return group(name, view, errors.take(errors.images(view.result.dataset) == image))


def described(group: Group, rows: Indices) -> list[Case]:
    cases = group.cases.take(rows)
    columns = (cases.images(group.view.result.dataset), cases.truth, cases.prediction)
    return [_case(group.view, *row) for row in np.column_stack(columns).tolist()]


def _case(view: View, image: int, truth: int, prediction: int) -> Case:
    """Its other box is the one that explains the verdict, as in Inspect."""
    dataset, names, verdicts = view.result.dataset, view.result.class_names, view.verdicts
    verdict: Verdict | Fate
    if prediction == NONE:
        ref, verdict = Ref("truth", truth), Fate(verdicts.truths.verdict[truth])
        prediction, iou = int(verdicts.truths.prediction[truth]), verdicts.truths.iou[truth]
    else:
        ref, verdict = Ref("predictions", prediction), Verdict(verdicts.predictions.verdict[prediction])
        truth, iou = int(verdicts.predictions.truth[prediction]), verdicts.predictions.iou[prediction]
    lines = []
    if truth != NONE:
        lines.append(f"Truth: {names[dataset.truth.label[truth]]}")
    if prediction != NONE:
        scores = dataset.predictions.score
        score = "" if scores is None else f", {beside(scores[prediction], view.score, least=2)}"
        lines.append(f"Predicted: {names[dataset.predictions.label[prediction]]}{score}")
    if len(lines) == 1:
        lines.append("No overlap")
    else:
        lines.append(f"{'IoA' if view.result.matcher.overlaps.crowd[truth] else 'IoU'} {beside(iou, view.iou)}")
    return Case(ref, image, truth, prediction, verdict, "\n".join(lines))
