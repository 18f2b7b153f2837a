"""Worksheet exercises: whole-number boxes on a small grid, a question, and working that the library computes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice
from typing import NamedTuple, TypeAlias

from iouviz.classroom.dice import Dice
from iouviz.classroom.working import areas, conversion, exactly, iou, plain, row, share, shared_sides
from iouviz.diagram import PARTS, intersection_area
from iouviz.errors import InputError, choose
from iouviz.formats import FORMATS
from iouviz.geometry import Box, Overlap
from iouviz.marks import Area, Dot, Label, Line, Mark, Stroke
from iouviz.palette import Role
from iouviz.suppression import nms

GRID = (12, 10)  # cells across and down
MOST_PER_TOPIC = 6

_RIVALS: dict[str, Stroke] = {"P": "solid", "Q": "dashed", "R": "dotted"}  # the boxes of an NMS exercise

Case: TypeAlias = Callable[[Overlap], bool]


class Exercise(NamedTuple):
    question: str  # broken into lines that fit beside the grid
    working: Sequence[str]
    answer: str
    given: Sequence[Mark]  # the question's picture
    solved: Sequence[Mark]  # the answer key's
    counts_pixels: bool = False  # whether coordinates name the grid's cells rather than its lines


# Pictures. Tags sit inside a corner cell, where they hide neither a line nor the grid's numbers.


def _outline(box: Box, tag: str, role: Role, stroke: Stroke) -> list[Mark]:
    cell = (box.x2 - 0.5, box.y2 - 0.5) if role == "b" else (box.x1 + 0.5, box.y1 + 0.5)
    return [Line([box.corners], role, stroke, closed=True), Label(cell, tag, role)]


def _pictures(pair: Overlap, parts: Iterable[str] = ()) -> tuple[list[Mark], list[Mark]]:
    given = [*_outline(pair.a, "A", "a", "solid"), *_outline(pair.b, "B", "b", "dashed")]
    drawn = [mark for part in parts for mark in PARTS[part](pair, 1) if not isinstance(mark, Label)]
    return given, [intersection_area(pair), *drawn, *given]


# Pairs of boxes


def _box(dice: Dice) -> Box:
    return dice.box((3, 8), (3, 7), Box(1, 1, GRID[0] - 1, GRID[1] - 1))


def _pair(dice: Dice, case: Case) -> Overlap:
    while True:
        pair = Overlap(_box(dice), _box(dice))
        # A's tag is in its first cell and B's in its last, so they would collide if only that cell were shared.
        if case(pair) and (pair.b.x2 - pair.a.x1, pair.b.y2 - pair.a.y1) != (1, 1):
            return pair


def _crossing(pair: Overlap) -> bool:
    lines_differ = all(a != b for a, b in zip(pair.a[:4], pair.b[:4], strict=True))
    return bool(lines_differ and 4 <= pair.intersection < min(pair.a.area, pair.b.area))


def _inside(pair: Overlap) -> bool:
    a, b = pair.a, pair.b
    return bool(a.x1 < b.x1 and a.y1 < b.y1 and b.x2 < a.x2 and b.y2 < a.y2 and pair.distance > 0)


def _apart(pair: Overlap) -> bool:
    """Apart along both axes, where two negative sides would multiply to a positive area."""
    return bool(pair.shared.width < 0 and pair.shared.height < 0)


def _pairs(dice: Dice, *cases: Case) -> Iterator[Overlap]:
    return (_pair(dice, case) for case in cycle(cases))


def _both(pair: Overlap) -> str:
    return f"A has corners {row(pair.a[:4])} and B has corners {row(pair.b[:4])}."


# Topics. Each yields exercises without end, the plainest first.


def _iou_exercises(dice: Dice) -> Iterator[Exercise]:
    for pair in _pairs(dice, _crossing, _inside, _apart):
        question = f"{_both(pair)}\nFind the intersection, the union and the IoU."
        yield Exercise(question, shared_sides(pair) + areas(pair), f"IoU = {iou(pair)}", *_pictures(pair))


def _format_exercises(dice: Dice) -> Iterator[Exercise]:
    for source, target in cycle((("xywh", "cxcywh"), ("cxcywh", "yolo"), ("yxyx", "xywh"))):
        box, old, new = _box(dice), FORMATS[source], FORMATS[target]
        yield Exercise(
            f"Draw the {source} box {row(old.write(box))}. Write it in xyxy and {target}.\n"
            + "".join(
                f"{each.name} is {', '.join(each.fields)}{', as shares of the grid' * each.normalised}.\n"
                for each in (old, new)
            ),
            conversion(box, source, GRID),
            f"xyxy {row(box[:4])};  {target} {row(new.write(box, GRID))}",
            [],
            [Area([box.corners], "a"), Line([box.corners], "a", closed=True), Dot(box.centre, "a")],
        )


def _giou_exercises(dice: Dice) -> Iterator[Exercise]:
    for pair in _pairs(dice, _crossing, _apart, _inside):
        whole, empty = pair.enclosing.area, plain(pair.empty)
        yield Exercise(
            f"{_both(pair)}\nDraw C, the smallest box that holds both, and find\nGIoU = IoU − (C − union) / C.",
            [
                *areas(pair),
                f"C (dotted) = {pair.enclosing.width} × {pair.enclosing.height} = {whole}",
                f"C − union = {whole} − {plain(pair.union)} = {empty}",
            ],
            f"GIoU = {share(pair)} − {empty}/{whole} = {exactly(pair.giou)}",
            *_pictures(pair, ("empty", "enclosing")),
        )


def _diou_exercises(dice: Dice) -> Iterator[Exercise]:
    for pair in _pairs(dice, _crossing, _inside, _apart):
        (dx, dy), whole = pair.offset, pair.enclosing
        distance, diagonal = plain(pair.distance_squared), plain(pair.diagonal_squared)
        yield Exercise(
            f"{_both(pair)}\nFind DIoU = IoU − ρ² / c², where ρ joins the centres\n"
            "and c is the diagonal of the smallest box that holds both.",
            [
                *areas(pair),
                f"The centres are {row(pair.a.centre)} and {row(pair.b.centre)}",
                f"ρ² = {abs(dx):g}² + {abs(dy):g}² = {distance}",
                f"c² = {whole.width}² + {whole.height}² = {diagonal}",
            ],
            f"DIoU = {share(pair)} − {distance}/{diagonal} = {exactly(pair.diou)}",
            *_pictures(pair, ("enclosing", "diagonal", "centres")),
        )


def _pixel_exercises(dice: Dice) -> Iterator[Exercise]:
    for pair in _pairs(dice, _crossing):
        counted = Overlap(pair.a.counting_pixels(), pair.b.counting_pixels())
        sizes = [
            f"Width of {name} = {box.x2} − {box.x1} + 1 = {covered.width};  "
            f"height = {box.y2} − {box.y1} + 1 = {covered.height}"
            for name, box, covered in (("A", pair.a, counted.a), ("B", pair.b, counted.b))
        ]
        without = [f"Without the +1: {line.lower()}" for line in areas(pair)]
        yield Exercise(
            f"{_both(pair)}\nThese are the first and last pixels inside: width = x2 − x1 + 1.\n"
            "Find the IoU. What does code without the +1 get?",
            [*sizes, *areas(counted), *without],
            f"IoU = {exactly(counted.iou)};  without the +1, IoU = {exactly(pair.iou)}",
            *_pictures(counted),
            counts_pixels=True,
        )


def _verdict_exercises(dice: Dice) -> Iterator[Exercise]:
    """Too close to call by eye: just below, just above or exactly on the threshold, in no set order."""
    gaps = ((-0.08, -0.005), (0.005, 0.08), (0.0, 0.0))
    for (low, high), threshold in zip(cycle(dice.shuffled(gaps)), cycle((0.5, 0.75))):
        pair = _pair(dice, _scoring(threshold + low, threshold + high))
        verdict = "A hit: the IoU is at or above" if pair.iou >= threshold else "A miss: the IoU is below"
        yield Exercise(
            f"{_both(pair)}\nA is the truth and B a prediction of the same class.\n"
            f"Is B a hit or a miss at an IoU threshold of {threshold}?",
            [*shared_sides(pair), *areas(pair), f"IoU = {iou(pair)}"],
            f"{verdict} {threshold}",
            *_pictures(pair),
        )


def _scoring(low: float, high: float) -> Case:
    return lambda pair: bool(low <= pair.iou <= high)


def _nms_exercises(dice: Dice) -> Iterator[Exercise]:
    for threshold in cycle((0.3, 0.4, 0.5)):
        boxes = dict(zip(_RIVALS, _cluster(dice, threshold), strict=True))
        scores = dict(zip(_RIVALS, dice.shuffled((0.9, 0.8, 0.7)), strict=True))
        kept = [list(boxes)[index] for index in nms([box[:4] for box in boxes.values()], [*scores.values()], threshold)]
        listed = (f"{name} has corners {row(box[:4])} and score {scores[name]}.\n" for name, box in boxes.items())
        marks = [mark for name, stroke in _RIVALS.items() for mark in _outline(boxes[name], name, "union", stroke)]
        yield Exercise(
            f"{''.join(listed)}Which boxes does NMS keep at an IoU threshold of {threshold}?",
            list(_nms_working(boxes, kept, threshold)),
            f"NMS keeps {' and '.join(kept)}",
            marks,
            marks,
        )


def _nms_working(boxes: Mapping[str, Box], kept: Sequence[str], threshold: float) -> Iterator[str]:
    waiting = dict(boxes)
    for best in kept:
        del waiting[best]
        yield f"Keep {best}, which has the best score left"
        for name, box in list(waiting.items()):
            pair = Overlap(boxes[best], box)
            if pair.iou > threshold:
                del waiting[name]
            fate = (
                f"not above {threshold}, so {name} stays" if name in waiting else f"above {threshold}, so drop {name}"
            )
            yield f"    IoU with {name} = {iou(pair)}: {fate}"


def _cluster(dice: Dice, threshold: float) -> list[Box]:
    """Three boxes that share no line, where the middle one clashes with both others and they spare each other."""
    while True:
        middle = dice.box((5, 8), (5, 7), Box(1, 1, GRID[0] - 1, GRID[1] - 1))
        boxes = [middle, *(dice.near(middle, shift=2, stretch=1) for _ in range(2))]
        xs, ys = ({box[side] for box in boxes for side in sides} for sides in ((0, 2), (1, 3)))
        legible = len(xs) == len(ys) == 6 and xs <= set(range(GRID[0] + 1)) and ys <= set(range(GRID[1] + 1))
        if legible and [Overlap(*two).iou > threshold for two in combinations(boxes, 2)] == [True, True, False]:
            return dice.shuffled(boxes)


class Topic(NamedTuple):
    label: str
    exercises: Callable[[Dice], Iterator[Exercise]]


TOPICS = {
    "iou": Topic("IoU", _iou_exercises),
    "formats": Topic("Formats", _format_exercises),
    "verdicts": Topic("Hit or miss", _verdict_exercises),
    "giou": Topic("GIoU", _giou_exercises),
    "diou": Topic("DIoU", _diou_exercises),
    "pixels": Topic("The +1 convention", _pixel_exercises),
    "nms": Topic("NMS", _nms_exercises),
}


def exercises(seed: int, topics: Collection[str], each: int) -> list[tuple[Topic, Exercise]]:
    """`each` exercises on every topic. A topic has its own dice, so choosing another doesn't change its exercises."""
    chosen = {choose(TOPICS, name, "topic") for name in topics}
    if not chosen:
        raise InputError(f"A worksheet needs a topic. Choose from: {', '.join(TOPICS)}.")
    if not 1 <= each <= MOST_PER_TOPIC:
        raise InputError(f"A worksheet has 1 to {MOST_PER_TOPIC} exercises on each topic, not {each}.")
    return [
        (topic, exercise)
        for name, topic in TOPICS.items()
        if topic in chosen
        for exercise in islice(topic.exercises(Dice(f"{seed} {name}")), each)
    ]
