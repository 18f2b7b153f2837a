"""The live canvas as a Streamlit component. The browser draws and handles input; every formula is traced Python."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from iouviz.formats import Size
from iouviz.geometry import Box, enclose
from iouviz.palette import COLOURS
from iouviz.photos import Photo, data_url
from iouviz.ui.canvas.live import Live

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import .* from "\./(\w+)\.js";\n', re.MULTILINE)

INK_CSS = "".join(f".ink-{role} {{ color: {ink.css}; }}\n" for role, ink in COLOURS.items())


class Viewpoint(NamedTuple):
    """What the canvas should look at. People's own zooming stands until one of the last two changes."""

    bounds: Box
    share: float = 0.66  # of the stage that the bounds should fill
    subject: str = ""  # a new subject resets the view, to the whole image if there is one
    revision: int = 0  # a new revision brings the bounds into view if they are outside it or tiny


def bundle(entry: str) -> str:
    """A module and all that it imports as one text, since Streamlit can serve a checkout's scripts only inline."""
    modules: dict[str, str] = {}

    def include(name: str) -> None:
        source = (_HERE / f"{name}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in modules:
                include(imported)
        modules[name] = _IMPORT.sub("", source)

    include(entry)
    return "\n".join(modules.values())


@cache
def _sources(entry: str) -> dict[str, Any]:
    sheets = [_HERE / f"{name}.css" for name in ("stage", "panel", entry)]
    css = INK_CSS + "".join(sheet.read_text(encoding="utf-8") for sheet in sheets if sheet.exists())
    return {"html": (_HERE / "canvas.html").read_text(encoding="utf-8"), "css": css, "js": bundle(entry)}


def canvas(
    entry: str,
    live: Live,
    boxes: Mapping[str, Box | None],
    viewpoint: Viewpoint,
    on_edit: Callable[[dict[str, Any]], None],
    *,
    photo: Photo | None = None,
    frame: Size | None = None,
    **options: Any,
) -> None:
    """Show the canvas whose browser code starts at `entry`.js. `on_edit` gets the changed boxes on release.

    `frame` is the image's size, which a photograph is stretched to. `options` go to the browser as they are: the
    canvas itself knows `turnable`, `locked` (boxes' names), `step`, `least` (size), `pixelGrid`, `knobs` and `look`.
    """
    key = f"{entry}_canvas"
    frame = frame or (photo.size if photo else None)
    whole = enclose(viewpoint.bounds, Box(0, 0, *frame)) if frame else None
    view = {
        **viewpoint._asdict(),
        "bounds": _plain(viewpoint.bounds),
        "home": (_plain(whole), 0.96) if whole else (_plain(viewpoint.bounds), viewpoint.share),
    }
    data = {
        "live": live,
        "boxes": {name: box and _plain(box) for name, box in boxes.items()},
        "seen": (st.session_state.get(key, {}).get("edit") or {}).get("token"),
        "view": view,
        "frame": frame,
        "photo": photo and _photo_once(photo),
        **options,
    }

    def edited() -> None:
        if edit := st.session_state[key].get("edit"):
            on_edit(edit["changes"])

    def photo_lost() -> None:
        st.session_state.pop("sent_photo", None)

    component = st.components.v2.component(f"iouviz_{entry}", **_sources(entry))
    component(key=key, data=data, on_edit_change=edited, on_photo_lost_change=photo_lost)


def _plain(box: Box) -> list[float]:
    return [float(number) for number in box]


def _photo_once(photo: Photo) -> dict[str, str]:
    """The picture goes down the visitor's own connection, once."""
    if st.session_state.get("sent_photo") == photo.key:
        return {"key": photo.key}
    url = data_url(photo.preview)
    st.session_state["sent_photo"] = photo.key
    return {"key": photo.key, "url": url}
