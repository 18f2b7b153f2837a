"""The form that makes a worksheet."""

from dataclasses import dataclass, field

import streamlit as st

from iouviz.classroom.exercises import MOST_PER_TOPIC, TOPICS
from iouviz.rounding import counted
from iouviz.ui.widgets import Binding


@dataclass
class Choices:
    topics: list[str] = field(default_factory=lambda: ["iou", "formats", "verdicts", "giou"])
    each: int = 2
    seed: int = 1


@st.fragment
def worksheets() -> None:
    section = st.expander("Printable worksheets", key="worksheets", on_change="rerun")
    if section.open:
        with section:
            _form(st.session_state.setdefault("worksheet_choices", Choices()))


def _form(chosen: Choices) -> None:
    def build() -> bytes:
        from iouviz.classroom.worksheet import worksheet

        return worksheet(chosen.seed, chosen.topics, chosen.each)

    binding = Binding.to(chosen, "topics").buttons()
    st.pills("Topics", TOPICS, format_func=lambda name: TOPICS[name].label, selection_mode="multi", **binding)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Lists, not typed fields: those are sent only on leaving them, too late for a click straight on the button.
        binding = Binding.to(chosen, "each").select(range(1, MOST_PER_TOPIC + 1))
        st.selectbox("Exercises on each", filter_mode=None, width=130, **binding)
        st.selectbox("Seed", filter_mode=None, width=90, **Binding.to(chosen, "seed").select(range(1, 100)))
        name = f"iouviz-worksheet-{chosen.seed}.pdf"
        st.download_button("Download PDF", build, name, key="worksheet", on_click="ignore", disabled=not chosen.topics)
    if count := len(chosen.topics) * chosen.each:
        st.caption(f"{counted(count, 'exercise')}, then the answer key. Another seed gives other boxes.")
    else:
        st.caption("Choose at least one topic.")
