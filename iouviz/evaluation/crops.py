"""A close-up of one case: the part of its photograph round the two boxes, and where they lie in it."""

import io
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image

from iouviz.detections import Side
from iouviz.errors import InputError
from iouviz.evaluation.listing import Case
from iouviz.geometry import Box
from iouviz.outlines import is_turned, shapes
from iouviz.overlaps import NONE
from iouviz.photos import Photo
from iouviz.work import Work

SIZE = (360, 240)
_MARGIN = 1.3


class Crop(NamedTuple):
    jpeg: bytes | None  # None without a photograph that can be read
    boxes: dict[Side, Box]  # in the crop's pixels


def crop(work: Work, case: Case) -> Crop:
    rows: dict[Side, int] = {"truth": case.truth, "predictions": case.prediction}
    sides = {side: work.dataset.side(side).take(np.array([row])) for side, row in rows.items() if row != NONE}
    points = np.vstack([boxes.xyxy for boxes in sides.values()]).reshape(-1, 2)
    low, high = points.min(axis=0), points.max(axis=0)
    zoom = 1 / (_MARGIN * ((high - low) / SIZE).max() or 0.1)
    left, top = (low + high - np.divide(SIZE, zoom)) / 2
    placed = {}
    for side, boxes in sides.items():
        x1, y1, x2, y2, angle = map(float, shapes(boxes, 0, is_turned(boxes)[0]))
        (x1, x2), (y1, y2) = sorted((x1 - left, x2 - left)), sorted((y1 - top, y2 - top))
        placed[side] = Box(x1 * zoom, y1 * zoom, x2 * zoom, y2 * zoom, angle)
    jpeg = None
    if (photo := work.photos[case.image]) and not work.dataset.truth.normalised:
        with suppress(InputError):  # Inspect says what is wrong with a damaged photograph
            jpeg = _cut_out(photo, left, top, zoom)
    return Crop(jpeg, placed)


def _cut_out(photo: Photo, left: float, top: float, zoom: float) -> bytes:
    """Decodes no more pixels than the close-up can show."""
    picture = photo.pixels(max(1, round(max(photo.size) * min(zoom, 1))))
    extent = np.array([left, top, left + SIZE[0] / zoom, top + SIZE[1] / zoom]) * picture.width / photo.size[0]
    part = picture.transform(
        SIZE, Image.Transform.EXTENT, extent.tolist(), Image.Resampling.BILINEAR, fillcolor="#262730"
    )
    buffer = io.BytesIO()
    part.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
