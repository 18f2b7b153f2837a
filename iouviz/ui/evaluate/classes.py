"""Each class's figures, and which classes are taken for which."""

import numpy as np
import streamlit as st

from iouviz.evaluation.listing import group, of_class
from iouviz.evaluation.mistakes import confusion
from iouviz.evaluation.study import View
from iouviz.overlaps import NONE
from iouviz.ui import charts
from iouviz.ui.evaluate.cases import case_menu, explorable, list_cases
from iouviz.ui.evaluate.state import Screen, settings
from iouviz.ui.evaluate.text import heading

_MOST_CLASSES = 14  # that stay legible in the matrix


def show(screen: Screen) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _table(screen.view)
    with right:
        _matrix(screen)


def _table(view: View) -> None:
    result, counts = view.result, view.cut.by_class
    rows = np.flatnonzero(counts.hits + counts.false + counts.missed)
    names = [result.class_names[row] for row in rows]
    standard = {key: np.array([result.per_class[name][key] for name in names], float) for key in result.metrics}
    at_cut = {
        f"AP at {view.iou:.2f}": view.at.class_ap,
        "Precision": counts.precision,
        "Recall": counts.recall,
        "F1": counts.f1,
    }
    shares = {"AP": standard.pop("AP")} | {name: values[rows] for name, values in at_cut.items()} | standard
    key = f"classes_{settings().picks}"

    def picked() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            list_cases(names[row], of_class(view, rows[row]))

    heading("By class", "Precision, recall and F1 are at the threshold and the score cut.")
    st.dataframe(
        {"Class": names, "Truths": result.matcher.totals[rows], **shares},
        height=min(400, 38 + 35 * len(rows)),
        column_config={name: st.column_config.NumberColumn(format="%.3f") for name in shares}
        | {"Class": st.column_config.TextColumn(pinned=True, width=110)},
        placeholder="–",
        key=key,
        on_select=picked,
        selection_mode="single-cell",
    )
    case_menu("class", names, lambda row: of_class(view, rows[row]), "a class")


def _matrix(screen: Screen) -> None:
    view = screen.view
    found = screen.waiting.memo(
        "confusion", view, "Judging every box", lambda: confusion(view.result, view.iou, view.score)
    )
    shown = [*found.busiest(_MOST_CLASSES).tolist(), NONE]
    place = {label: at for at, label in enumerate(shown)}
    names = [*view.result.class_names, "(no box)"]
    every = np.column_stack(found.cells())
    cells = every[np.isin(every[:, :2], shown).all(axis=1)]
    true, predicted, counts = cells.T.tolist()
    marks = [f"True {names[row]}, predicted {names[column]}: {count:,}" for row, column, count in cells.tolist()]
    data = charts.table(
        row=[float(place[label]) for label in true],
        column=[float(place[label]) for label in predicted],
        count=np.array(counts, float),
        colour=[
            charts.ink("overlap" if a == b else "a" if b == NONE else "b") for a, b in zip(true, predicted, strict=True)
        ],
        Cell=marks,
    )
    part = f"The {_MOST_CLASSES} classes most confused. " * (len(cells) < len(every))
    heading("Confusion matrix", f"{part}Hits lie on the diagonal, and misses in the last column.")
    spec = _chart(data, [names[label] for label in shown])
    explorable(
        "confusion", spec, marks, lambda at: [group("Boxes", view, found.cell(true[at], predicted[at]))], "a cell"
    )


def _chart(data: charts.Spec, names: list[str]) -> charts.Spec:
    every = {"scale": {"domain": list(range(len(names)))}}
    shade = {"field": "count", "type": "quantitative", "scale": {"type": "log", "range": [0.1, 0.5]}, "legend": None}
    fill = {"color": {"field": "colour", "scale": None}, "opacity": shade}
    number = {"type": "text", "color": charts.ink("union"), "fontSize": 13 if len(names) <= 8 else 10}
    cell = {"type": "rect", "color": charts.ink("penalty")}
    return {
        "data": data,
        "height": 400,
        "params": [{"name": "names", "value": names}],
        "encoding": {
            "x": charts.named("column", "names", title="Predicted", labelAngle=-40, labelLimit=80) | every,
            "y": charts.named("row", "names", title="True", labelLimit=90) | every,
        },
        "layer": [
            {"mark": "rect", "encoding": fill},
            {"mark": number, "encoding": {"text": {"field": "count", "format": "d"}}},
            charts.pickable(cell, {"opacity": charts.on_hover(0.2, 0)}, ["Cell"]),
        ],
    }
