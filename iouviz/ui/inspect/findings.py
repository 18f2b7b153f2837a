"""The doctor's findings on Inspect: each mend can be previewed, applied and copied."""

from dataclasses import replace

import streamlit as st

from iouviz import editing
from iouviz.doctor import Finding, diagnose
from iouviz.ui import shell
from iouviz.ui.inspect.state import Shot, settings
from iouviz.ui.widgets import memo
from iouviz.ui.workspace import Workspace

_PLACEMENT = {"format", "normalised", "scale", "letterbox", "flip", "offset"}


def findings_for(shot: Shot) -> list[Finding]:
    """What is wrong with the whole set and, failing a cause there, with this image alone."""
    shared = shot.work.findings
    if len(shot.whole.images) == 1 or any(finding.kind in _PLACEMENT for finding in shared):
        return shared
    own = diagnose(shot.whole.on_image(shot.image), shot.photo)
    return [*(_on_image(finding, shot.image) for finding in own if finding.kind in _PLACEMENT), *shared]


def _on_image(finding: Finding, image: int) -> Finding:
    """The other images are healthy, so the mend must leave them alone."""
    finding = finding._replace(message=f"On this image: {finding.message}")
    if (mend := finding.mend) is None:
        return finding
    narrowed = mend._replace(
        apply=lambda dataset: editing.with_image(dataset, image, mend.apply(dataset.on_image(image)))
    )
    return finding._replace(mend=narrowed)


def previewed(shot: Shot, findings: list[Finding]) -> Shot:
    """The image as the mend on show would leave it."""
    mend = next((finding.mend for finding in findings if finding.message == settings().previewing), None)
    if mend is None:
        return shot
    return memo("preview", (shot, mend), lambda: Shot(replace(shot.work, dataset=mend.apply(shot.whole)), shot.image))


def show_findings(space: Workspace, findings: list[Finding]) -> None:
    chosen = settings()

    def preview(finding: Finding) -> None:
        chosen.previewing = None if chosen.previewing == finding.message else finding.message
        space.select(None)

    def apply(finding: Finding) -> None:
        chosen.previewing = None
        space.inspected.mend(finding)
        space.select(None)

    for place, finding in enumerate(findings):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"finding_{place}"):
            (shell.note if finding.severity == "note" else shell.problem)(finding.message)
            if finding.mend:
                label = "End preview" if chosen.previewing == finding.message else "Preview"
                st.button(label, key=f"preview_{place}", on_click=preview, args=(finding,))
                st.button("Apply", key=f"apply_{place}", type="primary", on_click=apply, args=(finding,))
                shell.mend_code(finding.mend.code, f"python_{place}")
