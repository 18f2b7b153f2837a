"""The way down from a chart to its boxes, and from each of those to Inspect."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
import streamlit as st

from iouviz.evaluation.crops import SIZE, Crop, crop
from iouviz.evaluation.listing import Case, Group, Listing, described
from iouviz.evaluation.study import Study, View
from iouviz.palette import COLOURS, Role
from iouviz.photos import data_url
from iouviz.protocols import PROTOCOLS
from iouviz.ui import shell
from iouviz.ui.charts import Spec, compact, ink
from iouviz.ui.evaluate.state import settings
from iouviz.ui.widgets import Binding
from iouviz.ui.workspace import Workspace
from iouviz.verdicts import Fate

Behind: TypeAlias = Callable[[int], list[Group]]  # the cases of the mark with that number

_PAGE = 10
_INKS: dict[str, Role] = {"hit": "overlap", "found": "overlap", "missed": "a", "ignored": "penalty"}


def list_cases(title: str, groups: list[Group]) -> None:
    chosen = settings()
    chosen.listing = Listing(title, [group for group in groups if len(group.cases)])
    chosen.group = chosen.first_case = 0
    chosen.picks += 1


def explorable(name: str, spec: Spec, marks: Sequence[str], behind: Behind, what: str) -> None:
    """A chart whose marks, numbered by their `pick` field, list their cases. The menu below it does so by keyboard."""
    # A new key drops the selection, so that the same mark can be picked again.
    key = f"chart_{name}_{settings().picks}"

    def picked() -> None:
        for point in st.session_state[key]["selection"].get("pick") or []:
            if (mark := int(point["pick"])) < len(marks):
                list_cases(marks[mark], behind(mark))

    st.vega_lite_chart(spec | {"config": compact()}, key=key, on_select=picked, selection_mode="pick")
    case_menu(name, marks, behind, what)


def case_menu(name: str, marks: Sequence[str], behind: Behind, what: str) -> None:
    def chosen(mark: int | None) -> None:
        if mark is not None:
            list_cases(marks[mark], behind(mark))

    label = f"List the boxes of {what}"
    st.selectbox(
        label,
        # Streamlit tells options apart by their text, and two marks may read alike.
        format_func=_distinct(marks).__getitem__,
        placeholder=label,
        label_visibility="collapsed",
        **Binding(f"menu_{name}", None, chosen).select(range(len(marks)), clearable=True),
    )


def _distinct(marks: Sequence[str]) -> Sequence[str]:
    return marks if len(set(marks)) == len(marks) else [f"{place}. {mark}" for place, mark in enumerate(marks, 1)]


def case_list(space: Workspace, study: Study) -> None:
    """It is still open on the way back from Inspect, unless the boxes or the rules have changed since."""
    chosen = settings()
    if chosen.listed_from is not study:
        chosen.listing, chosen.listed_from = None, study
    if chosen.listing:
        close = partial(setattr, chosen, "listing", None)
        st.dialog("The boxes behind the figure", width="large", on_dismiss=close)(_dialog)(space, chosen.listing)


def _dialog(space: Workspace, listing: Listing) -> None:
    chosen, groups = settings(), listing.groups
    st.html(f'<p class="heading">{html.escape(listing.title)}</p>')
    if not groups:
        shell.note("There are no boxes here.")
        return

    def choose(group: int) -> None:
        chosen.group, chosen.first_case = group, 0

    group, first = groups[chosen.group], chosen.first_case
    last = min(first + _PAGE, len(group.cases))
    with st.container(horizontal=True, vertical_alignment="center", key="case_bar"):
        names = [f"{each.name}: {len(each.cases):,}" for each in groups]
        binding = Binding(f"group_{chosen.picks}", chosen.group, choose).buttons()
        st.segmented_control(
            "Show",
            range(len(names)),
            format_func=names.__getitem__,
            required=True,
            label_visibility="collapsed",
            **binding,
        )
        shell.caption(f"{first + 1:,} to {last:,}, {_conditions(group.view)}")
        turn = partial(setattr, chosen, "first_case")
        st.button("Previous", disabled=not first, on_click=turn, args=(max(0, first - _PAGE),))
        st.button(
            "Next", disabled=last == len(group.cases), on_click=turn, args=(first + _PAGE * (last < len(group.cases)),)
        )
    with st.container(horizontal=True, key="cases"):
        for place, case in enumerate(described(group, np.arange(first, last))):
            with st.container(gap="xxsmall", key=f"case_{place}"):
                _card(space, group.view, case, place)
    study = group.view.study
    if study.filters.minimum_area or study.rules != PROTOCOLS[study.rules.name]:
        shell.caption("Inspect has no minimum area, and keeps to the protocol's own limit.")


def _conditions(view: View) -> str:
    return f"judged at IoU {view.iou:g}" + (f" and score cut {view.score:g}" if view.score else " with no score cut")


def _card(space: Workspace, view: View, case: Case, place: int) -> None:
    work = view.study.as_scored
    role, image = _INKS.get(str(case.verdict), "b"), html.escape(work.dataset.images[case.image].name)
    truth, *others = html.escape(case.words).split("\n")
    st.html(
        f"{_picture(crop(work, case), 'b' if isinstance(case.verdict, Fate) else role)}"
        f'<div class="case"><p><b style="color:{ink(role)}">{case.verdict!s}</b> {others.pop()}</p>'
        f'<p>{"</p><p>".join([truth, *others])}</p><p class="caption" title="{image}">{image}</p></div>'
    )
    if st.button("Open in Inspect", key=f"open_{place}", type="tertiary", icon=":material/arrow_forward:"):
        space.iou, space.score = view.iou, max(view.score, 0.0)  # the slider stops at 0
        space.look_at(work, case.ref)
        st.switch_page(shell.PAGES["Inspect"])


def _picture(close_up: Crop, prediction_role: Role) -> str:
    parts = []
    if close_up.jpeg:
        parts.append(f'<img alt="" src="{data_url(close_up.jpeg)}">')
    for side, box in close_up.boxes.items():
        left, top, width, height = np.array([box.x1, box.y1, box.width, box.height]) / (SIZE * 2)
        style = f"left:{left:.2%};top:{top:.2%};width:{width:.2%};height:{height:.2%};rotate:{box.angle:.2f}deg"
        role: Role = "a" if side == "truth" else prediction_role
        colour = COLOURS[role].dark if close_up.jpeg else ink(role)
        parts.append(f'<span class="{side}" style="{style};color:{colour}"></span>')
    return f'<div class="crop" role="img" aria-label="The truth solid, the prediction dashed">{"".join(parts)}</div>'
