"""Lesson: from IoU to mAP. The library scores every case that a step can reach, and the picture looks it up."""

from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from iouviz.detections import Category, Dataset, Detections, ImageInfo
from iouviz.diagram import box_marks
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Axis, Chart, Lesson, Slider, Step
from iouviz.lessons.pictures import THRESHOLD, moved, outline, pick, pick_box, verdict
from iouviz.lessons.samples import COFFEE, as_photo, labelled
from iouviz.marks import Area, Dot, Drawing, Label, Line, Mark
from iouviz.photos import sample
from iouviz.protocols import TEN_THRESHOLDS

PHOTO = as_photo("eight coins", sample("coins").pixels().crop((0, 0, 244, 164)))
COINS = [
    *(Box(22, 35, 66, 74), Box(81, 39, 120, 73), Box(132, 28, 178, 74), Box(192, 30, 239, 73)),
    *(Box(25, 104, 66, 145), Box(84, 107, 122, 144), Box(135, 106, 173, 145), Box(185, 105, 227, 144)),
]
# Made up for the lesson, best score first.
PREDICTIONS = [
    *(Box(23, 36, 67, 75), Box(134, 30, 181, 76), Box(94, 48, 132, 84), Box(27, 107, 68, 147)),
    *(Box(189, 26, 234, 69), Box(52, 4, 84, 30), Box(139, 110, 177, 149), Box(14, 98, 60, 138)),
    *(Box(82, 101, 118, 138), Box(150, 80, 186, 102), Box(200, 116, 238, 158), Box(96, 4, 128, 28)),
]
MOVABLE, COUNT = 2, len(PREDICTIONS)
CLASSES = ("cup", "spoon", "bowl", "dining table")


class Scored(NamedTuple):
    """Lists have an entry for each prediction."""

    ap: Number
    hit: Sequence[Number]
    recall: Sequence[Number]
    precision: Sequence[Number]
    envelope: Sequence[Number]


@cache
def scored(threshold: float = THRESHOLD, movable: Box = PREDICTIONS[MOVABLE]) -> Scored:
    from iouviz.evaluation import evaluate_dataset  # loaded by this lesson alone
    from iouviz.evaluation.curves import class_curve

    def side(boxes: list[Box]) -> Detections:
        zeros, scores = np.zeros(len(boxes), np.intp), np.linspace(0.95, 0.4, len(boxes))
        return Detections(
            np.array(boxes, float)[:, :4], zeros, zeros, (ImageInfo("coins"),), (Category("coin"),), scores
        )

    predictions = [movable if index == MOVABLE else box for index, box in enumerate(PREDICTIONS)]
    at = evaluate_dataset(Dataset(side(COINS), side(predictions))).at(threshold)
    curve = class_curve(at, 0)
    return Scored(at.ap, *(list(each) for each in (1.0 * curve.hit, curve.recall, curve.precision, curve.envelope)))


def pick_scored(knob: Number, cases: Sequence[Scored], at: Sequence[float] | None = None) -> Scored:
    aps, *lists = zip(*cases, strict=True)
    return Scored(pick(knob, aps, at), *([pick(knob, each, at) for each in zip(*rows, strict=True)] for rows in lists))


def with_movable(b: Box) -> Scored:
    """The coins are apart, so B reaches the threshold with one at most, and only which one matters."""
    reached = sum((Overlap(coin, b).iou >= THRESHOLD) * float(number) for number, coin in enumerate(COINS, 1))
    return pick_scored(reached, [scored(THRESHOLD, box) for box in (moved(COINS[0], -1000), *COINS)])


def at_threshold(threshold: Number) -> Scored:
    return pick_scored(threshold, [scored(each) for each in TEN_THRESHOLDS], TEN_THRESHOLDS)


def scene(result: Scored, taken: Number = COUNT, b: Box | None = None) -> list[Mark]:
    marks: list[Mark] = [Line([coin.corners for coin in COINS], "a", closed=True)]
    for index, box in enumerate(PREDICTIONS):
        shown, hit = index < taken, result.hit[index] > 0
        miss, grabs = result.hit[index] == 0, "b" if b and index == MOVABLE else None
        box = b if b and grabs else box
        corner = (box.x1, box.y1) if grabs else (box.x2, box.y2)  # clear of the tag of a box that it comes to cover
        marks += [
            outline(box, "overlap", shown=shown & hit),
            outline(box, "b", "dashed", shown & miss),
            Label(corner, f"{index + 1} ✓", "overlap", (0, 0), grabs, shown & hit),
            Label(corner, f"{index + 1} ✗", "b", (0, 0), grabs, shown & miss),
        ]
    return marks


def curve(result: Scored, taken: Number = COUNT, *, area: bool = True) -> list[Mark]:
    points = list(zip(result.recall, result.precision, strict=True))
    marks: list[Mark] = []
    if area:
        starts = [0.0, *result.recall[:-1]]
        tops = zip(starts, result.recall, result.envelope, strict=True)
        steps = [(x, top) for start, end, top in tops for x in (start, end)]
        marks += [Area([[(0.0, 0.0), *steps, (result.recall[-1], 0.0)]], "overlap"), Line([steps], "overlap")]
    marks += [Line([points[at - 1 : at + 1]], "penalty", "thin", shown=at < taken) for at in range(1, COUNT)]
    for index, point in enumerate(points):
        marks += [
            Dot(point, "overlap", (index < taken) & (result.hit[index] > 0)),
            Dot(point, "b", (index < taken) & (result.hit[index] == 0)),
        ]
    return marks


def one_by_one(pixel: Number, taken: Number) -> Drawing:
    result, last = scored(), taken - 1
    hits = pick(last, list(np.cumsum(result.hit)))
    best = [max(Overlap(coin, box).iou for coin in COINS) for box in PREDICTIONS]
    iou, hit = pick(last, best), pick(last, result.hit)
    values = {"hits": hits, "false": taken - hits, "iou": iou, "hit": hit, "loose": iou < THRESHOLD}
    values |= {"duplicate": (iou >= THRESHOLD) & (hit == 0), "precision": pick(last, result.precision)}
    return Drawing(scene(result, taken), values=values | {"recall": pick(last, result.recall)})


def called(pixel: Number, turn: Number) -> Drawing:
    """Each prediction has two turns: it appears, and then it is judged."""
    judged, number = np.floor(turn / 2), np.floor((turn + 1) / 2)
    asking, (marks, _, values) = judged < number, one_by_one(pixel, judged)
    box = pick_box(number - 1, PREDICTIONS)
    unjudged: list[Mark] = [
        outline(box, "union", "dashed", asking),
        Label((box.x2, box.y2), "{number:0} ?", "union", (0, 0), shown=asking),
    ]
    verdicts = {name: (values[name] > 0) & (asking == 0) for name in ("hit", "loose", "duplicate")}
    return Drawing([*marks, *unjudged], values={**values, **verdicts, "number": number, "asking": asking})


def dragged(b: Box, pixel: Number) -> Drawing:
    result, best = with_movable(b), reduce(np.maximum, (Overlap(coin, b).iou for coin in COINS))
    area, *_ = box_marks(b, "b", "B")
    values = verdict("best", best) | {"ap": result.ap, "hit": result.hit[MOVABLE] > 0}
    return Drawing([area, *scene(result, b=b)], values=values)


def challenge(b: Box, pixel: Number) -> Drawing:
    drawing, result = dragged(b, pixel), with_movable(b)
    return drawing._replace(values={**drawing.values, "stolen": result.recall[-1] <= scored().recall[-1]})


def stricter(pixel: Number, threshold: Number) -> Drawing:
    result = at_threshold(threshold)
    mean = np.mean([scored(each).ap for each in TEN_THRESHOLDS])
    return Drawing(scene(result), values={"ap": result.ap, "mean": mean})


def by_class(pixel: Number, threshold: Number) -> Drawing:
    from iouviz.evaluation import evaluate_dataset

    dataset = labelled(COFFEE.name)
    results = [evaluate_dataset(dataset).at(each) for each in TEN_THRESHOLDS]
    names = [category.name for category in dataset.classes]
    values = {"mean": pick(threshold, [result.ap for result in results], TEN_THRESHOLDS)}
    for index, name in enumerate(CLASSES):
        values[f"ap_{index}"] = pick(threshold, [each.class_ap[names.index(name)] for each in results], TEN_THRESHOLDS)
    marks: list[Mark] = [outline(Box(*row), "a") for row in dataset.truth.xyxy]
    for index, row in enumerate(dataset.predictions.xyxy):
        hit = pick(threshold, [1.0 * result.hit[index] for result in results], TEN_THRESHOLDS)
        marks += [outline(Box(*row), "overlap", shown=hit), outline(Box(*row), "b", "dashed", hit == 0)]
    for (x1, y1, _, _), label in zip(dataset.truth.xyxy, dataset.truth.label, strict=True):
        marks.append(Label((x1, y1), names[label], "a", (1, 1)))
    return Drawing(marks, values=values)


AXES = Axis("Recall", (0, 0.25, 0.5, 0.75, 1)), Axis("Precision", (0, 0.5, 1))
TAKEN = Slider("taken", f"{{taken:0}} of {COUNT}", 1, 1, COUNT, pace=1)
STRICTNESS = Slider("threshold", "Threshold {threshold:2}", 0.5, 0.5, 0.95, 0.05)
MOVING_CURVE = Chart(*AXES, lambda b, pixel: curve(with_movable(b)))

LESSON = Lesson(
    "map",
    "From IoU to mAP",
    "A threshold on IoU makes hits, and hits make a curve.",
    [
        Step(
            "hits",
            "Hit or false?",
            f"Here are {len(COINS)} [a coins] and {COUNT} made-up predictions, numbered from the best score down. "
            f"Each in turn is a [overlap hit] if it has IoU {THRESHOLD} or more with a coin that is still free. "
            "Otherwise it is [b false].",
            "Press Step and call the new box. The next press gives its verdict.",
            called,
            knobs=[Slider("turn", f"{{number:0}} of {COUNT}", 2, 2, 2 * COUNT, pace=1)],
            photo=PHOTO,
            figures={"[overlap Hits]": "[overlap {hits:0}]", "[b False]": "[b {false:0}]"},
            remarks={
                "asking": "Number {number:0}: a hit, or false?",
                "hit": "Number {number:0} has IoU {iou:2}: a hit.",
                "loose": "Number {number:0} has IoU {iou:2} at best: false.",
                "duplicate": "Number {number:0} has IoU {iou:2}, but its coin is taken: false.",
            },
        ),
        Step(
            "curve",
            "Each prediction adds a point",
            "Precision is the share of predictions so far that hit. Recall is the share of [a coins] found. "
            "A [overlap hit] moves the curve right, and a [b false one] drops it straight down.",
            "Step through all twelve.",
            one_by_one,
            knobs=[TAKEN],
            photo=PHOTO,
            figures={},
            formula=[
                "precision = [overlap {hits:0}] / {taken:0} = **{precision:2}**",
                f"recall = [overlap {{hits:0}}] / [a {len(COINS)}] = **{{recall:2}}**",
            ],
            chart=Chart(*AXES, lambda pixel, taken: curve(scored(), taken, area=False)),
        ),
        Step(
            "area",
            "AP is the area",
            "Fill each dip up to the best precision further right. Average precision is the mean height of "
            "[overlap that outline]: COCO samples it at 101 recalls, VOC 2007 at 11.",
            f"Drag [b number {MOVABLE + 1}] onto its coin. AP jumps at IoU {THRESHOLD}, and only there.",
            dragged,
            {"b": PREDICTIONS[MOVABLE]},
            photo=PHOTO,
            figures={f"IoU of number {MOVABLE + 1}": "{best}", "[overlap AP]": "[overlap {ap}]"},
            chart=MOVING_CURVE,
        ),
        Step(
            "thresholds",
            "Ten thresholds",
            "One threshold gives a tight box no more credit than a loose one. So COCO takes AP at 0.50, 0.55 … 0.95, "
            "and reports the mean.",
            "Raise the threshold, and watch loose [overlap hits] turn [b false].",
            stricter,
            knobs=[STRICTNESS],
            photo=PHOTO,
            figures={"[overlap AP at {threshold:2}]": "[overlap {ap}]", "Mean of ten": "{mean}"},
            chart=Chart(*AXES, lambda pixel, threshold: curve(at_threshold(threshold))),
        ),
        Step(
            "classes",
            "The m is a mean over classes",
            "Each class gets its own curve, and mAP is the plain mean of their APs: a rare class counts as much as a "
            "common one. These predictions are a real detector's, and it missed [a the saucer], labelled as a bowl.",
            "Raise the threshold. Which class is the first to go?",
            by_class,
            knobs=[STRICTNESS],
            photo=COFFEE,
            figures={"[overlap mAP at {threshold:2}]": "[overlap {mean}]"},
            table=[("Class", "AP"), *((name, f"{{ap_{index}:2}}") for index, name in enumerate(CLASSES))],
        ),
        Step(
            "challenge",
            "A hit that finds nothing new",
            "Matching goes in score order, so one box can change another's verdict.",
            f"Make [b number {MOVABLE + 1}] a hit without raising the final recall.",
            challenge,
            {"b": PREDICTIONS[MOVABLE]},
            photo=PHOTO,
            figures={},
            chart=MOVING_CURVE,
            goals={"hit": f"Number {MOVABLE + 1} is a hit", "stolen": "No more coins are found than before"},
            moral="It took a later box's coin, and made that box a duplicate. AP is now {ap}.",
        ),
    ],
)
