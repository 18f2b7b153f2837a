"""What-if changes to a data set. Each leaves its argument as it was."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iouviz.detections import SIDES, Category, Dataset, Detections, Side
from iouviz.formats import FORMATS
from iouviz.geometry import Box

# What a new box holds in each optional column. A drawn prediction is as sure as can be.
_BLANKS = {"score": 1.0, "crowd": False, "difficult": False, "area": np.nan, "cxcywha": np.nan, "outlines": None}


class Ref(NamedTuple):
    """One box of a data set."""

    side: Side
    row: int


def move(dataset: Dataset, ref: Ref, box: Box) -> Dataset:
    """Move, resize or turn a box. An outline stays on its object, and with it the area that the file gave."""
    boxes = dataset.side(ref.side)
    values: dict[str, Any] = {"xyxy": box.hull[:4]}
    if boxes.cxcywha is not None and not np.isnan(boxes.cxcywha[ref.row, 4]):
        values["cxcywha"] = FORMATS["cxcywha"].write(box)
    if boxes.outlines is None or not boxes.outlines[ref.row]:
        values["area"] = box.area
    return dataset.with_side(ref.side, _with_values(boxes, ref.row, values))


def relabel(dataset: Dataset, ref: Ref, name: str) -> Dataset:
    dataset, label = _with_class(dataset, name)
    return dataset.with_side(ref.side, _with_values(dataset.side(ref.side), ref.row, {"label": label}))


def delete(dataset: Dataset, ref: Ref) -> Dataset:
    boxes = dataset.side(ref.side)
    return dataset.with_side(ref.side, boxes.take(np.arange(len(boxes)) != ref.row))


def add(dataset: Dataset, side: Side, image: int, box: Box, name: str) -> Dataset:
    """Put a new upright box after the side's last."""
    dataset, label = _with_class(dataset, name)
    boxes = dataset.side(side)
    values = _BLANKS | {"xyxy": box[:4], "image": image, "label": label, "area": box.area}
    columns: dict[str, Any] = {
        name: _extended(column, value) for name, value in values.items() if (column := getattr(boxes, name)) is not None
    }
    attributes = {name: _extended(column.astype(object), None) for name, column in boxes.attributes.items()}
    dataset = dataset.with_side(side, replace(boxes, **columns, attributes=attributes))
    return replace(dataset, unlabelled=dataset.unlabelled - {image}) if side == "truth" else dataset


def with_image(dataset: Dataset, image: int, moved: Dataset) -> Dataset:
    """Put back the boxes of `dataset.on_image(image)` after they have been moved."""
    for side in SIDES:
        boxes, part = dataset.side(side), moved.side(side)
        values = {name: getattr(part, name) for name in ("xyxy", "cxcywha", "outlines", "area")}
        boxes = _with_values(boxes, np.flatnonzero(boxes.image == image), values)
        dataset = dataset.with_side(side, replace(boxes, images=moved.images))
    return dataset


def _with_values(boxes: Detections, rows: Any, values: dict[str, Any]) -> Detections:
    """Set some rows of whichever of these columns the boxes have."""
    columns: dict[str, Any] = {}
    for name, value in values.items():
        if (column := getattr(boxes, name)) is not None:
            columns[name] = column.copy()
            columns[name][rows] = _BLANKS[name] if value is None else value
    return replace(boxes, **columns)


def _extended(column: NDArray[Any], value: Any) -> NDArray[Any]:
    return np.concatenate([column, np.full((1, *column.shape[1:]), value, column.dtype)])


def _with_class(dataset: Dataset, name: str) -> tuple[Dataset, int]:
    """The class of this name, which is added if it is new."""
    names = [category.name for category in dataset.classes]
    if name in names:
        return dataset, names.index(name)
    ids = [category.id for category in dataset.classes if category.id is not None]
    classes = (*dataset.classes, Category(name, max(ids) + 1 if ids else None))
    truth, predictions = (replace(dataset.side(side), classes=classes) for side in SIDES)
    return replace(dataset, truth=truth, predictions=predictions), len(names)
