"""The figures for parts of a data set: by class, size, aspect ratio, truncation or any attribute in the files.

Every slice works as COCO's size ranges do (see `Scope`), so no box changes its row and no overlap is measured again.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from iouviz.detections import Dataset, Detections, Indices
from iouviz.errors import InputError, quote
from iouviz.evaluation.cases import Cases
from iouviz.evaluation.precision import known_mean, per_truth
from iouviz.evaluation.progress import Progress, tracked
from iouviz.evaluation.result import AtThreshold, Evaluation, size_scopes
from iouviz.matching import Scope
from iouviz.readers.sizes import image_sizes
from iouviz.runs import stable_order

MOST_VALUES = 20  # past this, numbers are cut into quarters and the rarer words go together
_EVERY = -1  # the code of a prediction that is in every slice
_IMAGE, _BOX = "image: ", "box: "
_Scopes: TypeAlias = dict[str, Callable[[], Scope]]  # built when asked for: a class list can be long


class Slice(NamedTuple):
    name: str
    ap: float | None
    recall: float  # the share of its truths that are found
    mean_iou: float | None  # of the hits
    cases: Cases  # its truths


def slicings(dataset: Dataset) -> list[str]:
    """The ways in which this data set can be sliced."""
    in_pixels = [] if dataset.truth.normalised else ["size", "aspect ratio"]
    of_images = dict.fromkeys(_IMAGE + key for image in dataset.images for key in image.attributes)
    return ["class", *in_pixels, "truncation", *of_images, *(_BOX + key for key in dataset.truth.attributes)]


def slices(result: Evaluation, by: str, iou: float = 0.5, progress: Progress | None = None) -> list[Slice]:
    """The figures at one threshold for each slice that has truth."""
    if by == "class":
        return _class_slices(result, result.at(iou))
    rows = []
    for name, scope in tracked(list(_scopes(result, by).items()), "Slicing", progress):
        at = result.within(scope(), name).at(iou)
        if truths := Cases.of_truths(at.matcher.counted):
            rows.append(Slice(name, at.ap, len(at.label) / len(truths), at.mean_iou, truths))
    return rows


def sliced(result: Evaluation, by: str, name: str) -> Evaluation:
    """One slice as a result of its own, for every other function to work on."""
    scopes = _scopes(result, by)
    if name not in scopes:
        raise InputError(f"No slice by {by} is called {quote(name)}. Choose from {quote(', '.join(scopes), 200)}.")
    return result.within(scopes[name](), f"{by} is {name}")


def _class_slices(result: Evaluation, at: AtThreshold) -> list[Slice]:
    totals, recall = result.matcher.totals, at.class_recall()
    mean_iou = per_truth(np.bincount(at.label, at.hits.iou, len(totals)), np.bincount(at.label, minlength=len(totals)))
    truths = Cases.of_truths(result.matcher.counted)
    groups = np.split(stable_order(result.dataset.truth.label[truths.truth]), totals.cumsum())
    return [
        Slice(
            result.class_names[n],
            float(at.class_ap[n]),
            float(recall[n]),
            known_mean(mean_iou[[n]]),
            truths.take(groups[n]),
        )
        for n in np.flatnonzero(totals)
    ]


def _scopes(result: Evaluation, by: str) -> _Scopes:
    dataset = result.dataset
    sides = dataset.truth, dataset.predictions
    if by not in (known := slicings(dataset)):
        raise InputError(f"This data set can't be sliced by {quote(by)}. Choose one of: {', '.join(known)}.")
    if by == "class":
        return _coded(result.class_names, *(side.label for side in sides))
    if by == "size":
        return {name: partial(Scope, *scope) for name, scope in size_scopes(dataset).items()}
    if by == "aspect ratio":
        return _coded(("tall, under 2:3", "squarish", "wide, over 3:2"), *map(_shape, sides))
    if by == "truncation":
        return _coded(("whole", "truncated", "image size unknown"), *map(_truncation, sides))
    if by.startswith(_IMAGE):
        names, codes = _grouped([image.attributes.get(by.removeprefix(_IMAGE)) for image in dataset.images])
        return _coded(names, *(codes[side.image] for side in sides))
    # A false positive has no truth to take the attribute from, so it counts against every slice.
    names, codes = _grouped(dataset.truth.attributes[by.removeprefix(_BOX)].tolist())
    return _coded(names, codes, np.full(len(dataset.predictions), _EVERY))


def _coded(names: Sequence[str], truths: Indices, predictions: Indices) -> _Scopes:
    def scope(code: int) -> Scope:
        return Scope(truths == code, (predictions == code) | (predictions == _EVERY))

    return {name: partial(scope, code) for code, name in enumerate(names)}


def _shape(side: Detections) -> Indices:
    box = side.box
    return np.select([3 * box.width < 2 * box.height, 2 * box.width > 3 * box.height], [0, 2], 1)


def _truncation(side: Detections) -> Indices:
    width, height = image_sizes(side)
    return np.select([np.isnan(width), side.box.touches_edge(width, height)], [2, 1], 0)


def _grouped(values: list[Any]) -> tuple[list[str], Indices]:
    """Names for a few groups of an attribute's values, and the group of each value."""
    given = np.array([value is not None and value == value and value != "" for value in values], bool)
    present = [value for value, known in zip(values, given, strict=True) if known]
    numeric = all(issubclass(kind, Real) for kind in set(map(type, present)))
    names, codes = _quarters(present) if numeric and len(set(present)) > MOST_VALUES else _commonest(present)
    every = np.full(len(values), len(names))
    every[given] = codes
    return [*names, "(not given)"], every


def _quarters(values: list[float]) -> tuple[list[str], Indices]:
    cuts = np.unique(np.quantile(values, [0.25, 0.5, 0.75], method="higher"))
    between = [f"{low:.10g} to under {high:.10g}" for low, high in pairwise(cuts)]
    return [f"under {cuts[0]:.10g}", *between, f"{cuts[-1]:.10g} or more"], np.searchsorted(cuts, values, "right")


def _commonest(values: list[Any]) -> tuple[list[str], Indices]:
    words = [str(value) for value in values]
    names = sorted(word for word, _ in Counter(words).most_common(MOST_VALUES))
    code = {name: number for number, name in enumerate(names)}
    return [*names, "(others)"], np.array([code.get(word, len(names)) for word in words], np.intp)
