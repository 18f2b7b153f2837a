"""Lesson: pixels and precision."""

import numpy as np

from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Choice, Lesson, Slider, Step
from iouviz.lessons.pictures import THRESHOLD, moved, outline, pair, pick, pick_box, plain_pair, scaled, verdict
from iouviz.lessons.samples import COFFEE, CUP
from iouviz.marks import Area, Drawing, Line

GRID = Box(0, 0, 16, 12)
INPUT_SIDE = 640
LARGEST_HALF = float(np.finfo(np.float16).max)
PLACES = (100, 600, 1200, 2400)
SPECK, ORIGINAL = Box(1012, 508, 1036, 532), 1920


def counted(a: Box, b: Box, pixel: Number) -> Drawing:
    """The boxes as coordinates, with the row and column that +1 adds to each."""
    plain, plus = Overlap(a, b), Overlap(a.counting_pixels(), b.counting_pixels())
    marks = [
        Area([plus.a.corners], "a"),
        Area([plus.b.corners], "b"),
        Area([plus.shared.corners], "overlap", shown=plus.intersection > 0),
        outline(plus.a, "a", "dotted"),
        outline(plus.b, "b", "dotted"),
        *plain_pair(a, b, plain),
    ]
    values = verdict("iou", plain.iou) | verdict("plus", plus.iou)
    values |= {"plus_inter": plus.intersection, "plus_union": plus.union}
    return Drawing(marks, plain, values)


def to_float16(value: Number) -> Number:
    """The nearest half-precision number, for values from 1 to 65,504. It has 11 significant bits; ties go to even."""
    spacing = float16_spacing(value)
    nearest = np.floor(value / spacing + 0.5)
    odd_tie = (nearest - value / spacing == 0.5) & (np.floor(nearest / 2) * 2 != nearest)
    return np.where(odd_tie, nearest - 1, nearest) * spacing


def float16_spacing(value: Number) -> Number:
    spacing: Number = 2.0**-10
    for power in range(1, 16):
        spacing = np.where(value >= 2**power, 2.0 ** (power - 10), spacing)
    return spacing


def stored_as(a: Box, exact: Box, stored: Box, **values: Number) -> Drawing:
    """B as it was computed, and as it was stored."""
    overlap = Overlap(a, stored)
    values |= verdict("exact", Overlap(a, exact).iou) | verdict("iou", overlap.iou)
    values["flipped"] = values["exact_hits"] != values["iou_hits"]
    return Drawing(
        [*plain_pair(a, stored, overlap, ("A", "B, stored")), outline(exact, "union", "thin")], overlap, values
    )


def whole_pixels(pixel: Number, slide: Number, rule: Number) -> Drawing:
    a = Box(2, 2, 10, 10)
    exact = moved(a, slide, 0.7)
    return stored_as(a, exact, Box(*(np.floor(number + pick(rule, (0.0, 0.5))) for number in exact[:4])))


def half_precision(pixel: Number, slide: Number, place: Number) -> Drawing:
    """The pair is drawn about its own corner, wherever in the image it is stored."""
    a, origin = Box(2, 2, 10, 10), pick(place, PLACES)
    exact = moved(a, slide)
    stored = Box(*(to_float16(number + origin) - origin for number in exact[:4]))
    return stored_as(a, exact, stored, spacing=float16_spacing(origin), origin=origin)


def resized(pixel: Number, side: Number) -> Drawing:
    """A box goes to a smaller copy of the image, is cut to whole pixels there, and comes back."""
    cell = ORIGINAL / side
    b = Box(*(np.floor(number * side / ORIGINAL) * cell for number in SPECK[:4]))
    starts = [[(np.floor(corner / cell) + count) * cell for count in range(-8, 22)] for corner in SPECK[:2]]
    lines = [[(x, 0), (x, ORIGINAL)] for x in starts[0]] + [[(0, y), (ORIGINAL, y)] for y in starts[1]]
    drawing = pair(SPECK, b, pixel, cell=cell)
    return drawing._replace(marks=[Line(lines, "penalty", "thin"), *drawing.marks])


def letterboxed(pixel: Number, undone: Number) -> Drawing:
    width, height = COFFEE.size
    scale = INPUT_SIDE / width
    pad = (INPUT_SIDE - height * scale) / 2
    raw = moved(scaled(CUP, scale, scale), 0.0, pad)
    as_stretched = scaled(raw, width / INPUT_SIDE, height / INPUT_SIDE)
    b = pick_box(undone, [raw, as_stretched, scaled(moved(raw, 0.0, -pad), 1 / scale, 1 / scale)])
    return pair(CUP, b, pixel, pad=pad, scale=scale, raw=undone == 0, stretched=undone == 1, right=undone == 2)


SLIDE = Slider("slide", "Slide {slide:2} px", 2.6, 1.5, 3.5, 0.05)
STORED = {"Exact": "{exact}", "[overlap As stored]": "[overlap {iou}]"}
FLIPPED = {"flipped": f"The verdict at {THRESHOLD} has flipped."}
BOTH = {"[overlap Continuous]": "[overlap {iou}]", "With +1": "{plus}"}

LESSON = Lesson(
    "pixels",
    "Pixels and precision",
    "+1, rounding, float16 and resizing: small print that flips verdicts.",
    [
        Step(
            "plus-one",
            "Lines, or pixels?",
            "COCO takes coordinates as lines between pixels, so [a A] is {a.width:px} wide. The VOC kit takes x2 as "
            "the last pixel inside, and adds 1 to every side: the dotted rims. Both are sound, but the scores differ.",
            "Count the squares. Then set the boxes edge to edge.",
            counted,
            {"a": Box(2, 2, 8, 7), "b": Box(5, 4, 12, 9)},
            view=GRID,
            pixel_grid=True,
            figures=BOTH,
            table=[
                ("Squares", "[overlap Intersection]", "Union"),
                ("`x2 - x1`", "{intersection:px}", "{union:px}"),
                ("`x2 - x1 + 1`", "{plus_inter:px}", "{plus_union:px}"),
            ],
        ),
        Step(
            "integers",
            "Rounding to whole pixels",
            "A detector gives fractions of a pixel: the thin outline. Saving them as integers moves [b the box], by up "
            "to half a pixel with `round` and nearly a whole one with `int`. Near the threshold that decides the "
            "verdict.",
            "Slide the prediction slowly. How often do the two disagree?",
            whole_pixels,
            knobs=[SLIDE, Choice("rule", "Saved with", ("`int`", "`round`"))],
            view=GRID,
            pixel_grid=True,
            figures=STORED,
            remarks=FLIPPED,
        ),
        Step(
            "float16",
            "float16 runs out of digits",
            "Half precision keeps about three significant digits, so near x = {origin:px} it counts in steps of "
            f"{{spacing:px}} px. Areas fare worse: past {LARGEST_HALF:,.0f} they overflow, and a "
            f"{np.ceil(np.sqrt(LARGEST_HALF)):.0f} px square is enough. Convert to a wider type before any IoU.",
            "The grid counts from x = {origin:px}. Choose a smaller x for the same pair, and then a larger one.",
            half_precision,
            knobs=[SLIDE, Choice("place", "Near x =", [f"{place:,}" for place in PLACES], start=2)],
            view=GRID,
            pixel_grid=True,
            figures=STORED,
            remarks=FLIPPED,
        ),
        Step(
            "resize",
            "There and back again",
            f"A {ORIGINAL} px image is shrunk for the network, and [a this {SPECK.width} px box] is cut to whole "
            "pixels there. Each of those is {cell:px} px of the original, so [b it comes back] in the wrong place. "
            "Keep fractions until the very end.",
            "Shrink the network's input.",
            resized,
            knobs=[Slider("side", "Input {side:px} px", 224, 128, 640, 32)],
            view=Box(996, 496, 1048, 542),
            code="x1  # {a.x1:px}\n[b int(x1 * scale) / scale]  # {b.x1:px}",
        ),
        Step(
            "letterbox",
            "Undo the letterbox",
            f"To fit a {INPUT_SIDE} px square, this photograph was scaled by {{scale:2}} and padded with {{pad:0}} px "
            "above and below. The detector found the cup perfectly, but [b its box] is in the padded square's "
            "coordinates.",
            "Bring the box back each way.",
            letterboxed,
            knobs=[Choice("undone", "Undo", ("nothing", "as a plain resize", "padding, then scale"), start=1)],
            photo=COFFEE,
            view=Box(0, -30, 600, 470),
            code="x = x / scale\ny = (y - pad) / scale",
            remarks={
                "raw": "Too low and too large.",
                "stretched": "Squeezed towards the middle, yet near enough to go unnoticed.",
                "right": "Subtract the padding, then divide by the scale.",
            },
        ),
        Step(
            "challenge",
            "A hit and a miss at once",
            "Two toolkits score the same pair. One adds 1 to every side, and the other doesn't.",
            f"Make them disagree at {THRESHOLD}.",
            counted,
            {"a": Box(2, 2, 8, 8), "b": Box(7, 4, 13, 10)},
            view=GRID,
            pixel_grid=True,
            figures=BOTH,
            goals={"iou_misses": "A miss, with continuous widths", "plus_hits": "A hit, with +1"},
            moral="Say which convention a score uses, above all for small boxes.",
        ),
    ],
)
