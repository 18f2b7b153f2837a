"""What a lesson is made of. Every text is in `iouviz.markup`'s notation, and may name the drawing's values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from iouviz.formats import Size
from iouviz.geometry import Box, Number, enclose
from iouviz.marks import Drawing, Mark
from iouviz.photos import Photo


class Slider(NamedTuple):
    name: str
    label: str
    start: float
    low: float
    high: float
    step: float = 1
    pace: float = 0  # steps a second; above 0, it gets Play and Step buttons


class Choice(NamedTuple):
    """The drawing gets the position of the chosen option, from 0."""

    name: str
    label: str
    options: Sequence[str]
    start: int = 0


class Axis(NamedTuple):
    label: str
    ticks: Sequence[float]  # it runs from the first to the last


class Chart(NamedTuple):
    """A second picture, on axes. `draw` takes what the step's own drawing takes."""

    x: Axis
    y: Axis
    draw: Callable[..., Sequence[Mark]] = lambda *inputs: ()


@dataclass(frozen=True, eq=False)
class Step:
    """One idea. `draw(*boxes, pixel, *knobs)` has no branches on its arguments, since the browser runs it."""

    name: str  # in links, so it stays as it is
    title: str
    text: str
    task: str  # the one thing to try
    draw: Callable[..., Drawing]
    boxes: Mapping[str, Box] = field(default_factory=dict)  # "a" is a truth and "b" a prediction
    locked: Sequence[str] = ()
    knobs: Sequence[Slider | Choice] = ()

    # Beside the picture, in this order
    figures: Mapping[str, str] = field(default_factory=lambda: {"[overlap IoU]": "[overlap {iou}]"})
    formula: Sequence[str] = ()  # lines of "left = right"
    table: Sequence[Sequence[str]] = ()  # the header first
    code: str = ""
    chart: Chart | None = None
    remarks: Mapping[str, str] = field(default_factory=dict)  # each shown while the value it is under holds
    goals: Mapping[str, str] = field(default_factory=dict)  # a challenge is solved when all these values hold
    moral: str = ""  # shown once it is

    # The picture's setting
    view: Box | None = None  # by default the photograph, or the boxes with room round them
    photo: Photo | None = None
    frame: Size | None = None  # an image's outline, where there is no photograph
    turnable: bool = False
    pixel_grid: bool = False
    racers: Sequence[str] = ()  # losses to descend from B to A; `draw` also gets the move on which each arrives

    @property
    def numbers(self) -> dict[str, float]:
        """What `draw` takes after `pixel`, by name, as the step opens."""
        return {knob.name: knob.start for knob in self.knobs} | {f"{name}_arrival": np.inf for name in self.racers}

    @property
    def bounds(self) -> Box:
        if size := self.frame or (self.photo and self.photo.size):
            return self.view or Box(0, 0, *size)
        if self.view:
            return self.view
        held = reduce(enclose, (box.hull for box in self.boxes.values()))
        return Box.around(*held.centre, 1.45 * held.width, 1.45 * held.height)

    def drawing(self, *inputs: Number) -> Drawing:
        """The drawing, whose values now include the knobs and whether the challenge is `solved`."""
        drawing = self.draw(*inputs)
        values = dict(zip(self.numbers, inputs[len(self.boxes) + 1 :], strict=True)) | dict(drawing.values)
        if self.goals:
            values["solved"] = reduce(and_, (values[goal] for goal in self.goals))
        return drawing._replace(values=values)

    def at(self, **changes: Box | float) -> Drawing:
        """The drawing in plain numbers, with any boxes or knobs changed."""
        inputs = {**self.boxes, "pixel": 1.0, **self.numbers, **changes}.values()
        with np.errstate(invalid="ignore"):  # one lesson divides 0 by 0 on purpose
            return self.drawing(*(each if isinstance(each, Box) else np.float64(each) for each in inputs))


class Lesson(NamedTuple):
    name: str  # in links, so it stays as it is
    title: str
    summary: str
    steps: Sequence[Step]  # the last is the challenge
