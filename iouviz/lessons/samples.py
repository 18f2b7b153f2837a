"""The sample photographs' boxes, and altered copies of the photographs."""

import io
from functools import cache

import numpy as np
from PIL import Image

from iouviz.detections import Dataset
from iouviz.geometry import Box
from iouviz.paths import ASSETS
from iouviz.photos import Photo, sample

COFFEE = sample("coffee")
CUP, SPOON = Box(173, 18, 408, 307), Box(326, 66, 425, 326)


@cache
def labelled(name: str) -> Dataset:
    """A sample photograph's truth, and DETR's predictions for it, best score first."""
    # Only the steps that show these boxes pay for loading the readers.
    from iouviz.joining import join
    from iouviz.readers import read

    dataset = join(read(ASSETS / "truth.json"), read(ASSETS / "detr.csv"))
    dataset = dataset.on_image([image.name for image in dataset.images].index(name))
    return Dataset(dataset.truth, dataset.predictions.take(np.argsort(-dataset.predictions.scores, kind="stable")))


def as_photo(name: str, image: Image.Image) -> Photo:
    buffer = io.BytesIO()
    image.save(buffer, "BMP")
    return Photo(name, buffer.getvalue())
