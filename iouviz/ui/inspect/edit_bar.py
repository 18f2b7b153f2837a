"""The row below Inspect's picture: what can be done to the selected box, and undoing it."""

import math
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from iouviz import editing, links
from iouviz.editing import Ref
from iouviz.formats import FORMATS
from iouviz.geometry import Box
from iouviz.photos import SAMPLES, sample
from iouviz.protocols import protocol_of
from iouviz.scene import Scene
from iouviz.ui import shell
from iouviz.ui.inspect.state import Shot, delete
from iouviz.ui.playground.state import playground
from iouviz.ui.widgets import Binding
from iouviz.ui.workspace import Workspace


def edit_bar(space: Workspace, shot: Shot, partner: Ref | None, *, editable: bool) -> None:
    desk = space.inspected
    ref = space.selected if shot.local(space.selected) is not None else None

    def step(action: Callable[[], None]) -> None:
        action()
        space.select(None)

    def delete_selected() -> None:
        if space.selected:
            delete(space, space.selected)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        _class_field(space, shot, ref if editable else None)
        st.button("Delete", disabled=not (ref and editable), on_click=delete_selected)
        open_pair(space, shot, ref, partner)
        st.space("stretch")
        st.button("Undo", icon=":material/undo:", disabled=not desk.can_undo, on_click=step, args=(desk.undo,))
        st.button("Reset", disabled=not desk.can_reset, on_click=step, args=(desk.reset,))


def _class_field(space: Workspace, shot: Shot, ref: Ref | None) -> None:
    def relabel(name: str | None) -> None:
        if ref and name and name.strip():
            relabelled = editing.relabel(space.inspected.work.dataset, ref, name.strip())
            space.inspected.change(relabelled, "a box relabelled", [ref.side])

    classes = shot.whole.classes
    names = dict.fromkeys(category.name for category in classes)
    current = ref and classes[shot.whole.side(ref.side).label[ref.row]].name
    st.selectbox(
        "Class of the selected box",
        placeholder="Type a class" if ref else "No box is selected",
        accept_new_options=True,
        disabled=not ref,
        width=240,
        # A field of its own for each box, or the last one's class could arrive late and relabel this one.
        **Binding(f"relabel_{ref}_{current}", current, relabel).select(names, clearable=True),
    )


def open_pair(space: Workspace, shot: Shot, ref: Ref | None, partner: Ref | None) -> None:
    """A button that takes two boxes, and their photograph, to the Playground."""
    if not st.button("Open the pair in the Playground", disabled=not (ref and partner)) or not ref or not partner:
        return
    pair = (ref, partner) if ref.side == "truth" else (partner, ref)
    a, b = (_in_order(shot.box(each.side, shot.local(each) or 0)) for each in pair)
    photo = shot.photo
    name = next(
        (name for name in SAMPLES if photo and photo.name == SAMPLES[name].name and photo is sample(name)), None
    )
    scene = Scene(a, b, FORMATS["cxcywha" if a.angle or b.angle else "xyxy"], threshold=space.iou, photo=name)
    width, height = map(math.ceil, shot.size or scene.size)  # a link holds whole pixels
    scene = replace(scene, size=(width, height), inclusive=protocol_of(space.protocol).inclusive)
    playground().open(scene, None if name else photo)
    st.switch_page(shell.PAGES["Playground"], query_params=links.to_query(scene))


def _in_order(box: Box) -> Box:
    """A file's box may have inverted corners, which the Playground doesn't take."""
    (x1, x2), (y1, y2) = sorted((box.x1, box.x2)), sorted((box.y1, box.y2))
    return Box(x1, y1, x2, y2, box.angle)
