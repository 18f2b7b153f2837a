"""One visitor's files and settings, which Inspect and Evaluate share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from iouviz.editing import Ref
from iouviz.errors import InputError
from iouviz.intake import Intake
from iouviz.ui import server
from iouviz.work import Desk, Work, sample_work


@dataclass
class Workspace:
    intake: Intake
    # Boxes that Evaluate sent over and that aren't the files as opened: its example, model B, merged classes.
    guest: Desk | None = None
    iou: float = 0.5
    score: float = 0.0
    protocol: str = "coco"
    image: int | None = None  # None for the worst
    selected: Ref | None = None
    partner: Ref | None = None  # to measure the selected box against, in place of the one that its verdict names
    problem: str | None = None

    @property
    def own(self) -> Desk:
        return self.intake.desk

    @property
    def inspected(self) -> Desk:
        return self.guest or self.own

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Bad input becomes the page's message. If other files were opened, the view starts afresh."""
        self.problem, before = None, self.own.work
        try:
            yield
        except InputError as error:
            self.problem = str(error)
        if self.own.work.inputs is not before.inputs:
            self.guest = self.image = None
            self.select(None)

    def select(self, ref: Ref | None, partner: Ref | None = None) -> None:
        self.selected, self.partner = ref, partner

    def look_at(self, work: Work, ref: Ref) -> None:
        """Have Inspect open on a box. Work other than the visitor's own is shown as a guest."""
        self.guest = None if work is self.own.work else Desk(work)
        self.image = int(work.dataset.side(ref.side).image[ref.row])
        self.select(ref)


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace(Intake(Desk(server.opening_work or sample_work())))
    space: Workspace = st.session_state["workspace"]
    return space
