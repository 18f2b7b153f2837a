"""Lesson: the descent race."""

from collections.abc import Sequence
from dataclasses import replace

from iouviz.diagram import box_marks
from iouviz.geometry import Box, Number, Overlap
from iouviz.lessons.descent import ARRIVED, MOVES, gradient, loss
from iouviz.lessons.model import Axis, Chart, Choice, Lesson, Slider, Step
from iouviz.lessons.pictures import outline, pair, pick
from iouviz.marks import Dot, Drawing, Line, Mark
from iouviz.variants import VARIANTS

LOSSES = ("iou", "giou", "diou", "ciou", "eiou", "siou")
TRUTH = Box(300, 160, 400, 240)
FAR = Box(150, 70, 230, 160)
VIEW = Box(110, 20, 470, 310)
TIME = Slider("move", "Move {move:0}", 0, 0, MOVES, pace=40)
LOSS_CURVES = Chart(Axis("Move", range(0, MOVES + 1, 100)), Axis("Loss", (0, 1, 2)))
_ARROW = 9000  # pixels of arrow for a slope of one a pixel


def downhill(a: Box, b: Box, pixel: Number, chosen: Number) -> Drawing:
    slopes = zip(*(gradient(name, a, b) for name in LOSSES[:3]), strict=True)
    dx, dy, dw, dh = (-pick(chosen, each) for each in slopes)
    (x, y), flat = b.centre, abs(dx) + abs(dy) + abs(dw) + abs(dh) < 1e-9
    head = [(_ARROW * (0.8 * dx - side * dy) + x, _ARROW * (0.8 * dy + side * dx) + y) for side in (0.12, -0.12)]
    tip = x + _ARROW * dx, y + _ARROW * dy
    marks: list[Mark] = [Line([[(x, y), tip], [head[0], tip, head[1]]], "union"), Dot((x, y), "b")]
    return pair(a, b, pixel, marks=marks, flat=flat, loss=pick(chosen, [loss(name, a, b) for name in LOSSES[:3]]))


def starting_line(a: Box, b: Box, pixel: Number, move: Number, *arrivals: Number) -> Drawing:
    """The racers themselves are drawn by the canvas."""
    _, _, tag = box_marks(b, "b", "start")
    return Drawing([*box_marks(a, "a", "truth"), outline(b, "b", "dashed"), Dot(b.centre, "b"), tag], Overlap(a, b))


def challenge(a: Box, b: Box, pixel: Number, move: Number, iou: Number, ciou: Number, eiou: Number) -> Drawing:
    values = {"iou_home": iou <= move, "twice": (eiou > 0) & (eiou <= move) & (2 * eiou <= ciou)}
    return starting_line(a, b, pixel, move)._replace(values=values)


def race(name: str, title: str, text: str, task: str, start: Box, racers: Sequence[str]) -> Step:
    return Step(
        name,
        title,
        text,
        task,
        starting_line,
        {"a": TRUTH, "b": start},
        locked=["a"],
        knobs=[TIME],
        view=VIEW,
        figures={},
        chart=LOSS_CURVES,
        racers=racers,
    )


LESSON = Lesson(
    "race",
    "The descent race",
    "Six losses pull the same box towards the truth.",
    [
        Step(
            "downhill",
            "A loss points downhill",
            "Training turns a score into a loss, 1 − score. It then moves [b B's] centre, width and height a little "
            "way down that loss's slope. The arrow shows the pull on the centre.",
            "Drag [b B] round [a A] under each loss.",
            downhill,
            {"a": TRUTH, "b": Box(190, 90, 270, 180)},
            locked=["a"],
            knobs=[Choice("chosen", "Loss", [VARIANTS[name].label for name in LOSSES[:3]], start=1)],
            view=VIEW,
            figures={"Loss": "{loss}"},
            remarks={"flat": "No slope here, so no pull."},
        ),
        race(
            "apart",
            "From far away",
            "Repeat that move, shortening it as IoU rises, and the box descends. IoU's loss is flat here, so its "
            "box never leaves [b the start]. GIoU's grows into the empty space and closes in, arriving when IoU "
            f"reaches {ARRIVED}.",
            "Press Play. Then drag [b the start] until it just overlaps [a the truth].",
            FAR,
            LOSSES[:2],
        ),
        race(
            "around",
            "From all round it",
            "While [a the truth] lies inside the box, GIoU is IoU, so those two run as one and can only shrink. "
            "DIoU also moves the centre. EIoU pulls on the width and height directly.",
            "Press Play, or take it a step at a time.",
            Box(200, 60, 440, 260),
            ("iou", "giou", "diou", "eiou"),
        ),
        race(
            "all",
            "All six",
            "No loss wins from every start, and the step size can change the order. This is plain descent on one "
            "box, where a real network has weights and an optimiser in between.",
            "Play to the end, then drag and resize [b the start]: the race is rerun as you go.",
            Box(140, 50, 200, 170),
            LOSSES,
        ),
        replace(
            race(
                "challenge",
                "Rig the race",
                "You choose the start. Think about what IoU needs before it can move at all, and about what EIoU "
                "charges for that CIoU doesn't.",
                "Find a start that gets IoU home, and where EIoU is twice as quick as CIoU.",
                FAR,
                ("iou", "ciou", "eiou"),
            ),
            draw=challenge,
            knobs=[TIME._replace(start=MOVES)],
            chart=None,
            goals={"iou_home": "IoU arrives", "twice": "EIoU takes at most half of CIoU's moves"},
            moral="IoU needs some overlap to begin with, and EIoU is quickest to mend a wrong size.",
        ),
    ],
)
