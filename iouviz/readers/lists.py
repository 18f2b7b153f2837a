"""Lists of boxes, as torchvision, Hugging Face, Ultralytics and people's own scripts write them."""

from collections.abc import Iterator
from typing import Any

from iouviz.detections import ImageInfo
from iouviz.errors import InputError
from iouviz.formats import FORMATS
from iouviz.readers.cells import find_fields, place_name, plain, to_category, to_size
from iouviz.readers.drafts import Sheet, Unrecognised, attributes_of, own_image

# Keys that hold one value for each box, and what each value is.
_PLURALS = {
    **dict.fromkeys(("boxes", "bboxes", "predboxes", "bbox"), "bbox"),
    **dict.fromkeys(("labels", "classes", "predclasses", "categories"), "label"),
    **dict.fromkeys(("scores", "confidences", "confs"), "score"),
    **dict.fromkeys(("textlabels", "classnames"), "class_name"),
    "detectionboxes": "yxyx",
    "detectionclasses": "label",
    "detectionscores": "score",
}
# Keys that are not an image's name.
_CONTAINERS = {
    *_PLURALS,
    "detections",
    "predictions",
    "results",
    "objects",
    "annotations",
    "instances",
    "images",
    "data",
}
_DEEPEST = 6


def read_list(file: str, content: Any, sheets: dict[str, Sheet]) -> None:
    """Like files share a sheet, so that a folder's layout is worked out from all of them."""
    found = list(_find(content, None, 0))
    records = [record for _, record in found if record is not None]
    if content and not found:
        raise Unrecognised("it is JSON, but with no boxes in a form that is known. See docs/formats.md.")
    layout = next(filter(None, map(_layout, records)), None)
    sheet = sheets.setdefault(f"list {layout}", Sheet("JSON list", layout))
    sheet.may_be_normalised = True
    sheet.open(file)
    own, images = own_image(file), {}
    for image, record in found or [(None, None)]:
        if not (image and image.name):
            image = own._replace(size=image.size if image else None)
        if image.name not in images:
            images[image.name] = sheet.add_image(image)
        if record is not None:
            sheet.attempt(_add, images[image.name], record)


def _image_of(record: dict[str, Any], outer: ImageInfo | None) -> ImageInfo | None:
    values = list(record.values())
    roles = place_name(find_fields(tuple(record))[2], values)
    name = values[roles["image"]] if "image" in roles else None
    size = to_size(*(values[roles[side]] if side in roles else None for side in ("width", "height")))
    if isinstance(name, str | int):
        return ImageInfo(str(name), name if isinstance(name, int) else None, size)
    return outer or (ImageInfo("", None, size) if size else None)


def _find(content: Any, image: ImageInfo | None, depth: int) -> Iterator[tuple[ImageInfo | None, Any]]:
    """Each box's record with its image; an image with no boxes comes once, with None."""
    if depth > _DEEPEST:
        return
    if isinstance(content, list | tuple):
        boxes = any(isinstance(item, dict) and _is_box(item) for item in content)
        for position, item in enumerate(content):
            if _are_numbers(item) and len(item) in (4, 6):
                yield image, {"bbox": item[:4], **dict(zip(("score", "label"), item[4:], strict=False))}
            elif boxes:
                yield _image_of(item, image) if isinstance(item, dict) else image, item if item is not None else {}
            else:
                # A batch that names no images numbers them.
                inner = image or (ImageInfo(str(position), position) if len(content) > 1 else None)
                yield from _find(item, inner, depth + 1)
    elif isinstance(content, dict):
        yield from _find_in_mapping(content, image, depth)


def _find_in_mapping(content: dict[Any, Any], image: ImageInfo | None, depth: int) -> Iterator[Any]:
    outer, image = image, _image_of(content, image)
    columns = {
        _PLURALS.get(plain(key), key): value for key, value in content.items() if isinstance(value, list | tuple)
    }
    boxes = columns.get("bbox", columns.get("yxyx", columns.get("xyxy")))
    if boxes is not None and (not boxes or isinstance(boxes[0], list | tuple)):
        # torchvision and Transformers call their corners "boxes"; "bbox" may be anything.
        if "boxes" in content and "bbox" in columns:
            columns["xyxy"] = columns.pop("bbox")
        for key in ("label", "score"):
            if len(columns.get(key, boxes)) != len(boxes):
                raise InputError(f"it has {len(boxes)} boxes but {len(columns[key])} {key}s.")
        columns = {key: values for key, values in columns.items() if len(values) == len(boxes)}
        yield image, None
        for values in zip(*columns.values(), strict=True):
            yield image, dict(zip(columns, values, strict=True))
    elif _is_box(content):
        yield image, content
    else:
        by_image = image is outer and outer is None and all(isinstance(v, list | dict) for v in content.values())
        for key, value in content.items():
            named = by_image and plain(key) not in _CONTAINERS and (len(content) > 1 or "." in str(key))
            if value == [] and (named or image is not outer):
                yield ImageInfo(str(key)) if named else image, None
            yield from _find(value, ImageInfo(str(key)) if named else image, depth + 1)


def _are_numbers(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(cell, int | float) for cell in value)


def _box_of(record: dict[str, Any]) -> tuple[str | None, Any]:
    """The layout, if the keys give it, and the numbers."""
    keys, values = tuple(record), list(record.values())
    layout, numbers, roles = find_fields(keys)
    if layout:
        # Roboflow's x and y are the centre.
        centred = layout == "xywh" and {"x", "y", "class", "confidence"} <= record.keys()
        return "cxcywh" if centred else layout, [values[position] for position in numbers]
    if "yxyx" in record:
        return "yxyx", record["yxyx"]
    if "box" not in roles:
        return None, None
    key, box = plain(keys[roles["box"]]), values[roles["box"]]
    if isinstance(box, dict):
        inner, numbers, _ = find_fields(tuple(box))
        return inner, [list(box.values())[position] for position in numbers]
    # Half the field means the centre by "xywh".
    return key if key in FORMATS and key != "xywh" else None, box


def _is_box(record: dict[str, Any]) -> bool:
    box = _box_of(record)[1]
    return isinstance(box, list | tuple) and bool(box) and not isinstance(box[0], list | tuple | dict)


def _layout(record: Any) -> str | None:
    return _box_of(record)[0] if isinstance(record, dict) else None


def _add(sheet: Sheet, image: int, record: dict[str, Any]) -> None:
    layout, numbers = _box_of(record)
    if not numbers:
        raise InputError("it has no box")
    if layout and sheet.format and layout != sheet.format.name:
        raise InputError(f"it is written as {layout}, unlike the others")
    keys, values = tuple(record), list(record.values())
    _, used, roles = find_fields(keys)
    roles = place_name(roles, values)
    given = {role: values[position] for role, position in roles.items()}
    others = {key: values[at] for at, key in enumerate(keys) if at not in used and at not in roles.values()}
    label = to_category(given.get("label"), given.get("label id"))
    extras = {role: given.get(role) for role in ("score", "crowd", "difficult", "area", "angle")}
    box = given.get("box")
    if isinstance(box, dict) and "x4" in box:  # Ultralytics' oriented boxes
        sheet.add_polygon(image, label, [box[f"{axis}{corner}"] for corner in "1234" for axis in "xy"], **extras)
    else:
        sheet.add(image, label, numbers, **extras, attributes=attributes_of(others))
