"""Headings and figures. Users' text stays text in them."""

import html
from collections.abc import Mapping

import streamlit as st

from iouviz.rounding import fixed


def heading(title: str, note: str = "") -> None:
    st.html(f'<h2 class="heading">{html.escape(title)}</h2><p class="caption">{html.escape(note)}</p>')


def figures(values: Mapping[str, tuple[str, str]], size: str) -> None:
    """Each figure's label and text, under its test id. `size` is a class in evaluate.css."""
    items = "".join(
        f'<div><dt>{html.escape(label)}</dt><dd data-testid="figure-{name}">{html.escape(text)}</dd></div>'
        for name, (label, text) in values.items()
    )
    st.html(f'<dl class="figures {size}">{items}</dl>')


def signed(value: float | None) -> str:
    """A change. One too slight for three decimals still shows its direction."""
    if value is None:
        return "–"
    return (
        "0" if abs(value) < 1e-12 else ("+" if value > 0 else "−") + fixed(abs(value), 3 if abs(value) >= 5e-4 else 5)
    )
