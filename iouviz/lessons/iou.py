"""Lesson: IoU, step by step."""

import numpy as np

from iouviz.diagram import union_outline
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Choice, Lesson, Step
from iouviz.lessons.pictures import inside, moved, pair, pick, plain_pair
from iouviz.lessons.samples import COFFEE, CUP
from iouviz.marks import Drawing, Label, Line, Mark
from iouviz.variants import VARIANTS

BOXES = {"a": Box(50, 50, 150, 150), "b": Box(100, 80, 220, 180)}
LEVELS = (0.5, 0.75, 0.9)
FORMULA = (f"IoU = {VARIANTS['iou'].symbols}", f"= {VARIANTS['iou'].numbers}")


def edges(a: Box, b: Box, pixel: Number) -> Drawing:
    overlap, reach = Overlap(a, b), 26 * pixel
    shared, span = overlap.shared, overlap.enclosing
    top, bottom, left, right = span.y1 - reach, span.y2 + reach, span.x1 - reach, span.x2 + reach
    guides = [[(x, top), (x, bottom)] for x in (shared.x1, shared.x2)]
    guides += [[(left, y), (right, y)] for y in (shared.y1, shared.y2)]
    marks: list[Mark] = [
        Line(guides, "overlap", "dotted"),
        Label((shared.x1, bottom), "left", "overlap", (0, 1)),
        Label((shared.x2, top), "right", "overlap", (0, -1)),
        Label((right, shared.y1), "top", "overlap", (1, 0)),
        Label((left, shared.y2), "bottom", "overlap", (-1, 0)),
    ]
    return pair(a, b, pixel, marks=marks, crossed=(shared.width < 0) | (shared.height < 0))


def area(a: Box, b: Box, pixel: Number) -> Drawing:
    overlap = Overlap(a, b)
    shared, meet = overlap.shared, overlap.intersection > 0
    x, y = shared.centre
    marks = [
        Label((x, shared.y1), "{width:px}", "overlap", (0, -1), shown=meet),
        Label((shared.x2, y), "{height:px}", "overlap", (1, 0), shown=meet),
    ]
    width, height = (np.maximum(side, 0.0) for side in (shared.width, shared.height))
    return pair(a, b, pixel, marks=marks, width=width, height=height, apart=overlap.intersection == 0)


def union(a: Box, b: Box, pixel: Number) -> Drawing:
    overlap = Overlap(a, b)
    twice = Label(overlap.shared.centre, "in both", "overlap", shown=overlap.intersection > 0)
    return pair(a, b, pixel, marks=[union_outline(overlap, pixel), twice])


def ratio(a: Box, b: Box, pixel: Number) -> Drawing:
    return pair(a, b, pixel, marks=[union_outline(Overlap(a, b), pixel)])


def levels(pixel: Number, level: Number) -> Drawing:
    """Three ways to be wrong, each solved for the chosen IoU."""
    iou = pick(level, LEVELS)
    first, second, third = (Box.around(x, 50, 100, 100) for x in (50, 250, 430))
    slip, shrunk, grown = (1 - iou) / (1 + iou), np.sqrt(iou), 1 / np.sqrt(iou)
    cases = {
        "shifted": (first, moved(first, 100 * slip)),
        "small": (second, Box.around(*second.centre, 100 * shrunk, 100 * shrunk)),
        "large": (third, Box.around(*third.centre, 100 * grown, 100 * grown)),
    }
    marks: list[Mark] = []
    for name, (a, b) in cases.items():
        marks += [mark for mark in plain_pair(a, b, Overlap(a, b)) if not isinstance(mark, Label)]
        marks.append(Label((a.centre[0], 125), f"{name}: {{{name}:2}}", "union", (0, 1)))
    values = {name: Overlap(*boxes).iou for name, boxes in cases.items()}
    return Drawing(marks, values=values | {"slip": 100 * slip, "shrunk": 100 * shrunk, "grown": 100 * grown})


def challenge(a: Box, b: Box, pixel: Number) -> Drawing:
    return pair(a, b, pixel, within=inside(b, a), half=abs(Overlap(a, b).iou - 0.5) <= 0.01)


LESSON = Lesson(
    "iou",
    "IoU, step by step",
    "From eight coordinates to one number, a line of code at a time.",
    [
        Step(
            "idea",
            "How good is this box?",
            "[a A is the truth], where the cup really is, and [b B is a prediction]. **Intersection over union** "
            "scores the match: [overlap the area they share], divided by the area they cover together. "
            "It is 1 for the same box, and 0 for boxes that don't meet.",
            "Drag [b B] onto the cup, then pull its corners. How near to 1 can you get?",
            ratio,
            {"a": CUP, "b": Box(250, 90, 500, 340)},
            locked=["a"],
            photo=COFFEE,
            formula=FORMULA[:1],
        ),
        Step(
            "edges",
            "Find the shared edges",
            "A box is two corners, (x1, y1) and (x2, y2), with y running down. [overlap The intersection] begins where "
            "both boxes have begun, so it takes the **larger** start. It ends when either ends: the **smaller** end.",
            "Drag [b B] to the left of [a A], and watch which box gives each edge.",
            edges,
            BOXES,
            view=Box(-15, 10, 275, 220),
            figures={},
            code="left = max([a a.x1], [b b.x1])  # {shared.x1:px}\n"
            "top = max([a a.y1], [b b.y1])  # {shared.y1:px}\n"
            "right = min([a a.x2], [b b.x2])  # {shared.x2:px}\n"
            "bottom = min([a a.y2], [b b.y2])  # {shared.y2:px}",
            remarks={"crossed": "Two edges have crossed, so the boxes share nothing."},
        ),
        Step(
            "intersection",
            "Measure the intersection",
            "[overlap The intersection] is a box too, so its area is width × height. When the boxes are apart its "
            "edges cross and a side comes out negative. `max(0, …)` turns that into no overlap.",
            "Pull [b B] clear of [a A].",
            area,
            BOXES,
            figures={"[overlap Intersection]": "[overlap {intersection:px}]"},
            code="width = max(0, right - left)  # {width:px}\n"
            "height = max(0, bottom - top)  # {height:px}\n"
            "[overlap inter] = width * height  # {intersection:px}",
            remarks={"apart": "Before `max(0, …)` the sides are {shared.width:px} and {shared.height:px}."},
        ),
        Step(
            "union",
            "Count the overlap once",
            "The union is everything inside the thin outline. Adding [a A's area] to [b B's] counts "
            "[overlap the intersection] twice, once in each. So take it away once.",
            "Put [b B] wholly inside [a A]. What is the union now?",
            union,
            {"a": Box(50, 50, 170, 150), "b": Box(120, 100, 210, 180)},
            figures={"Union": "{union:px}"},
            code="[a area_a] = (a.x2-a.x1) * (a.y2-a.y1)  # {a.area:px}\n"
            "[b area_b] = (b.x2-b.x1) * (b.y2-b.y1)  # {b.area:px}\n"
            "union = [a area_a] + [b area_b] - [overlap inter]  # {union:px}",
        ),
        Step(
            "divide",
            "Divide",
            "IoU is the share of the union that is [overlap intersection]. Being a ratio, it has no unit and doesn't "
            "change with the image's scale. Swapping [a A] and [b B] changes nothing either.",
            "Cover half of [a A] with [b B]. Is IoU a half?",
            ratio,
            {"a": Box(50, 50, 150, 150), "b": Box(100, 100, 200, 200)},
            formula=FORMULA,
            code="iou = [overlap inter] / union if union else 0  # {iou}",
        ),
        Step(
            "levels",
            "What 0.5, 0.75 and 0.9 look like",
            "A prediction usually counts as a hit at an IoU of 0.5 or more, and at 0.75 under a strict rule. "
            "One number covers many mistakes: these three [b predictions] score the same.",
            "Step through the three levels. Which would you call a good box?",
            levels,
            knobs=[Choice("level", "IoU", [f"{level:g}" for level in LEVELS])],
            view=Box(-15, -30, 515, 150),
            figures={"[overlap IoU]": "[overlap {shifted:2}]"},
            table=[
                ("[b B] is", "% of [a A's] side"),
                ("shifted by", "{slip:0}"),
                ("too small, at", "{shrunk:0}"),
                ("too large, at", "{grown:0}"),
            ],
        ),
        Step(
            "challenge",
            "Half, from the inside",
            "When [b B] lies inside [a A], the intersection is all of [b B] and the union is all of [a A].",
            "Make IoU 0.5 with [b B] wholly inside [a A].",
            challenge,
            {"a": Box(40, 40, 200, 160), "b": Box(150, 110, 230, 190)},
            locked=["a"],
            formula=["IoU " + FORMULA[1]],
            goals={"within": "[b B] is wholly inside [a A]", "half": "IoU is within 0.01 of 0.5"},
            moral="From the inside, IoU is just [b B's area] over [a A's], wherever [b B] sits.",
        ),
    ],
)
