"""A simulated data set with two detectors, for examples and benchmarks. The same seed gives the same boxes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from iouviz.detections import Category, Dataset, Detections, ImageInfo, Indices
from iouviz.formats import Floats

_NAMES = ("car", "person", "van", "bicycle", "bus", "dog")
_LIGHT = ("day", "day", "dusk", "night")


class Simulation(NamedTuple):
    """The same truth with two models' predictions."""

    a: Dataset  # draws its boxes a little large and to the right
    b: Dataset  # tighter and with no bias, but worse at night


class _Detector(NamedTuple):
    jitter: float  # of each edge, as a share of the box's side
    shift: float
    growth: float
    night_misses: float


def simulate(
    seed: int = 0,
    *,
    images: int = 300,
    classes: int = len(_NAMES),
    truths: int = 2000,
    predictions: int = 4000,
    size: tuple[int, int] = (640, 480),
) -> Simulation:
    """Truths with crowds, mask areas and attributes, and predictions with every type of error.

    >>> example = simulate()
    >>> len(example.a.truth), len(example.a.predictions), example.a.classes[0].name
    (2000, 4000, 'car')
    """
    rng = np.random.default_rng(seed)
    truth = _truth(rng, images, classes, truths, size)
    detectors = _Detector(0.055, 0.03, 1.06, 0.08), _Detector(0.045, 0.0, 1.0, 0.3)
    return Simulation(*(Dataset(truth, _detect(rng, truth, model, predictions, size)) for model in detectors))


def _truth(rng: np.random.Generator, images: int, classes: int, count: int, size: tuple[int, int]) -> Detections:
    light = rng.choice(_LIGHT, images).tolist()
    names = [*_NAMES, *(f"class {number + 1}" for number in range(len(_NAMES), classes))][:classes]
    xyxy = _scatter(rng, count, size)
    return Detections(
        xyxy,
        np.sort(rng.integers(images, size=count)),
        _labels(rng, count, classes),
        tuple(ImageInfo(f"simulated_{n + 1:05}.jpg", n + 1, size, {"light": light[n]}) for n in range(images)),
        tuple(Category(name, number + 1) for number, name in enumerate(names)),
        crowd=rng.random(count) < 0.01,
        area=(_sides(xyxy).prod(axis=1) * rng.uniform(0.5, 0.9, count)).round(2),
        attributes={"occluded": rng.random(count) < 0.2},
    )


def _detect(
    rng: np.random.Generator, truth: Detections, model: _Detector, count: int, size: tuple[int, int]
) -> Detections:
    night = np.array([image.attributes["light"] == "night" for image in truth.images])[truth.image]
    occluded = truth.attributes["occluded"]
    seen = np.flatnonzero(rng.random(len(truth)) > 0.04 + 0.15 * occluded + model.night_misses * night)[:count]
    # One good try at each truth that is seen. A third of what is left are rougher tries, and the rest is clutter.
    again = rng.choice(seen, (count - len(seen)) // 3 if len(seen) else 0)
    source, rough = np.concatenate([seen, again]), np.arange(len(seen) + len(again)) >= len(seen)
    boxes, sides = truth.xyxy[source], _sides(truth.xyxy[source])
    spread = model.jitter * (1 + 0.5 * occluded[source] + 3 * rough)
    noise = rng.normal(size=boxes.shape) * (spread[:, None] * np.tile(sides, 2) + 0.6)
    margin = sides * (model.growth - 1) / 2
    boxes = boxes + noise + np.hstack([-margin, margin]) + model.shift * sides[:, :1] * [1, 0, 1, 0]
    error = np.abs(noise / np.tile(sides, 2)).mean(axis=1)
    score = 1 / (1 + np.exp(-rng.normal(2 - 9 * error - 2 * rough, 1.1)))
    confused = rng.random(len(source)) < 0.05 + 0.25 * rough
    label = np.where(confused, (truth.label[source] + 2) % len(truth.classes), truth.label[source])
    clutter = count - len(source)
    predictions = Detections(
        np.vstack([_inside(boxes, size), _scatter(rng, clutter, size)]),
        np.concatenate([truth.image[source], rng.integers(len(truth.images), size=clutter)]),
        np.concatenate([label, _labels(rng, clutter, len(truth.classes))]),
        truth.images,
        truth.classes,
    )
    scored = replace(predictions, score=np.concatenate([score, rng.beta(1, 7, clutter)]).round(5))
    return scored.take(np.lexsort((-scored.scores, scored.image)))


def _labels(rng: np.random.Generator, count: int, classes: int) -> Indices:
    """The first classes are common and the last rare, as in real data."""
    weights = 1 / np.arange(1, classes + 1)
    return rng.choice(classes, count, p=weights / weights.sum())


def _scatter(rng: np.random.Generator, count: int, size: tuple[int, int]) -> Floats:
    centre = rng.random((count, 2)) * size
    half = np.exp(rng.normal(4.1, 0.7, (count, 1)) + rng.normal(0, 0.35, (count, 2))) / 2
    return _inside(np.hstack([centre - half, centre + half]), size)


def _inside(boxes: Floats, size: tuple[int, int]) -> Floats:
    """Cut at the image's edge, at least 2 pixels a side, and written to two decimals."""
    start = boxes[:, :2].clip(0, np.subtract(size, 2))
    return np.hstack([start, boxes[:, 2:].clip(start + 2, size)]).round(2)


def _sides(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]
