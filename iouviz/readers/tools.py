"""JSON from labelling tools: LabelMe, Label Studio, VIA and CreateML."""

import re
from itertools import chain
from typing import Any

from iouviz.detections import ImageInfo
from iouviz.errors import InputError
from iouviz.formats import Size
from iouviz.geometry import Box
from iouviz.readers.cells import plain, to_size
from iouviz.readers.drafts import Sheet, attributes_of, checked, hull_of

_VIA_LABELS = ("label", "class", "class_name", "category", "name", "type", "object")


def read_labelme(sheet: Sheet, content: dict[str, Any]) -> None:
    size = to_size(content.get("imageWidth"), content.get("imageHeight"))
    image = sheet.add_own_image(content.get("imagePath"), size, attributes_of(content.get("flags")))
    for shape in content["shapes"]:
        sheet.attempt(_add_labelme, image, shape)


def _add_labelme(sheet: Sheet, image: int, shape: dict[str, Any]) -> None:
    kind, points = plain(shape.get("shape_type") or "polygon"), checked(chain.from_iterable(shape["points"]))
    attributes = attributes_of({key: shape.get(key) for key in ("group_id", "flags", "attributes")})
    extras = {"score": shape.get("score"), "difficult": shape.get("difficult"), "attributes": attributes}
    if kind == "rectangle":
        if len(points) < 4:
            raise InputError("a rectangle needs two corners")
        # People draw them from any corner.
        sheet.add(image, shape.get("label"), hull_of([points * 2]), **extras)
    elif kind in ("polygon", "rotation", "orientedrectangle"):
        sheet.add_polygon(image, shape.get("label"), points, **extras)
    else:
        sheet.skipped[kind] += 1


def read_label_studio(sheet: Sheet, tasks: list[dict[str, Any]]) -> None:
    def sets(task: dict[str, Any], key: str) -> list[dict[str, Any]]:
        return [one for one in task.get(key) or () if isinstance(one, dict) and not one.get("was_cancelled")]

    key = next((key for key in ("annotations", "completions") if any(sets(task, key) for task in tasks)), "predictions")
    if key == "predictions":
        sheet.remarks.append("its predictions, as it has no annotations")
    for task in tasks:
        data = dict(task["data"])
        name = data.pop("image", None) or next(iter(data.values()), task.get("id"))
        results = [(n, result) for n, one in enumerate(sets(task, key), 1) for result in one.get("result") or ()]
        sizes = (to_size(result.get("original_width"), result.get("original_height")) for _, result in results)
        size = next(filter(None, sizes), None)
        # Label Studio puts eight hexadecimal digits before the name of each upload.
        name = re.sub(r"(/upload/\d+/)[0-9a-f]{8}-|^.*\?d=", r"\1", str(name))
        image = sheet.add_image(ImageInfo(name, None, size, attributes_of(data)))
        if len(sets(task, key)) > 1:
            sheet.remarks.append("some images were labelled more than once, and every set is kept")
        for number, result in results:
            sheet.attempt(_add_region, image, size, result, number)


def _add_region(sheet: Sheet, image: int, size: Size | None, result: dict[str, Any], number: int) -> None:
    kind, value = str(result.get("type")), result.get("value") or {}
    if not kind.startswith(("rectangle", "polygon")):
        sheet.skipped[kind] += 1
        return
    if size is None:
        raise InputError("it has no 'original_width' and 'original_height' to turn its percentages into pixels")
    label = next(iter(value.get(kind) or value.get("labels") or ()), None)
    extras = {"score": result.get("score", value.get("score")), "attributes": {"annotation set": number}}
    cells = (
        chain.from_iterable(value["points"]) if "points" in value else (value[k] for k in ("x", "y", "width", "height"))
    )
    pixels = [percent * size[position % 2] / 100 for position, percent in enumerate(checked(cells))]
    if "points" in value:
        sheet.add_polygon(image, label, pixels, **extras)
        return
    (x, y, width, height), (angle,) = pixels, checked([value.get("rotation") or 0])
    # It turns about its top-left corner, so its centre is the far corner of the same box centred there.
    centre = Box.around(x, y, width, height, angle).corners[2]
    corners = Box.around(*centre, width, height)[:4] if angle else (x, y, x + width, y + height)
    sheet.add(image, label, corners, angle=angle, **extras)


def read_via(sheet: Sheet, content: dict[str, Any]) -> None:
    for entry in content.values():
        image = sheet.add_image(
            ImageInfo(str(entry["filename"]), attributes=attributes_of(entry.get("file_attributes")))
        )
        regions = entry.get("regions") or ()
        for region in regions.values() if isinstance(regions, dict) else regions:
            sheet.attempt(_add_via, image, region)


def _add_via(sheet: Sheet, image: int, region: dict[str, Any]) -> None:
    shape, given = region["shape_attributes"], dict(region.get("region_attributes") or {})
    # VIA has no label of its own: each project names an attribute for it.
    keys = [key for wanted in _VIA_LABELS for key in given if key.lower() == wanted]
    keys += [key for key, value in given.items() if isinstance(value, str)]
    label = given.pop(keys[0]) if keys else None
    if isinstance(label, dict):  # tick boxes
        label = next((name for name, ticked in label.items() if ticked), None)
    if shape["name"] == "rect":
        x, y, width, height = checked(shape[key] for key in ("x", "y", "width", "height"))
        sheet.add(image, label, (x, y, x + width, y + height), attributes=attributes_of(given))
    elif shape["name"] == "polygon":
        points = chain.from_iterable(zip(shape["all_points_x"], shape["all_points_y"], strict=True))
        sheet.add_polygon(image, label, points, attributes=attributes_of(given))
    else:
        sheet.skipped[str(shape["name"])] += 1


def read_createml(sheet: Sheet, entries: list[dict[str, Any]]) -> None:
    for entry in entries:
        image = sheet.add_image(
            ImageInfo(str(entry.get("image") or entry.get("imagefilename") or entry["imageFilename"]))
        )
        for annotation in entry.get("annotations") or entry.get("annotation") or ():
            sheet.attempt(_add_createml, image, annotation)


def _add_createml(sheet: Sheet, image: int, annotation: dict[str, Any]) -> None:
    numbers = [annotation["coordinates"][key] for key in ("x", "y", "width", "height")]
    sheet.add(image, annotation.get("label"), numbers, score=annotation.get("confidence"))
