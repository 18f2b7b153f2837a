"""Which prediction takes which truth, for every image at once. Verdicts and curves both come from here."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from iouviz.detections import Dataset, Flags, Indices
from iouviz.overlaps import Overlaps, Pairs
from iouviz.protocols import Protocol, checked_threshold, protocol_of
from iouviz.runs import run_starts, stable_order


class Scope(NamedTuple):
    """The boxes that count, as in one of COCO's size ranges.

    A truth outside is ignored, with the prediction that takes it. A prediction outside is ignored unless it hits.
    """

    truths: Flags
    predictions: Flags


class Matcher:
    """Matches a data set at any threshold, from overlaps that are measured once."""

    def __init__(self, overlaps: Overlaps, scope: Scope | None = None) -> None:
        self.overlaps, self.dataset, self.rules = overlaps, overlaps.dataset, overlaps.rules
        self.scope = scope or Scope(
            np.ones(len(self.dataset.truth), bool), np.ones(len(self.dataset.predictions), bool)
        )
        self._reusable = overlaps.crowd | overlaps.difficult
        self.counted: Flags = self.scope.truths & ~self._reusable  # the truths there are to find

    @classmethod
    def of(cls, dataset: Dataset, protocol: str | Protocol = "coco") -> "Matcher":
        return cls(Overlaps(dataset, protocol_of(protocol)))

    def within(self, scope: Scope) -> "Matcher":
        """The same overlaps, counting fewer boxes."""
        return Matcher(
            self.overlaps, Scope(self.scope.truths & scope.truths, self.scope.predictions & scope.predictions)
        )

    @cached_property
    def totals(self) -> Indices:
        """How many truths of each class there are to find."""
        return np.bincount(self.dataset.truth.label[self.counted], minlength=len(self.dataset.classes))

    def match(self, iou: float) -> Pairs:
        """Each prediction that takes a truth, in queue order. It is a hit if that truth is `counted`."""
        pairs = self.overlaps.pairs(checked_threshold(iou))
        rows = np.flatnonzero(pairs.iou >= iou)
        prediction = pairs.prediction[rows]
        first = run_starts(prediction)
        if self.rules.second_choice:
            # An ordinary truth goes before an ignored one, whatever their overlaps.
            rows = rows[stable_order(2 * first.cumsum() + ~self.counted[pairs.truth[rows]])]
        else:
            rows, first = rows[first], first[first]
        return pairs.take(rows[_settle(pairs.truth[rows], first, self._reusable)])


def _settle(wishes: Indices, first: Flags, reusable: Flags) -> Indices:
    """The wishes that are granted when each prediction in turn takes the first of its truths that is free.

    `wishes` lists truths, prediction after prediction, and `first` marks where each prediction's list begins. Rather
    than take turns, all ask at once: a truth holds the earliest to have asked, and whoever it turns away or lets go
    asks for their next. That ends in the same place, after a few rounds of array operations.
    """
    nobody = len(wishes)
    held = np.full(len(reusable), nobody)
    granted = np.zeros(nobody + 1, bool)
    exhausted = np.append(first, [True, True])
    asking = np.flatnonzero(first)
    while len(asking):
        truths = wishes[asking]
        before = held[truths]
        np.minimum.at(held, truths, asking)
        won = held[truths] == asking
        accepted = won | reusable[truths]
        let_go = before[won & ~reusable[truths]]
        granted[asking[accepted]] = True
        granted[let_go] = False
        following = np.concatenate([asking[~accepted], let_go]) + 1
        asking = following[~exhausted[following]]
    return np.flatnonzero(granted)
