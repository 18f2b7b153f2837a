"""Image sizes, and the scaling of 0–1 boxes to pixels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from iouviz.detections import Detections, ImageInfo
from iouviz.errors import InputError
from iouviz.formats import Floats, Size
from iouviz.photos import Photo
from iouviz.readers.pairing import find_photos


def with_sizes(images: Sequence[ImageInfo], photos: Sequence[Photo], size: Size | None = None) -> tuple[ImageInfo, ...]:
    """Each image keeps the size that its file gives, or takes its photograph's, or else `size`."""
    if all(image.size for image in images) or not (photos or size):
        return tuple(images)
    return tuple(
        image if image.size else image._replace(size=_size_of(photo) or size)
        for image, photo in zip(images, find_photos(images, photos), strict=True)
    )


def _size_of(photo: Photo | None) -> Size | None:
    # One damaged photograph should not stop a data set from being read.
    with suppress(InputError, OSError):
        return photo.size if photo else None
    return None


def size_table(images: Sequence[ImageInfo]) -> Floats:
    """(width, height) for each image, NaN where it is unknown."""
    return np.array([image.size or (np.nan, np.nan) for image in images], dtype=float).reshape(-1, 2)


def image_sizes(boxes: Detections) -> tuple[Floats, Floats]:
    """The width and height of each box's image; NaN where unknown, and 1 while the boxes are still normalised."""
    widths, heights = np.ones((2, len(boxes.images))) if boxes.normalised else size_table(boxes.images).T
    return widths[boxes.image], heights[boxes.image]


def in_pixels(boxes: Detections) -> Detections:
    """Normalised boxes scaled to pixels, if every image that has a box has a size. Otherwise they stay as they are."""
    if not boxes.normalised:
        return boxes
    sizes = size_table(boxes.images)
    return boxes if np.isnan(sizes[boxes.image]).any() else scale(boxes, sizes)


def scale(boxes: Detections, sizes: Floats) -> Detections:
    """Multiply normalised boxes and their outlines by a (width, height) for each image."""
    factors = sizes[boxes.image]
    scaled = replace(boxes, xyxy=boxes.xyxy * np.tile(factors, 2), normalised=False)
    if boxes.outlines is None:
        return scaled
    outlines = boxes.outlines.copy()
    for row, outline in enumerate(outlines):
        if isinstance(outline, list):
            outlines[row] = [(np.reshape(polygon, (-1, 2)) * factors[row]).ravel().tolist() for polygon in outline]
    # Only in pixels can YOLO's oriented rows be told from four-point polygons.
    return with_turned_boxes(replace(scaled, outlines=outlines), least_fill=0.8)


def with_turned_boxes(boxes: Detections, least_fill: float = 0) -> Detections:
    """If every outline has four corners, add the smallest turned box round each that fills enough of it."""
    outlines = [] if boxes.outlines is None else list(boxes.outlines)
    if not outlines or not all(isinstance(one, list) and [*map(len, one)] == [8] for one in outlines):
        return boxes
    corners = np.array(outlines, dtype=float).reshape(-1, 8).view(complex)  # x + iy, so that turning is a product
    following = np.roll(corners, -1, axis=1)
    # The smallest rectangle lies along one of the edges: measure along each.
    angles = (np.angle(following - corners) + np.pi / 4) % (np.pi / 2) - np.pi / 4
    upright = corners[:, None, :] * np.exp(-1j * angles)[:, :, None]
    width, height = np.ptp(upright.real, axis=2), np.ptp(upright.imag, axis=2)
    centre = (upright.real.min(axis=2) + width / 2 + 1j * (upright.imag.min(axis=2) + height / 2)) * np.exp(1j * angles)
    options = np.stack([centre.real, centre.imag, width, height, np.degrees(angles)], axis=-1)
    turned = options[np.arange(len(options)), (width * height).argmin(axis=1)]
    area = abs((corners.conj() * following).imag.sum(axis=1)) / 2
    turned[area < least_fill * turned[:, 2] * turned[:, 3]] = np.nan
    return replace(boxes, cxcywha=turned)
