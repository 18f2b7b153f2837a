"""A sample of confident predictions paired with the truths on their images, and how well the two sides fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from iouviz.detections import Dataset, Detections, Flags, Indices, Side
from iouviz.formats import Floats
from iouviz.geometry import Box, Overlap, ratio
from iouviz.readers.sizes import image_sizes

HIT = 0.5
_MOST_IMAGES = 100
_MOST_PAIRS = 30_000
_FEWEST_PROBES, _MOST_PROBES = 8, 64  # predictions taken from one image


class Placed(NamedTuple):
    """Boxes, and the width and height of each one's image: NaN where that is unknown."""

    box: Box
    w: Floats
    h: Floats

    def take(self, rows: Indices) -> "Placed":
        return Placed(pick(self.box, rows), self.w[rows], self.h[rows])


class Fit(NamedTuple):
    mean_iou: float  # over as many pairs as could be formed
    evidence: float  # roughly, the log of the odds against overlaps this good arising by chance
    hits: Indices  # the pairs that match, one for each truth found


@dataclass(frozen=True, eq=False)
class Sample:
    """Pair i is truth `rows["truth"][i]` with prediction `rows["predictions"][i]`, in order of prediction."""

    sides: dict[Side, Detections]
    rows: dict[Side, Indices]
    by_class: bool = False

    def __len__(self) -> int:
        return len(self.rows["truth"])

    def labels(self, side: Side) -> Indices:
        return self.sides[side].label[self.rows[side]]

    def within_classes(self) -> "Sample":
        same = self.labels("truth") == self.labels("predictions")
        return replace(self, rows={side: rows[same] for side, rows in self.rows.items()}, by_class=True)

    @cached_property
    def placed(self) -> dict[Side, Placed]:
        return {
            side: Placed(Box(*np.ascontiguousarray(boxes.xyxy.T)), *image_sizes(boxes))
            for side, boxes in self.sides.items()
        }

    @cached_property
    def paired(self) -> dict[Side, Placed]:
        return {side: placed.take(self.rows[side]) for side, placed in self.placed.items()}

    def ious(self, side: Side = "predictions", moved: Box | None = None) -> Floats:
        """Each pair's IoU, with the boxes of one side as read or moved."""
        box = self.paired[side].box if moved is None else pick(moved, self.rows[side])
        values: Floats = np.nan_to_num(Overlap(self.paired[other(side)].box, box).iou, copy=False)
        return values

    def fit(self, side: Side = "predictions", moved: Box | None = None) -> Fit:
        """Each prediction goes to its best truth, and each truth keeps the best that comes."""
        ious, truths = self.ious(side, moved), self.rows["truth"]
        starts, lengths = self._runs
        chosen = np.flatnonzero((ious == np.repeat(np.maximum.reduceat(ious, starts), lengths)) & (ious > 0))
        chosen = chosen[np.argsort(-ious[chosen])]
        chosen = chosen[np.unique(truths[chosen], return_index=True)[1]]
        best = ious[chosen]
        tightness = 2 * np.log(np.maximum(0.62 / (1.02 - best), 1))
        rarity = np.clip((best - 0.3) / 0.4, 0, 1) * self._rarity[truths[chosen]]
        return Fit(min(float(best.sum()) / self._possible, 1), float((tightness + rarity).sum()), chosen[best >= HIT])

    @cached_property
    def _runs(self) -> tuple[Indices, Indices]:
        _, starts, lengths = np.unique(self.rows["predictions"], return_index=True, return_counts=True)
        return starts, lengths

    def _groups(self, side: Side) -> Indices:
        boxes = self.sides[side]
        return boxes.image * len(boxes.classes) + boxes.label if self.by_class else boxes.image

    @cached_property
    def _possible(self) -> int:
        truths, predictions = (self._groups(side)[np.unique(self.rows[side])] for side in ("truth", "predictions"))
        return int(np.minimum(*(np.unique(groups, return_counts=True)[1] for groups in (truths, predictions))).sum())

    @cached_property
    def _rarity(self) -> Floats:
        """How hard each truth is to hit by chance: the less of the scene that its class covers, the harder."""
        truth = self.sides["truth"]
        starts = np.flatnonzero(np.diff(truth.image, prepend=-1))
        scene = Box(
            *np.minimum.reduceat(truth.xyxy[:, :2], starts).T, *np.maximum.reduceat(truth.xyxy[:, 2:], starts).T
        )
        image, group = (np.unique(keys, return_inverse=True)[1] for keys in (truth.image, self._groups("truth")))
        covered = np.bincount(group, abs(truth.box.area))[group]
        rarity: Floats = 0.5 * np.log(np.clip(ratio(scene.area[image], covered), 1, 200))
        return rarity


def other(side: Side) -> Side:
    return "truth" if side == "predictions" else "predictions"


def pick(box: Box, rows: Indices | Flags) -> Box:
    return Box(*(column[rows] for column in box[:4]))


def draw_sample(dataset: Dataset) -> Sample:
    """Every pair on a fixed random choice of images, so that the work is bounded and the answer repeats."""
    truth, predictions, images = dataset.truth, dataset.predictions, len(dataset.images)
    ordinary = np.ones(len(truth), dtype=bool) if truth.crowd is None else ~truth.crowd
    truths = np.bincount(truth.image[ordinary], minlength=images)
    wanted = np.clip(np.minimum(2 * truths + 6, _MOST_PAIRS // np.maximum(truths, 1)), _FEWEST_PROBES, _MOST_PROBES)
    probes = np.minimum(np.bincount(predictions.image, minlength=images), wanted)
    pairs = truths * probes
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(pairs))[:_MOST_IMAGES]
    chosen = np.zeros(images, dtype=bool)
    chosen[shuffled[np.cumsum(pairs[shuffled]) - pairs[shuffled] < _MOST_PAIRS]] = True

    rows = np.flatnonzero(chosen[truth.image] & ordinary)
    truth = truth.take(rows[np.argsort(truth.image[rows], kind="stable")])
    rows = np.flatnonzero(chosen[predictions.image])
    rows = rows[np.lexsort((-predictions.scores[rows], predictions.image[rows]))]
    image = predictions.image[rows]
    predictions = predictions.take(rows[np.arange(len(rows)) - np.searchsorted(image, image) < probes[image]])

    counts = truths[predictions.image]
    shift = np.searchsorted(truth.image, predictions.image) - (np.cumsum(counts) - counts)
    return Sample(
        {"truth": truth, "predictions": predictions},
        {
            "truth": np.repeat(shift, counts) + np.arange(counts.sum()),
            "predictions": np.repeat(np.arange(len(predictions)), counts),
        },
    )
