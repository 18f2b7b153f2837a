"""A data set of one image, written out in a line or two."""

import numpy as np

from iouviz.detections import Category, Dataset, Detections, ImageInfo


def one_image(truths, predictions, size=None, **truth_columns):
    """Truths are (label, x1, y1, x2, y2); predictions may add a score."""
    names = list(dict.fromkeys(row[0] for row in (*truths, *predictions)))
    images, classes = (ImageInfo("photo.jpg", size=size),), tuple(map(Category, names))

    def side(rows, **columns):
        xyxy = np.array([row[1:5] for row in rows], dtype=float).reshape(-1, 4)
        label = np.array([names.index(row[0]) for row in rows], dtype=np.intp)
        score = np.array([row[5] for row in rows], dtype=float) if rows and len(rows[0]) > 5 else None
        return Detections(xyxy, np.zeros_like(label), label, images, classes, score, **columns)

    return Dataset(side(truths, **truth_columns), side(predictions))
