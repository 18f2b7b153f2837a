"""COCO data sets and results.

Regular files are decoded a piece at a time, straight into arrays. Anything else is read box by box, which is slower
but can say what is wrong with each.
"""

import math
import re
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from iouviz.detections import BadRow, Category, Detections, ImageInfo, Indices
from iouviz.errors import InputError
from iouviz.formats import FORMATS, LARGEST_COORDINATE
from iouviz.readers import limits
from iouviz.readers.cells import objects, to_category, to_name, to_size, to_value
from iouviz.readers.drafts import MOST_ATTRIBUTES, Draft, Sheet, attributes_of, checked, encode, hull_of

# Small enough that a piece's Python objects stay in the processor's cache.
_PIECE = 2**17
_BETWEEN = re.compile(rb"\}\s*(,)\s*\{")
_REQUIRED = {"image_id": int | str, "category_id": int, "bbox": tuple[float, float, float, float]}
_OPTIONAL = {
    "score": (float, math.nan),
    "area": (float, math.nan),
    "iscrowd": (int | bool, 0),
    "difficult": (int | bool, 0),
    "segmentation": (list[list[float]] | dict[str, Any] | None, None),
    "attributes": (dict[str, Any] | None, None),
}
_UNUSED = {"id", "keypoints", "num_keypoints", "file_name", "bbox_mode"}
_NOT_FOR_SLICING = {"id", "file_name", "width", "height", "coco_url", "flickr_url", "url", "path", "date_captured"}
_NO_LIST = msgspec.Raw(b"null")


class _Envelope(msgspec.Struct):
    annotations: msgspec.Raw = _NO_LIST
    images: list[dict[str, Any]] = []
    categories: list[dict[str, Any]] = []


def read_regular(file: str, data: bytes) -> Draft | None:
    """The file's boxes if it is COCO with nothing odd in it, or else None."""
    try:
        envelope, records = _Envelope(), memoryview(data)
        if re.match(rb"\s*\{", data):
            envelope = msgspec.json.decode(data, type=_Envelope)
            records = memoryview(envelope.annotations)
        # No record is shorter than this, so most files need no count.
        if len(records) > 40 * limits.MOST_BOXES:
            limits.check_total(data.count(b'"bbox"'))
        columns = _decode(records)
    except limits.OverLimit:
        raise
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError):
        return None
    numbers = columns.pop("bbox")
    if not max(numbers.max(), -numbers.min()) <= LARGEST_COORDINATE:
        return None

    images, classes = _images(envelope.images), _classes(envelope.categories)
    image, label = _positions(columns.pop("image_id"), images), _positions(columns.pop("category_id"), classes)
    outlines, nested = columns.pop("segmentation", None), columns.pop("attributes", None)
    attributes = _attributes(columns, nested)
    rotation = attributes.pop("rotation", None)  # as CVAT writes a turned box
    angles = None if rotation is None else np.array([_angle(value) for value in rotation])
    boxes = Detections(
        xyxy=numbers,
        image=image,
        label=label,
        images=tuple(info or ImageInfo(str(id), id) for id, info in images.items()),
        classes=tuple(category or to_category(id) for id, category in classes.items()),
        score=columns.pop("score", None),
        area=columns.pop("area", None),
        crowd=columns.pop("iscrowd") > 0 if "iscrowd" in columns else None,
        difficult=columns.pop("difficult") > 0 if "difficult" in columns else None,
        outlines=None if outlines is None or not any(outlines) else objects([_outline(one) for one in outlines]),
        attributes=attributes,
    )
    kind = "COCO data set" if envelope.images else "COCO results"

    def locate(row: int, cause: str) -> BadRow:
        return BadRow(file, None, f"box {row + 1}: {cause}")

    return Draft(kind, [file], boxes, FORMATS["xywh"], locate, angles=angles)


def _pieces(records: memoryview) -> Iterator[bytes]:
    """A JSON list as several shorter ones. A cut inside a record leaves a piece that fails to decode."""
    start, opening = 0, b""
    while cut := _BETWEEN.search(records, start + _PIECE):
        yield b"".join((opening, records[start : cut.start(1)], b"]"))
        start, opening = cut.end(1), b"["
    yield b"".join((opening, records[start:]))


def _decode(records: memoryview) -> dict[str, NDArray[Any]]:
    """A column for each key that the first records have."""
    first = msgspec.json.decode(next(_pieces(records)), type=list[dict[str, msgspec.Raw]])
    keys = dict.fromkeys(chain.from_iterable(first))
    if not keys.keys() >= _REQUIRED.keys() or len(keys) > MOST_ATTRIBUTES:
        raise ValueError("not COCO")
    others = [(key, *_OPTIONAL.get(key, (Any, None))) for key in keys if key not in _REQUIRED]
    record = msgspec.defstruct("Record", [*_REQUIRED.items(), *others], gc=False, forbid_unknown_fields=True)
    decoder = msgspec.json.Decoder(list[record])  # type: ignore[valid-type]
    parts: dict[str, list[NDArray[Any]]] = {key: [] for key in keys if key not in _UNUSED}
    for piece in _pieces(records):
        rows = decoder.decode(piece)
        for key, part in parts.items():
            values = map(attrgetter(key), rows)
            if key == "bbox":
                part.append(np.fromiter(chain.from_iterable(values), float, 4 * len(rows)).reshape(-1, 4))
            else:
                part.append(np.fromiter(values, _dtype(key, first[0]), len(rows)))
    return {key: np.concatenate(parts.pop(key)) for key in list(parts)}


def _dtype(key: str, first: dict[str, msgspec.Raw]) -> type:
    if key == "category_id" or (key == "image_id" and bytes(first.get(key, b"")).isdigit()):
        return np.int64
    return float if key in ("score", "area", "iscrowd", "difficult") else object


def _positions(ids: NDArray[Any], known: dict[Any, Any]) -> Indices:
    """Each id's place in `known`, which gains a None for every id that it lacks."""
    if ids.dtype == object:
        codes: dict[Any, int] = {}
        rows, distinct = encode(ids, codes), list(codes)
    elif ids.min() >= 0 and ids.max() < 8 * len(ids):
        # A table is several times as fast as sorting.
        present = np.bincount(ids) > 0
        rows, distinct = (np.cumsum(present) - 1)[ids], np.flatnonzero(present).tolist()
    else:
        unique, rows = np.unique(ids, return_inverse=True)
        distinct = unique.tolist()
    places = {str(id): place for place, id in enumerate(known)}
    for id in distinct:
        if str(id) not in places:
            places[str(id)], known[id] = len(known), None
    return np.array([places[str(id)] for id in distinct], dtype=np.intp)[rows]


def _attributes(columns: dict[str, NDArray[Any]], nested: NDArray[Any] | None) -> dict[str, NDArray[Any]]:
    if nested is not None:
        for name in list(dict.fromkeys(name for one in nested for name in one or ()))[:MOST_ATTRIBUTES]:
            columns[name] = objects([(one or {}).get(name) for one in nested])
    others = {name: values for name, values in columns.items() if name not in _OPTIONAL}
    return {name: objects([to_value(value) for value in values]) for name, values in others.items()}


def _angle(value: Any) -> float:
    return float(value) if isinstance(value, int | float) and abs(value) <= 360 else 0.0


def _id(value: Any) -> int | str:
    whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    return int(value) if whole else str(value)


def _images(entries: list[dict[str, Any]]) -> dict[Any, ImageInfo]:
    images = {}
    for entry in entries:
        id = _id(entry.get("id"))
        name = entry.get("file_name") or entry.get("filename") or entry.get("coco_url") or id
        others = {key: value for key, value in entry.items() if key not in _NOT_FOR_SLICING}
        size = to_size(entry.get("width"), entry.get("height"))
        images[id] = ImageInfo(to_name(name), id, size, attributes_of(others) if others else others)
    return images


def _classes(entries: list[dict[str, Any]]) -> dict[Any, Category]:
    classes = {}
    for entry in entries:
        numbered = to_category(entry.get("id"))
        classes[_id(entry.get("id"))] = Category(to_name(entry.get("name") or "") or numbered.name, numbered.id)
    return classes


def _outline(segmentation: Any) -> Any:
    if isinstance(segmentation, dict):
        return segmentation if {"counts", "size"} <= segmentation.keys() else None
    return [polygon for polygon in segmentation or () if len(polygon) >= 6 and len(polygon) % 2 == 0] or None


def read_irregular(file: str, content: dict[str, Any]) -> Draft:
    """The same, box by box."""
    listed = {
        key: [entry for entry in content.get(key) or () if isinstance(entry, dict)] for key in ("images", "categories")
    }
    sheet = Sheet("COCO data set" if listed["images"] else "COCO results", "xywh")
    sheet.open(file)
    images = {str(id): sheet.add_image(image) for id, image in _images(listed["images"]).items()}
    classes = {str(id): category for id, category in _classes(listed["categories"]).items()}
    encode(classes.values(), sheet.classes)
    for record in content.get("annotations") or ():
        sheet.attempt(_add, record, images, classes)
    return sheet.finish()


def _add(sheet: Sheet, record: dict[str, Any], images: dict[str, int], classes: dict[str, Category]) -> None:
    id, shape = _id(record["image_id"]), record.get("segmentation")
    if str(id) not in images:
        images[str(id)] = sheet.add_image(ImageInfo(str(id), id))
    if isinstance(shape, list) and shape:
        shape = [checked(polygon) for polygon in (shape if isinstance(shape[0], list) else [shape])]
    outline = _outline(shape if isinstance(shape, list | dict) else None)
    numbers = record.get("bbox")
    if not numbers and isinstance(outline, list):
        left, top, right, bottom = hull_of(outline)
        numbers = [left, top, right - left, bottom - top]
    if not numbers:
        raise InputError("it has no 'bbox'")
    attributes = attributes_of(
        {key: value for key, value in record.items() if key not in (*_REQUIRED, *_OPTIONAL, *_UNUSED)}
    ) | attributes_of(record.get("attributes"))
    label = record.get("category_id")
    sheet.add(
        images[str(id)],
        classes.get(str(_id(label)), label),
        numbers,
        **{name: record.get(name) for name in ("score", "area", "difficult")},
        crowd=record.get("iscrowd"),
        angle=_angle(attributes.pop("rotation")) if "rotation" in attributes else None,
        outline=outline,
        attributes=attributes,
    )
