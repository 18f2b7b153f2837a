"""Lays Evaluate out. Only the open tab is computed."""

from pathlib import Path

import streamlit as st

from iouviz.errors import InputError
from iouviz.evaluation.study import Study, View, simulated_work
from iouviz.ui import shell
from iouviz.ui.evaluate import classes, errors, models, overview, protocols, slices, thresholds, toolbar
from iouviz.ui.evaluate.cases import case_list
from iouviz.ui.evaluate.findings import show_filters, show_findings, show_mends
from iouviz.ui.evaluate.state import Screen, Waiting, forget_results, settings
from iouviz.ui.files.opening import open_files
from iouviz.ui.files.status import attention, how_read
from iouviz.ui.inspect.toolbar import thresholds as sliders
from iouviz.ui.widgets import Binding, memo
from iouviz.ui.workspace import Workspace
from iouviz.work import Work

_TABS = {
    "Overview": overview.show,
    "Classes": classes.show,
    "Thresholds": thresholds.show,
    "Errors": errors.show,
    "Slices": slices.show,
    "Two models": models.show,
    "Protocols": protocols.show,
}
_MANY_BOXES = 100_000


def evaluate(space: Workspace) -> None:
    work = simulated_work() if space.own.work.example else space.own.work
    st.html(Path(__file__).with_name("evaluate.css"))
    bar = st.container(horizontal=True, vertical_alignment="bottom", gap="small", key="toolbar")
    with bar:
        open_files(space, slots=("truth", "predictions", "rival"))
        sliders(space, work)
        rules = toolbar.protocol(space, work)
        toolbar.filters(work, rules)
    messages, body = st.container(gap="xsmall", key="messages"), st.container()
    how_read(work)
    waiting = Waiting(slow=len(work.dataset.truth) + len(work.dataset.predictions) > _MANY_BOXES)
    with messages:
        attention(space, work)

    def score() -> Study:
        forget_results()
        return Study(work, rules, filters, waiting)

    filters = settings().filters
    study = waiting.memo("study", (work, rules, filters), "Matching", score)
    view = memo("evaluate_view", (study, space.iou, space.score), lambda: View(study, space.iou, space.score))
    with bar:
        toolbar.export(view)
    with messages:
        show_findings("a", study, study.result.findings, space.own, waiting)
        show_mends("a", study, space.own)
        show_filters(study)
        if lack := _lack(work, study):
            shell.note(lack)
    if study.result.ap is not None:
        with body:
            _tabs(Screen(space, view, waiting))
    case_list(space, study)


def _lack(work: Work, study: Study) -> str | None:
    truths, predictions = len(work.dataset.truth), len(work.dataset.predictions)
    if not truths:
        return f"There is no truth to score against. Add it under Open files. Predictions so far: {predictions:,}."
    if study.result.ap is None:
        return "Every truth is ignored, as a crowd, as difficult or by a filter, so there is nothing to score."
    return None if predictions else "There are no predictions, so every truth is missed. Add them under Open files."


def _tabs(screen: Screen) -> None:
    for tab, show in zip(st.tabs(list(_TABS), **Binding.to(settings(), "tab").bare()), _TABS.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    show(screen)
                except InputError as error:
                    shell.problem(str(error))
