"""Lesson: non-maximum suppression. The library is run at every stop of each slider, and the picture looks it up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iouviz.detections import Dataset
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Lesson, Slider, Step
from iouviz.lessons.pictures import THRESHOLD, outline, pair, pick, verdict
from iouviz.lessons.samples import labelled
from iouviz.marks import Drawing, Label, Mark
from iouviz.photos import sample
from iouviz.suppression import Suppression, suppress
from iouviz.variants import VARIANTS

ASTRONAUT, COFFEE = sample("astronaut"), sample("coffee")
LEAST_AREA = 20_000  # leaves out three small boxes, to keep the picture calm
OBJECTS = ("astronaut", "helmet", "shuttle")
ROUNDS = 2 * len(OBJECTS)
COARSE, FINE, SIGMAS = np.arange(1, 21) / 20, np.arange(1, 51) / 50, np.arange(1, 21) / 20
ON_THE_TABLE = ("cup", "table", "spoon", "spoon again")  # in score order


def candidates(name: str) -> Dataset:
    """DETR's predictions, all as one class."""
    dataset = labelled(name)
    boxes = dataset.predictions
    boxes = boxes.take(boxes.box.area > LEAST_AREA) if name == ASTRONAUT.name else boxes
    return replace(dataset, predictions=replace(boxes, label=np.zeros_like(boxes.label)))


def standing(dataset: Dataset, kept: Sequence[Number], waiting: Sequence[Number]) -> list[Mark]:
    """Kept boxes are solid and waiting ones dashed. Scores go round the corners, so that look-alikes' stay apart."""
    boxes = [Box(*row) for row in dataset.predictions.xyxy]
    sides = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    marks: list[Mark] = [outline(box, "b", "dashed", shown) for box, shown in zip(boxes, waiting, strict=True)]
    marks += [outline(box, "overlap", shown=shown) for box, shown in zip(boxes, kept, strict=True)]
    for index, (box, score) in enumerate(zip(boxes, dataset.predictions.scores, strict=True)):
        corner = (0, 1, 2, 1, 3, 0, 2, 3, 3)[index] if len(boxes) > 4 else (0, 3, 1, 2)[index]
        at, side = box.corners[corner], sides[corner]
        marks += [
            Label(at, f"{score:.3f}", "b", side, shown=waiting[index]),
            Label(at, f"✓ {score:.3f}", "overlap", side, shown=kept[index]),
        ]
    return marks


def owners(result: Suppression) -> list[int]:
    """For each box, the round in which it is kept or dropped."""
    leaders = np.flatnonzero(result.kept).tolist()
    return [leaders.index(index if by < 0 else by) for index, by in enumerate(result.by)]


def rounds(pixel: Number, turn: Number) -> Drawing:
    """Each round has two turns: the best box left is kept, and then its look-alikes are dropped."""
    dataset = candidates(ASTRONAUT.name)
    result = suppress(dataset, "plain", THRESHOLD)
    settled = [
        turn >= 2 * number + (1 if keep else 2) for number, keep in zip(owners(result), result.kept, strict=True)
    ]
    kept = [done & keep for done, keep in zip(settled, result.kept, strict=True)]
    waiting = [done == 0 for done in settled]
    values: dict[str, Number] = {
        "kept": sum(1.0 * each for each in kept),
        "waiting": sum(1.0 * each for each in waiting),
    }
    values |= {"total": len(kept), "done": turn == ROUNDS, "keeping": (np.floor(turn / 2) * 2 != turn)}
    values["dropping"] = (values["keeping"] == 0) & (turn > 0) & (turn < ROUNDS)
    by_round = [result.overlap[(np.array(owners(result)) == number) & ~result.kept] for number in range(len(OBJECTS))]
    number = np.floor((turn - 1) / 2)
    values["score"] = pick(number, list(dataset.predictions.scores[result.kept]))
    values["rivals"] = pick(number, [len(each) for each in by_round])
    values["least"] = pick(number, [each.min() for each in by_round])
    return Drawing(standing(dataset, kept, waiting), values=values)


def kept_at(dataset: Dataset, threshold: Number, stops: Sequence[float]) -> list[Number]:
    table = np.array([suppress(dataset, "plain", stop).kept for stop in stops], dtype=float)
    return [pick(threshold, list(column), stops) for column in table.T]


def trade_off(pixel: Number, threshold: Number) -> Drawing:
    dataset = candidates(ASTRONAUT.name)
    kept, objects = kept_at(dataset, threshold, list(COARSE)), owners(suppress(dataset, "plain", THRESHOLD))
    counts = {
        name: sum(each for each, owner in zip(kept, objects, strict=True) if owner == number)
        for number, name in enumerate(OBJECTS)
    }
    lost = counts["helmet"] == 0
    values = counts | {"lost": lost, "doubled": sum(counts.values()) > len(OBJECTS)}
    return Drawing(standing(dataset, kept, [False] * len(kept)), values=values)


def softened(pixel: Number, sigma: Number) -> Drawing:
    dataset = candidates(COFFEE.name)
    table = np.array([suppress(dataset, "soft", sigma=stop).scores for stop in SIGMAS])
    boxes = [Box(*row) for row in dataset.predictions.xyxy]
    marks: list[Mark] = [outline(box, "overlap") for box in boxes]
    values: dict[str, Number] = {}
    for index, (box, corner, side) in enumerate(
        zip(boxes, (0, 3, 1, 2), ((1, 1), (1, -1), (1, 1), (1, -1)), strict=True)
    ):
        marks.append(Label(box.corners[corner], f"{{after_{index}:2}}", "overlap", side))
        values[f"before_{index}"] = dataset.predictions.scores[index]
        values[f"after_{index}"] = pick(sigma, list(table[:, index]), SIGMAS)
    return Drawing(marks, values=values)


def neighbours(a: Box, b: Box, pixel: Number) -> Drawing:
    overlap = Overlap(a, b)
    plain, diou = overlap.iou > THRESHOLD, overlap.diou > THRESHOLD
    spared, neither = plain & (overlap.diou <= THRESHOLD), overlap.iou <= THRESHOLD
    values = verdict("diou", overlap.diou) | {"both": diou, "spared": spared, "neither": neither}
    return pair(a, b, pixel, *VARIANTS["diou"].parts, **values)


def challenge(pixel: Number, threshold: Number) -> Drawing:
    dataset = candidates(COFFEE.name)
    kept = kept_at(dataset, threshold, list(FINE))
    cup, table, spoon, again = kept
    values = {"kept": sum(kept), "all_kept": cup + table + spoon == 3, "single": again == 0}
    return Drawing(standing(dataset, kept, [False] * len(kept)), values=values)


LESSON = Lesson(
    "nms",
    "Non-maximum suppression",
    "IoU decides which of a detector's boxes are duplicates.",
    [
        Step(
            "rounds",
            "Keep the best, drop its look-alikes",
            "These {total:0} [b boxes] are a real detector's guesses at three objects, with their classes ignored. "
            "Non-maximum suppression [overlap keeps] the best score, drops every box whose IoU with it is above "
            f"{THRESHOLD}, and repeats with what is left.",
            "Press Step. Before each press, say what will happen.",
            rounds,
            knobs=[Slider("turn", f"Turn {{turn:0}} of {ROUNDS}", 0, 0, ROUNDS, pace=0.8)],
            photo=ASTRONAUT,
            figures={"[overlap Kept]": "[overlap {kept:0}]", "[b Waiting]": "[b {waiting:0}]"},
            remarks={
                "keeping": "Keep the best box left, which scores {score}.",
                "dropping": "Drop its look-alikes: {rivals:0}, with IoU {least:2} or more.",
                "done": "Drop the last {rivals:0}. That leaves one box on each object.",
            },
        ),
        Step(
            "threshold",
            "Too low, too high",
            "The threshold says how alike two boxes must be to count as one object. Set it too high and duplicates "
            "survive. Set it too low and a real neighbour goes, which is why NMS usually runs within each class.",
            "Take the threshold to each end.",
            trade_off,
            knobs=[Slider("threshold", "Threshold {threshold:2}", 0.75, COARSE[0], 1, 0.05)],
            photo=ASTRONAUT,
            figures={f"On the {name}": f"[overlap {{{name}:0}}]" for name in OBJECTS},
            remarks={
                "lost": "The astronaut's box has suppressed the helmet.",
                "doubled": "Each duplicate will count as a false positive.",
            },
        ),
        Step(
            "soft",
            "Soft NMS lowers scores instead",
            "Soft NMS drops nothing outright. Each better box multiplies a score by exp(−IoU² / σ), so a duplicate "
            "sinks and a neighbour only slips down the ranking.",
            "Lower σ. The smaller it is, the more this acts like plain NMS.",
            softened,
            knobs=[Slider("sigma", "σ = {sigma:2}", 0.5, SIGMAS[0], 1, 0.05)],
            photo=COFFEE,
            figures={},
            table=[
                ("Score", "Before", "[overlap After]"),
                *((name, f"{{before_{at}:2}}", f"[overlap {{after_{at}:2}}]") for at, name in enumerate(ON_THE_TABLE)),
            ],
        ),
        Step(
            "diou",
            "DIoU NMS asks about centres",
            "Duplicates tend to share a centre, and neighbours in a crowd don't. With DIoU as the overlap, "
            f"[b a weaker box] that is off centre from [a the kept one] gets a discount. The threshold is {THRESHOLD}.",
            "Centre [b B] on [a A] without changing its size.",
            neighbours,
            {"a": Box(100, 40, 220, 280), "b": Box(100, 40, 220, 166)},
            locked=["a"],
            view=Box(0, 0, 320, 320),
            figures={"[overlap IoU]": "[overlap {iou}]", "DIoU": "{diou}"},
            remarks={
                "both": "Both kinds of NMS drop B.",
                "spared": "Plain NMS drops B. DIoU NMS keeps it.",
                "neither": "Both kinds of NMS keep B.",
            },
        ),
        Step(
            "challenge",
            "Thread the needle",
            "The same detector found the cup, the table and the spoon, and the spoon's bowl a second time. "
            "Classes are ignored again, so every box competes.",
            "Find a threshold that leaves one box on each of the three.",
            challenge,
            knobs=[Slider("threshold", "Threshold {threshold:2}", 0.7, FINE[0], 1, 0.02)],
            photo=COFFEE,
            figures={"[overlap Kept]": "[overlap {kept:0}]"},
            goals={"all_kept": "Cup, table and spoon are kept", "single": "The duplicate is gone"},
            moral="The window is narrow, and in a crowd there may be none.",
        ),
    ],
)
