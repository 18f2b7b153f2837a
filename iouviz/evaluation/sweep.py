"""How the figures depend on the IoU threshold."""

from typing import NamedTuple

import numpy as np

from iouviz.evaluation.cases import Cases
from iouviz.evaluation.curves import cut_at
from iouviz.evaluation.progress import Progress, tracked
from iouviz.evaluation.result import Evaluation
from iouviz.formats import Floats

THRESHOLDS = np.arange(30, 96, 5) / 100


class Preset(NamedTuple):
    """A rule of thumb, not a standard."""

    name: str
    low: float
    high: float
    use: str


PRESETS = (
    Preset("General", 0.5, 0.5, "most work"),
    Preset("Strict", 0.75, 0.75, "where the outline matters: medical images, buildings seen from above"),
    Preset("Products", 0.6, 0.75, "tagging product photographs"),
    Preset("Lenient", 0.3, 0.4, "where a miss costs most (driving) or edges are blurred (cells)"),
)


class Sweep(NamedTuple):
    thresholds: Floats
    ap: Floats  # NaN where there is no truth
    precision: Floats  # of all classes together, at the score cut
    recall: Floats
    lost: list[Cases]  # at each threshold, the hits that are hits no longer at the next

    @property
    def elbow(self) -> float | None:
        return elbow(self.thresholds, self.ap)


def sweep(result: Evaluation, score: float = 0.0, progress: Progress | None = None) -> Sweep:
    """From 0.3 to 0.95. The score cut applies to precision and recall; AP takes every prediction."""
    rows, lost = [], []
    at = result.at(THRESHOLDS[0])
    for following in tracked([*THRESHOLDS[1:].tolist(), 1.0], "Sweeping the threshold", progress):
        cut = cut_at(at, score)
        rows.append((at.ap, cut.overall.precision, cut.overall.recall))
        at = result.at(following)
        lost.append(cut.hits.take(~at.hit[cut.hits.prediction]))
    ap, precision, recall = np.array(rows, float).T
    return Sweep(THRESHOLDS, ap, precision, recall, lost)


def elbow(thresholds: Floats, ap: Floats) -> float | None:
    """Where AP lies furthest above the straight line between the sweep's ends, if anywhere.

    It describes the model's boxes. It is not a threshold to pick for a better-looking score.

    >>> elbow(np.array([0.3, 0.5, 0.7, 0.9]), np.array([0.9, 0.85, 0.7, 0.0]))
    0.7
    """
    above = ap - np.interp(thresholds, thresholds[[0, -1]], ap[[0, -1]])
    return float(thresholds[above.argmax()]) if above.max() > 1e-12 else None
