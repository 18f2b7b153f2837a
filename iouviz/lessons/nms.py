"""Lesson: non-maximum suppression. The library is run at every stop of each slider, and the picture looks it up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from iouviz.detections import Dataset
from iouviz.formats import Floats
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Axis, Chart, Lesson, Slider, Step
from iouviz.lessons.pictures import THRESHOLD, outline, pair, pick, verdict
from iouviz.lessons.samples import COFFEE, labelled
from iouviz.marks import Dot, Drawing, Label, Line, Mark
from iouviz.measure import pairwise
from iouviz.palette import Role
from iouviz.photos import Photo, sample
from iouviz.suppression import suppress
from iouviz.variants import VARIANTS

ASTRONAUT = sample("astronaut")
LEAST_AREA = 20_000  # leaves out three small boxes, to keep the picture calm
OBJECTS = ("astronaut", "helmet", "shuttle")
TURNS = 2 * len(OBJECTS)
COARSE, FINE = np.arange(1, 21) / 20, np.arange(1, 51) / 50
FOLLOWED = {0: "astronaut", 1: "helmet", 2: "astronaut again", 3: "helmet again", 5: "shuttle"}  # by rank
# Where each box has its tag, clockwise from the top left, so that look-alikes' tags stay apart.
TAG_CORNERS = {ASTRONAUT: (0, 0, 1, 3, 0, 2, 2, 2, 2), COFFEE: (0, 3, 1, 2)}
INWARDS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


@cache
def candidates(photo: Photo) -> Dataset:
    """DETR's predictions, all as one class."""
    dataset = labelled(photo.name)
    boxes = dataset.predictions
    boxes = boxes.take(boxes.box.area > LEAST_AREA) if photo is ASTRONAUT else boxes
    return replace(dataset, predictions=replace(boxes, label=np.zeros_like(boxes.label)))


def tag(photo: Photo, index: int, text: str, role: Role, shown: Number = True) -> Label:
    corner = TAG_CORNERS[photo][index]
    box = Box(*candidates(photo).predictions.xyxy[index])
    return Label(box.corners[corner], text, role, INWARDS[corner], shown=shown)


def standing(photo: Photo, kept: Sequence[Number], waiting: Sequence[Number] = ()) -> list[Mark]:
    """Kept boxes are solid and waiting ones dashed, each numbered by its rank."""
    boxes = [Box(*row) for row in candidates(photo).predictions.xyxy]
    marks: list[Mark] = []
    for index, shown in enumerate(waiting):
        marks += [outline(boxes[index], "b", "dashed", shown), tag(photo, index, f"{index + 1}", "b", shown)]
    for index, shown in enumerate(kept):
        marks += [outline(boxes[index], "overlap", shown=shown), tag(photo, index, f"{index + 1} ✓", "overlap", shown)]
    return marks


@cache
def usual() -> tuple[list[int], list[int]]:
    """On the astronaut: the boxes kept, and for every box the round in which it is kept or dropped."""
    result = suppress(candidates(ASTRONAUT), "plain", THRESHOLD)
    leaders = np.flatnonzero(result.kept).tolist()
    return leaders, [leaders.index(index if by < 0 else by) for index, by in enumerate(result.by)]


def rounds(pixel: Number, turn: Number) -> Drawing:
    """Each round has two turns: the best box left is kept, and then its look-alikes are dropped."""
    leaders, settled_in = usual()
    waiting = [turn < 2 * number + (1 if index in leaders else 2) for index, number in enumerate(settled_in)]
    kept = [(waits == 0) & (index in leaders) for index, waits in enumerate(waiting)]
    now, odd = np.floor((turn - 1) / 2), np.floor(turn / 2) * 2 != turn
    values = {
        "total": len(kept),
        "leader": pick(now, leaders) + 1,
        "score": pick(now, list(candidates(ASTRONAUT).predictions.scores[leaders])),
        "waiting": sum(1.0 * each for each in waiting),
        "keeping": odd,
        "dropping": (odd == 0) & (turn > 0) & (turn < TURNS),
        "done": turn == TURNS,
    }
    return Drawing(standing(ASTRONAUT, kept, waiting), values=values)


def rivals(pixel: Number, turn: Number) -> list[Mark]:
    """The IoU of each box still in the running with the one just kept."""
    leaders, settled_in = usual()
    boxes, now = candidates(ASTRONAUT).predictions.xyxy, np.floor((turn - 1) / 2)
    marks: list[Mark] = [Line([[(1, THRESHOLD), (len(boxes), THRESHOLD)]], "penalty", "dotted")]
    for index, ious in enumerate(pairwise(boxes, boxes[leaders])):
        top, leads = (index + 1, pick(now, list(ious))), pick(now, leaders) == index
        running = (now >= 0) & (now <= settled_in[index]) & (leads == 0)
        dropped = turn == 2 * settled_in[index] + 2
        marks += [
            Line([[(index + 1, 0), top]], "b", "thin", shown=running),
            Dot(top, "b", running & (dropped == 0)),
            Label(top, "✗", "b", shown=running & dropped),
            Label((index + 1, 0), "✓", "overlap", (0, -1), shown=(index in leaders) & (now >= settled_in[index])),
        ]
    return marks


def kept_at(photo: Photo, threshold: Number, stops: Floats) -> list[Number]:
    table = np.array([suppress(candidates(photo), "plain", stop).kept for stop in stops], dtype=float)
    return [pick(threshold, list(column), stops) for column in table.T]


def trade_off(pixel: Number, threshold: Number) -> Drawing:
    kept, (_, objects) = kept_at(ASTRONAUT, threshold, COARSE), usual()
    counts = {
        name: sum(each for each, owner in zip(kept, objects, strict=True) if owner == number)
        for number, name in enumerate(OBJECTS)
    }
    values = counts | {"lost": counts["helmet"] == 0, "doubled": sum(counts.values()) > len(OBJECTS)}
    return Drawing(standing(ASTRONAUT, kept), values=values)


def softened(pixel: Number, sigma: Number) -> Drawing:
    dataset = candidates(ASTRONAUT)
    table = np.array([suppress(dataset, "soft", sigma=stop).scores for stop in COARSE])
    marks: list[Mark] = []
    values: dict[str, Number] = {}
    for index in reversed(FOLLOWED):
        box, first = Box(*dataset.predictions.xyxy[index]), index in usual()[0]
        role: Role = "overlap" if first else "b"
        marks += [
            outline(box, role, "solid" if first else "dashed"),
            tag(ASTRONAUT, index, f"{{after_{index}:2}}", role),
        ]
        values[f"before_{index}"] = dataset.predictions.scores[index]
        values[f"after_{index}"] = pick(sigma, list(table[:, index]), COARSE)
    return Drawing(marks, values=values)


def neighbours(a: Box, b: Box, pixel: Number) -> Drawing:
    overlap = Overlap(a, b)
    plain, diou = overlap.iou > THRESHOLD, overlap.diou > THRESHOLD
    spared, neither = plain & (overlap.diou <= THRESHOLD), overlap.iou <= THRESHOLD
    values = verdict("diou", overlap.diou) | {"both": diou, "spared": spared, "neither": neither}
    return pair(a, b, pixel, *VARIANTS["diou"].parts, **values)


def challenge(pixel: Number, threshold: Number) -> Drawing:
    kept = kept_at(COFFEE, threshold, FINE)
    cup, table, spoon, again = kept
    values = {"kept": sum(kept), "all_kept": cup + table + spoon == 3, "single": again == 0}
    return Drawing(standing(COFFEE, kept), values=values)


LESSON = Lesson(
    "nms",
    "Non-maximum suppression",
    "IoU decides which of a detector's boxes are duplicates.",
    [
        Step(
            "rounds",
            "Keep the best, drop its look-alikes",
            "These {total:0} [b boxes] are a real detector's guesses at three objects, numbered by score and "
            "with their classes ignored. "
            "Non-maximum suppression [overlap keeps] the best score, drops every box whose IoU with it is above "
            f"{THRESHOLD}, and repeats with what is left.",
            "Press Step. Before each press, say what will happen.",
            rounds,
            knobs=[Slider("turn", f"Turn {{turn:0}} of {TURNS}", 0, 0, TURNS, pace=0.8)],
            photo=ASTRONAUT,
            figures={},
            chart=Chart(Axis("Box, by score", range(1, 10)), Axis("IoU with the box just kept", (0, 0.5, 1)), rivals),
            remarks={
                "keeping": "Keep box {leader:0}, the best left, with a score of {score}.",
                "dropping": "Drop what is above the line. That leaves {waiting:0} to settle.",
                "done": "None is left, and each object has one box.",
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
            figures={name.capitalize(): f"[overlap {{{name}:0}}]" for name in OBJECTS},
            remarks={
                "lost": "The astronaut's box has suppressed the helmet.",
                "doubled": "Each duplicate will count as a false positive.",
            },
        ),
        Step(
            "soft",
            "Soft NMS lowers scores instead",
            "Soft NMS drops nothing outright. Each better box multiplies a score by exp(−IoU² / σ), so [b a duplicate] "
            "sinks and [overlap a neighbour] only slips.",
            "Lower σ until both duplicates rank below the shuttle.",
            softened,
            knobs=[Slider("sigma", "σ = {sigma:2}", 0.5, COARSE[0], 1, 0.05)],
            photo=ASTRONAUT,
            figures={},
            table=[
                ("Score", "Before", "After"),
                *((name, f"{{before_{at}:2}}", f"**{{after_{at}:2}}**") for at, name in FOLLOWED.items()),
            ],
        ),
        Step(
            "diou",
            "DIoU NMS asks about centres",
            "Duplicates tend to share a centre, and neighbours in a crowd don't. With DIoU as the overlap, "
            f"[b a weaker box] that is off centre from [a the kept one] gets a discount. The threshold is {THRESHOLD}.",
            "Nudge [b B] left and right. The two rules differ only in a narrow band.",
            neighbours,
            {"a": Box(60, 60, 210, 260), "b": Box(108, 60, 258, 260)},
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
