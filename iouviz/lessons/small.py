"""Lesson: small objects."""

import numpy as np

from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Axis, Chart, Lesson, Slider, Step
from iouviz.lessons.pictures import THRESHOLD, moved, pair, plain_pair, verdict
from iouviz.marks import Dot, Drawing, Label, Line, Mark
from iouviz.protocols import SIZES
from iouviz.readings import NEAR
from iouviz.rounding import decimals_needed

SMALL, LARGE = Box(0, 45, 10, 55), Box(40, 0, 140, 100)
COCO_SMALL = SIZES["small"][1] ** 0.5
LARGEST = 100
SLIP = Slider("slip", "Slip {slip:px} px", 1, 0, 5)
SIDE = Slider("side", "Side {side:px} px", 10, 2, LARGEST)


def slipped(side: Number, slip: Number) -> Overlap:
    """A square, and the same square `slip` pixels right and down."""
    box = Box(0.0, 0.0, side, side)
    return Overlap(box, moved(box, slip, slip))


def two_sizes(pixel: Number, slip: Number) -> Drawing:
    marks: list[Mark] = []
    values: dict[str, Number] = {}
    for name, a in ("small", SMALL), ("large", LARGE):
        overlap = Overlap(a, moved(a, slip, slip))
        marks += [mark for mark in plain_pair(a, overlap.b, overlap) if not isinstance(mark, Label)]
        marks.append(Label((a.centre[0], a.y1), f"{a.width} px", "a", (0, -1)))
        values |= verdict(name, overlap.iou) | {f"{name}_loss": 100 * (1 - overlap.iou)}
    return Drawing(marks, values=values)


def one_size(pixel: Number, side: Number, slip: Number) -> Drawing:
    overlap, margin = slipped(side, slip), (LARGEST - side) / 2
    return pair(moved(overlap.a, margin, margin), moved(overlap.b, margin, margin), pixel)


def curve(pixel: Number, side: Number, slip: Number) -> list[Mark]:
    sides = np.unique(np.geomspace(1, LARGEST, 50).round())
    return [
        Line([[(0, THRESHOLD), (LARGEST, THRESHOLD)], [(COCO_SMALL, 0), (COCO_SMALL, 1)]], "penalty", "dotted"),
        Label((COCO_SMALL, 0), "← small, in COCO", "penalty", (1, -1)),
        Line([[(each, slipped(each, slip).iou) for each in sides]], "overlap"),
        Dot((side, slipped(side, slip).iou), "overlap"),
    ]


def distance(a: Box, b: Box, pixel: Number) -> Drawing:
    apart = Overlap(a, b).normalised_distance
    return pair(
        a,
        b,
        pixel,
        "centres",
        root=np.sqrt(a.area),
        normalised_distance_decimals=decimals_needed(apart, [NEAR]),
        rescued=(apart < NEAR) & (Overlap(a, b).iou < THRESHOLD),
    )


def challenge(pixel: Number, side: Number) -> Drawing:
    overlap = slipped(side, 2)
    return pair(overlap.a, overlap.b, pixel, smallest=slipped(side - 1, 2).iou < THRESHOLD)


LESSON = Lesson(
    "small-objects",
    "Small objects",
    "The same slip of a pixel costs a small box far more.",
    [
        Step(
            "slip",
            "One pixel, two prices",
            "Both [b predictions] slip by {slip:px} px, right and down. IoU measures the error against the box's own "
            "size, so the small box loses {small_loss:0}% and the large one {large_loss:0}%.",
            "Slip further. When does the small box stop being a hit?",
            two_sizes,
            knobs=[SLIP],
            view=Box(-12, -12, 152, 110),
            figures={f"IoU at {SMALL.width} px": "[overlap {small}]", f"IoU at {LARGE.width} px": "[overlap {large}]"},
            remarks={"small_misses": f"The small box is now a miss at {THRESHOLD}."},
        ),
        Step(
            "curve",
            "IoU against size",
            "For a fixed slip, [overlap IoU] falls off a cliff as objects get small. Labels are seldom exact to the "
            "pixel either, which is one reason that COCO reports small objects apart.",
            "Move along the curve, then make the slip larger.",
            one_size,
            knobs=[SIDE._replace(start=20), SLIP._replace(start=2)],
            view=Box(-10, -10, 115, 115),
            chart=Chart(Axis("Side, in pixels", range(0, LARGEST + 1, 20)), Axis("IoU", (0, 0.5, 1)), curve),
        ),
        Step(
            "distance",
            "Ask where, not how much",
            "A tiny object's outline is uncertain, and often only its place matters. Normalised distance is "
            f"[penalty the gap between centres] over [a A's] size, and below {NEAR} is a pass by rule of thumb. "
            "It ignores [b B's] size, and still ranks boxes that don't touch.",
            "Resize [b B] about its centre, then drag it clear of [a A].",
            distance,
            {"a": Box(10, 10, 20, 20), "b": Box(8, 8, 23, 23)},
            locked=["a"],
            view=Box(0, 2, 38, 30),
            pixel_grid=True,
            figures={"[overlap IoU]": "[overlap {iou}]", "Normalised distance": "{normalised_distance}"},
            formula=["ND = ⟨[penalty ρ] / √[a area A]⟩ = ⟨[penalty {distance:2}] / [a {root:px}]⟩"],
            remarks={"rescued": "A miss by IoU, and a pass by distance."},
        ),
        Step(
            "challenge",
            "How small is too small?",
            "This detector always slips 2 px right and 2 px down. Below some size it can never score a hit.",
            f"Find the smallest box that is still a hit at {THRESHOLD}.",
            challenge,
            knobs=[SIDE._replace(start=24, high=30)],
            view=Box(-3, -3, 35, 35),
            pixel_grid=True,
            goals={"iou_hits": "It is a hit", "smallest": "One pixel smaller is a miss"},
            moral="Below {side:px} px, this detector gets no credit for objects that it has plainly found.",
        ),
    ],
)
