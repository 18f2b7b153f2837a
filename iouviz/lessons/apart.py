"""Lesson: boxes that don't overlap, and the traps of a hand-written IoU."""

from iouviz.geometry import Box, Number, Overlap, ratio
from iouviz.lessons.model import Axis, Choice, Lesson, Slider, Step
from iouviz.lessons.pictures import pair, pick_box, slide_chart
from iouviz.marks import Area, Dot, Drawing, Label, Mark
from iouviz.variants import VARIANTS

A = Box(100, 100, 200, 200)
WIDE = Box(-90, 20, 390, 280)
SLIDE = Axis("B's centre, right of A's", (-200, -100, 0, 100, 200))
IMAGE_SIDE, EPSILON = 1920, 1e-6


def plain(a: Box, b: Box, pixel: Number) -> Drawing:
    return pair(a, b, pixel)


def enclosed(a: Box, b: Box, pixel: Number) -> Drawing:
    return pair(a, b, pixel, *VARIANTS["giou"].parts)


def without_clamp(a: Box, b: Box) -> Number:
    inter = Overlap(a, b).shared.area
    return ratio(inter, a.area + b.area - inter)


def unclamped(a: Box, b: Box, pixel: Number) -> Drawing:
    shared = Overlap(a, b).shared
    phantom = (shared.width < 0) & (shared.height < 0)
    marks: list[Mark] = [
        Area([shared.corners], "penalty", "hatch", shown=phantom),
        Label(shared.centre, "phantom", "penalty", shown=phantom),
    ]
    return pair(a, b, pixel, marks=marks, wrong=without_clamp(a, b), phantom=phantom, negative=shared.area < 0)


def counted_twice(a: Box, b: Box, pixel: Number) -> Drawing:
    return pair(a, b, pixel, wrong=ratio(Overlap(a, b).intersection, a.area + b.area), total=a.area + b.area)


def swapped(a: Box, b: Box, pixel: Number, order: Number) -> Drawing:
    given = pick_box(order, [b, Box(b.x2, b.y1, b.x1, b.y2), Box(b.x2, b.y2, b.x1, b.y1)])
    first, second = (given.x1, given.y1), (given.x2, given.y2)
    marks: list[Mark] = [
        *(Dot(corner, "b") for corner in (first, second)),
        Label(first, "x1, y1", "b", (1, -1)),
        Label(second, "x2, y2", "b", (-1, -1)),
    ]
    return pair(a, b, pixel, marks=marks, wrong=Overlap(a, given).iou, width=given.width, height=given.height)


def vanishing(pixel: Number, side: Number) -> Drawing:
    box = Box(0.0, 0.0, side, side)
    overlap = Overlap(*[Box(0.0, 0.0, side / IMAGE_SIDE, side / IMAGE_SIDE)] * 2)
    inter, union = overlap.intersection, overlap.union
    drawing = pair(box, box, pixel, marks=[Dot((0.0, 0.0), "union", shown=side == 0)])
    return drawing._replace(values={"bare": inter / union, "padded": inter / (union + EPSILON)})


def challenge(a: Box, b: Box, pixel: Number) -> Drawing:
    wrong = without_clamp(a, b)
    apart = Overlap(a, b).intersection == 0
    return pair(a, b, pixel, wrong=wrong, apart=apart, fooled=wrong >= 0.5)


BESIDE = {"[overlap Right]": "[overlap {iou}]", "[penalty With the bug]": "[penalty {wrong}]"}

LESSON = Lesson(
    "no-overlap",
    "No overlap",
    "IoU goes flat and GIoU doesn't. Then four bugs of a hand-written IoU.",
    [
        Step(
            "flat",
            "Near or far, a miss is 0",
            "Once the boxes part, [overlap IoU] is 0 however far [b B] goes. A network learns by following the slope "
            "of its loss, and flat ground gives it no hint of where [a A] is.",
            "Drag [b B] from side to side, through [a A] and out again.",
            plain,
            {"a": A, "b": Box(240, 120, 340, 220)},
            locked=["a"],
            view=WIDE,
            chart=slide_chart(SLIDE, (0, 0.5, 1), "iou"),
        ),
        Step(
            "giou",
            "GIoU charges for empty space",
            "Draw [penalty C], the smallest box round both. Generalised IoU subtracts the share of [penalty C] that "
            "neither box covers. So it is never above IoU, and falls towards −1 as the boxes part.",
            "Drag [b B] away, and watch the shaded space grow.",
            enclosed,
            {"a": A, "b": Box(240, 120, 340, 220)},
            locked=["a"],
            view=WIDE,
            figures={},
            formula=[f"GIoU = {VARIANTS['giou'].numbers} = **{{giou}}**"],
            chart=slide_chart(SLIDE, (-1, 0, 1), "iou", "giou"),
        ),
        Step(
            "no-clamp",
            "Trap: no clamp at zero",
            "Leave out `max(0, …)` and boxes that are apart get negative sides. Apart in both directions, the two "
            "minus signs cancel, and the gap between the boxes counts as overlap.",
            "Drag [b B] round [a A]. Where is the bug negative, and where positive?",
            unclamped,
            {"a": A, "b": Box(260, 250, 360, 350)},
            view=Box(0, 40, 440, 400),
            figures=BESIDE,
            code="width = right - left  # {shared.width:px}\n"
            "height = bottom - top  # {shared.height:px}\n"
            "inter = width * height  # {shared.area:px}",
            remarks={"phantom": "A positive area, from nothing.", "negative": "A negative area."},
        ),
        Step(
            "twice",
            "Trap: the overlap counted twice",
            "Add the two areas and forget to subtract [overlap the intersection], and the union is too large. "
            "The result still rises and falls as it should, so it looks healthy.",
            "Put [b B] exactly on [a A]. The quickest test of any IoU is a box against itself.",
            counted_twice,
            {"a": A, "b": Box(125, 115, 225, 215)},
            figures=BESIDE,
            code="union = [a area_a] + [b area_b]  # {total:px}\niou = [overlap inter] / union  # {wrong}",
        ),
        Step(
            "swapped",
            "Trap: swapped corners",
            "The formula trusts (x1, y1) to be the top left. A box drawn backwards, or mirrored carelessly, breaks "
            "that, and scores 0 wherever it is. With both sides negative even its area looks right.",
            "Swap the corners. The picture stays the same, and the score doesn't.",
            swapped,
            {"a": A, "b": Box(115, 125, 225, 215)},
            knobs=[Choice("order", "B's corners", ("in order", "x swapped", "both swapped"), start=2)],
            figures=BESIDE,
            code="[b b.x2] - [b b.x1]  # {width:px}\n[b b.y2] - [b b.y1]  # {height:px}",
        ),
        Step(
            "zero",
            "Trap: a zero divisor",
            "Two boxes with no area have no union, and 0 / 0 is NaN. The usual patch adds a tiny number to the "
            f"divisor, but normalised areas are tiny too. These are two identical boxes in a {IMAGE_SIDE} px image.",
            "Shrink the boxes to nothing. Only the test for zero is right all the way.",
            vanishing,
            knobs=[Slider("side", "Side {side:px} px", 4, 0, 12)],
            view=Box(-2, -2, 14, 14),
            pixel_grid=True,
            figures={},
            table=[
                ("On normalised boxes", "IoU"),
                ("`inter / union`", "**{bare}**"),
                ("`inter / (union + 1e-6)`", "**{padded}**"),
                ("`inter / union if union else 0`", "**[overlap {iou}]**"),
            ],
        ),
        Step(
            "challenge",
            "Fool the bug",
            "This IoU has no clamp at zero. It would pass a test on overlapping boxes, and then count a complete "
            "miss as a hit.",
            "Get a hit from the bug without touching [a A].",
            challenge,
            {"a": A, "b": Box(160, 130, 260, 230)},
            locked=["a"],
            view=Box(0, 60, 460, 430),
            figures=BESIDE,
            goals={"apart": "The boxes don't overlap", "fooled": "The bug gives 0.5 or more"},
            moral="Always test boxes that are apart diagonally.",
        ),
    ],
)
