"""The form that makes a worksheet."""

import streamlit as st

from iouviz.classroom.dice import LARGEST_SEED
from iouviz.classroom.exercises import MOST_PER_TOPIC, TOPICS


@st.fragment
def worksheets() -> None:
    topics = st.pills(
        "Topics",
        TOPICS,
        format_func=lambda name: TOPICS[name].label,
        selection_mode="multi",
        default=["iou", "formats", "verdicts", "giou"],
        key="worksheet_topics",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        each = st.number_input("Exercises on each", 1, MOST_PER_TOPIC, 2, key="worksheet_each", width=140)
        seed = st.number_input("Seed", 0, LARGEST_SEED, 1, key="worksheet_seed", width=140)

        def build() -> bytes:
            from iouviz.classroom.worksheet import worksheet

            return worksheet(seed, topics, each)

        name = f"iouviz-worksheet-{seed}.pdf"
        st.download_button("Download PDF", build, name, "application/pdf", on_click="ignore", disabled=not topics)
    if topics:
        count = len(topics) * each
        st.caption(f"{count} exercise{'s' * (count > 1)}, then the answer key. Another seed gives other boxes.")
    else:
        st.caption("Choose at least one topic.")
