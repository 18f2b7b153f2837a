"""Ties Streamlit's widgets to state that lives elsewhere, and so outlasts a change of page."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Keyword arguments that make a widget show `value`, and pass the person's changes to `on_change`.

    If the value or the options may change while the person is doing something else, change `key` with them: otherwise
    the browser's old value can arrive late and pass for a change.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def memo(name: str, key: object, compute: Callable[[], T]) -> T:
    """This visitor's last result of that name, computed again only when `key` differs.

    Unlike `st.cache_data` it hashes and copies nothing, and is never shared between visitors.
    """
    held: tuple[object, T] | None = st.session_state.get(f"memo_{name}")
    if held is None or held[0] != key:
        held = st.session_state[f"memo_{name}"] = key, compute()
    return held[1]
