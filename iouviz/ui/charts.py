"""What the pages' charts share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd
import streamlit as st

from iouviz.palette import COLOURS, Role

Spec: TypeAlias = dict[str, Any]  # Vega-Lite, as plain values: Altair's objects take far longer on every rerun

_DASHES = [[1, 0], [8, 4], [2, 3]]


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def ink(role: Role) -> str:
    """A concept's colour in the visitor's theme."""
    return COLOURS[role].dark if is_dark() else COLOURS[role].light


def compact() -> Spec:
    """Streamlit's theme leaves wide gaps round the axes, and its labels are faint on a projector."""
    text = {"labelColor": ink("union"), "titleColor": ink("union"), "labelFontSize": 13, "titleFontSize": 13}
    axis = text | {"labelPadding": 6, "titlePadding": 6}
    # Screen readers get the figures from the menu beside each chart.
    return {"mark": {"aria": False}, "axis": axis, "axisX": axis, "axisQuantitative": {"tickCount": 6}, "legend": text}


def table(**columns: Any) -> Spec:
    """A chart's data. Each row has its number as `pick`, which a click reports."""
    frame = pd.DataFrame(columns)
    return {"values": frame.assign(pick=frame.index.to_numpy(float))}


def measure(field: str, domain: Sequence[float] | None = None, **options: Any) -> Spec:
    scale = {"domain": list(domain), "nice": False, "zero": False} if domain else {}
    return {"field": field, "type": "quantitative", "scale": scale, **options}


def named(field: str, names: str, **axis: Any) -> Spec:
    """An axis of numbered rows, labelled from the parameter `names`. Users' names may repeat, or be `__proto__`."""
    labels = {
        "labelExpr": f"{names}[datum.value]",
        "labelLimit": 150,
        "labelFlush": False,
        "labelOverlap": False,
        "title": None,
    }
    return {"field": field, "type": "ordinal", "axis": labels | axis}


def pickable(mark: Spec, encoding: Spec, tips: Sequence[str], *, nearest: bool = False) -> Spec:
    """The layer that takes the clicks. `hover` says which of its marks the pointer is on."""
    select = {"type": "point", "fields": ["pick"], "toggle": False, "nearest": nearest}
    hover = select | {"on": "pointerover", "clear": "pointerout"}
    return {
        "mark": {"cursor": "pointer", **mark},
        "params": [{"name": "pick", "select": select}, {"name": "hover", "select": hover}],
        "encoding": {**encoding, "tooltip": [{"field": tip, "type": "nominal"} for tip in tips]},
    }


def on_hover(value: float, otherwise: float) -> Spec:
    return {"condition": {"param": "hover", "empty": False, "value": value}, "value": otherwise}


def upright_rule(at: float, text: str, *, low: bool = False) -> list[Spec]:
    """A dotted, labelled line across the chart."""
    once = {"transform": [{"filter": "datum.pick == 0"}], "encoding": {"x": {"datum": at, "type": "quantitative"}}}
    words = {"type": "text", "text": text, "y": {"expr": "height - 10" if low else "-8"}, "fontSize": 13}
    beside = {"align": "right", "dx": -5} if low else {}
    return [
        {**once, "mark": {"type": "rule", "strokeDash": [2, 3], "strokeWidth": 1.5, "color": ink("penalty")}},
        {**once, "mark": {**words, **beside, "color": ink("penalty")}},
    ]


def lines(x: Spec, series: Mapping[str, Role], title: str | None = None) -> list[Spec]:
    """Layers that draw columns from 0 to 1 against `x`. A click anywhere picks the nearest row."""
    names = list(series)
    legend = {"orient": "bottom", "title": None, "symbolType": "stroke", "offset": 4}
    colours = {"domain": names, "range": [ink(role) for role in series.values()]}
    dashes = {"domain": names, "range": _DASHES[: len(names)]}
    drawn = {
        "transform": [{"fold": names}],
        "mark": {"type": "line", "strokeWidth": 3, "clip": False},
        "encoding": {
            "x": x,
            "y": measure("value", (0, 1), title=title),
            "color": {"field": "key", "type": "nominal", "scale": colours, "legend": legend},
            "strokeDash": {"field": "key", "type": "nominal", "scale": dashes, "legend": legend},
        },
    }
    marker = pickable({"type": "rule", "color": ink("penalty")}, {"x": x, "opacity": on_hover(1, 0)}, [], nearest=True)
    marker["encoding"]["tooltip"] = [{"field": name, "format": ".3f"} for name in (x["field"], *names)]
    return [drawn, marker]


def bars(names: Sequence[str], values: Sequence[float], notes: Sequence[str], x: Spec, roles: Sequence[Role]) -> Spec:
    """A labelled bar for each name, with its note in a column on the right."""
    data = table(name=names, value=values, note=notes, colour=[ink(role) for role in roles])
    y = named("pick", "names", ticks=False, domain=False)
    bar = {"x": {"field": "value", "type": "quantitative", **x}, "color": {"field": "colour", "scale": None}}
    note = {"type": "text", "align": "left", "x": {"expr": "width + 8"}, "fontSize": 13, "color": ink("union")}
    # The whole row takes the click, since a bar may have no length.
    row = pickable({"type": "rect", "color": ink("penalty")}, {"opacity": on_hover(0.15, 0)}, ["name", "note"])
    return {
        "data": data,
        "height": 64 + len(names) * (34 if len(names) <= 8 else 20),
        "params": [{"name": "names", "value": list(names)}],
        "encoding": {"y": y},
        "layer": [{"mark": "bar", "encoding": bar}, {"mark": note, "encoding": {"text": {"field": "note"}}}, row],
    }
