"""One image's verdicts in words: a short name for every box, and a sentence that holds the numbers."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from iouviz.detections import Detections, Indices
from iouviz.flaws import Flaws
from iouviz.formats import Floats
from iouviz.geometry import Box
from iouviz.overlaps import NONE
from iouviz.rounding import decimals_needed, fixed
from iouviz.verdicts import BACKGROUND_IOU, Excuse, Fate, Verdict, Verdicts
from iouviz.writers import csv_bytes

_BARELY = 1e-6  # as a threshold, it keeps a slight overlap from reading as 0.00


class Explanation(NamedTuple):
    verdict: str
    iou: float  # IoA against a crowd
    reason: str
    name: str  # "dog 2": the second dog on its side, in file order
    label: str
    score: float | None
    xyxy: list[float]
    against: int | None  # the row, on the other side, that `iou` and `reason` speak of


class Explanations(NamedTuple):
    predictions: list[Explanation]
    truths: list[Explanation]


def explain(verdicts: Verdicts) -> Explanations:
    """A row for each prediction and each truth, in file order. Judge `dataset.on_image(…)` to explain one image."""
    words = _Words(verdicts)
    dataset = verdicts.dataset
    return Explanations(
        _rows(
            dataset.predictions,
            words.predictions,
            [words.of_prediction(row) for row in range(len(dataset.predictions))],
        ),
        _rows(dataset.truth, words.truths, [words.of_truth(row) for row in range(len(dataset.truth))]),
    )


def verdict_csv(explanations: Explanations) -> bytes:
    """The verdict table, with every digit kept."""
    header = ["side", "name", "label", "score", "x1", "y1", "x2", "y2", "verdict", "iou", "against", "reason"]
    predictions, truths = explanations
    rows = [
        [
            *(side, row.name, row.label, row.score, *row.xyxy, row.verdict, row.iou),
            *(None if row.against is None else others[row.against].name, row.reason),
        ]
        for side, own, others in (("prediction", predictions, truths), ("truth", truths, predictions))
        for row in own
    ]
    return csv_bytes(header, rows)


def short_names(boxes: Detections) -> list[str]:
    """Names such as "dog 2", counted within each image. A class that ends in a digit gets "18 #2"."""
    stems = [f"{name} #" if name[-1:].isdigit() else f"{name} " for name, _ in boxes.classes]
    seen: Counter[tuple[int, int]] = Counter()
    names = []
    for key in zip(boxes.image.tolist(), boxes.label.tolist(), strict=True):
        seen[key] += 1
        names.append(f"{stems[key[1]]}{seen[key]}")
    return names


class _Column(NamedTuple):
    """One side's verdicts as plain lists, which are quick to read a row at a time."""

    verdicts: list[Verdict | Fate]
    excuses: list[int]
    partners: list[int]
    ious: list[float]
    shown: list[str]  # the IoUs, rounded
    names: list[str]
    labels: list[str]


def _rows(boxes: Detections, column: _Column, reasons: list[str]) -> list[Explanation]:
    scores = [None] * len(boxes) if boxes.score is None else boxes.score.tolist()
    against = [None if row == NONE else row for row in column.partners]
    fields = map(str, column.verdicts), column.ious, reasons, column.names, column.labels, scores, boxes.xyxy.tolist()
    return [Explanation(*row) for row in zip(*fields, against, strict=True)]


def _rounded(values: Floats, *thresholds: float) -> list[str]:
    decimals = np.broadcast_to(decimals_needed(values, thresholds, least=2), values.shape)
    return [fixed(value, count) for value, count in zip(values.tolist(), decimals.tolist(), strict=True)]


class _Words:
    def __init__(self, verdicts: Verdicts) -> None:
        self.judged, self.threshold = verdicts, f"{verdicts.iou:.12g}"
        truth, predictions = verdicts.dataset.truth, verdicts.dataset.predictions
        self.predictions = self._column(predictions, Verdict, *verdicts.predictions)
        self.truths = self._column(truth, Fate, *verdicts.truths)
        self.scores = None if predictions.score is None else _rounded(predictions.score, verdicts.score, 1)
        self.prediction_flaws = Flaws(truth, verdicts.predictions.truth, predictions, np.arange(len(predictions)))
        self.truth_flaws = Flaws(truth, np.arange(len(truth)), predictions, verdicts.truths.prediction)

    def _column(
        self,
        boxes: Detections,
        kind: type[Verdict | Fate],
        codes: Indices,
        excuses: Indices,
        rows: Indices,
        ious: Floats,
    ) -> _Column:
        kinds: list[Verdict | Fate] = list(kind)
        return _Column(
            [kinds[code] for code in codes.tolist()],
            excuses.tolist(),
            rows.tolist(),
            ious.tolist(),
            _rounded(ious, self.judged.iou, BACKGROUND_IOU, _BARELY, 1),
            short_names(boxes),
            [boxes.classes[label].name for label in boxes.label.tolist()],
        )

    def _called(self, row: int) -> str:
        return f"the prediction at {self.scores[row]}" if self.scores else f"predicted {self.predictions.names[row]}"

    def of_prediction(self, row: int) -> str:
        own = self.predictions
        verdict, excuse, truth = own.verdicts[row], own.excuses[row], own.partners[row]
        iou, label = own.shown[row], own.labels[row]
        if truth == NONE:
            overlap = _shapeless(self.judged.dataset.predictions, row) or "It overlaps no truth"
        else:
            overlap = f"{'IoA' if excuse == Excuse.CROWD else 'IoU'} {iou} with {self.truths.names[truth]}"
        if verdict == Verdict.IGNORED:
            return f"{overlap}; {self._excuse(row)}."
        if truth == NONE:
            return f"{overlap}."
        match verdict:
            case Verdict.HIT:
                return f"{overlap}, which reaches {self.threshold}."
            case Verdict.LOCALISATION:
                return f"{overlap}, below {self.threshold}; it is {self.prediction_flaws.of(row)}."
            case Verdict.CLASS:
                return f"{overlap}, but it is labelled {label}."
            case Verdict.DUPLICATE:
                return f"{overlap}, but {self._called(self.truths.partners[truth])} took that {label} first."
            case Verdict.BOTH:
                return f"{overlap}, below {self.threshold}, and it is labelled {label}."
        return f"No truth is there: its best is {overlap}."

    def _excuse(self, row: int) -> str:
        match self.predictions.excuses[row]:
            case Excuse.SCORE:
                return (
                    f"its score, {self.scores[row] if self.scores else 1}, is below the cut of {self.judged.score:.12g}"
                )
            case Excuse.LIMIT:
                return f"only the best {self.judged.protocol.limit} predictions of a class on an image count"
            case Excuse.CROWD:
                return "a match with a crowd counts neither way"
            case Excuse.DIFFICULT:
                return "a match with a difficult object counts neither way"
        return "the filter leaves it out"

    def of_truth(self, row: int) -> str:
        own = self.truths
        fate, excuse, nearest = own.verdicts[row], Excuse(own.excuses[row]), own.partners[row]
        value, iou, label = own.ious[row], own.shown[row], own.labels[row]
        if fate == Fate.IGNORED:
            why = {Excuse.CROWD: "It is a crowd", Excuse.DIFFICULT: "It is marked difficult"}
            return f"{why.get(excuse, 'The filter leaves it out')}, so it counts neither way."
        if nearest == NONE:
            return f"{_shapeless(self.judged.dataset.truth, row) or 'No prediction overlaps it'}."
        if fate == Fate.FOUND:
            return f"Found by {self._called(nearest)}, with IoU {iou}."
        faults = []
        if value < self.judged.iou:
            faults.append(f"it is {self.truth_flaws.of(row)}")
        if self.predictions.labels[nearest] != label:
            faults.append(f"it is labelled {self.predictions.labels[nearest]}")
        if self.predictions.excuses[nearest] != Excuse.NONE:
            faults.append(self._excuse(nearest))
        if not faults:
            faults.append(f"it went to {self.truths.names[self.predictions.partners[nearest]]}")
        link = f"below {self.threshold};" if value < self.judged.iou else "but"
        return f"The nearest is {self._called(nearest)}: IoU {iou}, {link} {', and '.join(faults)}."


def _shapeless(boxes: Detections, row: int) -> str | None:
    box = Box(*boxes.xyxy[row].tolist())
    side = min(box.width, box.height)
    if side > 0:
        return None
    return f"{'Its corners are inverted' if side < 0 else 'It has no area'}, so it overlaps nothing"
