"""Lays Inspect out, and computes each thing on it once."""

import streamlit as st

from iouviz.protocols import protocol_of
from iouviz.ui import shell
from iouviz.ui.files.opening import open_files
from iouviz.ui.files.status import attention, how_read
from iouviz.ui.inspect import toolbar
from iouviz.ui.inspect.edit_bar import edit_bar
from iouviz.ui.inspect.export import export
from iouviz.ui.inspect.findings import findings_for, previewed, show_findings
from iouviz.ui.inspect.matrix import matrix
from iouviz.ui.inspect.nms import nms_bar, score_histogram, suppressed
from iouviz.ui.inspect.picture import partner_of, picture
from iouviz.ui.inspect.rows import verdict_sheet
from iouviz.ui.inspect.state import Shot, settings
from iouviz.ui.widgets import memo
from iouviz.ui.workspace import Workspace
from iouviz.verdicts import judge


def inspect(space: Workspace) -> None:
    work, view = space.inspected.work, settings().view
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small", key="toolbar"):
        open_files(space)
        if work.dataset.truth.normalised and protocol_of(space.protocol).inclusive:
            space.protocol = "coco"  # there are no pixels to add 1 to
        image = toolbar.image_picker(space, work)
        toolbar.thresholds(space, work)
        toolbar.view_options(work)
        actual = memo("shot", (work, image), lambda: Shot(work, image))
        findings = memo("findings", actual, lambda: findings_for(actual))
        shot = previewed(actual, findings)
        rules = (space.iou, space.score, space.protocol)
        verdicts = memo("verdicts", (shot, rules), lambda: judge(shot.dataset, *rules))
        export(shot, verdicts)

    # One container, so that messages coming and going don't rebuild the canvas below them.
    with st.container(gap="xsmall", key="messages"):
        if space.guest:
            _guest_banner(space)
        attention(space, work)
        if space.intake.question:
            return
        show_findings(space, findings)
        if classes := settings().classes:
            shell.caption(f"Showing only: {', '.join(classes)}")

    inclusive, short = verdicts.protocol.inclusive, bool(findings or space.guest or classes)
    if view == "Matrix":
        matrix(space, shot, verdicts)
        edit_bar(space, shot, space.partner, editable=shot is actual)
    elif view == "NMS":
        outcome, sheet = suppressed(shot, verdicts)
        picture(space, shot, sheet, inclusive=False, editable=False, short=short)
        nms_bar(space, shot, partner_of(space, shot, sheet))
        score_histogram(shot, outcome)
    else:
        sheet = memo("sheet", verdicts, lambda: verdict_sheet(shot, verdicts))
        picture(space, shot, sheet, inclusive=inclusive, editable=shot is actual, short=short)
        edit_bar(space, shot, partner_of(space, shot, sheet), editable=shot is actual)
    how_read(work)
    if space.protocol != "coco":
        shell.caption(f"Matched by the {space.protocol} rules, as chosen on Evaluate.")


def _guest_banner(space: Workspace) -> None:
    def leave() -> None:
        space.guest = space.image = None
        space.select(None)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        shell.note(f"{space.inspected.work.example} Edits here don't change your files.")
        st.button("Back to my files" if not space.own.work.example else "Back to the sample", on_click=leave)
