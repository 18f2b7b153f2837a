"""Each exercise is solved again from its printed question alone, by counting cells and with exact fractions."""

import re
from fractions import Fraction
from itertools import product

import pytest

from iouviz import InputError
from iouviz.classroom.exercises import GRID, MOST_PER_TOPIC, TOPICS, exercises
from iouviz.marks import Line

NUMBER = r"\d+(?:\.\d+)?"


@pytest.fixture(scope="module")
def made():
    return {
        name: [exercise for seed in range(8) for _, exercise in exercises(seed, [name], MOST_PER_TOPIC)]
        for name in TOPICS
    }


def rows(text):
    return [tuple(map(Fraction, row.split(", "))) for row in re.findall(rf"\(((?:{NUMBER}, ){{3}}{NUMBER})\)", text)]


def cells(box, plus=0):
    x1, y1, x2, y2 = map(int, box)
    return set(product(range(x1, x2 + plus), range(y1, y2 + plus)))


def counted_iou(a, b, plus=0):
    return Fraction(len(cells(a, plus) & cells(b, plus)), len(cells(a, plus) | cells(b, plus)))


def hull(a, b):
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def calculate(text):
    text = re.sub(NUMBER, r"Fraction('\g<0>')", text)
    return eval(text.replace("−", "-").replace("×", "*").replace("²", "**2"))


def stated(answer):
    """The last exact value in a chain of equals signs."""
    return calculate(answer.split(" ≈ ")[0].split(" = ")[-1])


def threshold(exercise):
    return Fraction(re.search(rf"threshold of ({NUMBER})", exercise.question)[1])


def test_iou(made):
    assert all(stated(each.answer) == counted_iou(*rows(each.question)) for each in made["iou"])
    assert "so use 0" in made["iou"][2].working[0]


def test_giou(made):
    for exercise in made["giou"]:
        a, b = rows(exercise.question)
        whole = cells(hull(a, b))
        assert stated(exercise.answer) == counted_iou(a, b) - Fraction(len(whole - cells(a) - cells(b)), len(whole))


def test_diou(made):
    for exercise in made["diou"]:
        a, b = rows(exercise.question)
        x1, y1, x2, y2 = hull(a, b)
        apart = sum(((a[axis] + a[axis + 2] - b[axis] - b[axis + 2]) / 2) ** 2 for axis in (0, 1))
        assert stated(exercise.answer) == counted_iou(a, b) - apart / ((x2 - x1) ** 2 + (y2 - y1) ** 2)


def test_the_plus_one_convention(made):
    for exercise in made["pixels"]:
        a, b = rows(exercise.question)
        assert [stated(part) for part in exercise.answer.split(";")] == [counted_iou(a, b, 1), counted_iou(a, b)]


def test_hit_or_miss_includes_an_iou_exactly_on_the_threshold(made):
    sides = set()
    for exercise in made["verdicts"]:
        gap = counted_iou(*rows(exercise.question)) - threshold(exercise)
        assert exercise.answer.startswith("A hit" if gap >= 0 else "A miss")
        sides.add((gap > 0) - (gap < 0))
    assert sides == {-1, 0, 1}


def test_formats(made):
    for exercise in made["formats"]:
        (given,), (corners, other) = rows(exercise.question), rows(exercise.answer)
        x1, y1, x2, y2 = corners
        centred = ((x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1)
        written = {
            "xywh": (x1, y1, x2 - x1, y2 - y1),
            "cxcywh": centred,
            "yxyx": (y1, x1, y2, x2),
            "yolo": tuple(round(number / side, 3) for number, side in zip(centred, GRID * 2, strict=True)),
        }
        source, target = re.findall(r"(\w+) is ", exercise.question)
        assert (given, other) == (written[source], written[target])


def test_nms(made):
    for exercise in made["nms"]:
        scores = re.findall(rf"score ({NUMBER})", exercise.question)
        kept = {}
        for _, name, box in sorted(zip(scores, "PQR", rows(exercise.question), strict=True), reverse=True):
            if all(counted_iou(box, better) <= threshold(exercise) for better in kept.values()):
                kept[name] = box
        assert exercise.answer == f"NMS keeps {' and '.join(kept)}"
        assert set(re.findall(r"drop (\w)", " ".join(exercise.working))) == set("PQR") - set(kept)


@pytest.mark.parametrize("topic", TOPICS)
def test_every_equation_in_the_working_holds(made, topic):
    checked = 0
    for exercise in made[topic]:
        for statement in re.split(r";|: |, so ", ";".join([*exercise.working, exercise.answer])):
            equation, _, rounded = statement.partition(" ≈ ")
            values = [calculate(side) for side in equation.split(" = ")[1:]]
            assert len(set(values)) <= 1, statement
            assert not rounded or calculate(rounded) == round(values[0], 3), statement
            checked += len(values) > 1 or bool(rounded)
    assert checked >= len(made[topic])


@pytest.mark.parametrize("topic", TOPICS)
def test_the_picture_shows_the_boxes_of_the_text_within_the_grid(made, topic):
    for exercise in made[topic]:
        boxes = rows(exercise.question) if exercise.given else rows(exercise.answer)[:1]
        outlines = [mark.paths[0] for mark in exercise.given or exercise.solved if isinstance(mark, Line)]
        drawn = [cells((*outline[0], *outline[2])) for outline in outlines]
        assert drawn == [cells(box, exercise.counts_pixels) for box in boxes]
        assert all(number.denominator == 1 for box in boxes for number in box)
        assert set().union(*drawn) <= cells((0, 0, *GRID))


def test_a_topic_keeps_its_exercises_whatever_else_is_chosen():
    def questions(*choices):
        return [exercise.question for _, exercise in exercises(*choices)]

    assert questions(5, ["nms", "iou"], 3)[3:5] == questions(5, ["nms"], 2) != questions(6, ["nms"], 2)


@pytest.mark.parametrize(
    ("topics", "each", "words"),
    [([], 2, "needs a topic"), (["map"], 2, "Unknown topic 'map'"), (["iou"], 0, "1 to 6"), (["iou"], 7, "1 to 6")],
)
def test_bad_choices_are_refused(topics, each, words):
    with pytest.raises(InputError, match=words):
        exercises(1, topics, each)
