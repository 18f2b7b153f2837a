"""What the pages' charts share."""

import streamlit as st

from iouviz.palette import COLOURS, Role


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def ink(role: Role) -> str:
    """A concept's colour in the visitor's theme."""
    return COLOURS[role].dark if is_dark() else COLOURS[role].light
