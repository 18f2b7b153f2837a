"""Evaluate's own part of the toolbar: the protocol, the filters and the reports."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from iouviz.evaluation.html_report import html_report
from iouviz.evaluation.reports import csv_report, json_report
from iouviz.evaluation.result import Evaluation, distinct_names
from iouviz.evaluation.study import View
from iouviz.protocols import PROTOCOLS, Protocol, protocol_of
from iouviz.ui import shell
from iouviz.ui.evaluate.state import settings
from iouviz.ui.widgets import Binding, menu
from iouviz.ui.workspace import Workspace
from iouviz.work import Work

_REPORTS: dict[str, Callable[[Evaluation], bytes]] = {"html": html_report, "csv": csv_report, "json": json_report}


def usable_protocols(work: Work) -> list[str]:
    """Boxes that are fractions of an unknown size have no pixels to add 1 to."""
    return [name for name, rules in PROTOCOLS.items() if not (rules.inclusive and work.dataset.truth.normalised)]


def protocol(space: Workspace, work: Work) -> Protocol:
    names = usable_protocols(work)
    if space.protocol not in names:
        space.protocol = names[0]
    st.selectbox("Protocol", width=140, **Binding.to(space, "protocol").select(names))
    rules = protocol_of(space.protocol)
    return protocol_of(rules, limit=settings().limit) if rules.limit else rules


def filters(work: Work, rules: Protocol) -> None:
    chosen = settings()

    def binding(name: str) -> dict[str, Any]:
        def change(value: Any) -> None:
            chosen.filters = chosen.filters._replace(**{name: value})

        return Binding(name, getattr(chosen.filters, name), change).field()

    contents = menu("Filter")
    if not contents.open:
        return
    with contents:
        unsized = work.dataset.truth.normalised
        label = "Leave out truths below this area, in px²" + " (needs the image size)" * unsized
        st.number_input(label, 0.0, step=64.0, format="%g", disabled=unsized, **binding("minimum_area"))
        st.toggle("Ignore class", **binding("ignore_class"))
        _merging(work)
        if rules.limit:
            label = "Most predictions of a class on an image"
            st.number_input(label, 1, step=100, **Binding.to(chosen, "limit")._replace(value=rules.limit).field())


def _merging(work: Work) -> None:
    chosen = settings()
    merges, ignored = chosen.filters.merges, chosen.filters.ignore_class

    def merge() -> None:
        chosen.filters = chosen.filters._replace(merges=(*merges, tuple(st.session_state["merging"])))
        st.session_state["merging"] = []

    taken = {name for group in merges for name in group}
    free = [name for name in distinct_names(work.dataset.classes) if name not in taken]
    picked = st.multiselect("Classes to count as one", free, key="merging", disabled=ignored)
    st.button("Merge", on_click=merge, disabled=len(picked) < 2 or ignored)


def export(view: View) -> None:
    def report(kind: str) -> bytes:
        return _REPORTS[kind](view.alone if at_threshold else view.result)

    with st.popover("Export"):
        shell.caption("Each report states its protocol, thresholds, files, filters and mends.")
        if view.study.work.rival is not None:
            shell.caption("It covers model A. The comparison with B is under Two models.")
        label = f"Score at IoU {view.iou:g} alone, in place of the protocol's thresholds"
        at_threshold = st.checkbox(label, key="report_at_threshold")
        with st.container(horizontal=True):
            for kind in _REPORTS:
                make = partial(report, kind)
                st.download_button(kind.upper(), make, f"evaluation.{kind}", key=f"report_{kind}", on_click="ignore")
