"""Labelled boxes on many images, as parallel arrays: what readers give and everything else takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from iouviz.formats import Floats, Size
from iouviz.geometry import Box

Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Side: TypeAlias = Literal["truth", "predictions"]

SIDES: tuple[Side, Side] = ("truth", "predictions")


class ImageInfo(NamedTuple):
    name: str  # as the file gives it, or the id as text where it gives none
    id: int | str | None = None
    size: Size | None = None
    attributes: Mapping[str, Any] = {}
    source: str = ""  # where each image has a file of its own, that file's name without its extension


class Category(NamedTuple):
    name: str  # the id as text where the file gives no name
    id: int | None = None


class BadRow(NamedTuple):
    file: str
    line: int | None  # None in JSON, where the cause counts the boxes instead
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


class Reading(NamedTuple):
    """How one file, or a group of like files, was read."""

    source: str  # "truth.json", or "a.txt and 99 more"
    description: str  # "COCO results; top-left xywh, pixels; 37 boxes"
    format: str | None = None  # the name that asks for this reading
    inferred: bool = False  # the layout was worked out from the numbers
    problems: tuple[BadRow, ...] = ()

    def __str__(self) -> str:
        return f"{self.source}: {self.description}"


@dataclass(frozen=True, eq=False)
class Detections:
    """N truths or predictions in file order. Every array has N rows.

    Boxes stand as they were read, inverted ones included: the doctor counts those, and may find why.
    """

    xyxy: Floats  # (N, 4) corners in pixels; the upright hull of an outline or a turned box
    image: Indices  # into `images`
    label: Indices  # into `classes`
    images: tuple[ImageInfo, ...]
    classes: tuple[Category, ...]
    score: Floats | None = None
    crowd: Flags | None = None  # COCO's iscrowd
    difficult: Flags | None = None  # VOC's difficult
    area: Floats | None = None  # the file's own, which in COCO is the mask's
    cxcywha: Floats | None = None  # (N, 5) for turned boxes; NaN in the rows of the others
    outlines: NDArray[np.object_] | None = None  # each None, a list of flat [x, y, …] polygons, or COCO's RLE dict
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    normalised: bool = False  # still 0–1, because no image size is known
    omits_empty: bool = False  # as in YOLO, an image with no objects needs no file
    readings: tuple[Reading, ...] = ()

    def __len__(self) -> int:
        return len(self.xyxy)

    @property
    def box(self) -> Box:
        return Box.of(self.xyxy)

    @property
    def scores(self) -> Floats:
        """Each box's score, or 1 where the file has none."""
        return np.ones(len(self)) if self.score is None else self.score

    def take(self, rows: Indices | Flags) -> "Detections":
        """Some of the boxes, with the same images and classes."""
        columns = {item.name: getattr(self, item.name) for item in fields(self)}
        arrays: dict[str, Any] = {name: value[rows] for name, value in columns.items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays, attributes={name: values[rows] for name, values in self.attributes.items()})


@dataclass(frozen=True, eq=False)
class Dataset:
    """Truths and predictions that share one list of images and one of classes. Either may hold no boxes."""

    truth: Detections
    predictions: Detections
    unlabelled: frozenset[int] = frozenset()  # images that only the predictions know
    notes: tuple[str, ...] = ()  # what joining the two sides assumed, or could not do

    @property
    def images(self) -> tuple[ImageInfo, ...]:
        return self.truth.images

    @property
    def classes(self) -> tuple[Category, ...]:
        return self.truth.classes

    def side(self, side: Side) -> Detections:
        return self.truth if side == "truth" else self.predictions

    def with_side(self, side: Side, boxes: Detections) -> "Dataset":
        return replace(self, truth=boxes) if side == "truth" else replace(self, predictions=boxes)

    def on_image(self, image: int) -> "Dataset":
        truth, predictions = (side.take(side.image == image) for side in (self.truth, self.predictions))
        return replace(self, truth=truth, predictions=predictions)
