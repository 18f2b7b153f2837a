"""How the figures depend on the IoU threshold and on the score cut."""

from dataclasses import replace
from functools import partial

import streamlit as st

from iouviz.evaluation.curves import counts_by_cut, spread
from iouviz.evaluation.listing import Group, group, outcomes
from iouviz.evaluation.study import View
from iouviz.evaluation.sweep import PRESETS, sweep
from iouviz.ui import charts, shell
from iouviz.ui.evaluate.cases import explorable
from iouviz.ui.evaluate.state import Screen
from iouviz.ui.evaluate.text import heading

_HEIGHT = 290
_MOST_POINTS = 200


def show(screen: Screen) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _sweep(screen)
    with right:
        _cuts(screen.view)
    _presets(screen)


def _sweep(screen: Screen) -> None:
    _, view, waiting = screen
    swept = waiting.memo("sweep", (view.study, view.score), "Sweeping", lambda: sweep(view.result, view.score, waiting))
    thresholds = swept.thresholds.tolist()

    def behind(at: int) -> list[Group]:
        there = replace(view, iou=thresholds[at])
        return [group("Hits lost at the next step", there, swept.lost[at]), *outcomes(there, there.cut)]

    elbow = "The elbow describes the model's boxes. It is not a threshold to pick."
    heading("As the IoU threshold rises", "AP has no elbow here." if swept.elbow is None else elbow)
    layers = [] if swept.elbow is None else charts.upright_rule(swept.elbow, f"Elbow {swept.elbow:g}", low=True)
    if thresholds[0] <= view.iou <= thresholds[-1]:
        layers += charts.upright_rule(view.iou, "Threshold")
    x = charts.measure("IoU", (thresholds[0], thresholds[-1]), title="IoU threshold")
    spec = {
        "data": charts.table(IoU=thresholds, AP=swept.ap, Precision=swept.precision, Recall=swept.recall),
        "height": _HEIGHT,
        "layer": [*layers, *charts.lines(x, {"AP": "overlap", "Precision": "b", "Recall": "a"})],
    }
    marks = [f"IoU {iou:.2f}: AP {ap:.3f}" for iou, ap in zip(thresholds, swept.ap, strict=True)]
    explorable("sweep", spec, marks, behind, "a threshold")


def _cuts(view: View) -> None:
    heading("As the score cut rises", f"At IoU {view.iou:.2f}, with the boxes of all classes together.")
    scores, counts = counts_by_cut(view.at)
    if len(scores) < 2:
        shell.note(
            "There is no cut to choose: " + ("every hit has the same score." if len(scores) else "nothing hits.")
        )
        return
    rows = spread(len(scores), _MOST_POINTS)
    cuts, f1 = scores[rows].tolist(), counts.f1[rows]

    def behind(at: int) -> list[Group]:
        there = replace(view, score=cuts[at])
        return outcomes(there, there.cut)

    layers = charts.upright_rule(view.best.score, f"Best {view.best.score:.3g}", low=True)
    if view.score:
        layers += charts.upright_rule(view.score, "Score cut")
    x = charts.measure("Score", title="Score cut")
    spec = {
        "data": charts.table(Score=cuts, F1=f1, Precision=counts.precision[rows], Recall=counts.recall[rows]),
        "height": _HEIGHT,
        "layer": [*layers, *charts.lines(x, {"F1": "overlap", "Precision": "b", "Recall": "a"})],
    }
    marks = [f"Score cut {cut:.5g}: F1 {value:.3f}" for cut, value in zip(cuts, f1, strict=True)]
    explorable("cuts", spec, marks, behind, "a score cut")


def _presets(screen: Screen) -> None:
    heading("Rules of thumb for the IoU threshold, not standards")
    for preset, column in zip(PRESETS, st.columns(len(PRESETS)), strict=True):
        with column, st.container(gap="xxsmall"):
            with st.container(horizontal=True, gap="xsmall"):
                for iou in dict.fromkeys((preset.low, preset.high)):
                    st.button(f"{preset.name} {iou:g}", on_click=partial(setattr, screen.space, "iou", iou))
            shell.caption(preset.use[0].upper() + preset.use[1:])
