"""What is most wrong with a prediction, in words: too wide, shifted left, turned."""

import numpy as np

from iouviz.detections import Detections, Indices
from iouviz.formats import Floats
from iouviz.geometry import ratio, turn
from iouviz.outlines import is_turned, shapes
from iouviz.rotated import RotatedOverlap
from iouviz.rounding import pixels

# The faults, by their row in the table of costs. Rows 2 and 3 are the shifts along the truth's two axes.
_WIDTH, _HEIGHT, _SHIFT, _ANGLE = 0, 1, 2, 4


class Flaws:
    """What is most wrong with each prediction against its truth: the faults that would cost the most IoU alone."""

    def __init__(self, truth: Detections, truths: Indices, predictions: Detections, rows: Indices) -> None:
        if not len(truth) or not len(predictions):
            return
        # Unless both are turned, the verdict is about their upright hulls.
        turned = is_turned(truth)[truths] & is_turned(predictions)[rows]
        a, b = shapes(truth, truths, turned), shapes(predictions, rows, turned)
        overlap = RotatedOverlap(a, b)
        true, given = (np.array([box.width, box.height]) for box in (overlap.a, overlap.b))
        offset = np.array(overlap.offset)
        # A box that is too small may sit anywhere inside its truth for the same IoU, so that much shift is free.
        astray = np.maximum(abs(offset) - abs(given - true) / 2, 0)
        swing = abs(np.sin(np.radians(overlap.b.angle))) * ratio(true.max(axis=0), true.min(axis=0)) / 4
        costs = np.vstack(
            [ratio(abs(given - true), np.maximum(given, true)), ratio(2 * astray, true + astray), np.minimum(swing, 1)]
        )
        self.worst = np.argsort(-costs, axis=0, kind="stable")[:2].T.tolist()
        self.costs, self.ratios, self.angles = costs.T, ratio(given, true).T, overlap.b.angle
        self.shifts: Floats = np.array(turn([(offset[0], 0), (0, offset[1])], a.angle)).transpose(2, 0, 1)
        self.unit = "" if predictions.normalised else " px"

    def of(self, row: int) -> str:
        first, second = self.worst[row]
        faults = [first, second] if self.costs[row, second] >= max(0.1, self.costs[row, first] / 2) else [first]
        return " and ".join(self._phrase(row, fault) for fault in faults)

    def _phrase(self, row: int, fault: int) -> str:
        if fault in (_WIDTH, _HEIGHT):
            times = self.ratios[row, fault]
            more, less = (("wide", "narrow"), ("tall", "short"))[fault]
            if times >= 3:
                return f"{times:,.1f} times as {more}"
            return f"{_whole(100 * abs(times - 1))}% too {more if times > 1 else less}"
        if fault == _ANGLE:
            return f"turned {_whole(abs(self.angles[row]))}° {'anti' * int(self.angles[row] < 0)}clockwise"
        dx, dy = self.shifts[row, fault - _SHIFT].tolist()
        direction = ("right" if dx > 0 else "left") if abs(dx) >= abs(dy) else ("down" if dy > 0 else "up")
        return f"shifted {_whole(abs(complex(dx, dy)))}{self.unit} {direction}"


def _whole(value: float) -> str:
    return pixels(round(value) if value >= 1 else value)
