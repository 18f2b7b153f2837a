"""The lessons in teaching order, and the links to their steps."""

from collections.abc import Mapping
from typing import NamedTuple

from iouviz.errors import choose
from iouviz.lessons import anchors, apart, centres, formats, iou, nms, pixels, precision, race, shapes, small
from iouviz.lessons.model import Lesson, Step

_IN_ORDER = (iou, formats, apart, centres, race, small, pixels, shapes, nms, anchors, precision)
LESSONS: dict[str, Lesson] = {module.LESSON.name: module.LESSON for module in _IN_ORDER}


class Place(NamedTuple):
    lesson: Lesson
    step: Step

    @property
    def query(self) -> dict[str, str]:
        return {"lesson": self.lesson.name, "step": self.step.name}


def find_place(query: Mapping[str, str]) -> Place:
    """The step that a link names, or the first of its lesson.

    >>> find_place({"lesson": "iou", "step": "union"}).step.title
    'Count the overlap once'
    """
    lesson = choose(LESSONS, query.get("lesson", ""), "lesson")
    steps = {step.name: step for step in lesson.steps}
    return Place(lesson, choose(steps, query.get("step") or lesson.steps[0].name, "step"))
