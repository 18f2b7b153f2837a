"""Typing boxes: a number field for each coordinate, pasting, and rereading numbers in another format."""

import streamlit as st

from iouviz.errors import InputError
from iouviz.formats import FORMATS
from iouviz.rounding import fixed
from iouviz.scene import SIDES, Side
from iouviz.ui.playground.state import Playground

_ROLES = {"a": "truth", "b": "prediction"}


def coordinates(state: Playground) -> None:
    for side, column in zip(SIDES, st.columns(2, gap="medium"), strict=True):
        with column, st.container(key=f"fields_{side}", horizontal=True, gap="xsmall", wrap=False):
            _number_fields(state, side)


def _number_fields(state: Playground, side: Side) -> None:
    format, version = state.scene.format, state.field_versions[side]
    keys = [f"{side}_{name}_{version}" for name in format.fields]

    def typed() -> None:
        # A drag in the same rerun has replaced these fields, and wins.
        if state.field_versions[side] == version:
            state.type(side, [st.session_state[key] for key in keys])

    for name, key, number in zip(format.fields, keys, state.numbers(side), strict=True):
        step = 0.01 if format.normalised else 1.0
        st.number_input(f"{side.upper()} {name}", value=number, step=step, format="%.8g", key=key, on_change=typed)


def paste(state: Playground) -> None:
    def pasted(side: Side) -> None:
        if text := st.session_state[f"paste_{side}"].strip():
            state.paste(side, text)
            if not state.problem:
                st.session_state[f"paste_{side}"] = ""

    for side in SIDES:
        label = f"Paste box {side.upper()}, the {_ROLES[side]}"
        st.text_input(label, key=f"paste_{side}", placeholder="10, 20, 30, 40", on_change=pasted, args=(side,))
    st.caption(f"A list, array or tensor in `{state.scene.format.name}`, or a YOLO label line. Press Enter.")


def reread(state: Playground) -> None:
    """Offer each reading of one box's numbers, with the IoU that it would give."""
    side: Side = st.radio(
        "Keep the numbers of", SIDES, index=1, format_func=lambda side: f"box {side.upper()}", horizontal=True
    )
    st.caption("and reread them as…")
    for format in FORMATS.values():
        if format is not state.scene.format and not format.rotated:
            try:
                outcome = f"IoU {fixed(state.scene.reread(side, state.numbers(side), format).overlap.iou)}"
            except InputError:
                outcome = None
            label = f"{format.label} → **{outcome or 'no box'}**"
            st.button(label, disabled=not outcome, type="tertiary", on_click=state.reread, args=(side, format))
