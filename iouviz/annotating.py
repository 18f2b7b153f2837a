"""One image's boxes and verdicts, drawn on its photograph at full resolution."""

import io
import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageColor, ImageDraw, ImageFont

from iouviz.detections import Dataset, Detections
from iouviz.errors import InputError, choose
from iouviz.explanations import Explanation, explain
from iouviz.formats import Floats
from iouviz.geometry import Box, Overlap
from iouviz.outlines import is_turned, shapes
from iouviz.palette import COLOURS, Role
from iouviz.photos import MOST_PIXELS, Photo
from iouviz.verdicts import Excuse, Verdicts

_KINDS = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP", "tif": "TIFF", "tiff": "TIFF", "bmp": "BMP"}
_BLANK = "#262730"
_NORMALISED_SIDE = 1000  # of the blank, when the boxes are 0–1 and nothing gives a size
_MOST_CHIPS = 150
_LONGEST_LABEL = 40
_SUBPIXEL_BITS = 4


class _Mark(NamedTuple):
    corners: Floats  # (4, 2)
    role: Role
    dashed: bool
    text: str


def annotate(verdicts: Verdicts, photo: Photo | None = None) -> Image.Image:
    """Truths solid and predictions dashed, for the verdicts of one image. Those below the score cut are left out."""
    dataset = verdicts.dataset
    picture = photo.pixels() if photo else Image.new("RGB", blank_size(dataset), _BLANK)
    marks = _marks(verdicts, picture.size)
    # Lines are 3 px on a picture of 1,000, and thinner in a crowd.
    unit = max(math.sqrt(picture.width * picture.height), max(picture.size) / 2) / 800
    line = max(1, round((3 if len(marks) <= _MOST_CHIPS else 1.5) * max(unit, 0.6)))
    picture = _draw_lines(picture, marks, line)
    _draw_chips(picture, marks, max(11, round(17 * unit)))
    return picture


def image_bytes(picture: Image.Image, suffix: str = "png") -> bytes:
    """The picture as a file of the kind that a suffix names."""
    buffer = io.BytesIO()
    # PNG's default level takes several times as long on a large photograph, for a tenth less.
    picture.save(buffer, choose(_KINDS, suffix.lstrip("."), "image type"), compress_level=1, quality=92)
    return buffer.getvalue()


def blank_size(dataset: Dataset) -> tuple[int, int]:
    """The size that the files give for one image; failing that, enough to hold its boxes."""
    images = np.concatenate([dataset.truth.image, dataset.predictions.image])
    size = dataset.images[images[0] if len(images) else 0].size if dataset.images else None
    if size is None and (dataset.truth.normalised or dataset.predictions.normalised):
        return _NORMALISED_SIDE, _NORMALISED_SIDE
    points = np.vstack([dataset.truth.xyxy, dataset.predictions.xyxy]).reshape(-1, 2)
    width, height = (math.ceil(side) for side in size or 1.1 * points.max(axis=0, initial=100))
    if width * height > MOST_PIXELS:
        raise InputError(
            f"A picture of {width:,}×{height:,} pixels is above the limit of {MOST_PIXELS // 10**6} megapixels. "
            "Add the photograph, or give its size."
        )
    return width, height


def _marks(verdicts: Verdicts, size: tuple[int, int]) -> list[_Mark]:
    truth, predictions = verdicts.dataset.truth, verdicts.dataset.predictions
    rows, compared = explain(verdicts), len(truth) > 0 and len(predictions) > 0
    marks = []
    for row, corners in zip(rows.truths, _corners(truth, size), strict=True):
        tag = "FN " * (compared and row.verdict == "missed")
        marks.append(_Mark(corners, "penalty" if row.verdict == "ignored" else "a", False, tag + _short(row.name)))
    outlines = _corners(predictions, size)
    for index in np.argsort(-predictions.scores, kind="stable"):
        if verdicts.predictions.excuse[index] != Excuse.SCORE:
            marks.append(_prediction_mark(rows.predictions[index], outlines[index], compared))
    return marks


def _prediction_mark(row: Explanation, corners: Floats, compared: bool) -> _Mark:
    text = _short(row.label) + ("" if row.score is None else f" {row.score:.2f}")
    if row.verdict == "hit":
        return _Mark(corners, "overlap", True, f"TP {text}")
    if row.verdict == "ignored":
        return _Mark(corners, "penalty", True, text)
    return _Mark(corners, "b", True, f"FP {text}" if compared else text)


def _short(label: str) -> str:
    text = " ".join(label.split())
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 6]}…{text[-5:]}"


def _corners(boxes: Detections, size: tuple[int, int]) -> Floats:
    """(N, 4, 2) in pixels. Whatever is far outside is brought nearer, where it still can't be seen."""
    corners: Floats = np.array(shapes(boxes, np.arange(len(boxes)), is_turned(boxes)).corners).transpose(2, 0, 1)
    corners *= size if boxes.normalised else 1
    return corners.clip(-max(size), 2 * max(size))


def _draw_lines(picture: Image.Image, marks: list[_Mark], line: int) -> Image.Image:
    pixels = np.array(picture)

    def stroke(paths: Floats, colour: str, width: int, closed: bool) -> None:
        # OpenCV counts from the middle of the first pixel.
        points = np.round((paths - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(pixels, list(points), closed, ImageColor.getrgb(colour), width, cv2.LINE_8, _SUBPIXEL_BITS)

    if marks:
        stroke(np.array([mark.corners for mark in marks]), "black", 2 * line, closed=True)
    layers: tuple[tuple[Role, bool], ...] = (
        *(("penalty", False), ("penalty", True)),
        *(("a", False), ("b", True), ("overlap", True)),
    )
    for role, dashed in layers:
        corners = np.array([mark.corners for mark in marks if (mark.role, mark.dashed) == (role, dashed)])
        if len(corners):
            stroke(_dashes(corners, 3 * line + 6) if dashed else corners, COLOURS[role].dark, line, closed=not dashed)
    return Image.fromarray(pixels)


def _dashes(corners: Floats, length: float) -> Floats:
    """(K, 2, 2) segments. Every edge starts and ends on a dash, so that corners show."""
    starts = corners.reshape(-1, 2)
    edges = np.roll(corners, -1, axis=1).reshape(-1, 2) - starts
    # In a great crowd dashes grow longer, so that there are never more than a few hundred thousand.
    lengths = np.hypot(*edges.T)
    counts = np.round(lengths / (2 * max(length, lengths.sum() / 400_000))).astype(np.intp) + 1
    edge = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge]
    fractions = (2 * place[:, None] + [0, 1]) / (2 * counts[edge, None] - 1)
    segments: Floats = starts[edge, None] + fractions[..., None] * edges[edge, None]
    return segments


def _draw_chips(picture: Image.Image, marks: list[_Mark], text_size: int) -> None:
    """Each label takes the first free corner of its box. One that would cover another is left out."""
    draw, pad, taken = ImageDraw.Draw(picture), max(2, text_size // 5), np.empty((0, 4))
    for mark in marks[:_MOST_CHIPS]:
        path, text = _legible(mark.text)
        font = _font(path, text_size)
        width, height = font.getlength(text) + 2 * pad, text_size + 2 * pad
        (left, top), (right, bottom) = mark.corners.min(axis=0), mark.corners.max(axis=0)
        if right < 0 or bottom < 0 or left > picture.width or top > picture.height:
            continue
        places = [(x, y) for y in (top - height, top, bottom - height, bottom) for x in (left, right - width)]
        for x, y in np.clip(places, 0, np.maximum([picture.width - width, picture.height - height], 0)).round():
            chip = (x, y, x + width, y + height)
            if not Overlap(Box.of(taken), Box(*chip)).intersection.any():
                draw.rectangle(chip, fill=COLOURS[mark.role].dark, outline="black", width=max(1, pad // 3))
                draw.text((x + pad, y + height / 2), text, fill="black", font=font, anchor="lm")
                taken = np.vstack([taken, chip])
                break


@lru_cache(maxsize=32)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


def _legible(text: str) -> tuple[str, str]:
    """A font file with every letter of the text. If none is installed, the missing letters become code points."""
    usual = font_manager.findfont("DejaVu Sans")
    missing = frozenset(letter for letter in text if not _has(usual, letter))
    if not missing:
        return usual, text
    if path := _font_with(missing):
        return path, text
    return usual, "".join(ascii(letter)[1:-1] if letter in missing else letter for letter in text)


@lru_cache(maxsize=256)
def _font_with(letters: frozenset[str]) -> str | None:
    # Matplotlib's own Last Resort font claims every letter, and colour emoji fonts have no Latin ones.
    paths = sorted({font.fname for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name})
    return next((path for path in paths if all(_has(path, letter) for letter in {*letters, "F"})), None)


def _has(path: str, letter: str) -> bool:
    return font_manager.get_font(path).get_char_index(ord(letter)) != 0
