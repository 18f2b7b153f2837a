"""Lesson: formats."""

from iouviz.diagram import box_marks
from iouviz.formats import FORMATS, Size
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.model import Choice, Lesson, Slider, Step
from iouviz.lessons.pictures import outline, pair, pick_box
from iouviz.lessons.samples import COFFEE, CUP
from iouviz.marks import Dot, Drawing, Label, Line, Mark

WIDTH, HEIGHT = COFFEE.size
SHOWN = ("xyxy", "xywh", "cxcywh", "yxyx", "xyxyn", "yxyxn", "yolo")
READINGS = ("xyxy", "xywh", "cxcywh", "yxyx")
FRAME = (640, 480)
HIDDEN = Box(360, 120, 600, 360)


def written(box: Box, size: Size, *names: str) -> dict[str, Number]:
    return {f"{name}_{index}": x for name in names for index, x in enumerate(FORMATS[name].write(box, size))}


def slots(name: str) -> list[str]:
    return [f"{{{name}_{index}:{2 if FORMATS[name].normalised else 'px'}}}" for index in range(4)]


def three_ways(a: Box, pixel: Number, chosen: Number) -> Drawing:
    (x, y), corner = a.centre, (a.x1, a.y1)
    sized = chosen > 0
    marks: list[Mark] = [
        outline(a, "a"),
        Dot(corner, "a", shown=chosen < 2),
        Label(corner, "{xyxy_0:px}, {xyxy_1:px}", "a", (-1, 1), shown=chosen < 2),
        Dot((a.x2, a.y2), "a", shown=chosen == 0),
        Label((a.x2, a.y2), "{xyxy_2:px}, {xyxy_3:px}", "a", (1, 1), shown=chosen == 0),
        Dot((x, y), "a", shown=chosen == 2),
        Label((x, y), "{cxcywh_0:px}, {cxcywh_1:px}", "a", (0, 1), shown=chosen == 2),
        Label((x, a.y2), "width {xywh_2:px}", "a", (0, 1), shown=sized),
        Label((a.x2, y), "height {xywh_3:px}", "a", (1, 0), shown=sized),
    ]
    is_chosen = {f"is_{name}": chosen == index for index, name in enumerate(READINGS[:3])}
    return Drawing(marks, values=written(a, COFFEE.size, *READINGS) | is_chosen)


def every_format(a: Box, pixel: Number) -> Drawing:
    return Drawing(box_marks(a, "a", "A"), values=written(a, COFFEE.size, *SHOWN))


def misread(a: Box, pixel: Number, reading: Number) -> Drawing:
    numbers = FORMATS["xywh"].write(a)
    b = pick_box(reading, [FORMATS[name].read(numbers) for name in READINGS])
    inverted = (b.width < 0) | (b.height < 0)
    right = reading == READINGS.index("xywh")
    return pair(a, b, pixel, inverted=inverted, right=right, **written(a, COFFEE.size, "xywh"))


def rescaled(pixel: Number, width: Number, height: Number) -> Drawing:
    numbers = FORMATS["yolo"].write(CUP, COFFEE.size)
    b = FORMATS["yolo"].read(numbers, (width, height))
    assumed: list[Mark] = [
        outline(Box(0, 0, width, height), "b", "thin"),
        Label((0, height), "assumed image", "b", (1, -1)),
    ]
    return pair(CUP, b, pixel, marks=assumed, **written(CUP, COFFEE.size, "yolo"))


def challenge(b: Box, pixel: Number) -> Drawing:
    placed = Overlap(HIDDEN, b).distance <= 12
    sized = (abs(b.width - HIDDEN.width) <= 16) & (abs(b.height - HIDDEN.height) <= 16)
    x, y = b.centre
    marks = [
        outline(HIDDEN, "a", shown=placed & sized),
        *box_marks(b, "b", "B"),
        Line([[(x, 0), (x, y), (0, y)]], "b", "dotted"),
        Dot((x, y), "b"),
    ]
    values = written(HIDDEN, FRAME, "yolo") | written(b, FRAME, "cxcywh")
    return Drawing(marks, values=values | {"placed": placed, "sized": sized})


LESSON = Lesson(
    "formats",
    "Formats",
    "Four numbers mean nothing until you know how they were written.",
    [
        Step(
            "three-ways",
            "Three ways to write a box",
            "Four numbers fix [a a box]: two corners, or a corner and a size, or the centre and a size. "
            "A file seldom says which. Even names mislead: `xywh` starts at the corner in COCO, and at the centre "
            "in Ultralytics.",
            "Switch between the three, and drag [a the box]. Which numbers stay put?",
            three_ways,
            {"a": CUP},
            knobs=[Choice("chosen", "Show", READINGS[:3])],
            photo=COFFEE,
            figures={},
            table=[("Format", "x", "y", "x or w", "y or h"), *((f"`{name}`", *slots(name)) for name in READINGS[:3])],
            remarks={f"is_{name}": FORMATS[name].label for name in READINGS[:3]},
        ),
        Step(
            "every-format",
            "One box, every format",
            "TensorFlow puts y first. Normalised formats divide each x by the image's width and each y by its height, "
            f"here {WIDTH} and {HEIGHT}. Every row is [a the same box].",
            "Make [a A] the whole image. What does `yolo` say?",
            every_format,
            {"a": CUP},
            photo=COFFEE,
            figures={},
            table=[("Format", "1st", "2nd", "3rd", "4th"), *((f"`{name}`", *slots(name)) for name in SHOWN)],
        ),
        Step(
            "misread",
            "Right numbers, wrong format",
            "A COCO file holds [a A] as " + ", ".join(slots("xywh")) + ": left, top, width, height. Read any other "
            "way, the same numbers make [b another box]. Usually nothing crashes, and a perfect detector just scores "
            "badly.",
            "Read the numbers each way. Then move [a A] to the top left, where the mistake hides.",
            misread,
            {"a": CUP},
            knobs=[Choice("reading", "Read as", READINGS)],
            photo=COFFEE,
            view=Box(0, -130, WIDTH, HEIGHT),
            code=f"bbox = [{', '.join(slots('xywh'))}]",
            remarks={
                "inverted": "The corners are inverted, which gives this mistake away.",
                "right": "Read as it was written.",
            },
        ),
        Step(
            "image-size",
            "Normalised numbers need the image's size",
            "YOLO writes the cup as " + ", ".join(slots("yolo")) + ". These are shares of the image, so they survive "
            "a resize. Back in pixels they are only as right as the size you multiply by, and NumPy's `shape` gives "
            "the height first.",
            f"Width and height are swapped here. Set them to {WIDTH} and {HEIGHT}.",
            rescaled,
            knobs=[
                Slider("width", "Width {width:px}", HEIGHT, 200, 640, 20),
                Slider("height", "Height {height:px}", WIDTH, 200, 640, 20),
            ],
            photo=COFFEE,
            view=Box(0, -30, 640, 640),
            formula=["centre x = {yolo_0} × {width:px}", "centre y = {yolo_1} × {height:px}"],
        ),
        Step(
            "challenge",
            "Be the reader",
            f"A YOLO label for this {FRAME[0]} × {FRAME[1]} image reads "
            "**{yolo_0}, {yolo_1}, {yolo_2}, {yolo_3}**. Work out where that is in pixels.",
            "Put [b B] where the label says.",
            challenge,
            {"b": Box(80, 80, 240, 200)},
            frame=FRAME,
            view=Box(-40, -30, 680, 510),
            figures={},
            table=[("Pixels", "centre x", "centre y", "width", "height"), ("[b B]", *slots("cxcywh"))],
            goals={
                "placed": "The centre is about right",
                "sized": "The size is about right",
            },
            moral="YOLO's first two numbers are the centre, and all four are shares of the image.",
        ),
    ],
)
