"""From IoU to mAP on a whole data set. docs/protocols.md is the guide."""

import json
import warnings
from collections.abc import Sequence
from typing import Any, TypeAlias, cast

from iouviz.detections import Dataset, Detections, ImageInfo
from iouviz.evaluation.progress import Progress
from iouviz.evaluation.result import Evaluation
from iouviz.joining import join
from iouviz.matching import Matcher
from iouviz.protocols import Protocol, protocol_of
from iouviz.readers import read, read_files
from iouviz.readers.files import Paths
from iouviz.readers.limits import check_total

__all__ = ["Evaluation", "evaluate", "evaluate_dataset"]

Boxes: TypeAlias = Paths | Detections | list[dict[str, Any]]


def evaluate(
    truth: Boxes,
    predictions: Boxes,
    protocol: str | Protocol = "coco",
    *,
    iou: float | None = None,
    limit: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Score predictions against truth, each a path, what `iouviz.read` returns, or a list such as COCO results.

    `iou` puts one threshold in place of the protocol's own, and `limit` replaces its limit on the predictions of one
    class on one image.
    """
    rules = protocol_of(protocol, iou=iou, limit=limit)
    truth = _boxes(truth)
    return evaluate_dataset(join(truth, _boxes(predictions, truth.images)), rules, progress)


def evaluate_dataset(
    dataset: Dataset, protocol: str | Protocol = "coco", progress: Progress | None = None
) -> Evaluation:
    """As `evaluate`, for truth and predictions that are already joined."""
    check_total(len(dataset.truth) + len(dataset.predictions))
    return Evaluation(Matcher.of(dataset, protocol), progress=progress)


def _boxes(source: Boxes, known: Sequence[ImageInfo] = ()) -> Detections:
    if isinstance(source, Detections):
        return source
    if isinstance(source, list) and all(isinstance(record, dict) for record in source):
        text = json.dumps(source, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value))
        boxes = read_files({"list": text.encode()}, known=known)
    else:
        boxes = read(cast(Paths, source), known=known)
    if bad := [row for reading in boxes.readings for row in reading.problems]:
        warnings.warn(f"Bad rows: {len(bad):,}. The first is {bad[0]}", stacklevel=3)
    return boxes
