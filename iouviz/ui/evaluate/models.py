"""Two models on the same truth."""

from dataclasses import replace

import streamlit as st

from iouviz.detections import Detections
from iouviz.evaluation import comparison
from iouviz.evaluation.comparison import Interval, Versus
from iouviz.evaluation.listing import Group, errors_on, group
from iouviz.evaluation.reports import figure
from iouviz.evaluation.study import Study, View, rival_work
from iouviz.evaluation.sweep import THRESHOLDS
from iouviz.palette import Role
from iouviz.ui import charts, shell
from iouviz.ui.evaluate.cases import explorable
from iouviz.ui.evaluate.findings import show_findings, show_mends
from iouviz.ui.evaluate.state import Screen, Waiting
from iouviz.ui.evaluate.text import figures, heading, signed
from iouviz.ui.widgets import memo
from iouviz.work import Desk

_MOST_BARS = 10
_MOST_LISTED = 1000


def show(screen: Screen) -> None:
    _, a, waiting = screen
    if (rival := a.study.work.rival) is None:
        shell.note("To compare two models on this truth, add model B's predictions under Open files.")
        return
    with st.container(gap="xsmall"):
        b = _model_b(a, rival, waiting)
    verdict = st.container()
    left, middle, right = st.columns(3, gap="medium")
    with left:
        _by_class(a, b, waiting)
    with middle:
        _by_threshold(a, b, waiting)
    with right:
        _by_image(a, b, waiting)
    with verdict:  # last, since it takes longest
        _overall(a, b, waiting)


def _model_b(a: View, rival: Detections, waiting: Waiting) -> View:
    work, rules, filters = a.study.work, a.study.rules, a.study.filters
    desk = memo("rival", (work.dataset.truth, rival), lambda: Desk(rival_work(work, rival)))
    study = waiting.memo(
        "study_b", (desk.work, rules, filters), "Matching", lambda: Study(desk.work, rules, filters, waiting)
    )
    show_findings("b", study, study.findings_beside(a.study), desk, waiting)
    show_mends("b", study, desk)
    return replace(a, study=study)


def _overall(a: View, b: View, waiting: Waiting) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        _pair("AP", a.result.ap, b.result.ap)
    with right:
        _pair("Mean IoU", a.result.levels[0].mean_iou, b.result.levels[0].mean_iou)
    doing = "Resampling the images"
    intervals = waiting.memo(
        "bootstrap", b.study, doing, lambda: comparison.bootstrap(a.result, b.result, progress=waiting)
    )
    for column, interval in zip((left, right), intervals, strict=True):
        with column:
            shell.caption(_in_words(interval, len(a.result.dataset.images)))


def _pair(name: str, a: float | None, b: float | None) -> None:
    change = signed(None if a is None or b is None else b - a)
    values = {"A": (f"{name}, A", figure(a)), "B": (f"{name}, B", figure(b)), "change": ("B less A", change)}
    figures({f"{name}-{key}": value for key, value in values.items()}, "medium")


def _in_words(interval: Interval | None, images: int) -> str:
    if interval is None:
        return "One of the models has no hits."
    if images < 2:
        return "An interval needs more than one image."
    verdict = f"{'B' if interval.low > 0 else 'A'} is better" if interval.clear else "it could be chance"
    return f"95% interval over resampled images: {signed(interval.low)} to {signed(interval.high)}, so {verdict}."


def _differing(a: View, b: View, row: Versus, iou: float) -> list[Group]:
    a, b = (replace(view, iou=iou, score=0.0) for view in (a, b))
    return [group("Only B finds", b, row.gained), group("Only A finds", a, row.lost)]


def _by_class(a: View, b: View, waiting: Waiting) -> None:
    every = waiting.memo("versus_class", b.study, "Comparing", lambda: comparison.by_class(a.result, b.result))
    rows = sorted(every, key=lambda row: -abs(row.difference or 0))
    drawn = rows[:_MOST_BARS]
    heading("By class", "The greatest changes first. Bars to the right favour B.")
    changes = [row.difference or 0.0 for row in drawn]
    roles: list[Role] = ["b" if change > 0 else "a" for change in changes]
    spec = charts.bars(
        [row.name for row in drawn], changes, list(map(signed, changes)), {"title": "AP, B less A"}, roles
    )
    marks = [f"{row.name}: A {figure(row.a)}, B {figure(row.b)}" for row in rows]
    explorable(
        "versus_class", spec, marks, lambda at: _differing(a, b, rows[at], a.study.rules.thresholds[0]), "a class"
    )


def _by_threshold(a: View, b: View, waiting: Waiting) -> None:
    rows = waiting.memo(
        "versus_iou", b.study, "Comparing", lambda: comparison.by_threshold(a.result, b.result, waiting)
    )
    thresholds = THRESHOLDS.tolist()
    heading("By threshold", "Tighter boxes keep their AP for longer.")
    x = charts.measure("IoU", (thresholds[0], thresholds[-1]), title="IoU threshold")
    data = charts.table(IoU=thresholds, A=[row.a for row in rows], B=[row.b for row in rows])
    spec = {"data": data, "height": 260, "layer": charts.lines(x, {"A": "a", "B": "b"}, "AP")}
    marks = [f"IoU {row.name}: A {figure(row.a)}, B {figure(row.b)}" for row in rows]
    explorable("versus_iou", spec, marks, lambda at: _differing(a, b, rows[at], thresholds[at]), "a threshold")


def _by_image(a: View, b: View, waiting: Waiting) -> None:
    rows = waiting.memo(
        "versus_image", (a, b.study), "Comparing", lambda: comparison.changed_images(a.result, b.result, a.iou, a.score)
    )[:_MOST_LISTED]
    heading("Images that changed most", "A's errors → B's, at the threshold and the score cut.")
    if not (drawn := rows[:_MOST_BARS]):
        shell.note("The two models make as many errors as each other on every image.")
        return

    def behind(at: int) -> list[Group]:
        return [errors_on("A's errors", a, rows[at].image_a), errors_on("B's errors", b, rows[at].image_b)]

    changes = [float(row.errors_b - row.errors_a) for row in drawn]
    notes = [f"{row.errors_a:,} → {row.errors_b:,}" for row in drawn]
    roles: list[Role] = ["a" if change > 0 else "b" for change in changes]
    spec = charts.bars([row.name for row in drawn], changes, notes, {"title": "Errors, B less A"}, roles)
    marks = [f"{row.name}: A makes {row.errors_a:,} errors, B {row.errors_b:,}" for row in rows]
    explorable("versus_image", spec, marks, behind, "an image")
