"""The "Open files" menu."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st

from iouviz.formats import FORMATS
from iouviz.parsing import parse_size
from iouviz.ui import shell
from iouviz.ui.widgets import Binding, menu
from iouviz.ui.workspace import Workspace
from iouviz.work import Slot

TITLES: dict[Slot, str] = {"truth": "Truth", "predictions": "Predictions", "rival": "Model B's predictions"}
_WAYS = ("Files or ZIP", "Folder", "Pasted text")


def open_files(space: Workspace, slots: Sequence[Slot] = ("truth", "predictions")) -> None:
    contents = menu("Open files", primary=True)
    with contents, st.container(key="files"):
        way = st.segmented_control("From", _WAYS, default=_WAYS[0], required=True, label_visibility="collapsed")
        *columns, last = st.columns(len(slots) + 1)
        for slot, column in zip(slots, columns, strict=True):
            with column:
                _ask_for(space, TITLES[slot], way, partial(space.intake.add_boxes, slot))
                if contents.open:
                    _held(space, slot)
        with last:
            _ask_for(space, "Photographs", "Folder" if way == "Folder" else _WAYS[0], space.intake.add_photos)
            if photos := space.intake.inputs.all_photos:
                shell.caption(photos[0].name + f" and {len(photos) - 1:,} more" * (len(photos) > 1))
            if contents.open:
                _size(space)
        if space.problem:
            shell.problem(space.problem)
        st.caption(
            "COCO, YOLO, VOC, CSV, text, JSON lists, LabelMe, CVAT, Label Studio, DOTA, KITTI, VIA or CreateML. "
            "Add a file of class names with the boxes that it names. Up to 512 MB a file."
        )
        if not space.own.work.example:
            st.button("Close all", on_click=_guarded(space, space.intake.close))


def _guarded(space: Workspace, action: Callable[..., None]) -> Callable[..., None]:
    def run(*arguments: object) -> None:
        with space.attempt():
            action(*arguments)

    return run


def _ask_for(space: Workspace, title: str, way: str, take: Callable[[Mapping[str, bytes]], None]) -> None:
    # A new key empties the widget once its files are taken, so that the next upload replaces them.
    turn = f"uploads_{title}"
    key = f"{turn}_{way}_{st.session_state.get(turn, 0)}"

    def uploaded() -> None:
        if files := {file.name: file.getvalue() for file in st.session_state[key]}:
            st.session_state[turn] = st.session_state.get(turn, 0) + 1
            _guarded(space, take)(files)

    def pasted() -> None:
        if text := st.session_state[key].strip():
            _guarded(space, take)({"pasted": text.encode()})

    if way == "Pasted text":
        st.text_area(title, key=key, placeholder="dog 0.9 48 240 195 371", on_change=pasted)
    else:
        st.file_uploader(
            title, accept_multiple_files="directory" if way == "Folder" else True, key=key, on_change=uploaded
        )


def _held(space: Workspace, slot: Slot) -> None:
    """The files in a slot, and the means to overrule how they were read."""
    if source := space.intake.inputs.sources.get(slot):
        shell.caption(next(iter(source.files)) + f" and {len(source.files) - 1:,} more" * (len(source.files) > 1))
        binding = Binding(f"read_{slot}", source.format, _guarded(space, partial(space.intake.read_as, slot)))
        st.selectbox(
            f"Read {TITLES[slot].lower()} as",
            format_func=lambda name: FORMATS[name].label if name in FORMATS else name or "What the files show",
            placeholder="What the files show",
            **binding.select(dict.fromkeys([None, *FORMATS, source.format])),
        )
        st.button(
            "Remove", key=f"remove_{slot}", type="tertiary", on_click=_guarded(space, space.intake.remove), args=(slot,)
        )


def _size(space: Workspace) -> None:
    size = space.intake.inputs.size
    resize = _guarded(space, lambda text: space.intake.set_size(parse_size(text) if text.strip() else None))
    shown = "{:.0f}x{:.0f}".format(*size) if size else ""
    st.text_input(
        "Image size, if no file gives it", placeholder="640x480", **Binding("image_size", shown, resize).field()
    )
