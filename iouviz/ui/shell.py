"""What every page has: its title, the menu, and messages that show users' text as text."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import streamlit as st

from iouviz.errors import InputError
from iouviz.links import to_query
from iouviz.palette import COLOURS
from iouviz.paths import ASSETS
from iouviz.photos import data_url
from iouviz.scene import Scene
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


@cache
def _script() -> str:
    return f"<script>{Path(__file__).with_name('shell.js').read_text(encoding='utf-8')}</script>"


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
    st.html(_script(), unsafe_allow_javascript=True)
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(f'<h1 class="brand">iouviz <small>{title}</small></h1>', width="content")
        for name, script in PAGES.items():
            st.page_link(script, label=name, query_params=None if name == title else _addresses().get(name))
    try:
        yield
    except InputError as error:
        problem(str(error))
    _addresses()[title] = st.query_params.to_dict()


def _addresses() -> dict[str, dict[str, str]]:
    """Where the visitor left each page. The menu leads back there, in one step of the browser's history."""
    addresses: dict[str, dict[str, str]] = st.session_state.setdefault("addresses", {"Playground": to_query(Scene())})
    return addresses


def problem(message: str) -> None:
    """Something that the person must put right. Unlike `st.error`, it renders no Markdown."""
    st.html(f'<div class="notice ink-b" role="alert"><p>{html.escape(message)}</p></div>')


def note(message: str) -> None:
    """Something worth knowing. Unlike `st.info`, it renders no Markdown."""
    st.html(f'<div class="notice ink-a" role="status"><p>{html.escape(message)}</p></div>')


def caption(text: str) -> None:
    """Small print. Unlike `st.caption`, it renders no Markdown."""
    st.html(f'<p class="caption">{html.escape(text)}</p>')


def mend_code(code: str, key: str) -> None:
    with st.popover("Python", key=key):
        st.code(code, wrap_lines=True)
        st.caption("`boxes` holds one image's corners, N × 4; the image is `w` × `h` pixels.")


def picture(jpeg: bytes, description: str) -> None:
    """A small picture inside the page. `st.image` would give it a URL that any visitor could read."""
    st.html(f'<img class="picture" src="{data_url(jpeg)}" alt="{html.escape(description)}">')
