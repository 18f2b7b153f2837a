"""One step of a lesson on the live canvas."""

from collections.abc import Callable
from functools import cache
from typing import Any

from iouviz.geometry import Box, Number
from iouviz.lessons import LESSONS, Place, descent
from iouviz.lessons.model import Chart, Step
from iouviz.marks import Drawing
from iouviz.palette import LOSS_COLOURS
from iouviz.ui.canvas import Viewpoint, canvas
from iouviz.ui.canvas.live import Live, trace
from iouviz.ui.learn.panel import panel
from iouviz.variants import VARIANTS

# Six are too many for colour alone, so each loss also has its own dashes, and its name by its value.
_DASHES = {"iou": "none", "giou": "none", "diou": "9 5", "ciou": "2 4", "eiou": "14 4 3 4", "siou": "5 3"}

# The browser has the whole order, so that quick presses of a clicker add up before the server has answered.
_COURSE = [f"{lesson.name}/{step.name}" for lesson in LESSONS.values() for step in lesson.steps]


def show_step(place: Place, presenting: bool, on_edit: Callable[[dict[str, Any]], None]) -> None:
    lesson, step = place
    address = f"{lesson.name}/{step.name}"
    live, extras = traced(step)
    canvas(
        "learn",
        live,
        step.boxes,
        Viewpoint(step.bounds, share=0.96, subject=address),
        on_edit,
        photo=step.photo,
        frame=step.frame,
        locked=list(step.locked),
        turnable=step.turnable,
        pixelGrid=step.pixel_grid,
        least=1,
        step=1,
        knobs={knob.name: knob.start for knob in step.knobs},
        look="presenting" if presenting else "",
        address=address,
        course=_COURSE,
        lesson={
            "title": f"{list(LESSONS).index(lesson.name) + 1}. {lesson.title}",
            "steps": [(f"{lesson.name}/{each.name}", each.title) for each in lesson.steps],
        },
        **extras,
    )


@cache
def traced(step: Step) -> tuple[Live, dict[str, Any]]:
    """The step's program, and those of its layers. Every visitor shares them."""
    live = trace(step.drawing, panel(step), boxes=list(step.boxes), knobs=list(step.numbers))
    return live, {"chart": step.chart and _chart(step, step.chart), "race": _race(step) if step.racers else None}


def _chart(step: Step, chart: Chart) -> dict[str, Any]:
    live = trace(lambda *inputs: Drawing(chart.draw(*inputs)), "", boxes=list(step.boxes), knobs=list(step.numbers))
    axes = [{"label": axis.label, "ticks": list(axis.ticks)} for axis in (chart.x, chart.y)]
    return {"axes": axes, "json": live["json"]}


def _race(step: Step) -> dict[str, Any]:
    return {"moves": descent.MOVES, "racers": [_racer(name) for name in step.racers]}


@cache
def _racer(name: str) -> dict[str, Any]:
    def draw(a: Box, b: Box, pixel: Number) -> Drawing:
        following = dict(zip(Box._fields, descent.advance(name, a, b), strict=True))
        return Drawing([], values={"loss": descent.loss(name, a, b), "arrived": descent.has_arrived(a, b), **following})

    style = f"color: {LOSS_COLOURS[name].css}; stroke-dasharray: {_DASHES[name]}"
    return {
        "name": name,
        "label": VARIANTS[name].label,
        "style": style,
        "json": trace(draw, "")["json"],
    }
