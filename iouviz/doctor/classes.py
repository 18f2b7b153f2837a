"""Boxes that are in the right place under the wrong class, in a way that one rule explains."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from iouviz.detections import Category, Dataset, Indices
from iouviz.doctor.evidence import HIT, Sample
from iouviz.doctor.findings import Finding, Mend
from iouviz.rounding import counted

_UNUSED = (12, 26, 29, 30, 45, 66, 68, 69, 71, 83)
COCO_IDS = tuple(number for number in range(1, 91) if number not in _UNUSED)
_COCO_CODE = f"np.setdiff1d(np.arange(1, 91), {list(_UNUSED)})"


class Relabelling(NamedTuple):
    cause: str
    code: str
    changes: dict[int, Category]  # by the index of the class that a prediction has now
    fewest: int = 3  # truths that it must put right: a detector may well take one cat for the next class, dog


def check_classes(dataset: Dataset, sample: Sample) -> list[Finding]:
    close = sample.ious() >= HIT
    truths, wanted, given = (
        column[close] for column in (sample.rows["truth"], sample.labels("truth"), sample.labels("predictions"))
    )

    def agreeing(table: Indices) -> int:
        return len(np.unique(truths[table[given] == wanted]))

    covered, before = len(np.unique(truths)), agreeing(np.arange(len(dataset.classes)))
    if before == covered:
        return []
    best, after = None, before
    for rule in _rules(dataset, wanted, given):
        count = agreeing(_table(dataset.classes, rule.changes)[0])
        # A rule that breaks nothing needs no majority. A later rule has to be clearly better than an earlier one.
        large = rule.fewest == 1 or (count >= 0.6 * covered and count - before >= 0.2 * covered)
        if large and count - before >= rule.fewest and count > (after if best is None else 1.05 * after):
            best, after = rule, count
    if best is None:
        return []
    message = (
        f"{best.cause}: among {counted(covered, 'truth')} with a prediction on them, "
        f"those whose class agrees go from {before:,} to {after:,}."
    )
    return [Finding("classes", message, Mend("predictions", f"labels = {best.code}", partial(_apply, best.changes)))]


def _rules(dataset: Dataset, wanted: Indices, given: Indices) -> Iterator[Relabelling]:
    classes = dataset.classes
    true, predicted = (
        np.flatnonzero(np.bincount(side.label)).tolist() for side in (dataset.truth, dataset.predictions)
    )
    spellings = {_plain(classes[index].name): classes[index] for index in true}
    respelt = {
        index: spellings[_plain(classes[index].name)]
        for index in set(predicted) - set(true)
        if _plain(classes[index].name) in spellings
    }
    if respelt:
        index, example = min(respelt.items())
        cause = f"Class names differ only in case or spacing, such as “{classes[index].name}” and “{example.name}”"
        yield Relabelling(cause, _renaming(classes, respelt), respelt, fewest=1)

    # Where two classes share an id, the one that has truths is meant.
    by_id = {category.id: category for category in (*reversed(classes), *(classes[index] for index in true))}
    ids = {index: number for index in predicted if (number := classes[index].id) is not None}
    for cause, code, renumbered in _numberings(set(ids.values()), classes):
        changes = {
            index: by_id.get(renumbered[number], Category(str(renumbered[number]), renumbered[number]))
            for index, number in ids.items()
        }
        yield Relabelling(f"These predictions' class ids look {cause}", code, changes)

    votes = Counter(zip(given.tolist(), wanted.tolist(), strict=True))
    favourite = {old: new for (old, new), _ in reversed(votes.most_common())}
    learnt = {old: classes[new] for old, new in favourite.items() if old != new and votes[old, new] >= 3}
    if learnt and len(set(learnt.values())) == len(learnt):
        index = max(learnt, key=lambda old: votes[old, favourite[old]])
        cause = (
            "These predictions look named from another list of classes, "
            f"with “{classes[index].name}” for “{learnt[index].name}”"
        )
        yield Relabelling(cause, _renaming(classes, learnt), learnt, fewest=15)


def _numberings(ids: set[int], classes: tuple[Category, ...]) -> list[tuple[str, str, dict[int, int]]]:
    shifts = [
        ("one too low", "labels + 1", {number: number + 1 for number in ids}),
        ("one too high", "labels - 1", {number: number - 1 for number in ids}),
    ]
    coco = []
    for first in (0, 1):
        compact = dict(enumerate(COCO_IDS, first))
        if ids <= set(compact):
            cause = f"counted {first}–{first + 79}, where the truth has COCO's own 1–90"
            coco.append((cause, f"{_COCO_CODE}[labels{' - 1' * first}]", compact))
        if ids <= set(COCO_IDS):
            cause = f"like COCO's own 1–90, where the truth counts {first}–{first + 79}"
            code = f"np.searchsorted({_COCO_CODE}, labels){' + 1' * first}"
            coco.append((cause, code, {sparse: dense for dense, sparse in compact.items()}))
    # Up to id 11 the two mistakes are the same, so the size of the list of classes decides.
    return coco + shifts if len(classes) >= len(COCO_IDS) else shifts + coco


def _plain(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter not in " _-")


def _renaming(classes: tuple[Category, ...], changes: dict[int, Category]) -> str:
    names = {classes[index].name: category.name for index, category in sorted(changes.items())}
    return f"[{names!r}.get(str(label), label) for label in labels]"


def _table(classes: tuple[Category, ...], changes: dict[int, Category]) -> tuple[Indices, tuple[Category, ...]]:
    """Each class's new index, and the list of classes with any new ones at its end."""
    known = set(classes)
    extended = (*classes, *(category for category in dict.fromkeys(changes.values()) if category not in known))
    places = {category: index for index, category in enumerate(extended)}
    table = np.arange(len(classes))
    table[list(changes)] = [places[category] for category in changes.values()]
    return table, extended


def _apply(changes: dict[int, Category], dataset: Dataset) -> Dataset:
    table, classes = _table(dataset.classes, changes)
    predictions = replace(dataset.predictions, label=table[dataset.predictions.label], classes=classes)
    return replace(dataset, truth=replace(dataset.truth, classes=classes), predictions=predictions)
