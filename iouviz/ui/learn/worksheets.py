"""The form that makes a worksheet."""

import streamlit as st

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
        # Lists, not typed fields: those are sent only on leaving them, too late for a click straight on the button.
        each = st.selectbox("Exercises on each", range(1, MOST_PER_TOPIC + 1), 1, filter_mode=None, width=130)
        seed = st.selectbox("Seed", range(1, 100), filter_mode=None, width=90)

        def build() -> bytes:
            from iouviz.classroom.worksheet import worksheet

            return worksheet(seed, topics, each)

        name = f"iouviz-worksheet-{seed}.pdf"
        st.download_button(
            "Download PDF", build, name, "application/pdf", key="worksheet", on_click="ignore", disabled=not topics
        )
    if topics:
        count = len(topics) * each
        st.caption(f"{count} exercise{'s' * (count > 1)}, then the answer key. Another seed gives other boxes.")
    else:
        st.caption("Choose at least one topic.")
