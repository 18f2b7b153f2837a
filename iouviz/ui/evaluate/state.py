"""What Evaluate remembers, and what each of its tabs is given."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import streamlit as st

from iouviz.evaluation.listing import Listing
from iouviz.evaluation.study import Filters, Study, View
from iouviz.ui.widgets import memo
from iouviz.ui.workspace import Workspace

T = TypeVar("T")

_PATIENCE = 0.25  # seconds before progress is worth showing, and between its steps


@dataclass
class Settings:
    tab: str = "Overview"
    filters: Filters = field(default_factory=Filters)
    limit: int | None = None  # in place of the protocol's own
    curve_class: str | None = None
    slicing: str = "size"
    other_protocol: str = "voc12"
    listing: Listing | None = None  # the cases on show
    listed_from: Study | None = None
    group: int = 0
    first_case: int = 0
    picks: int = 0


def settings() -> Settings:
    held: Settings = st.session_state.setdefault("evaluate", Settings())
    return held


class Waiting:
    """The page's one progress bar. It floats, so nothing moves as it comes and goes."""

    def __init__(self, *, slow: bool) -> None:
        self._place, self._slow, self._due = st.container(key="waiting").empty(), slow, 0.0

    def __call__(self, share: float, doing: str) -> None:
        if time.monotonic() >= self._due:
            self._place.progress(share, f"{doing}…")
            self._due = time.monotonic() + _PATIENCE

    def memo(self, name: str, key: object, doing: str, compute: Callable[[], T]) -> T:
        """As `memo`, with the bar on show from the start if the data set is large."""

        def watched() -> T:
            self._due = 0.0 if self._slow else time.monotonic() + _PATIENCE
            self(0.0, doing)
            try:
                return compute()
            finally:
                self._place.empty()

        return memo(f"evaluate_{name}", key, watched)


def forget_results() -> None:
    """Each holds on to the study that it came from, and with it a data set's overlaps."""
    for key in [key for key in st.session_state if str(key).startswith("memo_evaluate_")]:
        del st.session_state[key]


class Screen(NamedTuple):
    space: Workspace
    view: View
    waiting: Waiting
