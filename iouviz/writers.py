"""Boxes as COCO, YOLO, VOC or CSV, each of which `read` gives back the same, or as COCO results."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import yaml

from iouviz.detections import Detections, ImageInfo
from iouviz.errors import InputError, choose, quote
from iouviz.formats import FORMATS
from iouviz.geometry import Box
from iouviz.readers.cells import FORMULA, NUMBER
from iouviz.readers.drafts import hull_of
from iouviz.readers.files import PHOTO_FOLDERS
from iouviz.readers.names import LAYOUT_KEY
from iouviz.readers.pairing import without_extension
from iouviz.readers.sizes import in_pixels

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_CLASSES = 100_000  # a larger id is no place in a list of names


class File(NamedTuple):
    name: str
    data: bytes


class _Entry(NamedTuple):
    """One box in plain Python values."""

    image: int
    label: int
    box: Box  # before it is turned
    outline: Any
    marks: dict[str, Any]  # whichever of score, iscrowd, difficult and area the boxes have
    attributes: dict[str, Any]


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    r"""CSV in which text stays text: a spreadsheet would run a cell that starts like a formula.

    >>> csv_bytes(["label", "x"], [["=1+1", -2.5]])
    b"label,x\r\n'=1+1,-2.5\r\n"
    """

    def safe(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell) else cell

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(safe, header))
    writer.writerows(map(safe, row) for row in rows)
    # Excel needs the byte-order mark to read anything beyond ASCII.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def write_csv(boxes: Detections, stem: str = "boxes") -> File:
    """A row a box, and a row with no box for each empty image. A turned box has its corners before turning."""
    boxes = in_pixels(boxes)
    entries = list(_entries(boxes))
    marks = [*_marks(boxes), *["angle"] * any(entry.box.angle for entry in entries)]
    header = ["image", "image_width", "image_height", "label", "class_id", "x1", "y1", "x2", "y2", *marks]
    attributes = [name for name in boxes.attributes if name not in header]

    def about(image: ImageInfo) -> list[object]:
        return [image.name, *map(_tidy, image.size or (None, None))]

    rows = [
        [
            *about(boxes.images[entry.image]),
            *boxes.classes[entry.label],
            *map(_tidy, entry.box[:4]),
            *(entry.marks.get(name, entry.box.angle) for name in marks),
            *map(entry.attributes.get, attributes),
        ]
        for entry in entries
    ]
    used, blanks = {entry.image for entry in entries}, [None] * (len(header) + len(attributes) - 3)
    rows += [[*about(image), *blanks] for at, image in enumerate(boxes.images) if at not in used]
    return File(f"{stem}.csv", csv_bytes([*header, *attributes], rows))


def with_coco_ids(boxes: Detections) -> Detections:
    """Every image and class with an id of its own. The two sides of a data set get the same ones."""
    images, classes = (_ids([item.id for item in items], 1) for items in (boxes.images, boxes.classes))
    return replace(
        boxes,
        images=tuple(image._replace(id=id) for image, id in zip(boxes.images, images, strict=True)),
        classes=tuple(category._replace(id=id) for category, id in zip(boxes.classes, classes, strict=True)),
    )


def write_coco(boxes: Detections, stem: str = "boxes") -> File:
    """A whole data set, so that names and sizes come too. Rotation is written as CVAT writes it."""
    boxes = with_coco_ids(_in_pixels(boxes, "COCO"))
    image_ids, class_ids = ([item.id for item in items] for items in (boxes.images, boxes.classes))
    annotations = []
    for id, entry in enumerate(_entries(boxes), 1):
        attributes = entry.attributes | ({"rotation": entry.box.angle} if entry.box.angle else {})
        annotations.append(
            {
                "id": id,
                "image_id": image_ids[entry.image],
                "category_id": class_ids[entry.label],
                "bbox": FORMATS["xywh"].write(entry.box),
                "area": entry.box.area,
                "iscrowd": 0,
                **entry.marks,
                "segmentation": entry.outline or [],
                **({"attributes": attributes} if attributes else {}),
            }
        )
    images = [
        {**image.attributes, "id": id, "file_name": image.name}
        | dict(zip(("width", "height"), map(_tidy, image.size or ()), strict=False))
        for id, image in zip(image_ids, boxes.images, strict=True)
    ]
    categories = [{"id": id, "name": category.name} for id, category in zip(class_ids, boxes.classes, strict=True)]
    content = {"info": {}, "images": images, "categories": categories, "annotations": annotations}
    return File(f"{stem}.json", json.dumps(content).encode())


def write_results(boxes: Detections, stem: str = "boxes") -> File:
    """The bare list that pycocotools' `loadRes` takes. Boxes that were joined to a truth have its ids."""
    boxes = with_coco_ids(_in_pixels(boxes, "COCO"))
    images, classes = ([item.id for item in items] for items in (boxes.images, boxes.classes))
    xywh = np.column_stack(FORMATS["xywh"].write(boxes.box)).tolist()
    rows = zip(boxes.image, boxes.label, xywh, boxes.scores.tolist(), strict=True)
    records = [{"image_id": images[i], "category_id": classes[c], "bbox": box, "score": s} for i, c, box, s in rows]
    return File(f"{stem}-results.json", json.dumps(records).encode())


def write_voc(boxes: Detections, stem: str = "boxes") -> File:
    """A ZIP with an XML file an image. Scores, crowds and rotation go in tags that other tools pass over."""
    boxes = _in_pixels(boxes, "VOC")
    roots = []
    for image in boxes.images:
        roots.append(ElementTree.Element("annotation"))
        _add_tags(roots[-1], {"filename": image.name})
        if image.size:
            _add_tags(
                ElementTree.SubElement(roots[-1], "size"), dict(zip(("width", "height"), image.size, strict=True))
            )
    for entry in _entries(boxes):
        node = ElementTree.SubElement(roots[entry.image], "object")
        tags = {"name": boxes.classes[entry.label].name, "difficult": 0, **entry.marks, "area": None}
        tags |= {name: entry.attributes.pop(name, None) for name in ("pose", "truncated", "occluded")}
        _add_tags(node, tags | {"rotation": entry.box.angle or None})
        corners = dict(zip(("xmin", "ymin", "xmax", "ymax"), entry.box[:4], strict=True))
        _add_tags(ElementTree.SubElement(node, "bndbox"), corners)
        if entry.attributes:
            group = ElementTree.SubElement(node, "attributes")
            for name, value in entry.attributes.items():
                _add_tags(ElementTree.SubElement(group, "attribute"), {"name": name, "value": value})
    for root in roots:
        ElementTree.indent(root)
    texts = [ElementTree.tostring(root, "unicode") + "\n" for root in roots]
    return _zip(f"{stem}-voc.zip", dict(zip(_paths(boxes, "Annotations", "xml"), texts, strict=True)))


def write_yolo(boxes: Detections, stem: str = "boxes") -> File:
    """A ZIP with a text file an image, and data.yaml.

    Rows are oriented if any box is turned. They are polygons if they came as YOLO's polygons, or every box has an
    outline that fills it. Otherwise they are boxes.
    """
    entries = list(_entries(boxes))
    polygons = [_polygon(entry) for entry in entries]
    if any(entry.box.angle for entry in entries):
        polygons = [_corners(entry.box) for entry in entries]
    elif boxes.omits_empty and any(entry.outline for entry in entries):
        polygons = [polygon or _fitted(entry) for entry, polygon in zip(entries, polygons, strict=True)]
    outlined = all(polygons)
    class_ids = _ids([id if id is not None and 0 <= id < _MOST_CLASSES else None for _, id in boxes.classes], 0)
    lines: list[list[str]] = [[] for _ in boxes.images]
    for entry, polygon in zip(entries, polygons, strict=True):
        image = boxes.images[entry.image]
        size = (1, 1) if boxes.normalised else image.size
        if size is None:
            raise InputError(f"YOLO needs the size of {quote(image.name)}. Add its photograph, or give the size.")
        numbers = (
            [n / size[at % 2] for at, n in enumerate(polygon)] if outlined else FORMATS["yolo"].write(entry.box, size)
        )
        score = [entry.marks["score"]] if "score" in entry.marks else []
        lines[entry.image].append(" ".join(map(repr, [class_ids[entry.label], *numbers, *score])) + "\n")
    names = {id: category.name for id, category in zip(class_ids, boxes.classes, strict=True)}
    # Ultralytics refuses a gap in the numbering.
    settings = {"names": {id: str(id) for id in range(max(names, default=0))} | names, LAYOUT_KEY: "yolo+score"}
    files = dict(zip(_paths(boxes, "labels", "txt"), map("".join, lines), strict=True))
    return _zip(f"{stem}-yolo.zip", {"data.yaml": yaml.safe_dump(settings, allow_unicode=True), **files})


WRITERS: dict[str, Callable[[Detections, str], File]] = {
    "coco": write_coco,
    "yolo": write_yolo,
    "voc": write_voc,
    "csv": write_csv,
}


def write(boxes: Detections, kind: str, stem: str = "boxes") -> File:
    """The file's name and its bytes. `kind` is coco, yolo, voc or csv."""
    return choose(WRITERS, kind, "kind of file")(boxes, stem)


def _in_pixels(boxes: Detections, kind: str) -> Detections:
    boxes = in_pixels(boxes)
    if boxes.normalised:
        raise InputError(f"{kind} is in pixels, but these boxes are 0–1. Add the photographs, or give the image size.")
    return boxes


def _marks(boxes: Detections) -> dict[str, list[Any]]:
    columns = {"score": boxes.score, "iscrowd": boxes.crowd, "difficult": boxes.difficult, "area": boxes.area}
    return {name: (column * 1).tolist() for name, column in columns.items() if column is not None}


def _entries(boxes: Detections) -> Iterator[_Entry]:
    marks, attributes = _marks(boxes), {name: values.tolist() for name, values in boxes.attributes.items()}
    for row, corners in enumerate(boxes.xyxy.tolist()):
        box = Box(*corners)
        if boxes.cxcywha is not None:
            turned = Box.around(*boxes.cxcywha[row].tolist())
            # A turned box fitted round an outline, or left behind by an edit, would not give the same corners back.
            if turned.angle and np.allclose(turned.hull[:4], corners, rtol=0, atol=1e-6):
                box = turned
        yield _Entry(
            int(boxes.image[row]),
            int(boxes.label[row]),
            box,
            None if boxes.outlines is None else boxes.outlines[row],
            {name: values[row] for name, values in marks.items()},
            {name: values[row] for name, values in attributes.items() if values[row] is not None},
        )


def _polygon(entry: _Entry) -> list[float]:
    """The box's outline, if it is in one piece and has the box as its hull."""
    if isinstance(entry.outline, list) and len(entry.outline) == 1:
        polygon = [float(number) for number in entry.outline[0]]
        if np.allclose(hull_of([polygon]), entry.box[:4], rtol=0, atol=1e-6):
            return polygon
    return []


def _fitted(entry: _Entry) -> list[float]:
    """The outline stretched to fill its edited box, since a YOLO row can't hold both. Failing that, the box."""
    if isinstance(entry.outline, list) and len(entry.outline) == 1:
        points = np.reshape(entry.outline[0], (-1, 2))
        if np.ptp(points, axis=0).all():
            shares = (points - points.min(axis=0)) / np.ptp(points, axis=0)
            return [*map(float, ((1 - shares) * entry.box[:2] + shares * entry.box[2:4]).flat)]
    return _corners(entry.box)


def _corners(box: Box) -> list[float]:
    return [float(number) for corner in box.corners for number in corner]


def _ids(given: Sequence[Any], first: int) -> Sequence[Any]:
    """The ids as they are, with an unused number for each that is missing or used again. Tools take only one type."""
    if all(isinstance(id, str) for id in given) and len(set(given)) == len(given):
        return given
    owners = {id: place for place, id in reversed(list(enumerate(given))) if isinstance(id, int)}
    unused = (id for id in count(first) if id not in owners)
    return [id if owners.get(id) == place else next(unused) for place, id in enumerate(given)]


def _tidy(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _add_tags(node: ElementTree.Element, values: Mapping[str, Any]) -> None:
    for tag, value in values.items():
        if value is not None:
            ElementTree.SubElement(node, tag).text = _NOT_IN_XML.sub("", str(_tidy(value)))


def _paths(boxes: Detections, folder: str, extension: str) -> list[str]:
    """A different path for each image, which stays inside the folder whatever the image is called."""
    paths: dict[str, str] = {}
    for number, image in enumerate(boxes.images, 1):
        parts = re.split(r"[/\\]", re.sub(r'[\0-\x1f\ud800-\udfff<>:"|?*]', "_", without_extension(image.name)))
        *above, stem = [kept for part in parts if (kept := part.lstrip(". "))] or ["image"]
        # valid/images/a.jpg gets valid/labels/a.txt, so that the ZIP unpacks over its data set.
        above = [folder if part in (folder, PHOTO_FOLDERS[folder]) else part for part in above]
        path = "/".join([*[folder] * (folder not in above), *above, stem])
        while path.casefold() in paths:
            path += f"-{number}"
        paths[path.casefold()] = f"{path}.{extension}"
    return list(paths.values())


def _zip(name: str, files: Mapping[str, str]) -> File:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text.encode(errors="replace"))
    return File(name, buffer.getvalue())
