"""The list of lessons, with the quiz and the worksheets after them."""

from collections.abc import Collection

import streamlit as st

from iouviz.lessons import LESSONS, Place
from iouviz.ui import shell
from iouviz.ui.learn.worksheets import worksheets

# A card's link is stretched over the whole card.
_STYLE = """<style>
.st-key-lessons { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: 0.75rem; }
.st-key-lessons > * { align-self: stretch; }
[class*="st-key-card_"] { position: relative; height: 100%; gap: 0.2rem; }
[class*="st-key-card_"]:is(:hover, :focus-within) { border-color: var(--ink-a); }
[class*="st-key-card_"] :has(a) { position: static; }
[class*="st-key-card_"] a { position: static; margin: 0; padding: 0; background: none !important; }
[class*="st-key-card_"] a::after { content: ""; position: absolute; z-index: 1; inset: 0; }
[class*="st-key-card_"] a p { font-size: 1.1rem; white-space: normal; }
</style>"""


def contents(solved: Collection[str]) -> None:
    st.html(_STYLE)
    st.markdown("Each lesson is a few steps with a picture to play with, and ends in a challenge.")
    with st.container(key="lessons"):
        for number, lesson in enumerate(LESSONS.values(), 1):
            title = f"**{number}. {lesson.title}**{' ✓ solved' * (lesson.name in solved)}"
            _card(lesson.name, title, lesson.summary, Place(lesson, lesson.steps[0]).query)
        _card(
            "quiz", "**Guess the IoU**", "Train your eye. The same link gives a class the same rounds.", {"quiz": "1"}
        )
    worksheets()


def _card(name: str, title: str, summary: str, query: dict[str, str]) -> None:
    with st.container(key=f"card_{name}", border=True):
        st.page_link(shell.PAGES["Learn"], label=title, query_params=query)
        st.text(summary)
