"""Which image in one list is which in another, whatever the folder and the extension."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from iouviz.detections import ImageInfo
from iouviz.errors import InputError, quote
from iouviz.photos import SUFFIXES, Photo

# Only real extensions: the names that Roboflow exports are full of other dots.
_EXTENSION = re.compile(rf"\.({'|'.join(SUFFIXES)}|gif|jfif|heic|avif|dcm|ppm|pgm|txt|xml|json|csv|tsv)$", re.I)
_KINDS_OF_FOLDER = {"", ".", "..", "images", "labels", "annotations", "jpegimages", "labeltxt"}
_SPLIT = re.compile(r"(?:^|[/\\_-])((?:train|val|valid|validation|test)\d*)(?:[/\\]|(?:_labels)?\.(?:json|csv)$)", re.I)
_DEEPEST = 8


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def split_in(path: str) -> str | None:
    """The part of a data set, such as "valid" or "train2017", that a file's folder or name puts it in."""
    found = _SPLIT.search(path)
    return found[1] if found else None


def is_anonymous(images: Sequence[ImageInfo]) -> bool:
    """A lone image, known only by the name of the file that holds its boxes."""
    return len(images) == 1 and images[0].name == images[0].source


def _trail(name: str) -> tuple[str, ...]:
    """The stem, then each folder above it."""
    path = unicodedata.normalize("NFC", unquote(name)).strip().casefold().replace("\\", "/")
    *folders, stem = without_extension(path).split("/")[-_DEEPEST:]
    # Ultralytics writes the image 000139.jpg as the id 139.
    return stem.lstrip("0") if stem.isdigit() else stem, *(f for f in reversed(folders) if f not in _KINDS_OF_FOLDER)


def pair_names(names: Sequence[str], known: Sequence[str], *, strict: bool = True) -> dict[int, int]:
    """Positions in `names` to positions in `known`, one to one.

    Folders count only where a stem is used twice. If they don't settle it, `strict` raises; otherwise no pair is made.

    >>> pair_names(["labels/val/a.txt", "b"], ["train/a.jpg", "val/a.jpg", "b.png"])
    {0: 1, 1: 2}
    """
    exact = {name: position for position, name in enumerate(known)}
    pairs = {position: exact.pop(name) for position, name in enumerate(names) if name in exact}
    ours = {position: _trail(name) for position, name in enumerate(names) if position not in pairs}
    theirs = {position: _trail(name) for name, position in exact.items()} if ours else {}
    for depth in range(max(map(len, ours.values()), default=0), 0, -1):
        groups: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, trails in enumerate((ours, theirs)):
            for position, trail in trails.items():
                if len(trail) >= depth:
                    groups[trail[:depth]][side].append(position)
        for left, right in groups.values():
            if len(left) == len(right) == 1:
                pairs[left[0]] = right[0]
                del ours[left[0]], theirs[right[0]]
            elif left and right and strict and depth == 1:
                one, rivals = (names[left[0]], [known[i] for i in right])
                if len(right) == 1:
                    one, rivals = known[right[0]], [names[i] for i in left]
                raise InputError(
                    f"The image {quote(one)} could be {quote(rivals[0])} or {quote(rivals[1])}. "
                    "Give one folder at a time, or use the same folders on both sides."
                )
    return pairs


def pair_images(images: Sequence[ImageInfo], known: Sequence[ImageInfo], *, strict: bool = True) -> dict[int, int]:
    """Pair by name, and what is left by the names of the files, since renaming a file leaves a stale name inside."""
    pairs = pair_names([image.name for image in images], [image.name for image in known], strict=strict)
    taken = set(pairs.values())
    ours = [i for i in range(len(images)) if i not in pairs]
    theirs = [i for i in range(len(known)) if i not in taken]
    second = pair_names(
        [images[i].source or images[i].name for i in ours],
        [known[i].source or known[i].name for i in theirs],
        strict=False,
    )
    return pairs | {ours[left]: theirs[right] for left, right in second.items()}


def find_photos(images: Sequence[ImageInfo], photos: Sequence[Photo]) -> list[Photo | None]:
    """The photograph of each image, or None. A lone image takes a lone photograph, whatever its name."""
    if len(images) == len(photos) == 1:
        return [photos[0]]
    distinct = list({photo.name: photo for photo in reversed(photos)}.values())
    pairs = pair_images(images, [ImageInfo(photo.name) for photo in distinct], strict=False) if photos else {}
    return [distinct[pairs[position]] if position in pairs else None for position in range(len(images))]
