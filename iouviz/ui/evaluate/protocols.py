"""Why two tools disagree: from this protocol's AP to another's, a rule at a time."""

import html
from dataclasses import replace

import streamlit as st

from iouviz.evaluation.bridge import Step, bridge
from iouviz.evaluation.listing import group
from iouviz.evaluation.reports import figure
from iouviz.palette import Role
from iouviz.ui import charts, shell
from iouviz.ui.evaluate.cases import explorable
from iouviz.ui.evaluate.state import Screen, settings
from iouviz.ui.evaluate.text import figures, heading, signed
from iouviz.ui.evaluate.toolbar import usable_protocols
from iouviz.ui.widgets import Binding


def show(screen: Screen) -> None:
    space, view, waiting = screen
    chosen = settings()
    others = [name for name in usable_protocols(view.study.work) if name != space.protocol]
    if chosen.other_protocol not in others:
        chosen.other_protocol = others[0]
    target = chosen.other_protocol
    left, right = st.columns(2, gap="large")
    with left:
        heading("Why two tools disagree", "The same boxes, with one rule changed at a time.")
        binding = Binding.to(chosen, "other_protocol").buttons()
        st.segmented_control(f"From {space.protocol} to", others, required=True, **binding)
        doing = "Changing one rule at a time"
        start, steps, end = waiting.memo(
            "bridge", (view.study, target), doing, lambda: bridge(view.result, target, waiting)
        )
        roles: list[Role] = ["b" if (step.change or 0) < 0 else "overlap" for step in steps]
        changes, notes = [step.change or 0.0 for step in steps], [signed(step.change) for step in steps]
        spec = charts.bars([step.rule for step in steps], changes, notes, {"title": "Change in AP"}, roles)
        marks = [f"{step.rule.capitalize()}: {step.after}" for step in steps]
        uncut, name = replace(view, score=0.0), "Predictions that then count differently"
        explorable("bridge", spec, marks, lambda at: [group(name, uncut, steps[at].cases)], "a rule")
    with right:
        figures({"start": (f"AP, {space.protocol}", figure(start)), "end": (f"AP, {target}", figure(end))}, "large")
        _rules(space.protocol, target, steps)
        shell.caption(
            "The changes add up to the whole difference. Rules interact, so each share depends on their order."
        )


def _rules(start: str, end: str, steps: list[Step]) -> None:
    def row(tag: str, *cells: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", step.rule, step.before, step.after, figure(step.ap)) for step in steps)
    st.html(f'<table class="rules">{row("th", "Rule", start, end, "AP")}{body}</table>')
