"""Lesson: when a box is the wrong shape."""

from PIL import ImageOps

from iouviz.diagram import box_marks, intersection_area
from iouviz.geometry import Box, Number, Overlap, clamp, ratio, turn
from iouviz.lessons.model import Choice, Lesson, Slider, Step
from iouviz.lessons.pictures import THRESHOLD, moved, outline, pair, pick_box, plain_pair, verdict
from iouviz.lessons.samples import COFFEE, CUP, SPOON, as_photo, labelled
from iouviz.marks import Area, Drawing, Label, Line, Mark
from iouviz.outlines import polygons
from iouviz.photos import sample
from iouviz.rotated import RotatedOverlap, area_inside

CAT, CAT_BOX = sample("chelsea"), Box(0, 0, 399, 300)
CROP = Box(150, 40, 570, 360)
PLANKS = {"a": Box.around(200, 150, 280, 30, -42), "b": Box.around(200, 150, 280, 30, -30)}
PLANKS_VIEW = Box(20, 0, 380, 300)
_COFFEE_PIXELS = COFFEE.pixels()


def turned(a: Box, b: Box, pixel: Number) -> Drawing:
    exact, upright = RotatedOverlap(a, b), Overlap(a.hull, b.hull)
    marks = [outline(a.hull, "a", "thin"), outline(b.hull, "b", "thin"), *plain_pair(a, b, exact)]
    values = verdict("upright", upright.iou, 0.9) | verdict("iou", exact.iou, 0.1)
    return Drawing(marks, exact, values | {"fill": 100 * ratio(a.area, a.hull.area)})


def outlined(b: Box, pixel: Number) -> Drawing:
    truth = labelled(COFFEE.name).truth
    [polygon] = polygons(truth, truth.xyxy.tolist().index(list(SPOON[:4])))
    points = [(x, y) for x, y in polygon]
    x, y = b.centre
    from_b = turn([(px - x, py - y) for px, py in points], -b.angle)
    whole, within = area_inside(points, SPOON), area_inside(from_b, Box.around(0.0, 0.0, b.width, b.height))
    marks = [
        Area([points], "a"),
        Line([points], "a", closed=True),
        outline(SPOON, "a", "thin"),
        *box_marks(b, "b", "B"),
    ]
    values = {"visible": ratio(within, whole + b.area - within), "fill": 100 * whole / SPOON.area}
    return Drawing(marks, RotatedOverlap(SPOON, b), values)


def truncated(b: Box, pixel: Number) -> Drawing:
    width, height = CAT.size
    clipped = Box(*(clamp(number, 0.0, limit) for number, limit in zip(b[:4], (width, height) * 2, strict=True)))
    return pair(CAT_BOX, b, pixel, **verdict("clipped", Overlap(CAT_BOX, clipped).iou))


def occluded(pixel: Number, hidden: Number) -> Drawing:
    seen = CUP._replace(x2=CUP.x2 - CUP.width * hidden / 100)
    screen, overlap = Box(seen.x2, 0, seen.x2 + 260, COFFEE.size[1]), Overlap(CUP, seen)
    marks: list[Mark] = [
        Area([screen.corners], "union"),
        intersection_area(overlap),
        outline(CUP, "a"),
        outline(seen, "b", "dashed"),
        Label((CUP.x2, CUP.y1), "whole cup", "a", (1, 1)),
        Label((seen.x1, seen.y2), "visible part", "b", (-1, -1)),
    ]
    return Drawing(marks, overlap, verdict("iou", overlap.iou))


def flipped(pixel: Number, mend: Number) -> Drawing:
    width = COFFEE.size[0]
    right = Box(width - SPOON.x2, SPOON.y1, width - SPOON.x1, SPOON.y2)
    b = pick_box(mend, [SPOON, right._replace(x1=right.x2, x2=right.x1), right])
    overlap = Overlap(right, b)
    values = {"iou": overlap.iou, "left_behind": mend == 0, "inverted": mend == 1, "right": mend == 2}
    return Drawing(plain_pair(right, b, overlap, ("spoon", "label")), overlap, values)


def cropped(pixel: Number, mend: Number) -> Drawing:
    shifted = moved(CUP, -CROP.x1, -CROP.y1)
    right = Overlap(shifted, Box(0, 0, CROP.width, CROP.height)).shared
    b = pick_box(mend, [CUP, shifted, right])
    return Drawing(plain_pair(right, b, Overlap(right, b), ("cup", "label")), Overlap(right, b))


TURNED = {"[overlap As turned]": "[overlap {iou}]", "Upright": "{upright}"}

LESSON = Lesson(
    "wrong-shape",
    "When a box is the wrong shape",
    "Turned, cut off and hidden objects, and labels left behind.",
    [
        Step(
            "rotated",
            "Turned objects",
            "[a This plank] fills only {fill:0}% of the thin upright box round it. Upright boxes then mostly compare "
            "background, and forgive a wrong angle. Ships, text and anything seen from above need turned boxes.",
            "Turn [b B] by its round handle, or with the [ and ] keys.",
            turned,
            PLANKS,
            locked=["a"],
            turnable=True,
            view=PLANKS_VIEW,
            figures=TURNED,
        ),
        Step(
            "outline",
            "A box is not the object",
            "[a The spoon] fills {fill:0}% of its own box. So a [b prediction] that is perfect as a box scores little "
            "against the outline. Box IoU and mask IoU are different measures, and can't be compared.",
            "Narrow and turn [b B] to hug the spoon. One score rises as the other falls.",
            outlined,
            {"b": SPOON},
            turnable=True,
            photo=COFFEE,
            figures={"With the box": "{iou}", "[overlap With the outline]": "[overlap {visible}]"},
        ),
        Step(
            "truncated",
            "Cut off by the edge",
            "The cat carries on past the image, and [a its label] stops at the edge. A [b prediction] that guesses at "
            "the rest is charged for pixels that don't exist, unless it is clipped to the image first.",
            "Stretch [b B] further out of the picture.",
            truncated,
            {"b": Box(-190, -40, 390, 410)},
            photo=CAT,
            view=Box(-250, -90, 480, 470),
            figures={"[overlap As predicted]": "[overlap {iou}]", "Clipped": "{clipped}"},
        ),
        Step(
            "occluded",
            "Hidden behind something",
            "Some data sets label [a the whole object], and others only [b the part that shows]. A detector that is "
            "perfect by one rule is marked down by the other, so check which your labels follow.",
            "Slide the screen over the cup.",
            occluded,
            knobs=[Slider("hidden", "Hidden {hidden:px}%", 35, 0, 90, 5)],
            photo=COFFEE,
            remarks={"iou_misses": f"Both boxes are right, and it is a miss at {THRESHOLD}."},
        ),
        Step(
            "flip",
            "A flip that the labels didn't follow",
            "Augmentation mirrored this photograph, and [b the label] stayed where [a the spoon] used to be. "
            "Mirroring turns x into W − x, where W is the image's width. It also makes the left edge the right one.",
            "Mend the label.",
            flipped,
            knobs=[Choice("mend", "x1, x2 =", ("`x1, x2`", "`W-x1, W-x2`", "`W-x2, W-x1`"))],
            photo=as_photo("mirrored", ImageOps.mirror(_COFFEE_PIXELS)),
            remarks={
                "left_behind": "The network is being taught that a cup's handle is a spoon.",
                "inverted": "It looks right, but x1 is now beyond x2.",
                "right": "Mirrored, with the corners in order.",
            },
        ),
        Step(
            "crop",
            "And a crop",
            f"This crop began at ({CROP.x1}, {CROP.y1}), which is its new origin. [b The label] must move by as much, "
            "and then lose whatever fell outside. Always draw a few labels after augmentation.",
            "Mend the label, one stage at a time.",
            cropped,
            knobs=[Choice("mend", "The label is", ("as it was", "shifted", "shifted and clipped"))],
            photo=as_photo("cropped", _COFFEE_PIXELS.crop(CROP[:4])),
            view=Box(-20, -60, 440, 350),
            code=f"x = clip(x - {CROP.x1}, 0, {CROP.width})\ny = clip(y - {CROP.y1}, 0, {CROP.height})",
        ),
        Step(
            "challenge",
            "Same box, different plank",
            "An upright box can't tell which way its object leans.",
            "Make the upright boxes agree while the planks hardly meet.",
            turned,
            PLANKS,
            locked=["a"],
            turnable=True,
            view=PLANKS_VIEW,
            figures=TURNED,
            goals={"upright_hits": "The upright IoU is 0.9 or more", "iou_misses": "The planks' IoU is below 0.1"},
            moral="Mirror images share an upright box, so upright NMS would drop one of two crossed planks.",
        ),
    ],
)
