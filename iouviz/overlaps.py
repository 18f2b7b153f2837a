"""What a data set's matching needs at any threshold: the predictions in order, and the pairs that overlap."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from iouviz.detections import Dataset, Detections, Flags, ImageInfo, Indices
from iouviz.errors import InputError
from iouviz.formats import Floats
from iouviz.geometry import Box, Number, Overlap
from iouviz.protocols import Protocol
from iouviz.rotated import RotatedOverlap
from iouviz.runs import dense_ranks, run_places, stable_order
from iouviz.touching import touching

NONE = -1  # in place of a row, where there is no such box
MAX_PAIRS = 20_000_000
# Slight overlaps are most of the pairs in a crowd, so they are kept only once a threshold asks for them.
_FLOORS = (0.0, 0.1, 0.3, 0.5)


class Pairs(NamedTuple):
    """Rows of predictions, rows of truths, and the overlap of each pair."""

    prediction: Indices
    truth: Indices
    iou: Floats

    def take(self, rows: Indices | Flags) -> "Pairs":
        return Pairs(self.prediction[rows], self.truth[rows], self.iou[rows])


class Closest:
    """For each box on one side, the row of the box on the other that it overlaps most, and by how much."""

    def __init__(self, count: int) -> None:
        self.row: Indices = np.full(count, NONE)
        self.iou: Floats = np.zeros(count)

    def offer(self, boxes: Indices, rows: Indices, iou: Floats) -> None:
        np.maximum.at(self.iou, boxes, iou)
        best = np.flatnonzero(iou == self.iou[boxes])
        self.row[boxes[best]] = rows[best]


class Neighbours(NamedTuple):
    own: Closest  # among boxes of the same class
    other: Closest


class WrittenBox(Box):
    """A box with its sides as a file of `xywh` wrote them.

    (x + w) − x can miss w by a rounding error. That is enough to move an IoU or an area that lies exactly on a
    threshold to the other side from pycocotools, which multiplies w by h.
    """

    @property
    def width(self) -> Number:
        return _written_side(self.x1, self.x2)

    @property
    def height(self) -> Number:
        return _written_side(self.y1, self.y2)


def _written_side(start: Floats, end: Floats) -> Floats:
    side = end - start
    decimal = side.round(9)
    return np.maximum(np.where(start + decimal == end, decimal, side), 0.0)


class Overlaps:
    """Computed on demand and kept, so that a new threshold or slice costs only the matching."""

    def __init__(self, dataset: Dataset, rules: Protocol) -> None:
        if rules.inclusive and any(side.normalised and len(side) for side in (dataset.truth, dataset.predictions)):
            raise InputError(
                f"{rules.name} adds 1 pixel to each width, but these boxes are fractions of an image of unknown size. "
                "Give the images or their size (--size 640x480), or choose coco or ultralytics."
            )
        self.dataset, self.rules = dataset, rules
        self.crowd = _flags(dataset.truth, dataset.truth.crowd if rules.ignores == "crowd" else None)
        self.difficult = _flags(dataset.truth, dataset.truth.difficult if rules.ignores == "difficult" else None)
        self._pairs: dict[float, Pairs] = {}

    def ranked(self, label: Indices) -> Indices:
        """The predictions' rows by these labels, then by falling score, then by the protocol's rule for ties."""
        predictions = self.dataset.predictions
        rank = dense_ranks(-predictions.scores)
        key = label.astype(np.intp) * (rank.max(initial=0) + 1) + rank
        if not self.rules.ties_by_image:
            return stable_order(key)
        by_image = stable_order(_id_ranks(self.dataset.images)[predictions.image])
        return by_image[stable_order(key[by_image])]

    @cached_property
    def _ranking(self) -> Indices:
        return self.ranked(self.dataset.predictions.label)

    @cached_property
    def place(self) -> Indices:
        """How many predictions of the same image and class go before each."""
        group = self._group(self.dataset.predictions)[self._ranking]
        by_group = stable_order(group)
        place = np.empty_like(by_group)
        place[self._ranking[by_group]] = run_places(group[by_group])
        return place

    @cached_property
    def over_limit(self) -> Flags:
        predictions = self.dataset.predictions
        return _flags(predictions, None if self.rules.limit is None else self.place >= self.rules.limit)

    @cached_property
    def queue(self) -> Indices:
        """The predictions within the limit, class by class, in the order of the curve."""
        return self._ranking[~self.over_limit[self._ranking]] if self.over_limit.any() else self._ranking

    @cached_property
    def position(self) -> Indices:
        """Where each prediction stands in the queue."""
        position = np.full(len(self.dataset.predictions), NONE)
        position[self.queue] = np.arange(len(self.queue))
        return position

    @cached_property
    def class_starts(self) -> Indices:
        """Where each class begins in the queue."""
        return np.searchsorted(self.dataset.predictions.label[self.queue], np.arange(len(self.dataset.classes)))

    def pairs(self, threshold: float) -> Pairs:
        """Pairs of one image and class, including all that reach the threshold: in queue order, best truth first."""
        floor = max(floor for floor in _FLOORS if floor <= threshold)
        if floor not in self._pairs:
            pairs = self._collect(floor)
            order = stable_order(len(self.dataset.truth) - pairs.truth if self.rules.later_on_ties else pairs.truth)
            rank = dense_ranks(-pairs.iou)
            key = self.position[pairs.prediction] * len(rank) + rank
            self._pairs[floor] = pairs.take(order[stable_order(key[order])])
        return self._pairs[floor]

    @cached_property
    def neighbours(self) -> tuple[Neighbours, Neighbours]:
        """The closest truths to each prediction, and the closest predictions to each truth. Crowds take no part."""
        truth, predictions = self.dataset.truth, self.dataset.predictions
        of_prediction, of_truth = (Neighbours(Closest(len(side)), Closest(len(side))) for side in (predictions, truth))
        for block in self._measure(truth.image, predictions.image):
            same, single = truth.label[block.truth] == predictions.label[block.prediction], ~self.crowd[block.truth]
            for kind, chosen in enumerate((same & single, ~same & single)):
                pairs = block.take(np.flatnonzero(chosen))
                of_prediction[kind].offer(pairs.prediction, pairs.truth, pairs.iou)
                of_truth[kind].offer(pairs.truth, pairs.prediction, pairs.iou)
        return of_prediction, of_truth

    def _group(self, side: Detections) -> Indices:
        return side.image.astype(np.intp) * len(side.classes) + side.label

    def _collect(self, floor: float) -> Pairs:
        blocks, count = [Pairs(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))], 0
        queued = np.where(self.over_limit, NONE, self._group(self.dataset.predictions))
        for block in self._measure(self._group(self.dataset.truth), queued):
            blocks.append(block.take(np.flatnonzero(block.iou >= floor)))
            count += len(blocks[-1].iou)
            if count > MAX_PAIRS:
                raise InputError(
                    f"More than {MAX_PAIRS:,} pairs of a truth and a prediction overlap by {floor:g} or more, which is "
                    "the limit. Remove repeated boxes, apply NMS or raise the IoU threshold."
                )
        return Pairs(*(np.concatenate(column) for column in zip(*blocks, strict=True)))

    def between(self, truths: Indices, predictions: Indices) -> Floats:
        """The overlap of each of these truths with the prediction beside it: IoU, or IoA for a crowd."""
        a, b = self._extents
        overlap = Overlap(WrittenBox.of(a.take(truths, axis=0)), WrittenBox.of(b.take(predictions, axis=0)))
        crowd = self.crowd[truths]
        iou: Floats = overlap.iou
        if crowd.any():
            iou[crowd] = overlap.ioa[crowd]
        turned_a, turned_b = self.dataset.truth.cxcywha, self.dataset.predictions.cxcywha
        if turned_a is not None and turned_b is not None:
            both = ~np.isnan(turned_a[truths, 4] + turned_b[predictions, 4])
            exact = RotatedOverlap(Box.around(*turned_a[truths[both]].T), Box.around(*turned_b[predictions[both]].T))
            iou[both] = np.where(crowd[both], exact.ioa, exact.iou)
        iou[iou >= 1 - 1e-10] = 1.0  # a box reaches a threshold of 1 with itself, whatever the rounding
        return iou

    def _measure(self, truth_group: Indices, prediction_group: Indices) -> Iterator[Pairs]:
        """Blocks of the pairs that share a group and overlap at all."""
        a, b = self._extents
        for truths, predictions in touching(a, truth_group, b, prediction_group):
            iou = self.between(truths, predictions)
            yield Pairs(predictions, truths, iou).take(np.flatnonzero(iou > 0))

    @cached_property
    def _extents(self) -> tuple[Floats, Floats]:
        return self._extent(self.dataset.truth), self._extent(self.dataset.predictions)

    def _extent(self, side: Detections) -> Floats:
        if not self.rules.inclusive:
            return side.xyxy
        box = side.box
        upright = (box.width >= 0) & (box.height >= 0)  # +1 must not give an inverted box an area
        return np.where(upright[:, None], np.column_stack(box.counting_pixels()[:4]), side.xyxy)


def _flags(side: Detections, flags: Flags | None) -> Flags:
    return np.zeros(len(side), bool) if flags is None else flags


def _id_ranks(images: tuple[ImageInfo, ...]) -> Indices:
    """Each image's place by id: numbers, then text, then those with no id as they are listed."""
    keys = [(image.id is None, isinstance(image.id, str), 0 if image.id is None else image.id) for image in images]
    return np.argsort(np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp))
