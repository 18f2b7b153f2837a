"""What one image's photograph gives away: boxes made on its stored pixels, or on a copy of another size."""

import io
from dataclasses import replace

import numpy as np
from PIL import ExifTags, Image

from iouviz.detections import Dataset
from iouviz.doctor.findings import BLAME_ORDER, Finding, Mend
from iouviz.doctor.moves import Move, affine
from iouviz.doctor.suspects import ORIENTATIONS
from iouviz.formats import Size
from iouviz.photos import Photo


def shown_at(dataset: Dataset, size: Size) -> Dataset:
    """The data set, with this size for the image that its boxes are on."""
    images = list(dataset.images)
    for index in _boxed(dataset):
        images[index] = images[index]._replace(size=size)
    truth, predictions = (replace(side, images=tuple(images)) for side in (dataset.truth, dataset.predictions))
    return replace(dataset, truth=truth, predictions=predictions)


def check_photo(dataset: Dataset, photo: Photo) -> list[Finding]:
    """For when the two sides agree with each other, or there is only one, so that no overlap can show the mistake."""
    if not _boxed(dataset) or dataset.truth.normalised:
        return []
    (w, h), stated = photo.size, dataset.images[_boxed(dataset)[0]].size
    reach = np.vstack([dataset.truth.xyxy, dataset.predictions.xyxy])[:, 2:].max(axis=0)
    fits_shown, fits_stored = ((reach <= np.multiply(size, 1.02)).all() for size in ((w, h), (h, w)))
    turned = w != h and (stated == (h, w) or (fits_stored and not fits_shown))
    if turned and (orientation := _orientation(photo)) in ORIENTATIONS:
        message = (
            f"These boxes look made on the photograph's stored {h}×{w} pixels, "
            f"but its EXIF orientation, {orientation}, shows it as {w}×{h}."
        )
        return [Finding("flip", message, _on_both(ORIENTATIONS[orientation]))]
    if stated is None or stated == (h, w) or np.allclose(stated, (w, h), rtol=0.02):
        return []
    width, height = stated
    message = f"These boxes are for an image of {width:g}×{height:g}, their file says, but the photograph is {w}×{h}."
    code = f"boxes * [w, h, w, h] / [{width:g}, {height:g}, {width:g}, {height:g}]"
    return [Finding("scale", message, _on_both(Move(lambda box, w, h: affine(box, w / width, h / height), code)))]


def _boxed(dataset: Dataset) -> list[int]:
    images: list[int] = np.union1d(dataset.truth.image, dataset.predictions.image).tolist()
    return images


def _orientation(photo: Photo) -> int:
    with Image.open(io.BytesIO(photo.data)) as image:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))


def _on_both(move: Move) -> Mend:
    first, second = (move.mend(side) for side in BLAME_ORDER)
    return Mend("both", first.code, lambda dataset: second.apply(first.apply(dataset)))
