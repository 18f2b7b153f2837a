"""Lesson: DIoU and CIoU."""

from collections.abc import Callable

from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Axis, Lesson, Slider, Step
from iouviz.lessons.pictures import pair, slide_chart
from iouviz.marks import Drawing
from iouviz.variants import VARIANTS

A = Box(50, 50, 290, 210)
VIEW = Box(10, 10, 330, 250)
SLIDE = Axis("B's centre, right of A's", (-100, -50, 0, 50, 100))


def figures(*names: str) -> dict[str, str]:
    return {VARIANTS[name].label: f"{{{name}}}" for name in names}


def working(name: str) -> list[str]:
    variant = VARIANTS[name]
    return [f"{variant.label} = {variant.symbols}", f"= {variant.numbers}"]


def showing(*parts: str) -> Callable[..., Drawing]:
    def draw(a: Box, b: Box, pixel: Number) -> Drawing:
        return pair(a, b, pixel, *parts, no_empty=Overlap(a, b).empty == 0)

    return draw


def reshaped(pixel: Number, stretch: Number) -> Drawing:
    """B keeps its area and its centre, and stays inside A."""
    b = Box.around(*A.centre, 120 * stretch, 80 / stretch)
    return pair(A, b, pixel, "slopes", alike=abs(stretch - 1) < 1e-9)


def resized(pixel: Number, scale: Number) -> Drawing:
    return pair(A, Box.around(*A.centre, A.width * scale / 100, A.height * scale / 100), pixel, "sizes")


def challenge(a: Box, b: Box, pixel: Number) -> Drawing:
    overlap = Overlap(a, b)
    blind = overlap.empty == 0
    return pair(a, b, pixel, *VARIANTS["diou"].parts, blind=blind, negative=overlap.diou <= -0.1)


LESSON = Lesson(
    "diou",
    "DIoU and CIoU",
    "Where GIoU has nothing to add, centre distance and shape still do.",
    [
        Step(
            "blind-spot",
            "Where GIoU falls back to IoU",
            "With one box inside the other, [penalty C] is just the outer box and nothing in it is empty. "
            "GIoU then equals IoU, and neither can tell a centred [b B] from one in a corner.",
            "Move [b B] about inside [a A]. Then line it up with [a A's] top and bottom, and slide it out.",
            showing(*VARIANTS["giou"].parts),
            {"a": A, "b": Box(70, 70, 170, 140)},
            locked=["a"],
            view=VIEW,
            figures=figures("iou", "giou"),
            formula=working("giou"),
            remarks={"no_empty": "No empty area, so GIoU is IoU."},
        ),
        Step(
            "distance",
            "A second opinion: centre distance",
            "Distance IoU subtracts [penalty ρ²], the squared distance between the centres. Dividing by "
            "[penalty c²], the squared diagonal of [penalty C], keeps that charge below 1 at any scale.",
            "Move [b B] to the middle of [a A]. Only DIoU notices.",
            showing(*VARIANTS["diou"].parts),
            {"a": A, "b": Box(60, 60, 160, 130)},
            locked=["a"],
            view=VIEW,
            figures=figures("iou", "giou", "diou"),
            formula=working("diou"),
        ),
        Step(
            "peak",
            "A peak in place of a plateau",
            "As [b B] slides through [a A], [overlap GIoU] has a flat top, where a loss has no slope to follow. "
            "[penalty DIoU] rises all the way to the centre.",
            "Slide [b B] from side to side.",
            showing("centres"),
            {"a": A, "b": Box(70, 70, 150, 190)},
            locked=["a"],
            view=VIEW,
            figures={"[overlap GIoU]": "[overlap {giou}]", "[penalty DIoU]": "[penalty {diou}]"},
            chart=slide_chart(SLIDE, (0, 0.1, 0.2, 0.3, 0.4), "giou", "diou"),
        ),
        Step(
            "shape",
            "A third opinion: shape",
            "With centres together, DIoU falls back to IoU too. Complete IoU charges for [penalty v], which grows "
            "with the angle between the boxes' diagonals. Its weight [penalty α] rises with IoU, so shape matters most "
            "once the place is right.",
            "Stretch [b B]. Its area and centre don't change, so only CIoU does.",
            reshaped,
            knobs=[Slider("stretch", "Stretch × {stretch:2}", 0.55, 0.5, 2, 0.05)],
            view=VIEW,
            figures=figures("iou", "diou", "ciou"),
            formula=["CIoU = DIoU − [penalty α] × [penalty v]", working("ciou")[1]],
            remarks={"alike": "The same shape as A, so v is 0."},
        ),
        Step(
            "size",
            "Right shape, wrong size",
            "CIoU compares only proportions, so it charges nothing for a centred copy of [a A] at any size. "
            "Efficient IoU charges for the differences in width and in height instead.",
            "Resize [b B], and compare CIoU with EIoU.",
            resized,
            knobs=[Slider("scale", "Size {scale:px}%", 70, 40, 130, 5)],
            view=Box(0, 10, 390, 290),
            figures=figures("iou", "ciou", "eiou"),
            formula=["EIoU " + working("eiou")[1]],
        ),
        Step(
            "challenge",
            "Split the judges",
            "GIoU can't fall below 0 while it equals IoU. DIoU can, even with [b B] inside [a A].",
            "Get DIoU down to −0.1 while GIoU equals IoU.",
            challenge,
            {"a": A, "b": Box(200, 130, 310, 230)},
            locked=["a"],
            view=VIEW,
            figures=figures("iou", "giou", "diou"),
            goals={"blind": "GIoU equals IoU", "negative": "DIoU is −0.1 or lower"},
            moral="A small box far from the centre is where DIoU has the most to add.",
        ),
    ],
)
