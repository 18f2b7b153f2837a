"""Class names for files that only number their classes."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from iouviz.detections import Category, Detections
from iouviz.errors import InputError, quote
from iouviz.readers.files import to_text, whole_letters

Names: TypeAlias = Mapping[int, str] | Sequence[str]

_NAMES_FILE = re.compile(
    r"(\.(ya?ml|names|labels)|(^|/)_?(classes|predefined_classes|(class_?)?names|label_?map)\.txt)$", re.IGNORECASE
)
# Also names for a file of boxes, so these are told apart by what they hold.
_EITHER = re.compile(r"(^|/)labels\.txt$", re.IGNORECASE)
_LARGEST = 2**22
# Our own exports state their layout in data.yaml, so that reading them back needs no guess.
LAYOUT_KEY = "box_format"


def is_names_file(name: str, data: bytes) -> bool:
    if _EITHER.search(name):
        return bool(data.strip()) and not re.search(rb"\d[\s,;]+[\d.]+[\s,;]+[\d.]", data[:2000].replace(b"\0", b""))
    return bool(_NAMES_FILE.search(name))


def parse_names(name: str, data: bytes) -> dict[int, str]:
    """Names by class id, from YAML or JSON (`names`, as a list or a mapping) or from text with a name a line."""
    try:
        if len(data) > _LARGEST:
            raise ValueError("it is too large")
        text = to_text(data)
        if name.lower().endswith((".yaml", ".yml", ".json")):
            # The base loader leaves a class called "no" or "on" as text.
            content = yaml.load(text, yaml.BaseLoader)
            return by_id(
                content.get("names", content.get("id2label", content)) if isinstance(content, dict) else content
            )
        lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
        numbered = [re.fullmatch(r"(\d+)[\s:,]+(.+)", line) for line in lines]
        return by_id({match[1]: match[2] for match in numbered if match} if all(numbered) else lines)
    except (ValueError, yaml.YAMLError, RecursionError):
        raise InputError(
            f"{quote(name)} holds no class names. Give a name a line, or YAML with a list called names."
        ) from None


def by_id(names: Any) -> dict[int, str]:
    with suppress(TypeError, ValueError):
        found = {int(id): name for id, name in (names.items() if isinstance(names, Mapping) else enumerate(names))}
        if found and not isinstance(names, str) and all(isinstance(name, str) for name in found.values()):
            return {id: whole_letters(name) for id, name in found.items()}
    raise InputError("Class names must be a list of names, or a mapping from class id to name.")


def names_among(files: Mapping[str, bytes]) -> tuple[str, dict[int, str]]:
    """The first of these files that holds names, and its names."""
    for name, data in files.items():
        with suppress(InputError):
            return name, parse_names(name, data)
    return "", {}


def stated_layout(files: Mapping[str, bytes]) -> str | None:
    pattern = re.compile(rf"^{LAYOUT_KEY}: ([a-z+]+)\s*$".encode(), re.MULTILINE)
    return next((match[1].decode() for data in files.values() if (match := pattern.search(data))), None)


def names_near(path: Path) -> dict[str, bytes]:
    """Names files beside these labels, just above them, or at the top of their data set; the nearest first."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    # Data sets are laid out as labels/val or as val/labels.
    reach = 2 if "labels" in folder.parts[-2:] else 1 if path.is_dir() else 0
    found = {}
    for place in (folder, *folder.parents[:reach]):
        with suppress(OSError):
            for file in sorted(file for file in place.iterdir() if _NAMES_FILE.search(file.name)):
                if file.is_file() and file.stat().st_size <= _LARGEST:
                    found["../" * (len(folder.parts) - len(place.parts)) + file.name] = file.read_bytes()
    return found


def is_named(category: Category) -> bool:
    return category.name not in ("", str(category.id))


def name_classes(boxes: Detections, names: Mapping[int, str]) -> Detections:
    """Name the numbered classes. Names with no box are added too, since the other side may number them."""
    ids = {category.id for category in boxes.classes}
    named = [c if c.id is None or c.id not in names else Category(names[c.id], c.id) for c in boxes.classes]
    return replace(boxes, classes=(*named, *(Category(name, id) for id, name in names.items() if id not in ids)))
