"""The first screen: the headline figures and the precision-recall curve."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from iouviz.evaluation.curves import class_curve, mean_curve
from iouviz.evaluation.listing import group, outcomes
from iouviz.evaluation.reports import figure
from iouviz.evaluation.study import View
from iouviz.formats import Floats
from iouviz.protocols import describe
from iouviz.ui import charts, shell
from iouviz.ui.evaluate.cases import explorable, list_cases
from iouviz.ui.evaluate.state import Screen, settings
from iouviz.ui.evaluate.text import figures, heading
from iouviz.ui.widgets import Binding

_MOST_POINTS = 300


def show(screen: Screen) -> None:
    left, right = st.columns([2, 3], gap="large")
    with right:
        _curve(screen.view)
    with left:
        _standard_figures(screen.view)
        _at_the_cut(screen)


def _standard_figures(view: View) -> None:
    study = view.study
    (_, ap), *others = study.metrics.items()
    if study.work.example:
        shell.note("This example is simulated. Open files to score your own.")
    thresholds = describe(study.rules)["thresholds"].replace("at or above ", "").partition(",")[0]
    main = {"AP": (f"AP, {study.rules.name}: {thresholds}", figure(ap))}
    figures(main | {"at": (f"AP at IoU {view.iou:.2f}", figure(view.at.ap))}, "large")
    figures({name: (name, figure(value)) for name, value in others}, "small")


def _at_the_cut(screen: Screen) -> None:
    view = screen.view
    counts, best = view.cut.overall, view.best
    heading(f"At IoU {view.iou:.2f}, " + (f"from score {view.score:g}" if view.score else "with no score cut"))
    shares = {"Precision": counts.precision, "Recall": counts.recall, "F1": counts.f1, "Mean IoU": view.mean_iou}
    figures({name: (name, figure(value)) for name, value in shares.items()}, "medium")
    tally = f"{counts.hits:,} hits, {counts.false:,} false, {counts.missed:,} missed"
    st.button(
        tally, type="tertiary", icon=":material/list:", on_click=lambda: list_cases(tally, outcomes(view, view.cut))
    )
    if best.score > 0 and view.result.dataset.predictions.score is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            shell.caption(f"The best score cut is {best.score:.5g}, with F1 {figure(best.overall.f1)}.")
            use = partial(setattr, screen.space, "score", best.score)
            st.button("Use it", on_click=use, disabled=view.score == best.score)


def _curve(view: View) -> None:
    chosen, names = settings(), view.result.class_names
    labels = {names[label]: label for label in np.flatnonzero(view.result.matcher.totals).tolist()}
    if chosen.curve_class not in labels:
        chosen.curve_class = None
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(f"Precision and recall at IoU {view.iou:.2f}", "Select any point, bar or cell to list its boxes.")
        binding = Binding.to(chosen, "curve_class").select(labels, clearable=True)
        st.selectbox("Class", placeholder="Mean of all classes", label_visibility="collapsed", width=210, **binding)
    uncut = replace(view, score=0.0)  # the curve takes every prediction
    if chosen.curve_class is None:
        curve = mean_curve(view.at)
        points = zip(curve.recall.tolist(), curve.precision.tolist(), strict=True)
        marks = [f"Recall {recall:.2f}, mean precision {precision:.3f}" for recall, precision in points]
        spec = _chart(curve.recall, curve.precision, curve.precision, marks)
        explorable("curve", spec, marks, lambda at: [group("Hits that reach it", uncut, curve.cases(at))], "a point")
    else:
        _class_curve(view, uncut, labels[chosen.curve_class])


def _class_curve(view: View, uncut: View, label: int) -> None:
    curve = class_curve(view.at, label)
    if not len(rows := curve.corners(_MOST_POINTS)):
        shell.note("No prediction of this class counts, so it has no curve.")
        return
    recall, precision = curve.recall[rows], curve.precision[rows]
    points = zip(recall, precision, curve.score[rows], strict=True)
    marks = ["Recall {:.3f}, precision {:.3f}, score {:.3g}".format(*point) for point in points]
    spec = _chart(recall, precision, curve.envelope[rows], marks)
    if view.score:
        spec["layer"][:0] = charts.upright_rule(float(view.cut.by_class.recall[label]), "Score cut")
    stretches = np.split(np.arange(rows[-1] + 1), rows + 1)
    name = "Predictions since the point before"
    explorable("curve", spec, marks, lambda at: [group(name, uncut, curve.cases.take(stretches[at]))], "a point")


def _chart(recall: Floats, precision: Floats, envelope: Floats, marks: list[str]) -> charts.Spec:
    """Only its data changes with the threshold, so the browser redraws it without building it anew."""
    colour, x, y = charts.ink("overlap"), charts.measure("Recall", (0, 1)), charts.measure("Precision", (0, 1))
    area = {"type": "area", "color": colour, "opacity": 0.15}
    line = {"type": "line", "color": colour, "strokeWidth": 3, "strokeJoin": "round"}
    dot = {"x": x, "y": y, "opacity": charts.on_hover(1, 0)}
    return {
        "data": charts.table(Recall=recall, Precision=precision, envelope=envelope, Point=marks),
        "height": 330,
        "layer": [
            {"mark": area, "encoding": {"x": x, "y": y | {"field": "envelope", "title": "Precision", "stack": None}}},
            {"mark": line, "encoding": {"x": x, "y": y, "order": {"field": "pick"}}},
            charts.pickable({"type": "circle", "size": 140, "color": colour}, dot, ["Point"], nearest=True),
        ],
    }
