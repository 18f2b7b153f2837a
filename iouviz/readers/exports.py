"""Exports that are another format in a different wrapping, unwrapped for that format's reader."""

import json
import re
from typing import Any

from iouviz.errors import InputError
from iouviz.readers.cells import find_fields
from iouviz.readers.tables import split_rows

_ABOUT_THE_ANNOTATION = {"id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time"}


def reshaped(content: Any) -> Any:
    if isinstance(content, list):
        return _tasks(content) if any(map(_regions, content[:100])) else content
    if not isinstance(content, dict):
        return content
    if "data_list" in content:
        return _from_mmengine(content)
    if {"columns", "data"} <= content.keys():  # pandas, with orient="split"
        return [dict(zip(content["columns"], row, strict=True)) for row in content["data"]]
    return _from_columns(content) or content


def _from_columns(content: dict[str, Any]) -> list[dict[str, Any]]:
    """A record for each row of a pandas table that was saved column by column."""
    layout, _, roles = find_fields(tuple(content))
    if all(isinstance(column, dict) for column in content.values()) and (layout or {"box", "image"} <= roles.keys()):
        rows = dict.fromkeys(row for column in content.values() for row in column)
        columns = [[*map(column.get, rows)] for column in content.values()]
    elif all(isinstance(column, list) for column in content.values()) and layout:
        columns = list(content.values())
    else:
        return []
    return [dict(zip(content, row, strict=True)) for row in zip(*columns, strict=True)]


def _from_mmengine(content: dict[str, Any]) -> list[dict[str, Any]]:
    names: dict[Any, str] = dict(enumerate(content.get("metainfo", {}).get("classes", ())))

    def box(instance: dict[str, Any]) -> dict[str, Any]:
        others = {key: value for key, value in instance.items() if key not in ("bbox", "bbox_label")}
        label = instance.get("bbox_label")
        return others | {"xyxy": instance.get("bbox"), "class_name": names.get(label), "class_id": label}

    return [image | {"instances": [*map(box, image.get("instances", ()))]} for image in content["data_list"]]


def is_label_studio_table(text: str) -> bool:
    return '""original_width"":' in text[:100_000]


def label_studio_rows(text: str) -> list[dict[str, Any]]:
    """Label Studio's CSV is its JSON-MIN, with each list of regions in one cell."""
    separator = re.search(r'([,;\t|]) *"\s*\[\{', text)
    rows = [[cell.strip() for cell in row] for _, row in split_rows(text, separator[1] if separator else ",")]
    try:
        start = next(at for at, row in enumerate(rows) if "id" in map(str.lower, row))
        header = [name.lower() for name in rows[start]]
        values = ([json.loads(cell) if cell[:2] == "[{" else cell for cell in row] for row in rows[start + 1 :])
        return [dict(zip(header, row, strict=False)) for row in values if any(row)]
    except (StopIteration, ValueError, RecursionError):
        raise InputError("it is Label Studio's CSV, but its header or a cell can't be read. Export JSON.") from None


def _regions(entry: Any) -> list[dict[str, Any]]:
    lists = (value for value in entry.values() if isinstance(value, list)) if isinstance(entry, dict) else ()
    return [one for value in lists for one in value if isinstance(one, dict) and _is_region(one)]


def _is_region(record: dict[str, Any]) -> bool:
    return "original_width" in record and any(key.endswith(("labels", "rotation", "points")) for key in record)


def _tasks(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Label Studio's full export, from JSON-MIN's one entry for each annotation."""
    tasks: dict[str, dict[str, Any]] = {}
    for entry in entries:
        data = {
            key: value
            for key, value in entry.items()
            if key not in _ABOUT_THE_ANNOTATION and not isinstance(value, list)
        }
        task = tasks.setdefault(str(entry.get("id", data)), {"data": data, "annotations": []})
        results = [{**region, "value": region, "type": _kind(region)} for region in _regions(entry)]
        task["annotations"].append({"result": results})
    return list(tasks.values())


def _kind(region: dict[str, Any]) -> str:
    unnamed = "polygon" if "points" in region else "rectangle" if "height" in region else "other shape"
    return next((key for key in region if key.endswith("labels") and key != "labels"), unnamed)
