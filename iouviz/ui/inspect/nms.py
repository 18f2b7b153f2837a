"""Inspect's NMS view: its settings, and a histogram of the scores that it drops."""

import numpy as np
import streamlit as st

from iouviz.editing import Ref
from iouviz.suppression import METHODS, Suppression, suppress, truths_lost
from iouviz.ui.charts import ink
from iouviz.ui.inspect.edit_bar import open_pair
from iouviz.ui.inspect.rows import Sheet, suppression_sheet
from iouviz.ui.inspect.state import Shot, settings
from iouviz.ui.widgets import Binding, memo
from iouviz.ui.workspace import Workspace
from iouviz.verdicts import Verdicts


def suppressed(shot: Shot, verdicts: Verdicts) -> tuple[Suppression, Sheet]:
    chosen = settings()

    def run() -> tuple[Suppression, Sheet]:
        floor = max(verdicts.score, 0.001)  # soft NMS drops what it takes below the score cut
        outcome = suppress(shot.dataset, chosen.nms_method, chosen.nms_threshold, sigma=chosen.nms_sigma, floor=floor)
        lost = {int(row): int(verdicts.truths.prediction[row]) for row in truths_lost(verdicts, outcome)}
        return outcome, suppression_sheet(shot, outcome, lost, chosen)

    return memo("nms", (verdicts, chosen.nms_method, chosen.nms_threshold, chosen.nms_sigma, chosen.nms_after), run)


def nms_bar(space: Workspace, shot: Shot, partner: Ref | None) -> None:
    chosen = settings()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        binding = Binding.to(chosen, "nms_method").buttons()
        st.segmented_control("NMS", METHODS, required=True, format_func=lambda name: METHODS[name].label, **binding)
        if METHODS[chosen.nms_method].soft:
            binding = Binding.to(chosen, "nms_sigma").field()
            st.slider("Sigma: smaller lowers scores more", 0.01, 1.0, step=0.01, width=240, **binding)
        else:
            binding = Binding.to(chosen, "nms_threshold").field()
            st.slider("Drop above an overlap of", 0.0, 1.0, step=0.01, width=240, **binding)
        binding = Binding.to(chosen, "nms_after").buttons()
        when = {False: "Before", True: "After"}
        st.segmented_control("Show the boxes", when, required=True, format_func=when.__getitem__, **binding)
        open_pair(space, shot, space.selected, partner)


def score_histogram(shot: Shot, outcome: Suppression) -> None:
    before = shot.dataset.predictions.scores
    if not len(before):
        return
    edges = np.linspace(min(0, before.min()), max(1, before.max()), 21)
    groups = {"before NMS": before, "after NMS": outcome.scores[outcome.kept]}
    bars = [
        {"from": low, "to": high, "predictions": count, "when": when}
        for when, scores in groups.items()
        for low, high, count in zip(
            edges.tolist(), edges[1:].tolist(), np.histogram(scores, edges)[0].tolist(), strict=False
        )
    ]
    colours = {"domain": list(groups), "range": [ink("penalty"), ink("b")]}
    encoding = {
        "x": {"field": "from", "type": "quantitative", "bin": "binned", "title": "Score"},
        "x2": {"field": "to"},
        "y": {
            "field": "predictions",
            "type": "quantitative",
            "stack": None,
            "title": "Predictions",
            "axis": {"tickMinStep": 1},
        },
        "color": {"field": "when", "scale": colours, "legend": {"title": None, "orient": "top"}},
        "opacity": {"field": "when", "scale": {"domain": list(groups), "range": [0.35, 1]}, "legend": None},
    }
    st.vega_lite_chart({"data": {"values": bars}, "mark": "bar", "encoding": encoding, "height": 240})
