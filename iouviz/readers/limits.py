"""How much is read, and the refusals past that."""

import re
from itertools import islice

import numpy as np

from iouviz.detections import Detections
from iouviz.errors import InputError, quote

LARGEST_UPLOAD = 512 * 2**20
LARGEST_EXPANSION = 2 * 2**30
MOST_ON_IMAGE = 20_000
MOST_BOXES = 10_000_000

_ROW = re.compile(r"\d.*")
_TITLE_ROWS = 30


class OverLimit(InputError):
    """Refuses the whole input, where another error would only leave one file out."""


def check_upload(name: str, size: int) -> None:
    if size > LARGEST_UPLOAD:
        raise OverLimit(
            f"{quote(name)} is above the limit of {LARGEST_UPLOAD // 2**20} MB for an upload. "
            "Split it, or open it with the iouviz command."
        )


def check_expansion(name: str, size: int) -> None:
    if size > LARGEST_EXPANSION:
        raise OverLimit(
            f"{quote(name)} expands past the limit of {LARGEST_EXPANSION // 2**30} GB. "
            "Leave the photographs out, or unpack it and give the folder to the iouviz command."
        )


def check_total(boxes: int) -> None:
    if boxes > MOST_BOXES:
        raise OverLimit(f"The files are above the limit of {MOST_BOXES:,} boxes in all. Drop the lowest scores.")


def check_lines(text: str) -> None:
    """Refuse a text with too many rows before any is parsed. A header and a title get the benefit of the doubt."""
    if len(text) > MOST_BOXES and text.count("\n") > MOST_BOXES:
        check_total(sum(1 for _ in islice(_ROW.finditer(text), MOST_BOXES + _TITLE_ROWS + 1)) - _TITLE_ROWS)


def check_image(name: str, boxes: int) -> None:
    if boxes > MOST_ON_IMAGE:
        raise OverLimit(
            f"{quote(name)} is above the limit of {MOST_ON_IMAGE:,} boxes on one image. "
            "Drop the lowest scores, or check that the file names its images."
        )


def check_boxes(boxes: Detections) -> None:
    check_total(len(boxes))
    if len(boxes):
        counts = np.bincount(boxes.image)
        check_image(boxes.images[counts.argmax()].name, counts.max())
