"""Inspect's matrix view: every truth against every prediction, with the matches marked."""

from typing import Any

import numpy as np
import streamlit as st

from iouviz.detections import Detections, Indices
from iouviz.editing import Ref
from iouviz.explanations import short_names
from iouviz.formats import Floats
from iouviz.overlaps import Overlaps
from iouviz.palette import COLOURS
from iouviz.rounding import beside
from iouviz.ui import shell
from iouviz.ui.charts import ink
from iouviz.ui.inspect.state import Shot, settings
from iouviz.ui.widgets import Binding
from iouviz.ui.workspace import Workspace
from iouviz.verdicts import Verdict, Verdicts, below_cut

_MOST = 40  # rows and columns that stay legible


def matrix(space: Workspace, shot: Shot, verdicts: Verdicts) -> None:
    truth, predictions = shot.dataset.truth, shot.dataset.predictions
    rows = _listed(truth, np.arange(len(truth)))
    by_score = np.argsort(-predictions.scores, kind="stable")
    columns = _listed(predictions, by_score[~below_cut(predictions.scores[by_score], space.score)])
    if not len(rows) or not len(columns):
        shell.note("The matrix needs both truths and predictions, and with these settings this image lacks one.")
        return
    advice = "Select a cell to choose that pair. Matches are framed, and a crowd shows IoA."
    if max(len(rows), len(columns)) > _MOST:
        advice += f" It shows the {_MOST} best predictions and the truths nearest them: filter by class to see others."
        columns = columns[:_MOST]
        rows = np.sort(rows[np.argsort(-_overlaps(verdicts, rows, columns).max(axis=1), kind="stable")[:_MOST]])

    def choose(cell: dict[str, Any] | None) -> None:
        if cell:
            prediction, truth = shot.rows["predictions"][cell["column"]], shot.rows["truth"][cell["row"]]
            space.select(Ref("predictions", int(prediction)), Ref("truth", int(truth)))

    def clicked() -> None:
        choose(next(iter(st.session_state["matrix"]["selection"].get("cell", [])), None))

    st.caption(advice)
    cells = _cells(verdicts, rows, columns)
    chart = _chart(cells, len(rows), len(columns))
    st.vega_lite_chart(chart, key="matrix", on_select=clicked, width=min(1600, 260 + 64 * len(columns)))
    # The same by keyboard.
    pairs = {"Truth {truth}, predicted {prediction}: {text}".format(**cell): cell for cell in cells if cell["text"]}
    label = "Choose a pair that overlaps"
    binding = Binding("matrix_pair", None, lambda name: choose(pairs.get(name))).select(pairs, clearable=True)
    st.selectbox(label, placeholder=label, label_visibility="collapsed", width=420, **binding)


def _listed(boxes: Detections, order: Indices) -> Indices:
    wanted = settings().classes
    shown = np.array([not wanted or category.name in wanted for category in boxes.classes], bool)
    return np.compress(shown[boxes.label[order]], order)


def _overlaps(verdicts: Verdicts, rows: Indices, columns: Indices) -> Floats:
    truths, predictions = np.meshgrid(rows, columns, indexing="ij")
    overlaps = Overlaps(verdicts.dataset, verdicts.protocol)
    return overlaps.between(truths.ravel(), predictions.ravel()).reshape(truths.shape)


def _cells(verdicts: Verdicts, rows: Indices, columns: Indices) -> list[dict[str, Any]]:
    truths, predictions = short_names(verdicts.dataset.truth), short_names(verdicts.dataset.predictions)
    matched = np.where(verdicts.predictions.verdict == Verdict.HIT, verdicts.predictions.truth, -1).tolist()
    return [
        {
            **{"row": row, "column": column, "truth": truths[row], "prediction": predictions[column]},
            **{
                "IoU": iou,
                "text": beside(iou, verdicts.iou, least=2) if iou > 0 else "",
                "match": matched[column] == row,
            },
        }
        for row, line in zip(rows.tolist(), _overlaps(verdicts, rows, columns).tolist(), strict=True)
        for column, iou in zip(columns.tolist(), line, strict=True)
    ]


def _chart(cells: list[dict[str, Any]], rows: int, columns: int) -> dict[str, Any]:
    shade = {
        "field": "IoU",
        "type": "quantitative",
        "scale": {"domain": [0, 1], "range": ["#F7F3F6", COLOURS["overlap"].light]},
        "legend": None,
    }
    cell = {"name": "cell", "select": {"type": "point", "fields": ["row", "column"], "toggle": False}}
    opacity = {"condition": {"param": "cell", "value": 1}, "value": 0.45}
    tooltip = [{"field": "truth"}, {"field": "prediction"}, {"field": "text", "title": "IoU"}]
    numbers = {
        "text": {"field": "text"},
        "color": {"condition": {"test": "datum.IoU > 0.55", "value": "white"}, "value": "black"},
    }
    return {
        "config": {"mark": {"aria": False}},
        "data": {"values": cells},
        "height": 150 + rows * (48 if rows <= 6 else 26),
        "encoding": {
            "x": {
                "field": "prediction",
                "sort": None,
                "title": "Predictions, best score first",
                "axis": {"orient": "top", "labelAngle": -40, "titleColor": ink("b"), "labelOverlap": False},
            },
            "y": {
                "field": "truth",
                "sort": None,
                "title": "Truths",
                "axis": {"titleColor": ink("a"), "labelOverlap": False},
            },
        },
        "layer": [
            {
                "mark": {"type": "rect", "cursor": "pointer"},
                "params": [cell],
                "encoding": {"color": shade, "opacity": opacity, "tooltip": tooltip},
            },
            {
                "mark": {"type": "rect", "filled": False, "stroke": COLOURS["overlap"].dark, "strokeWidth": 4},
                "transform": [{"filter": "datum.match"}],
            },
            {"mark": {"type": "text", "fontSize": 14 if columns <= 20 else 10}, "encoding": numbers},
        ],
    }
