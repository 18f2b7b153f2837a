"""The boxes of several files, or groups of files, as one set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from iouviz.detections import Category, Detections, ImageInfo, Reading
from iouviz.errors import InputError
from iouviz.readers.drafts import encode
from iouviz.readers.pairing import pair_images, split_in


def without_repeats(parts: list[tuple[str, Detections]]) -> tuple[list[Detections], list[Reading]]:
    """Where files of different kinds describe the same images, keep one kind: labels before scores, then the most."""
    kinds: dict[str, list[Detections]] = {}
    for kind, boxes in parts:
        kinds.setdefault(kind, []).append(boxes)
    ranked = sorted(kinds, key=lambda kind: (kinds[kind][0].score is not None, -sum(map(len, kinds[kind]))))
    seen: list[ImageInfo] = []
    left_out = []
    for kind in ranked if len(ranked) > 1 else ():
        images = [boxes.images[at] for boxes in kinds[kind] for at in np.unique(boxes.image)]
        ids = {image.id for image in seen} - {None}
        same_ids = any(image.name == str(image.id) and image.id in ids for image in images)
        if same_ids or pair_images(images, seen, strict=False):
            why = f"left out, as {kind} for images that other files describe; give it by itself to read it"
            left_out += [Reading(boxes.readings[0].source, why) for boxes in kinds.pop(kind)]
        else:
            seen += images
    return [boxes for kind, boxes in parts if kind in kinds], left_out


def merge(parts: Sequence[Detections]) -> Detections:
    """Images and classes of one name become one, except that the same name in two folders stays two images."""
    if len(parts) == 1:
        return parts[0]
    if len({part.normalised for part in parts if len(part)}) > 1:
        raise InputError(
            "Some files are 0–1 and others are in pixels. Give the image size or the photographs "
            "(in a command, --size WxH or --images)."
        )
    folders = [part.readings[0].source.rpartition("/")[0] for part in parts]
    homes = Counter(name for name, _ in {(i.name, f) for p, f in zip(parts, folders, strict=True) for i in p.images})
    images: dict[str, ImageInfo] = {}
    classes: dict[str, Category] = {}
    image_codes: dict[str, int] = {}
    class_codes: dict[str, int] = {}
    recoded = []
    for part, folder in zip(parts, folders, strict=True):
        names = [f"{folder}/{i.name}" if homes[i.name] > 1 and i.name != str(i.id) else i.name for i in part.images]
        # Where each image has a file of its own, that file's path tells.
        whole = not any(image.source for image in part.images)
        split = {"split": found} if whole and (found := split_in(part.readings[0].source)) else {}
        for name, info in zip(names, part.images, strict=True):
            images.setdefault(name, info._replace(name=name, attributes={**split, **info.attributes}))
        for category in part.classes:
            classes.setdefault(category.name, category)
        image = encode(names, image_codes)[part.image]
        label = encode((category.name for category in part.classes), class_codes)[part.label]
        recoded.append(replace(part, image=image, label=label))

    shared = np.bincount(np.concatenate([np.unique(part.image) for part in recoded])) > 1
    overlap = Reading("Note", f"images with boxes from more than one file, all kept: {shared.sum():,}")

    def column(name: str, fill: Any) -> Any:
        values = [getattr(part, name) for part in recoded]
        if all(value is None for value in values):
            return None
        return np.concatenate([fill(part) if v is None else v for part, v in zip(parts, values, strict=True)])

    return Detections(
        column("xyxy", None),
        column("image", None),
        column("label", None),
        tuple(images.values()),
        tuple(classes.values()),
        score=column("score", lambda part: part.scores),
        crowd=column("crowd", lambda part: np.zeros(len(part), bool)),
        difficult=column("difficult", lambda part: np.zeros(len(part), bool)),
        area=column("area", lambda part: part.box.area),
        cxcywha=column("cxcywha", lambda part: np.full((len(part), 5), np.nan)),
        outlines=column("outlines", lambda part: np.full(len(part), None)),
        attributes={
            name: np.concatenate([part.attributes.get(name, np.full(len(part), None)) for part in parts])
            for name in dict.fromkeys(name for part in parts for name in part.attributes)
        },
        normalised=any(part.normalised for part in parts if len(part)),
        omits_empty=all(part.omits_empty for part in parts),
        readings=(*_summarise(parts), *[overlap] * bool(shared.any())),
    )


def _summarise(parts: Sequence[Detections]) -> tuple[Reading, ...]:
    """A sentence a file, unless there are too many to read."""
    readings = [reading for part in parts for reading in part.readings]
    if len(readings) <= 8:
        return tuple(readings)
    kinds = "; ".join(dict.fromkeys(", ".join(reading.description.split("; ")[:2]) for reading in readings[:100]))
    problems = tuple(problem for reading in readings for problem in reading.problems)
    source = f"{readings[0].source} and {len(readings) - 1:,} more"
    return (
        readings[0]._replace(source=source, description=f"{kinds}; {sum(map(len, parts)):,} boxes", problems=problems),
    )
