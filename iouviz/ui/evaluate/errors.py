"""Where the errors are: their types, how well the boxes fit, and any steady bias."""

import numpy as np
import streamlit as st

from iouviz.evaluation import fit
from iouviz.evaluation.curves import spread
from iouviz.evaluation.listing import Group, group
from iouviz.evaluation.mistakes import MISSED_NOTE, ErrorType, error_types
from iouviz.evaluation.study import View
from iouviz.formats import Floats
from iouviz.palette import Role
from iouviz.ui import charts, shell
from iouviz.ui.evaluate.cases import explorable, list_cases
from iouviz.ui.evaluate.state import Screen
from iouviz.ui.evaluate.text import heading, signed

_MOST_POINTS = 600
_MEANINGS = {
    "localisation": "the right class, but too little overlap",
    "class": "enough overlap, but the wrong class",
    "both": "the wrong class, and too little overlap",
    "duplicate": "a better score took its truth",
    "background": "no truth nearby",
    "missed": "no localisation or class error points at the truth",
}


def show(screen: Screen) -> None:
    view = screen.view
    types, bins, near, bias = screen.waiting.memo(
        "errors",
        view,
        "Judging every box",
        lambda: (
            error_types(view.result, view.iou, view.score),
            fit.histogram(view.verdicts),
            fit.near_threshold(view.verdicts),
            fit.bias(view.verdicts),
        ),
    )
    left, right = st.columns(2, gap="large")
    with left:
        _types(view, types)
    with right:
        heading("How well each truth is fitted", "Its hit or, failing that, the closest false positive of its class.")
        if not (medians := bias.medians):
            shell.note("No prediction overlaps a truth of its class.")
            return
        _histogram(view, bins)
        _near(view, near)
    dx, dy, width, height = medians
    left, right = st.columns(2, gap="large")
    with left:
        across, down = f"{abs(dx):.1%} {'left' if dx < 0 else 'right'}", f"{abs(dy):.1%} {'up' if dy < 0 else 'down'}"
        heading("Centre offsets", f"As shares of the truth's sides. The median is {across} and {down}.")
        _scatter(view, bias.fits, {"Right": bias.dx, "Down": bias.dy}, (dx, dy), 0, "an offset")
    with right:
        heading("Size ratios", f"The median is {width:.3f} times the truth's width and {height:.3f} times its height.")
        sides = {"Width": bias.width_ratio, "Height": bias.height_ratio}
        _scatter(view, bias.fits, sides, (width, height), 1, "a size ratio")


def _types(view: View, types: list[ErrorType]) -> None:
    heading("Errors by type", f"How many, and what mending them alone would add to AP at IoU {view.iou:.2f}.")
    roles: list[Role] = ["a" if kind.name == "missed" else "b" for kind in types]
    notes = [signed(kind.gain) for kind in types]
    names = [f"{len(kind.cases):,} {kind.name}" for kind in types]
    gains = [kind.gain or 0.0 for kind in types]
    spec = charts.bars(names, gains, notes, {"title": "AP gained"}, roles)
    marks = [f"{kind.name.capitalize()}: {_MEANINGS[kind.name]}" for kind in types]
    explorable("types", spec, marks, lambda at: [group("Errors", view, types[at].cases)], "a type of error")
    shell.caption(MISSED_NOTE)


def _histogram(view: View, bins: fit.Histogram) -> None:
    low, high = bins.edges[:-1], bins.edges[1:]
    marks = [f"IoU {a:.2f} to {b:.2f}: {count:,}" for a, b, count in zip(low, high, bins.counts, strict=True)]
    colours = np.where(low >= view.iou, charts.ink("overlap"), charts.ink("b"))
    span = {"x": charts.measure("low", (0, 1), title="IoU"), "x2": {"field": "high"}}
    bar = {"y": charts.measure("Truths"), "y2": {"datum": 0}, "color": {"field": "colour", "scale": None}}
    column = {"type": "rect", "color": charts.ink("penalty")}
    spec = {
        "data": charts.table(low=low, high=high, Truths=bins.counts.astype(float), colour=colours, Bin=marks),
        "height": 260,
        "layer": [
            {"mark": "rect", "encoding": span | bar},
            *charts.upright_rule(view.iou, "Threshold"),
            charts.pickable(column, span | {"opacity": charts.on_hover(0.3, 0)}, ["Bin"]),
        ],
    }
    explorable("histogram", spec, marks, lambda at: [group("Boxes", view, bins.cases(at))], "a bin")


def _near(view: View, near: fit.Fits) -> None:
    title = f"Within {fit.NEAR:g} of the threshold: {len(near.cases):,}"
    groups = [
        Group("Not hits", view, near.cases.take(~near.hit)),
        Group("Only just hits", view, near.cases.take(near.hit)),
    ]
    st.button(title, type="tertiary", icon=":material/list:", on_click=list_cases, args=(title, groups))


def _scatter(
    view: View, fits: fit.Fits, axes: dict[str, Floats], median: tuple[float, float], unbiased: float, what: str
) -> None:
    (across, x), (down, y) = axes.items()
    rows = spread(len(x), _MOST_POINTS)
    rows = rows[np.argsort(-np.hypot(x[rows] - unbiased, y[rows] - unbiased), kind="stable")]
    marks = [
        f"{across} {a:z.3f}, {down.lower()} {b:z.3f}".replace("-", "−") for a, b in zip(x[rows], y[rows], strict=True)
    ]
    scale = {"domain": [unbiased - 0.5, unbiased + 0.5], "clamp": True, "nice": False, "zero": False}
    place = {
        "x": charts.measure("x", title=across, scale=scale),
        "y": charts.measure("y", title=down, scale=scale | {"reverse": not unbiased}),
    }
    colours = np.where(fits.hit[rows], charts.ink("overlap"), charts.ink("b"))
    look = {"color": {"field": "colour", "scale": None}, "size": charts.on_hover(140, 22)}
    once, rule = {"transform": [{"filter": "datum.pick == 0"}]}, {"type": "rule", "color": charts.ink("penalty")}
    cross = {
        "type": "point",
        "shape": "cross",
        "size": 220,
        "opacity": 1,
        "fill": charts.ink("union"),
        "stroke": charts.ink("a"),
    }
    spec = {
        "data": charts.table(x=x[rows], y=y[rows], colour=colours, Point=marks),
        "height": 300,
        "layer": [
            *(
                {**once, "mark": rule, "encoding": {axis: {"datum": unbiased, "type": "quantitative"}}}
                for axis in place
            ),
            charts.pickable({"type": "circle", "opacity": 0.55}, place | look, ["Point"], nearest=True),
            {
                **once,
                "mark": cross,
                "encoding": {
                    axis: {"datum": at, "type": "quantitative"} for axis, at in zip(place, median, strict=True)
                },
            },
        ],
    }
    explorable(across, spec, marks, lambda at: [group("Boxes", view, fits.cases.take(rows[[at]]))], what)
    sample = f"Showing {len(rows):,} of {len(x):,}. " * (len(rows) < len(x))
    shell.caption(f"{sample}The cross is the median of all. Points beyond an edge are drawn on it.")
