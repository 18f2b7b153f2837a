"""JSON, JSON Lines and what Python prints: parsing them, and telling whose they are."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from iouviz.errors import InputError
from iouviz.readers import coco, exports, lists, tools
from iouviz.readers.drafts import Draft, Sheet, Unrecognised

# The objects that Ultralytics, detectron2 and supervision print, and their fields.
_OBJECT = r"ultralytics\.engine\.results\.Boxes|Instances\(|Detections\("
_FIELD = re.compile(
    r"\b(cls|conf|xyxy|pred_boxes|scores|pred_classes|confidence|class_id|class_name)"
    r"'?[:=] ?(?:Boxes\()?(\w+\([^()]*\))"
)
OPENING = re.compile(rf"\s*([\[{{(]|(torch\.|np\.)?(tensor|array)\(|{_OBJECT})")
_LONGEST_PRINTOUT = 2_000_000
_KEYWORDS = re.compile(
    r""",\s*(?:device|dtype|grad_fn|requires_grad|size|shape)=(?:'[^']*'|<\w*>|\([\d, ]*\)|[\w.]+)"""
)
_CALLS = re.compile(r"\b(?:torch\.|np\.|numpy\.)?(?:tensor|array|float\d*|int\d*)\(")
# Python writes half a surrogate pair for each byte of a file name that isn't UTF-8. No page or file can hold one.
_HALF_PAIR = re.compile(r"\\(?:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)", re.IGNORECASE)


def parse(text: str) -> Any:
    text = _HALF_PAIR.sub(lambda escape: escape[0] if escape[1] else "\N{REPLACEMENT CHARACTER}", text)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"{error.msg.lower()} at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        raise InputError("it is nested too deeply, or holds a number too long to read.") from None
    with suppress(ValueError, RecursionError):
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    if len(text) <= _LONGEST_PRINTOUT:
        if re.search(r"[\s\[]\.\.\.[,\s]", text):
            raise InputError("it was printed with '...' in place of some numbers. Print it with .tolist().")
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return json.loads(json.dumps(ast.literal_eval(_as_literal(text))))
    raise InputError(f"it is not valid JSON ({problem}). Mend it or export it again.")


def _as_literal(text: str) -> str:
    """A printout without the tensor(…) and array(…) round its numbers."""
    if objects := re.split(_OBJECT, text)[1:]:
        fields = ("".join(f"'{name}': {values}," for name, values in _FIELD.findall(each)) for each in objects)
        text = "[" + ",".join("{" + each.replace("pred_boxes", "xyxy") + "}" for each in fields) + "]"
    bare = _CALLS.sub("(", _KEYWORDS.sub("", text.strip()))
    # NumPy prints no commas.
    return bare if "," in bare else re.sub(r"(?<=[\d.\]])\s+(?=[-\d\[])", ",", bare)


def rows_in(content: Any) -> list[list[Any]] | None:
    """The rows of a bare table of numbers, which is read as text is."""
    if not isinstance(content, list) or not content:
        return None
    rows = content if isinstance(content[0], list) else [content]
    flat = all(isinstance(row, list) and not any(isinstance(cell, list | dict) for cell in row) for row in rows)
    return rows if flat and any(rows) else None


def read_document(file: str, content: Any, sheets: dict[str, Sheet]) -> Draft | None:
    """Return the file's boxes, or add them to the sheet that files of its kind share."""
    try:
        content = exports.reshaped(content)
        if _is_coco(content):
            return coco.read_irregular(file, content if isinstance(content, dict) else {"annotations": content})
        if tool := _tool_of(content):
            kind, read, content = tool
            blank = Sheet(kind, "cxcywh") if kind == "CreateML" else Sheet(kind, fixed=True)
            sheet = sheets.setdefault(kind if kind in ("LabelMe", "CreateML") else file, blank)
            sheet.open(file)
            read(sheet, content)
        else:
            lists.read_list(file, content, sheets)
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"part of it is missing or out of place ({error}). Export it again.") from None
    except ValueError as error:
        raise error if isinstance(error, InputError) else Unrecognised("it is not laid out as boxes.") from None
    return None


def _some(items: Any) -> list[dict[str, Any]]:
    return [item for item in items[:100] if isinstance(item, dict)] if isinstance(items, list) else []


def _is_coco(content: Any) -> bool:
    if isinstance(content, dict):
        records = _some(content.get("annotations"))
        return any("image_id" in one for one in records) or (not records and {"images", "categories"} <= set(content))
    return any(
        {"image_id", "category_id"} <= one.keys() and {"bbox", "segmentation"} & set(one) for one in _some(content)
    )


def _tool_of(content: Any) -> tuple[str, Callable[[Sheet, Any], None], Any] | None:
    if isinstance(content, dict):
        if "shapes" in content:
            return "LabelMe", tools.read_labelme, content
        images = content.get("_via_img_metadata", content)
        if any({"filename", "regions"} <= one.keys() for one in _some(list(images.values()))):
            return "VIA", tools.read_via, images
        content = [content]
    for entry in _some(content):
        if isinstance(entry.get("data"), dict) and {"annotations", "predictions", "completions"} & entry.keys():
            return "Label Studio", tools.read_label_studio, content
        if any("coordinates" in one for one in _some(entry.get("annotations") or entry.get("annotation"))):
            return "CreateML", tools.read_createml, content
    return None
