"""Where a visitor is in the lessons. The address bar says so."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from iouviz.errors import InputError
from iouviz.lessons import LESSONS, Place, find_place
from iouviz.ui import shell
from iouviz.ui.learn.contents import contents
from iouviz.ui.learn.quiz import quiz
from iouviz.ui.learn.step import show_step


@dataclass
class Progress:
    solved: set[str] = field(default_factory=set)  # lessons' names
    address: dict[str, str] | None = None  # as last shown

    def follow(self, changes: dict[str, Any]) -> None:
        """Act on what the canvas asks for: a step (or "" for the list), presenter mode, or a tick."""
        self.solved |= {name for name in LESSONS if name in changes.get("solved", ())}
        if "go" in changes:
            address, presenting = changes["go"]
            lesson, _, step = address.partition("/")
            query = {"lesson": lesson, "step": step} | ({"present": "1"} if presenting else {})
            st.query_params.from_dict(query if lesson else {})


def course() -> None:
    """The step or quiz that the address names, or else the list of lessons."""
    progress: Progress = st.session_state.setdefault("progress", Progress())
    asked = st.query_params.to_dict()
    # Before Streamlit 1.69, a link within a page leaves the address bar as it was.
    if progress.address is not None and asked != progress.address:
        st.query_params.from_dict(asked)
    progress.address = asked
    if "quiz" in st.query_params:
        quiz()
    elif place := _linked_place():
        show_step(place, st.query_params.get("present", "0") != "0", progress.follow)
    else:
        contents(progress.solved)


def _linked_place() -> Place | None:
    if "lesson" in st.query_params or "step" in st.query_params:
        try:
            return find_place(st.query_params.to_dict())
        except InputError as error:
            shell.problem(f"That link leads nowhere. {error}")
    return None
