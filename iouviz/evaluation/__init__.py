"""From IoU to mAP on a whole data set."""

from os import PathLike
from typing import TypeAlias

from iouviz.detections import Dataset, Detections
from iouviz.evaluation.progress import Progress
from iouviz.evaluation.result import Evaluation, History
from iouviz.matching import Matcher
from iouviz.protocols import Protocol, protocol_of

__all__ = ["Evaluation", "History", "evaluate", "evaluate_dataset"]

Source: TypeAlias = str | PathLike[str] | Detections


def evaluate(
    truth: Source,
    predictions: Source,
    protocol: str | Protocol = "coco",
    *,
    iou: float | None = None,
    limit: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Score predictions against truth, each a path or what `iouviz.read` returns.

    `iou` puts one threshold in place of the protocol's own, and `limit` replaces its limit on the predictions of one
    class on one image.
    """
    from iouviz.joining import join
    from iouviz.readers import read

    rules = protocol_of(protocol, iou=iou, limit=limit)
    sides = [side if isinstance(side, Detections) else read(side) for side in (truth, predictions)]
    return evaluate_dataset(join(*sides), rules, progress=progress)


def evaluate_dataset(
    dataset: Dataset,
    protocol: str | Protocol = "coco",
    history: History | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """As `evaluate`, for truth and predictions that are already joined."""
    return Evaluation(Matcher.of(dataset, protocol), history, progress)
