"""The figures for parts of the data set."""

import streamlit as st

from iouviz.evaluation.curves import cut_at
from iouviz.evaluation.listing import Group, outcomes
from iouviz.evaluation.reports import figure
from iouviz.evaluation.slices import MOST_VALUES, sliced, slices, slicings
from iouviz.ui import charts, shell
from iouviz.ui.evaluate.cases import explorable
from iouviz.ui.evaluate.state import Screen, settings
from iouviz.ui.evaluate.text import heading
from iouviz.ui.widgets import Binding

_MOST_BARS = MOST_VALUES + 2  # so only classes are ever too many


def show(screen: Screen) -> None:
    _, view, waiting = screen
    chosen, result = settings(), view.result
    ways = waiting.memo("slicings", view.study, "Slicing", lambda: slicings(result.dataset))
    if chosen.slicing not in ways:
        chosen.slicing = ways[0]
    by = chosen.slicing
    left, right = st.columns([1, 3], gap="large")
    with left:
        st.selectbox("Slice by", **Binding.to(chosen, "slicing").select(ways))
        shell.caption("To merge classes, ignore class or leave out small truths, use Filter.")
        if by.startswith("box: "):
            shell.caption("A false positive has no truth to take this from, so it counts against every slice.")
    rows = waiting.memo("slices", (view.study, by, view.iou), "Slicing", lambda: slices(result, by, view.iou, waiting))
    if by == "class":
        rows = sorted(rows, key=lambda row: row.ap or 0)
    drawn = rows[:_MOST_BARS]

    def behind(at: int) -> list[Group]:
        return outcomes(view, cut_at(sliced(result, by, rows[at].name).at(view.iou), view.score))

    with right:
        part = f" The {len(drawn)} lowest of {len(rows):,}; the menu has them all." * (len(drawn) < len(rows))
        heading(f"AP at IoU {view.iou:.2f}, by {by}", f"The whole set has {figure(view.at.ap)}.{part}")
        notes = [f"{figure(row.ap)} on {len(row.cases):,} truths" for row in drawn]
        x = {"title": "AP", "scale": {"domain": [0, 1]}}
        spec = charts.bars(
            [row.name for row in drawn], [row.ap or 0 for row in drawn], notes, x, ["overlap"] * len(drawn)
        )
        marks = [
            f"{row.name}: AP {figure(row.ap)}, recall {row.recall:.3f}, mean IoU {figure(row.mean_iou)}" for row in rows
        ]
        explorable("slices", spec, marks, behind, "a slice")
