"""Where a visitor is in the lessons. The address bar says so, and the session remembers it while they are away."""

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
    query: dict[str, str] = field(default_factory=dict)  # of the step last shown; empty on the list
    solved: set[str] = field(default_factory=set)  # lessons' names

    def follow(self, changes: dict[str, Any]) -> None:
        """Act on what the canvas asks for: a step (or "" for the list), presenter mode, or a tick."""
        self.solved |= {name for name in LESSONS if name in changes.get("solved", ())}
        if "go" in changes:
            address, presenting = changes["go"]
            lesson, _, step = address.partition("/")
            self.query = {"lesson": lesson, "step": step} if lesson else {}
            st.query_params.from_dict(self.query | ({"present": "1"} if lesson and presenting else {}))


def course() -> None:
    """The step or quiz that the address names, or else the list of lessons."""
    progress: Progress = st.session_state.setdefault("progress", Progress())
    # Streamlit forgets the canvas on other pages, so without it a bare address is a return rather than a way out.
    if not st.query_params and progress.query and "learn_canvas" not in st.session_state:
        st.query_params.from_dict(progress.query)
    if "quiz" in st.query_params:
        progress.query = {}
        quiz()
    elif place := _linked_place():
        progress.query = place.query
        show_step(place, st.query_params.get("present", "0") != "0", progress.follow)
    else:
        progress.query = {}
        contents(progress.solved)


def _linked_place() -> Place | None:
    if "lesson" in st.query_params or "step" in st.query_params:
        try:
            return find_place(st.query_params.to_dict())
        except InputError as error:
            shell.problem(f"That link leads nowhere. {error}")
    return None
