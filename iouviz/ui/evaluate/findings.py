"""What stands between the files and the figures: the doctor's findings, and the mends and filters in force."""

from collections import Counter

import streamlit as st

from iouviz.doctor import Finding
from iouviz.evaluation.progress import tracked
from iouviz.evaluation.reports import figure
from iouviz.evaluation.study import Filters, Study
from iouviz.protocols import PROTOCOLS
from iouviz.ui import shell
from iouviz.ui.evaluate.state import Waiting, settings
from iouviz.work import Desk


def show_findings(model: str, study: Study, listed: list[Finding], desk: Desk, waiting: Waiting) -> None:
    doing = "Trying each mend"
    mended = waiting.memo(
        f"mended_{model}", study, doing, lambda: [study.ap_if_mended(each) for each in tracked(listed, doing, waiting)]
    )

    def apply(finding: Finding) -> None:
        if finding.mend:
            desk.mend(finding)
        else:
            settings().limit = study.limit_needed

    for place, (finding, ap) in enumerate(zip(listed, mended, strict=True)):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"finding_{model}{place}"):
            gain = "" if ap is None else f" Mended, AP goes from {figure(study.result.ap)} to {figure(ap)}."
            (shell.note if finding.severity == "note" else shell.problem)(finding.message + gain)
            if finding.mend or ap is not None:
                st.button("Apply", key=f"apply_{model}{place}", type="primary", on_click=apply, args=(finding,))
            if finding.mend:
                shell.mend_code(finding.mend.code, f"python_{model}{place}")


def show_mends(model: str, study: Study, desk: Desk) -> None:
    if mends := Counter(study.result.history.mends):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            listed = (mend + f" ({count} times)" * (count > 1) for mend, count in mends.items())
            shell.caption(f"Changed since the files were read: {'; '.join(listed)}")
            label = "Undo the last upload" if desk.just_opened else "Undo"
            st.button(label, key=f"undo_{model}", on_click=desk.undo, disabled=not desk.can_undo)


def show_filters(study: Study) -> None:
    chosen = settings()

    def clear() -> None:
        chosen.filters, chosen.limit = Filters(), None

    filters = [*study.result.history.filters]
    if study.rules != PROTOCOLS[study.rules.name]:
        filters.append(f"at most {study.rules.limit:,} predictions of a class on an image")
    if filters:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            shell.caption(f"Filtered: {'; '.join(filters)}")
            st.button("Clear filters", on_click=clear)
