"""Lesson: anchors."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from iouviz.anchors import BACKGROUND, IGNORED, POSITIVE, grid, label_of
from iouviz.diagram import box_marks
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Lesson, Slider, Step
from iouviz.lessons.pictures import outline, verdict
from iouviz.marks import Dot, Drawing, Line, Mark

FRAME, STRIDE = (320, 256), 64
VIEW = Box(-30, -30, 350, 286)
LOWER, UPPER = 0.4, 0.5
SIZE = Slider("size", "Size {size:px} px", 96, 32, 160, 8)
RATIO = Slider("ratio", "Ratio 1 : {ratio:px}", 2, 1, 5, 0.25)
COUNTS = {
    "[overlap Positive]": "[overlap {positive:0}]",
    "[penalty Ignored]": "[penalty {ignored:0}]",
    "Background": "{background:0}",
}


def anchors_of(size: Number, ratio: Number) -> list[Box]:
    return grid(FRAME, STRIDE, [size], [1 / ratio, 1.0, ratio])


def lattice() -> list[Mark]:
    return [Dot(box.centre, "penalty") for box in grid(FRAME, STRIDE, [0.0])]


def laid_out(pixel: Number, size: Number, ratio: Number) -> Drawing:
    anchors = anchors_of(size, ratio)
    middle = 3 * 7  # the first of one inner cell's three
    marks = [
        Line([box.corners for box in anchors], "penalty", "thin", closed=True),
        *lattice(),
        *(outline(box, "b") for box in anchors[middle : middle + 3]),
    ]
    return Drawing(marks, values={"count": len(anchors)})


def assigned(a: Box, anchors: Sequence[Box], lower: Number = LOWER, upper: Number = UPPER) -> Drawing:
    """`iouviz.anchors.assign` for one truth, without its branches."""
    ious = [Overlap(a, anchor).iou for anchor in anchors]
    best, unclaimed = reduce(np.maximum, ious), True
    labels = []
    for iou in ious:
        labels.append(label_of(iou, unclaimed & (iou == best) & (best > 0), lower, upper))
        unclaimed = unclaimed & (iou != best)
    marks = lattice()
    marks += [outline(box, "penalty", "dotted", label == IGNORED) for box, label in zip(anchors, labels, strict=True)]
    marks += [outline(box, "overlap", shown=label == POSITIVE) for box, label in zip(anchors, labels, strict=True)]
    kinds = {"positive": POSITIVE, "ignored": IGNORED, "background": BACKGROUND}
    values = {name: sum(1.0 * (label == kind) for label in labels) for name, kind in kinds.items()}
    values |= verdict("best", best, upper) | {"rescued": (best < upper) & (best > 0)}
    return Drawing([*marks, *box_marks(a, "a", "truth")], values=values)


def usual(a: Box, pixel: Number) -> Drawing:
    return assigned(a, anchors_of(SIZE.start, RATIO.start))


def thresholds(a: Box, pixel: Number, lower: Number, upper: Number) -> Drawing:
    drawing = assigned(a, anchors_of(SIZE.start, RATIO.start), lower, upper)
    return drawing._replace(values={**drawing.values, "crossed": lower >= upper})


def designed(a: Box, pixel: Number, size: Number, ratio: Number) -> Drawing:
    return assigned(a, anchors_of(size, ratio))


def challenge(a: Box, pixel: Number, size: Number, ratio: Number) -> Drawing:
    drawing = designed(a, pixel, size, ratio)
    return drawing._replace(values={**drawing.values, **verdict("best", drawing.values["best"], 0.75)})


LESSON = Lesson(
    "anchors",
    "Anchors",
    "IoU decides which default boxes learn from each object.",
    [
        Step(
            "grid",
            "A grid of first guesses",
            "Many detectors start from fixed boxes called anchors, and learn a correction to each. Here every "
            f"{STRIDE} px there are [b three of one area]: tall, square and wide. A real grid has tens of thousands.",
            "Change their size and their ratio.",
            laid_out,
            knobs=[SIZE._replace(start=40), RATIO],
            frame=FRAME,
            view=VIEW,
            figures={"Anchors": "{count:0}"},
            formula=["width = size × √ratio", "height = size / √ratio"],
        ),
        Step(
            "labels",
            "Positive, ignored or background",
            f"An anchor with IoU {UPPER} or more is [overlap positive], and learns to predict [a the truth]. Below "
            f"{LOWER} it learns to say background. In between it is [penalty ignored], as too close to call.",
            "Drag and resize [a the truth]. How few anchors are ever positive?",
            usual,
            {"a": Box(110, 60, 230, 170)},
            frame=FRAME,
            view=VIEW,
            figures=COUNTS,
        ),
        Step(
            "thresholds",
            "Where to draw the lines",
            "A lower bar gives more [overlap positives] to learn from, but worse ones. RetinaNet uses 0.4 and 0.5, and "
            "Faster R-CNN's proposal network 0.3 and 0.7.",
            "Try both pairs.",
            thresholds,
            {"a": Box(110, 60, 230, 170)},
            knobs=[
                Slider("lower", "Lower {lower:2}", 0.3, 0.05, 0.9, 0.05),
                Slider("upper", "Upper {upper:2}", 0.4, 0.05, 0.9, 0.05),
            ],
            remarks={"crossed": "With no gap between the two, no anchor is ignored."},
            frame=FRAME,
            view=VIEW,
            figures=COUNTS,
        ),
        Step(
            "best",
            "No object is left out",
            f"A small or thin [a truth] may reach {UPPER} with no anchor at all. So each truth also claims "
            "[overlap its best anchor], however poor, as long as they overlap.",
            "Change the anchors until one suits [a the truth].",
            designed,
            {"a": Box(140, 70, 180, 126)},
            knobs=[SIZE, RATIO],
            frame=FRAME,
            view=VIEW,
            figures={"[overlap Best IoU]": "[overlap {best}]", "Positive": "{positive:0}"},
            remarks={"rescued": "Positive only because it is the best there is."},
        ),
        Step(
            "challenge",
            "Anchors for lamp posts",
            "Anchors work best when they look like the objects. Your data set is full of [a tall, thin things].",
            "Design anchors that fit this one well.",
            challenge,
            {"a": Box(142, 26, 178, 170)},
            locked=["a"],
            knobs=[SIZE._replace(start=128), RATIO._replace(start=1.5)],
            frame=FRAME,
            view=VIEW,
            figures={"[overlap Best IoU]": "[overlap {best}]"},
            goals={"best_hits": "The best anchor has IoU 0.75 or more"},
            moral="In practice, sizes and ratios come from clustering the training set's boxes.",
        ),
    ],
)
