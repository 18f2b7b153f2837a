"""Ties Streamlit's widgets to state that lives elsewhere, and so outlasts a change of page."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Keyword arguments that make a widget show `value`, and pass the person's changes to `on_change`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}
