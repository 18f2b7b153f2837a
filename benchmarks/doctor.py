"""How often the doctor names a planted mistake, how often it cries wolf, and how long it takes."""

import os
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import iouviz
from benchmarks.timing import duration, report, side_by_side
from iouviz.detections import Category, Dataset, Detections, ImageInfo
from iouviz.doctor import diagnose
from iouviz.doctor.classes import COCO_IDS
from iouviz.geometry import Box, Overlap
from iouviz.joining import join
from iouviz.verdicts import Verdict, judge

# docs/symptoms.md says how far the held-out pairs and numbers were kept out of the tuning.
PAIRS = {
    "tuning": [
        ("coco_val2014_100", "instances_val2014_100.json", "instances_val2014_fakebbox100_results.json", {}),
        ("coco_photos", "instances.json", "detr_800.json", {}),
        ("toy_cats", "gts_vocpascal_format", "dets_classname_abs_xyx2y2", {"format": "xyxy"}),
        ("text_7_images", "groundtruths", "detections", {"format": "xywh", "size": (200, 200)}),
    ],
    "held-out": [
        ("voc100", "gt_voc", "det_coco_format", {}),
        ("coco_photos", "instances.json", "detr_320.json", {}),
        ("ultralytics_catdog", "labels", "predictions.json", {"size": (640, 640)}),
    ],
}
NUMBERS = {
    "tuning": {"sides": (640, 416), "factors": (0.5, 1.3), "shifts": ((30, 20), (-15, 0))},
    "held-out": {"sides": (608, 704), "factors": (0.6, 1.75), "shifts": ((45, -12), (0, -20))},
}
HARMFUL = 0.15  # a planted mistake counts if it costs the image's hits this much IoU on average


def load(corpus, part):
    for folder, truth, predictions, options in PAIRS[part]:
        paths = list((corpus / folder / predictions).glob("*.JSON")) or [corpus / folder / predictions]
        shared = options if folder == "text_7_images" else {"size": options.get("size")}
        yield join(iouviz.read(corpus / folder / truth, **shared), iouviz.read(paths[0], **options))


def misplacements(sides, factors, shifts):
    """(kind, name, function of x1, y1, x2, y2, w, h): written apart from the mends, in the forward direction."""

    def scaled(sx, sy, dx=0, dy=0):
        return lambda x1, y1, x2, y2: (x1 * sx + dx, y1 * sy + dy, x2 * sx + dx, y2 * sy + dy)

    def letterboxed(side, w, h):
        gain = side / np.maximum(w, h)
        return scaled(gain, gain, (side - w * gain) / 2, (side - h * gain) / 2)

    def resized(kind, name, change):
        return kind, name, lambda x1, y1, x2, y2, w, h: change(w, h)(x1, y1, x2, y2)

    yield "format", "corners as xywh", lambda x1, y1, x2, y2, w, h: (x1, y1, x1 + x2, y1 + y2)
    yield "format", "xywh as corners", lambda x1, y1, x2, y2, w, h: (x1, y1, x2 - x1, y2 - y1)
    yield "format", "centre as corners", lambda x1, y1, x2, y2, w, h: ((x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1)
    yield (
        "format",
        "centre as xywh",
        lambda x1, y1, x2, y2, w, h: ((x1 + x2) / 2, (y1 + y2) / 2, (3 * x2 - x1) / 2, (3 * y2 - y1) / 2),
    )
    yield "format", "y first", lambda x1, y1, x2, y2, w, h: (y1, x1, y2, x2)
    yield resized("normalised", "0–1", lambda w, h: scaled(1 / w, 1 / h))
    yield resized("normalised", "0–1000", lambda w, h: scaled(1000 / w, 1000 / h))
    yield resized("normalised", "sides swapped", lambda w, h: scaled(h / w, w / h))
    yield "flip", "left to right", lambda x1, y1, x2, y2, w, h: (w - x2, y1, w - x1, y2)
    yield "flip", "top to bottom", lambda x1, y1, x2, y2, w, h: (x1, h - y2, x2, h - y1)
    yield "flip", "half a turn", lambda x1, y1, x2, y2, w, h: (w - x2, h - y2, w - x1, h - y1)
    yield "flip", "EXIF 6", lambda x1, y1, x2, y2, w, h: (y1, w - x2, y2, w - x1)
    yield "flip", "EXIF 8", lambda x1, y1, x2, y2, w, h: (h - y2, x1, h - y1, x2)
    for side in sides:
        yield resized("scale", f"stretched to {side}", lambda w, h, side=side: scaled(side / w, side / h))
        yield resized("letterbox", f"padded to {side}", partial(letterboxed, side))
    for factor in factors:
        yield resized("scale", f"times {factor}", lambda w, h, factor=factor: scaled(factor, factor))
    for shift in shifts:
        yield resized("offset", f"by {shift}", lambda w, h, shift=shift: scaled(1, 1, *shift))


def misplace(dataset, change, side="predictions"):
    boxes = dataset.side(side)
    w, h = np.array([image.size for image in dataset.images], dtype=float)[boxes.image].T
    return dataset.with_side(side, replace(boxes, xyxy=np.column_stack(change(*boxes.xyxy.T, w, h))))


def relabel(dataset, change):
    """The predictions with each class changed, and added to the list if the truth lacks it."""
    classes = list(dataset.classes)
    changed = [change(category) for category in dataset.classes]
    classes += [category for category in dict.fromkeys(changed) if category not in classes]
    label = np.array([classes.index(category) for category in changed])[dataset.predictions.label]
    classes = tuple(classes)
    return Dataset(replace(dataset.truth, classes=classes), replace(dataset.predictions, label=label, classes=classes))


def mislabellings(classes):
    by_id = {category.id: category for category in classes}

    def renumbered(change):
        return lambda category: by_id.get(change(category.id), Category(str(change(category.id)), change(category.id)))

    yield "capitals", lambda category: Category(category.name.upper())
    if None not in by_id:
        yield "ids one too low", renumbered(lambda number: number - 1)
        yield "ids one too high", renumbered(lambda number: number + 1)
    if set(by_id) == set(COCO_IDS):
        yield "80 for 91", renumbered(COCO_IDS.index)


def plantings(dataset, numbers):
    """(kind, name, spoilt data set) for each mistake that does harm; the kind is None for the harmless."""
    verdicts = judge(dataset).predictions
    hits = np.flatnonzero(verdicts.verdict == Verdict.HIT)
    if len(hits) < 3:
        return
    truths = Box.of(dataset.truth.xyxy[verdicts.truth[hits]])
    square = all(dataset.images[image].size[0] == dataset.images[image].size[1] for image in dataset.truth.image)
    for kind, name, change in misplacements(**numbers):
        spoilt = misplace(dataset, change)
        loss = np.mean(verdicts.iou[hits] - Overlap(truths, Box.of(spoilt.predictions.xyxy[hits])).iou)
        # A square image gets no padding.
        yield None if loss < HARMFUL else "scale" if kind == "letterbox" and square else kind, name, spoilt
    for name, change in mislabellings(dataset.classes):
        yield "classes", name, relabel(dataset, change)


def single_images(dataset):
    return [dataset.on_image(image) for image in range(len(dataset.images))]


def blamed(findings):
    if not findings:
        return None
    return "the truth" if findings[0].mend and findings[0].mend.side == "truth" else findings[0].kind


def naming(datasets, numbers):
    """How many plantings got each outcome: (kind, name, what the first finding blames on the predictions)."""
    outcomes = Counter()
    for dataset in datasets:
        for kind, name, spoilt in plantings(dataset, numbers):
            outcomes[kind, name, blamed(diagnose(spoilt)) if kind else None] += 1
    return outcomes


def tally(outcomes):
    """(named rightly, harmful, harmless)"""
    harmful = sum(count for (kind, _, _), count in outcomes.items() if kind)
    right = sum(count for (kind, _, found), count in outcomes.items() if kind and kind == found)
    return right, harmful, outcomes.total() - harmful


def simulated(images, truths, predictions, classes, side=640, seed=0):
    """`truths` and `predictions` an image. The best predictions sit on the truths, and the rest anywhere."""
    random = np.random.default_rng(seed)
    sizes = random.uniform(20, 120, (images, predictions, 2))
    corners = random.uniform(0, side - 120, (images, predictions, 2))
    boxes, label = np.dstack([corners, corners + sizes]), random.integers(classes, size=(images, predictions))
    infos = tuple(ImageInfo(str(number), number, (side, side * 1.25)) for number in range(images))
    names = tuple(Category(str(number), number) for number in range(classes))

    def detections(xyxy, count, score=None):
        image = np.repeat(np.arange(images), count)
        return Detections(xyxy[:, :count].reshape(-1, 4), image, label[:, :count].ravel(), infos, names, score)

    score = np.tile(np.linspace(1, 0.01, predictions), images)
    jittered = boxes + np.tile(sizes, 2) * random.normal(0, 0.05, boxes.shape)
    return Dataset(detections(boxes, truths), detections(jittered, predictions, score))


def _report_rates(corpus):
    for part in PAIRS:
        sets = list(load(corpus, part))
        for what, datasets in (
            ("single images", [one for s in sets for one in single_images(s)]),
            ("whole sets", sets),
        ):
            right, harmful, harmless = tally(naming(datasets, NUMBERS[part]))
            measured = f"{right:,} of {harmful:,} ({right / harmful:.1%}); {harmless} more did little harm"
            report(f"Planted mistakes named, {part} {what}", measured, "95%", right >= 0.95 * harmful)
            alarms = sum(bool(diagnose(dataset)) for dataset in datasets)
            report(f"False alarms, {part} {what}", f"{alarms} of {len(datasets)}", "none", not alarms)


def main():
    scenes = {
        "500,000 predictions": (simulated(5000, 7, 100, 80), 0.3),
        "one image of 20,000 boxes": (simulated(1, 10_000, 10_000, 1, side=6000), None),
    }
    for name, (dataset, target) in scenes.items():
        spoilt = misplace(dataset, lambda x1, y1, x2, y2, w, h: (x1, y1, x1 + x2, y1 + y2))
        seconds = side_by_side(partial(diagnose, dataset), partial(diagnose, spoilt), rounds=3)
        measured = f"{duration(seconds[0])} healthy, {duration(seconds[1])} in the wrong format"
        report(f"The doctor, {name}", measured, *((f"{target} s", max(seconds) < target) if target else ()))
    corpus = Path(os.environ.get("IOUVIZ_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
    if corpus.is_dir():
        _report_rates(corpus)
    else:
        report("The doctor's rates", "not measured: set IOUVIZ_CORPUS to a folder of real annotation files")


if __name__ == "__main__":
    main()
