"""The row above the picture: the format and variant pickers, and a menu for everything else."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from iouviz import links
from iouviz.formats import FORMATS
from iouviz.photos import SAMPLES, Photo
from iouviz.presets import PRESETS
from iouviz.ui.playground import fields
from iouviz.ui.playground.state import Playground
from iouviz.ui.widgets import Binding, menu
from iouviz.variants import VARIANTS


def toolbar(state: Playground) -> None:
    scene = state.scene
    with st.container(key="toolbar", horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.selectbox(
            "Format",
            format_func=lambda name: FORMATS[name].label,
            **Binding("format", scene.format.name, lambda name: state.adjust(format=FORMATS[name])).select(FORMATS),
        )
        st.selectbox(
            "Variant",
            format_func=lambda name: VARIANTS[name].label,
            width=104,
            **Binding("variant", scene.variant.name, lambda name: state.adjust(variant=VARIANTS[name])).select(
                VARIANTS
            ),
        )
        if scene.format.normalised:
            _image_size(state)
        st.menu_button(
            "Presets", list(PRESETS), key="preset", on_click=lambda: state.use_preset(st.session_state.preset)
        )
        with st.popover("Paste"):
            fields.paste(state)
        with menu("Reread") as contents:
            if contents.open:
                fields.reread(state)
        with menu("Photograph") as contents:
            _photograph(state, samples=bool(contents.open))
        with menu("Options") as contents:
            if contents.open:
                _options(state)
        with st.popover("Export"):
            _export(state)


def _image_size(state: Playground) -> None:
    def resize(axis: int, length: int) -> None:
        width, height = state.scene.size
        with state.attempt():
            state.show(state.scene.with_size((width, length) if axis else (length, height)))

    for axis, name in enumerate(("Image width", "Image height")):
        binding = Binding(name, int(state.scene.size[axis]), partial(resize, axis)).field()
        st.number_input(name, 1, 10**9, width=92, disabled=state.photo is not None, **binding)


def _photograph(state: Playground, *, samples: bool) -> None:
    def uploaded() -> None:
        if file := st.session_state["photo_upload"]:
            state.use_photo(None, Photo(file.name, file.getvalue()))

    st.file_uploader("Upload a JPEG, PNG, WebP, TIFF or BMP", key="photo_upload", on_change=uploaded)
    if samples:
        binding = Binding("sample", state.scene.photo, state.use_photo).buttons()
        st.pills("Or use a sample", SAMPLES, format_func=lambda name: name.replace("_", " "), **binding)
    st.button("Remove the photograph", disabled=not state.photo, on_click=state.use_photo, args=(None,))


def _options(state: Playground) -> None:
    scene = state.scene
    st.toggle("Value map", **Binding("value_map", scene.value_map, lambda on: state.adjust(value_map=on)).field())
    st.caption("Colours each point by the variant's value with B centred there.")
    binding = Binding("inclusive", scene.inclusive, lambda on: state.adjust(inclusive=on)).field()
    st.toggle("+1 convention", disabled=scene.format.rotated, **binding)
    st.caption("Width is x2 − x1 + 1, as in the VOC kit. Zoom in to count the pixels. Not for rotated boxes.")
    binding = Binding("threshold", scene.threshold, lambda value: state.adjust(threshold=round(value, 10))).field()
    st.number_input("Your own threshold", 0.0, 1.0, step=0.05, format="%.10g", **binding)


def _export(state: Playground) -> None:
    scene, photo = state.scene, state.photo

    def figure(kind: str) -> Callable[[], bytes]:
        def render() -> bytes:
            from iouviz.figures import scene_figure, to_bytes

            return to_bytes(scene_figure(scene, photo), kind)

        return render

    with st.container(horizontal=True):
        for kind, mime in (("png", "image/png"), ("svg", "image/svg+xml")):
            st.download_button(f"Download {kind.upper()}", figure(kind), f"iouviz.{kind}", mime, on_click="ignore")
    st.code(links.to_python(scene))
    st.caption("The address bar holds this scene, apart from an uploaded photograph: copy it to share.")
