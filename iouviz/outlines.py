"""The shapes behind upright boxes: turned boxes, polygons and COCO's run-length masks."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from iouviz.detections import Detections, Flags, Indices
from iouviz.errors import InputError
from iouviz.formats import Floats
from iouviz.geometry import Box, clamp, turn
from iouviz.photos import MOST_PIXELS
from iouviz.rotated import swept_area


def is_turned(boxes: Detections) -> Flags:
    return np.zeros(len(boxes), dtype=bool) if boxes.cxcywha is None else ~np.isnan(boxes.cxcywha[:, 4])


def shapes(boxes: Detections, rows: Indices | int, turned: Flags | np.bool_) -> Box:
    """Some of the boxes: with their angles where `turned`, and otherwise upright."""
    upright = Box.of(boxes.xyxy[rows])
    exact = upright if boxes.cxcywha is None else Box.around(*boxes.cxcywha[rows].T)
    return Box(*(np.where(turned, one, other) for one, other in zip(exact, upright, strict=True)))


def polygons(boxes: Detections, row: int) -> list[Floats]:
    """A box's outline for drawing, as (K, 2) arrays of points; a mask's holes too. Empty if it has none."""
    outline = None if boxes.outlines is None else boxes.outlines[row]
    if not isinstance(outline, Mapping):
        return [
            np.reshape(flat[: len(flat) // 2 * 2], (-1, 2)).astype(float) for flat in outline or () if len(flat) >= 6
        ]

    import cv2  # slow to import, and only masks need it

    runs, width, height = _runs(outline)
    columns = np.repeat((np.arange(len(runs)) % 2).astype(np.uint8), runs).reshape(width, height)
    contours, _ = cv2.findContours(columns, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [(contour[:, 0, ::-1] + 0.5) * _pixel_size(boxes, row, width, height) for contour in contours]


def areas(boxes: Detections, row: int, window: Box) -> tuple[float, float]:
    """The area of a box's outline or mask, and how much of it lies in `window`. Both are 0 if it has none.

    The pieces of an outline are taken not to overlap. A mask is measured against an upright window only.
    """
    outline = None if boxes.outlines is None else boxes.outlines[row]
    if isinstance(outline, Mapping) and window.angle == 0:
        runs, width, height = _runs(outline)
        across, down = _pixel_size(boxes, row, width, height)
        on_grid = Box(window.x1 / across, window.y1 / down, window.x2 / across, window.y2 / down)
        return float(runs[1::2].sum() * across * down), _mask_inside(runs, height, on_grid) * across * down
    upright = Box.around(0.0, 0.0, window.width, window.height)
    whole = inside = 0.0
    for points in polygons(boxes, row):
        [(x, y)] = turn([tuple((points - window.centre).T)], -window.angle)
        ends = np.roll(x, -1), np.roll(y, -1)
        whole += abs(swept_area((x, y), ends, Box(x.min(), y.min(), x.max(), y.max())).sum())
        inside += abs(swept_area((x, y), ends, upright).sum())
    return float(whole), float(min(inside, whole, abs(window.area)))


def _mask_inside(runs: Indices, height: int, window: Box) -> float:
    """Runs go down each column in turn, so the window's area up to each run's end gives the sum without decoding."""
    column, row = np.divmod(np.cumsum(runs), height)
    top, bottom = clamp(window.y1, 0, height), clamp(window.y2, 0, height)
    left, right = clamp(column, window.x1, window.x2), clamp(column + 1, window.x1, window.x2)
    so_far = left * (bottom - top) + (right - left) * (clamp(row, top, bottom) - top)
    return float(np.diff(so_far)[::2].sum())


def _pixel_size(boxes: Detections, row: int, width: int, height: int) -> tuple[float, float]:
    """A mask covers its whole image, even if it was made at another size."""
    size = boxes.images[boxes.image[row]].size or (width, height)
    return size[0] / width, size[1] / height


def _runs(mask: Mapping[str, Any]) -> tuple[Indices, int, int]:
    """The lengths of the runs, background first, and the mask's width and height."""
    try:
        height, width = map(int, mask["size"])
        counts = mask["counts"]
        runs = np.array(_unpack(counts) if isinstance(counts, str) else counts, dtype=np.intp)
        sound = runs.ndim == 1 and min(width, height) > 0 and runs.min() >= 0 and sum(runs.tolist()) == width * height
    except (KeyError, TypeError, ValueError, OverflowError):
        sound = False
    if not sound:
        raise InputError("This mask is damaged: its `counts` must add up to the height × width in its `size`.")
    if width * height > MOST_PIXELS:
        raise InputError(f"This mask is above the limit of {MOST_PIXELS // 10**6} megapixels.")
    return runs, width, height


def _unpack(text: str) -> list[int]:
    """COCO's compressed counts: signed, five bits a character, and from the fourth on relative to the last but one."""
    runs: list[int] = []
    value = bits = 0
    for character in text:
        code = ord(character) - ord("0")
        value, bits = value | (code & 31) << bits, bits + 5
        if bits > 64:
            raise OverflowError
        if not code & 32:
            value -= bool(code & 16) << bits
            runs.append(value + (runs[-2] if len(runs) > 2 else 0))
            value = bits = 0
    return runs
