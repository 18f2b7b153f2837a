"""What every page has: its title, the menu, and messages that show users' text as text."""

import base64
import html
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import streamlit as st

from iouviz.errors import InputError
from iouviz.palette import COLOURS
from iouviz.paths import ASSETS
from iouviz.ui import server
from iouviz.ui.canvas import INK_CSS

PAGES = {
    "Playground": "app.py",
    "Learn": "pages/Learn.py",
    "Inspect": "pages/Inspect.py",
    "Evaluate": "pages/Evaluate.py",
}


@cache
def _style() -> str:
    inks = "".join(f"--ink-{role}: {ink.css};" for role, ink in COLOURS.items())
    sheet = Path(__file__).with_name("shell.css").read_text(encoding="utf-8")
    return f"<style>.stApp {{{inks}}}{INK_CSS}{sheet}</style>"


@contextmanager
def page(title: str) -> Iterator[None]:
    """Frame a page. Bad input that the page doesn't handle ends it with a message, never a traceback."""
    st.set_page_config(f"{title} · iouviz", str(ASSETS / "icon.svg"), layout="wide")
    if not st.session_state.get("arrived"):
        st.session_state["arrived"] = True
        # Someone who named files on the command line came to see them.
        if server.opening_work and title == "Playground" and not st.query_params:
            st.switch_page(PAGES["Inspect"])
    st.html(_style())
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(f'<h1 class="brand">iouviz <small>{title}</small></h1>', width="content")
        for name, script in PAGES.items():
            st.page_link(script, label=name)
    try:
        yield
    except InputError as error:
        problem(str(error))


def problem(message: str) -> None:
    """Something that the person must put right. Unlike `st.error`, it renders no Markdown."""
    st.html(f'<div class="notice ink-b" role="alert"><p>{html.escape(message)}</p></div>')


def note(message: str) -> None:
    """Something worth knowing. Unlike `st.info`, it renders no Markdown."""
    st.html(f'<div class="notice ink-a" role="status"><p>{html.escape(message)}</p></div>')


def caption(text: str) -> None:
    """Small print. Unlike `st.caption`, it renders no Markdown."""
    st.html(f'<p class="caption">{html.escape(text)}</p>')


def picture(jpeg: bytes, description: str) -> None:
    """A small picture inside the page. `st.image` would give it a URL that any visitor could read."""
    source = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    st.html(f'<img class="picture" src="{source}" alt="{html.escape(description)}">')
